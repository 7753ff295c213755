#include "data/import/tiled/tiled.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "data/import/tiled/doubts.h"
#include "data/import/tiled/layers.h"

typedef bool layer_visitor(wf_tiled_scene *scene, const wf_tiled_layer *layer);

static bool is_called_collision(const char *name)
{
    return strncasecmp(name, "collision", strlen("collision")) == 0 ||
           wf_tiled_is_one_of(name, "collide collider colliders blocked obstacles solid 碰撞");
}

/* Hidden layers count, since a collision layer usually is one. The parsers have limited the depth. */
static bool visit_layers(wf_tiled_scene *scene, const wf_tiled_layer *group, /* NOLINT(misc-no-recursion) */
                         layer_visitor *visit)
{
    wf_tiled_reading *reading = scene->reading;
    for (const wf_tiled_node *node = group->node->first; node; node = node->next) {
        if (!wf_tiled_is_one_of(node->tag, "layer objectgroup group"))
            continue;
        const bool named =
            is_called_collision(wf_tiled_text(node, "name")) || is_called_collision(wf_tiled_class(node));
        const wf_tiled_layer layer = {node,
                                      {group->offset.x + wf_tiled_number(reading, node, "offsetx", 0),
                                       group->offset.y + wf_tiled_number(reading, node, "offsety", 0)},
                                      wf_tiled_footing_of(reading, node, named ? WF_TILED_SOLID : group->footing)};
        if (fmax(fabs(layer.offset.x), fabs(layer.offset.y)) > WF_TILED_MAX_NUMBER)
            wf_tiled_fail(reading, node, "the layer is offset by more than %d pixels", WF_TILED_MAX_NUMBER);
        if (reading->status != WF_OK || !visit(scene, &layer) ||
            (wf_tiled_is(node, "group") && !visit_layers(scene, &layer, visit)))
            return false;
    }
    return reading->status == WF_OK;
}

static void stretch_side(int32_t *first, int32_t *length, int32_t other_first, int32_t other_length)
{
    const int32_t end = other_first + other_length, own_end = *length ? *first + *length : end;
    *first = *length && *first < other_first ? *first : other_first;
    *length = (own_end > end ? own_end : end) - *first;
}

static bool take_in_chunks(wf_tiled_scene *scene, const wf_tiled_layer *layer)
{
    wf_tiled_canvas *canvas = &scene->canvas;
    const wf_tiled_node *data = wf_tiled_child(layer->node, "data");
    for (const wf_tiled_node *chunk = data ? data->first : NULL; chunk; chunk = chunk->next) {
        if (!wf_tiled_is(chunk, "chunk"))
            continue;
        const wf_tiled_patch patch = wf_tiled_patch_of(scene, layer, chunk);
        if (patch.width == 0 || patch.height == 0)
            continue;
        stretch_side(&canvas->first_x, &canvas->width, patch.x, patch.width);
        stretch_side(&canvas->first_y, &canvas->height, patch.y, patch.height);
    }
    return true;
}

static bool make_canvas(wf_tiled_scene *scene, const wf_tiled_layer *all)
{
    wf_tiled_reading *reading = scene->reading;
    wf_tiled_canvas *canvas = &scene->canvas;
    if (scene->is_infinite && !visit_layers(scene, all, take_in_chunks))
        return false;
    if (canvas->width == 0) {
        canvas->width = wf_tiled_whole(reading, all->node, "width", 1);
        canvas->height = wf_tiled_whole(reading, all->node, "height", 1);
    }
    const size_t cells = (size_t)canvas->width * (size_t)canvas->height;
    if (cells > WF_TILED_MAX_CELLS || canvas->width > (int32_t)WF_GRID_MAX_SIDE ||
        canvas->height > (int32_t)WF_GRID_MAX_SIDE)
        return wf_tiled_fail(reading, all->node, "the map spans %d by %d tiles; the limits are %u a side and %d in all",
                             canvas->width, canvas->height, WF_GRID_MAX_SIDE, WF_TILED_MAX_CELLS);
    canvas->cells = wf_allocate(uint8_t, cells);
    return canvas->cells ? reading->status == WF_OK : wf_tiled_no_memory(reading);
}

