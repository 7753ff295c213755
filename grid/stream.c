/* A stream over a grid: from mark to mark in plain sight, on the sketch's tiles with the barriers cut out. Its memory
 * goes by the marks that it sees, whatever the size of the grid. */
#include <math.h>

#include "core/error.h"
#include "core/hash.h"
#include "grid/kind.h"
#include "grid/trail.h"

enum { STEPS_A_RUN = 1 << 12, FIRST_SLOTS = 256, KEPT_DROPS = 1 << 16 };

#define UNKNOWN UINT64_MAX

/* What is known of a cell. No floor has the piece 0, so that is an empty slot. */
typedef struct slot {
    uint32_t piece;
    bool watched;
    double best;
    wf_cost ahead;   /* UNKNOWN until it is reached */
    wf_cost to_goal; /* in the sketch's costs, where a goal that is no mark is in plain sight; else 0 */
} slot;

/* One way of reaching a cell. It never changes, so an arrival can be traced at any later time. */
typedef struct drop {
    double cost;
    uint32_t piece, previous, tag, area;
} drop;

typedef WF_ARRAY(slot) slots;

typedef struct grid_stream {
    wf_stream stream;
    wf_course course;
    const wf_corners *corners;
    wf_overlay overlay;
    wf_footing footing;
    slots table, spare; /* the count is a power of two */
    size_t slots_used;
    WF_ARRAY(drop) drops;
    wf_heap heap;
    wf_seeds seen, seeds;
    wf_ids pieces, order;
} grid_stream;

static wf_stream *create_stream(void)
{
    grid_stream *own = calloc(1, sizeof *own);
    if (!own)
        return NULL;
    own->stream.kind = &wf_grid_stream;
    return &own->stream;
}

static void free_search(grid_stream *own)
{
    wf_array_free(&own->table);
    wf_array_free(&own->spare);
    wf_array_free(&own->drops);
    wf_array_free(&own->heap);
}

static void destroy_stream(wf_stream *stream)
{
    grid_stream *own = (grid_stream *)stream;
    free_search(own);
    wf_overlay_free(&own->overlay);
    wf_array_free(&own->seen);
    wf_array_free(&own->seeds);
    wf_array_free(&own->pieces);
    wf_array_free(&own->order);
    free(own);
}

static wf_underlay underlay_of(const wf_course *course)
{
    const wf_corners *corners = (const wf_corners *)course->sketch;
    return (wf_underlay){(const wf_grid *)course->sketch->ground, &corners->tiling,
                         wf_hash_add(course->key, (uintptr_t)corners->copies)};
}

static bool knows_course(const wf_stream *stream, const wf_course *course)
{
    return wf_overlay_shows(&((const grid_stream *)stream)->overlay, underlay_of(course), course->barriers);
}

static inline slot *find_slot(const slots *table, uint32_t piece)
{
    size_t at = (size_t)(piece * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; at++) {
        slot *found = &table->items[at & (table->count - 1)];
        if (found->piece == piece || found->piece == 0)
            return found;
    }
}

static inline slot *claim_slot(grid_stream *own, uint32_t piece)
{
    slot *found = find_slot(&own->table, piece);
    if (found->piece == 0) {
        *found = (slot){piece, false, INFINITY, UNKNOWN, 0};
        own->slots_used++;
    }
    return found;
}

/* So that this many more cells can be reached without a check. */
static bool make_room(grid_stream *own, size_t more)
{
    if (2 * (own->slots_used + more) > own->table.count) {
        slots larger = own->spare;
        size_t count = own->table.count ? 4 * own->table.count : FIRST_SLOTS;
        while (2 * (own->slots_used + more) > count)
            count *= 2;
        if (!wf_array_reserve(&larger, count))
            return false;
        memset(larger.items, 0, count * sizeof(slot));
        larger.count = count;
        for (size_t i = 0; i < own->table.count; i++)
            if (own->table.items[i].piece)
                *find_slot(&larger, own->table.items[i].piece) = own->table.items[i];
        own->spare = own->table;
        own->table = larger;
    }
    return wf_array_reserve(&own->drops, own->drops.count + more) &&
           wf_array_reserve(&own->heap, own->heap.count + more);
}

