/* A* cell by cell, for footings that are not plain. For this folder alone. */
#ifndef WF_GRID_WADE_H
#define WF_GRID_WADE_H

#include "grid/footing.h"

/* As `search` in core/ground.h. */
wf_status wf_grid_wade(const wf_footing *footing, wf_grid_memory *memory, wf_walk *walk);

#endif
