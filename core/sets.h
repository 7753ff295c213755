/* Disjoint sets in an array in which each item starts as its own leader. */
#ifndef WF_CORE_SETS_H
#define WF_CORE_SETS_H

#include <stdint.h>

static inline uint32_t wf_sets_leader(uint32_t *leaders, uint32_t item)
{
    while (leaders[item] != item)
        item = leaders[item] = leaders[leaders[item]];
    return item;
}

/* The lower leader leads both, which wf_sets_number relies on. */
static inline void wf_sets_join(uint32_t *leaders, uint32_t a, uint32_t b)
{
    a = wf_sets_leader(leaders, a);
    b = wf_sets_leader(leaders, b);
    leaders[a < b ? b : a] = a < b ? a : b;
}

/* Replaces each entry with its set's number, counted from 0, and returns how many there are. */
static inline uint32_t wf_sets_number(uint32_t *leaders, uint32_t count)
{
    uint32_t sets = 0;
    for (uint32_t item = 0; item < count; item++)
        leaders[item] = leaders[item] == item ? sets++ : leaders[leaders[item]];
    return sets;
}

#endif
