/* What a lane does for one unit, a step at a time. */
#include <string.h>

#include "crowd/ways/wayfinding.h"

enum { SHORT_STEPS = 192, FLOW_CORNERS = 5, REVERSED_A_STEP = 4, LAST_LEG = 3 * WF_ONE, MOST_DOUBLINGS = 6 };

static wf_way *way_served(const wf_crowd *crowd, const wf_lane *lane)
{
    return &crowd->ways->of[lane->seeker.slot];
}

static const wf_wave *wave_of(const wf_crowd *crowd, wf_lane_name name)
{
    const wf_wayfinding *ways = crowd->ways;
    if (name == WF_LANE_FLOW)
        return &ways->flow_waves[ways->lanes[name].flow];
    return name == WF_LANE_SHORT ? &ways->short_wave : &ways->full_wave;
}

/* Gives the unit the lane's corners, and frees the lane. */
static void hand_over(wf_crowd *crowd, wf_lane *lane, wf_way_ending ending)
{
    const uint32_t slot = lane->seeker.slot;
    wf_way *way = way_served(crowd, lane);
    way->seeker = lane->seeker;
    way->ending = ending;
    way->count = lane->count;
    way->stuck = false;
    memcpy(wf_way_corners(crowd, slot), lane->corners, lane->count * sizeof *lane->corners);
    wf_lane_leave(crowd, slot);
    wf_way_begin(crowd, slot);
    if (lane->stale)
        wf_way_cut_if_blocked(crowd, slot, NULL);
    crowd->ways->tally.plans++;
}

/* It is to wait at `refuge`, longer after each failure. Those who failed together do not all try again together. */
static void cut_off(wf_crowd *crowd, wf_lane *lane, wf_vector refuge)
{
    wf_way *way = way_served(crowd, lane);
    const uint32_t hz = crowd->def.tick_hz, doublings = way->failures < MOST_DOUBLINGS ? way->failures : MOST_DOUBLINGS;
    way->seeker.aim = lane->seeker.aim = refuge;
    way->cut_off = true;
    way->failures++;
    way->retry_tick = crowd->clock.tick + (hz << (lane->stale ? 0 : doublings)) + lane->seeker.slot % hz;
    crowd->ways->tally.failures++;
}

/* The cheapest things first. False if one of them will do. */
static bool needs_own_search(wf_crowd *crowd, wf_lane *lane)
{
    wf_seeker *seeker = &lane->seeker;
    wf_way *way = way_served(crowd, lane);
    const wf_unit *unit = &crowd->units[seeker->slot];
    if (!way->cut_off) {
        seeker->aim = unit->goal;
        if (!wf_disc_fits(crowd, unit->goal, unit->radius))
            wf_nearest_footing(crowd, seeker, unit->goal, &seeker->aim);
    }
    seeker->minds_standing = 1 + way->times_stuck;
    seeker->settled = wf_settled_depth(crowd, seeker, unit->at);
    const bool in_sight = wf_sweep_fits(crowd, unit->at, seeker->aim, unit->radius);
    if (in_sight && !wf_seeker_meets_standing(crowd, seeker, unit->at, seeker->aim)) {
        hand_over(crowd, lane, WF_ENDING_AIM);
        return false;
    }
    /* A flow knows nothing of standing units. */
    way->stuck = in_sight || (way->stuck && wf_seeker_meets_standing(crowd, seeker, unit->at, way->towards));
    way->shuns_flows |= way->stuck && way->times_stuck > 1;
    way->stuck |= way->shuns_flows;
    if (way->stuck || wf_flow_find(crowd, seeker) == WF_FLOWS)
        return true;
    way->seeker = *seeker;
    wf_lane_join(crowd, seeker->slot, WF_LANE_FLOW);
    return false;
}

