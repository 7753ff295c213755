/* Layers of objects: obstacles, warps and named points. */
#include <string.h>

#include "core/text.h"
#include "data/import/tiled/doubts.h"
#include "data/import/tiled/encodings.h"
#include "data/import/tiled/layers.h"
#include "data/import/unicode.h"

enum { MAX_WARP_TILES = 1 << 16, WORK_A_WARP_TILE = 16 };

const char *const wf_tiled_key_words[WF_TILED_KEY_COUNT] = {
    [WF_TILED_DEST_MAP] = "destmap destinationmap targetmap tomap tozone",
    [WF_TILED_DEST_X] = "destx destinationx targetx tox",
    [WF_TILED_DEST_Y] = "desty destinationy targety toy",
    [WF_TILED_DEST_Z] = "destz destinationz targetz toz",
    [WF_TILED_DEST_POINT] = "destpoint destinationpoint targetpoint topoint",
    [WF_TILED_KIND] = "kind",
    [WF_TILED_COST] = "cost",
    [WF_TILED_PRICE] = "price",
    [WF_TILED_REQUIRES] = "requires",
    [WF_TILED_DATA] = "data",
    [WF_TILED_TAGS] = "tags",
};

typedef struct placed_object {
    const wf_tiled_node *node;
    const wf_tiled_tile *tile; /* NULL unless it is one */
    const wf_tiled_shape *shape;
    wf_tiled_frame frame; /* on to tiles */
    const char *class_name;
} placed_object;

static bool place_tile(const wf_tiled_scene *scene, const wf_tiled_palette *palette, placed_object *object)
{
    wf_tiled_reading *reading = scene->reading;
    const char *const text = wf_tiled_text(object->node, "gid"), *at = text;
    uint32_t gid = 0;
    if (!wf_tiled_read_gid(&at, &gid) || *at)
        return wf_tiled_fail(reading, object->node, "the object's gid is %s, which is no tile's number",
                             wf_quote(text).text);
    const wf_tiled_tile *tile = object->tile = wf_tiled_tile_of(palette, gid);
    const wf_tiled_pair own = tile->size.x >= 1 && tile->size.y >= 1 ? tile->size : scene->tile_size;
    const wf_tiled_pair size = {wf_tiled_number(reading, object->node, "width", own.x),
                                wf_tiled_number(reading, object->node, "height", own.y)};
    const wf_tiled_pair corner = {(tile->offset.x / own.x - tile->anchor.x) * size.x,
                                  (tile->offset.y / own.y - tile->anchor.y) * size.y};
    const wf_tiled_frame drawn =
        wf_tiled_within((wf_tiled_frame){corner, {size.x, 0}, {0, size.y}}, wf_tiled_flips(gid));
    object->frame = wf_tiled_within(object->frame, wf_tiled_within(wf_tiled_pose(reading, object->node), drawn));
    object->shape = wf_tiled_unit_square();
    if (!*object->class_name)
        object->class_name = wf_tiled_class(tile->node);
    return reading->status == WF_OK;
}

static const wf_tiled_node *tile_node_of(const placed_object *object)
{
    return object->tile ? object->tile->node : NULL;
}

static const char *value_of(const placed_object *object, wf_tiled_key key)
{
    const char *value = wf_tiled_property(object->node, wf_tiled_key_words[key]);
    if (!value)
        value = wf_tiled_property(tile_node_of(object), wf_tiled_key_words[key]);
    return value ? value : "";
}

static bool keep_for_mark(wf_tiled_reading *reading, const wf_tiled_node *at, const char *text, const char **kept)
{
    const size_t length = strlen(text);
    reading->bytes += length; /* a template's text is copied for each use */
    if (reading->bytes > WF_TILED_MAX_BYTES)
        return wf_tiled_fail(reading, at, "with its templates filled in, the map takes more than %d MiB",
                             WF_TILED_MAX_BYTES >> 20);
    *kept = length ? wf_arena_text(&reading->extras->text, text, length) : "";
    return *kept || wf_tiled_no_memory(reading);
}

/* As the tables have their names, so that the two match. */
static bool tidy_mark(wf_tiled_reading *reading, wf_tiled_mark *mark)
{
    wf_arena *arena = &reading->extras->text;
    const char **values = mark->values;
    mark->name = wf_compose(mark->name, arena);
    mark->class_name = wf_compose(mark->class_name, arena);
    values[WF_TILED_REQUIRES] = wf_narrow_condition(values[WF_TILED_REQUIRES], arena);
    values[WF_TILED_TAGS] = wf_narrow_list(values[WF_TILED_TAGS], arena);
    bool fits = mark->name && mark->class_name;
    for (wf_tiled_key key = 0; fits && key < WF_TILED_KEY_COUNT; key++)
        fits = values[key] && (key == WF_TILED_DATA || (values[key] = wf_compose(values[key], arena)) != NULL);
    return fits || wf_tiled_no_memory(reading);
}

