/* Level geometry made ready for baking: triangles that can be found by place, and the tiles that cover them. */
#ifndef WF_DATA_IMPORT_BAKE_LEVEL_H
#define WF_DATA_IMPORT_BAKE_LEVEL_H

#include "data/import/bake/scale.h"
#include "data/import/bake/shapes.h"

#define WF_BAKE_MAX_TILES 65536U

typedef struct wf_level {
    wf_bake_scale scale;
    uint32_t up;
    const wf_point *vertices; /* borrowed */
    uint32_t triangle_count;
    uint32_t *triangles; /* three vertices each */
    uint8_t *areas;      /* Recast's name for each triangle's terrain; 0 where it cannot be walked on */
    uint8_t terrain_of_area[WF_RECAST_MOST_AREAS + 1];
    wf_bins bins;
    double first_column, first_row; /* the first tile's corner, in whole cells */
    uint32_t tile_columns, tile_rows;
} wf_level;

/* Free the level either way. `warning` is set only if there is cause. */
wf_status wf_level_prepare(const wf_bake_def *def, wf_level *level, wf_error *warning, wf_error *error);
void wf_level_free(wf_level *level);

static inline wf_triangle wf_level_triangle(const wf_level *level, uint32_t triangle)
{
    return wf_triangle_of(level->vertices, &level->triangles[(size_t)triangle * 3]);
}

/* Moves a point to the nearest walkable surface over or under it. False if none is within `reach`. */
bool wf_level_settle(const wf_level *level, wf_point *at, double reach);

#endif
