/* Turns an agent's sizes into Recast's cells and notches. */
#ifndef WF_DATA_IMPORT_BAKE_SCALE_H
#define WF_DATA_IMPORT_BAKE_SCALE_H

#include "data/import/bake/bake.h"
#include "data/import/bake/recast.h"

typedef struct wf_bake_scale {
    wf_bake_settings settings; /* with `cell` filled in */
    wf_recast_agent agent;
    double notch;
    double gradient;         /* of the steepest slope that the agent can walk */
    double sampled_gradient; /* of the steepest that Recast can tell from a flight of steps too high to climb */
} wf_bake_scale;

wf_status wf_bake_scale_choose(const wf_bake_settings *settings, wf_bake_scale *scale, wf_error *error);

#endif
