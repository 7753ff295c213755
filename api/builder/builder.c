/* A builder's life, and the checks that every row goes through. */
#include "api/builder/builder.h"

#include <string.h>

#include "api/sized.h"
#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/make.h"
#include "tables/coherence.h"
#include "tables/rules.h"

wf_status wf_builder_create(wf_builder **builder, wf_error *error)
{
    if (!builder)
        return wf_fail(error, WF_BAD_REQUEST, "a builder needs somewhere to be put");
    *builder = calloc(1, sizeof **builder);
    return *builder ? WF_OK : wf_fail_memory(error);
}

static void empty_builder(wf_builder *builder)
{
    wf_source_free(&builder->source);
    for (size_t i = 0; i < WF_TABLE_COUNT; i++)
        wf_names_free(&builder->names[i]);
    *builder = (wf_builder){0};
}

void wf_builder_destroy(wf_builder *builder)
{
    if (builder)
        empty_builder(builder);
    free(builder);
}

wf_status wf_builder_read(const wf_builder *builder, void *ours, const void *theirs, wf_error *error)
{
    if (!builder || !theirs)
        return wf_fail(error, WF_BAD_REQUEST, "adding to a world needs a builder and a spec");
    return wf_sized_read(ours, theirs, error);
}

wf_status wf_builder_refuse(wf_table_id table, const char *row, const char *field, const char *problem, wf_error *error)
{
    (void)wf_fail_in_row("", &wf_schemas[table], row, wf_schema_find(&wf_schemas[table], field), problem, error);
    return WF_BAD_SOURCE;
}

static bool is_left_empty(const wf_field *field, double value)
{
    return wf_field_is_nullable(field) && (value == field->absent || (isnan(value) && isnan(field->absent)));
}

static wf_status copy_field(const wf_field *field, const wf_any_def *given, wf_any_def *row, wf_arena *arena,
                            wf_error *error)
{
    if (wf_field_is_index(field)) {
        WF_FIELD_IN(row, field, uint32_t) = WF_FIELD_OF(given, field, uint32_t);
        return WF_OK;
    }
    if (wf_field_is_text(field)) {
        const char *text = WF_FIELD_OF(given, field, const char *);
        text = text ? text : field->fallback ? field->fallback : "";
        return wf_field_set_text(field, row, text, strlen(text), arena, error);
    }
    const double value = wf_field_number(field, given);
    if (!is_left_empty(field, value) && !(field->word && value == field->word_value))
        return wf_field_set_number(field, row, value, error);
    WF_FIELD_IN(row, field, double) = value;
    return WF_OK;
}

typedef struct first_complaint {
    uint32_t field;
    wf_error problem;
} first_complaint;

static void keep_first_complaint(void *context, uint32_t field, const char *message)
{
    first_complaint *first = context;
    if (first->field != WF_NONE)
        return;
    first->field = field;
    wf_error_set(&first->problem, "%s", message);
}

/* The rules are new for each row, so that one which is refused leaves no trace. They see all the rows at the end. */
static wf_status apply_row_rules(wf_table_id table, const wf_any_def *row, const char *name, wf_error *error)
{
    first_complaint first = {.field = WF_NONE};
    wf_rules rules = {.complain = keep_first_complaint, .context = &first};
    wf_rules_check(&rules, &wf_schemas[table], row);
    const bool out_of_memory = rules.out_of_memory;
    wf_rules_free(&rules);
    if (out_of_memory)
        return wf_fail_memory(error);
    if (first.field == WF_NONE)
        return WF_OK;
    return wf_builder_refuse(table, name, wf_schemas[table].fields[first.field].name, first.problem.message, error);
}

