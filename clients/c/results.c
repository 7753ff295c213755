/* Replies as the structs that the library gives. */
#include <math.h>

#include "clients/c/decoder.h"
#include "core/error.h"

/* `axes` is 0 until a first point has set it. */
static const wf_point *decode_points(wf_decoder *decoder, const msgpack_object *leg, const char *key, size_t *count,
                                     uint32_t *axes)
{
    const msgpack_object_array list = wf_decode_list(decoder, leg, key);
    wf_point *points = wf_decoder_take(decoder, key, list.size, sizeof *points);
    for (uint32_t i = 0; points && i < list.size; i++) {
        const uint32_t own = wf_decode_point(decoder, &list.ptr[i], key, &points[i]);
        if (*axes && own != *axes)
            wf_decoder_complain(decoder, key, "alike in their number of coordinates");
        *axes = own;
    }
    *count = points ? list.size : 0;
    return points;
}

static const double *decode_times(wf_decoder *decoder, const msgpack_object *leg, size_t count)
{
    const msgpack_object_array list = wf_decode_list(decoder, leg, "times");
    if (list.size != count)
        wf_decoder_complain(decoder, "times", "as many as the points");
    double *times = wf_decoder_take(decoder, "times", list.size, sizeof *times);
    for (uint32_t i = 0; times && i < list.size; i++)
        times[i] = wf_decode_number(decoder, &list.ptr[i], "times");
    return times;
}

static void decode_walk(wf_decoder *decoder, const msgpack_object *map, wf_leg *leg)
{
    uint32_t axes = 0, searched_axes = 0;
    const char *zone = wf_decode_string(decoder, map, "zone");
    leg->length = wf_decode_amount(decoder, map, "length");
    leg->on_road = wf_decode_find(map, "road") && wf_decode_switch(decoder, map, "road");
    leg->points = decode_points(decoder, map, "points", &leg->point_count, &axes);
    if (leg->point_count == 0) {
        wf_decoder_complain(decoder, "points", "at least one");
        return;
    }
    leg->from = (wf_position){zone, axes, leg->points[0]};
    leg->to = (wf_position){zone, axes, leg->points[leg->point_count - 1]};
    if (wf_decode_find(map, "times"))
        leg->times = decode_times(decoder, map, leg->point_count);
    if (wf_decode_find(map, "searched"))
        leg->searched = decode_points(decoder, map, "searched", &leg->searched_count, &searched_axes);
}

static void decode_link(wf_decoder *decoder, const msgpack_object *map, wf_leg *leg)
{
    leg->type = WF_LEG_LINK;
    leg->name = wf_decode_string(decoder, map, "name");
    leg->kind = wf_decode_string(decoder, map, "kind");
    leg->data = wf_decode_any_string(decoder, map, "data");
    leg->entrance = wf_decode_any_string(decoder, map, "entrance");
    leg->price = (int64_t)wf_decode_whole(decoder, map, "price", INT64_MAX);
    leg->from = wf_decode_position(decoder, map, "from");
    leg->to = wf_decode_position(decoder, map, "to");
}

static void decode_leg(wf_decoder *decoder, const msgpack_object *map, wf_leg *leg)
{
    const msgpack_object *type = wf_decode_find(map, "type");
    *leg = (wf_leg){.type = WF_LEG_WALK, .name = "", .kind = "", .data = "", .entrance = ""};
    if (wf_decode_is_text(type, "walk"))
        decode_walk(decoder, map, leg);
    else if (wf_decode_is_text(type, "link"))
        decode_link(decoder, map, leg);
    else
        wf_decoder_complain(decoder, "type", "\"walk\" or \"link\"");
    leg->cost = wf_decode_amount(decoder, map, "cost");
    leg->time = wf_decode_find(map, "time") ? wf_decode_amount(decoder, map, "time") : leg->times ? leg->cost : 0;
}

