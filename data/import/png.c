/* PNG grids: a pixel that is light and opaque is floor. A second picture may give thin walls by colour. */
#include <inttypes.h>

#include "core/error.h"
#include "data/import/formats.h"
#include "data/import/picture.h"

static bool is_floor(const uint8_t *rgba)
{
    return 299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2] >= 128 * 1000 && rgba[3] >= 128;
}

static wf_status begin_floor(void *map, uint32_t width, uint32_t height, wf_error *error)
{
    return wf_map_begin_grid(map, width, height, error);
}

static wf_status take_floor(void *map, wf_pixel_run run, wf_error *error)
{
    (void)error;
    uint8_t *row = wf_map_grid_row(map, run.y);
    for (uint32_t x = run.first_x; x < run.width; x += run.step_x, run.pixels += WF_PIXEL_CHANNELS)
        if (is_floor(run.pixels))
            wf_map_set_cell(row, x);
    return WF_OK;
}

wf_status wf_read_png(const wf_bytes *file, wf_map *map, wf_map_problem *problem)
{
    return wf_picture_read(file, &(wf_picture_reader){begin_floor, take_floor, map, false}, &problem->what);
}

typedef enum colour { PLAIN = 0, RED = 1, GREEN = 2, YELLOW = RED | GREEN, STRANGE = 4 } colour;

/* By hue, since every paint program has its own red. A doubtful colour is never taken for no wall. */
static colour colour_of(const uint8_t *rgba)
{
    enum { GREY_SPREAD = 16 };
    const int red = rgba[0], green = rgba[1], blue = rgba[2];
    const int high = red > green ? red : green, low = red + green - high;
    if (rgba[3] == 0 || (high - low <= GREY_SPREAD && high - blue <= GREY_SPREAD && blue - low <= GREY_SPREAD))
        return PLAIN;
    if (2 * blue > high)
        return STRANGE;
    if (3 * low <= high)
        return red > green ? RED : GREEN;
    return 4 * low >= 3 * high ? YELLOW : STRANGE;
}

typedef struct wall_reader {
    wf_map *map;
    uint64_t strange; /* pixels of no known colour */
    wf_error first;   /* of those */
} wall_reader;

static wf_status begin_walls(void *context, uint32_t width, uint32_t height, wf_error *error)
{
    const wall_reader *self = context;
    return wf_map_add_overlay(self->map, WF_OVERLAY_WALLS, width, height, error);
}

static wf_status take_walls(void *context, wf_pixel_run run, wf_error *error)
{
    (void)error;
    wall_reader *self = context;
    const wf_grid_parts parts = wf_map_grid_parts(self->map);
    const size_t row = wf_bitmap_stride(run.width) * run.y;
    const uint8_t *pixel = run.pixels;
    for (uint32_t x = run.first_x; x < run.width; x += run.step_x, pixel += WF_PIXEL_CHANNELS) {
        const colour found = colour_of(pixel);
        if (found & RED)
            wf_map_set_cell(parts.walls_x + row, x);
        if (found & GREEN)
            wf_map_set_cell(parts.walls_y + row, x);
        if (found == STRANGE && self->strange++ == 0)
            wf_error_set(&self->first, "pixel (%u, %u) is #%02X%02X%02X", x, run.y, pixel[0], pixel[1], pixel[2]);
    }
    return WF_OK;
}

wf_status wf_read_walls(const wf_bytes *file, wf_map *map, wf_map_problem *problem)
{
    wall_reader self = {.map = map};
    WF_TRY(wf_picture_read(file, &(wf_picture_reader){begin_walls, take_walls, &self, false}, &problem->what));
    if (self.strange == 0)
        return WF_OK;
    return wf_fail(
        &problem->what, WF_BAD_SOURCE,
        "%s, but walls are red, green or yellow, on black, white, grey or nothing (pixels of other colours: %" PRIu64
        ")",
        self.first.message, self.strange);
}
