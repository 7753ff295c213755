#include "tests/support/players.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define LONGEST_STRIDE 0.35 /* in cells: a stride pays for the slower of its ends, and misses little between them */

static bool is_full(const wf_player *player)
{
    return player->count >= player->most;
}

wf_sample *wf_player_report(wf_player *player)
{
    wf_sample *sample = &player->samples[is_full(player) ? WF_PLAYER_SAMPLES - 1 : player->count++];
    *sample = (wf_sample)WF_SAMPLE_INIT;
    sample->time = player->now;
    sample->position = player->at;
    sample->via = player->via;
    player->via = NULL;
    player->due = player->now + player->period;
    return sample;
}

static void pass_time(wf_player *player, double seconds)
{
    player->now += seconds;
    if (player->now >= player->due - 1e-9)
        wf_player_report(player);
}

bool wf_player_begin(wf_player *player, wf_stage *stage, wf_position at, double hertz, size_t most)
{
    assert_true(most < WF_PLAYER_SAMPLES);
    player->stage = stage;
    player->at = at;
    player->now = 0;
    player->period = 1 / hertz;
    player->haste = 1;
    player->mount = player->distance = WF_UNSET;
    player->declares = player->thrifty = false;
    player->via = NULL;
    player->count = player->links = player->roads = 0;
    player->most = most;
    wf_player_report(player);
    return !wf_stage_bars(stage, at) && wf_player_plan(player, at, WF_PATH_ENDS);
}

void wf_player_wait(wf_player *player, double seconds, bool silently)
{
    const double end = player->now + seconds;
    while (!silently && player->due < end && !is_full(player))
        pass_time(player, fmax(0, player->due - player->now));
    player->now = end;
}

static double speed_of(const wf_player *player)
{
    const wf_plain_traveller *who = &player->stage->plain.who;
    const double here = who->speeds[wf_stage_zone(player->stage, player->at) - player->stage->plain.zones];
    return player->haste * (here > 0 ? here : player->mount > 0 ? player->mount : who->speed > 0 ? who->speed : 1);
}

static double length_of(const wf_player *player, wf_point a, wf_point b, bool by_steps)
{
    const wf_plain_grid *grid = wf_stage_zone(player->stage, player->at)->grid;
    const double x = fabs(b.x - a.x), y = fabs(b.y - a.y), z = grid ? 0 : b.z - a.z, line = sqrt(x * x + y * y + z * z);
    if (!grid)
        return line;
    const double steps = grid->diagonal == 0 ? x + y : fmax(x, y) + (grid->diagonal - 1) * fmin(x, y);
    return player->thrifty ? fmin(line, steps) : by_steps || grid->diagonal == 0 ? steps : line;
}

