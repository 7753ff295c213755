/* The parts of a workbook that its sheets draw on. */
#ifndef WF_XLSX_PARTS_H
#define WF_XLSX_PARTS_H

#include <string.h>

#include "data/import/xlsx/workbook.h"
#include "data/import/xml.h"

static inline bool wf_xlsx_is(const wf_xml_element *element, const char *name)
{
    return strcmp(element->name, name) == 0;
}

/* Unpacks a part, within the workbook's allowance, and reads its XML. */
wf_status wf_xlsx_read_part(wf_workbook *workbook, const char *part, const wf_xml_reader *reader, wf_error *error);

/* Gathers the text of a value, or of a string's runs less their phonetic guides. */
typedef struct wf_xlsx_text {
    wf_bytes bytes;
    bool wanted, in_guide;
} wf_xlsx_text;

void wf_xlsx_text_follow(wf_xlsx_text *text, const wf_xml_element *element, bool begins);
wf_status wf_xlsx_text_add(wf_xlsx_text *text, const char *piece, size_t length, wf_error *error);

/* Makes a cell's text of what has been gathered, and starts afresh. */
wf_status wf_xlsx_text_take(wf_xlsx_text *text, wf_arena *arena, wf_cell *cell, wf_error *error);

wf_status wf_xlsx_read_strings(wf_workbook *workbook, wf_record *strings, wf_arena *arena, wf_error *error);

/* How a style shows a number, where that changes what the number is taken for. */
typedef struct wf_xlsx_style {
    bool is_date;
    uint8_t digits; /* padded with zeros to so many */
} wf_xlsx_style;
typedef WF_ARRAY(wf_xlsx_style) wf_xlsx_styles;

wf_status wf_xlsx_read_styles(wf_workbook *workbook, wf_xlsx_styles *styles, wf_error *error);

#endif
