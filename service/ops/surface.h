/* What the operations about a zone's floor pack alike. */
#ifndef WF_OPS_SURFACE_H
#define WF_OPS_SURFACE_H

#include "service/ops/pack.h"

/* A map of the point's terrain. */
void wf_pack_terrain(wf_packer *reply, const wf_floor_point *point);

#endif
