/* One thread's working memory, and what can be asked of it. Searches by the index and from both ends allocate nothing;
 * the arrays that hold labels or an answer grow to the largest so far. */
#ifndef WF_PLAN_PLANNER_H
#define WF_PLAN_PLANNER_H

#include "core/frontier.h"
#include "hierarchy/plan/store.h"
#include "hierarchy/world/blocks.h"
#include "hierarchy/world/fit.h"

/* Where a trip begins or ends. */
typedef struct wf_halt {
    wf_location location;
    bool anywhere; /* in the zone: the spot means nothing */
} wf_halt;

typedef struct wf_question {
    wf_chain_measure by;
    wf_path_shape shape;
    bool links_only, exact;
    bool timed; /* a navmesh's walks then have every crossing, so that no stretch spans two terrains */
} wf_question;

typedef struct wf_limits {
    int64_t budget;
    double max_cost;
} wf_limits;

/* A halt, joined to the network. */
typedef struct wf_end {
    wf_halt halt;
    wf_climb climb;       /* in its zone's index */
    wf_ids gates;         /* that it can walk to or from */
    wf_packed *gate_ways; /* see wf_gates_reach */
    wf_seeds seeds;       /* the network's nodes that it reaches, and at what cost: gates, and for the start, casts */
} wf_end;

/* A node of the network, and the way that led to it. */
typedef struct wf_step {
    uint32_t node;
    wf_what what;
} wf_step;

/* The probe, and the questions built on wf_solve, each keep memory of their own, made at first need. */
typedef enum wf_extra {
    WF_EXTRA_ROUTE,
    WF_EXTRA_TIMETABLE,
    WF_EXTRA_MANY,
    WF_EXTRA_EXPLAIN,
    WF_EXTRA_RESTYLE,
    WF_EXTRA_PROBE,
    WF_EXTRA_TRACK,
    WF_EXTRA_COUNT
} wf_extra;

struct wf_planner {
    wf_world *held;        /* the one that it is bound to, which may be a snapshot */
    const wf_world *world; /* that one's root, or the sibling that the latest question went to */
    wf_demands capacity;
    wf_fit *fits;
    wf_question question;
    wf_lookout lookout;
    wf_profile asked;   /* the traveller */
    wf_profile profile; /* the same, less what wf_spare_halts let off. Searches go by this one */
    wf_profile room;
    uint64_t *spared_zones, *spared_regions;

    wf_end ends[2];
    struct wf_choices *choices; /* in place of the goal's spot, or NULL */
    wf_cost walk_cost;          /* from end to end without the network, by the zone's index */
    uint32_t walk_top;          /* where that walk's climbs meet; WF_NONE if it is direct */
    /* The way found. It has no steps if it is one walk; the first step's way means nothing. */
    WF_ARRAY(wf_step) steps;
    wf_ids barred_zones; /* where an indexed walk has met a barrier */
    uint64_t *is_barred;
    const wf_zone *refusing_zone;
    const char *refusal;

    wf_seeds seeds, walk_seeds[2];
    wf_reunion reunion;
    wf_climb network_climbs[2], walk_climbs[2];
    wf_frontier frontiers[2];
    struct wf_labels *labels;
    double patience; /* how many walks the search by labels may search for one by one before it turns to floods */
    wf_ids crossings, spare, nodes;
    wf_points trial;
    wf_barrier_list barriers;
    WF_ARRAY(wf_block) blocks;
    wf_arena corners; /* of those that are polygons */
    wf_bytes verdict_name;
    wf_ground_scratch scratch[WF_KIND_COUNT];
    wf_ground_scratch extras[WF_EXTRA_COUNT];
    wf_trip_store cast_trip, store; /* `store` holds the answer */
};

/* Turns the planner to a world or to none, between questions, and holds it. It costs nothing for one of the same root,
 * and otherwise the planner grows as needed. After WF_NO_MEMORY it is bound to none, and answers nothing. */
wf_status wf_bind_planner(wf_planner *planner, const wf_world *world);

/* Begins a question, in the sibling that suits the traveller best. `traveller` may be NULL, and must last until the
 * answer has been read. */
wf_status wf_begin_question(wf_planner *planner, wf_question question, const wf_traveller *traveller, wf_error *error);

static inline bool wf_can_halt(const wf_planner *planner, const wf_halt *halt)
{
    return halt->anywhere ||
           (wf_can_stand_at(&planner->profile, &planner->world->zones[halt->location.zone], &halt->location.spot) &&
            !wf_block_at(&planner->profile, &halt->location));
}

/* Stops avoiding the zones and regions that hold these halts, in place of those spared before. */
void wf_spare_halts(wf_planner *planner, const wf_halt *halts, size_t count);

/* The best trip within the limits, in place of what `trip` held. */
wf_status wf_solve(wf_planner *planner, const wf_halt *from, const wf_halt *to, wf_limits limits, wf_trip_store *trip);

/* Words a failure of wf_solve, and returns the status that the caller should be given. */
wf_status wf_report_failure(const wf_planner *planner, wf_status status, const wf_halt *from, const wf_halt *to,
                            wf_error *error);

#endif
