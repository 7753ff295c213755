/* Layers of tiles. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "data/import/tiled/encodings.h"
#include "data/import/tiled/layers.h"

wf_tiled_patch wf_tiled_patch_of(const wf_tiled_scene *scene, const wf_tiled_layer *layer, const wf_tiled_node *holder)
{
    wf_tiled_reading *reading = scene->reading;
    const bool is_chunk = wf_tiled_is(holder, "chunk");
    const wf_tiled_node *sized = is_chunk ? holder : layer->node;
    const wf_tiled_pair whole = {floor(layer->offset.x / scene->tile_size.x + 0.5),
                                 floor(layer->offset.y / scene->tile_size.y + 0.5)};
    wf_tiled_patch patch = {
        .x = (int32_t)whole.x,
        .y = (int32_t)whole.y,
        .rest = {layer->offset.x - whole.x * scene->tile_size.x, layer->offset.y - whole.y * scene->tile_size.y}};
    patch.width = wf_tiled_whole(reading, sized, "width", 0);
    patch.height = wf_tiled_whole(reading, sized, "height", 0);
    if (is_chunk) {
        patch.x += wf_tiled_whole(reading, holder, "x", -WF_TILED_MAX_NUMBER);
        patch.y += wf_tiled_whole(reading, holder, "y", -WF_TILED_MAX_NUMBER);
    }
    return patch;
}

bool wf_tiled_block_shapes(wf_tiled_scene *scene, const wf_tiled_node *at, const wf_tiled_tile *tile,
                           wf_tiled_frame frame)
{
    for (const wf_tiled_shape *shape = tile->shapes; shape; shape = shape->next)
        if (!wf_tiled_block(&scene->canvas, at, shape,
                            wf_tiled_within(frame, wf_tiled_scale(1 / tile->size.x, 1 / tile->size.y))))
            return false;
    return true;
}

/* A tile of another size stands on its cell's bottom left corner. */
static wf_tiled_frame frame_in_cell(const wf_tiled_scene *scene, const wf_tiled_patch *patch, const wf_tiled_tile *tile,
                                    uint32_t gid, int32_t x, int32_t y)
{
    const wf_tiled_frame flips = wf_tiled_flips(gid);
    const wf_tiled_pair cell = scene->tile_size, own = tile->fits_grid ? cell : tile->size;
    const wf_tiled_pair size = flips.across.x == 0 ? (wf_tiled_pair){own.y, own.x} : own;
    const wf_tiled_pair corner = {x + (patch->rest.x + tile->offset.x) / cell.x,
                                  y + 1 + (patch->rest.y + tile->offset.y - size.y) / cell.y};
    return wf_tiled_within((wf_tiled_frame){corner, {size.x / cell.x, 0}, {0, size.y / cell.y}}, flips);
}

static bool draw_tile(wf_tiled_scene *scene, const wf_tiled_layer *layer, const wf_tiled_patch *patch, uint32_t gid,
                      int32_t x, int32_t y)
{
    const wf_tiled_canvas *canvas = &scene->canvas;
    const wf_tiled_tile *tile = wf_tiled_tile_of(&scene->palette, gid);
    const wf_tiled_footing footing =
        layer->footing == WF_TILED_OPEN || tile->footing == WF_TILED_UNSAID ? layer->footing : tile->footing;
    const int32_t column = x - canvas->first_x, row = y - canvas->first_y;
    scene->has_scenery |= layer->footing != WF_TILED_SOLID;
    if (column >= 0 && column < canvas->width && row >= 0 && row < canvas->height)
        canvas->cells[(size_t)row * (size_t)canvas->width + (size_t)column] |=
            footing == WF_TILED_SOLID ? WF_TILED_BLOCKED : WF_TILED_PAINTED;
    return footing == WF_TILED_OPEN || !tile->shapes ||
           wf_tiled_block_shapes(scene, layer->node, tile, frame_in_cell(scene, patch, tile, gid, x, y));
}

static bool draw_patch(wf_tiled_scene *scene, const wf_tiled_layer *layer, const wf_tiled_node *data,
                       const wf_tiled_node *holder)
{
    const wf_tiled_patch patch = wf_tiled_patch_of(scene, layer, holder);
    uint32_t *tiles = wf_tiled_decode(scene->reading, data, holder, (size_t)patch.width * (size_t)patch.height);
    const uint32_t *gid = tiles;
    bool sound = tiles != NULL;
    for (int32_t y = 0; sound && patch.width > 0 && y < patch.height; y++)
        for (int32_t x = 0; sound && x < patch.width; x++, gid++)
            sound = *gid == 0 || draw_tile(scene, layer, &patch, *gid, patch.x + x, patch.y + y);
    free(tiles);
    return sound;
}

bool wf_tiled_draw_tiles(wf_tiled_scene *scene, const wf_tiled_layer *layer)
{
    const wf_tiled_node *data = wf_tiled_child(layer->node, "data");
    if (!data)
        return wf_tiled_fail(scene->reading, layer->node, "the layer %s has no data",
                             wf_quote(wf_tiled_text(layer->node, "name")).text);
    if (!scene->is_infinite && !data->first)
        return draw_patch(scene, layer, data, data);
    if (!data->first && data->text[strspn(data->text, " \t\r\n")])
        return wf_tiled_fail(scene->reading, data, "the map is infinite, but this layer's tiles are not in chunks");
    for (const wf_tiled_node *chunk = data->first; chunk; chunk = chunk->next)
        if (wf_tiled_is(chunk, "chunk") && !draw_patch(scene, layer, data, chunk))
            return false;
    return true;
}
