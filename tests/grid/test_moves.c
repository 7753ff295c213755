/* Rays, slides and random spots, against plain geometry on seeded random grids with thin walls. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/chance.h"
#include "grid/grid.h"

enum { WIDTH = 72, HEIGHT = 70, STRIDE = WIDTH / 8 }; /* four tiles */

typedef uint8_t bitmap[HEIGHT * STRIDE];

typedef struct field {
    bitmap floor, walls[2];
    uint64_t chance;
    wf_ground *ground;
} field;

static bool get(const bitmap bits, int x, int y)
{
    return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT && bits[y * STRIDE + x / 8] >> x % 8 & 1;
}

static void set(bitmap bits, int x, int y, bool value)
{
    bits[y * STRIDE + x / 8] |= (uint8_t)(value << x % 8);
}

static double between(field *f, double least, double most)
{
    return least + (most - least) * wf_chance_fraction(&f->chance);
}

static void create(field *f, double origin)
{
    const wf_grid_def def = {.width = WIDTH,
                             .height = HEIGHT,
                             .floor = f->floor,
                             .walls_x = f->walls[0],
                             .walls_y = f->walls[1],
                             .origin_x = origin,
                             .origin_y = -origin};
    assert_int_equal(wf_grid_create(&def, &f->ground), WF_OK);
}

static field random_field(uint64_t seed)
{
    static const double origins[] = {0, -33.3, 1e6 + 0.1};
    field f = {.chance = seed};
    const double blocked = between(&f, 0, 0.35), walled = between(&f, 0, 0.15);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        set(f.floor, i % WIDTH, i / WIDTH, between(&f, 0, 1) >= blocked);
        for (int axis = 0; axis < 2; axis++)
            set(f.walls[axis], i % WIDTH, i / WIDTH, between(&f, 0, 1) < walled);
    }
    create(&f, origins[seed % 3]);
    return f;
}

static field drawn_field(const char *const *rows)
{
    field f = {0};
    for (int y = 0; rows[y]; y++)
        for (int x = 0; rows[y][x]; x++)
            set(f.floor, x, y, rows[y][x] == '.');
    create(&f, 0);
    return f;
}

/* From a cell to the next along an axis. */
static bool is_open(const field *f, int x, int y, int axis)
{
    return get(f->floor, x, y) && get(f->floor, x + !axis, y + axis) && !get(f->walls[axis], x, y);
}

static wf_spot spot_at(const field *f, wf_point at)
{
    wf_spot spot;
    assert_true(f->ground->kind->locate(f->ground, at, 0, &spot));
    spot.at = at;
    return spot;
}

static wf_spot random_start(field *f)
{
    for (;;) {
        const double x = between(f, 0, WIDTH), y = between(f, 0, HEIGHT);
        if (get(f->floor, (int)x, (int)y))
            return spot_at(f, (wf_point){f->ground->min.x + x, f->ground->min.y + y, 0});
    }
}

