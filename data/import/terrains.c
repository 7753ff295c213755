/* terrains.csv, and the colours that it fails to name. */
#include "data/import/importer.h"
#include "tables/little.h"

static const wf_table_def terrain_table = {.schema = &wf_schemas[WF_TERRAINS]};

typedef struct used_id {
    int64_t id;
    uint32_t line;
} used_id;

static void check_id(wf_table *table, used_id *used, size_t *count, int64_t id)
{
    const uint32_t field = wf_schema_find(terrain_table.schema, "id");
    if (!wf_table_has(table, field))
        return;
    for (size_t i = 0; i < *count; i++)
        if (used[i].id == id) {
            wf_table_report(table, WF_BAD_ROW, field, "the id %s is already used on line %u",
                            wf_table_text(table, field), used[i].line);
            return;
        }
    used[(*count)++] = (used_id){id, table->line};
}

void wf_import_terrains(wf_importer *importer, const char *file)
{
    if (!file)
        return;
    wf_blueprint *blueprint = &importer->source->blueprint;
    used_id used[WF_MAX_TERRAINS]; /* the table ends at that many rows */
    size_t used_count = 0;
    wf_table table;
    wf_table_open(&table, &terrain_table, &importer->folder, file, &importer->findings);
    while (wf_table_next(&table)) {
        wf_any_def row;
        wf_table_parse(&table, &row, &blueprint->text);
        check_id(&table, used, &used_count, row.terrain.id);
        wf_enrol(importer, WF_TERRAINS, row.name, table.bad ? WF_LEFT_OUT : (uint32_t)blueprint->terrains.count);
        if (!table.bad)
            wf_had_memory(table.findings, wf_array_push(&blueprint->terrains, row.terrain) &&
                                              wf_names_add(&importer->terrain_ids, row.name, (uint32_t)row.terrain.id));
    }
    importer->rolls[WF_TERRAINS].incomplete = table.incomplete;
    wf_table_close(&table);
}

static void warn_of_colour(wf_importer *importer, const char *picture, uint32_t colour, uint32_t x, uint32_t y)
{
    wf_error grey = {0};
    if (colour == (colour & 0xFF) * 0x010101)
        wf_error_set(&grey, " or %u", colour & 0xFF);
    wf_report(&importer->findings, WF_REMARK, wf_whole_file(picture),
              "terrains.csv has no id #%06X%s, the colour of pixel (%u, %u), so it weighs 1", colour, grey.message, x,
              y);
}

void wf_check_colours(wf_importer *importer, const wf_map *map, const char *picture)
{
    enum { MOST_TOLD = 10 };
    const wf_grid_parts parts = wf_map_grid_parts(map);
    bool met[WF_GRID_MAX_TERRAINS] = {false};
    uint32_t unnamed = 0;
    const uint8_t *cell = parts.terrain;
    for (uint32_t y = 0; y < parts.height; y++)
        for (uint32_t x = 0; x < parts.width; x++, cell++) {
            if (met[*cell] || !wf_grid_parts_has_floor(&parts, x, y))
                continue;
            met[*cell] = true;
            const uint32_t colour = wf_read_u32(parts.colours + (size_t)4 * *cell);
            if (colour != WF_NO_COLOUR && !wf_terrain_of_colour(&importer->source->blueprint.terrains, colour) &&
                unnamed++ < MOST_TOLD)
                warn_of_colour(importer, picture, colour, x, y);
        }
    if (unnamed > MOST_TOLD)
        wf_report(&importer->findings, WF_REMARK, wf_whole_file(picture),
                  "terrains.csv lacks %u of its colours in all; was it painted with anti-aliasing?", unnamed);
}
