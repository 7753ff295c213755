/* Barriers and changes of terrain of every shape, on hills and under a deck, against plain geometry. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "navmesh/navmesh.h"
#include "tests/support/meshes.h"
#include "tests/support/polygons.h"
#include "tests/support/walks.h"

enum { SCENES = 112, COLUMNS = 12, ROWS = 7, MOST_SHAPES = 70 };

typedef struct scene {
    wf_dice dice;
    wf_field field;
    const wf_ground *ground;
    wf_barrier shapes[MOST_SHAPES];
    wf_test_corners corners[MOST_SHAPES];
    wf_barriers barriers;
    int telling; /* how many cases could have shown a fault */
} scene;

static wf_spot any_spot(scene *s)
{
    uint64_t seed = wf_hash_add(s->dice.seed, s->dice.rolls++);
    uint32_t face;
    wf_spot spot;
    assert_true(s->ground->kind->locate(s->ground, wf_test_mesh_point(&s->field.mesh, &seed, &face), 3, &spot));
    return spot;
}

/* A round part may be taken for a polygon up to 1% larger. */
static bool is_within(const wf_barrier *shape, wf_point at, double margin)
{
    return at.z >= shape->min.z - margin && at.z <= shape->max.z + margin && wf_barrier_is_near(shape, at, at, 1) &&
           wf_test_gap(shape, at) <= margin + (margin > 0 ? 0.01 * shape->reach : 0);
}

static bool is_covered(const scene *s, wf_point at, double margin)
{
    for (size_t i = 0; i < s->barriers.count; i++)
        if (is_within(&s->shapes[i], at, margin))
            return true;
    return false;
}

static wf_spot free_spot(scene *s)
{
    wf_spot spot = any_spot(s);
    while (is_covered(s, spot.at, 0))
        spot = any_spot(s);
    return spot;
}

static int for_random_scenes(int rounds, void (*check)(scene *))
{
    static scene s;
    s.telling = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        const wf_test_mesh_def def = {seed, COLUMNS, ROWS, 0.1, seed & 1 ? 0.9 : 0, 1, seed & 2, seed & 4, seed & 8};
        s.dice = (wf_dice){seed, 0};
        s.field = wf_field_of(wf_test_mesh(&def), NULL, 0);
        s.ground = s.field.ground;
        s.barriers = (wf_barriers){s.shapes, seed % 11 ? 1 + seed % 6 : MOST_SHAPES};
        for (size_t i = 0; i < s.barriers.count; i++) {
            s.shapes[i] = wf_test_barrier(&s.dice, any_spot(&s).at, seed % 11 ? 2 : 0.4, &s.corners[i]);
            if (wf_chance(&s.dice, 40))
                *(wf_chance(&s.dice, 50) ? &s.shapes[i].min.z : &s.shapes[i].max.z) = wf_chance(&s.dice, 50) ? 0.4 : 2;
        }
        for (int i = 0; i < rounds; i++)
            check(&s);
        wf_field_free(&s.field);
    }
    return s.telling;
}

