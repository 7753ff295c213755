#include "data/store/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"
#include "data/store/copy.h"

static wf_status fail_to_write(const char *path, wf_error *error)
{
    return wf_fail(error, WF_IO_ERROR, "cannot write %s: %s", path, strerror(errno));
}

static bool join(char *path, const char *start, const char *middle, const char *end)
{
    if (snprintf(path, PATH_MAX, "%s%s%s", start, middle, end) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

/* Returns the last part of the path, and writes the rest to `folder`. */
static const char *split(const char *path, char *folder)
{
    const char *slash = strrchr(path, '/');
    (void)snprintf(folder, PATH_MAX, "%.*s", slash ? (int)(slash - path) + 1 : 1, slash ? path : ".");
    return slash ? slash + 1 : path;
}

/* A symbolic link stays one: what it points to is replaced. */
static bool find_target(wf_draft *self)
{
    if (realpath(self->name, self->target))
        return true;
    char folder[PATH_MAX], real_folder[PATH_MAX];
    const char *leaf = split(self->name, folder);
    return errno == ENOENT && *leaf && realpath(folder, real_folder) && join(self->target, real_folder, "/", leaf);
}

/* Opens the world that stands at the target, if there is one and it is sound enough. */
static wf_status open_old(wf_draft *self, wf_error *error)
{
    struct stat about;
    if (stat(self->target, &about) != 0)
        return errno == ENOENT ? WF_OK : fail_to_write(self->name, error);
    if (S_ISREG(about.st_mode) && about.st_size == 0)
        return WF_OK;
    wf_error problem;
    wf_status status = wf_database_open(&self->old, self->name, &problem);
    if (status == WF_OK)
        return WF_OK;
    wf_database_close(&self->old);
    if (status == WF_BAD_WORLD && self->old.ours)
        return WF_OK;
    return wf_fail(error, status, "%s; it was not replaced", problem.message);
}

static wf_status claim_file(wf_draft *self, wf_error *error)
{
    int descriptor = open(self->path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return fail_to_write(self->name, error);
    struct stat held, named;
    bool taken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    /* A build that ended between the opening and the locking has taken the file with it. */
    if (taken || fstat(descriptor, &held) != 0 || lstat(self->path, &named) != 0 || held.st_ino != named.st_ino) {
        close(descriptor);
        return wf_fail(error, WF_IO_ERROR, "another build is writing %s", self->name);
    }
    if (!S_ISREG(held.st_mode) || held.st_nlink != 1) {
        close(descriptor);
        return wf_fail(error, WF_IO_ERROR, "%s is in the way; remove it", self->path);
    }
    self->descriptor = descriptor;
    return ftruncate(descriptor, 0) == 0 ? WF_OK : fail_to_write(self->name, error);
}

wf_status wf_draft_begin(wf_draft *draft, const char *world_file, wf_error *error)
{
    *draft = (wf_draft){.name = world_file, .descriptor = -1};
    if (!find_target(draft) || !join(draft->path, draft->target, ".building", ""))
        return fail_to_write(world_file, error);
    WF_TRY(open_old(draft, error));
    WF_TRY(claim_file(draft, error));
    WF_TRY(wf_database_create(&draft->database, draft->path, world_file, error));
    return wf_cache_create(&draft->database, error);
}

static wf_status keep(void *context, uint64_t key, const uint8_t *bytes, size_t size)
{
    wf_draft *self = context;
    return wf_cache_put(&self->cache, key, bytes, size, &self->failure);
}

static bool fetch(void *context, uint64_t key, wf_bytes *bytes)
{
    wf_draft *self = context;
    size_t start = bytes->count;
    if (!wf_cache_fetch(&self->old_cache, key, bytes))
        return false;
    (void)keep(self, key, bytes->items + start, bytes->count - start); /* a failure stops the publishing */
    return true;
}

wf_index_cache wf_draft_cache(wf_draft *draft)
{
    draft->cache = wf_cache_of(&draft->database);
    draft->old_cache = wf_cache_of(draft->old.sql ? &draft->old : NULL);
    return (wf_index_cache){fetch, keep, draft};
}

/* SQLite would apply a journal of the old file to the new one. So the old one's writers are shut out, and its
 * journal is folded in. */
static wf_status retire_old(wf_draft *self, wf_error *error)
{
    if (self->old.sql && self->old.writable &&
        wf_database_run(&self->old, "COMMIT; PRAGMA journal_mode = DELETE; BEGIN IMMEDIATE", NULL) != WF_OK &&
        sqlite3_errcode(self->old.sql) == SQLITE_BUSY)
        return wf_fail(error, WF_IO_ERROR, "another program is writing to %s; it was not replaced", self->name);
    return WF_OK;
}

wf_status wf_draft_claim(wf_draft *draft, wf_error *error)
{
    if (draft->served || draft->lock.held)
        return WF_OK;
    wf_error problem;
    wf_status status = wf_lock_take(&draft->lock, draft->target, draft->name, &problem);
    draft->served = status == WF_CONFLICT;
    if (status != WF_OK && !draft->served)
        return wf_fail(error, status, "%s", problem.message);
    wf_database_close(&draft->old);
    WF_TRY(open_old(draft, error));
    if (!draft->served)
        return retire_old(draft, error);
    if (draft->old.sql ? draft->old.writable : access(draft->target, F_OK) != 0)
        return WF_OK;
    return wf_fail(error, WF_CONFLICT,
                   "%s is being served, and cannot be written; build to another file and reload that", draft->name);
}

wf_status wf_draft_fill(wf_draft *draft, wf_database *world, wf_error *error)
{
    static const uint8_t plain_mode[2] = {1, 1}; /* not write-ahead, so that it opens anywhere */
    enum { MODE_AT = 18 };
    struct stat about;
    WF_TRY(wf_database_run(&draft->database, "COMMIT", error));
    if (stat(world->name, &about) == 0)
        (void)fchmod(draft->descriptor, (about.st_mode & 0666) | S_IWUSR);
    sqlite3_backup *copying = sqlite3_backup_init(draft->database.sql, "main", world->sql, "main");
    int result = copying ? sqlite3_backup_step(copying, -1) : SQLITE_ERROR;
    if (sqlite3_backup_finish(copying) != SQLITE_OK || result != SQLITE_DONE)
        return wf_database_fail(&draft->database, error);
    wf_database_close(&draft->database);
    bool marked = pwrite(draft->descriptor, plain_mode, sizeof plain_mode, MODE_AT) == sizeof plain_mode;
    return marked ? WF_OK : fail_to_write(draft->name, error);
}

/* SQLite makes this one step for the server, whose edits wait meanwhile. */
static wf_status pour_into_old(wf_draft *self, wf_error *error)
{
    wf_database_be_patient(&self->old);
    WF_TRY(wf_database_run(&self->old, "COMMIT; PRAGMA synchronous = FULL; BEGIN IMMEDIATE", error));
    WF_TRY(wf_copy_built_tables(&self->database, &self->old, error));
    return wf_database_run(&self->old, "COMMIT", error);
}

/* So that a server that could read the old file can read the new. Only root can give a file away. */
static void inherit_permissions(const wf_draft *self)
{
    struct stat old;
    if (stat(self->target, &old) != 0)
        return;
    bool regrouped =
        fchown(self->descriptor, old.st_uid, old.st_gid) == 0 || fchown(self->descriptor, (uid_t)-1, old.st_gid) == 0;
    mode_t mode = old.st_mode & 0777;
    /* Another group gets no more than everyone had. */
    (void)fchmod(self->descriptor, regrouped ? mode : (mode & 0707) | (mode & 07) << 3);
}

static wf_status sync_folder(const wf_draft *self, wf_error *error)
{
    char folder[PATH_MAX];
    split(self->target, folder);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return WF_OK; /* a folder that may be written but not read cannot be synced */
    wf_status status = fsync(descriptor) == 0 || errno == EINVAL ? WF_OK : fail_to_write(folder, error);
    close(descriptor);
    return status;
}

wf_status wf_draft_publish(wf_draft *draft, wf_error *error)
{
    if (draft->failure.message[0])
        return wf_fail(error, WF_IO_ERROR, "%s", draft->failure.message);
    WF_TRY(wf_draft_claim(draft, error));
    if (draft->database.sql)
        WF_TRY(wf_database_run(&draft->database, "COMMIT", error));
    if (draft->served && draft->old.sql)
        return pour_into_old(draft, error);
    wf_database_close(&draft->database);
    if (fsync(draft->descriptor) != 0)
        return fail_to_write(draft->name, error);
    WF_TRY(wf_database_remove_sidecars(draft->target, error));
    inherit_permissions(draft);
    if (rename(draft->path, draft->target) != 0)
        return fail_to_write(draft->name, error);
    draft->published = true;
    return sync_folder(draft, error);
}

void wf_draft_end(wf_draft *draft)
{
    wf_database_close(&draft->database);
    wf_database_close(&draft->old);
    if (draft->descriptor < 0)
        return;
    if (!draft->published)
        (void)unlink(draft->path);
    close(draft->descriptor);
    wf_lock_release(&draft->lock);
}