static void take_stock(grid_stream *own)
{
    own->stream.level = own->heap.count ? own->heap.items[0].key.major : WF_NO_COST;
    own->stream.memory = (own->table.capacity + own->spare.capacity) * sizeof(slot) +
                         own->drops.capacity * sizeof(drop) + own->heap.capacity * sizeof(wf_open) +
                         (own->seen.capacity + own->seeds.capacity) * sizeof(wf_seed);
}

static wf_status watch_goal(grid_stream *own, wf_cell goal)
{
    const wf_tiling *tiling = &own->footing.view.tiling;
    own->seen.count = 0;
    if (wf_is_floor(tiling, goal) && !wf_is_mark(tiling, goal))
        wf_grid_look(&own->footing, goal, &own->seen);
    if (!make_room(own, own->seen.count + 1))
        return WF_NO_MEMORY;
    *claim_slot(own, wf_cell_piece(goal)) = (slot){wf_cell_piece(goal), true, INFINITY, 0, 0};
    for (size_t i = 0; i < own->seen.count; i++)
        claim_slot(own, own->seen.items[i].node)->to_goal = own->seen.items[i].cost;
    return WF_OK;
}

static wf_status begin_stream(wf_stream *stream, const wf_course *course, const wf_stream *twin)
{
    grid_stream *own = (grid_stream *)stream;
    if (own->drops.capacity > KEPT_DROPS)
        free_search(own);
    own->course = *course;
    own->corners = (const wf_corners *)course->sketch;
    own->table.count = own->slots_used = own->drops.count = own->heap.count = 0;
    own->footing = wf_own_footing((const wf_grid *)course->sketch->ground);
    own->footing.view.tiling = own->corners->tiling;
    if (twin) {
        own->footing = ((const grid_stream *)twin)->footing;
    } else if (course->barriers.count > 0) {
        if (!knows_course(stream, course))
            WF_TRY(wf_overlay_lay(&own->overlay, underlay_of(course), course->barriers));
        own->footing.view = own->overlay.view;
    }
    const size_t most_seeds = (size_t)course->sketch->most_seeds + 1;
    if (!wf_array_reserve(&own->seen, most_seeds) || !wf_array_reserve(&own->seeds, most_seeds))
        return WF_NO_MEMORY;
    if (course->goal)
        WF_TRY(watch_goal(own, wf_piece_cell(course->goal->piece)));
    take_stock(own);
    return WF_OK;
}

static wf_cost scaled(const grid_stream *own, wf_cost cost)
{
    const double worth = (double)(int64_t)cost * own->course.scale + 0.5;
    return cost < WF_NO_COST && worth < (double)WF_NO_COST ? (wf_cost)(int64_t)worth : WF_NO_COST;
}

/* What lies ahead of a cell with no thought of barriers. A start, or a barrier's corner, has to be attached. */
static void size_up(grid_stream *own, slot *known)
{
    const wf_course *course = &own->course;
    const wf_spot spot = {.piece = known->piece};
    const wf_cell cell = wf_piece_cell(known->piece);
    known->ahead = WF_NO_COST;
    wf_grid_attach(course->sketch, &spot, WF_FORWARD, &own->seeds);
    for (const wf_seed *seed = own->seeds.items; seed < own->seeds.items + own->seeds.count; seed++) {
        const wf_cost ahead = scaled(own, seed->cost) + course->ahead(course->context, seed->node);
        known->ahead = ahead < known->ahead ? ahead : known->ahead;
        known->watched |= seed->cost == 0 && wf_bitset_has(course->watched, seed->node);
    }
    if (!course->goal)
        return;
    const wf_grid *grid = own->footing.grid;
    const wf_steps steps = wf_steps_between(cell, wf_piece_cell(course->goal->piece));
    const wf_cost crow = (wf_cost)steps.straight * grid->straight_cost + (wf_cost)steps.diagonal * grid->diagonal_cost;
    if (!own->footing.plain || scaled(own, crow) < known->ahead) {
        const wf_cost direct = scaled(own, wf_grid_direct(course->sketch, &spot, course->goal));
        known->ahead = direct < known->ahead ? direct : known->ahead;
    }
}

