/* Warps and named points become rows of the world. */
#ifndef WF_IMPORT_TILED_MARKS_H
#define WF_IMPORT_TILED_MARKS_H

#include "data/import/importer.h"

/* Adds to `connections`. Every zone and region must be known. */
void wf_import_warps(wf_importer *importer);

/* Adds to the places, under names that those of the table leave free. */
void wf_import_points(wf_importer *importer);

/* NULL unless the zone is in the blueprint, and is a Tiled map. */
static inline const wf_map_file *wf_tiled_file_of(const wf_importer *importer, const wf_listed_zone *zone)
{
    return zone->id != WF_NONE && zone->is_tiled ? &importer->atlas.files.items[zone->map_file] : NULL;
}

/* From a grid's tiles, as Tiled counts them, to the zone's coordinates. */
wf_point wf_tile_position(const wf_importer *importer, const wf_listed_zone *zone, double x, double y);

static inline wf_point wf_mark_position(const wf_importer *importer, const wf_listed_zone *zone,
                                        const wf_tiled_mark *mark)
{
    return wf_tile_position(importer, zone, floor(((double)mark->min_x + mark->max_x) / 2),
                            floor(((double)mark->min_y + mark->max_y) / 2));
}

/* Sets a column of text, trimmed unless it is data. `problem` does not name the column. */
bool wf_set_from_mark(wf_importer *importer, wf_table_id table, const char *column, const char *text, wf_any_def *row,
                      wf_error *problem);

#endif
