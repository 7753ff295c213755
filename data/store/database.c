#include "data/store/database.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/array.h"
#include "core/error.h"

enum {
    HEADER_SIZE = 100,
    PAGE_SIZE_AT = 16,
    WRITE_VERSION_AT = 18, /* 2 in write-ahead mode */
    PAGE_COUNT_AT = 28,
    USER_VERSION_AT = 60,
    APPLICATION_ID_AT = 68,
    PATIENCE_MS = 5000, /* with another program's lock */
    STEPS_A_CHECK = 1000
};

const char *const wf_database_sidecars[3] = {"-journal", "-wal", "-shm"};

wf_status wf_database_fail(const wf_database *database, wf_error *error)
{
    const char *name = database->name, *reason = sqlite3_errmsg(database->sql);
    int cause = database->sql ? sqlite3_system_errno(database->sql) : 0;
    switch (sqlite3_errcode(database->sql)) {
    case SQLITE_NOMEM:
        return wf_fail_memory(error);
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return wf_fail(error, WF_IO_ERROR, "%s is locked by another program", name);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return wf_fail(error, WF_IO_ERROR, "%s: %s", name, cause ? strerror(cause) : reason);
    case SQLITE_FULL:
    case SQLITE_PERM:
    case SQLITE_READONLY:
        return wf_fail(error, WF_IO_ERROR, "%s: %s", name, reason);
    default:
        return wf_fail(error, WF_BAD_WORLD, "%s is damaged (%s); build it again", name, reason);
    }
}

wf_status wf_database_run(wf_database *database, const char *sql, wf_error *error)
{
    return sqlite3_exec(database->sql, sql, NULL, NULL, NULL) == SQLITE_OK ? WF_OK : wf_database_fail(database, error);
}

wf_status wf_database_prepare(wf_database *database, const char *sql, sqlite3_stmt **statement, wf_error *error)
{
    int result = sqlite3_prepare_v2(database->sql, sql, -1, statement, NULL);
    return result == SQLITE_OK ? WF_OK : wf_database_fail(database, error);
}

wf_status wf_database_prepare_built(wf_database *database, sqlite3_str *text, sqlite3_stmt **statement, wf_error *error)
{
    char *sql = sqlite3_str_finish(text);
    if (!sql)
        return wf_fail_memory(error);
    wf_status status = wf_database_prepare(database, sql, statement, error);
    sqlite3_free(sql);
    return status;
}

wf_status wf_database_run_built(wf_database *database, sqlite3_str *text, wf_error *error)
{
    sqlite3_stmt *statement = NULL;
    WF_TRY(wf_database_prepare_built(database, text, &statement, error));
    wf_status status = sqlite3_step(statement) == SQLITE_DONE ? WF_OK : wf_database_fail(database, error);
    sqlite3_finalize(statement);
    return status;
}

bool wf_database_answers(wf_database *database, const char *sql, const char *expected)
{
    sqlite3_stmt *statement = NULL;
    if (wf_database_prepare(database, sql, &statement, NULL) != WF_OK)
        return false;
    const char *answer = sqlite3_step(statement) == SQLITE_ROW ? (const char *)sqlite3_column_text(statement, 0) : NULL;
    bool same = answer && strcmp(answer, expected) == 0;
    sqlite3_finalize(statement);
    return same;
}

wf_status wf_database_check_table(wf_database *database, const char *table, wf_error *error)
{
    enum { HIDDEN_COLUMN = 6 };
    if (sqlite3_table_column_metadata(database->sql, "main", table, NULL, NULL, NULL, NULL, NULL, NULL) != SQLITE_OK)
        return wf_fail(error, WF_BAD_WORLD, "%s has no table %s; build it again", database->name, table);
    char sql[128];
    (void)snprintf(sql, sizeof sql, "PRAGMA table_xinfo(%s)", table);
    sqlite3_stmt *columns = NULL;
    WF_TRY(wf_database_prepare(database, sql, &columns, error));
    bool computed = false;
    while (!computed && sqlite3_step(columns) == SQLITE_ROW)
        computed = sqlite3_column_int(columns, HIDDEN_COLUMN) != 0;
    sqlite3_finalize(columns);
    return computed ? wf_fail(error, WF_BAD_WORLD, "%s: table %s has a generated column", database->name, table)
                    : WF_OK;
}

