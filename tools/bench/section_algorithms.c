/* The named algorithms are called as the planner calls them, with no server, so that only the search is timed. */
#include "tools/bench/bench.h"
#include "tools/bench/landscape.h"

enum { SIDE = 256, PAIRS_A_CHECK = 5, NEAR = 20 };

/* The first one's efforts are the least. */
static const struct {
    const char *name;
    wf_algorithm algorithm;
} algorithms[] = {{"  dijkstra", WF_ALGORITHM_DIJKSTRA}, {"  astar", WF_ALGORITHM_ASTAR},
                  {"  jps", WF_ALGORITHM_JPS},           {"  bfs", WF_ALGORITHM_BFS},
                  {"  dfs", WF_ALGORITHM_DFS},           {"  greedy", WF_ALGORITHM_GREEDY},
                  {"  bstar", WF_ALGORITHM_BSTAR},       {"  quick", WF_ALGORITHM_QUICK}};

typedef struct setting {
    const char *name;
    wf_landscape_style style;
    int range; /* of a walk, along each axis */
    bool swampy;
} setting;

static const setting settings[] = {
    {"a field", WF_LANDSCAPE_FIELD, SIDE, false}, {"a field with swamps", WF_LANDSCAPE_FIELD, SIDE, true},
    {"a town", WF_LANDSCAPE_TOWN, SIDE, false},   {"short walks in a town", WF_LANDSCAPE_TOWN, NEAR, false},
    {"a cave", WF_LANDSCAPE_CAVE, SIDE, false},   {"a maze", WF_LANDSCAPE_MAZE, SIDE, false},
};

typedef struct errand {
    wf_spot from, to;
    double least;
} errand;

typedef struct trial {
    wf_landscape map;
    wf_ground *ground;
    WF_ARRAY(errand) errands;
    wf_hunt hunt;
    wf_points points;
} trial;

static wf_status draw_errands(trial *t, wf_dice *dice, size_t count, int range)
{
    const wf_ids *mainland = &t->map.mainland;
    while (t->errands.count < count) {
        int xs[2], ys[2];
        for (int end = 0; end < 2; end++) {
            const int pixel = (int)mainland->items[wf_dice_below(dice, (uint32_t)mainland->count)];
            xs[end] = pixel % SIDE;
            ys[end] = pixel / SIDE;
        }
        errand next = {0};
        if (abs(xs[0] - xs[1]) <= range && abs(ys[0] - ys[1]) <= range &&
            t->ground->kind->locate(t->ground, (wf_point){xs[0], ys[0], 0}, 0, &next.from) &&
            t->ground->kind->locate(t->ground, (wf_point){xs[1], ys[1], 0}, 0, &next.to) &&
            !wf_array_push(&t->errands, next))
            return WF_NO_MEMORY;
    }
    return WF_OK;
}

static wf_status measure(trial *t, size_t which, wf_error *error)
{
    const wf_hunt_kind *kind = t->ground->kind->hunt;
    wf_hunt *hunt = &t->hunt;
    double expanded = 0, excess = 0, worst = 0;
    const double began = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID), count = (double)t->errands.count;
    for (size_t i = 0; i < t->errands.count; i++) {
        errand *next = &t->errands.items[i];
        t->points.count = 0;
        hunt->algorithm = algorithms[which].algorithm;
        hunt->walk = (wf_walk){.from = next->from, .to = next->to, .points = &t->points};
        if (kind->begin(t->ground, hunt) != WF_OK || kind->resume(t->ground, hunt, UINT64_MAX) != WF_OK)
            return wf_fail(error, WF_INTERNAL, "%s found no way", algorithms[which].name + 2);
        if (which == 0)
            next->least = hunt->walk.effort;
        const double over = next->least > 0 ? hunt->walk.effort / next->least - 1 : 0;
        if (over < -1e-6 || (hunt->optimal && over > 1e-6))
            return wf_fail(error, WF_INTERNAL, "%s and dijkstra disagree", algorithms[which].name + 2);
        expanded += (double)hunt->expanded;
        excess += over > 0 ? over : 0;
        worst = over > worst ? over : worst;
    }
    const double cpu = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began;
    wf_bench_report(algorithms[which].name, "%8.1f us, %6.0f expanded, %.1f%% longer (at worst %.0f%%)",
                    cpu / count * 1e6, expanded / count, excess / count * 100, worst * 100);
    return WF_OK;
}

static wf_status run_on(wf_bench *bench, const setting *where)
{
    wf_dice dice = {wf_hash_add(bench->options.seed, where->style), 0};
    trial t = {0};
    wf_status status = WF_OK;
    if (!wf_landscape_draw_as(&dice, where->style, SIDE, SIDE, &t.map) ||
        (where->swampy && !wf_landscape_add_swamps(&dice, &t.map)) || !(t.ground = wf_landscape_ground(&t.map)) ||
        draw_errands(&t, &dice, (size_t)bench->options.checks * PAIRS_A_CHECK, where->range) != WF_OK)
        status = wf_fail_memory(&bench->error);
    else
        printf("  %s, %d by %d, %zu pairs\n", where->name, SIDE, SIDE, t.errands.count);
    for (size_t i = 0; status == WF_OK && i < WF_COUNT_OF(algorithms); i++)
        status = measure(&t, i, &bench->error);
    wf_ground_scratch_free(&t.hunt.scratch);
    wf_array_free(&t.points);
    wf_array_free(&t.errands);
    wf_ground_destroy(t.ground);
    wf_landscape_free(&t.map);
    return status;
}

static wf_status run(wf_bench *bench)
{
    for (size_t i = 0; i < WF_COUNT_OF(settings); i++)
        WF_TRY(run_on(bench, &settings[i]));
    return WF_OK;
}

const wf_bench_section wf_bench_algorithms = {"algorithms", "each named search on grids, beside the shortest walk", run,
                                              false};
