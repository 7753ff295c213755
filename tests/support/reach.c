#include "tests/support/reach.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

wf_position wf_stage_shifted(const wf_stage *stage, wf_position position, double x, double y, double height)
{
    const wf_point at = wf_stage_upright(stage, position.at);
    position.at = wf_stage_upright(stage, (wf_point){at.x + x * stage->cell, at.y + y * stage->cell, at.z + height});
    return position;
}

static const wf_trip *quickest_trip(wf_player *player, wf_position from, wf_position to)
{
    static const char *const no_kind[] = {"none"};
    wf_traveller traveller = player->stage->traveller;
    if (player->declares)
        traveller.only_kinds = (wf_name_list){no_kind, 1};
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.traveller = &traveller;
    options.path = WF_PATH_ENDS;
    const wf_trip *trip = NULL;
    const wf_status status = wf_route(player->stage->planner, &from, &to, &options, &trip, NULL);
    assert_true(status == WF_OK || status == WF_NO_ROUTE || status == WF_OFF_MAP);
    return status == WF_OK ? trip : NULL;
}

double wf_quickest_way(wf_player *player, wf_position from, wf_position to)
{
    const wf_trip *trip = quickest_trip(player, from, to);
    return trip ? trip->time : (double)INFINITY;
}

/* The traveller's seconds to cross one cell there. */
static double seconds_a_cell(wf_stage *stage, wf_position at)
{
    const wf_plain_traveller *who = &stage->plain.who;
    const double here = who->speeds[wf_stage_zone(stage, at) - stage->plain.zones];
    return stage->cell * wf_stage_slowness(stage, &at) / (here > 0 ? here : who->speed > 0 ? who->speed : 1);
}

/* A route keeps to the centres of cells, but a player may hug walls and the borders of terrain. This is the quickest
 * walk between two centres by the cells' corners, four nodes to a cell. */
static double hugging_walk(wf_stage *stage, wf_position from, wf_position to)
{
    const wf_plain_grid *grid = wf_stage_zone(stage, from)->grid;
    const int start = wf_stage_cell(stage, from), goal = wf_stage_cell(stage, to), width = grid->width;
    const double diagonal = grid->diagonal > 0 ? fmin(grid->diagonal, M_SQRT2) : M_SQRT2;
    wf_plain_search search = wf_plain_search_begin(4 * (size_t)(width * grid->height));
    for (int corner = 0; corner < 4; corner++)
        wf_plain_search_offer(&search, 4 * start + corner, diagonal / 2 * seconds_a_cell(stage, from));
    int node;
    while ((node = wf_plain_search_pop(&search)) >= 0 && node / 4 != goal) {
        const int cell = node / 4, rows = cell / width - start / width;
        const wf_position at = wf_stage_shifted(stage, from, cell % width - start % width, rows, 0);
        const double so_far = search.costs[node], across = seconds_a_cell(stage, at);
        for (int flip = 1; flip < 4; flip++)
            wf_plain_search_offer(&search, node ^ flip, so_far + across * (flip == 3 ? diagonal : 1));
        for (int side = 1; side <= 2; side++) {
            const int sign = node & side ? 1 : -1, dx = side == 1 ? sign : 0, dy = sign - dx;
            const wf_position next = wf_stage_shifted(stage, at, dx, dy, 0);
            if (wf_plain_step(grid, cell, dx, dy) > 0 && isfinite(seconds_a_cell(stage, next)) &&
                (!wf_stage_bars(stage, next) || wf_stage_bars(stage, from)))
                wf_plain_search_offer(&search, 4 * (cell + dy * width + dx) + (node % 4 ^ side), so_far);
        }
    }
    const double seconds = node < 0 ? (double)INFINITY : search.costs[node] + diagonal / 2 * seconds_a_cell(stage, to);
    wf_plain_search_free(&search);
    return seconds;
}

/* On grids: by the route's legs, with such a walk in place of any run of them. */
static double hugging_way(wf_player *player, wf_position from, wf_position to)
{
    enum { MOST_LEGS = 100 };
    wf_stage *stage = player->stage;
    const wf_trip *trip = quickest_trip(player, from, to);
    const size_t legs = trip ? trip->leg_count : 1;
    assert_in_range(legs, 0, MOST_LEGS);
    wf_position stops[MOST_LEGS + 1] = {from};
    double seconds[MOST_LEGS + 1] = {0};
    for (size_t i = 1; i <= legs; i++) {
        stops[i] = trip ? wf_trip_leg(trip, i - 1)->to : to;
        seconds[i] = trip ? seconds[i - 1] + wf_trip_leg(trip, i - 1)->cost : (double)INFINITY;
        for (size_t k = 0; k < i; k++)
            if (wf_stage_zone(stage, stops[k]) == wf_stage_zone(stage, stops[i]))
                seconds[i] = fmin(seconds[i], seconds[k] + hugging_walk(stage, stops[k], stops[i]));
    }
    return seconds[legs];
}

