/* Finding things in a world by name and by position. */
#include "hierarchy/world/world.h"

#include <math.h>
#include <stdio.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/blocks.h"

wf_status wf_find_name(const wf_names *names, const char *what, const char *name, uint32_t *id, wf_error *error)
{
    if (!name)
        return wf_fail(error, WF_BAD_REQUEST, "a %s's name is missing", what);
    *id = wf_names_find(names, name);
    if (*id == WF_NONE)
        return wf_fail(error, WF_UNKNOWN_NAME, "there is no %s %s%s", what, wf_quote(name).text,
                       wf_names_hint(names, name).text);
    return WF_OK;
}

static wf_status leave_blocks(const wf_world *world, wf_point at, double snap, wf_location *location, wf_error *error)
{
    if (!world->standing)
        return WF_OK;
    const wf_profile nobody = wf_onlooker(world);
    const wf_status status = wf_step_off_blocks(&nobody, at, snap, location);
    if (status != WF_OFF_MAP)
        return status == WF_OK ? WF_OK : wf_fail_memory(error);
    return wf_fail(error, status, "block %s in zone %s leaves no floor within %g of the position",
                   wf_quote(wf_block_at(&nobody, location)).text, wf_quote(world->zones[location->zone].def->name).text,
                   snap);
}

wf_status wf_locate_place(const wf_world *world, uint32_t place, wf_location *location, wf_error *error)
{
    *location = world->places[place];
    return leave_blocks(world, world->blueprint.places.items[place].site.at, world->zones[location->zone].def->snap,
                        location, error);
}

static wf_status find_place(const wf_world *world, const char *name, wf_location *location, wf_error *error)
{
    const uint32_t place = wf_names_find(&world->place_names, name);
    if (place != WF_NONE)
        return wf_locate_place(world, place, location, error);
    if (wf_names_find(&world->zone_names, name) != WF_NONE)
        return wf_fail(error, WF_UNKNOWN_NAME, "%s is a zone, not a place: give a point in it", wf_quote(name).text);
    return wf_fail(error, WF_UNKNOWN_NAME, "there is no place %s%s", wf_quote(name).text,
                   wf_names_hint(&world->place_names, name).text);
}

wf_status wf_read_point(const wf_ground *ground, const wf_position *position, wf_point *at, wf_error *error)
{
    /* A grid has one storey, so its heights need not be given. */
    if (position->axes != ground->axes && !(position->axes == 2 && ground->kind->id == WF_KIND_GRID))
        return wf_fail(error, WF_BAD_REQUEST, "a point in the %s zone %s has %u coordinates, not %u",
                       ground->kind->name, wf_quote(position->name).text, ground->axes, position->axes);
    *at = (wf_point){position->at.x, position->at.y, position->axes == 3 ? position->at.z : 0};
    if (!isfinite(at->x) || !isfinite(at->y) || !isfinite(at->z))
        return wf_fail(error, WF_BAD_REQUEST, "a position's coordinates must be finite");
    return WF_OK;
}

static wf_status fail_off_map(const wf_zone *zone, wf_point at, double snap, wf_error *error)
{
    char point[96];
    if (zone->ground->axes == 3)
        (void)snprintf(point, sizeof point, "%.9g,%.9g,%.9g", at.x, at.y, at.z);
    else
        (void)snprintf(point, sizeof point, "%.9g,%.9g", at.x, at.y);
    return wf_fail(error, WF_OFF_MAP, "zone %s has no floor within %g of %s", wf_quote(zone->def->name).text, snap,
                   point);
}

wf_status wf_world_locate(const wf_world *world, const wf_position *position, double snap, wf_location *location,
                          wf_error *error)
{
    if (!position || !position->name)
        return wf_fail(error, WF_BAD_REQUEST, "a position needs the name of a zone or a place");
    if (position->axes == 0)
        return find_place(world, position->name, location, error);
    WF_TRY(wf_world_find_zone(world, position->name, &location->zone, error));
    const wf_zone *zone = &world->zones[location->zone];
    wf_point at;
    WF_TRY(wf_read_point(zone->ground, position, &at, error));
    snap = snap < 0 ? zone->def->snap : snap;
    if (!zone->ground->kind->locate(zone->ground, at, snap, &location->spot))
        return fail_off_map(zone, at, snap, error);
    return leave_blocks(world, at, snap, location, error);
}
