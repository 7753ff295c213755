#include "hierarchy/world/copies.h"

#include "core/bits.h"

bool wf_copies_create(wf_copies *copies, const wf_names *originals, size_t most)
{
    *copies = (wf_copies){originals, wf_allocate(uint32_t, originals->count), wf_allocate(uint32_t, most)};
    return copies->first && copies->next;
}

void wf_copies_free(wf_copies *copies)
{
    free(copies->first);
    free(copies->next);
}

bool wf_add_copies(const wf_copies *copies, const char *name, uint64_t *set)
{
    const uint32_t original = copies && copies->originals && name ? wf_names_find(copies->originals, name) : WF_NONE;
    if (original == WF_NONE)
        return false;
    for (uint32_t at = copies->first[original]; at; at = copies->next[at - 1])
        wf_bitset_add(set, at - 1);
    return true;
}
