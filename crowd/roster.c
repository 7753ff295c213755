/* Units' ids, and their orders. */
#include "crowd/roster.h"

#include <string.h>

#include "crowd/space.h"
#include "crowd/steering.h"
#include "crowd/turns.h"
#include "crowd/ways.h"

wf_status wf_roster_make(wf_crowd *crowd)
{
    wf_roster *roster = crowd->roster = wf_crowd_scratch(crowd, 1, sizeof *roster);
    if (!roster)
        return WF_NO_MEMORY;
    while (roster->id_mask + 1 < crowd->def.max_units)
        roster->id_mask = 2 * roster->id_mask + 1;
    roster->books = wf_crowd_keep(crowd, 1, sizeof *roster->books);
    roster->block_ids = wf_crowd_keep(crowd, crowd->def.max_obstacles, sizeof *roster->block_ids);
    roster->id_firsts = wf_crowd_scratch(crowd, roster->id_mask + 1, sizeof *roster->id_firsts);
    roster->id_nexts = wf_crowd_scratch(crowd, crowd->def.max_units, sizeof *roster->id_nexts);
    roster->displaced = wf_crowd_scratch(crowd, crowd->def.max_units, sizeof *roster->displaced);
    return roster->books && roster->block_ids && roster->id_firsts && roster->id_nexts && roster->displaced
               ? WF_OK
               : WF_NO_MEMORY;
}

static void list_id(wf_crowd *crowd, uint32_t slot)
{
    wf_roster *roster = crowd->roster;
    uint32_t *first = &roster->id_firsts[crowd->units[slot].id & roster->id_mask];
    roster->id_nexts[slot] = *first;
    *first = slot + 1;
}

void wf_roster_rebuild(wf_crowd *crowd)
{
    wf_roster *roster = crowd->roster;
    memset(roster->id_firsts, 0, ((size_t)roster->id_mask + 1) * sizeof *roster->id_firsts);
    roster->first_free = 0;
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++)
        if (crowd->units[slot].gait != WF_GAIT_NONE)
            list_id(crowd, slot);
}

/* The link to the unit, or else the end of its list. */
static uint32_t *link_to_id(const wf_crowd *crowd, uint32_t id)
{
    uint32_t *link = &crowd->roster->id_firsts[id & crowd->roster->id_mask];
    while (*link && crowd->units[*link - 1].id != id)
        link = &crowd->roster->id_nexts[*link - 1];
    return link;
}

uint32_t wf_roster_find(const wf_crowd *crowd, uint32_t id)
{
    const uint32_t link = *link_to_id(crowd, id);
    return link ? link - 1 : WF_NONE;
}

typedef struct overlap_search {
    const wf_unit *units, *unit;
    uint32_t found;
} overlap_search;

static bool look_for_overlap(void *context, uint32_t slot)
{
    overlap_search *search = context;
    const wf_unit *unit = search->unit, *other = &search->units[slot];
    const wf_vector gap = wf_minus(other->at, unit->at);
    const int64_t both = unit->radius + other->radius;
    if (other->id != unit->id && wf_dot(gap, gap) < both * both && !wf_ignores(unit, other))
        search->found = slot;
    return search->found == WF_NONE;
}

uint32_t wf_roster_overlapped(const wf_crowd *crowd, const wf_unit *unit)
{
    overlap_search search = {crowd->units, unit, WF_NONE};
    const wf_vector corner = {unit->radius, unit->radius};
    wf_space_visit(crowd, wf_minus(unit->at, corner), wf_plus(unit->at, corner), look_for_overlap, &search);
    return search.found;
}

void wf_roster_announce(wf_crowd *crowd, uint32_t slot)
{
    wf_space_note_unit(crowd, slot);
    wf_field_note_unit(crowd, slot);
    wf_ways_forget(crowd, slot);
    if (crowd->def.reserves)
        wf_turns_forget(crowd, slot);
    wf_steering_forget(crowd, slot);
}

