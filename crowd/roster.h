/* A crowd as a whole: making it, its units' ids, the orders that they take, and the tick. Nothing here checks a
 * number's range. What fails changes nothing. */
#ifndef WF_CROWD_ROSTER_H
#define WF_CROWD_ROSTER_H

#include "crowd/field.h"

typedef struct wf_crowd_books {
    uint32_t hash[2], blocks_hash[2]; /* the low half first */
    uint32_t last_unit_id, last_block_id, unit_count;
} wf_crowd_books;

typedef struct wf_displacement {
    uint32_t slot;
    wf_vector from;
} wf_displacement;

typedef struct wf_roster {
    wf_crowd_books *books;
    uint32_t *block_ids;            /* by obstacle number; 0 where it is free */
    uint32_t *id_firsts, *id_nexts; /* lists of the units whose ids are alike under the mask; a link is a slot plus 1 */
    uint32_t id_mask;
    uint32_t first_free;        /* no lower slot is */
    wf_displacement *displaced; /* by the block that is being raised */
    uint64_t floor_hash;
    struct wf_crowd_frame *frame; /* api/'s: how the zone's coordinates become the crowd's */
} wf_roster;

static inline uint64_t wf_joined_halves(const uint32_t *halves)
{
    return halves[0] | (uint64_t)halves[1] << 32;
}

static inline void wf_set_halves(uint32_t *halves, uint64_t whole)
{
    halves[0] = (uint32_t)whole;
    halves[1] = (uint32_t)(whole >> 32);
}

/* ---- crowd.c ---- */

wf_status wf_crowd_make(const wf_crowd_def *def, wf_crowd **made);
void wf_crowd_free(wf_crowd *crowd);
void wf_crowd_tick(wf_crowd *crowd);
/* Of the floor, and of the units and blocks after every tick so far. */
uint64_t wf_crowd_hash(const wf_crowd *crowd);

/* ---- roster.c ---- */

wf_status wf_roster_make(wf_crowd *crowd);
void wf_roster_rebuild(wf_crowd *crowd);
/* WF_NONE if there is no such unit. */
uint32_t wf_roster_find(const wf_crowd *crowd, uint32_t id);
/* The slot of another unit that this one heeds and overlaps, or WF_NONE. */
uint32_t wf_roster_overlapped(const wf_crowd *crowd, const wf_unit *unit);

/* Takes the model's place, radius, pace, team and what it ignores. WF_TOO_LARGE if the crowd is full, WF_OFF_MAP in a
 * wall, and WF_CONFLICT, with the other's slot, in a unit. */
wf_status wf_roster_add(wf_crowd *crowd, const wf_unit *model, uint32_t *slot);
void wf_roster_remove(wf_crowd *crowd, uint32_t slot);
/* A goal off the map is brought to its edge. */
void wf_roster_move(wf_crowd *crowd, uint32_t slot, wf_vector goal);
void wf_roster_stop(wf_crowd *crowd, uint32_t slot);
/* Takes what the model ignores. WF_CONFLICT, with the other's slot, if it would then heed a unit that it overlaps. */
wf_status wf_roster_ignore(wf_crowd *crowd, uint32_t slot, const wf_unit *model, uint32_t *other);
/* Tells every part that the slot has had an order, or was put somewhere else. */
void wf_roster_announce(wf_crowd *crowd, uint32_t slot);

/* ---- blocks.c ---- */

enum { WF_MAX_DISPLACEMENT = 64 }; /* in cells, along either axis */

/* `id` is the block's, or with WF_CONFLICT that of a unit that has nowhere to go. WF_TOO_LARGE if there are too many.
 */
wf_status wf_crowd_raise(wf_crowd *crowd, const wf_crowd_obstacle *obstacle, uint32_t *id);
/* False if there is no such block. */
bool wf_crowd_drop(wf_crowd *crowd, uint32_t id);

/* ---- snapshot.c ---- */

/* Returns the size, and writes no more than `room`. */
size_t wf_crowd_save(const wf_crowd *crowd, uint8_t *bytes, size_t room);
/* NULL, or else why not, to follow "the snapshot ". */
const char *wf_crowd_load(wf_crowd *crowd, const uint8_t *bytes, size_t size);

#endif
