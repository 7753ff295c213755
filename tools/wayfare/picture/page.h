/* The sheet that a picture is drawn on. Its height is known only at the end, and its file is not touched until then. */
#ifndef WF_TOOLS_PICTURE_PAGE_H
#define WF_TOOLS_PICTURE_PAGE_H

#include "tools/wayfare/picture/pen.h"

/* In pixels. */
enum { WF_PAGE_WIDTH = 1080, WF_MARGIN = 28, WF_GAP = 20, WF_HEADING_HEIGHT = 92, WF_TITLE_HEIGHT = 30 };

#define WF_DOT " \u00B7 "

typedef struct wf_page {
    FILE *out;
    char *text;
    size_t size;
    double height; /* so far */
} wf_page;

wf_status wf_page_begin(wf_page *page, wf_error *error);

/* Frees the page, and writes the file if `status`, that of the drawing, is WF_OK. */
wf_status wf_page_end(wf_page *page, wf_status status, const char *file, const char *title, wf_error *error);

void wf_page_rule(FILE *out, double y);

void wf_page_heading(FILE *out, double top, double size, const char *title, const char *summary);

/* A name on the left and figures on the right. Where room is short, the name gives way. */
void wf_page_label(FILE *out, const wf_lettering *lettering, wf_pixel at, double room, const char *name,
                   const char *figures);

/* The label above a panel. */
void wf_page_title(FILE *out, const wf_panel *panel, const char *name, const char *figures);

#endif