/* What a route and its alternatives both have. */
static void decode_way(wf_decoder *decoder, const msgpack_object *map, wf_trip_store *store)
{
    const msgpack_object_array legs = wf_decode_list(decoder, map, "legs");
    store->trip.cost = wf_decode_amount(decoder, map, "cost");
    store->trip.time = wf_decode_amount(decoder, map, "time");
    store->trip.price = (int64_t)wf_decode_whole(decoder, map, "price", INT64_MAX);
    store->trip.leg_count = store->legs.count = legs.size;
    store->legs.items = wf_decoder_take(decoder, "legs", legs.size, sizeof(wf_leg));
    for (uint32_t i = 0; store->legs.items && i < legs.size; i++)
        decode_leg(decoder, &legs.ptr[i], &store->legs.items[i]);
}

static void decode_alternatives(wf_decoder *decoder, const msgpack_object *map, wf_trip_store *best)
{
    const msgpack_object_array list = wf_decode_list(decoder, map, "alternatives");
    wf_trip_store *others = wf_decoder_take(decoder, "alternatives", list.size, sizeof *others);
    for (uint32_t i = 0; others && i < list.size; i++) {
        others[i].trip = (wf_trip){.revision = best->trip.revision, .reached = best->trip.reached, .target_name = ""};
        decode_way(decoder, &list.ptr[i], &others[i]);
    }
    best->alternatives = others;
    best->trip.alternative_count = list.size;
}

static void decode_best(wf_decoder *decoder, const msgpack_object *map, wf_trip_store *store)
{
    wf_trip *trip = &store->trip;
    const msgpack_object *target = wf_decode_find(map, "target");
    decode_way(decoder, map, store);
    trip->revision = wf_decode_whole(decoder, map, "revision", UINT64_MAX);
    trip->reached = !wf_decode_find(map, "reached") || wf_decode_switch(decoder, map, "reached");
    trip->optimal = wf_decode_find(map, "optimal") && wf_decode_switch(decoder, map, "optimal");
    trip->target_name = target && target->type == MSGPACK_OBJECT_STR ? wf_decode_string(decoder, map, "target") : "";
    if (wf_decode_find(map, "expanded"))
        trip->expanded = wf_decode_whole(decoder, map, "expanded", UINT64_MAX);
    if (wf_decode_find(map, "alternatives"))
        decode_alternatives(decoder, map, store);
}

/* The caller will look an index up in a list of its own, so it must lie within that. */
static size_t decode_index(wf_decoder *decoder, const wf_reply *reply, const char *key)
{
    const uint64_t most = reply->listed ? reply->listed - 1 : UINT32_MAX;
    return (size_t)wf_decode_whole(decoder, &reply->root, key, most);
}

wf_status wf_reply_read_trip(wf_reply *reply, const wf_trip **trip, wf_error *error)
{
    wf_decoder decoder = wf_decoder_begin(reply, error);
    wf_trip_store *store = reply->trip ? NULL : wf_decoder_take(&decoder, "legs", 1, sizeof *store);
    if (store) {
        decode_best(&decoder, &reply->root, store);
        if (wf_decode_find(&reply->root, "target_index"))
            store->trip.target = decode_index(&decoder, reply, "target_index");
        reply->trip = decoder.status == WF_OK ? &store->trip : NULL;
    }
    *trip = reply->trip;
    return decoder.status;
}

wf_status wf_reply_read_costs(wf_reply *reply, double *costs, size_t count, wf_error *error)
{
    wf_decoder decoder = wf_decoder_begin(reply, error);
    const msgpack_object_array rows = wf_decode_list(&decoder, &reply->root, "costs");
    const uint32_t width = rows.size ? wf_decode_items(&decoder, rows.ptr, "costs").size : 0;
    WF_TRY(decoder.status);
    if ((uint64_t)rows.size * width != count)
        return wf_fail(error, WF_BAD_REPLY, "the reply has %u by %u costs, but %zu were expected", rows.size, width,
                       count);
    for (uint32_t i = 0; decoder.status == WF_OK && i < rows.size; i++) {
        const msgpack_object_array row = wf_decode_items(&decoder, &rows.ptr[i], "costs");
        if (row.size != width)
            wf_decoder_complain(&decoder, "costs", "rows of one length");
        for (uint32_t k = 0; decoder.status == WF_OK && k < row.size; k++)
            *costs++ =
                row.ptr[k].type == MSGPACK_OBJECT_NIL ? INFINITY : wf_decode_number(&decoder, &row.ptr[k], "costs");
    }
    return decoder.status;
}

