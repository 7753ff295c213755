/* A crowd's state, and the parts that work on it. For this folder, and for api/.
 *
 * All that can affect a later tick is either here in `units` and `clock`, or in memory from wf_crowd_keep, or is worked
 * out afresh from those by a part's `rebuild`. Nothing is allocated once the crowd is made. */
#ifndef WF_CROWD_CROWD_H
#define WF_CROWD_CROWD_H

#include "core/array.h"
#include "crowd/fixed.h"
#include "wayfare.h"

/* Rises whenever the same orders would give other hashes. */
enum { WF_CROWD_RULES = 1 };

enum { WF_MAX_IGNORED_UNITS = 4, WF_MAX_TEAMS = 64 };

typedef enum wf_gait {
    WF_GAIT_NONE, /* an empty slot */
    WF_GAIT_STOPPED,
    WF_GAIT_WALKING,
    WF_GAIT_WAITING,
    WF_GAIT_GIVING_WAY,
    WF_GAIT_ARRIVED
} wf_gait;

/* Only 32-bit words, so that it can be hashed and stored word by word. */
typedef struct wf_unit {
    wf_vector at, velocity; /* the last tick's move */
    wf_fixed radius, pace;  /* `pace` is the most that it moves in a tick */
    uint32_t gait;
    uint32_t has_goal; /* from a move order until it arrives or is stopped */
    wf_vector goal;
    uint32_t team, ignored_teams[WF_MAX_TEAMS / 32];
    uint32_t id, ignored_ids[WF_MAX_IGNORED_UNITS]; /* an id is never 0, and is not used again */
} wf_unit;

/* Whether the two pass through each other, as they do if either ignores the other. */
static inline bool wf_ignores(const wf_unit *a, const wf_unit *b)
{
    bool ignores =
        (a->ignored_teams[b->team / 32] >> b->team % 32 | b->ignored_teams[a->team / 32] >> a->team % 32) & 1;
    for (int i = 0; i < WF_MAX_IGNORED_UNITS && (a->ignored_ids[i] | b->ignored_ids[i]); i++)
        ignores |= a->ignored_ids[i] == b->id || b->ignored_ids[i] == a->id;
    return ignores;
}

/* Where a unit with a goal is to head in this tick. */
typedef struct wf_bearing {
    wf_vector towards; /* a point in plain sight of it, as far as terrain goes */
    wf_fixed left;     /* about how far it has to go in all */
    wf_fixed pace;     /* at most the unit's own; 0 while it is to wait */
    bool last;         /* `towards` is its goal, or the nearest that it can get */
} wf_bearing;

typedef struct wf_crowd_def {
    uint32_t width, height;
    const uint8_t *floor, *walls_x, *walls_y; /* bitmaps as in grid/grid.h; the walls may be NULL */
    uint32_t max_units, max_obstacles;
    wf_fixed max_radius;
    uint32_t tick_hz, search_steps; /* a tick */
    bool reserves;                  /* units take turns by reserving cells */
    uint32_t threads;
} wf_crowd_def;

typedef struct wf_crowd_clock {
    uint32_t tick, slot_count; /* no slot from `slot_count` on has been used */
} wf_crowd_clock;

typedef struct wf_crowd_memory {
    void *start;
    size_t size;
    bool kept;
} wf_crowd_memory;

struct wf_crowd {
    wf_crowd_def def; /* its bitmaps are gone once the crowd is made */
    wf_crowd_clock clock;
    wf_unit *units; /* by slot */
    wf_bearing *bearings;
    struct wf_battlefield *field; /* field.h: terrain, obstacles, and where each size fits */
    struct wf_space *space;       /* space.h: who is near whom */
    struct wf_wayfinding *ways;   /* ways.h: paths and flow fields */
    struct wf_turns *turns;       /* turns.h: reservations; NULL unless `reserves` */
    struct wf_steering *steering;
    struct wf_roster *roster; /* roster.h: ids, and the hash */
    WF_ARRAY(wf_crowd_memory) memory;
};

/* Zeroed memory that lasts as long as the crowd; NULL if there is none. Only while the crowd is being made.
 * What is kept goes into snapshots, as 32-bit words, and so holds nothing else. */
void *wf_crowd_keep(wf_crowd *crowd, size_t count, size_t item_size);
void *wf_crowd_scratch(wf_crowd *crowd, size_t count, size_t item_size);
void wf_crowd_free_memory(wf_crowd *crowd);

#endif
