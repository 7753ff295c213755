/* The rules of travel, spelt out: what is best in a plain world, and whether a trip is legal there. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "tests/support/plain_world.h"

#define COUNT_WEIGHT 1e8 /* above any trip's cost, so that one number orders by count and then by cost */

void wf_assert_close(double got, double expected)
{
    if (!(fabs(got - expected) <= 1e-4 + 1e-6 * fabs(expected)))
        fail_msg("%.9g is not %.9g", got, expected);
}

const char *wf_plain_condition_text(int condition)
{
    static const char *const texts[WF_PLAIN_CONDITIONS] = {"",
                                                           "a",
                                                           "b >= 2",
                                                           "not c",
                                                           "a >= 1 and b != 1",
                                                           "a == 3 or b < 2 and c",
                                                           "(a or b) and not c > 2",
                                                           "not (a <= 1 and c <= 1)"};
    return texts[condition];
}

bool wf_plain_condition_holds(int condition, const double *attrs)
{
    const double a = attrs[0], b = attrs[1], c = attrs[2];
    const bool holds[WF_PLAIN_CONDITIONS] = {true,
                                             a != 0,
                                             b >= 2,
                                             c == 0,
                                             a >= 1 && b != 1,
                                             a == 3 || (b < 2 && c != 0),
                                             (a != 0 || b != 0) && c <= 2,
                                             a > 1 || c > 1};
    return holds[condition];
}

static wf_point centre(const wf_plain_world *plain, wf_plain_site site)
{
    return wf_plain_centre(plain->zones[site.zone].grid, site.cell);
}

static bool same_site(wf_plain_site a, wf_plain_site b)
{
    return a.zone == b.zone && a.cell == b.cell;
}

static int cell_count(const wf_plain_world *plain, int zone)
{
    return plain->zones[zone].grid->width * plain->zones[zone].grid->height;
}

static bool in_patch(const wf_plain_world *plain, const wf_plain_patch *patch, wf_plain_site site)
{
    const wf_point at = centre(plain, site);
    return patch->zone == site.zone && at.x >= patch->min_x && at.x <= patch->max_x && at.y >= patch->min_y &&
           at.y <= patch->max_y;
}

static uint64_t regions_at(const wf_plain_world *plain, wf_plain_site site)
{
    uint64_t set = 0;
    for (int i = 0; i < plain->patch_count; i++)
        set |= (uint64_t)in_patch(plain, &plain->patches[i], site) << plain->patches[i].region;
    return set;
}

void wf_plain_spare(const wf_plain_world *plain, wf_plain_traveller *who, wf_plain_site site)
{
    who->avoided_zones &= ~(UINT64_C(1) << site.zone);
    who->avoided_regions &= site.cell < 0 ? UINT64_MAX : ~regions_at(plain, site);
}

/* The patches that a walk or a road from here must keep out of. */
static uint64_t shut_patches(const wf_plain_world *plain, const wf_plain_traveller *who, wf_plain_site from)
{
    uint64_t inside = 0, shut = 0;
    for (int round = 0; round < plain->patch_count; round++)
        for (int i = 0; i < plain->patch_count; i++)
            for (int j = 0; j < plain->patch_count; j++) {
                const wf_plain_patch *a = &plain->patches[i], *b = &plain->patches[j];
                const bool touch = a->region == b->region && a->zone == b->zone && a->min_x <= b->max_x + 1 &&
                                   b->min_x <= a->max_x + 1 && a->min_y <= b->max_y + 1 && b->min_y <= a->max_y + 1;
                inside |= (uint64_t)(touch && (inside >> j & 1 || (round == 0 && in_patch(plain, b, from)))) << i;
            }
    for (int i = 0; i < plain->patch_count; i++) {
        const int region = plain->patches[i].region;
        if (plain->patches[i].zone == from.zone &&
            (who->avoided_regions >> region & 1 ||
             (!(inside >> i & 1) && !wf_plain_condition_holds(plain->region_conditions[region], who->attrs))))
            shut |= UINT64_C(1) << i;
    }
    return shut;
}

