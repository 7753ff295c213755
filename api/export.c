/* A zone's floor as one traveller finds it, for other programs. */
#include <math.h>

#include "api/outlook.h"
#include "api/sized.h"
#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/fit.h"

static const double LEAST_CELL = 1e-3, MOST_CELL = 1e3; /* what a build takes */

wf_status wf_look_at_zone(wf_planner *planner, const char *name, const wf_traveller *traveller, bool visit,
                          wf_outlook *view, wf_error *error)
{
    WF_TRY(wf_begin_asking(planner, visit ? view : NULL, (wf_question){.by = WF_BY_COST}, traveller, error));
    uint32_t number;
    WF_TRY(wf_world_find_zone(planner->world, name, &number, error));
    const wf_zone *zone = &planner->world->zones[number];
    wf_barrier_list *barriers = &planner->barriers;
    barriers->count = 0;
    for (const wf_patch *patch = zone->patches; patch < zone->patches + zone->patch_count; patch++)
        if (wf_region_is_shut(&planner->profile, patch->region) && !wf_array_push(barriers, patch->shape))
            return wf_fail_memory(error);
    if (!wf_list_standing(&planner->profile, number, barriers))
        return wf_fail_memory(error);
    *view = (wf_outlook){.ground = zone->ground, .walker = wf_profile_walker(&planner->profile)};
    view->walker.barriers = barriers->items;
    view->walker.barrier_count = barriers->count;
    return WF_OK;
}

static wf_status check_storey(const wf_storey *storey, wf_error *error)
{
    if (!(storey->cell_size >= LEAST_CELL && storey->cell_size <= MOST_CELL))
        return wf_fail(error, WF_BAD_REQUEST, "a cell's size must be from %g to %g, not %g", LEAST_CELL, MOST_CELL,
                       storey->cell_size);
    if (!(storey->low <= storey->high))
        return wf_fail(error, WF_BAD_REQUEST, "a storey's heights are the low one, then the high one");
    return WF_OK;
}

wf_status wf_export_cells(wf_planner *planner, const char *zone, const wf_traveller *traveller, const wf_storey *storey,
                          wf_raster_fn *visit, void *context, wf_error *error)
{
    wf_storey chosen = WF_STOREY_INIT;
    wf_outlook view;
    WF_TRY(wf_sized_read(&chosen, storey, error));
    WF_TRY(check_storey(&chosen, error));
    WF_TRY(wf_look_at_zone(planner, zone, traveller, visit != NULL, &view, error));
    const wf_ground_kind *kind = view.ground->kind;
    if (!kind->raster)
        return wf_fail(error, WF_BAD_REQUEST, "zone %s is a %s, which has no floor to export", wf_quote(zone).text,
                       kind->name);
    if (storey && kind->id == WF_KIND_GRID)
        return wf_fail(error, WF_BAD_REQUEST,
                       "zone %s is a grid, which has one storey and cells of its own; give no heights or cell size",
                       wf_quote(zone).text);
    const wf_status status = kind->raster(view.ground, &view.scratch, &view.walker, &chosen, visit, context);
    wf_ground_scratch_free(&view.scratch);
    if (status == WF_TOO_LARGE)
        return wf_fail(error, status,
                       "cells of %g are too small for zone %s: a storey may have %d of them, and %d along a side",
                       chosen.cell_size, wf_quote(zone).text, WF_MAX_STOREY_CELLS, WF_MAX_STOREY_SIDE);
    return status == WF_OK ? WF_OK : wf_fail_memory(error);
}

wf_status wf_export_facets(wf_planner *planner, const char *zone, const wf_traveller *traveller, wf_facet_fn *visit,
                           void *context, wf_error *error)
{
    wf_outlook view;
    WF_TRY(wf_look_at_zone(planner, zone, traveller, visit != NULL, &view, error));
    const wf_ground_kind *kind = view.ground->kind;
    if (!kind->facets)
        return wf_fail(error, WF_BAD_REQUEST, "zone %s is a %s, and only a navmesh can be exported as a mesh",
                       wf_quote(zone).text, kind->name);
    const wf_status status = kind->facets(view.ground, &view.scratch, &view.walker, visit, context);
    wf_ground_scratch_free(&view.scratch);
    return status == WF_OK ? WF_OK : wf_fail_memory(error);
}
