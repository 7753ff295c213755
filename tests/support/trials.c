#include "tests/support/trials.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/rounds.h"

enum { MOST_TRIALS = 16, MOST_STAGES = 3000, TRIES_A_STAGE = 60, CHEATS_A_STAGE = 4, MOST_SHOWN = 3 };

double wf_any_rate(wf_stage *stage)
{
    static const double rates[] = {1, 2, 5, 10, 20, 30};
    return rates[wf_roll(&stage->dice, 0, WF_COUNT_OF(rates) - 1)];
}

bool wf_player_arrive(wf_stage *stage, wf_player *player, wf_position at)
{
    const wf_position near = wf_stage_shifted(stage, at, wf_roll(&stage->dice, -3, 3), wf_roll(&stage->dice, -3, 3), 0);
    const double hertz = wf_any_rate(stage);
    const wf_trip *trip =
        wf_player_begin(player, stage, near, hertz, 1000) ? wf_player_plan(player, at, WF_PATH_CELLS) : NULL;
    if (trip && trip->time < 3 && trip->leg_count == 1 && wf_trip_leg(trip, 0)->type == WF_LEG_WALK)
        wf_player_follow(player, trip, WF_PATH_CELLS, SIZE_MAX);
    else if (!wf_player_begin(player, stage, at, hertz, 1000))
        return false;
    wf_player_report(player);
    return true;
}

static bool is_convicted(wf_player *player, wf_charge expected, bool show)
{
    const wf_ruling ruling = wf_track_judge(player, true);
    bool right = !ruling.valid && ruling.index >= expected.first &&
                 (!expected.reason || strcmp(ruling.reason, expected.reason) == 0);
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

static void hold_trial(void **state)
{
    static wf_stage stage;
    static wf_player player;
    const wf_trial *this = *state;
    const char *chosen = getenv("WF_FIRST_SEED");
    const uint64_t first = chosen ? strtoull(chosen, NULL, 10) : 0;
    int missed = 0;
    for (int kind = 0; kind < WF_STAGE_KINDS; kind++) {
        int tried = 0;
        for (uint64_t seed = first; tried < (int)wf_rounds((uint64_t)this->cheats[kind]); seed++) {
            assert_true(seed - first < MOST_STAGES);
            wf_stage_open(&stage, (wf_stage_def){(wf_stage_kind)kind, seed, this->side, true});
            player.stage = &stage;
            for (int i = 0, enough = tried + CHEATS_A_STAGE; i < TRIES_A_STAGE && tried < enough; i++) {
                wf_charge expected = {0, NULL};
                if (!this->cheat(&stage, &player, &expected))
                    continue;
                tried++;
                missed += !is_convicted(&player, expected, missed < MOST_SHOWN);
            }
            wf_stage_close(&stage);
        }
    }
    assert_int_equal(missed, 0);
}

int wf_hold_trials(wf_trial *trials, size_t count)
{
    struct CMUnitTest tests[MOST_TRIALS];
    assert_in_range(count, 1, MOST_TRIALS);
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){.name = trials[i].name, .test_func = hold_trial, .initial_state = &trials[i]};
    return _cmocka_run_group_tests("trials", tests, count, NULL, NULL);
}
