/* A shortest walk by steps often passes an obstruction on the side that is the longer for straight lines, and no
 * tightening carries it across. */
#include "grid/smooth/cord.h"

enum { MOST_BENDS_PASSED = 3, WIDEST_SIDESTEP = 16 };

/* Tries one bend at cells ever farther to the side of where the straight line is stopped. */
static void sidestep(const wf_cord *cord, wf_bypass *bypass, wf_cell stop, int axis, int sign)
{
    for (int steps = 1; steps <= WIDEST_SIDESTEP; steps += 1 + steps / 3) {
        const wf_cell cell = wf_cell_moved(stop, axis, sign * steps);
        if (wf_bypass_offer(cord, bypass, &cell, 1, 1, wf_least_gain(bypass)) != WF_BARRED)
            return;
    }
}

static void cut_across(wf_cord *cord, uint32_t from, uint32_t to)
{
    const wf_cell start = wf_bend_at(cord, from)->cell, end = wf_bend_at(cord, to)->cell;
    wf_bypass bypass;
    wf_beeline line;
    wf_bypass_begin(cord, from, to, &bypass);
    if (bypass.span - wf_cell_distance(start, end) < wf_least_gain(&bypass))
        return;
    if (wf_beeline_is_clear(cord->footing, start, end, &line))
        wf_bypass_offer(cord, &bypass, NULL, 0, 0, 0);
    else
        for (int sign = -1; sign <= 1; sign += 2)
            sidestep(cord, &bypass, line.stop, abs(end.x - start.x) > abs(end.y - start.y), sign);
    wf_bypass_lay(cord, &bypass);
}

void wf_cord_reroute(wf_cord *cord)
{
    for (uint32_t from = 0; wf_bend_at(cord, from)->next != WF_NONE && wf_cord_goes_on(cord);
         from = wf_bend_at(cord, from)->next) {
        uint32_t to = wf_bend_at(cord, from)->next;
        for (int passed = 0; passed < MOST_BENDS_PASSED && wf_bend_at(cord, to)->next != WF_NONE; passed++) {
            to = wf_bend_at(cord, to)->next;
            cut_across(cord, from, to);
        }
    }
}
