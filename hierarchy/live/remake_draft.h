/* The blueprint that a world would have had with a ledger's entries in its source. For remake*.c alone. */
#ifndef WF_LIVE_REMAKE_DRAFT_H
#define WF_LIVE_REMAKE_DRAFT_H

#include "hierarchy/live/ledger.h"
#include "hierarchy/world/lending.h"

typedef struct wf_remade {
    wf_world world; /* of its blueprint's grounds, it owns none */
    wf_world *built;
    WF_ARRAY(wf_shared_ground *) reworked; /* the grounds that follow the built world's */
    wf_names recipes;                      /* the same, by a digest of what each was made from */
} wf_remade;

/* A maker is an entry's position in the ledger. `lending.culprit` is kept at the one in hand. */
typedef struct wf_draft {
    wf_remade *remade;
    wf_blueprint *blueprint;
    const wf_world *built;
    const wf_entries *entries;
    wf_lending lending;
    wf_names removed; /* links */
    wf_error *error;
} wf_draft;

/* NULL unless that entry is in force and of this type. */
static inline const wf_change *wf_take_up_change(wf_draft *draft, size_t number, wf_change_type type)
{
    const wf_entry *entry = draft->entries->items[number];
    if (entry->due != 0 || entry->change.type != type)
        return NULL;
    draft->lending.culprit = (uint32_t)number;
    return &entry->change;
}

/* Appends a row to one of the blueprint's tables, and its origin to the lending's. False when memory runs out. */
#define wf_draft_row(draft, table, row, original)                                                                      \
    (wf_array_push(&(draft)->blueprint->table, (row)) &&                                                               \
     wf_array_push(&(draft)->lending.table, (wf_origin){(original), (draft)->lending.culprit}))

/* In this order. */
wf_status wf_draft_instances(wf_draft *draft);
wf_status wf_draft_grounds(wf_draft *draft);
wf_status wf_draft_new_links(wf_draft *draft);

#endif
