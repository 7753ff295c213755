#include "tools/bench/plain.h"

#include <math.h>

#include "core/error.h"
#include "core/text.h"
#include "tools/bench/process.h"

/* One ground, with a blocked border so that no step needs a bounds check. */
typedef struct floor_map {
    double left, top; /* the coordinates of cell 0 */
    uint32_t width;
    uint32_t *number; /* by cell: which floor cell it is, or WF_NONE */
    wf_ids cells;     /* by number */
} floor_map;

typedef struct visit {
    double cost;
    uint32_t zone, cell;
} visit;

typedef struct jump {
    visit to;      /* with the link's cost */
    uint32_t next; /* from the same node, or WF_NONE */
} jump;

struct wf_plain {
    const wf_blueprint *blueprint;
    floor_map *maps;    /* by ground */
    size_t *first_node; /* by zone */
    size_t node_count;
    double *best;         /* by node */
    uint32_t *first_jump; /* by node */
    WF_ARRAY(jump) jumps;
    WF_ARRAY(visit) heap;
    bool leaves_out_links;
};

static const floor_map *map_of(const wf_plain *plain, uint32_t zone)
{
    return &plain->maps[plain->blueprint->zones.items[zone].ground];
}

static bool is_grid(const wf_plain *plain, uint32_t zone)
{
    return zone != WF_NONE && map_of(plain, zone)->number;
}

static size_t node_of(const wf_plain *plain, visit at)
{
    return plain->first_node[at.zone] + map_of(plain, at.zone)->number[at.cell];
}

static wf_point centre_of(const floor_map *map, uint32_t cell)
{
    uint32_t column = cell % map->width, row = cell / map->width;
    return (wf_point){map->left + column, map->top + row, 0};
}

static bool read_floor(const wf_ground *ground, floor_map *map)
{
    map->left = ceil(ground->min.x) - 1;
    map->top = ceil(ground->min.y) - 1;
    map->width = (uint32_t)(ground->max.x - map->left) + 2;
    uint32_t count = map->width * ((uint32_t)(ground->max.y - map->top) + 2);
    map->number = wf_allocate(uint32_t, count);
    if (!map->number)
        return false;
    for (uint32_t cell = 0; cell < count; cell++) {
        wf_spot spot;
        wf_point centre = centre_of(map, cell);
        bool open = ground->kind->locate(ground, centre, 0, &spot) && wf_same_point(spot.at, centre);
        map->number[cell] = open ? (uint32_t)map->cells.count : WF_NONE;
        if (open && !wf_array_push(&map->cells, cell))
            return false;
    }
    return true;
}

static wf_status find_cell(const wf_plain *plain, wf_site site, visit *found, wf_error *error)
{
    const wf_zone_def *zone = &plain->blueprint->zones.items[site.zone];
    const wf_ground *ground = plain->blueprint->grounds.items[zone->ground];
    const floor_map *map = map_of(plain, site.zone);
    wf_spot spot;
    if (!ground->kind->locate(ground, site.at, zone->snap, &spot))
        return wf_fail(error, WF_OFF_MAP, "no floor near %g,%g in %s", site.at.x, site.at.y, wf_quote(zone->name).text);
    *found = (visit){0, site.zone, (uint32_t)(spot.at.y - map->top) * map->width + (uint32_t)(spot.at.x - map->left)};
    return WF_OK;
}

static wf_status add_jump(wf_plain *plain, wf_site from, wf_site to, double cost, wf_error *error)
{
    visit tail, head;
    WF_TRY(find_cell(plain, from, &tail, error));
    WF_TRY(find_cell(plain, to, &head, error));
    head.cost = cost;
    uint32_t *first = &plain->first_jump[node_of(plain, tail)];
    if (!wf_array_push(&plain->jumps, (jump){head, *first}))
        return wf_fail_memory(error);
    *first = (uint32_t)plain->jumps.count - 1;
    return WF_OK;
}

static wf_status number_nodes(wf_plain *plain, wf_error *error)
{
    const wf_blueprint *blueprint = plain->blueprint;
    plain->maps = wf_allocate(floor_map, blueprint->grounds.count);
    plain->first_node = wf_allocate(size_t, blueprint->zones.count);
    if (!plain->maps || !plain->first_node)
        return wf_fail_memory(error);
    for (size_t i = 0; i < blueprint->grounds.count; i++) {
        if (blueprint->grounds.items[i]->kind->id == WF_KIND_GRID &&
            !read_floor(blueprint->grounds.items[i], &plain->maps[i]))
            return wf_fail_memory(error);
    }
    for (uint32_t zone = 0; zone < blueprint->zones.count; zone++) {
        plain->first_node[zone] = plain->node_count;
        plain->node_count += map_of(plain, zone)->cells.count;
    }
    return WF_OK;
}

