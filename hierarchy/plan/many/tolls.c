/* Which of the network's walks can be believed. On a grid whose only doubt is its blocks, those too far from any to
 * touch it can. */
#include <math.h>

#include "core/stream.h"
#include "hierarchy/plan/many/survey.h"

enum { MOST_OBSTACLES = 64 }; /* each is looked at for every walk */

/* Sparing only ever opens regions, so what holds for the traveller as asked holds for every pair. */
static bool is_trusted_but_for_blocks(const wf_profile *asked, const wf_zone *zone)
{
    if (!zone->chart->index || zone->ground->kind->approximate || zone->triggers.count > 0 ||
        !wf_chart_fits(asked, zone))
        return false;
    for (uint32_t i = 0; i < zone->patch_count; i++)
        if (wf_region_is_shut(asked, zone->patches[i].region))
            return false;
    return true;
}

static const wf_zone_notes *notes_on(wf_survey *survey, uint32_t zone)
{
    wf_zone_notes *notes = &survey->zones[zone];
    if (notes->toll_round != survey->toll_round) {
        const wf_profile *asked = &survey->planner->asked;
        const wf_zone *own = &survey->planner->world->zones[zone];
        const bool trusted = is_trusted_but_for_blocks(asked, own), blocked = wf_zone_has_blocks(asked, zone);
        notes->toll_round = survey->toll_round;
        notes->toll = trusted && !blocked ? 0 : WF_IN_DOUBT;
        notes->walk_by_walk =
            trusted && blocked && own->ground->kind->stream && wf_blocks_in(asked, zone).count <= MOST_OBSTACLES;
    }
    return notes;
}

wf_cost wf_zone_toll(wf_survey *survey, uint32_t zone)
{
    return notes_on(survey, zone)->toll;
}

/* The most steps' worth of distance that this cost buys on a grid. No step is cheaper than the crow's straight ones,
 * and its diagonals cost at most two of those. The odd units and grains allow for rounding. */
static double longest_walk(const wf_survey *survey, uint32_t zone, const wf_spot *from, const wf_spot *to, wf_cost cost)
{
    if (from->piece == to->piece)
        return 0;
    const wf_cost crow = wf_crow_cost(survey, zone, from, to);
    const double grain = survey->planner->world->zones[zone].ground->grain;
    const double apart = fabs(from->at.x - to->at.x) + fabs(from->at.y - to->at.y) + 2 * grain;
    return crow > 1 ? 1.001 * apart * (double)(cost + 1) / (double)(crow - 1) : INFINITY;
}

static bool take_any_block(void *context, uint32_t index)
{
    (void)context;
    (void)index;
    return true;
}

wf_cost wf_walk_toll(wf_survey *survey, uint32_t zone, const wf_spot *from, const wf_spot *to, wf_cost cost)
{
    const wf_zone_notes *notes = notes_on(survey, zone);
    if (!notes->walk_by_walk || cost >= WF_NO_COST)
        return notes->toll;
    /* The walk keeps within half its length of the middle, along each axis. */
    const wf_profile *asked = &survey->planner->asked;
    const wf_point middle = {(from->at.x + to->at.x) / 2, (from->at.y + to->at.y) / 2, 0};
    const double margin =
        longest_walk(survey, zone, from, to, cost) / 2 + asked->radius + 3 * asked->world->zones[zone].ground->grain;
    const wf_blocks obstacles = wf_blocks_in(asked, zone);
    for (size_t i = 0; i < obstacles.count; i++)
        if (wf_barrier_is_near(&obstacles.items[i].shape, middle, middle, margin))
            return WF_IN_DOUBT;
    const wf_blocked_zone *standing = wf_standing_in(asked->standing, zone);
    return standing && wf_block_tree_find(standing->tree, middle, middle, margin, take_any_block, NULL) ? WF_IN_DOUBT
                                                                                                        : 0;
}

static wf_spot gate_spot(const wf_zone *zone, uint32_t node)
{
    const wf_chart *chart = zone->chart;
    return zone->ground->kind->stream->node_spot(chart->sketch, chart->gates->nodes.items[node - zone->first_node]);
}

wf_cost wf_seed_toll(wf_survey *survey, const wf_location *location, wf_seed seed)
{
    const wf_zone_notes *notes = notes_on(survey, location->zone);
    if (!notes->walk_by_walk)
        return notes->toll;
    const wf_spot gate = gate_spot(&survey->planner->world->zones[location->zone], seed.node);
    return wf_walk_toll(survey, location->zone, &location->spot, &gate, seed.cost);
}

wf_cost wf_way_toll(wf_survey *survey, uint32_t node, const wf_way *way)
{
    const wf_planner *planner = survey->planner;
    if (wf_what_type(way->what) > WF_WAY_UNCHARTED)
        return planner->asked.budget == WF_NO_BUDGET ? 0 : (wf_cost)wf_way_price(planner->world, way->what);
    const uint32_t zone = planner->world->network.node_zones[node];
    const wf_zone_notes *notes = notes_on(survey, zone);
    if (!notes->walk_by_walk || wf_what_type(way->what) != WF_WAY_PASSAGE)
        return notes->toll;
    const wf_location gate = {.zone = zone, .spot = gate_spot(&planner->world->zones[zone], node)};
    return wf_seed_toll(survey, &gate, (wf_seed){way->other, wf_paced_cost(&planner->profile, zone, way->cost)});
}
