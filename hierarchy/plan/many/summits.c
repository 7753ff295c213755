/* For a traveller who has the network indexed: one climb from each start and each goal, and a meeting for each pair. */
#include "core/error.h"
#include "core/hash.h"
#include "hierarchy/plan/many/survey.h"

enum { REMEMBERED_ARCS = 1 << 15 };

typedef struct arc_record {
    uint32_t from, to;
    wf_cost toll;
    uint64_t round;
} arc_record;

typedef struct wf_summits {
    wf_climb climb;
    wf_seeds seeds;
    wf_cost *tolls; /* by rank, for the latest climb */
    bool wary;      /* if not, every toll is 0 */
    arc_record arcs[REMEMBERED_ARCS];
} wf_summits;

void wf_summits_destroy(wf_summits *summits)
{
    if (!summits)
        return;
    wf_climb_free(&summits->climb);
    wf_array_free(&summits->seeds);
    free(summits->tolls);
    free(summits);
}

static wf_summits *make_summits(uint32_t node_count)
{
    wf_summits *summits = calloc(1, sizeof *summits);
    if (!summits)
        return NULL;
    summits->tolls = wf_allocate(wf_cost, node_count);
    if (summits->tolls && wf_climb_create(&summits->climb, node_count))
        return summits;
    wf_summits_destroy(summits);
    return NULL;
}

wf_status wf_begin_summits(wf_survey *survey)
{
    const wf_world *world = survey->planner->world;
    if (!survey->summits)
        survey->summits = make_summits(survey->planner->capacity.network_nodes);
    if (!survey->summits)
        return WF_NO_MEMORY;
    bool wary = survey->planner->asked.budget != WF_NO_BUDGET || wf_may_be_blocked(&survey->planner->asked);
    for (uint32_t zone = 0; zone < world->blueprint.zones.count && !wary; zone++)
        wary = wf_zone_toll(survey, zone) > 0;
    survey->summits->wary = wary;
    return WF_OK;
}

static wf_cost step_toll(wf_survey *survey, uint32_t from, uint32_t to)
{
    const wf_profile *profile = &survey->planner->asked;
    const wf_what what = wf_indexed_way(profile, from, to);
    const uint32_t zone = profile->world->network.node_zones[from];
    if (what == WF_NONE || wf_may_strand(profile, zone))
        return WF_IN_DOUBT;
    const wf_network *network = &profile->world->network;
    const wf_way priced = {to, what, 0}, *way = &priced;
    if (wf_what_type(what) == WF_WAY_PASSAGE && wf_zone_toll(survey, zone) > 0)
        for (way = network->ways[WF_FORWARD] + network->first[WF_FORWARD][from]; way->what != what;)
            way++;
    return wf_way_toll(survey, from, way);
}

/* Of the arc by which the latest climb went from `below` to `above`. */
static wf_status measure_arc(wf_survey *survey, uint32_t below, uint32_t above, wf_cost *toll)
{
    wf_planner *planner = survey->planner;
    const wf_network_index *network = planner->asked.index;
    const wf_side side = survey->summits->climb.side;
    uint32_t arc = network->index->first[wf_index_list(network->index, below, side)];
    while (wf_packed_node(network->index->arcs[arc]) != above)
        arc++;
    planner->crossings.count = planner->nodes.count = 0;
    if (!wf_array_push(&planner->crossings, side == WF_FORWARD ? arc : arc | WF_DOWNWARDS) ||
        !wf_array_push(&planner->nodes, side == WF_FORWARD ? below : above))
        return WF_NO_MEMORY;
    WF_TRY(wf_index_unpack(network->index, &planner->crossings, &planner->spare, &planner->nodes));
    const uint32_t *ranks = planner->nodes.items;
    *toll = 0;
    for (size_t i = 1; i < planner->nodes.count && *toll < WF_IN_DOUBT; i++)
        *toll =
            wf_add_tolls(*toll, step_toll(survey, network->rank_nodes[ranks[i - 1]], network->rank_nodes[ranks[i]]));
    return WF_OK;
}

