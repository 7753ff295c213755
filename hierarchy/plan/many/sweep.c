/* One start and many goals, met in order of cost. A goal waits in the queue at a bound as the crow flies, and is joined
 * to the network only if it comes to the top, so those that lie too far off cost next to nothing. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/many/survey.h"

static wf_status begin_sweep(wf_survey *survey, const wf_halt *start, const wf_party *party)
{
    if (!wf_frontier_reserve(&survey->queue, party->count))
        return WF_NO_MEMORY;
    wf_frontier_clear(&survey->queue);
    survey->watched = party;
    survey->goal_round++;
    for (uint32_t i = 0; i < party->count; i++) {
        wf_zone_notes *notes = &survey->zones[party->goals[i].halt->location.zone];
        party->goals[i].next = notes->goal_round == survey->goal_round ? notes->first_goal : WF_NONE;
        notes->goal_round = survey->goal_round;
        notes->first_goal = i;
    }
    wf_spare_pair(survey, start, party->goals);
    survey->marks.count = survey->origins.count = 0;
    bool added;
    for (size_t number = 0; number <= survey->planner->profile.cast_count; number++)
        WF_TRY(wf_add_origin(survey, start, number, &added));
    return wf_begin_spread(survey, false);
}

/* Queues the goal again, at its own figure. */
static wf_status figure_out(wf_survey *survey, uint32_t number)
{
    const size_t origin_marks = survey->marks.count;
    wf_joined goal;
    WF_TRY(wf_join(survey, &survey->watched->goals[number].halt->location, WF_BACKWARD, &goal));
    wf_figure figure = WF_NO_FIGURE;
    for (size_t i = 0; i < survey->origins.count; i++)
        wf_lower_figure(&figure, wf_walk_figure(survey, &survey->origins.items[i], &goal, WF_BACKWARD));
    WF_TRY(wf_spread_to(survey, &goal, false, &figure));
    wf_frontier_open(&survey->queue, number, (wf_key){figure.cost, figure.toll}, WF_NONE, 0);
    survey->marks.count = origin_marks;
    return WF_OK;
}

/* `next` is NULL when no goal is left under the survey's `most_cost`. */
static wf_status next_goal(wf_survey *survey, const wf_goal **next, wf_figure *figure)
{
    for (*next = NULL; !*next;) {
        const wf_key queued = wf_frontier_least(&survey->queue);
        const wf_cost spread = wf_spread_least(survey->spread);
        if (spread < queued.major && spread < survey->most_cost) {
            WF_TRY(wf_spread_further(survey));
            continue;
        }
        if (queued.major >= survey->most_cost)
            break;
        const uint32_t number = wf_frontier_pop(&survey->queue);
        wf_goal *goal = &survey->watched->goals[number];
        *next = goal->figured || goal->halt->anywhere ? goal : NULL;
        *figure = (wf_figure){queued.major, queued.minor};
        goal->figured = true;
        if (!*next)
            WF_TRY(figure_out(survey, number));
    }
    return WF_OK;
}

/* Keeps the trip to this goal, if it is the best so far. */
static wf_status try_goal(wf_survey *survey, const wf_halt *start, const wf_goal *goal, wf_figure figure, bool *found)
{
    wf_planner *planner = survey->planner;
    const wf_status status =
        wf_solve(planner, start, goal->halt, (wf_limits){planner->profile.budget, survey->max_cost}, &survey->trip);
    if (status != WF_OK)
        return status == WF_NO_ROUTE ? WF_OK : status;
    wf_store_swap(&survey->trip, &planner->store);
    planner->store.trip.target = goal->number;
    survey->max_cost = planner->store.trip.cost;
    survey->most_cost = figure.toll <= survey->budget ? figure.cost : wf_cost_of_seconds(survey->max_cost);
    *found = true;
    return WF_OK;
}

/* With `costs` it settles every goal. Without, it looks for the nearest. */
static wf_status sweep(wf_survey *survey, const wf_halt *start, const wf_halts *goals, double *costs)
{
    bool found = false;
    WF_TRY(wf_list_goals(survey, goals->items, goals->count));
    for (wf_party party = {0}; wf_next_party(survey, &party);) {
        WF_TRY(begin_sweep(survey, start, &party));
        for (uint32_t met = 0; met < party.count; met++) {
            const wf_goal *goal;
            wf_figure figure;
            WF_TRY(next_goal(survey, &goal, &figure));
            if (!goal)
                break;
            WF_TRY(costs ? wf_settle(survey, start, goal, figure, &costs[goal->number])
                         : try_goal(survey, start, goal, figure, &found));
        }
    }
    return costs || found ? WF_OK : WF_NO_ROUTE;
}

static wf_status solve(wf_planner *planner, const wf_halt *from, const wf_halts *goals, double max_cost, double *costs)
{
    wf_survey *survey = wf_begin_survey(planner, max_cost, true);
    if (!survey)
        return WF_NO_MEMORY;
    const wf_status status = sweep(survey, from, goals, costs);
    wf_end_survey(survey);
    return status;
}

wf_status wf_solve_nearest(wf_planner *planner, const wf_halt *from, const wf_halts *goals, double max_cost)
{
    return solve(planner, from, goals, max_cost, NULL);
}

wf_status wf_solve_reach(wf_planner *planner, const wf_halt *from, const wf_halts *goals, double max_cost,
                         double *costs)
{
    for (size_t i = 0; i < goals->count; i++)
        costs[i] = INFINITY;
    return solve(planner, from, goals, max_cost, costs);
}
