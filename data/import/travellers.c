/* travellers.json. A traveller is never mended, since without a part it might go where it should not. */
#include <string.h>

#include "core/text.h"
#include "data/import/encoding.h"
#include "data/import/importer.h"
#include "data/import/json_compose.h"
#include "data/import/json_places.h"
#include "data/import/lines.h"
#include "data/store/traveller.h"
#include "hierarchy/world/profile.h"

enum { MOST_BYTES = 64 << 20 };

typedef struct listed_traveller {
    const char *key; /* in the JSON */
    json_t *definition;
    wf_traveller_row row;
    bool bad;
} listed_traveller;

typedef struct reader {
    wf_importer *importer;
    const char *file;
    json_t *root;
    wf_json_places places;
    WF_ARRAY(listed_traveller) travellers;
    listed_traveller *current;
} reader;

static void report(reader *self, wf_gravity verdict, const void *at, const char *message)
{
    if (verdict != WF_ORPHANED || !self->current->bad)
        wf_report(&self->importer->findings, verdict, wf_json_where(&self->places, self->file, at), "traveller %s: %s",
                  wf_quote(self->current->key).text, message);
    self->current->bad = true;
}

static void complain(void *context, const void *at, const char *message)
{
    report(context, WF_BAD_ROW, at, message);
}

/* NULL if it has none that is known. */
static const listed_traveller *base_of(const reader *self, const listed_traveller *traveller)
{
    const char *name = json_string_value(json_object_get(traveller->definition, "base"));
    const uint32_t index = name ? wf_names_find(&self->importer->rolls[WF_TRAVELLERS].names, name) : WF_NONE;
    return index == WF_NONE ? NULL : &self->travellers.items[index];
}

static bool is_own_cast(const reader *self, const char *name)
{
    const listed_traveller *layer = self->current;
    for (int depth = 0; layer && depth < WF_MAX_BASES; depth++, layer = base_of(self, layer)) {
        const json_t *casts = json_object_get(layer->definition, "casts");
        for (size_t i = 0; i < json_array_size(casts) && i < WF_MAX_OWN_CASTS; i++) {
            const char *own = json_string_value(json_object_get(json_array_get(casts, i), "name"));
            if (own && strcmp(own, name) == 0)
                return true;
        }
    }
    return false;
}

static void refer(void *context, const void *at, wf_table_id table, const char *name)
{
    reader *self = context;
    wf_gravity verdict = WF_BAD_ROW;
    wf_error problem;
    if (wf_look_up(self->importer, table, name, &verdict, &problem) == WF_NONE &&
        !(table == WF_LINKS && is_own_cast(self, name)))
        report(self, verdict, at, problem.message);
}

static void land(void *context, const void *at, const wf_position *position)
{
    reader *self = context;
    const uint32_t index = wf_names_find(&self->importer->zone_names, position->name);
    const wf_listed_zone *zone = index == WF_NONE ? NULL : &self->importer->zones.items[index];
    wf_error problem;
    if (!zone || !zone->ground)
        return;
    if (position->axes > zone->ground->axes || (position->axes == 2 && wf_needs_z(zone->ground)))
        wf_error_set(&problem, "a point in %s has %u coordinates, not %u", wf_quote(position->name).text,
                     zone->ground->axes, position->axes);
    else if (wf_is_near_floor(zone, position->at, &problem))
        return;
    complain(self, at, problem.message);
}

static void fill_field(reader *self, const char *field, const char *text)
{
    const wf_schema *schema = &wf_schemas[WF_TRAVELLERS];
    wf_error problem;
    const wf_status status = wf_field_set_text(&schema->fields[wf_schema_find(schema, field)], &self->current->row,
                                               text, strlen(text), &self->importer->source->blueprint.text, &problem);
    if (wf_had_memory(&self->importer->findings, status != WF_NO_MEMORY) && status != WF_OK)
        complain(self, self->current->key, problem.message);
}

static void read_traveller(reader *self)
{
    listed_traveller *traveller = self->current;
    wf_arena scratch = {0};
    wf_traveller_reader parts = {
        .arena = &scratch, .context = self, .complain = complain, .refer = refer, .land = land};
    fill_field(self, "name", traveller->key);
    wf_traveller_read(&parts, traveller->key, traveller->definition);
    if (wf_had_memory(&self->importer->findings, !parts.out_of_memory) && !traveller->bad) {
        const char *text = wf_traveller_write(traveller->definition, &scratch);
        if (wf_had_memory(&self->importer->findings, text != NULL))
            fill_field(self, "definition", text);
    }
    wf_arena_free(&scratch);
}

static const void *base_key(const listed_traveller *traveller)
{
    return json_object_iter_key(json_object_iter_at(traveller->definition, "base"));
}

