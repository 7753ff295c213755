/* A zone's floor as one traveller finds it. */
#ifndef WF_API_OUTLOOK_H
#define WF_API_OUTLOOK_H

#include "api/asking.h"

typedef struct wf_outlook {
    const wf_ground *ground;
    wf_ground_scratch scratch;
    wf_walker walker; /* its lists are the planner's */
} wf_outlook;

/* Begins a question. `visit` says whether the caller gave somewhere for the answer to go. */
wf_status wf_look_at_zone(wf_planner *planner, const char *name, const wf_traveller *traveller, bool visit,
                          wf_outlook *view, wf_error *error);

#endif
