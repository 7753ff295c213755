/* A generated world in which travellers differ: it has conditions, fares, hubs, casts, places and stored travellers.
 * It is built by the wayfare command, and asked through the library. */
#ifndef WF_BENCH_REALM_H
#define WF_BENCH_REALM_H

#include "tools/bench/bench.h"
#include "tools/bench/landscape.h"

enum { WF_REALM_MAPS = 48, WF_REALM_LINKS_A_ZONE = 10, WF_REALM_BANKS = 300 /* places tagged "bank" */ };

typedef struct wf_zone_name {
    char text[16];
} wf_zone_name;

typedef struct wf_realm {
    wf_bench bench; /* its file and its error */
    uint32_t zone_count;
    wf_zone_name *names;
    wf_landscape maps[WF_REALM_MAPS]; /* zones take them in turn, but each has its own link ends */
    wf_dice dice;
    wf_world *world;
    wf_planner *planner;
} wf_realm;

typedef wf_status wf_realm_fn(wf_realm *realm);

/* Builds a realm in the work folder's subfolder `name`, and hands it to `measure`, not yet open. */
wf_status wf_realm_measure(wf_bench *bench, const char *name, uint32_t zone_count, wf_realm_fn *measure);
wf_status wf_realm_open(wf_realm *realm);

/* On a zone's largest connected floor. */
wf_position wf_realm_position(wf_realm *realm, uint32_t zone);
wf_position wf_realm_anywhere(wf_realm *realm);

/* ---- realm_tables.c ---- */

wf_status wf_realm_write(wf_realm *realm, const char *folder);

/* ---- realm_routes.c ---- */

typedef struct wf_realm_traveller {
    wf_traveller traveller;
    wf_named_value attrs[2];
    wf_route_options options; /* for this traveller, who must not move in memory */
} wf_realm_traveller;

/* The stored veteran, or a random stranger. */
void wf_realm_choose(wf_realm *realm, bool stored, wf_realm_traveller *who);

/* Reports the CPU time of a route for each kind of traveller. `count` is for the quickest kind. */
wf_status wf_realm_time_routes(wf_realm *realm, uint32_t count);

static inline double wf_thread_seconds(void)
{
    return wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

#endif