static void start_search(wf_crowd *crowd, wf_lane *lane, wf_lane_name name)
{
    const wf_seeker *seeker = &lane->seeker;
    const wf_unit *unit = &crowd->units[seeker->slot];
    wf_square seeds[WF_MAX_FOOTHOLDS];
    const uint32_t count = wf_footholds(crowd, seeker, unit->at, seeds);
    if (!count) {
        /* It is in a gap that only its exact radius fits, so it can only feel its way. */
        cut_off(crowd, lane, unit->goal);
        hand_over(crowd, lane, WF_ENDING_GUESSED);
        return;
    }
    const wf_wave *wave = wave_of(crowd, name);
    wf_wave_start(wave, wf_square_at(seeker->aim.x / WF_ONE, seeker->aim.y / WF_ONE), true);
    for (uint32_t i = 0; i < count; i++)
        wf_wave_seed(wave, seeds[i], wf_rough_distance(unit->at, wf_square_point(seeker->size, seeds[i])),
                     wf_seeker_is_hindered(crowd, seeker, wf_square_x(seeds[i]), wf_square_y(seeds[i])) ? seeker
                                                                                                        : NULL);
    lane->end = seeds[0];
    lane->gap = INT32_MAX;
    lane->stage = WF_STAGE_SPREAD;
    crowd->ways->tally.full_searches += name == WF_LANE_FULL;
}

/* A full search has been everywhere, and `end` is as near as it came. */
static void make_do(wf_crowd *crowd, wf_lane *lane)
{
    const wf_vector nearest = wf_square_point(lane->seeker.size, lane->end);
    const uint32_t flow = wf_flow_find(crowd, &lane->seeker);
    if (flow < WF_FLOWS && !lane->stale) {
        crowd->ways->flows[flow].has_refuge = true;
        crowd->ways->flows[flow].refuge = nearest;
    }
    /* There is no point in waiting for a goal that is deep in a wall. */
    if (crowd->ways->full_wave.state->overflowed ||
        wf_disc_fits(crowd, lane->seeker.aim, crowd->units[lane->seeker.slot].radius))
        cut_off(crowd, lane, nearest);
    lane->seeker.aim = nearest;
    lane->found = true;
}

static void spread_search(wf_crowd *crowd, wf_lane *lane, wf_lane_name name)
{
    const wf_wave *wave = wave_of(crowd, name);
    wf_square square;
    if (wf_wave_spread(crowd, wave, &lane->seeker, &square)) {
        const wf_vector point = wf_square_point(lane->seeker.size, square);
        const wf_vector gap = wf_minus(point, lane->seeker.aim);
        lane->found = wf_dot(gap, gap) <= (int64_t)LAST_LEG * LAST_LEG &&
                      wf_sweep_fits(crowd, point, lane->seeker.aim, crowd->units[lane->seeker.slot].radius);
        if (lane->found || wf_dot(gap, gap) < (int64_t)lane->gap * lane->gap) {
            lane->gap = wf_length(gap);
            lane->end = square;
        }
    }
    if (!lane->found && name == WF_LANE_FULL && wf_wave_is_spent(wave))
        make_do(crowd, lane);
    if (lane->found || wf_wave_is_spent(wave) || (name == WF_LANE_SHORT && ++lane->steps == SHORT_STEPS)) {
        lane->before = lane->cursor = lane->end;
        lane->stage = WF_STAGE_REVERSE;
    }
}

static void start_pulling(wf_lane *lane, wf_square first)
{
    lane->corners[0] = first;
    lane->count = 1;
    lane->stage = WF_STAGE_PULL;
}

static void start_reading(wf_crowd *crowd, wf_lane *lane)
{
    const wf_vector at = crowd->units[lane->seeker.slot].at;
    const uint32_t flow = wf_flow_find(crowd, &lane->seeker);
    wf_square footholds[WF_MAX_FOOTHOLDS];
    if (flow == WF_FLOWS || !wf_footholds(crowd, &lane->seeker, at, footholds)) {
        wf_lane_join(crowd, lane->seeker.slot, WF_LANE_FULL);
        return;
    }
    wf_flow_refresh(crowd, flow, at);
    lane->flow = flow;
    lane->seeker.minds_standing = false;
    lane->cursor = footholds[0];
    lane->end = crowd->ways->flows[flow].root;
    lane->found = true;
    lane->stage = WF_STAGE_SPREAD;
}

