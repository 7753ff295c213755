#include "tools/bench/landscape.h"

#include "grid/grid.h"

enum { PIXEL_FLOODED = WF_PIXEL_FLOOR - 1 }; /* still light, so still floor */

/* The outermost pixels always stay wall. */
static void paint(wf_landscape *map, int x, int y, uint8_t pixel)
{
    if (x > 0 && y > 0 && x < map->width - 1 && y < map->height - 1)
        map->pixels[y * map->width + x] = pixel;
}

static void paint_box(wf_landscape *map, int left, int top, int width, int height, uint8_t pixel)
{
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            paint(map, x, y, pixel);
}

static void scatter_boxes(wf_landscape *map, wf_dice *dice, int cells_each, int least, int most)
{
    for (int count = map->width * map->height / cells_each; count > 0; count--) {
        int x = wf_dice_between(dice, 0, map->width), y = wf_dice_between(dice, 0, map->height);
        int width = wf_dice_between(dice, least, most), height = wf_dice_between(dice, least, most);
        paint_box(map, x, y, width, height, WF_PIXEL_WALL);
    }
}

static int lattice(uint64_t seed, int x, int y)
{
    return (int)(wf_hash_add(seed, (uint64_t)x << 32 | (uint64_t)y) >> 56);
}

/* From 0 to 255, changing smoothly over `scale` cells. */
static int noise(uint64_t seed, int x, int y, int scale)
{
    int column = x / scale, row = y / scale, right = x % scale, down = y % scale;
    int upper = lattice(seed, column, row) * (scale - right) + lattice(seed, column + 1, row) * right;
    int lower = lattice(seed, column, row + 1) * (scale - right) + lattice(seed, column + 1, row + 1) * right;
    return (upper * (scale - down) + lower * down) / (scale * scale);
}

static void paint_lowland(wf_landscape *map, wf_dice *dice, int scale, int level)
{
    uint64_t seed = wf_hash_add(0, wf_dice_below(dice, UINT32_MAX));
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            if (3 * noise(seed, x, y, scale) + noise(~seed, x, y, scale / 3) < 4 * level)
                paint(map, x, y, WF_PIXEL_FLOOR);
}

static void draw_field(wf_landscape *map, wf_dice *dice)
{
    paint_lowland(map, dice, wf_dice_between(dice, 30, 60), 155);
    scatter_boxes(map, dice, 900, 1, 4);
}

static void draw_cave(wf_landscape *map, wf_dice *dice)
{
    paint_lowland(map, dice, wf_dice_between(dice, 15, 27), 136);
}

static void draw_town(wf_landscape *map, wf_dice *dice)
{
    paint_box(map, 0, 0, map->width, map->height, WF_PIXEL_FLOOR);
    scatter_boxes(map, dice, 400, 6, 20);
    scatter_boxes(map, dice, 1200, 1, 2);
}

/* Each square of a lattice is a room, and opens to the left or upwards, or both; so all are joined. */
static void draw_rooms(wf_landscape *map, wf_dice *dice, int pitch, int passage, int largest_room)
{
    for (int y = pitch / 2; y + pitch / 2 < map->height; y += pitch) {
        for (int x = pitch / 2; x + pitch / 2 < map->width; x += pitch) {
            int width = wf_dice_between(dice, passage, largest_room);
            int height = wf_dice_between(dice, passage, largest_room);
            paint_box(map, x - (width - passage) / 2, y - (height - passage) / 2, width, height, WF_PIXEL_FLOOR);
            bool left = y < pitch || (x > pitch && wf_dice_chance(dice, 50));
            if (x > pitch && (left || wf_dice_chance(dice, 15)))
                paint_box(map, x - pitch, y, pitch, passage, WF_PIXEL_FLOOR);
            if (!left)
                paint_box(map, x, y - pitch, passage, pitch, WF_PIXEL_FLOOR);
        }
    }
}

static void draw_dungeon(wf_landscape *map, wf_dice *dice)
{
    draw_rooms(map, dice, 28, 3, 24);
    scatter_boxes(map, dice, 700, 1, 2);
}

static void draw_maze(wf_landscape *map, wf_dice *dice)
{
    draw_rooms(map, dice, 10, 6, 6);
}

