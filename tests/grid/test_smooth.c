/* Smooth paths against exact geometry, on seeded random grids. Points are in half cells here, so that centres and
 * corners are all whole numbers: cell (x, y) is the square of side 2 round (2x, 2y). */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "grid/smooth/line.h"
#include "tests/support/plain_world.h"

enum { SIDE = 90, STRIDE = (SIDE + 7) / 8, TERRAINS = 4, SEEDS = 600 };

typedef struct scene {
    wf_grid_def def;
    uint8_t floor[SIDE * STRIDE], walls[2][SIDE * STRIDE], terrain[SIDE * SIDE];
    uint16_t heights[SIDE * SIDE];
    wf_reweight terrains[TERRAINS], reweight;
    wf_barrier barriers[2];
    wf_walker walker;
    int quarters; /* the walker's radius, in quarter cells */
    wf_ground *ground;
    wf_ground_scratch scratch;
    wf_points points;
} scene;

typedef struct xy {
    int x, y;
} xy;

static uint8_t *byte_of(const scene *s, const uint8_t *bitmap, xy at)
{
    return (uint8_t *)&bitmap[(size_t)at.y * wf_bitmap_stride(s->def.width) + (size_t)at.x / 8];
}

static bool has(const scene *s, const uint8_t *bitmap, xy at)
{
    return at.x >= 0 && at.y >= 0 && at.x < (int)s->def.width && at.y < (int)s->def.height &&
           *byte_of(s, bitmap, at) >> at.x % 8 & 1;
}

static int number(const scene *s, xy at)
{
    return at.y * (int)s->def.width + at.x;
}

static xy any_cell(const scene *s, wf_dice *dice)
{
    const int x = wf_roll(dice, 0, (int)s->def.width - 1);
    return (xy){x, wf_roll(dice, 0, (int)s->def.height - 1)};
}

static wf_point centre(const scene *s, xy at)
{
    return (wf_point){at.x * s->def.cell_size, at.y * s->def.cell_size, s->def.heights ? s->heights[number(s, at)] : 0};
}

static void begin(scene *s, int width, int height)
{
    *s = (scene){.def = {.width = (uint32_t)width, .height = (uint32_t)height, .cell_size = 1, .height_scale = 1},
                 .terrains = {{0, 1}, {1, 0.5}, {2, 1.25}, {3, 4}}};
    s->def.floor = s->floor;
    s->def.walls_x = s->walls[0];
    s->def.walls_y = s->walls[1];
    memset(s->floor, 0xFF, sizeof s->floor);
}

static void block(scene *s, xy at)
{
    *byte_of(s, s->floor, at) &= (uint8_t) ~(1 << at.x % 8);
}

static void end(scene *s)
{
    wf_ground_destroy(s->ground);
    wf_ground_scratch_free(&s->scratch);
    wf_array_free(&s->points);
}

static void add_patch(scene *s, wf_dice *dice)
{
    const xy low = any_cell(s, dice);
    const int what = wf_roll(dice, 0, 4), value = wf_roll(dice, 0, TERRAINS - 1);
    const int width = what == 0 ? 1 : wf_roll(dice, 1, what == 2 ? 3 : 8);
    const int height = what == 1 ? 1 : wf_roll(dice, 1, what == 2 ? 3 : 8);
    for (xy at = low; at.y < low.y + height && at.y < (int)s->def.height; at.y++)
        for (at.x = low.x; at.x < low.x + width && at.x < (int)s->def.width; at.x++)
            if (what < 2)
                *byte_of(s, s->walls[what], at) |= (uint8_t)(1 << at.x % 8);
            else if (what == 2)
                block(s, at);
            else if (what == 3)
                s->terrain[number(s, at)] = (uint8_t)value;
            else
                s->heights[number(s, at)] = (uint16_t)value;
}

static void make_random(scene *s, wf_dice *dice)
{
    static const double diagonals[] = {0, 0, 0, 1, 1.2, 1.5, 2};
    const int longest = wf_chance(dice, 15) ? SIDE : 30, width = wf_roll(dice, 6, longest);
    begin(s, width, wf_roll(dice, 6, longest));
    s->def.diagonal = diagonals[wf_roll(dice, 0, WF_COUNT_OF(diagonals) - 1)];
    s->def.four_way = wf_chance(dice, 10);
    s->def.cell_size = wf_chance(dice, 25) ? 0.25 : 1;
    for (int left = width * (int)s->def.height / wf_roll(dice, 10, 70); left > 0; left--)
        add_patch(s, dice);
    if (wf_chance(dice, 40)) {
        s->def.terrain = s->terrain;
        s->def.terrains = s->terrains;
        s->def.terrain_count = TERRAINS;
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
        const wf_point at = centre(s, any_cell(s, dice));
        const double size = (wf_roll(dice, 0, 3) + 0.3) * s->def.cell_size, side = wf_chance(dice, 50) ? size : 0;
        s->barriers[s->walker.barrier_count] =
            (wf_barrier){{at.x, at.y, -INFINITY}, {at.x + side, at.y + side, INFINITY}, size - side};
    }
    assert_int_equal(wf_grid_create(&s->def, &s->ground), WF_OK);
}

