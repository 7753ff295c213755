#include "crowd/reservations.h"

#include <string.h>

#include "crowd/ways.h"

enum {
    MOST_CORNERS = 8,
    LONGEST_STRETCH = 64 * WF_ONE, /* so that products of stretches cannot overflow */
    MOST_CLAIMS = 4 * WF_SLICES,   /* a square is never smaller than a stretch */
    BUCKETS_EACH = 4,
    DISTRICT_SHIFT = WF_FIXED_BITS + 5,
    DISTRICTS_A_SIDE = 32 /* after which they repeat */
};

static uint32_t bucket_bits_for(uint32_t count)
{
    uint32_t bits = 1;
    while (((uint64_t)1 << bits) < (uint64_t)count * BUCKETS_EACH)
        bits++;
    return bits;
}

wf_status wf_reservations_make(wf_crowd *crowd, wf_reservations *all)
{
    const size_t most = crowd->def.max_units;
    all->items = wf_crowd_scratch(crowd, most, sizeof *all->items);
    all->claims = wf_crowd_scratch(crowd, most * MOST_CLAIMS, sizeof *all->claims);
    all->buckets = wf_crowd_scratch(crowd, (size_t)1 << bucket_bits_for(crowd->def.max_units), sizeof *all->buckets);
    all->rivals = wf_crowd_scratch(crowd, most, sizeof *all->rivals);
    all->order = wf_crowd_scratch(crowd, most, sizeof *all->order);
    return all->order && all->items && all->claims && all->buckets && all->rivals ? WF_OK : WF_NO_MEMORY;
}

/* ---- Courses ---- */

static void lay_course(wf_timetable *course, wf_vector from, const wf_vector *corners, uint32_t count, wf_fixed stretch)
{
    course->at[0] = from;
    course->slices = 0;
    course->share = WF_FULL_SHARE;
    wf_fixed along = stretch;
    for (uint32_t corner = 0; corner < count && course->slices < WF_SLICES; corner++) {
        const wf_vector leg = wf_minus(corners[corner], from);
        const wf_fixed length = wf_length(leg);
        for (; along <= length && course->slices < WF_SLICES; along += stretch)
            course->at[++course->slices] = wf_plus(from, wf_scaled(leg, along, length));
        along -= length;
        from = corners[corner];
    }
}

static void add_course(const wf_crowd *crowd, wf_reservations *all, uint32_t slot, uint32_t slice_ticks)
{
    const wf_unit *unit = &crowd->units[slot];
    const int64_t stretch = (int64_t)crowd->bearings[slot].pace * slice_ticks;
    if (stretch == 0)
        return;
    wf_vector corners[MOST_CORNERS];
    const uint32_t count = wf_ways_ahead(crowd, slot, corners, MOST_CORNERS);
    wf_reservation *own = &all->items[all->count];
    lay_course(&own->course, unit->at, corners, count < MOST_CORNERS ? count : MOST_CORNERS,
               stretch < LONGEST_STRETCH ? (wf_fixed)stretch : LONGEST_STRETCH);
    if (own->course.slices == 0)
        return;
    own->slot = slot;
    own->reach = unit->radius + unit->radius / 4;
    own->met_by = 0;
    all->count++;
}

wf_timetable wf_timetable_slowed(const wf_timetable *course, uint32_t share)
{
    if (share == WF_FULL_SHARE)
        return *course;
    wf_timetable slowed = {.at = {course->at[0]}, .share = share};
    for (uint32_t along = share; slowed.slices < WF_SLICES && along <= course->slices * WF_FULL_SHARE; along += share) {
        const wf_vector *from = &course->at[along / WF_FULL_SHARE];
        const uint32_t part = along % WF_FULL_SHARE;
        slowed.at[++slowed.slices] =
            part ? wf_plus(*from, wf_scaled(wf_minus(from[1], *from), part, WF_FULL_SHARE)) : *from;
    }
    return slowed;
}

/* Whether an offset that goes straight from one value to another shrinks, and to less than `gap`. */
static bool closes_within(wf_vector from, wf_vector to, wf_fixed gap)
{
    enum { PARTS = 1024 };
    const wf_vector move = wf_minus(to, from);
    const int64_t closing = -wf_dot(from, move), whole = wf_dot(move, move);
    if (closing <= 0)
        return false;
    const wf_vector nearest = closing < whole ? wf_plus(from, wf_scaled(move, closing * PARTS / whole, PARTS)) : to;
    const int64_t square = wf_dot(nearest, nearest);
    /* Two who walk abreast drift a little by rounding alone. */
    return square < (int64_t)gap * gap && square < wf_dot(from, from) - wf_dot(from, from) / 64;
}

uint32_t wf_timetables_clash(const wf_timetable *a, const wf_timetable *b, wf_fixed gap)
{
    for (uint32_t slice = 0; slice < a->slices && slice < b->slices; slice++)
        if (closes_within(wf_minus(a->at[slice], b->at[slice]), wf_minus(a->at[slice + 1], b->at[slice + 1]), gap))
            return slice;
    return WF_SLICES;
}

