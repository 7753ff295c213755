/* A generated world of one navmesh zone, with questions about it, in a folder of its own. */
#ifndef WF_BENCH_VENUE_H
#define WF_BENCH_VENUE_H

#include "navmesh/mesh.h"
#include "tools/bench/bench.h"

typedef struct wf_venue {
    wf_bench bench; /* its `same_zone.routed` holds the questions */
    char folder[PATH_MAX];
    wf_mesh mesh; /* the polygons that the build will arrive at, with z up */
} wf_venue;

/* Each writes the source of a zone of about that many polygons, the city no fewer. Failures are told in
 * `venue->bench.error`. Free the venue either way. */
wf_status wf_venue_city(const wf_bench_options *options, const char *name, uint32_t polygons, wf_venue *venue);
wf_status wf_venue_tower(const wf_bench_options *options, const char *name, uint32_t polygons, wf_venue *venue);

/* Builds the world and starts its server. */
wf_status wf_venue_serve(wf_venue *venue);

/* Frees the venue. Gives `status`, with its message passed on to `owner`. */
wf_status wf_venue_close(wf_venue *venue, wf_status status, wf_bench *owner);

#endif
