/* The earliest arrival at each point near a sample, from those near the one before, by Dijkstra's search. */
#include "tests/support/witness.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "core/heap.h"
#include "tests/support/reach.h"

enum { POINTS_A_CELL = 5, MIDDLE = 100 * POINTS_A_CELL + 2, SIDE = 2 * MIDDLE, STOREYS = 2, LONGEST_MOVE = 3 };

static const double WORST_ERROR = WF_DEFAULT_DISTANCE / 2, WORST_LAG = 1, LONGEST_LEAD = 1e4;

typedef struct perch {
    wf_point at; /* upright */
    int x, y;    /* in the lattice */
    bool on_road, barred, has_walks;
    double slowness, arrival;
    size_t sample;      /* that the arrival is on the way to */
    uint32_t first_hop; /* 0 for none, as with perches */
} perch;

typedef struct twin_hop {
    uint32_t to, next;
    double seconds;
} twin_hop;

typedef struct twin {
    wf_player *player;
    wf_stage *stage;
    const wf_plain_zone *zone;
    wf_point middle;
    double speed;
    uint32_t (*lattice)[SIDE][STOREYS];
    WF_ARRAY(perch) perches;
    WF_ARRAY(twin_hop) hops;
    wf_ids front; /* the perches that will do for the last sample */
    wf_heap heap;
} twin;

static wf_position position_at(const twin *t, wf_point upright)
{
    return (wf_position){t->player->at.name, t->player->at.axes, wf_stage_upright(t->stage, upright)};
}

static double cells_apart(const twin *t, wf_point a, wf_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)) / t->stage->cell;
}

/* A cell's outer points hug its sides. */
static wf_point point_of_lattice(const twin *t, int x, int y, double height)
{
    static const double offsets[POINTS_A_CELL] = {-0.49, -0.2, 0, 0.2, 0.49};
    const int column = x / POINTS_A_CELL - MIDDLE / POINTS_A_CELL, row = y / POINTS_A_CELL - MIDDLE / POINTS_A_CELL;
    return (wf_point){t->middle.x + (column + offsets[x % POINTS_A_CELL]) * t->stage->cell,
                      t->middle.y + (row + offsets[y % POINTS_A_CELL]) * t->stage->cell, height};
}

static uint32_t add_perch(twin *t, perch own)
{
    own.barred = wf_stage_bars(t->stage, position_at(t, own.at));
    assert_true(wf_array_push(&t->perches, own));
    return (uint32_t)t->perches.count - 1;
}

static uint32_t perch_on_floor(twin *t, int x, int y, double height)
{
    uint32_t *slot = t->lattice[x][y];
    slot += *slot && !t->zone->grid && fabs(t->perches.items[*slot].at.z - height) > 0.05;
    if (!*slot) {
        const wf_point at = point_of_lattice(t, x, y, height);
        wf_position position = position_at(t, at);
        *slot = add_perch(t, (perch){.at = at, .x = x, .y = y, .slowness = wf_stage_slowness(t->stage, &position)});
    }
    return *slot;
}

static void add_hop(twin *t, uint32_t from, uint32_t to, double seconds)
{
    if (t->perches.items[to].barred)
        return;
    assert_true(wf_array_push(&t->hops, (twin_hop){to, t->perches.items[from].first_hop, seconds}));
    t->perches.items[from].first_hop = (uint32_t)t->hops.count - 1;
}

