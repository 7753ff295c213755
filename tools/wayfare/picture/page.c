#include "tools/wayfare/picture/page.h"

#include <errno.h>
#include <string.h>

wf_status wf_page_begin(wf_page *page, wf_error *error)
{
    *page = (wf_page){.height = 0};
    page->out = open_memstream(&page->text, &page->size);
    return page->out ? WF_OK : wf_fail_memory(error);
}

static bool write_page(FILE *out, const wf_page *page, const char *title)
{
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%d\" "
            "height=\"%.0f\" viewBox=\"0 0 %d %.0f\" font-family=\"Segoe UI, Helvetica, Arial, sans-serif\" "
            "stroke-linejoin=\"round\" stroke-linecap=\"round\">\n<title>",
            WF_PAGE_WIDTH, page->height, WF_PAGE_WIDTH, page->height);
    wf_pen_escape(out, title);
    fprintf(out, "</title>\n<rect width=\"%d\" height=\"%.0f\" rx=\"12\" fill=\"" WF_INK_PAGE "\"/>\n", WF_PAGE_WIDTH,
            page->height);
    return fwrite(page->text, 1, page->size, out) == page->size && fputs("</svg>\n", out) >= 0 && !ferror(out);
}

static wf_status write_file(const char *file, const wf_page *page, const char *title, wf_error *error)
{
    FILE *out = fopen(file, "w");
    const bool written = out && write_page(out, page, title);
    if ((out && fclose(out) != 0) || !written)
        return wf_fail(error, WF_IO_ERROR, "cannot write %s: %s", file, strerror(errno));
    return WF_OK;
}

wf_status wf_page_end(wf_page *page, wf_status status, const char *file, const char *title, wf_error *error)
{
    const bool lost = ferror(page->out);
    if ((fclose(page->out) != 0 || lost) && status == WF_OK)
        status = wf_fail_memory(error);
    if (status == WF_OK)
        status = write_file(file, page, title, error);
    free(page->text);
    return status;
}

void wf_page_rule(FILE *out, double y)
{
    fprintf(out, "<path d=\"M%d %.1fH%d\" stroke=\"#e2ddd0\"/>\n", WF_MARGIN, y, WF_PAGE_WIDTH - WF_MARGIN);
}

void wf_page_heading(FILE *out, double top, double size, const char *title, const char *summary)
{
    const double room = WF_PAGE_WIDTH - 2 * WF_MARGIN;
    wf_pen_write(out, &(wf_lettering){size, WF_INK_TEXT, "start", true}, (wf_pixel){WF_MARGIN, top + 48}, room, title);
    wf_pen_write(out, &(wf_lettering){15, WF_INK_FAINT, "start", false}, (wf_pixel){WF_MARGIN, top + 74}, room,
                 summary);
}

void wf_page_label(FILE *out, const wf_lettering *lettering, wf_pixel at, double room, const char *name,
                   const char *figures)
{
    const wf_lettering faint = {12, WF_INK_FAINT, "end", false};
    wf_pen_write(out, lettering, at, room - wf_pen_measure(&faint, figures) - 6, name);
    if (*figures)
        wf_pen_write(out, &faint, (wf_pixel){at.x + room, at.y}, room, figures);
}

void wf_page_title(FILE *out, const wf_panel *panel, const char *name, const char *figures)
{
    wf_page_label(out, &(wf_lettering){15, WF_INK_TEXT, "start", true}, (wf_pixel){panel->left + 1, panel->top - 9},
                  panel->width - 2, name, figures);
}
