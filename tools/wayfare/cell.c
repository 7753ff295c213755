#include "tools/wayfare/cell.h"

#include <string.h>

void wf_write_text_cell(FILE *out, const char *text)
{
    /* Quotes alone do not stop a spreadsheet from running a cell as a formula; an apostrophe before it does. */
    const char first = text[strspn(text, " \t\r\n")];
    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc((unsigned char)*text < ' ' && !strchr("\t\r\n", *text) ? '?' : *text, out);
    }
    fputc('"', out);
}
