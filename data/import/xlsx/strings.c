/* The text of cells, and the list of strings that a workbook's sheets share. */
#include <utf8proc.h>

#include "core/error.h"
#include "data/import/xlsx/parts.h"
#include "tables/schema.h"

enum { MOST_STRINGS = 16 << 20 };

void wf_xlsx_text_follow(wf_xlsx_text *text, const wf_xml_element *element, bool begins)
{
    if (wf_xlsx_is(element, "rPh"))
        text->in_guide = begins;
    text->wanted = begins && !text->in_guide && (wf_xlsx_is(element, "t") || wf_xlsx_is(element, "v"));
}

wf_status wf_xlsx_text_add(wf_xlsx_text *text, const char *piece, size_t length, wf_error *error)
{
    return !text->wanted || wf_bytes_append(&text->bytes, piece, length) ? WF_OK : wf_fail_memory(error);
}

/* What XML cannot hold, such as a carriage return, is written as _x000D_. Returns the new length. */
static size_t undo_escapes(char *text)
{
    enum { DIGITS = 4, ESCAPE = DIGITS + 3 };
    size_t used = 0;
    for (const char *at = text; *at;) {
        const bool escape =
            at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789abcdefABCDEF") == DIGITS && at[ESCAPE - 1] == '_';
        const utf8proc_int32_t code = escape ? (utf8proc_int32_t)strtol(at + 2, NULL, 16) : 0;
        if (code > 0 && utf8proc_codepoint_valid(code)) {
            used += (size_t)utf8proc_encode_char(code, (utf8proc_uint8_t *)text + used);
            at += ESCAPE;
        } else {
            text[used++] = *at++;
        }
    }
    text[used] = '\0';
    return used;
}

wf_status wf_xlsx_text_take(wf_xlsx_text *text, wf_arena *arena, wf_cell *cell, wf_error *error)
{
    cell->raw = cell->text = "";
    if (text->bytes.count == 0)
        return WF_OK;
    char *raw = wf_arena_text(arena, (const char *)text->bytes.items, text->bytes.count);
    text->bytes.count = 0;
    if (!raw)
        return wf_fail_memory(error);
    const size_t size = undo_escapes(raw);
    size_t length = size;
    const char *trimmed = wf_trim(raw, &length);
    trimmed = length == size ? raw : wf_arena_text(arena, trimmed, length);
    if (!trimmed)
        return wf_fail_memory(error);
    cell->raw = raw;
    cell->text = trimmed;
    return WF_OK;
}

typedef struct string_reader {
    wf_xlsx_text text;
    wf_record *strings;
    wf_arena *arena;
} string_reader;

static wf_status begin_in_strings(void *context, const wf_xml_element *element, wf_error *error)
{
    (void)error;
    wf_xlsx_text_follow(&((string_reader *)context)->text, element, true);
    return WF_OK;
}

static wf_status text_in_strings(void *context, const char *piece, size_t length, wf_error *error)
{
    return wf_xlsx_text_add(&((string_reader *)context)->text, piece, length, error);
}

static wf_status end_in_strings(void *context, const wf_xml_element *element, wf_error *error)
{
    string_reader *self = context;
    wf_xlsx_text_follow(&self->text, element, false);
    if (!wf_xlsx_is(element, "si"))
        return WF_OK;
    if (self->strings->count == MOST_STRINGS)
        return wf_fail(error, WF_BAD_SOURCE, "there are more strings than the limit of %d", MOST_STRINGS);
    wf_cell cell = {0};
    WF_TRY(wf_xlsx_text_take(&self->text, self->arena, &cell, error));
    return wf_array_push(self->strings, cell) ? WF_OK : wf_fail_memory(error);
}

wf_status wf_xlsx_read_strings(wf_workbook *workbook, wf_record *strings, wf_arena *arena, wf_error *error)
{
    if (!workbook->strings_part)
        return WF_OK;
    string_reader self = {.strings = strings, .arena = arena};
    const wf_xml_reader reader = {begin_in_strings, end_in_strings, text_in_strings, &self};
    const wf_status status = wf_xlsx_read_part(workbook, workbook->strings_part, &reader, error);
    wf_array_free(&self.text.bytes);
    return status;
}
