/* How a grid is kept, for this folder alone: as bits, in tiles of 64 by 64 cells. Tiles with no floor share one
 * blank, and a ring of blanks surrounds the map, so that no scan has to look for the edge. */
#ifndef WF_GRID_TILES_H
#define WF_GRID_TILES_H

#include "core/bits.h"
#include "grid/grid.h"

enum { WF_TILE = 64 };

/* Counted from the ring's corner: the map's first cell is (WF_TILE, WF_TILE). */
typedef struct wf_cell {
    int x, y;
} wf_cell;

/* A row, or a column, of one tile. */
typedef struct wf_line {
    uint64_t open; /* the step from this cell to the next can be taken, or the step back */
    uint64_t mark; /* scans stop here: a corner, a seam or, in a sketch, a pin */
} wf_line;

typedef struct wf_tile {
    wf_line lines[2][WF_TILE]; /* rows, then columns */
    uint64_t floor[WF_TILE];
    uint32_t first_mark[WF_TILE]; /* marks and runs are numbered row by row, tile by tile */
    uint32_t first_run[WF_TILE];
} wf_tile;

typedef struct wf_tiling {
    const wf_tile **tiles;
    size_t across, count;
} wf_tiling;

/* Evenly spaced numbers, kept in tenths, hundredths or so. */
typedef struct wf_decimals {
    double first, step, unit;
} wf_decimals;

/* It is rounded only once, so ten cells from -10.1 is the very number that a user writes as -0.1. */
static inline double wf_decimal_at(const wf_decimals *decimals, int steps)
{
    const double scaled = decimals->first + steps * decimals->step;
    return decimals->unit == 1 ? scaled : scaled / decimals->unit;
}

typedef struct wf_grid {
    wf_ground ground;
    int width, height;
    wf_decimals xs, ys, ups; /* of columns, rows and heights */
    double cell_size, diagonal;
    bool four_way;   /* it is searched with a diagonal of 2, which costs the same, and its walks are then squared off */
    bool simple;     /* cells are 1 wide and have no height, and the origin needs no scaling */
    bool one_way;    /* some open steps are drops, which cannot be climbed */
    bool too_costly; /* for a sketch */
    wf_cost straight_cost, diagonal_cost; /* where there is only one weight */
    wf_tiling tiling;
    wf_tile *store; /* the blank, then every tile with floor */
    uint32_t corner_count, run_count;
    uint64_t floor_count;
    uint32_t *run_areas;            /* a run is a stretch of one tile's row that is open from end to end */
    struct wf_clearance *clearance; /* for each tile; see grid/clearance.h */

    uint8_t *terrain;         /* by wf_cell_index; may be NULL */
    uint16_t *heights;        /* likewise */
    bool borrows_cells;       /* both are those of the grid that it was tailored from */
    int most_rise, most_fall; /* of one step, in the units of `heights` */
    uint32_t terrain_count;
    double least_weight, most_weight; /* of the floor */
    /* These are by wf_terrain_at. */
    bool occurs[WF_GRID_MAX_TERRAINS];
    uint32_t terrain_ids[WF_GRID_MAX_TERRAINS];
    double weights[WF_GRID_MAX_TERRAINS];
    wf_cost half_costs[WF_GRID_MAX_TERRAINS][2]; /* where weights differ: of a straight and a diagonal step */
} wf_grid;

/* Every open step can be taken both ways, at one weight. */
static inline bool wf_grid_is_plain(const wf_grid *grid)
{
    return !grid->one_way && grid->least_weight == grid->most_weight;
}

/* These three take cells of the map only. */
static inline size_t wf_cell_index(const wf_grid *grid, wf_cell cell)
{
    return (size_t)(cell.y - WF_TILE) * (size_t)grid->width + (size_t)(cell.x - WF_TILE);
}

static inline unsigned wf_terrain_at(const wf_grid *grid, wf_cell cell)
{
    return grid->terrain ? grid->terrain[wf_cell_index(grid, cell)] : 0;
}

/* The grid must have heights. */
static inline bool wf_slope_allows(const wf_grid *grid, wf_cell from, wf_cell to)
{
    const int rise = grid->heights[wf_cell_index(grid, to)] - grid->heights[wf_cell_index(grid, from)];
    return rise <= grid->most_rise && -rise <= grid->most_fall;
}

