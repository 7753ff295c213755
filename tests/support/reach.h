/* What a player cannot have done, by routes, which have their own tests. */
#ifndef WF_TESTS_REACH_H
#define WF_TESTS_REACH_H

#include "tests/support/players.h"

#define WF_DEFAULT_DISTANCE 1.5 /* of the tolerance, in cells */

/* By cells along the ground, and by units of height. */
wf_position wf_stage_shifted(const wf_stage *stage, wf_position position, double x, double y, double height);

/* In seconds, or INFINITY. A player who declares links takes none. */
double wf_quickest_way(wf_player *player, wf_position from, wf_position to);

/* Whether the honest way takes clearly longer than these seconds and the tolerance. */
bool wf_is_out_of_reach(wf_player *player, wf_position from, wf_position to, double seconds);

/* What a player would save by cutting every corner by the worst error in a position, which is half the tolerance. */
typedef struct wf_shortcuts {
    double seconds;
    double heading[2]; /* at the end of the last trip */
} wf_shortcuts;

/* Adds a trip of walks alone. A road is joined and left that much sooner too. */
void wf_count_shortcuts(wf_player *player, const wf_trip *trip, wf_shortcuts *cuts);

/* Within the tolerance of a road, which may go through walls, a sample may be on it. */
bool wf_is_by_road(const wf_stage *stage, wf_position position);

#endif
