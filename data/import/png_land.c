/* The pictures of a grid's terrain and heights. What they show where there is no floor is not judged, but is kept
 * for when those cells are cleared. */
#include "core/error.h"
#include "data/import/formats.h"
#include "data/import/picture.h"
#include "tables/little.h"

/* The channels as stored, of 8 bits or 16. */
typedef struct pixel {
    uint32_t red, green, blue;
    bool clear;
} pixel;

static pixel pixel_at(const wf_pixel_run *run, size_t index)
{
    const uint8_t *at = run->pixels + index * WF_PIXEL_CHANNELS * (run->deep ? 2 : 1);
    if (!run->deep)
        return (pixel){at[0], at[1], at[2], at[3] < 128};
    return (pixel){at[0] * 256U + at[1], at[2] * 256U + at[3], at[4] * 256U + at[5], at[6] < 128};
}

typedef struct shade {
    uint64_t exact;  /* with all the picture's bits */
    uint32_t colour; /* with 8 a channel */
} shade;

enum { MOST_WITH_BURIED = 128 }; /* which leaves room for the terrains that edits bring */

typedef struct terrain_reader {
    wf_map *map;
    shade shades[WF_GRID_MAX_TERRAINS]; /* in the order met */
    uint32_t count, last;
    uint32_t most;  /* colours, with those that lie only under walls */
    uint32_t spare; /* the place of any that there is no room for: none, unless even that has no room */
    bool overflowed;
} terrain_reader;

static shade shade_of(pixel found, bool deep)
{
    const unsigned spare = deep ? 8 : 0;
    if (found.clear)
        return (shade){UINT64_MAX, WF_NO_COLOUR};
    return (shade){(uint64_t)found.red << 32 | found.green << 16 | found.blue,
                   found.red >> spare << 16 | found.green >> spare << 8 | found.blue >> spare};
}

/* Leaves its place in `last`, or else `count`. */
static bool seek_colour(terrain_reader *self, uint32_t colour)
{
    if (self->last >= self->count || self->shades[self->last].colour != colour)
        for (self->last = 0; self->last < self->count && self->shades[self->last].colour != colour;)
            self->last++;
    return self->last < self->count;
}

/* Leaves its place in `last`. */
static wf_status find_shade(terrain_reader *self, shade wanted, uint32_t x, uint32_t y, wf_error *error)
{
    (void)seek_colour(self, wanted.colour);
    if (self->last == WF_GRID_MAX_TERRAINS)
        return wf_fail(error, WF_BAD_SOURCE,
                       "the floor has more than %u colours of terrain, the next at pixel (%u, %u); paint it with no "
                       "anti-aliasing or soft brush, and scale it by nearest neighbour",
                       WF_GRID_MAX_TERRAINS, x, y);
    if (self->last == self->count)
        self->shades[self->count++] = wanted;
    if (self->shades[self->last].exact != wanted.exact)
        return wf_fail(error, WF_BAD_SOURCE,
                       "pixel (%u, %u) differs from another only beyond 8 bits, where both are #%06X; terrains are "
                       "told apart by 8 bits a channel",
                       x, y, wanted.colour);
    return WF_OK;
}

static wf_status begin_terrain(void *context, uint32_t width, uint32_t height, wf_error *error)
{
    const terrain_reader *self = context;
    return wf_map_add_overlay(self->map, WF_OVERLAY_TERRAIN, width, height, error);
}

static wf_status take_terrain(void *context, wf_pixel_run run, wf_error *error)
{
    terrain_reader *self = context;
    const wf_grid_parts parts = wf_map_grid_parts(self->map);
    for (uint32_t x = run.first_x, i = 0; x < run.width; x += run.step_x, i++) {
        if (!wf_grid_parts_has_floor(&parts, x, run.y))
            continue;
        WF_TRY(find_shade(self, shade_of(pixel_at(&run, i), run.deep), x, run.y, error));
        parts.terrain[(size_t)run.y * run.width + x] = (uint8_t)self->last;
    }
    return WF_OK;
}

static wf_status begin_again(void *context, uint32_t width, uint32_t height, wf_error *error)
{
    (void)context, (void)width, (void)height, (void)error;
    return WF_OK;
}

