/* The floor along the edge of a union of shapes. Each shape's own edge is followed, row by row. */
#include "grid/footing.h"
#include "grid/footprint.h"
#include "grid/kind.h"

typedef struct tracer {
    const wf_grid *grid;
    wf_footing footing;
    WF_ARRAY(wf_footprint) prints;
    wf_ids near; /* the shape being followed, and those that may touch it */
    bool inside;
    wf_ids pieces;
} tracer;

static bool is_held(const tracer *trace, wf_cell cell)
{
    for (size_t i = 0; i < trace->near.count; i++)
        if (wf_footprint_holds(&trace->prints.items[trace->near.items[i]], cell))
            return true;
    return false;
}

/* Notes one end of each step into the union, or out of it, at these cells of a row. */
static bool note_steps(tracer *trace, int y, int first, int last)
{
    const wf_footprint *print = &trace->prints.items[trace->near.items[0]];
    for (wf_cell cell = {first, y}; cell.x <= last; cell.x++) {
        if (!wf_can_stand(&trace->footing, cell) || (print->patchy && !wf_footprint_holds(print, cell)))
            continue;
        for (unsigned ways = wf_exits(&trace->footing, cell, trace->inside ? WF_BACKWARD : WF_FORWARD); ways;
             ways &= ways - 1) {
            const wf_cell next = wf_cell_towards(cell, wf_lowest_bit(ways));
            if (is_held(trace, next))
                continue;
            if (!wf_array_push(&trace->pieces, wf_cell_piece(trace->inside ? cell : next)))
                return false;
            if (trace->inside)
                break;
        }
    }
    return true;
}

static bool follow(tracer *trace, const wf_footprint *print)
{
    wf_span above = wf_footprint_span(print, 0, print->low.y - 1), row = wf_footprint_span(print, 0, print->low.y);
    for (int y = print->low.y; y <= print->high.y; y++) {
        const wf_span below = wf_footprint_span(print, 0, y + 1);
        wf_span deep = {wf_greater(row.first, wf_greater(above.first, below.first)) + 1,
                        wf_lesser(row.last, wf_lesser(above.last, below.last)) - 1};
        if (deep.first > deep.last || print->patchy)
            deep = (wf_span){row.first, row.first - 1};
        if (!note_steps(trace, y, row.first, deep.first - 1) || !note_steps(trace, y, deep.last + 1, row.last))
            return false;
        above = row;
        row = below;
    }
    return true;
}

static bool follow_all(tracer *trace)
{
    const wf_footprint *prints = trace->prints.items;
    for (uint32_t i = 0; i < trace->prints.count; i++) {
        trace->near.items[0] = i;
        trace->near.count = 1;
        for (uint32_t k = 0; k < trace->prints.count; k++)
            if (k != i && prints[k].low.x <= prints[i].high.x + 1 && prints[k].high.x >= prints[i].low.x - 1 &&
                prints[k].low.y <= prints[i].high.y + 1 && prints[k].high.y >= prints[i].low.y - 1)
                trace->near.items[trace->near.count++] = k;
        if (!follow(trace, &prints[i]))
            return false;
    }
    return true;
}

static int compare_pieces(const void *a, const void *b)
{
    const uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

wf_status wf_grid_rim(const wf_ground *ground, const wf_barrier *shapes, size_t count, bool inside, wf_spots *spots)
{
    tracer trace = {.grid = (const wf_grid *)ground, .inside = inside};
    trace.footing = wf_own_footing(trace.grid);
    bool fits = wf_array_reserve(&trace.prints, count) && wf_array_reserve(&trace.near, count);
    for (size_t i = 0; fits && i < count; i++)
        trace.prints.count += wf_footprint_make(trace.grid, &shapes[i], &trace.prints.items[trace.prints.count]);
    fits = fits && follow_all(&trace);
    uint32_t *pieces = trace.pieces.items;
    if (pieces)
        qsort(pieces, trace.pieces.count, sizeof *pieces, compare_pieces);
    for (size_t i = 0; fits && pieces && i < trace.pieces.count; i++)
        if (i == 0 || pieces[i] != pieces[i - 1])
            fits = wf_array_push(spots, wf_grid_spot(trace.grid, wf_piece_cell(pieces[i])));
    wf_array_free(&trace.prints);
    wf_array_free(&trace.near);
    wf_array_free(&trace.pieces);
    return fits ? WF_OK : WF_NO_MEMORY;
}
