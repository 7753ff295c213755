/* Units that walk whole trips, a tick at a time. */
#include <math.h>

#include "tools/bench/bench.h"

enum { MOST_TRIPS = 200, MOST_TICKS = 20000, TICKS_A_SECOND = 30 };

typedef struct walking_time {
    double cpu, ticks;
} walking_time;

/* The first advance plans the trip, so it is not timed. */
static wf_status walk_trip(wf_bench *bench, wf_follower *follower, wf_planner *planner, walking_time *total)
{
    WF_TRY(wf_follower_advance(follower, planner, 1.0 / TICKS_A_SECOND, &bench->error));
    wf_follower_info now = WF_FOLLOWER_INFO_INIT;
    wf_follower_get_info(follower, &now);
    const double before = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    for (int tick = 0; tick < MOST_TICKS && !now.stopped; tick++) {
        total->ticks++;
        WF_TRY(wf_follower_advance(follower, planner, 1.0 / TICKS_A_SECOND, &bench->error));
        wf_follower_get_info(follower, &now);
        if (now.link)
            WF_TRY(wf_follower_end_link(follower, true, &bench->error));
    }
    total->cpu += wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - before;
    return WF_OK;
}

static wf_status walk_trips(wf_bench *bench, wf_planner *planner, void *context)
{
    (void)context;
    const wf_pairs *pairs = &bench->anywhere.routed;
    const wf_zone_def *zones = bench->imported.blueprint.zones.items;
    walking_time total = {0};
    for (size_t i = 0; i < pairs->count && i < MOST_TRIPS; i++) {
        const wf_pair pair = pairs->items[i];
        const wf_position from = {zones[pair.from.zone].name, 2, pair.from.at};
        const wf_position to = {zones[pair.to.zone].name, 2, pair.to.at};
        wf_follower *follower;
        WF_TRY(wf_follower_create(&from, NULL, &follower, &bench->error));
        wf_status status = wf_follower_go(follower, &to, NULL, &bench->error);
        if (status == WF_OK)
            status = walk_trip(bench, follower, planner, &total);
        wf_follower_destroy(follower);
        WF_TRY(status);
    }
    wf_bench_report("an advance, and reading the outcome", "%.0f ns (%.0f ticks)",
                    total.cpu / fmax(total.ticks, 1) * 1e9, total.ticks);
    return WF_OK;
}

static wf_status run(wf_bench *bench)
{
    WF_TRY(wf_bench_need_server(bench));
    return wf_bench_with_planner(bench, walk_trips, NULL);
}

const wf_bench_section wf_bench_follower = {"follower", "CPU a tick for a unit that follows a trip", run, false};
