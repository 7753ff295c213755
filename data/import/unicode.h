/* The several ways in which one text can be typed. */
#ifndef WF_IMPORT_UNICODE_H
#define WF_IMPORT_UNICODE_H

#include <stdint.h>

#include "unicode/compose.h"

/* These take valid UTF-8, and give the text itself if nothing changes, a copy in the arena if something does, and NULL
 * when memory runs out. */

/* With ASCII for the signs, spaces and numbers of a condition. Its names stay as they are. */
const char *wf_narrow_condition(const char *text, wf_arena *arena);

/* With ASCII for the semicolons of a list. */
const char *wf_narrow_list(const char *text, wf_arena *arena);

/* The ASCII character that a full-width or typographic one stands for; any other is returned as it is. */
uint32_t wf_narrow_character(uint32_t code);

/* A title in lower case and without separators, so that "From Zone" and "fromZone" are from_zone. */
typedef struct wf_folded {
    char text[128];
} wf_folded;

wf_folded wf_fold_title(const char *title);

#endif
