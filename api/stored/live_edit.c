/* Edits: made in memory, then stored, and only then shown. */
#include <string.h>

#include "api/sized.h"
#include "api/stored/live.h"
#include "core/error.h"
#include "core/text.h"
#include "hierarchy/live/listing.h"
#include "hierarchy/live/tidy.h"
#include "hierarchy/world/world.h"

wf_status wf_live_store_and_show(wf_live *live, wf_stage *next, wf_commit commit, wf_error *error)
{
    commit.before = live->stage.ledger;
    commit.after = next->ledger;
    const wf_status status = wf_journal_commit(live->journal, &commit, error);
    if (status == WF_OK)
        wf_live_publish(live, next, true);
    wf_stage_release(next);
    return status;
}

wf_status wf_live_expire(wf_live *live, wf_commit commit, wf_error *error)
{
    wf_expiry expiry;
    wf_status status = wf_stage_expire(&live->stage, commit.time, &live->making, &expiry, error);
    commit.changes = expiry.changes.items;
    commit.change_count = expiry.changes.count;
    if (status == WF_OK)
        status = wf_live_store_and_show(live, &expiry.next, commit, error);
    for (size_t i = 0; status == WF_OK && i < expiry.lapses.count; i++)
        wf_live_warn(live, "at the end of a lifetime, dropped the change", expiry.lapses.items[i].entry->change.name,
                     expiry.lapses.items[i].problem);
    wf_expiry_free(&expiry);
    return status;
}

/* The end of a lifetime need not be durable: if it is lost, it is overdue at the next start. */
void wf_live_end_lifetimes(wf_live *live)
{
    const double now = live->clock.read(live->clock.context);
    if (now < live->next_due)
        return;
    wf_error cause;
    const wf_status status = wf_live_expire(live, (wf_commit){.time = now}, &cause);
    if (status != WF_OK && !live->expiry_failed)
        wf_live_warn(live, "changes are outlasting their lifetimes", NULL, cause.message);
    live->expiry_failed = status != WF_OK;
}

static wf_status read_change(const void *theirs, wf_arena *arena, wf_change *given, wf_change *tidy, wf_error *error)
{
    wf_outline outline = WF_OUTLINE_INIT;
    WF_TRY(wf_sized_read(given, theirs, error));
    WF_TRY(wf_sized_read(&outline, given->outline, error));
    wf_change whole = *given;
    whole.outline = given->outline ? &outline : NULL;
    return wf_change_tidy(&whole, arena, tidy, error);
}

wf_status wf_live_read_edit(const wf_change *theirs, size_t count, wf_arena *arena, wf_commit *commit, wf_error *error)
{
    const size_t id_length = commit->id ? strnlen(commit->id, WF_MAX_NAME_BYTES + 1) : 0;
    if (id_length > WF_MAX_NAME_BYTES)
        return wf_fail(error, WF_TOO_LARGE, "an edit's id may have at most %u bytes", WF_MAX_NAME_BYTES);
    if (id_length > 0 && !wf_utf8_valid(commit->id, id_length))
        return wf_fail(error, WF_BAD_REQUEST, "the edit's id is not valid UTF-8");
    if (!theirs || count == 0)
        return wf_fail(error, WF_BAD_REQUEST, "an edit needs at least one change");
    if (count > WF_MAX_CHANGES)
        return wf_fail(error, WF_TOO_LARGE, "an edit may have at most %d changes, not %zu", WF_MAX_CHANGES, count);
    wf_change *changes = wf_arena_take(arena, count * sizeof *changes);
    if (!changes)
        return wf_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        wf_change given = WF_CHANGE_INIT;
        wf_error cause;
        /* They lie as far apart as the caller's struct is long. */
        const wf_status status =
            read_change((const char *)theirs + i * theirs->size, arena, &given, &changes[i], &cause);
        if (status != WF_OK)
            return wf_change_blame(i, given.name, status, &cause, error);
    }
    commit->changes = changes;
    commit->change_count = count;
    return WF_OK;
}

static wf_status edit_in_turn(wf_live *live, wf_commit commit, uint64_t *revision, wf_error *error)
{
    if (commit.id && *commit.id)
        WF_TRY(wf_journal_recall(live->journal, commit.id, commit.changes, commit.change_count, revision, error));
    if (*revision != 0)
        return WF_OK;
    wf_live_end_lifetimes(live);
    wf_stage next;
    commit.time = live->clock.read(live->clock.context);
    WF_TRY(wf_stage_edit(&live->stage, commit.changes, commit.change_count, commit.time, &live->making, &next, error));
    WF_TRY(wf_live_store_and_show(live, &next, commit, error));
    *revision = live->stage.ledger->revision;
    return WF_OK;
}

wf_status wf_live_edit(wf_live *live, const wf_change *changes, size_t count, const wf_edit_options *options,
                       uint64_t *revision, wf_error *error)
{
    wf_edit_options ours = WF_EDIT_OPTIONS_INIT;
    if (!live || live->ordered)
        return wf_fail(error, WF_BAD_REQUEST, "an edit needs a world from wf_live_open");
    WF_TRY(wf_sized_read(&ours, options, error));
    wf_arena arena = {0};
    wf_commit commit = {.id = ours.id, .durable = ours.durable};
    uint64_t made = 0;
    wf_status status = wf_live_read_edit(changes, count, &arena, &commit, error);
    if (status == WF_OK) {
        wf_live_take_turn(live);
        status = edit_in_turn(live, commit, &made, error);
        wf_live_end_turn(live);
    }
    wf_arena_free(&arena);
    if (revision)
        *revision = status == WF_OK ? made : 0;
    return status;
}

wf_status wf_live_visit_log(wf_live *live, uint64_t since, wf_edit_fn *visit, void *context, wf_error *error)
{
    if (!live || !visit)
        return wf_fail(error, WF_BAD_REQUEST, "visiting the log needs a world from wf_live_open, and a function");
    wf_live_take_turn(live);
    const wf_status status = wf_journal_visit(live->journal, since, visit, context, error);
    wf_live_end_turn(live);
    return status;
}
