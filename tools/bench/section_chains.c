#include "tools/bench/ask.h"

static wf_status run(wf_bench *bench)
{
    static const char *const measures[] = {"hops", "cost", "price"};
    WF_TRY(wf_bench_need_server(bench));
    for (size_t i = 0; i < WF_COUNT_OF(measures); i++) {
        char what[32];
        (void)snprintf(what, sizeof what, "by %s", measures[i]);
        WF_TRY(wf_bench_time(bench, what, (wf_question){.op = "chain", .key = "by", .value = measures[i]},
                             &bench->anywhere.routed));
    }
    return WF_OK;
}

const wf_bench_section wf_bench_chains = {"chains", "server CPU and reply size a chain, in batches over TCP", run,
                                          false};