bool wf_timetable_passes(const wf_timetable *course, wf_vector point, wf_fixed gap)
{
    for (uint32_t slice = 0; slice < course->slices; slice++)
        if (closes_within(wf_minus(course->at[slice], point), wf_minus(course->at[slice + 1], point), gap))
            return true;
    return false;
}

/* ---- The table ---- */

typedef struct span {
    uint32_t first, last;
} span;

static span span_of(wf_fixed a, wf_fixed b, wf_fixed reach, uint32_t shift)
{
    const wf_fixed low = (a < b ? a : b) - reach, high = (a < b ? b : a) + reach;
    return (span){low > 0 ? (uint32_t)low >> shift : 0, (uint32_t)high >> shift};
}

static bool spans(span range, uint32_t line)
{
    return line >= range.first && line <= range.last;
}

/* Of the smallest squares, a cell or more a side, of which no stretch touches more than two by two. */
static uint32_t square_shift(const wf_reservations *all)
{
    wf_fixed widest = 0;
    for (const wf_reservation *own = all->items; own < all->items + all->count; own++)
        for (uint32_t slice = 0; slice < own->course.slices; slice++) {
            const wf_vector move = wf_minus(own->course.at[slice + 1], own->course.at[slice]);
            const wf_fixed width = 2 * own->reach + (abs(move.x) > abs(move.y) ? abs(move.x) : abs(move.y));
            widest = width > widest ? width : widest;
        }
    uint32_t shift = WF_FIXED_BITS;
    while (widest >> shift)
        shift++;
    return shift;
}

static uint32_t *bucket_of(const wf_reservations *all, uint32_t square)
{
    return &all->buckets[(uint32_t)(square * 0x9E3779B1U) >> (32 - all->bucket_bits)];
}

static void claim_course(wf_reservations *all, uint32_t number, uint32_t shift)
{
    wf_reservation *own = &all->items[number];
    own->end_claim = own->first_claim = number ? own[-1].end_claim : 0;
    span had_columns = {1, 0}, had_rows = {1, 0};
    for (const wf_vector *at = own->course.at; at < own->course.at + own->course.slices; at++) {
        const span columns = span_of(at[0].x, at[1].x, own->reach, shift),
                   rows = span_of(at[0].y, at[1].y, own->reach, shift);
        for (uint32_t row = rows.first; row <= rows.last; row++)
            for (uint32_t column = columns.first; column <= columns.last; column++) {
                if (spans(had_columns, column) && spans(had_rows, row))
                    continue;
                const uint32_t square = row << 16 | column;
                uint32_t *bucket = bucket_of(all, square);
                all->claims[own->end_claim++] = (wf_square_claim){square, number, *bucket};
                *bucket = own->end_claim;
            }
        had_columns = columns;
        had_rows = rows;
    }
}

static uint32_t district_of(const wf_unit *unit)
{
    return ((uint32_t)unit->at.y >> DISTRICT_SHIFT) % DISTRICTS_A_SIDE * DISTRICTS_A_SIDE +
           ((uint32_t)unit->at.x >> DISTRICT_SHIFT) % DISTRICTS_A_SIDE;
}

/* Those with goals, by district and then by slot, so that rivals lie near each other in memory. Returns how many. */
static uint32_t sort_by_district(const wf_crowd *crowd, uint32_t *order)
{
    enum { DISTRICTS = DISTRICTS_A_SIDE * DISTRICTS_A_SIDE };
    uint32_t starts[DISTRICTS + 1] = {0};
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++)
        starts[district_of(&crowd->units[slot]) + 1] += crowd->units[slot].has_goal;
    for (uint32_t district = 0; district < DISTRICTS; district++)
        starts[district + 1] += starts[district];
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++)
        if (crowd->units[slot].has_goal)
            order[starts[district_of(&crowd->units[slot])]++] = slot;
    return starts[DISTRICTS];
}

void wf_reservations_lay(const wf_crowd *crowd, wf_reservations *all, uint32_t slice_ticks)
{
    const uint32_t walkers = sort_by_district(crowd, all->order);
    all->count = 0;
    for (uint32_t i = 0; i < walkers; i++)
        add_course(crowd, all, all->order[i], slice_ticks);
    all->bucket_bits = bucket_bits_for(all->count);
    memset(all->buckets, 0, sizeof *all->buckets << all->bucket_bits);
    const uint32_t shift = square_shift(all);
    for (uint32_t number = 0; number < all->count; number++)
        claim_course(all, number, shift);
}

uint32_t wf_reservations_rivals(wf_reservations *all, uint32_t number)
{
    wf_reservation *own = &all->items[number];
    uint32_t count = 0;
    own->met_by = number + 1;
    for (uint32_t i = own->first_claim; i < own->end_claim; i++) {
        const uint32_t square = all->claims[i].square;
        for (uint32_t link = *bucket_of(all, square); link; link = all->claims[link - 1].next) {
            const wf_square_claim *claim = &all->claims[link - 1];
            if (claim->square == square && all->items[claim->reservation].met_by != number + 1) {
                all->items[claim->reservation].met_by = number + 1;
                all->rivals[count++] = claim->reservation;
            }
        }
    }
    return count;
}
