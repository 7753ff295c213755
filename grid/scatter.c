/* Random spots on a grid. Points are drawn evenly until one can be walked to. Most are settled by their area or by a
 * straight line; only for the rest is the circle flooded, a word of cells at a time and heading for the point. */
#include <math.h>

#include "core/chance.h"
#include "core/error.h"
#include "grid/footing.h"
#include "grid/footprint.h"
#include "grid/kind.h"

enum { MOST_DRAWS = 256 }; /* from the circle's box, and then as many from the flood */

/* Cells of one row of one tile. */
typedef struct run {
    wf_cell first; /* of the tile's row */
    uint64_t cells;
    int remoteness; /* from the flood's goal */
} run;

typedef WF_ARRAY(run) run_heap;

static bool push_run(run_heap *heap, run added)
{
    if (!wf_array_push(heap, added))
        return false;
    size_t slot = heap->count - 1;
    for (; slot > 0 && heap->items[(slot - 1) / 2].remoteness > added.remoteness; slot = (slot - 1) / 2)
        heap->items[slot] = heap->items[(slot - 1) / 2];
    heap->items[slot] = added;
    return true;
}

static run pop_run(run_heap *heap)
{
    run *runs = heap->items;
    const run nearest = runs[0], last = runs[--heap->count];
    size_t slot = 0;
    for (size_t child = 1; child < heap->count; slot = child, child = 2 * slot + 1) {
        child += child + 1 < heap->count && runs[child + 1].remoteness < runs[child].remoteness;
        if (runs[child].remoteness >= last.remoteness)
            break;
        runs[slot] = runs[child];
    }
    runs[slot] = last;
    return nearest;
}

typedef struct scatter {
    const wf_grid *grid;
    wf_barriers barriers; /* those near the circle */
    wf_footing footing;   /* with them taken out, once the flood has begun */
    wf_overlay overlay;
    const wf_spot *centre;
    double x, y, radius; /* counted as cells are */
    uint64_t chance;
    wf_cell low; /* of the flood's bitmap, whose words are the tiles' */
    size_t across;
    uint64_t *reached; /* NULL until it is needed */
    uint64_t reached_count;
    run_heap front;
    wf_cell goal;
    wf_lookout *lookout;
} scatter;

static uint64_t *word_at(const scatter *s, wf_cell cell)
{
    return &s->reached[(size_t)(cell.y - s->low.y) * s->across + (size_t)((cell.x - s->low.x) >> 6)];
}

static bool touches_circle(const scatter *s, wf_cell cell)
{
    const double dx = fmax(fabs(cell.x + 0.5 - s->x) - 0.5, 0), dy = fmax(fabs(cell.y + 0.5 - s->y) - 0.5, 0);
    return dx * dx + dy * dy <= s->radius * s->radius;
}

/* Floods the cell's run, as far as it touches the circle. Where two neighbours do, so does the side between them.
 * Among drops a run is one cell. */
static wf_status reach(scatter *s, wf_cell cell)
{
    if (!touches_circle(s, cell) || *word_at(s, cell) & wf_bit((size_t)cell.x))
        return WF_OK;
    const wf_cell first = {cell.x & ~63, cell.y};
    const uint64_t closed = s->grid->one_way
                                ? ~UINT64_C(0)
                                : ~wf_tile_at(&s->footing.view.tiling, cell)->lines[0][cell.y & 63].open | wf_bit(63);
    const uint64_t before = wf_bit((size_t)cell.x) - 1;
    int left = closed & before ? wf_highest_bit(closed & before) + 1 : 0, right = wf_lowest_bit(closed & ~before);
    while (!touches_circle(s, (wf_cell){first.x + left, cell.y}))
        left++;
    while (!touches_circle(s, (wf_cell){first.x + right, cell.y}))
        right--;
    const run found = {first, ~UINT64_C(0) << left & ~UINT64_C(0) >> (63 - right),
                       abs(first.x + (left + right) / 2 - s->goal.x) + abs(cell.y - s->goal.y)};
    *word_at(s, cell) |= found.cells;
    s->reached_count += (uint64_t)(right - left + 1);
    return push_run(&s->front, found) ? WF_OK : WF_NO_MEMORY;
}

