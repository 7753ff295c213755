#include "tables/schema.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "navmesh/navmesh.h"
#include "tables/decimal.h"

/* clang-format off */
#define FIELD(column, sort, place, ...) {.name = (column), .type = WF_FIELD_##sort, .offset = (place), .fallback = __VA_ARGS__}
#define RANGE(low, high) .least = (low), .most = (high)
#define COORDINATE(name, offset, fallback, missing) \
    FIELD(name, NUMBER, offset, fallback, RANGE(-WF_MAX_COORDINATE, WF_MAX_COORDINATE), .absent = (missing))
#define SITE(prefix, offset, fallback, z_fallback) \
    FIELD(prefix "zone", SITE, offset, fallback), \
    COORDINATE(prefix "x", (offset) + offsetof(wf_site, at.x), fallback, NAN), \
    COORDINATE(prefix "y", (offset) + offsetof(wf_site, at.y), fallback, NAN), \
    COORDINATE(prefix "z", (offset) + offsetof(wf_site, at.z), z_fallback, NAN)
#define CORNER(prefix, offset, open) \
    COORDINATE(prefix "x", (offset) + offsetof(wf_point, x), "", open), \
    COORDINATE(prefix "y", (offset) + offsetof(wf_point, y), "", open), \
    COORDINATE(prefix "z", (offset) + offsetof(wf_point, z), "", open)
#define STEP(name, offset) \
    FIELD(name, NUMBER, offset, "", RANGE(0, WF_MAX_COORDINATE), .absent = WF_UNSET, .word = "any", .word_value = INFINITY)
/* clang-format on */

static const wf_field zone_fields[] = {
    FIELD("name", NAME, offsetof(wf_zone_def, name), NULL),
    FIELD("map", MAP, offsetof(wf_zone_def, map), "", .title = "file"),
    FIELD("speed", NUMBER, offsetof(wf_zone_def, speed), "1", RANGE(WF_MIN_SPEED, WF_MAX_SPEED)),
    FIELD("snap", NUMBER, offsetof(wf_zone_def, snap), "2", RANGE(0, WF_MAX_SNAP)),
    FIELD("baked_radius", NUMBER, offsetof(wf_zone_def, settings.baked_radius), "0", RANGE(0, WF_MAX_RADIUS)),
    COORDINATE("origin_x", offsetof(wf_zone_row, grid.origin_x), "0", 0),
    COORDINATE("origin_y", offsetof(wf_zone_row, grid.origin_y), "0", 0),
    FIELD("diagonal", NUMBER, offsetof(wf_zone_row, grid.diagonal), "", RANGE(1, 2), .absent = WF_UNSET,
          .word = "none"),
    FIELD("cell_size", NUMBER, offsetof(wf_zone_row, grid.cell_size), "1", RANGE(1e-3, 1e3)),
    FIELD("height_scale", NUMBER, offsetof(wf_zone_row, grid.height_scale), "1", RANGE(1e-6, 1e4)),
    STEP("step_up", offsetof(wf_zone_row, grid.step_up)),
    STEP("step_down", offsetof(wf_zone_row, grid.step_down)),

    FIELD("walls", NAME, offsetof(wf_zone_row, recipe.overlays[WF_OVERLAY_WALLS]), ""),
    FIELD("terrain", NAME, offsetof(wf_zone_row, recipe.overlays[WF_OVERLAY_TERRAIN]), ""),
    FIELD("heights", NAME, offsetof(wf_zone_row, recipe.overlays[WF_OVERLAY_HEIGHTS]), ""),
    FIELD("up", NAME, offsetof(wf_zone_row, recipe.up), "y"),
    FIELD("mirror_x", FLAG, offsetof(wf_zone_row, recipe.mirror_x), "0", RANGE(0, 1)),
    FIELD("bake", FLAG, offsetof(wf_zone_row, recipe.bake), "0", RANGE(0, 1)),
    FIELD("agent_radius", NUMBER, offsetof(wf_zone_row, recipe.agent_radius), "0.5", RANGE(0, WF_MAX_RADIUS)),
    FIELD("agent_height", NUMBER, offsetof(wf_zone_row, recipe.agent_height), "2", RANGE(1e-3, 1e4)),
    FIELD("agent_step", NUMBER, offsetof(wf_zone_row, recipe.agent_step), "0.5", RANGE(0, 1e4)),
    FIELD("agent_slope", NUMBER, offsetof(wf_zone_row, recipe.agent_slope), "45", RANGE(0, 85)),
    FIELD("jump_down", NUMBER, offsetof(wf_zone_row, recipe.jump_down), "0", RANGE(0, 1e4)),
    FIELD("bake_cell", NUMBER, offsetof(wf_zone_row, recipe.bake_cell), "0", RANGE(0, 1e4)),
};
enum { RECIPE_FIELDS = 12 }; /* the last of those */

