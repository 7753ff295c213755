#include "tools/wayfare/map_file.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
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
    wf_reporter_begin(&reporter);
    wf_build_options options = WF_BUILD_OPTIONS_INIT;
    options.on_diagnostic = wf_reporter_diagnostic;
    options.on_progress = wf_reporter_progress;
    options.context = &reporter;
    const wf_status status = wf_build(folder, world_file, &options, error);
    wf_reporter_end(&reporter);
    return status == WF_OK ? wf_cli_open_world(world_file, 0, world, error) : status;
}

wf_status wf_map_file_open(const char *file, wf_world **world, wf_error *error)
{
    char target[PATH_MAX], folder[PATH_MAX], alias[2 * PATH_MAX], world_file[2 * PATH_MAX];
    if (!realpath(file, target))
        return wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", file, strerror(errno));
    const char *temporary = getenv("TMPDIR");
    temporary = temporary && *temporary ? temporary : "/tmp";
    (void)snprintf(folder, sizeof folder, "%s/wayfare-XXXXXX", temporary);
    if (!mkdtemp(folder))
        return wf_fail(error, WF_IO_ERROR, "cannot make a folder in %s: %s", temporary, strerror(errno));
    (void)snprintf(alias, sizeof alias, "%s/%s", folder, without_folders(file));
    (void)snprintf(world_file, sizeof world_file, "%s/world", folder);
    const wf_status status = symlink(target, alias) == 0
                                 ? build_and_open(folder, world_file, world, error)
                                 : wf_fail(error, WF_IO_ERROR, "cannot write in %s: %s", folder, strerror(errno));
    (void)unlink(alias);
    (void)unlink(world_file);
    (void)rmdir(folder);
    return status == WF_BAD_SOURCE ? wf_fail(error, status, "%s is not a map that can be read", file) : status;
}
