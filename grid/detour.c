/* A lower bound on walks at any angle. The shortest bend only at the corners of cells, and between two corners the way
 * by sides and diagonals is at most 8.3% longer than the straight one, and less where diagonals are cheap. So this is
 * A* over the four corners of each cell, where an open step joins two cells' corners for nothing. */
#include "core/error.h"
#include "grid/tread.h"

static const double KEYS_AN_EFFORT = 0x1p20;
enum { FIRST_SLOTS = 256 };

typedef struct visited_cell {
    wf_cell cell;
    double efforts[4]; /* by corner: bit 0 is set on the +x side, bit 1 on the +y side. Negative once settled */
} visited_cell;

typedef struct detouring {
    WF_ARRAY(visited_cell) cells;
    wf_ids slots; /* a hash table of them */
    wf_heap heap;
    wf_footing footing;
    wf_cell goal;
    double diagonal, most;
} detouring;

static void release(void *memory)
{
    detouring *work = memory;
    wf_array_free(&work->cells);
    wf_array_free(&work->slots);
    wf_array_free(&work->heap);
    free(work);
}

static uint32_t *slot_of(const detouring *work, wf_cell cell)
{
    for (size_t at = wf_cell_piece(cell) * UINT64_C(0x9E3779B97F4A7C15) >> 40;; at++) {
        uint32_t *slot = &work->slots.items[at & (work->slots.count - 1)];
        if (*slot == WF_NONE || wf_cell_piece(work->cells.items[*slot].cell) == wf_cell_piece(cell))
            return slot;
    }
}

static bool lay_slots(detouring *work, size_t count)
{
    if (!wf_array_reserve(&work->slots, count))
        return false;
    work->slots.count = count;
    memset(work->slots.items, 0xFF, count * sizeof *work->slots.items);
    for (uint32_t i = 0; i < work->cells.count; i++)
        *slot_of(work, work->cells.items[i].cell) = i;
    return true;
}

/* WF_NONE when memory runs out. */
static uint32_t number_of(detouring *work, wf_cell cell)
{
    if (2 * work->cells.count >= work->slots.count && !lay_slots(work, 4 * work->slots.count))
        return WF_NONE;
    uint32_t *slot = slot_of(work, cell);
    if (*slot == WF_NONE && wf_array_push(&work->cells, (visited_cell){cell, {INFINITY, INFINITY, INFINITY, INFINITY}}))
        *slot = (uint32_t)work->cells.count - 1;
    return *slot;
}

static bool offer_corner(detouring *work, uint32_t number, uint32_t corner, double effort)
{
    if (number == WF_NONE)
        return false;
    visited_cell *own = &work->cells.items[number];
    if (effort >= own->efforts[corner])
        return true;
    own->efforts[corner] = effort;
    const int x = own->cell.x + (int)(corner & 1) - work->goal.x, y = own->cell.y + (int)(corner >> 1) - work->goal.y;
    const wf_steps steps = wf_steps_between((wf_cell){0, 0}, (wf_cell){x - (x > 0), y - (y > 0)});
    const double left = (steps.straight + steps.diagonal * work->diagonal) * work->footing.least_weight;
    /* Estimates that differ only by rounding tie, and the nearer goes first. */
    const wf_key key = {(wf_cost)((effort + left) * KEYS_AN_EFFORT), wf_effort_key(left)};
    return effort + left > work->most || wf_heap_push(&work->heap, (wf_open){key, number << 2 | corner});
}

static bool expand_corner(const wf_tread *tread, detouring *work, uint32_t number, uint32_t corner, double effort)
{
    const wf_cell cell = work->cells.items[number].cell;
    const double weight = wf_cell_weight(&work->footing, cell);
    bool fine = true;
    for (uint32_t flip = 1; flip < 4; flip++)
        fine &= offer_corner(work, number, corner ^ flip, effort + weight * (flip == 3 ? work->diagonal : 1));
    for (int axis = 0; axis < 2; axis++) {
        const int sign = corner >> axis & 1 ? 1 : -1;
        if (wf_tread_opens(tread, &work->footing, cell, axis, sign))
            fine &= offer_corner(work, number_of(work, wf_cell_moved(cell, axis, sign)), corner ^ 1U << axis, effort);
    }
    return fine;
}

/* The least that a spot adds to any line of sides and diagonals that runs on from this corner of its cell. */
static double way_to_corner(const detouring *work, const wf_spot *spot, uint32_t corner)
{
    const wf_grid *grid = work->footing.grid;
    const wf_point centre = wf_cell_centre(grid, wf_piece_cell(spot->piece));
    const double x = fabs((spot->at.x - centre.x) / grid->cell_size + (corner & 1 ? -0.5 : 0.5));
    const double y = fabs((spot->at.y - centre.y) / grid->cell_size + (corner & 2 ? -0.5 : 0.5));
    return fmin(x, y) + (work->diagonal - 1) * fmax(x, y);
}

/* A walk need not go by a corner of its own cell, and may spend that length in any of those around it. */
static double lightest_around(wf_tread *tread, const wf_spot *spot)
{
    return tread->ground->kind->tread->lightest(tread, spot, tread->ground->grain);
}

static wf_status search_corners(wf_tread *tread, detouring *work, const wf_spot *to, double *effort)
{
    const double weight = lightest_around(tread, to);
    *effort = INFINITY;
    while (work->heap.count > 0) {
        const wf_open top = wf_heap_pop(&work->heap);
        if ((double)top.key.major >= *effort * KEYS_AN_EFFORT)
            break;
        visited_cell *own = &work->cells.items[top.node >> 2];
        const double so_far = own->efforts[top.node & 3];
        if (so_far < 0)
            continue;
        if (wf_cell_piece(own->cell) == to->piece)
            *effort = fmin(*effort, so_far + weight * way_to_corner(work, to, top.node & 3));
        if ((tread->work += 1 + tread->walker.barrier_count / 8) > tread->most_work)
            return WF_TOO_LARGE;
        WF_TRY(wf_note_work(tread->walker.lookout, WF_WORK_OF_A_CELL));
        own->efforts[top.node & 3] = -1;
        if (!expand_corner(tread, work, top.node >> 2, top.node & 3, so_far))
            return WF_NO_MEMORY;
    }
    return *effort < INFINITY ? WF_OK : WF_NO_ROUTE;
}

wf_status wf_grid_detour(wf_tread *tread, const wf_spot *from, const wf_spot *to, double most, double *effort)
{
    if (!tread->detour_scratch->memory)
        *tread->detour_scratch = (wf_ground_scratch){calloc(1, sizeof(detouring)), release};
    detouring *work = tread->detour_scratch->memory;
    if (!work)
        return WF_NO_MEMORY;
    work->footing = wf_tread_footing(tread);
    work->goal = wf_piece_cell(to->piece);
    work->diagonal = fmin(work->footing.grid->diagonal, M_SQRT2);
    const double overrating = sqrt(2 * work->diagonal / (work->diagonal + 1));
    const double scale = work->footing.grid->cell_size / overrating, weight = lightest_around(tread, from);
    work->most = most / scale;
    work->cells.count = work->heap.count = 0;
    bool fine = lay_slots(work, FIRST_SLOTS);
    for (uint32_t corner = 0; fine && corner < 4; corner++)
        fine = offer_corner(work, number_of(work, wf_piece_cell(from->piece)), corner,
                            weight * way_to_corner(work, from, corner));
    WF_TRY(fine ? search_corners(tread, work, to, effort) : WF_NO_MEMORY);
    *effort *= scale;
    return WF_OK;
}
