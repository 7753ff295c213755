/* Ends lifetimes. Unlike a user's edit this cannot be refused, so what can no longer be done is left out. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/live/apply.h"
#include "hierarchy/live/stage.h"

double wf_ledger_next_due(const wf_ledger *ledger)
{
    double first = INFINITY;
    for (size_t i = 0; i < ledger->entries.count; i++)
        if (ledger->entries.items[i]->due != 0 && ledger->entries.items[i]->due < first)
            first = ledger->entries.items[i]->due;
    return first;
}

static int by_due(const void *left, const void *right)
{
    const wf_entry *a = *(const wf_entry *const *)left, *b = *(const wf_entry *const *)right;
    if (a->due != b->due)
        return a->due < b->due ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static wf_status make_change(wf_amendment *amendment, const wf_change *change, wf_expiry *expiry, wf_error *error)
{
    WF_TRY(wf_change_apply(amendment, change, error));
    amendment->out_of_memory |= !wf_array_push(&expiry->changes, *change);
    return WF_OK;
}

static void end_lifetime(wf_amendment *amendment, const wf_entry *entry, wf_expiry *expiry)
{
    const wf_subject subject = wf_subject_of(entry->change.type);
    wf_error cause;
    const wf_status status = make_change(amendment, &entry->change, expiry, &cause);
    amendment->out_of_memory |= status == WF_NO_MEMORY;
    /* Nothing is amiss if it has just gone with its instance or its link. */
    if (wf_amendment_drop(amendment, subject, entry->change.name, WF_ROLE_DUE) && status != WF_OK)
        amendment->out_of_memory |= !wf_lapses_add(&expiry->lapses, entry, cause.message);
}

/* Takes away an entry that the remade world had no room for. */
static void evict(wf_amendment *amendment, const wf_lapse *culprit, wf_expiry *expiry)
{
    wf_change change = WF_CHANGE_INIT;
    change.type = wf_change_inverse(culprit->entry->change.type);
    change.name = culprit->entry->change.name;
    if (make_change(amendment, &change, expiry, NULL) == WF_OK)
        amendment->out_of_memory |= !wf_lapses_add(&expiry->lapses, culprit->entry, culprit->problem);
}

static wf_status amend(const wf_stage *stage, const wf_entries *overdue, const wf_lapses *culprits, wf_expiry *expiry,
                       wf_ledger **after, wf_error *error)
{
    wf_amendment amendment;
    const bool begun = wf_amendment_begin(&amendment, stage->built, stage->ledger, true);
    /* One for each lifetime, so that readers of one file, whenever they open it, give no two states one revision. */
    if (begun && overdue->count > 0)
        amendment.after->revision = stage->ledger->revision + overdue->count;
    for (size_t i = 0; begun && i < overdue->count; i++)
        end_lifetime(&amendment, overdue->items[i], expiry);
    for (size_t i = 0; begun && i < culprits->count; i++)
        evict(&amendment, &culprits->items[i], expiry);
    const wf_status status = begun ? wf_amendment_finish(&amendment, after, error) : wf_fail_memory(error);
    wf_amendment_end(&amendment);
    return status;
}

/* `again` says that it found one more culprit. */
static wf_status attempt(const wf_stage *stage, const wf_entries *overdue, const wf_make_options *options,
                         wf_lapses *culprits, wf_expiry *expiry, bool *again, wf_error *error)
{
    wf_remaking remaking = {.built = stage->built, .earlier = stage->remade, .options = *options};
    const wf_entry *culprit;
    wf_error cause;
    *again = false;
    WF_TRY(amend(stage, overdue, culprits, expiry, &remaking.ledger, error));
    const bool fits = remaking.ledger->remade != remaking.ledger->revision;
    const wf_status status = wf_stage_make(&remaking, fits, stage->snapshot, &expiry->next, &culprit, &cause);
    if (status != WF_OK) {
        wf_error_set(error, "%s", cause.message);
        *again = culprit && status != WF_NO_MEMORY && culprits->count <= stage->ledger->entries.count &&
                 wf_lapses_add(culprits, culprit, cause.message);
    }
    wf_ledger_release(remaking.ledger);
    return status;
}

wf_status wf_stage_expire(const wf_stage *stage, double time, const wf_make_options *options, wf_expiry *expiry,
                          wf_error *error)
{
    const wf_entries *entries = &stage->ledger->entries;
    wf_entries overdue = {0};
    wf_lapses culprits = {0};
    *expiry = (wf_expiry){0};
    overdue.items = wf_allocate(wf_entry *, entries->count);
    if (!overdue.items)
        return wf_fail_memory(error);
    for (size_t i = 0; i < entries->count; i++)
        if (entries->items[i]->due != 0 && entries->items[i]->due <= time)
            overdue.items[overdue.count++] = entries->items[i];
    qsort((void *)overdue.items, overdue.count, sizeof(wf_entry *), by_due);
    wf_status status = WF_OK;
    for (bool again = true; again;) {
        wf_expiry_free(expiry);
        status = attempt(stage, &overdue, options, &culprits, expiry, &again, error);
    }
    wf_lapses_free(&culprits);
    wf_array_free(&overdue);
    return status;
}

void wf_expiry_free(wf_expiry *expiry)
{
    wf_stage_release(&expiry->next);
    wf_array_free(&expiry->changes);
    wf_lapses_free(&expiry->lapses);
}
