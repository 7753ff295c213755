#include "data/store/change_text.h"

#include <math.h>
#include <string.h>

#include "core/array.h"
#include "core/error.h"

static const char *const type_words[] = {"block",       "unblock",      "clear",          "set_terrain",
                                         "restore",     "close_link",   "open_link",      "add_link",
                                         "remove_link", "add_instance", "remove_instance"};

typedef struct flat_change {
    wf_change change;
    wf_outline outline;
} flat_change;

static const flat_change blank_change = {WF_CHANGE_INIT, WF_OUTLINE_INIT};

typedef enum key_form {
    AS_TEXT,
    AS_NUMBER,
    AS_WHOLE,
    AS_FLAG,
    AS_PAIR,
    AS_BOX,
    AS_POINT,
    AS_CORNERS,
    AS_ZONES
} key_form;

static const struct change_key {
    const char *name;
    key_form form;
    size_t offset;
} change_keys[] = {
    {"name", AS_TEXT, offsetof(flat_change, change.name)},
    {"lifetime", AS_NUMBER, offsetof(flat_change, change.lifetime)},
    {"zone", AS_TEXT, offsetof(flat_change, outline.zone)},
    {"min", AS_PAIR, offsetof(flat_change, outline.min)},
    {"max", AS_PAIR, offsetof(flat_change, outline.max)},
    {"corners", AS_CORNERS, offsetof(flat_change, outline)},
    {"radius", AS_NUMBER, offsetof(flat_change, outline.radius)},
    {"low", AS_NUMBER, offsetof(flat_change, outline.low)},
    {"high", AS_NUMBER, offsetof(flat_change, outline.high)},
    {"terrain", AS_TEXT, offsetof(flat_change, change.terrain)},
    {"zones", AS_ZONES, offsetof(flat_change, change.zones)},
    {"from", AS_TEXT, offsetof(flat_change, change.from.name)},
    {"from_at", AS_POINT, offsetof(flat_change, change.from)},
    {"to", AS_TEXT, offsetof(flat_change, change.to.name)},
    {"to_at", AS_POINT, offsetof(flat_change, change.to)},
    {"kind", AS_TEXT, offsetof(flat_change, change.kind)},
    {"data", AS_TEXT, offsetof(flat_change, change.data)},
    {"requires", AS_TEXT, offsetof(flat_change, change.condition)},
    {"hub", AS_TEXT, offsetof(flat_change, change.hub)},
    {"not_in", AS_TEXT, offsetof(flat_change, change.not_in)},
    {"cost", AS_NUMBER, offsetof(flat_change, change.cost)},
    {"trigger", AS_NUMBER, offsetof(flat_change, change.trigger)},
    {"trigger_box", AS_BOX, offsetof(flat_change, change.trigger_box)},
    {"price", AS_WHOLE, offsetof(flat_change, change.price)},
    {"both_ways", AS_FLAG, offsetof(flat_change, change.both_ways)},
};
typedef struct change_key change_key;

/* JSON has no infinity, and the largest number bounds as little. */
static json_t *number_json(double value)
{
    return isnan(value) ? json_null() : json_real(fmax(-DBL_MAX, fmin(value, DBL_MAX)));
}

static json_t *with_item(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *numbers_json(const double *values, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = with_item(list, number_json(values[i]));
    return list;
}

static json_t *names_json(const wf_name_list *names)
{
    json_t *list = json_array();
    for (size_t i = 0; i < names->count; i++)
        list = with_item(list, names->items[i] ? json_string(names->items[i]) : json_null());
    return list;
}

static bool put_key(json_t *object, const change_key *key, json_t *value)
{
    return json_object_set_new_nocheck(object, key->name, value) == 0;
}

/* Leaves out a value that is its default. */
static bool write_change_key(json_t *object, const change_key *key, const flat_change *flat)
{
    const void *at = (const char *)flat + key->offset, *usual = (const char *)&blank_change + key->offset;
    const double *numbers = at;
    const wf_position *end = at;
    switch (key->form) {
    case AS_TEXT:
        return !*(const char *const *)at || put_key(object, key, json_string(*(const char *const *)at));
    case AS_NUMBER:
        return *numbers == *(const double *)usual || put_key(object, key, number_json(*numbers));
    case AS_WHOLE:
        return !*(const int64_t *)at || put_key(object, key, json_integer(*(const int64_t *)at));
    case AS_FLAG:
        return !*(const bool *)at || put_key(object, key, json_true());
    case AS_PAIR:
        return !flat->change.outline || put_key(object, key, numbers_json(numbers, 2));
    case AS_BOX:
        return !flat->change.has_trigger_box || put_key(object, key, numbers_json(numbers, 4));
    case AS_POINT:
        return !end->name || !end->axes ||
               put_key(object, key, numbers_json((double[]){end->at.x, end->at.y, end->at.z}, end->axes == 2 ? 2 : 3));
    case AS_CORNERS:
        return !flat->outline.corners || !flat->outline.corner_count ||
               put_key(object, key, numbers_json(flat->outline.corners, 2 * flat->outline.corner_count));
    default:
        return !flat->change.zones.items || put_key(object, key, names_json(at));
    }
}

static json_t *change_json(const wf_change *change)
{
    if ((size_t)change->type >= WF_COUNT_OF(type_words))
        return NULL;
    flat_change flat = {*change, change->outline ? *change->outline : blank_change.outline};
    json_t *object = json_pack("{ss}", "type", type_words[change->type]);
    for (size_t i = 0; object && i < WF_COUNT_OF(change_keys); i++)
        if (!write_change_key(object, &change_keys[i], &flat)) {
            json_decref(object);
            return NULL;
        }
    return object;
}

static wf_status dump_changes(json_t *value, char **text, wf_error *error)
{
    if (!value)
        return wf_fail(error, WF_BAD_REQUEST, "a change has an unknown type, or text that is not UTF-8");
    *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    return *text ? WF_OK : wf_fail_memory(error);
}

wf_status wf_change_to_text(const wf_change *change, char **text, wf_error *error)
{
    return dump_changes(change_json(change), text, error);
}

wf_status wf_changes_to_text(const wf_change *changes, size_t count, char **text, wf_error *error)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = with_item(list, change_json(&changes[i]));
    return dump_changes(list, text, error);
}

