/* Which columns of zones.csv fit which zones. */
#include <string.h>

#include "core/text.h"
#include "data/import/importer.h"

typedef enum zone_sort {
    FLAT = 1,
    RELIEF = 2,
    FINISHED = 4,
    BAKED = 8,
    GRAPH = 16,
    GRID = FLAT | RELIEF,
    NAVMESH = FINISHED | BAKED
} zone_sort;

/* A column that is not listed fits every zone. */
static const struct {
    const char *name;
    zone_sort fits;
} columns[] = {
    {"up", NAVMESH},         {"mirror_x", NAVMESH},    {"bake", NAVMESH},     {"baked_radius", FINISHED},
    {"agent_radius", BAKED}, {"agent_height", BAKED},  {"agent_step", BAKED}, {"agent_slope", BAKED},
    {"jump_down", BAKED},    {"bake_cell", BAKED},     {"walls", GRID},       {"origin_x", GRID},
    {"origin_y", GRID},      {"diagonal", GRID},       {"cell_size", GRID},   {"terrain", GRID},
    {"heights", GRID},       {"height_scale", RELIEF}, {"step_up", RELIEF},   {"step_down", RELIEF},
};

static const char *why_unfit(zone_sort sort, zone_sort fits)
{
    if (sort == GRAPH)
        return "the column is for zones with a map, and this one has no file";
    if (fits == RELIEF && sort == FLAT)
        return "the column is for grids with \"heights\", and this zone has none";
    if (fits & GRID)
        return "the column is for grids, and this zone is a navmesh";
    if (sort & GRID)
        return "the column is for navmeshes, and this zone is a grid";
    return sort == BAKED ? "a baked zone's baked_radius is its agent_radius, so leave this empty"
                         : "the column is for level geometry, and this zone's \"bake\" is not yes";
}

/* A table with several sorts of zone may well have "no", 0 or a scale of 1 where a column does not apply. */
static bool says_nothing(const wf_field *field, const wf_zone_row *row)
{
    return (strcmp(field->fallback, "0") == 0 || strcmp(field->fallback, "1") == 0) && wf_field_is_default(field, row);
}

static bool is_recipe_read(const wf_table *table)
{
    return table->unread >> table->def->schema->stored_count == 0;
}

bool wf_check_zone_columns(wf_table *table, wf_ground_kind_id kind, wf_zone_row *row)
{
    const wf_schema *schema = table->def->schema;
    const uint32_t up = wf_schema_find(schema, "up");
    zone_sort sort = kind == WF_KIND_GRID ? GRID : kind == WF_KIND_GRAPH ? GRAPH : row->recipe.bake ? BAKED : FINISHED;
    if (kind == WF_KIND_GRID && wf_table_has(table, wf_schema_find(schema, "heights")))
        sort = *row->recipe.overlays[WF_OVERLAY_HEIGHTS] ? RELIEF : FLAT;
    if (kind == WF_KIND_NAVMESH && !wf_table_has(table, wf_schema_find(schema, "bake")))
        sort = NAVMESH;
    for (size_t i = 0; i < WF_COUNT_OF(columns); i++) {
        uint32_t field = wf_schema_find(schema, columns[i].name);
        if (!(columns[i].fits & sort) && wf_table_has(table, field) && *wf_table_text(table, field) &&
            !says_nothing(&schema->fields[field], row))
            wf_table_report(table, WF_BAD_ROW, field, "%s", why_unfit(sort, columns[i].fits));
    }
    if (wf_table_has(table, up) && wf_axis_named(row->recipe.up) == WF_NONE)
        wf_table_report(table, WF_BAD_ROW, up, "%s is not an axis: write x, y or z", wf_quote(row->recipe.up).text);
    if (sort == BAKED)
        row->def.settings.baked_radius = row->recipe.agent_radius;
    return is_recipe_read(table);
}
