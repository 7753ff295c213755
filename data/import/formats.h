/* The formats that maps come in. A new one is a reader and a line in formats.c. */
#ifndef WF_IMPORT_FORMATS_H
#define WF_IMPORT_FORMATS_H

#include "tables/grid_map.h"

/* Why a map was refused or, if it was read, a warning or "". */
typedef struct wf_map_problem {
    uint32_t line, column;
    wf_error what;
} wf_map_problem;

/* Returns the problem's message, to be written. */
static inline wf_error *wf_problem_at(wf_map_problem *problem, uint32_t line, size_t column)
{
    problem->line = line;
    problem->column = (uint32_t)column;
    return &problem->what;
}

/* The caller frees the map's bytes, even after a failure. */
typedef wf_status wf_map_reader(const wf_bytes *file, wf_map *map, wf_map_problem *problem);

wf_map_reader wf_read_png, wf_read_moving_ai;

/* These add to a grid that has been read, in this order. */
wf_map_reader wf_read_walls, wf_read_terrain, wf_read_heights;

typedef enum wf_mesh_syntax { WF_SYNTAX_NONE, WF_SYNTAX_OBJ, WF_SYNTAX_JSON, WF_SYNTAX_DETOUR } wf_mesh_syntax;

/* One with neither a reader nor a syntax is Tiled's, whose maps name further files. */
typedef struct wf_map_format {
    const char *extension, *name;
    wf_map_reader *read;   /* of a grid */
    wf_mesh_syntax syntax; /* of a navmesh, unless its content shows another */
    bool ambiguous;        /* other files end like this too, so it is a map only if zones.csv or its content says so */
} wf_map_format;

/* NULL if the file is no kind of map. */
const wf_map_format *wf_map_format_of(const char *file);

/* The same, given the file's content, which tells Tiled's JSON from a navmesh's. */
const wf_map_format *wf_map_format_in(const char *file, const wf_bytes *content);

static inline bool wf_format_is_grid(const wf_map_format *format)
{
    return format->syntax == WF_SYNTAX_NONE;
}

static inline bool wf_format_is_tiled(const wf_map_format *format)
{
    return wf_format_is_grid(format) && !format->read;
}

#define WF_MAP_EXTENSIONS ".png, .map, .tmx, .tmj, .obj, .json, .bin, .navmesh or .bytes" /* for messages */

#endif
