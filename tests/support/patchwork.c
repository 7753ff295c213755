#include "tests/support/patchwork.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static uint8_t *byte_of(const wf_patchwork *s, const uint8_t *bitmap, wf_xy at)
{
    return (uint8_t *)&bitmap[(size_t)at.y * wf_bitmap_stride(s->def.width) + (size_t)at.x / 8];
}

static bool has(const wf_patchwork *s, const uint8_t *bitmap, wf_xy at)
{
    return at.x >= 0 && at.y >= 0 && at.x < (int)s->def.width && at.y < (int)s->def.height &&
           *byte_of(s, bitmap, at) >> at.x % 8 & 1;
}

static int number(const wf_patchwork *s, wf_xy at)
{
    return at.y * (int)s->def.width + at.x;
}

wf_xy wf_patchwork_any_cell(const wf_patchwork *s, wf_dice *dice)
{
    const int x = wf_roll(dice, 0, (int)s->def.width - 1);
    return (wf_xy){x, wf_roll(dice, 0, (int)s->def.height - 1)};
}

wf_point wf_patchwork_centre(const wf_patchwork *s, wf_xy at)
{
    return (wf_point){at.x * s->def.cell_size, at.y * s->def.cell_size, s->def.heights ? s->heights[number(s, at)] : 0};
}

void wf_patchwork_begin(wf_patchwork *s, int width, int height)
{
    *s =
        (wf_patchwork){.def = {.width = (uint32_t)width, .height = (uint32_t)height, .cell_size = 1, .height_scale = 1},
                       .terrains = {{0, 1}, {1, 0.5}, {2, 1.25}, {3, 4}}};
    s->def.floor = s->floor;
    s->def.walls_x = s->walls[0];
    s->def.walls_y = s->walls[1];
    memset(s->floor, 0xFF, sizeof s->floor);
}

void wf_patchwork_block(wf_patchwork *s, wf_xy at)
{
    *byte_of(s, s->floor, at) &= (uint8_t) ~(1 << at.x % 8);
}

void wf_patchwork_free(wf_patchwork *s)
{
    wf_ground_destroy(s->ground);
    wf_ground_scratch_free(&s->scratch);
    wf_array_free(&s->points);
}

static void add_patch(wf_patchwork *s, wf_dice *dice)
{
    const wf_xy low = wf_patchwork_any_cell(s, dice);
    const int what = wf_roll(dice, 0, 4), value = wf_roll(dice, 0, WF_PATCHWORK_TERRAINS - 1);
    const int width = what == 0 ? 1 : wf_roll(dice, 1, what == 2 ? 3 : 8);
    const int height = what == 1 ? 1 : wf_roll(dice, 1, what == 2 ? 3 : 8);
    for (wf_xy at = low; at.y < low.y + height && at.y < (int)s->def.height; at.y++)
        for (at.x = low.x; at.x < low.x + width && at.x < (int)s->def.width; at.x++)
            if (what < 2)
                *byte_of(s, s->walls[what], at) |= (uint8_t)(1 << at.x % 8);
            else if (what == 2)
                wf_patchwork_block(s, at);
            else if (what == 3)
                s->terrain[number(s, at)] = (uint8_t)value;
            else
                s->heights[number(s, at)] = (uint16_t)value;
}

void wf_patchwork_random(wf_patchwork *s, wf_dice *dice)
{
    static const double diagonals[] = {0, 0, 0, 1, 1.2, 1.5, 2};
    const int longest = wf_chance(dice, 15) ? WF_PATCHWORK_SIDE : 30, width = wf_roll(dice, 6, longest);
    wf_patchwork_begin(s, width, wf_roll(dice, 6, longest));
    s->def.diagonal = diagonals[wf_roll(dice, 0, WF_COUNT_OF(diagonals) - 1)];
    s->def.four_way = wf_chance(dice, 10);
    s->def.cell_size = wf_chance(dice, 25) ? 0.25 : 1;
    for (int left = width * (int)s->def.height / wf_roll(dice, 10, 70); left > 0; left--)
        add_patch(s, dice);
    if (wf_chance(dice, 40)) {
        s->def.terrain = s->terrain;
        s->def.terrains = s->terrains;
        s->def.terrain_count = WF_PATCHWORK_TERRAINS;
        s->reweight = (wf_reweight){2, wf_chance(dice, 50) ? INFINITY : 0.75};
        s->walker = (wf_walker){.reweights = &s->reweight, .reweight_count = wf_chance(dice, 50)};
    }
    if (wf_chance(dice, 40)) {
        s->def.heights = s->heights;
        s->def.step_up = 1;
        s->def.step_down = wf_roll(dice, 1, 3);
    }
    s->quarters = wf_chance(dice, 35) ? wf_roll(dice, 3, 9) : 0;
    s->walker.radius = s->quarters * s->def.cell_size / 4;
    s->walker.barriers = s->barriers;
    for (; s->walker.barrier_count < 2 && wf_chance(dice, 30); s->walker.barrier_count++) {
        const wf_point at = wf_patchwork_centre(s, wf_patchwork_any_cell(s, dice));
        const double size = (wf_roll(dice, 0, 3) + 0.3) * s->def.cell_size, side = wf_chance(dice, 50) ? size : 0;
        s->barriers[s->walker.barrier_count] =
            (wf_barrier){{at.x, at.y, -INFINITY}, {at.x + side, at.y + side, INFINITY}, size - side, NULL, 0};
    }
    assert_int_equal(wf_grid_create(&s->def, &s->ground), WF_OK);
}

