/* Once a slice, each unit takes the greatest share of its pace that clashes with no reservation that it must respect.
 * So the first to reserve a crossing keeps it. Time lost raises a unit's rank, by which it may take a crossing from
 * those who are not yet in it. One who has lost too much, as in a ring of units that wait for each other or behind a
 * dawdler, is left to steering for a while: waiting is therefore always bounded. */
#include "crowd/turns.h"

#include "crowd/reservations.h"

enum { SLICES_A_SECOND = 4, SLICES_A_RANK = 6, SLICES_OF_PATIENCE = 24, SLICES_EXCUSED = 8 };

typedef struct turn {
    uint32_t yielded; /* the shares of its pace that it gives up */
    uint32_t lost;    /* those, summed over slices; it drains while the unit goes freely */
    uint32_t excused; /* slices for which it yields to nobody */
    uint32_t chosen;  /* whether it has chosen a share since its order */
} turn;

typedef struct wf_turns {
    turn *by_slot;
    wf_vector *headings; /* by slot; none for a unit that is not taking turns in this tick */
    uint32_t slice_ticks;
    wf_reservations reservations;
} wf_turns;

wf_status wf_turns_make(wf_crowd *crowd)
{
    wf_turns *turns = crowd->turns = wf_crowd_scratch(crowd, 1, sizeof *turns);
    if (!turns)
        return WF_NO_MEMORY;
    turns->slice_ticks = (crowd->def.tick_hz + SLICES_A_SECOND - 1) / SLICES_A_SECOND;
    turns->by_slot = wf_crowd_keep(crowd, crowd->def.max_units, sizeof *turns->by_slot);
    turns->headings = wf_crowd_scratch(crowd, crowd->def.max_units, sizeof *turns->headings);
    return turns->by_slot && turns->headings ? wf_reservations_make(crowd, &turns->reservations) : WF_NO_MEMORY;
}

void wf_turns_forget(wf_crowd *crowd, uint32_t slot)
{
    if (crowd->turns)
        crowd->turns->by_slot[slot] = (turn){0};
}

static uint32_t rank_of(const wf_turns *turns, const wf_reservation *reservation)
{
    return turns->by_slot[reservation->slot].lost / (SLICES_A_RANK * WF_FULL_SHARE);
}

static wf_vector heading_in(const wf_turns *turns, const wf_reservation *reservation, uint32_t slice)
{
    const uint32_t stretch = slice * (WF_FULL_SHARE - turns->by_slot[reservation->slot].yielded) / WF_FULL_SHARE;
    return wf_minus(reservation->course.at[stretch + 1], reservation->course.at[stretch]);
}

/* Within about 27 degrees. */
static bool are_opposed(wf_vector a, wf_vector b)
{
    const int64_t across = wf_cross(a, b);
    return -wf_dot(a, b) > 2 * (across < 0 ? -across : across);
}

/* For two whose timetables clash in that slice. */
static bool must_yield(const wf_crowd *crowd, const wf_reservation *own, const wf_reservation *other, uint32_t slice)
{
    const wf_turns *turns = crowd->turns;
    const wf_unit *unit = &crowd->units[own->slot], *rival = &crowd->units[other->slot];
    if (wf_ignores(unit, rival) || are_opposed(heading_in(turns, own, slice), heading_in(turns, other, slice)))
        return false;
    /* Waiting in the other's way would help neither. */
    const wf_fixed touching = unit->radius + rival->radius;
    if (wf_timetable_passes(&other->course, unit->at, touching))
        return false;
    return rank_of(turns, own) <= rank_of(turns, other) || wf_timetable_passes(&own->course, rival->at, touching) ||
           wf_timetable_passes(&own->course, other->taken.at[1], touching);
}

static bool is_free(const wf_crowd *crowd, const wf_reservation *own, uint32_t rival_count)
{
    const wf_reservations *all = &crowd->turns->reservations;
    for (uint32_t i = 0; i < rival_count; i++) {
        const wf_reservation *other = &all->items[all->rivals[i]];
        const uint32_t slice = wf_timetables_clash(&own->taken, &other->taken, own->reach + other->reach);
        if (slice < WF_SLICES && must_yield(crowd, own, other, slice))
            return false;
    }
    return true;
}

static void count_loss(turn *mine)
{
    enum { DRAIN = WF_FULL_SHARE / 2 };
    if (mine->yielded)
        mine->lost += mine->yielded;
    else
        mine->lost -= mine->lost < DRAIN ? mine->lost : DRAIN;
    if (mine->lost >= SLICES_OF_PATIENCE * WF_FULL_SHARE)
        mine->excused = SLICES_EXCUSED;
}

static void choose_share(wf_crowd *crowd, uint32_t number)
{
    wf_reservations *all = &crowd->turns->reservations;
    wf_reservation *own = &all->items[number];
    turn *mine = &crowd->turns->by_slot[own->slot];
    const uint32_t rival_count = mine->excused ? 0 : wf_reservations_rivals(all, number);
    mine->excused -= mine->excused > 0;
    mine->chosen = true;
    for (mine->yielded = 0;; mine->yielded++) {
        own->taken = wf_timetable_slowed(&own->course, WF_FULL_SHARE - mine->yielded);
        if (mine->yielded == WF_FULL_SHARE || is_free(crowd, own, rival_count))
            break;
    }
    count_loss(mine);
}

void wf_turns_step(wf_crowd *crowd)
{
    wf_turns *turns = crowd->turns;
    wf_reservations *all = &turns->reservations;
    all->count = 0;
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++) {
        wf_reservation *own =
            crowd->units[slot].has_goal ? wf_reservations_add(crowd, all, slot, turns->slice_ticks) : NULL;
        turns->headings[slot] = (wf_vector){0, 0};
        if (own)
            own->taken = wf_timetable_slowed(&own->course, WF_FULL_SHARE - turns->by_slot[slot].yielded);
    }
    wf_reservations_claim(all);
    for (uint32_t number = 0; number < all->count; number++) {
        const uint32_t slot = all->items[number].slot;
        const turn *mine = &turns->by_slot[slot];
        if (!mine->chosen || (crowd->clock.tick + slot) % turns->slice_ticks == 0)
            choose_share(crowd, number);
        if (!mine->excused)
            turns->headings[slot] = heading_in(turns, &all->items[number], 0);
        wf_fixed *pace = &crowd->bearings[slot].pace;
        *pace -= *pace * (wf_fixed)mine->yielded / WF_FULL_SHARE;
    }
}

bool wf_take_turns(const wf_crowd *crowd, const wf_unit *a, const wf_unit *b)
{
    if (!crowd->turns)
        return false;
    const wf_vector one = crowd->turns->headings[a - crowd->units], other = crowd->turns->headings[b - crowd->units];
    return (one.x || one.y) && (other.x || other.y) && !are_opposed(one, other);
}
