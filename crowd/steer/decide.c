/* One unit's choice for a tick. Nothing here can break the hard rule, which has the last word. */
#include "core/hash.h"
#include "crowd/steer/dodge.h"
#include "crowd/steer/mind.h"
#include "crowd/turns.h"

typedef struct errand {
    wf_vector offset;
    wf_fixed left, pace;
    bool last;
} errand;

static errand errand_of(const wf_crowd *crowd, uint32_t slot)
{
    const wf_unit *unit = &crowd->units[slot];
    const wf_bearing *bearing = &crowd->bearings[slot];
    const wf_mind *mind = &crowd->steering->minds[slot];
    if (unit->has_goal)
        return (errand){wf_minus(bearing->towards, unit->at), bearing->left, bearing->pace, bearing->last};
    wf_vector offset = mind->settled ? wf_minus(mind->home, unit->at) : (wf_vector){0, 0};
    return (errand){offset, wf_length(offset), unit->pace, true};
}

/* Over the last three steps or so it slows, but never to a crawl. */
static wf_fixed speed_for(const errand *task, wf_fixed distance)
{
    wf_fixed speed = task->pace;
    if (task->last && distance / 3 + speed / 4 < speed)
        speed = distance / 3 + speed / 4 + 1;
    return task->last && distance < speed ? distance : speed;
}

static wf_fixed within_reason(int64_t push)
{
    return (wf_fixed)(push > 4 * WF_ONE ? 4 * WF_ONE : push < -4 * WF_ONE ? -4 * WF_ONE : push);
}

/* Walkers keep a little apart, so that a press has the slack in which to sort itself out. */
static wf_vector elbow_room(const wf_room *room, wf_fixed speed)
{
    wf_fixed comfort = room->unit->radius < 2 * room->unit->pace ? room->unit->radius : 2 * room->unit->pace;
    int64_t x = 0, y = 0;
    for (const wf_contact *contact = room->contacts; contact < room->contacts + room->count; contact++) {
        if (contact->slot == WF_A_WALL || contact->gap >= comfort)
            continue;
        const wf_unit *other = &room->crowd->units[contact->slot];
        if (!other->has_goal || wf_take_turns(room->crowd, room->unit, other))
            continue;
        x -= (int64_t)contact->normal.x * (comfort - contact->gap);
        y -= (int64_t)contact->normal.y * (comfort - contact->gap);
    }
    if (x == 0 && y == 0)
        return (wf_vector){0, 0};
    return wf_scaled((wf_vector){within_reason(x / comfort), within_reason(y / comfort)}, speed, 2 * WF_ONE);
}

/* Whether the other has already arrived where this unit is bound, cannot move off its goal, or vies for the very spot.
 */
static bool is_of_its_group(const wf_crowd *crowd, const wf_unit *unit, uint32_t slot)
{
    const wf_unit *other = &crowd->units[slot];
    if (unit->has_goal && other->pace == 0)
        return wf_length(wf_minus(unit->goal, other->at)) < unit->radius + other->radius;
    if (!unit->has_goal || !wf_share_a_goal(unit, other))
        return false;
    if (other->has_goal)
        return wf_length(wf_minus(unit->goal, unit->at)) < unit->radius + other->radius;
    /* One that has been driven far from its place says nothing of where the group is. */
    const wf_mind *mind = &crowd->steering->minds[slot];
    return mind->settled && wf_length(wf_minus(mind->home, other->at)) <= 4 * other->radius;
}

static void find_those_in_the_way(const wf_room *room, wf_vector step, wf_decision *decision)
{
    int64_t worst[WF_MAX_ASKED] = {0};
    for (const wf_contact *contact = room->contacts; contact < room->contacts + room->count; contact++) {
        wf_fixed excess = wf_part_along(step, contact->normal) - contact->gap / 2;
        if (excess <= 0 || contact->slot == WF_A_WALL)
            continue;
        if (is_of_its_group(room->crowd, room->unit, contact->slot)) {
            decision->meets_its_group = true;
            continue;
        }
        int64_t key = (int64_t)excess << 32 | contact->slot;
        for (int i = 0; i < WF_MAX_ASKED; i++) {
            int64_t lesser = key < worst[i] ? key : worst[i];
            worst[i] = key < worst[i] ? worst[i] : key;
            key = lesser;
        }
    }
    for (int i = 0; i < WF_MAX_ASKED && worst[i]; i++)
        decision->asked[decision->asked_count++] = (uint32_t)(worst[i] & UINT32_MAX);
}

/* Units can wedge each other between walls in ways that no rule foresees. A step in any direction frees them. */
static void settle_move(const wf_room *room, uint32_t slot, wf_vector wish, wf_fixed pace, wf_decision *decision)
{
    const wf_crowd *crowd = room->crowd;
    uint32_t wedged = crowd->steering->minds[slot].wedged;
    if (wedged > WF_WRIGGLES_AFTER * wf_moment(crowd)) {
        uint64_t whim = wf_hash_add(wf_hash_add(0, slot), crowd->clock.tick - wedged);
        wish = wf_scaled(wf_direction((uint32_t)(whim % WF_TURN)), pace, WF_ONE);
    }
    decision->move = wf_room_allow(room, wish, pace);
    decision->is_by_a_wall = room->near_walls;
}

wf_decision wf_decide_move(const wf_crowd *crowd, uint32_t slot, const wf_steering_desk *desk)
{
    const wf_unit *unit = &crowd->units[slot];
    const wf_mind *mind = &crowd->steering->minds[slot];
    wf_decision decision = {0};
    if (wf_is_stepping_aside(mind)) {
        wf_room room = wf_room_around(crowd, unit, desk);
        wf_vector step = wf_scaled(mind->nudge.way, unit->pace, WF_ONE);
        decision.ahead = mind->nudge.way;
        settle_move(&room, slot, step, unit->pace, &decision);
        find_those_in_the_way(&room, step, &decision);
        return decision;
    }
    errand task = errand_of(crowd, slot);
    wf_fixed distance = wf_length(task.offset), speed = speed_for(&task, distance);
    if (distance == 0 || speed == 0) {
        decision.is_there = task.last && distance == 0;
        return decision;
    }
    decision.ahead = wf_scaled(task.offset, WF_ONE, distance);
    wf_vector wish = task.offset;
    if (distance > speed) {
        if (task.left > 2 * unit->radius) {
            /* Units look ahead in turn: it is the dear part, and an answer holds for a while. */
            decision.swerve = mind->swerve;
            if ((crowd->clock.tick + slot) % wf_moment(crowd) == 0)
                decision.swerve = wf_choose_swerve(crowd, unit, decision.ahead, task.left, mind->swerve, desk->slots);
        }
        wish = wf_scaled(wf_swerved(decision.ahead, decision.swerve), speed, WF_ONE);
    }
    wf_room room = wf_room_around(crowd, unit, desk);
    find_those_in_the_way(&room, mind->stalled ? wf_scaled(decision.ahead, speed, WF_ONE) : wish, &decision);
    if (task.left > 2 * unit->radius)
        wish = wf_plus(wish, elbow_room(&room, speed));
    settle_move(&room, slot, wish, task.pace, &decision);
    decision.is_there = task.last && (distance <= WF_AS_GOOD_AS_THERE ||
                                      (decision.move.x == task.offset.x && decision.move.y == task.offset.y));
    return decision;
}
