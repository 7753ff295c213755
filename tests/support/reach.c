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

double wf_quickest_way(wf_player *player, wf_position from, wf_position to)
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
    return status == WF_OK ? trip->time : (double)INFINITY;
}

/* Within the tolerance of a road, which may go through walls, a sample may be on it. */
static bool is_by_road(const wf_stage *stage, wf_position position)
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
    return !is_by_road(stage, from) && !is_by_road(stage, to) && wf_quickest_way(player, from, to) > enough &&
           !(wf_stage_bars(stage, to) && is_near_reach(player, from, to, enough));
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