static void add_walk(twin *t, uint32_t number, int dx, int dy)
{
    const perch from = t->perches.items[number];
    const wf_position start = position_at(t, from.at),
                      aim = position_at(t, point_of_lattice(t, from.x + dx, from.y + dy, from.at.z));
    wf_stop stop = WF_STOP_INIT;
    if (wf_slide(t->stage->planner, &start, &aim, NULL, &stop, NULL) != WF_OK || stop.blocked)
        return;
    const uint32_t other = perch_on_floor(t, from.x + dx, from.y + dy, wf_stage_upright(t->stage, stop.position.at).z);
    const perch *to = &t->perches.items[other];
    const wf_plain_grid *grid = t->zone->grid;
    const double x = fabs(to->at.x - from.at.x), y = fabs(to->at.y - from.at.y), z = grid ? 0 : to->at.z - from.at.z;
    const double steps = grid && grid->diagonal > 0 ? fmax(x, y) + (grid->diagonal - 1) * fmin(x, y) : (double)INFINITY;
    add_hop(t, number, other, fmin(sqrt(x * x + y * y + z * z), steps) * fmax(from.slowness, to->slowness) / t->speed);
}

static void add_walks(twin *t, uint32_t number)
{
    t->perches.items[number].has_walks = true;
    for (int dx = -LONGEST_MOVE; dx <= LONGEST_MOVE; dx++)
        for (int dy = -LONGEST_MOVE; dy <= LONGEST_MOVE; dy++)
            if ((dx % 2 || dy % 2) && (dx % 3 || dy % 3))
                add_walk(t, number, dx, dy);
}

static uint32_t perch_at_site(twin *t, wf_plain_site site)
{
    const wf_point at = wf_plain_position(&t->stage->plain, site).at;
    return perch_on_floor(t, MIDDLE + POINTS_A_CELL * (int)lround(at.x - t->middle.x),
                          MIDDLE + POINTS_A_CELL * (int)lround(at.y - t->middle.y), at.z);
}

/* A road is joined at a waypoint, but may be left anywhere over floor. */
static void add_way_off_road(twin *t, uint32_t number)
{
    const wf_point at = t->perches.items[number].at;
    const int cell = wf_stage_cell(t->stage, position_at(t, at));
    if (cell < 0 || !(t->zone->grid->cells[cell] & WF_PLAIN_FLOOR))
        return;
    const int x = (int)floor((at.x - t->middle.x + 0.5) * POINTS_A_CELL) + MIDDLE - POINTS_A_CELL / 2;
    const int y = (int)floor((at.y - t->middle.y + 0.5) * POINTS_A_CELL) + MIDDLE - POINTS_A_CELL / 2;
    add_hop(t, number, perch_on_floor(t, x, y, wf_plain_centre(t->zone->grid, cell).z), 0);
}

static void add_road(twin *t, const wf_plain_road *road)
{
    uint32_t last = perch_at_site(t, road->from);
    const uint32_t end = perch_at_site(t, road->to);
    const wf_point a = t->perches.items[last].at, b = t->perches.items[end].at;
    const double length = cells_apart(t, a, b), speed = road->speed > 0 ? road->speed : t->zone->speed;
    const int parts = 1 + (int)(length * POINTS_A_CELL);
    const double seconds = (road->cost >= 0 ? road->cost : length / speed) / t->speed / parts;
    for (int i = 1; i <= parts; i++) {
        const wf_point at = {a.x + (b.x - a.x) * i / parts, a.y + (b.y - a.y) * i / parts, a.z};
        const uint32_t next = i == parts ? end : add_perch(t, (perch){.at = at, .on_road = true, .has_walks = true});
        add_hop(t, last, next, seconds);
        if (road->both_ways)
            add_hop(t, next, last, seconds);
        if (next != end)
            add_way_off_road(t, next);
        last = next;
    }
}

static void add_roads_and_links(twin *t)
{
    const wf_plain_world *plain = &t->stage->plain;
    const int zone = (int)(t->zone - plain->zones);
    for (const wf_plain_road *road = plain->roads; road < plain->roads + plain->road_count; road++)
        if (road->from.zone == zone)
            add_road(t, road);
    for (const wf_plain_link *link = plain->links; link < plain->links + plain->link_count; link++) {
        if (link->hub >= 0 || link->from.zone != zone || link->to.zone != zone ||
            !wf_plain_condition_holds(link->condition, plain->who.attrs))
            continue;
        const uint32_t from = perch_at_site(t, link->from), to = perch_at_site(t, link->to);
        add_hop(t, from, to, link->cost);
        if (link->both_ways)
            add_hop(t, to, from, link->cost);
    }
}

