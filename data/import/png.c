/* PNG grids: a pixel that is light and opaque is floor. A second picture may give thin walls by colour. */
#include <inttypes.h>
#include <png.h>
#include <string.h>

#include "core/error.h"
#include "data/import/formats.h"

enum { SIGNATURE_SIZE = 8, CHANNELS = 4 };

typedef struct decoder {
    const wf_bytes *file;
    size_t at;
    png_structp png;
    png_infop info;
    uint8_t *pixels; /* one row */
    wf_error *error;
    bool walls;
    uint64_t strange; /* pixels of no known colour */
} decoder;

/* Where the pixels of one pass lie: all of them, unless the image is interlaced. */
typedef struct lattice {
    uint32_t first_x, first_y, step_x, step_y;
} lattice;

static void on_error(png_structp png, png_const_charp message)
{
    const decoder *self = png_get_error_ptr(png);
    wf_error_set(self->error, "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    decoder *self = png_get_io_ptr(png);
    if (size > self->file->count - self->at)
        png_error(png, "the file is cut short");
    memcpy(bytes, self->file->items + self->at, size);
    self->at += size;
}

static bool is_floor(const uint8_t *rgba)
{
    return 299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2] >= 128 * 1000 && rgba[3] >= 128;
}

static void read_floor_row(const decoder *self, lattice pass, uint32_t width, uint32_t y, const wf_map *map)
{
    uint8_t *row = wf_map_grid_row(map, y);
    const uint8_t *pixel = self->pixels;
    for (uint32_t x = pass.first_x; x < width; x += pass.step_x, pixel += CHANNELS)
        if (is_floor(pixel))
            wf_map_set_cell(row, x);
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

static void read_walls_row(decoder *self, lattice pass, uint32_t width, uint32_t y, const wf_map *map)
{
    uint8_t *across = wf_map_layer_row(map, WF_WALLS_X, y), *down = wf_map_layer_row(map, WF_WALLS_Y, y);
    const uint8_t *pixel = self->pixels;
    for (uint32_t x = pass.first_x; x < width; x += pass.step_x, pixel += CHANNELS) {
        const colour found = colour_of(pixel);
        if (found & RED)
            wf_map_set_cell(across, x);
        if (found & GREEN)
            wf_map_set_cell(down, x);
        if (found == STRANGE && self->strange++ == 0)
            wf_error_set(self->error, "pixel (%u, %u) is #%02X%02X%02X", x, y, pixel[0], pixel[1], pixel[2]);
    }
}

static void read_pass(decoder *self, lattice pass, uint32_t width, uint32_t height, const wf_map *map)
{
    for (uint32_t y = pass.first_y; y < height && pass.first_x < width; y += pass.step_y) {
        png_read_row(self->png, self->pixels, NULL);
        if (self->walls)
            read_walls_row(self, pass, width, y, map);
        else
            read_floor_row(self, pass, width, y, map);
    }
}

static wf_status check_colours(const decoder *self)
{
    if (self->strange == 0)
        return WF_OK;
    const wf_error first = *self->error;
    return wf_fail(
        self->error, WF_BAD_SOURCE,
        "%s, but walls are red, green or yellow, on black, white, grey or nothing (pixels of other colours: %" PRIu64
        ")",
        first.message, self->strange);
}

static wf_status decode(decoder *self, wf_map *map)
{
    static const lattice adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                    {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    png_structp png = self->png;
    png_set_read_fn(png, self, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);         /* ours are lower, and better explained */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* text and profiles are never inflated */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);    /* lost transparency would open walls */
    png_read_info(png, self->info);
    uint32_t width = png_get_image_width(png, self->info), height = png_get_image_height(png, self->info);
    WF_TRY((self->walls ? wf_map_begin_walls : wf_map_begin_grid)(map, width, height, self->error));
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    png_read_update_info(png, self->info);
    self->pixels = wf_allocate(uint8_t, png_get_rowbytes(png, self->info));
    if (!self->pixels)
        return wf_fail_memory(self->error);
    if (png_get_interlace_type(png, self->info) == PNG_INTERLACE_NONE)
        read_pass(self, (lattice){0, 0, 1, 1}, width, height, map);
    else
        for (size_t i = 0; i < WF_COUNT_OF(adam7); i++)
            read_pass(self, adam7[i], width, height, map);
    png_read_end(png, NULL);
    return check_colours(self);
}

/* On its own, so that no local variable changes between setjmp and longjmp. */
static wf_status decode_guarded(decoder *self, wf_map *map)
{
    if (!self->info)
        return wf_fail_memory(self->error);
    if (setjmp(png_jmpbuf(self->png)))
        return WF_BAD_SOURCE;
    return decode(self, map);
}

static wf_status read_picture(const wf_bytes *file, bool walls, wf_map *map, wf_map_problem *problem)
{
    if (file->count < SIGNATURE_SIZE || png_sig_cmp(file->items, 0, SIGNATURE_SIZE) != 0)
        return wf_fail(&problem->what, WF_BAD_SOURCE, "the file is %s",
                       file->count == 0 ? "empty" : "not a PNG, whatever its name says");
    decoder self = {.file = file, .error = &problem->what, .walls = walls};
    self.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning);
    self.info = self.png ? png_create_info_struct(self.png) : NULL;
    wf_status status = decode_guarded(&self, map);
    png_destroy_read_struct(&self.png, &self.info, NULL);
    free(self.pixels);
    return status;
}

wf_status wf_read_png(const wf_bytes *file, wf_map *map, wf_map_problem *problem)
{
    return read_picture(file, false, map, problem);
}

wf_status wf_read_walls(const wf_bytes *file, wf_map *map, wf_map_problem *problem)
{
    return read_picture(file, true, map, problem);
}
