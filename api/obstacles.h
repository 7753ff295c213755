/* Checks a request's obstacles, and puts them in the traveller's way. */
#ifndef WF_API_OBSTACLES_H
#define WF_API_OBSTACLES_H

#include "hierarchy/plan/planner.h"

enum { WF_MAX_OBSTACLES = 4096 };

/* Once the question has begun. Those that name no zone are in that of the starts, which must then agree. */
wf_status wf_place_obstacles(wf_planner *planner, const wf_route_options *options, const wf_halt *starts,
                             size_t start_count, wf_error *error);

#endif
