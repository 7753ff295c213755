/* The reachable cells nearest to a point. With no barriers the areas tell what is reachable, and tiles are looked
 * through from the point outwards. Among barriers the floor is flooded, a run at a time; and a cell at a
 * time where there are drops, or the walker cannot use all the floor. */
#include <math.h>
#include <string.h>

#include "grid/footing.h"
#include "grid/kind.h"

enum { MOST_TIES = 8 };

typedef struct nearest {
    double x, y;  /* the target, counted like a cell */
    double least; /* the square of the distance */
    wf_cell ties[MOST_TIES];
    size_t tie_count;
} nearest;

static double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static double squared_distance(const nearest *best, double x, double y)
{
    return (x - best->x) * (x - best->x) + (y - best->y) * (y - best->y);
}

static void offer_run(nearest *best, wf_cell first, int length)
{
    const double x = clamp(best->x, first.x, first.x + length - 1);
    for (wf_cell cell = {(int)x, first.y}; cell.x < x + 1; cell.x++) {
        const double distance = squared_distance(best, cell.x, cell.y);
        if (distance < best->least) {
            best->least = distance;
            best->tie_count = 0;
        }
        if (distance == best->least && best->tie_count < MOST_TIES)
            best->ties[best->tie_count++] = cell;
    }
}

static int run_length(const wf_tile *tile, int x, int y)
{
    return wf_lowest_bit((~tile->lines[0][y].open | wf_bit(63)) >> x) + 1;
}

static void look_in_tile(const wf_grid *grid, const uint64_t *areas, wf_cell corner, nearest *best)
{
    const wf_tile *tile = wf_tile_at(&grid->tiling, corner);
    if (tile == grid->store || squared_distance(best, clamp(best->x, corner.x, corner.x + 63),
                                                clamp(best->y, corner.y, corner.y + 63)) > best->least)
        return;
    uint32_t run = tile->first_run[0];
    for (int y = 0; y < WF_TILE; y++)
        for (uint64_t starts = wf_run_starts(tile, y); starts; starts &= starts - 1) {
            const int x = wf_lowest_bit(starts);
            if (wf_bitset_has(areas, grid->run_areas[run++]))
                offer_run(best, (wf_cell){corner.x + x, corner.y + y}, run_length(tile, x, y));
        }
}

static void look_outwards(const wf_grid *grid, const uint64_t *areas, nearest *best)
{
    const int across = (int)grid->tiling.across, down = (int)(grid->tiling.count / grid->tiling.across);
    const int column = (int)clamp(best->x / WF_TILE, 0, across - 1), row = (int)clamp(best->y / WF_TILE, 0, down - 1);
    for (int ring = 0; ring < wf_greater(across, down) && (ring - 1) * WF_TILE <= sqrt(best->least); ring++)
        for (int y = wf_greater(row - ring, 0); y <= wf_lesser(row + ring, down - 1); y++)
            for (int x = column - ring; x <= column + ring; x += abs(y - row) == ring ? 1 : 2 * ring)
                if (x >= 0 && x < across)
                    look_in_tile(grid, areas, (wf_cell){x * WF_TILE, y * WF_TILE}, best);
}

static bool wet(const wf_tiling *tiling, wf_grid_memory *memory, wf_cell cell)
{
    const uint32_t run = wf_run_at(tiling, cell);
    if (wf_bitset_has(memory->seen.items, run))
        return true;
    wf_bitset_add(memory->seen.items, run);
    return wf_array_push(&memory->cells, wf_cell_piece(cell));
}

/* Offers the run that holds a cell, and wets those that it meets. They are found as areas.c finds them. */
static bool spread(const wf_tiling *tiling, wf_grid_memory *memory, wf_cell cell, nearest *best)
{
    const wf_tile *tile = wf_tile_at(tiling, cell);
    const int y = cell.y & 63, base = cell.x & ~63;
    const int x = wf_highest_bit(wf_run_starts(tile, y) & ~UINT64_C(0) >> (63 - (cell.x & 63)));
    const int length = run_length(tile, x, y);
    const uint64_t cells = ~UINT64_C(0) >> (WF_TILE - length) << x;
    offer_run(best, (wf_cell){base + x, cell.y}, length);
    for (int sign = -1; sign <= 1; sign += 2) {
        const wf_cell end = {base + x + (sign > 0 ? length - 1 : 0), cell.y}, beside = wf_cell_moved(cell, 1, sign);
        if (wf_opens_x(tiling, end, sign) && !wet(tiling, memory, wf_cell_moved(end, 0, sign)))
            return false;
        uint64_t meetings = wf_bit((size_t)x) | wf_run_starts(wf_tile_at(tiling, beside), beside.y & 63);
        for (meetings = (meetings | tile->lines[0][y].mark) & cells; meetings; meetings &= meetings - 1) {
            const wf_cell at = {base + wf_lowest_bit(meetings), cell.y};
            if (wf_opens_y(tiling, at, sign) && !wet(tiling, memory, wf_cell_moved(at, 1, sign)))
                return false;
        }
    }
    return true;
}

