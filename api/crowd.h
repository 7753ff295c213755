/* Between the zone's own numbers and a crowd's. */
#ifndef WF_API_CROWD_H
#define WF_API_CROWD_H

#include "crowd/roster.h"

/* How far past the map's edge a point may be, and a block's greatest radius; in cells. */
enum { WF_CROWD_MARGIN = 4096 };

typedef struct wf_crowd_frame {
    double origin[2]; /* the centre of the first cell */
    double cell_size;
} wf_crowd_frame;

/* Refuses NULL for the crowd, or for something else that the call needs. */
wf_status wf_crowd_check_call(const wf_crowd *crowd, const void *needed, wf_error *error);
wf_status wf_crowd_find_slot(const wf_crowd *crowd, wf_unit_id unit, uint32_t *slot, wf_error *error);

/* `what` names the value in a message. */
wf_status wf_crowd_read_point(const wf_crowd *crowd, const char *what, const double *point, wf_vector *vector,
                              wf_error *error);
wf_status wf_crowd_read_length(const wf_crowd_frame *frame, const char *what, double length, wf_fixed least,
                               wf_fixed most, wf_fixed *fixed, wf_error *error);

static inline double wf_crowd_length(const wf_crowd_frame *frame, wf_fixed length)
{
    return (double)length / WF_ONE * frame->cell_size;
}

static inline double wf_crowd_coordinate(const wf_crowd_frame *frame, int axis, wf_fixed coordinate)
{
    return frame->origin[axis] + wf_crowd_length(frame, coordinate - WF_ONE / 2);
}

#endif
