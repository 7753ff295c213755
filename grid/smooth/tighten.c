/* Pulls a cord tight round whatever it passes. Only the test of a line knows what obstructs, so walls, cliffs, dear
 * ground and a wide walker are all alike here. */
#include "grid/smooth/cord.h"

typedef struct corner {
    const wf_cord *cord;
    wf_cell at, ends[2];
    double gain; /* the least that is worth a move */
    wf_bypass bypass;
} corner;

static int steps_to(const corner *turn, int end)
{
    return wf_greater(abs(turn->ends[end].x - turn->at.x), abs(turn->ends[end].y - turn->at.y));
}

static bool is_same(wf_cell a, wf_cell b)
{
    return a.x == b.x && a.y == b.y;
}

static int divided(int above, int below, bool up)
{
    const int quotient = above / below, rest = above % below;
    return quotient + (up ? rest > 0 : -(rest < 0));
}

/* The cell some steps along one arm: on it, or else just outside or just inside the turn. */
static wf_cell along_arm(const corner *turn, int end, int steps, bool inside)
{
    const int dx = turn->ends[end].x - turn->at.x, dy = turn->ends[end].y - turn->at.y, all = steps_to(turn, end);
    const bool left = (int64_t)dx * (turn->ends[!end].y - turn->at.y) > (int64_t)dy * (turn->ends[!end].x - turn->at.x);
    return (wf_cell){turn->at.x + divided(dx * steps, all, (left == inside) == (dy < 0)),
                     turn->at.y + divided(dy * steps, all, (left == inside) == (dx > 0))};
}

/* Moves the bend along one arm. */
static wf_gain slide(corner *turn, int end, int steps)
{
    const wf_cell inner = along_arm(turn, end, steps, true);
    const wf_gain verdict = wf_bypass_offer(turn->cord, &turn->bypass, &inner, 1, !end, turn->gain);
    if (verdict != WF_BARRED)
        return verdict;
    const wf_cell outer = along_arm(turn, end, steps, false);
    if (is_same(inner, outer))
        return WF_BARRED;
    return wf_bypass_offer(turn->cord, &turn->bypass, &outer, 1, !end, turn->gain);
}

/* Splits the bend in two, one on each arm. */
static wf_gain chamfer(corner *turn, int end, int steps)
{
    (void)end;
    const wf_cell firsts[] = {along_arm(turn, 0, steps, true), along_arm(turn, 0, steps, false)};
    const wf_cell seconds[] = {along_arm(turn, 1, steps, true), along_arm(turn, 1, steps, false)};
    wf_gain verdict = WF_BARRED;
    for (int i = 0; i < 2 - is_same(firsts[0], firsts[1]); i++)
        for (int j = 0; j < 2 - is_same(seconds[0], seconds[1]) && verdict == WF_BARRED; j++)
            verdict =
                wf_bypass_offer(turn->cord, &turn->bypass, (wf_cell[]){firsts[i], seconds[j]}, 2, 1, 2 * turn->gain);
    return verdict;
}

/* Doubles a move until it is barred, then closes in on the most that is not. */
static void press(corner *turn, wf_gain (*move)(corner *, int, int), int end, int barred)
{
    int taken = 0;
    for (int steps = 1; steps < barred; steps *= 2) {
        const wf_gain verdict = move(turn, end, steps);
        if (verdict == WF_TAKEN)
            taken = steps;
        else if (verdict == WF_BARRED)
            barred = steps;
    }
    while (taken && barred - taken > 1) {
        const int steps = (taken + barred) / 2;
        if (move(turn, end, steps) == WF_BARRED)
            barred = steps;
        else
            taken = steps;
    }
}

static void nudge(corner *turn)
{
    for (int heading = 0; heading < WF_HEADING_COUNT; heading++) {
        const wf_cell cell = {turn->at.x + wf_heading(heading).x, turn->at.y + wf_heading(heading).y};
        wf_bypass_offer(turn->cord, &turn->bypass, &cell, 1, steps_to(turn, 1) < steps_to(turn, 0), turn->gain);
    }
}

static bool drop(wf_cord *cord, uint32_t number)
{
    if (wf_bend_at(cord, number)->needed)
        return false;
    wf_bend_at(cord, number)->needed = true;
    wf_bypass bypass;
    wf_bypass_begin(cord, wf_bend_at(cord, number)->previous, wf_bend_at(cord, number)->next, &bypass);
    wf_bypass_offer(cord, &bypass, NULL, 0, 0, -1e-9);
    return wf_bypass_lay(cord, &bypass);
}

static bool ease(wf_cord *cord, uint32_t number)
{
    const wf_bend *bend = wf_bend_at(cord, number);
    corner turn;
    turn.cord = cord;
    turn.at = bend->cell;
    turn.ends[0] = wf_bend_at(cord, bend->previous)->cell;
    turn.ends[1] = wf_bend_at(cord, bend->next)->cell;
    wf_bypass_begin(cord, bend->previous, bend->next, &turn.bypass);
    turn.gain = wf_least_gain(&turn.bypass);
    if (turn.bypass.span - wf_cell_distance(turn.ends[0], turn.ends[1]) < turn.gain)
        return false;
    for (int end = 0; end < 2; end++)
        press(&turn, slide, end, steps_to(&turn, end));
    if (turn.bypass.count < 0)
        nudge(&turn);
    if (turn.bypass.count < 0)
        press(&turn, chamfer, 0, wf_lesser(steps_to(&turn, 0), steps_to(&turn, 1)));
    return wf_bypass_lay(cord, &turn.bypass);
}

/* A pass drops every other bend at most, so that a long staircase is not looked along once for each of its stairs. */
void wf_cord_thin(wf_cord *cord)
{
    for (bool again = true; again;) {
        again = false;
        for (uint32_t bend = wf_bend_at(cord, 0)->next; bend != WF_NONE && wf_cord_goes_on(cord);
             bend = wf_bend_at(cord, bend)->next)
            if (wf_bend_at(cord, bend)->next != WF_NONE && drop(cord, bend)) {
                bend = wf_bend_at(cord, bend)->next;
                again = true;
            }
    }
}

void wf_cord_tighten(wf_cord *cord)
{
    for (uint32_t bend = 0; wf_bend_at(cord, bend)->next != WF_NONE && wf_cord_goes_on(cord);) {
        const uint32_t previous = wf_bend_at(cord, bend)->previous;
        if (previous != WF_NONE && !wf_bend_at(cord, bend)->tight && (drop(cord, bend) || ease(cord, bend))) {
            bend = previous;
        } else {
            wf_bend_at(cord, bend)->tight = true;
            bend = wf_bend_at(cord, bend)->next;
        }
    }
}