static bool take_numbers(const json_t *list, double *values, size_t count)
{
    bool sound = json_array_size(list) == count;
    for (size_t i = 0; sound && i < count; i++) {
        sound = json_is_number(json_array_get(list, i));
        values[i] = json_number_value(json_array_get(list, i));
    }
    return sound;
}

static bool take_point(const json_t *list, wf_position *end)
{
    double at[3] = {0};
    end->axes = json_array_size(list) == 2 ? 2 : 3;
    bool sound = take_numbers(list, at, end->axes);
    end->at = (wf_point){at[0], at[1], at[2]};
    return sound;
}

static bool take_names(const json_t *list, const char **items, wf_name_list *names)
{
    *names = (wf_name_list){items, json_array_size(list)};
    bool sound = json_is_array(list);
    for (size_t i = 0; sound && i < names->count; i++)
        sound = (items[i] = json_string_value(json_array_get(list, i))) != NULL;
    return sound;
}

/* `room` holds as many numbers or names as the value has. */
static bool read_change_key(const json_t *value, const change_key *key, void *room, flat_change *flat)
{
    void *at = (char *)flat + key->offset;
    switch (key->form) {
    case AS_TEXT:
        *(const char **)at = json_string_value(value);
        return json_is_string(value);
    case AS_NUMBER:
        *(double *)at = json_number_value(value);
        return json_is_number(value);
    case AS_WHOLE:
        *(int64_t *)at = json_integer_value(value);
        return json_is_integer(value);
    case AS_FLAG:
        *(bool *)at = json_is_true(value);
        return json_is_boolean(value);
    case AS_PAIR:
        flat->change.outline = &flat->outline;
        return take_numbers(value, at, 2);
    case AS_BOX:
        flat->change.has_trigger_box = true;
        return take_numbers(value, at, 4);
    case AS_POINT:
        return take_point(value, at);
    case AS_CORNERS:
        flat->outline.corners = room;
        flat->outline.corner_count = json_array_size(value) / 2;
        return flat->outline.corner_count > 0 && take_numbers(value, room, 2 * flat->outline.corner_count);
    default:
        return take_names(value, room, at);
    }
}

wf_status wf_change_from_json(json_t *object, wf_arena *arena, wf_change *change, wf_error *error)
{
    const char *word = json_string_value(json_object_get(object, "type"));
    size_t type = 0, known = 1;
    while (word && type < WF_COUNT_OF(type_words) && strcmp(word, type_words[type]) != 0)
        type++;
    if (!word || type == WF_COUNT_OF(type_words) || !json_object_get(object, "name"))
        return wf_fail(error, WF_BAD_WORLD, "a change must be a JSON object with a known \"type\" and a \"name\"");
    flat_change *flat = wf_arena_take(arena, sizeof *flat);
    if (!flat)
        return wf_fail_memory(error);
    *flat = blank_change;
    flat->change.type = (wf_change_type)type;
    for (const change_key *key = change_keys; key < change_keys + WF_COUNT_OF(change_keys); key++) {
        const json_t *value = json_object_get(object, key->name);
        if (!value)
            continue;
        void *room = wf_arena_take(arena, (json_array_size(value) + 1) * sizeof(double));
        if (!room)
            return wf_fail_memory(error);
        if (!read_change_key(value, key, room, flat))
            return wf_fail(error, WF_BAD_WORLD, "\"%s\" has the wrong form", key->name);
        known++;
    }
    *change = flat->change;
    return known == json_object_size(object) ? WF_OK : wf_fail(error, WF_BAD_WORLD, "the change has an unknown key");
}
