/* The parts of a route's options, and the memory that they share. For this folder alone. */
#ifndef WF_PLAN_ROUTING_H
#define WF_PLAN_ROUTING_H

#include "hierarchy/plan/choices.h"
#include "hierarchy/plan/route/route.h"

/* What is known of one choice while they are tried one by one. */
typedef struct wf_prospect {
    wf_spot spot;
    double angle;       /* round the target */
    double least;       /* no route to it costs less */
    uint32_t neighbour; /* a later one that is a short walk away, or WF_NONE */
    double there, back; /* the seconds to that one and from it; INFINITY where they say nothing */
} wf_prospect;

/* One way to make a stage, or with `before` all the stages so far. */
typedef struct wf_offer {
    int64_t price, budget; /* `budget` is the one that found the stage's way */
    double cost;
    uint32_t before;
} wf_offer;

/* Where a last walk may begin, and how near the target it can end. */
typedef struct wf_entry {
    wf_spot spot;
    uint64_t group; /* the same where the same things bar the way */
    double away;    /* of the group's nearest floor; negative until it is known */
} wf_entry;

/* The best route that does without one link, and without those of the branches above. */
typedef struct wf_branch {
    uint32_t parent, eldest; /* `eldest` is the parent's first child */
    uint32_t link;
    double cost; /* the parent's until it is `solved`; INFINITY once it is of no more use */
    bool solved;
} wf_branch;

/* A link that an alternative might add to one stage: one way along it, a hub's entrance and exit, or a cast. */
typedef struct wf_ride {
    size_t stage;
    uint32_t entrance, link; /* `entrance` is WF_NONE but for a hub */
    wf_location from, to;
    double cost; /* of the whole trip: a lower bound until it is `solved`; INFINITY once it is of no more use */
    bool solved;
} wf_ride;

/* The seconds by which a link must shorten the rest of a stage to count as leading nearer. */
#define WF_LEAST_GAIN 0.01

typedef struct wf_routing {
    wf_planner *planner;
    const wf_route_request *request;
    size_t searches;     /* so far, for this request */
    size_t failed_stage; /* one that has no route even by itself, or SIZE_MAX */

    bool has_choices; /* the last stage ends at one of `choices`, not at the goal */
    wf_choices choices;
    WF_ARRAY(wf_prospect) prospects;
    WF_ARRAY(wf_offer) offers, plans;
    WF_ARRAY(wf_entry) entries;
    wf_spots spots, nearest;
    WF_ARRAY(wf_branch) branches;
    WF_ARRAY(wf_ride) rides;
    const wf_ride *ride;                  /* that makes a stage of the request by itself, or NULL */
    double stage_costs[WF_MAX_STOPS + 1]; /* each with the whole budget */
    size_t first_legs[WF_MAX_STOPS + 4];  /* of each stage of the last trip that had several, and its end */
    wf_ids banned, links;
    size_t best_link_count; /* the best trip's come first in `links` */
    WF_ARRAY(wf_own_cast) casts;
    wf_trip_store stage, trial, alternatives[WF_MAX_ALTERNATIVES];
} wf_routing;

static inline const wf_halt *wf_goal_of(const wf_routing *routing)
{
    return &routing->request->halts[routing->request->halt_count - 1];
}

static inline const wf_zone *wf_goal_zone(const wf_routing *routing)
{
    return &routing->planner->world->zones[wf_goal_of(routing)->location.zone];
}

static inline bool wf_is_over(double cost, double max_cost)
{
    return cost > max_cost + 1e-9 * (1 + max_cost);
}

/* wf_solve, counted. WF_TOO_LARGE once the request has had all that it may. */
wf_status wf_search_once(wf_routing *routing, const wf_halt *from, const wf_halt *to, wf_limits limits,
                         wf_trip_store *trip);

/* Adds the spots at which a route may first come within this distance of the target. */
wf_status wf_find_near_spots(const wf_routing *routing, double distance, wf_spots *spots);

/* Sets the choices to the reachable points of the goal's zone that are nearest the target. */
wf_status wf_find_nearest_spots(wf_routing *routing, int64_t budget);

/* Makes the choices, whose spots are set, the end of the last stage. */
wf_status wf_use_choices(wf_routing *routing);
wf_status wf_solve_to_choices(wf_routing *routing, const wf_halt *from, wf_limits limits, wf_trip_store *trip);

/* The best trip from anywhere to the end of a stage. */
wf_status wf_finish_stage(wf_routing *routing, size_t stage, const wf_halt *from, wf_limits limits,
                          wf_trip_store *trip);
/* Its cost with the whole budget, or INFINITY if that is above `most`. */
wf_status wf_measure_rest(wf_routing *routing, size_t stage, const wf_location *from, double most, double *cost);

/* The best trip through all the halts. */
wf_status wf_solve_stages(wf_routing *routing, wf_limits limits, wf_trip_store *trip);

/* Own casts are numbered after the world's links. */
uint32_t wf_link_number(const wf_profile *profile, const char *name);
bool wf_best_takes(const wf_routing *routing, uint32_t link);

/* Sets `rides` and `stage_costs`. */
wf_status wf_list_rides(wf_routing *routing, wf_limits limits);
/* The routing's `ride` as a trip of one leg. */
wf_status wf_solve_ride(const wf_routing *routing, wf_limits limits, wf_trip_store *trip);
/* The best trip through all the halts that takes the ride. */
wf_status wf_solve_with_ride(wf_routing *routing, const wf_ride *ride, wf_limits limits, wf_trip_store *trip);
/* The same, with turns for points, but WF_NO_ROUTE if it is a pointless detour. */
wf_status wf_try_ride(wf_routing *routing, const wf_ride *ride, wf_limits limits, wf_trip_store *trip);

/* Gives the best trip its alternatives. */
wf_status wf_find_alternatives(wf_routing *routing, wf_limits limits, wf_trip_store *best);

#endif
