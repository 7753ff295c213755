#include "tests/support/plain_world.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define COUNT_WEIGHT 1e8 /* above any trip's cost, so that one number orders by count and then by cost */

void wf_assert_close(double got, double expected)
{
    if (!(fabs(got - expected) <= 1e-4 + 1e-6 * fabs(expected)))
        fail_msg("%.9g is not %.9g", got, expected);
}

wf_plain_site wf_plain_random_site(const wf_plain_world *plain, wf_dice *dice)
{
    const int zone = wf_roll(dice, 0, plain->zone_count - 1);
    return (wf_plain_site){zone, wf_plain_random_floor(plain->zones[zone].grid, dice)};
}

static wf_plain_site link_end(const wf_plain_world *plain, wf_dice *dice, int links_so_far)
{
    if (links_so_far == 0 || wf_chance(dice, 80))
        return wf_plain_random_site(plain, dice);
    const wf_plain_link *earlier = &plain->links[wf_roll(dice, 0, links_so_far - 1)];
    return wf_chance(dice, 50) ? earlier->from : earlier->to;
}

void wf_plain_world_random(wf_plain_world *plain, wf_dice *dice, int longest_side)
{
    *plain = (wf_plain_world){.zone_count = wf_roll(dice, 1, WF_PLAIN_ZONES)};
    for (int i = 0; i < plain->zone_count; i++) {
        if (i == 0 || wf_chance(dice, 75))
            plain->grids[plain->grid_count++] = wf_plain_grid_random(dice, longest_side);
        wf_plain_zone *zone = &plain->zones[i];
        *zone =
            (wf_plain_zone){"", &plain->grids[plain->grid_count - 1], wf_roll(dice, 1, 30) / 4.0, plain->node_count};
        (void)snprintf(zone->name, sizeof zone->name, "zone%d", i);
        plain->node_count += zone->grid->width * zone->grid->height;
    }
    plain->link_count = wf_roll(dice, 0, wf_chance(dice, 30) ? WF_PLAIN_LINKS : 3 * plain->zone_count);
    const int very_dear = wf_chance(dice, 15) ? 30 : 0;
    for (int i = 0; i < plain->link_count; i++) {
        wf_plain_link *link = &plain->links[i];
        (void)snprintf(link->name, sizeof link->name, "link%d", i);
        link->from = link_end(plain, dice, i);
        link->to = link_end(plain, dice, i);
        link->both_ways = wf_chance(dice, 40);
        link->cost = wf_chance(dice, 30) ? 0 : wf_roll(dice, 1, 200) / 10.0;
        link->cost += wf_chance(dice, very_dear) ? wf_roll(dice, 100000, 900000) : 0;
        link->price = wf_chance(dice, 60) ? 0 : wf_roll(dice, 1, 5);
    }
}

void wf_plain_world_free(wf_plain_world *plain)
{
    for (int i = 0; i < plain->grid_count; i++)
        free(plain->grids[i].cells);
}

static wf_site site_def(const wf_plain_world *plain, wf_plain_site site)
{
    return (wf_site){(uint32_t)site.zone, wf_plain_centre(plain->zones[site.zone].grid, site.cell)};
}

wf_world *wf_plain_world_make(const wf_plain_world *plain, const wf_make_options *options)
{
    wf_blueprint blueprint = {.hash = "plain"};
    for (int i = 0; i < plain->grid_count; i++)
        assert_true(wf_array_push(&blueprint.grounds, wf_plain_grid_ground(&plain->grids[i])));
    for (const wf_plain_zone *zone = plain->zones; zone < plain->zones + plain->zone_count; zone++)
        assert_true(wf_array_push(&blueprint.zones, (wf_zone_def){.name = zone->name,
                                                                  .ground = (uint32_t)(zone->grid - plain->grids),
                                                                  .speed = zone->speed,
                                                                  .snap = 2}));
    for (const wf_plain_link *link = plain->links; link < plain->links + plain->link_count; link++)
        assert_true(wf_array_push(&blueprint.links, (wf_link_def){.name = link->name,
                                                                  .kind = "portal",
                                                                  .data = "",
                                                                  .from = site_def(plain, link->from),
                                                                  .to = site_def(plain, link->to),
                                                                  .both_ways = link->both_ways,
                                                                  .cost = link->cost,
                                                                  .price = link->price}));
    wf_world *world = NULL;
    wf_error error;
    if (wf_world_make(&blueprint, options, &world, &error) != WF_OK)
        fail_msg("%s", error.message);
    return world;
}

wf_position wf_plain_position(const wf_plain_world *plain, wf_plain_site site)
{
    const wf_plain_zone *zone = &plain->zones[site.zone];
    return site.cell < 0 ? (wf_position){.name = zone->name}
                         : (wf_position){zone->name, 2, wf_plain_centre(zone->grid, site.cell)};
}

static int node_of(const wf_plain_world *plain, wf_plain_site site)
{
    return plain->zones[site.zone].first_node + site.cell;
}

static wf_plain_site site_of(const wf_plain_world *plain, int node)
{
    int zone = plain->zone_count - 1;
    while (plain->zones[zone].first_node > node)
        zone--;
    return (wf_plain_site){zone, node - plain->zones[zone].first_node};
}

static void take_links(const wf_plain_world *plain, wf_plain_search *search, int node, wf_chain_measure by)
{
    for (const wf_plain_link *link = plain->links; link < plain->links + plain->link_count; link++) {
        const int count = by == WF_BY_HOPS ? 1 : by == WF_BY_PRICE ? link->price : 0;
        const double cost = search->costs[node] + link->cost + COUNT_WEIGHT * count;
        if (node_of(plain, link->from) == node)
            wf_plain_search_offer(search, node_of(plain, link->to), cost);
        if (link->both_ways && node_of(plain, link->to) == node)
            wf_plain_search_offer(search, node_of(plain, link->from), cost);
    }
}

