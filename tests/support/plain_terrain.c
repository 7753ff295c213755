#include "tests/support/plain_terrain.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define PICK(dice, values) (values)[wf_roll(dice, 0, WF_COUNT_OF(values) - 1)]

/* Boxes, diamonds or noise, in values below `count`. */
static uint8_t *paint(const wf_plain_grid *flat, wf_dice *dice, int count)
{
    const int cells = flat->width * flat->height, noise = wf_chance(dice, 20) ? wf_roll(dice, 1, 60) : 0;
    uint8_t *values = wf_allocate(uint8_t, cells);
    for (int patches = wf_roll(dice, 0, 12); patches > 0; patches--) {
        const int middle = wf_roll(dice, 0, cells - 1), value = wf_roll(dice, 0, count - 1);
        const int wide = wf_roll(dice, 0, flat->width / 3), tall = wf_roll(dice, 0, flat->height / 3);
        for (int cell = 0; cell < cells; cell++) {
            const int dx = abs(cell % flat->width - middle % flat->width),
                      dy = abs(cell / flat->width - middle / flat->width);
            if (patches % 2 ? dx <= wide && dy <= tall : dx + dy <= wide)
                values[cell] = (uint8_t)value;
        }
    }
    for (int cell = 0; noise && cell < cells; cell++)
        if (wf_chance(dice, noise))
            values[cell] = (uint8_t)wf_roll(dice, 0, count - 1);
    return values;
}

wf_ground *wf_plain_terrain_ground(const wf_plain_terrain *land)
{
    return wf_plain_grid_ground_with(&land->flat, (wf_grid_def){.cell_size = land->cell_size,
                                                                .terrain = land->terrain,
                                                                .terrains = land->terrains,
                                                                .terrain_count = WF_PLAIN_TERRAINS,
                                                                .heights = land->heights,
                                                                .height_scale = land->height_scale,
                                                                .step_up = land->step_up,
                                                                .step_down = land->step_down});
}

wf_plain_terrain wf_plain_terrain_random(wf_dice *dice, int longest_side)
{
    static const double sizes[] = {1, 1, 0.5, 0.1, 32}, weights[] = {1, 1, 2, 0.5, 3.7, 0.8, 25, M_PI};
    static const double steps[] = {0, 0.5, 0.5, 1.2, INFINITY};
    wf_plain_terrain land = {.flat = wf_plain_grid_random(dice, longest_side), .height_scale = 0.5};
    land.flat.diagonal = wf_chance(dice, 15) ? 0 : land.flat.diagonal;
    land.cell_size = PICK(dice, sizes);
    land.step_up = PICK(dice, steps);
    land.step_down = PICK(dice, steps);
    for (uint32_t i = 0; i < WF_PLAIN_TERRAINS; i++)
        land.terrains[i] = (wf_reweight){1000 + i, PICK(dice, weights)};
    if (wf_chance(dice, 70))
        land.terrain = paint(&land.flat, dice, WF_PLAIN_TERRAINS);
    if (wf_chance(dice, 55)) {
        uint8_t *levels = paint(&land.flat, dice, 4);
        land.heights = wf_allocate(uint16_t, land.flat.width * land.flat.height);
        for (int cell = 0; cell < land.flat.width * land.flat.height; cell++)
            land.heights[cell] = levels[cell];
        free(levels);
    }
    land.ground = wf_plain_terrain_ground(&land);
    return land;
}

void wf_plain_terrain_free(wf_plain_terrain *land)
{
    wf_ground_destroy(land->ground);
    free(land->flat.cells);
    free(land->terrain);
    free(land->heights);
}

static double height_of(const wf_plain_terrain *land, int cell)
{
    return land->heights ? land->heights[cell] * land->height_scale : 0;
}

wf_point wf_plain_terrain_centre(const wf_plain_terrain *land, int cell)
{
    const int x = cell % land->flat.width, y = cell / land->flat.width;
    return (wf_point){round(10 * (land->flat.origin_x + x * land->cell_size)) / 10,
                      round(10 * (land->flat.origin_y + y * land->cell_size)) / 10, height_of(land, cell)};
}

