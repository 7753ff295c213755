/* What the readers of the tables share. */
#ifndef WF_IMPORT_IMPORTER_H
#define WF_IMPORT_IMPORTER_H

#include <math.h>

#include "core/jobs.h"
#include "data/import/atlas.h"
#include "data/import/import.h"
#include "data/import/table.h"
#include "tables/rules.h"

/* A zone that the source names. Bad ones are listed too, so that rows which use them are not blamed for it. */
typedef struct wf_listed_zone {
    wf_zone_row row;
    uint32_t id;                                      /* in the blueprint; WF_NONE if it is left out */
    uint32_t map_file;                                /* in the atlas, or WF_NONE */
    const wf_ground *ground;                          /* NULL unless positions in it can be judged */
    wf_where where, overlay_wheres[WF_OVERLAY_COUNT]; /* its files are named */
    bool bad, is_graph, is_tiled;
    bool measurable; /* nothing that is wrong with its row moves its floor */
} wf_listed_zone;

#define WF_LEFT_OUT (WF_NONE - 1)

/* The names that a table has given. */
typedef struct wf_roll {
    wf_names names;  /* each row's index in the blueprint, or WF_LEFT_OUT */
    bool incomplete; /* not all of the table could be read, so a name that is not here may still be right */
} wf_roll;

typedef struct wf_importer {
    wf_folder folder;
    wf_findings findings;
    wf_source *source;
    uint32_t threads;
    wf_progress progress;
    wf_atlas atlas;
    WF_ARRAY(wf_listed_zone) zones;
    wf_names zone_names; /* of those */
    wf_names terrain_ids;
    WF_ARRAY(wf_link_def) connections; /* the links that maps provide, with only stems for names, or NULL */
    wf_roll rolls[WF_TABLE_COUNT];
    wf_rules rules;
    size_t hint_work; /* names compared so far for "did you mean" */
} wf_importer;

/* Each reads its table into the source. `file` is NULL if the folder has none. */
typedef void wf_table_reader(wf_importer *importer, const char *file);
wf_table_reader wf_import_terrains, wf_import_zones, wf_import_waypoints, wf_import_roads, wf_import_regions,
    wf_import_links, wf_import_places, wf_import_travellers;

/* Puts a name on its table's roll, unless it is NULL or already there. */
void wf_enrol(wf_importer *importer, wf_table_id table, const char *name, uint32_t index);

/* The index of a named row. Otherwise WF_NONE, and the verdict and problem to report. */
uint32_t wf_look_up(wf_importer *importer, wf_table_id table, const char *name, wf_gravity *verdict, wf_error *problem);

/* The same for a name in a cell of the row in hand, with the report made. */
uint32_t wf_look_up_in_row(wf_importer *importer, wf_table *table, uint32_t field, wf_table_id named, const char *name);

/* Reports each rule that the parsed row breaks. */
void wf_apply_rules(wf_importer *importer, wf_table *table, const wf_any_def *row);

/* Puts a listed zone that has its ground in the blueprint. */
void wf_admit_zone(wf_importer *importer, wf_listed_zone *zone);

/* For when every zone has been admitted that will be. */
void wf_close_zones(wf_importer *importer);

/* The listed zone that a cell names; NULL, with the row marked bad, if there is none. */
wf_listed_zone *wf_import_zone(wf_importer *importer, wf_table *table, uint32_t field);

/* Says why, if the zone's ground has no floor within its snap of the point. */
bool wf_is_near_floor(const wf_listed_zone *zone, wf_point at, wf_error *problem);

/* Reports the cells of a parsed row that do not fit its sort of zone. False if its recipe cannot be followed. */
bool wf_check_zone_columns(wf_table *table, wf_ground_kind_id kind, wf_zone_row *row);

/* Warns of the colours on a grid's floor that no terrain has. */
void wf_check_colours(wf_importer *importer, const wf_map *map, const char *picture);

/* Adds to `connections` for a zone that is in the blueprint. */
void wf_import_connections(wf_importer *importer, const wf_listed_zone *zone, const wf_mesh_extras *extras);

/* Looks up the zone of each site in the parsed row, and checks that the site is on or near the floor. */
void wf_import_sites(wf_importer *importer, wf_table *table, wf_any_def *row);

static inline double wf_site_distance(wf_point a, wf_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

/* Whether a search of so many names for a suggestion is still affordable. */
static inline bool wf_afford_hint(wf_importer *importer, size_t names)
{
    importer->hint_work += names;
    return importer->hint_work <= 20000000;
}

#endif
