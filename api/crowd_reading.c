/* What a crowd is asked. */
#include <math.h>
#include <string.h>

#include "api/crowd.h"
#include "api/sized.h"
#include "core/error.h"
#include "crowd/finding.h"
#include "crowd/ways.h"

static const wf_unit_state STATE_OF_GAIT[] = {[WF_GAIT_STOPPED] = WF_UNIT_STOPPED,
                                              [WF_GAIT_WALKING] = WF_UNIT_WALKING,
                                              [WF_GAIT_WAITING] = WF_UNIT_WAITING,
                                              [WF_GAIT_GIVING_WAY] = WF_UNIT_GIVING_WAY,
                                              [WF_GAIT_ARRIVED] = WF_UNIT_ARRIVED};

wf_status wf_crowd_get_unit(const wf_crowd *crowd, wf_unit_id unit, wf_unit_info *info, wf_error *error)
{
    uint32_t slot;
    WF_TRY(wf_crowd_check_call(crowd, info, error));
    WF_TRY(wf_crowd_find_slot(crowd, unit, &slot, error));
    const wf_crowd_frame *frame = crowd->roster->frame;
    const wf_unit *found = &crowd->units[slot];
    const double hz = crowd->def.tick_hz;
    const wf_unit_info ours = {
        .size = sizeof ours,
        .at = {wf_crowd_coordinate(frame, 0, found->at.x), wf_crowd_coordinate(frame, 1, found->at.y)},
        .velocity = {wf_crowd_length(frame, found->velocity.x) * hz, wf_crowd_length(frame, found->velocity.y) * hz},
        .goal = {wf_crowd_coordinate(frame, 0, found->goal.x), wf_crowd_coordinate(frame, 1, found->goal.y)},
        .radius = wf_crowd_length(frame, found->radius),
        .state = STATE_OF_GAIT[found->gait],
        .team = found->team};
    wf_sized_write(info, &ours);
    return WF_OK;
}

wf_status wf_crowd_get_path(const wf_crowd *crowd, wf_unit_id unit, wf_point *corners, size_t room, size_t *count,
                            wf_error *error)
{
    uint32_t slot;
    WF_TRY(wf_crowd_check_call(crowd, corners || !room ? count : NULL, error));
    WF_TRY(wf_crowd_find_slot(crowd, unit, &slot, error));
    /* The caller's own memory holds the crowd's smaller points first; they are widened from the last one back. */
    void *memory = corners;
    *count = crowd->units[slot].has_goal
                 ? wf_ways_ahead(crowd, slot, memory, room < UINT32_MAX ? (uint32_t)room : UINT32_MAX)
                 : 0;
    for (size_t i = *count < room ? *count : room; i-- > 0;) {
        wf_vector corner;
        memcpy(&corner, (const char *)memory + i * sizeof corner, sizeof corner);
        corners[i] = (wf_point){wf_crowd_coordinate(crowd->roster->frame, 0, corner.x),
                                wf_crowd_coordinate(crowd->roster->frame, 1, corner.y), 0};
    }
    return WF_OK;
}

static wf_status read_finding(const wf_crowd *crowd, const wf_find_query *query, wf_finding *finding, wf_error *error)
{
    *finding = (wf_finding){.shape = query->shape, .teams = query->teams};
    if ((unsigned)query->shape > WF_FIND_NEAREST)
        return wf_fail(error, WF_BAD_REQUEST, "there is no shape %d to find units in", (int)query->shape);
    WF_TRY(wf_crowd_read_point(crowd, "the point", query->at, &finding->at, error));
    if (query->shape == WF_FIND_BOX || query->shape == WF_FIND_CONE)
        WF_TRY(wf_crowd_read_point(crowd, "the second point", query->to, &finding->to, error));
    if (query->shape != WF_FIND_BOX)
        WF_TRY(wf_crowd_read_length(crowd->roster->frame, "a radius", query->radius, 0, INT32_MAX, &finding->radius,
                                    error));
    if (query->shape != WF_FIND_CONE)
        return WF_OK;
    if (finding->at.x == finding->to.x && finding->at.y == finding->to.y)
        return wf_fail(error, WF_BAD_REQUEST, "a cone has no direction unless its two points differ");
    if (!(query->half_angle >= 0 && query->half_angle <= 180))
        return wf_fail(error, WF_BAD_REQUEST, "a cone's half_angle must be from 0 to 180, not %g", query->half_angle);
    finding->half_angle = (uint32_t)round(query->half_angle / 360 * WF_TURN);
    return WF_OK;
}

wf_status wf_crowd_find(const wf_crowd *crowd, const wf_find_query *query, wf_unit_id *units, size_t room,
                        size_t *count, wf_error *error)
{
    wf_find_query chosen = WF_FIND_QUERY_INIT;
    wf_finding finding;
    WF_TRY(wf_crowd_check_call(crowd, query && (units || !room) ? count : NULL, error));
    WF_TRY(wf_sized_read(&chosen, query, error));
    WF_TRY(read_finding(crowd, &chosen, &finding, error));
    *count = wf_find_units(crowd, &finding, units, room);
    return WF_OK;
}
