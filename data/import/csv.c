#include "data/import/csv.h"

#include <string.h>

#include "tables/schema.h"

static int is_blank(unsigned char byte)
{
    return byte == ' ';
}

static int is_never_blank(unsigned char byte)
{
    (void)byte;
    return 0;
}

static void start_parser(wf_csv *csv)
{
    (void)csv_init(&csv->parser, 0); /* fails only for NULL */
    csv_set_delim(&csv->parser, (unsigned char)csv->delimiter);
    csv_set_blk_size(&csv->parser, 1 << 20);
    csv->between_cells = true;
}

void wf_csv_begin(wf_csv *csv, const char *text, size_t size, char delimiter)
{
    *csv = (wf_csv){.text = text, .size = size, .line = 1, .delimiter = delimiter};
    start_parser(csv);
}

static void end_cell(void *bytes, size_t size, void *context)
{
    wf_csv *csv = context;
    wf_cell cell = {.raw = wf_arena_text(&csv->memory, bytes, size), .line = csv->cell_line};
    if (cell.raw) {
        size_t length = size;
        const char *trimmed = wf_trim(cell.raw, &length);
        cell.text = length == size ? cell.raw : wf_arena_text(&csv->memory, trimmed, length);
    }
    csv->out_of_memory |= !cell.text || !wf_array_push(&csv->cells, cell);
    csv->between_cells = true;
}

static void end_record(int terminator, void *context)
{
    (void)terminator;
    wf_csv *csv = context;
    csv->record_ended = csv->between_cells = true;
}

/* A quoted cell must be well formed, and may have spaces round it. A bare one is taken exactly as it stands. */
static void begin_cell(wf_csv *csv)
{
    size_t first = csv->at;
    while (first < csv->size && csv->text[first] == ' ')
        first++;
    bool quoted = first < csv->size && csv->text[first] == '"';
    (void)csv_set_opts(&csv->parser, quoted ? CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI : CSV_REPALL_NL);
    csv_set_space_func(&csv->parser, quoted ? is_blank : is_never_blank);
    csv->cell_at = csv->at;
    csv->cell_line = csv->line;
    csv->between_cells = false;
}

static void advance(wf_csv *csv)
{
    char byte = csv->text[csv->at++];
    csv->line += byte == '\n' || (byte == '\r' && (csv->at == csv->size || csv->text[csv->at] != '\n'));
}

static wf_csv_result recover(wf_csv *csv)
{
    if (csv_error(&csv->parser) != CSV_EPARSE)
        return WF_CSV_NO_MEMORY;
    csv->at = csv->cell_at;
    for (csv->line = csv->cell_line; csv->at < csv->size && csv->line == csv->cell_line;)
        advance(csv);
    csv_free(&csv->parser);
    start_parser(csv);
    return WF_CSV_BAD_QUOTE;
}

/* libcsv knows nothing of lines, so it is fed a byte at a time. */
static wf_csv_result read_record(wf_csv *csv)
{
    wf_arena_reset(&csv->memory);
    csv->cells.count = 0;
    for (csv->record_ended = false; !csv->record_ended; advance(csv)) {
        if (csv->between_cells)
            begin_cell(csv);
        if (csv->cells.count > WF_MAX_COLUMNS)
            return WF_CSV_TOO_WIDE;
        if (csv->at == csv->size) {
            if (csv_fini(&csv->parser, end_cell, end_record, csv) != 0)
                return recover(csv);
            return csv->record_ended ? WF_CSV_RECORD : WF_CSV_END;
        }
        if (csv_parse(&csv->parser, csv->text + csv->at, 1, end_cell, end_record, csv) != 1)
            return recover(csv);
    }
    return WF_CSV_RECORD;
}

wf_csv_result wf_csv_next(wf_csv *csv)
{
    for (;;) {
        wf_csv_result result = read_record(csv);
        if (csv->out_of_memory)
            return WF_CSV_NO_MEMORY;
        if (result != WF_CSV_RECORD)
            return result;
        for (size_t i = 0; i < csv->cells.count; i++)
            if (csv->cells.items[i].text[0])
                return WF_CSV_RECORD;
    }
}

void wf_csv_free(wf_csv *csv)
{
    csv_free(&csv->parser);
    wf_array_free(&csv->cells);
    wf_arena_free(&csv->memory);
}
