#include "grid/trail.h"

#include <string.h>

#include "core/error.h"
#include "grid/elbows.h"

/* Most runs only lengthen the one before, so each point holds a cell until the trail is whole. */
typedef struct trail {
    wf_point *last;
    wf_cell at, heading;
} trail;

WF_HOT_INLINE void run(trail *so_far, wf_cell heading, int steps)
{
    const bool turns = steps > 0 && (heading.x != so_far->heading.x || heading.y != so_far->heading.y);
    so_far->at = (wf_cell){so_far->at.x + steps * heading.x, so_far->at.y + steps * heading.y};
    so_far->heading = turns ? heading : so_far->heading;
    so_far->last += turns;
    memcpy(so_far->last, &so_far->at, sizeof so_far->at);
}

WF_HOT_INLINE wf_steps go_to(trail *so_far, wf_cell to, bool roomy, bool last)
{
    const int dx = to.x - so_far->at.x, dy = to.y - so_far->at.y;
    const wf_steps steps = wf_steps_between(so_far->at, to);
    const wf_cell slant = {wf_sign(dx), wf_sign(dy)};
    const wf_cell ahead = abs(dx) > abs(dy) ? (wf_cell){slant.x, 0} : (wf_cell){0, slant.y};
    const bool straight_first = roomy && (last || (ahead.x == so_far->heading.x && ahead.y == so_far->heading.y));
    run(so_far, straight_first ? ahead : slant, straight_first ? steps.straight : steps.diagonal);
    run(so_far, straight_first ? slant : ahead, straight_first ? steps.diagonal : steps.straight);
    return steps;
}

/* Spreads the turns, which start at `first`, out into every cell. It works from the end, to work in place. */
static wf_status fill_in_cells(const wf_grid *grid, wf_points *points, size_t first, size_t steps)
{
    if (!wf_array_reserve(points, first + steps + 1))
        return WF_NO_MEMORY;
    wf_point *out = points->items + first + steps;
    wf_cell at = wf_centre_cell(grid, points->items[points->count - 1]);
    for (size_t turn = points->count - 1; turn > first; turn--) {
        const wf_cell to = wf_centre_cell(grid, points->items[turn - 1]),
                      heading = {wf_sign(to.x - at.x), wf_sign(to.y - at.y)};
        for (; at.x != to.x || at.y != to.y; at = (wf_cell){at.x + heading.x, at.y + heading.y})
            *out-- = wf_cell_centre(grid, at);
    }
    points->count = first + steps + 1;
    return WF_OK;
}

/* Sets the length and the effort of the turns from `first` on, and returns how many steps they take. */
static size_t measure(const wf_footing *footing, size_t first, wf_walk *walk)
{
    const wf_grid *grid = footing->grid;
    const bool even = footing->least_weight == footing->most_weight;
    size_t steps[2] = {0, 0}; /* straight, then diagonal */
    double weights[2] = {0, 0};
    wf_cell at = wf_centre_cell(grid, walk->points->items[first]);
    for (size_t turn = first + 1; turn < walk->points->count; turn++) {
        const wf_cell to = wf_centre_cell(grid, walk->points->items[turn]);
        const int dx = wf_sign(to.x - at.x), dy = wf_sign(to.y - at.y);
        const int count = wf_greater(abs(to.x - at.x), abs(to.y - at.y));
        double sum =
            even ? count * footing->least_weight : (wf_cell_weight(footing, at) + wf_cell_weight(footing, to)) / 2;
        for (int step = 1; !even && step < count; step++)
            sum += wf_cell_weight(footing, (wf_cell){at.x + step * dx, at.y + step * dy});
        steps[dx && dy] += (size_t)count;
        weights[dx && dy] += sum;
        at = to;
    }
    walk->length = ((double)steps[0] + (double)steps[1] * grid->diagonal) * grid->cell_size;
    walk->effort = (weights[0] + weights[1] * grid->diagonal) * grid->cell_size;
    return steps[0] + steps[1];
}

wf_status wf_grid_finish_trail(const wf_footing *footing, size_t first, wf_walk *walk)
{
    size_t steps = measure(footing, first, walk);
    if (footing->grid->four_way) {
        WF_TRY(fill_in_cells(footing->grid, walk->points, first, steps));
        WF_TRY(wf_grid_square_off(footing, walk->points, first));
        steps = measure(footing, first, walk);
    }
    return walk->shape == WF_PATH_CELLS ? fill_in_cells(footing->grid, walk->points, first, steps) : WF_OK;
}

wf_status wf_grid_trail(const wf_footing *footing, const uint32_t *pieces, const uint32_t *through, size_t count,
                        bool roomy, wf_walk *walk)
{
    const wf_grid *grid = footing->grid;
    wf_points *points = walk->points;
    const size_t first = points->count;
    if (!wf_array_reserve(points, first + 2 * count + 3))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        wf_prefetch(&pieces[through[i]]);
    trail so_far = {points->items + first, wf_piece_cell(walk->from.piece), {0, 0}};
    size_t straight = 0, diagonal = 0;
    memcpy(so_far.last, &so_far.at, sizeof so_far.at);
    for (size_t i = 0; i <= count; i++) {
        wf_steps steps =
            go_to(&so_far, wf_piece_cell(i < count ? pieces[through[i]] : walk->to.piece), roomy, i == count);
        straight += (size_t)steps.straight;
        diagonal += (size_t)steps.diagonal;
    }
    for (wf_point *point = points->items + first; point <= so_far.last; point++) {
        wf_cell cell;
        memcpy(&cell, point, sizeof cell);
        *point = wf_cell_centre(grid, cell);
    }
    points->count = (size_t)(so_far.last - points->items) + 1;
    if (grid->four_way || footing->least_weight != footing->most_weight)
        return wf_grid_finish_trail(footing, first, walk);
    walk->length = ((double)straight + (double)diagonal * grid->diagonal) * grid->cell_size;
    walk->effort = walk->length * footing->least_weight;
    if (walk->shape == WF_PATH_CELLS)
        return fill_in_cells(grid, points, first, straight + diagonal);
    return WF_OK;
}
