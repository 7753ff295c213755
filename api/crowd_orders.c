/* What a crowd is told to do. */
#include <math.h>

#include "api/crowd.h"
#include "api/sized.h"
#include "core/error.h"

static wf_status read_ignored(const wf_crowd *crowd, const wf_ignored *ignores, wf_unit *unit, wf_error *error)
{
    wf_set_halves(unit->ignored_teams, ignores->teams);
    for (int i = 0; i < WF_MAX_IGNORED_UNITS; i++) {
        /* One that has been removed does no harm, and a game need not keep track. */
        if (ignores->units[i] > crowd->roster->books->last_unit_id)
            return wf_fail(error, WF_UNKNOWN_NAME, "the crowd has no unit with id %u to ignore", ignores->units[i]);
        unit->ignored_ids[i] = ignores->units[i];
    }
    return WF_OK;
}

static wf_status read_pace(const wf_crowd *crowd, double speed, wf_fixed *pace, wf_error *error)
{
    const wf_crowd_frame *frame = crowd->roster->frame;
    const double hz = crowd->def.tick_hz, rounded = round(speed / hz / frame->cell_size * WF_ONE);
    if (rounded > WF_CROWD_MAX_STEP)
        return wf_fail(error, WF_TOO_LARGE, "a speed of %g is over %d cells a tick: at this tick_hz the most is %g",
                       speed, WF_CROWD_MAX_STEP / WF_ONE, wf_crowd_length(frame, WF_CROWD_MAX_STEP) * hz);
    if (!(speed == 0 || rounded >= 1))
        return wf_fail(error, WF_BAD_REQUEST, "a speed must be 0, or at least %g, not %g",
                       wf_crowd_length(frame, 1) * hz, speed);
    *pace = (wf_fixed)rounded;
    return WF_OK;
}

static wf_status refuse_overlap(const wf_crowd *crowd, wf_vector at, uint32_t other_slot, wf_error *error)
{
    const wf_crowd_frame *frame = crowd->roster->frame;
    const wf_unit *other = &crowd->units[other_slot];
    return wf_fail(error, WF_CONFLICT,
                   "a unit at (%g, %g) would overlap the one at (%g, %g), and neither ignores the other",
                   wf_crowd_coordinate(frame, 0, at.x), wf_crowd_coordinate(frame, 1, at.y),
                   wf_crowd_coordinate(frame, 0, other->at.x), wf_crowd_coordinate(frame, 1, other->at.y));
}

wf_status wf_crowd_add(wf_crowd *crowd, const wf_unit_def *def, wf_unit_id *unit, wf_error *error)
{
    wf_unit_def chosen = WF_UNIT_DEF_INIT;
    WF_TRY(wf_crowd_check_call(crowd, def, error));
    WF_TRY(wf_sized_read(&chosen, def, error));
    wf_unit model = {.team = chosen.team};
    WF_TRY(wf_crowd_read_point(crowd, "the position", chosen.at, &model.at, error));
    WF_TRY(wf_crowd_read_length(crowd->roster->frame, "a radius, under this crowd's max_radius,", chosen.radius, 1,
                                crowd->def.max_radius, &model.radius, error));
    WF_TRY(read_pace(crowd, chosen.speed, &model.pace, error));
    if (chosen.team >= WF_MAX_TEAMS)
        return wf_fail(error, WF_BAD_REQUEST, "a team must be from 0 to %d, not %u", WF_MAX_TEAMS - 1, chosen.team);
    WF_TRY(read_ignored(crowd, &chosen.ignores, &model, error));

    uint32_t slot;
    const wf_status status = wf_roster_add(crowd, &model, &slot);
    if (status == WF_CONFLICT)
        return refuse_overlap(crowd, model.at, slot, error);
    if (status == WF_OFF_MAP)
        return wf_fail(error, status, "a unit of radius %g at (%g, %g) would be inside a wall or off the map",
                       chosen.radius, chosen.at[0], chosen.at[1]);
    if (status != WF_OK)
        return wf_fail(error, status, "the crowd is full: its max_units is %u", crowd->def.max_units);
    if (unit)
        *unit = crowd->units[slot].id;
    return WF_OK;
}

