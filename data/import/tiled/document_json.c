/* Tiled's JSON, given the shape of its XML. */
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "data/import/json_places.h"
#include "data/import/tiled/document.h"
#include "data/import/xml.h"

typedef struct converter {
    wf_tiled_reading *reading;
    const char *file;
    wf_json_places places;
    wf_bytes text;
    uint32_t depth;
} converter;

typedef struct scalar_room {
    char text[32];
} scalar_room;

/* NULL for a list, an object or null. */
static const char *scalar_text(const json_t *value, scalar_room *room)
{
    if (json_is_boolean(value))
        return json_is_true(value) ? "1" : "0";
    if (json_is_integer(value))
        (void)snprintf(room->text, sizeof room->text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        (void)snprintf(room->text, sizeof room->text, "%.15g", json_real_value(value));
    else
        return json_string_value(value);
    return room->text;
}

static wf_tiled_node *add_child(converter *self, wf_tiled_node *parent, const char *tag, const json_t *value)
{
    return wf_tiled_add_node(self->reading, parent, tag, self->file, wf_json_where(&self->places, "", value).line);
}

/* Anything but a number is written so that its reader will refuse it. */
static bool append_number(converter *self, const json_t *value, const char *after)
{
    scalar_room room;
    const char *text = json_is_number(value) ? scalar_text(value, &room) : "?";
    return (wf_bytes_append(&self->text, text, strlen(text)) && wf_bytes_append(&self->text, after, 1)) ||
           wf_tiled_no_memory(self->reading);
}

static bool convert_tiles(converter *self, wf_tiled_node *node, const json_t *tiles)
{
    self->text.count = 0;
    if (json_is_string(tiles) && !wf_bytes_append(&self->text, json_string_value(tiles), json_string_length(tiles)))
        return wf_tiled_no_memory(self->reading);
    for (size_t i = 0; i < json_array_size(tiles); i++)
        if (!append_number(self, json_array_get(tiles, i), ","))
            return false;
    return wf_tiled_set_text(self->reading, node, &self->text);
}

static bool convert_corners(converter *self, wf_tiled_node *object, const char *tag, const json_t *corners)
{
    self->text.count = 0;
    for (size_t i = 0; i < json_array_size(corners); i++)
        if (!append_number(self, json_object_get(json_array_get(corners, i), "x"), ",") ||
            !append_number(self, json_object_get(json_array_get(corners, i), "y"), " "))
            return false;
    if (!wf_bytes_append(&self->text, "", 1))
        return wf_tiled_no_memory(self->reading);
    wf_tiled_node *node = add_child(self, object, tag, corners);
    return node && wf_tiled_set(self->reading, node, "points", (const char *)self->text.items);
}

static bool add_property(converter *self, wf_tiled_node *list, const char *name, const json_t *value)
{
    scalar_room room;
    const char *text = scalar_text(value, &room);
    if (!name || !text)
        return true;
    wf_tiled_node *node = add_child(self, list, "property", value);
    if (!node)
        return false;
    if (json_is_boolean(value)) /* which the parser shares, so that it has no place of its own */
        node->line = list->line;
    return wf_tiled_set(self->reading, node, "name", name) && wf_tiled_set(self->reading, node, "value", text);
}

/* A list, or before Tiled 1.2 an object. */
static bool convert_properties(converter *self, wf_tiled_node *owner, json_t *properties)
{
    wf_tiled_node *list = add_child(self, owner, "properties", properties);
    bool sound = list != NULL;
    for (size_t i = 0; sound && i < json_array_size(properties); i++) {
        const json_t *each = json_array_get(properties, i);
        sound =
            add_property(self, list, json_string_value(json_object_get(each, "name")), json_object_get(each, "value"));
    }
    for (void *at = json_object_iter(properties); sound && at; at = json_object_iter_next(properties, at))
        sound = add_property(self, list, json_object_iter_key(at), json_object_iter_value(at));
    return sound;
}

static const char *layer_tag(const json_t *layer)
{
    const char *type = json_string_value(json_object_get(layer, "type"));
    return !type || strcmp(type, "tilelayer") == 0 ? "layer" : type;
}

/* NOLINTBEGIN(misc-no-recursion): `depth` bounds it */
static wf_tiled_node *convert_object(converter *self, wf_tiled_node *parent, const char *tag, json_t *object);

/* Without a tag, they are layers. */
static bool convert_list(converter *self, wf_tiled_node *parent, const char *tag, const char *key, const json_t *list)
{
    if (!json_is_array(list))
        return wf_tiled_fail(self->reading, parent, "\"%s\" must be a list", key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!convert_object(self, parent, tag ? tag : layer_tag(json_array_get(list, i)), json_array_get(list, i)))
            return false;
    return true;
}

static bool convert_data(converter *self, wf_tiled_node *layer, const char *key, const json_t *value)
{
    wf_tiled_node *data = add_child(self, layer, "data", value);
    return data && (strcmp(key, "data") == 0 ? convert_tiles(self, data, value)
                                             : convert_list(self, data, "chunk", key, value));
}

static bool convert_member(converter *self, wf_tiled_node *node, const char *key, json_t *value)
{
    static const char *const lists[][2] = {
        {"layers", NULL}, {"tilesets", "tileset"}, {"tiles", "tile"}, {"objects", "object"}};
    if (json_is_null(value))
        return true;
    if (strcmp(key, "tileproperties") == 0 || (strcmp(key, "tiles") == 0 && json_is_object(value)))
        return wf_tiled_fail(self->reading, node, "the tileset is in the JSON of Tiled 1.1 or older; save it again");
    for (size_t i = 0; i < WF_COUNT_OF(lists); i++)
        if (strcmp(key, lists[i][0]) == 0)
            return convert_list(self, node, lists[i][1], key, value);
    if (wf_tiled_is_one_of(key, "data chunks"))
        return wf_tiled_is(node, "chunk") ? convert_tiles(self, node, value) : convert_data(self, node, key, value);
    if (strcmp(key, "properties") == 0)
        return convert_properties(self, node, value);
    if (wf_tiled_is_one_of(key, "polygon polyline"))
        return convert_corners(self, node, key, value);
    if (wf_tiled_is_one_of(key, "ellipse point"))
        return !json_is_true(value) || add_child(self, node, key, value);
    if (wf_tiled_is_one_of(key, "objectgroup object tileset tileoffset text") && json_is_object(value))
        return convert_object(self, node, key, value) != NULL;
    scalar_room room;
    const char *text = scalar_text(value, &room);
    return !text || wf_tiled_set(self->reading, node, key, text);
}

static wf_tiled_node *convert_object(converter *self, wf_tiled_node *parent, const char *tag, json_t *object)
{
    wf_tiled_node *node = add_child(self, parent, tag, object);
    bool sound = node != NULL;
    if (sound && !json_is_object(object))
        sound = wf_tiled_fail(self->reading, node, "the %s must be a JSON object", wf_quote(tag).text);
    if (sound && self->depth >= WF_MAX_XML_DEPTH)
        sound = wf_tiled_fail(self->reading, node, "the file is nested more than %d deep", WF_MAX_XML_DEPTH);
    self->depth++;
    for (void *at = json_object_iter(object); sound && at; at = json_object_iter_next(object, at))
        sound = convert_member(self, node, json_object_iter_key(at), json_object_iter_value(at));
    self->depth--;
    return sound ? node : NULL;
}
/* NOLINTEND(misc-no-recursion) */

/* Older files do not say what they are. */
static const char *root_tag(const json_t *root)
{
    const char *type = json_string_value(json_object_get(root, "type"));
    if (type)
        return type;
    return json_object_get(root, "layers") ? "map" : json_object_get(root, "tilewidth") ? "tileset" : "";
}

wf_tiled_node *wf_tiled_parse_json(wf_tiled_reading *reading, const char *text, size_t length, const char *file)
{
    json_error_t why;
    json_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &why);
    converter self = {.reading = reading, .file = file};
    wf_tiled_node *node = NULL;
    if (!root && json_error_code(&why) != json_error_out_of_memory)
        wf_tiled_fail(reading, &(wf_tiled_node){.file = file, .line = why.line > 0 ? (uint32_t)why.line : 0},
                      "the JSON is broken: %s", why.text);
    else if (!root || !wf_json_places_find(&self.places, text, length, root))
        wf_tiled_no_memory(reading);
    else
        node = convert_object(&self, NULL, root_tag(root), root);
    json_decref(root);
    wf_array_free(&self.places);
    wf_array_free(&self.text);
    return node;
}

static bool mentions_key(const wf_bytes *file, const char *quoted)
{
    const size_t length = strlen(quoted);
    for (size_t at = 0; at + length <= file->count; at++)
        if (file->items[at] == '"' && memcmp(file->items + at, quoted, length) == 0)
            return true;
    return false;
}

bool wf_is_tiled_json(const wf_bytes *file)
{
    return mentions_key(file, "\"tilewidth\"") && mentions_key(file, "\"layers\"");
}
