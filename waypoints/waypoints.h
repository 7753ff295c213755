/* Graph ground: its only floor is its waypoints. Each is an area of its own, for roads are not walks. */
#ifndef WF_WAYPOINTS_WAYPOINTS_H
#define WF_WAYPOINTS_WAYPOINTS_H

#include "core/ground.h"

#define WF_WAYPOINTS_MAX (1U << 20)

/* Copies the points, of which there may be none. With 2 `axes` every z counts as 0. Points at one position are one
 * piece of floor; pieces and areas are numbered alike, in an order of the ground's own. Fails with WF_BAD_REQUEST for
 * a point that is not finite or for other `axes` than 2 and 3, WF_TOO_LARGE or WF_NO_MEMORY. */
wf_status wf_waypoints_create(const wf_point *points, size_t count, uint32_t axes, wf_ground **ground);

#endif
