/* Every start to every goal: each goal is joined once, and each start makes one search for its whole row. */
#include "core/error.h"
#include "hierarchy/plan/many/survey.h"

enum { GOALS_AT_ONCE = 1024 }; /* bounds the memory for their climbs */

static wf_status join_goals(wf_survey *survey, const wf_party *party, bool indexed)
{
    survey->marks.count = 0;
    if (!wf_array_reserve(&survey->joined_goals, party->count) || !wf_array_reserve(&survey->row, party->count))
        return WF_NO_MEMORY;
    for (uint32_t i = 0; i < party->count; i++) {
        WF_TRY(wf_join(survey, &party->goals[i].halt->location, WF_BACKWARD, &survey->joined_goals.items[i]));
        if (indexed)
            WF_TRY(wf_climb_from_goal(survey, &survey->joined_goals.items[i]));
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

static wf_status fill_row(wf_survey *survey, const wf_halt *start, const wf_party *party, bool indexed, double *costs)
{
    wf_spare_pair(survey, start, party->goals);
    indexed &= survey->planner->profile.index != NULL;
    WF_TRY(begin_row(survey, start, party->count));
    if (indexed)
        WF_TRY(wf_climb_from_origins(survey));
    bool spreading = false;
    for (uint32_t i = 0; i < party->count; i++) {
        const wf_joined *goal = &survey->joined_goals.items[i];
        wf_figure figure = indexed ? wf_meet_goal(survey, goal, survey->row.items[i]) : WF_NO_FIGURE;
        /* The index knows only the cheapest way, which may be too dear. */
        if (!indexed ||
            (figure.toll > survey->budget && figure.toll < WF_IN_DOUBT && figure.cost < survey->most_cost)) {
            WF_TRY(spreading ? WF_OK : wf_begin_spread(survey));
            spreading = true;
            figure = survey->row.items[i];
            WF_TRY(wf_spread_to(survey, goal, &figure));
        }
        WF_TRY(wf_settle(survey, start, &party->goals[i], figure, &costs[party->goals[i].number]));
    }
    return WF_OK;
}

static wf_status fill_columns(wf_survey *survey, const wf_halts *starts, const wf_party *party, size_t row_length,
                              double *costs)
{
    const bool indexed = survey->planner->asked.index && !survey->true_bounds && !party->goals->sparing;
    if (indexed)
        WF_TRY(wf_begin_summits(survey));
    WF_TRY(join_goals(survey, party, indexed));
    const size_t goal_marks = survey->marks.count;
    for (size_t i = 0; i < starts->count; i++) {
        survey->marks.count = goal_marks;
        WF_TRY(fill_row(survey, &starts->items[i], party, indexed, costs + i * row_length));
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
