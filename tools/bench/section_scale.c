#include <malloc.h>

#include "core/jobs.h"
#include "tools/bench/ask.h"
#include "tools/bench/venue.h"

static wf_status measure(wf_venue *venue)
{
    wf_bench *bench = &venue->bench;
    printf("  a flat city of %u polygons\n", wf_face_count(&venue->mesh.faces));
    /* A child's peak memory starts from what its parent holds. */
    wf_mesh_free(&venue->mesh);
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
    double file = 0, peak = 0;
    WF_TRY(wf_venue_serve(venue));
    WF_TRY(wf_bench_file_bytes(bench, &file));
    wf_bench_report("  build", "%.2f s of CPU, %.2f s on %u cores", bench->build_usage.cpu, bench->build_usage.wall,
                    wf_thread_count(0));
    wf_bench_report("  build's peak memory", "%.1f MB", bench->build_usage.peak_bytes / 1e6);
    wf_bench_report("  world file", "%.1f MB", file / 1e6);
    wf_bench_report("  server's start", "%.2f s", bench->server.start_seconds);
    WF_TRY(wf_bench_time(bench, "  server CPU a route", (wf_question){.op = "route"}, &bench->same_zone.routed));
    WF_TRY(wf_served_peak_bytes(&bench->server, &peak, &bench->error));
    wf_bench_report("  server's peak memory", "%.1f MB", peak / 1e6);
    return WF_OK;
}

static wf_status run_size(wf_bench *bench, const char *name, uint32_t polygons)
{
    wf_venue venue;
    wf_status status = wf_venue_city(&bench->options, name, polygons, &venue);
    return wf_venue_close(&venue, status == WF_OK ? measure(&venue) : status, bench);
}

static wf_status run(wf_bench *bench)
{
    WF_TRY(run_size(bench, "tenth", bench->options.large / 10));
    return run_size(bench, "large", bench->options.large);
}

const wf_bench_section wf_bench_scale = {"scale", "a very large navmesh, beside one a tenth its size", run, true};
