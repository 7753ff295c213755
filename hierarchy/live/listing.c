#include "hierarchy/live/listing.h"

#include <string.h>

#include "hierarchy/live/apply.h"
#include "hierarchy/live/vet.h"

bool wf_entry_undoes(const wf_entry *due, const wf_entry *made)
{
    return due->due != 0 && made->due == 0 && due->serial == made->serial + 1 &&
           due->change.type == wf_change_inverse(made->change.type) && strcmp(due->change.name, made->change.name) == 0;
}

bool wf_entry_tell(const wf_entry *entry, double expires, const char *problem, wf_edit_fn *visit, void *context)
{
    wf_change change = entry->change;
    wf_outline outline;
    if (change.outline) {
        outline = *change.outline;
        outline.low = outline.low <= -WF_OPEN_HEIGHT ? -DBL_MAX : outline.low;
        outline.high = outline.high >= WF_OPEN_HEIGHT ? DBL_MAX : outline.high;
        change.outline = &outline;
    }
    if (expires == 0)
        change.lifetime = 0;
    return visit(context, &(wf_edit_record){&change, entry->revision, "", expires, problem});
}

static bool tell_absence(const wf_entry *due, wf_edit_fn *visit, void *context)
{
    wf_change change = WF_CHANGE_INIT;
    change.type = wf_change_inverse(due->change.type);
    change.name = due->change.name;
    return visit(context, &(wf_edit_record){&change, due->revision, "", due->due, ""});
}

void wf_ledger_visit(const wf_ledger *ledger, wf_edit_fn *visit, void *context)
{
    bool more = true;
    for (size_t i = 0; more && i < ledger->entries.count; i++) {
        const wf_entry *entry = ledger->entries.items[i];
        if (entry->due != 0)
            more = tell_absence(entry, visit, context);
        else if (i + 1 < ledger->entries.count && wf_entry_undoes(ledger->entries.items[i + 1], entry))
            more = wf_entry_tell(entry, ledger->entries.items[++i]->due, "", visit, context);
        else
            more = wf_entry_tell(entry, 0, "", visit, context);
    }
}
