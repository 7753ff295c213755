/* Dijkstra's search across the network. A hopeful one finds the cheapest ways, and says what they cost in money. A
 * thrifty one settles a node again with each later label that has spent less, and so finds the cheapest ways that the
 * traveller can pay for. */
#include "core/error.h"
#include "hierarchy/plan/many/survey.h"

enum { MOST_WAITING = 1 << 21, KEPT_LABELS = 1 << 18 };

typedef struct label {
    wf_cost cost, spent;
    uint32_t node;
    bool in_doubt, on_foot;
} label;

typedef struct record {
    wf_cost cost, spent;   /* of the cheapest label so far */
    wf_cost settled_spent; /* the least; WF_NO_COST until the node is settled */
    uint32_t round;        /* the rest is stale unless this is the spread's */
    bool in_doubt;
} record;

typedef struct wf_spread {
    WF_ARRAY(label) heap;
    record *records;
    uint32_t node_count, round;
    wf_side side;
    bool hopeful;
    uint64_t labels_left;
    bool out_of_memory;
} wf_spread;

wf_spread *wf_spread_create(uint32_t node_count)
{
    wf_spread *spread = calloc(1, sizeof *spread);
    if (spread)
        *spread = (wf_spread){.records = wf_allocate(record, node_count), .node_count = node_count};
    if (spread && spread->records)
        return spread;
    free(spread);
    return NULL;
}

void wf_spread_destroy(wf_spread *spread)
{
    if (!spread)
        return;
    wf_array_free(&spread->heap);
    free(spread->records);
    free(spread);
}

void wf_spread_shrink(wf_spread *spread)
{
    if (spread->heap.capacity > KEPT_LABELS && spread->heap.capacity > 4 * (size_t)spread->node_count)
        wf_array_free(&spread->heap);
}

wf_cost wf_spread_least(const wf_spread *spread)
{
    return spread->heap.count > 0 ? spread->heap.items[0].cost : WF_NO_COST;
}

static inline void lift(label *heap, size_t slot, label way)
{
    for (; slot > 0 && way.cost < heap[(slot - 1) / 2].cost; slot = (slot - 1) / 2)
        heap[slot] = heap[(slot - 1) / 2];
    heap[slot] = way;
}

static label pop(wf_spread *spread)
{
    label *heap = spread->heap.items;
    const label top = heap[0];
    const size_t count = --spread->heap.count;
    size_t slot = 0;
    for (size_t child = 1; child < count; slot = child, child = 2 * slot + 1) {
        child += heap[child + 1].cost < heap[child].cost && child + 1 < count;
        heap[slot] = heap[child];
    }
    lift(heap, slot, heap[count]);
    return top;
}

static inline bool is_beaten(const wf_spread *spread, uint32_t node, wf_cost cost, wf_cost spent)
{
    const record *own = &spread->records[node];
    return own->round == spread->round &&
           ((spent >= own->settled_spent) | ((cost >= own->cost) & (spread->hopeful | (spent >= own->spent))));
}

static void offer(wf_survey *survey, label way)
{
    wf_spread *spread = survey->spread;
    if (way.cost >= survey->most_cost || (way.spent > survey->budget && !spread->hopeful) ||
        is_beaten(spread, way.node, way.cost, way.spent))
        return;
    record *own = &spread->records[way.node];
    const wf_cost settled_spent = own->round == spread->round ? own->settled_spent : WF_NO_COST;
    if (own->round != spread->round || way.cost < own->cost)
        *own = (record){way.cost, way.spent, settled_spent, spread->round, way.in_doubt};
    if (wf_array_reserve(&spread->heap, spread->heap.count + 1))
        lift(spread->heap.items, spread->heap.count++, way);
    else
        spread->out_of_memory = true;
}

