/* What the readers of the tables share. */
#ifndef WF_IMPORT_IMPORTER_H
#define WF_IMPORT_IMPORTER_H

#include <math.h>

#include "core/jobs.h"
#include "data/import/import.h"
#include "data/import/mesh/read.h"
#include "data/import/table.h"

/* A zone that the source names. Bad ones are listed too, so that rows which use them are not blamed for it. */
typedef struct wf_listed_zone {
    wf_zone_def def;
    uint32_t id;             /* in the blueprint; WF_NONE if it is left out */
    uint32_t map_file;       /* in the atlas, or WF_NONE */
    const wf_ground *ground; /* NULL unless positions in it can be judged */
    wf_where where;          /* its file is named */
    bool bad;
    bool measurable; /* nothing that is wrong with its row moves its floor */
} wf_listed_zone;

typedef struct wf_importer {
    wf_folder folder;
    wf_findings findings;
    wf_source *source;
    uint32_t threads;
    wf_progress progress;
    WF_ARRAY(wf_listed_zone) zones;
    wf_names zone_names, terrain_ids;
    WF_ARRAY(wf_link_def) connections; /* the links that maps provide, still without names */
    bool zones_incomplete;             /* so a name that is not listed may still be right */
    size_t hint_work;                  /* names compared so far for "did you mean" */
} wf_importer;

/* Each reads its table into the source. `file` is NULL if the folder has none. */
typedef void wf_table_reader(wf_importer *importer, const char *file);
wf_table_reader wf_import_terrains, wf_import_zones, wf_import_links, wf_import_places;

/* Reports the cells of a parsed row that do not fit its sort of zone. False if its recipe cannot be followed. */
bool wf_check_zone_columns(wf_table *table, wf_ground_kind_id kind, wf_zone_row *row);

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
