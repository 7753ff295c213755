/* A* across the network, for all that the quicker searches cannot answer: a budget that binds, fewest hops or least
 * price, and zones that are not charted. Under a budget a node keeps every label that has spent less than those before
 * it. */
#include "hierarchy/plan/labels.h"

#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/probe.h"

enum { MOST_LABELS = 20000000, KEPT_LABELS = 1 << 18 };

void wf_labels_destroy(wf_labels *labels)
{
    if (!labels)
        return;
    wf_array_free(&labels->all);
    wf_array_free(&labels->heap);
    wf_array_free(&labels->floods);
    wf_bounds_free(&labels->cost_bounds);
    wf_free_streams(labels);
    free(labels->records);
    free(labels);
}

wf_record *wf_record_at(const wf_label_search *s, uint32_t node, bool on_foot)
{
    wf_record *own = &s->labels->records[2 * (size_t)node + on_foot];
    if (own->round != s->labels->round)
        *own = (wf_record){WF_NO_KEY, WF_NO_KEY, WF_NO_KEY, INT64_MAX, INT64_MAX, INT64_MAX, s->labels->round};
    return own;
}

static bool came_on_foot(const wf_label *label)
{
    return wf_what_type(label->what) == WF_WAY_UNCHARTED;
}

static wf_key key_of(const wf_label *label)
{
    return (wf_key){label->count, label->cost};
}

static wf_cost bound_at(const wf_label_search *s, wf_bounds *bounds, uint32_t node)
{
    return bounds && node < s->start ? wf_bound_at(bounds, node) : 0;
}

/* One who came on foot has to go on by something else, which is a far better bound than the node's own. */
static wf_cost cost_to_come(const wf_label_search *s, const wf_label *label)
{
    const wf_network *network = &s->planner->world->network;
    if (!came_on_foot(label) || label->node >= s->start)
        return bound_at(s, s->cost_bounds, label->node);
    const uint32_t *list = network->first[WF_FORWARD] + label->node;
    wf_cost least = WF_NO_COST;
    /* A node's walks were added first, and so are listed last. */
    for (const wf_way *way = network->ways[WF_FORWARD] + list[0], *end = network->ways[WF_FORWARD] + list[1];
         way < end && wf_what_type(way->what) > WF_WAY_UNCHARTED; way++) {
        const wf_cost cost = wf_way_cost(&s->planner->profile, way) + bound_at(s, s->cost_bounds, way->other);
        least = cost < least ? cost : least;
    }
    return least;
}

static bool is_outdone(const wf_label *label, const wf_record *own)
{
    return (label->spent >= own->settled_spent && !wf_key_less(key_of(label), own->settled)) ||
           (label->spent >= own->latest_spent && !wf_key_less(key_of(label), own->latest));
}

static bool is_beaten(const wf_label_search *s, const wf_label *label)
{
    const wf_record *own = wf_record_at(s, label->node, came_on_foot(label));
    return is_outdone(label, own) || (label->spent >= own->best_spent && !wf_key_less(key_of(label), own->best));
}

wf_status wf_queue_label(wf_labels *labels, wf_label label, wf_key key)
{
    if (labels->all.count == MOST_LABELS)
        return WF_TOO_LARGE;
    const wf_open entry = {key, (uint32_t)labels->all.count};
    return wf_array_push(&labels->all, label) && wf_heap_push(&labels->heap, entry) ? WF_OK : WF_NO_MEMORY;
}

wf_status wf_push_label(wf_label_search *s, wf_label label)
{
    WF_TRY(wf_note_work(&s->planner->lookout, WF_WORK_OF_A_CELL));
    if (is_beaten(s, &label))
        return WF_OK;
    wf_record *own = wf_record_at(s, label.node, came_on_foot(&label));
    if (label.certainty == WF_MEASURED && wf_key_less(key_of(&label), own->best)) {
        own->best = key_of(&label);
        own->best_spent = label.spent;
    }
    const wf_key key = {label.count, label.cost + cost_to_come(s, &label)};
    if (key.minor >= s->most_cost || label.spent + (int64_t)bound_at(s, s->price_bounds, label.node) > s->budget)
        return WF_OK;
    /* A flood knows no bounds. If labels went by them, they would join it late, and it would have to do its work again.
     */
    return wf_queue_label(s->labels, label, s->flooding && label.certainty == WF_MEASURED ? key_of(&label) : key);
}

