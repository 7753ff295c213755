#include "tools/bench/ask.h"

static void report(wf_answers *answers)
{
    static const struct {
        const char *name;
        size_t percent;
    } ranks[] = {{"round trip, median", 50},
                 {"round trip, 90th percentile", 90},
                 {"round trip, 99th percentile", 99},
                 {"round trip, slowest", 100}};
    size_t count = answers->seconds.count;
    wf_bench_sort(answers->seconds.items, count);
    for (size_t i = 0; i < WF_COUNT_OF(ranks); i++)
        wf_bench_report(ranks[i].name, "%.0f us", answers->seconds.items[(count - 1) * ranks[i].percent / 100] * 1e6);
    wf_bench_report("server CPU", "%.1f us", answers->cpu * 1e6);
}

static wf_status run(wf_bench *bench)
{
    WF_TRY(wf_bench_need_server(bench));
    wf_answers answers;
    wf_question question = {.op = "route", .singly = true};
    wf_status status = wf_bench_ask(bench, question, &bench->anywhere.routed, true, &answers);
    if (status == WF_OK)
        report(&answers);
    wf_answers_free(&answers);
    return status;
}

const wf_bench_section wf_bench_latency = {"latency", "one route a message, one message at a time", run, false};
