/* Following a log. Every failure is either a refusal, which each copy meets alike, or this copy's own. */
#include <inttypes.h>
#include <math.h>

#include "api/sized.h"
#include "api/stored/live.h"
#include "core/error.h"

bool wf_live_refuse_entry(wf_status status, const wf_error *cause, wf_log_outcome *outcome)
{
    if (status == WF_OK || status == WF_NO_MEMORY || status == WF_IO_ERROR || status == WF_BAD_WORLD ||
        status == WF_INTERNAL)
        return false;
    outcome->status = status;
    outcome->error = *cause;
    return true;
}

wf_status wf_live_pass_entry(wf_live *live, const wf_log_entry *entry, wf_error *error)
{
    wf_ledger *ledger = live->stage.ledger;
    const wf_commit commit = {ledger, ledger, .time = entry->time, .durable = entry->durable,
                              .position = entry->position};
    return wf_journal_commit(live->journal, &commit, error);
}

/* `next` stays zeroed for an edit that has been made before. */
static wf_status stage_entry(wf_live *live, const wf_log_entry *entry, wf_arena *arena, wf_commit *commit,
                             wf_stage *next, uint64_t *revision, wf_error *error)
{
    WF_TRY(wf_live_read_edit(entry->changes, entry->change_count, arena, commit, error));
    WF_TRY(wf_journal_recall(live->journal, commit->id, commit->changes, commit->change_count, revision, error));
    if (*revision != 0)
        return WF_OK;
    WF_TRY(wf_stage_edit(&live->stage, commit->changes, commit->change_count, entry->time, &live->making, next, error));
    *revision = next->ledger->revision;
    return WF_OK;
}

static wf_status apply_edit(wf_live *live, const wf_log_entry *entry, wf_log_outcome *outcome, wf_error *error)
{
    wf_arena arena = {0};
    wf_stage next = {0};
    wf_commit commit = {.id = entry->id, .time = entry->time, .durable = entry->durable, .position = entry->position};
    wf_status status = stage_entry(live, entry, &arena, &commit, &next, &outcome->revision, error);
    if (status == WF_OK && next.ledger)
        status = wf_live_store_and_show(live, &next, commit, error);
    else if (status == WF_OK || wf_live_refuse_entry(status, error, outcome))
        status = wf_live_pass_entry(live, entry, error);
    wf_arena_free(&arena);
    return status;
}

static wf_status apply_time(wf_live *live, const wf_log_entry *entry, wf_log_outcome *outcome, wf_error *error)
{
    const wf_commit commit = {.time = entry->time, .durable = entry->durable, .position = entry->position};
    WF_TRY(entry->time >= live->log_due ? wf_live_expire(live, commit, error) : wf_live_pass_entry(live, entry, error));
    outcome->revision = live->stage.ledger->revision;
    return WF_OK;
}

/* Before an edit or a reload, lifetimes end in a step of their own. If the entry comes again, they are already over. */
static wf_status apply_in_turn(wf_live *live, const wf_log_entry *entry, wf_log_outcome *outcome, wf_error *error)
{
    if (entry->position != live->place.position + 1)
        return wf_fail(error, WF_CONFLICT, "%s needs entry %" PRIu64 " of its log next, not %" PRIu64, live->path,
                       live->place.position + 1, entry->position);
    if (!entry->world_file && !entry->changes)
        return apply_time(live, entry, outcome, error);
    if (entry->time >= live->log_due)
        WF_TRY(wf_live_expire(live, (wf_commit){.time = entry->time}, error));
    return entry->world_file ? wf_live_apply_reload(live, entry, outcome, error)
                             : apply_edit(live, entry, outcome, error);
}

static wf_status read_log_entry(const wf_live *live, const wf_log_entry *theirs, wf_log_entry *entry, wf_error *error)
{
    if (!live || !live->ordered || !theirs)
        return wf_fail(error, WF_BAD_REQUEST, "applying needs a world from wf_live_open_ordered, and an entry");
    WF_TRY(wf_sized_read(entry, theirs, error));
    if (!isfinite(entry->time) || entry->time < 0)
        return wf_fail(error, WF_BAD_REQUEST, "an entry's time must be in seconds since 1970");
    if (!entry->world_file != !entry->world_hash || (entry->world_file && entry->changes))
        return wf_fail(error, WF_BAD_REQUEST, "a reload needs both world_file and world_hash, and has no changes");
    return WF_OK;
}

wf_status wf_live_apply(wf_live *live, const wf_log_entry *entry, wf_log_outcome *outcome, wf_error *error)
{
    wf_log_entry ours = WF_LOG_ENTRY_INIT;
    wf_log_outcome result = WF_LOG_OUTCOME_INIT;
    wf_error cause;
    WF_TRY(read_log_entry(live, entry, &ours, error));
    wf_live_take_turn(live);
    const wf_status status = apply_in_turn(live, &ours, &result, &cause);
    if (status == WF_OK) {
        pthread_mutex_lock(&live->guard);
        live->place = (wf_log_place){ours.position, ours.time};
        pthread_mutex_unlock(&live->guard);
    }
    wf_live_end_turn(live);
    if (status != WF_OK)
        return wf_fail(error, status, "%s", cause.message);
    if (outcome)
        wf_sized_write(outcome, &result);
    return WF_OK;
}

void wf_live_get_log_info(wf_live *live, wf_log_info *info)
{
    wf_log_info ours = WF_LOG_INFO_INIT;
    if (live && live->ordered) {
        pthread_mutex_lock(&live->guard);
        ours.position = live->place.position;
        ours.time = live->place.time;
        ours.next_due = isinf(live->log_due) ? 0 : live->log_due;
        pthread_mutex_unlock(&live->guard);
    }
    if (info)
        wf_sized_write(info, &ours);
}

wf_status wf_live_fingerprint(wf_live *live, uint64_t *fingerprint, wf_error *error)
{
    if (!live || !fingerprint)
        return wf_fail(error, WF_BAD_REQUEST, "a fingerprint needs a world that takes edits, and somewhere to put it");
    wf_live_take_turn(live);
    const wf_status status = wf_journal_fingerprint(live->journal, fingerprint, error);
    wf_live_end_turn(live);
    return status;
}

wf_status wf_detach(const char *world_file, wf_error *error)
{
    if (!world_file || !*world_file)
        return wf_fail(error, WF_BAD_REQUEST, "detaching needs a world file");
    wf_journal *journal;
    WF_TRY(wf_journal_open(world_file, &journal, error));
    const wf_status status = wf_journal_detach(journal, error);
    wf_journal_close(journal);
    return status;
}
