#include "core/jobs.h"
#include "tools/bench/bench.h"

static wf_status run(wf_bench *bench)
{
    WF_TRY(wf_bench_need_server(bench));
    double file = 0;
    WF_TRY(wf_bench_file_bytes(bench, &file));
    wf_bench_report("source", "%s", bench->source);
    wf_bench_report("world", "%zu zones, %zu links, %zu floor cells", bench->imported.blueprint.zones.count,
                    bench->imported.blueprint.links.count, wf_plain_cell_count(bench->plain));
    wf_bench_report("CPU time", "%.2f s", bench->build_usage.cpu);
    wf_bench_report("wall time", "%.2f s on %u cores", bench->build_usage.wall, wf_thread_count(0));
    wf_bench_report("world file", "%.1f MB", file / 1e6);
    return WF_OK;
}

const wf_bench_section wf_bench_build = {"build", "compiling the source", run, false};
