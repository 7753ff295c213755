/* One thread's working memory, and the stages of a question: join the ends to the network, find a way across it,
 * and make the trip. Searches allocate nothing; the arrays that hold an answer grow to the largest so far. */
#ifndef WF_PLAN_PLANNER_H
#define WF_PLAN_PLANNER_H

#include "core/frontier.h"
#include "hierarchy/world/world.h"

/* The start or the goal. */
typedef struct wf_end {
    wf_location location;
    bool anywhere;        /* in the zone: the spot means nothing */
    wf_climb climb;       /* in its zone's index */
    wf_ids gates;         /* that it can walk to or from */
    wf_packed *gate_ways; /* see wf_gates_reach */
} wf_end;

typedef struct wf_question {
    wf_chain_measure by;
    wf_path_shape shape;
    bool links_only;
    wf_walker walker;
} wf_question;

/* As a step's `what`: a walk that is left to its ground's own search. */
#define WF_WAY_SEARCHED WF_WAY_NUMBER

/* A node of the network, and the way that led to it. */
typedef struct wf_step {
    uint32_t node, what;
} wf_step;

typedef struct wf_trip_store {
    wf_trip trip; /* first, so that a trip leads back to its legs */
    WF_ARRAY(wf_leg) legs;
    wf_points points;
} wf_trip_store;

struct wf_planner {
    const wf_world *world;
    wf_question question;
    wf_end ends[2];
    wf_cost walk_cost; /* from end to end without the network, by the zone's index */
    uint32_t walk_top; /* where that walk's climbs meet; WF_NONE if it is direct */
    /* The way found. It has no steps if it is one walk; the first step's way is the walk from the start. */
    WF_ARRAY(wf_step) steps;

    const wf_zone *refusing_zone;
    const char *refusal;

    wf_seeds seeds;
    wf_climb network_climbs[2];
    wf_frontier frontier, bounds;
    wf_ids crossings, spare, nodes;
    wf_points trial;
    wf_ground_scratch scratch[WF_KIND_COUNT];
    wf_trip_store store;
};

/* Answers the planner's question between its two ends, whose `location` and `anywhere` are set. */
wf_status wf_plan(wf_planner *planner, const wf_trip **trip, wf_error *error);

/* Whether the zone's index can answer this question. If not, its walks are searched for one by one. */
static inline bool wf_is_charted(const wf_planner *planner, const wf_zone *zone)
{
    const wf_walker *walker = &planner->question.walker;
    return zone->chart->index && walker->radius <= zone->ground->free_radius &&
           !(walker->exact && zone->ground->kind->approximate);
}

/* Runs a ground's own search for the question's walker, and notes a refusal. */
wf_status wf_search_ground(wf_planner *planner, const wf_zone *zone, wf_walk *walk);

/* The cost of an end's walk to or from one of its gates. */
static inline wf_cost wf_end_cost(const wf_zone *zone, const wf_end *end, uint32_t gate)
{
    return wf_zone_cost(zone, wf_packed_cost(end->gate_ways[gate]));
}

/* The three stages. wf_cross_by_index leaves `answered` false where only a search can tell. */
void wf_join_ends(wf_planner *planner);
wf_status wf_cross_by_index(wf_planner *planner, bool *answered);
wf_status wf_cross_by_search(wf_planner *planner);
wf_status wf_make_trip(wf_planner *planner);

#endif
