#include "data/import/header.h"

#include <string.h>

#include "core/text.h"
#include "data/import/unicode.h"

const char *wf_field_title(const wf_field *field)
{
    return field->title ? field->title : field->name;
}

bool wf_field_required(const wf_table_def *def, uint32_t field)
{
    return !def->schema->fields[field].fallback && !(field == WF_NAME_FIELD && def->names_optional);
}

/* The fields' titles, then NULL. */
static const char *title_at(const wf_table_def *def, uint32_t index)
{
    return index < def->schema->field_count ? wf_field_title(&def->schema->fields[index]) : NULL;
}

static uint32_t find_exact(const wf_table_def *def, const char *title)
{
    wf_folded wanted = wf_fold_title(title);
    for (uint32_t i = 0; title_at(def, i); i++)
        if (strcmp(wanted.text, wf_fold_title(title_at(def, i)).text) == 0)
            return i;
    return WF_NONE;
}

/* A known title with a unit after it, as "cost (s)", or another form of its word, as "requirements". */
static bool is_variant(const char *title, const char *known)
{
    enum { STEM = 7, LONGEST_ENDING = 5 };
    size_t length = strlen(known);
    if (strncmp(title, known, length) == 0 && title[length] && strchr("([*?:", title[length]))
        return true;
    return length >= STEM && strncmp(title, known, STEM) == 0 && strlen(title) <= STEM + LONGEST_ENDING;
}

static uint32_t find_similar(const wf_table_def *def, const char *title)
{
    wf_folded wanted = wf_fold_title(title);
    wf_suggester suggester;
    wf_suggest_begin(&suggester, wanted.text);
    uint32_t closest = WF_NONE, variant = WF_NONE;
    for (uint32_t i = 0; title_at(def, i); i++) {
        wf_folded known = wf_fold_title(title_at(def, i));
        int before = suggester.distance;
        wf_suggest_offer(&suggester, known.text);
        if (suggester.distance < before)
            closest = i;
        if (is_variant(wanted.text, known.text))
            variant = i;
    }
    return closest != WF_NONE ? closest : variant;
}

size_t wf_header_score(const wf_table_def *def, const wf_record *record)
{
    size_t score = 0;
    for (size_t i = 0; i < record->count; i++)
        score += find_exact(def, record->items[i].text) != WF_NONE;
    return score;
}

static void match_exact(wf_header *header, const wf_table_def *def, const char *title, wf_where where,
                        wf_findings *findings)
{
    uint32_t known = find_exact(def, title), column = where.column - 1;
    wf_column *matched = &header->columns.items[column];
    *matched = (wf_column){.use = *title ? WF_COLUMN_IGNORED : WF_COLUMN_UNTITLED};
    if (known == WF_NONE)
        return;
    matched->title = where.header = title_at(def, known);
    if (header->column_of[known] == WF_NONE) {
        matched->use = WF_COLUMN_READ;
        header->column_of[known] = column;
    } else {
        wf_report(findings, WF_FATAL, where, "column %u has this title too", header->column_of[known] + 1);
    }
}

/* The first field of the site whose zone, x or y this is, or WF_NONE. */
static uint32_t site_of(const wf_table_def *def, uint32_t field)
{
    for (uint32_t back = 0; back < WF_SITE_FIELDS - 1 && back <= field; back++)
        if (def->schema->fields[field - back].type == WF_FIELD_SITE)
            return field - back;
    return WF_NONE;
}

/* An optional site's columns come all together. They may be absent only if no unknown one could be meant for them,
 * since a link that lost its start would be cast from anywhere. */
static bool is_needed(const wf_header *header, const wf_table_def *def, uint32_t field)
{
    const uint32_t site = site_of(def, field);
    bool needed = wf_field_required(def, field);
    for (uint32_t i = 0; site != WF_NONE && i < WF_SITE_FIELDS; i++)
        needed |= header->column_of[site + i] != WF_NONE;
    for (size_t i = 0; site != WF_NONE && i < header->columns.count; i++)
        needed |= header->columns.items[i].use == WF_COLUMN_IGNORED;
    return needed;
}

static void match_similar(wf_header *header, const wf_table_def *def, const char *title, wf_where where,
                          wf_findings *findings)
{
    uint32_t known = find_similar(def, title);
    if (known == WF_NONE || (def->shared && header->column_of[known] != WF_NONE)) {
        wf_report(findings, WF_REMARK, where, "the unknown column %s is ignored", wf_quote(title).text);
        return;
    }
    wf_report(findings, WF_FATAL, where, "unknown column %s; did you mean \"%s\"?", wf_quote(title).text,
              title_at(def, known));
    if ((wf_field_required(def, known) || site_of(def, known) != WF_NONE ||
         def->schema->fields[known].type == WF_FIELD_MAP) &&
        header->column_of[known] == WF_NONE) {
        header->column_of[known] = where.column - 1;
        header->columns.items[where.column - 1] = (wf_column){.use = WF_COLUMN_READ, .title = title_at(def, known)};
    }
}

void wf_header_read(wf_header *header, const wf_table_def *def, const wf_record *record, const char *file,
                    wf_findings *findings)
{
    const wf_cell *cells = record->items;
    memset(header->column_of, 0xFF, sizeof header->column_of);
    if (!wf_had_memory(findings, wf_array_reserve(&header->columns, record->count)))
        return;
    header->columns.count = record->count;
    for (uint32_t i = 0; i < header->columns.count; i++)
        match_exact(header, def, cells[i].text, (wf_where){file, cells[i].line, i + 1, NULL}, findings);
    for (uint32_t i = 0; i < header->columns.count; i++)
        if (header->columns.items[i].use == WF_COLUMN_IGNORED && !header->columns.items[i].title)
            match_similar(header, def, cells[i].text, (wf_where){file, cells[i].line, i + 1, NULL}, findings);
    for (uint32_t i = 0; i < header->columns.count; i++)
        header->columns.items[i].padded = cells[i].raw != cells[i].text;
    for (uint32_t i = 0; i < def->schema->field_count; i++)
        if (header->column_of[i] == WF_NONE && is_needed(header, def, i)) {
            wf_report(findings, WF_FATAL, (wf_where){file, cells[0].line, 0, NULL}, "the column \"%s\" is missing",
                      title_at(def, i));
            header->missing |= 1U << i;
        }
}
