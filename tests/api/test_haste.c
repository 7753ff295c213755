/* Seeded speed cheats, which must be caught. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/trials.h"
#include "tests/support/witness.h"

static const double A_FIFTH_MORE = 1.2, STINT_SECONDS = 300;
enum { MOST_STINTS = 8, TRIES_A_STINT = 100 };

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

/* Lags a copy, which replaces the player only if it is convicted. */
static bool passes_under_lag(wf_player *player, wf_lag lag, wf_player *lagged)
{
    *lagged = *player;
    wf_track_delay(lagged, lag);
    if (wf_track_judge(lagged, false).valid)
        return true;
    *player = *lagged;
    return false;
}

/* A fresh track from where the last one ended, as long as a player has room for. */
static void run_on(wf_player *player)
{
    assert_true(wf_player_begin(player, player->stage, player->at, 1 / player->period, WF_PLAYER_SAMPLES - 1));
    player->haste = A_FIFTH_MORE;
    for (int i = 0; i < TRIES_A_STINT && player->now < STINT_SECONDS && player->count < player->most; i++)
        run_about(player, STINT_SECONDS, 0, &(wf_shortcuts){0});
}

/* Forty seconds must do, unless error in the positions could hide what they gained. Then the cheat runs on until it is
 * caught. Ground on which an honest player can match it to the very end makes no case. */
static bool speed_up(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    static wf_player lagged;
    *expected = (wf_charge){1, "too_fast"};
    if (!wf_player_begin(player, stage, wf_stage_anywhere(stage), wf_any_rate(stage), WF_PLAYER_SAMPLES - 1))
        return false;
    player->haste = A_FIFTH_MORE;
    wf_shortcuts cuts = {0};
    if (!run_about(player, 40, 100, &cuts))
        return false;
    const wf_lag lag = (wf_lag)wf_roll(&stage->dice, 0, WF_LAG_KINDS - 1);
    if (!passes_under_lag(player, lag, &lagged))
        return true;
    const bool winds = (A_FIFTH_MORE - 1) * player->now < cuts.seconds + 2; /* the tolerance, and as much for lag */
    if (!winds && !wf_has_honest_twin(&lagged)) {
        *player = lagged;
        return true;
    }
    for (int stint = 0; stint < MOST_STINTS; stint++) {
        run_on(player);
        if (!passes_under_lag(player, lag, &lagged))
            return true;
    }
    *player = lagged;
    return !wf_has_honest_twin(player);
}

/* Each sample gains 0.8 seconds or a cell, either of which would pass once. */
static bool gain_at_each_sample(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    *expected = (wf_charge){1, NULL};
    if (!wf_player_begin(player, stage, wf_stage_anywhere(stage), 1 + wf_any_rate(stage), WF_PLAYER_SAMPLES - 1))
        return false;
    const double gain = wf_chance(&stage->dice, 50) ? 0.8 : stage->cell * wf_stage_slowness(stage, &player->at);
    player->haste = 1 + gain / player->period;
    if (!run_about(player, 20 * player->period, 25, &(wf_shortcuts){0}))
        return false;
    return gain * (double)player->count > 8;
}

static bool dash_after_standing(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    const wf_position to = wf_stage_anywhere(stage);
    if (!wf_player_arrive(stage, player, wf_stage_anywhere(stage)))
        return false;
    player->declares = true; /* or else the wait might be a link's */
    if (!wf_is_out_of_reach(player, player->at, to, player->period) || wf_quickest_way(player, player->at, to) > 25)
        return false;
    wf_player_wait(player, 30, false);
    wf_player_report(player);
    *expected = (wf_charge){player->count, NULL};
    player->now += player->period;
    player->at = to;
    wf_player_report(player);
    player->declares = stage->def.kind == WF_STAGE_GRIDS || stage->def.kind == WF_STAGE_STOREYS;
    return true;
}

/* A witness who vouched for anybody, or for nobody, would be of no use. */
static void the_witness_tells_a_walk_from_a_dash(void **state)
{
    (void)state;
    static wf_stage stage;
    static wf_player player;
    for (uint64_t seed = 0, tried = 0; tried < 4; seed++) {
        wf_stage_open(&stage, (wf_stage_def){tried % 2 ? WF_STAGE_STOREYS : WF_STAGE_SCALED, seed, 40, true});
        if (wf_player_begin(&player, &stage, wf_stage_anywhere(&stage), 2, WF_PLAYER_SAMPLES - 1) &&
            run_about(&player, 10, 0, &(wf_shortcuts){0})) {
            tried++;
            assert_true(wf_has_honest_twin(&player));
            for (size_t i = 0; i < player.count; i++)
                player.samples[i].time /= 2;
            assert_false(wf_has_honest_twin(&player));
        }
        wf_stage_close(&stage);
    }
}

int main(void)
{
    static wf_trial trials[] = {{"a fifth too fast", speed_up, 56, {80, 30, 60, 20}},
                                {"a gain at each sample", gain_at_each_sample, 56, {28, 12, 20, 12}},
                                {"a dash after standing", dash_after_standing, 32, {28, 12, 20, 12}}};
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_witness_tells_a_walk_from_a_dash)};
    return cmocka_run_group_tests(tests, NULL, NULL) + wf_hold_trials(trials, WF_COUNT_OF(trials));
}
