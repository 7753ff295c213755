/* What is said of a zone, region or link holds for its copies in instances too. */
#ifndef WF_WORLD_COPIES_H
#define WF_WORLD_COPIES_H

#include "core/names.h"

/* A zeroed one, as a built world has, knows of nothing. */
typedef struct wf_copies {
    const wf_names *originals; /* the built world's */
    uint32_t *first;           /* by original, and counting from 1 */
    uint32_t *next;            /* by copy, likewise */
} wf_copies;

/* `most` is above the number of every copy. */
bool wf_copies_create(wf_copies *copies, const wf_names *originals, size_t most);
void wf_copies_free(wf_copies *copies);

static inline void wf_note_copy(wf_copies *copies, uint32_t original, uint32_t copy)
{
    copies->next[copy] = copies->first[original];
    copies->first[original] = copy + 1;
}

/* Adds the copies of what has this name to a set. Returns whether the built world had it, even if it is now gone. */
bool wf_add_copies(const wf_copies *copies, const char *name, uint64_t *set);

#endif
