/* All that a world's tables hold, whether they were read from a source folder or from a world file. */
#ifndef WF_TABLES_SOURCE_H
#define WF_TABLES_SOURCE_H

#include "tables/grid_map.h"

/* How a zone's file becomes its map. The world file keeps the result, and not this. */
typedef struct wf_recipe {
    const char *up;
    const char *overlays[WF_OVERLAY_COUNT]; /* paths, or "" */
    bool mirror_x, bake;
    double agent_radius, agent_height, agent_step, agent_slope, jump_down, bake_cell;
} wf_recipe;

/* A graph's `def.map` is WF_NONE. */
typedef struct wf_zone_row {
    wf_zone_def def;
    wf_grid_settings grid;
    wf_recipe recipe;
} wf_zone_row;

typedef struct wf_traveller_row {
    const char *name, *definition; /* as JSON */
    wf_citation cited;
} wf_traveller_row;

/* What a listing needs and the planner does not keep, in the order of the built world's rows. */
typedef struct wf_as_written {
    const wf_grid_settings *grids; /* by zone */
    const wf_digest *maps;
    const wf_traveller_row *travellers;
} wf_as_written;

/* A zeroed one is empty and ready. A coordinate that is not given is NaN in it. */
typedef struct wf_source {
    wf_blueprint blueprint;
    wf_maps maps;
    WF_ARRAY(wf_zone_row) zones; /* in step with the blueprint's */
    WF_ARRAY(wf_traveller_row) travellers;
} wf_source;

void wf_source_free(wf_source *source);

#endif
