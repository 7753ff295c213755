#include <stdio.h>
#include <zip.h>

#include "core/error.h"
#include "core/names.h"
#include "core/text.h"
#include "data/import/xlsx/parts.h"

/* Real sheets shrink about tenfold. */
enum { FREE_BYTES = 16 << 20, MOST_RATIO = 200, MOST_UNPACKED = 512 << 20, MOST_SHEETS = 4096, LONGEST_PART = 1024 };

static wf_status unpack(wf_workbook *workbook, const char *part, wf_bytes *bytes, wf_error *error)
{
    zip_stat_t about;
    if (zip_stat(workbook->zip, part, ZIP_FL_NOCASE, &about) != 0)
        return wf_fail(error, WF_BAD_SOURCE, "this is not a whole .xlsx workbook: it lacks %s", wf_quote(part).text);
    if (about.size > workbook->allowance)
        return wf_fail(error, WF_BAD_SOURCE,
                       "the workbook unpacks to more than the limit of %d MiB plus %d times its size, or of %d MiB",
                       FREE_BYTES >> 20, MOST_RATIO, MOST_UNPACKED >> 20);
    workbook->allowance -= about.size;
    if (!wf_array_reserve(bytes, about.size + 1))
        return wf_fail_memory(error);
    zip_file_t *file = zip_fopen_index(workbook->zip, about.index, 0);
    /* Asking for one byte more shows a size that lies, and has the checksum tested. */
    const bool whole = file && zip_fread(file, bytes->items, about.size + 1) == (zip_int64_t)about.size &&
                       zip_fread(file, bytes->items + about.size, 1) == 0;
    if (file)
        zip_fclose(file);
    bytes->count = about.size;
    return whole ? WF_OK
                 : wf_fail(error, WF_BAD_SOURCE, "the workbook is damaged: %s cannot be unpacked", wf_quote(part).text);
}

wf_status wf_xlsx_read_part(wf_workbook *workbook, const char *part, const wf_xml_reader *reader, wf_error *error)
{
    wf_bytes bytes = {0};
    wf_error cause;
    wf_status status = unpack(workbook, part, &bytes, error);
    if (status == WF_OK && (status = wf_xml_read(bytes.items, bytes.count, reader, NULL, &cause)) != WF_OK)
        wf_error_set(error, "in the workbook's %s, %s", wf_quote(part).text, cause.message);
    wf_array_free(&bytes);
    return status;
}

/* Parts are found through lists of relationships, each relative to the folder of the part that owns it. */
typedef struct part_finder {
    wf_workbook *workbook;
    const char *owner, *main_part;
    wf_names ids;
    WF_ARRAY(const char *) sheet_parts; /* by the numbers in `ids` */
} part_finder;

static int folder_length(const char *part)
{
    const char *slash = strrchr(part, '/');
    return slash ? (int)(slash + 1 - part) : 0;
}

/* Works out each "./" and "../" in place. At the package's root "../" stays there, as in any URI. */
static void resolve_dot_segments(char *path)
{
    size_t kept = 0;
    for (const char *next = path; *next;) {
        size_t length = strcspn(next, "/");
        length += next[length] == '/';
        if (strncmp(next, "../", 3) == 0) {
            kept -= kept > 0;
            while (kept > 0 && path[kept - 1] != '/')
                kept--;
        } else if (strncmp(next, "./", 2) != 0) {
            memmove(path + kept, next, length);
            kept += length;
        }
        next += length;
    }
    path[kept] = '\0';
}

static wf_status take_relationship(void *context, const wf_xml_element *element, wf_error *error)
{
    part_finder *self = context;
    wf_workbook *workbook = self->workbook;
    const char *id = wf_xml_attribute(element, "Id"), *type = wf_xml_attribute(element, "Type");
    const char *target = wf_xml_attribute(element, "Target");
    if (!id || !type || !target)
        return WF_OK;
    char path[LONGEST_PART];
    (void)snprintf(path, sizeof path, "%.*s%s", *target == '/' ? 0 : folder_length(self->owner), self->owner,
                   target + (*target == '/'));
    resolve_dot_segments(path);
    const char *part = wf_arena_text(&workbook->text, path, strlen(path));
    id = wf_arena_text(&workbook->text, id, strlen(id));
    type += folder_length(type);
    if (strcmp(type, "officeDocument") == 0)
        self->main_part = part;
    else if (strcmp(type, "sharedStrings") == 0)
        workbook->strings_part = part;
    else if (strcmp(type, "styles") == 0)
        workbook->styles_part = part;
    else if (id && strcmp(type, "worksheet") == 0 && wf_names_find(&self->ids, id) == WF_NONE &&
             !(wf_array_push(&self->sheet_parts, part) &&
               wf_names_add(&self->ids, id, (uint32_t)self->sheet_parts.count - 1)))
        return wf_fail_memory(error);
    return part && id ? WF_OK : wf_fail_memory(error);
}

