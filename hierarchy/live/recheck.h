/* Whether a route that was planned at an earlier revision can still be taken at its cost. In doubt, it cannot. */
#ifndef WF_LIVE_RECHECK_H
#define WF_LIVE_RECHECK_H

#include "hierarchy/world/profile.h"

/* `cause` is NULL where there is none. `name` is the world's, or the leg's. */
typedef struct wf_breach {
    const char *cause, *name;
} wf_breach;

/* The profile is of this snapshot, and the leg has been checked. */
wf_breach wf_recheck_leg(const wf_world *snapshot, const wf_profile *profile, uint64_t revision,
                         const wf_leg_outline *leg);

#endif
