/* terrains.csv */
#include "data/import/importer.h"
#include "navmesh/mesh.h"

static const wf_table_def terrain_table = {.schema = &wf_schemas[WF_TERRAINS]};

void wf_import_terrains(wf_importer *importer, const char *file)
{
    if (!file)
        return;
    wf_blueprint *blueprint = &importer->source->blueprint;
    const uint32_t id = wf_schema_find(terrain_table.schema, "id");
    uint32_t lines[WF_TERRAIN_IDS] = {0};
    wf_table table;
    wf_table_open(&table, &terrain_table, &importer->folder, file, &importer->findings);
    while (wf_table_next(&table)) {
        wf_any_def row;
        wf_table_parse(&table, &row, &blueprint->text);
        if (wf_table_has(&table, id) && lines[row.terrain.id])
            wf_table_report(&table, WF_BAD_ROW, id, "the id %d is already used on line %u", (int)row.terrain.id,
                            lines[row.terrain.id]);
        else if (wf_table_has(&table, id))
            lines[row.terrain.id] = table.line;
        if (!table.bad)
            wf_had_memory(table.findings, wf_array_push(&blueprint->terrains, row.terrain) &&
                                              wf_names_add(&importer->terrain_ids, row.name, (uint32_t)row.terrain.id));
    }
    wf_table_close(&table);
}