static const wf_field link_fields[] = {
    FIELD("name", NAME, offsetof(wf_link_def, name), NULL),
    FIELD("kind", NAME, offsetof(wf_link_def, kind), "portal"),
    SITE("from_", offsetof(wf_link_def, from), "", "0"),
    SITE("to_", offsetof(wf_link_def, to), "", "0"),
    FIELD("both_ways", FLAG, offsetof(wf_link_def, both_ways), "0", RANGE(0, 1)),
    FIELD("cost", NUMBER, offsetof(wf_link_def, cost), "0", RANGE(0, WF_MAX_LINK_COST)),
    FIELD("price", WHOLE, offsetof(wf_link_def, price), "0", RANGE(0, (double)WF_MAX_LINK_PRICE)),
    FIELD("data", TEXT, offsetof(wf_link_def, data), ""),
    FIELD("hub", NAME, offsetof(wf_link_def, hub), ""),
    FIELD("requires", FORMULA, offsetof(wf_link_def, condition), ""),
    FIELD("not_in", LIST, offsetof(wf_link_def, not_in), ""),
    FIELD("trigger", NUMBER, offsetof(wf_link_def, trigger), "", RANGE(0, WF_MAX_TRIGGER), .absent = WF_UNSET),
    COORDINATE("trigger_min_x", offsetof(wf_link_def, trigger_box[0]), "", NAN),
    COORDINATE("trigger_min_y", offsetof(wf_link_def, trigger_box[1]), "", NAN),
    COORDINATE("trigger_max_x", offsetof(wf_link_def, trigger_box[2]), "", NAN),
    COORDINATE("trigger_max_y", offsetof(wf_link_def, trigger_box[3]), "", NAN),
};

static const wf_field place_fields[] = {
    FIELD("name", NAME, offsetof(wf_place_def, name), NULL),
    SITE("", offsetof(wf_place_def, site), NULL, "0"),
    FIELD("tags", LIST, offsetof(wf_place_def, tags), ""),
};

static const wf_field terrain_fields[] = {
    FIELD("name", NAME, offsetof(wf_terrain_def, name), NULL),
    FIELD("id", WHOLE, offsetof(wf_terrain_def, id), NULL, RANGE(0, WF_TERRAIN_IDS - 1), .takes_colours = true),
    FIELD("weight", NUMBER, offsetof(wf_terrain_def, weight), "1", RANGE(WF_MIN_WEIGHT, WF_MAX_WEIGHT)),
};

static const wf_field region_fields[] = {
    FIELD("name", NAME, offsetof(wf_region_def, name), NULL),
    FIELD("zone", ZONE, offsetof(wf_region_def, zone), NULL),
    CORNER("min_", offsetof(wf_region_def, min), -INFINITY),
    CORNER("max_", offsetof(wf_region_def, max), INFINITY),
    FIELD("requires", FORMULA, offsetof(wf_region_def, condition), ""),
};

/* Whether z is given decides how many axes a graph has. */
static const wf_field waypoint_fields[] = {
    FIELD("name", NAME, offsetof(wf_waypoint_def, name), NULL),
    SITE("", offsetof(wf_waypoint_def, site), NULL, ""),
};

static const wf_field road_fields[] = {
    FIELD("from_waypoint", WAYPOINT, offsetof(wf_road_def, from), NULL, .title = "from"),
    FIELD("to_waypoint", WAYPOINT, offsetof(wf_road_def, to), NULL, .title = "to"),
    FIELD("both_ways", FLAG, offsetof(wf_road_def, both_ways), "0", RANGE(0, 1)),
    FIELD("speed", NUMBER, offsetof(wf_road_def, speed), "", RANGE(WF_MIN_SPEED, WF_MAX_SPEED), .absent = 0),
    FIELD("cost", NUMBER, offsetof(wf_road_def, cost), "", RANGE(0, WF_MAX_LINK_COST), .absent = WF_UNSET),
};

static const wf_field traveller_fields[] = {
    FIELD("name", NAME, offsetof(wf_traveller_row, name), NULL),
    FIELD("definition", TEXT, offsetof(wf_traveller_row, definition), "{}", .most = WF_MAX_TRAVELLER_BYTES),
};

