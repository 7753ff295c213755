#include "data/import/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"
#include "core/text.h"
#include "data/import/unicode.h"

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

wf_status wf_folder_open(wf_folder *folder, const char *path, wf_error *error)
{
    *folder = (wf_folder){0};
    DIR *listing = realpath(path, folder->root) ? opendir(folder->root) : NULL;
    if (!listing)
        return wf_fail(error, WF_IO_ERROR, "cannot open the source folder %s: %s", path, strerror(errno));
    bool fits = true;
    for (const struct dirent *entry; fits && (errno = 0, entry = readdir(listing));) {
        if (entry->d_name[0] == '.')
            continue;
        const char *name = wf_arena_text(&folder->text, entry->d_name, strlen(entry->d_name));
        fits = name && wf_array_push(&folder->entries, name);
    }
    int cause = errno;
    closedir(listing);
    if (!fits)
        return wf_fail_memory(error);
    if (cause != 0)
        return wf_fail(error, WF_IO_ERROR, "cannot list the source folder %s: %s", path, strerror(cause));
    if (folder->entries.count > 0)
        qsort((void *)folder->entries.items, folder->entries.count, sizeof *folder->entries.items, by_name);
    return WF_OK;
}

static wf_status fail_to_read(const char *file, const char *reason, wf_error *error)
{
    return wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", wf_quote(file).text, reason);
}

/* A Mac may store the accents in a file's name apart from their letters, however they were typed. */
static bool find_real_path(const char *root, const char *file, char *real)
{
    wf_arena scratch = {0};
    const char *const spellings[] = {file, wf_compose(file, &scratch), wf_decompose(file, &scratch)};
    int cause = ENOENT;
    for (size_t i = 0; cause == ENOENT && i < WF_COUNT_OF(spellings) && spellings[i]; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s", root, spellings[i]) >= (int)sizeof path)
            cause = ENAMETOOLONG;
        else
            cause = realpath(path, real) ? 0 : errno;
    }
    wf_arena_free(&scratch);
    errno = cause;
    return cause == 0;
}

/* How far a path may lead: to whatever begins with so many bytes of the source folder's own. */
typedef struct path_fence {
    size_t length;
    const char *refusal;
} path_fence;

static path_fence own_fence(const wf_folder *folder)
{
    return (path_fence){strlen(folder->root), "it lies outside the source folder"};
}

/* Follows ".." and symbolic links, and refuses whatever ends up outside. */
static wf_status resolve(const wf_folder *folder, path_fence fence, const char *file, char *real, wf_error *error)
{
    if (file[0] == '/' || (file[0] && file[1] == ':' && file[2] == '/'))
        return fail_to_read(file, "a path must be relative to the source folder", error);
    if (!find_real_path(folder->root, file, real))
        return fail_to_read(file, errno == ENOENT ? "there is no such file" : strerror(errno), error);
    const size_t length = fence.length;
    if (length > 1 && (strncmp(real, folder->root, length) != 0 || (real[length] != '/' && real[length] != '\0')))
        return fail_to_read(file, fence.refusal, error);
    return WF_OK;
}

static wf_status read_all(int descriptor, const char *file, size_t size, wf_bytes *bytes, wf_error *error)
{
    if (!wf_array_reserve(bytes, size + 1))
        return wf_fail_memory(error);
    while (bytes->count < size) {
        ssize_t got = read(descriptor, bytes->items + bytes->count, size - bytes->count);
        if (got > 0)
            bytes->count += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return fail_to_read(file, got == 0 ? "it changed while it was being read" : strerror(errno), error);
    }
    return WF_OK;
}

static wf_status read_resolved(const char *path, const char *file, wf_bytes *bytes, wf_error *error)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return fail_to_read(file, strerror(errno), error);
    if (!S_ISREG(about.st_mode))
        return fail_to_read(file, S_ISDIR(about.st_mode) ? "it is a folder" : "it is not a regular file", error);
    if (about.st_size > WF_MAX_SOURCE_FILE_BYTES)
        return wf_fail(error, WF_IO_ERROR, "cannot read %s: it is larger than the limit of %d MiB", wf_quote(file).text,
                       WF_MAX_SOURCE_FILE_BYTES >> 20);
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return fail_to_read(file, strerror(errno), error);
    wf_status status = read_all(descriptor, file, (size_t)about.st_size, bytes, error);
    close(descriptor);
    return status;
}

wf_status wf_folder_read(const wf_folder *folder, const char *file, wf_bytes *bytes, wf_error *error)
{
    char path[PATH_MAX];
    WF_TRY(resolve(folder, own_fence(folder), file, path, error));
    return read_resolved(path, file, bytes, error);
}

/* Judged by its text, so that a refusal does not tell what exists out there. */
static bool climbs_past_parent(const char *file)
{
    for (int depth = 0; *file; file += *file == '/') {
        const size_t length = strcspn(file, "/");
        if (length == 2 && strncmp(file, "..", 2) == 0)
            depth--;
        else if (length > 1 || (length == 1 && *file != '.'))
            depth++;
        if (depth < -1)
            return true;
        file += length;
    }
    return false;
}

static bool may_be_tileset(const char *file)
{
    static const char *const endings[] = {".tsx", ".tsj", ".tx", ".tj", ".json", ".xml"};
    for (size_t i = 0; i < WF_COUNT_OF(endings); i++)
        if (strcasecmp(wf_file_extension(file), endings[i]) == 0)
            return true;
    return false;
}

wf_status wf_folder_read_nearby(const wf_folder *folder, const char *file, wf_bytes *bytes, wf_error *error)
{
    const path_fence wider = {(size_t)(strrchr(folder->root, '/') - folder->root),
                              "it lies outside the folder that holds the source folder"};
    char path[PATH_MAX];
    if (climbs_past_parent(file))
        return fail_to_read(file, wider.refusal, error);
    WF_TRY(resolve(folder, wider.length > 1 ? wider : own_fence(folder), file, path, error));
    if (!may_be_tileset(path))
        return fail_to_read(file, "a tileset or template must end in .tsx, .tsj, .tx, .tj, .json or .xml", error);
    return read_resolved(path, file, bytes, error);
}

wf_hint wf_folder_hint(const wf_folder *folder, const char *file)
{
    const char *slash = strrchr(file, '/'), *leaf = slash ? slash + 1 : file;
    char parent[PATH_MAX], real[PATH_MAX];
    (void)snprintf(parent, sizeof parent, "%.*s.", (int)(leaf - file), file);
    wf_hint hint = {""};
    if (resolve(folder, own_fence(folder), parent, real, NULL) != WF_OK)
        return hint;
    wf_folder beside;
    wf_suggester suggester;
    wf_suggest_begin(&suggester, leaf);
    if (wf_folder_open(&beside, real, NULL) == WF_OK)
        for (size_t i = 0; i < beside.entries.count; i++)
            wf_suggest_offer(&suggester, beside.entries.items[i]);
    if (suggester.best && strcmp(suggester.best, leaf) != 0)
        hint = wf_suggest_hint(&suggester);
    wf_folder_free(&beside);
    return hint;
}

void wf_folder_free(wf_folder *folder)
{
    wf_array_free(&folder->entries);
    wf_arena_free(&folder->text);
}

const char *wf_file_extension(const char *file)
{
    const char *dot = strrchr(file, '.');
    return dot && !strchr(dot, '/') ? dot : file + strlen(file);
}