static inline size_t wf_tile_number(const wf_tiling *tiling, wf_cell cell)
{
    return (size_t)(cell.y >> 6) * tiling->across + (size_t)(cell.x >> 6);
}

static inline const wf_tile *wf_tile_at(const wf_tiling *tiling, wf_cell cell)
{
    return tiling->tiles[wf_tile_number(tiling, cell)];
}

static inline wf_cell wf_tile_corner(const wf_tiling *tiling, size_t number)
{
    return (wf_cell){(int)(number % tiling->across) * WF_TILE, (int)(number / tiling->across) * WF_TILE};
}

static inline uint32_t wf_cell_piece(wf_cell cell)
{
    return (uint32_t)cell.y << 16 | (uint32_t)cell.x;
}

static inline wf_cell wf_piece_cell(uint32_t piece)
{
    return (wf_cell){(int)(piece & 0xFFFF), (int)(piece >> 16)};
}

/* Off the map, and on a grid with no heights, it is 0. */
static inline double wf_cell_height(const wf_grid *grid, wf_cell cell)
{
    if (!grid->heights || (unsigned)(cell.x - WF_TILE) >= (unsigned)grid->width ||
        (unsigned)(cell.y - WF_TILE) >= (unsigned)grid->height)
        return 0;
    return wf_decimal_at(&grid->ups, grid->heights[wf_cell_index(grid, cell)]);
}

WF_HOT_INLINE wf_point wf_cell_centre(const wf_grid *grid, wf_cell cell)
{
    if (grid->simple)
        return (wf_point){grid->xs.first + (cell.x - WF_TILE), grid->ys.first + (cell.y - WF_TILE), 0};
    return (wf_point){wf_decimal_at(&grid->xs, cell.x - WF_TILE), wf_decimal_at(&grid->ys, cell.y - WF_TILE),
                      wf_cell_height(grid, cell)};
}

/* How many cells a coordinate lies from the map's lower edge. */
static inline double wf_in_cells(const wf_grid *grid, int axis, double at)
{
    const double offset = at - (axis ? grid->ground.min.y : grid->ground.min.x);
    return grid->simple ? offset : offset / grid->cell_size;
}

static inline double wf_from_cells(const wf_grid *grid, int axis, double cells)
{
    return (axis ? grid->ground.min.y : grid->ground.min.x) + cells * grid->cell_size;
}

static inline wf_cell wf_centre_cell(const wf_grid *grid, wf_point centre)
{
    return (wf_cell){(int)wf_in_cells(grid, 0, centre.x) + WF_TILE, (int)wf_in_cells(grid, 1, centre.y) + WF_TILE};
}

static inline bool wf_is_floor(const wf_tiling *tiling, wf_cell cell)
{
    return wf_tile_at(tiling, cell)->floor[cell.y & 63] >> (cell.x & 63) & 1;
}

static inline bool wf_is_mark(const wf_tiling *tiling, wf_cell cell)
{
    return wf_tile_at(tiling, cell)->lines[0][cell.y & 63].mark >> (cell.x & 63) & 1;
}

/* A marked cell's number among the marks that its tile counts. */
static inline uint32_t wf_mark_number(const wf_tiling *tiling, wf_cell cell)
{
    const wf_tile *tile = wf_tile_at(tiling, cell);
    uint64_t earlier = tile->lines[0][cell.y & 63].mark & (wf_bit((size_t)cell.x) - 1);
    return tile->first_mark[cell.y & 63] + (uint32_t)wf_count_bits(earlier);
}

static inline uint64_t wf_run_starts(const wf_tile *tile, int y)
{
    return tile->floor[y] & ~(tile->lines[0][y].open << 1);
}

/* The number of the run that holds a floor cell. */
static inline uint32_t wf_run_at(const wf_tiling *tiling, wf_cell cell)
{
    const wf_tile *tile = wf_tile_at(tiling, cell);
    uint64_t begun = wf_run_starts(tile, cell.y & 63) << (63 - (cell.x & 63));
    return tile->first_run[cell.y & 63] + (uint32_t)wf_count_bits(begun) - 1;
}

static inline bool wf_opens_x(const wf_tiling *tiling, wf_cell cell, int dx)
{
    cell.x -= dx < 0;
    return wf_tile_at(tiling, cell)->lines[0][cell.y & 63].open >> (cell.x & 63) & 1;
}

