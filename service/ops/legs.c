/* These replies are most of what a server writes, so each leg makes room once. */
#include "service/ops/legs.h"

enum { KEYS_ROOM = 256 }; /* for all of a leg or a summary but its points and the user's texts */

static void pack_walk(wf_packer *reply, const wf_leg *leg)
{
    size_t zone_length = strlen(leg->from.name);
    uint8_t *at = wf_pack_begin(reply, KEYS_ROOM + zone_length + wf_points_room(leg->point_count));
    if (!at)
        return;
    at = wf_put_map(at, 5U + leg->on_road + (leg->searched_count > 0) + (leg->times != NULL));
    at = wf_put_literal(wf_put_literal(at, "type"), "walk");
    at = wf_put_text(wf_put_literal(at, "zone"), leg->from.name, zone_length);
    at = wf_put_float(wf_put_literal(at, "cost"), leg->cost);
    at = wf_put_float(wf_put_literal(at, "length"), leg->length);
    at = wf_put_points(wf_put_literal(at, "points"), leg->points, leg->point_count, leg->from.axes);
    if (leg->on_road)
        at = wf_put_bool(wf_put_literal(at, "road"), true);
    wf_pack_end(reply, at);
    if (leg->searched_count) {
        wf_pack_text(reply, "searched");
        wf_pack_points(reply, leg->searched, leg->searched_count, 2);
    }
    if (leg->times) {
        wf_pack_text(reply, "times");
        wf_pack_list(reply, leg->point_count);
        for (size_t i = 0; i < leg->point_count; i++)
            wf_pack_float(reply, leg->times[i]);
    }
}

static void pack_link(wf_packer *reply, const wf_leg *leg, bool timed)
{
    size_t name = strlen(leg->name), kind = strlen(leg->kind), data = strlen(leg->data);
    size_t from = strlen(leg->from.name), to = strlen(leg->to.name), entrance = strlen(leg->entrance);
    uint8_t *at = wf_pack_begin(reply, KEYS_ROOM + name + kind + data + from + to + entrance + 2 * wf_points_room(1));
    if (!at)
        return;
    at = wf_put_map(at, 8U + (entrance > 0) + timed);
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
    if (timed)
        at = wf_put_float(wf_put_literal(at, "time"), leg->time);
    wf_pack_end(reply, at);
}

static void pack_trip(wf_packer *reply, const wf_trip *trip, bool as_reply, bool timed, size_t more_keys)
{
    uint8_t *at = wf_pack_begin(reply, KEYS_ROOM);
    if (!at)
        return;
    at = wf_put_map(at, (as_reply ? 7 : 4) + more_keys);
    if (as_reply)
        at = wf_put_bool(wf_put_literal(at, "ok"), true);
    at = wf_put_float(wf_put_literal(at, "cost"), trip->cost);
    at = wf_put_float(wf_put_literal(at, "time"), trip->time);
    at = wf_put_integer(wf_put_literal(at, "price"), trip->price);
    if (as_reply) {
        at = wf_put_bool(wf_put_literal(at, "optimal"), trip->optimal);
        at = wf_put_integer(wf_put_literal(at, "revision"), (int64_t)trip->revision);
    }
    at = wf_put_list(wf_put_literal(at, "legs"), trip->leg_count);
    wf_pack_end(reply, at);
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        if (leg->type == WF_LEG_WALK)
            pack_walk(reply, leg);
        else
            pack_link(reply, leg, timed);
    }
}

void wf_pack_trip(wf_packer *reply, const wf_trip *trip, const wf_route_options *options, size_t more_keys)
{
    const bool named = options && options->algorithm > WF_ALGORITHM_EXACT;
    pack_trip(reply, trip, true, options && options->timed, more_keys + named);
    if (named) {
        wf_pack_text(reply, "expanded");
        wf_pack_integer(reply, (int64_t)trip->expanded);
    }
}

void wf_pack_alternatives(wf_packer *reply, const wf_trip *trip, bool timed)
{
    wf_pack_list(reply, trip->alternative_count);
    for (size_t i = 0; i < trip->alternative_count; i++)
        pack_trip(reply, wf_trip_alternative(trip, i), false, timed, 0);
}
