/* The pool of flow fields. No unit holds one: each looks for one whenever it needs more corners. */
#include "crowd/ways/wayfinding.h"

enum { WIDEST_SHARE = 32 * WF_ONE, LEAST_COMPANY = 4, SLOTS_ASKED = 512, IDLE_SECONDS = 2 };

/* The farther it has to go, the less it matters that the flow leads only near its aim. */
static bool is_near_enough(wf_vector at, wf_vector aim, wf_vector root)
{
    const wf_fixed apart = wf_rough_distance(aim, root);
    return apart <= WIDEST_SHARE && apart <= 3 * WF_ONE + wf_rough_distance(at, aim) / 3;
}

uint32_t wf_flow_find(const wf_crowd *crowd, const wf_seeker *seeker)
{
    const wf_unit *unit = &crowd->units[seeker->slot];
    for (uint32_t i = 0; i < WF_FLOWS; i++) {
        const wf_flow *flow = &crowd->ways->flows[i];
        if (!flow->live || flow->size != seeker->size)
            continue;
        const wf_vector root = wf_square_point(flow->size, flow->root);
        if (is_near_enough(unit->at, seeker->aim, root) && wf_sweep_fits(crowd, root, seeker->aim, unit->radius))
            return i;
    }
    return WF_FLOWS;
}

static bool has_company(const wf_crowd *crowd, const wf_seeker *seeker)
{
    const uint32_t first = seeker->slot > SLOTS_ASKED / 2 ? seeker->slot - SLOTS_ASKED / 2 : 0;
    uint32_t company = 0;
    for (uint32_t slot = first; slot < crowd->clock.slot_count && slot < first + SLOTS_ASKED; slot++) {
        const wf_unit *other = &crowd->units[slot];
        company += other->has_goal && is_near_enough(other->at, other->goal, crowd->units[seeker->slot].goal) &&
                   wf_size_of_radius(other->radius) == seeker->size;
    }
    return company >= LEAST_COMPANY;
}

/* One never used, or else the longest idle; WF_FLOWS if all are busy. */
static uint32_t free_flow(const wf_crowd *crowd)
{
    const wf_lane *reader = &crowd->ways->lanes[WF_LANE_FLOW];
    uint32_t chosen = WF_FLOWS, longest = IDLE_SECONDS * crowd->def.tick_hz;
    for (uint32_t i = 0; i < WF_FLOWS; i++) {
        const wf_flow *flow = &crowd->ways->flows[i];
        if (!flow->live)
            return i;
        if (crowd->clock.tick - flow->used_tick > longest && (reader->stage == WF_STAGE_IDLE || reader->flow != i)) {
            longest = crowd->clock.tick - flow->used_tick;
            chosen = i;
        }
    }
    return chosen;
}

bool wf_flow_open(wf_crowd *crowd, const wf_seeker *seeker)
{
    const uint32_t flow = free_flow(crowd);
    wf_square roots[WF_MAX_FOOTHOLDS];
    if (flow == WF_FLOWS || !has_company(crowd, seeker) || !wf_footholds(crowd, seeker, seeker->aim, roots))
        return false;
    crowd->ways->flows[flow] =
        (wf_flow){.live = true, .stale = true, .size = seeker->size, .used_tick = crowd->clock.tick, .root = roots[0]};
    return true;
}

void wf_flow_refresh(wf_crowd *crowd, uint32_t number, wf_vector reader)
{
    wf_flow *flow = &crowd->ways->flows[number];
    flow->used_tick = crowd->clock.tick;
    if (!flow->stale)
        return;
    flow->stale = flow->has_refuge = false;
    /* It spreads towards its first reader, as the others are likely to be near. */
    wf_wave_start(&crowd->ways->flow_waves[number], wf_square_at(reader.x / WF_ONE, reader.y / WF_ONE), false);
    wf_wave_seed(&crowd->ways->flow_waves[number], flow->root, 0, NULL);
    crowd->ways->tally.flows++;
}
