#include "tests/support/plain_field.h"

#include <stdlib.h>
#include <string.h>

#include "grid/grid.h"

__extension__ typedef __int128 wide_int;

void wf_plain_field_start(wf_plain_field *plain, int32_t width, int32_t height, wf_fixed max_radius)
{
    *plain = (wf_plain_field){.width = width, .height = height};
    wf_crowd *crowd = &plain->crowd;
    const size_t bytes = wf_bitmap_stride((uint32_t)width) * (size_t)height;
    plain->floor = wf_crowd_scratch(crowd, bytes, 1);
    plain->walls_x = wf_crowd_scratch(crowd, bytes, 1);
    plain->walls_y = wf_crowd_scratch(crowd, bytes, 1);
    crowd->units = wf_crowd_scratch(crowd, WF_PLAIN_FIELD_UNITS, sizeof *crowd->units);
    if (!plain->floor || !plain->walls_x || !plain->walls_y || !crowd->units)
        abort();
    memset(plain->floor, 0xFF, bytes);
    crowd->clock.slot_count = WF_PLAIN_FIELD_UNITS;
    crowd->def = (wf_crowd_def){.width = (uint32_t)width,
                                .height = (uint32_t)height,
                                .floor = plain->floor,
                                .walls_x = plain->walls_x,
                                .walls_y = plain->walls_y,
                                .max_units = WF_PLAIN_FIELD_UNITS,
                                .max_obstacles = WF_PLAIN_FIELD_OBSTACLES,
                                .max_radius = max_radius};
}

static size_t plain_field_byte(const wf_plain_field *plain, int32_t x, int32_t y)
{
    return wf_bitmap_stride((uint32_t)plain->width) * (size_t)y + (size_t)x / 8;
}

void wf_plain_field_flip(const wf_plain_field *plain, uint8_t *bitmap, int32_t x, int32_t y)
{
    bitmap[plain_field_byte(plain, x, y)] ^= (uint8_t)(1U << x % 8);
}

static bool plain_field_has(const wf_plain_field *plain, const uint8_t *bitmap, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < plain->width && y < plain->height &&
           bitmap[plain_field_byte(plain, x, y)] >> x % 8 & 1;
}

void wf_plain_field_free(wf_plain_field *plain)
{
    wf_crowd_free_memory(&plain->crowd);
}

static wf_fixed lesser_fixed(wf_fixed a, wf_fixed b)
{
    return a < b ? a : b;
}

static wf_fixed greater_fixed(wf_fixed a, wf_fixed b)
{
    return a > b ? a : b;
}

bool wf_plain_field_blocks(const wf_plain_field *plain, int32_t x, int32_t y)
{
    const wf_vector centre = {x * WF_ONE + WF_ONE / 2, y * WF_ONE + WF_ONE / 2};
    for (int i = 0; i < WF_PLAIN_FIELD_OBSTACLES; i++) {
        const wf_crowd_obstacle *shape = &plain->obstacles[i];
        const wf_vector way = {centre.x - greater_fixed(shape->min.x, lesser_fixed(centre.x, shape->max.x)),
                               centre.y - greater_fixed(shape->min.y, lesser_fixed(centre.y, shape->max.y))};
        if (plain->raised[i] && wf_dot(way, way) <= (int64_t)shape->reach * shape->reach)
            return true;
    }
    return !plain_field_has(plain, plain->floor, x, y);
}

static bool point_nears_stretch(wf_vector point, wf_vector a, wf_vector b, wf_fixed radius)
{
    const wf_vector along = wf_minus(b, a), from_a = wf_minus(point, a), from_b = wf_minus(point, b);
    const int64_t square = (int64_t)radius * radius;
    if (wf_dot(from_a, along) <= 0)
        return wf_dot(from_a, from_a) < square;
    if (wf_dot(from_b, along) >= 0)
        return wf_dot(from_b, from_b) < square;
    const wide_int aside = wf_cross(along, from_a);
    return aside * aside < (wide_int)square * wf_dot(along, along);
}

static bool stretch_parts_points(wf_vector a, wf_vector b, wf_vector c, wf_vector d)
{
    return (wide_int)wf_cross(wf_minus(b, a), wf_minus(c, a)) * wf_cross(wf_minus(b, a), wf_minus(d, a)) < 0;
}

static bool stretches_come_near(wf_vector a, wf_vector b, wf_vector c, wf_vector d, wf_fixed radius)
{
    return point_nears_stretch(a, c, d, radius) || point_nears_stretch(b, c, d, radius) ||
           point_nears_stretch(c, a, b, radius) || point_nears_stretch(d, a, b, radius) ||
           (stretch_parts_points(a, b, c, d) && stretch_parts_points(c, d, a, b));
}