static bool draw_layer(wf_tiled_scene *scene, const wf_tiled_layer *layer)
{
    if (!wf_tiled_doubt_layer(scene->reading, layer))
        return false;
    if (wf_tiled_is(layer->node, "group"))
        return true;
    return wf_tiled_is(layer->node, "layer") ? wf_tiled_draw_tiles(scene, layer) : wf_tiled_draw_objects(scene, layer);
}

static void write_floor(const wf_tiled_scene *scene, bool empty_blocks, wf_map *map)
{
    const wf_tiled_canvas *canvas = &scene->canvas;
    wf_tiled_reading *reading = scene->reading;
    reading->status =
        wf_map_begin_grid(map, (uint64_t)canvas->width, (uint64_t)canvas->height, &reading->problem->what);
    reading->extras->first_x = canvas->first_x;
    reading->extras->first_y = canvas->first_y;
    reading->extras->nothing_blocks = true;
    const uint8_t *cell = canvas->cells;
    for (uint32_t y = 0; reading->status == WF_OK && y < (uint32_t)canvas->height; y++) {
        uint8_t *row = wf_map_grid_row(map, y);
        for (size_t x = 0; x < (size_t)canvas->width; x++, cell++)
            if (*cell == WF_TILED_PAINTED || (*cell == 0 && !empty_blocks))
                wf_map_set_cell(row, x);
            else
                reading->extras->nothing_blocks = false;
    }
}

static bool check_sort(wf_tiled_reading *reading, const wf_tiled_node *root)
{
    const char *orientation = wf_tiled_text(root, "orientation");
    if (!wf_tiled_is(root, "map"))
        return wf_tiled_fail(reading, root, "the file is not a Tiled map%s",
                             wf_tiled_is(root, "tileset") ? ", but a tileset" : "");
    return !*orientation || strcmp(orientation, "orthogonal") == 0 ||
           wf_tiled_fail(reading, root, "the orientation %s is not supported; only orthogonal maps are",
                         wf_quote(orientation).text);
}

static void read_scene(wf_tiled_reading *reading, const wf_tiled_node *root, wf_map *map)
{
    wf_tiled_scene scene = {.reading = reading, .canvas.reading = reading};
    scene.tile_size.x = wf_tiled_whole(reading, root, "tilewidth", 1);
    scene.tile_size.y = wf_tiled_whole(reading, root, "tileheight", 1);
    scene.is_infinite = wf_tiled_is_one_of(wf_tiled_text(root, "infinite"), "1 true");
    scene.per_tile = wf_tiled_flag(reading, root, "pertile", false);
    const wf_tiled_layer all = {.node = root};
    if (make_canvas(&scene, &all) && wf_tiled_read_palette(reading, root, &scene.palette) &&
        visit_layers(&scene, &all, draw_layer)) {
        const bool empty_blocks = wf_tiled_flag(reading, root, "emptyblocks", scene.is_infinite && scene.has_scenery);
        if (reading->status == WF_OK)
            write_floor(&scene, empty_blocks, map);
    }
    wf_tiled_canvas_free(&scene.canvas);
}

wf_status wf_read_tiled(const wf_bytes *file, const wf_tiled_shelf *shelf, wf_map *map, wf_tiled_extras *extras,
                        wf_map_problem *problem)
{
    wf_tiled_reading reading = {.shelf = shelf, .extras = extras, .problem = problem};
    const wf_tiled_node *root = wf_tiled_parse(&reading, file, NULL);
    if (root && check_sort(&reading, root))
        read_scene(&reading, root, map);
    wf_names_free(&reading.paths);
    wf_array_free(&reading.files);
    wf_arena_free(&reading.arena);
    return reading.status;
}

void wf_tiled_extras_free(wf_tiled_extras *extras)
{
    wf_array_free(&extras->marks);
    wf_array_free(&extras->doubts);
    wf_arena_free(&extras->text);
}
