/* Matches a table's column titles to the fields of its schema. */
#ifndef WF_IMPORT_HEADER_H
#define WF_IMPORT_HEADER_H

#include "data/import/findings.h"
#include "data/import/record.h"
#include "tables/schema.h"

/* What a table of the source holds. */
typedef struct wf_table_def {
    const wf_schema *schema;
    bool names_optional;
    bool names_suffice; /* a single column is a table */
    bool shared;        /* with other programs, so "vx" beside "x" is no misspelling */
} wf_table_def;

typedef enum wf_column_use { WF_COLUMN_READ, WF_COLUMN_IGNORED, WF_COLUMN_UNTITLED } wf_column_use;

typedef struct wf_column {
    wf_column_use use;
    const char *title; /* the proper spelling, if it is read */
    bool padded;       /* its title has spaces round it, so those round its cells are layout too */
} wf_column;

typedef struct wf_header {
    WF_ARRAY(wf_column) columns;
    uint32_t column_of[WF_MAX_FIELDS]; /* from 0; WF_NONE where the table lacks the field */
    uint32_t missing;                  /* a bit for each of those that it must have */
} wf_header;

/* What the source calls the field. */
const char *wf_field_title(const wf_field *field);

bool wf_field_required(const wf_table_def *def, uint32_t field);

/* How many of the record's cells are titles of this table. */
size_t wf_header_score(const wf_table_def *def, const wf_record *record);

/* Reports what is wrong with the titles. A misspelt column is still read, so that its rows get checked. */
void wf_header_read(wf_header *header, const wf_table_def *def, const wf_record *record, const char *file,
                    wf_findings *findings);

#endif
