/* A* across the network, for all that the quicker searches cannot answer: a budget that binds, fewest hops or least
 * price, and zones that are not charted.
 *
 * A label is one way of reaching a node. Under a budget a node keeps every label that is cheaper in price than those
 * before it. A walk in an uncharted zone is dear to measure, so its label waits in the heap at a lower bound, and is
 * measured only if it comes to the top: first by the index, and then, if that walk is barred, by the ground's own
 * search. */
#include <math.h>

#include "core/error.h"
#include "core/hash.h"
#include "hierarchy/plan/bounds.h"

enum { MOST_LABELS = 20000000, KEPT_LABELS = 1 << 18, REMEMBERED_WALKS = 1 << 12 };

typedef enum certainty { BY_CROW, BY_INDEX, MEASURED } certainty;

typedef struct label {
    wf_cost count, cost; /* `count` is the hops or the price, if that comes first */
    int64_t spent;       /* 0 unless there is a budget */
    uint32_t node, previous;
    wf_what what;
    certainty certainty;
} label;

/* A node's, kept apart for labels that came on foot through an uncharted zone, since those may not walk on. */
typedef struct record {
    wf_key best; /* of the measured labels so far */
    int64_t best_spent, settled_spent;
    uint64_t round;
} record;

typedef struct walk_record {
    uint32_t from, to;
    certainty certainty;
    wf_cost cost;
    uint64_t round;
} walk_record;

typedef struct wf_labels {
    WF_ARRAY(label) all;
    WF_ARRAY(wf_open) heap; /* whose `node` is a label */
    record *records;
    walk_record walks[REMEMBERED_WALKS];
    uint64_t round;
} wf_labels;

typedef struct search {
    wf_planner *planner;
    wf_labels *labels;
    const wf_frontier *cost_bounds, *price_bounds; /* NULL where they would not pay */
    int64_t budget;
    wf_cost most_cost;
    uint32_t start, goal;
} search;

void wf_labels_destroy(wf_labels *labels)
{
    if (!labels)
        return;
    wf_array_free(&labels->all);
    wf_array_free(&labels->heap);
    free(labels->records);
    free(labels);
}

static record *record_of(const search *s, const label *way)
{
    record *own = &s->labels->records[2 * (size_t)way->node + (wf_what_type(way->what) == WF_WAY_UNCHARTED)];
    if (own->round != s->labels->round)
        *own = (record){WF_NO_KEY, INT64_MAX, INT64_MAX, s->labels->round};
    return own;
}

static wf_cost bound_at(const search *s, const wf_frontier *bounds, uint32_t node)
{
    return bounds && node < s->start ? wf_frontier_key(bounds, node).major : 0;
}

static bool before(const wf_open *a, const wf_open *b)
{
    return wf_key_less(a->key, b->key) || (!wf_key_less(b->key, a->key) && a->node > b->node);
}

static void lift(wf_open *heap, size_t slot, wf_open entry)
{
    for (; slot > 0 && before(&entry, &heap[(slot - 1) / 2]); slot = (slot - 1) / 2)
        heap[slot] = heap[(slot - 1) / 2];
    heap[slot] = entry;
}

static uint32_t pop(wf_labels *labels)
{
    wf_open *heap = labels->heap.items;
    const uint32_t top = heap[0].node;
    const size_t count = --labels->heap.count;
    size_t slot = 0;
    for (size_t child = 1; child < count; slot = child, child = 2 * slot + 1) {
        child += child + 1 < count && before(&heap[child + 1], &heap[child]);
        heap[slot] = heap[child];
    }
    lift(heap, slot, heap[count]);
    return top;
}

static bool is_beaten(const search *s, const label *way, wf_key key)
{
    const record *own = record_of(s, way);
    return way->spent >= own->settled_spent || (way->spent >= own->best_spent && !wf_key_less(key, own->best));
}

static wf_status push(const search *s, label way)
{
    wf_labels *labels = s->labels;
    const wf_key key = {way.count, way.cost + bound_at(s, s->cost_bounds, way.node)};
    if (key.minor >= s->most_cost || way.spent + (int64_t)bound_at(s, s->price_bounds, way.node) > s->budget ||
        is_beaten(s, &way, key))
        return WF_OK;
    record *own = record_of(s, &way);
    if (way.certainty == MEASURED && wf_key_less(key, own->best)) {
        own->best = key;
        own->best_spent = way.spent;
    }
    if (labels->all.count == MOST_LABELS)
        return WF_TOO_LARGE;
    if (!wf_array_push(&labels->all, way) || !wf_array_reserve(&labels->heap, labels->heap.count + 1))
        return WF_NO_MEMORY;
    lift(labels->heap.items, labels->heap.count++, (wf_open){key, (uint32_t)labels->all.count - 1});
    return WF_OK;
}

