/* UTF-8 checks, and users' text made safe for messages. */
#ifndef WF_CORE_TEXT_H
#define WF_CORE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Decodes the first character and returns its length in bytes, or 0 if it is not valid UTF-8. */
size_t wf_utf8_decode(const char *text, size_t length, uint32_t *code);

bool wf_utf8_valid(const char *text, size_t length);

/* Replaces, in place, every control character and every byte that is not valid UTF-8 with '?'. */
void wf_text_mend(char *text);

typedef struct wf_quoted {
    char text[128];
} wf_quoted;

/* The text in double quotes, with control characters and bad bytes escaped, cut short if it is long.
 * Use it as `wf_quote(name).text` in a message's arguments. */
wf_quoted wf_quote(const char *text);
wf_quoted wf_quote_bytes(const char *text, size_t length);

#endif
