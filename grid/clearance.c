/* The wall nearest to a cell's centre either lies straight along its row or column, or is the tip of a corner. So a
 * tile is measured along its lines first, which bounds how far off a corner can matter. */
#include "grid/clearance.h"

#include <math.h>

enum { FAR_OFF = 1 << 15 }; /* in half cells: more than any map has room for */
enum { NEAR_REACH = 16 };   /* in cells */

/* So that a radius of 0.45 fills three cells of 0.3, whichever way the division rounds. */
static const double TOUCHING = 1 - 1e-12;

typedef int32_t room_rows[WF_TILE][WF_TILE];

static int odd_root_above(int64_t square)
{
    return square <= 1 ? 1 : (int)ceil(sqrt((double)square)) | 1;
}

/* From a centre, walls are an odd number of half cells off along one axis, and tips along both. */
uint32_t wf_room_needed(const wf_grid *grid, double radius)
{
    const double halves = fmin(2 * radius / grid->ground.grain * TOUCHING, FAR_OFF);
    const int64_t least = (int64_t)ceil(halves * halves);
    int64_t along = odd_root_above(least), room = along * along;
    for (int64_t across = 1; across <= along; across += 2) {
        along = odd_root_above(least - across * across);
        if (along * along + across * across < room)
            room = along * along + across * across;
    }
    return (uint32_t)room;
}

double wf_room_radius(const wf_grid *grid, uint32_t room)
{
    return sqrt(room) / 2 * grid->ground.grain;
}

static int open_steps(const wf_tiling *tiling, wf_cell from, int axis, int sign, int most)
{
    int steps = 0;
    for (wf_scan scan = {0, true}; scan.marked && steps < most; steps += scan.steps)
        scan = wf_scan_line(tiling, wf_cell_moved(from, axis, sign * steps), axis, sign);
    return wf_lesser(steps, most);
}

/* For each cell of a line, the steps that can be taken both ways along it. */
static void measure_line(const wf_tiling *tiling, wf_cell first, int axis, int most, int *steps)
{
    const uint64_t open = wf_tile_at(tiling, first)->lines[axis][(axis ? first.x : first.y) & 63].open;
    int run = open_steps(tiling, first, axis, -1, most);
    for (int i = 0; i < WF_TILE; i++) {
        steps[i] = wf_lesser(run, most);
        run = open >> i & 1 ? run + 1 : 0;
    }
    run = open_steps(tiling, wf_cell_moved(first, axis, WF_TILE - 1), axis, 1, most);
    for (int i = WF_TILE - 1; i >= 0; i--) {
        steps[i] = wf_lesser(steps[i], run);
        run = i > 0 && open >> (i - 1) & 1 ? run + 1 : 0;
    }
}

static void measure_straight(const wf_tiling *tiling, wf_cell corner, int most, room_rows rooms)
{
    int columns[WF_TILE][WF_TILE], row[WF_TILE];
    for (int x = 0; x < WF_TILE; x++)
        measure_line(tiling, wf_cell_moved(corner, 0, x), 1, most, columns[x]);
    for (int y = 0; y < WF_TILE; y++) {
        const uint64_t floor = wf_tile_at(tiling, corner)->floor[y];
        measure_line(tiling, wf_cell_moved(corner, 1, y), 0, most, row);
        for (int x = 0; x < WF_TILE; x++) {
            const int steps = wf_lesser(row[x], columns[x][y]);
            rooms[y][x] = floor >> x & 1 ? (2 * steps + 1) * (2 * steps + 1) : 0;
        }
    }
}

/* For each row, how many cells off a tip could still lessen any of its rooms. Returns the most of them. */
static int find_reaches(room_rows rooms, int *reaches)
{
    int reach = 0;
    for (int y = 0; y < WF_TILE; y++) {
        int32_t most = 0;
        for (int x = 0; x < WF_TILE; x++)
            most = wf_greater(most, rooms[y][x]);
        reaches[y] = odd_root_above(most) / 2;
        reach = wf_greater(reach, reaches[y]);
    }
    return reach;
}

/* Takes the tips on the `dy` side of the row that begins at `first`, and gives the squared distance along it from each
 * of the tile's columns to the nearest. False if there are none within reach. */