/* A request adds a layer of its own, so a stored traveller and its bases may be only WF_MAX_BASES. */
static void check_circles(reader *self)
{
    const listed_traveller *base = base_of(self, self->current);
    for (int depth = 1; base && base != self->current && depth < WF_MAX_BASES; depth++)
        base = base_of(self, base);
    wf_error problem;
    if (base == self->current)
        wf_error_set(&problem, "its bases go round in a circle");
    else
        wf_error_set(&problem, "its bases lead to a circle, or are more than %d", WF_MAX_BASES - 1);
    if (base)
        complain(self, base_key(self->current), problem.message);
}

static void add_if_bases_are_sound(reader *self)
{
    if (self->current->bad)
        return;
    const listed_traveller *base = base_of(self, self->current);
    while (base && !base->bad)
        base = base_of(self, base);
    if (base) {
        wf_error problem;
        wf_error_set(&problem, "it builds on %s, which cannot be used", wf_quote(base->key).text);
        report(self, WF_ORPHANED, base_key(self->current), problem.message);
    } else {
        wf_source *source = self->importer->source;
        wf_traveller_row row = self->current->row;
        row.cited = (wf_citation){wf_arena_text(&source->blueprint.text, self->file, strlen(self->file)),
                                  wf_json_where(&self->places, self->file, self->current->key).line};
        wf_had_memory(&self->importer->findings, row.cited.file && wf_array_push(&source->travellers, row));
    }
}

static void read_travellers(reader *self)
{
    static void (*const stages[])(reader *) = {read_traveller, check_circles, add_if_bases_are_sound};
    wf_findings *findings = &self->importer->findings;
    for (void *at = json_object_iter(self->root); at; at = json_object_iter_next(self->root, at)) {
        const listed_traveller traveller = {.key = json_object_iter_key(at), .definition = json_object_iter_value(at)};
        if (wf_had_memory(findings, wf_array_push(&self->travellers, traveller)))
            wf_enrol(self->importer, WF_TRAVELLERS, traveller.key, (uint32_t)self->travellers.count - 1);
    }
    for (size_t stage = 0; stage < WF_COUNT_OF(stages); stage++)
        for (size_t i = 0; i < self->travellers.count && !findings->out_of_memory; i++) {
            self->current = &self->travellers.items[i];
            stages[stage](self);
        }
    wf_names_free(&self->importer->rolls[WF_TRAVELLERS].names); /* they end with the JSON */
}

static bool compose_root(reader *self)
{
    wf_findings *findings = &self->importer->findings;
    wf_error problem;
    const wf_status status = wf_json_compose(self->root, &problem);
    if (wf_had_memory(findings, status != WF_NO_MEMORY) && status != WF_OK)
        wf_report(findings, WF_FATAL, wf_whole_file(self->file), "%s", problem.message);
    return status == WF_OK;
}

static void read_text(reader *self, const wf_bytes *bytes)
{
    wf_findings *findings = &self->importer->findings;
    const wf_where whole = wf_whole_file(self->file);
    const wf_lines text = wf_lines_begin(bytes);
    const size_t length = (size_t)(text.end - text.next);
    json_error_t why;
    if (!wf_lines_next(&(wf_lines){.next = text.next, .end = text.end}))
        wf_report(findings, WF_REMARK, whole, "the file is empty");
    else if (length > MOST_BYTES)
        wf_report(findings, WF_FATAL, whole, "the file is larger than the limit of %d MiB", MOST_BYTES >> 20);
    else if (self->root = json_loadb(text.next, length, WF_TRAVELLER_JSON_FLAGS, &why), !self->root)
        wf_report(findings, WF_FATAL,
                  (wf_where){self->file, why.line > 0 ? (uint32_t)why.line : 0,
                             why.column > 0 ? (uint32_t)why.column : 0, NULL},
                  "the JSON is broken: %s", why.text);
    else if (!json_is_object(self->root))
        wf_report(findings, WF_FATAL, whole,
                  "the file must be an object of named travellers, such as {\"rider\": {\"speed\": 2}}");
    else if (json_object_size(self->root) > WF_MAX_TRAVELLERS)
        wf_report(findings, WF_FATAL, whole, "a world may have at most %u travellers", WF_MAX_TRAVELLERS);
    else if (compose_root(self) &&
             wf_had_memory(findings, wf_json_places_find(&self->places, text.next, length, self->root)))
        read_travellers(self);
}

void wf_import_travellers(wf_importer *importer, const char *file)
{
    if (!file)
        return;
    reader self = {.importer = importer, .file = file};
    wf_bytes bytes = {0};
    wf_error problem;
    const wf_status status = wf_folder_read(&importer->folder, file, &bytes, &problem);
    if (status == WF_OK && wf_decode_text(&bytes, importer->folder.encoding, file, &importer->findings))
        read_text(&self, &bytes);
    else if (status != WF_OK && wf_had_memory(&importer->findings, status != WF_NO_MEMORY))
        wf_report(&importer->findings, WF_FATAL, wf_whole_file(file), "%s", problem.message);
    json_decref(self.root);
    wf_array_free(&self.places);
    wf_array_free(&self.travellers);
    wf_array_free(&bytes);
}
