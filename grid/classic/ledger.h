/* A number for each of a few cells of a map. It takes memory only for the patches of 8 by 8 cells that are touched,
 * keeps that memory, and is cleared in constant time. A zeroed one is empty and ready. */
#ifndef WF_GRID_CLASSIC_LEDGER_H
#define WF_GRID_CLASSIC_LEDGER_H

#include "grid/tiles.h"

typedef struct wf_patch {
    uint32_t key, slot;
    uint32_t entries[64];
} wf_patch;

typedef struct wf_ledger {
    WF_ARRAY(wf_patch) patches;
    uint32_t *slots; /* a hash table of patches; a slot counts only if its patch names it too */
    int slot_bits;
    uint32_t latest; /* the patch last asked for */
} wf_ledger;

/* Makes the patch with this key the latest. False if memory runs out. */
bool wf_ledger_turn_to(wf_ledger *ledger, uint32_t key);

/* A cell's entry, at first WF_NONE. It may move at the next call. NULL if memory runs out. */
static inline uint32_t *wf_ledger_entry(wf_ledger *ledger, wf_cell cell)
{
    const uint32_t key = wf_cell_piece((wf_cell){cell.x >> 3, cell.y >> 3});
    const bool at_hand = ledger->latest < ledger->patches.count && ledger->patches.items[ledger->latest].key == key;
    if (!at_hand && !wf_ledger_turn_to(ledger, key))
        return NULL;
    return &ledger->patches.items[ledger->latest].entries[(cell.y & 7) * 8 + (cell.x & 7)];
}

static inline void wf_ledger_clear(wf_ledger *ledger)
{
    ledger->patches.count = 0;
}

void wf_ledger_free(wf_ledger *ledger);

#endif
