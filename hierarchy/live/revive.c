#include "hierarchy/live/revive.h"

#include "core/error.h"
#include "hierarchy/live/apply.h"
#include "hierarchy/live/listing.h"
#include "hierarchy/live/tidy.h"
#include "hierarchy/live/vet.h"

static const char *verdict_on(const wf_lapses *culprits, const wf_entry *entry)
{
    for (size_t i = 0; i < culprits->count; i++)
        if (culprits->items[i].entry->serial == entry->serial)
            return culprits->items[i].problem;
    return NULL;
}

/* Whether it may be in force as it is, with no other entry unmade. */
static wf_status vet_stored(wf_amendment *amendment, const wf_change *stored, wf_change *change, wf_error *error)
{
    WF_TRY(wf_change_vet(amendment, stored, change, error));
    const bool undoes = change->type == WF_UNBLOCK || change->type == WF_RESTORE || change->type == WF_OPEN_LINK ||
                        change->type == WF_REMOVE_INSTANCE || wf_change_puts_back(change);
    const bool repeats = wf_amendment_find(amendment, wf_subject_of(change->type), change->name, WF_ROLE_MADE);
    return undoes || repeats ? wf_fail(error, WF_BAD_WORLD, "it is not a change that can be in force") : WF_OK;
}

/* Whether it is kept. What falls due later is vetted then. */
static bool carry(wf_amendment *amendment, const wf_entry *entry, const wf_lapses *culprits, wf_revived *revived)
{
    wf_change change;
    wf_error cause;
    const char *problem = verdict_on(culprits, entry);
    if (!problem) {
        const wf_status status = entry->due != 0 ? wf_change_tidy(&entry->change, &amendment->arena, &change, &cause)
                                                 : vet_stored(amendment, &entry->change, &change, &cause);
        amendment->out_of_memory |= status == WF_NO_MEMORY;
        problem = status == WF_OK ? NULL : cause.message;
    }
    if (problem)
        amendment->out_of_memory |= !wf_lapses_add(&revived->lapses, entry, problem);
    else
        wf_amendment_put(amendment, wf_entry_make(&change, entry->serial, entry->revision, entry->due));
    return !problem;
}

static wf_status sift(const wf_revival *revival, const wf_lapses *culprits, wf_revived *revived, wf_error *error)
{
    const wf_ledger *stored = revival->ledger;
    wf_amendment amendment;
    const bool begun = wf_amendment_begin(&amendment, revival->built, stored, false) &&
                       wf_array_reserve(&revived->dropped, stored->entries.count);
    bool kept = true;
    for (size_t i = 0; begun && i < stored->entries.count; i++) {
        wf_entry *entry = stored->entries.items[i];
        const bool orphaned = !kept && wf_entry_undoes(entry, stored->entries.items[i - 1]);
        kept = !orphaned && carry(&amendment, entry, culprits, revived);
        if (!kept)
            revived->dropped.items[revived->dropped.count++] = wf_entry_hold(entry);
    }
    const wf_status status = begun ? wf_amendment_finish(&amendment, &revived->ledger, error) : wf_fail_memory(error);
    wf_amendment_end(&amendment);
    if (status != WF_OK)
        return status;
    wf_ledger *ledger = revived->ledger;
    ledger->revision = stored->revision + revival->advances;
    const bool altered = revival->advances || revived->dropped.count > 0;
    ledger->remade = altered ? ledger->revision : stored->remade;
    ledger->narrowed = altered ? ledger->revision : stored->narrowed;
    ledger->widened = altered ? ledger->revision : stored->widened;
    return WF_OK;
}

/* `again` says that it found one more culprit. */
static wf_status attempt_revival(const wf_revival *revival, wf_lapses *culprits, wf_revived *revived, bool *again,
                                 wf_error *error)
{
    *again = false;
    WF_TRY(sift(revival, culprits, revived, error));
    const wf_remaking remaking = {.built = revival->built,
                                  .earlier = revival->earlier,
                                  .ledger = revived->ledger,
                                  .indexes = revival->indexes,
                                  .options = revival->options};
    const wf_entry *culprit;
    wf_stage stage;
    wf_error cause;
    const wf_status status = wf_stage_make(&remaking, false, NULL, &stage, &culprit, &cause);
    if (status != WF_OK) {
        *again = culprit && status != WF_NO_MEMORY && wf_lapses_add(culprits, culprit, cause.message);
        return *again ? status : wf_fail(error, status, "%s", cause.message);
    }
    revived->remade = wf_world_hold(stage.remade);
    revived->snapshot = wf_world_hold(stage.snapshot);
    wf_stage_release(&stage);
    return WF_OK;
}

wf_status wf_revive(const wf_revival *revival, wf_revived *revived, wf_error *error)
{
    wf_lapses culprits = {0};
    wf_status status = WF_OK;
    *revived = (wf_revived){0};
    for (bool again = true; again;) {
        status = attempt_revival(revival, &culprits, revived, &again, error);
        if (status != WF_OK)
            wf_revived_free(revived);
    }
    wf_lapses_free(&culprits);
    wf_revived_tell(revived, revival->on_dropped, revival->context);
    return status;
}

void wf_revived_tell(const wf_revived *revived, wf_edit_fn *on_dropped, void *context)
{
    for (size_t i = 0; on_dropped && i < revived->lapses.count; i++)
        if (!wf_entry_tell(revived->lapses.items[i].entry, 0, revived->lapses.items[i].problem, on_dropped, context))
            return;
}

void wf_revived_free(wf_revived *revived)
{
    wf_world_close(revived->snapshot);
    wf_world_close(revived->remade);
    wf_ledger_release(revived->ledger);
    wf_entries_release(&revived->dropped);
    wf_lapses_free(&revived->lapses);
    *revived = (wf_revived){0};
}
