/* Crowds of three sizes at one density, each unit with as far to go, so that the time for a unit should stay level. */
#include "crowd/roster.h"
#include "tools/bench/bench.h"
#include "tools/bench/random.h"

enum { CELLS_A_UNIT = 16, ROCK_PERCENT = 1, TICK_HZ = 15, TICKS = 6 * TICK_HZ, FARTHEST = 32 };

static wf_status make_empty(wf_dice *dice, uint32_t units, bool reserves, wf_crowd **crowd)
{
    const uint32_t side = wf_square_root((uint64_t)units * CELLS_A_UNIT), stride = (side + 7) / 8;
    uint8_t *floor = calloc(side, stride);
    if (!floor)
        return WF_NO_MEMORY;
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++)
            floor[y * stride + x / 8] |= (uint8_t)(!wf_dice_chance(dice, ROCK_PERCENT) << x % 8);
    const wf_crowd_def def = {.width = side,
                              .height = side,
                              .floor = floor,
                              .max_units = units,
                              .max_obstacles = 1,
                              .max_radius = WF_ONE,
                              .tick_hz = TICK_HZ,
                              .search_steps = 8192 + 8 * units,
                              .reserves = reserves,
                              .threads = 1};
    const wf_status status = wf_crowd_make(&def, crowd);
    free(floor);
    return status;
}

static void muster(wf_dice *dice, wf_crowd *crowd)
{
    const wf_fixed side = (wf_fixed)crowd->def.width * WF_ONE;
    const wf_fixed distance = side / 2 < FARTHEST * WF_ONE ? side / 2 : FARTHEST * WF_ONE;
    while (crowd->roster->books->unit_count < crowd->def.max_units) {
        wf_unit model = {.pace = 4 * WF_ONE / TICK_HZ};
        model.at.x = wf_dice_between(dice, 0, side);
        model.at.y = wf_dice_between(dice, 0, side);
        model.radius = wf_dice_between(dice, 3 * WF_ONE / 10, 7 * WF_ONE / 10);
        const wf_vector goal =
            wf_plus(model.at, wf_scaled(wf_direction(wf_dice_below(dice, WF_TURN)), distance, WF_ONE));
        uint32_t slot = 0;
        if (goal.x > 0 && goal.x < side && goal.y > 0 && goal.y < side && wf_roster_add(crowd, &model, &slot) == WF_OK)
            wf_roster_move(crowd, slot, goal);
    }
}

/* Shows that the time was not saved by standing still. */
static double mean_share_of_pace(const wf_crowd *crowd)
{
    double sum = 0;
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++)
        sum += (double)wf_length(crowd->units[slot].velocity) / crowd->units[slot].pace;
    return sum / crowd->clock.slot_count;
}

static wf_status measure(wf_bench *bench, uint32_t units, bool reserves)
{
    wf_dice dice = {bench->options.seed, 0};
    wf_crowd *crowd = NULL;
    if (make_empty(&dice, units, reserves, &crowd) != WF_OK)
        return wf_fail_memory(&bench->error);
    muster(&dice, crowd);
    double spent = 0, slowest = 0, pace = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        const double began = wf_clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
        wf_crowd_tick(crowd);
        const double took = wf_clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - began;
        spent += took;
        slowest = took > slowest ? took : slowest;
        pace += mean_share_of_pace(crowd);
    }
    wf_crowd_free(crowd);
    char what[48];
    (void)snprintf(what, sizeof what, "%s, %u units", reserves ? "reserve" : "steer", units);
    wf_bench_report(what, "%.3f ms a tick (at worst %.3f), %.2f us a unit, at %.0f%% of full speed",
                    1e3 * spent / TICKS, 1e3 * slowest, 1e6 * spent / TICKS / units, 100 * pace / TICKS);
    return WF_OK;
}

static wf_status run(wf_bench *bench)
{
    for (int reserves = 0; reserves < 2; reserves++)
        for (uint32_t part = 100; part; part /= 10)
            WF_TRY(measure(bench, bench->options.units / part, reserves));
    return WF_OK;
}

const wf_bench_section wf_bench_crowds = {"crowds", "CPU a tick for crowds of one density, on one thread", run, false};