wf_spot wf_plain_terrain_spot(const wf_plain_terrain *land, int cell)
{
    const wf_point centre = wf_plain_terrain_centre(land, cell);
    wf_spot spot;
    assert_true(land->ground->kind->locate(land->ground, (wf_point){centre.x, centre.y, 0}, 0, &spot));
    assert_true(wf_same_point(spot.at, centre));
    return spot;
}

int wf_plain_terrain_cell(const wf_plain_terrain *land, wf_point point)
{
    const int x = (int)floor((point.x - land->flat.origin_x) / land->cell_size + 0.5);
    const int y = (int)floor((point.y - land->flat.origin_y) / land->cell_size + 0.5);
    assert_true(x >= 0 && y >= 0 && x < land->flat.width && y < land->flat.height);
    return y * land->flat.width + x;
}

static bool is_floor(const wf_plain_grid *flat, int x, int y)
{
    return x >= 0 && y >= 0 && x < flat->width && y < flat->height && flat->cells[y * flat->width + x] & WF_PLAIN_FLOOR;
}

/* For a walker of no size. */
static bool side_is_open(const wf_plain_terrain *land, int x, int y, int dx, int dy)
{
    const int cell = y * land->flat.width + x;
    if (!is_floor(&land->flat, x, y) || wf_plain_step(&land->flat, cell, dx, dy) == 0)
        return false;
    const double rise = height_of(land, cell + dy * land->flat.width + dx) - height_of(land, cell);
    return rise <= land->step_up && -rise <= land->step_down;
}

static double gap(double low, double high, double other_low, double other_high)
{
    return fmax(0, fmax(low - other_high, other_low - high));
}

/* Whether a disc that moves from a cell by a straight step, or none, stays off every side that is shut both ways. */
static bool sweeps_clear(const wf_plain_terrain *land, double radius, int x, int y, int dx, int dy)
{
    const int reach = (int)radius + 2;
    for (int cy = y - reach; radius > 0.5 && cy <= y + reach; cy++)
        for (int cx = x - reach; cx <= x + reach; cx++)
            for (int sx = 0, sy = 1; sx < 2; sx++, sy--) {
                const double across = gap(fmin(x, x + dx), fmax(x, x + dx), cx + sx - 0.5, cx + 0.5);
                const double down = gap(fmin(y, y + dy), fmax(y, y + dy), cy + sy - 0.5, cy + 0.5);
                if (across * across + down * down < radius * radius - 1e-9 && !side_is_open(land, cx, cy, sx, sy) &&
                    !side_is_open(land, cx + sx, cy + sy, -sx, -sy))
                    return false;
            }
    return true;
}

static double weight_at(const wf_plain_terrain *land, const wf_walker *walker, int cell)
{
    const int x = cell % land->flat.width, y = cell / land->flat.width;
    if (!is_floor(&land->flat, x, y) || !sweeps_clear(land, walker->radius / land->cell_size, x, y, 0, 0))
        return INFINITY;
    for (size_t i = 0; i < walker->barrier_count; i++)
        if (wf_barrier_holds(&walker->barriers[i], wf_plain_terrain_centre(land, cell)))
            return INFINITY;
    if (!land->terrain)
        return 1;
    for (size_t i = 0; i < walker->reweight_count; i++)
        if (walker->reweights[i].terrain == land->terrains[land->terrain[cell]].terrain)
            return walker->reweights[i].weight;
    return land->terrains[land->terrain[cell]].weight;
}

static unsigned step_bit(int dx, int dy)
{
    return 1U << (dx ? dx + 1 : dy + 2);
}