static void spread_flow(wf_crowd *crowd, wf_lane *lane)
{
    const wf_wave *wave = wave_of(crowd, WF_LANE_FLOW);
    const wf_flow *flow = &crowd->ways->flows[lane->flow];
    wf_square square;
    if (wf_wave_has_closed(wave, lane->cursor))
        start_pulling(lane, lane->cursor);
    else if (!wf_wave_is_spent(wave))
        wf_wave_spread(crowd, wave, &lane->seeker, &square);
    else if (flow->has_refuge && !wave->state->overflowed && !way_served(crowd, lane)->cut_off) {
        cut_off(crowd, lane, flow->refuge);
        wf_lane_join(crowd, lane->seeker.slot, WF_LANE_SHORT);
    } else
        wf_lane_join(crowd, lane->seeker.slot, WF_LANE_FULL);
}

/* While it waited, another unit's search may have shown that the aim is sealed off, and where to wait. */
static bool learns_of_refuge(wf_crowd *crowd, wf_lane *lane)
{
    wf_way *way = way_served(crowd, lane);
    const uint32_t flow = wf_flow_find(crowd, &lane->seeker);
    if (way->cut_off || way->stuck || flow == WF_FLOWS || !crowd->ways->flows[flow].has_refuge ||
        crowd->ways->flow_waves[flow].state->overflowed)
        return false;
    way->stuck = true; /* so that it is sent back only once */
    wf_lane_join(crowd, lane->seeker.slot, WF_LANE_FLOW);
    return true;
}

static void start_serving(wf_crowd *crowd, wf_lane *lane, wf_lane_name name)
{
    if (name == WF_LANE_FLOW)
        start_reading(crowd, lane);
    else if (name == WF_LANE_SHORT ? needs_own_search(crowd, lane) : !learns_of_refuge(crowd, lane))
        start_search(crowd, lane, name);
}

/* The short search was not enough. It has one leg to be going on with, unless it is still on an older way. */
static void pass_on(wf_crowd *crowd, wf_lane *lane)
{
    wf_way *way = way_served(crowd, lane);
    const bool alone = way->stuck;
    if (way->ending == WF_ENDING_GUESSED || way->next == way->count) {
        way->past_corners = lane->gap;
        hand_over(crowd, lane, WF_ENDING_OPEN);
    }
    way->seeker = lane->seeker;
    way->stuck = alone;
    const bool shares = !alone && (wf_flow_find(crowd, &way->seeker) < WF_FLOWS || wf_flow_open(crowd, &way->seeker));
    wf_lane_join(crowd, lane->seeker.slot, shares ? WF_LANE_FLOW : WF_LANE_FULL);
}

static void pull_taut(wf_crowd *crowd, wf_lane *lane, wf_lane_name name)
{
    const wf_wave *wave = wave_of(crowd, name);
    const bool goes_on = wf_pull_corner(crowd, wave, lane);
    if (!lane->found)
        pass_on(crowd, lane);
    else if (!goes_on)
        hand_over(crowd, lane, WF_ENDING_AIM);
    else if (lane->count == (name == WF_LANE_FLOW ? FLOW_CORNERS : WF_WAY_CORNERS)) {
        way_served(crowd, lane)->past_corners = wf_trail_between(wave, lane->corners[lane->count - 1], lane->end);
        hand_over(crowd, lane, WF_ENDING_OPEN);
    }
}

void wf_lane_advance(wf_crowd *crowd, wf_lane *lane, wf_lane_name name)
{
    if (lane->stage == WF_STAGE_START)
        start_serving(crowd, lane, name);
    else if (lane->stage == WF_STAGE_SPREAD && name == WF_LANE_FLOW)
        spread_flow(crowd, lane);
    else if (lane->stage == WF_STAGE_SPREAD)
        spread_search(crowd, lane, name);
    else if (lane->stage == WF_STAGE_PULL)
        pull_taut(crowd, lane, name);
    else
        for (int i = 0; i < REVERSED_A_STEP && lane->stage == WF_STAGE_REVERSE; i++)
            if (!wf_trail_reverse(wave_of(crowd, name), &lane->before, &lane->cursor))
                start_pulling(lane, lane->cursor);
}
