/* Reads one table of the source row by row, and reports what is wrong with it. */
#ifndef WF_IMPORT_TABLE_H
#define WF_IMPORT_TABLE_H

#include "data/import/folder.h"
#include "data/import/header.h"
#include "data/import/numeral.h"
#include "data/import/records.h"

enum { WF_MAX_BAD_QUOTES = 100 }; /* each may cost a pass over the rest of the file */

typedef struct wf_table {
    const wf_table_def *def;
    const char *file;
    const char *cited_file; /* a copy that lasts as long as the rows */
    wf_findings *findings;
    bool incomplete; /* some of its rows could not be read at all */
    wf_header header;
    wf_bytes bytes;
    const char *encoding; /* as in wf_build_options */
    wf_sheet sheet;
    bool is_sheet;
    wf_records records;
    uint32_t header_line;
    struct {
        uint32_t line_of[WF_DECIMAL_MARKS]; /* a number that can have only this mark; 0 if there is none */
        bool surveyed, told;
    } marks;
    wf_names names; /* the line of each */
    uint32_t rows, bad_quotes;
    uint32_t long_line, exact_line; /* the latest row with empty cells beyond the header's, and one with none */
    bool ended, told_of_short_row, told_of_composing;

    /* The row in hand: */
    uint32_t line;
    bool bad;
    bool shifted;    /* its cells are not under their titles, so only its name is read */
    uint32_t unread; /* a bit for each field that has no sound value */
} wf_table;

/* A table that cannot be read is reported, and has no rows. `file` may be a sheet, as "world.xlsx[Links]". */
void wf_table_open(wf_table *table, const wf_table_def *def, const wf_folder *folder, const char *file,
                   wf_findings *findings);

/* In place of that, for a table from elsewhere: one that is zeroed but for `def`, `file`, `findings` and `bytes`. */
void wf_table_begin(wf_table *table);

/* Starts a pass over all its records, from the top of the file. */
static inline void wf_table_rewind(const wf_table *table, wf_records *pass, char delimiter)
{
    wf_records_begin(pass, table->is_sheet ? &table->sheet : NULL, &table->bytes, delimiter);
}

bool wf_table_next(wf_table *table);

/* Fills in the row's text, numbers and flags, and checks that its name is new. An optional name stays NULL.
 * Indexes are left to the caller: they are 0 where one is named, and marked unread if a required one is not. */
void wf_table_parse(wf_table *table, wf_any_def *row, wf_arena *arena);

/* Trimmed; "" if the row or the table lacks it. */
const char *wf_table_text(const wf_table *table, uint32_t field);

static inline bool wf_table_has(const wf_table *table, uint32_t field)
{
    return (table->unread >> field & 1) == 0;
}

wf_where wf_table_where(const wf_table *table, uint32_t field);

/* Reports on a cell of the row in hand. Anything but a note or a remark makes the row bad and the field unread. */
void wf_table_report(wf_table *table, wf_gravity verdict, uint32_t field, const char *format, ...) WF_PRINTF(4, 5);

void wf_table_close(wf_table *table);

#endif
