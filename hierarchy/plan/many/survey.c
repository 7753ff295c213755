/* A survey's memory, its goals, and when a figure can be believed. */
#include "hierarchy/plan/many/survey.h"

#include <math.h>

#include "core/error.h"

enum { LABELS_A_NODE = 16, KEPT_MARKS = 1 << 18, KEPT_GOALS = 1 << 14 };

/* The network's whole numbers drift from a trip's own cost by less than this. */
static double drift(double seconds)
{
    return 0.001 + 1e-5 * seconds;
}

static void release(void *memory)
{
    wf_survey *survey = memory;
    free(survey->zones);
    wf_array_free(&survey->goals);
    wf_array_free(&survey->marks);
    wf_array_free(&survey->origins);
    wf_array_free(&survey->joined_goals);
    wf_array_free(&survey->row);
    wf_spread_destroy(survey->spread);
    wf_frontier_free(&survey->queue);
    wf_summits_destroy(survey->summits);
    wf_store_free(&survey->trip);
    free(survey);
}

static wf_survey *survey_of(wf_planner *planner)
{
    wf_ground_scratch *kept = &planner->extras[WF_EXTRA_MANY];
    if (kept->memory)
        return kept->memory;
    wf_survey *survey = calloc(1, sizeof *survey);
    if (!survey)
        return NULL;
    survey->zones = wf_allocate(wf_zone_notes, planner->capacity.zones);
    survey->spread = wf_spread_create(planner->capacity.network_nodes);
    survey->labels_a_node = LABELS_A_NODE;
    if (!survey->zones || !survey->spread) {
        release(survey);
        return NULL;
    }
    *kept = (wf_ground_scratch){survey, release};
    return survey;
}

wf_survey *wf_begin_survey(wf_planner *planner, double max_cost, bool needs_bounds)
{
    wf_survey *survey = survey_of(planner);
    if (!survey)
        return NULL;
    const wf_cost budget = (wf_cost)planner->asked.budget;
    survey->planner = planner;
    survey->budget = budget < WF_IN_DOUBT ? budget : WF_IN_DOUBT - 1;
    /* wf_solve compares own casts by their finished trips, which an approximate chart cannot foretell. */
    survey->true_bounds =
        planner->world->approximate && (needs_bounds || planner->question.exact || planner->asked.cast_count > 0);
    const bool may_overrate = planner->world->approximate && !survey->true_bounds;
    survey->max_cost = max_cost;
    survey->most_cost = may_overrate ? WF_NO_COST : wf_cost_of_seconds(max_cost + drift(max_cost));
    survey->watched = NULL;
    survey->toll_round++;
    return survey;
}

void wf_end_survey(wf_survey *survey)
{
    wf_spread_shrink(survey->spread);
    if (survey->marks.capacity > KEPT_MARKS)
        wf_array_free(&survey->marks);
    if (survey->goals.capacity > KEPT_GOALS) {
        wf_array_free(&survey->goals);
        wf_frontier_free(&survey->queue);
    }
}

static uint32_t sparing_of(const wf_profile *profile, const wf_halt *halt, uint32_t number)
{
    const wf_zone *zone = &profile->world->zones[halt->location.zone];
    uint32_t in_patch = 0;
    for (uint32_t i = 0; profile->avoids_regions && !halt->anywhere && i < zone->patch_count; i++)
        if (wf_bitset_has(profile->avoided_regions, zone->patches[i].region) &&
            wf_zone_holds(zone, &zone->patches[i].shape, halt->location.spot.at))
            in_patch = 2 + (in_patch ? zone->patch_count + number : i); /* where patches overlap, it is on its own */
    return in_patch ? in_patch : wf_bitset_has(profile->avoided_zones, halt->location.zone);
}

bool wf_is_avoided(const wf_profile *profile, const wf_halt *halt)
{
    return sparing_of(profile, halt, 0) != 0;
}

static uint64_t party_of(const wf_goal *goal)
{
    return goal->sparing ? (uint64_t)goal->sparing << 32 | goal->halt->location.zone : 0;
}

static int compare_parties(const void *a, const void *b)
{
    return (party_of(a) > party_of(b)) - (party_of(a) < party_of(b));
}

wf_status wf_list_goals(wf_survey *survey, const wf_halt *halts, size_t count)
{
    if (!wf_array_reserve(&survey->goals, count + 1))
        return WF_NO_MEMORY;
    size_t plain = 0, sparing = count;
    for (uint32_t i = 0; i < count; i++) {
        const wf_goal goal = {&halts[i], i, sparing_of(&survey->planner->asked, &halts[i], i), WF_NONE, false};
        survey->goals.items[goal.sparing ? --sparing : plain++] = goal;
    }
    survey->goals.count = count;
    qsort(survey->goals.items + plain, count - plain, sizeof(wf_goal), compare_parties);
    return WF_OK;
}

bool wf_next_party(const wf_survey *survey, wf_party *party)
{
    wf_goal *first = party->goals ? party->goals + party->count : survey->goals.items;
    const wf_goal *end = survey->goals.items + survey->goals.count;
    *party = (wf_party){first, 0};
    while (first + party->count < end && party_of(first + party->count) == party_of(first))
        party->count++;
    return party->count > 0;
}

void wf_spare_pair(const wf_survey *survey, const wf_halt *from, const wf_goal *goal)
{
    const wf_halt pair[2] = {*from, *goal->halt};
    wf_spare_halts(survey->planner, pair, 2);
}

wf_status wf_settle(wf_survey *survey, const wf_halt *from, const wf_goal *goal, wf_figure figure, double *cost)
{
    const double seconds = (double)figure.cost / WF_COSTS_A_SECOND;
    *cost = INFINITY;
    if (figure.cost >= survey->most_cost)
        return WF_OK;
    if (figure.toll <= survey->budget && fabs(seconds - survey->max_cost) > drift(seconds)) {
        /* Rounded, so that a whole number of seconds does not show the drift. */
        if (seconds < survey->max_cost)
            *cost = round(seconds * 1e4) / 1e4;
        return WF_OK;
    }
    wf_planner *planner = survey->planner;
    const wf_status status =
        wf_solve(planner, from, goal->halt, (wf_limits){planner->profile.budget, survey->max_cost}, &survey->trip);
    if (status == WF_OK)
        *cost = survey->trip.trip.cost;
    return status == WF_NO_ROUTE ? WF_OK : status;
}
