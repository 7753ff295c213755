#include "service/ops/cover.h"

#include <math.h>

enum { FULL_COVER = 15 };

typedef struct floor_tally {
    wf_call *call;
    const wf_squares *squares;
    uint64_t *cells; /* of floor, in each square */
} floor_tally;

/* The line between cells that a coordinate lies on, counted from the first square's edge and kept within the squares.
 */
static uint64_t cell_border(const wf_squares *squares, int axis, double at)
{
    const double border = round((at - squares->first[axis]) / squares->cell_size + 0.5);
    return (uint64_t)fmin(fmax(border, 0), (double)squares->count[axis] * squares->side);
}

static uint64_t cells_in_square(uint64_t begin, uint64_t end, uint64_t square, uint64_t side)
{
    const uint64_t low = square * side, high = low + side;
    return (end < high ? end : high) - (begin > low ? begin : low);
}

/* A grid's pieces are rectangles that do not overlap. */
static bool tally_piece(void *context, const wf_point *corners, size_t count)
{
    const floor_tally *tally = context;
    const wf_squares *squares = tally->squares;
    const wf_point *low = &corners[0], *high = &corners[count / 2];
    const uint64_t left = cell_border(squares, 0, low->x), right = cell_border(squares, 0, high->x);
    const uint64_t top = cell_border(squares, 1, low->y), bottom = cell_border(squares, 1, high->y);
    const uint64_t side = squares->side;
    for (uint64_t row = top / side; row * side < bottom; row++)
        for (uint64_t column = left / side; column * side < right; column++)
            tally->cells[row * squares->count[0] + column] +=
                cells_in_square(left, right, column, side) * cells_in_square(top, bottom, row, side);
    return wf_call_goes_on(tally->call);
}

/* The first and last digits are kept for none and all, so that rounding loses neither a path nor a pillar. */
static char cover_digit(uint64_t floor_cells, uint64_t all)
{
    const uint64_t nearest = (2 * floor_cells * FULL_COVER + all) / (2 * all);
    const uint64_t least = floor_cells > 0, most = FULL_COVER - (floor_cells < all);
    return "0123456789abcdef"[nearest < least ? least : nearest > most ? most : nearest];
}

wf_status wf_pack_cover(wf_call *call, const wf_squares *squares)
{
    const size_t columns = squares->count[0], rows = squares->count[1];
    const double span = squares->side * squares->cell_size, *first = squares->first;
    const double rect[4] = {first[0], first[1], first[0] + (double)columns * span, first[1] + (double)rows * span};
    char *text = wf_scratch_take(call->scratch, columns + 1);
    floor_tally tally = {call, squares, text ? calloc(columns * rows + 1, sizeof *tally.cells) : NULL};
    if (!tally.cells)
        return wf_fail_memory(call->error);
    const wf_status status = wf_zone_visit_floor(call->world, squares->zone, rect, tally_piece, &tally, call->error);
    wf_pack_list(call->reply, rows);
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++)
            text[column] = cover_digit(tally.cells[row * columns + column], (uint64_t)squares->side * squares->side);
        wf_pack_sized_text(call->reply, text, columns);
    }
    free(tally.cells);
    return status;
}
