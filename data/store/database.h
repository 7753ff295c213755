/* A connection to a world file, which may have been edited, damaged or made by anyone. */
#ifndef WF_STORE_DATABASE_H
#define WF_STORE_DATABASE_H

#include <sqlite3.h>
#include <sys/types.h>

#include "wayfare.h"

enum {
    WF_APPLICATION_ID = 0x57617966, /* "Wayf" */
    WF_FORMAT_VERSION = 1
};

/* It belongs to one thread at a time. */
typedef struct wf_database {
    sqlite3 *sql;
    const char *name;    /* as the user gave it, for messages; borrowed */
    bool ours;           /* the file's header names a world of a version that we know, even if opening failed */
    bool writable;       /* as far as permissions tell */
    uint64_t size;       /* in bytes, when it was opened */
    uint64_t steps_left; /* thousands of SQLite's steps, after which it is taken to be going round in circles */
    dev_t device;
    ino_t inode;
} wf_database;

/* Opens an existing world and begins a read transaction. Close it even after a failure. */
wf_status wf_database_open(wf_database *database, const char *world_file, wf_error *error);

/* The same, where the file's path is not the name to show. */
wf_status wf_database_open_at(wf_database *database, const char *file, const char *name, wf_error *error);

/* Must be called if an open one has been copied to another address. */
void wf_database_moved(wf_database *database, const char *name);

/* Allows as many steps again, for a connection that stays open. */
void wf_database_renew(wf_database *database);

/* Waits long enough for another writer to replace every table, and looks often enough to get in between edits. */
void wf_database_be_patient(wf_database *database);

/* By the header on disk. */
bool wf_database_is_write_ahead(wf_database *database);

/* Starts a new world in an empty file that nobody else uses, with no journal, and begins a transaction. */
wf_status wf_database_create(wf_database *database, const char *path, const char *name, wf_error *error);

void wf_database_close(wf_database *database);

wf_status wf_database_run(wf_database *database, const char *sql, wf_error *error);
wf_status wf_database_prepare(wf_database *database, const char *sql, sqlite3_stmt **statement, wf_error *error);

/* Runs one statement. `types` has a letter for each value: u for a uint64_t, d for a double, t for text or NULL. */
wf_status wf_database_execute(wf_database *database, wf_error *error, const char *sql, const char *types, ...);

/* For one statement that was put together. Both free `text`. */
wf_status wf_database_run_built(wf_database *database, sqlite3_str *text, wf_error *error);
wf_status wf_database_prepare_built(wf_database *database, sqlite3_str *text, sqlite3_stmt **statement,
                                    wf_error *error);

/* Whether the statement's first answer is this text. */
bool wf_database_answers(wf_database *database, const char *sql, const char *expected);

/* Refuses a table that is missing, or has computed columns, whose cost has no bound. */
wf_status wf_database_check_table(wf_database *database, const char *table, wf_error *error);

/* Explains the last failure of SQLite. Never WF_OK. */
wf_status wf_database_fail(const wf_database *database, wf_error *error);

/* Whether the write-ahead log beside a file was left by another that had its name. */
bool wf_database_has_foreign_log(const char *path);

/* Removes the files that SQLite keeps beside a database. */
wf_status wf_database_remove_sidecars(const char *path, wf_error *error);

#endif
