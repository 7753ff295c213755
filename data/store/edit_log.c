#include "data/store/edit_log.h"

#include <inttypes.h>
#include <string.h>

#include "core/error.h"
#include "data/store/change_text.h"

/* Trimming in batches spares most commits its pages, and a bound on each keeps them quick. */
enum { TRIM_EVERY = 64, MOST_TRIMMED = 4 * TRIM_EVERY };

static wf_status trim_log(wf_database *database, uint64_t revision, double now, wf_error *error)
{
    if (revision % TRIM_EVERY != 0 || revision <= WF_LOG_KEPT_REVISIONS)
        return WF_OK;
    /* A time far ahead is from a clock that was wrong, and must not hold the log up. */
    WF_TRY(wf_database_execute(database, error,
                               "UPDATE edit_state SET log_since = coalesce((SELECT max(revision) FROM"
                               " (SELECT revision, time FROM edit_log WHERE revision <= ? ORDER BY revision LIMIT ?)"
                               " WHERE abs(time - ?) > ?), log_since)",
                               "uudd", revision - WF_LOG_KEPT_REVISIONS, (uint64_t)MOST_TRIMMED, now,
                               (double)WF_LOG_KEPT_SECONDS));
    return wf_database_run(database, "DELETE FROM edit_log WHERE revision <= (SELECT log_since FROM edit_state)",
                           error);
}

wf_status wf_edit_log_append(wf_database *database, const wf_commit *commit, wf_error *error)
{
    char *text = NULL;
    WF_TRY(wf_changes_to_text(commit->changes, commit->change_count, &text, error));
    wf_status status = wf_database_execute(database, error, "INSERT INTO edit_log VALUES (?, nullif(?, ''), ?, ?)",
                                           "utdt", commit->after->revision, commit->id, commit->time, text);
    free(text);
    WF_TRY(status);
    return trim_log(database, commit->after->revision, commit->time, error);
}

static wf_status match_logged(sqlite3_stmt *row, const char *id, const wf_change *changes, size_t count,
                              uint64_t *revision, wf_error *error)
{
    char *text = NULL;
    WF_TRY(wf_changes_to_text(changes, count, &text, error));
    const char *logged = (const char *)sqlite3_column_text(row, 1);
    bool same = logged && strcmp(logged, text) == 0;
    free(text);
    if (!same)
        return wf_fail(error, WF_CONFLICT, "the id \"%s\" was used for other changes, at revision %lld", id,
                       sqlite3_column_int64(row, 0));
    *revision = (uint64_t)sqlite3_column_int64(row, 0);
    return WF_OK;
}

wf_status wf_edit_log_recall(wf_database *database, const char *id, const wf_change *changes, size_t count,
                             uint64_t *revision, wf_error *error)
{
    sqlite3_stmt *row = NULL;
    WF_TRY(wf_database_prepare(database, "SELECT revision, changes FROM edit_log WHERE id = ?", &row, error));
    sqlite3_bind_text(row, 1, id, -1, SQLITE_STATIC);
    int result = sqlite3_step(row);
    wf_status status = WF_OK;
    if (result == SQLITE_ROW)
        status = match_logged(row, id, changes, count, revision, error);
    else if (result != SQLITE_DONE)
        status = wf_database_fail(database, error);
    sqlite3_finalize(row);
    return status;
}

static wf_status check_log_reaches(wf_database *database, int64_t since, wf_error *error)
{
    sqlite3_stmt *row = NULL;
    WF_TRY(wf_database_prepare(database, "SELECT log_since FROM edit_state", &row, error));
    wf_status status = sqlite3_step(row) == SQLITE_ROW ? WF_OK : wf_database_fail(database, error);
    int64_t oldest = sqlite3_column_int64(row, 0);
    sqlite3_finalize(row);
    if (status == WF_OK && since < oldest)
        return wf_fail(error, WF_CONFLICT,
                       "the log only has the edits since revision %" PRId64 "; ask for those in force instead", oldest);
    return status;
}

static wf_status visit_logged(sqlite3_stmt *row, wf_edit_fn *visit, void *context, bool *more, wf_error *error)
{
    const char *id = (const char *)sqlite3_column_text(row, 1), *text = (const char *)sqlite3_column_text(row, 3);
    json_t *list = text ? json_loads(text, JSON_REJECT_DUPLICATES, NULL) : NULL;
    wf_status status = json_is_array(list) ? WF_OK : wf_fail(error, WF_BAD_WORLD, "its changes are not a JSON list");
    wf_arena arena = {0};
    for (size_t i = 0; status == WF_OK && *more && i < json_array_size(list); i++) {
        wf_change change;
        status = wf_change_from_json(json_array_get(list, i), &arena, &change, error);
        if (status != WF_OK)
            break;
        double expires = change.lifetime > 0 ? sqlite3_column_double(row, 2) + change.lifetime : 0;
        *more = visit(context,
                      &(wf_edit_record){&change, (uint64_t)sqlite3_column_int64(row, 0), id ? id : "", expires, ""});
    }
    wf_arena_free(&arena);
    json_decref(list);
    return status;
}

wf_status wf_edit_log_visit(wf_database *database, uint64_t since, wf_edit_fn *visit, void *context, wf_error *error)
{
    static const char sql[] = "SELECT revision, id, time, changes FROM edit_log WHERE revision > ? ORDER BY revision";
    const int64_t after = since > INT64_MAX ? INT64_MAX : (int64_t)since;
    sqlite3_stmt *row = NULL;
    WF_TRY(check_log_reaches(database, after, error));
    WF_TRY(wf_database_prepare(database, sql, &row, error));
    sqlite3_bind_int64(row, 1, after);
    wf_status status = WF_OK;
    wf_error problem;
    int result = SQLITE_DONE;
    for (bool more = true; status == WF_OK && more && (result = sqlite3_step(row)) == SQLITE_ROW;)
        status = visit_logged(row, visit, context, &more, &problem);
    if (status != WF_OK)
        wf_error_set(error, "%s: table edit_log, row %lld: %s", database->name, sqlite3_column_int64(row, 0),
                     problem.message);
    else if (result != SQLITE_ROW && result != SQLITE_DONE)
        status = wf_database_fail(database, error);
    sqlite3_finalize(row);
    return status;
}
