/* When a traveller passes each point of a trip. */
#ifndef WF_PLAN_TIMETABLE_H
#define WF_PLAN_TIMETABLE_H

#include "hierarchy/plan/planner.h"

/* Gives the legs of the planner's sealed trip their times. The question was `timed`. Unless the shape wanted is
 * WF_PATH_CELLS, a point is kept only where the direction, the slope or the pace changes. */
wf_status wf_time_trip(wf_planner *planner, wf_path_shape shape);

#endif