wf_status wf_builder_vet(wf_builder *builder, wf_table_id table, const wf_any_def *given, wf_any_def *row,
                         wf_error *error)
{
    const wf_schema *schema = &wf_schemas[table];
    wf_blueprint *blueprint = &builder->source.blueprint;
    const char *name = table == WF_ROADS ? blueprint->waypoints.items[given->road.from].name : given->name;
    wf_row_clear(schema, row);
    if (schema->row(&builder->source, schema->most_rows - 1))
        return wf_fail(error, WF_TOO_LARGE, "a world may have at most %u %s", schema->most_rows, schema->name);
    for (const wf_field *field = schema->fields; field < schema->fields + schema->stored_count; field++) {
        wf_error problem;
        const wf_status status = copy_field(field, given, row, &blueprint->text, &problem);
        if (status == WF_NO_MEMORY)
            return wf_fail_memory(error);
        if (status != WF_OK)
            return wf_builder_refuse(table, name, field->name, problem.message, error);
    }
    if (schema->naming == WF_UNIQUE_NAMES && wf_names_find(&builder->names[table], name) != WF_NONE)
        return wf_builder_refuse(table, name, "name", "another row has this name", error);
    return apply_row_rules(table, row, name, error);
}

wf_status wf_builder_keep(wf_builder *builder, wf_table_id table, const wf_any_def *row, wf_error *error)
{
    wf_names *names = wf_schemas[table].naming == WF_UNIQUE_NAMES ? &builder->names[table] : NULL;
    const bool kept = (!names || wf_names_reserve(names, names->count + 1)) &&
                      wf_schemas[table].append(&builder->source, row) &&
                      (!names || wf_names_add(names, row->name, (uint32_t)names->count));
    return kept ? WF_OK : wf_fail_memory(error);
}

/* It waits for the end, since terrains may be added after the zones that they weigh. */
static wf_status lay_zone(wf_source *source, wf_zone_row *zone, wf_error *error)
{
    wf_blueprint *blueprint = &source->blueprint;
    if (zone->def.map != WF_NONE) {
        wf_map *map = &source->maps.items[zone->def.map];
        const wf_ground_plan plan = {zone->def.map, zone->def.settings, zone->grid};
        wf_ground *ground = NULL;
        wf_error problem;
        const wf_status status = wf_map_make_ground(map, &plan, &blueprint->terrains, &ground, &problem);
        if (status != WF_OK)
            return wf_fail(error, status, "zone %s: %s", wf_quote(zone->def.name).text, problem.message);
        wf_array_free(&map->bytes);
        zone->def.ground = (uint32_t)blueprint->grounds.count;
        if (!wf_array_push(&blueprint->grounds, ground)) {
            wf_ground_destroy(ground);
            return wf_fail_memory(error);
        }
    }
    return wf_array_push(&blueprint->zones, zone->def) ? WF_OK : wf_fail_memory(error);
}

static wf_status make_built_world(wf_builder *builder, const wf_open_options *options, wf_world **world,
                                  wf_error *error)
{
    wf_open_options ours = WF_OPEN_OPTIONS_INIT;
    WF_TRY(wf_sized_read(&ours, options, error));
    wf_source *source = &builder->source;
    if (source->zones.count == 0)
        return wf_fail(error, WF_BAD_SOURCE, "the world has no zones");
    if (!wf_builder_sort(builder))
        return wf_fail_memory(error);
    for (size_t i = 0; i < source->zones.count; i++)
        WF_TRY(lay_zone(source, &source->zones.items[i], error));
    WF_TRY(wf_check_coherence("", source, error));
    wf_fill_blanks(&source->blueprint);
    const wf_make_options making = {.progress = {ours.on_progress, ours.context},
                                    .threads = wf_thread_count(ours.threads),
                                    .on_unindexed = ours.on_diagnostic,
                                    .context = ours.context};
    return wf_world_make(&source->blueprint, &making, world, error);
}

wf_status wf_builder_finish(wf_builder *builder, const wf_open_options *options, wf_world **world, wf_error *error)
{
    if (world)
        *world = NULL;
    const wf_status status =
        builder && world ? make_built_world(builder, options, world, error)
                         : wf_fail(error, WF_BAD_REQUEST, "making a world needs a builder and somewhere to put it");
    if (builder)
        empty_builder(builder);
    return status == WF_BAD_WORLD ? WF_BAD_SOURCE : status;
}
