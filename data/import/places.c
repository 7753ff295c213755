/* places.csv, and then the points of Tiled maps. */
#include "data/import/importer.h"
#include "data/import/tiled/marks.h"

static const wf_table_def place_table = {.schema = &wf_schemas[WF_PLACES]};

static void read_places(wf_importer *importer, const char *file)
{
    wf_blueprint *blueprint = &importer->source->blueprint;
    wf_table table;
    wf_table_open(&table, &place_table, &importer->folder, file, &importer->findings);
    while (wf_table_next(&table)) {
        wf_any_def row;
        wf_table_parse(&table, &row, &blueprint->text);
        wf_import_sites(importer, &table, &row);
        wf_enrol(importer, WF_PLACES, row.name, table.bad ? WF_LEFT_OUT : (uint32_t)blueprint->places.count);
        if (!table.bad)
            wf_had_memory(&importer->findings, wf_array_push(&blueprint->places, row.place));
    }
    importer->rolls[WF_PLACES].incomplete = table.incomplete;
    wf_table_close(&table);
}

void wf_import_places(wf_importer *importer, const char *file)
{
    if (file)
        read_places(importer, file);
    wf_import_points(importer);
}
