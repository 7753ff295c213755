/* Finding and listing a grid's floor. */
#include <math.h>

#include "grid/kind.h"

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

/* `snap` is measured from the centre of the position's own cell; of the floor within it, the cell nearest to the
 * position itself wins, and then the first in reading order. */
static bool nearest_floor(const wf_grid *grid, double x, double y, double snap, wf_cell *nearest)
{
    const double column = floor(x + 0.5), row = floor(y + 0.5);
    box near;
    if (!clip(grid, column - snap, row - snap, column + snap, row + snap, &near))
        return false;
    const int middle = (int)fmin(fmax(column + WF_TILE, near.low.x), near.high.x);
    double least = INFINITY;
    for (int cy = near.low.y; cy <= near.high.y; cy++) {
        const wf_cell from = {middle, cy};
        const int found[2] = {previous_floor(&grid->tiling, from, near.low.x),
                              next_cell(&grid->tiling, from, near.high.x, true)};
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

bool wf_grid_locate(const wf_ground *ground, wf_point at, double snap, wf_spot *spot)
{
    const wf_grid *grid = (const wf_grid *)ground;
    const double x = at.x - ground->min.x, y = at.y - ground->min.y;
    const bool inside = x >= 0 && y >= 0 && x < grid->width && y < grid->height;
    wf_cell cell = inside ? (wf_cell){(int)x + WF_TILE, (int)y + WF_TILE} : (wf_cell){0, 0};
    if (!wf_is_floor(&grid->tiling, cell) && !nearest_floor(grid, x - 0.5, y - 0.5, snap, &cell))
        return false;
    *spot = wf_grid_spot(grid, cell);
    return true;
}

/* Whether row y has a stretch of floor from x0 to just before x1, and no wider within the box. */
static bool has_stretch(const wf_tiling *tiling, const box *within, int y, int x0, int x1)
{
    return y >= within->low.y && y <= within->high.y &&
           next_cell(tiling, (wf_cell){x0, y}, within->high.x, false) == x1 &&
           (x0 == within->low.x || !wf_is_floor(tiling, (wf_cell){x0 - 1, y}));
}

void wf_grid_visit_floor(const wf_ground *ground, const double *rect, wf_floor_fn *visit, void *context)
{
    const wf_grid *grid = (const wf_grid *)ground;
    const wf_tiling *tiling = &grid->tiling;
    box within;
    if (!clip(grid, rect[0] - ground->min.x - 1, rect[1] - ground->min.y - 1, rect[2] - ground->min.x,
              rect[3] - ground->min.y, &within))
        return;
    for (int y = within.low.y; y <= within.high.y; y++)
        for (int x0, x1 = within.low.x;
             (x0 = next_cell(tiling, (wf_cell){x1, y}, within.high.x, true)) <= within.high.x;) {
            x1 = next_cell(tiling, (wf_cell){x0, y}, within.high.x, false);
            if (has_stretch(tiling, &within, y - 1, x0, x1))
                continue;
            int y1 = y + 1;
            while (has_stretch(tiling, &within, y1, x0, x1))
                y1++;
            wf_point low = wf_cell_centre(grid, (wf_cell){x0, y}), high = wf_cell_centre(grid, (wf_cell){x1, y1});
            const wf_point corners[4] = {{low.x - 0.5, low.y - 0.5, 0},
                                         {high.x - 0.5, low.y - 0.5, 0},
                                         {high.x - 0.5, high.y - 0.5, 0},
                                         {low.x - 0.5, high.y - 0.5, 0}};
            if (!visit(context, corners, 4))
                return;
        }
}