/* A walk may begin here, so queues the watched goals that it might lead to, each at a lower bound. */
static void queue_goals(wf_survey *survey, uint32_t zone, const wf_spot *spot, wf_cost so_far, bool in_doubt)
{
    const wf_zone_notes *notes = &survey->zones[zone];
    if (!survey->watched || notes->goal_round != survey->goal_round)
        return;
    for (uint32_t i = notes->first_goal; i != WF_NONE; i = survey->watched->goals[i].next) {
        const wf_goal *goal = &survey->watched->goals[i];
        const wf_spot *end = goal->halt->anywhere ? NULL : &goal->halt->location.spot;
        if (goal->figured || (end && end->area != spot->area))
            continue;
        const wf_cost bound = so_far + (end ? wf_crow_cost(survey, zone, spot, end) : 0);
        if (bound < survey->most_cost)
            wf_frontier_offer(&survey->queue, i, (wf_key){bound, in_doubt ? WF_IN_DOUBT : 0}, WF_NONE, 0);
    }
}

static wf_status begin(wf_survey *survey, const wf_joined *ends, size_t count, wf_side side, bool hopeful)
{
    wf_spread *spread = survey->spread;
    if (++spread->round == 0) {
        for (uint32_t node = 0; node < spread->node_count; node++)
            spread->records[node].round = 0;
        spread->round = 1;
    }
    spread->side = side;
    spread->hopeful = hopeful;
    spread->heap.count = 0;
    spread->out_of_memory = false;
    spread->labels_left = (uint64_t)survey->labels_a_node * spread->node_count;
    for (const wf_joined *origin = ends; origin < ends + count; origin++) {
        const wf_figure cast = origin->head_start;
        for (size_t j = origin->gates.first; j < origin->gates.end; j++) {
            const wf_mark *gate = &survey->marks.items[j];
            offer(survey, (label){cast.cost + gate->figure.cost, cast.toll, gate->node, gate->figure.toll > 0, true});
        }
        queue_goals(survey, origin->location.zone, &origin->location.spot, cast.cost, false);
    }
    return spread->out_of_memory ? WF_NO_MEMORY : WF_OK;
}

wf_status wf_begin_spread(wf_survey *survey, bool hopeful)
{
    return begin(survey, survey->origins.items, survey->origins.count, WF_FORWARD, hopeful);
}

static void set_down(wf_survey *survey, uint32_t zone, label here)
{
    const wf_zone *own = &survey->planner->world->zones[zone];
    const wf_spot *ports = own->chart->ports, *spot = &ports[here.node - own->first_node];
    queue_goals(survey, zone, spot, here.cost, here.in_doubt);
    if (!wf_goes_by_crow(survey, own))
        return;
    for (uint32_t port = wf_chart_first_port(own->chart, spot->area);
         port < own->chart->port_count && ports[port].area == spot->area; port++)
        offer(survey, (label){here.cost + wf_crow_cost(survey, zone, spot, &ports[port]), here.spent,
                              own->first_node + port, true, true});
}

static void expand(wf_survey *survey, label here)
{
    const wf_profile *profile = &survey->planner->profile;
    const wf_network *network = &profile->world->network;
    const uint32_t zone = network->node_zones[here.node], *list = network->first[survey->spread->side] + here.node;
    const bool by_crow = zone != WF_NONE && wf_goes_by_crow(survey, &profile->world->zones[zone]);
    here.in_doubt |= wf_may_strand(profile, zone);
    const bool zone_in_doubt = zone != WF_NONE && wf_zone_toll(survey, zone) > 0;
    if (zone != WF_NONE && !here.on_foot)
        set_down(survey, zone, here);
    const wf_way *ways = network->ways[survey->spread->side];
    for (const wf_way *way = ways + list[0], *last = ways + list[1]; way < last; way++) {
        if (wf_what_type(way->what) > WF_WAY_UNCHARTED) {
            /* A link costs at least this, and most can be dropped without a look at who may take them. */
            const wf_cost least = here.cost + (wf_what_type(way->what) == WF_WAY_LINK ? way->cost : 0);
            if (!is_beaten(survey->spread, way->other, least, here.spent))
                offer(survey, (label){here.cost + wf_way_cost(profile, way),
                                      wf_add_tolls(here.spent, wf_way_toll(survey, here.node, way)), way->other,
                                      here.in_doubt, false});
        } else if (!by_crow) {
            const wf_cost cost = here.cost + wf_way_cost(profile, way);
            if (is_beaten(survey->spread, way->other, cost, here.spent))
                continue;
            const bool in_doubt = here.in_doubt || (zone_in_doubt && wf_way_toll(survey, here.node, way) > 0);
            offer(survey, (label){cost, here.spent, way->other, in_doubt, true});
        }
    }
}

