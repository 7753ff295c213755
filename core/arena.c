#include "core/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 32 * 1024 };

typedef struct wf_arena_block {
    struct wf_arena_block *older;
    size_t used, size;
    max_align_t memory[];
} block;

void *wf_arena_take(wf_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    block *newest = arena->newest;
    if (!newest || newest->size - newest->used < size) {
        size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        newest = malloc(sizeof *newest + room);
        if (!newest)
            return NULL;
        *newest = (block){arena->newest, 0, room};
        arena->newest = newest;
    }
    void *piece = (char *)newest->memory + newest->used;
    newest->used += size;
    return memset(piece, 0, size);
}

char *wf_arena_text(wf_arena *arena, const char *text, size_t length)
{
    char *copy = wf_arena_take(arena, length + 1);
    if (copy && length > 0)
        memcpy(copy, text, length);
    return copy;
}

static void free_newest(wf_arena *arena)
{
    block *older = arena->newest->older;
    free(arena->newest);
    arena->newest = older;
}

void wf_arena_reset(wf_arena *arena)
{
    while (arena->newest && (arena->newest->older || arena->newest->size > BLOCK_SIZE))
        free_newest(arena);
    if (arena->newest)
        arena->newest->used = 0;
}

void wf_arena_free(wf_arena *arena)
{
    while (arena->newest)
        free_newest(arena);
}
