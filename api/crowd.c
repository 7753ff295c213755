/* Making a crowd from a zone, stepping it, and its snapshots. */
#include "api/crowd.h"

#include <math.h>

#include "api/outlook.h"
#include "api/sized.h"
#include "core/error.h"
#include "core/text.h"
#include "grid/bitmaps.h"

enum { MOST_HZ = 1000, MOST_UNITS = 1 << 20, MOST_OBSTACLES = 65535, MOST_STEPS = 1 << 30 };
enum { USUAL_STEPS = 8192, USUAL_STEPS_A_UNIT = 8 };

wf_status wf_crowd_check_call(const wf_crowd *crowd, const void *needed, wf_error *error)
{
    if (!crowd)
        return wf_fail(error, WF_BAD_REQUEST, "no crowd was given");
    return needed ? WF_OK : wf_fail(error, WF_BAD_REQUEST, "an argument that is needed is NULL");
}

wf_status wf_crowd_find_slot(const wf_crowd *crowd, wf_unit_id unit, uint32_t *slot, wf_error *error)
{
    WF_TRY(wf_crowd_check_call(crowd, slot, error));
    *slot = wf_roster_find(crowd, unit);
    if (*slot != WF_NONE)
        return WF_OK;
    if (unit != 0 && unit <= crowd->roster->books->last_unit_id)
        return wf_fail(error, WF_UNKNOWN_NAME, "the unit with id %u has been removed", unit);
    return wf_fail(error, WF_UNKNOWN_NAME, "the crowd has no unit with id %u", unit);
}

wf_status wf_crowd_read_point(const wf_crowd *crowd, const char *what, const double *point, wf_vector *vector,
                              wf_error *error)
{
    const wf_crowd_frame *frame = crowd->roster->frame;
    const uint32_t sides[] = {crowd->def.width, crowd->def.height};
    wf_fixed read[2];
    for (int axis = 0; axis < 2; axis++) {
        const wf_fixed low = -WF_CROWD_MARGIN * WF_ONE, high = ((wf_fixed)sides[axis] + WF_CROWD_MARGIN) * WF_ONE;
        const double fixed = round((point[axis] - frame->origin[axis]) / frame->cell_size * WF_ONE) + WF_ONE / 2.0;
        if (!(fixed >= low && fixed <= high))
            return wf_fail(error, isnan(fixed) ? WF_BAD_REQUEST : WF_TOO_LARGE,
                           "%s (%g, %g) is past the crowd's fixed-point range: %c must be from %g to %g", what,
                           point[0], point[1], "xy"[axis], wf_crowd_coordinate(frame, axis, low),
                           wf_crowd_coordinate(frame, axis, high));
        read[axis] = (wf_fixed)fixed;
    }
    *vector = (wf_vector){read[0], read[1]};
    return WF_OK;
}

wf_status wf_crowd_read_length(const wf_crowd_frame *frame, const char *what, double length, wf_fixed least,
                               wf_fixed most, wf_fixed *fixed, wf_error *error)
{
    const double rounded = round(length / frame->cell_size * WF_ONE);
    if (!(length >= 0 && rounded >= least && rounded <= most))
        return wf_fail(error, rounded > most ? WF_TOO_LARGE : WF_BAD_REQUEST, "%s must be from %g to %g, not %g", what,
                       wf_crowd_length(frame, least), wf_crowd_length(frame, most), length);
    *fixed = (wf_fixed)rounded;
    return WF_OK;
}

static wf_status check_count(const char *name, uint32_t count, uint32_t least, uint32_t most, wf_error *error)
{
    if (count >= least && count <= most)
        return WF_OK;
    return wf_fail(error, count > most ? WF_TOO_LARGE : WF_BAD_REQUEST, "%s must be from %u to %u, not %u", name, least,
                   most, count);
}

static wf_status read_crowd_options(const wf_crowd_options *given, const wf_crowd_frame *frame, wf_crowd_def *def,
                                    wf_error *error)
{
    wf_crowd_options options = WF_CROWD_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&options, given, error));
    WF_TRY(check_count("tick_hz", options.tick_hz, 1, MOST_HZ, error));
    WF_TRY(check_count("max_units", options.max_units, 1, MOST_UNITS, error));
    WF_TRY(check_count("max_obstacles", options.max_obstacles, 0, MOST_OBSTACLES, error));
    WF_TRY(check_count("search_steps", options.search_steps, 0, MOST_STEPS, error));
    if (options.mode != WF_CROWD_STEER && options.mode != WF_CROWD_RESERVE)
        return wf_fail(error, WF_BAD_REQUEST, "there is no crowd mode %d", (int)options.mode);
    def->max_radius = 2 * WF_ONE;
    if (options.max_radius != 0)
        WF_TRY(wf_crowd_read_length(frame, "max_radius", options.max_radius, 1, WF_CROWD_MAX_RADIUS, &def->max_radius,
                                    error));
    def->tick_hz = options.tick_hz;
    def->max_units = options.max_units;
    def->max_obstacles = options.max_obstacles;
    def->search_steps =
        options.search_steps ? options.search_steps : USUAL_STEPS + USUAL_STEPS_A_UNIT * options.max_units;
    def->reserves = options.mode == WF_CROWD_RESERVE;
    def->threads = options.threads ? options.threads : 1;
    return WF_OK;
}