wf_status wf_spread_further(wf_survey *survey)
{
    wf_spread *spread = survey->spread;
    WF_TRY(
        wf_note_growth(&survey->planner->lookout, WF_WORK_OF_A_NODE, spread->heap.count * sizeof *spread->heap.items));
    label here = pop(spread);
    record *own = &spread->records[here.node];
    if (here.spent >= own->settled_spent)
        return WF_OK;
    /* With too many labels prices are forgotten. Figures are then only bounds, but no node is settled again. */
    if (spread->labels_left > 0 && spread->heap.count < MOST_WAITING) {
        spread->labels_left--;
    } else if (!spread->hopeful) {
        here.in_doubt |= here.spent > 0;
        here.spent = 0;
    }
    own->settled_spent = spread->hopeful ? 0 : here.spent;
    expand(survey, here);
    return spread->out_of_memory ? WF_NO_MEMORY : WF_OK;
}

static wf_figure figure_of(const record *own)
{
    return (wf_figure){own->cost, own->in_doubt ? WF_IN_DOUBT : own->spent};
}

wf_status wf_spread_back(wf_survey *survey, wf_joined *goal, size_t most_nodes)
{
    wf_spread *spread = survey->spread;
    if (!wf_array_reserve(&survey->marks, survey->marks.count + most_nodes))
        return WF_NO_MEMORY;
    WF_TRY(begin(survey, goal, 1, WF_BACKWARD, true));
    const size_t first = survey->marks.count;
    while (spread->heap.count > 0 && survey->marks.count < first + most_nodes) {
        const uint32_t node = spread->heap.items[0].node;
        record met = spread->records[node];
        /* Where two spreads meet, neither has gone through the node. */
        met.in_doubt |= wf_may_strand(&survey->planner->profile, survey->planner->world->network.node_zones[node]);
        if (met.settled_spent == WF_NO_COST)
            survey->marks.items[survey->marks.count++] = (wf_mark){node, figure_of(&met)};
        WF_TRY(wf_spread_further(survey));
    }
    goal->surroundings = (wf_span){first, survey->marks.count};
    goal->radius = wf_spread_least(spread);
    return WF_OK;
}

/* Lowers the figure by each mark that has been reached. Returns the least cost on from any that is not settled. */
static wf_cost look_at(const wf_survey *survey, wf_span marks, wf_figure *figure)
{
    const wf_spread *spread = survey->spread;
    wf_cost rest = WF_NO_COST;
    for (size_t i = marks.first; i < marks.end; i++) {
        const wf_mark *mark = &survey->marks.items[i];
        const record *own = &spread->records[mark->node];
        const bool reached = own->round == spread->round;
        if (reached & (own->cost + mark->figure.cost <= figure->cost))
            wf_lower_figure(figure, wf_add_figures(figure_of(own), mark->figure));
        if (mark->figure.cost < rest && !(reached && own->settled_spent < WF_NO_COST))
            rest = mark->figure.cost;
    }
    return rest;
}

wf_status wf_spread_to(wf_survey *survey, const wf_joined *goal, bool meets_halfway, wf_figure *figure)
{
    enum { MARKS_A_LABEL = 8 }; /* so that looking never costs more than searching */
    const wf_span around = meets_halfway ? goal->surroundings : (wf_span){0, 0};
    const size_t stride = 1 + (goal->gates.end - goal->gates.first + around.end - around.first) / MARKS_A_LABEL;
    for (size_t steps = 1; steps > 0;) {
        wf_cost rest = look_at(survey, goal->gates, figure);
        look_at(survey, around, figure);
        rest = meets_halfway && goal->radius > rest ? goal->radius : rest;
        const wf_cost enough = figure->cost < survey->most_cost ? figure->cost : survey->most_cost;
        for (steps = 0; steps < stride && wf_spread_least(survey->spread) + rest < enough; steps++)
            WF_TRY(wf_spread_further(survey));
    }
    return WF_OK;
}
