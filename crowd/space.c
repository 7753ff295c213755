#include "crowd/space.h"

enum { MOST_BUCKETS = 1 << 22 };

wf_status wf_space_make(wf_crowd *crowd)
{
    wf_space *space = crowd->space = wf_crowd_scratch(crowd, 1, sizeof *space);
    if (!space)
        return WF_NO_MEMORY;
    /* Two cells a side, or more on a vast map. */
    space->shift = WF_FIXED_BITS;
    do {
        space->shift++;
        space->columns = (int32_t)(crowd->def.width >> (space->shift - WF_FIXED_BITS)) + 1;
        space->rows = (int32_t)(crowd->def.height >> (space->shift - WF_FIXED_BITS)) + 1;
    } while (space->columns * space->rows > MOST_BUCKETS);
    space->firsts = wf_crowd_scratch(crowd, (size_t)space->columns * (size_t)space->rows, sizeof *space->firsts);
    space->entries = wf_crowd_scratch(crowd, crowd->def.max_units, sizeof *space->entries);
    return space->firsts && space->entries ? WF_OK : WF_NO_MEMORY;
}

static uint32_t *bucket_at(const wf_space *space, wf_vector at)
{
    return &space->firsts[wf_space_line(space, at.y, space->rows) * space->columns +
                          wf_space_line(space, at.x, space->columns)];
}

static void link_in(wf_space *space, uint32_t *link, uint32_t slot, const wf_unit *unit)
{
    space->entries[slot] = (wf_space_entry){unit->at, unit->radius, *link};
    *link = slot + 1;
    if (unit->radius > space->widest)
        space->widest = unit->radius;
}

void wf_space_rebuild(wf_crowd *crowd)
{
    wf_space *space = crowd->space;
    for (uint32_t slot = 0; slot < space->listed; slot++) {
        *bucket_at(space, space->entries[slot].at) = 0;
        space->entries[slot].radius = 0;
    }
    space->widest = 0;
    space->listed = crowd->clock.slot_count;
    for (uint32_t slot = space->listed; slot-- > 0;)
        if (crowd->units[slot].gait != WF_GAIT_NONE)
            link_in(space, bucket_at(space, crowd->units[slot].at), slot, &crowd->units[slot]);
}

/* The link to this slot, or to where it belongs. */
static uint32_t *link_of(const wf_space *space, wf_vector at, uint32_t slot)
{
    uint32_t *link = bucket_at(space, at);
    while (*link && *link <= slot)
        link = &space->entries[*link - 1].next;
    return link;
}

void wf_space_note_unit(wf_crowd *crowd, uint32_t slot)
{
    wf_space *space = crowd->space;
    wf_space_entry *entry = &space->entries[slot];
    const wf_unit *unit = &crowd->units[slot];
    if (entry->radius)
        *link_of(space, entry->at, slot) = entry->next;
    entry->radius = 0;
    if (unit->gait != WF_GAIT_NONE)
        link_in(space, link_of(space, unit->at, slot), slot, unit);
    if (slot >= space->listed)
        space->listed = slot + 1;
}

static bool meets_box(const wf_space_entry *entry, wf_vector min, wf_vector max)
{
    return entry->at.x + entry->radius >= min.x && entry->at.x - entry->radius <= max.x &&
           entry->at.y + entry->radius >= min.y && entry->at.y - entry->radius <= max.y;
}

void wf_space_visit(const wf_crowd *crowd, wf_vector min, wf_vector max, wf_slot_fn *visit, void *context)
{
    const wf_space *space = crowd->space;
    const int64_t widest = space->widest;
    const int32_t left = wf_space_line(space, min.x - widest, space->columns),
                  right = wf_space_line(space, max.x + widest, space->columns),
                  last = wf_space_line(space, max.y + widest, space->rows);
    for (int32_t row = wf_space_line(space, min.y - widest, space->rows); row <= last; row++)
        for (int32_t column = left; column <= right; column++)
            for (uint32_t link = space->firsts[row * space->columns + column]; link;
                 link = space->entries[link - 1].next)
                if (meets_box(&space->entries[link - 1], min, max) && !visit(context, link - 1))
                    return;
}
