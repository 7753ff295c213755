/* Once a slice, each unit takes the greatest share of its pace that clashes with no reservation that it must respect.
 * So the first to reserve a crossing keeps it, and who cannot pass briskly waits short of it. Time lost raises a unit's
 * rank, by which it closes the crossing to those who are not yet in it. One whose patience is worn out, as in a ring of
 * units that wait for each other or behind a dawdler, is left to steering for a while, so every wait has an end. */
#include "crowd/turns.h"

#include <string.h>

#include "crowd/reservations.h"

enum { SLICES_A_SECOND = 4, SLICES_A_RANK = 14, SLICES_OF_PATIENCE = 80, FUTILE_WEAR = 5, SLICES_EXCUSED = 8 };
enum { BRISK_SHARE = 6 }; /* the least at which a unit may enter a crossing */

typedef struct turn {
    uint32_t yielded; /* the shares of its pace that it gives up */
    uint32_t lost;    /* those, summed over slices; it drains while the unit goes freely */
    uint32_t strain;  /* likewise, but for its patience rather than its rank */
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

static wf_vector heading_in(const wf_reservation *reservation, uint32_t stretch)
{
    return wf_minus(reservation->course.at[stretch + 1], reservation->course.at[stretch]);
}

/* Which way it faces in a slice of its timetable, even if it is to stand. */
static wf_vector facing_in(const wf_reservation *reservation, uint32_t slice)
{
    return heading_in(reservation, slice * reservation->taken.share / WF_FULL_SHARE);
}

/* Within 45 degrees of head on, where waiting costs much and clears little. */
static bool are_opposed(wf_vector a, wf_vector b)
{
    const int64_t across = wf_cross(a, b);
    return -wf_dot(a, b) > (across < 0 ? -across : across);
}

static bool are_across(wf_vector a, wf_vector b)
{
    return !are_opposed(a, b) && !are_opposed(a, (wf_vector){-b.x, -b.y});
}

/* For two whose timetables clash in that slice. */
static bool must_yield(const wf_crowd *crowd, const wf_reservation *own, const wf_reservation *other, uint32_t slice)
{
    const wf_turns *turns = crowd->turns;
    const wf_unit *unit = &crowd->units[own->slot], *rival = &crowd->units[other->slot];
    if (wf_ignores(unit, rival) || are_opposed(facing_in(own, slice), facing_in(other, slice)))
        return false;
    /* Waiting in the other's way would help neither. */
    const wf_fixed touching = unit->radius + rival->radius;
    if (wf_timetable_passes(&other->course, unit->at, touching))
        return false;
    return rank_of(turns, own) <= rank_of(turns, other) || wf_timetable_passes(&own->course, rival->at, touching) ||
           wf_timetable_passes(&own->course, other->taken.at[1], touching);
}

/* The first to whom it must yield at the share that it has taken, or NULL. */
static const wf_reservation *find_hinderer(const wf_crowd *crowd, const wf_reservation *own, uint32_t rival_count)
{
    const wf_reservations *all = &crowd->turns->reservations;
    for (uint32_t i = 0; i < rival_count; i++) {
        const wf_reservation *other = &all->items[all->rivals[i]];
        const uint32_t slice = wf_timetables_clash(&own->taken, &other->taken, own->reach + other->reach);
        if (slice < WF_SLICES && must_yield(crowd, own, other, slice))
            return other;
    }
    return NULL;
}

/* The greatest shares at which a unit stays short of the courses that cross its own. */
typedef struct crossing {
    uint32_t short_of_all, short_of_seniors; /* seniors are those of higher rank who are being held up */
    bool is_entered;                         /* it stands on one already, and had best get off */
} crossing;

static bool is_senior(const wf_turns *turns, const wf_reservation *other, const wf_reservation *own)
{
    return turns->by_slot[other->slot].yielded > WF_FULL_SHARE - BRISK_SHARE &&
           rank_of(turns, other) > rank_of(turns, own);
}

/* Unless it is hindered, only seniors matter. */
static crossing survey_crossing(const wf_crowd *crowd, const wf_reservation *own, uint32_t rival_count, bool hindered)
{
    const wf_turns *turns = crowd->turns;
    crossing ahead = {WF_FULL_SHARE, WF_FULL_SHARE, false};
    for (uint32_t i = 0; i < rival_count; i++) {
        const wf_reservation *other = &turns->reservations.items[turns->reservations.rivals[i]];
        const bool senior = is_senior(turns, other, own);
        if (!(senior || hindered) || !are_across(heading_in(own, 0), heading_in(other, 0)) ||
            wf_ignores(&crowd->units[own->slot], &crowd->units[other->slot]))
            continue;
        const wf_fixed gap = own->reach + other->reach;
        if (wf_timetable_passes(&other->course, own->course.at[0], gap - gap / 16))
            return (crossing){WF_FULL_SHARE, WF_FULL_SHARE, true};
        uint32_t *most = senior ? &ahead.short_of_seniors : &ahead.short_of_all;
        for (uint32_t share = 0; share < *most && share < own->course.slices; share++)
            if (wf_timetable_passes(&other->course, own->course.at[share + 1], gap))
                *most = share;
    }
    return ahead;
}

/* Patience wears slowly in a queue that will have its turn, and fast where waiting may never help. */
static void count_loss(turn *mine, bool is_futile)
{
    enum { DRAIN = WF_FULL_SHARE / 2 };
    if (mine->yielded) {
        mine->lost += mine->yielded;
        mine->strain += mine->yielded * (is_futile ? FUTILE_WEAR : 1);
    } else {
        mine->lost -= mine->lost < DRAIN ? mine->lost : DRAIN;
        mine->strain /= 2;
    }
    if (mine->strain >= SLICES_OF_PATIENCE * WF_FULL_SHARE)
        mine->excused = SLICES_EXCUSED;
}

static void choose_share(wf_crowd *crowd, uint32_t number)
{
    wf_turns *turns = crowd->turns;
    wf_reservation *own = &turns->reservations.items[number];
    turn *mine = &turns->by_slot[own->slot];
    const uint32_t rival_count = mine->excused ? 0 : wf_reservations_rivals(&turns->reservations, number);
    mine->excused -= mine->excused > 0;
    mine->chosen = true;
    own->taken = own->course;
    const wf_reservation *hinderer = find_hinderer(crowd, own, rival_count);
    if (!hinderer && survey_crossing(crowd, own, rival_count, false).short_of_seniors == WF_FULL_SHARE) {
        mine->yielded = 0;
        count_loss(mine, false);
        return;
    }
    const crossing ahead = survey_crossing(crowd, own, rival_count, true);
    uint32_t share = ahead.short_of_seniors;
    for (;; share--) {
        /* Those who creep into a crossing lock it. */
        if (share < BRISK_SHARE && share > ahead.short_of_all)
            share = ahead.short_of_all;
        own->taken = wf_timetable_slowed(&own->course, share);
        if (share == 0 || !find_hinderer(crowd, own, rival_count))
            break;
    }
    mine->yielded = WF_FULL_SHARE - share;
    const bool is_behind_dawdler =
        hinderer && !turns->by_slot[hinderer->slot].yielded && !are_across(heading_in(own, 0), heading_in(hinderer, 0));
    count_loss(mine, is_behind_dawdler || (ahead.is_entered && share == 0));
}

void wf_turns_step(wf_crowd *crowd)
{
    wf_turns *turns = crowd->turns;
    wf_reservations *all = &turns->reservations;
    wf_reservations_lay(crowd, all, turns->slice_ticks);
    for (wf_reservation *own = all->items; own < all->items + all->count; own++)
        own->taken = wf_timetable_slowed(&own->course, WF_FULL_SHARE - turns->by_slot[own->slot].yielded);
    memset(turns->headings, 0, crowd->clock.slot_count * sizeof *turns->headings);
    for (uint32_t number = 0; number < all->count; number++) {
        const uint32_t slot = all->items[number].slot;
        const turn *mine = &turns->by_slot[slot];
        if (!mine->chosen || (crowd->clock.tick + slot) % turns->slice_ticks == 0)
            choose_share(crowd, number);
        if (!mine->excused)
            turns->headings[slot] = heading_in(&all->items[number], 0);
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
