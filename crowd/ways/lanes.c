/* The queues for the lanes, and how they share a tick's steps. */
#include "crowd/ways/wayfinding.h"

/* A step is one cell spread from. Other work is priced in steps by about how long it takes. */
enum { START_PRICE = 4, CORNER_PRICE = 12, CELLS_A_STEP = 16 };

void wf_lane_leave(wf_crowd *crowd, uint32_t slot)
{
    wf_way *way = &crowd->ways->of[slot];
    if (way->awaits && crowd->ways->lanes[way->awaits - 1].seeker.slot == slot)
        crowd->ways->lanes[way->awaits - 1].stage = WF_STAGE_IDLE;
    way->awaits = 0;
}

void wf_lane_join(wf_crowd *crowd, uint32_t slot, wf_lane_name name)
{
    wf_way *way = &crowd->ways->of[slot];
    wf_lane *lane = &crowd->ways->lanes[name];
    const uint32_t room = crowd->def.max_units;
    wf_lane_leave(crowd, slot);
    way->awaits = name + 1;
    if (!(way->queues >> name & 1))
        crowd->ways->queues[(size_t)name * room + (lane->first + lane->waiting++) % room] = slot;
    way->queues |= 1U << name;
}

static bool call_next(wf_crowd *crowd, wf_lane *lane, wf_lane_name name)
{
    while (lane->waiting) {
        const uint32_t slot = crowd->ways->queues[(size_t)name * crowd->def.max_units + lane->first];
        wf_way *way = &crowd->ways->of[slot];
        lane->first = (lane->first + 1) % crowd->def.max_units;
        lane->waiting--;
        way->queues &= ~(1U << name);
        if (way->awaits == name + 1) {
            lane->seeker = way->seeker;
            lane->stage = WF_STAGE_START;
            lane->stale = lane->found = lane->steps = lane->count = 0;
            return true;
        }
    }
    return false;
}

/* Never more than a lane's share of a tick, or a small budget could not pay it. */
static uint32_t price_of_next(const wf_crowd *crowd, const wf_lane *lane)
{
    if (lane->stage != WF_STAGE_START && lane->stage != WF_STAGE_PULL)
        return 1;
    const wf_unit *unit = &crowd->units[lane->seeker.slot];
    const uint32_t share = crowd->def.search_steps < WF_LANES ? 1 : crowd->def.search_steps / WF_LANES;
    const uint32_t sweep = (uint32_t)wf_rough_distance(unit->at, unit->goal) / WF_ONE / CELLS_A_STEP;
    const uint32_t price = lane->stage == WF_STAGE_START ? START_PRICE + sweep : CORNER_PRICE;
    return price < share ? price : share;
}

/* Returns how many steps it spent. */
static uint32_t work_lane(wf_crowd *crowd, wf_lane_name name, uint32_t allowed)
{
    wf_lane *lane = &crowd->ways->lanes[name];
    uint32_t spent = 0;
    while (lane->stage != WF_STAGE_IDLE || call_next(crowd, lane, name)) {
        if (!crowd->units[lane->seeker.slot].has_goal) {
            wf_ways_forget(crowd, lane->seeker.slot);
            continue;
        }
        const uint32_t price = price_of_next(crowd, lane);
        if (price > allowed - spent)
            break;
        spent += price;
        wf_lane_advance(crowd, lane, name);
    }
    return spent;
}

void wf_lanes_work(wf_crowd *crowd)
{
    const uint32_t budget = crowd->def.search_steps;
    uint32_t left = budget;
    for (uint32_t name = 0; name < WF_LANES; name++)
        left -= work_lane(crowd, name, budget / WF_LANES);
    /* What is over goes first to each in turn. */
    for (uint32_t i = 0; i < WF_LANES; i++)
        left -= work_lane(crowd, (crowd->clock.tick % WF_LANES + i) % WF_LANES, left);
    crowd->ways->tally.steps += budget - left;
}
