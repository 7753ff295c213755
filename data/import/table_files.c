#include "data/import/table_files.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "data/import/table_sheet.h"
#include "data/import/unicode.h"
#include "tables/schema.h"

static const char *const READ_ENDINGS[] = {".csv", ".tsv", ".xlsx", NULL};
static const char *const UNREAD_ENDINGS[] = {".xls",     ".xlsm",    ".xlsb",     ".ods",       ".numbers", ".csv.txt",
                                             ".csv.csv", ".tsv.txt", ".json.txt", ".json.json", NULL};

/* In any case, since the folder may come from a system that does not mind. */
static bool is_stem_with(const char *entry, const char *stem, const char *const *endings)
{
    for (; strncasecmp(entry, stem, strlen(stem)) == 0 && *endings; endings++)
        if (strcasecmp(entry + strlen(stem), *endings) == 0)
            return true;
    return false;
}

static bool is_named_for_a_table(const char *entry)
{
    for (wf_table_id table = 0; table < WF_TRAVELLERS; table++)
        if (is_stem_with(entry, wf_schemas[table].name, READ_ENDINGS))
            return true;
    return false;
}

static void list_sheet(wf_table_files *files, const char *entry, const char *name)
{
    char file[NAME_MAX + 128];
    (void)snprintf(file, sizeof file, "%s[%.120s]", entry, name);
    wf_text_mend(file);
    const wf_listed_sheet sheet = {wf_arena_text(files->text, name, strlen(name)),
                                   wf_arena_text(files->text, file, strlen(file))};
    wf_had_memory(files->findings, sheet.name && sheet.file && wf_array_push(&files->sheets, sheet));
}

static void survey_workbook(wf_table_files *files, const char *entry, bool needed)
{
    wf_bytes bytes = {0};
    wf_workbook workbook = {0};
    wf_error problem;
    wf_status status = wf_folder_read(files->folder, entry, &bytes, &problem);
    if (status == WF_OK)
        status = wf_workbook_open(&workbook, &bytes, &problem);
    for (size_t i = 0; status == WF_OK && i < workbook.sheets.count; i++)
        list_sheet(files, entry, workbook.sheets.items[i].name);
    if (wf_had_memory(files->findings, status != WF_NO_MEMORY) && status != WF_OK && !is_named_for_a_table(entry)) {
        wf_report(files->findings, needed ? WF_FATAL : WF_REMARK, wf_whole_file(entry), "%s%s",
                  needed ? "" : "the file is ignored: ", problem.message);
        files->has_unread_workbook |= needed;
    }
    wf_workbook_free(&workbook);
    wf_array_free(&bytes);
}

void wf_table_files_survey(wf_table_files *files)
{
    const wf_folder *folder = files->folder;
    bool has_tables = false;
    for (size_t i = 0; i < folder->entries.count; i++)
        has_tables |= is_named_for_a_table(folder->entries.items[i]);
    for (size_t i = 0; i < folder->entries.count; i++) {
        const char *entry = folder->entries.items[i];
        /* Excel keeps a "~$" file beside a workbook that is open. */
        if (strcasecmp(wf_file_extension(entry), ".xlsx") == 0 && strncmp(entry, "~$", 2) != 0)
            survey_workbook(files, entry, !has_tables);
    }
}

static const char *keep_first(const wf_table_files *files, const char *found, const char *file)
{
    if (found)
        wf_report(files->findings, WF_FATAL, wf_whole_file(file), "the folder also has %s; keep only one",
                  wf_quote(found).text);
    return found ? found : file;
}

/* A file of the table's own comes first, since it may have been exported from the workbook beside it. */
static const char *find_sheet(const wf_table_files *files, const char *stem, const char *own_file)
{
    const char *found = NULL;
    for (size_t i = 0; i < files->sheets.count; i++) {
        const wf_listed_sheet *sheet = &files->sheets.items[i];
        if (!wf_sheet_is_called(sheet->name, stem))
            continue;
        if (!own_file)
            found = keep_first(files, found, sheet->file);
        else if (strncmp(sheet->file, own_file, strlen(own_file)) != 0)
            wf_report(files->findings, WF_REMARK, wf_whole_file(sheet->file),
                      "the sheet is ignored, since the folder has %s", wf_quote(own_file).text);
    }
    return own_file ? own_file : found;
}

static bool resembles(const char *given, const char *name)
{
    wf_suggester suggester;
    wf_suggest_begin(&suggester, name);
    wf_suggest_offer(&suggester, given);
    return suggester.best != NULL;
}

/* To go on without the regions might open a gate. */
static void report_slip(const wf_table_files *files, const char *file, const char *what, const char *name, bool grave)
{
    if (grave)
        wf_report(files->findings, WF_FATAL, wf_whole_file(file),
                  "the name looks misspelt; call the %s %s, or something unlike that", what, name);
    else
        wf_report(files->findings, WF_REMARK, wf_whole_file(file), "the %s is ignored%s", what,
                  wf_suggest_hint(&(wf_suggester){.best = name}).text);
}

static bool report_stand_ins(const wf_table_files *files, const char *name, const char *stem, bool is_table)
{
    const bool gates = strcmp(stem, "regions") == 0;
    bool sure = false;
    for (size_t i = 0; i < files->folder->entries.count; i++) {
        const char *entry = files->folder->entries.items[i], *ending = wf_file_extension(entry);
        const bool readable = is_table && is_stem_with(ending, "", READ_ENDINGS);
        char proper[64];
        (void)snprintf(proper, sizeof proper, "%s%s", stem, readable ? ending : wf_file_extension(name));
        if (is_stem_with(entry, stem, UNREAD_ENDINGS) || is_stem_with(entry, stem, READ_ENDINGS)) {
            wf_report(files->findings, WF_FATAL, wf_whole_file(entry), "this kind of file is not read; save it as %s%s",
                      name, is_table ? ", or as .xlsx" : "");
            sure = true;
        } else if (resembles(entry, proper) && strncmp(entry, "~$", 2) != 0) {
            report_slip(files, entry, "file", proper, gates && readable);
        }
    }
    for (size_t i = 0; is_table && i < files->sheets.count; i++)
        if (resembles(wf_fold_title(files->sheets.items[i].name).text, stem))
            report_slip(files, files->sheets.items[i].file, "sheet", stem, gates);
    return sure;
}

const char *wf_table_files_find(const wf_table_files *files, const char *name, bool *meant)
{
    char stem[32];
    (void)snprintf(stem, sizeof stem, "%.*s", (int)(wf_file_extension(name) - name), name);
    const bool is_table = is_named_for_a_table(name);
    const char *found = NULL;
    for (size_t i = 0; i < files->folder->entries.count; i++) {
        const char *entry = files->folder->entries.items[i];
        if (is_table ? is_stem_with(entry, stem, READ_ENDINGS) : strcasecmp(entry, name) == 0)
            found = keep_first(files, found, entry);
    }
    if (is_table)
        found = find_sheet(files, stem, found);
    *meant = !found && (report_stand_ins(files, name, stem, is_table) || files->has_unread_workbook);
    return found;
}