static double apart(wf_point a, wf_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static void assert_locates_to_itself(const field *f, const wf_spot *spot)
{
    const wf_spot found = spot_at(f, spot->at);
    assert_int_equal(found.piece, spot->piece);
    assert_int_equal(found.area, spot->area);
}

static wf_move moved(const field *f, wf_spot from, wf_point towards, bool sliding)
{
    wf_move move = {.from = from, .towards = towards};
    (sliding ? f->ground->kind->slide : f->ground->kind->raycast)(f->ground, &move);
    assert_locates_to_itself(f, &move.stop);
    return move;
}

/* The share of the way at which a line first crosses a closed side, by trying every line of the grid. */
static double first_wall(const field *f, wf_point from, wf_point to, wf_point *normal)
{
    const double a[2] = {from.x - f->ground->min.x, from.y - f->ground->min.y}, d[2] = {to.x - from.x, to.y - from.y};
    double first = INFINITY;
    for (int i = 0; i < 2 * (WIDTH + 1); i++) {
        const int axis = i % 2, line = i / 2;
        const double share = (line - a[axis]) / d[axis], back = d[axis] > 0 ? -1 : 1;
        if (!(share >= 0 && share <= 1 && share < first))
            continue;
        const int lane = (int)floor(a[!axis] + d[!axis] * share);
        if (!(axis ? is_open(f, lane, line - 1, 1) : is_open(f, line - 1, lane, 0))) {
            first = share;
            *normal = (wf_point){axis ? 0 : back, axis ? back : 0, 0};
        }
    }
    return first;
}

typedef struct cell {
    int x, y;
} cell;

static cell cell_of(const field *f, wf_point at)
{
    return (cell){(int)floor(at.x - f->ground->min.x), (int)floor(at.y - f->ground->min.y)};
}

/* The cells that can be walked to by sides that come within `radius` of the centre. */
static void flood(const field *f, wf_point centre, double radius, bitmap reached)
{
    cell queue[WIDTH * HEIGHT] = {cell_of(f, centre)};
    memset(reached, 0, sizeof(bitmap));
    set(reached, queue[0].x, queue[0].y, true);
    for (int done = 0, count = 1; done < 4 * count; done++) {
        const int axis = done % 2, back = done / 2 % 2, sign = back ? -1 : 1;
        const cell from = queue[done / 4], to = {from.x + sign * !axis, from.y + sign * axis}, low = back ? to : from;
        const wf_point end = {f->ground->min.x + low.x + 1, f->ground->min.y + low.y + 1, 0};
        const wf_point nearest = {fmin(fmax(centre.x, end.x - axis), end.x), fmin(fmax(centre.y, end.y - !axis), end.y),
                                  0};
        if (is_open(f, low.x, low.y, axis) && !get(reached, to.x, to.y) && apart(nearest, centre) <= radius) {
            set(reached, to.x, to.y, true);
            queue[count++] = to;
        }
    }
}

static wf_point near(field *f, wf_point at, double reach)
{
    return (wf_point){at.x + between(f, -reach, reach), at.y + between(f, -reach, reach), 0};
}

static void a_ray_stops_at_the_first_closed_side(void **state)
{
    (void)state;
    int clear = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        field f = random_field(seed);
        for (int i = 0; i < 400; i++) {
            const wf_spot from = random_start(&f);
            const wf_point to = near(&f, from.at, i % 10 ? 4 : 1e4);
            wf_point normal = {0, 0, 0};
            const double share = first_wall(&f, from.at, to, &normal), part = fmin(share, 1);
            const wf_point hit = {from.at.x + (to.x - from.at.x) * part, from.at.y + (to.y - from.at.y) * part, 0};
            const wf_move move = moved(&f, from, to, false);
            assert_int_equal(move.blocked, share <= 1);
            assert_true(wf_same_point(move.normal, normal));
            assert_true(move.blocked ? apart(move.stop.at, hit) < 0.0015 : wf_same_point(move.stop.at, to));
            clear += !move.blocked;
        }
        wf_ground_destroy(f.ground);
    }
    assert_in_range(clear, 2000, 10000);
}

static void diagonal_blocks_leave_no_gap(void **state)
{
    (void)state;
    field f = drawn_field((const char *[]){".@..", "@...", NULL});
    for (int sliding = 0; sliding < 2; sliding++) {
        const wf_move out = moved(&f, spot_at(&f, (wf_point){0, 0, 0}), (wf_point){1, 1, 0}, sliding);
        assert_true(out.blocked && apart(out.stop.at, (wf_point){0.499, 0.499, 0}) < 1e-9);
        assert_true(moved(&f, spot_at(&f, (wf_point){0.5, 0.5, 0}), (wf_point){0, 0, 0}, sliding).blocked);
        assert_false(moved(&f, spot_at(&f, (wf_point){2, 0, 0}), (wf_point){3, 1, 0}, sliding).blocked);
    }
    const wf_spot beside = spot_at(&f, (wf_point){2, 0, 0});
    assert_true(moved(&f, beside, (wf_point){1, 1, 0}, false).blocked); /* as for a route, no corner is cut */
    assert_true(apart(moved(&f, beside, (wf_point){1, 1, 0}, true).stop.at, (wf_point){1, 1, 0}) < 1e-9);
    wf_ground_destroy(f.ground);
}

static void tiny_slides_never_stick(void **state)
{
    (void)state;
    field f = drawn_field((const char *[]){"....", "@@@.", "@@@.", NULL});
    wf_spot spot = spot_at(&f, (wf_point){0, 0.499, 0});
    for (int i = 1; i <= 20000; i++) {
        spot = moved(&f, spot, (wf_point){spot.at.x + 3e-4, spot.at.y + 2e-3, 0}, true).stop;
        assert_true(i > 8000 || fabs(spot.at.x - i * 3e-4) < 1e-9);
    }
    assert_true(apart(spot.at, (wf_point){3.5, 2.5, 0}) < 0.002);
    wf_ground_destroy(f.ground);
}

/* Unless its length is used up, a slide ends where no small step along an axis would bring it nearer. */
static bool could_go_on(const field *f, const wf_move *move)
{
    const wf_point at = move->stop.at, gap = {move->towards.x - at.x, move->towards.y - at.y, 0};
    wf_point normal;
    return (fabs(gap.x) > 0.01 && first_wall(f, at, (wf_point){at.x + copysign(0.01, gap.x), at.y, 0}, &normal) > 1) ||
           (fabs(gap.y) > 0.01 && first_wall(f, at, (wf_point){at.x, at.y + copysign(0.01, gap.y), 0}, &normal) > 1);
}

