/* The world that sections share: its source, its file, questions about it, and a server. */
#include <errno.h>
#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "tools/bench/bench.h"
#include "tools/bench/generate.h"
#include "tools/bench/output.h"

enum { MOST_DRAWS_A_ROUTE = 50 };

static wf_status find_source(wf_bench *bench)
{
    const wf_bench_options *options = &bench->options;
    if (options->source)
        return wf_output_path(bench->source, options->source, "", &bench->error);
    WF_TRY(wf_output_path(bench->source, options->work, "source", &bench->error));
    WF_TRY(wf_output_folder(bench->source, &bench->error));
    return wf_generate_source(bench->source, options->seed, options->zones, &bench->error);
}

wf_status wf_bench_need_file(wf_bench *bench)
{
    if (bench->built)
        return WF_OK;
    WF_TRY(wf_output_folder(bench->options.work, &bench->error));
    WF_TRY(find_source(bench));
    WF_TRY(wf_output_path(bench->world_file, bench->options.work, "bench.db", &bench->error));
    (void)unlink(bench->world_file); /* the build must find nothing to reuse */
    const char *words[] = {bench->options.program, "build", bench->source, "-o", bench->world_file, NULL};
    WF_TRY(wf_process_run(words, &bench->build_usage, &bench->error));
    bench->built = true;
    return WF_OK;
}

wf_status wf_bench_file_bytes(wf_bench *bench, double *bytes)
{
    struct stat file;
    if (stat(bench->world_file, &file) != 0)
        return wf_fail(&bench->error, WF_IO_ERROR, "cannot read %s: %s", bench->world_file, strerror(errno));
    *bytes = (double)file.st_size;
    return WF_OK;
}

static wf_status try_route(wf_bench *bench, wf_planner *planner, wf_pair pair)
{
    const wf_zone_def *zones = bench->imported.blueprint.zones.items;
    wf_position from = {zones[pair.from.zone].name, 2, pair.from.at}, to = {zones[pair.to.zone].name, 2, pair.to.at};
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.path = WF_PATH_ENDS;
    const wf_trip *trip = NULL;
    return wf_route(planner, &from, &to, &options, &trip, &bench->error);
}

/* Sorted by a planner of our own, so that the server meets each pair for the first time when it is timed. */
static wf_status draw_sample(wf_bench *bench, wf_planner *planner, bool same_zone, wf_question_sample *sample)
{
    wf_dice dice = {wf_hash_add(bench->options.seed, same_zone), 0};
    uint32_t zone_count = (uint32_t)bench->imported.blueprint.zones.count, wanted = bench->options.routes;
    for (uint32_t draw = 0; zone_count && draw < MOST_DRAWS_A_ROUTE * wanted && sample->routed.count < wanted; draw++) {
        uint32_t from = wf_dice_below(&dice, zone_count), to = same_zone ? from : wf_dice_below(&dice, zone_count);
        wf_pair pair;
        if (!wf_plain_random_cell(bench->plain, from, &dice, &pair.from) ||
            !wf_plain_random_cell(bench->plain, to, &dice, &pair.to))
            continue;
        wf_status status = try_route(bench, planner, pair);
        if (status != WF_OK && status != WF_NO_ROUTE)
            return status;
        wf_pairs *pairs = status == WF_OK ? &sample->routed : &sample->refused;
        if (!wf_array_push(pairs, pair))
            return wf_fail_memory(&bench->error);
    }
    if (sample->routed.count == 0)
        return wf_fail(&bench->error, WF_NO_ROUTE, "no random pair of floor cells had a route to time");
    return WF_OK;
}

static wf_status draw_samples(wf_bench *bench, wf_planner *planner, void *context)
{
    (void)context;
    WF_TRY(draw_sample(bench, planner, false, &bench->anywhere));
    return draw_sample(bench, planner, true, &bench->same_zone);
}

wf_status wf_bench_with_planner(wf_bench *bench, wf_bench_planning_fn *use, void *context)
{
    wf_world *world = NULL;
    wf_planner *planner = NULL;
    WF_TRY(wf_world_open(bench->world_file, NULL, &world, &bench->error));
    wf_status status = wf_planner_create(world, &planner, &bench->error);
    if (status == WF_OK)
        status = use(bench, planner, context);
    wf_planner_destroy(planner);
    wf_world_close(world);
    return status;
}

wf_status wf_bench_need_server(wf_bench *bench)
{
    if (bench->server.client)
        return WF_OK;
    WF_TRY(wf_bench_need_file(bench));
    wf_build_options options = WF_BUILD_OPTIONS_INIT;
    WF_TRY(wf_import(bench->source, &options, &bench->imported, &bench->error));
    WF_TRY(wf_plain_create(&bench->imported.blueprint, &bench->plain, &bench->error));
    WF_TRY(wf_bench_with_planner(bench, draw_samples, NULL));
    return wf_served_start(bench->options.program, bench->world_file, false, &bench->server, &bench->error);
}

void wf_bench_shrink(void)
{
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
}

static void free_sample(wf_question_sample *sample)
{
    wf_array_free(&sample->routed);
    wf_array_free(&sample->refused);
}

void wf_bench_free(wf_bench *bench)
{
    wf_served_stop(&bench->server);
    free_sample(&bench->anywhere);
    free_sample(&bench->same_zone);
    wf_plain_destroy(bench->plain);
    wf_source_free(&bench->imported);
}
