#include "crowd/ways.h"

wf_status wf_ways_make(wf_crowd *crowd)
{
    (void)crowd;
    return WF_OK;
}

void wf_ways_forget(wf_crowd *crowd, uint32_t slot)
{
    crowd->bearings[slot] = (wf_bearing){0};
}

void wf_ways_note_stuck(wf_crowd *crowd, uint32_t slot)
{
    (void)crowd, (void)slot;
}

void wf_ways_note_terrain(wf_crowd *crowd, wf_cell_box changed, bool raised)
{
    (void)crowd, (void)changed, (void)raised;
}

void wf_ways_step(wf_crowd *crowd)
{
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++) {
        const wf_unit *unit = &crowd->units[slot];
        if (unit->has_goal)
            crowd->bearings[slot] =
                (wf_bearing){unit->goal, wf_length(wf_minus(unit->goal, unit->at)), unit->pace, true};
    }
}

uint32_t wf_ways_ahead(const wf_crowd *crowd, uint32_t slot, wf_vector *corners, uint32_t room)
{
    const wf_unit *unit = &crowd->units[slot];
    if (unit->has_goal && room)
        corners[0] = unit->goal;
    return unit->has_goal != 0;
}
