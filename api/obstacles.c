#include "api/obstacles.h"

#include <math.h>

#include "api/sized.h"
#include "core/error.h"
#include "hierarchy/live/tidy.h"
#include "hierarchy/world/blocks.h"
#include "hierarchy/world/outline.h"

static wf_status check_shape(const wf_outline *given, wf_error *error)
{
    for (int axis = 0; axis < 2; axis++) {
        if (!(fabs(given->min[axis]) <= WF_MAX_COORDINATE && fabs(given->max[axis]) <= WF_MAX_COORDINATE))
            return wf_fail(error, WF_BAD_REQUEST, "each coordinate must be a number within %g of 0", WF_MAX_COORDINATE);
        if (given->min[axis] > given->max[axis])
            return wf_fail(error, WF_BAD_REQUEST, "its least corner has %g where its greatest has only %g",
                           given->min[axis], given->max[axis]);
    }
    if (!(given->radius >= 0 && given->radius <= WF_MAX_COORDINATE))
        return wf_fail(error, WF_BAD_REQUEST, "radius must be from 0 to %g, not %g", WF_MAX_COORDINATE, given->radius);
    if (!(given->low <= given->high))
        return wf_fail(error, WF_BAD_REQUEST, "its heights must run from low to high, not from %g to %g", given->low,
                       given->high);
    return WF_OK;
}

/* So that no arithmetic on it overflows. */
static double bounded(double height)
{
    return fabs(height) > 2 * WF_MAX_COORDINATE ? copysign(2 * WF_MAX_COORDINATE, height) : height;
}

static wf_status read_obstacle(wf_planner *planner, const void *theirs, wf_block *block, wf_error *error)
{
    wf_outline given = WF_OUTLINE_INIT;
    WF_TRY(wf_sized_read(&given, theirs, error));
    if (given.corners || given.corner_count > 0)
        WF_TRY(wf_tidy_polygon(&given, &planner->corners, error));
    WF_TRY(check_shape(&given, error));
    given.low = bounded(given.low);
    given.high = bounded(given.high);
    block->shape = wf_outline_shape(&given);
    if (given.zone)
        return wf_world_find_zone(planner->world, given.zone, &block->zone, error);
    return block->zone != WF_NONE ? WF_OK
                                  : wf_fail(error, WF_BAD_REQUEST, "it needs a zone, since the starts are in several");
}

static uint32_t shared_zone(const wf_halt *starts, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (starts[i].location.zone != starts[0].location.zone)
            return WF_NONE;
    return starts[0].location.zone;
}

wf_status wf_place_obstacles(wf_planner *planner, const wf_route_options *options, const wf_halt *starts,
                             size_t start_count, wf_error *error)
{
    const size_t count = options->obstacle_count;
    if (count == 0 || start_count == 0)
        return WF_OK;
    if (count > WF_MAX_OBSTACLES)
        return wf_fail(error, WF_TOO_LARGE, "a request may have at most %d obstacles, not %zu", WF_MAX_OBSTACLES,
                       count);
    if (!options->obstacles)
        return wf_fail(error, WF_BAD_REQUEST, "obstacle_count is %zu, but obstacles is missing", count);
    if (!wf_array_reserve(&planner->blocks, count))
        return wf_fail_memory(error);
    wf_arena_reset(&planner->corners);
    const uint32_t zone = shared_zone(starts, start_count);
    for (uint32_t i = 0; i < count; i++) {
        wf_error cause;
        wf_block *block = &planner->blocks.items[i];
        *block = (wf_block){.zone = zone, .number = i};
        /* They lie as far apart as the caller's struct is long. */
        const char *theirs = (const char *)options->obstacles + i * options->obstacles->size;
        const wf_status status = read_obstacle(planner, theirs, block, &cause);
        if (status != WF_OK)
            return wf_fail(error, status, "obstacles[%u]: %s", i, cause.message);
    }
    wf_set_blocks(&planner->asked, planner->blocks.items, count);
    planner->profile = planner->asked;
    return WF_OK;
}
