/* Who gives way to whom. Walkers stand in one order, and whoever is asked for way in a walker's name takes on that
 * walker's place while it makes room, so that a whole queue backs out of a corridor for the first in the order. */
#include "crowd/field.h"
#include "crowd/steer/mind.h"

enum { MAX_HOPS = 1024 };

/* In moments. */
enum { INSISTS_BY_WALLS_AFTER = 2, INSISTS_IN_THE_OPEN_AFTER = 40, INSISTS_FOR = 6 };

/* Going by goals puts those who travel together side by side in the order, so that they pass a doorway together. */
static bool precedes(const wf_crowd *crowd, uint32_t a, uint32_t b)
{
    const wf_unit *first = &crowd->units[a], *second = &crowd->units[b];
    const wf_mind *minds = crowd->steering->minds;
    if (!first->has_goal || !second->has_goal)
        return first->has_goal;
    if (!crowd->bearings[a].pace != !crowd->bearings[b].pace)
        return crowd->bearings[a].pace;
    if (minds[a].since != minds[b].since)
        return minds[a].since < minds[b].since;
    if (first->goal.x != second->goal.x)
        return first->goal.x > second->goal.x;
    if (first->goal.y != second->goal.y)
        return first->goal.y > second->goal.y;
    if (crowd->bearings[a].left != crowd->bearings[b].left)
        return crowd->bearings[a].left < crowd->bearings[b].left;
    return a < b;
}

static bool must_heed(const wf_crowd *crowd, uint32_t slot, const wf_nudge *nudge)
{
    const wf_nudge *held = &crowd->steering->minds[slot].nudge;
    if (slot == nudge->patron || !precedes(crowd, nudge->patron, slot))
        return false;
    if (!held->ticks_left)
        return true;
    return held->patron == nudge->patron ? nudge->hops <= held->hops : precedes(crowd, nudge->patron, held->patron);
}

/* Loosely, since a unit slides past what it only grazes. */
static bool has_floor_towards(const wf_crowd *crowd, const wf_unit *unit, wf_vector way)
{
    return wf_sweep_fits(crowd, unit->at, wf_plus(unit->at, wf_scaled(way, unit->radius * 3 / 2, WF_ONE)),
                         unit->radius / 2);
}

/* Where a wall bars `wanted`: along whichever passage leads most nearly away, even round a bend. */
static wf_vector way_by_the_walls(const wf_crowd *crowd, const wf_unit *unit, wf_vector wanted, wf_vector away)
{
    if (has_floor_towards(crowd, unit, wanted))
        return wanted;
    wf_vector axis = {WF_ONE, 0};
    wf_fixed best = -WF_ONE * 5 / 8;
    for (int i = 0; i < 4; i++, axis = wf_to_the_right(axis))
        if (wf_part_along(axis, away) > best && has_floor_towards(crowd, unit, axis)) {
            best = wf_part_along(axis, away);
            wanted = axis;
        }
    return wanted;
}

/* Away from the asker, and off its line. A walker that is going that way anyhow carries on. */
static wf_vector way_out(const wf_crowd *crowd, uint32_t slot, const wf_unit *asker, wf_vector ahead)
{
    const wf_unit *unit = &crowd->units[slot];
    wf_vector away = wf_way_of(wf_minus(unit->at, asker->at)), side = wf_to_the_right(ahead);
    if (unit->has_goal && crowd->bearings[slot].pace) {
        wf_vector own = wf_way_of(wf_minus(crowd->bearings[slot].towards, unit->at));
        if (wf_part_along(own, away) > WF_ONE / 2)
            return (wf_vector){0, 0};
    }
    wf_vector aside = wf_way_of(wf_dot(away, side) > 0 ? wf_plus(away, side) : wf_minus(away, side));
    return way_by_the_walls(crowd, unit, aside, away);
}

void wf_ask_for_way(wf_crowd *crowd, uint32_t slot, const wf_decision *decision)
{
    wf_mind *minds = crowd->steering->minds, *mind = &minds[slot];
    uint32_t moment = wf_moment(crowd);
    wf_nudge nudge = {.ticks_left = moment, .patron = slot};
    /* It spreads further the longer its patron is held up, so that one passer-by does not stir a whole formation. */
    const wf_mind *patron = &minds[mind->nudge.patron];
    bool passes_on = mind->nudge.ticks_left && crowd->clock.tick - patron->pressed_at <= moment &&
                     mind->nudge.hops < (patron->insists ? MAX_HOPS : 1 + patron->stalled / (2 * moment));
    if (passes_on) {
        nudge.patron = mind->nudge.patron;
        nudge.hops = mind->nudge.hops + 1;
    } else if (wf_is_stepping_aside(mind)) {
        return;
    }
    /* In the open a jam turns and thins by itself, which giving way would only upset. */
    bool is_confined = !wf_is_in_the_open(crowd, crowd->units[slot].at, 6 * crowd->units[slot].radius);
    if (mind->stalled > (is_confined ? INSISTS_BY_WALLS_AFTER : INSISTS_IN_THE_OPEN_AFTER) * moment)
        mind->insists = INSISTS_FOR * moment;
    for (uint32_t i = 0; i < decision->asked_count; i++) {
        uint32_t asked = decision->asked[i];
        wf_unit *other = &crowd->units[asked];
        if (other->pace == 0 || (other->has_goal && !minds[nudge.patron].insists) || !must_heed(crowd, asked, &nudge))
            continue;
        nudge.way = way_out(crowd, asked, &crowd->units[slot], decision->ahead);
        minds[asked].nudge = nudge;
        if (!passes_on && is_confined && other->has_goal && wf_is_stepping_aside(&minds[asked]))
            mind->insists = INSISTS_FOR * moment;
        if (!passes_on)
            mind->pressed_at = crowd->clock.tick;
        if (!other->has_goal)
            other->gait = WF_GAIT_GIVING_WAY;
    }
}
