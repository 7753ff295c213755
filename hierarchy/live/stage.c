#include "hierarchy/live/stage.h"

#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/live/apply.h"
#include "hierarchy/live/snapshot.h"
#include "hierarchy/live/tidy.h"

wf_stage wf_stage_hold(const wf_stage *stage)
{
    return (wf_stage){wf_world_hold(stage->built), wf_ledger_hold(stage->ledger), wf_world_hold(stage->remade),
                      wf_world_hold(stage->snapshot)};
}

void wf_stage_release(wf_stage *stage)
{
    wf_world_close(stage->snapshot);
    wf_world_close(stage->remade);
    wf_ledger_release(stage->ledger);
    wf_world_close(stage->built);
    *stage = (wf_stage){0};
}

static bool is_structural(wf_change_type type)
{
    return wf_subject_of(type) != WF_SUBJECT_BLOCK && wf_subject_of(type) != WF_SUBJECT_CLOSURE;
}

static bool changes_structure(const wf_ledger *ledger)
{
    for (size_t i = 0; i < ledger->entries.count; i++)
        if (ledger->entries.items[i]->due == 0 && is_structural(ledger->entries.items[i]->change.type))
            return true;
    return false;
}

wf_status wf_stage_make(const wf_remaking *remaking, bool fits, const wf_world *shown, wf_stage *stage,
                        const wf_entry **culprit, wf_error *error)
{
    wf_status status = WF_OK;
    *culprit = NULL;
    *stage = (wf_stage){wf_world_hold(remaking->built), wf_ledger_hold(remaking->ledger), NULL, NULL};
    if (fits || !changes_structure(stage->ledger))
        stage->remade = wf_world_hold(fits ? remaking->earlier : stage->built);
    else
        status = wf_world_remake(remaking, &stage->remade, culprit, error);
    if (status == WF_OK)
        status = wf_snapshot_follow(shown, stage->remade, stage->ledger, &stage->snapshot, culprit, error);
    if (status != WF_OK)
        wf_stage_release(stage);
    return status;
}

/* `serials` has the first that each change could give. */
static wf_status blame_entry(const wf_change *changes, size_t count, const uint64_t *serials, const wf_entry *culprit,
                             wf_status status, const wf_error *cause, wf_error *error)
{
    status = status == WF_BAD_WORLD ? WF_CONFLICT : status;
    if (!culprit || status == WF_NO_MEMORY)
        return wf_fail(error, status, "%s", cause->message);
    size_t number = count - 1;
    if (culprit->serial >= serials[0]) {
        while (serials[number] > culprit->serial)
            number--;
        return wf_change_blame(number, changes[number].name, status, cause, error);
    }
    /* Only these can take an older entry's floor or name. */
    const wf_change_type suspect = status == WF_OFF_MAP ? WF_RESTORE : WF_ADD_INSTANCE;
    while (number > 0 && changes[number].type != suspect)
        number--;
    wf_error clash;
    wf_error_set(&clash, "it clashes with %s, which is in force: %s", wf_quote(culprit->change.name).text,
                 cause->message);
    return wf_change_blame(number, changes[number].name, WF_CONFLICT, &clash, error);
}

static wf_status apply_all(wf_amendment *amendment, const wf_change *changes, size_t count, uint64_t *serials,
                           wf_ledger **after, wf_error *error)
{
    for (size_t i = 0; i < count && !amendment->out_of_memory; i++) {
        wf_error cause;
        serials[i] = amendment->after->next_serial;
        const wf_status status = wf_change_apply(amendment, &changes[i], &cause);
        if (status != WF_OK && !amendment->out_of_memory)
            return wf_change_blame(i, changes[i].name, status, &cause, error);
    }
    return wf_amendment_finish(amendment, after, error);
}

wf_status wf_stage_edit(const wf_stage *stage, const wf_change *changes, size_t count, double time,
                        const wf_make_options *options, wf_stage *next, wf_error *error)
{
    wf_amendment amendment;
    wf_remaking remaking = {.built = stage->built, .earlier = stage->remade, .options = *options};
    uint64_t *serials = wf_allocate(uint64_t, count);
    const bool begun = wf_amendment_begin(&amendment, stage->built, stage->ledger, true);
    amendment.time = time;
    *next = (wf_stage){0};
    wf_status status = begun && serials ? apply_all(&amendment, changes, count, serials, &remaking.ledger, error)
                                        : wf_fail_memory(error);
    wf_amendment_end(&amendment);
    if (remaking.ledger) {
        const wf_entry *culprit;
        wf_error cause;
        status = wf_stage_make(&remaking, remaking.ledger->remade != remaking.ledger->revision, stage->snapshot, next,
                               &culprit, &cause);
        if (status != WF_OK)
            status = blame_entry(changes, count, serials, count > 0 ? culprit : NULL, status, &cause, error);
    }
    wf_ledger_release(remaking.ledger);
    free(serials);
    return status;
}

bool wf_lapses_add(wf_lapses *lapses, const wf_entry *entry, const char *problem)
{
    if (!wf_array_reserve(lapses, lapses->count + 1))
        return false;
    char *copy = strdup(problem);
    if (copy)
        lapses->items[lapses->count++] = (wf_lapse){wf_entry_hold((wf_entry *)entry), copy};
    return copy != NULL;
}

void wf_lapses_free(wf_lapses *lapses)
{
    for (size_t i = 0; i < lapses->count; i++) {
        wf_entry_release(lapses->items[i].entry);
        free(lapses->items[i].problem);
    }
    wf_array_free(lapses);
}
