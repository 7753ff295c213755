#include "data/store/schema.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "data/store/decimal.h"
#include "navmesh/navmesh.h"

/* clang-format off */
#define COORDINATE(name, offset, fallback) \
    {name, WF_FIELD_NUMBER, offset, fallback, -WF_MAX_COORDINATE, WF_MAX_COORDINATE}
#define SITE(prefix, offset) \
    {prefix "zone", WF_FIELD_ZONE, offset, NULL, 0, 0}, \
    COORDINATE(prefix "x", (offset) + offsetof(wf_site, at.x), NULL), \
    COORDINATE(prefix "y", (offset) + offsetof(wf_site, at.y), NULL), \
    COORDINATE(prefix "z", (offset) + offsetof(wf_site, at.z), "0")
/* clang-format on */

static const wf_field zone_fields[] = {
    {"name", WF_FIELD_NAME, offsetof(wf_zone_def, name), NULL, 0, 0},
    {"map", WF_FIELD_MAP, offsetof(wf_zone_def, map), NULL, 0, 0},
    {"speed", WF_FIELD_NUMBER, offsetof(wf_zone_def, speed), "1", WF_MIN_SPEED, WF_MAX_SPEED},
    {"snap", WF_FIELD_NUMBER, offsetof(wf_zone_def, snap), "2", 0, WF_MAX_SNAP},
    {"baked_radius", WF_FIELD_NUMBER, offsetof(wf_zone_def, settings.baked_radius), "0", 0, WF_MAX_RADIUS},

    {"up", WF_FIELD_NAME, offsetof(wf_zone_row, recipe.up), "y", 0, 0},
    {"mirror_x", WF_FIELD_FLAG, offsetof(wf_zone_row, recipe.mirror_x), "0", 0, 1},
    {"bake", WF_FIELD_FLAG, offsetof(wf_zone_row, recipe.bake), "0", 0, 1},
    {"agent_radius", WF_FIELD_NUMBER, offsetof(wf_zone_row, recipe.agent_radius), "0.5", 0, WF_MAX_RADIUS},
    {"agent_height", WF_FIELD_NUMBER, offsetof(wf_zone_row, recipe.agent_height), "2", 1e-3, 1e4},
    {"agent_step", WF_FIELD_NUMBER, offsetof(wf_zone_row, recipe.agent_step), "0.5", 0, 1e4},
    {"agent_slope", WF_FIELD_NUMBER, offsetof(wf_zone_row, recipe.agent_slope), "45", 0, 85},
    {"jump_down", WF_FIELD_NUMBER, offsetof(wf_zone_row, recipe.jump_down), "0", 0, 1e4},
    {"bake_cell", WF_FIELD_NUMBER, offsetof(wf_zone_row, recipe.bake_cell), "0", 0, 1e4},
};
enum { RECIPE_FIELDS = 9 }; /* the last of those */

static const wf_field link_fields[] = {
    {"name", WF_FIELD_NAME, offsetof(wf_link_def, name), NULL, 0, 0},
    {"kind", WF_FIELD_NAME, offsetof(wf_link_def, kind), "portal", 0, 0},
    SITE("from_", offsetof(wf_link_def, from)),
    SITE("to_", offsetof(wf_link_def, to)),
    {"both_ways", WF_FIELD_FLAG, offsetof(wf_link_def, both_ways), "0", 0, 1},
    {"cost", WF_FIELD_NUMBER, offsetof(wf_link_def, cost), "0", 0, WF_MAX_LINK_COST},
    {"price", WF_FIELD_WHOLE, offsetof(wf_link_def, price), "0", 0, (double)WF_MAX_LINK_PRICE},
    {"data", WF_FIELD_TEXT, offsetof(wf_link_def, data), "", 0, 0},
};

static const wf_field place_fields[] = {
    {"name", WF_FIELD_NAME, offsetof(wf_place_def, name), NULL, 0, 0},
    SITE("", offsetof(wf_place_def, site)),
    {"tags", WF_FIELD_LIST, offsetof(wf_place_def, tags), "", 0, 0},
};

static const wf_field terrain_fields[] = {
    {"name", WF_FIELD_NAME, offsetof(wf_terrain_def, name), NULL, 0, 0},
    {"id", WF_FIELD_WHOLE, offsetof(wf_terrain_def, id), NULL, 0, WF_TERRAIN_IDS - 1},
    {"weight", WF_FIELD_NUMBER, offsetof(wf_terrain_def, weight), "1", WF_MIN_WEIGHT, WF_MAX_WEIGHT},
};

