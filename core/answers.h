/* What lies behind a trip and an explanation. Planners and clients both make them, and the same functions read them. */
#ifndef WF_CORE_ANSWERS_H
#define WF_CORE_ANSWERS_H

#include "core/ground.h"

typedef struct wf_trip_store {
    wf_trip trip; /* first, so that a trip leads back to its legs */
    WF_ARRAY(wf_leg) legs;
    wf_points points;   /* of each leg in turn */
    wf_points searched; /* likewise */
    size_t hops;
    const struct wf_trip_store *alternatives; /* borrowed; `trip` says how many */
} wf_trip_store;

typedef struct wf_reasons {
    wf_explanation explanation; /* first, so that it leads back to the list */
    WF_ARRAY(wf_reason) list;
} wf_reasons;

#endif
