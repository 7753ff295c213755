/* The formats that maps come in. A new one is a reader and a line in formats.c. */
#ifndef WF_IMPORT_FORMATS_H
#define WF_IMPORT_FORMATS_H

#include "data/store/map.h"

/* Why a map was refused or, if it was read, a warning or "". */
typedef struct wf_map_problem {
    uint32_t line, column;
    wf_error what;
} wf_map_problem;

/* The caller frees the map's bytes, even after a failure. */
typedef wf_status wf_map_reader(const wf_bytes *file, wf_map *map, wf_map_problem *problem);

wf_map_reader wf_read_png, wf_read_moving_ai;

typedef struct wf_map_format {
    const char *extension, *name;
    wf_map_reader *read; /* NULL if this version refuses it */
    bool ambiguous;      /* other files end like this too, so it is a map only if zones.csv says so */
} wf_map_format;

/* NULL if the file is no kind of map. */
const wf_map_format *wf_map_format_of(const char *file);

#define WF_MAP_EXTENSIONS ".png or .map" /* for messages */

#endif
