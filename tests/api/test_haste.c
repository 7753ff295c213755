/* Seeded speed cheats, which must be caught. */
#include <math.h>

#include "tests/support/trials.h"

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

static bool speed_up(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    *expected = (wf_charge){1, "too_fast", false};
    if (!wf_player_begin(player, stage, wf_stage_anywhere(stage), wf_any_rate(stage), WF_PLAYER_SAMPLES - 1))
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
static bool gain_at_each_sample(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    *expected = (wf_charge){1, NULL, false};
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
    *expected = (wf_charge){player->count, NULL, false};
    player->now += player->period;
    player->at = to;
    wf_player_report(player);
    player->declares = stage->def.kind == WF_STAGE_GRIDS || stage->def.kind == WF_STAGE_STOREYS;
    return true;
}

int main(void)
{
    static wf_trial trials[] = {{"a fifth too fast", speed_up, 56, {80, 30, 60, 20}},
                                {"a gain at each sample", gain_at_each_sample, 56, {28, 12, 20, 12}},
                                {"a dash after standing", dash_after_standing, 32, {28, 12, 20, 12}}};
    return wf_hold_trials(trials, WF_COUNT_OF(trials));
}
