#include "tests/support/marches.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "crowd/space.h"

wf_crowd *wf_march_make(uint32_t side, uint32_t max_units, uint32_t search_steps)
{
    wf_crowd *crowd = calloc(1, sizeof *crowd);
    assert_non_null(crowd);
    const size_t bytes = (size_t)(side + 7) / 8 * side;
    crowd->def = (wf_crowd_def){.width = side,
                                .height = side,
                                .floor = memset(wf_crowd_scratch(crowd, bytes, 1), 0xFF, bytes),
                                .max_units = max_units,
                                .max_obstacles = WF_MARCH_OBSTACLES,
                                .max_radius = 2 * WF_ONE,
                                .tick_hz = WF_MARCH_HZ,
                                .search_steps = search_steps};
    crowd->units = wf_crowd_keep(crowd, max_units, sizeof *crowd->units);
    crowd->bearings = wf_crowd_scratch(crowd, max_units, sizeof *crowd->bearings);
    assert_true(!wf_field_make(crowd) && !wf_space_make(crowd) && !wf_ways_make(crowd));
    return crowd;
}

void wf_march_free(wf_crowd *crowd)
{
    wf_crowd_free_memory(crowd);
    free(crowd);
}

wf_vector wf_march_spot(int32_t x, int32_t y)
{
    return wf_standing_point(0, x, y);
}

uint32_t wf_march_wall(wf_crowd *crowd, int32_t min_x, int32_t min_y, int32_t max_x, int32_t max_y)
{
    uint32_t number = 0;
    while (wf_field_is_raised(crowd, number))
        assert_true(++number < WF_MARCH_OBSTACLES);
    const wf_crowd_obstacle wall = {wf_march_spot(min_x, min_y), wf_march_spot(max_x, max_y), WF_ONE / 4};
    wf_ways_note_terrain(crowd, wf_field_raise(crowd, number, &wall), true);
    return number;
}

void wf_march_drop(wf_crowd *crowd, uint32_t number)
{
    wf_ways_note_terrain(crowd, wf_field_drop(crowd, number), false);
}

uint32_t wf_march_add(wf_crowd *crowd, wf_vector at, wf_fixed radius)
{
    const uint32_t slot = crowd->clock.slot_count++;
    crowd->units[slot] =
        (wf_unit){.at = at, .radius = radius, .pace = WF_ONE * 2 / 5, .gait = WF_GAIT_STOPPED, .id = slot + 1};
    wf_space_note_unit(crowd, slot);
    wf_field_note_unit(crowd, slot);
    return slot;
}

void wf_march_send(wf_crowd *crowd, uint32_t slot, wf_vector goal)
{
    crowd->units[slot].goal = goal;
    crowd->units[slot].has_goal = true;
    crowd->units[slot].gait = WF_GAIT_WALKING;
    wf_ways_forget(crowd, slot);
    wf_field_note_unit(crowd, slot);
}

/* Like steering, it stops at walls, slides along them, and says when it is stuck. */
static void walk_on(wf_crowd *crowd, uint32_t slot)
{
    wf_unit *unit = &crowd->units[slot];
    const wf_bearing *bearing = &crowd->bearings[slot];
    assert_in_range(bearing->pace, 0, unit->pace);
    const wf_vector ahead = wf_minus(bearing->towards, unit->at);
    const wf_fixed length = wf_length(ahead);
    const wf_vector move = length <= bearing->pace ? ahead : wf_scaled(ahead, bearing->pace, length);
    const wf_vector from = unit->at, tries[] = {move, {move.x, 0}, {0, move.y}};
    for (int i = 0; i < 3; i++)
        if ((tries[i].x || tries[i].y) && wf_sweep_fits(crowd, unit->at, wf_plus(unit->at, tries[i]), unit->radius)) {
            unit->at = wf_plus(unit->at, tries[i]);
            break;
        }
    if (length && bearing->pace && wf_length(wf_minus(unit->at, from)) < wf_length(move) / 5)
        wf_ways_note_stuck(crowd, slot);
    if (bearing->last && unit->at.x == bearing->towards.x && unit->at.y == bearing->towards.y) {
        unit->has_goal = false;
        unit->gait = WF_GAIT_ARRIVED;
        wf_ways_forget(crowd, slot);
        wf_field_note_unit(crowd, slot);
    }
}

bool wf_march_run(wf_crowd *crowd, uint32_t ticks)
{
    bool walking = true;
    for (; ticks && walking; ticks--, crowd->clock.tick++) {
        const uint64_t before = wf_ways_tally_of(crowd).steps;
        wf_ways_step(crowd);
        assert_in_range(wf_ways_tally_of(crowd).steps - before, 0, crowd->def.search_steps);
        walking = false;
        for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++) {
            if (crowd->units[slot].has_goal)
                walk_on(crowd, slot);
            walking |= crowd->units[slot].has_goal != 0;
        }
        wf_space_rebuild(crowd);
    }
    return !walking;
}