wf_plain_walker wf_plain_walker_make(const wf_plain_terrain *land, const wf_walker *walker)
{
    const int width = land->flat.width, cells = width * land->flat.height;
    const wf_plain_walker made = {land, wf_allocate(double, cells), wf_allocate(uint8_t, cells)};
    for (int cell = 0; cell < cells; cell++)
        made.weights[cell] = weight_at(land, walker, cell);
    for (int cell = 0; cell < cells; cell++)
        for (int way = 1; way < 9 && made.weights[cell] < INFINITY; way += 2) {
            const int dx = way % 3 - 1, dy = way / 3 - 1, x = cell % width, y = cell / width;
            if (side_is_open(land, x, y, dx, dy) && made.weights[cell + dy * width + dx] < INFINITY &&
                sweeps_clear(land, walker->radius / land->cell_size, x, y, dx, dy))
                made.opens[cell] |= (uint8_t)step_bit(dx, dy);
        }
    return made;
}

void wf_plain_walker_free(wf_plain_walker *walker)
{
    free(walker->weights);
    free(walker->opens);
}

static double step_length(const wf_plain_terrain *land, int dx, int dy)
{
    return land->cell_size * (dx && dy ? land->flat.diagonal : 1);
}

double wf_plain_step_effort(const wf_plain_walker *walker, int cell, int dx, int dy)
{
    const int down = dy * walker->land->flat.width;
    const uint8_t *opens = walker->opens + cell;
    const unsigned along_x = step_bit(dx, 0), along_y = step_bit(0, dy);
    const bool open = dx && dy ? walker->land->flat.diagonal > 0 && *opens & along_x && *opens & along_y &&
                                     opens[dx] & along_y && opens[down] & along_x
                               : (dx || dy) && *opens & step_bit(dx, dy);
    return open ? step_length(walker->land, dx, dy) * (walker->weights[cell] + walker->weights[cell + down + dx]) / 2
                : INFINITY;
}

wf_plain_search wf_plain_efforts(const wf_plain_walker *walker, int start)
{
    const wf_plain_grid *flat = &walker->land->flat;
    wf_plain_search search = wf_plain_search_begin((size_t)flat->width * (size_t)flat->height);
    if (walker->weights[start] < INFINITY)
        wf_plain_search_offer(&search, start, 0);
    for (int cell; (cell = wf_plain_search_pop(&search)) >= 0;)
        for (int way = 0; way < 9; way++) {
            const int dx = way % 3 - 1, dy = way / 3 - 1;
            const double effort = wf_plain_step_effort(walker, cell, dx, dy);
            if (effort < INFINITY)
                wf_plain_search_offer(&search, cell + dy * flat->width + dx, search.costs[cell] + effort);
        }
    return search;
}

void wf_plain_check_walk(const wf_plain_walker *walker, const wf_walk *walk)
{
    const wf_plain_terrain *land = walker->land;
    const wf_point *points = walk->points->items;
    const int width = land->flat.width;
    assert_true(wf_same_point(points[0], walk->from.at) && wf_same_point(points[walk->points->count - 1], walk->to.at));
    double length = 0, effort = 0;
    int cell = wf_plain_terrain_cell(land, points[0]), heading = 0;
    for (size_t i = 1; i < walk->points->count; i++) {
        const int to = wf_plain_terrain_cell(land, points[i]), dx = to % width - cell % width,
                  dy = to / width - cell / width;
        const int steps = abs(dx) > abs(dy) ? abs(dx) : abs(dy), sx = (dx > 0) - (dx < 0), sy = (dy > 0) - (dy < 0);
        assert_true(wf_same_point(points[i], wf_plain_terrain_centre(land, to)));
        assert_true(steps > 0 && sx * steps == dx && sy * steps == dy);
        assert_true(walk->shape == WF_PATH_CELLS ? steps == 1 : 3 * sx + sy != heading);
        heading = 3 * sx + sy;
        for (; cell != to; cell += sy * width + sx) {
            length += step_length(land, sx, sy);
            effort += wf_plain_step_effort(walker, cell, sx, sy);
            assert_true(effort < INFINITY);
        }
    }
    assert_true(fabs(walk->length - length) <= 1e-9 * length && fabs(walk->effort - effort) <= 1e-9 * effort);
}
