#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/plan/proof.h"
#include "hierarchy/plan/route/routing.h"

enum { MOST_SEARCHES = 20000 };

static void release(void *memory)
{
    wf_routing *routing = memory;
    wf_choices_free(&routing->choices);
    wf_array_free(&routing->prospects);
    wf_array_free(&routing->offers);
    wf_array_free(&routing->plans);
    wf_array_free(&routing->entries);
    wf_array_free(&routing->spots);
    wf_array_free(&routing->nearest);
    wf_array_free(&routing->branches);
    wf_array_free(&routing->rides);
    wf_array_free(&routing->banned);
    wf_array_free(&routing->links);
    wf_array_free(&routing->casts);
    wf_store_free(&routing->stage);
    wf_store_free(&routing->trial);
    for (int i = 0; i < WF_MAX_ALTERNATIVES; i++)
        wf_store_free(&routing->alternatives[i]);
    free(routing);
}

static wf_status begin(wf_planner *planner, const wf_route_request *request, wf_routing **begun)
{
    wf_ground_scratch *own = &planner->extras[WF_EXTRA_ROUTE];
    if (!own->memory)
        *own = (wf_ground_scratch){calloc(1, sizeof(wf_routing)), release};
    wf_routing *routing = *begun = own->memory;
    if (!routing)
        return WF_NO_MEMORY;
    routing->planner = planner;
    routing->request = request;
    routing->searches = routing->choices.spots.count = 0;
    routing->failed_stage = SIZE_MAX;
    routing->has_choices = false;
    if (request->within == 0)
        return WF_OK;
    WF_TRY(wf_find_near_spots(routing, request->within, &routing->choices.spots));
    /* So that `within` never makes a route worse, where the goal has been moved farther than that. */
    return wf_array_push(&routing->choices.spots, wf_goal_of(routing)->location.spot) ? wf_use_choices(routing)
                                                                                      : WF_NO_MEMORY;
}

wf_status wf_search_once(wf_routing *routing, const wf_halt *from, const wf_halt *to, wf_limits limits,
                         wf_trip_store *trip)
{
    return ++routing->searches > MOST_SEARCHES ? WF_TOO_LARGE : wf_solve(routing->planner, from, to, limits, trip);
}

wf_status wf_solve_route(wf_planner *planner, const wf_route_request *request, int64_t budget, wf_trip_store *trip)
{
    wf_routing *routing;
    WF_TRY(begin(planner, request, &routing));
    return wf_solve_stages(routing, (wf_limits){budget, request->max_cost}, trip);
}

/* The end is chosen with no thought of `max_cost`, which only judges the route to it. */
static wf_status solve_partly(wf_routing *routing, wf_limits limits, wf_trip_store *trip)
{
    wf_status status = wf_solve_stages(routing, (wf_limits){limits.budget, INFINITY}, trip);
    if (status == WF_OK)
        return wf_is_over(trip->trip.cost, limits.max_cost) ? WF_NO_ROUTE : WF_OK;
    if (status != WF_NO_ROUTE)
        return status;
    WF_TRY(wf_find_nearest_spots(routing, limits.budget));
    WF_TRY(wf_use_choices(routing));
    routing->failed_stage = SIZE_MAX;
    status = wf_solve_stages(routing, limits, trip);
    trip->trip.reached = false;
    return status;
}

void wf_mention_limits(wf_limits limits, wf_error *error)
{
    char budget[48] = "", cost[64] = "";
    if (!error)
        return;
    if (limits.budget != WF_NO_BUDGET)
        (void)snprintf(budget, sizeof budget, " on a budget of %" PRId64, limits.budget);
    if (limits.max_cost < INFINITY)
        (void)snprintf(cost, sizeof cost, "%s within a max_cost of %.9g", *budget ? " and" : "", limits.max_cost);
    const wf_error plain = *error;
    wf_error_set(error, "%s%s%s", plain.message, budget, cost);
}

typedef struct halt_name {
    char text[32];
} halt_name;

static halt_name name_halt(const wf_route_request *request, size_t halt)
{
    halt_name name;
    (void)snprintf(name.text, sizeof name.text, "stop %zu", halt);
    return halt == 0 ? (halt_name){"the start"} : halt + 1 == request->halt_count ? (halt_name){"the goal"} : name;
}

