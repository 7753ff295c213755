/* Finding units for skills and targeting. */
#ifndef WF_CROWD_FINDING_H
#define WF_CROWD_FINDING_H

#include "crowd/crowd.h"

/* As wf_find_query. No two of these points and the map's corners are more than 24,576 cells apart along an axis. */
typedef struct wf_finding {
    wf_find_shape shape;
    wf_vector at, to; /* a cone's differ */
    wf_fixed radius;
    uint32_t half_angle; /* up to WF_TURN / 2 */
    uint64_t teams;
} wf_finding;

/* Returns how many there are, and writes the ids of the first `room`. */
size_t wf_find_units(const wf_crowd *crowd, const wf_finding *finding, uint32_t *ids, size_t room);

#endif
