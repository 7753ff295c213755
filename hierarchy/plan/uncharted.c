/* Walks that the search by labels cannot take on trust.
 *
 * One is dear to measure, so its label waits in the heap at a lower bound, and is measured only if it comes to the top:
 * first by the index, and then, if that walk is barred, by the ground's own search. Where barriers spoil the bounds,
 * that could mean a search for each pair of a continent's ports. So once patience runs out, the search begins again
 * with floods, which cover a zone once however many walks there are. A stream does that from the first. */
#include <math.h>

#include "core/error.h"
#include "core/hash.h"
#include "hierarchy/plan/labels.h"
#include "hierarchy/plan/probe.h"

#define INDEX_WALKS_A_SEARCH 100.0 /* about as dear */

/* Walks that end on a trigger are measured one by one. With fewer ports than this for each, a stream spares little. */
enum { PORTS_A_TRIGGER = 4 };

static bool is_on_trigger(const wf_zone *zone, const wf_spot *spot)
{
    for (size_t i = 0; i < zone->triggers.count; i++)
        if (wf_zone_holds(zone, &zone->triggers.items[i], spot->at))
            return true;
    return false;
}

/* Whether a walk from here is let off no barrier. */
static bool is_ordinary(const wf_planner *planner, const wf_zone *zone, const wf_spot *spot)
{
    for (uint32_t i = 0; i < zone->patch_count; i++)
        if (wf_region_is_shut(&planner->profile, zone->patches[i].region) &&
            wf_zone_holds(zone, &zone->patches[i].shape, spot->at))
            return false;
    return !is_on_trigger(zone, spot) &&
           !wf_location_is_blocked(&planner->profile, &(wf_location){(uint32_t)(zone - planner->world->zones), *spot});
}

/* Takes what is known of a walk one stage further. */
static wf_status learn(wf_label_search *s, wf_walk_record *known)
{
    wf_planner *planner = s->planner;
    const wf_zone *zone = wf_node_zone(planner, known->from);
    wf_walk walk = {.from = *wf_node_spot(planner, zone, known->from),
                    .to = *wf_node_spot(planner, zone, known->to),
                    .shape = WF_PATH_ENDS,
                    .points = &planner->trial};
    const bool by_index = known->certainty == WF_BY_CROW && wf_has_bounds(planner, zone);
    bool passable = true;
    planner->trial.count = 0;
    WF_TRY(wf_probe_turn(planner, by_index ? WF_WORK_OF_INDEXED_WALK : WF_WORK_OF_SEARCH));
    wf_status status = wf_find_walker(planner, zone, &walk);
    if (status == WF_OK && wf_compare_spots(&walk.from, &walk.to) != 0)
        status = by_index ? wf_walk_by_index(planner, zone, &walk, &passable) : wf_walk_by_search(planner, zone, &walk);
    if (zone->ground->kind->flood && !s->flooding)
        s->patience -= by_index ? 1 / INDEX_WALKS_A_SEARCH : 1;
    known->certainty = passable ? WF_MEASURED : WF_BY_INDEX;
    const double effort = walk.effort * (passable ? 1 : wf_chart_discount(&planner->profile, zone));
    known->cost = status == WF_OK ? wf_cost_of_seconds(wf_walk_seconds(planner, zone, effort)) : WF_NO_COST;
    return status == WF_NO_ROUTE ? WF_OK : status;
}

wf_status wf_measure_walk(wf_label_search *s, const wf_label *label)
{
    const uint32_t from = s->labels->all.items[label->previous].node;
    wf_walk_record *known = &s->labels->walks[wf_hash_add(from, (uint64_t)label->node << 32) % WF_REMEMBERED_WALKS];
    if (known->round != s->labels->round || known->from != from || known->to != label->node)
        *known = (wf_walk_record){from, label->node, label->certainty, 0, s->labels->round};
    if (known->certainty <= label->certainty) {
        known->certainty = label->certainty;
        WF_TRY(learn(s, known));
    }
    return wf_extend_label(s, label->previous, (wf_way){label->node, label->what, known->cost}, known->certainty);
}

static double seconds_of(wf_cost cost)
{
    return (double)cost / WF_COSTS_A_SECOND;
}