static wf_status find_tolls(wf_survey *survey)
{
    wf_summits *summits = survey->summits;
    const wf_climb *climb = &summits->climb;
    for (uint32_t i = 0; i < climb->reached_count; i++) {
        const uint32_t node = climb->reached[i], below = wf_packed_node(climb->best[node]);
        if (below == node)
            continue;
        const uint32_t from = climb->side == WF_FORWARD ? below : node, to = from == node ? below : node;
        arc_record *arc = &summits->arcs[wf_hash_add(from, (uint64_t)to << 32) % REMEMBERED_ARCS];
        summits->tolls[node] = summits->tolls[below];
        if (summits->tolls[node] > survey->budget)
            continue;
        if (arc->round != survey->toll_round || arc->from != from || arc->to != to) {
            wf_cost toll;
            WF_TRY(measure_arc(survey, below, node, &toll));
            *arc = (arc_record){from, to, toll, survey->toll_round};
        }
        summits->tolls[node] = wf_add_tolls(summits->tolls[node], arc->toll);
    }
    return WF_OK;
}

static wf_status climb_from(wf_survey *survey, const wf_joined *ends, size_t count, wf_side side)
{
    wf_summits *summits = survey->summits;
    const wf_index *index = survey->planner->asked.index->index;
    const wf_mark *marks = survey->marks.items;
    summits->seeds.count = 0;
    for (const wf_joined *end = ends; end < ends + count; end++)
        for (size_t i = end->gates.first; i < end->gates.end; i++)
            if (!wf_array_push(&summits->seeds,
                               (wf_seed){index->rank[marks[i].node], end->head_start.cost + marks[i].figure.cost}))
                return WF_NO_MEMORY;
    wf_climb_run(&summits->climb, index, side, &summits->seeds, NULL);
    if (!summits->wary)
        return WF_OK;
    const wf_seed *seed = summits->seeds.items;
    for (const wf_joined *end = ends; end < ends + count; end++)
        for (size_t i = end->gates.first; i < end->gates.end; i++, seed++)
            if (seed->cost == wf_packed_cost(summits->climb.best[seed->node]))
                summits->tolls[seed->node] = wf_add_tolls(end->head_start.toll, marks[i].figure.toll);
    return find_tolls(survey);
}

static wf_figure figure_at(const wf_summits *summits, uint32_t node)
{
    return (wf_figure){wf_packed_cost(summits->climb.best[node]), summits->wary ? summits->tolls[node] : 0};
}

wf_status wf_climb_from_goal(wf_survey *survey, wf_joined *goal)
{
    const wf_climb *climb = &survey->summits->climb;
    WF_TRY(climb_from(survey, goal, 1, WF_BACKWARD));
    if (!wf_array_reserve(&survey->marks, survey->marks.count + climb->reached_count))
        return WF_NO_MEMORY;
    goal->summits = (wf_span){survey->marks.count, survey->marks.count + climb->reached_count};
    goal->fell_short = climb->fell_short;
    for (uint32_t i = 0; i < climb->reached_count; i++)
        survey->marks.items[survey->marks.count++] =
            (wf_mark){climb->reached[i], figure_at(survey->summits, climb->reached[i])};
    return WF_OK;
}

wf_status wf_climb_from_origins(wf_survey *survey)
{
    return climb_from(survey, survey->origins.items, survey->origins.count, WF_FORWARD);
}

wf_figure wf_meet_goal(const wf_survey *survey, const wf_joined *goal, wf_figure known)
{
    const wf_climb *climb = &survey->summits->climb;
    const wf_mark *marks = survey->marks.items, *meeting = NULL;
    wf_cost least = WF_NO_COST;
    for (size_t i = goal->summits.first; i < goal->summits.end; i++) {
        const wf_cost cost = wf_packed_cost(climb->best[marks[i].node]) + marks[i].figure.cost;
        if (cost < least) {
            least = cost;
            meeting = &marks[i];
        }
    }
    /* A node that the climb missed looks dearer than any true meeting. */
    if (meeting && climb->best[meeting->node] != UINT64_MAX)
        wf_lower_figure(&known, wf_add_figures(figure_at(survey->summits, meeting->node), meeting->figure));
    const bool too_far = known.cost >= WF_FAR && (goal->fell_short || climb->fell_short);
    return too_far ? (wf_figure){WF_FAR, WF_IN_DOUBT} : known;
}