static void word_no_route(const wf_routing *routing, wf_error *error)
{
    const wf_route_request *request = routing->request;
    const wf_zone *zones = routing->planner->world->zones;
    const bool whole = routing->failed_stage == SIZE_MAX;
    const size_t from = whole ? 0 : routing->failed_stage, to = whole ? request->halt_count - 1 : from + 1;
    char near[48] = "";
    if (request->within > 0 && to + 1 == request->halt_count)
        (void)snprintf(near, sizeof near, "within %.9g of ", request->within);
    wf_error_set(error, "no way leads from %s in zone %s%s to %s%s in zone %s", name_halt(request, from).text,
                 wf_quote(zones[request->halts[from].location.zone].def->name).text,
                 to - from > 1 ? " by every stop" : "", near, name_halt(request, to).text,
                 wf_quote(zones[request->halts[to].location.zone].def->name).text);
}

static wf_status report(const wf_routing *routing, wf_status status, wf_limits limits, wf_error *error)
{
    const wf_route_request *request = routing->request;
    if (routing->searches > MOST_SEARCHES)
        return wf_fail(error, status, "this route's options take more than %d searches: ask for less", MOST_SEARCHES);
    status = wf_report_failure(routing->planner, status, request->halts, wf_goal_of(routing), error);
    if (status != WF_NO_ROUTE)
        return status;
    if (request->halt_count > 2 || request->within > 0)
        word_no_route(routing, error);
    wf_mention_limits(limits, error);
    return status;
}

/* Drops those that have become too dear, and keeps the rest in order of cost. */
static wf_status restyle_alternatives(wf_routing *routing, wf_trip_store *best)
{
    const wf_route_request *request = routing->request;
    wf_trip_store *all = routing->alternatives;
    size_t kept = 0;
    for (size_t i = 0; i < best->trip.alternative_count; i++) {
        all[i].trip.optimal = best->trip.optimal && !wf_is_over(all[i].trip.cost, best->trip.cost);
        const wf_status status = wf_restyle(routing->planner, request->style, request->max_cost, &all[i]);
        if (status == WF_NO_ROUTE)
            continue;
        WF_TRY(status);
        wf_store_seal(&all[i], routing->planner->held->revision);
        wf_store_swap(&all[kept], &all[i]);
        for (size_t at = kept++; at > 0 && wf_is_over(all[at - 1].trip.cost, all[at].trip.cost); at--)
            wf_store_swap(&all[at - 1], &all[at]);
    }
    best->trip.alternative_count = kept;
    return WF_OK;
}

static bool is_proven(wf_routing *routing, double cost)
{
    const wf_route_request *request = routing->request;
    const wf_halt *from = &request->halts[0], *to = request->within > 0 ? NULL : &request->halts[1];
    if (request->within > 0 && wf_goal_zone(routing)->ground->kind->approximate)
        return false; /* the circle is sampled */
    return wf_plans_optimally(routing->planner, &from->location) ||
           (request->halt_count == 2 && !request->partial && wf_meshes_cost_more(routing->planner, from, to, cost));
}

static wf_status plan(wf_routing *routing, wf_trip_store *trip)
{
    wf_planner *planner = routing->planner;
    const wf_route_request *request = routing->request;
    const wf_limits limits = {planner->profile.budget, wf_planning_cap(request->style, request->max_cost)};
    WF_TRY(request->partial ? solve_partly(routing, limits, trip) : wf_solve_stages(routing, limits, trip));
    trip->trip.optimal = trip->trip.cost == 0 || is_proven(routing, trip->trip.cost);
    if (request->alternatives > 0) {
        WF_TRY(wf_find_alternatives(routing, limits, trip));
        WF_TRY(restyle_alternatives(routing, trip));
    }
    return wf_restyle(planner, request->style, request->max_cost, trip);
}

static wf_status answer(wf_routing *routing, wf_trip_store *trip)
{
    const wf_route_request *request = routing->request;
    if (request->style.algorithm != WF_ALGORITHM_QUICK || request->halt_count > 2 || request->within > 0 ||
        request->alternatives > 0)
        return plan(routing, trip);
    const wf_status status = wf_walk_unplanned(routing->planner, request->style, &request->halts[0].location,
                                               &request->halts[1].location, request->max_cost, trip);
    if (status != WF_NO_ROUTE)
        return status;
    const uint64_t in_vain = trip->trip.expanded;
    WF_TRY(plan(routing, trip));
    trip->trip.expanded += in_vain;
    return WF_OK;
}

wf_status wf_answer_route(wf_planner *planner, const wf_route_request *request, wf_error *error)
{
    wf_routing *routing;
    if (begin(planner, request, &routing) != WF_OK)
        return wf_fail_memory(error);
    const wf_status status = answer(routing, &planner->store);
    return status == WF_OK ? WF_OK
                           : report(routing, status, (wf_limits){planner->profile.budget, request->max_cost}, error);
}
