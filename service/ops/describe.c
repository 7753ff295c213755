/* The operations that say what a world holds. */
#include "service/ops/shapes.h"

enum { PROTOCOL = 1 };

static void pack_text_key(wf_packer *reply, const char *key, const char *text)
{
    wf_pack_text(reply, key);
    wf_pack_text(reply, text);
}

static void pack_integer_key(wf_packer *reply, const char *key, int64_t value)
{
    wf_pack_text(reply, key);
    wf_pack_integer(reply, value);
}

wf_status wf_op_info(wf_call *call)
{
    WF_TRY(wf_call_read(call, NULL, 0));
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(call->world, &info);
    wf_call_succeed(call, 7);
    pack_integer_key(call->reply, "protocol", PROTOCOL);
    pack_text_key(call->reply, "version", wf_version());
    pack_text_key(call->reply, "world", info.hash);
    pack_integer_key(call->reply, "revision", (int64_t)info.revision);
    pack_integer_key(call->reply, "zones", info.zones);
    pack_integer_key(call->reply, "links", info.links);
    pack_integer_key(call->reply, "places", info.places);
    return WF_OK;
}

typedef struct polygon_list {
    wf_call *call;
    uint32_t axes;
    size_t count;
} polygon_list;

static bool pack_polygon(void *context, const wf_point *corners, size_t count)
{
    polygon_list *polygons = context;
    wf_pack_points(polygons->call->reply, corners, count, polygons->axes);
    polygons->count++;
    return polygons->call->reply->status == WF_OK && wf_call_goes_on(polygons->call);
}

typedef struct block_list {
    wf_packer *reply;
    const char *zone;
    size_t count;
} block_list;

static bool pack_block(void *context, const wf_edit_record *record)
{
    block_list *blocks = context;
    if (record->change->type == WF_BLOCK && strcmp(record->change->outline->zone, blocks->zone) == 0) {
        wf_open_map shape = wf_pack_open_map(blocks->reply);
        wf_pack_outline(&shape, record->change->outline);
        blocks->count++;
    }
    return true;
}

wf_status wf_op_floor(wf_call *call)
{
    const char *zone = NULL;
    const double *rect = NULL;
    const wf_key keys[] = {WF_REQUIRED("zone", wf_read_name, &zone), WF_OPTIONAL("rect", wf_read_rect, &rect)};
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    wf_zone_info info = WF_ZONE_INFO_INIT;
    WF_TRY(wf_zone_get_info(call->world, zone, &info, call->error));

    wf_packer *reply = call->reply;
    wf_call_succeed(call, 8);
    pack_text_key(reply, "kind", info.kind);
    pack_integer_key(reply, "axes", info.axes);
    pack_integer_key(reply, "up", info.up);
    wf_pack_text(reply, "cell_size");
    wf_pack_float(reply, info.cell_size);
    wf_pack_text(reply, "min");
    wf_pack_point(reply, &info.min, info.axes);
    wf_pack_text(reply, "max");
    wf_pack_point(reply, &info.max, info.axes);
    wf_pack_text(reply, "polygons");
    polygon_list polygons = {call, info.axes, 0};
    size_t mark = wf_pack_open_list(reply);
    WF_TRY(wf_zone_visit_floor(call->world, zone, rect, pack_polygon, &polygons, call->error));
    wf_pack_close_list(reply, mark, polygons.count);
    wf_pack_text(reply, "blocks");
    block_list blocks = {reply, zone, 0};
    mark = wf_pack_open_list(reply);
    wf_world_visit_edits(call->world, pack_block, &blocks);
    wf_pack_close_list(reply, mark, blocks.count);
    return WF_OK;
}
