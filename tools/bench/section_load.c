/* The server under load, beside its targets. docs/performance.md gives the method. */
#include <math.h>

#include "core/jobs.h"
#include "service/ops/json.h"
#include "tools/bench/ask.h"
#include "tools/bench/echo.h"
#include "tools/bench/output.h"
#include "tools/bench/spell.h"

enum { CONNECTIONS = 4, DEEP_WINDOW = 512, NO_WINDOW = 1000000, UNLOADED_RATE = 1000 };

typedef struct rig {
    wf_bench *bench;
    wf_script singles, batches, edits;
    wf_echo *echo;
    wf_served one_thread, two_threads; /* the second serves a copy, and takes edits */
} rig;

static wf_spell spell_on(const wf_served *server, const wf_script *script, uint32_t connections, uint32_t outstanding)
{
    return (wf_spell){server->url, server->cpu_clock, script, connections, outstanding, .warm_up = 0.2, .length = 1};
}

/* Each turn has pairs of its own, so that none is met again while it is in the cache. */
static wf_status time_planner(wf_bench *bench, wf_planner *planner, size_t turn, double *seconds)
{
    const wf_pairs *pairs = &bench->anywhere.routed;
    const wf_zone_def *zones = bench->imported.blueprint.zones.items;
    const size_t count = pairs->count / WF_SPELLS + 1;
    const double before = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    for (size_t i = 0; i < count; i++) {
        const wf_pair pair = pairs->items[(turn * count + i) % pairs->count];
        const wf_position from = {zones[pair.from.zone].name, 2, pair.from.at};
        const wf_position to = {zones[pair.to.zone].name, 2, pair.to.at};
        const wf_trip *trip;
        WF_TRY(wf_route(planner, &from, &to, NULL, &trip, &bench->error));
    }
    *seconds = (wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - before) / (double)count;
    return WF_OK;
}

/* Asking every question also warms the server. */
static wf_status start_echo(rig *self)
{
    wf_bench *bench = self->bench;
    wf_answers answers;
    const wf_status status = wf_bench_ask(bench, (wf_question){.op = "route"}, &bench->anywhere.routed, true, &answers);
    wf_answers_free(&answers);
    WF_TRY(status);
    wf_bench_report("a request and its reply", "%zu and %.0f bytes",
                    self->singles.bytes.count / self->singles.ends.count, answers.bytes);
    return wf_echo_start((size_t)answers.bytes, &self->echo, &bench->error);
}

/* The generator, the messages and the planner share the cores, so their times add up. */
static double allowed_rate(const wf_spell_result *echo, double planner_cpu)
{
    return fmin(echo->rate, wf_thread_count(0) / (echo->server_cpu + echo->generator_cpu + planner_cpu));
}

static void report_rate(const char *what, const wf_spell_result *results)
{
    wf_series rate, server, generator;
    for (int i = 0; i < WF_SPELLS; i++) {
        rate.values[i] = results[i].rate;
        server.values[i] = results[i].server_cpu;
        generator.values[i] = results[i].generator_cpu;
    }
    wf_bench_report(what, "%.0f a second; CPU %.1f us each, and the generator's %.1f", wf_series_median(rate),
                    wf_series_median(server) * 1e6, wf_series_median(generator) * 1e6);
}

/* A shared machine drifts, so the planner is timed anew in each turn. */
static wf_status compare_singles(rig *self, wf_planner *planner, uint32_t connections, uint32_t each)
{
    const wf_spell ours = spell_on(&self->bench->server, &self->singles, connections, connections * each);
    wf_spell bare = ours;
    bare.url = wf_echo_url(self->echo);
    bare.cpu_clock = CLOCK_PROCESS_CPUTIME_ID;
    wf_spell_result echoed[WF_SPELLS], served[WF_SPELLS];
    wf_series planning, allowed, share;
    for (int i = 0; i < WF_SPELLS; i++) {
        WF_TRY(wf_spell_run(self->bench, bare, &echoed[i]));
        WF_TRY(time_planner(self->bench, planner, (size_t)i, &planning.values[i]));
        WF_TRY(wf_spell_run(self->bench, ours, &served[i]));
        allowed.values[i] = allowed_rate(&echoed[i], planning.values[i]);
        share.values[i] = served[i].rate / fmax(allowed.values[i], 1);
    }
    wf_bench_report("single requests", "%u connections with %u under way on each", connections, each);
    report_rate("  a bare nng echo", echoed);
    wf_bench_report("  the planner's own CPU", "%.1f us a route; %u cores", wf_series_median(planning) * 1e6,
                    wf_thread_count(0));
    wf_bench_report("  allowed by that and the planner", "%.0f a second", wf_series_median(allowed));
    report_rate("  Wayfare", served);
    wf_series_judge("  Wayfare over allowed", share, 0.7, false);
    return WF_OK;
}