/* The tolerance is a distance, and a sample may stand for a place on the slowest floor beside it. */
static double tolerance_in_seconds(wf_stage *stage, wf_position at)
{
    double slowest = 0;
    for (int i = 0; i < 9; i++) {
        const int x = i % 3 - 1, y = i / 3 - 1;
        const wf_position beside = wf_stage_shifted(stage, at, x, y, 0);
        const int cell = wf_stage_cell(stage, beside);
        if (cell >= 0 && wf_stage_zone(stage, at)->grid->cells[cell] & WF_PLAIN_FLOOR &&
            isfinite(seconds_a_cell(stage, beside)))
            slowest = fmax(slowest, seconds_a_cell(stage, beside));
    }
    return WF_DEFAULT_DISTANCE * slowest;
}

/* Free movement may beat a walk by corners by 9%. */
static bool is_within_hugging_reach(wf_player *player, wf_position from, wf_position to, double seconds)
{
    const double slack = tolerance_in_seconds(player->stage, from) + tolerance_in_seconds(player->stage, to);
    return hugging_way(player, from, to) <= 1.1 * (seconds + 2 + slack);
}

bool wf_is_by_road(const wf_stage *stage, wf_position position)
{
    const wf_plain_world *plain = &stage->plain;
    for (const wf_plain_road *road = plain->roads; road < plain->roads + plain->road_count; road++) {
        const wf_point a = wf_plain_position(plain, road->from).at, b = wf_plain_position(plain, road->to).at;
        const wf_barrier disc = {.min = {position.at.x, position.at.y, -INFINITY},
                                 .max = {position.at.x, position.at.y, INFINITY},
                                 .reach = WF_DEFAULT_DISTANCE + 0.01};
        if (&plain->zones[road->from.zone] == wf_stage_zone(stage, position) && wf_barrier_meets(&disc, a, b))
            return true;
    }
    return false;
}

/* A sample where the traveller may not be may have been rounded from any cell beside it. */
static bool is_near_reach(wf_player *player, wf_position from, wf_position to, double seconds)
{
    for (int i = 0; i < 25; i++) {
        const int x = i % 5 - 2, y = i / 5 - 2;
        if (wf_quickest_way(player, from, wf_stage_shifted(player->stage, to, x, y, 0)) < seconds)
            return true;
    }
    return false;
}

/* Free movement may beat a grid's steps by 9%, or by 42% where diagonals are dear. A navmesh has no cells' centres to
 * keep the ends clear of walls. */
bool wf_is_out_of_reach(wf_player *player, wf_position from, wf_position to, double seconds)
{
    wf_stage *stage = player->stage;
    const wf_plain_grid *grid = wf_stage_zone(stage, from)->grid;
    const wf_plain_traveller *who = &stage->plain.who;
    double slowness = 0, speed = who->speed > 0 ? who->speed : 1;
    for (int i = 0; i < stage->plain.zone_count; i++)
        speed = who->speeds[i] > 0 ? fmin(speed, who->speeds[i]) : speed;
    for (int end = 0; end < 2; end++) {
        const double here = wf_stage_slowness(stage, end ? &to : &from);
        slowness += (isinf(here) ? 1 : here) / speed;
    }
    const double enough = (seconds + 2 + WF_DEFAULT_DISTANCE * stage->cell * slowness) * (grid ? 1.45 : 1.1);
    for (int i = 0; stage->def.kind == WF_STAGE_STOREYS && i < 8; i++) {
        const double x = cos(i * M_PI / 4), y = sin(i * M_PI / 4);
        if (wf_quickest_way(player, wf_stage_shifted(stage, from, x, y, 0), to) < enough ||
            wf_quickest_way(player, from, wf_stage_shifted(stage, to, x, y, 0)) < enough)
            return false;
    }
    return !wf_is_by_road(stage, from) && !wf_is_by_road(stage, to) && wf_quickest_way(player, from, to) > enough &&
           !(wf_stage_bars(stage, to) && is_near_reach(player, from, to, enough)) &&
           !(grid && is_within_hugging_reach(player, from, to, seconds));
}

void wf_count_shortcuts(wf_player *player, const wf_trip *trip, wf_shortcuts *cuts)
{
    wf_stage *stage = player->stage;
    const wf_plain_traveller *who = &stage->plain.who;
    const double here = who->speeds[wf_stage_zone(stage, player->at) - stage->plain.zones];
    const double error = WF_DEFAULT_DISTANCE / 2 * stage->cell / (here > 0 ? here : who->speed > 0 ? who->speed : 1);
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        for (size_t j = 1; j < leg->point_count; j++) {
            wf_position corner = {player->at.name, player->at.axes, leg->points[j - 1]};
            const wf_point a = wf_stage_upright(stage, corner.at), b = wf_stage_upright(stage, leg->points[j]);
            const double length = hypot(b.x - a.x, b.y - a.y);
            if (length < 1e-6)
                continue;
            const double x = (b.x - a.x) / length, y = (b.y - a.y) / length;
            const double joins = leg->on_road && j == 1 && stage->def.kind != WF_STAGE_ROADS ? 2 : 0;
            cuts->seconds +=
                (hypot(x - cuts->heading[0], y - cuts->heading[1]) + joins) * error * wf_stage_slowness(stage, &corner);
            cuts->heading[0] = x;
            cuts->heading[1] = y;
        }
    }
}