#define ROW_ACCESS(array, member)                                                                                      \
    static const void *member##_at(const wf_source *source, size_t index)                                              \
    {                                                                                                                  \
        return index < source->array.count ? &source->array.items[index] : NULL;                                       \
    }                                                                                                                  \
    static bool append_##member(wf_source *source, const void *row)                                                    \
    {                                                                                                                  \
        wf_any_def copy;                                                                                               \
        memcpy(&copy, row, sizeof copy.member);                                                                        \
        return wf_array_push(&source->array, copy.member);                                                             \
    }                                                                                                                  \
    _Static_assert(WF_COUNT_OF(member##_fields) <= WF_MAX_FIELDS, "a row's fields fit a mask")

ROW_ACCESS(zones, zone);
ROW_ACCESS(blueprint.links, link);
ROW_ACCESS(blueprint.places, place);
ROW_ACCESS(blueprint.terrains, terrain);
ROW_ACCESS(blueprint.regions, region);
ROW_ACCESS(blueprint.waypoints, waypoint);
ROW_ACCESS(blueprint.roads, road);
ROW_ACCESS(travellers, traveller);

#define TABLE(name, member, def, most_rows, source_only, naming)                                                       \
    {                                                                                                                  \
        name, member##_fields, WF_COUNT_OF(member##_fields), most_rows, WF_COUNT_OF(member##_fields) - (source_only),  \
            naming, offsetof(def, cited), member##_at, append_##member                                                 \
    }

const wf_schema wf_schemas[WF_TABLE_COUNT] = {
    [WF_ZONES] = TABLE("zones", zone, wf_zone_def, WF_MAX_ZONES, RECIPE_FIELDS, WF_UNIQUE_NAMES),
    [WF_LINKS] = TABLE("links", link, wf_link_def, WF_MAX_LINKS, 0, WF_UNIQUE_NAMES),
    [WF_PLACES] = TABLE("places", place, wf_place_def, WF_MAX_PLACES, 0, WF_UNIQUE_NAMES),
    [WF_TERRAINS] = TABLE("terrains", terrain, wf_terrain_def, WF_MAX_TERRAINS, 0, WF_UNIQUE_NAMES),
    [WF_REGIONS] = TABLE("regions", region, wf_region_def, WF_MAX_REGION_ROWS, 0, WF_SHARED_NAMES),
    [WF_WAYPOINTS] = TABLE("waypoints", waypoint, wf_waypoint_def, WF_MAX_WAYPOINTS, 0, WF_UNIQUE_NAMES),
    [WF_ROADS] = TABLE("roads", road, wf_road_def, WF_MAX_ROADS, 0, WF_NO_NAMES),
    [WF_TRAVELLERS] = TABLE("travellers", traveller, wf_traveller_row, WF_MAX_TRAVELLERS, 0, WF_UNIQUE_NAMES),
};

uint32_t wf_schema_find(const wf_schema *schema, const char *field)
{
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (strcmp(schema->fields[i].name, field) == 0)
            return i;
    return WF_NONE;
}

static void put_number(const wf_field *field, void *row, double value)
{
    if (field->type == WF_FIELD_FLAG)
        WF_FIELD_IN(row, field, bool) = value != 0;
    else if (field->type == WF_FIELD_WHOLE)
        WF_FIELD_IN(row, field, int64_t) = (int64_t)value;
    else
        WF_FIELD_IN(row, field, double) = value == 0 ? 0 : value; /* never minus zero */
}

wf_status wf_field_set_number(const wf_field *field, void *row, double value, wf_error *error)
{
    if (!(value >= field->least && value <= field->most))
        return wf_fail(error, WF_BAD_REQUEST, "%.15g is out of range: it must be from %.15g to %.15g", value,
                       field->least, field->most);
    if (field->type != WF_FIELD_NUMBER && value != floor(value))
        return wf_fail(error, WF_BAD_REQUEST, "%.15g is not a whole number", value);
    put_number(field, row, value);
    return WF_OK;
}

double wf_field_number(const wf_field *field, const void *row)
{
    if (field->type == WF_FIELD_FLAG)
        return WF_FIELD_OF(row, field, bool);
    if (field->type == WF_FIELD_WHOLE)
        return (double)WF_FIELD_OF(row, field, int64_t);
    return WF_FIELD_OF(row, field, double);
}

static double usual_number(const wf_field *field)
{
    double usual = 0;
    return *field->fallback && wf_decimal_parse(field->fallback, strlen(field->fallback), '.', &usual) ? usual
                                                                                                       : field->absent;
}

bool wf_field_is_default(const wf_field *field, const void *row)
{
    if (!field->fallback)
        return false;
    if (wf_field_is_text(field))
        return strcmp(WF_FIELD_OF(row, field, const char *), field->fallback) == 0;
    if (wf_field_is_index(field))
        return WF_FIELD_OF(row, field, uint32_t) == WF_NONE;
    const double value = wf_field_number(field, row);
    return isnan(value) || value == usual_number(field);
}

void wf_row_clear(const wf_schema *schema, wf_any_def *row)
{
    memset(row, 0, sizeof *row);
    for (const wf_field *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        if (!field->fallback)
            continue;
        if (wf_field_is_text(field))
            WF_FIELD_IN(row, field, const char *) = field->fallback;
        else if (wf_field_is_index(field))
            WF_FIELD_IN(row, field, uint32_t) = WF_NONE;
        else
            put_number(field, row, usual_number(field));
    }
}

/* The size of the space at one end of the text, or 0. */
static size_t space_size(const char *text, size_t length, bool at_end)
{
    static const char *const spaces[] = {" ", "\t", "\r", "\n", "\xC2\xA0", "\xE3\x80\x80", "\xE2\x80\x8B"};
    if (length == 0)
        return 0;
    unsigned char outermost = (unsigned char)text[at_end ? length - 1 : 0];
    if (outermost > ' ' && outermost < 0x80)
        return 0;
    for (size_t i = 0; i < WF_COUNT_OF(spaces); i++) {
        size_t size = strlen(spaces[i]);
        if (size <= length && memcmp(at_end ? text + length - size : text, spaces[i], size) == 0)
            return size;
    }
    return 0;
}

const char *wf_trim(const char *text, size_t *length)
{
    for (size_t size; (size = space_size(text, *length, false)) > 0; *length -= size)
        text += size;
    for (size_t size; (size = space_size(text, *length, true)) > 0;)
        *length -= size;
    return text;
}

static bool has_control(const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        at += wf_utf8_decode(text + at, length - at, &code);
        if (code < 0x20 || (code >= 0x7F && code < 0xA0))
            return true;
    }
    return false;
}

/* Trims each item and drops the empty ones, in place. */
static void tidy_list(char *list)
{
    char *end = list;
    for (const char *next = list; *next;) {
        size_t length = strcspn(next, ";");
        const char *item = next;
        next += length + (next[length] == ';');
        item = wf_trim(item, &length);
        if (length > 0 && end > list)
            *end++ = ';';
        memmove(end, item, length);
        end += length;
    }
    *end = '\0';
}

wf_status wf_field_set_text(const wf_field *field, void *row, const char *text, size_t length, wf_arena *arena,
                            wf_error *error)
{
    if (field->type == WF_FIELD_FORMULA)
        text = wf_trim(text, &length);
    size_t most = field->most > 0                ? (size_t)field->most
                  : field->type == WF_FIELD_NAME ? WF_MAX_NAME_BYTES
                                                 : WF_MAX_DATA_BYTES;
    if (length > most)
        return wf_fail(error, WF_BAD_REQUEST, "the text is %zu bytes long; the limit is %zu", length, most);
    if (!wf_utf8_valid(text, length))
        return wf_fail(error, WF_BAD_REQUEST, "%s is not UTF-8", wf_quote_bytes(text, length).text);
    if (field->type == WF_FIELD_TEXT || field->type == WF_FIELD_FORMULA ? memchr(text, 0, length) != NULL
                                                                        : has_control(text, length))
        return wf_fail(error, WF_BAD_REQUEST, "%s holds a control character", wf_quote_bytes(text, length).text);
    if (field->type == WF_FIELD_NAME && length == 0 && (!field->fallback || *field->fallback))
        return wf_fail(error, WF_BAD_REQUEST, "a name cannot be empty");
    if (length == 0) {
        WF_FIELD_IN(row, field, const char *) = "";
        return WF_OK;
    }
    char *copy = wf_arena_text(arena, text, length);
    if (!copy)
        return wf_fail_memory(error);
    if (field->type == WF_FIELD_LIST)
        tidy_list(copy);
    WF_FIELD_IN(row, field, const char *) = copy;
    return WF_OK;
}