static wf_point point_along(wf_point a, wf_point b, double share)
{
    return share >= 1 ? b : (wf_point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
}

/* A line between two cells may graze the corner of one that cannot be crossed. */
static double seconds_a_unit(wf_player *player, double before)
{
    wf_stage *stage = player->stage;
    double slowness = wf_stage_slowness(stage, &player->at);
    /* A navmesh route that runs along a border is on its lighter side. */
    for (int i = 0; player->thrifty && stage->has_mesh_terrains && i < 4; i++) {
        wf_position beside = player->at;
        beside.at.x += i & 1 ? 0.01 : -0.01;
        *(stage->y_up ? &beside.at.z : &beside.at.y) += i & 2 ? 0.01 : -0.01;
        slowness = fmin(slowness, wf_stage_slowness(stage, &beside));
    }
    return isinf(slowness) ? before : slowness / speed_of(player);
}

static double next_stride(const wf_player *player, double slowness)
{
    const double cell = player->stage->cell;
    return fmax(1e-3 * cell, fmin(LONGEST_STRIDE * cell, (player->due - player->now) / slowness));
}

void wf_player_walk(wf_player *player, wf_point to, bool by_steps)
{
    const wf_point from = player->at.at;
    const double length = length_of(player, from, to, by_steps);
    double slowness = seconds_a_unit(player, 1);
    for (double done = 0; done < length && !is_full(player);) {
        const double stride = fmin(length - done, next_stride(player, slowness)), before = slowness;
        done = stride == length - done ? length : done + stride;
        player->at.at = point_along(from, to, done / length);
        slowness = seconds_a_unit(player, before);
        pass_time(player, stride * (player->thrifty ? (before + slowness) / 2 : fmax(before, slowness)));
    }
}

const wf_trip *wf_player_plan(wf_player *player, wf_position goal, wf_path_shape shape)
{
    wf_traveller traveller = player->stage->traveller;
    traveller.speed = player->mount > 0 ? player->mount : traveller.speed;
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.traveller = &traveller;
    options.path = shape;
    options.snap = 1e-3;
    const wf_trip *trip = NULL;
    return wf_route(player->stage->planner, &player->at, &goal, &options, &trip, NULL) == WF_OK ? trip : NULL;
}

static bool is_at(const wf_plain_world *plain, wf_plain_site site, wf_point at)
{
    const wf_point centre = wf_plain_position(plain, site).at;
    return centre.x == at.x && centre.y == at.y;
}

/* Of the quickest road between two waypoints. */
static double road_seconds(const wf_player *player, wf_point a, wf_point b)
{
    const wf_plain_world *plain = &player->stage->plain;
    const wf_plain_zone *zone = wf_stage_zone(player->stage, player->at);
    const double length = hypot(b.x - a.x, b.y - a.y);
    double least = zone->grid ? (double)INFINITY : length / zone->speed;
    for (const wf_plain_road *road = plain->roads; road < plain->roads + plain->road_count; road++)
        if (road->from.zone == zone - plain->zones &&
            ((is_at(plain, road->from, a) && is_at(plain, road->to, b)) ||
             (road->both_ways && is_at(plain, road->from, b) && is_at(plain, road->to, a))))
            least = fmin(least, road->cost >= 0 ? road->cost : length / (road->speed > 0 ? road->speed : zone->speed));
    assert_true(isfinite(least));
    return least / speed_of(player);
}

static void take_road(wf_player *player, wf_point to)
{
    const wf_point from = player->at.at;
    const double seconds = road_seconds(player, from, to), began = player->now;
    while (seconds > 0 && player->due < began + seconds && !is_full(player)) {
        const double wait = fmax(0, player->due - player->now);
        player->at.at = point_along(from, to, (player->now + wait - began) / seconds);
        pass_time(player, wait);
    }
    player->at.at = to;
    player->now = began + seconds;
    player->roads++;
}

static void take_link(wf_player *player, const wf_leg *leg)
{
    wf_stage *stage = player->stage;
    const double penalty = strncmp(leg->kind, "kind", 4) == 0 ? stage->plain.who.penalties[leg->kind[4] - '0'] : 0;
    if (player->via) /* a sample names only one link */
        wf_player_report(player);
    wf_player_wait(player, leg->cost - penalty, wf_chance(&stage->dice, 50));
    player->links += !is_full(player);
    player->at.name = wf_stage_zone(stage, leg->to)->name;
    player->at.at = leg->to.at;
    if (player->declares || wf_chance(&stage->dice, 20))
        player->via = wf_arena_text(&stage->arena, leg->name, strlen(leg->name));
    pass_time(player, 0);
}

void wf_player_follow(wf_player *player, const wf_trip *trip, wf_path_shape shape, size_t points)
{
    for (size_t i = 0; i < trip->leg_count && points > 0 && !is_full(player); i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        wf_player_walk(player, leg->from.at, false);
        player->at.at = leg->from.at;
        if (leg->type == WF_LEG_LINK)
            take_link(player, leg);
        for (size_t j = 1; j < leg->point_count && points > 0 && !is_full(player); j++, points--) {
            if (leg->on_road)
                take_road(player, leg->points[j]);
            else
                wf_player_walk(player, leg->points[j], shape != WF_PATH_SMOOTH);
        }
    }
}

/* wf_slide knows only walls. */
static bool is_barred_between(const wf_player *player, wf_point to)
{
    const wf_stage *stage = player->stage;
    const wf_point a = wf_stage_upright(stage, player->at.at), b = wf_stage_upright(stage, to);
    wf_position corner = player->at;
    for (int i = 0; i < 4; i++) {
        corner.at = wf_stage_upright(stage, (wf_point){i & 1 ? a.x : b.x, i & 2 ? a.y : b.y, a.z});
        if (wf_stage_bars(stage, corner))
            return true;
    }
    return false;
}

void wf_player_wander(wf_player *player, double seconds)
{
    wf_stage *stage = player->stage;
    const double end = player->now + seconds, bend = wf_chance(&stage->dice, 50) ? 0 : wf_stage_between(stage, -1, 1);
    double heading = wf_stage_between(stage, 0, 2 * M_PI), slowness = seconds_a_unit(player, 1);
    while (player->now < end && !is_full(player)) {
        const double stride = next_stride(player, slowness), before = slowness;
        const wf_point from = player->at.at, level = wf_stage_upright(stage, from);
        wf_position aim = player->at;
        aim.at = wf_stage_upright(
            stage, (wf_point){level.x + stride * cos(heading), level.y + stride * sin(heading), level.z});
        wf_stop stop = WF_STOP_INIT;
        assert_int_equal(wf_slide(stage->planner, &player->at, &aim, NULL, &stop, NULL), WF_OK);
        if (is_barred_between(player, stop.position.at))
            return;
        player->at.at = stop.position.at;
        slowness = seconds_a_unit(player, before);
        pass_time(player, fmax(stride, length_of(player, from, player->at.at, false)) * fmax(before, slowness));
        heading += bend * stride / stage->cell;
        if (stop.blocked && wf_chance(&stage->dice, 10))
            heading = wf_stage_between(stage, 0, 2 * M_PI);
    }
}
