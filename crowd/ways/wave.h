/* An A* search over cells that can be left after any step. All of it is in kept memory, taken a tile at a time as it
 * spreads, so that a large map costs no more than the part that is searched. */
#ifndef WF_CROWD_WAYS_WAVE_H
#define WF_CROWD_WAYS_WAVE_H

#include "crowd/ways/sight.h"

typedef struct wf_wave_state {
    uint32_t tile_count, open_count;
    wf_square target;
    uint32_t greedy;     /* it leans to the target, and may miss the shortest way by an eighth */
    uint32_t overflowed; /* it left out cells for want of room */
    wf_cell_box reached;
} wf_wave_state;

typedef struct wf_wave_entry {
    uint32_t key;
    wf_square square;
} wf_wave_entry;

typedef struct wf_wave {
    wf_wave_state *state;
    uint32_t *places, *owners; /* of each tile of the map, and of each place; valid only where they agree */
    uint32_t *marks;           /* a word for each cell of each place */
    wf_wave_entry *open;       /* a heap */
    uint32_t tiles_across, tile_room, open_room;
} wf_wave;

bool wf_wave_make(wf_crowd *crowd, wf_wave *wave, uint32_t most_tiles);
void wf_wave_start(const wf_wave *wave, wf_square target, bool greedy);
/* `hindered` is the seeker if a standing unit is in its way there, and otherwise NULL. */
void wf_wave_seed(const wf_wave *wave, wf_square square, wf_fixed distance, const wf_seeker *hindered);

static inline bool wf_wave_is_spent(const wf_wave *wave)
{
    return !wave->state->open_count;
}

/* One step of a wave that is not spent. True if it closed a cell, which it then gives. */
bool wf_wave_spread(const wf_crowd *crowd, const wf_wave *wave, const wf_seeker *seeker, wf_square *closed);
bool wf_wave_has_closed(const wf_wave *wave, wf_square square);
/* Whether a change to these cells could alter what it has found. */
bool wf_wave_touches(const wf_crowd *crowd, const wf_wave *wave, wf_cell_box box);

/* ---- The trail from a closed cell to its seed ---- */

/* False at the end. */
bool wf_trail_advance(const wf_wave *wave, wf_square *square);
bool wf_trail_is_hindered(const wf_wave *wave, wf_square square);
/* What it costs to go between two of its cells, as a distance. */
wf_fixed wf_trail_between(const wf_wave *wave, wf_square a, wf_square b);
/* Turns it round by one cell, so that it leads to `before`, or ends if they are the same. False when all is turned. */
bool wf_trail_reverse(const wf_wave *wave, wf_square *before, wf_square *square);

#endif
