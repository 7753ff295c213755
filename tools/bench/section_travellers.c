#include "tools/bench/realm.h"

static wf_status measure(wf_realm *realm)
{
    WF_TRY(wf_realm_open(realm));
    return wf_realm_time_routes(realm, realm->bench.options.routes);
}

static wf_status run(wf_bench *bench)
{
    return wf_realm_measure(bench, "realm", bench->options.zones, measure);
}

const wf_bench_section wf_bench_travellers = {"travellers", "library CPU a route, with conditions, hubs and casts", run,
                                              false};