/* ---- The rules ---- */

static double weight(const scene *s, xy at)
{
    const uint32_t terrain = s->def.terrain ? s->terrain[number(s, at)] : 0;
    return s->walker.reweight_count && terrain == s->reweight.terrain ? s->reweight.weight
                                                                      : s->terrains[terrain].weight;
}

static bool is_passable(const scene *s, xy at)
{
    bool passable = has(s, s->floor, at) && weight(s, at) < INFINITY;
    for (size_t i = 0; passable && i < s->walker.barrier_count; i++) {
        wf_barrier grown = s->barriers[i];
        grown.reach += s->walker.radius;
        passable = !wf_barrier_holds(&grown, centre(s, at));
    }
    return passable;
}

/* Whether the side between a cell and the next can be crossed in that direction. */
static bool is_crossable(const scene *s, xy at, int axis, int sign)
{
    const xy next = {at.x + !axis, at.y + axis};
    if (!has(s, s->floor, at) || !has(s, s->floor, next) || has(s, s->walls[axis], at))
        return false;
    const double rise = sign * (centre(s, next).z - centre(s, at).z);
    return rise <= s->def.step_up && -rise <= s->def.step_down;
}

static int64_t turn(xy a, xy b, xy c)
{
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

static bool segments_touch(xy a, xy b, xy c, xy d)
{
    return turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

/* Whether a point is nearer to the segment than the walker's radius. */
static bool is_near(const scene *s, xy a, xy b, xy point)
{
    const int64_t dx = b.x - a.x, dy = b.y - a.y, span = dx * dx + dy * dy, limit = (int64_t)s->quarters * s->quarters;
    const int64_t along = dx * (point.x - a.x) + dy * (point.y - a.y);
    if (along > 0 && along < span)
        return 4 * turn(a, b, point) * turn(a, b, point) < limit * span;
    const int64_t x = point.x - (along > 0 ? b : a).x, y = point.y - (along > 0 ? b : a).y;
    return 4 * (x * x + y * y) < limit;
}

static bool side_allows(const scene *s, xy a, xy b, xy at, int axis)
{
    const xy low = {2 * at.x + 1 - 2 * axis, 2 * at.y - 1 + 2 * axis}, high = {2 * at.x + 1, 2 * at.y + 1};
    const xy middle = {2 * at.x + !axis, 2 * at.y + axis}, next = {at.x + !axis, at.y + axis};
    if (segments_touch(a, b, low, high) && !(is_crossable(s, at, axis, (axis ? b.y > a.y : b.x > a.x) ? 1 : -1) &&
                                             is_passable(s, at) && is_passable(s, next)))
        return false;
    return !s->quarters || is_crossable(s, at, axis, 1) || is_crossable(s, at, axis, -1) ||
           !(is_near(s, a, b, low) || is_near(s, a, b, high) || is_near(s, a, b, middle));
}

/* The share of the line that lies in a cell. */
static double share_in(xy from, xy to, xy at)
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

typedef struct verdict {
    bool clear;
    double length, effort, dearest;
} verdict;

static void judge(const scene *s, xy from, xy to, verdict *sum)
{
    const xy a = {2 * from.x, 2 * from.y}, b = {2 * to.x, 2 * to.y};
    const int dx = abs(to.x - from.x), dy = abs(to.y - from.y), margin = 1 + s->quarters / 3;
    const double diagonal = s->def.four_way || s->def.diagonal == 0 ? 2 : s->def.diagonal;
    const double length =
        s->def.cell_size * hypot(fmax(dx, dy), fmin(dx, dy) * sqrt(fmin(diagonal * diagonal - 1, 1)));
    sum->length += length;
    for (int y = wf_lesser(from.y, to.y) - margin; y <= wf_greater(from.y, to.y) + margin; y++)
        for (int x = wf_lesser(from.x, to.x) - margin; x <= wf_greater(from.x, to.x) + margin; x++) {
            const xy at = {x, y};
            sum->clear &= side_allows(s, a, b, at, 0) && side_allows(s, a, b, at, 1);
            if (share_in(from, to, at) > 0) {
                sum->effort += length * share_in(from, to, at) * weight(s, at);
                sum->dearest = fmax(sum->dearest, weight(s, at));
            }
        }
}

static verdict judge_points(const scene *s, size_t first)
{
    verdict sum = {.clear = true};
    xy last = {-1, -1};
    for (size_t i = first; i < s->points.count; i++) {
        const wf_point point = s->points.items[i];
        const xy at = {(int)(point.x / s->def.cell_size), (int)(point.y / s->def.cell_size)};
        assert_true(is_passable(s, at) && wf_same_point(point, centre(s, at)) && (at.x != last.x || at.y != last.y));
        if (i > first)
            judge(s, last, at, &sum);
        last = at;
    }
    return sum;
}

/* ---- Tests ---- */

static bool find(scene *s, xy from, xy to, wf_walk *walk)
{
    const wf_ground_kind *kind = s->ground->kind;
    *walk = (wf_walk){.shape = WF_PATH_TURNS, .points = &s->points, .walker = s->walker};
    return is_passable(s, from) && is_passable(s, to) && kind->locate(s->ground, centre(s, from), 0, &walk->from) &&
           kind->locate(s->ground, centre(s, to), 0, &walk->to) && kind->search(s->ground, &s->scratch, walk) == WF_OK;
}

static void lines_match_exact_geometry(void **state)
{
    (void)state;
    int counts[2] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        scene s;
        make_random(&s, &dice);
        wf_footing footing;
        assert_int_equal(wf_footing_make((wf_grid *)s.ground, wf_grid_memory_of(&s.scratch), &s.walker, &footing), WF_OK);
        for (int i = 0; i < 30; i++) {
            const xy from = any_cell(&s, &dice), to = any_cell(&s, &dice);
            const wf_cell start = {from.x + WF_TILE, from.y + WF_TILE};
            if (!wf_can_stand(&footing, start))
                continue;
            verdict exact = {.clear = true};
            wf_beeline line;
            judge(&s, from, to, &exact);
            const bool clear = wf_beeline_is_clear(&footing, start, (wf_cell){to.x + WF_TILE, to.y + WF_TILE}, &line);
            /* A wide walker is also held to the cells at whose centres it fits. */
            assert_true(clear == exact.clear || (s.quarters && !clear));
            counts[clear]++;
            if (clear)
                wf_assert_close(line.effort * s.def.cell_size, exact.effort);
        }
        end(&s);
    }
    assert_true(counts[false] > 500 && counts[true] > 500);
}

/* Whether it became shorter. */
static bool check_walk(scene *s, size_t first, wf_walk *walk)
{
    const wf_walk by_steps = *walk;
    const verdict before = judge_points(s, first);
    assert_true(before.clear);
    assert_int_equal(s->ground->kind->smooth(s->ground, &s->scratch, first, walk), WF_OK);
    const verdict after = judge_points(s, first);
    assert_true(after.clear);
    assert_true(after.dearest <= before.dearest && walk->length <= by_steps.length && walk->effort <= by_steps.effort);
    wf_assert_close(walk->length, after.length);
    wf_assert_close(walk->effort, after.effort);
    assert_true(wf_same_point(s->points.items[first], walk->from.at) &&
                wf_same_point(s->points.items[s->points.count - 1], walk->to.at));
    return walk->length < by_steps.length - 1e-6;
}

static void smooth_paths_keep_every_promise(void **state)
{
    (void)state;
    int shortened = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_dice dice = {seed, 0};
        scene s;
        make_random(&s, &dice);
        for (int i = 0; i < 10; i++) {
            const xy from = any_cell(&s, &dice);
            const size_t first = s.points.count;
            wf_walk walk;
            if (find(&s, from, any_cell(&s, &dice), &walk))
                shortened += check_walk(&s, first, &walk);
        }
        end(&s);
    }
    assert_true(shortened > 1000);
}