wf_plain_answer wf_plain_best(const wf_plain_world *plain, wf_plain_site from, wf_plain_site to, wf_chain_measure by,
                              bool with_links)
{
    wf_plain_search search = wf_plain_search_begin((size_t)plain->node_count);
    const wf_plain_grid *first = plain->zones[from.zone].grid;
    for (int cell = 0; cell < first->width * first->height; cell++)
        if (from.cell < 0 ? first->cells[cell] & WF_PLAIN_FLOOR : cell == from.cell)
            wf_plain_search_offer(&search, node_of(plain, (wf_plain_site){from.zone, cell}), 0);
    wf_plain_answer answer = {0};
    for (int node; !answer.found && (node = wf_plain_search_pop(&search)) >= 0;) {
        const wf_plain_site here = site_of(plain, node);
        const wf_plain_zone *zone = &plain->zones[here.zone];
        const double cost = search.costs[node];
        if (here.zone == to.zone && (to.cell < 0 || here.cell == to.cell))
            answer = (wf_plain_answer){true, (int)(cost / COUNT_WEIGHT), fmod(cost, COUNT_WEIGHT)};
        for (int way = 0; way < 9; way++) {
            const int dx = way % 3 - 1, dy = way / 3 - 1;
            const double length = wf_plain_step(zone->grid, here.cell, dx, dy);
            if (length > 0)
                wf_plain_search_offer(&search, node + dy * zone->grid->width + dx, cost + length / zone->speed);
        }
        if (with_links)
            take_links(plain, &search, node, by);
    }
    wf_plain_search_free(&search);
    return answer;
}

static wf_plain_site site_at(const wf_plain_world *plain, wf_position position)
{
    const int zone = (int)strtol(position.name + strlen("zone"), NULL, 10);
    assert_string_equal(position.name, plain->zones[zone].name);
    return (wf_plain_site){zone, wf_plain_cell(plain->zones[zone].grid, position.at)};
}

static void check_link(const wf_plain_world *plain, const wf_leg *leg)
{
    const wf_plain_link *link = &plain->links[strtol(leg->name + strlen("link"), NULL, 10)];
    const int from = node_of(plain, site_at(plain, leg->from)), to = node_of(plain, site_at(plain, leg->to));
    assert_true((from == node_of(plain, link->from) && to == node_of(plain, link->to)) ||
                (link->both_ways && from == node_of(plain, link->to) && to == node_of(plain, link->from)));
    assert_true(leg->cost == link->cost && leg->price == link->price);
}

static void check_walk(const wf_plain_world *plain, const wf_leg *leg, wf_path_shape shape)
{
    const wf_plain_site from = site_at(plain, leg->from), to = site_at(plain, leg->to);
    const wf_plain_zone *zone = &plain->zones[from.zone];
    assert_true(from.zone == to.zone && leg->point_count >= 2 && leg->length > 0);
    assert_true(wf_same_point(leg->points[0], leg->from.at) &&
                wf_same_point(leg->points[leg->point_count - 1], leg->to.at));
    wf_assert_close(leg->cost, leg->length / zone->speed);
    if (shape == WF_PATH_ENDS) {
        assert_int_equal(leg->point_count, 2);
        wf_assert_close(leg->cost, wf_plain_best(plain, from, to, WF_BY_COST, false).cost);
    } else {
        wf_assert_close(leg->length, wf_plain_replay(zone->grid, leg->points, leg->point_count, shape));
    }
}

void wf_plain_check_route(const wf_plain_world *plain, const wf_trip *trip, wf_plain_site from, wf_plain_site to,
                          wf_path_shape shape)
{
    double cost = 0;
    int64_t price = 0;
    const wf_leg *leg;
    for (size_t i = 0; (leg = wf_trip_leg(trip, i)); i++) {
        assert_int_equal(node_of(plain, site_at(plain, leg->from)), node_of(plain, from));
        if (leg->type == WF_LEG_LINK) {
            check_link(plain, leg);
        } else {
            assert_true(i == 0 || wf_trip_leg(trip, i - 1)->type == WF_LEG_LINK);
            check_walk(plain, leg, shape);
        }
        from = site_at(plain, leg->to);
        cost += leg->cost;
        price += leg->price;
    }
    assert_int_equal(node_of(plain, from), node_of(plain, to));
    assert_int_equal(trip->price, price);
    wf_assert_close(trip->cost, cost);
}

static double walk_between(const wf_plain_world *plain, wf_plain_site from, wf_plain_site to)
{
    const wf_plain_answer walk = wf_plain_best(plain, from, to, WF_BY_COST, false);
    assert_true(walk.found);
    return walk.cost;
}

void wf_plain_check_chain(const wf_plain_world *plain, const wf_trip *trip, wf_plain_site from, wf_plain_site to)
{
    double cost = 0;
    int64_t price = 0;
    const wf_leg *leg;
    for (size_t i = 0; (leg = wf_trip_leg(trip, i)); i++) {
        assert_int_equal(leg->type, WF_LEG_LINK);
        check_link(plain, leg);
        cost += walk_between(plain, from, site_at(plain, leg->from)) + leg->cost;
        price += leg->price;
        from = site_at(plain, leg->to);
    }
    assert_int_equal(trip->price, price);
    wf_assert_close(trip->cost, cost + walk_between(plain, from, to));
}
