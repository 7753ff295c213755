#include "data/import/import.h"

#include <locale.h>

#include "data/import/encoding.h"
#include "data/import/importer.h"
#include "data/import/spellings.h"
#include "data/import/table_files.h"

/* In the order of reading. */
static const struct source_file {
    const char *name;
    wf_table_reader *read;
} source_files[] = {
    {"terrains.csv", wf_import_terrains},                                         /* meshes may name them */
    {"zones.csv", wf_import_zones},       {"waypoints.csv", wf_import_waypoints}, /* graphs are made of them */
    {"roads.csv", wf_import_roads},       {"regions.csv", wf_import_regions},        {"links.csv", wf_import_links},
    {"places.csv", wf_import_places},     {"travellers.json", wf_import_travellers},
};

static void read_files(wf_importer *self)
{
    wf_table_files files = {
        .folder = &self->folder, .findings = &self->findings, .text = &self->source->blueprint.text};
    wf_table_files_survey(&files);
    for (size_t i = 0; i < WF_COUNT_OF(source_files) && !self->findings.out_of_memory; i++) {
        const struct source_file *known = &source_files[i];
        bool meant = false;
        const char *file = wf_table_files_find(&files, known->name, &meant);
        if (meant && known->read == wf_import_zones)
            self->rolls[WF_ZONES].incomplete = true;
        known->read(self, file);
    }
    wf_array_free(&files.sheets);
    wf_check_spellings(&self->source->blueprint, &self->findings);
}

/* A host program's locale must not decide what "1.5" means. */
static wf_status read_in_c_locale(wf_importer *self, wf_error *error)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return wf_fail_memory(error);
    locale_t before = uselocale(plain);
    read_files(self);
    uselocale(before);
    freelocale(plain);
    return WF_OK;
}

wf_status wf_import(const char *folder, const wf_build_options *options, wf_source *source, wf_error *error)
{
    WF_TRY(wf_encoding_check(options->encoding, error));
    wf_importer self = {.findings.lenient = options->lenient,
                        .source = source,
                        .threads = options->threads,
                        .progress = {options->on_progress, options->context}};
    wf_status status = wf_folder_open(&self.folder, folder, error);
    self.folder.encoding = options->encoding;
    if (status == WF_OK)
        status = read_in_c_locale(&self, error);
    if (status == WF_OK)
        status = wf_findings_deliver(&self.findings, folder, options->on_diagnostic, options->context, error);
    if (status == WF_OK && !wf_findings_keep(&self.findings, &source->blueprint))
        status = wf_fail_memory(error);
    wf_atlas_free(&self.atlas);
    wf_array_free(&self.zones);
    wf_array_free(&self.connections);
    wf_names_free(&self.terrain_ids);
    for (size_t i = 0; i < WF_TABLE_COUNT; i++)
        wf_names_free(&self.rolls[i].names);
    wf_names_free(&self.zone_names);
    wf_rules_free(&self.rules);
    wf_findings_free(&self.findings);
    wf_folder_free(&self.folder);
    return status;
}