static void reach_perch(twin *t, uint32_t number, size_t sample, double arrival)
{
    perch *own = &t->perches.items[number];
    if (own->sample == sample && own->arrival <= arrival)
        return;
    own->sample = sample;
    own->arrival = arrival;
    assert_true(wf_heap_push(&t->heap, (wf_open){{(wf_cost)((arrival + LONGEST_LEAD) * 1e6), 0}, number}));
}

/* The bank, and its overdraft on the floor there. */
static double lead_at(const twin *t, wf_position at)
{
    const double slowness = wf_stage_slowness(t->stage, &at);
    return WORST_LAG + (isfinite(slowness) ? WF_DEFAULT_DISTANCE * t->stage->cell * slowness / t->speed : 0);
}

/* Ways that stray far from both samples are left out, for speed. */
static void advance_twin(twin *t, size_t sample)
{
    const wf_sample *samples = t->player->samples, *before = &samples[sample - 1];
    const wf_point from = wf_stage_upright(t->stage, before->position.at),
                   to = wf_stage_upright(t->stage, samples[sample].position.at);
    const double due = samples[sample].time - samples[0].time, widest = 1.5 * cells_apart(t, from, to) + 3;
    const double earliest = before->time - samples[0].time - lead_at(t, before->position);
    const double error = wf_is_by_road(t->stage, samples[sample].position) ? WF_DEFAULT_DISTANCE : WORST_ERROR;
    for (size_t i = 0; i < t->front.count; i++)
        reach_perch(t, t->front.items[i], sample, fmax(t->perches.items[t->front.items[i]].arrival, earliest));
    t->front.count = 0;
    while (t->heap.count > 0) {
        const wf_open top = wf_heap_pop(&t->heap);
        const perch own = t->perches.items[top.node];
        if (top.key.major > (wf_cost)((own.arrival + LONGEST_LEAD) * 1e6))
            continue;
        if (cells_apart(t, own.at, to) <= error && (t->zone->grid || fabs(own.at.z - to.z) < 1))
            assert_true(wf_array_push(&t->front, top.node));
        if (!own.on_road && cells_apart(t, from, own.at) + cells_apart(t, own.at, to) > widest)
            continue;
        if (!own.has_walks)
            add_walks(t, top.node);
        for (uint32_t i = t->perches.items[top.node].first_hop; i; i = t->hops.items[i].next)
            if (own.arrival + t->hops.items[i].seconds <= due)
                reach_perch(t, t->hops.items[i].to, sample, own.arrival + t->hops.items[i].seconds);
    }
}

bool wf_has_honest_twin(wf_player *player)
{
    wf_stage *stage = player->stage;
    const wf_plain_traveller *who = &stage->plain.who;
    twin t = {.player = player, .stage = stage, .zone = wf_stage_zone(stage, player->at)};
    const double here = who->speeds[t.zone - stage->plain.zones];
    t.speed = here > 0 ? here : who->speed > 0 ? who->speed : 1;
    t.middle = wf_stage_upright(stage, player->samples[0].position.at);
    t.lattice = calloc(SIDE, sizeof *t.lattice);
    assert_true(t.lattice && wf_array_push(&t.perches, (perch){0}) && wf_array_push(&t.hops, (twin_hop){0}));
    const uint32_t start = perch_on_floor(&t, MIDDLE, MIDDLE, t.middle.z);
    t.perches.items[start].arrival = -WORST_LAG;
    assert_true(wf_array_push(&t.front, start));
    add_roads_and_links(&t);
    for (size_t i = 1; i < player->count && t.front.count > 0; i++)
        advance_twin(&t, i);
    const bool found = t.front.count > 0;
    free(t.lattice);
    wf_array_free(&t.perches);
    wf_array_free(&t.hops);
    wf_array_free(&t.front);
    wf_array_free(&t.heap);
    return found;
}
