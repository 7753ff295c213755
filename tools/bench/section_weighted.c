/* The index of a weighted grid is asked as the planner asks it, with no server, so that only the walk is timed. */
#include <math.h>

#include "index/climb.h"
#include "tools/bench/bench.h"
#include "tools/bench/landscape.h"

enum { SIDE = 512, MOST_ARCS = 100000000 };

static const struct {
    const char *name;
    wf_landscape_style style;
} maps[] = {{"a field", WF_LANDSCAPE_FIELD}, {"a town", WF_LANDSCAPE_TOWN}, {"a cave", WF_LANDSCAPE_CAVE}};

typedef struct trial {
    wf_landscape map;
    wf_ground *ground;
    wf_sketch *sketch;
    wf_index *index;
    wf_climb climbs[2];
    wf_seeds seeds;
    wf_ids crossings, spare, nodes;
    wf_hunt hunt;
    wf_ground_scratch scratch;
    wf_points points;
} trial;

static wf_status build(trial *t)
{
    const wf_ground_kind *kind = t->ground->kind;
    WF_TRY(kind->sketch(t->ground, NULL, 0, NULL, &t->sketch));
    wf_graph graph;
    wf_status status = kind->connect(t->sketch, MOST_ARCS, 1, &graph);
    if (status == WF_OK)
        status = wf_index_make(&graph, MOST_ARCS, 1, &t->index);
    wf_graph_free(&graph);
    WF_TRY(status);
    WF_TRY(kind->renumber(t->sketch, t->index->rank));
    const uint32_t count = t->sketch->node_count;
    return wf_climb_create(&t->climbs[0], count) && wf_climb_create(&t->climbs[1], count) &&
                   wf_array_reserve(&t->seeds, t->sketch->most_seeds)
               ? WF_OK
               : WF_NO_MEMORY;
}

static wf_status by_plain_astar(trial *t, wf_walk *walk)
{
    t->hunt.algorithm = WF_ALGORITHM_ASTAR;
    t->hunt.walk = *walk;
    WF_TRY(t->ground->kind->hunt->begin(t->ground, &t->hunt));
    WF_TRY(t->ground->kind->hunt->resume(t->ground, &t->hunt, UINT64_MAX));
    *walk = t->hunt.walk;
    return WF_OK;
}

static wf_status by_search(trial *t, wf_walk *walk)
{
    return t->ground->kind->search(t->ground, &t->scratch, walk);
}

static wf_status by_index(trial *t, wf_walk *walk)
{
    const wf_ground_kind *kind = t->ground->kind;
    for (wf_side side = WF_FORWARD; side <= WF_BACKWARD; side++) {
        kind->attach(t->sketch, side ? &walk->to : &walk->from, side, &t->seeds);
        wf_climb_run(&t->climbs[side], t->index, side, &t->seeds, NULL);
    }
    const wf_seed meeting = wf_climbs_meet(&t->climbs[0], &t->climbs[1]);
    t->nodes.count = t->crossings.count = 0;
    if (meeting.cost < kind->direct(t->sketch, &walk->from, &walk->to)) {
        uint32_t ends[2];
        for (int side = 0; side < 2; side++)
            WF_TRY(wf_climb_trace(&t->climbs[side], t->index, meeting.node, &t->crossings, &ends[side]));
        if (!wf_array_push(&t->nodes, ends[0]))
            return WF_NO_MEMORY;
        WF_TRY(wf_index_unpack(t->index, &t->crossings, &t->spare, &t->nodes));
    }
    return kind->refine(t->sketch, &t->scratch, t->nodes.items, t->nodes.count, walk);
}

static wf_spot any_spot(const trial *t, wf_dice *dice)
{
    const uint32_t pixel = t->map.mainland.items[wf_dice_below(dice, (uint32_t)t->map.mainland.count)];
    const uint32_t x = pixel % SIDE, y = pixel / SIDE;
    wf_spot spot = {0};
    t->ground->kind->locate(t->ground, (wf_point){x, y, 0}, 0, &spot);
    return spot;
}

/* The same seed gives the same walks, so their efforts must add up alike. */
static wf_status time_walks(wf_bench *bench, trial *t, wf_status (*find)(trial *, wf_walk *), double *cpu,
                            double *effort)
{
    wf_dice dice = {bench->options.seed, 0};
    const uint32_t count = 3 * bench->options.checks;
    const double began = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    *effort = 0;
    for (uint32_t i = 0; i < count; i++) {
        t->points.count = 0;
        wf_walk walk = {.from = any_spot(t, &dice), .shape = WF_PATH_TURNS, .points = &t->points};
        walk.to = any_spot(t, &dice);
        WF_TRY(find(t, &walk));
        *effort += walk.effort;
    }
    *cpu = (wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began) / count;
    return WF_OK;
}

static wf_status compare(wf_bench *bench, trial *t, size_t which)
{
    static wf_status (*const ways[])(trial *, wf_walk *) = {by_plain_astar, by_search, by_index};
    static const char *const names[] = {"  plain A*", "  search, as for a traveller's own weights", "  index"};
    wf_dice dice = {bench->options.seed, 0};
    if (!wf_landscape_draw_as(&dice, maps[which].style, SIDE, SIDE, &t->map) ||
        !wf_landscape_add_swamps(&dice, &t->map) || !(t->ground = wf_landscape_ground(&t->map)))
        return WF_NO_MEMORY;
    const double began = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    WF_TRY(build(t));
    wf_bench_report(maps[which].name, "%u nodes, indexed in %.2f s", t->sketch->node_count,
                    wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began);
    double cpu[WF_COUNT_OF(ways)], effort[WF_COUNT_OF(ways)];
    for (size_t i = 0; i < WF_COUNT_OF(ways); i++) {
        WF_TRY(time_walks(bench, t, ways[i], &cpu[i], &effort[i]));
        if (fabs(effort[i] - effort[0]) > 1e-7 * effort[0])
            return WF_INTERNAL;
        wf_bench_report(names[i], "%8.1f us, %.1f times as fast", cpu[i] * 1e6, cpu[0] / cpu[i]);
    }
    return WF_OK;
}

static void release(trial *t)
{
    wf_array_free(&t->points);
    wf_array_free(&t->seeds);
    wf_array_free(&t->crossings);
    wf_array_free(&t->spare);
    wf_array_free(&t->nodes);
    wf_ground_scratch_free(&t->scratch);
    wf_ground_scratch_free(&t->hunt.scratch);
    wf_climb_free(&t->climbs[0]);
    wf_climb_free(&t->climbs[1]);
    wf_index_destroy(t->index);
    if (t->sketch)
        t->ground->kind->destroy_sketch(t->sketch);
    wf_ground_destroy(t->ground);
    wf_landscape_free(&t->map);
}

static wf_status run(wf_bench *bench)
{
    for (size_t i = 0; i < WF_COUNT_OF(maps); i++) {
        trial t = {0};
        const wf_status status = compare(bench, &t, i);
        release(&t);
        if (status == WF_NO_MEMORY)
            return wf_fail_memory(&bench->error);
        if (status != WF_OK)
            return wf_fail(&bench->error, status, "%s has no index, or its walks disagree with plain A*", maps[i].name);
    }
    return WF_OK;
}

const wf_bench_section wf_bench_weighted = {"weighted", "walks on grids of 512 by 512 cells with three terrains", run,
                                            false};