static wf_status read_relationships(part_finder *self, const char *owner, wf_error *error)
{
    char list[2 * LONGEST_PART];
    (void)snprintf(list, sizeof list, "%.*s_rels/%s.rels", folder_length(owner), owner, owner + folder_length(owner));
    self->owner = owner;
    return wf_xlsx_read_part(self->workbook, list, &(wf_xml_reader){.begin = take_relationship, .context = self},
                             error);
}

static wf_status take_sheet_entry(void *context, const wf_xml_element *element, wf_error *error)
{
    part_finder *self = context;
    wf_workbook *workbook = self->workbook;
    const char *name = wf_xml_attribute(element, "name"), *id = wf_xml_attribute(element, "id");
    const uint32_t index = wf_xlsx_is(element, "sheet") && name && id ? wf_names_find(&self->ids, id) : WF_NONE;
    if (index == WF_NONE) /* such as a chart */
        return WF_OK;
    if (workbook->sheets.count == MOST_SHEETS)
        return wf_fail(error, WF_BAD_SOURCE, "there are more sheets than the limit of %d", MOST_SHEETS);
    const wf_sheet_entry entry = {wf_arena_text(&workbook->text, name, strlen(name)), self->sheet_parts.items[index]};
    return entry.name && wf_array_push(&workbook->sheets, entry) ? WF_OK : wf_fail_memory(error);
}

static wf_status list_sheets(part_finder *self, wf_error *error)
{
    WF_TRY(read_relationships(self, "", error));
    const char *main_part = self->main_part;
    if (main_part) {
        WF_TRY(read_relationships(self, main_part, error));
        WF_TRY(wf_xlsx_read_part(self->workbook, main_part,
                                 &(wf_xml_reader){.begin = take_sheet_entry, .context = self}, error));
    }
    return self->workbook->sheets.count > 0 ? WF_OK : wf_fail(error, WF_BAD_SOURCE, "the workbook has no sheets");
}

static wf_status open_archive(wf_workbook *workbook, const wf_bytes *file, wf_error *error)
{
    if (file->count >= 4 && memcmp(file->items, "\xD0\xCF\x11\xE0", 4) == 0)
        return wf_fail(error, WF_BAD_SOURCE,
                       "the workbook has a password or is in the old .xls format; save it as a plain .xlsx");
    if (file->count < 2 || memcmp(file->items, "PK", 2) != 0)
        return wf_fail(error, WF_BAD_SOURCE, "the file is %s",
                       file->count == 0 ? "empty" : "not an .xlsx workbook, whatever its name says");
    zip_source_t *source = zip_source_buffer_create(file->items, file->count, 0, NULL);
    if (!source)
        return wf_fail_memory(error);
    zip_error_t cause;
    zip_error_init(&cause);
    workbook->zip = zip_open_from_source(source, ZIP_RDONLY, &cause);
    if (!workbook->zip) {
        wf_error_set(error, "the workbook is damaged or cut short: %s", zip_error_strerror(&cause));
        zip_source_free(source);
    }
    zip_error_fini(&cause);
    return workbook->zip ? WF_OK : WF_BAD_SOURCE;
}

wf_status wf_workbook_open(wf_workbook *workbook, const wf_bytes *file, wf_error *error)
{
    const uint64_t allowance = FREE_BYTES + (uint64_t)MOST_RATIO * file->count;
    *workbook = (wf_workbook){.allowance = allowance < MOST_UNPACKED ? allowance : MOST_UNPACKED};
    WF_TRY(open_archive(workbook, file, error));
    part_finder finder = {.workbook = workbook};
    const wf_status status = list_sheets(&finder, error);
    wf_names_free(&finder.ids);
    wf_array_free(&finder.sheet_parts);
    return status;
}

void wf_workbook_free(wf_workbook *workbook)
{
    if (workbook->zip)
        zip_discard(workbook->zip);
    workbook->zip = NULL;
    wf_array_free(&workbook->sheets);
    wf_arena_free(&workbook->text);
}