static wf_status compare_all_singles(wf_bench *bench, wf_planner *planner, void *self)
{
    (void)bench;
    WF_TRY(compare_singles(self, planner, 16, 1));
    return compare_singles(self, planner, CONNECTIONS, 16);
}

static wf_status compare_threads(rig *self)
{
    wf_bench *bench = self->bench;
    char copy[PATH_MAX];
    WF_TRY(wf_output_path(copy, bench->options.work, "loaded.db", &bench->error));
    WF_TRY(wf_backup(bench->world_file, copy, &bench->error));
    self->one_thread.threads = "1";
    self->two_threads.threads = "2";
    WF_TRY(wf_served_start(bench->options.program, bench->world_file, false, &self->one_thread, &bench->error));
    WF_TRY(wf_served_start(bench->options.program, copy, true, &self->two_threads, &bench->error));
    wf_spell alone = spell_on(&self->one_thread, &self->batches, CONNECTIONS, CONNECTIONS);
    wf_spell paired = spell_on(&self->two_threads, &self->batches, CONNECTIONS, CONNECTIONS);
    alone.length = paired.length = 2; /* so that one batch more or less counts for little */
    wf_spell_result one[WF_SPELLS], two[WF_SPELLS];
    wf_series gain;
    for (int i = 0; i < WF_SPELLS; i++) {
        WF_TRY(wf_spell_run(bench, alone, &one[i]));
        WF_TRY(wf_spell_run(bench, paired, &two[i]));
        gain.values[i] = two[i].rate / fmax(one[i].rate, 1);
    }
    wf_bench_report("batches", "of %u routes, %d under way", self->batches.batch, CONNECTIONS);
    report_rate("  one thread", one);
    report_rate("  two threads", two);
    wf_series_judge("  two threads over one", gain, 1.8, false);
    return WF_OK;
}

static void report_latency(const char *what, const wf_spell_result *results)
{
    wf_series p50, p99, refused, lateness;
    for (int i = 0; i < WF_SPELLS; i++) {
        p50.values[i] = results[i].p50;
        p99.values[i] = results[i].p99;
        refused.values[i] = results[i].refused_share;
        lateness.values[i] = results[i].lateness;
    }
    wf_bench_report(what, "median %.0f us, p99 %.0f; %.1f%% refused; p99 of sending late %.0f",
                    wf_series_median(p50) * 1e6, wf_series_median(p99) * 1e6, wf_series_median(refused) * 100,
                    wf_series_median(lateness) * 1e6);
}

static wf_status offer_rate(rig *self, double rate, double warm_up, double length, wf_spell_result *result)
{
    wf_spell spell = spell_on(&self->bench->server, &self->singles, CONNECTIONS, NO_WINDOW);
    spell.rate = fmax(rate, 1);
    spell.warm_up = warm_up;
    spell.length = length;
    return wf_spell_run(self->bench, spell, result);
}

static wf_status compare_loads(rig *self)
{
    wf_spell_result full[WF_SPELLS], idle[WF_SPELLS], half[WF_SPELLS], twice[WF_SPELLS];
    wf_series rates, growth, kept;
    for (int i = 0; i < WF_SPELLS; i++) {
        WF_TRY(wf_spell_run(self->bench, spell_on(&self->bench->server, &self->singles, CONNECTIONS, DEEP_WINDOW),
                            &full[i]));
        rates.values[i] = full[i].rate;
    }
    const double capacity = fmax(wf_series_median(rates), 1);
    for (int i = 0; i < WF_SPELLS; i++) {
        WF_TRY(offer_rate(self, UNLOADED_RATE, 0.6, 2, &idle[i]));
        WF_TRY(offer_rate(self, capacity / 2, 0.2, 1, &half[i]));
        WF_TRY(offer_rate(self, capacity * 2, 2, 2, &twice[i]));
        growth.values[i] = twice[i].p99 / idle[i].p99;
        kept.values[i] = twice[i].rate;
    }
    report_rate("capacity for single requests", full);
    report_latency("  unloaded, at 1,000 a second", idle);
    report_latency("  at half of capacity", half);
    report_latency("  at twice capacity", twice);
    wf_bench_report("  accepted at twice capacity", "%.0f a second, or %.0f%% of it", wf_series_median(kept),
                    wf_series_median(kept) / capacity * 100);
    wf_series_judge("  p99 at twice capacity over unloaded", growth, 10, true);
    return WF_OK;
}

