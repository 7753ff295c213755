/* Finding and listing a grid's floor. */
#include <math.h>

#include "grid/footprint.h"
#include "grid/kind.h"
#include "grid/overlay.h"

static const double SNAP_SLACK = 1 + 1e-12; /* so that 0.3 is three cells of 0.1 */

/* Both corners are inside. */
typedef struct box {
    wf_cell low, high;
} box;

/* The part of the map between these column and row numbers; false if there is none. */
static bool clip(const wf_grid *grid, double x0, double y0, double x1, double y1, box *out)
{
    x0 = fmax(ceil(x0), 0);
    y0 = fmax(ceil(y0), 0);
    x1 = fmin(floor(x1), grid->width - 1);
    y1 = fmin(floor(y1), grid->height - 1);
    if (x0 > x1 || y0 > y1)
        return false;
    *out = (box){{(int)x0 + WF_TILE, (int)y0 + WF_TILE}, {(int)x1 + WF_TILE, (int)y1 + WF_TILE}};
    return true;
}

/* The first cell from `from` to column `last` that is floor, or is not; past `last` if there is none. */
static int next_cell(const wf_tiling *tiling, wf_cell from, int last, bool is_floor)
{
    for (; from.x <= last; from.x = (from.x | 63) + 1) {
        uint64_t word = wf_tile_at(tiling, from)->floor[from.y & 63];
        word = (is_floor ? word : ~word) >> (from.x & 63);
        if (word)
            return from.x + wf_lowest_bit(word) <= last ? from.x + wf_lowest_bit(word) : last + 1;
    }
    return last + 1;
}

static int previous_floor(const wf_tiling *tiling, wf_cell from, int first)
{
    for (; from.x >= first; from.x = (from.x & ~63) - 1) {
        uint64_t word = wf_tile_at(tiling, from)->floor[from.y & 63] << (63 - (from.x & 63));
        if (word)
            return from.x - (63 - wf_highest_bit(word));
    }
    return first - 1;
}

/* The column past the barrier that holds a cell, in that direction; the cell's own if none does. */
static int past_barrier(const wf_grid *grid, wf_barriers barriers, wf_cell cell, int sign)
{
    for (size_t i = 0; i < barriers.count; i++) {
        wf_footprint print;
        if (!wf_barrier_holds(&barriers.items[i], wf_cell_centre(grid, cell)))
            continue;
        if (!wf_footprint_make(grid, &barriers.items[i], &print) || print.patchy)
            return cell.x + sign;
        const wf_span span = wf_footprint_span(&print, 0, cell.y);
        return sign > 0 ? wf_greater(span.last, cell.x) + 1 : wf_lesser(span.first, cell.x) - 1;
    }
    return cell.x;
}

/* The first floor outside the barriers, from a cell to column `end`; beyond that if there is none. */
static int free_floor(const wf_grid *grid, wf_barriers barriers, wf_cell from, int end, int sign)
{
    for (;;) {
        const int found = from.x =
            sign > 0 ? next_cell(&grid->tiling, from, end, true) : previous_floor(&grid->tiling, from, end);
        if (sign * (found - end) > 0 || (from.x = past_barrier(grid, barriers, from, sign)) == found)
            return found;
    }
}

/* `snap` is measured from the centre of the position's own cell; of the floor within it, the cell nearest to the
 * position itself wins, and then the first in reading order. */
static bool nearest_floor(const wf_grid *grid, wf_barriers barriers, double x, double y, double snap, wf_cell *nearest)
{
    const double column = floor(x + 0.5), row = floor(y + 0.5);
    box near;
    if (!clip(grid, column - snap, row - snap, column + snap, row + snap, &near))
        return false;
    const int middle = (int)fmin(fmax(column + WF_TILE, near.low.x), near.high.x);
    double least = INFINITY;
    for (int cy = near.low.y; cy <= near.high.y; cy++) {
        const wf_cell from = {middle, cy};
        const int found[2] = {free_floor(grid, barriers, from, near.low.x, -1),
                              free_floor(grid, barriers, from, near.high.x, 1)};
        for (int i = 0; i < 2; i++) {
            double fx = found[i] - WF_TILE, fy = cy - WF_TILE, distance = (fx - x) * (fx - x) + (fy - y) * (fy - y);
            if (found[i] >= near.low.x && found[i] <= near.high.x && distance < least &&
                (fx - column) * (fx - column) + (fy - row) * (fy - row) <= snap * snap) {
                least = distance;
                *nearest = (wf_cell){found[i], cy};
            }
        }
    }
    return least < INFINITY;
}