static int out_of_steps(void *context)
{
    wf_database *database = context;
    if (database->steps_left == 0)
        return 1;
    database->steps_left--;
    return 0;
}

/* Nothing that the file says may run as code. */
static void distrust(wf_database *database)
{
    static const int features[] = {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW,
                                   SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_DQS_DML,
                                   SQLITE_DBCONFIG_ENABLE_FKEY};
    for (size_t i = 0; i < WF_COUNT_OF(features); i++)
        sqlite3_db_config(database->sql, features[i], 0, NULL);
    sqlite3_db_config(database->sql, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_drop_modules(database->sql, NULL);
    sqlite3_busy_timeout(database->sql, PATIENCE_MS);
    /* Honest work takes a few steps for each byte of the file at most. */
    database->steps_left = 50000 + database->size / 100;
    sqlite3_progress_handler(database->sql, STEPS_A_CHECK, out_of_steps, database);
}

static uint32_t read_u32(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Through SQLite's own descriptor: closing another one would drop this process's locks. Zeros pad a short file. */
static wf_status read_header(wf_database *database, uint8_t *header, wf_error *error)
{
    sqlite3_file *file = NULL;
    sqlite3_int64 size = 0;
    sqlite3_file_control(database->sql, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    int result = file && file->pMethods ? file->pMethods->xRead(file, header, HEADER_SIZE, 0) : SQLITE_IOERR;
    if ((result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ) ||
        file->pMethods->xFileSize(file, &size) != SQLITE_OK)
        return wf_fail(error, WF_IO_ERROR, "cannot read %s", database->name);
    database->size = (uint64_t)size;
    return WF_OK;
}

static wf_status check_identity(wf_database *database, const uint8_t *header, wf_error *error)
{
    static const char magic[] = "SQLite format 3";
    const char *name = database->name;
    uint32_t version = read_u32(header + USER_VERSION_AT);
    database->ours = false;
    if (database->size == 0)
        return wf_fail(error, WF_BAD_WORLD, "%s is not a Wayfare world: it is empty", name);
    if (memcmp(header, magic, sizeof magic) != 0)
        return wf_fail(error, WF_BAD_WORLD, "%s is not a Wayfare world: it is not an SQLite file", name);
    if (database->size < HEADER_SIZE)
        return wf_fail(error, WF_BAD_WORLD, "%s is truncated: it ends inside its header", name);
    if (read_u32(header + APPLICATION_ID_AT) != WF_APPLICATION_ID)
        return wf_fail(error, WF_BAD_WORLD, "%s is not a Wayfare world: it is another program's database", name);
    if (version > WF_FORMAT_VERSION)
        return wf_fail(error, WF_BAD_WORLD,
                       "%s is from a newer Wayfare: it has format %u, and version %s reads up to %d", name, version,
                       WF_VERSION, WF_FORMAT_VERSION);
    database->ours = true;
    return version == 0 ? wf_fail(error, WF_BAD_WORLD, "%s is damaged (it has no format version); build it again", name)
                        : WF_OK;
}

static wf_status check_length(const wf_database *database, const uint8_t *header, wf_error *error)
{
    uint64_t page_size = read_u32(header + PAGE_SIZE_AT) >> 16;
    uint64_t expected = (page_size == 1 ? 65536 : page_size) * read_u32(header + PAGE_COUNT_AT);
    if (database->size >= expected)
        return WF_OK;
    return wf_fail(error, WF_BAD_WORLD, "%s is truncated: it has %" PRIu64 " of its %" PRIu64 " bytes", database->name,
                   database->size, expected);
}

/* Opening a pipe would wait for ever, so SQLite is only given plain files. */
static wf_status check_files(wf_database *database, const char *path, bool *has_sidecar, wf_error *error)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return wf_fail(error, WF_IO_ERROR, "cannot open %s: %s", database->name, strerror(errno));
    if (S_ISDIR(about.st_mode))
        return wf_fail(error, WF_BAD_WORLD, "%s is a folder, not a world file", database->name);
    if (!S_ISREG(about.st_mode))
        return wf_fail(error, WF_BAD_WORLD, "%s is not a regular file", database->name);
    database->size = (uint64_t)about.st_size;
    database->writable = (about.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) != 0; /* root respects this too */
    for (size_t i = 0; i < WF_COUNT_OF(wf_database_sidecars); i++) {
        char sidecar[PATH_MAX + 16];
        (void)snprintf(sidecar, sizeof sidecar, "%s%s", path, wf_database_sidecars[i]);
        if (stat(sidecar, &about) != 0)
            continue;
        if (!S_ISREG(about.st_mode))
            return wf_fail(error, WF_IO_ERROR, "%s is not a regular file", sidecar);
        *has_sidecar = true;
    }
    return WF_OK;
}

static wf_status connect_to(wf_database *database, const char *path, int flags, uint8_t *header, wf_error *error)
{
    if (sqlite3_open_v2(path, &database->sql, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return wf_database_fail(database, error);
    distrust(database);
    /* Before SQLite looks at it, so that another program's journal is left alone. */
    WF_TRY(read_header(database, header, error));
    WF_TRY(check_identity(database, header, error));
    wf_status status = wf_database_run(database,
                                       "PRAGMA cell_size_check = ON; PRAGMA ignore_check_constraints = ON;"
                                       "BEGIN; SELECT count(*) FROM sqlite_master",
                                       error);
    if (status != WF_OK && status != WF_BAD_WORLD)
        return status;
    /* Again, now that any interrupted write is undone and no other is under way. */
    WF_TRY(read_header(database, header, error));
    WF_TRY(check_length(database, header, error));
    return status;
}

/* SQLite reads a write-ahead database in a read-only folder only when told that it cannot change. */
static wf_status connect_immutable(wf_database *database, const char *path, uint8_t *header, wf_error *error)
{
    char uri[3 * PATH_MAX + 32] = "file:";
    size_t used = strlen(uri);
    for (; *path; path++)
        used += (size_t)snprintf(uri + used, sizeof uri - used, "%%%02X", (unsigned char)*path);
    (void)snprintf(uri + used, sizeof uri - used, "?immutable=1");
    wf_database_close(database);
    database->writable = false;
    return connect_to(database, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, header, error);
}

wf_status wf_database_open(wf_database *database, const char *world_file, wf_error *error)
{
    *database = (wf_database){.name = world_file};
    char path[PATH_MAX]; /* absolute, so that SQLite takes no name for a URI */
    if (!realpath(world_file, path))
        return wf_fail(error, WF_IO_ERROR, "cannot open %s: %s", world_file, strerror(errno));
    bool has_sidecar = false;
    WF_TRY(check_files(database, path, &has_sidecar, error));
    uint8_t header[HEADER_SIZE] = {0};
    int flags = database->writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    wf_status status = connect_to(database, path, flags, header, error);
    if (status == WF_IO_ERROR && header[WRITE_VERSION_AT] == 2 && !has_sidecar)
        status = connect_immutable(database, path, header, error);
    if (status == WF_OK && sqlite3_db_readonly(database->sql, "main") != 0)
        database->writable = false;
    return status;
}

wf_status wf_database_create(wf_database *database, const char *path, const char *name, wf_error *error)
{
    *database = (wf_database){.name = name, .ours = true, .writable = true};
    if (sqlite3_open_v2(path, &database->sql, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "unix-none") != SQLITE_OK)
        return wf_database_fail(database, error);
    char sql[256];
    /* Large pages, since nearly all of the file is index, read once from end to end. */
    (void)snprintf(sql, sizeof sql,
                   "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
                   "PRAGMA application_id = %d; PRAGMA user_version = %d",
                   WF_APPLICATION_ID, WF_FORMAT_VERSION);
    return wf_database_run(database, sql, error);
}

void wf_database_close(wf_database *database)
{
    sqlite3_close_v2(database->sql);
    database->sql = NULL;
}