static wf_status extend(const search *s, uint32_t from, wf_way way, certainty sure)
{
    const wf_world *world = s->planner->world;
    const wf_chain_measure by = s->planner->question.by;
    const label *last = &s->labels->all.items[from];
    label next = {last->count, last->cost + way.cost, last->spent, way.other, from, way.what, sure};
    if (wf_what_type(way.what) == WF_WAY_LINK) {
        const int64_t price = wf_way_price(world, way.what);
        next.spent += s->budget == WF_NO_BUDGET ? 0 : price;
        next.count += by == WF_BY_PRICE
                          ? (wf_cost)price
                          : by == WF_BY_HOPS && wf_link_ends_leg(&world->links[wf_what_number(way.what)], way.what);
    }
    return way.cost < WF_NO_COST ? push(s, next) : WF_OK;
}

/* Takes what is known of a walk one stage further. */
static wf_status learn(const search *s, walk_record *known)
{
    wf_planner *planner = s->planner;
    const wf_zone *zone = wf_node_zone(planner, known->from);
    wf_walk walk = {.from = *wf_node_spot(planner, zone, known->from),
                    .to = *wf_node_spot(planner, zone, known->to),
                    .shape = WF_PATH_ENDS,
                    .points = &planner->trial};
    bool passable = true;
    planner->trial.count = 0;
    wf_status status = wf_find_walker(planner, zone, &walk);
    if (status == WF_OK && wf_compare_spots(&walk.from, &walk.to) != 0)
        status = known->certainty == BY_CROW && wf_has_bounds(planner, zone)
                     ? wf_walk_by_index(planner, zone, &walk, &passable)
                     : wf_walk_by_search(planner, zone, &walk);
    known->certainty = passable ? MEASURED : BY_INDEX;
    known->cost = status == WF_OK ? wf_cost_of_seconds(wf_walk_seconds(planner, zone, walk.effort)) : WF_NO_COST;
    return status == WF_NO_ROUTE ? WF_OK : status;
}

static wf_status measure(const search *s, const label *way)
{
    const uint32_t from = s->labels->all.items[way->previous].node;
    walk_record *known = &s->labels->walks[wf_hash_add(from, (uint64_t)way->node << 32) % REMEMBERED_WALKS];
    if (known->round != s->labels->round || known->from != from || known->to != way->node)
        *known = (walk_record){from, way->node, way->certainty, 0, s->labels->round};
    if (known->certainty <= way->certainty) {
        known->certainty = way->certainty;
        WF_TRY(learn(s, known));
    }
    return extend(s, way->previous, (wf_way){way->node, way->what, known->cost}, known->certainty);
}

static bool leads_on(const wf_network *network, uint32_t node)
{
    /* A node's walks were added first, and so are listed last. */
    const uint32_t *list = network->first[WF_FORWARD] + node;
    return list[0] < list[1] && wf_what_type(network->ways[WF_FORWARD][list[0]].what) > WF_WAY_UNCHARTED;
}

static wf_status queue_walks(const search *s, uint32_t from, const wf_zone *zone, uint32_t node)
{
    const wf_planner *planner = s->planner;
    const wf_what what = wf_what_is(WF_WAY_UNCHARTED, 0, false);
    const wf_node_range others = wf_area_nodes(planner, zone, node);
    for (uint32_t other = others.first; other < others.end; other++)
        if (other != node && leads_on(&planner->world->network, other))
            WF_TRY(extend(s, from, (wf_way){other, what, wf_least_walk(planner, zone, node, other)}, BY_CROW));
    const wf_halt *goal = &planner->ends[WF_BACKWARD].halt;
    if (goal->anywhere || wf_node_zone(planner, s->goal) != zone ||
        goal->location.spot.area != wf_node_spot(planner, zone, node)->area)
        return WF_OK;
    return extend(s, from, (wf_way){s->goal, what, wf_least_walk(planner, zone, node, s->goal)}, BY_CROW);
}

