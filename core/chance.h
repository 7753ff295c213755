/* Seeded random numbers, the same on every machine. Start `state` as the seed. */
#ifndef WF_CORE_CHANCE_H
#define WF_CORE_CHANCE_H

#include "core/hash.h"

/* From 0 to just under 1. */
static inline double wf_chance_fraction(uint64_t *state)
{
    *state = wf_hash_add(0, *state);
    return (double)(*state >> 11) * 0x1p-53;
}

#endif
