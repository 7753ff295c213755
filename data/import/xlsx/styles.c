/* A workbook keeps a date as a number, and only the cell's style tells them apart. */
#include "core/error.h"
#include "data/import/xlsx/parts.h"

enum { FORMAT_IDS = 1 << 16, MOST_PADDING = 32 };

typedef struct style_reader {
    wf_xlsx_style *formats; /* by id */
    wf_xlsx_styles *styles;
    bool in_formats, in_cell_styles;
} style_reader;

/* Those from 27 to 36 and from 50 on are East Asian and Thai. */
static bool is_built_in_date(unsigned id)
{
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58) ||
           (id >= 71 && id <= 81);
}

/* Letters count only outside quotes, brackets and escapes, so that `0 "days"` and `[Red]0` are numbers. */
static wf_xlsx_style style_of_code(const char *code)
{
    const size_t zeros = strspn(code, "0");
    wf_xlsx_style style = {.digits = !code[zeros] && zeros <= MOST_PADDING ? (uint8_t)zeros : 0};
    for (const char *at = code; at && *at; at = at ? at + 1 : NULL) {
        if (*at == '"' || *at == '[')
            at = strchr(at + 1, *at == '"' ? '"' : ']');
        else if (strchr("\\_*", *at) && at[1])
            at++;
        else
            style.is_date |= strchr("ymdhsYMDHS", *at) != NULL;
    }
    return style;
}

static wf_status begin_in_styles(void *context, const wf_xml_element *element, wf_error *error)
{
    style_reader *self = context;
    if (element->depth == 1) {
        self->in_formats = wf_xlsx_is(element, "numFmts");
        self->in_cell_styles = wf_xlsx_is(element, "cellXfs");
    }
    const char *id_text = wf_xml_attribute(element, "numFmtId"), *code = wf_xml_attribute(element, "formatCode");
    const unsigned long given = id_text ? strtoul(id_text, NULL, 10) : 0, id = given < FORMAT_IDS ? given : 0;
    if (self->in_formats && code && id > 0)
        self->formats[id] = style_of_code(code);
    if (self->in_cell_styles && wf_xlsx_is(element, "xf") && !wf_array_push(self->styles, self->formats[id]))
        return wf_fail_memory(error);
    return WF_OK;
}

wf_status wf_xlsx_read_styles(wf_workbook *workbook, wf_xlsx_styles *styles, wf_error *error)
{
    if (!workbook->styles_part)
        return WF_OK;
    style_reader self = {.formats = wf_allocate(wf_xlsx_style, FORMAT_IDS), .styles = styles};
    if (!self.formats)
        return wf_fail_memory(error);
    for (unsigned id = 0; id < FORMAT_IDS; id++)
        self.formats[id].is_date = is_built_in_date(id);
    const wf_status status = wf_xlsx_read_part(workbook, workbook->styles_part,
                                               &(wf_xml_reader){.begin = begin_in_styles, .context = &self}, error);
    free(self.formats);
    return status;
}
