#include "grid/smooth/cord.h"

/* Sums of lines that are equal may differ by this share. */
static const double ROUNDING = 1e-12;

void wf_bypass_begin(const wf_cord *cord, uint32_t from, uint32_t to, wf_bypass *bypass)
{
    bypass->from = from;
    bypass->to = to;
    bypass->old = (wf_beeline){0};
    bypass->span = 0;
    bypass->count = -1;
    for (const wf_bend *bend = wf_bend_at(cord, to); bend != wf_bend_at(cord, from);) {
        const wf_bend *previous = wf_bend_at(cord, bend->previous);
        wf_beeline_add(&bypass->old, &bend->line);
        bypass->span += wf_cell_distance(previous->cell, bend->cell);
        bend = previous;
    }
}

/* The footing bars the cells whose centres a shape holds, but a line could still cut the shape between centres. */
static bool meets_a_shape(const wf_cord *cord, wf_cell from, wf_cell to)
{
    const wf_grid *grid = cord->footing->grid;
    for (size_t i = 0; i < cord->walker->barrier_count; i++)
        if (wf_barrier_meets(&cord->walker->barriers[i], wf_cell_centre(grid, from), wf_cell_centre(grid, to)))
            return true;
    return false;
}

/* A cell off the map may lie beyond what the footing can be asked about. */
static bool is_footing(const wf_footing *footing, wf_cell cell)
{
    return (unsigned)(cell.x - WF_TILE) < (unsigned)footing->grid->width &&
           (unsigned)(cell.y - WF_TILE) < (unsigned)footing->grid->height && wf_can_stand(footing, cell);
}

WF_HOT_INLINE wf_gain offer(const wf_cord *cord, wf_bypass *bypass, const wf_cell *cells, int count, int doubtful,
                            double gain)
{
    wf_cell way[WF_MOST_NEW_BENDS + 2];
    way[0] = wf_bend_at(cord, bypass->from)->cell;
    double span = 0;
    for (int i = 0; i <= count; i++) {
        way[i + 1] = i < count ? cells[i] : wf_bend_at(cord, bypass->to)->cell;
        const double distance = wf_cell_distance(way[i], way[i + 1]);
        span += distance > 0 ? distance : INFINITY;
    }
    if (span > bypass->span - gain)
        return WF_NO_GAIN;
    for (int i = 0; i < count; i++)
        if (!is_footing(cord->footing, cells[i]))
            return WF_BARRED;
    wf_beeline lines[WF_MOST_NEW_BENDS + 1], sum = {0};
    for (int n = 0, i = doubtful; n <= count; n++, i = i < count ? i + 1 : 0) {
        /* What obstructs is most often by the new bend, so look from there where lines are the same both ways. */
        const bool back = i == 0 && cord->footing->plain;
        if (!wf_beeline_is_clear(cord->footing, way[i + back], way[i + !back], &lines[i]) ||
            lines[i].dearest > bypass->old.dearest)
            return WF_BARRED;
        wf_beeline_add(&sum, &lines[i]);
    }
    if (sum.length > bypass->old.length * (1 + ROUNDING) || sum.effort > bypass->old.effort * (1 + ROUNDING))
        return WF_BARRED;
    for (int i = 0; i <= count; i++)
        if (meets_a_shape(cord, way[i], way[i + 1]))
            return WF_BARRED;
    bypass->span = span;
    bypass->count = count;
    for (int i = 0; i < count; i++)
        bypass->cells[i] = cells[i];
    for (int i = 0; i <= count; i++)
        bypass->lines[i] = lines[i];
    return WF_TAKEN;
}

/* With its count known, each is compiled without loops. */
wf_gain wf_bypass_offer(const wf_cord *cord, wf_bypass *bypass, const wf_cell *cells, int count, int doubtful,
                        double gain)
{
    return count == 1   ? offer(cord, bypass, cells, 1, doubtful, gain)
           : count == 2 ? offer(cord, bypass, cells, 2, doubtful, gain)
                        : offer(cord, bypass, cells, 0, 0, gain);
}

bool wf_bypass_lay(wf_cord *cord, const wf_bypass *bypass)
{
    if (bypass->count < 0)
        return false;
    if (!wf_array_reserve(cord->bends, cord->bends->count + WF_MOST_NEW_BENDS)) {
        cord->failed = true;
        return false;
    }
    uint32_t last = bypass->from;
    wf_bend_at(cord, last)->needed = wf_bend_at(cord, last)->tight = false;
    for (int i = 0; i <= bypass->count; i++) {
        const uint32_t next = i < bypass->count ? (uint32_t)cord->bends->count++ : bypass->to;
        wf_bend *bend = wf_bend_at(cord, next);
        if (i < bypass->count)
            bend->cell = bypass->cells[i];
        bend->previous = last;
        bend->line = bypass->lines[i];
        bend->needed = bend->tight = false;
        wf_bend_at(cord, last)->next = next;
        last = next;
    }
    return true;
}
