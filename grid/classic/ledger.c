#include "grid/classic/ledger.h"

#include <string.h>

enum { FIRST_SLOT_BITS = 6 };

static bool is_taken(const wf_ledger *ledger, uint32_t slot)
{
    const uint32_t patch = ledger->slots[slot];
    return patch < ledger->patches.count && ledger->patches.items[patch].slot == slot;
}

/* The slot that has this key, or else the free one where it belongs. */
static uint32_t find_slot(const wf_ledger *ledger, uint32_t key)
{
    uint32_t slot = (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - ledger->slot_bits));
    while (is_taken(ledger, slot) && ledger->patches.items[ledger->slots[slot]].key != key)
        slot = (slot + 1) & ((1U << ledger->slot_bits) - 1);
    return slot;
}

static bool widen(wf_ledger *ledger)
{
    const int bits = ledger->slots ? ledger->slot_bits + 1 : FIRST_SLOT_BITS;
    uint32_t *slots = wf_allocate(uint32_t, (size_t)1 << bits);
    if (!slots)
        return false;
    free(ledger->slots);
    ledger->slots = slots;
    ledger->slot_bits = bits;
    const size_t count = ledger->patches.count;
    for (ledger->patches.count = 0; ledger->patches.count < count; ledger->patches.count++) {
        wf_patch *patch = &ledger->patches.items[ledger->patches.count];
        patch->slot = find_slot(ledger, patch->key);
        slots[patch->slot] = (uint32_t)ledger->patches.count;
    }
    return true;
}

bool wf_ledger_turn_to(wf_ledger *ledger, uint32_t key)
{
    const size_t count = ledger->patches.count;
    if ((!ledger->slots || 2 * count >= (size_t)1 << ledger->slot_bits) && !widen(ledger))
        return false;
    const uint32_t slot = find_slot(ledger, key);
    if (!is_taken(ledger, slot)) {
        if (!wf_array_reserve(&ledger->patches, count + 1))
            return false;
        wf_patch *patch = &ledger->patches.items[ledger->patches.count++];
        patch->key = key;
        patch->slot = slot;
        memset(patch->entries, 0xFF, sizeof patch->entries);
        ledger->slots[slot] = (uint32_t)count;
    }
    ledger->latest = ledger->slots[slot];
    return true;
}

void wf_ledger_free(wf_ledger *ledger)
{
    wf_array_free(&ledger->patches);
    free(ledger->slots);
    *ledger = (wf_ledger){0};
}