/* Whether the line from `a` to `b` comes too near an obstacle. It may stay as near as `start`, whose zone may be -1. */
static bool is_obstructed(const wf_plain_world *plain, const wf_plain_traveller *who, wf_plain_site start,
                          wf_plain_site a, wf_plain_site b)
{
    for (const wf_plain_obstacle *one = who->obstacles; one < who->obstacles + who->obstacle_count; one++) {
        wf_barrier shape = one->shape;
        shape.reach += who->radius;
        if (start.zone >= 0 && start.zone == one->zone) {
            const wf_point at = centre(plain, start);
            const double away = hypot(fmax(fmax(shape.min.x - at.x, at.x - shape.max.x), 0),
                                      fmax(fmax(shape.min.y - at.y, at.y - shape.max.y), 0));
            shape.reach = away > shape.reach ? shape.reach : away - 0.001;
        }
        if (one->zone == a.zone && shape.reach >= one->shape.reach &&
            wf_barrier_meets(&shape, centre(plain, a), centre(plain, b)))
            return true;
    }
    return false;
}

static bool may_land(const wf_plain_world *plain, const wf_plain_traveller *who, wf_plain_site site)
{
    return site.zone < 0 || !is_obstructed(plain, who, (wf_plain_site){-1, 0}, site, site);
}

/* The links whose triggers hold a cell: those at their starts, and those at their ends. */
typedef struct triggers {
    uint64_t at_ends[2];
} triggers;

static triggers triggers_at(const wf_plain_world *plain, wf_plain_site site)
{
    triggers found = {{0, 0}};
    for (int i = 0; i < plain->link_count; i++)
        for (int end = 0; end < 2 && plain->links[i].trigger >= 0; end++)
            if (wf_plain_trigger_holds(plain, &plain->links[i], end, site.zone, centre(plain, site)))
                found.at_ends[end] |= UINT64_C(1) << i;
    return found;
}

static void list_weights(const wf_plain_traveller *who, double *weights)
{
    for (int i = 0; i < WF_PLAIN_TERRAINS; i++)
        weights[i] = who->weights[i] > 0 ? who->weights[i] : wf_plain_weights[i];
}

bool wf_plain_can_stand(const wf_plain_world *plain, const wf_plain_traveller *who, wf_plain_site site)
{
    const wf_plain_grid *grid = plain->zones[site.zone].grid;
    return (!grid->weights || who->weights[grid->cells[site.cell] >> WF_PLAIN_TERRAIN_SHIFT & 3] < INFINITY) &&
           wf_plain_has_room(grid, site.cell, 0, 0, who->radius);
}

/* Blocks each cell, and walls off each step, that the traveller has no room or no feet for. */
static void narrow(const wf_plain_world *plain, const wf_plain_traveller *who, int zone, uint8_t *cells)
{
    for (int cell = 0; cell < cell_count(plain, zone); cell++) {
        if (!wf_plain_can_stand(plain, who, (wf_plain_site){zone, cell}))
            cells[cell] = 0;
        for (int axis = 0; axis < 2 && cells[cell] & WF_PLAIN_FLOOR; axis++)
            if (!wf_plain_has_room(plain->zones[zone].grid, cell, !axis, axis, who->radius))
                cells[cell] |= axis ? WF_PLAIN_WALL_Y : WF_PLAIN_WALL_X;
    }
}

/* The zone's grid, with all that bars this walk blocked, and the traveller's weights, for which `weights` has room. The
 * caller frees its cells. */
static wf_plain_grid grid_for(const wf_plain_world *plain, const wf_plain_traveller *who, wf_plain_site from,
                              wf_plain_site to, double *weights)
{
    wf_plain_grid grid = wf_plain_grid_without(plain->zones[from.zone].grid, NULL, 0);
    list_weights(who, weights);
    grid.weights = grid.weights ? weights : NULL;
    if (plain->varied)
        narrow(plain, who, from.zone, grid.cells);
    const uint64_t shut = shut_patches(plain, who, from);
    const triggers first = triggers_at(plain, from), last = triggers_at(plain, to);
    for (int cell = 0; cell < cell_count(plain, from.zone) && plain->stored_count > 0; cell++) {
        const wf_plain_site site = {from.zone, cell};
        const triggers here = triggers_at(plain, site);
        for (int end = 0; end < 2; end++)
            if (here.at_ends[end] & ~first.at_ends[end] & ~last.at_ends[end])
                grid.cells[cell] = 0;
        for (int i = 0; i < plain->patch_count; i++)
            if (shut >> i & 1 && in_patch(plain, &plain->patches[i], site))
                grid.cells[cell] = 0;
    }
    for (int cell = 0; cell < cell_count(plain, from.zone) && who->obstacle_count > 0; cell++)
        if (is_obstructed(plain, who, from, (wf_plain_site){from.zone, cell}, (wf_plain_site){from.zone, cell}))
            grid.cells[cell] = 0;
    return grid;
}

