/* A text file, line by line. */
#ifndef WF_IMPORT_LINES_H
#define WF_IMPORT_LINES_H

#include "core/array.h"

typedef struct wf_lines {
    const char *next, *end;
    const char *text; /* the line in hand, trimmed */
    size_t length, indent;
    uint32_t number;
} wf_lines;

/* Borrows the file, and passes over its byte-order mark. */
wf_lines wf_lines_begin(const wf_bytes *file);

/* Skips empty lines. They may end in LF, CRLF or CR. */
bool wf_lines_next(wf_lines *lines);

#endif