WF_HOT_INLINE bool find_floor(const wf_ground *ground, wf_barriers barriers, wf_point at, double snap, wf_spot *spot)
{
    const wf_grid *grid = (const wf_grid *)ground;
    const double x = wf_in_cells(grid, 0, at.x), y = wf_in_cells(grid, 1, at.y);
    const bool inside = x >= 0 && y >= 0 && x < grid->width && y < grid->height;
    wf_cell cell = inside ? (wf_cell){(int)x + WF_TILE, (int)y + WF_TILE} : (wf_cell){0, 0};
    if (!wf_is_floor(&grid->tiling, cell) || wf_cell_is_barred(grid, barriers, cell)) {
        wf_few_barriers room;
        const wf_barriers near = wf_barriers_near(barriers, at, at, snap + grid->cell_size, &room);
        if (!nearest_floor(grid, near, x - 0.5, y - 0.5, snap / grid->cell_size * SNAP_SLACK, &cell))
            return false;
    }
    *spot = wf_grid_spot(grid, cell);
    return true;
}

bool wf_grid_locate(const wf_ground *ground, wf_point at, double snap, wf_spot *spot)
{
    return find_floor(ground, (wf_barriers){0}, at, snap, spot);
}

bool wf_grid_locate_among(const wf_ground *ground, wf_barriers barriers, wf_point at, double snap, wf_spot *spot)
{
    return find_floor(ground, barriers, at, snap, spot);
}

/* Just past the level stretch of floor that begins at a cell. */
static int stretch_end(const wf_grid *grid, wf_cell from, int last)
{
    if (!grid->heights)
        return next_cell(&grid->tiling, from, last, false);
    const double height = wf_cell_height(grid, from);
    while (from.x <= last && wf_is_floor(&grid->tiling, from) && wf_cell_height(grid, from) == height)
        from.x++;
    return from.x;
}

/* Whether row y has a stretch of floor at that height from x0 to just before x1, and no wider within the box. */
static bool has_stretch(const wf_grid *grid, const box *within, int y, int x0, int x1, double height)
{
    const wf_cell first = {x0, y}, before = {x0 - 1, y};
    return y >= within->low.y && y <= within->high.y && wf_cell_height(grid, first) == height &&
           stretch_end(grid, first, within->high.x) == x1 &&
           (x0 == within->low.x || !wf_is_floor(&grid->tiling, before) || wf_cell_height(grid, before) != height);
}

void wf_grid_visit_floor(const wf_ground *ground, const double *rect, wf_floor_fn *visit, void *context)
{
    const wf_grid *grid = (const wf_grid *)ground;
    const double half = grid->cell_size / 2;
    box within;
    if (!clip(grid, wf_in_cells(grid, 0, rect[0]) - 1, wf_in_cells(grid, 1, rect[1]) - 1, wf_in_cells(grid, 0, rect[2]),
              wf_in_cells(grid, 1, rect[3]), &within))
        return;
    for (int y = within.low.y; y <= within.high.y; y++)
        for (int x0, x1 = within.low.x;
             (x0 = next_cell(&grid->tiling, (wf_cell){x1, y}, within.high.x, true)) <= within.high.x;) {
            const wf_point low = wf_cell_centre(grid, (wf_cell){x0, y});
            x1 = stretch_end(grid, (wf_cell){x0, y}, within.high.x);
            if (has_stretch(grid, &within, y - 1, x0, x1, low.z))
                continue;
            int y1 = y + 1;
            while (has_stretch(grid, &within, y1, x0, x1, low.z))
                y1++;
            const wf_point high = wf_cell_centre(grid, (wf_cell){x1, y1});
            const wf_point corners[4] = {{low.x - half, low.y - half, low.z},
                                         {high.x - half, low.y - half, low.z},
                                         {high.x - half, high.y - half, low.z},
                                         {low.x - half, high.y - half, low.z}};
            if (!visit(context, corners, 4))
                return;
        }
}

wf_status wf_grid_visit_floor_among(const wf_ground *ground, wf_barriers barriers, const double *rect,
                                    wf_floor_fn *visit, void *context)
{
    wf_few_barriers room;
    const wf_barriers near = wf_barriers_near(barriers, (wf_point){rect[0], rect[1], 0},
                                              (wf_point){rect[2], rect[3], 0}, ground->grain, &room);
    const wf_grid *grid = (const wf_grid *)ground;
    wf_grid rest = *grid;
    wf_overlay overlay = {0};
    const wf_status status = near.count ? wf_overlay_lay(&overlay, (wf_underlay){grid, &grid->tiling, 0}, near) : WF_OK;
    if (near.count)
        rest.tiling = overlay.view.tiling;
    if (status == WF_OK)
        wf_grid_visit_floor(&rest.ground, rect, visit, context);
    wf_overlay_free(&overlay);
    return status;
}