wf_status wf_plain_create(const wf_blueprint *blueprint, wf_plain **made, wf_error *error)
{
    wf_plain *plain = *made = wf_allocate(wf_plain, 0);
    if (!plain)
        return wf_fail_memory(error);
    plain->blueprint = blueprint;
    WF_TRY(number_nodes(plain, error));
    plain->best = wf_allocate(double, plain->node_count);
    plain->first_jump = wf_allocate(uint32_t, plain->node_count);
    if (!plain->best || !plain->first_jump)
        return wf_fail_memory(error);
    for (size_t node = 0; node < plain->node_count; node++)
        plain->first_jump[node] = WF_NONE;
    for (size_t i = 0; i < blueprint->links.count; i++) {
        const wf_link_def *link = &blueprint->links.items[i];
        if (!is_grid(plain, link->from.zone) || !is_grid(plain, link->to.zone)) {
            plain->leaves_out_links = true;
            continue;
        }
        WF_TRY(add_jump(plain, link->from, link->to, link->cost, error));
        if (link->both_ways)
            WF_TRY(add_jump(plain, link->to, link->from, link->cost, error));
    }
    return WF_OK;
}

void wf_plain_destroy(wf_plain *plain)
{
    if (!plain)
        return;
    for (size_t i = 0; plain->maps && i < plain->blueprint->grounds.count; i++) {
        free(plain->maps[i].number);
        wf_array_free(&plain->maps[i].cells);
    }
    free(plain->maps);
    free(plain->first_node);
    free(plain->best);
    free(plain->first_jump);
    wf_array_free(&plain->jumps);
    wf_array_free(&plain->heap);
    free(plain);
}

bool wf_plain_is_whole(const wf_plain *plain)
{
    return !plain->leaves_out_links;
}

size_t wf_plain_cell_count(const wf_plain *plain)
{
    return plain->node_count;
}

bool wf_plain_random_cell(const wf_plain *plain, uint32_t zone, wf_dice *dice, wf_site *site)
{
    const floor_map *map = map_of(plain, zone);
    if (map->cells.count == 0)
        return false;
    *site = (wf_site){zone, centre_of(map, map->cells.items[wf_dice_below(dice, (uint32_t)map->cells.count)])};
    return true;
}

/* False when memory runs out. */
static bool reach(wf_plain *plain, size_t node, visit next)
{
    if (next.cost >= plain->best[node])
        return true;
    plain->best[node] = next.cost;
    if (!wf_array_push(&plain->heap, next))
        return false;
    visit *heap = plain->heap.items;
    size_t at = plain->heap.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].cost > next.cost; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = next;
    return true;
}

static visit take_cheapest(wf_plain *plain)
{
    visit *heap = plain->heap.items;
    size_t count = --plain->heap.count, at = 0;
    visit cheapest = heap[0], last = heap[count];
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].cost < heap[child].cost;
        if (heap[child].cost >= last.cost)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return cheapest;
}

static bool expand(wf_plain *plain, size_t node, visit here)
{
    static const int steps[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    const floor_map *map = map_of(plain, here.zone);
    const uint32_t *number = map->number + here.cell;
    double pace = 1 / plain->blueprint->zones.items[here.zone].speed;
    for (size_t i = 0; i < WF_COUNT_OF(steps); i++) {
        int across = steps[i][0], down = steps[i][1] * (int)map->width;
        if (number[across + down] == WF_NONE || number[across] == WF_NONE || number[down] == WF_NONE)
            continue;
        visit next = {here.cost + (across && down ? M_SQRT2 : 1) * pace, here.zone,
                      here.cell + (uint32_t)(across + down)};
        if (!reach(plain, plain->first_node[here.zone] + number[across + down], next))
            return false;
    }
    for (uint32_t i = plain->first_jump[node]; i != WF_NONE; i = plain->jumps.items[i].next) {
        visit next = plain->jumps.items[i].to;
        next.cost += here.cost;
        if (!reach(plain, node_of(plain, next), next))
            return false;
    }
    return true;
}

static bool search(wf_plain *plain, visit start, size_t goal)
{
    plain->heap.count = 0;
    bool sound = reach(plain, node_of(plain, start), start);
    while (sound && plain->heap.count > 0) {
        visit here = take_cheapest(plain);
        size_t node = node_of(plain, here);
        if (node == goal)
            break;
        if (here.cost == plain->best[node])
            sound = expand(plain, node, here);
    }
    return sound;
}

wf_status wf_plain_cost(wf_plain *plain, wf_site from, wf_site to, double *cost, double *cpu_seconds, wf_error *error)
{
    visit start, goal;
    WF_TRY(find_cell(plain, from, &start, error));
    WF_TRY(find_cell(plain, to, &goal, error));
    for (size_t node = 0; node < plain->node_count; node++)
        plain->best[node] = INFINITY;
    double began = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    if (!search(plain, start, node_of(plain, goal)))
        return wf_fail_memory(error);
    *cpu_seconds += wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began;
    *cost = plain->best[node_of(plain, goal)];
    return WF_OK;
}