/* Of equal estimates, the one with least ahead of it comes first. */
static inline void reach_cell(grid_stream *own, drop next, wf_cost level)
{
    slot *known = claim_slot(own, next.piece);
    /* Sums that differ only by the order of adding are not worth a second visit. */
    if (next.cost * (1 + 1e-13) >= known->best || next.cost >= (double)WF_NO_COST)
        return;
    if (known->ahead == UNKNOWN)
        size_up(own, known);
    known->best = next.cost;
    const wf_cost estimate = (wf_cost)(int64_t)next.cost + known->ahead;
    if (estimate >= WF_NO_COST)
        return;
    const wf_key key = {estimate <= level + WF_STREAM_SLACK ? level : estimate, known->ahead};
    wf_heap_lift(own->heap.items, own->heap.count++, (wf_open){key, (uint32_t)own->drops.count});
    own->drops.items[own->drops.count++] = next;
}

static wf_status pour_in(wf_stream *stream, const wf_spot *spot, wf_cost cost, uint32_t tag)
{
    grid_stream *own = (grid_stream *)stream;
    if (!make_room(own, 1))
        return WF_NO_MEMORY;
    if (wf_is_floor(&own->footing.view.tiling, wf_piece_cell(spot->piece)))
        reach_cell(own, (drop){(double)(int64_t)cost, spot->piece, WF_NONE, tag, spot->area}, 0);
    take_stock(own);
    return WF_OK;
}

static wf_status flow_on(grid_stream *own, wf_open from, wf_cost to_goal)
{
    const drop here = own->drops.items[from.node];
    const wf_cell cell = wf_piece_cell(here.piece);
    const wf_spot *goal = own->course.goal;
    wf_seeds *seen = &own->seen;
    wf_grid_look(&own->footing, cell, seen);
    if (goal && here.previous == WF_NONE && !to_goal)
        to_goal =
            wf_grid_cost_between_marks(own->footing.grid, &own->footing.view.tiling, cell, wf_piece_cell(goal->piece));
    if (goal && to_goal && to_goal < WF_NO_COST)
        seen->items[seen->count++] = (wf_seed){goal->piece, to_goal};
    if (!make_room(own, seen->count))
        return WF_NO_MEMORY;
    for (const wf_seed *next = seen->items; next < seen->items + seen->count; next++) {
        const double cost = here.cost + (double)(int64_t)next->cost * own->course.scale;
        reach_cell(own, (drop){cost, next->node, from.node, here.tag, here.area}, from.key.major);
    }
    return WF_OK;
}

static wf_status run_stream(wf_stream *stream, wf_cost until, wf_arrival *arrival)
{
    grid_stream *own = (grid_stream *)stream;
    arrival->tag = WF_NONE;
    for (stream->steps = 0; stream->steps < STEPS_A_RUN && own->heap.count > 0 && arrival->tag == WF_NONE &&
                            (stream->steps == 0 || own->heap.items[0].key.major < until);
         stream->steps++) {
        const wf_open next = wf_heap_pop(&own->heap);
        const drop here = own->drops.items[next.node];
        const slot known = *find_slot(&own->table, here.piece);
        if (known.best < here.cost)
            continue;
        WF_TRY(flow_on(own, next, known.to_goal));
        if (known.watched) {
            const wf_spot spot = {wf_cell_centre(own->footing.grid, wf_piece_cell(here.piece)), here.piece, here.area};
            *arrival = (wf_arrival){spot, (wf_cost)(int64_t)(here.cost + 0.5), here.tag, next.node};
        }
    }
    take_stock(own);
    return WF_OK;
}

static wf_status trace_stream(wf_stream *stream, uint32_t trail, wf_walk *walk)
{
    grid_stream *own = (grid_stream *)stream;
    const drop *drops = own->drops.items;
    own->pieces.count = 0;
    for (uint32_t at = drops[trail].previous; at != WF_NONE && drops[at].previous != WF_NONE; at = drops[at].previous)
        if (!wf_array_push(&own->pieces, drops[at].piece))
            return WF_NO_MEMORY;
    const size_t count = own->pieces.count;
    if (!wf_array_reserve(&own->order, count))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        own->order.items[i] = (uint32_t)(count - 1 - i);
    return wf_grid_trail(&own->footing, own->pieces.items, own->order.items, count, count > 0, walk);
}

static wf_spot spot_of_corner(const wf_sketch *sketch, uint32_t node)
{
    const wf_corners *corners = (const wf_corners *)sketch;
    return wf_grid_spot((const wf_grid *)sketch->ground, wf_piece_cell(corners->node_pieces[node]));
}

const wf_stream_kind wf_grid_stream = {create_stream, destroy_stream, knows_course, begin_stream,
                                       pour_in,       run_stream,     trace_stream, spot_of_corner};
