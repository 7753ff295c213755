/* The edits in force: all that a world has become since it was built, however many changes it took. A ledger never
 * changes. An edit makes a new one, which shares its entries. */
#ifndef WF_LIVE_LEDGER_H
#define WF_LIVE_LEDGER_H

#include <stdatomic.h>

#include "core/array.h"
#include "wayfare.h"

/* One that is in force is a WF_BLOCK, _CLEAR, _SET_TERRAIN, _CLOSE_LINK, _ADD_LINK, _ADD_INSTANCE, or a _REMOVE_LINK
 * of a link that the world was built with. A lifetime leaves a second entry: the change that undoes it, not yet due. */
typedef struct wf_entry {
    wf_change change; /* owns all that it points to. Its ends are zones and points, never places */
    uint64_t serial;  /* unique, and in the order of making */
    uint64_t revision;
    double due;  /* 0 for one in force; else when it is to be made, in seconds since 1970 */
    double made; /* likewise; 0 if it was made before the world was opened */
    atomic_uint holders;
} wf_entry;

/* With a copy of the change, and one holder. NULL when memory runs out. */
wf_entry *wf_entry_make(const wf_change *change, uint64_t serial, uint64_t revision, double due);
wf_entry *wf_entry_hold(wf_entry *entry);
void wf_entry_release(wf_entry *entry);

typedef WF_ARRAY(wf_entry *) wf_entries;

/* Lets go of each, and frees the array. */
void wf_entries_release(wf_entries *entries);

typedef struct wf_ledger {
    wf_entries entries; /* by serial */
    uint64_t revision, next_serial;
    /* The last revisions at which zones, links or floor were made or unmade; at which anything was shut or made dearer;
     * and at which anything was opened or made cheaper. */
    uint64_t remade, narrowed, widened;
    atomic_uint holders;
} wf_ledger;

/* Empty, with one holder. NULL when memory runs out. */
wf_ledger *wf_ledger_make(void);
/* Takes over one hold on the entry, even on failure; NULL fails. Only for a ledger that nobody else has seen. */
bool wf_ledger_append(wf_ledger *ledger, wf_entry *entry);
wf_ledger *wf_ledger_hold(wf_ledger *ledger);
void wf_ledger_release(wf_ledger *ledger);

#endif
