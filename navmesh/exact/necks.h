/* Necks: straight lines over the floor, from wall to wall, that are too short for a walker to cross. */
#ifndef WF_NAVMESH_EXACT_NECKS_H
#define WF_NAVMESH_EXACT_NECKS_H

#include "navmesh/exact/walls.h"

/* A bit for each neck of a face that has the whole of this side before it, or after it. */
typedef struct wf_banks {
    uint32_t before, after;
    bool at_wall; /* the side starts at one */
} wf_banks;

static inline bool wf_neck_between(wf_banks one, wf_banks other)
{
    return (one.before & other.after) || (one.after & other.before);
}

/* Fills in the banks of each side, for necks narrower than `width` that start at the face's own corners. Others that
 * cross the face are not found. */
void wf_find_necks(wf_spread *spread, uint32_t face, double width, wf_banks *banks);

/* Whether a straight step crosses a passage between these walls at its narrowest, where it is under `width`. */
bool wf_step_crosses_neck(const wf_navmesh *mesh, const wf_ids *walls, wf_xy from, wf_xy to, double width);

#endif
