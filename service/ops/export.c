/* A zone's floor as one traveller finds it: as cells, or as a mesh. */
#include <stdio.h>

#include "service/ops/call.h"
#include "service/ops/signs.h"
#include "service/ops/traveller.h"

typedef struct raster_reply {
    wf_call *call;
    wf_packer *reply;
    wf_raster_row last; /* but for its cells */
    wf_bytes text;
} raster_reply;

static bool pack_raster_row(void *context, const wf_raster_row *row)
{
    enum { COUNT_ROOM = 12 };
    raster_reply *rows = context;
    rows->last = *row;
    if (!wf_array_reserve(&rows->text, (size_t)row->width + COUNT_ROOM)) {
        rows->reply->status = WF_NO_MEMORY;
        return false;
    }
    char *const text = (char *)rows->text.items, *at = text;
    for (uint32_t first = 0, end = 0; first < row->width; first = end) {
        while (end < row->width && row->cells[end] == row->cells[first])
            end++;
        if (end - first > 1)
            at += snprintf(at, COUNT_ROOM, "%u", (unsigned)(end - first));
        *at++ = (char)(row->cells[first] ? WF_FLOOR_SIGNS[row->cells[first] >> 1] : WF_BLOCKED_SIGN);
    }
    wf_pack_sized_text(rows->reply, text, (size_t)(at - text));
    return rows->reply->status == WF_OK && wf_call_check_deadline(rows->call) == WF_OK;
}

static wf_status pack_raster(wf_call *call, wf_open_map *reply, const char *zone, const wf_traveller *traveller,
                             const wf_storey *storey)
{
    raster_reply rows = {.call = call, .reply = call->reply};
    const size_t mark = wf_pack_open_list(wf_pack_key(reply, "rows"));
    const wf_status status =
        wf_export_cells(call->planner, zone, traveller, storey, pack_raster_row, &rows, call->error);
    wf_array_free(&rows.text);
    WF_TRY(status);
    const wf_raster_row *last = &rows.last;
    wf_pack_close_list(call->reply, mark, last->height);
    wf_pack_integer(wf_pack_key(reply, "width"), last->width);
    wf_pack_point(wf_pack_key(reply, "origin"), &(wf_point){last->origin[0], last->origin[1], 0}, 2);
    wf_pack_float(wf_pack_key(reply, "cell_size"), last->cell_size);
    wf_pack_float(wf_pack_key(reply, "diagonal"), last->diagonal);
    wf_pack_integer(wf_pack_key(reply, "stacked"), (int64_t)last->stacked);
    return WF_OK;
}

typedef struct facet_reply {
    wf_call *call;
    wf_packer *reply;
    size_t count;
} facet_reply;

static bool pack_facet(void *context, const wf_point *corners, size_t count, uint32_t terrain_id)
{
    facet_reply *facets = context;
    wf_pack_list(facets->reply, 2);
    wf_pack_integer(facets->reply, terrain_id);
    wf_pack_points(facets->reply, corners, count, 3);
    facets->count++;
    return facets->reply->status == WF_OK && wf_call_goes_on(facets->call);
}

static wf_status pack_facets(wf_call *call, wf_open_map *reply, const wf_zone_info *zone, const wf_traveller *traveller)
{
    facet_reply facets = {call, call->reply, 0};
    const size_t mark = wf_pack_open_list(wf_pack_key(reply, "faces"));
    WF_TRY(wf_export_facets(call->planner, zone->name, traveller, pack_facet, &facets, call->error));
    wf_pack_close_list(call->reply, mark, facets.count);
    wf_pack_float(wf_pack_key(reply, "baked_radius"), zone->baked_radius);
    return WF_OK;
}

typedef struct storey_choice {
    wf_storey storey;
    bool given;
} storey_choice;

static wf_status read_storey_heights(const wf_field *field, void *into)
{
    storey_choice *choice = into;
    double heights[2];
    WF_TRY(wf_read_numbers(field, 2, 2, "[low, high]", heights));
    choice->storey.low = heights[0];
    choice->storey.high = heights[1];
    choice->given = true;
    return WF_OK;
}

static wf_status read_storey_cell_size(const wf_field *field, void *into)
{
    storey_choice *choice = into;
    choice->given = true;
    return wf_read_number(field, &choice->storey.cell_size);
}

wf_status wf_op_export(wf_call *call)
{
    enum { CELLS, MESH };
    static const char *const forms[] = {[CELLS] = "cells", [MESH] = "mesh", NULL};
    const char *name = NULL;
    const wf_traveller *traveller = NULL;
    wf_choice form = {forms, CELLS};
    storey_choice choice = {WF_STOREY_INIT, false};
    const wf_key keys[] = {
        WF_REQUIRED("zone", wf_read_name, &name),
        WF_OPTIONAL("as", wf_read_choice, &form),
        WF_OPTIONAL("traveller", wf_read_traveller, &traveller),
        WF_OPTIONAL("heights", read_storey_heights, &choice),
        WF_OPTIONAL("cell_size", read_storey_cell_size, &choice),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    if (form.chosen == MESH && choice.given)
        return wf_fail(call->error, WF_BAD_REQUEST, "a mesh is exported whole, so it takes no heights or cell size");
    wf_zone_info zone = WF_ZONE_INFO_INIT;
    wf_world_info world = WF_WORLD_INFO_INIT;
    WF_TRY(wf_zone_get_info(call->world, name, &zone, call->error));
    wf_world_get_info(call->world, &world);
    wf_open_map reply = wf_pack_open_map(call->reply);
    wf_pack_bool(wf_pack_key(&reply, "ok"), true);
    wf_pack_integer(wf_pack_key(&reply, "revision"), (int64_t)world.revision);
    wf_pack_integer(wf_pack_key(&reply, "up"), zone.up);
    wf_pack_float(wf_pack_key(&reply, "speed"), zone.speed);
    return form.chosen == MESH ? pack_facets(call, &reply, &zone, traveller)
                               : pack_raster(call, &reply, name, traveller, choice.given ? &choice.storey : NULL);
}
