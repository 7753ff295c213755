#include "data/store/database.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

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
    LONG_PATIENCE_MS = 30000,
    STEPS_A_CHECK = 1000
};

static const char *const sidecars[] = {"-journal", "-wal", "-shm"};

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

static int out_of_steps(void *context)
{
    wf_database *database = context;
    if (database->steps_left == 0)
        return 1;
    database->steps_left--;
    return 0;
}

void wf_database_renew(wf_database *database)
{
    /* Honest work takes a few steps for each byte of the file at most. */
    database->steps_left = 50000 + database->size / 100;
}

void wf_database_moved(wf_database *database, const char *name)
{
    database->name = name;
    sqlite3_progress_handler(database->sql, STEPS_A_CHECK, out_of_steps, database);
}

static int wait_a_moment(void *context, int waited_ms)
{
    (void)context;
    nanosleep(&(struct timespec){0, 1000000}, NULL);
    return waited_ms < LONG_PATIENCE_MS;
}

void wf_database_be_patient(wf_database *database)
{
    sqlite3_busy_handler(database->sql, wait_a_moment, NULL);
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
    wf_database_renew(database);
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

bool wf_database_is_write_ahead(wf_database *database)
{
    uint8_t header[HEADER_SIZE] = {0};
    return read_header(database, header, NULL) == WF_OK && header[WRITE_VERSION_AT] == 2;
}

static uint64_t write_ahead_bytes(const char *path)
{
    char log[PATH_MAX + 16];
    struct stat about;
    (void)snprintf(log, sizeof log, "%s-wal", path);
    return stat(log, &about) == 0 ? (uint64_t)about.st_size : 0;
}

/* A file says that it is in write-ahead mode from before its log is begun until after that is removed. */
bool wf_database_has_foreign_log(const char *path)
{
    struct stat about;
    if (write_ahead_bytes(path) == 0 || stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return false;
    wf_database file = {.name = path};
    uint8_t header[HEADER_SIZE] = {0};
    bool read = sqlite3_open_v2(path, &file.sql, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
                read_header(&file, header, NULL) == WF_OK;
    wf_database_close(&file);
    return read && read_u32(header + APPLICATION_ID_AT) == WF_APPLICATION_ID && header[WRITE_VERSION_AT] == 1 &&
           write_ahead_bytes(path) > 0;
}

wf_status wf_database_remove_sidecars(const char *path, wf_error *error)
{
    for (size_t i = 0; i < WF_COUNT_OF(sidecars); i++) {
        char sidecar[PATH_MAX + 16];
        (void)snprintf(sidecar, sizeof sidecar, "%s%s", path, sidecars[i]);
        if (unlink(sidecar) != 0 && errno != ENOENT)
            return wf_fail(error, WF_IO_ERROR, "cannot remove %s: %s", sidecar, strerror(errno));
    }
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
    database->device = about.st_dev;
    database->inode = about.st_ino;
    database->writable = (about.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) != 0; /* root respects this too */
    for (size_t i = 0; i < WF_COUNT_OF(sidecars); i++) {
        char sidecar[PATH_MAX + 16];
        (void)snprintf(sidecar, sizeof sidecar, "%s%s", path, sidecars[i]);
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
    /* Pages that are missing from the file may be in its log. */
    if (header[WRITE_VERSION_AT] == 2)
        database->size += write_ahead_bytes(sqlite3_db_filename(database->sql, "main"));
    WF_TRY(check_length(database, header, error));
    return status;
}

/* Told that a file cannot change, SQLite needs no files beside it, and heeds none. */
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
    return wf_database_open_at(database, world_file, world_file, error);
}

wf_status wf_database_open_at(wf_database *database, const char *file, const char *name, wf_error *error)
{
    *database = (wf_database){.name = name};
    char path[PATH_MAX]; /* absolute, so that SQLite takes no name for a URI */
    if (!realpath(file, path))
        return wf_fail(error, WF_IO_ERROR, "cannot open %s: %s", name, strerror(errno));
    bool has_sidecar = false;
    WF_TRY(check_files(database, path, &has_sidecar, error));
    uint8_t header[HEADER_SIZE] = {0};
    if (wf_database_has_foreign_log(path))
        return connect_immutable(database, path, header, error);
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
