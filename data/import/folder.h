/* The source folder: what is in it, and reading its files without ever leaving it. */
#ifndef WF_IMPORT_FOLDER_H
#define WF_IMPORT_FOLDER_H

#include <limits.h>

#include "core/arena.h"
#include "core/array.h"
#include "core/suggest.h"
#include "wayfare.h"

enum { WF_MAX_SOURCE_FILE_BYTES = 512 << 20 };

typedef struct wf_folder {
    char root[PATH_MAX];
    WF_ARRAY(const char *) entries; /* sorted; hidden ones are left out */
    wf_arena text;
    const char *encoding; /* as in wf_build_options */
} wf_folder;

/* Free it even after a failure. */
wf_status wf_folder_open(wf_folder *folder, const char *path, wf_error *error);

/* Reads a whole file into empty `bytes`: WF_OK, WF_IO_ERROR or WF_NO_MEMORY. Safe in many threads at once. */
wf_status wf_folder_read(const wf_folder *folder, const char *file, wf_bytes *bytes, wf_error *error);

/* The same for a tileset or template, which may also lie anywhere in the folder that holds the source folder. */
wf_status wf_folder_read_nearby(const wf_folder *folder, const char *file, wf_bytes *bytes, wf_error *error);

/* "Did you mean", from the files beside a missing one. */
wf_hint wf_folder_hint(const wf_folder *folder, const char *file);

void wf_folder_free(wf_folder *folder);

/* With its dot; the empty end of the name if it has none. */
const char *wf_file_extension(const char *file);

#endif
