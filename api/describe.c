/* What a world holds. */
#include <math.h>

#include "api/sized.h"
#include "core/error.h"
#include "hierarchy/live/listing.h"
#include "hierarchy/world/blocks.h"

const char *wf_version(void)
{
    return WF_VERSION;
}

void wf_world_get_info(const wf_world *world, wf_world_info *info)
{
    const wf_blueprint *blueprint = &world->blueprint;
    const wf_world_info ours = {sizeof ours,
                                blueprint->hash ? blueprint->hash : "",
                                world->revision,
                                (uint32_t)blueprint->zones.count,
                                (uint32_t)blueprint->links.count,
                                (uint32_t)blueprint->places.count};
    wf_sized_write(info, &ours);
}

wf_status wf_zone_get_info(const wf_world *world, const char *zone, wf_zone_info *info, wf_error *error)
{
    uint32_t number;
    WF_TRY(wf_world_find_zone(world, zone, &number, error));
    const wf_ground *ground = world->zones[number].ground;
    const wf_zone_info ours = {sizeof ours,
                               world->zones[number].def->name,
                               ground->kind->name,
                               ground->min,
                               ground->max,
                               ground->axes,
                               ground->up,
                               ground->grain,
                               world->zones[number].def->speed,
                               ground->kind->id == WF_KIND_NAVMESH ? ground->free_radius : 0};
    wf_sized_write(info, &ours);
    return WF_OK;
}

wf_status wf_zone_visit_floor(const wf_world *world, const char *zone, const double *rect, wf_floor_fn *visit,
                              void *context, wf_error *error)
{
    static const double everywhere[4] = {-INFINITY, -INFINITY, INFINITY, INFINITY};
    uint32_t number;
    WF_TRY(wf_world_find_zone(world, zone, &number, error));
    if (rect && !(rect[0] <= rect[2] && rect[1] <= rect[3]))
        return wf_fail(error, WF_BAD_REQUEST, "a rect is both minima, then both maxima");
    const wf_ground *ground = world->zones[number].ground;
    const wf_profile nobody = wf_onlooker(world);
    wf_barrier_list blocks = {0};
    const bool visited = wf_list_standing(&nobody, number, &blocks) &&
                         wf_ground_visit_floor(ground, (wf_barriers){blocks.items, blocks.count},
                                               rect ? rect : everywhere, visit, context) == WF_OK;
    wf_array_free(&blocks);
    return visited ? WF_OK : wf_fail_memory(error);
}

void wf_world_visit_edits(const wf_world *world, wf_edit_fn *visit, void *context)
{
    if (world && visit && world->ledger)
        wf_ledger_visit(world->ledger, visit, context);
}
