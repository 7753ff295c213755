/* Short spells of load, whose medians stand up to a machine that has other work. */
#ifndef WF_BENCH_SPELL_H
#define WF_BENCH_SPELL_H

#include "tools/bench/bench.h"
#include "tools/load/drive.h"

enum { WF_SPELLS = 5 };

/* One figure from each spell. */
typedef struct wf_series {
    double values[WF_SPELLS];
} wf_series;

double wf_series_median(wf_series series);

/* Reports the median and the range of ratios, and whether the median meets the target. */
void wf_series_judge(const char *what, wf_series ratios, double target, bool is_ceiling);

typedef struct wf_spell {
    const char *url;
    clockid_t cpu_clock; /* the server's; this process's for one in its threads */
    const wf_script *script;
    uint32_t connections, outstanding;
    double rate;            /* 0 for as fast as replies come */
    double warm_up, length; /* in units of the option spell_ms */
} wf_spell;

typedef struct wf_spell_result {
    double rate, refused_share, reply_bytes;
    double p50, p99, lateness;        /* seconds */
    double server_cpu, generator_cpu; /* seconds for each accepted request */
} wf_spell_result;

/* Any failure but `busy` is the benchmark's too. */
wf_status wf_spell_run(wf_bench *bench, wf_spell spell, wf_spell_result *result);

#endif