static double pace(const wf_plain_traveller *who, int zone)
{
    return who->speeds[zone] > 0 ? who->speeds[zone] : who->speed > 0 ? who->speed : 1;
}

/* The seconds of the best walk to each cell of the zone. The caller frees them. */
static double *walks_from(const wf_plain_world *plain, const wf_plain_traveller *who, wf_plain_site from)
{
    const int cells = cell_count(plain, from.zone);
    double *seconds = wf_allocate(double, cells);
    bool *done = wf_allocate(bool, cells);
    triggers *ends = wf_allocate(triggers, cells);
    for (int cell = 0; cell < cells && plain->stored_count > 0; cell++)
        ends[cell] = triggers_at(plain, (wf_plain_site){from.zone, cell});
    for (int first = 0; first < cells; first++) {
        if (done[first])
            continue;
        double weights[WF_PLAIN_TERRAINS];
        wf_plain_grid grid = grid_for(plain, who, from, (wf_plain_site){from.zone, first}, weights);
        wf_plain_search flood = wf_plain_flood(&grid, from.cell);
        for (int cell = first; cell < cells; cell++)
            if (ends[cell].at_ends[0] == ends[first].at_ends[0] && ends[cell].at_ends[1] == ends[first].at_ends[1]) {
                seconds[cell] = flood.costs[cell] / plain->zones[from.zone].speed / pace(who, from.zone);
                done[cell] = true;
            }
        wf_plain_search_free(&flood);
        free(grid.cells);
    }
    free(done);
    free(ends);
    return seconds;
}

static bool may_use(const wf_plain_world *plain, const wf_plain_traveller *who, const wf_plain_link *link)
{
    for (int end = 0; end < 2; end++) {
        const wf_plain_site site = end ? link->to : link->from;
        if (site.zone >= 0 && (who->avoided_zones >> site.zone & 1 || who->avoided_regions & regions_at(plain, site) ||
                               !wf_plain_can_stand(plain, who, site)))
            return false;
    }
    return !((who->avoided_kinds | who->unlisted_kinds) >> link->kind & 1) &&
           wf_plain_condition_holds(link->condition, who->attrs) &&
           !(link->name[0] == 'l' && who->avoided_links >> (link - plain->links) & 1);
}

static bool may_cast(const wf_plain_world *plain, const wf_plain_link *link, wf_plain_site site)
{
    return !(link->not_in_zones >> site.zone & 1) && !(link->not_in_regions & regions_at(plain, site));
}

/* The seconds of the road between two sites, or INFINITY. */
static double road_seconds(const wf_plain_world *plain, const wf_plain_traveller *who, const wf_plain_road *road,
                           wf_plain_site from, wf_plain_site to)
{
    if (same_site(from, to))
        return INFINITY;
    if (!(same_site(road->from, from) && same_site(road->to, to)) &&
        !(road->both_ways && same_site(road->to, from) && same_site(road->from, to)))
        return INFINITY;
    if (is_obstructed(plain, who, from, from, to) || !wf_plain_can_stand(plain, who, from) ||
        !wf_plain_can_stand(plain, who, to))
        return INFINITY;
    const wf_point a = centre(plain, from), b = centre(plain, to);
    const uint64_t shut = shut_patches(plain, who, from);
    for (int i = 0; i < plain->patch_count; i++) {
        const wf_plain_patch *patch = &plain->patches[i];
        const wf_barrier cells = {{patch->min_x - 0.499, patch->min_y - 0.499, -INFINITY},
                                  {patch->max_x + 0.499, patch->max_y + 0.499, INFINITY},
                                  0,
                                  NULL,
                                  0};
        if (shut >> i & 1 && wf_barrier_meets(&cells, a, b))
            return INFINITY;
    }
    const double speed = road->speed > 0 ? road->speed : plain->zones[from.zone].speed;
    return (road->cost >= 0 ? road->cost : hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z) / speed) /
           pace(who, from.zone);
}

/* A state is a cell or a hub, the money spent, and whether it was come to on foot, after which one cannot walk on. */
typedef struct explorer {
    const wf_plain_world *plain;
    wf_plain_traveller who;
    wf_chain_measure by;
    wf_plain_search search;
    int nodes, purses;
    int spent; /* by the state in hand */
    double cost;
} explorer;

