#include "tools/bench/ask.h"
#include "tools/bench/venue.h"

static wf_status measure(wf_venue *venue)
{
    printf("  a flat city of %u polygons\n", wf_face_count(&venue->mesh.faces));
    wf_mesh_free(&venue->mesh);
    wf_bench_shrink();
    WF_TRY(wf_venue_serve(venue));
    return wf_bench_report_one_zone(&venue->bench);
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