bool wf_is_goal_in(const wf_label_search *s, const wf_zone *zone)
{
    return !s->planner->ends[WF_BACKWARD].halt.anywhere && wf_node_zone(s->planner, s->goal) == zone;
}

static wf_status open_flood(wf_label_search *s, wf_label_flood *own, const wf_spot *ordinary)
{
    const wf_zone *zone = own->zone;
    const wf_flood_kind *kind = zone->ground->kind->flood;
    wf_walk walk = {.from = *ordinary, .to = *ordinary};
    WF_TRY(wf_find_walker(s->planner, zone, &walk));
    WF_TRY(kind->open(zone->ground, &walk.walker, &own->flood));
    for (uint32_t port = 0; port < zone->chart->port_count; port++)
        WF_TRY(kind->watch(own->flood, &zone->chart->ports[port]));
    return wf_is_goal_in(s, zone) ? kind->watch(own->flood, wf_node_spot(s->planner, zone, s->goal)) : WF_OK;
}

/* Counts the memory that the flood has taken since it had `before`, and gives it its next turn. */
static wf_status requeue(wf_label_search *s, uint32_t number, size_t before)
{
    wf_label_flood *own = &s->labels->floods.items[number];
    s->flood_memory += own->flood->memory - before;
    if (s->flood_memory > WF_MOST_FLOOD_MEMORY)
        return WF_TOO_LARGE;
    const wf_key key = {own->count, wf_cost_of_seconds(wf_walk_seconds(s->planner, own->zone, own->flood->level))};
    own->turn = (uint32_t)s->labels->all.count;
    WF_TRY(wf_probe_turn(s->planner, (own->flood->memory - before) / WF_FLOOD_BYTES_A_WORK));
    if (key.minor < s->most_cost)
        return wf_queue_label(s->labels, (wf_label){.node = number, .certainty = WF_FLOOD}, key);
    own->turn = WF_NONE;
    return WF_OK;
}

/* Nothing more can be poured into a dry flood once the search has gone on to higher counts. */
static void close_spent_floods(wf_label_search *s, wf_cost count)
{
    for (size_t i = 0; i < s->labels->floods.count; i++) {
        wf_label_flood *own = &s->labels->floods.items[i];
        if (own->flood && own->turn == WF_NONE && own->count < count) {
            s->flood_memory -= own->flood->memory;
            own->zone->ground->kind->flood->close(own->flood);
            own->flood = NULL;
        }
    }
}

static wf_status pour(wf_label_search *s, uint32_t from, const wf_zone *zone, const wf_spot *spot)
{
    wf_labels *labels = s->labels;
    const wf_label here = labels->all.items[from];
    uint32_t number = 0;
    for (const wf_label_flood *own; number < labels->floods.count; number++) {
        own = &labels->floods.items[number];
        if (own->zone == zone && own->count == here.count && own->spent == here.spent)
            break;
    }
    if (number == labels->floods.count &&
        !wf_array_push(&labels->floods, (wf_label_flood){zone, here.count, here.spent, NULL, WF_NONE}))
        return WF_NO_MEMORY;
    wf_label_flood *own = &labels->floods.items[number];
    const size_t before = own->flood ? own->flood->memory : 0;
    if (!own->flood) {
        close_spent_floods(s, here.count);
        WF_TRY(open_flood(s, own, spot));
    }
    WF_TRY(zone->ground->kind->flood->pour(own->flood, spot,
                                           seconds_of(here.cost) / wf_walk_seconds(s->planner, zone, 1), from));
    return requeue(s, number, before);
}

wf_status wf_arrive_on_foot(wf_label_search *s, const wf_zone *zone, const wf_spot *spot, wf_cost cost, uint32_t from,
                            uint32_t trail)
{
    const wf_chart *chart = zone->chart;
    const wf_spot *port =
        chart->ports ? bsearch(spot, chart->ports, chart->port_count, sizeof *port, wf_compare_spots) : NULL;
    const wf_cost begun = s->labels->all.items[from].cost;
    wf_way walk = {s->goal, wf_what_is(WF_WAY_UNCHARTED, trail, false), cost > begun ? cost - begun : 0};
    if (wf_is_goal_in(s, zone) && wf_compare_spots(spot, wf_node_spot(s->planner, zone, s->goal)) == 0)
        WF_TRY(wf_extend_label(s, from, walk, WF_MEASURED));
    if (!port)
        return WF_OK;
    walk.other = zone->first_node + (uint32_t)(port - chart->ports);
    return wf_extend_label(s, from, walk, WF_MEASURED);
}