static const uint8_t *unless_blank(const uint8_t *bitmap, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (bitmap[i])
            return bitmap;
    return NULL;
}

static wf_status make_on_floor(const wf_outlook *view, wf_crowd_def def, wf_crowd **crowd)
{
    const size_t size = wf_bitmap_stride(def.width) * def.height;
    uint8_t *bitmaps = wf_allocate(uint8_t, 3 * size);
    if (!bitmaps)
        return WF_NO_MEMORY;
    wf_status status = wf_grid_get_bitmaps(view->ground, &view->walker, bitmaps, bitmaps + size, bitmaps + 2 * size);
    def.floor = bitmaps;
    def.walls_x = unless_blank(bitmaps + size, size);
    def.walls_y = unless_blank(bitmaps + 2 * size, size);
    if (status == WF_OK)
        status = wf_crowd_make(&def, crowd);
    free(bitmaps);
    return status;
}

static wf_status make_in_zone(wf_planner *planner, const char *zone, const wf_crowd_options *options, wf_crowd **crowd,
                              wf_error *error)
{
    wf_outlook view;
    WF_TRY(wf_look_at_zone(planner, zone, NULL, true, &view, error));
    if (view.ground->kind->id != WF_KIND_GRID)
        return wf_fail(error, WF_BAD_REQUEST, "zone %s is a %s, and a crowd needs a grid", wf_quote(zone).text,
                       view.ground->kind->name);
    wf_grid_def grid;
    wf_grid_get_frame(view.ground, &grid);
    if (grid.width > WF_CROWD_MAX_SIDE || grid.height > WF_CROWD_MAX_SIDE)
        return wf_fail(error, WF_TOO_LARGE, "zone %s is %u by %u cells, past a crowd's fixed-point range of %d a side",
                       wf_quote(zone).text, grid.width, grid.height, WF_CROWD_MAX_SIDE);
    const wf_crowd_frame frame = {{grid.origin_x, grid.origin_y}, grid.cell_size};
    wf_crowd_def def = {.width = grid.width, .height = grid.height};
    WF_TRY(read_crowd_options(options, &frame, &def, error));

    wf_crowd *made = NULL;
    const wf_status status = make_on_floor(&view, def, &made);
    if (status == WF_TOO_LARGE)
        return wf_fail(error, status, "zone %s is too large for a crowd with these options", wf_quote(zone).text);
    wf_crowd_frame *own = status == WF_OK ? wf_crowd_scratch(made, 1, sizeof *own) : NULL;
    if (!own) {
        wf_crowd_free(made);
        return wf_fail_memory(error);
    }
    *own = frame;
    made->roster->frame = own;
    *crowd = made;
    return WF_OK;
}

wf_status wf_crowd_create(const wf_world *world, const char *zone, const wf_crowd_options *options, wf_crowd **crowd,
                          wf_error *error)
{
    if (crowd)
        *crowd = NULL;
    if (!world || !zone || !crowd)
        return wf_fail(error, WF_BAD_REQUEST, "a crowd needs a world, a zone, and somewhere to be put");
    wf_planner *planner;
    WF_TRY(wf_planner_create(world, &planner, error));
    const wf_status status = make_in_zone(planner, zone, options, crowd, error);
    wf_planner_destroy(planner);
    return status;
}

void wf_crowd_destroy(wf_crowd *crowd)
{
    wf_crowd_free(crowd);
}

void wf_crowd_step(wf_crowd *crowd)
{
    if (crowd)
        wf_crowd_tick(crowd);
}

void wf_crowd_get_info(const wf_crowd *crowd, wf_crowd_info *info)
{
    if (crowd && info)
        wf_sized_write(info, &(wf_crowd_info){sizeof *info, wf_crowd_hash(crowd), WF_CROWD_RULES, crowd->clock.tick,
                                              crowd->roster->books->unit_count});
}

wf_status wf_crowd_snapshot(const wf_crowd *crowd, void *bytes, size_t room, size_t *size, wf_error *error)
{
    WF_TRY(wf_crowd_check_call(crowd, size, error));
    *size = wf_crowd_save(crowd, bytes, bytes ? room : 0);
    if (bytes && *size > room)
        return wf_fail(error, WF_TOO_LARGE, "the snapshot takes %zu bytes, and there is room for %zu", *size, room);
    return WF_OK;
}

wf_status wf_crowd_restore(wf_crowd *crowd, const void *bytes, size_t size, wf_error *error)
{
    WF_TRY(wf_crowd_check_call(crowd, bytes, error));
    const char *refusal = wf_crowd_load(crowd, bytes, size);
    return refusal ? wf_fail(error, WF_BAD_REQUEST, "the snapshot %s", refusal) : WF_OK;
}
