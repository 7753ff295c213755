/* The benchmarks. Each section is a file of its own, declared here and listed in main.c. */
#ifndef WF_BENCH_BENCH_H
#define WF_BENCH_BENCH_H

#include <limits.h>

#include "core/error.h"
#include "data/import/import.h"
#include "tools/bench/plain.h"
#include "tools/bench/process.h"

typedef struct wf_bench_options {
    const char *program; /* the wayfare command under test */
    const char *work;    /* a folder for what the run makes */
    const char *source;  /* NULL for a generated world */
    uint32_t seed, zones;
    uint32_t routes;     /* that the server is timed on */
    uint32_t checks;     /* that the plain search is timed on, and must agree with */
    uint32_t polygons;   /* of the navmeshes that Detour is run on */
    uint32_t large;      /* polygons of the very large navmesh */
    uint32_t most_zones; /* of the very large world */
    uint32_t side;       /* of the very large grid */
    uint32_t instances;
    uint32_t units;    /* of the largest crowd */
    uint32_t spell_ms; /* the length of the shortest spells of load */
} wf_bench_options;

typedef struct wf_pair {
    wf_site from, to;
} wf_pair;
typedef WF_ARRAY(wf_pair) wf_pairs;

/* Random pairs of floor cells. A refusal is quick, so only those with a route are timed. */
typedef struct wf_question_sample {
    wf_pairs routed, refused;
} wf_question_sample;

/* The world that sections share. Each part is made at first need. */
typedef struct wf_bench {
    wf_bench_options options;
    char source[PATH_MAX], world_file[PATH_MAX];
    const char *mesh_zone; /* if set, every question is about this navmesh, and nothing is imported */
    bool built;
    wf_usage build_usage;
    wf_source imported;
    wf_plain *plain;
    wf_question_sample anywhere, same_zone;
    wf_served server;
    wf_error error;
} wf_bench;

/* Each also does the work of the one before it. */
wf_status wf_bench_need_file(wf_bench *bench);
wf_status wf_bench_need_server(wf_bench *bench); /* with `imported`, `plain` and both samples */

/* Opens the built world in this process for the length of a call. */
typedef wf_status wf_bench_planning_fn(wf_bench *bench, wf_planner *planner, void *context);
wf_status wf_bench_with_planner(wf_bench *bench, wf_bench_planning_fn *use, void *context);

wf_status wf_bench_file_bytes(wf_bench *bench, double *bytes); /* once it is built */

void wf_bench_free(wf_bench *bench);

/* Gives freed memory back, since a child's peak starts from what its parent holds. */
void wf_bench_shrink(void);

/* Into rising order. */
void wf_bench_sort(double *numbers, size_t count);

/* One line of the report. */
void wf_bench_report(const char *what, const char *format, ...) WF_PRINTF(2, 3);

typedef struct wf_bench_section {
    const char *name, *title;
    wf_status (*run)(wf_bench *bench);
    bool slow; /* so run only when named */
} wf_bench_section;

extern const wf_bench_section wf_bench_build, wf_bench_routes, wf_bench_chains, wf_bench_latency, wf_bench_server,
    wf_bench_smooth, wf_bench_detour, wf_bench_scale, wf_bench_travellers, wf_bench_many, wf_bench_zones,
    wf_bench_algorithms, wf_bench_weighted, wf_bench_large, wf_bench_verify, wf_bench_instances, wf_bench_edits,
    wf_bench_crowds, wf_bench_load, wf_bench_follower;

#endif
