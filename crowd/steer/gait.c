/* What a move means for a unit: whether it has arrived, waits, gives way or must plan again. */
#include "crowd/steer/mind.h"
#include "crowd/ways.h"

/* In moments without headway. */
enum { JOINS_GROUP_AFTER = 1, GIVES_UP_HOME_AFTER = 4, CORNERED_AFTER = 6, REPLANS_EVERY = 8, LOSES_PLACE_EVERY = 24 };

/* A unit that is still hindered after so many moments within so many radii of its goal is as near as it can get. */
enum { MAKES_DO_AFTER = 120, NEAR_ENOUGH = 8 };

static void note_headway(wf_mind *mind, const wf_decision *decision, wf_fixed pace, uint32_t moment)
{
    int64_t made = pace ? wf_dot(decision->move, decision->ahead) / pace : 0;
    mind->headway += (wf_fixed)(made - mind->headway) / (wf_fixed)moment;
    mind->stalled = mind->headway < WF_ONE / 5 ? mind->stalled + 1 : 0;
}

static void arrive(wf_crowd *crowd, uint32_t slot)
{
    wf_unit *unit = &crowd->units[slot];
    unit->has_goal = false;
    unit->gait = WF_GAIT_ARRIVED;
    wf_mind *mind = &crowd->steering->minds[slot];
    *mind = (wf_mind){
        .since = crowd->clock.tick, .settled = true, .home = unit->at, .headway = WF_ONE, .lingered = mind->lingered};
    wf_ways_forget(crowd, slot);
}

static void review_walker(wf_crowd *crowd, uint32_t slot, const wf_decision *decision)
{
    wf_unit *unit = &crowd->units[slot];
    wf_mind *mind = &crowd->steering->minds[slot];
    uint32_t moment = wf_moment(crowd);
    wf_fixed pace = crowd->bearings[slot].pace;
    bool lingers = decision->asked_count && crowd->bearings[slot].left < NEAR_ENOUGH * unit->radius && pace;
    mind->lingered += lingers;
    if (decision->is_there || (decision->meets_its_group && mind->stalled > JOINS_GROUP_AFTER * moment) ||
        (lingers && mind->lingered > MAKES_DO_AFTER * moment)) {
        arrive(crowd, slot);
        return;
    }
    if (wf_is_stepping_aside(mind)) {
        unit->gait = WF_GAIT_GIVING_WAY;
        return;
    }
    if (pace == 0) {
        unit->gait = WF_GAIT_WAITING;
        return;
    }
    note_headway(mind, decision, pace, moment);
    unit->gait = mind->stalled ? WF_GAIT_WAITING : WF_GAIT_WALKING;
    if (mind->stalled && mind->stalled % (REPLANS_EVERY * moment) == 0)
        wf_ways_note_stuck(crowd, slot);
    /* Those whom it asks may have nowhere to go, as in a dead end, and then it is the one to back off. */
    mind->vexed = mind->stalled ? mind->vexed + 1 : mind->vexed - (mind->vexed > 0);
    if (mind->vexed > LOSES_PLACE_EVERY * moment) {
        mind->since = crowd->clock.tick;
        mind->vexed = 0;
    }
}

/* Whether it is too far from its place to leave it at that. One of a group is as well off anywhere near. */
static bool is_displaced(const wf_crowd *crowd, const wf_unit *unit, const wf_mind *mind)
{
    bool had_its_goal = wf_length(wf_minus(mind->home, unit->goal)) <= WF_AS_GOOD_AS_THERE;
    wf_fixed leeway = had_its_goal ? unit->radius / 2 : 4 * unit->radius;
    return mind->settled && (wf_length(wf_minus(mind->home, unit->at)) > leeway ||
                             !wf_sweep_fits(crowd, unit->at, mind->home, unit->radius / 2));
}

static void set_out_again(wf_crowd *crowd, uint32_t slot)
{
    wf_mind *mind = &crowd->steering->minds[slot];
    /* Two who keep turning each other out must come to an end. */
    uint32_t lingered = mind->lingered + MAKES_DO_AFTER * wf_moment(crowd) / 6;
    *mind = (wf_mind){.since = crowd->clock.tick, .headway = WF_ONE, .lingered = lingered};
    crowd->units[slot].has_goal = true;
    crowd->units[slot].gait = WF_GAIT_WAITING;
    wf_ways_forget(crowd, slot);
}

/* Driven into a dead end, it can make room only by coming out, and so goes before the one who drove it there. */
static void break_out_if_cornered(wf_crowd *crowd, uint32_t slot, const wf_decision *decision)
{
    const wf_unit *unit = &crowd->units[slot];
    wf_mind *mind = &crowd->steering->minds[slot], *patron = &crowd->steering->minds[mind->nudge.patron];
    mind->vexed = wf_part_along(decision->move, decision->ahead) < unit->pace / 5 ? mind->vexed + 1 : 0;
    if (mind->vexed <= CORNERED_AFTER * wf_moment(crowd) || wf_is_in_the_open(crowd, unit->at, 2 * unit->radius) ||
        !is_displaced(crowd, unit, mind))
        return;
    patron->since = crowd->clock.tick + 1;
    set_out_again(crowd, slot);
}

/* A unit without a goal steps aside, and then goes back if it had arrived. */
static void review_bystander(wf_crowd *crowd, uint32_t slot, const wf_decision *decision)
{
    wf_unit *unit = &crowd->units[slot];
    wf_mind *mind = &crowd->steering->minds[slot];
    uint32_t moment = wf_moment(crowd);
    /* In a tight formation each who goes back turns out others, so only a long peace restores its patience. */
    mind->lingered = crowd->clock.tick - mind->since > MAKES_DO_AFTER * moment ? 0 : mind->lingered + 1;
    mind->since = crowd->clock.tick;
    if (wf_is_stepping_aside(mind)) {
        break_out_if_cornered(crowd, slot, decision);
        return;
    }
    note_headway(mind, decision, unit->pace, moment);
    if (!decision->is_there && mind->stalled <= GIVES_UP_HOME_AFTER * moment)
        return;
    mind->headway = WF_ONE;
    mind->stalled = mind->vexed = 0;
    unit->gait = mind->settled ? WF_GAIT_ARRIVED : WF_GAIT_STOPPED;
    if (!decision->is_there && mind->lingered <= MAKES_DO_AFTER * moment && is_displaced(crowd, unit, mind))
        set_out_again(crowd, slot);
}

void wf_carry_out(wf_crowd *crowd, uint32_t slot, const wf_decision *decision)
{
    wf_unit *unit = &crowd->units[slot];
    wf_mind *mind = &crowd->steering->minds[slot];
    unit->velocity = decision->move;
    unit->at = wf_plus(unit->at, decision->move);
    mind->swerve = decision->swerve;
    bool is_stuck = decision->is_by_a_wall && wf_length(decision->move) <= unit->pace / 8;
    mind->wedged = is_stuck || mind->wedged > WF_WRIGGLES_AFTER * wf_moment(crowd) ? mind->wedged + 1 : 0;
    /* Wriggles differ in length, so that neighbours fall out of step. */
    mind->wedged %= (WF_WRIGGLES_AFTER + 1) * wf_moment(crowd) + slot % 8;
    if (unit->has_goal)
        review_walker(crowd, slot, decision);
    else
        review_bystander(crowd, slot, decision);
    mind->insists -= mind->insists > 0;
    mind->nudge.ticks_left -= mind->nudge.ticks_left > 0;
}