static wf_status spread(scatter *s, run from, int sign)
{
    const wf_tiling *tiling = &s->footing.view.tiling;
    const wf_cell end = {from.first.x + (sign > 0 ? wf_highest_bit(from.cells) : wf_lowest_bit(from.cells)),
                         from.first.y};
    const wf_cell row = {from.first.x, from.first.y + sign};
    if (wf_can_step(&s->footing, end, 0, sign))
        WF_TRY(reach(s, (wf_cell){end.x + sign, end.y}));
    const uint64_t *reached = word_at(s, row);
    uint64_t untried = from.cells & wf_tile_at(tiling, row)->floor[row.y & 63] & ~*reached;
    for (; untried; untried &= (untried - 1) & ~*reached) {
        const int x = row.x + wf_lowest_bit(untried);
        if (wf_can_step(&s->footing, (wf_cell){x, from.first.y}, 1, sign))
            WF_TRY(reach(s, (wf_cell){x, row.y}));
    }
    return WF_OK;
}

/* The part of the map that the circle's box covers along one axis. */
typedef struct span {
    double low, high;
} span;

static span span_of(double middle, double radius, int cells)
{
    return (span){fmax(middle - radius, WF_TILE), fmin(middle + radius, WF_TILE + cells)};
}

/* The bitmap has a margin, which `spread` looks at. */
static wf_status begin_flood(scatter *s, wf_cell goal)
{
    const span xs = span_of(s->x, s->radius, s->grid->width), ys = span_of(s->y, s->radius, s->grid->height);
    if (s->barriers.count) {
        WF_TRY(wf_overlay_lay(&s->overlay, (wf_underlay){s->grid, &s->grid->tiling, 0}, s->barriers));
        s->footing.view = s->overlay.view;
    }
    s->goal = goal;
    s->low = (wf_cell){((int)xs.low - 1) & ~63, (int)ys.low - 2};
    s->across = (size_t)((int)xs.high + 1 - s->low.x) / WF_TILE + 1;
    s->reached = calloc(s->across * (size_t)((int)ys.high + 3 - s->low.y), sizeof *s->reached);
    return s->reached ? reach(s, wf_piece_cell(s->centre->piece)) : WF_NO_MEMORY;
}

static bool is_reached(const scatter *s, const wf_cell *cell)
{
    return cell && *word_at(s, *cell) & wf_bit((size_t)cell->x);
}

/* Until the goal is reached; with none, or one that cannot be, to the end. */
static wf_status flood(scatter *s, const wf_cell *goal)
{
    if (!s->reached)
        WF_TRY(begin_flood(s, goal ? *goal : wf_piece_cell(s->centre->piece)));
    while (s->front.count && !is_reached(s, goal)) {
        WF_TRY(wf_note_work(s->lookout, WF_WORK_OF_A_NODE));
        const run nearest = pop_run(&s->front);
        WF_TRY(spread(s, nearest, -1));
        WF_TRY(spread(s, nearest, 1));
    }
    return WF_OK;
}

/* False unless the point is in the circle, and on floor of the centre's area. */
static bool make_spot(const scatter *s, double x, double y, wf_spot *spot)
{
    const wf_ground *ground = &s->grid->ground;
    const wf_point at = {wf_from_cells(s->grid, 0, x - WF_TILE), wf_from_cells(s->grid, 1, y - WF_TILE), 0};
    const double dx = at.x - s->centre->at.x, dy = at.y - s->centre->at.y, reach = s->radius * ground->grain;
    if (dx * dx + dy * dy > reach * reach || !wf_grid_locate(ground, at, 0, spot))
        return false;
    spot->at = (wf_point){at.x, at.y, spot->at.z};
    return spot->area == s->centre->area && spot->piece == wf_cell_piece((wf_cell){(int)x, (int)y}) &&
           !wf_cell_is_barred(s->grid, s->barriers, wf_piece_cell(spot->piece));
}