wf_status wf_reply_read_verdict(wf_reply *reply, const wf_verdict **verdict, wf_error *error)
{
    wf_decoder decoder = wf_decoder_begin(reply, error);
    const msgpack_object *map = &reply->root;
    wf_verdict *made = wf_decoder_take(&decoder, "valid", 1, sizeof *made);
    if (!made)
        return decoder.status;
    made->valid = wf_decode_switch(&decoder, map, "valid");
    made->carry = wf_decode_string(&decoder, map, "carry");
    made->revision = wf_decode_whole(&decoder, map, "revision", UINT64_MAX);
    made->least_time = wf_decode_amount(&decoder, map, "least_time");
    made->index = made->valid ? 0 : decode_index(&decoder, reply, "index");
    made->reason = made->valid ? "" : wf_decode_string(&decoder, map, "reason");
    made->message = wf_decode_any_string(&decoder, map, "message");
    if (wf_decode_find(map, "last_valid"))
        made->last_valid = wf_decode_position(&decoder, map, "last_valid");
    *verdict = decoder.status == WF_OK ? made : NULL;
    return decoder.status;
}

wf_status wf_reply_read_recheck(wf_reply *reply, wf_recheck_verdict *verdict, wf_error *error)
{
    wf_decoder decoder = wf_decoder_begin(reply, error);
    const msgpack_object *map = &reply->root;
    verdict->stands = wf_decode_switch(&decoder, map, "stands");
    verdict->best = wf_decode_switch(&decoder, map, "best");
    verdict->revision = wf_decode_whole(&decoder, map, "revision", UINT64_MAX);
    verdict->leg = verdict->stands ? 0 : decode_index(&decoder, reply, "leg");
    verdict->cause = wf_decode_any_string(&decoder, map, "cause");
    verdict->name = wf_decode_any_string(&decoder, map, "name");
    return decoder.status;
}

wf_status wf_reply_read_stop(wf_reply *reply, wf_stop *stop, wf_error *error)
{
    wf_decoder decoder = wf_decoder_begin(reply, error);
    const msgpack_object *map = &reply->root, *normal = wf_decode_find(map, "normal");
    stop->position = wf_decode_position(&decoder, map, "position");
    stop->distance = wf_decode_amount(&decoder, map, "distance");
    stop->blocked = wf_decode_switch(&decoder, map, "blocked");
    stop->reached = wf_decode_switch(&decoder, map, "reached");
    if (normal)
        (void)wf_decode_point(&decoder, normal, "normal", &stop->normal);
    return decoder.status;
}

wf_status wf_reply_read_info(wf_reply *reply, wf_world_info *info, wf_error *error)
{
    wf_decoder decoder = wf_decoder_begin(reply, error);
    const msgpack_object *map = &reply->root;
    info->hash = wf_decode_string(&decoder, map, "world");
    info->revision = wf_decode_whole(&decoder, map, "revision", UINT64_MAX);
    info->zones = (uint32_t)wf_decode_whole(&decoder, map, "zones", UINT32_MAX);
    info->links = (uint32_t)wf_decode_whole(&decoder, map, "links", UINT32_MAX);
    info->places = (uint32_t)wf_decode_whole(&decoder, map, "places", UINT32_MAX);
    return decoder.status;
}

wf_status wf_reply_read_revision(wf_reply *reply, uint64_t *revision, wf_error *error)
{
    wf_decoder decoder = wf_decoder_begin(reply, error);
    *revision = wf_decode_whole(&decoder, &reply->root, "revision", UINT64_MAX);
    return decoder.status;
}