static void offer(explorer *e, int node, bool on_foot, int price, double cost)
{
    const int spent = e->who.has_budget ? e->spent + price : 0;
    if (spent < e->purses)
        wf_plain_search_offer(&e->search, 2 * (spent * e->nodes + node) + on_foot, e->cost + cost);
}

static void ride(explorer *e, const wf_plain_link *link, wf_plain_site to)
{
    const int count = e->by == WF_BY_HOPS ? to.zone >= 0 : e->by == WF_BY_PRICE ? link->price : 0;
    if (may_use(e->plain, &e->who, link) && may_land(e->plain, &e->who, to))
        offer(e, to.zone < 0 ? e->plain->node_count + link->hub : wf_plain_node(e->plain, to), false, link->price,
              link->cost + (to.zone < 0 ? 0 : e->who.penalties[link->kind]) + COUNT_WEIGHT * count);
}

/* Nobody walks on past the first cell where they could cast, into a trigger or otherwise. */
static bool is_first_chance(const wf_plain_world *plain, const wf_plain_link *link, wf_plain_site site)
{
    const wf_plain_grid *grid = plain->zones[site.zone].grid;
    for (int way = 0; way < 9; way++) {
        const int dx = way % 3 - 1, dy = way / 3 - 1;
        const int x = site.cell % grid->width - dx, y = site.cell / grid->width - dy, before = y * grid->width + x;
        if (x >= 0 && y >= 0 && x < grid->width && wf_plain_step(grid, before, dx, dy) > 0 &&
            !may_cast(plain, link, (wf_plain_site){site.zone, before}))
            return true;
    }
    return false;
}

/* `here` has zone -1 in a hub, whose number is then its cell. */
static void take_links(explorer *e, wf_plain_site here, bool on_foot)
{
    const wf_plain_world *plain = e->plain;
    for (const wf_plain_link *link = plain->links; link < plain->links + plain->link_count; link++) {
        for (int reversed = 0; reversed <= link->both_ways; reversed++) {
            const wf_plain_site from = reversed ? link->to : link->from;
            if (from.zone >= 0 ? same_site(from, here) : here.zone < 0 && here.cell == link->hub)
                ride(e, link, reversed ? link->from : link->to);
        }
        if (link->from.zone < 0 && link->hub < 0 && here.zone >= 0 && may_cast(plain, link, here) &&
            (!on_foot || is_first_chance(plain, link, here)))
            ride(e, link, link->to);
    }
    for (int i = 0; i < e->who.cast_count && here.zone >= 0 && !on_foot; i++)
        ride(e, &e->who.casts[i], e->who.casts[i].to);
}

static wf_plain_site site_of(const wf_plain_world *plain, int node)
{
    int zone = plain->zone_count - 1;
    while (plain->zones[zone].first_node > node)
        zone--;
    return node >= plain->node_count ? (wf_plain_site){-1, node - plain->node_count}
                                     : (wf_plain_site){zone, node - plain->zones[zone].first_node};
}

static void go_on(explorer *e, wf_plain_site here, bool on_foot, bool with_links)
{
    const wf_plain_world *plain = e->plain;
    if (with_links)
        take_links(e, here, on_foot);
    for (int i = 0; i < 2 * plain->road_count && here.zone >= 0; i++) {
        const wf_plain_road *road = &plain->roads[i / 2];
        const wf_plain_site to = i % 2 ? road->from : road->to;
        offer(e, wf_plain_node(plain, to), false, 0, road_seconds(plain, &e->who, road, here, to));
    }
    if (on_foot || here.zone < 0)
        return;
    double *seconds = walks_from(plain, &e->who, here);
    for (int cell = 0; cell < cell_count(plain, here.zone); cell++)
        offer(e, wf_plain_node(plain, (wf_plain_site){here.zone, cell}), true, 0, seconds[cell]);
    free(seconds);
}

