/* A small world with a journal, for the tests of edits on disk. */
#ifndef WF_TESTS_DATA_JOURNAL_SAMPLE_H
#define WF_TESTS_DATA_JOURNAL_SAMPLE_H

#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "data/store/edits.h"
#include "data/store/journal.h"
#include "tests/data/checks.h"

#define assert_ok(call)                                                                                                \
    do {                                                                                                               \
        if ((call) != WF_OK)                                                                                           \
            fail_msg("%s", error.message);                                                                             \
    } while (0)

static wf_test_path source, world_file;
static wf_error error;
static transcript told;
static wf_journal *journal;
static wf_ledger *ledger;

/* Two zones and a door, whose cost tells one build from another. */
static inline wf_status build_to(const char *file, const char *link, int cost)
{
    char links[200];
    (void)snprintf(links, sizeof links,
                   "name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost\n%s,room,5,0,hall,0,0,%d\n", link, cost);
    wf_test_write(source.text, "links.csv", links);
    told = (transcript){0};
    return wf_build(source.text, file,
                    &(wf_build_options){sizeof(wf_build_options), record, NULL, &told, 1, false, NULL}, &error);
}

static inline void build_sample(const char *folder)
{
    source = wf_test_join(folder, "source");
    world_file = wf_test_join(folder, "world.db");
    wf_test_write(source.text, "room.map", ROOM_MAP);
    wf_test_write(source.text, "hall.map", HALL_MAP);
    assert_ok(build_to(world_file.text, "door", 10));
}

/* As a person with sqlite3 would. Returns the last statement's first answer. */
static inline int64_t ask_file(const char *file, const char *sql)
{
    sqlite3 *database = NULL;
    int64_t answer = 0;
    assert_int_equal(sqlite3_open(file, &database), SQLITE_OK);
    for (sqlite3_stmt *statement = NULL; *sql; sqlite3_finalize(statement)) {
        assert_int_equal(sqlite3_prepare_v2(database, sql, -1, &statement, &sql), SQLITE_OK);
        assert_in_range(sqlite3_step(statement), SQLITE_ROW, SQLITE_DONE);
        answer = sqlite3_column_int64(statement, 0);
    }
    sqlite3_close(database);
    return answer;
}

static inline int64_t ask(const char *sql)
{
    return ask_file(world_file.text, sql);
}

/* Takes the world to be the one that the edits were stored for. */
static inline void open_journal(void)
{
    wf_database file;
    sqlite3_stmt *row = NULL;
    char hash[32];
    assert_ok(wf_journal_open(world_file.text, &journal, &error));
    assert_ok(wf_database_open(&file, world_file.text, &error));
    assert_ok(wf_database_prepare(&file, "SELECT world FROM edit_state", &row, &error));
    assert_int_equal(sqlite3_step(row), SQLITE_ROW);
    (void)snprintf(hash, sizeof hash, "%s", (const char *)sqlite3_column_text(row, 0));
    sqlite3_finalize(row);
    wf_database_close(&file);
    assert_ok(wf_journal_read(journal, hash, &ledger, &error));
}

static inline void close_journal(void)
{
    wf_journal_close(journal);
    wf_ledger_release(ledger);
    journal = NULL;
    ledger = NULL;
}

/* The ledger at its next revision, with only its last `kept` entries. */
static inline wf_ledger *next_ledger(size_t kept)
{
    wf_ledger *next = wf_ledger_make();
    const size_t count = ledger->entries.count;
    for (size_t i = count > kept ? count - kept : 0; i < count; i++)
        assert_true(wf_ledger_append(next, wf_entry_hold(ledger->entries.items[i])));
    next->next_serial = ledger->next_serial;
    next->revision = next->narrowed = ledger->revision + 1;
    return next;
}

static inline wf_status settle(wf_status status, wf_ledger *next)
{
    wf_ledger_release(status == WF_OK ? ledger : next);
    if (status == WF_OK)
        ledger = next;
    return status;
}

static inline wf_status commit_change(const wf_change *change, const char *id, size_t kept, double time, bool durable)
{
    wf_ledger *next = next_ledger(kept);
    uint64_t serial = next->next_serial++;
    assert_true(wf_ledger_append(next, wf_entry_make(change, serial, next->revision, 0)));
    const wf_commit commit = {ledger, next, id, change, 1, time, durable, 0};
    return settle(wf_journal_commit(journal, &commit, &error), next);
}

static inline wf_change closing(const char *link)
{
    wf_change change = WF_CHANGE_INIT;
    change.type = WF_CLOSE_LINK;
    change.name = link;
    return change;
}

/* Replaces every entry with one that closes the door. */
static inline wf_status close_door(const char *id, double time)
{
    wf_change change = closing("door");
    return commit_change(&change, id, 0, time, false);
}

static inline uint64_t recall(const char *id)
{
    uint64_t revision = 0;
    wf_change change = closing("door");
    assert_ok(wf_journal_recall(journal, id, &change, 1, &revision, &error));
    return revision;
}

static inline void limit_file_size(rlim_t bytes)
{
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    limit.rlim_cur = bytes ? bytes : limit.rlim_max;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

/* Runs in a process that then dies with its journal open. */
static inline void crash_after(void (*work)(void))
{
    pid_t child = fork();
    if (child == 0) {
        work();
        (void)raise(SIGKILL);
    }
    int how = 0;
    assert_int_equal(waitpid(child, &how, 0), child);
    assert_true(WIFSIGNALED(how) && WTERMSIG(how) == SIGKILL);
}

#endif
