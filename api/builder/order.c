/* Sorts a builder's rows as data/store/load.c reads a file's. */
#include <string.h>

#include "api/builder/builder.h"

#define SORT_ROWS(array, compare)                                                                                      \
    ((array).count ? qsort((array).items, (array).count, sizeof *(array).items, compare) : (void)0)

/* A row begins with its name. */
static int by_row_name(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* An empty cell comes first. */
static double sort_key(const wf_field *field, const void *row)
{
    if (wf_field_is_index(field))
        return WF_FIELD_OF(row, field, uint32_t);
    return wf_field_is_nullable(field) && wf_field_is_default(field, row) ? -INFINITY : wf_field_number(field, row);
}

static int by_columns(const wf_schema *schema, const void *a, const void *b)
{
    int order = 0;
    for (const wf_field *field = schema->fields; order == 0 && field < schema->fields + schema->stored_count; field++)
        order = wf_field_is_text(field)
                    ? strcmp(WF_FIELD_OF(a, field, const char *), WF_FIELD_OF(b, field, const char *))
                    : (sort_key(field, a) > sort_key(field, b)) - (sort_key(field, a) < sort_key(field, b));
    return order;
}

static int by_region_columns(const void *left, const void *right)
{
    return by_columns(&wf_schemas[WF_REGIONS], left, right);
}

static int by_road_columns(const void *left, const void *right)
{
    return by_columns(&wf_schemas[WF_ROADS], left, right);
}

/* Where each row of a table that has been sorted went. The caller frees it. */
static uint32_t *trace_moves(const wf_builder *builder, wf_table_id table)
{
    uint32_t *moves = wf_allocate(uint32_t, builder->names[table].count);
    const char *const *name;
    for (uint32_t i = 0; moves && (name = wf_schemas[table].row(&builder->source, i)); i++)
        moves[wf_names_find(&builder->names[table], *name)] = i;
    return moves;
}

static void follow_move(uint32_t *index, const uint32_t *moves)
{
    if (*index != WF_NONE)
        *index = moves[*index];
}

static void follow_moves(wf_blueprint *blueprint, const uint32_t *zones, const uint32_t *waypoints)
{
    for (size_t i = 0; i < blueprint->links.count; i++) {
        follow_move(&blueprint->links.items[i].from.zone, zones);
        follow_move(&blueprint->links.items[i].to.zone, zones);
    }
    for (size_t i = 0; i < blueprint->places.count; i++)
        follow_move(&blueprint->places.items[i].site.zone, zones);
    for (size_t i = 0; i < blueprint->regions.count; i++)
        follow_move(&blueprint->regions.items[i].zone, zones);
    for (size_t i = 0; i < blueprint->waypoints.count; i++)
        follow_move(&blueprint->waypoints.items[i].site.zone, zones);
    for (size_t i = 0; i < blueprint->roads.count; i++) {
        follow_move(&blueprint->roads.items[i].from, waypoints);
        follow_move(&blueprint->roads.items[i].to, waypoints);
    }
}

bool wf_builder_sort(wf_builder *builder)
{
    wf_blueprint *blueprint = &builder->source.blueprint;
    SORT_ROWS(builder->source.zones, by_row_name);
    SORT_ROWS(blueprint->links, by_row_name);
    SORT_ROWS(blueprint->places, by_row_name);
    SORT_ROWS(blueprint->terrains, by_row_name);
    SORT_ROWS(blueprint->waypoints, by_row_name);
    uint32_t *zones = trace_moves(builder, WF_ZONES), *waypoints = trace_moves(builder, WF_WAYPOINTS);
    const bool traced = zones && waypoints;
    if (traced) {
        follow_moves(blueprint, zones, waypoints);
        SORT_ROWS(blueprint->regions, by_region_columns);
        SORT_ROWS(blueprint->roads, by_road_columns);
    }
    free(zones);
    free(waypoints);
    return traced;
}
