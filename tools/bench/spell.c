#include "tools/bench/spell.h"

#include <inttypes.h>
#include <math.h>

enum { PATIENCE_SECONDS = 60 };

double wf_series_median(wf_series series)
{
    wf_bench_sort(series.values, WF_SPELLS);
    return series.values[WF_SPELLS / 2];
}

void wf_series_judge(const char *what, wf_series ratios, double target, bool is_ceiling)
{
    wf_bench_sort(ratios.values, WF_SPELLS);
    const double median = wf_series_median(ratios);
    wf_bench_report(what, "%.2f (%.2f to %.2f); target at %s %.2f: %s", median, ratios.values[0],
                    ratios.values[WF_SPELLS - 1], is_ceiling ? "most" : "least", target,
                    (is_ceiling ? median <= target : median >= target) ? "met" : "MISSED");
}

static wf_status check_tally(wf_bench *bench, const wf_load_tally *tally)
{
    if (tally->code_count > 0)
        return wf_fail(&bench->error, WF_INTERNAL, "under load, %" PRIu64 " replies were %s", tally->codes[0].count,
                       tally->codes[0].name);
    if (tally->timeouts + tally->lost > 0)
        return wf_fail(&bench->error, WF_INTERNAL, "under load, %" PRIu64 " requests got no reply",
                       tally->timeouts + tally->lost);
    return WF_OK;
}

wf_status wf_spell_run(wf_bench *bench, wf_spell spell, wf_spell_result *result)
{
    wf_wire_target target;
    WF_TRY(wf_wire_find(spell.url, PATIENCE_SECONDS, &target, &bench->error));
    const double unit = bench->options.spell_ms * 1e-3;
    const wf_load_plan plan = {.targets = &target,
                               .target_count = 1,
                               .script = spell.script,
                               .rate = spell.rate,
                               .warm_up = spell.warm_up * unit,
                               .seconds = spell.length * unit,
                               .timeout = PATIENCE_SECONDS,
                               .connections = spell.connections,
                               .outstanding = spell.outstanding};
    wf_load_tally tally;
    const double own_before = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID), before = wf_clock_seconds(spell.cpu_clock);
    WF_TRY(wf_load_drive(&plan, &tally, &bench->error));
    const double own = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - own_before;
    const double theirs =
        wf_clock_seconds(spell.cpu_clock) - before - (spell.cpu_clock == CLOCK_PROCESS_CPUTIME_ID ? own : 0);
    const double served = fmax((double)tally.accepted_ever, 1);
    *result = (wf_spell_result){.rate = tally.achieved,
                                .refused_share = (double)(tally.busy + tally.unsent) / fmax((double)tally.offered, 1),
                                .reply_bytes = tally.reply_bytes / fmax((double)tally.accepted, 1),
                                .p50 = wf_spread_rank(&tally.latency, 0.5),
                                .p99 = tally.accepted ? wf_spread_rank(&tally.latency, 0.99) : (double)INFINITY,
                                .lateness = wf_spread_rank(&tally.lateness, 0.99),
                                .server_cpu = theirs / served,
                                .generator_cpu = own / served};
    return check_tally(bench, &tally);
}