/* ---- The rules ----
 * The ends of segments are in half cells, so that centres and corners are all whole numbers: cell (x, y) is the square
 * of side 2 round (2x, 2y). */

static double weight(const wf_patchwork *s, wf_xy at)
{
    const uint32_t terrain = s->def.terrain ? s->terrain[number(s, at)] : 0;
    return s->walker.reweight_count && terrain == s->reweight.terrain ? s->reweight.weight
                                                                      : s->terrains[terrain].weight;
}

bool wf_patchwork_holds(const wf_patchwork *s, wf_xy at)
{
    bool passable = has(s, s->floor, at) && weight(s, at) < INFINITY;
    for (size_t i = 0; passable && i < s->walker.barrier_count; i++)
        passable = !wf_barrier_holds(&s->barriers[i], wf_patchwork_centre(s, at));
    return passable;
}

/* Whether the side between a cell and the next can be crossed in that direction. */
static bool is_crossable(const wf_patchwork *s, wf_xy at, int axis, int sign)
{
    const wf_xy next = {at.x + !axis, at.y + axis};
    if (!has(s, s->floor, at) || !has(s, s->floor, next) || has(s, s->walls[axis], at))
        return false;
    const double rise = sign * (wf_patchwork_centre(s, next).z - wf_patchwork_centre(s, at).z);
    return rise <= s->def.step_up && -rise <= s->def.step_down;
}

static int64_t turn(wf_xy a, wf_xy b, wf_xy c)
{
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

static bool segments_touch(wf_xy a, wf_xy b, wf_xy c, wf_xy d)
{
    return turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

/* Whether a point is nearer to the segment than the walker's radius. */
static bool is_near(const wf_patchwork *s, wf_xy a, wf_xy b, wf_xy point)
{
    const int64_t dx = b.x - a.x, dy = b.y - a.y, span = dx * dx + dy * dy, limit = (int64_t)s->quarters * s->quarters;
    const int64_t along = dx * (point.x - a.x) + dy * (point.y - a.y);
    if (along > 0 && along < span)
        return 4 * turn(a, b, point) * turn(a, b, point) < limit * span;
    const int64_t x = point.x - (along > 0 ? b : a).x, y = point.y - (along > 0 ? b : a).y;
    return 4 * (x * x + y * y) < limit;
}

static bool side_allows(const wf_patchwork *s, wf_xy a, wf_xy b, wf_xy at, int axis)
{
    const wf_xy low = {2 * at.x + 1 - 2 * axis, 2 * at.y - 1 + 2 * axis}, high = {2 * at.x + 1, 2 * at.y + 1};
    const wf_xy middle = {2 * at.x + !axis, 2 * at.y + axis}, next = {at.x + !axis, at.y + axis};
    if (segments_touch(a, b, low, high) && !(is_crossable(s, at, axis, (axis ? b.y > a.y : b.x > a.x) ? 1 : -1) &&
                                             wf_patchwork_holds(s, at) && wf_patchwork_holds(s, next)))
        return false;
    return !s->quarters || is_crossable(s, at, axis, 1) || is_crossable(s, at, axis, -1) ||
           !(is_near(s, a, b, low) || is_near(s, a, b, high) || is_near(s, a, b, middle));
}

/* The share of the line that lies in a cell. */
static double share_in(wf_xy from, wf_xy to, wf_xy at)
{
    double first = 0, last = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double span = axis ? to.y - from.y : to.x - from.x, offset = axis ? at.y - from.y : at.x - from.x;
        if (span == 0 && offset != 0)
            return 0;
        if (span != 0) {
            first = fmax(first, offset / span - 0.5 / fabs(span));
            last = fmin(last, offset / span + 0.5 / fabs(span));
        }
    }
    return last - first > 1e-9 ? last - first : 0;
}

void wf_judge_line(const wf_patchwork *s, wf_xy from, wf_xy to, wf_judgement *sum)
{
    const wf_xy a = {2 * from.x, 2 * from.y}, b = {2 * to.x, 2 * to.y};
    const int dx = abs(to.x - from.x), dy = abs(to.y - from.y), margin = 1 + s->quarters / 3;
    const double diagonal = s->def.four_way || s->def.diagonal == 0 ? 2 : s->def.diagonal;
    const double length = s->def.cell_size * hypot(fmax(dx, dy), fmin(dx, dy) * sqrt(fmin(diagonal * diagonal - 1, 1)));
    sum->length += length;
    for (int y = (int)fmin(from.y, to.y) - margin; y <= (int)fmax(from.y, to.y) + margin; y++)
        for (int x = (int)fmin(from.x, to.x) - margin; x <= (int)fmax(from.x, to.x) + margin; x++) {
            const wf_xy at = {x, y};
            sum->clear &= side_allows(s, a, b, at, 0) && side_allows(s, a, b, at, 1);
            if (share_in(from, to, at) > 0) {
                sum->effort += length * share_in(from, to, at) * weight(s, at);
                sum->dearest = fmax(sum->dearest, weight(s, at));
            }
        }
}

wf_judgement wf_judge_points(const wf_patchwork *s, size_t first)
{
    wf_judgement sum = {.clear = true};
    wf_xy last = {-1, -1};
    for (size_t i = first; i < s->points.count; i++) {
        const wf_point point = s->points.items[i];
        const wf_xy at = {(int)(point.x / s->def.cell_size), (int)(point.y / s->def.cell_size)};
        assert_true(wf_patchwork_holds(s, at) && wf_same_point(point, wf_patchwork_centre(s, at)) &&
                    (at.x != last.x || at.y != last.y));
        if (i > first)
            wf_judge_line(s, last, at, &sum);
        last = at;
    }
    return sum;
}
