/* Who is near whom. It is derived from the units, and what it gives does not depend on how they came to be there. */
#ifndef WF_CROWD_SPACE_H
#define WF_CROWD_SPACE_H

#include "crowd/crowd.h"

/* A copy of what a search needs of a unit, so that it need not touch the unit itself. */
typedef struct wf_space_entry {
    wf_vector at;
    wf_fixed radius; /* 0 for an empty slot */
    uint32_t next;   /* the next in its bucket */
} wf_space_entry;

/* Square buckets, each a list of the units whose centres are in it, by rising slot. A link is a slot plus 1, or 0. */
typedef struct wf_space {
    uint32_t shift; /* a coordinate shifted by this is a column or a row */
    int32_t columns, rows;
    uint32_t *firsts;        /* row by row */
    wf_space_entry *entries; /* by slot */
    uint32_t listed;         /* no slot from here on is in a bucket */
    wf_fixed widest;         /* no radius is greater; exact only just after a rebuild */
} wf_space;

/* The column or row, of `count`, that is nearest to a coordinate. */
static inline int32_t wf_space_line(const wf_space *space, int64_t coordinate, int32_t count)
{
    const int64_t line = coordinate < 0 ? 0 : coordinate >> space->shift;
    return line < count ? (int32_t)line : count - 1;
}

wf_status wf_space_make(wf_crowd *crowd);
/* From where the units now are. */
void wf_space_rebuild(wf_crowd *crowd);
/* Between rebuilds: a slot was filled, emptied or put somewhere else. */
void wf_space_note_unit(wf_crowd *crowd, uint32_t slot);

/* Returns false to stop. */
typedef bool wf_slot_fn(void *context, uint32_t slot);

/* Visits, in an order that depends only on where they are, every unit whose bounding square meets the box. */
void wf_space_visit(const wf_crowd *crowd, wf_vector min, wf_vector max, wf_slot_fn *visit, void *context);

#endif
