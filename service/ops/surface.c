/* The operations about the floor of one zone. */
#include "service/ops/surface.h"

#include "service/ops/call.h"

enum { KEYS_ROOM = 256 }; /* for all of a reply but the user's texts */

/* Begins a successful reply, with room for `more_keys`; NULL if there is none. */
static uint8_t *begin_reply(wf_packer *reply, const wf_position *position, double distance, size_t more_keys)
{
    const size_t zone_length = strlen(position->name);
    uint8_t *at = wf_pack_begin(reply, KEYS_ROOM + zone_length);
    if (!at)
        return NULL;
    at = wf_put_map(at, 3 + more_keys);
    at = wf_put_bool(wf_put_literal(at, "ok"), true);
    at = wf_put_position(wf_put_literal(at, "position"), position, zone_length);
    return wf_put_float(wf_put_literal(at, "distance"), distance);
}

void wf_pack_terrain(wf_packer *reply, const wf_floor_point *point)
{
    const size_t name_length = strlen(point->terrain_name);
    uint8_t *at = wf_pack_begin(reply, KEYS_ROOM + name_length);
    if (!at)
        return;
    at = wf_put_literal(wf_put_map(at, 3), "id");
    at = point->terrain_id == WF_NO_TERRAIN ? wf_put_nil(at) : wf_put_integer(at, point->terrain_id);
    at = wf_put_text(wf_put_literal(at, "name"), point->terrain_name, name_length);
    wf_pack_end(reply, wf_put_float(wf_put_literal(at, "weight"), point->terrain_weight));
}

static void pack_floor_point(wf_packer *reply, const wf_floor_point *point)
{
    uint8_t *at = begin_reply(reply, &point->position, point->distance, 2);
    if (!at)
        return;
    at = wf_put_float(wf_put_literal(at, "height"), point->height);
    wf_pack_end(reply, wf_put_literal(at, "terrain"));
    wf_pack_terrain(reply, point);
}

static void pack_stop(wf_packer *reply, const wf_stop *stop)
{
    uint8_t *at = begin_reply(reply, &stop->position, stop->distance, 3);
    if (!at)
        return;
    at = wf_put_bool(wf_put_literal(at, "reached"), stop->reached);
    at = wf_put_bool(wf_put_literal(at, "blocked"), stop->blocked);
    at = wf_put_literal(at, "normal");
    wf_pack_end(reply, stop->blocked ? wf_put_point(at, &stop->normal, stop->position.axes) : wf_put_nil(at));
}

wf_status wf_op_locate(wf_call *call)
{
    wf_surface_options options = WF_SURFACE_OPTIONS_INIT;
    wf_position position;
    const wf_key keys[] = {
        WF_REQUIRED("position", wf_read_position, &position),
        WF_OPTIONAL("snap", wf_read_amount, &options.snap),
        WF_UNSUPPORTED("traveller"),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    wf_floor_point point = WF_FLOOR_POINT_INIT;
    WF_TRY(wf_locate(call->planner, &position, &options, &point, call->error));
    pack_floor_point(call->reply, &point);
    return WF_OK;
}

wf_status wf_op_random_point(wf_call *call)
{
    wf_surface_options options = WF_SURFACE_OPTIONS_INIT;
    wf_position from;
    double within = 0;
    uint64_t seed = 0;
    const wf_key keys[] = {
        WF_REQUIRED("from", wf_read_position, &from),
        WF_REQUIRED("within", wf_read_amount, &within),
        WF_REQUIRED("seed", wf_read_whole, &seed),
        WF_OPTIONAL("snap", wf_read_amount, &options.snap),
        WF_UNSUPPORTED("traveller"),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    wf_floor_point point = WF_FLOOR_POINT_INIT;
    WF_TRY(wf_random_point(call->planner, &from, within, seed, &options, &point, call->error));
    pack_floor_point(call->reply, &point);
    return WF_OK;
}

static wf_status answer_move(wf_call *call, bool sliding)
{
    wf_surface_options options = WF_SURFACE_OPTIONS_INIT;
    wf_position from, to;
    const wf_key keys[] = {
        WF_REQUIRED("from", wf_read_position, &from),
        WF_REQUIRED("to", wf_read_position, &to),
        WF_OPTIONAL("snap", wf_read_amount, &options.snap),
        WF_UNSUPPORTED("traveller"),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    wf_stop stop = WF_STOP_INIT;
    WF_TRY((sliding ? wf_slide : wf_raycast)(call->planner, &from, &to, &options, &stop, call->error));
    pack_stop(call->reply, &stop);
    return WF_OK;
}

wf_status wf_op_raycast(wf_call *call)
{
    return answer_move(call, false);
}

wf_status wf_op_slide(wf_call *call)
{
    return answer_move(call, true);
}
