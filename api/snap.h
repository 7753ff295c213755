#ifndef WF_API_SNAP_H
#define WF_API_SNAP_H

#include "core/error.h"
#include "hierarchy/world/blueprint.h"

static inline wf_status wf_check_snap(double snap, wf_error *error)
{
    if (snap != WF_ZONE_SNAP && !(snap >= 0 && snap <= WF_MAX_SNAP))
        return wf_fail(error, WF_BAD_REQUEST, "snap must be from 0 to %g, not %g", WF_MAX_SNAP, snap);
    return WF_OK;
}

#endif