static inline bool wf_opens_y(const wf_tiling *tiling, wf_cell cell, int dy)
{
    cell.y -= dy < 0;
    return wf_tile_at(tiling, cell)->lines[1][cell.x & 63].open >> (cell.y & 63) & 1;
}

static inline bool wf_opens_diagonal(const wf_tiling *tiling, wf_cell cell, int dx, int dy)
{
    return wf_opens_x(tiling, cell, dx) && wf_opens_y(tiling, cell, dy) &&
           wf_opens_x(tiling, (wf_cell){cell.x, cell.y + dy}, dx) &&
           wf_opens_y(tiling, (wf_cell){cell.x + dx, cell.y}, dy);
}

/* Along x where `axis` is 0, else along y. */
static inline wf_cell wf_cell_moved(wf_cell cell, int axis, int steps)
{
    return axis ? (wf_cell){cell.x, cell.y + steps} : (wf_cell){cell.x + steps, cell.y};
}

typedef struct wf_scan {
    int steps;
    bool marked; /* it ended on a mark, after at least one step */
} wf_scan;

/* Goes straight, 64 cells at a time, to the first mark or as far as it can. */
WF_HOT_INLINE wf_scan wf_scan_line(const wf_tiling *tiling, wf_cell from, int axis, int sign)
{
    const int start = axis ? from.y : from.x, lane = (axis ? from.x : from.y) & 63;
    if (sign > 0) {
        uint64_t ahead = ~UINT64_C(0) << (start & 63), past = ahead << 1;
        for (int base = start & ~63;; base += WF_TILE, ahead = past = ~UINT64_C(0)) {
            wf_line line = wf_tile_at(tiling, wf_cell_moved(from, axis, base - start))->lines[axis][lane];
            uint64_t marks = line.mark & past, stops = (~line.open & ahead) | marks;
            if (stops)
                return (wf_scan){base + wf_lowest_bit(stops) - start, marks >> wf_lowest_bit(stops) & 1};
        }
    }
    uint64_t behind = ~UINT64_C(0) >> (63 - ((start - 1) & 63));
    for (int base = (start - 1) & ~63;; base -= WF_TILE, behind = ~UINT64_C(0)) {
        wf_line line = wf_tile_at(tiling, wf_cell_moved(from, axis, base - start))->lines[axis][lane];
        uint64_t stops = (~line.open | line.mark) & behind;
        if (stops) {
            int at = wf_highest_bit(stops), entered = (int)(line.open >> at & 1);
            return (wf_scan){start - base - at - 1 + entered, entered};
        }
    }
}

/* The steps of the shortest way between two cells on open ground. */
typedef struct wf_steps {
    int straight, diagonal;
} wf_steps;

static inline wf_steps wf_steps_between(wf_cell a, wf_cell b)
{
    int dx = abs(a.x - b.x), dy = abs(a.y - b.y);
    return (wf_steps){abs(dx - dy), dx < dy ? dx : dy};
}

static inline int wf_sign(int value)
{
    return (value > 0) - (value < 0);
}

static inline int wf_lesser(int a, int b)
{
    return a < b ? a : b;
}

static inline int wf_greater(int a, int b)
{
    return a > b ? a : b;
}

/* Whether that many steps can be taken along an axis; backwards if they are negative. */
static inline bool wf_line_is_open(const wf_tiling *tiling, wf_cell from, int axis, int steps)
{
    const int sign = wf_sign(steps);
    for (int left = abs(steps); left > 0;) {
        const wf_scan scan = wf_scan_line(tiling, from, axis, sign);
        left -= scan.steps;
        if (left > 0 && !scan.marked)
            return false;
        from = wf_cell_moved(from, axis, sign * scan.steps);
    }
    return true;
}

/* Swaps the rows and columns of 64 words. */
void wf_transpose(uint64_t *words);

/* Fills in the tiling, the store, the counts and the fingerprint. `seams` is a bitmap of more cells to mark, or NULL.
 */
wf_status wf_grid_lay_tiles(wf_grid *grid, const wf_grid_def *def, const uint8_t *seams);

wf_status wf_grid_find_areas(wf_grid *grid);
uint32_t wf_grid_area_at(const wf_grid *grid, wf_cell cell);

static inline wf_spot wf_grid_spot(const wf_grid *grid, wf_cell cell)
{
    return (wf_spot){wf_cell_centre(grid, cell), wf_cell_piece(cell), wf_grid_area_at(grid, cell)};
}

#endif
