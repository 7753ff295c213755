#include "data/import/lines.h"

#include <string.h>

#include "tables/schema.h"

wf_lines wf_lines_begin(const wf_bytes *file)
{
    wf_lines lines = {.next = (const char *)file->items, .end = (const char *)file->items + file->count};
    if (file->count >= 3 && memcmp(lines.next, "\xEF\xBB\xBF", 3) == 0)
        lines.next += 3;
    return lines;
}

bool wf_lines_next(wf_lines *lines)
{
    while (lines->next < lines->end) {
        const char *start = lines->next, *stop = start;
        while (stop < lines->end && *stop != '\n' && *stop != '\r')
            stop++;
        lines->next = stop + (stop < lines->end) + (lines->end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n');
        lines->number++;
        lines->length = (size_t)(stop - start);
        lines->text = wf_trim(start, &lines->length);
        lines->indent = (size_t)(lines->text - start);
        if (lines->length > 0)
            return true;
    }
    return false;
}
