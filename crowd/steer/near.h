/* Steering asks who is near for every unit in every tick, so it reads the space directly. */
#ifndef WF_CROWD_STEER_NEAR_H
#define WF_CROWD_STEER_NEAR_H

#include "crowd/space.h"

/* Lists the units whose discs overlap a disc, and returns how many. `slots` has space for every unit and one more. The
 * tests take no branch, since their outcomes cannot be foreseen. */
static inline uint32_t wf_list_near(const wf_space *space, wf_vector centre, wf_fixed radius, uint32_t *slots)
{
    const int64_t margin = (int64_t)radius + space->widest;
    const int32_t left = wf_space_line(space, centre.x - margin, space->columns),
                  right = wf_space_line(space, centre.x + margin, space->columns),
                  last = wf_space_line(space, centre.y + margin, space->rows);
    const wf_space_entry *entries = space->entries;
    uint32_t found = 0, count = 0;
    for (int32_t row = wf_space_line(space, centre.y - margin, space->rows); row <= last; row++) {
        const uint32_t *firsts = space->firsts + (ptrdiff_t)row * space->columns;
        for (int32_t column = left; column <= right; column++) {
            slots[found] = firsts[column];
            found += firsts[column] != 0;
        }
    }
    /* The list is also the queue of links to follow. */
    for (uint32_t i = 0; i < found; i++) {
        const uint32_t slot = slots[i] - 1;
        const wf_space_entry entry = entries[slot];
        const wf_vector offset = wf_minus(entry.at, centre);
        const int64_t reach = radius + entry.radius;
        slots[found] = entry.next;
        found += entry.next != 0;
        slots[count] = slot;
        count += wf_dot(offset, offset) < reach * reach;
    }
    return count;
}

#endif