static bool find_tips(const wf_tiling *tiling, wf_cell first, int dy, int reach, int32_t *squares)
{
    const int left = wf_greater(first.x - reach, WF_TILE);
    const int right = wf_lesser(first.x + WF_TILE + reach, (int)(tiling->across - 1) * WF_TILE);
    int last = -FAR_OFF, column = 0; /* tips are counted in half cells from the first centre */
    for (int base = left & ~63; base < right && column < WF_TILE; base += WF_TILE) {
        uint64_t marks = wf_tile_at(tiling, (wf_cell){base, first.y})->lines[0][first.y & 63].mark;
        for (marks &= ~UINT64_C(0) << wf_greater(left - base, 0); marks && column < WF_TILE; marks &= marks - 1) {
            const wf_cell cell = {base + wf_lowest_bit(marks), first.y};
            for (int dx = -1; dx <= 1; dx += 2) {
                if (wf_opens_diagonal(tiling, cell, dx, dy))
                    continue;
                const int tip = 2 * (cell.x - first.x) + dx;
                for (; column < WF_TILE && 2 * column < tip; column++)
                    squares[column] = wf_lesser(2 * column - last, tip - 2 * column);
                last = tip;
            }
        }
    }
    if (last == -FAR_OFF)
        return false;
    for (; column < WF_TILE; column++)
        squares[column] = 2 * column - last;
    for (int x = 0; x < WF_TILE; x++)
        squares[x] = wf_lesser(squares[x], FAR_OFF) * wf_lesser(squares[x], FAR_OFF);
    return true;
}

static void lower_row(int32_t *restrict rooms, const int32_t *restrict squares, int32_t across)
{
    for (int x = 0; x < WF_TILE; x++)
        rooms[x] = wf_lesser(rooms[x], squares[x] + across);
}

/* A tip can only be nearest to the cells that lie behind its marked cell. */
static void measure_tips(const wf_grid *grid, wf_cell corner, int reach, const int *reaches, room_rows rooms)
{
    const int end = wf_lesser(corner.y + WF_TILE + reach, WF_TILE + grid->height);
    for (wf_cell first = {corner.x, wf_greater(corner.y - reach, WF_TILE)}; first.y < end; first.y++)
        for (int dy = -1; dy <= 1; dy += 2) {
            const int row = first.y - corner.y;
            const int low = wf_greater(dy > 0 ? row - reach + 1 : row, 0);
            const int high = wf_lesser(dy > 0 ? row + 1 : row + reach, WF_TILE);
            int32_t squares[WF_TILE];
            if (low >= high || !find_tips(&grid->tiling, first, dy, reach, squares))
                continue;
            for (int y = low; y < high; y++) {
                const int steps = abs(y - row);
                if (steps < reaches[y])
                    lower_row(rooms[y], squares, (2 * steps + 1) * (2 * steps + 1));
            }
        }
}

/* A step has less room than both its ends only where it passes a tip that is nearest to both: then one less. */
static uint32_t find_pinches(const wf_tiling *tiling, wf_cell cell, int32_t room)
{
    if (room % 8 != 2)
        return 0;
    const int aside = (int)sqrt(room - 1);
    uint32_t pinches = 0;
    for (int axis = 0; axis < 2 && aside * aside == room - 1; axis++)
        if (!wf_opens_diagonal(tiling, wf_cell_moved(cell, !axis, aside / 2), 1, 1) ||
            !wf_opens_diagonal(tiling, wf_cell_moved(cell, !axis, -aside / 2 - 1), 1, 1))
            pinches |= 1U << axis;
    return pinches;
}

void wf_measure_room(const wf_grid *grid, size_t number, uint32_t enough, wf_room_tile *room)
{
    const wf_cell corner = wf_tile_corner(&grid->tiling, number);
    room_rows rooms;
    int reaches[WF_TILE];
    measure_straight(&grid->tiling, corner, odd_root_above(enough) / 2, rooms);
    /* Near tips go first: among pillars they rule out the far ones, which straight lines would not. */
    for (int done = 0, reach; (reach = find_reaches(rooms, reaches)) > done;) {
        done = wf_lesser(reach, wf_greater(4 * done, NEAR_REACH));
        measure_tips(grid, corner, done, reaches, rooms);
    }
    for (int y = 0; y < WF_TILE; y++)
        for (int x = 0; x < WF_TILE; x++)
            room->cells[y][x] = (uint32_t)rooms[y][x] << 2 |
                                find_pinches(&grid->tiling, (wf_cell){corner.x + x, corner.y + y}, rooms[y][x]);
}

/* Threads that race measure the same, and the first one's is kept. With no memory to keep it, the answer is only slow.
 */
uint32_t wf_clearance_measure(const wf_grid *grid, wf_cell cell)
{
    if (!wf_is_floor(&grid->tiling, cell))
        return 0;
    const size_t number = wf_tile_number(&grid->tiling, cell);
    wf_room_tile room, *kept = malloc(sizeof *kept), *none = NULL;
    wf_measure_room(grid, number, UINT32_MAX, &room);
    if (kept) {
        *kept = room;
        if (!atomic_compare_exchange_strong(&grid->clearance[number].measured, &none, kept))
            free(kept);
    }
    return room.cells[cell.y & 63][cell.x & 63];
}

void wf_clearance_free(wf_grid *grid)
{
    for (size_t number = 0; grid->clearance && number < grid->tiling.count; number++)
        free(atomic_load(&grid->clearance[number].measured));
    free(grid->clearance);
}