wf_status wf_extend_label(wf_label_search *s, uint32_t from, wf_way way, wf_certainty certainty)
{
    const wf_world *world = s->planner->world;
    const wf_chain_measure by = s->planner->question.by;
    const wf_label *last = &s->labels->all.items[from];
    wf_label next = {last->count, last->cost + way.cost, last->spent, way.other, from, way.what, certainty};
    if (wf_what_type(way.what) == WF_WAY_LINK) {
        const int64_t price = wf_way_price(world, way.what);
        next.spent += s->budget == WF_NO_BUDGET ? 0 : price;
        next.count += by == WF_BY_PRICE
                          ? (wf_cost)price
                          : by == WF_BY_HOPS && wf_link_ends_leg(&world->links[wf_what_number(way.what)], way.what);
    }
    return next.cost < WF_NO_COST ? wf_push_label(s, next) : WF_OK;
}

static wf_status expand_start(wf_label_search *s, uint32_t from)
{
    const wf_planner *planner = s->planner;
    const wf_end *start = &planner->ends[WF_FORWARD];
    const bool trusted = start->halt.anywhere || wf_is_charted(planner, wf_node_zone(planner, s->start));
    if (trusted || planner->ends[WF_BACKWARD].halt.anywhere)
        WF_TRY(wf_extend_label(s, from, (wf_way){s->goal, 0, planner->walk_cost}, WF_MEASURED));
    for (size_t i = 0; i < start->seeds.count; i++)
        if (trusted || !wf_node_zone(planner, start->seeds.items[i].node))
            WF_TRY(wf_extend_label(s, from, (wf_way){start->seeds.items[i].node, 0, start->seeds.items[i].cost},
                                   WF_MEASURED));
    return trusted ? WF_OK : wf_queue_walks(s, from);
}

/* The cost from a node to the goal that needs no measuring, or WF_NO_COST. */
static wf_cost cost_to_goal(const wf_planner *planner, const wf_zone *zone, uint32_t node)
{
    const wf_end *goal = &planner->ends[WF_BACKWARD];
    if (zone != &planner->world->zones[goal->halt.location.zone])
        return WF_NO_COST;
    if (goal->halt.anywhere)
        return 0;
    const wf_packed way = goal->gate_ways[node - zone->first_node];
    if (way == UINT64_MAX || !wf_is_charted(planner, zone))
        return WF_NO_COST;
    return wf_paced_cost(&planner->profile, goal->halt.location.zone, wf_zone_cost(zone, wf_packed_cost(way)));
}

static wf_status expand(wf_label_search *s, uint32_t from, const wf_label *here)
{
    const wf_planner *planner = s->planner;
    const wf_network *network = &planner->world->network;
    wf_record *own = wf_record_at(s, here->node, came_on_foot(here));
    if (is_outdone(here, own))
        return WF_OK;
    own->latest = key_of(here);
    own->latest_spent = here->spent;
    if (here->spent <= own->settled_spent) {
        own->settled = key_of(here);
        own->settled_spent = here->spent;
    }
    if (here->node == s->start)
        return expand_start(s, from);
    const wf_zone *zone = wf_node_zone(planner, here->node);
    const bool charted = !zone || wf_is_charted(planner, zone);
    if (!charted && !wf_can_stand_at(&planner->profile, zone, wf_node_spot(planner, zone, here->node)))
        return WF_OK;
    for (uint32_t i = network->first[WF_FORWARD][here->node]; i < network->first[WF_FORWARD][here->node + 1]; i++) {
        const wf_way *way = &network->ways[WF_FORWARD][i];
        if (charted || wf_what_type(way->what) > WF_WAY_UNCHARTED)
            WF_TRY(wf_extend_label(s, from, (wf_way){way->other, way->what, wf_way_cost(&planner->profile, way)},
                                   WF_MEASURED));
    }
    WF_TRY(wf_extend_label(s, from, (wf_way){s->goal, 0, cost_to_goal(planner, zone, here->node)}, WF_MEASURED));
    return !charted && wf_what_type(here->what) > WF_WAY_UNCHARTED ? wf_queue_walks(s, from) : WF_OK;
}

static wf_status list_steps(const wf_label_search *s, uint32_t winner)
{
    const wf_label *all = s->labels->all.items, *goal = &all[winner];
    s->labels->winner = winner;
    size_t count = 0;
    for (uint32_t at = goal->previous; at != 0; at = all[at].previous)
        count++;
    if (!wf_array_reserve(&s->planner->steps, count))
        return WF_NO_MEMORY;
    s->planner->steps.count = count;
    for (uint32_t at = goal->previous; at != 0; at = all[at].previous)
        s->planner->steps.items[--count] = (wf_step){all[at].node, all[at].what};
    return WF_OK;
}

