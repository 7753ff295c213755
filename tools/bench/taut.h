/* The true shortest way over a map's floor, taken as continuous: A* over the corners of its walls. The way may touch
 * walls, but not slip between two that touch each other. */
#ifndef WF_BENCH_TAUT_H
#define WF_BENCH_TAUT_H

#include "tools/bench/landscape.h"

typedef struct wf_taut wf_taut;

/* Borrows the map. NULL when memory runs out. */
wf_taut *wf_taut_create(const wf_landscape *map);
void wf_taut_destroy(wf_taut *taut);

/* Between the centres of two floor pixels. INFINITY if there is no way, and NAN when memory runs out. */
double wf_taut_length(wf_taut *taut, uint32_t from, uint32_t to);

#endif
