/* Memory that is handed out piece by piece and freed all at once. A zeroed arena is ready. */
#ifndef WF_CORE_ARENA_H
#define WF_CORE_ARENA_H

#include <stddef.h>

typedef struct wf_arena {
    struct wf_arena_block *newest;
} wf_arena;

/* Zeroed and aligned for any type; NULL when memory runs out. */
void *wf_arena_take(wf_arena *arena, size_t size);

/* A copy that ends in NUL. */
char *wf_arena_text(wf_arena *arena, const char *text, size_t length);

/* Takes everything back, but keeps one ordinary block for the next use. */
void wf_arena_reset(wf_arena *arena);

void wf_arena_free(wf_arena *arena);

#endif