static bool flood(const wf_tiling *tiling, wf_grid_memory *memory, const wf_spots *entries, wf_lookout *lookout,
                  nearest *best)
{
    bool fits = true;
    memory->cells.count = 0;
    for (size_t i = 0; fits && i < entries->count; i++) {
        const wf_cell cell = wf_piece_cell(entries->items[i].piece);
        fits = !wf_is_floor(tiling, cell) || wet(tiling, memory, cell);
    }
    while (fits && memory->cells.count > 0)
        fits = wf_note_work(lookout, WF_WORK_OF_A_CELL) == WF_OK &&
               spread(tiling, memory, wf_piece_cell(memory->cells.items[--memory->cells.count]), best);
    return fits;
}

static bool wet_cell(const wf_footing *footing, wf_grid_memory *memory, wf_cell cell)
{
    const size_t index = wf_cell_index(footing->grid, cell);
    if (wf_bitset_has(memory->seen.items, index))
        return true;
    wf_bitset_add(memory->seen.items, index);
    return wf_array_push(&memory->cells, wf_cell_piece(cell));
}

static bool flood_cells(const wf_footing *footing, wf_grid_memory *memory, const wf_spots *entries, wf_lookout *lookout,
                        nearest *best)
{
    bool fits = true;
    memory->cells.count = 0;
    for (size_t i = 0; fits && i < entries->count; i++) {
        const wf_cell cell = wf_piece_cell(entries->items[i].piece);
        /* Each may lie in a tile whose room has yet to be measured. */
        fits = wf_note_work(lookout, WF_WORK_OF_A_CLIMB) == WF_OK &&
               (!wf_can_stand(footing, cell) || wet_cell(footing, memory, cell));
    }
    while (fits && memory->cells.count > 0) {
        const wf_cell cell = wf_piece_cell(memory->cells.items[--memory->cells.count]);
        offer_run(best, cell, 1);
        fits = wf_note_work(lookout, WF_WORK_OF_A_CELL) == WF_OK;
        for (int way = 0; fits && way < 4; way++)
            if (wf_can_step(footing, cell, way / 2, way % 2 ? 1 : -1))
                fits = wet_cell(footing, memory, wf_cell_moved(cell, way / 2, way % 2 ? 1 : -1));
    }
    return fits;
}

wf_status wf_grid_approach(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                           const wf_spots *entries, wf_point target, wf_spots *spots)
{
    const wf_grid *grid = (const wf_grid *)ground;
    wf_grid_memory *memory = wf_grid_memory_of(scratch);
    wf_footing footing;
    if (!memory || wf_footing_make(grid, memory, walker, &footing) != WF_OK)
        return WF_NO_MEMORY;
    const bool by_cells = footing.choosy || grid->one_way;
    const size_t cell_count = (size_t)grid->width * (size_t)grid->height;
    const size_t words = (by_cells                ? cell_count
                          : walker->barrier_count ? footing.view.run_count
                                                  : ground->area_count) /
                             64 +
                         1;
    if (!wf_array_reserve(&memory->seen, words))
        return WF_NO_MEMORY;
    memset(memory->seen.items, 0, words * sizeof *memory->seen.items);
    nearest best = {.x = wf_in_cells(grid, 0, target.x) - 0.5 + WF_TILE,
                    .y = wf_in_cells(grid, 1, target.y) - 0.5 + WF_TILE,
                    .least = INFINITY};
    if (!by_cells && walker->barrier_count == 0) {
        for (size_t i = 0; i < entries->count; i++)
            wf_bitset_add(memory->seen.items, entries->items[i].area);
        look_outwards(grid, memory->seen.items, &best);
    } else if (by_cells ? !flood_cells(&footing, memory, entries, walker->lookout, &best)
                        : !flood(&footing.view.tiling, memory, entries, walker->lookout, &best)) {
        return WF_NO_MEMORY;
    }
    for (size_t i = 0; i < best.tie_count; i++)
        if (!wf_array_push(spots, wf_grid_spot(grid, best.ties[i])))
            return WF_NO_MEMORY;
    return WF_OK;
}