wf_status wf_take_flood_turn(wf_label_search *s, uint32_t turn)
{
    wf_labels *labels = s->labels;
    const uint32_t number = labels->all.items[turn].node;
    const wf_label_flood own = labels->floods.items[number];
    if (own.turn != turn)
        return WF_OK;
    const wf_zone *zone = own.zone;
    const bool rivalled = labels->heap.count > 0 && labels->heap.items[0].key.major == own.count;
    const double until =
        rivalled ? seconds_of(labels->heap.items[0].key.minor) / wf_walk_seconds(s->planner, zone, 1) : INFINITY;
    const size_t before = own.flood->memory;
    wf_wetting wetting;
    WF_TRY(zone->ground->kind->flood->rise(own.flood, until, &wetting));
    if (wetting.tag == WF_NONE && own.flood->level <= until) /* it went on for as long as it ever does */
        WF_TRY(wf_lookout_look(&s->planner->lookout));
    if (wetting.tag != WF_NONE)
        WF_TRY(wf_arrive_on_foot(s, zone, &wetting.spot,
                                 wf_cost_of_seconds(wf_walk_seconds(s->planner, zone, wetting.effort)), wetting.tag,
                                 0));
    return requeue(s, number, before);
}

void wf_close_floods(wf_labels *labels)
{
    for (size_t i = 0; i < labels->floods.count; i++)
        if (labels->floods.items[i].flood)
            labels->floods.items[i].zone->ground->kind->flood->close(labels->floods.items[i].flood);
    labels->floods.count = 0;
}

/* Whoever could have walked to an ordinary spot as cheaply could have walked straight on from it. */
static bool was_passed_on_foot(const wf_label_search *s, const wf_label *here)
{
    const wf_record *on_foot = wf_record_at(s, here->node, true);
    return on_foot->best_spent <= here->spent && !wf_key_less((wf_key){here->count, here->cost}, on_foot->best);
}

wf_status wf_queue_walks(wf_label_search *s, uint32_t from)
{
    const wf_planner *planner = s->planner;
    const wf_label here = s->labels->all.items[from];
    const wf_zone *zone = wf_node_zone(planner, here.node);
    const wf_spot *spot = wf_node_spot(planner, zone, here.node);
    /* On continuous ground a walk's ends may be too tight for it, so two walks do not add up to one. */
    const bool adds_up = zone->ground->grain > 0 || planner->profile.radius <= zone->ground->free_radius;
    const bool ordinary = adds_up && is_ordinary(planner, zone, spot);
    if (ordinary && was_passed_on_foot(s, &here))
        return WF_OK;
    const bool streamed = ordinary && wf_can_stream(planner, zone) &&
                          (s->flooding || zone->triggers.count * PORTS_A_TRIGGER <= zone->chart->port_count);
    const bool flooded = streamed || (ordinary && s->flooding && zone->ground->kind->flood);
    if (flooded)
        WF_TRY(streamed ? wf_pour_into_stream(s, from, zone, spot) : pour(s, from, zone, spot));
    if (flooded && zone->triggers.count == 0)
        return WF_OK;
    const wf_node_range ports = wf_area_nodes(planner, zone, here.node);
    const bool to_goal = wf_is_goal_in(s, zone) && wf_node_spot(planner, zone, s->goal)->area == spot->area;
    for (uint32_t i = ports.first; i < ports.end + to_goal; i++) {
        const uint32_t to = i < ports.end ? i : s->goal;
        /* A flood keeps off every trigger, so cannot end on one. */
        if (to != here.node && wf_can_stand_at(&planner->profile, zone, wf_node_spot(planner, zone, to)) &&
            (!flooded || is_on_trigger(zone, wf_node_spot(planner, zone, to))))
            WF_TRY(wf_extend_label(
                s, from,
                (wf_way){to, wf_what_is(WF_WAY_UNCHARTED, 0, false), wf_least_walk(planner, zone, here.node, to)},
                WF_BY_CROW));
    }
    return WF_OK;
}
