#include "tools/bench/bench.h"

static wf_status run(wf_bench *bench)
{
    WF_TRY(wf_bench_need_server(bench));
    double peak = 0;
    WF_TRY(wf_served_peak_bytes(&bench->server, &peak, &bench->error));
    wf_bench_report("start", "%.2f s", bench->server.start_seconds);
    wf_bench_report("peak memory", "%.1f MB", peak / 1e6);
    return WF_OK;
}

const wf_bench_section wf_bench_server = {"server", "starting it, and its memory after the sections above", run, false};
