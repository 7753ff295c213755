/* Seeded cheats, every one of which must be caught. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/reach.h"

enum { MOST_EXCUSED = 5 }; /* even of the doubtful, nearly all are caught */
enum { MOST_STAGES = 3000, TRIES_A_STAGE = 60, CHEATS_A_STAGE = 4, MOST_SHOWN = 3 };

/* The track must fail at a sample from `first` to its last, and with `reason` unless that is NULL. */
typedef struct charge {
    size_t first;
    const char *reason;
    bool doubtful; /* an honest player whose positions are off by no more than the tolerance could leave this track */
} charge;

/* False if the dice gave no clear case. */
typedef bool cheat_fn(wf_stage *stage, wf_player *player, charge *expected);

static double any_rate(wf_stage *stage)
{
    static const double rates[] = {1, 2, 5, 10, 20, 30};
    return rates[wf_roll(&stage->dice, 0, WF_COUNT_OF(rates) - 1)];
}

/* An honest walk that ends here. */
static bool arrive(wf_stage *stage, wf_player *player, wf_position at)
{
    const wf_position near = wf_stage_shifted(stage, at, wf_roll(&stage->dice, -3, 3), wf_roll(&stage->dice, -3, 3), 0);
    const double hertz = any_rate(stage);
    const wf_trip *trip =
        wf_player_begin(player, stage, near, hertz, 1000) ? wf_player_plan(player, at, WF_PATH_CELLS) : NULL;
    if (trip && trip->time < 3 && trip->leg_count == 1 && wf_trip_leg(trip, 0)->type == WF_LEG_WALK)
        wf_player_follow(player, trip, WF_PATH_CELLS, SIZE_MAX);
    else if (!wf_player_begin(player, stage, at, hertz, 1000))
        return false;
    wf_player_report(player);
    return true;
}

/* The offence is the next sample. */
static bool leap(wf_player *player, wf_position to, double seconds, charge *expected)
{
    if (!wf_is_out_of_reach(player, player->at, to, player->now + seconds))
        return false;
    expected->first = player->count;
    wf_player_wait(player, seconds, true);
    player->at = to;
    wf_player_report(player);
    return true;
}

/* ---- Going through things ---- */

typedef enum obstacle { NOTHING, WALL, THIN_WALL, DOOR } obstacle;

static obstacle first_obstacle(const wf_stage *stage, wf_position from, int dx, int dy, int cells)
{
    const wf_plain_grid *grid = wf_stage_zone(stage, from)->grid;
    for (int i = 1; i <= cells; i++) {
        const wf_position next = wf_stage_shifted(stage, from, i * dx, i * dy, 0);
        const int cell = wf_stage_cell(stage, next);
        if (!(grid->cells[cell] & WF_PLAIN_FLOOR))
            return WALL;
        if (wf_plain_step(grid, cell - dy * grid->width - dx, dx, dy) == 0)
            return THIN_WALL; /* or a ledge */
        if (wf_stage_bars(stage, next))
            return DOOR;
    }
    return NOTHING;
}

/* At an honest speed, reporting on the way or not. */
static bool clip(wf_stage *stage, wf_player *player, charge *expected, obstacle wanted)
{
    for (int tries = 0; tries < 20; tries++) {
        const wf_position from = wf_stage_anywhere(stage);
        const int side = wf_roll(&stage->dice, 0, 3), dx = (side == 0) - (side == 1), dy = (side == 2) - (side == 3);
        const int cells = wf_roll(&stage->dice, 1, wanted == THIN_WALL ? 2 : 4);
        const wf_position to = wf_stage_shifted(stage, from, cells * dx, cells * dy, 0);
        const int cell = wf_stage_cell(stage, to);
        if (cell < 0 || !(wf_stage_zone(stage, to)->grid->cells[cell] & WF_PLAIN_FLOOR) ||
            first_obstacle(stage, from, dx, dy, cells) != wanted || !arrive(stage, player, from))
            continue;
        expected->first = player->count;
        player->due = wf_chance(&stage->dice, 50) ? player->due : (double)INFINITY;
        wf_player_walk(player, to.at, false);
        wf_player_report(player);
        return wf_is_out_of_reach(player, from, to, player->now);
    }
    return false;
}

static bool clip_wall(wf_stage *stage, wf_player *player, charge *expected)
{
    return clip(stage, player, expected, WALL);
}

static bool clip_thin_wall(wf_stage *stage, wf_player *player, charge *expected)
{
    return clip(stage, player, expected, THIN_WALL);
}

static bool clip_door(wf_stage *stage, wf_player *player, charge *expected)
{
    if (stage->def.kind != WF_STAGE_STOREYS)
        return clip(stage, player, expected, DOOR);
    const wf_position from = wf_stage_anywhere(stage), to = wf_stage_shifted(stage, from, 6, 0, 0);
    return wf_stage_bars(stage, wf_stage_shifted(stage, from, 3, 0, 0)) && isfinite(wf_quickest_way(player, to, to)) &&
           arrive(stage, player, from) && leap(player, to, 6 / stage->plain.zones[0].speed, expected);
}