static wf_status expand_start(const search *s, uint32_t from)
{
    const wf_planner *planner = s->planner;
    const wf_end *start = &planner->ends[WF_FORWARD];
    const wf_zone *zone = wf_node_zone(planner, s->start);
    const bool trusted = start->halt.anywhere || wf_is_charted(planner, zone);
    if (trusted || planner->ends[WF_BACKWARD].halt.anywhere)
        WF_TRY(extend(s, from, (wf_way){s->goal, 0, planner->walk_cost}, MEASURED));
    for (size_t i = 0; i < start->seeds.count; i++)
        if (trusted || !wf_node_zone(planner, start->seeds.items[i].node))
            WF_TRY(extend(s, from, (wf_way){start->seeds.items[i].node, 0, start->seeds.items[i].cost}, MEASURED));
    return trusted ? WF_OK : queue_walks(s, from, zone, s->start);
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

static wf_status expand(const search *s, uint32_t from, const label *here)
{
    const wf_planner *planner = s->planner;
    const wf_network *network = &planner->world->network;
    const wf_zone *zone = wf_node_zone(planner, here->node);
    const bool charted = !zone || wf_is_charted(planner, zone);
    for (uint32_t i = network->first[WF_FORWARD][here->node]; i < network->first[WF_FORWARD][here->node + 1]; i++) {
        const wf_way *way = &network->ways[WF_FORWARD][i];
        if (charted || wf_what_type(way->what) > WF_WAY_UNCHARTED)
            WF_TRY(extend(s, from, (wf_way){way->other, way->what, wf_way_cost(&planner->profile, way)}, MEASURED));
    }
    WF_TRY(extend(s, from, (wf_way){s->goal, 0, cost_to_goal(planner, zone, here->node)}, MEASURED));
    return !charted && wf_what_type(here->what) > WF_WAY_UNCHARTED ? queue_walks(s, from, zone, here->node) : WF_OK;
}

static wf_status list_steps(const search *s, const label *goal)
{
    const label *all = s->labels->all.items;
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

static wf_status run(const search *s)
{
    wf_labels *labels = s->labels;
    WF_TRY(push(s, (label){.node = s->start, .certainty = MEASURED}));
    while (labels->heap.count > 0) {
        const wf_key key = labels->heap.items[0].key;
        const uint32_t number = pop(labels);
        const label here = labels->all.items[number];
        if (here.certainty != MEASURED) {
            if (!is_beaten(s, &here, key))
                WF_TRY(measure(s, &here));
            continue;
        }
        if (here.node == s->goal)
            return list_steps(s, &here);
        record *own = record_of(s, &here);
        if (here.spent >= own->settled_spent)
            continue;
        own->settled_spent = here.spent;
        WF_TRY(here.node == s->start ? expand_start(s, number) : expand(s, number, &here));
    }
    return WF_NO_ROUTE;
}

static wf_labels *begin_round(wf_planner *planner)
{
    if (!planner->labels)
        planner->labels = calloc(1, sizeof *planner->labels);
    wf_labels *labels = planner->labels;
    if (labels && !labels->records)
        labels->records = wf_allocate(record, 2 * ((size_t)planner->world->network.node_count + 2));
    if (!labels || !labels->records)
        return NULL;
    labels->all.count = labels->heap.count = 0;
    labels->round++;
    return labels;
}

wf_status wf_cross_by_labels(wf_planner *planner, wf_limits limits)
{
    const wf_world *world = planner->world;
    search s = {.planner = planner,
                .labels = begin_round(planner),
                .budget = limits.budget,
                .most_cost = WF_NO_COST,
                .start = wf_end_node(planner, WF_FORWARD),
                .goal = wf_end_node(planner, WF_BACKWARD)};
    if (!s.labels)
        return WF_NO_MEMORY;
    /* With room for rounding. A chart that is only near the truth may overrate a walk by more. */
    if (!world->approximate || planner->question.exact)
        s.most_cost = wf_cost_of_seconds(fmax(limits.max_cost, 0) * 1.00001 + 0.01);
    bool guided = limits.budget != WF_NO_BUDGET;
    for (size_t zone = 0; zone < world->blueprint.zones.count && !guided; zone++)
        guided = !wf_is_charted(planner, &world->zones[zone]);
    if (guided) {
        wf_find_bounds(planner, false, &planner->frontiers[0]);
        s.cost_bounds = &planner->frontiers[0];
    }
    if (limits.budget != WF_NO_BUDGET) {
        wf_find_bounds(planner, true, &planner->frontiers[1]);
        s.price_bounds = &planner->frontiers[1];
    }
    const wf_status status = run(&s);
    if (s.labels->all.capacity > KEPT_LABELS) {
        wf_array_free(&s.labels->all);
        wf_array_free(&s.labels->heap);
    }
    return status;
}