/* Returns each node's least cost, so far as it looked before it came to `goal`. */
static double *explore(const wf_plain_world *plain, const wf_plain_traveller *who, wf_plain_site from,
                       wf_plain_site goal, wf_chain_measure by, bool with_links)
{
    explorer e = {plain, *who, by, {0}, plain->node_count + WF_PLAIN_HUBS, who->has_budget ? who->budget + 1 : 1, 0, 0};
    e.search = wf_plain_search_begin(2 * (size_t)e.nodes * (size_t)e.purses);
    double *least = wf_allocate(double, e.nodes);
    for (int node = 0; node < e.nodes; node++)
        least[node] = INFINITY;
    /* From anywhere in a zone there is no call to walk at first. */
    for (int cell = 0; cell < cell_count(plain, from.zone); cell++) {
        const wf_plain_site site = {from.zone, cell};
        if (from.cell < 0 ? plain->zones[from.zone].grid->cells[cell] & WF_PLAIN_FLOOR
                          : cell == from.cell && wf_plain_can_stand(plain, who, site))
            offer(&e, wf_plain_node(plain, site), from.cell < 0, 0, 0);
        if (from.cell < 0 && with_links && plain->zones[from.zone].grid->cells[cell] & WF_PLAIN_FLOOR)
            take_links(&e, site, false);
    }
    for (int state; (state = wf_plain_search_pop(&e.search)) >= 0;) {
        const int node = state / 2 % e.nodes;
        const wf_plain_site here = site_of(plain, node);
        e.spent = state / 2 / e.nodes;
        e.cost = e.search.costs[state];
        least[node] = fmin(least[node], e.cost);
        if (goal.zone >= 0 && here.zone == goal.zone && (goal.cell < 0 || here.cell == goal.cell))
            break;
        go_on(&e, here, state % 2, with_links);
    }
    wf_plain_search_free(&e.search);
    return least;
}

double *wf_plain_costs(const wf_plain_world *plain, wf_plain_site from)
{
    return explore(plain, &plain->who, from, (wf_plain_site){-1, 0}, WF_BY_COST, true);
}

static wf_plain_traveller spared(const wf_plain_world *plain, wf_plain_site from, wf_plain_site to)
{
    wf_plain_traveller who = plain->who;
    wf_plain_spare(plain, &who, from);
    wf_plain_spare(plain, &who, to);
    return who;
}

static double least_cost(const wf_plain_world *plain, const wf_plain_traveller *who, wf_plain_site from,
                         wf_plain_site to, wf_chain_measure by, bool with_links)
{
    double *costs = explore(plain, who, from, to, by, with_links), least = INFINITY;
    for (int cell = 0; cell < cell_count(plain, to.zone); cell++)
        if (to.cell < 0 || cell == to.cell)
            least = fmin(least, costs[wf_plain_node(plain, (wf_plain_site){to.zone, cell})]);
    free(costs);
    return least;
}

wf_plain_answer wf_plain_best(const wf_plain_world *plain, wf_plain_site from, wf_plain_site to, wf_chain_measure by,
                              bool with_links)
{
    const wf_plain_traveller who = spared(plain, from, to);
    if (to.cell >= 0 && !wf_plain_can_stand(plain, &who, to))
        return (wf_plain_answer){0};
    const double cost = least_cost(plain, &who, from, to, by, with_links);
    return isfinite(cost) ? (wf_plain_answer){true, (int)(cost / COUNT_WEIGHT), fmod(cost, COUNT_WEIGHT)}
                          : (wf_plain_answer){0};
}

static const wf_plain_link *link_named(const wf_plain_world *plain, const wf_plain_traveller *who, const char *name)
{
    const wf_plain_link *link =
        (*name == 'l' ? plain->links : who->casts) + strtol(name + strcspn(name, "0123456789"), NULL, 10);
    assert_string_equal(link->name, name);
    assert_true(may_use(plain, who, link));
    return link;
}

/* `from` or `to` has zone -1 for the hub. */
static bool leads(const wf_plain_link *link, wf_plain_site from, wf_plain_site to)
{
    return (same_site(link->from, from) && same_site(link->to, to)) ||
           (link->both_ways && same_site(link->to, from) && same_site(link->from, to));
}

/* Returns its penalty. */
static double check_link(const wf_plain_world *plain, const wf_plain_traveller *who, const wf_leg *leg)
{
    const wf_plain_link *link = link_named(plain, who, leg->name),
                        *entrance = *leg->entrance ? link_named(plain, who, leg->entrance) : NULL;
    const wf_plain_site from = wf_plain_site_at(plain, leg->from), to = wf_plain_site_at(plain, leg->to), hub = {-1, 0};
    assert_true(may_land(plain, who, to));
    if (entrance)
        assert_true(link->hub >= 0 && link->hub == entrance->hub && leads(entrance, from, hub) && leads(link, hub, to));
    else if (link->from.zone < 0)
        assert_true(link->hub < 0 && may_cast(plain, link, from) && same_site(link->to, to));
    else
        assert_true(leads(link, from, to));
    wf_assert_close(leg->cost, link->cost + (entrance ? entrance->cost : 0) + who->penalties[link->kind]);
    assert_int_equal(leg->price, link->price + (entrance ? entrance->price : 0));
    return who->penalties[link->kind];
}

