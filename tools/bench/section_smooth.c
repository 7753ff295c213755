#include <math.h>

#include "grid/grid.h"
#include "tools/bench/bench.h"
#include "tools/bench/taut.h"

enum { SIDE = 300, MAPS_A_STYLE = 4, MOST_PAIRS_A_MAP = 200 };

typedef struct tally {
    size_t count, points;
    double excess[MAPS_A_STYLE * MOST_PAIRS_A_MAP], step_excess, cpu;
} tally;

typedef struct course {
    wf_landscape map;
    wf_ground *ground;
    wf_taut *taut;
    wf_ground_scratch scratch;
    wf_points points;
} course;

static wf_spot spot_of(const course *on, uint32_t pixel)
{
    const div_t at = div((int)pixel, on->map.width);
    wf_spot spot = {0};
    on->ground->kind->locate(on->ground, (wf_point){at.rem, at.quot, 0}, 0, &spot);
    return spot;
}

static wf_status measure_pair(course *on, uint32_t from, uint32_t to, tally *sum)
{
    const double shortest = wf_taut_length(on->taut, from, to);
    if (isnan(shortest))
        return WF_NO_MEMORY;
    wf_walk walk = {.from = spot_of(on, from), .to = spot_of(on, to), .shape = WF_PATH_TURNS, .points = &on->points};
    on->points.count = 0;
    WF_TRY(on->ground->kind->search(on->ground, &on->scratch, &walk));
    sum->step_excess += 100 * (walk.length / shortest - 1);
    const double began = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    WF_TRY(on->ground->kind->smooth(on->ground, &on->scratch, 0, &walk));
    sum->cpu += wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began;
    sum->points += on->points.count;
    sum->excess[sum->count++] = 100 * (walk.length / shortest - 1);
    return walk.length < shortest - 1e-3 ? WF_INTERNAL : WF_OK;
}

static wf_status measure_map(course *on, wf_dice *dice, uint32_t pairs, tally *sum)
{
    on->ground = wf_landscape_ground(&on->map);
    on->taut = wf_taut_create(&on->map);
    if (!on->ground || !on->taut)
        return WF_NO_MEMORY;
    const wf_ids *floor = &on->map.mainland;
    for (uint32_t i = 0; i < pairs; i++) {
        const uint32_t from = floor->items[wf_dice_below(dice, (uint32_t)floor->count)];
        const uint32_t to = floor->items[wf_dice_below(dice, (uint32_t)floor->count)];
        if (from != to)
            WF_TRY(measure_pair(on, from, to, sum));
    }
    return WF_OK;
}

static void report(const char *style, tally *sum)
{
    const double count = (double)sum->count;
    double excess = 0;
    for (size_t i = 0; i < sum->count; i++)
        excess += sum->excess[i];
    wf_bench_sort(sum->excess, sum->count);
    wf_bench_report(style, "%.2f%% mean, %.2f%% at p99 (by steps, %.2f%%); %.1f us, %.0f points (%zu pairs)",
                    excess / count, sum->excess[(sum->count - 1) * 99 / 100], sum->step_excess / count,
                    sum->cpu / count * 1e6, (double)sum->points / count, sum->count);
}

static wf_status measure_style(const wf_bench_options *options, wf_landscape_style style, const char *name)
{
    wf_dice dice = {options->seed, 0};
    tally sum = {0};
    for (int maps = 0; maps < MAPS_A_STYLE; maps++) {
        course on = {0};
        wf_status status = wf_landscape_draw_as(&dice, style, SIDE, SIDE, &on.map) ? WF_OK : WF_NO_MEMORY;
        if (status == WF_OK)
            status = measure_map(&on, &dice, (uint32_t)fmin(2.0 * options->checks, MOST_PAIRS_A_MAP), &sum);
        wf_array_free(&on.points);
        wf_ground_scratch_free(&on.scratch);
        wf_taut_destroy(on.taut);
        wf_ground_destroy(on.ground);
        wf_landscape_free(&on.map);
        WF_TRY(status);
    }
    if (sum.count > 0)
        report(name, &sum);
    return WF_OK;
}

static wf_status run(wf_bench *bench)
{
    static const struct {
        wf_landscape_style style;
        const char *name;
    } styles[] = {{WF_LANDSCAPE_FIELD, "fields"},
                  {WF_LANDSCAPE_CAVE, "caves"},
                  {WF_LANDSCAPE_TOWN, "towns"},
                  {WF_LANDSCAPE_DUNGEON, "dungeons"},
                  {WF_LANDSCAPE_MAZE, "mazes"}};
    for (size_t i = 0; i < WF_COUNT_OF(styles); i++) {
        const wf_status status = measure_style(&bench->options, styles[i].style, styles[i].name);
        if (status == WF_NO_MEMORY)
            return wf_fail(&bench->error, status, "out of memory");
        if (status != WF_OK)
            return wf_fail(&bench->error, WF_INTERNAL, "on the %s, a walk and the shortest way disagree",
                           styles[i].name);
    }
    return WF_OK;
}

const wf_bench_section wf_bench_smooth = {
    "smooth", "length of a smooth path over the true shortest, and CPU to smooth it", run, false};
