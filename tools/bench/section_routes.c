#include <math.h>

#include "core/text.h"
#include "tools/bench/ask.h"

static const wf_question route = {.op = "route"};

static bool costs_agree(double served, double plain)
{
    return isinf(plain) ? isinf(served) : fabs(served - plain) <= 1e-3 + 1e-5 * plain;
}

static size_t check_count(const wf_bench *bench, const wf_pairs *pairs)
{
    return pairs->count < bench->options.checks ? pairs->count : bench->options.checks;
}

/* Runs the plain search on the first `count` pairs, and adds up its CPU time. */
static wf_status check(wf_bench *bench, const wf_pair *pairs, const double *served, size_t count, double *cpu)
{
    const wf_zone_def *zones = bench->imported.blueprint.zones.items;
    for (size_t i = 0; i < count; i++) {
        wf_site from = pairs[i].from, to = pairs[i].to;
        double cost = 0;
        WF_TRY(wf_plain_cost(bench->plain, from, to, &cost, cpu, &bench->error));
        if (!costs_agree(served[i], cost) && (wf_plain_is_whole(bench->plain) || served[i] > cost))
            return wf_fail(&bench->error, WF_INTERNAL,
                           "costs disagree from %s %g,%g to %s %g,%g: the server says %.4f, the plain search %.4f",
                           wf_quote(zones[from.zone].name).text, from.at.x, from.at.y,
                           wf_quote(zones[to.zone].name).text, to.at.x, to.at.y, served[i], cost);
    }
    return WF_OK;
}

static wf_status compare(wf_bench *bench, const char *what, const wf_pairs *pairs)
{
    wf_answers answers;
    size_t checks = check_count(bench, pairs);
    double plain_cpu = 0;
    wf_status status = wf_bench_ask(bench, route, pairs, true, &answers);
    if (status == WF_OK)
        status = check(bench, pairs->items, answers.costs.items, checks, &plain_cpu);
    if (status == WF_OK) {
        plain_cpu /= (double)checks;
        wf_bench_report(what, "%.1f us, %.0f bytes (%zu pairs)", answers.cpu * 1e6, answers.bytes, pairs->count);
        wf_bench_report("  plain Dijkstra", "%.1f us (%zu pairs; %s)", plain_cpu * 1e6, checks,
                        wf_plain_is_whole(bench->plain) ? "costs agree" : "on grids alone, and never cheaper");
        wf_bench_report("  ratio", "%.0f times", plain_cpu / answers.cpu);
    }
    wf_answers_free(&answers);
    return status;
}

/* Few are checked, because the plain search floods all that it can reach. */
static wf_status compare_refusals(wf_bench *bench, const wf_pairs *pairs)
{
    if (pairs->count == 0)
        return WF_OK;
    wf_answers answers;
    size_t checks = (check_count(bench, pairs) + 3) / 4;
    double plain_cpu = 0;
    wf_status status = wf_bench_ask(bench, route, pairs, false, &answers);
    if (status == WF_OK)
        status = check(bench, pairs->items, answers.costs.items, checks, &plain_cpu);
    if (status == WF_OK)
        wf_bench_report("no route", "%.1f us (%zu pairs; %zu checked)", answers.cpu * 1e6, pairs->count, checks);
    wf_answers_free(&answers);
    return status;
}

static wf_status run(wf_bench *bench)
{
    WF_TRY(wf_bench_need_server(bench));
    const wf_pairs *pairs = &bench->anywhere.routed;
    WF_TRY(compare(bench, "between any two zones, path: turns", pairs));
    WF_TRY(compare(bench, "within one zone, path: turns", &bench->same_zone.routed));
    WF_TRY(wf_bench_time(bench, "between any two zones, path: ends",
                         (wf_question){.op = "route", .key = "path", .value = "ends"}, pairs));
    WF_TRY(wf_bench_time(bench, "between any two zones, path: cells",
                         (wf_question){.op = "route", .key = "path", .value = "cells"}, pairs));
    return compare_refusals(bench, &bench->anywhere.refused);
}

const wf_bench_section wf_bench_routes = {"routes", "server CPU and reply size a route, in batches over TCP", run,
                                          false};
