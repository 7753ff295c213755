/* Seeded random numbers, the same on every machine. */
#ifndef WF_BENCH_RANDOM_H
#define WF_BENCH_RANDOM_H

#include <stdbool.h>

#include "core/hash.h"

typedef struct wf_dice {
    uint64_t seed, rolls;
} wf_dice;

static inline uint32_t wf_dice_below(wf_dice *dice, uint32_t bound)
{
    return (uint32_t)((wf_hash_add(wf_hash_add(0, dice->seed), dice->rolls++) >> 32) * bound >> 32);
}

/* Both bounds are included. */
static inline int wf_dice_between(wf_dice *dice, int least, int most)
{
    return least + (int)wf_dice_below(dice, (uint32_t)(most - least + 1));
}

static inline bool wf_dice_chance(wf_dice *dice, uint32_t percent)
{
    return wf_dice_below(dice, 100) < percent;
}

#endif
