/* Seeded chance for tests. */
#ifndef WF_TESTS_DICE_H
#define WF_TESTS_DICE_H

#include <stdbool.h>

#include "core/hash.h"

typedef struct wf_dice {
    uint64_t seed, rolls;
} wf_dice;

/* From `low` to `high`, both included. */
static inline int wf_roll(wf_dice *dice, int low, int high)
{
    return low + (int)(wf_hash_add(wf_hash_add(0, dice->seed), dice->rolls++) % (uint64_t)(high - low + 1));
}

static inline bool wf_chance(wf_dice *dice, int percent)
{
    return wf_roll(dice, 0, 99) < percent;
}

#endif
