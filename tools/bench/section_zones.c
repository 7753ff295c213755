#include <malloc.h>

#include "core/jobs.h"
#include "tools/bench/realm.h"

static wf_status measure(wf_realm *realm)
{
    wf_bench *bench = &realm->bench;
    double file = 0, peak = 0;
    WF_TRY(wf_bench_file_bytes(bench, &file));
    WF_TRY(wf_served_start(bench->options.program, bench->world_file, false, &bench->server, &bench->error));
    WF_TRY(wf_served_peak_bytes(&bench->server, &peak, &bench->error));
    const double start = bench->server.start_seconds;
    wf_served_stop(&bench->server);
    WF_TRY(wf_realm_open(realm));
    wf_bench_report("build", "%.2f s of CPU, %.2f s on %u cores", bench->build_usage.cpu, bench->build_usage.wall,
                    wf_thread_count(0));
    wf_bench_report("build's peak memory", "%.1f MB", bench->build_usage.peak_bytes / 1e6);
    wf_bench_report("world file", "%.1f MB", file / 1e6);
    wf_bench_report("server's start", "%.2f s", start);
    wf_bench_report("server's peak memory, once started", "%.1f MB", peak / 1e6);
    return wf_realm_time_routes(realm, (bench->options.routes + 4) / 5);
}

static wf_status run(wf_bench *bench)
{
    WF_TRY(wf_realm_measure(bench, "tenth-realm", bench->options.most_zones / 10, measure));
#ifdef __GLIBC__
    (void)malloc_trim(0); /* a child's peak memory starts from what its parent holds */
#endif
    putchar('\n');
    return wf_realm_measure(bench, "large-realm", bench->options.most_zones, measure);
}

const wf_bench_section wf_bench_zones = {"zones", "a world of very many zones, beside one a tenth its size", run, true};
