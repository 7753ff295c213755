/* A realm's travellers, and the time that their routes take. */
#include "tools/bench/realm.h"

void wf_realm_choose(wf_realm *realm, bool stored, wf_realm_traveller *who)
{
    *who = (wf_realm_traveller){WF_TRAVELLER_INIT, {{"level", 0}, {"magic", 0}}, WF_ROUTE_OPTIONS_INIT};
    who->options.traveller = &who->traveller;
    who->traveller.base = stored ? "veteran" : NULL;
    for (size_t i = 0; i < WF_COUNT_OF(who->attrs) && !stored; i++) {
        who->attrs[i].value = wf_dice_between(&realm->dice, 30, 99);
        who->traveller.attrs = (wf_value_list){who->attrs, i + 1};
    }
}

typedef struct trial {
    const char *what;
    bool stored, binding;
    uint32_t share; /* it is timed on one in this many of the routes */
} trial;

static wf_status time_routes(wf_realm *realm, trial kind, uint32_t count)
{
    enum { MOST_DRAWS_A_ROUTE = 20 };
    double seconds = 0;
    uint32_t timed = 0;
    for (uint32_t draw = 0; timed < count && draw < MOST_DRAWS_A_ROUTE * count; draw++) {
        const wf_position from = wf_realm_anywhere(realm), to = wf_realm_anywhere(realm);
        const wf_trip *trip = NULL;
        wf_realm_traveller who;
        wf_realm_choose(realm, kind.stored, &who);
        if (kind.binding) {
            WF_TRY(wf_route(realm->planner, &from, &to, &who.options, &trip, &realm->bench.error));
            if (trip->price == 0)
                continue;
            const int64_t half = trip->price / 2;
            who.traveller.budget = (double)half;
        }
        const double began = wf_thread_seconds();
        WF_TRY(wf_route(realm->planner, &from, &to, &who.options, &trip, &realm->bench.error));
        seconds += wf_thread_seconds() - began;
        if (kind.binding && (double)trip->price > who.traveller.budget)
            return wf_fail(&realm->bench.error, WF_INTERNAL, "a route is over its budget");
        timed++;
    }
    if (timed > 0)
        wf_bench_report(kind.what, "%.1f us (%u routes)", seconds / timed * 1e6, timed);
    return WF_OK;
}

wf_status wf_realm_time_routes(wf_realm *realm, uint32_t count)
{
    static const trial kinds[] = {{"a stored traveller", true, false, 1},
                                  {"a new stranger each time", false, false, 5},
                                  {"a stranger with half the best route's price", false, true, 50}};
    for (size_t i = 0; i < WF_COUNT_OF(kinds); i++)
        WF_TRY(time_routes(realm, kinds[i], (count + kinds[i].share - 1) / kinds[i].share));
    return WF_OK;
}
