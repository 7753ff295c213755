#include "tools/wayfare/map_file.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool wf_is_map_file(const char *file)
{
    const char *dot = strrchr(file, '.');
    return dot && (strcasecmp(dot, ".map") == 0 || strcasecmp(dot, ".png") == 0);
}

static const char *without_folders(const char *file)
{
    const char *slash = strrchr(file, '/');
    return slash ? slash + 1 : file;
}

wf_words wf_map_file_zone(const char *file)
{
    const char *name = without_folders(file);
    wf_words zone;
    (void)snprintf(zone.text, sizeof zone.text, "%.*s", (int)(strrchr(name, '.') - name), name);
    return zone;
}

static wf_status build_and_open(const char *folder, const char *world_file, wf_world **world, wf_error *error)
{
    wf_reporter reporter;
    const wf_build_options options = wf_reporter_begin_build(&reporter);
    const wf_status status = wf_build(folder, world_file, &options, error);
    wf_reporter_end(&reporter);
    return status == WF_OK ? wf_cli_open_world(world_file, 0, false, world, error) : status;
}

/* A build follows no link out of its folder, so the map is copied. */
static wf_status copy_file(const char *file, const char *copy, wf_error *error)
{
    FILE *in = fopen(file, "rb");
    if (!in)
        return wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", file, strerror(errno));
    FILE *out = fopen(copy, "wb");
    bool written = out != NULL;
    char piece[1 << 16];
    while (written && !feof(in) && !ferror(in)) {
        const size_t size = fread(piece, 1, sizeof piece, in);
        written = fwrite(piece, 1, size, out) == size;
    }
    wf_status status = ferror(in) ? wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", file, strerror(errno)) : WF_OK;
    if ((out && fclose(out) != 0) || !written)
        status = wf_fail(error, WF_IO_ERROR, "cannot write %s: %s", copy, strerror(errno));
    (void)fclose(in);
    return status;
}

static wf_status make_scratch_folder(char *folder, wf_error *error)
{
    const char *temporary = getenv("TMPDIR");
    temporary = temporary && *temporary ? temporary : "/tmp";
    (void)snprintf(folder, PATH_MAX, "%s/wayfare-XXXXXX", temporary);
    if (!mkdtemp(folder))
        return wf_fail(error, WF_IO_ERROR, "cannot make a folder in %s: %s", temporary, strerror(errno));
    return WF_OK;
}

wf_status wf_map_file_open(const char *file, wf_world **world, wf_error *error)
{
    char folder[PATH_MAX], copy[2 * PATH_MAX], world_file[2 * PATH_MAX];
    WF_TRY(make_scratch_folder(folder, error));
    (void)snprintf(copy, sizeof copy, "%s/%s", folder, without_folders(file));
    (void)snprintf(world_file, sizeof world_file, "%s/world", folder);
    wf_status status = copy_file(file, copy, error);
    if (status == WF_OK)
        status = build_and_open(folder, world_file, world, error);
    (void)unlink(copy);
    (void)unlink(world_file);
    (void)rmdir(folder);
    return status == WF_BAD_SOURCE ? wf_fail(error, status, "%s is not a map that can be read", file) : status;
}

bool wf_is_source_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

wf_status wf_source_folder_open(const char *source, wf_world **world, wf_error *error)
{
    char folder[PATH_MAX], world_file[2 * PATH_MAX];
    WF_TRY(make_scratch_folder(folder, error));
    (void)snprintf(world_file, sizeof world_file, "%s/world", folder);
    wf_reporter reporter;
    wf_build_options options = wf_reporter_begin_build(&reporter);
    options.on_diagnostic = NULL;
    options.lenient = true;
    wf_status status = wf_build(source, world_file, &options, error);
    wf_reporter_end(&reporter);
    if (status == WF_OK)
        status = wf_cli_open_world(world_file, 0, false, world, error);
    else if (status == WF_BAD_SOURCE) /* again, strictly and aloud: the cause may lie in what was left out */
        status = build_and_open(source, world_file, world, error);
    (void)unlink(world_file);
    (void)rmdir(folder);
    return status;
}
