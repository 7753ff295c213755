/* The baseline: Dijkstra with a binary heap over every floor cell of every grid. It shares no search code with
 * the planner, so it checks the planner's costs too. */
#ifndef WF_BENCH_PLAIN_H
#define WF_BENCH_PLAIN_H

#include "hierarchy/world/blueprint.h"
#include "tools/bench/random.h"

typedef struct wf_plain wf_plain;

/* Borrows the blueprint. Destroy it even after a failure. */
wf_status wf_plain_create(const wf_blueprint *blueprint, wf_plain **made, wf_error *error);
void wf_plain_destroy(wf_plain *plain);

/* False if it left out links that do not join two grids, so that there may be cheaper routes than it finds. */
bool wf_plain_is_whole(const wf_plain *plain);

size_t wf_plain_cell_count(const wf_plain *plain);

/* False if the zone has no floor cells. */
bool wf_plain_random_cell(const wf_plain *plain, uint32_t zone, wf_dice *dice, wf_site *site);

/* Gives INFINITY where there is no route. The search's CPU time, without clearing its memory, is added to
 * `cpu_seconds`. */
wf_status wf_plain_cost(wf_plain *plain, wf_site from, wf_site to, double *cost, double *cpu_seconds, wf_error *error);

#endif
