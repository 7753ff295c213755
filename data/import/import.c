#include "data/import/import.h"

#include <locale.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "data/import/importer.h"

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

/* In any case, since the folder may come from a system that does not mind. */
static const char *find_file(wf_importer *self, const char *name)
{
    const char *found = NULL;
    for (size_t i = 0; i < self->folder.entries.count; i++) {
        const char *entry = self->folder.entries.items[i];
        if (strcasecmp(entry, name) != 0)
            continue;
        if (found)
            wf_report(&self->findings, WF_FATAL, wf_whole_file(entry), "the folder also has %s; keep only one",
                      wf_quote(found).text);
        else
            found = entry;
    }
    return found;
}

static bool is_other_format(const char *entry, const char *name)
{
    static const char *const endings[] = {".tsv",     ".xlsx",    ".xls",      ".ods",
                                          ".csv.txt", ".csv.csv", ".json.txt", ".json.json"};
    size_t stem = (size_t)(wf_file_extension(name) - name);
    for (size_t i = 0; strncasecmp(entry, name, stem) == 0 && i < WF_COUNT_OF(endings); i++)
        if (strcasecmp(entry + stem, endings[i]) == 0)
            return true;
    return false;
}

/* Reports files that were probably meant to be the missing one. True if one surely was. */
static bool report_stand_ins(wf_importer *self, const char *name)
{
    bool sure = false;
    for (size_t i = 0; i < self->folder.entries.count; i++) {
        const char *entry = self->folder.entries.items[i];
        wf_suggester suggester;
        wf_suggest_begin(&suggester, name);
        wf_suggest_offer(&suggester, entry);
        if (is_other_format(entry, name)) {
            wf_report(&self->findings, WF_FATAL, wf_whole_file(entry),
                      "this kind of file is not supported by this version; save it as %s", name);
            sure = true;
        } else if (suggester.best && strcmp(name, "regions.csv") == 0 &&
                   strcasecmp(wf_file_extension(entry), ".csv") == 0) {
            /* To go on without it might open a gate. */
            wf_report(&self->findings, WF_FATAL, wf_whole_file(entry),
                      "the name looks misspelt; call the file %s, or something unlike that", name);
        } else if (suggester.best) {
            wf_report(&self->findings, WF_REMARK, wf_whole_file(entry), "the file is ignored%s",
                      wf_suggest_hint(&(wf_suggester){.best = name}).text);
        }
    }
    return sure;
}

static void read_files(wf_importer *self)
{
    for (size_t i = 0; i < WF_COUNT_OF(source_files) && !self->findings.out_of_memory; i++) {
        const struct source_file *known = &source_files[i];
        const char *file = find_file(self, known->name);
        if (!file && report_stand_ins(self, known->name) && known->read == wf_import_zones)
            self->rolls[WF_ZONES].incomplete = true;
        known->read(self, file);
    }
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
    wf_importer self = {.findings.lenient = options->lenient,
                        .source = source,
                        .threads = options->threads,
                        .progress = {options->on_progress, options->context}};
    wf_status status = wf_folder_open(&self.folder, folder, error);
    if (status == WF_OK)
        status = read_in_c_locale(&self, error);
    if (status == WF_OK)
        status = wf_findings_deliver(&self.findings, folder, options->on_diagnostic, options->context, error);
    if (status == WF_OK && !wf_findings_keep(&self.findings, &source->blueprint))
        status = wf_fail_memory(error);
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
