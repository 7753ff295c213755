/* Worlds that are built only to be looked at: of a lone map, or of a source folder. */
#ifndef WF_TOOLS_MAP_FILE_H
#define WF_TOOLS_MAP_FILE_H

#include "tools/wayfare/cli.h"
#include "tools/wayfare/words.h"

/* By its name: a .map or a .png. */
bool wf_is_map_file(const char *file);

/* The name of its zone. */
wf_words wf_map_file_zone(const char *file);

/* Builds it in a temporary folder, which is gone by the time this returns. */
wf_status wf_map_file_open(const char *file, wf_world **world, wf_error *error);

bool wf_is_source_folder(const char *path);

/* Likewise, and leniently. The world keeps the warnings; nothing is printed unless the build fails. */
wf_status wf_source_folder_open(const char *source, wf_world **world, wf_error *error);

#endif