static void check_slide(const field *f, const wf_move *slide)
{
    const wf_point from = slide->from.at, stop = slide->stop.at;
    const wf_move ray = moved(f, slide->from, slide->towards, false);
    const double asked = apart(from, slide->towards);
    assert_int_equal(slide->blocked, ray.blocked);
    assert_true(apart(stop, slide->towards) <= apart(ray.stop.at, slide->towards) + 0.003);
    assert_true(apart(from, stop) <= asked + 0.002);
    assert_true(!could_go_on(f, slide) || fabs(stop.x - from.x) + fabs(stop.y - from.y) >= asked - 0.005);
    bitmap reached;
    flood(f, from, asked + 1e-6, reached);
    assert_true(get(reached, cell_of(f, stop).x, cell_of(f, stop).y));
}

static void slides_get_as_near_as_they_can_and_never_leak(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        field f = random_field(seed);
        wf_spot spot = random_start(&f);
        for (int i = 0; i < 1000; i++) {
            wf_point to = near(&f, spot.at, i % 3 ? 0.6 : 5);
            if (i % 5 == 0) /* a corner of cells */
                to = (wf_point){f.ground->min.x + cell_of(&f, to).x, f.ground->min.y + cell_of(&f, to).y, 0};
            wf_move slide = moved(&f, spot, to, true);
            if (i % 5 > 1) /* the reference cannot judge a line through a corner */
                check_slide(&f, &slide);
            spot = slide.stop;
        }
        wf_ground_destroy(f.ground);
    }
}

static wf_spot drawn(const field *f, const wf_spot *centre, double distance, uint64_t seed)
{
    wf_spot spot;
    assert_int_equal(f->ground->kind->random_spot(f->ground, centre, distance, seed, &spot), WF_OK);
    assert_locates_to_itself(f, &spot);
    assert_true(apart(spot.at, centre->at) <= distance);
    return spot;
}

static void random_spots_can_be_walked_to_inside_the_circle(void **state)
{
    (void)state;
    static const double distances[] = {0, 1e-4, 0.7, 3, 9, 40, 1e300};
    for (uint64_t seed = 0; seed < 210; seed++) {
        field f = random_field(seed);
        const wf_spot centre = random_start(&f);
        const double distance = distances[seed % WF_COUNT_OF(distances)];
        bitmap reached;
        flood(&f, centre.at, distance, reached);
        for (uint64_t i = 0; i < 30; i++) {
            const wf_point at = drawn(&f, &centre, distance, i).at;
            assert_true(get(reached, cell_of(&f, at).x, cell_of(&f, at).y));
            assert_int_equal(wf_same_point(at, centre.at), distance == 0);
        }
        wf_ground_destroy(f.ground);
    }
}

/* Of the reachable cells that lie wholly in the circle, each is hit, and about as often as the others. */
static void assert_even(const field *f, const wf_spot *centre, double distance, uint64_t draws)
{
    int hits[WIDTH * HEIGHT] = {0};
    for (uint64_t seed = 0; seed < draws; seed++) {
        const cell hit = cell_of(f, drawn(f, centre, distance, seed).at);
        hits[hit.y * WIDTH + hit.x]++;
    }
    bitmap reached;
    flood(f, centre->at, distance, reached);
    double cells = 0, sum = 0, squares = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const cell c = {i % WIDTH, i / WIDTH};
        const wf_point middle = {f->ground->min.x + c.x + 0.5, f->ground->min.y + c.y + 0.5, 0};
        if (get(reached, c.x, c.y) && apart(middle, centre->at) < distance - 0.71) {
            assert_true(hits[i] > 0);
            cells++, sum += hits[i], squares += (double)hits[i] * hits[i];
        }
    }
    assert_true(squares * cells / sum - sum < cells + 5 * sqrt(2 * cells)); /* chi-squared */
}

static void random_spots_spread_evenly(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        field f = random_field(seed);
        wf_spot centre;
        assert_true(
            f.ground->kind->locate(f.ground, (wf_point){f.ground->min.x + 64, f.ground->min.y + 63, 0}, 9, &centre));
        assert_even(&f, &centre, 6, 4000);
        wf_ground_destroy(f.ground);
    }
    field pocket = drawn_field((const char *[]){"....", "@@@.", "....", NULL});
    const wf_spot corner = spot_at(&pocket, (wf_point){0, 0, 0});
    assert_even(&pocket, &corner, 1e9, 2000);
    wf_ground_destroy(pocket.ground);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_stops_at_the_first_closed_side),
        cmocka_unit_test(diagonal_blocks_leave_no_gap),
        cmocka_unit_test(tiny_slides_never_stick),
        cmocka_unit_test(slides_get_as_near_as_they_can_and_never_leak),
        cmocka_unit_test(random_spots_can_be_walked_to_inside_the_circle),
        cmocka_unit_test(random_spots_spread_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