wf_status wf_crowd_move(wf_crowd *crowd, wf_unit_id unit, double x, double y, wf_error *error)
{
    uint32_t slot;
    wf_vector goal;
    WF_TRY(wf_crowd_find_slot(crowd, unit, &slot, error));
    WF_TRY(wf_crowd_read_point(crowd, "the goal", (const double[]){x, y}, &goal, error));
    wf_roster_move(crowd, slot, goal);
    return WF_OK;
}

wf_status wf_crowd_stop(wf_crowd *crowd, wf_unit_id unit, wf_error *error)
{
    uint32_t slot;
    WF_TRY(wf_crowd_find_slot(crowd, unit, &slot, error));
    wf_roster_stop(crowd, slot);
    return WF_OK;
}

wf_status wf_crowd_remove(wf_crowd *crowd, wf_unit_id unit, wf_error *error)
{
    uint32_t slot;
    WF_TRY(wf_crowd_find_slot(crowd, unit, &slot, error));
    wf_roster_remove(crowd, slot);
    return WF_OK;
}

wf_status wf_crowd_ignore(wf_crowd *crowd, wf_unit_id unit, const wf_ignored *ignores, wf_error *error)
{
    uint32_t slot, other;
    wf_unit model = {0};
    WF_TRY(wf_crowd_find_slot(crowd, unit, &slot, error));
    if (ignores)
        WF_TRY(read_ignored(crowd, ignores, &model, error));
    if (wf_roster_ignore(crowd, slot, &model, &other) != WF_OK)
        return refuse_overlap(crowd, crowd->units[slot].at, other, error);
    return WF_OK;
}

static wf_status read_crowd_obstacle(const wf_crowd *crowd, const wf_outline *given, wf_crowd_obstacle *obstacle,
                                     wf_error *error)
{
    wf_outline outline = WF_OUTLINE_INIT;
    WF_TRY(wf_crowd_check_call(crowd, given, error));
    WF_TRY(wf_sized_read(&outline, given, error));
    if (outline.corner_count)
        return wf_fail(error, WF_BAD_REQUEST, "a crowd's block is a rectangle or a circle, not a polygon");
    WF_TRY(wf_crowd_read_point(crowd, "the block's corner", outline.min, &obstacle->min, error));
    WF_TRY(wf_crowd_read_point(crowd, "the block's corner", outline.max, &obstacle->max, error));
    if (outline.min[0] > outline.max[0] || outline.min[1] > outline.max[1])
        return wf_fail(error, WF_BAD_REQUEST, "a block's minimum must not be past its maximum");
    return wf_crowd_read_length(crowd->roster->frame, "a block's radius", outline.radius, 0, WF_CROWD_MARGIN * WF_ONE,
                                &obstacle->reach, error);
}

wf_status wf_crowd_block(wf_crowd *crowd, const wf_outline *outline, wf_block_id *block, wf_error *error)
{
    wf_crowd_obstacle obstacle;
    WF_TRY(read_crowd_obstacle(crowd, outline, &obstacle, error));
    uint32_t id;
    const wf_status status = wf_crowd_raise(crowd, &obstacle, &id);
    if (status == WF_CONFLICT) {
        const wf_vector at = crowd->units[wf_roster_find(crowd, id)].at;
        return wf_fail(error, status,
                       "the block would cover the unit at (%g, %g), which has no free place within %d cells",
                       wf_crowd_coordinate(crowd->roster->frame, 0, at.x),
                       wf_crowd_coordinate(crowd->roster->frame, 1, at.y), WF_MAX_DISPLACEMENT);
    }
    if (status != WF_OK)
        return wf_fail(error, status, "the crowd has no room for another block: its max_obstacles is %u",
                       crowd->def.max_obstacles);
    if (block)
        *block = id;
    return WF_OK;
}

wf_status wf_crowd_unblock(wf_crowd *crowd, wf_block_id block, wf_error *error)
{
    WF_TRY(wf_crowd_check_call(crowd, crowd, error));
    return wf_crowd_drop(crowd, block) ? WF_OK
                                       : wf_fail(error, WF_UNKNOWN_NAME, "the crowd has no block with id %u", block);
}