static wf_status take_buried(void *context, wf_pixel_run run, wf_error *error)
{
    (void)error;
    terrain_reader *self = context;
    const wf_grid_parts parts = wf_map_grid_parts(self->map);
    for (uint32_t x = run.first_x, i = 0; x < run.width; x += run.step_x, i++) {
        if (wf_grid_parts_has_floor(&parts, x, run.y))
            continue;
        const shade found = shade_of(pixel_at(&run, i), run.deep);
        if (!seek_colour(self, found.colour) && self->count < self->most)
            self->shades[self->count++] = found;
        self->overflowed |= self->last == self->count;
        parts.terrain[(size_t)run.y * run.width + x] = (uint8_t)(self->last < self->count ? self->last : self->spare);
    }
    return WF_OK;
}

/* Colours that the floor lacks are kept all or none, so that the order of the pixels makes no difference. */
static wf_status read_buried(const wf_bytes *file, terrain_reader *self, wf_error *error)
{
    const wf_picture_reader reader = {begin_again, take_buried, self, true};
    const uint32_t on_floor = self->count;
    self->most = on_floor > MOST_WITH_BURIED ? on_floor : MOST_WITH_BURIED;
    WF_TRY(wf_picture_read(file, &reader, error));
    if (!self->overflowed)
        return WF_OK;
    self->count = on_floor;
    if (!seek_colour(self, WF_NO_COLOUR) && self->count < WF_GRID_MAX_TERRAINS)
        self->shades[self->count++].colour = WF_NO_COLOUR;
    for (uint32_t i = 0; i < self->count; i++)
        self->spare = self->shades[i].colour > self->shades[self->spare].colour ? i : self->spare;
    self->most = self->count;
    return wf_picture_read(file, &reader, error);
}

/* In rising order, so that interlacing changes no byte of the map. */
static void write_colours(const terrain_reader *self)
{
    const wf_grid_parts parts = wf_map_grid_parts(self->map);
    uint8_t ranks[WF_GRID_MAX_TERRAINS] = {0};
    wf_write_u32(parts.colour_count, self->count);
    for (uint32_t i = 0; i < self->count; i++) {
        for (uint32_t j = 0; j < self->count; j++)
            if (self->shades[j].colour < self->shades[i].colour)
                ranks[i]++;
        wf_write_u32(parts.colours + (size_t)4 * ranks[i], self->shades[i].colour);
    }
    for (size_t cell = 0; cell < (size_t)parts.width * parts.height; cell++)
        parts.terrain[cell] = ranks[parts.terrain[cell]];
}

wf_status wf_read_terrain(const wf_bytes *file, wf_map *map, wf_map_problem *problem)
{
    terrain_reader self = {.map = map};
    WF_TRY(wf_picture_read(file, &(wf_picture_reader){begin_terrain, take_terrain, &self, true}, &problem->what));
    WF_TRY(read_buried(file, &self, &problem->what));
    write_colours(&self);
    return WF_OK;
}

static wf_status begin_heights(void *map, uint32_t width, uint32_t height, wf_error *error)
{
    return wf_map_add_overlay(map, WF_OVERLAY_HEIGHTS, width, height, error);
}

static wf_status take_heights(void *map, wf_pixel_run run, wf_error *error)
{
    const wf_grid_parts parts = wf_map_grid_parts(map);
    for (uint32_t x = run.first_x, i = 0; x < run.width; x += run.step_x, i++) {
        const pixel found = pixel_at(&run, i);
        const bool grey = found.green == found.red && found.blue == found.red;
        if (found.clear || (!grey && !wf_grid_parts_has_floor(&parts, x, run.y)))
            continue;
        if (!grey)
            return wf_fail(error, WF_BAD_SOURCE, "pixel (%u, %u) is #%06X, but heights are shades of grey", x, run.y,
                           shade_of(found, run.deep).colour);
        const size_t cell = (size_t)run.y * run.width + x;
        parts.low_heights[cell] = (uint8_t)found.red;
        parts.high_heights[cell] = (uint8_t)(found.red >> 8);
    }
    return WF_OK;
}

wf_status wf_read_heights(const wf_bytes *file, wf_map *map, wf_map_problem *problem)
{
    return wf_picture_read(file, &(wf_picture_reader){begin_heights, take_heights, map, true}, &problem->what);
}
