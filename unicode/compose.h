/* One spelling for a name, whether it comes from a source or from a request. */
#ifndef WF_UNICODE_COMPOSE_H
#define WF_UNICODE_COMPOSE_H

#include <stdbool.h>

#include "core/arena.h"

/* With each accent joined to its letter (NFC), or apart from it (NFD). They give the text itself if nothing changes, a
 * copy in the arena if something does, and NULL when memory runs out. */
const char *wf_compose(const char *text, wf_arena *arena);
const char *wf_decompose(const char *text, wf_arena *arena);

bool wf_is_all_ascii(const char *text);

/* Chooses in that way between a text and its rewriting, which it frees. */
const char *wf_keep_if_changed(const char *text, char *changed, wf_arena *arena);

#endif