static double apart(wf_point a, wf_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static wf_move moved_to(const scene *s, wf_spot from, wf_point towards, wf_barriers barriers, bool sliding)
{
    wf_move move = {.from = from, .towards = towards, .barriers = barriers};
    (sliding ? s->ground->kind->slide : s->ground->kind->raycast)(s->ground, &move);
    return move;
}

/* The floor under a line, by rays that know nothing of barriers. */
static wf_point floor_along(const scene *s, wf_spot from, wf_point to, double share)
{
    const wf_point at = {from.at.x + share * (to.x - from.at.x), from.at.y + share * (to.y - from.at.y), 0};
    return moved_to(s, from, at, (wf_barriers){0}, false).stop.at;
}

static void check_move(scene *s)
{
    const wf_spot from = free_spot(s);
    const wf_point to = any_spot(s).at;
    const wf_move plain = moved_to(s, from, to, (wf_barriers){0}, false);
    const wf_move ray = moved_to(s, from, to, s->barriers, false), slide = moved_to(s, from, to, s->barriers, true);
    assert_false(is_covered(s, ray.stop.at, 0) || is_covered(s, slide.stop.at, 0));
    for (int i = 1; i < 20; i++)
        assert_false(is_covered(s, floor_along(s, from, ray.stop.at, i / 20.0), -0.003));
    assert_true(apart(slide.stop.at, to) <= apart(ray.stop.at, to) + 0.01);
    assert_true(apart(slide.stop.at, from.at) <= apart(to, from.at) + 0.01);
    if (apart(ray.stop.at, plain.stop.at) < 0.005)
        return;
    s->telling++;
    assert_true(ray.blocked && slide.blocked && is_covered(s, ray.stop.at, 0.02));
    wf_assert_near(hypot(ray.normal.x, ray.normal.y), 1, 1e-9);
    assert_true(ray.normal.x * (to.x - from.at.x) + ray.normal.y * (to.y - from.at.y) < 0);
}

static void moves_stop_at_barriers_and_nowhere_else(void **state)
{
    (void)state;
    assert_true(for_random_scenes(60, check_move) > 300);
}

static void check_locate(scene *s)
{
    const wf_point at = any_spot(s).at;
    wf_spot found, again;
    const bool near = wf_ground_locate(s->ground, s->barriers, at, 0.6, &found);
    if (!is_covered(s, at, 0)) {
        assert_true(near && apart(found.at, at) == 0);
        return;
    }
    s->telling++;
    const double least = near ? hypot(apart(found.at, at), found.at.z - at.z) : 0.6;
    assert_true(least <= 0.603);
    if (near)
        assert_true(!is_covered(s, found.at, 0) && s->ground->kind->locate(s->ground, found.at, 1e-6, &again));
    /* On a slope, the floor that is nearest from above may not be quite the nearest. */
    for (int i = 0; i < 60; i++) {
        const wf_point other = {at.x + least * cos(i) * i / 60, at.y + least * sin(i) * i / 60, at.z};
        if (s->ground->kind->locate(s->ground, other, 0.5, &again) && !is_covered(s, again.at, 0.01))
            assert_true(hypot(apart(again.at, at), again.at.z - at.z) >= (s->dice.seed & 3 ? 0.8 : 1) * least - 0.003);
    }
}

static void positions_move_to_the_nearest_free_floor(void **state)
{
    (void)state;
    assert_true(for_random_scenes(60, check_locate) > 200);
}

static void check_walk(scene *s)
{
    const wf_spot from = free_spot(s);
    const wf_walker walker = {.exact = true, .barriers = s->shapes, .barrier_count = s->barriers.count};
    wf_spot drawn;
    assert_int_equal(wf_ground_random_spot(s->ground, s->barriers, &from, 5, s->dice.rolls, NULL, &drawn), WF_OK);
    assert_true(!is_covered(s, drawn.at, 0) && apart(drawn.at, from.at) <= 5 && apart(drawn.at, from.at) > 0);
    assert_int_equal(wf_field_walk(&s->field, from.at, drawn.at, walker), WF_OK);
    const double length = wf_field_check_walk(&s->field);
    const wf_points *points = &s->field.points;
    for (size_t i = 1; i < points->count; i++)
        for (int k = 0; k < 10; k++) {
            const wf_point a = points->items[i - 1], b = points->items[i];
            assert_false(is_covered(
                s, (wf_point){a.x + (b.x - a.x) * k / 10, a.y + (b.y - a.y) * k / 10, a.z + (b.z - a.z) * k / 10},
                -0.02));
        }
    /* It hugs the cut: in the open, a level walk turns only at the mesh's own corners and at barriers. */
    for (size_t i = 1; i + 1 < points->count && (s->dice.seed & 3) == 0; i++)
        assert_true(is_covered(s, points->items[i], 1e-4) ||
                    wf_plain_clearance(&s->field.mesh, points->items[i], points->items[i], 1) < 1e-6);
    s->telling += length > apart(drawn.at, from.at) + 0.01;
}

static void random_spots_can_be_walked_to_round_the_barriers(void **state)
{
    (void)state;
    assert_true(for_random_scenes(8, check_walk) > 80);
}

typedef struct cover {
    wf_point at;
    int pieces;
} cover;

static bool count_cover(void *context, const wf_point *corners, size_t count)
{
    cover *under = context;
    bool inside = true;
    for (size_t i = 0, j = count - 1; i < count; j = i++)
        inside &= (corners[i].x - corners[j].x) * (under->at.y - corners[j].y) >=
                  (corners[i].y - corners[j].y) * (under->at.x - corners[j].x) - 1e-12;
    under->pieces += inside;
    return true;
}

static void check_floor(scene *s)
{
    cover under = {any_spot(s).at, 0};
    const double rect[] = {under.at.x, under.at.y, under.at.x, under.at.y};
    if (s->dice.seed & 2 || is_covered(s, under.at, 0.001) != is_covered(s, under.at, -0.001))
        return;
    assert_int_equal(wf_ground_visit_floor(s->ground, s->barriers, rect, count_cover, &under), WF_OK);
    assert_int_equal(under.pieces, !is_covered(s, under.at, 0));
    s->telling += under.pieces == 0;
}

static void the_floor_is_listed_without_what_barriers_cover(void **state)
{
    (void)state;
    assert_true(for_random_scenes(60, check_floor) > 100);
}

static void check_rim(scene *s)
{
    wf_spots spots = {0};
    assert_int_equal(s->ground->kind->rim(s->ground, s->shapes, 1, false, &spots), WF_OK);
    for (size_t i = 0; i < spots.count; i++)
        assert_true(!is_within(s->shapes, spots.items[i].at, 0) && is_within(s->shapes, spots.items[i].at, 0.02));
    for (int i = 0; i < 30; i++) {
        const wf_spot from = free_spot(s);
        const wf_point stop = moved_to(s, from, s->shapes->min, (wf_barriers){s->shapes, 1}, false).stop.at;
        double least = INFINITY;
        for (size_t k = 0; k < spots.count; k++)
            least = fmin(least, apart(spots.items[k].at, stop));
        if (is_within(s->shapes, stop, 0.002))
            assert_true(least < 1);
    }
    s->telling += s->shapes->corners && spots.count > 0;
    wf_array_free(&spots);
}

static void a_rim_follows_a_polygon(void **state)
{
    (void)state;
    assert_true(for_random_scenes(1, check_rim) > 10);
}

static void check_rework(scene *s)
{
    wf_rework changes[MOST_SHAPES];
    for (size_t i = 0; i < s->barriers.count; i++)
        changes[i] = (wf_rework){s->shapes[i], false, {1 + (uint32_t)i % 3, 1}};
    wf_ground *made;
    const char *refusal;
    assert_int_equal(s->ground->kind->rework(s->ground, changes, 0, &made, &refusal), WF_OK);
    assert_int_equal(made->fingerprint, s->ground->fingerprint);
    wf_ground_destroy(made);
    assert_int_equal(s->ground->kind->rework(s->ground, changes, s->barriers.count, &made, &refusal), WF_OK);
    assert_int_equal(made->area_count, s->ground->area_count);
    for (int round = 0; round < 200; round++) {
        const wf_point at = any_spot(s).at;
        wf_spot spot;
        assert_true(made->kind->locate(made, at, 1e-4, &spot));
        size_t last = s->barriers.count;
        while (last > 0 && !is_within(&s->shapes[last - 1], at, 1e-4))
            last--;
        if (last == 0 || is_within(&s->shapes[last - 1], at, -1e-4))
            assert_int_equal(made->kind->terrain(made, &spot), last ? changes[last - 1].terrain.terrain : 0);
        s->telling += last > 0;
    }
    /* The weights are all 1, so the cuts must change no walk. */
    wf_field cut = {.ground = made};
    for (int round = 0; round < 4; round++) {
        const wf_point from = any_spot(s).at, to = any_spot(s).at;
        const wf_status status = wf_field_walk(&s->field, from, to, (wf_walker){.exact = true});
        assert_int_equal(wf_field_walk(&cut, from, to, (wf_walker){.exact = true}), status);
        if (status == WF_OK)
            wf_assert_near(cut.walk.length, s->field.walk.length, 0.01 * cut.walk.length);
    }
    wf_field_free(&cut);
}

static void terrain_changes_just_within_the_shapes(void **state)
{
    (void)state;
    assert_true(for_random_scenes(1, check_rework) > 800);
}

static void a_hall_takes_mud_and_a_pillar_but_no_breach(void **state)
{
    (void)state;
    wf_field hall = wf_field_of(wf_mesh_of_rooms((const double[][5]){{0, 0, 20, 10, 0}}, 1), NULL, 0), muddy = {0};
    const wf_ground_kind *kind = hall.ground->kind;
    wf_rework change = {{{8, -1, -1}, {11, 11, 1}, 0, NULL, 0}, true, {9, 4}};
    const char *refusal;
    assert_int_equal(kind->rework(hall.ground, &change, 1, &muddy.ground, &refusal), WF_BAD_REQUEST);
    assert_non_null(strstr(refusal, "no blocked cells"));
    change.clears = false;
    assert_int_equal(kind->rework(hall.ground, &change, 1, &muddy.ground, &refusal), WF_OK);
    assert_int_equal(wf_field_walk(&muddy, (wf_point){1, 5, 0}, (wf_point){19, 5, 0}, (wf_walker){0}), WF_OK);
    wf_assert_near(muddy.walk.effort, 15 + 3 * 4, 1e-3);

    wf_move move = {.towards = {12, 8, 0}, .barriers = {&change.shape, 1}};
    assert_true(kind->locate(hall.ground, (wf_point){4, 2, 0}, 0, &move.from));
    kind->slide(hall.ground, &move);
    assert_true(move.blocked && move.normal.x == -1 && apart(move.stop.at, (wf_point){8, 8, 0}) < 0.01);
    const wf_barrier pillar = {{6, 3, -1}, {6, 3, 1}, 1, NULL, 0};
    move.barriers.items = &pillar;
    kind->slide(hall.ground, &move);
    assert_true(move.blocked && apart(move.stop.at, move.towards) < 1);
    wf_field_free(&hall);
    wf_field_free(&muddy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_stop_at_barriers_and_nowhere_else),
        cmocka_unit_test(positions_move_to_the_nearest_free_floor),
        cmocka_unit_test(random_spots_can_be_walked_to_round_the_barriers),
        cmocka_unit_test(the_floor_is_listed_without_what_barriers_cover),
        cmocka_unit_test(a_rim_follows_a_polygon),
        cmocka_unit_test(terrain_changes_just_within_the_shapes),
        cmocka_unit_test(a_hall_takes_mud_and_a_pillar_but_no_breach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
