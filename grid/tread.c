/* Free movement over a grid: cells are squares, and a walk passes from one to the next by any step that is open. */
#include "grid/tread.h"

#include "grid/kind.h"

static const double SKIN = 1e-3;        /* in cells: keeps a point on its own side of a wall */
static const double WIDEST_LOOK = 32.0; /* in cells */

static double span(const wf_ground *ground, wf_point from, wf_point to)
{
    const double diagonal = ((const wf_grid *)ground)->diagonal, squeeze = diagonal * diagonal - 1;
    const double x = (to.x - from.x) * (to.x - from.x), y = (to.y - from.y) * (to.y - from.y);
    return sqrt(squeeze >= 1 ? x + y : x > y ? x + squeeze * y : y + squeeze * x);
}

/* Anything off the map counts as just off it. */
static int line_at(const wf_grid *grid, int axis, double at)
{
    const double cells = wf_in_cells(grid, axis, at);
    const int count = axis ? grid->height : grid->width;
    return (cells < 0 ? -1 : cells >= count ? count : (int)cells) + WF_TILE;
}

static wf_cell cell_at(const wf_grid *grid, wf_point at, double shift)
{
    return (wf_cell){line_at(grid, 0, at.x + shift), line_at(grid, 1, at.y + shift)};
}

static bool seat(const wf_ground *ground, wf_spot *spot)
{
    const wf_grid *grid = (const wf_grid *)ground;
    const wf_cell cell = cell_at(grid, spot->at, 0);
    if (wf_cell_piece(cell) != spot->piece || !wf_is_floor(&grid->tiling, cell))
        return false;
    spot->area = wf_grid_area_at(grid, cell);
    return true;
}

static wf_point nearest_in_cell(const wf_grid *grid, wf_cell cell, wf_point at)
{
    const wf_point centre = wf_cell_centre(grid, cell);
    const double half = (0.5 - SKIN) * grid->cell_size;
    return (wf_point){fmin(fmax(at.x, centre.x - half), centre.x + half),
                      fmin(fmax(at.y, centre.y - half), centre.y + half), centre.z};
}

static bool bears(const wf_tread *tread, const wf_footing *footing, wf_cell cell, double level, double height)
{
    return wf_can_stand(footing, cell) && fabs(wf_cell_height(footing->grid, cell) - level) <= height &&
           !wf_cell_is_barred(footing->grid, wf_tread_barriers(tread), cell);
}

static void find_stands(wf_tread *tread, wf_point at, double distance, double height, wf_stands *stands)
{
    const wf_footing footing = wf_tread_footing(tread);
    const wf_grid *grid = footing.grid;
    const wf_cell own = cell_at(grid, at, 0);
    if (bears(tread, &footing, own, at.z, height)) {
        const wf_point under = {at.x, at.y, wf_cell_height(grid, own)};
        wf_stands_offer(stands, (wf_spot){under, wf_cell_piece(own), wf_grid_area_at(grid, own)}, 0);
        distance = fmin(distance, tread->graze);
    }
    const double look = fmin(distance, WIDEST_LOOK * grid->cell_size);
    const wf_cell low = cell_at(grid, at, -look), high = cell_at(grid, at, look);
    for (wf_cell cell = low; cell.y <= high.y; cell.y++)
        for (cell.x = low.x; cell.x <= high.x; cell.x++) {
            tread->work += 1 + tread->walker.barrier_count / 8;
            if ((cell.x == own.x && cell.y == own.y) || !bears(tread, &footing, cell, at.z, height))
                continue;
            const wf_point near = nearest_in_cell(grid, cell, at);
            const double offset = hypot(near.x - at.x, near.y - at.y);
            if (offset <= distance)
                wf_stands_offer(stands, (wf_spot){near, wf_cell_piece(cell), wf_grid_area_at(grid, cell)}, offset);
        }
}

/* The share of a line after which it leaves a row or column for the goal's. */
static double share_leaving(int line, int goal, double from, double to)
{
    return line == goal ? INFINITY : (line - WF_TILE + (goal > line) - from) / (to - from);
}