static void check_road(const wf_plain_world *plain, const wf_plain_traveller *who, const wf_leg *leg)
{
    double cost = 0;
    for (size_t i = 1; i < leg->point_count; i++) {
        const wf_plain_site from = wf_plain_site_at(plain, (wf_position){leg->from.name, 2, leg->points[i - 1]});
        const wf_plain_site to = wf_plain_site_at(plain, (wf_position){leg->from.name, 2, leg->points[i]});
        double least = INFINITY;
        for (int road = 0; road < plain->road_count; road++)
            least = fmin(least, road_seconds(plain, who, &plain->roads[road], from, to));
        cost += least;
    }
    wf_assert_close(cost < INFINITY ? cost : -1, leg->cost);
}

static void check_walk(const wf_plain_world *plain, const wf_plain_traveller *who, const wf_leg *leg,
                       wf_path_shape shape)
{
    const wf_plain_site from = wf_plain_site_at(plain, leg->from), to = wf_plain_site_at(plain, leg->to);
    assert_true(from.zone == to.zone && leg->length > 0 &&
                (shape == WF_PATH_ENDS ? leg->point_count == 2 : leg->point_count >= 2));
    assert_true(wf_same_point(leg->points[0], leg->from.at) &&
                wf_same_point(leg->points[leg->point_count - 1], leg->to.at));
    if (leg->on_road) {
        if (shape != WF_PATH_ENDS)
            check_road(plain, who, leg);
        return;
    }
    double weights[WF_PLAIN_TERRAINS];
    wf_plain_grid grid = grid_for(plain, who, from, to, weights);
    wf_plain_search flood = wf_plain_flood(&grid, from.cell);
    if (shape != WF_PATH_ENDS)
        wf_assert_close(wf_plain_replay(&grid, leg->points, leg->point_count, shape), leg->length);
    const double effort =
        shape == WF_PATH_ENDS ? flood.costs[to.cell] : wf_plain_walk_effort(&grid, leg->points, leg->point_count);
    wf_assert_close(effort / plain->zones[from.zone].speed / pace(who, from.zone), leg->cost);
    if (!grid.weights)
        wf_assert_close(effort, leg->length);
    wf_plain_search_free(&flood);
    free(grid.cells);
}

static void check_totals(const wf_plain_traveller *who, const wf_trip *trip, double cost, double penalties)
{
    int64_t price = 0;
    for (size_t i = 0; i < trip->leg_count; i++)
        price += wf_trip_leg(trip, i)->price;
    assert_int_equal(trip->price, price);
    assert_true(!who->has_budget || price <= who->budget);
    wf_assert_close(cost < INFINITY ? cost : -1, trip->cost);
    wf_assert_close(trip->time, trip->cost - penalties);
}

void wf_plain_check_route(const wf_plain_world *plain, const wf_trip *trip, wf_plain_site from, wf_plain_site to,
                          wf_path_shape shape)
{
    const wf_plain_traveller who = spared(plain, from, to);
    double cost = 0, penalties = 0;
    const wf_leg *leg;
    for (size_t i = 0; (leg = wf_trip_leg(trip, i)); i++) {
        assert_true(same_site(wf_plain_site_at(plain, leg->from), from));
        if (leg->type == WF_LEG_LINK)
            penalties += check_link(plain, &who, leg);
        else
            check_walk(plain, &who, leg, shape);
        from = wf_plain_site_at(plain, leg->to);
        cost += leg->cost;
    }
    assert_true(same_site(from, to));
    check_totals(&who, trip, cost, penalties);
}

void wf_plain_check_chain(const wf_plain_world *plain, const wf_trip *trip, wf_plain_site from, wf_plain_site to)
{
    const wf_plain_traveller who = spared(plain, from, to);
    double cost = 0, penalties = 0;
    const wf_leg *leg;
    for (size_t i = 0; (leg = wf_trip_leg(trip, i)); i++) {
        assert_int_equal(leg->type, WF_LEG_LINK);
        penalties += check_link(plain, &who, leg);
        cost += least_cost(plain, &who, from, wf_plain_site_at(plain, leg->from), WF_BY_COST, false) + leg->cost;
        from = wf_plain_site_at(plain, leg->to);
    }
    check_totals(&who, trip, cost + least_cost(plain, &who, from, to, WF_BY_COST, false), penalties);
}