static double smooth_length(scene *s, xy from, xy to)
{
    wf_walk walk;
    assert_int_equal(wf_grid_create(&s->def, &s->ground), WF_OK);
    assert_true(find(s, from, to, &walk) && check_walk(s, 0, &walk));
    return walk.length;
}

static void a_path_hugs_a_round_hill(void **state)
{
    (void)state;
    scene s;
    begin(&s, 89, 89);
    for (int i = 0; i < 89 * 89; i++)
        if (hypot(i % 89 - 44, (int)(i / 89) - 44) <= 30)
            block(&s, (xy){i % 89, i / 89});
    const double tangents_and_arc = 2 * sqrt(44 * 44 - 30.5 * 30.5) + 2 * 30.5 * asin(30.5 / 44);
    assert_true(smooth_length(&s, (xy){0, 44}, (xy){88, 44}) < 1.01 * tangents_and_arc);
    end(&s);
}

static void a_line_keeps_out_of_a_shape_between_centres(void **state)
{
    (void)state;
    scene s;
    begin(&s, 21, 8);
    s.barriers[0] = (wf_barrier){{10, 4, -INFINITY}, {10, 4, INFINITY}, 0.9};
    s.walker = (wf_walker){.barriers = s.barriers, .barrier_count = 1};
    smooth_length(&s, (xy){0, 2}, (xy){17, 4});
    for (size_t i = 1; i < s.points.count; i++)
        assert_false(wf_barrier_meets(s.barriers, s.points.items[i - 1], s.points.items[i]));
    end(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_match_exact_geometry),
        cmocka_unit_test(smooth_paths_keep_every_promise),
        cmocka_unit_test(a_path_hugs_a_round_hill),
        cmocka_unit_test(a_line_keeps_out_of_a_shape_between_centres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