static wf_stride stride(wf_tread *tread, const wf_spot *from, wf_point towards)
{
    const wf_footing footing = wf_tread_footing(tread);
    const wf_grid *grid = footing.grid;
    const wf_cell goal = cell_at(grid, towards, 0);
    const double x = wf_in_cells(grid, 0, from->at.x), to_x = wf_in_cells(grid, 0, towards.x);
    const double y = wf_in_cells(grid, 1, from->at.y), to_y = wf_in_cells(grid, 1, towards.y);
    wf_cell cell = wf_piece_cell(from->piece);
    double done = 0, weight = 0;
    size_t steps = 0;
    for (; cell.x != goal.x || cell.y != goal.y; steps++) {
        const double shares[2] = {share_leaving(cell.x, goal.x, x, to_x), share_leaving(cell.y, goal.y, y, to_y)};
        const int signs[2] = {wf_sign(goal.x - cell.x), wf_sign(goal.y - cell.y)};
        int axis = !signs[0] || shares[1] < shares[0];
        weight += (shares[axis] - done) * wf_cell_weight(&footing, cell);
        done = shares[axis];
        if (!wf_tread_opens(tread, &footing, cell, axis, signs[axis])) {
            axis = !axis; /* a line that only touches a corner may pass it on the other hand */
            if (!(shares[axis] - done < 1e-9) || !wf_tread_opens(tread, &footing, cell, axis, signs[axis]))
                break;
        }
        const wf_cell next = wf_cell_moved(cell, axis, signs[axis]);
        if (grid->one_way && !wf_slope_allows(grid, next, cell) &&
            (1 - done) * fabs(axis ? to_y - y : to_x - x) * grid->cell_size < tread->graze)
            break;
        cell = next;
    }
    tread->work += steps * (1 + tread->walker.barrier_count) / 8;
    wf_stride made = {.stop = {{towards.x, towards.y, wf_cell_height(grid, cell)}, wf_cell_piece(cell), from->area},
                      .arrived = cell.x == goal.x && cell.y == goal.y};
    if (made.arrived)
        made.effort = (weight + (1 - done) * wf_cell_weight(&footing, cell)) * span(tread->ground, from->at, towards);
    else
        made.stop.at = nearest_in_cell(
            grid, cell,
            (wf_point){from->at.x + done * (towards.x - from->at.x), from->at.y + done * (towards.y - from->at.y), 0});
    return made;
}

static double weight_near(wf_tread *tread, wf_point at, double distance)
{
    const wf_footing footing = wf_tread_footing(tread);
    const wf_grid *grid = footing.grid;
    const double look = fmin(distance, WIDEST_LOOK * grid->cell_size);
    const wf_cell low = cell_at(grid, at, -look), high = cell_at(grid, at, look);
    double least = INFINITY;
    for (wf_cell cell = low; cell.y <= high.y; cell.y++)
        for (cell.x = low.x; cell.x <= high.x; cell.x++)
            if (wf_is_floor(&grid->tiling, cell) && wf_cell_weight(&footing, cell) < least &&
                !(tread->within_barriers && wf_cell_is_barred(grid, wf_tread_barriers(tread), cell)))
                least = wf_cell_weight(&footing, cell);
    tread->work += (uint64_t)(high.x - low.x) * (uint64_t)(high.y - low.y) / 32;
    return least;
}

static double lightest(wf_tread *tread, const wf_spot *spot, double distance)
{
    const wf_grid *grid = (const wf_grid *)tread->ground;
    if (!grid->terrain)
        return grid->least_weight;
    const wf_footing footing = wf_tread_footing(tread);
    const double least = wf_cell_weight(&footing, wf_piece_cell(spot->piece));
    if (least <= footing.least_weight || distance > WIDEST_LOOK * grid->cell_size)
        return footing.least_weight;
    return fmin(least, weight_near(tread, spot->at, distance));
}

const wf_tread_kind wf_grid_tread = {span, seat, find_stands, stride, lightest, weight_near, wf_grid_detour, NULL};
