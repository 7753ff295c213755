#include "grid/trail.h"

#include <string.h>

#include "core/error.h"
#include "grid/elbows.h"

/* Most runs only lengthen the one before, so each point holds a piece until the trail is whole. A heading is what one
 * step adds to a piece. No processor can guess a trail's turns, so nothing here branches. */
typedef struct trail {
    wf_point *last;
    uint32_t at, heading;
    size_t straight, diagonal;
} trail;

WF_HOT_INLINE uint32_t choose(bool first, uint32_t a, uint32_t b)
{
    return b ^ ((a ^ b) & -(uint32_t)first);
}

WF_HOT_INLINE void run(trail *so_far, uint32_t heading, uint32_t steps)
{
    heading = choose(steps > 0, heading, so_far->heading);
    so_far->last += heading != so_far->heading;
    so_far->at += steps * heading;
    so_far->heading = heading;
    memcpy(so_far->last, &so_far->at, sizeof so_far->at);
}

WF_HOT_INLINE void go_to(trail *so_far, uint32_t piece, bool roomy, bool last)
{
    const wf_cell at = wf_piece_cell(so_far->at), to = wf_piece_cell(piece);
    const uint32_t across = (uint32_t)abs(to.x - at.x), down = (uint32_t)abs(to.y - at.y);
    const uint32_t step_x = (uint32_t)wf_sign(to.x - at.x), step_y = (uint32_t)wf_sign(to.y - at.y) << 16;
    const uint32_t diagonal = choose(across > down, down, across), straight = across + down - 2 * diagonal;
    const uint32_t ahead = choose(across > down, step_x, step_y), slant = step_x + step_y;
    const bool straight_first = roomy & (last | (ahead == so_far->heading));
    run(so_far, choose(straight_first, ahead, slant), choose(straight_first, straight, diagonal));
    run(so_far, choose(straight_first, slant, ahead), choose(straight_first, diagonal, straight));
    so_far->straight += straight;
    so_far->diagonal += diagonal;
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
    trail so_far = {.last = points->items + first, .at = walk->from.piece};
    memcpy(so_far.last, &so_far.at, sizeof so_far.at);
    for (size_t i = 0; i < count; i++)
        go_to(&so_far, pieces[through[i]], roomy, false);
    go_to(&so_far, walk->to.piece, roomy, true);
    for (wf_point *point = points->items + first; point <= so_far.last; point++) {
        uint32_t piece;
        memcpy(&piece, point, sizeof piece);
        *point = wf_cell_centre(grid, wf_piece_cell(piece));
    }
    const size_t straight = so_far.straight, diagonal = so_far.diagonal;
    points->count = (size_t)(so_far.last - points->items) + 1;
    if (grid->four_way || footing->least_weight != footing->most_weight)
        return wf_grid_finish_trail(footing, first, walk);
    walk->length = ((double)straight + (double)diagonal * grid->diagonal) * grid->cell_size;
    walk->effort = walk->length * footing->least_weight;
    if (walk->shape == WF_PATH_CELLS)
        return fill_in_cells(grid, points, first, straight + diagonal);
    return WF_OK;
}
