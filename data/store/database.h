/* A connection to a world file, which may have been edited, damaged or made by anyone. */
#ifndef WF_STORE_DATABASE_H
#define WF_STORE_DATABASE_H

#include <sqlite3.h>

#include "wayfare.h"

enum {
    WF_APPLICATION_ID = 0x57617966, /* "Wayf" */
    WF_FORMAT_VERSION = 1
};

/* It must not move while it is open, and belongs to one thread at a time. */
typedef struct wf_database {
    sqlite3 *sql;
    const char *name;    /* as the user gave it, for messages; borrowed */
    bool ours;           /* the file's header names a world of a version that we know, even if opening failed */
    bool writable;       /* as far as permissions tell */
    uint64_t size;       /* in bytes, when it was opened */
    uint64_t steps_left; /* thousands of SQLite's steps, after which it is taken to be going round in circles */
} wf_database;

/* Opens an existing world and begins a read transaction. Close it even after a failure. */
wf_status wf_database_open(wf_database *database, const char *world_file, wf_error *error);

/* Starts a new world in an empty file that nobody else uses, with no journal, and begins a transaction. */
wf_status wf_database_create(wf_database *database, const char *path, const char *name, wf_error *error);

void wf_database_close(wf_database *database);

wf_status wf_database_run(wf_database *database, const char *sql, wf_error *error);
wf_status wf_database_prepare(wf_database *database, const char *sql, sqlite3_stmt **statement, wf_error *error);

/* The same for one statement that was put together. Both free `text`. */
wf_status wf_database_run_built(wf_database *database, sqlite3_str *text, wf_error *error);
wf_status wf_database_prepare_built(wf_database *database, sqlite3_str *text, sqlite3_stmt **statement,
                                    wf_error *error);

/* Whether the statement's first answer is this text. */
bool wf_database_answers(wf_database *database, const char *sql, const char *expected);

/* Refuses a table that is missing, or has computed columns, whose cost has no bound. */
wf_status wf_database_check_table(wf_database *database, const char *table, wf_error *error);

/* Explains the last failure of SQLite. Never WF_OK. */
wf_status wf_database_fail(const wf_database *database, wf_error *error);

/* The files that SQLite keeps beside a database, as endings to its name. */
extern const char *const wf_database_sidecars[3];

#endif
