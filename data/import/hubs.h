/* Finds the hubs of links.csv that nobody can ride. */
#ifndef WF_IMPORT_HUBS_H
#define WF_IMPORT_HUBS_H

#include "data/import/findings.h"
#include "hierarchy/world/blueprint.h"

/* A zeroed one is ready. */
typedef struct wf_hubs {
    wf_names names;
    WF_ARRAY(struct wf_hub_tally) tallies;
} wf_hubs;

/* Takes any link. False when memory runs out. */
bool wf_hubs_add(wf_hubs *hubs, const wf_link_def *link, wf_where where);

void wf_hubs_report(const wf_hubs *hubs, wf_findings *findings);

void wf_hubs_free(wf_hubs *hubs);

#endif