/* ---- Leaps ---- */

static bool change_storey(wf_stage *stage, wf_player *player, charge *expected)
{
    const wf_position from = wf_stage_anywhere(stage);
    const wf_position aim = wf_stage_shifted(stage, from, 0, 0, wf_chance(&stage->dice, 50) ? 4 : -4);
    wf_floor_point other = WF_FLOOR_POINT_INIT;
    if (wf_locate(stage->planner, &aim, NULL, &other, NULL) != WF_OK || other.distance > 1)
        return false;
    other.position.name = from.name;
    return arrive(stage, player, from) && leap(player, other.position, player->period, expected);
}

static bool teleport(wf_stage *stage, wf_player *player, charge *expected)
{
    return arrive(stage, player, wf_stage_anywhere(stage)) &&
           leap(player, wf_stage_anywhere(stage), player->period, expected);
}

/* Walks up to a link or a cast whose condition holds, or to one whose condition fails. */
static const wf_plain_link *reach_link(wf_stage *stage, wf_player *player, bool allowed)
{
    const wf_plain_world *plain = &stage->plain;
    const wf_plain_link *link = &plain->links[plain->link_count ? wf_roll(&stage->dice, 0, plain->link_count - 1) : 0];
    if (!plain->link_count || link->hub >= 0 ||
        wf_plain_condition_holds(link->condition, plain->who.attrs) != allowed ||
        wf_stage_bars(stage, wf_plain_position(plain, link->to)))
        return NULL;
    const wf_position from = link->from.zone < 0 ? wf_stage_anywhere(stage) : wf_plain_position(plain, link->from);
    return arrive(stage, player, from) ? link : NULL;
}

static bool take_forbidden_link(wf_stage *stage, wf_player *player, charge *expected)
{
    const wf_plain_link *link = reach_link(stage, player, false);
    if (link && wf_chance(&stage->dice, 50)) {
        player->via = link->name;
        expected->reason = "link_not_allowed";
    }
    return link && leap(player, wf_plain_position(&stage->plain, link->to), link->cost, expected);
}

static bool take_undeclared_link(wf_stage *stage, wf_player *player, charge *expected)
{
    const wf_plain_link *link = reach_link(stage, player, true);
    player->declares = true;
    return link && leap(player, wf_plain_position(&stage->plain, link->to), link->cost, expected);
}

static bool skip_links_wait(wf_stage *stage, wf_player *player, charge *expected)
{
    const wf_plain_link *link = reach_link(stage, player, true);
    return link && leap(player, wf_plain_position(&stage->plain, link->to), link->cost / 10, expected);
}

/* ---- Speed ---- */

/* On foot all the way, and at least this many cells from end to end. */
static const wf_trip *plan_long_walk(wf_player *player, wf_path_shape shape, double cells)
{
    for (int tries = 0; tries < 20; tries++) {
        const wf_position goal = wf_stage_anywhere(player->stage);
        const wf_point a = wf_stage_upright(player->stage, player->at.at), b = wf_stage_upright(player->stage, goal.at);
        if (goal.name != player->at.name || hypot(a.x - b.x, a.y - b.y) < cells * player->stage->cell)
            continue;
        const wf_trip *trip = wf_player_plan(player, goal, shape);
        bool on_foot = trip != NULL;
        for (size_t i = 0; on_foot && i < trip->leg_count; i++)
            on_foot = wf_trip_leg(trip, i)->type == WF_LEG_WALK;
        if (on_foot)
            return trip;
    }
    return NULL;
}

/* From one far place to another. */
static bool run_about(wf_player *player, double seconds, double cells, wf_shortcuts *cuts)
{
    const wf_path_shape shape = player->stage->def.kind == WF_STAGE_STOREYS ? WF_PATH_CELLS : WF_PATH_SMOOTH;
    const double length = cells * player->stage->cell;
    player->thrifty = true;
    for (double done = 0; (player->now < seconds || done < length) && player->count < player->most;) {
        const wf_trip *trip = plan_long_walk(player, shape, 25);
        if (!trip)
            return false;
        for (size_t i = 0; i < trip->leg_count; i++)
            done += wf_trip_leg(trip, i)->length;
        wf_count_shortcuts(player, trip, cuts);
        wf_player_follow(player, trip, shape, SIZE_MAX);
        wf_player_report(player); /* a turn back between two samples leaves no evidence */
    }
    return player->count < player->most;
}

static bool speed_up(wf_stage *stage, wf_player *player, charge *expected)
{
    *expected = (charge){1, "too_fast", false};
    if (!wf_player_begin(player, stage, wf_stage_anywhere(stage), any_rate(stage), WF_PLAYER_SAMPLES - 1))
        return false;
    player->haste = 1.2;
    wf_shortcuts cuts = {0};
    if (!run_about(player, 40, 100, &cuts))
        return false;
    expected->doubtful = 0.2 * player->now < cuts.seconds + 2; /* the tolerance, and as much again for lag */
    wf_track_delay(player, (wf_lag)wf_roll(&stage->dice, 0, WF_LAG_KINDS - 1));
    return true;
}