static bool flood(wf_landscape *map, uint32_t start, wf_ids *area)
{
    const int steps[] = {1, -1, map->width, -map->width};
    area->count = 0;
    map->pixels[start] = PIXEL_FLOODED;
    if (!wf_array_push(area, start))
        return false;
    for (size_t i = 0; i < area->count; i++) {
        for (size_t step = 0; step < WF_COUNT_OF(steps); step++) {
            uint32_t next = area->items[i] + (uint32_t)steps[step];
            if (map->pixels[next] != WF_PIXEL_FLOOR)
                continue;
            map->pixels[next] = PIXEL_FLOODED;
            if (!wf_array_push(area, next))
                return false;
        }
    }
    return true;
}

static bool find_mainland(wf_landscape *map)
{
    wf_ids area = {0};
    bool sound = true;
    for (uint32_t pixel = 0; sound && pixel < (uint32_t)(map->width * map->height); pixel++) {
        if (map->pixels[pixel] != WF_PIXEL_FLOOR)
            continue;
        sound = flood(map, pixel, &area);
        if (area.count > map->mainland.count) {
            wf_ids smaller = map->mainland;
            map->mainland = area;
            area = smaller;
        }
    }
    wf_array_free(&area);
    return sound;
}

bool wf_landscape_draw_as(wf_dice *dice, wf_landscape_style style, int width, int height, wf_landscape *map)
{
    static void (*const draw[])(wf_landscape *, wf_dice *) = {draw_field, draw_cave, draw_town, draw_dungeon,
                                                              draw_maze};
    *map = (wf_landscape){.width = width, .height = height, .pixels = wf_allocate(uint8_t, width * height)};
    if (!map->pixels)
        return false;
    draw[style](map, dice);
    paint(map, width / 2, height / 2, WF_PIXEL_FLOOR);
    return find_mainland(map);
}

bool wf_landscape_draw(wf_dice *dice, wf_landscape *map)
{
    static const struct {
        wf_landscape_style style;
        int least_side, most_side;
    } kinds[] = {{WF_LANDSCAPE_FIELD, 200, 400}, {WF_LANDSCAPE_FIELD, 200, 400},  {WF_LANDSCAPE_CAVE, 100, 300},
                 {WF_LANDSCAPE_TOWN, 100, 300},  {WF_LANDSCAPE_DUNGEON, 60, 300}, {WF_LANDSCAPE_MAZE, 60, 200}};
    const uint32_t kind = wf_dice_below(dice, WF_COUNT_OF(kinds));
    const int width = wf_dice_between(dice, kinds[kind].least_side, kinds[kind].most_side);
    const int height = wf_dice_between(dice, kinds[kind].least_side, kinds[kind].most_side);
    return wf_landscape_draw_as(dice, kinds[kind].style, width, height, map);
}

bool wf_landscape_add_swamps(wf_dice *dice, wf_landscape *map)
{
    const uint64_t seed = wf_hash_add(0, wf_dice_below(dice, UINT32_MAX));
    map->terrain = wf_allocate(uint8_t, map->width * map->height);
    for (int i = 0; map->terrain && i < map->width * map->height; i++) {
        const int wetness = noise(seed, i % map->width, i / map->width, 32);
        map->terrain[i] = (uint8_t)((wetness > 60) + (wetness > 170));
    }
    return map->terrain;
}

wf_ground *wf_landscape_ground(const wf_landscape *map)
{
    const size_t width = (size_t)map->width, height = (size_t)map->height, stride = wf_bitmap_stride((uint32_t)width);
    uint8_t *floor = wf_allocate(uint8_t, stride * height);
    if (!floor)
        return NULL;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            floor[y * stride + x / 8] |= (uint8_t)((map->pixels[y * width + x] != WF_PIXEL_WALL) << x % 8);
    static const wf_reweight terrains[] = {{0, 0.7}, {1, 1}, {2, 3}};
    const wf_grid_def def = {.width = (uint32_t)width,
                             .height = (uint32_t)height,
                             .floor = floor,
                             .terrain = map->terrain,
                             .terrains = terrains,
                             .terrain_count = WF_COUNT_OF(terrains)};
    wf_ground *ground = NULL;
    const wf_status status = wf_grid_create(&def, &ground);
    free(floor);
    return status == WF_OK ? ground : NULL;
}

void wf_landscape_free(wf_landscape *map)
{
    free(map->pixels);
    free(map->terrain);
    map->pixels = map->terrain = NULL;
    wf_array_free(&map->mainland);
}