static size_t memory_of(const wf_label_search *s)
{
    return s->labels->all.count * sizeof(wf_label) + s->labels->heap.count * sizeof(wf_open) + s->flood_memory;
}

/* WF_NO_ROUTE is no proof if patience has run out. */
static wf_status run(wf_label_search *s)
{
    wf_labels *labels = s->labels;
    labels->all.count = labels->heap.count = 0;
    labels->round++;
    wf_forget_streams(labels);
    WF_TRY(wf_push_label(s, (wf_label){.node = s->start, .certainty = WF_MEASURED}));
    while (labels->heap.count > 0 && (s->flooding || s->patience > 0)) {
        WF_TRY(wf_note_growth(&s->planner->lookout, WF_WORK_OF_A_NODE, memory_of(s)));
        WF_TRY(wf_probe_turn(s->planner, WF_WORK_OF_LABEL));
        const uint32_t number = wf_heap_pop(&labels->heap).node;
        const wf_label here = labels->all.items[number];
        if (here.certainty != WF_MEASURED)
            WF_TRY(wf_note_work(&s->planner->lookout, WF_WORK_OF_A_CLIMB));
        if (here.certainty == WF_FLOOD)
            WF_TRY(wf_take_flood_turn(s, number));
        else if (here.certainty == WF_STREAM)
            WF_TRY(wf_take_stream_turn(s, number));
        else if (here.certainty != WF_MEASURED)
            WF_TRY(is_beaten(s, &here) ? WF_OK : wf_measure_walk(s, &here));
        else if (here.node == s->goal)
            return list_steps(s, number);
        else
            WF_TRY(expand(s, number, &here));
    }
    return WF_NO_ROUTE;
}

static wf_labels *labels_of(wf_planner *planner)
{
    if (!planner->labels)
        planner->labels = calloc(1, sizeof *planner->labels);
    wf_labels *labels = planner->labels;
    if (labels && !labels->records)
        labels->records = wf_allocate(wf_record, 2 * ((size_t)planner->capacity.network_nodes + 2));
    return labels && labels->records ? labels : NULL;
}

static wf_status find_bounds(wf_label_search *s)
{
    wf_planner *planner = s->planner;
    bool guided = s->budget != WF_NO_BUDGET;
    for (size_t zone = 0; zone < planner->world->blueprint.zones.count && !guided; zone++)
        guided = !wf_is_charted(planner, &planner->world->zones[zone]);
    if (guided) {
        s->cost_bounds = &s->labels->cost_bounds;
        WF_TRY(wf_begin_cost_bounds(planner, s->budget, s->cost_bounds));
    }
    if (s->budget != WF_NO_BUDGET) {
        s->price_bounds = &s->labels->price_bounds;
        wf_begin_price_bounds(planner, s->price_bounds);
    }
    return WF_OK;
}

wf_status wf_cross_by_labels(wf_planner *planner, wf_limits limits)
{
    wf_label_search s = {.planner = planner,
                         .labels = labels_of(planner),
                         .budget = limits.budget,
                         .most_cost = WF_NO_COST,
                         .start = wf_end_node(planner, WF_FORWARD),
                         .goal = wf_end_node(planner, WF_BACKWARD),
                         .patience = planner->patience};
    if (!s.labels)
        return WF_NO_MEMORY;
    /* With room for rounding. A chart that is only near the truth may overrate a walk by more. */
    if (!planner->world->approximate || planner->question.exact)
        s.most_cost = wf_cost_of_seconds(fmax(limits.max_cost, 0) * 1.00001 + 0.01);
    WF_TRY(find_bounds(&s));
    WF_TRY(wf_begin_probe(planner));
    wf_status status = run(&s);
    if (status == WF_NO_ROUTE && s.patience <= 0) {
        s.flooding = true;
        status = run(&s);
    }
    wf_close_floods(s.labels);
    return status;
}

void wf_forget_labels(wf_planner *planner)
{
    wf_labels *labels = planner->labels;
    if (!labels)
        return;
    wf_forget_streams(labels);
    if (labels->all.capacity > KEPT_LABELS) {
        wf_array_free(&labels->all);
        wf_array_free(&labels->heap);
        wf_array_free(&labels->trails);
    }
}
