/* "Did you mean": the known name closest to a mistyped one. */
#ifndef WF_CORE_SUGGEST_H
#define WF_CORE_SUGGEST_H

#include <stdint.h>

enum { WF_SUGGEST_MAX_CHARACTERS = 64 }; /* longer names are nobody's typing, and would be slow to compare */

typedef struct wf_suggester {
    uint32_t wanted[WF_SUGGEST_MAX_CHARACTERS];
    int length;
    int distance;     /* what a candidate must beat */
    const char *best; /* NULL until a candidate is close enough */
} wf_suggester;

void wf_suggest_begin(wf_suggester *suggester, const char *mistyped);

/* Of equally close candidates the first wins. Case counts for nothing. */
void wf_suggest_offer(wf_suggester *suggester, const char *candidate);

typedef struct wf_hint {
    char text[160];
} wf_hint;

/* `; did you mean "name"?` to end a message with, or nothing. */
wf_hint wf_suggest_hint(const wf_suggester *suggester);

#endif