/* It starts on the floor, and keeps its distance from every side of a cell that cannot be crossed. */
bool wf_plain_field_fits(const wf_plain_field *plain, wf_vector from, wf_vector to, wf_fixed radius)
{
    if (from.x < 0 || from.y < 0 || wf_plain_field_blocks(plain, from.x / WF_ONE, from.y / WF_ONE))
        return false;
    const int32_t left = (lesser_fixed(from.x, to.x) - radius) / WF_ONE - 1;
    const int32_t right = (greater_fixed(from.x, to.x) + radius) / WF_ONE;
    const int32_t top = (lesser_fixed(from.y, to.y) - radius) / WF_ONE - 1;
    const int32_t bottom = (greater_fixed(from.y, to.y) + radius) / WF_ONE;
    for (int32_t y = top; y <= bottom; y++)
        for (int32_t x = left; x <= right; x++) {
            const wf_vector corner = {(x + 1) * WF_ONE, (y + 1) * WF_ONE};
            const bool blocked = wf_plain_field_blocks(plain, x, y);
            if ((blocked || wf_plain_field_blocks(plain, x + 1, y) || plain_field_has(plain, plain->walls_x, x, y)) &&
                stretches_come_near(from, to, corner, (wf_vector){corner.x, y * WF_ONE}, radius))
                return false;
            if ((blocked || wf_plain_field_blocks(plain, x, y + 1) || plain_field_has(plain, plain->walls_y, x, y)) &&
                stretches_come_near(from, to, corner, (wf_vector){x * WF_ONE, corner.y}, radius))
                return false;
        }
    return true;
}

wf_fixed wf_any_length(wf_dice *dice, int low_cells, int high_cells)
{
    if (wf_chance(dice, 40))
        return wf_roll(dice, low_cells * WF_ONE, high_cells * WF_ONE);
    const wf_fixed round = wf_roll(dice, 2 * low_cells, 2 * high_cells) * (WF_ONE / 2);
    return wf_chance(dice, 70) ? round : round + wf_roll(dice, -1, 1);
}

wf_fixed wf_any_radius(wf_dice *dice)
{
    const wf_fixed radius = wf_any_length(dice, 0, wf_chance(dice, 70) ? 1 : 3);
    return radius > 0 ? radius : 1;
}

wf_vector wf_any_place(const wf_plain_field *plain, wf_dice *dice)
{
    const wf_fixed x = wf_any_length(dice, -1, plain->width + 1);
    return (wf_vector){x, wf_any_length(dice, -1, plain->height + 1)};
}

wf_cell_box wf_change_an_obstacle(wf_plain_field *plain, wf_dice *dice)
{
    const uint32_t number = (uint32_t)wf_roll(dice, 0, WF_PLAIN_FIELD_OBSTACLES - 1);
    plain->raised[number] = wf_chance(dice, 60);
    if (!plain->raised[number])
        return wf_field_drop(&plain->crowd, number);
    wf_crowd_obstacle *shape = &plain->obstacles[number];
    shape->min = shape->max = wf_any_place(plain, dice);
    shape->max.x += wf_roll(dice, 0, 12) * (WF_ONE / 2);
    shape->max.y += wf_roll(dice, 0, 12) * (WF_ONE / 2);
    shape->reach = wf_any_radius(dice) - 1;
    return wf_field_raise(&plain->crowd, number, shape);
}

void wf_change_a_unit(wf_plain_field *plain, wf_dice *dice)
{
    const uint32_t slot = (uint32_t)wf_roll(dice, 0, WF_PLAIN_FIELD_UNITS - 1);
    wf_unit *unit = &plain->crowd.units[slot];
    unit->gait = (uint32_t)wf_roll(dice, WF_GAIT_NONE, WF_GAIT_ARRIVED);
    unit->at = wf_chance(dice, 50) ? wf_any_place(plain, dice) : wf_plus(unit->at, (wf_vector){(WF_ONE / 2), 0});
    unit->radius = wf_any_radius(dice);
    wf_field_note_unit(&plain->crowd, slot);
}

void wf_make_any_field(wf_plain_field *plain, wf_dice *dice, int most_height, wf_fixed max_radius)
{
    const int width = wf_chance(dice, 30) ? 64 : wf_roll(dice, 1, 140);
    wf_plain_field_start(plain, width, wf_chance(dice, 50) ? most_height : wf_roll(dice, 1, most_height), max_radius);
    const int rarity = 8 << wf_roll(dice, 0, 11), kinds = wf_chance(dice, 70) ? 3 : 1;
    uint8_t *const bitmaps[] = {plain->floor, plain->walls_x, plain->walls_y};
    for (int i = 0; i < width * plain->height / rarity * kinds; i++) {
        const int x = wf_roll(dice, 0, width - 1);
        wf_plain_field_flip(plain, bitmaps[i % kinds], x, wf_roll(dice, 0, plain->height - 1));
    }
    if (wf_field_make(&plain->crowd) != WF_OK)
        abort();
    for (int i = 0; i < 6; i++)
        wf_change_an_obstacle(plain, dice);
}
