/* A ground is a map with a zone's settings. Zones that agree in both share one. */
#ifndef WF_STORE_GROUNDS_H
#define WF_STORE_GROUNDS_H

#include "core/jobs.h"
#include "core/names.h"
#include "tables/source.h"

/* A zeroed one is ready. */
typedef struct wf_ground_plans {
    WF_ARRAY(wf_ground_plan) list;
    wf_names keys;
    wf_arena text;
} wf_ground_plans;

/* Sets the zone's `ground` from its map and settings. False when memory runs out. */
bool wf_ground_plans_add(wf_ground_plans *plans, wf_zone_row *row);

/* Gives the blueprint a ground for each plan, weighed by its terrains. After a failure `bad_map` is the map at
 * fault, or WF_NONE. */
wf_status wf_ground_plans_make(const wf_ground_plans *plans, const wf_maps *maps, uint32_t threads,
                               wf_progress progress, wf_blueprint *blueprint, uint32_t *bad_map, wf_error *error);

void wf_ground_plans_free(wf_ground_plans *plans);

#endif
