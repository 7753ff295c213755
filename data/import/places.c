/* places.csv */
#include "data/import/importer.h"

static const char *const reserved[] = {NULL};
static const wf_table_def place_table = {&wf_schemas[WF_PLACES], reserved, false};

void wf_import_places(wf_importer *importer, const char *file)
{
    if (!file)
        return;
    wf_blueprint *blueprint = &importer->source->blueprint;
    wf_table table;
    wf_table_open(&table, &place_table, &importer->folder, file, &importer->findings);
    while (wf_table_next(&table)) {
        wf_any_def row;
        wf_table_parse(&table, &row, &blueprint->text);
        wf_import_sites(importer, &table, &row);
        if (!table.bad)
            wf_had_memory(&importer->findings, wf_array_push(&blueprint->places, row.place));
    }
    wf_table_close(&table);
}
