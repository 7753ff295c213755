/* Matches the nodes of a chart or a network with those of an older one, whose order a new index can then inherit. For
 * this folder alone. */
#ifndef WF_WORLD_HERITAGE_H
#define WF_WORLD_HERITAGE_H

#include "hierarchy/world/world.h"

/* Both give a zeroed one where there is nothing to inherit, or no memory for it. The caller frees `ranks`. */
wf_heritage wf_chart_heritage(const wf_sketch *sketch, const wf_chart *elder);
/* For the profile of this number. The world's zones begin with the elder's. */
wf_heritage wf_network_heritage(const wf_world *world, const wf_world *elder, size_t number);

#endif