static bool covers_map(const scatter *s)
{
    const double dx = fmax(s->x - WF_TILE, WF_TILE + s->grid->width - s->x);
    const double dy = fmax(s->y - WF_TILE, WF_TILE + s->grid->height - s->y);
    return dx * dx + dy * dy <= s->radius * s->radius;
}

static bool is_in_sight(const scatter *s, const wf_spot *spot)
{
    wf_move move = {.from = *s->centre, .towards = spot->at, .barriers = s->barriers};
    wf_grid_raycast(&s->grid->ground, &move);
    return !move.blocked;
}

static wf_cell nth_reached(const scatter *s, uint64_t n)
{
    size_t word = 0;
    for (; n >= (uint64_t)wf_count_bits(s->reached[word]); word++)
        n -= (uint64_t)wf_count_bits(s->reached[word]);
    uint64_t cells = s->reached[word];
    for (; n > 0; n--)
        cells &= cells - 1;
    return (wf_cell){s->low.x + (int)(word % s->across) * WF_TILE + wf_lowest_bit(cells),
                     s->low.y + (int)(word / s->across)};
}

/* For floor that fills too little of the box to be hit by luck. */
static wf_status draw_from_flood(scatter *s, wf_spot *spot)
{
    WF_TRY(flood(s, NULL));
    for (int i = 0; s->reached_count && i < MOST_DRAWS; i++) {
        const wf_cell cell = nth_reached(s, (uint64_t)(wf_chance_fraction(&s->chance) * (double)s->reached_count));
        const double x = cell.x + wf_chance_fraction(&s->chance), y = cell.y + wf_chance_fraction(&s->chance);
        if (make_spot(s, x, y, spot))
            return WF_OK;
    }
    *spot = *s->centre;
    return WF_OK;
}

static wf_status draw(scatter *s, wf_spot *spot)
{
    const span xs = span_of(s->x, s->radius, s->grid->width), ys = span_of(s->y, s->radius, s->grid->height);
    for (int i = 0; i < MOST_DRAWS; i++) {
        const double x = xs.low + (xs.high - xs.low) * wf_chance_fraction(&s->chance);
        const double y = ys.low + (ys.high - ys.low) * wf_chance_fraction(&s->chance);
        if (!make_spot(s, x, y, spot))
            continue;
        if (!s->reached && ((!s->grid->one_way && !s->barriers.count && covers_map(s)) || is_in_sight(s, spot)))
            return WF_OK;
        const wf_cell cell = wf_piece_cell(spot->piece);
        WF_TRY(flood(s, &cell));
        if (is_reached(s, &cell))
            return WF_OK;
    }
    return draw_from_flood(s, spot);
}

wf_status wf_grid_random_spot_among(const wf_ground *ground, wf_barriers barriers, const wf_spot *centre,
                                    double distance, uint64_t seed, wf_lookout *lookout, wf_spot *spot)
{
    const wf_grid *grid = (const wf_grid *)ground;
    wf_few_barriers room;
    scatter s = {.grid = grid,
                 .barriers = wf_barriers_near(barriers, centre->at, centre->at, distance + 2 * grid->cell_size, &room),
                 .footing = wf_own_footing(grid),
                 .centre = centre,
                 .x = wf_in_cells(grid, 0, centre->at.x) + WF_TILE,
                 .y = wf_in_cells(grid, 1, centre->at.y) + WF_TILE,
                 .radius = fmin(distance / grid->cell_size, grid->width + grid->height),
                 .chance = seed,
                 .lookout = lookout};
    const wf_status status = draw(&s, spot);
    wf_overlay_free(&s.overlay);
    free(s.reached);
    wf_array_free(&s.front);
    return status;
}

wf_status wf_grid_random_spot(const wf_ground *ground, const wf_spot *centre, double distance, uint64_t seed,
                              wf_spot *spot)
{
    return wf_grid_random_spot_among(ground, (wf_barriers){0}, centre, distance, seed, NULL, spot);
}
