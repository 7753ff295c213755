/* roads.csv */
#include "data/import/importer.h"

static const wf_table_def road_table = {.schema = &wf_schemas[WF_ROADS]};

static uint32_t find_waypoint(wf_importer *self, wf_table *table, uint32_t field)
{
    return wf_table_has(table, field) ? wf_look_up_in_row(self, table, field, WF_WAYPOINTS, wf_table_text(table, field))
                                      : WF_NONE;
}

void wf_import_roads(wf_importer *importer, const char *file)
{
    if (!file)
        return;
    wf_blueprint *blueprint = &importer->source->blueprint;
    const uint32_t from = wf_schema_find(road_table.schema, "from_waypoint"),
                   to = wf_schema_find(road_table.schema, "to_waypoint");
    wf_table table;
    wf_table_open(&table, &road_table, &importer->folder, file, &importer->findings);
    while (wf_table_next(&table)) {
        wf_any_def row;
        wf_error problem;
        wf_table_parse(&table, &row, &blueprint->text);
        row.road.from = find_waypoint(importer, &table, from);
        row.road.to = find_waypoint(importer, &table, to);
        if (row.road.from != WF_NONE && row.road.to != WF_NONE && !wf_road_is_sound(blueprint, &row.road, &problem))
            wf_table_report(&table, WF_BAD_ROW, to, "%s", problem.message);
        if (!table.bad)
            wf_had_memory(&importer->findings, wf_array_push(&blueprint->roads, row.road));
    }
    wf_table_close(&table);
}