static bool add_mark(wf_tiled_scene *scene, const placed_object *object, bool is_warp)
{
    wf_tiled_reading *reading = scene->reading;
    const wf_tiled_node *node = object->node;
    const bool inherited = wf_tiled_flag(reading, tile_node_of(object), "pertile", scene->per_tile);
    wf_tiled_mark mark = {
        .line = node->line, .is_warp = is_warp, .per_tile = wf_tiled_flag(reading, node, "pertile", inherited)};
    bool sound = wf_tiled_bound(&scene->canvas, node, object->shape, object->frame, &mark) &&
                 keep_for_mark(reading, node, wf_tiled_text(node, "name"), &mark.name) &&
                 keep_for_mark(reading, node, object->class_name, &mark.class_name);
    for (wf_tiled_key key = 0; sound && key < WF_TILED_KEY_COUNT; key++)
        sound = keep_for_mark(reading, node, value_of(object, key), &mark.values[key]);
    sound = sound && tidy_mark(reading, &mark);
    const int64_t tiles = ((int64_t)mark.max_x - mark.min_x + 1) * ((int64_t)mark.max_y - mark.min_y + 1);
    if (sound && is_warp && tiles > MAX_WARP_TILES)
        return wf_tiled_fail(reading, node, "a warp may cover at most %d tiles", MAX_WARP_TILES);
    return sound && wf_tiled_spend(reading, node, is_warp ? (size_t)tiles * WORK_A_WARP_TILE : 0) &&
           (wf_array_push(&reading->extras->marks, mark) || wf_tiled_no_memory(reading));
}

/* A bare x and y may be where something else is headed, such as a platform. */
static bool is_warp(const placed_object *object)
{
    if (wf_tiled_is_one_of(object->class_name, "warp portal teleport") || *value_of(object, WF_TILED_DEST_MAP))
        return true;
    return wf_tiled_is_one_of(object->class_name, "door exit stairs") &&
           (*value_of(object, WF_TILED_DEST_X) || *value_of(object, WF_TILED_DEST_POINT));
}

static bool block_object(wf_tiled_scene *scene, const wf_tiled_layer *layer, const placed_object *object)
{
    const wf_tiled_tile *tile = object->tile;
    wf_tiled_footing footing = layer->footing;
    if (tile && footing != WF_TILED_OPEN && tile->footing != WF_TILED_UNSAID)
        footing = tile->footing;
    if (wf_tiled_is_one_of(object->class_name, "collision collider obstacle solid wall"))
        footing = WF_TILED_SOLID;
    footing = wf_tiled_footing_of(scene->reading, object->node, footing);
    if (tile && tile->shapes && footing != WF_TILED_OPEN)
        return wf_tiled_block_shapes(scene, object->node, tile, object->frame);
    return footing != WF_TILED_SOLID || wf_tiled_child(object->node, "text") ||
           wf_tiled_block(&scene->canvas, object->node, object->shape, object->frame);
}

/* Looking through what an object inherits takes time too. */
static size_t parts_of(const wf_tiled_node *node)
{
    size_t count = 0;
    for (const wf_tiled_attribute *attribute = node ? node->attributes : NULL; attribute; attribute = attribute->next)
        count++;
    for (const wf_tiled_node *child = node ? node->first : NULL; child; child = child->next) {
        count++;
        for (const wf_tiled_node *inner = child->first; inner; inner = inner->next)
            count++;
    }
    return count;
}

static bool draw_object(wf_tiled_scene *scene, const wf_tiled_layer *layer, wf_tiled_node *node)
{
    enum { WORK_A_PART = 32 };
    wf_tiled_reading *reading = scene->reading;
    const wf_tiled_palette *palette = &scene->palette;
    if (!wf_tiled_inherit(reading, node, &palette))
        return false;
    placed_object object = {.node = node,
                            .class_name = wf_tiled_class(node),
                            .frame = wf_tiled_within(wf_tiled_scale(1 / scene->tile_size.x, 1 / scene->tile_size.y),
                                                     wf_tiled_shift(layer->offset.x, layer->offset.y))};
    if (!*wf_tiled_text(node, "gid"))
        object.shape = wf_tiled_shape_of(reading, node);
    else if (!place_tile(scene, palette, &object))
        return false;
    if (!object.shape ||
        !wf_tiled_spend(reading, node, WORK_A_PART * (parts_of(node->base) + parts_of(tile_node_of(&object)))))
        return false;
    const bool warps = is_warp(&object);
    if (!wf_tiled_doubt_object(reading, layer, node, tile_node_of(&object), warps))
        return false;
    if (warps)
        return add_mark(scene, &object, true);
    const bool is_point = wf_tiled_child(node, "point") || wf_tiled_is_one_of(object.class_name, "place");
    if (is_point && *wf_tiled_text(node, "name"))
        return add_mark(scene, &object, false);
    return block_object(scene, layer, &object);
}

bool wf_tiled_draw_objects(wf_tiled_scene *scene, const wf_tiled_layer *layer)
{
    for (wf_tiled_node *child = layer->node->first; child; child = child->next)
        if (wf_tiled_is(child, "object") && !draw_object(scene, layer, child))
            return false;
    return scene->reading->status == WF_OK;
}