/* Takes the change over. */
static wf_status add_edit(rig *self, bool durable, json_t *change)
{
    wf_error *error = &self->bench->error;
    json_t *request = json_pack("{ss sb s[o]}", "op", "edit", "durable", durable, "changes", change);
    wf_bytes packed = {0};
    wf_status status = request ? wf_json_to_msgpack(request, &packed, error) : wf_fail_memory(error);
    if (status == WF_OK)
        status = wf_script_add(&self->edits, &packed, error);
    json_decref(request);
    wf_array_free(&packed);
    return status;
}

/* A spell may end with its rock standing, so each has its own. */
static wf_status measure_edits(rig *self, const char *what, bool durable)
{
    const wf_pairs *pairs = &self->bench->anywhere.routed;
    wf_series rates;
    for (size_t i = 0; i < WF_SPELLS; i++) {
        const wf_site site = pairs->items[i % pairs->count].to;
        const char name[] = {durable ? 'd' : 'n', (char)('0' + i), '\0'};
        wf_script_free(&self->edits);
        WF_TRY(add_edit(self, durable,
                        json_pack("{ss ss ss s[ff] si}", "do", "block", "name", name, "zone",
                                  self->bench->imported.blueprint.zones.items[site.zone].name, "at", site.at.x,
                                  site.at.y, "radius", 2)));
        WF_TRY(add_edit(self, durable, json_pack("{ss ss}", "do", "unblock", "name", name)));
        wf_spell spell = spell_on(&self->two_threads, &self->edits, 1, 1);
        spell.url = self->two_threads.admin_url;
        spell.length = 0.5;
        wf_spell_result result;
        WF_TRY(wf_spell_run(self->bench, spell, &result));
        rates.values[i] = result.rate;
    }
    wf_bench_report(what, "%.0f a second", wf_series_median(rates));
    return WF_OK;
}

static wf_status measure_all(rig *self)
{
    wf_bench *bench = self->bench;
    double resting = 0, peak = 0;
    WF_TRY(wf_process_bytes(bench->server.pid, "VmRSS:", &resting, &bench->error));
    WF_TRY(wf_bench_script_routes(bench, &bench->anywhere.routed, &self->singles));
    const size_t routes = self->singles.ends.count;
    WF_TRY(wf_script_in_batches(&self->singles, routes < WF_BENCH_BATCH ? (uint32_t)routes : WF_BENCH_BATCH,
                                &self->batches, &bench->error));
    WF_TRY(start_echo(self));
    WF_TRY(wf_bench_with_planner(bench, compare_all_singles, self));
    WF_TRY(compare_loads(self));
    WF_TRY(wf_served_peak_bytes(&bench->server, &peak, &bench->error));
    wf_bench_report("server's memory", "%.1f MB before, and %.1f at most", resting / 1e6, peak / 1e6);
    WF_TRY(compare_threads(self));
    WF_TRY(measure_edits(self, "edits one after another, durable", true));
    return measure_edits(self, "edits one after another, not durable", false);
}

static wf_status run(wf_bench *bench)
{
    WF_TRY(wf_bench_need_server(bench));
    rig self = {.bench = bench};
    const wf_status status = measure_all(&self);
    wf_echo_stop(self.echo);
    wf_served_stop(&self.one_thread);
    wf_served_stop(&self.two_threads);
    wf_script_free(&self.singles);
    wf_script_free(&self.batches);
    wf_script_free(&self.edits);
    return status;
}

const wf_bench_section wf_bench_load = {"load", "the server's throughput, and its latency under overload", run, false};
