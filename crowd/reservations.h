/* Where each moving unit means to be in each of the next few slices of time, and a table from the ground to those who
 * reserve it. All is laid afresh in every tick, so none of it is state. */
#ifndef WF_CROWD_RESERVATIONS_H
#define WF_CROWD_RESERVATIONS_H

#include "crowd/crowd.h"

/* A share is how much of its pace a unit takes, in WF_FULL_SHARE-ths. */
enum { WF_SLICES = 8, WF_FULL_SHARE = 8 };

/* Where a unit is as each slice begins. After `slices` it has arrived, and reserves nothing. */
typedef struct wf_timetable {
    wf_vector at[WF_SLICES + 1];
    uint32_t slices, share;
} wf_timetable;

typedef struct wf_reservation {
    uint32_t slot;
    wf_fixed reach;             /* its radius, and the room that it likes to have */
    wf_timetable course, taken; /* at its full pace, and at its share of that */
    uint32_t first_claim, end_claim;
    uint32_t met_by; /* the last to list it as a rival, plus 1 */
} wf_reservation;

/* A square of cells that a course touches. A link is a claim's number plus 1, or 0. */
typedef struct wf_square_claim {
    uint32_t square, reservation, next;
} wf_square_claim;

typedef struct wf_reservations {
    wf_reservation *items;
    uint32_t count;
    wf_square_claim *claims;
    uint32_t *buckets, bucket_bits;
    uint32_t *rivals;
    uint32_t *order; /* slots, while courses are laid */
} wf_reservations;

wf_status wf_reservations_make(wf_crowd *crowd, wf_reservations *all);

/* A course along its path for every unit that has a slice or more to go. `taken` is the caller's to set. */
void wf_reservations_lay(const wf_crowd *crowd, wf_reservations *all, uint32_t slice_ticks);
/* Lists in `rivals` those who claim a square that this one does, and returns how many. Once for each in a tick. */
uint32_t wf_reservations_rivals(wf_reservations *all, uint32_t number);

wf_timetable wf_timetable_slowed(const wf_timetable *course, uint32_t share);
/* The first slice in which the two close to within `gap`, or WF_SLICES. */
uint32_t wf_timetables_clash(const wf_timetable *a, const wf_timetable *b, wf_fixed gap);
/* Whether the course closes to within `gap` of a point. */
bool wf_timetable_passes(const wf_timetable *course, wf_vector point, wf_fixed gap);

#endif