#define ROW_ACCESS(array, member)                                                                                      \
    static const void *member##_at(const wf_blueprint *blueprint, size_t index)                                        \
    {                                                                                                                  \
        return index < blueprint->array.count ? &blueprint->array.items[index] : NULL;                                 \
    }                                                                                                                  \
    static bool append_##member(wf_blueprint *blueprint, const void *row)                                              \
    {                                                                                                                  \
        return wf_array_push(&blueprint->array, *(const wf_##member##_def *)row);                                      \
    }                                                                                                                  \
    _Static_assert(WF_COUNT_OF(member##_fields) <= WF_MAX_FIELDS && offsetof(wf_##member##_def, name) == 0,            \
                   "a row begins with its name, and its fields fit a mask")

ROW_ACCESS(zones, zone);
ROW_ACCESS(links, link);
ROW_ACCESS(places, place);
ROW_ACCESS(terrains, terrain);

#define TABLE(name, member, most_rows, source_only)                                                                    \
    {                                                                                                                  \
        name, member##_fields, WF_COUNT_OF(member##_fields), most_rows, WF_COUNT_OF(member##_fields) - (source_only),  \
            member##_at, append_##member                                                                               \
    }

const wf_schema wf_schemas[WF_TABLE_COUNT] = {
    [WF_ZONES] = TABLE("zones", zone, WF_MAX_ZONES, RECIPE_FIELDS),
    [WF_LINKS] = TABLE("links", link, WF_MAX_LINKS, 0),
    [WF_PLACES] = TABLE("places", place, WF_MAX_PLACES, 0),
    [WF_TERRAINS] = TABLE("terrains", terrain, WF_TERRAIN_IDS, 0),
};

uint32_t wf_schema_find(const wf_schema *schema, const char *field)
{
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (strcmp(schema->fields[i].name, field) == 0)
            return i;
    return WF_NONE;
}

wf_status wf_field_set_number(const wf_field *field, void *row, double value, wf_error *error)
{
    if (!(value >= field->least && value <= field->most))
        return wf_fail(error, WF_BAD_REQUEST, "%.15g is out of range: it must be from %.15g to %.15g", value,
                       field->least, field->most);
    if (field->type != WF_FIELD_NUMBER && value != floor(value))
        return wf_fail(error, WF_BAD_REQUEST, "%.15g is not a whole number", value);
    if (field->type == WF_FIELD_FLAG)
        WF_FIELD_IN(row, field, bool) = value != 0;
    else if (field->type == WF_FIELD_WHOLE)
        WF_FIELD_IN(row, field, int64_t) = (int64_t)value;
    else
        WF_FIELD_IN(row, field, double) = value == 0 ? 0 : value; /* never minus zero */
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

bool wf_field_is_default(const wf_field *field, const void *row)
{
    if (!field->fallback)
        return false;
    if (wf_field_is_text(field))
        return strcmp(WF_FIELD_OF(row, field, const char *), field->fallback) == 0;
    double usual = 0;
    return wf_decimal_parse(field->fallback, strlen(field->fallback), '.', &usual) &&
           wf_field_number(field, row) == usual;
}

wf_digest wf_row_digest(const wf_schema *schema, const void *row, size_t offset, size_t size, wf_digest digest)
{
    for (const wf_field *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        if (field->offset < offset || field->offset >= offset + size || wf_field_is_default(field, row))
            continue;
        uint64_t seed = wf_hash_text(0, field->name);
        seed = wf_field_is_text(field) ? wf_hash_text(seed, WF_FIELD_OF(row, field, const char *))
                                       : wf_hash_number(seed, wf_field_number(field, row));
        digest = wf_digest_of(digest.text, sizeof digest.text, seed);
    }
    return digest;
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
    size_t most = field->type == WF_FIELD_NAME ? WF_MAX_NAME_BYTES : WF_MAX_DATA_BYTES;
    if (length > most)
        return wf_fail(error, WF_BAD_REQUEST, "the text is %zu bytes long; the limit is %zu", length, most);
    if (!wf_utf8_valid(text, length))
        return wf_fail(error, WF_BAD_REQUEST, "%s is not UTF-8", wf_quote_bytes(text, length).text);
    if (field->type == WF_FIELD_TEXT ? memchr(text, 0, length) != NULL : has_control(text, length))
        return wf_fail(error, WF_BAD_REQUEST, "%s holds a control character", wf_quote_bytes(text, length).text);
    if (field->type == WF_FIELD_NAME && length == 0)
        return wf_fail(error, WF_BAD_REQUEST, "a name cannot be empty");
    char *copy = wf_arena_text(arena, text, length);
    if (!copy)
        return wf_fail_memory(error);
    if (field->type == WF_FIELD_LIST)
        tidy_list(copy);
    WF_FIELD_IN(row, field, const char *) = copy;
    return WF_OK;
}
