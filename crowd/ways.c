#include "crowd/ways/wayfinding.h"

/* How many tiles of 1,024 cells each kind of search may spread over. */
enum { SHORT_TILES = 9, FULL_TILES = 4096, FLOW_TILES = 1024 };
enum { MOST_PATIENCE = 3 }; /* doublings */

wf_status wf_ways_make(wf_crowd *crowd)
{
    const size_t slots = crowd->def.max_units;
    wf_wayfinding *ways = crowd->ways = wf_crowd_scratch(crowd, 1, sizeof *ways);
    if (!ways)
        return WF_NO_MEMORY;
    ways->of = wf_crowd_keep(crowd, slots, sizeof *ways->of);
    ways->corners = wf_crowd_keep(crowd, slots * WF_WAY_CORNERS, sizeof *ways->corners);
    ways->lanes = wf_crowd_keep(crowd, WF_LANES, sizeof *ways->lanes);
    ways->queues = wf_crowd_keep(crowd, slots * WF_LANES, sizeof *ways->queues);
    ways->flows = wf_crowd_keep(crowd, WF_FLOWS, sizeof *ways->flows);
    bool made = ways->of && ways->corners && ways->lanes && ways->queues && ways->flows &&
                wf_wave_make(crowd, &ways->short_wave, SHORT_TILES) &&
                wf_wave_make(crowd, &ways->full_wave, FULL_TILES);
    for (int i = 0; made && i < WF_FLOWS; i++)
        made = wf_wave_make(crowd, &ways->flow_waves[i], FLOW_TILES);
    return made ? WF_OK : WF_NO_MEMORY;
}

void wf_ways_forget(wf_crowd *crowd, uint32_t slot)
{
    wf_way *way = &crowd->ways->of[slot];
    wf_lane_leave(crowd, slot);
    *way = (wf_way){.queues = way->queues};
    crowd->bearings[slot] = (wf_bearing){0};
}

void wf_ways_note_stuck(wf_crowd *crowd, uint32_t slot)
{
    wf_way *way = &crowd->ways->of[slot];
    if (way->ending == WF_ENDING_UNPLANNED || way->awaits || crowd->clock.tick < way->patient_until)
        return;
    way->patient_until = crowd->clock.tick + (crowd->def.tick_hz << way->times_stuck);
    way->times_stuck += way->times_stuck < MOST_PATIENCE;
    if (way->cut_off && way->next == way->count) {
        way->halted = true;
        return;
    }
    way->stuck = true;
    wf_lane_join(crowd, slot, WF_LANE_SHORT);
}

static wf_fixed distance_to_box(wf_vector at, wf_cell_box box)
{
    const wf_vector min = {box.min_x * WF_ONE, box.min_y * WF_ONE};
    const wf_vector max = {(box.max_x + 1) * WF_ONE, (box.max_y + 1) * WF_ONE};
    const wf_vector inside = {at.x < min.x ? min.x : at.x, at.y < min.y ? min.y : at.y};
    return wf_rough_distance(at, (wf_vector){inside.x > max.x ? max.x : inside.x, inside.y > max.y ? max.y : inside.y});
}

/* Whether a way through the box could be shorter than the one it has, or end nearer its goal. */
static bool could_gain(const wf_crowd *crowd, uint32_t slot, wf_cell_box box)
{
    const wf_way *way = &crowd->ways->of[slot];
    const wf_unit *unit = &crowd->units[slot];
    const wf_fixed short_by = wf_rough_distance(way->seeker.aim, unit->goal), beyond = distance_to_box(unit->goal, box);
    if (short_by && beyond <= (int64_t)short_by + unit->radius)
        return true;
    return way->next < way->count && (int64_t)distance_to_box(unit->at, box) + beyond < wf_way_left(crowd, slot);
}

/* Searches under way go on, and are checked when they end: starting again at each change might never end. */
static void mark_stale(wf_crowd *crowd, wf_cell_box changed)
{
    wf_wayfinding *ways = crowd->ways;
    for (int i = 0; i < WF_FLOWS; i++)
        ways->flows[i].stale |= ways->flows[i].live && wf_wave_touches(crowd, &ways->flow_waves[i], changed);
    ways->lanes[WF_LANE_SHORT].stale |= wf_wave_touches(crowd, &ways->short_wave, changed);
    ways->lanes[WF_LANE_FULL].stale |= wf_wave_touches(crowd, &ways->full_wave, changed);
    ways->lanes[WF_LANE_FLOW].stale |= ways->flows[ways->lanes[WF_LANE_FLOW].flow].stale;
}

void wf_ways_note_terrain(wf_crowd *crowd, wf_cell_box changed, bool raised)
{
    if (changed.min_x > changed.max_x || changed.min_y > changed.max_y)
        return;
    mark_stale(crowd, changed);
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++) {
        wf_way *way = &crowd->ways->of[slot];
        if (!crowd->units[slot].has_goal || way->ending == WF_ENDING_UNPLANNED)
            continue;
        if (raised)
            wf_way_cut_if_blocked(crowd, slot, &changed);
        else if (way->cut_off)
            way->retry_tick = crowd->clock.tick;
        else if (!way->awaits && could_gain(crowd, slot, changed))
            wf_lane_join(crowd, slot, WF_LANE_SHORT);
    }
}

void wf_ways_step(wf_crowd *crowd)
{
    wf_ways_follow(crowd);
    wf_lanes_work(crowd);
}

wf_ways_tally wf_ways_tally_of(const wf_crowd *crowd)
{
    return crowd->ways->tally;
}
