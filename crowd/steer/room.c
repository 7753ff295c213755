#include "crowd/steer/room.h"

#include "crowd/field.h"
#include "crowd/steer/near.h"

/* The gap that units try to leave, and how far a slide is pulled in when rounding has made it too close. */
enum { SKIN = 64, ROUNDING = 4 };

static void add_contact(wf_room *room, uint32_t slot, wf_vector offset, wf_fixed radii, bool moves)
{
    wf_fixed distance = wf_length(offset);
    if (distance == 0)
        return;
    wf_fixed gap = distance > radii ? distance - radii : 0, share = moves ? gap / 2 : gap;
    room->contacts[room->count++] = (wf_contact){.slot = slot,
                                                 .offset = offset,
                                                 .normal = wf_scaled(offset, WF_ONE, distance),
                                                 .distance = distance,
                                                 .gap = gap,
                                                 .share = share,
                                                 .limit = share > SKIN ? share - SKIN : 0};
}

wf_room wf_room_around(const wf_crowd *crowd, const wf_unit *unit, const wf_steering_desk *desk)
{
    wf_room room = {.crowd = crowd, .unit = unit, .contacts = desk->contacts};
    /* Half of any wider gap is more than a whole step. */
    uint32_t near = wf_list_near(crowd->space, unit->at, unit->radius + 2 * (unit->pace + SKIN), desk->slots);
    for (uint32_t i = 0; i < near; i++) {
        const wf_unit *other = &crowd->units[desk->slots[i]];
        if (other != unit && !wf_ignores(unit, other))
            add_contact(&room, desk->slots[i], wf_minus(other->at, unit->at), unit->radius + other->radius,
                        !wf_is_at_rest(other));
    }
    wf_fixed reach = unit->radius + unit->pace + SKIN;
    room.near_walls = !wf_is_in_the_open(crowd, unit->at, reach);
    if (room.near_walls) {
        wf_vector points[WF_WALLS_TO_SLIDE_ALONG];
        uint32_t count = wf_nearest_walls(crowd, unit->at, reach, points, WF_WALLS_TO_SLIDE_ALONG);
        for (uint32_t i = 0; i < count; i++)
            add_contact(&room, WF_A_WALL, wf_minus(points[i], unit->at), unit->radius, false);
    }
    return room;
}

/* Exact: the distance, and so the share, was rounded down. */
static bool oversteps(const wf_contact *contact, wf_vector move)
{
    return wf_dot(move, contact->offset) > (int64_t)contact->share * contact->distance;
}

static bool keeps_shares(const wf_room *room, wf_vector move)
{
    for (const wf_contact *contact = room->contacts; contact < room->contacts + room->count; contact++)
        if (oversteps(contact, move))
            return false;
    return true;
}

static wf_vector within_pace(wf_vector move, wf_fixed pace)
{
    return wf_dot(move, move) <= (int64_t)pace * pace ? move : wf_scaled(move, pace, wf_length(move) + 1);
}

static int64_t size_of(int64_t value)
{
    return value < 0 ? -value : value;
}

/* The move nearest to `wish` that goes right up to one contact's limit, and past no other's by more than rounding. */
static bool slide_along(const wf_room *room, const wf_contact *edge, wf_vector wish, wf_fixed inset, wf_vector *move)
{
    wf_vector tangent = wf_to_the_right(edge->normal);
    int64_t depth = edge->limit - inset, slide = wf_part_along(wish, tangent);
    for (const wf_contact *other = room->contacts; other < room->contacts + room->count; other++) {
        if (other == edge)
            continue;
        int64_t spare = (int64_t)(other->limit - inset) * WF_ONE - depth * wf_part_along(edge->normal, other->normal);
        int64_t slope = wf_part_along(tangent, other->normal), wanted = wf_part_along(wish, tangent);
        if (wanted * slope <= spare || slope == 0)
            continue;
        int64_t most = spare / slope;
        if (size_of(most - wanted) > size_of(slide - wanted))
            slide = most;
    }
    if (slide > 2 * WF_CROWD_MAX_STEP || slide < -2 * WF_CROWD_MAX_STEP)
        return false;
    *move = wf_plus(wf_scaled(edge->normal, depth, WF_ONE), wf_scaled(tangent, slide, WF_ONE));
    return true;
}

