/* A trip, with the memory for its legs and points. A zeroed store is empty and ready. */
#ifndef WF_PLAN_STORE_H
#define WF_PLAN_STORE_H

#include "core/answers.h"

void wf_store_clear(wf_trip_store *store);
void wf_store_free(wf_trip_store *store);
void wf_store_swap(wf_trip_store *a, wf_trip_store *b);

/* Adds a leg to the totals, of which `penalty` is cost but not time. Its points are the last in `points`. */
wf_status wf_store_add(wf_trip_store *store, const wf_leg *leg, double penalty);

/* Adds a finished walk, whose points are the last from `first` on, unless it has no length. `zone` is any position
 * in its zone. */
wf_status wf_store_add_walk(wf_trip_store *store, wf_position zone, const wf_walk *walk, size_t first, double seconds,
                            size_t searched_count);

/* Makes the trip ready to be read, once its points have stopped moving. */
const wf_trip *wf_store_seal(wf_trip_store *store, uint64_t revision);

#endif