/* The ids go first and the zeros last, as wf_ignores expects. */
static void copy_ignored(wf_unit *unit, const wf_unit *model)
{
    memcpy(unit->ignored_teams, model->ignored_teams, sizeof unit->ignored_teams);
    memset(unit->ignored_ids, 0, sizeof unit->ignored_ids);
    for (int from = 0, to = 0; from < WF_MAX_IGNORED_UNITS; from++)
        if (model->ignored_ids[from])
            unit->ignored_ids[to++] = model->ignored_ids[from];
}

static bool is_on_the_map(const wf_crowd *crowd, wf_vector at)
{
    return at.x >= 0 && at.y >= 0 && at.x < (wf_fixed)crowd->def.width * WF_ONE &&
           at.y < (wf_fixed)crowd->def.height * WF_ONE;
}

wf_status wf_roster_add(wf_crowd *crowd, const wf_unit *model, uint32_t *slot)
{
    wf_roster *roster = crowd->roster;
    wf_crowd_books *books = roster->books;
    if (books->unit_count == crowd->def.max_units || books->last_unit_id == UINT32_MAX)
        return WF_TOO_LARGE;
    wf_unit unit = {.at = model->at,
                    .radius = model->radius,
                    .pace = model->pace,
                    .gait = WF_GAIT_STOPPED,
                    .goal = model->at,
                    .team = model->team,
                    .id = books->last_unit_id + 1};
    copy_ignored(&unit, model);
    if (!is_on_the_map(crowd, unit.at) || !wf_disc_fits(crowd, unit.at, unit.radius))
        return WF_OFF_MAP;
    *slot = wf_roster_overlapped(crowd, &unit);
    if (*slot != WF_NONE)
        return WF_CONFLICT;

    while (crowd->units[roster->first_free].gait != WF_GAIT_NONE)
        roster->first_free++;
    *slot = roster->first_free;
    if (*slot == crowd->clock.slot_count)
        crowd->clock.slot_count++;
    crowd->units[*slot] = unit;
    books->last_unit_id++;
    books->unit_count++;
    list_id(crowd, *slot);
    wf_roster_announce(crowd, *slot);
    return WF_OK;
}

void wf_roster_remove(wf_crowd *crowd, uint32_t slot)
{
    wf_roster *roster = crowd->roster;
    *link_to_id(crowd, crowd->units[slot].id) = roster->id_nexts[slot];
    crowd->units[slot] = (wf_unit){.gait = WF_GAIT_NONE};
    roster->books->unit_count--;
    if (slot < roster->first_free)
        roster->first_free = slot;
    wf_roster_announce(crowd, slot);
}

static wf_fixed onto_the_map(wf_fixed coordinate, uint32_t cells)
{
    const wf_fixed last = (wf_fixed)cells * WF_ONE - 1;
    return coordinate < 0 ? 0 : coordinate > last ? last : coordinate;
}

void wf_roster_move(wf_crowd *crowd, uint32_t slot, wf_vector goal)
{
    wf_unit *unit = &crowd->units[slot];
    goal = (wf_vector){onto_the_map(goal.x, crowd->def.width), onto_the_map(goal.y, crowd->def.height)};
    /* A game may repeat an order every tick, and the unit must still get its search done. */
    if (unit->has_goal && unit->goal.x == goal.x && unit->goal.y == goal.y)
        return;
    unit->goal = goal;
    unit->has_goal = true;
    unit->gait = WF_GAIT_WALKING;
    wf_roster_announce(crowd, slot);
}

void wf_roster_stop(wf_crowd *crowd, uint32_t slot)
{
    wf_unit *unit = &crowd->units[slot];
    unit->has_goal = false;
    unit->gait = WF_GAIT_STOPPED;
    unit->velocity = (wf_vector){0, 0};
    wf_roster_announce(crowd, slot);
}

wf_status wf_roster_ignore(wf_crowd *crowd, uint32_t slot, const wf_unit *model, uint32_t *other)
{
    wf_unit unit = crowd->units[slot];
    copy_ignored(&unit, model);
    *other = wf_roster_overlapped(crowd, &unit);
    if (*other != WF_NONE)
        return WF_CONFLICT;
    crowd->units[slot] = unit;
    wf_roster_announce(crowd, slot);
    return WF_OK;
}
