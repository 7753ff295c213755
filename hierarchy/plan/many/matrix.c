/* Every start to every goal: each goal is joined once, and each start makes one search for its whole row. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/many/survey.h"

enum { GOALS_AT_ONCE = 1024, MOST_SURROUNDINGS = 1 << 20 }; /* these bound the memory */
enum { INDEXED_SEARCHES = 40 }; /* under a budget, about as dear as one search that has no index to steer by */

/* Some goals, and how each start is to meet them. */
typedef struct columns {
    wf_party party;
    bool indexed;
    size_t surroundings; /* otherwise, how many nodes round each goal are searched beforehand */
} columns;

/* Searches that meet halfway look at far less than one that goes the whole way, if enough starts share the work. */
static size_t size_of_surroundings(const wf_survey *survey, size_t start_count, size_t goal_count)
{
    const size_t eighth = survey->planner->world->network.node_count / 8;
    const size_t share = eighth * (start_count < goal_count ? start_count : goal_count);
    return (share < MOST_SURROUNDINGS ? share : MOST_SURROUNDINGS) / goal_count;
}

static wf_status join_goals(wf_survey *survey, const columns *some)
{
    const wf_party *party = &some->party;
    survey->marks.count = 0;
    wf_spare_halts(survey->planner, party->goals->halt, 1);
    if (!wf_array_reserve(&survey->joined_goals, party->count) || !wf_array_reserve(&survey->row, party->count))
        return WF_NO_MEMORY;
    for (uint32_t i = 0; i < party->count; i++) {
        wf_joined *goal = &survey->joined_goals.items[i];
        WF_TRY(wf_join(survey, &party->goals[i].halt->location, WF_BACKWARD, goal));
        WF_TRY(some->indexed ? wf_climb_from_goal(survey, goal) : wf_spread_back(survey, goal, some->surroundings));
    }
    return WF_OK;
}

/* Joins the origins, and fills the row with the walks from them. */
static wf_status begin_row(wf_survey *survey, const wf_halt *start, uint32_t length)
{
    for (uint32_t i = 0; i < length; i++)
        survey->row.items[i] = WF_NO_FIGURE;
    survey->origins.count = 0;
    for (size_t number = 0; number <= survey->planner->profile.cast_count; number++) {
        bool added;
        WF_TRY(wf_add_origin(survey, start, number, &added));
        for (uint32_t i = 0; added && i < length; i++)
            wf_lower_figure(&survey->row.items[i],
                            wf_walk_figure(survey, &survey->origins.items[survey->origins.count - 1],
                                           &survey->joined_goals.items[i], WF_FORWARD));
    }
    return WF_OK;
}

/* Settles the goals whose cheapest ways are not too dear, and leaves the costs of the rest NAN. */
static wf_status hope(wf_survey *survey, const wf_halt *start, const columns *some, double *costs)
{
    /* What was found beforehand does not hold for a start that opens more ways. */
    const bool foreseen = !wf_is_avoided(&survey->planner->asked, start), indexed = some->indexed && foreseen;
    WF_TRY(indexed ? wf_climb_from_origins(survey) : wf_begin_spread(survey, true));
    for (uint32_t i = 0; i < some->party.count; i++) {
        const wf_joined *joined = &survey->joined_goals.items[i];
        const wf_goal *goal = &some->party.goals[i];
        WF_TRY(wf_note_work(&survey->planner->lookout, WF_WORK_OF_A_NODE));
        wf_figure figure = survey->row.items[i];
        if (indexed)
            figure = wf_meet_goal(survey, joined, figure);
        else
            WF_TRY(wf_spread_to(survey, joined, foreseen, &figure));
        costs[goal->number] = NAN;
        if (figure.toll <= survey->budget || figure.toll == WF_IN_DOUBT || figure.cost >= survey->most_cost)
            WF_TRY(wf_settle(survey, start, goal, figure, &costs[goal->number]));
    }
    return WF_OK;
}

static wf_status fill_row(wf_survey *survey, const wf_halt *start, const columns *some, double *costs)
{
    const wf_party *party = &some->party;
    wf_spare_pair(survey, start, party->goals);
    WF_TRY(begin_row(survey, start, party->count));
    WF_TRY(hope(survey, start, some, costs));
    uint32_t too_dear = 0;
    for (uint32_t i = 0; i < party->count; i++)
        too_dear += isnan(costs[party->goals[i].number]) != 0;
    /* A thrifty spread has no goal to steer by, so it pays only in place of several searches that have. */
    const bool thrifty = too_dear > survey->labels_a_node / 2 * (some->indexed ? INDEXED_SEARCHES : 1);
    WF_TRY(thrifty ? wf_begin_spread(survey, false) : WF_OK);
    for (uint32_t i = 0; i < party->count; i++) {
        double *cost = &costs[party->goals[i].number];
        if (!isnan(*cost))
            continue;
        wf_figure figure = thrifty ? survey->row.items[i] : (wf_figure){0, WF_IN_DOUBT};
        WF_TRY(thrifty ? wf_spread_to(survey, &survey->joined_goals.items[i], false, &figure) : WF_OK);
        WF_TRY(wf_settle(survey, start, &party->goals[i], figure, cost));
    }
    return WF_OK;
}

static wf_status fill_columns(wf_survey *survey, const wf_halts *starts, const wf_party *party, size_t row_length,
                              double *costs)
{
    const columns some = {*party, survey->planner->asked.index && !survey->true_bounds && !party->goals->sparing,
                          size_of_surroundings(survey, starts->count, party->count)};
    if (some.indexed)
        WF_TRY(wf_begin_summits(survey));
    WF_TRY(join_goals(survey, &some));
    const size_t goal_marks = survey->marks.count;
    for (size_t i = 0; i < starts->count; i++) {
        survey->marks.count = goal_marks;
        WF_TRY(fill_row(survey, &starts->items[i], &some, costs + i * row_length));
    }
    return WF_OK;
}

static wf_status fill(wf_survey *survey, const wf_halts *starts, const wf_halts *goals, double *costs)
{
    for (size_t first = 0; first < goals->count && starts->count > 0; first += GOALS_AT_ONCE) {
        const size_t left = goals->count - first;
        WF_TRY(wf_list_goals(survey, goals->items + first, left < GOALS_AT_ONCE ? left : GOALS_AT_ONCE));
        for (wf_party party = {0}; wf_next_party(survey, &party);)
            WF_TRY(fill_columns(survey, starts, &party, goals->count, costs + first));
    }
    return WF_OK;
}

wf_status wf_solve_matrix(wf_planner *planner, const wf_halts *starts, const wf_halts *goals, double max_cost,
                          double *costs)
{
    wf_survey *survey = wf_begin_survey(planner, max_cost, false);
    if (!survey)
        return WF_NO_MEMORY;
    const wf_status status = fill(survey, starts, goals, costs);
    wf_end_survey(survey);
    return status;
}