/* Ties go by the move itself, because the contacts are in no order. */
static bool is_nearer(wf_vector a, wf_vector b, wf_vector wish)
{
    wf_vector miss_a = wf_minus(a, wish), miss_b = wf_minus(b, wish);
    int64_t lead = wf_dot(miss_b, miss_b) - wf_dot(miss_a, miss_a);
    return lead != 0 ? lead > 0 : a.x != b.x ? a.x < b.x : a.y < b.y;
}

static wf_vector nearest_allowed(const wf_room *room, wf_vector wish, wf_fixed pace)
{
    wf_vector best = {0, 0}, move;
    bool hindered = false;
    for (const wf_contact *edge = room->contacts; edge < room->contacts + room->count; edge++) {
        if (wf_part_along(wish, edge->normal) <= edge->limit)
            continue;
        hindered = true;
        for (wf_fixed inset = 0; inset <= ROUNDING && slide_along(room, edge, wish, inset, &move); inset += ROUNDING) {
            move = within_pace(move, pace);
            if (keeps_shares(room, move)) {
                best = is_nearer(move, best, wish) ? move : best;
                break;
            }
            if (edge->share > SKIN)
                break;
        }
    }
    if (hindered)
        return best;
    if (keeps_shares(room, wish))
        return wish;
    /* It grazes something that it already touches. */
    move = wish;
    for (const wf_contact *edge = room->contacts; edge < room->contacts + room->count; edge++)
        if (edge->share <= ROUNDING)
            move = wf_minus(move, wf_scaled(edge->normal, ROUNDING, WF_ONE));
    move = within_pace(move, pace);
    return keeps_shares(room, move) ? move : best;
}

static bool can_make(const wf_room *room, wf_vector move)
{
    const wf_unit *unit = room->unit;
    for (const wf_contact *contact = room->contacts; contact < room->contacts + room->count; contact++)
        if (contact->slot != WF_A_WALL && oversteps(contact, move))
            return false;
    return wf_sweep_fits(room->crowd, unit->at, wf_plus(unit->at, move), unit->radius);
}

static bool is_jamb(const wf_contact *contact, wf_vector side)
{
    return contact->slot == WF_A_WALL && contact->gap <= 2 * SKIN &&
           wf_part_along(contact->normal, side) > WF_ONE * 15 / 16;
}

/* Sliding never quite gets a unit into a passage that it just fills. The middle of a passage is on a half cell, so the
 * unit is put there and goes straight. */
static bool thread_passage(const wf_room *room, wf_vector axis, wf_vector wish, wf_fixed pace, wf_vector *move)
{
    wf_vector side = {axis.y, axis.x}, other_side = {-axis.y, -axis.x};
    wf_fixed step = wf_part_along(wish, axis);
    bool one_jamb = false, other_jamb = false;
    for (const wf_contact *contact = room->contacts; contact < room->contacts + room->count; contact++) {
        wf_fixed slope = wf_part_along(contact->normal, axis);
        if (is_jamb(contact, side))
            one_jamb = true;
        else if (is_jamb(contact, other_side))
            other_jamb = true;
        else if ((int64_t)step * slope > (int64_t)contact->limit * WF_ONE)
            step = (wf_fixed)((int64_t)contact->limit * WF_ONE / slope);
    }
    if (!one_jamb || !other_jamb)
        return false;
    wf_fixed off = WF_ONE / 4 - (wf_part_along(room->unit->at, side) + WF_ONE / 4) % (WF_ONE / 2);
    *move = within_pace(off ? wf_scaled(side, off, WF_ONE) : wf_scaled(axis, step, WF_ONE), pace);
    return can_make(room, *move);
}

wf_vector wf_room_allow(const wf_room *room, wf_vector wish, wf_fixed pace)
{
    wish = within_pace(wish, pace);
    if (!room->near_walls)
        return nearest_allowed(room, wish, pace);
    /* The nearest walls only guide a slide. The sweep is what holds the rule, however many walls there are. */
    wf_vector move = wish;
    if (can_make(room, move) || thread_passage(room, (wf_vector){WF_ONE, 0}, wish, pace, &move) ||
        thread_passage(room, (wf_vector){0, WF_ONE}, wish, pace, &move))
        return move;
    move = nearest_allowed(room, wish, pace);
    for (int tries = 0; tries < 2; tries++, move = wf_scaled(move, 1, 4))
        if (can_make(room, move))
            return move;
    return (wf_vector){0, 0};
}
