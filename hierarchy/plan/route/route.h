/* A route with all its options, built on wf_solve. */
#ifndef WF_PLAN_ROUTE_H
#define WF_PLAN_ROUTE_H

#include <math.h>

#include "hierarchy/plan/restyle.h"

enum { WF_MAX_STOPS = 100, WF_MAX_ALTERNATIVES = 16 };
#define WF_MAX_WITHIN 1e6

/* A request for a route, once it has been checked. */
typedef struct wf_route_request {
    size_t halt_count;
    wf_point target; /* the goal as `within` and `partial` measure from it, perhaps off the floor */
    double within;   /* 0 for none */
    double max_cost; /* INFINITY for none */
    bool partial;    /* these three are not heeded by wf_solve_route */
    uint32_t alternatives;
    wf_style style;
    /* The start, the stops, and the floor nearest the goal, with room for the ends of a ride. */
    wf_halt halts[WF_MAX_STOPS + 4];
} wf_route_request;

/* The best trip by the planner's `profile` as it stands, in place of what `trip` held. Fails as wf_solve does. */
wf_status wf_solve_route(wf_planner *planner, const wf_route_request *request, int64_t budget, wf_trip_store *trip);

/* Answers the whole request into the planner's store, and words any failure. */
wf_status wf_answer_route(wf_planner *planner, const wf_route_request *request, wf_error *error);

/* Adds to the message of a WF_NO_ROUTE the limits that were given. */
void wf_mention_limits(wf_limits limits, wf_error *error);

/* The floor within a distance of a point in ground axes, on every storey. */
static inline wf_barrier wf_goal_circle(const wf_ground *ground, wf_point centre, double distance)
{
    return (wf_barrier){{centre.x, centre.y, -INFINITY},
                        {centre.x, centre.y, INFINITY},
                        distance + WF_BARRIER_SLACK * ground->grain,
                        NULL,
                        0};
}

#endif
