#include <math.h>

#include "tools/bench/realm.h"

enum { MOST_SIDE = 100, REACH_SECONDS = 60 };

static wf_status check_cost(wf_realm *realm, const char *question, double cost, double routed)
{
    if (fabs(cost - routed) <= 1e-3 + 1e-5 * routed)
        return WF_OK;
    return wf_fail(&realm->bench.error, WF_INTERNAL, "costs disagree: the %s says %.4f, the route %.4f", question, cost,
                   routed);
}

/* The routes are the cheapest there are to ask for: only the ends of each walk. */
static wf_status time_matrix(wf_realm *realm, const wf_realm_traveller *who, uint32_t side)
{
    wf_position from[MOST_SIDE], to[MOST_SIDE];
    double costs[MOST_SIDE * MOST_SIDE];
    for (uint32_t i = 0; i < side; i++) {
        from[i] = wf_realm_anywhere(realm);
        to[i] = wf_realm_anywhere(realm);
    }
    const double began = wf_thread_seconds();
    WF_TRY(wf_matrix(realm->planner, from, side, to, side, &who->options, costs, &realm->bench.error));
    const double filled = wf_thread_seconds();
    for (uint32_t i = 0; i < side * side; i++) {
        const wf_trip *trip = NULL;
        WF_TRY(wf_route(realm->planner, &from[i / side], &to[i % side], &who->options, &trip, &realm->bench.error));
        WF_TRY(check_cost(realm, "matrix", costs[i], trip->cost));
    }
    const double routes = wf_thread_seconds() - filled;
    wf_bench_report("  matrix", "%.2f ms (%u by %u)", (filled - began) * 1e3, side, side);
    wf_bench_report("  its routes, one by one", "%.2f ms (costs agree)", routes * 1e3);
    wf_bench_report("  ratio", "%.1f times", routes / (filled - began));
    return WF_OK;
}

static bool count_visit(void *context, wf_reached_type type, const char *name, double cost)
{
    (void)type, (void)name, (void)cost;
    ++*(uint32_t *)context;
    return true;
}

static wf_status time_sweeps(wf_realm *realm, const wf_realm_traveller *who, uint32_t count)
{
    wf_error *error = &realm->bench.error;
    wf_route_options limited = who->options;
    limited.max_cost = REACH_SECONDS;
    double nearest = 0, reach = 0;
    uint32_t visits = 0;
    for (uint32_t i = 0; i < count; i++) {
        const wf_position from = wf_realm_anywhere(realm);
        const wf_trip *trip = NULL;
        const double began = wf_thread_seconds();
        WF_TRY(wf_nearest(realm->planner, &from, "bank", NULL, 0, &who->options, &trip, error));
        const double found = wf_thread_seconds();
        WF_TRY(wf_reach(realm->planner, &from, &limited, count_visit, &visits, error));
        reach += wf_thread_seconds() - found;
        nearest += found - began;
    }
    wf_bench_report("  nearest", "%.1f us (of %d places)", nearest / count * 1e6, WF_REALM_BANKS);
    wf_bench_report("  reach", "%.1f us (%.0f zones and places within %d s)", reach / count * 1e6,
                    (double)visits / count, REACH_SECONDS);
    return WF_OK;
}

static wf_status measure(wf_realm *realm)
{
    const uint32_t side = (uint32_t)fmin(MOST_SIDE, ceil(sqrt(realm->bench.options.routes)));
    WF_TRY(wf_realm_open(realm));
    static const struct {
        const char *what;
        bool stored;
        double budget;
        uint32_t share; /* of the matrix's side, since routes under a budget are slow to compare with */
    } kinds[] = {{"a stored traveller", true, WF_UNSET, 1},
                 {"a stranger", false, WF_UNSET, 1},
                 {"a stored traveller with the price of one spell", true, 250, 4}};
    for (size_t i = 0; i < WF_COUNT_OF(kinds); i++) {
        wf_realm_traveller who;
        wf_realm_choose(realm, kinds[i].stored, &who);
        who.traveller.budget = kinds[i].budget;
        who.options.path = WF_PATH_ENDS;
        printf("  %s\n", kinds[i].what);
        WF_TRY(time_matrix(realm, &who, (side + kinds[i].share - 1) / kinds[i].share));
        WF_TRY(time_sweeps(realm, &who, side));
    }
    return WF_OK;
}

static wf_status run(wf_bench *bench)
{
    return wf_realm_measure(bench, "realm", bench->options.zones, measure);
}

const wf_bench_section wf_bench_many = {"many", "library CPU a matrix, nearest and reach", run, false};