/* Each sample gains 0.8 seconds or a cell, either of which would pass once. */
static bool gain_at_each_sample(wf_stage *stage, wf_player *player, charge *expected)
{
    *expected = (charge){1, NULL, false};
    if (!wf_player_begin(player, stage, wf_stage_anywhere(stage), 1 + any_rate(stage), WF_PLAYER_SAMPLES - 1))
        return false;
    const double gain = wf_chance(&stage->dice, 50) ? 0.8 : stage->cell * wf_stage_slowness(stage, &player->at);
    player->haste = 1 + gain / player->period;
    if (!run_about(player, 20 * player->period, 25, &(wf_shortcuts){0}))
        return false;
    return gain * (double)player->count > 8;
}

static bool dash_after_standing(wf_stage *stage, wf_player *player, charge *expected)
{
    const wf_position to = wf_stage_anywhere(stage);
    if (!arrive(stage, player, wf_stage_anywhere(stage)))
        return false;
    player->declares = true; /* or else the wait might be a link's */
    if (!wf_is_out_of_reach(player, player->at, to, player->period) || wf_quickest_way(player, player->at, to) > 25)
        return false;
    wf_player_wait(player, 30, false);
    wf_player_report(player);
    *expected = (charge){player->count, NULL, false};
    player->now += player->period;
    player->at = to;
    wf_player_report(player);
    player->declares = stage->def.kind == WF_STAGE_GRIDS || stage->def.kind == WF_STAGE_STOREYS;
    return true;
}

/* ---- The trial ---- */

static bool is_convicted(wf_player *player, charge expected, bool show, int *excused)
{
    const wf_ruling ruling = wf_track_judge(player, true);
    bool right = !ruling.valid && ruling.index >= expected.first &&
                 (!expected.reason || strcmp(ruling.reason, expected.reason) == 0);
    if (ruling.valid && expected.doubtful) {
        ++*excused;
        return true;
    }
    if (right) {
        const wf_position before = player->samples[ruling.index - 1].position;
        right = strcmp(ruling.zone, before.name) == 0 &&
                hypot(ruling.last_valid.x - before.at.x, ruling.last_valid.y - before.at.y) <=
                    WF_DEFAULT_DISTANCE * player->stage->cell;
    }
    if (!right && show)
        wf_track_print(player, &ruling, ruling.valid ? player->count - 1 : ruling.index);
    return right;
}

typedef struct trial {
    const char *name;
    cheat_fn *cheat;
    int side, cheats[WF_STAGE_KINDS];
} trial;

static void hold_trial(void **state)
{
    static wf_stage stage;
    static wf_player player;
    const trial *this = *state;
    int missed = 0, excused = 0;
    for (int kind = 0; kind < WF_STAGE_KINDS; kind++) {
        int tried = 0;
        for (uint64_t seed = 0; tried < this->cheats[kind]; seed++) {
            assert_true(seed < MOST_STAGES);
            wf_stage_open(&stage, (wf_stage_def){(wf_stage_kind)kind, seed, this->side, true});
            player.stage = &stage;
            for (int i = 0, enough = tried + CHEATS_A_STAGE; i < TRIES_A_STAGE && tried < enough; i++) {
                charge expected = {0, NULL, false};
                if (!this->cheat(&stage, &player, &expected))
                    continue;
                tried++;
                missed += !is_convicted(&player, expected, missed < MOST_SHOWN, &excused);
            }
            wf_stage_close(&stage);
        }
    }
    assert_int_equal(missed, 0);
    assert_in_range(excused, 0, MOST_EXCUSED);
}

int main(void)
{
    static trial trials[] = {{"walls", clip_wall, 32, {60, 24, 0, 0}},
                             {"thin walls and ledges", clip_thin_wall, 32, {60, 24, 0, 0}},
                             {"shut doors", clip_door, 24, {60, 0, 12, 0}},
                             {"the wrong storey", change_storey, 32, {0, 0, 80, 0}},
                             {"teleports", teleport, 32, {100, 24, 40, 24}},
                             {"links whose conditions fail", take_forbidden_link, 20, {100, 0, 0, 0}},
                             {"links that were not declared", take_undeclared_link, 20, {48, 0, 0, 0}},
                             {"links that were not waited out", skip_links_wait, 20, {48, 0, 0, 0}},
                             {"a fifth too fast", speed_up, 56, {80, 30, 60, 20}},
                             {"a gain at each sample", gain_at_each_sample, 56, {28, 12, 20, 12}},
                             {"a dash after standing", dash_after_standing, 32, {28, 12, 20, 12}}};
    struct CMUnitTest tests[WF_COUNT_OF(trials)];
    for (size_t i = 0; i < WF_COUNT_OF(trials); i++)
        tests[i] = (struct CMUnitTest){.name = trials[i].name, .test_func = hold_trial, .initial_state = &trials[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
