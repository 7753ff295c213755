#include "grid/classic/quick.h"

#include <math.h>

enum { SHORT_RANGE = 24, GREEDY_STEPS = 64, BOUNDED_LEAPS = 256, BOUNDED_STEPS = 2048 };

#define BOUNDED_LEAN 2.0

static wf_cell stage_start(const wf_quick *quick)
{
    return wf_piece_cell(quick->way.items[quick->settled - 1]);
}

static void begin_line(wf_quick *quick, const wf_tree_search *search)
{
    quick->stage = WF_QUICK_LINE;
    quick->settled = quick->way.count;
    quick->dearest =
        fmax(wf_cell_weight(search->footing, stage_start(quick)), wf_cell_weight(search->footing, search->leaper.goal));
}

/* The full search goes from the very start, as the way so far may have dropped into a pit. */
static wf_progress begin_search(wf_quick *quick, wf_tree_search *search, wf_quick_stage stage)
{
    const wf_footing *footing = search->footing;
    const wf_cell goal = search->leaper.goal;
    const wf_cell start = stage == WF_QUICK_FULL ? wf_piece_cell(quick->way.items[0]) : stage_start(quick);
    wf_method method = {WF_CHEAPEST_FIRST, 1, true};
    if (stage == WF_QUICK_GREEDY)
        method = (wf_method){.order = WF_NEAREST_FIRST};
    if (stage == WF_QUICK_BOUNDED)
        method.lean =
            BOUNDED_LEAN * fmin(wf_cell_weight(footing, start), wf_cell_weight(footing, goal)) / footing->least_weight;
    quick->stage = stage;
    quick->way.count = quick->settled;
    quick->steps_left = stage == WF_QUICK_GREEDY ? GREEDY_STEPS : footing->plain ? BOUNDED_LEAPS : BOUNDED_STEPS;
    return wf_tree_begin(search, footing, method, start, goal);
}

/* Of the steps that lead towards `to`, the one that ends nearest the line to it from `from`. */
static wf_cell step_along(wf_cell from, wf_cell to, wf_cell at, bool four_way)
{
    const int64_t wide = abs(to.x - from.x), tall = abs(to.y - from.y);
    const int64_t aside = abs(at.x - from.x) * tall - abs(at.y - from.y) * wide;
    const wf_cell signs = {wf_sign(to.x - from.x), wf_sign(to.y - from.y)};
    if (four_way)
        return llabs(aside + tall) < llabs(aside - wide) ? (wf_cell){signs.x, 0} : (wf_cell){0, signs.y};
    if (llabs(aside + tall - wide) < llabs(wide > tall ? aside + tall : aside - wide))
        return signs;
    return wide > tall ? (wf_cell){signs.x, 0} : (wf_cell){0, signs.y};
}

static bool is_clear(const wf_quick *quick, const wf_footing *footing, wf_cell at, wf_cell step)
{
    const wf_tiling *tiling = &footing->view.tiling;
    if (footing->plain)
        return !step.y   ? wf_opens_x(tiling, at, step.x)
               : !step.x ? wf_opens_y(tiling, at, step.y)
                         : wf_opens_diagonal(tiling, at, step.x, step.y);
    const int heading = wf_heading_of(step.x, step.y);
    return wf_exits(footing, at, WF_FORWARD) >> heading & 1 &&
           wf_cell_weight(footing, wf_cell_towards(at, heading)) <= quick->dearest;
}

static wf_progress follow_line(wf_quick *quick, wf_tree_search *search)
{
    const wf_cell from = stage_start(quick), goal = search->leaper.goal;
    const wf_cell at = quick->current = wf_piece_cell(quick->way.items[quick->way.count - 1]);
    if (wf_same_cell(at, goal))
        return WF_SEARCH_ARRIVED;
    const wf_cell step = step_along(from, goal, at, search->footing->grid->four_way);
    if (!is_clear(quick, search->footing, at, step)) {
        const bool near = wf_greater(abs(goal.x - from.x), abs(goal.y - from.y)) <= SHORT_RANGE;
        /* A greedy search is blind to weights, and would wade through what has stopped the line. */
        const bool walled = !(wf_exits(search->footing, at, WF_FORWARD) >> wf_heading_of(step.x, step.y) & 1);
        return begin_search(quick, search, near && walled ? WF_QUICK_GREEDY : WF_QUICK_BOUNDED);
    }
    const uint32_t next = wf_cell_piece((wf_cell){at.x + step.x, at.y + step.y});
    return wf_array_push(&quick->way, next) ? WF_SEARCH_GOES_ON : WF_SEARCH_NO_MEMORY;
}

static wf_progress end_stage(wf_quick *quick, wf_tree_search *search)
{
    if (quick->stage == WF_QUICK_GREEDY)
        return begin_search(quick, search, WF_QUICK_BOUNDED);
    if (search->nearest == 0)
        return begin_search(quick, search, WF_QUICK_FULL);
    if (!wf_tree_trace(search, search->nearest, &quick->way))
        return WF_SEARCH_NO_MEMORY;
    begin_line(quick, search);
    return WF_SEARCH_GOES_ON;
}

wf_progress wf_quick_begin(wf_quick *quick, wf_tree_search *search, const wf_footing *footing, wf_cell start,
                           wf_cell goal)
{
    quick->way.count = 0;
    if (!wf_array_push(&quick->way, wf_cell_piece(start)))
        return WF_SEARCH_NO_MEMORY;
    const wf_progress progress = wf_tree_begin(search, footing, (wf_method){0}, start, goal);
    begin_line(quick, search);
    return progress;
}

wf_progress wf_quick_step(wf_quick *quick, wf_tree_search *search)
{
    for (;;) {
        if (quick->stage == WF_QUICK_LINE)
            return follow_line(quick, search);
        const bool bounded = quick->stage != WF_QUICK_FULL;
        wf_progress progress = bounded && quick->steps_left-- == 0 ? WF_SEARCH_EXHAUSTED : wf_tree_step(search);
        quick->current = wf_node_cell(search, search->current);
        if (progress != WF_SEARCH_EXHAUSTED || !bounded)
            return progress;
        progress = end_stage(quick, search);
        if (progress != WF_SEARCH_GOES_ON)
            return progress;
    }
}

bool wf_quick_trace(const wf_quick *quick, const wf_tree_search *search, wf_ids *pieces)
{
    const bool full = quick->stage == WF_QUICK_FULL;
    const bool searched = quick->stage != WF_QUICK_LINE &&
                          (!full || search->nearest_distance <= wf_distance_left(search, stage_start(quick)));
    const size_t count = full && searched ? 1 : quick->way.count;
    if (!wf_array_reserve(pieces, count))
        return false;
    memcpy(pieces->items, quick->way.items, count * sizeof *pieces->items);
    pieces->count = count;
    return !searched || wf_tree_trace(search, search->nearest, pieces);
}

void wf_quick_free(wf_quick *quick)
{
    wf_array_free(&quick->way);
}
