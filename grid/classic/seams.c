/* Jump points among weights and drops. Away from the marks every step is two-way and of one weight, so a cheapest walk
 * can go diagonally first from mark to mark. It may turn any way at each, so nothing is pruned there. */
#include "grid/classic/search.h"

bool wf_seams_are_marked(const wf_footing *footing)
{
    const wf_grid *grid = footing->grid;
    if (footing->choosy || grid->four_way)
        return false;
    if (footing->weights == grid->weights)
        return true;
    for (uint32_t a = 0; a < grid->terrain_count; a++)
        for (uint32_t b = 0; b < a; b++)
            if (grid->occurs[a] && grid->occurs[b] && grid->weights[a] == grid->weights[b] &&
                footing->weights[a] != footing->weights[b])
                return false;
    return true;
}

/* From an unmarked cell, whose weight is `ratio` times the least. */
static void run_straight(wf_tree_search *search, wf_cell at, double cost, double ratio, int axis, int sign)
{
    const wf_cell goal = search->leaper.goal;
    const wf_scan scan = wf_scan_line(search->leaper.tiling, at, axis, sign);
    const int to_goal = sign * (axis ? goal.y - at.y : goal.x - at.x);
    const bool arrives = (axis ? at.x == goal.x : at.y == goal.y) && to_goal >= 0 && to_goal <= scan.steps;
    const int steps = arrives ? to_goal : scan.steps;
    if (arrives || scan.marked)
        wf_tree_offer(search, wf_cell_moved(at, axis, sign * steps), cost + steps * ratio * WF_LEAP_STRAIGHT, 0);
}

static void leap(wf_tree_search *search, wf_cell from, double cost, int heading)
{
    const wf_tiling *tiling = search->leaper.tiling;
    const wf_cell step = wf_heading(heading);
    const double ratio = wf_cell_weight(search->footing, from) / search->footing->least_weight;
    wf_cell at = wf_cell_towards(from, heading);
    for (cost += wf_step_cost(search, from, heading); !wf_is_mark(tiling, at); at = wf_cell_towards(at, heading)) {
        if (step.x)
            run_straight(search, at, cost, ratio, 0, step.x);
        if (step.y)
            run_straight(search, at, cost, ratio, 1, step.y);
        if (heading % 2 == 0 || !wf_opens_diagonal(tiling, at, step.x, step.y))
            return;
        cost += ratio * (double)search->leaper.diagonal;
    }
    wf_tree_offer(search, at, cost, 0);
}

void wf_leap_to_seams(wf_tree_search *search, wf_cell from, double cost)
{
    for (unsigned exits = wf_exits(search->footing, from, WF_FORWARD); exits; exits &= exits - 1)
        leap(search, from, cost, wf_lowest_bit(exits));
}
