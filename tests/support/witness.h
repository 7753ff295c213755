/* A search for an honest player who could have left a track. It knows the ground, and nothing of how tracks are judged.
 */
#ifndef WF_TESTS_WITNESS_H
#define WF_TESTS_WITNESS_H

#include "tests/support/players.h"

/* Whether someone at the allowed speed can be within half the default `distance` of each sample, or all of it beside a
 * road, and never ahead of its time by more than the default `seconds` and a walk of `distance`. True is a proof; false
 * is not, since only the ways of a fine lattice are tried. The track keeps to one zone with a floor, and on a grid it
 * begins at a cell's centre. */
bool wf_has_honest_twin(wf_player *player);

#endif
