/* The operations that answer with legs. These replies are most of what a server writes, so each leg makes room once. */
#include "service/ops/call.h"
#include "service/ops/traveller.h"

enum { KEYS_ROOM = 256 }; /* for all of a leg or a summary but its points and the user's texts */

static void pack_walk(wf_packer *reply, const wf_leg *leg)
{
    size_t zone_length = strlen(leg->from.name);
    uint8_t *at = wf_pack_begin(reply, KEYS_ROOM + zone_length + wf_points_room(leg->point_count));
    if (!at)
        return;
    at = wf_put_map(at, 5U + leg->on_road);
    at = wf_put_literal(wf_put_literal(at, "type"), "walk");
    at = wf_put_text(wf_put_literal(at, "zone"), leg->from.name, zone_length);
    at = wf_put_float(wf_put_literal(at, "cost"), leg->cost);
    at = wf_put_float(wf_put_literal(at, "length"), leg->length);
    at = wf_put_points(wf_put_literal(at, "points"), leg->points, leg->point_count, leg->from.axes);
    if (leg->on_road)
        at = wf_put_bool(wf_put_literal(at, "road"), true);
    wf_pack_end(reply, at);
}

static void pack_link(wf_packer *reply, const wf_leg *leg)
{
    size_t name = strlen(leg->name), kind = strlen(leg->kind), data = strlen(leg->data);
    size_t from = strlen(leg->from.name), to = strlen(leg->to.name), entrance = strlen(leg->entrance);
    uint8_t *at = wf_pack_begin(reply, KEYS_ROOM + name + kind + data + from + to + entrance + 2 * wf_points_room(1));
    if (!at)
        return;
    at = wf_put_map(at, entrance ? 9 : 8);
    at = wf_put_literal(wf_put_literal(at, "type"), "link");
    at = wf_put_text(wf_put_literal(at, "name"), leg->name, name);
    at = wf_put_text(wf_put_literal(at, "kind"), leg->kind, kind);
    at = wf_put_float(wf_put_literal(at, "cost"), leg->cost);
    at = wf_put_integer(wf_put_literal(at, "price"), leg->price);
    at = wf_put_text(wf_put_literal(at, "data"), leg->data, data);
    at = wf_put_position(wf_put_literal(at, "from"), &leg->from, from);
    at = wf_put_position(wf_put_literal(at, "to"), &leg->to, to);
    if (entrance)
        at = wf_put_text(wf_put_literal(at, "entrance"), leg->entrance, entrance);
    wf_pack_end(reply, at);
}

/* Begins a successful reply with the trip's keys; `more_keys` of the operation's own follow. */
static void pack_trip(wf_packer *reply, const wf_trip *trip, size_t more_keys)
{
    uint8_t *at = wf_pack_begin(reply, KEYS_ROOM);
    if (!at)
        return;
    at = wf_put_map(at, 6 + more_keys);
    at = wf_put_bool(wf_put_literal(at, "ok"), true);
    at = wf_put_float(wf_put_literal(at, "cost"), trip->cost);
    at = wf_put_float(wf_put_literal(at, "time"), trip->time);
    at = wf_put_integer(wf_put_literal(at, "price"), trip->price);
    at = wf_put_integer(wf_put_literal(at, "revision"), (int64_t)trip->revision);
    at = wf_put_list(wf_put_literal(at, "legs"), trip->leg_count);
    wf_pack_end(reply, at);
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        if (leg->type == WF_LEG_WALK)
            pack_walk(reply, leg);
        else
            pack_link(reply, leg);
    }
}

wf_status wf_op_route(wf_call *call)
{
    static const char *const shapes[] = {
        [WF_PATH_TURNS] = "turns", [WF_PATH_CELLS] = "cells", [WF_PATH_ENDS] = "ends", "smooth", NULL};
    static const char *const algorithms[] = {[WF_ALGORITHM_AUTO] = "auto", [WF_ALGORITHM_EXACT] = "exact", NULL};
    wf_choice path = {shapes, WF_PATH_ENDS + 1, WF_PATH_TURNS},
              algorithm = {algorithms, WF_ALGORITHM_EXACT + 1, WF_ALGORITHM_AUTO};
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    wf_position from, to;
    const wf_key keys[] = {
        WF_REQUIRED("from", wf_read_position, &from),
        WF_REQUIRED("to", wf_read_position, &to),
        WF_OPTIONAL("path", wf_read_choice, &path),
        WF_OPTIONAL("snap", wf_read_amount, &options.snap),
        WF_OPTIONAL("algorithm", wf_read_choice, &algorithm),
        WF_OPTIONAL("traveller", wf_read_traveller, &options.traveller),
        WF_UNSUPPORTED("within"),
        WF_UNSUPPORTED("max_cost"),
        WF_UNSUPPORTED("partial"),
        WF_UNSUPPORTED("obstacles"),
        WF_UNSUPPORTED("via"),
        WF_UNSUPPORTED("alternatives"),
        WF_UNSUPPORTED("explain"),
        WF_UNSUPPORTED("why_not"),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    options.path = (wf_path_shape)path.chosen;
    options.algorithm = (wf_algorithm)algorithm.chosen;
    const wf_trip *trip;
    WF_TRY(wf_route(call->planner, &from, &to, &options, &trip, call->error));
    pack_trip(call->reply, trip, 0);
    return WF_OK;
}

wf_status wf_op_chain(wf_call *call)
{
    static const char *const measures[] = {[WF_BY_HOPS] = "hops", [WF_BY_COST] = "cost", [WF_BY_PRICE] = "price", NULL};
    wf_choice by = {measures, WF_BY_PRICE + 1, WF_BY_HOPS};
    wf_chain_options options = WF_CHAIN_OPTIONS_INIT;
    wf_position from, to;
    const wf_key keys[] = {
        WF_REQUIRED("from", wf_read_position, &from),
        WF_REQUIRED("to", wf_read_position, &to),
        WF_OPTIONAL("by", wf_read_choice, &by),
        WF_OPTIONAL("traveller", wf_read_traveller, &options.traveller),
        WF_UNSUPPORTED("explain"),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    options.by = (wf_chain_measure)by.chosen;
    const wf_trip *trip;
    WF_TRY(wf_chain(call->planner, &from, &to, &options, &trip, call->error));
    pack_trip(call->reply, trip, 1);
    wf_pack_text(call->reply, "hops");
    wf_pack_integer(call->reply, (int64_t)trip->leg_count);
    return WF_OK;
}
