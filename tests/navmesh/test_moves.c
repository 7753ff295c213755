/* Rays, slides and random spots, against plain geometry on seeded random meshes. Here z is up. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "navmesh/navmesh.h"
#include "tests/support/meshes.h"

enum { COLUMNS = 14, ROWS = 9, MOST_FACES = 4 * COLUMNS * ROWS };

typedef struct field {
    wf_mesh mesh;
    wf_ground *ground;
    uint64_t chance;
} field;

static field field_of(wf_mesh mesh, uint64_t seed)
{
    field f = {mesh, NULL, seed};
    assert_true(wf_face_count(&mesh.faces) <= MOST_FACES);
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = &f.mesh, .up = 2}, &f.ground), WF_OK);
    return f;
}

static field random_field(uint64_t seed)
{
    const wf_test_mesh_def def = {.seed = seed,
                                  .columns = COLUMNS,
                                  .rows = ROWS,
                                  .holes = 0.1 + 0.1 * (double)(seed % 3),
                                  .hills = 0.5,
                                  .storey = seed & 1,
                                  .square = seed & 2,
                                  .merged = seed & 4};
    return field_of(wf_test_mesh(&def), seed);
}

static void end(field *f)
{
    wf_ground_destroy(f->ground);
    wf_mesh_free(&f->mesh);
}

static wf_spot located(const field *f, wf_point at)
{
    wf_spot spot;
    assert_true(f->ground->kind->locate(f->ground, at, 3, &spot));
    return spot;
}

static wf_spot random_start(field *f)
{
    for (;;) { /* until it is not moved to a wall, where the reference cannot judge */
        uint32_t face;
        const wf_point at = wf_test_mesh_point(&f->mesh, &f->chance, &face);
        const wf_spot spot = located(f, at);
        if (spot.at.x == at.x && spot.at.y == at.y)
            return spot;
    }
}

static wf_point near(field *f, wf_point at, double reach)
{
    at.x += reach * (2 * wf_test_mesh_random(&f->chance) - 1);
    at.y += reach * (2 * wf_test_mesh_random(&f->chance) - 1);
    return at;
}

static double apart(wf_point a, wf_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static wf_point partway(wf_point a, wf_point b, double share)
{
    return (wf_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, 0};
}

static void assert_locates_to_itself(const field *f, const wf_spot *spot)
{
    const wf_spot found = located(f, spot->at);
    assert_int_equal(found.area, spot->area);
    assert_true(apart(found.at, spot->at) < 1e-9 && fabs(found.at.z - spot->at.z) < 1e-6);
}

static wf_move moved(const field *f, wf_spot from, wf_point towards, bool sliding)
{
    wf_move move = {.from = from, .towards = towards};
    (sliding ? f->ground->kind->slide : f->ground->kind->raycast)(f->ground, &move);
    assert_locates_to_itself(f, &move.stop);
    assert_int_equal(move.stop.area, from.area);
    return move;
}

typedef struct side {
    wf_point from, to;
    uint32_t across;
} side;

static uint32_t side_count(const field *f, uint32_t face)
{
    return f->mesh.faces.first.items[face + 1] - f->mesh.faces.first.items[face];
}

static side side_of(const field *f, uint32_t face, uint32_t number)
{
    const wf_faces *faces = &f->mesh.faces;
    const uint32_t first = faces->first.items[face], *corners = faces->corners.items + first;
    return (side){faces->vertices.items[corners[number]],
                  faces->vertices.items[corners[(number + 1) % side_count(f, face)]],
                  f->mesh.across.items[first + number]};
}

static double depth_inside(side s, wf_point at)
{
    return ((s.to.x - s.from.x) * (at.y - s.from.y) - (s.to.y - s.from.y) * (at.x - s.from.x)) / apart(s.from, s.to);
}

/* The share of the way at which a line meets a wall, by clipping it to one face after another. */
static double first_wall(const field *f, const wf_spot *from, wf_point to, side *wall)
{
    for (uint32_t face = from->piece;; face = wall->across) {
        double first = INFINITY;
        for (uint32_t i = 0; i < side_count(f, face); i++) {
            const side s = side_of(f, face, i);
            const side line = {from->at, to, WF_NONE};
            const double before = depth_inside(s, from->at), after = depth_inside(s, to);
            if (after < 0 && depth_inside(line, s.from) < 0 && depth_inside(line, s.to) > 0) {
                first = before / (before - after);
                *wall = s;
            }
        }
        if (first > 1 || wall->across == WF_NONE)
            return first;
    }
}

/* The faces that can be walked to by sides that come within `radius` of the centre. */
static void flood(const field *f, const wf_spot *centre, double radius, bool *reached)
{
    uint32_t queue[MOST_FACES] = {centre->piece};
    reached[centre->piece] = true;
    for (uint32_t done = 0, count = 1; done < count; done++) {
        for (uint32_t i = 0; i < side_count(f, queue[done]); i++) {
            const side s = side_of(f, queue[done], i);
            const double a = apart(s.from, centre->at), b = apart(s.to, centre->at), c = apart(s.from, s.to);
            const double gap = fabs(a * a - b * b) < c * c ? fabs(depth_inside(s, centre->at)) : fmin(a, b);
            if (s.across != WF_NONE && !reached[s.across] && gap <= radius) {
                reached[s.across] = true;
                queue[count++] = s.across;
            }
        }
    }
}

static void a_ray_stops_at_the_first_wall(void **state)
{
    (void)state;
    int clear = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        field f = random_field(seed);
        for (int i = 0; i < 500; i++) {
            const wf_spot from = random_start(&f);
            const wf_point to = near(&f, from.at, i % 10 ? 3 : 1e6);
            side wall = {0};
            const double share = first_wall(&f, &from, to, &wall);
            const wf_move move = moved(&f, from, to, false);
            assert_int_equal(move.blocked, share <= 1);
            assert_true(apart(move.stop.at, partway(from.at, to, fmin(share, 1))) < (move.blocked ? 0.0021 : 1e-12));
            const wf_point inside = {wall.from.x + move.normal.x, wall.from.y + move.normal.y, 0};
            assert_true(!move.blocked || fabs(depth_inside(wall, inside) - 1) < 1e-9);
            clear += !move.blocked;
        }
        end(&f);
    }
    assert_in_range(clear, 2000, 10000);
}

/* Whether some short straight step would bring it clearly nearer. */
static bool could_go_on(const field *f, const wf_move *move)
{
    for (int i = 0; i < 36; i++) {
        const wf_point to = {move->stop.at.x + 0.03 * cos(i * 0.1745 + 0.01),
                             move->stop.at.y + 0.03 * sin(i * 0.1745 + 0.01), 0};
        side wall = {0};
        if (apart(to, move->towards) < apart(move->stop.at, move->towards) - 0.01 &&
            first_wall(f, &move->stop, to, &wall) > 1)
            return true;
    }
    return false;
}

static void check_slide(const field *f, const wf_move *slide)
{
    const wf_move ray = moved(f, slide->from, slide->towards, false);
    const double asked = apart(slide->from.at, slide->towards);
    assert_int_equal(slide->blocked, ray.blocked);
    assert_true(apart(slide->stop.at, slide->towards) <= apart(ray.stop.at, slide->towards) + 0.004);
    assert_true(apart(slide->from.at, slide->stop.at) <= asked + 0.002);
    bool reached[MOST_FACES] = {false};
    flood(f, &slide->from, asked + 0.003, reached);
    assert_true(reached[slide->stop.piece]);
}

static void slides_get_as_near_as_they_can_and_never_leak(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        field f = random_field(seed);
        wf_spot spot = random_start(&f);
        for (int i = 0; i < 1500; i++) {
            wf_point to = near(&f, spot.at, i % 3 ? 0.6 : 4);
            if (i % 5 == 0) /* on square meshes, a vertex */
                to = (wf_point){round(to.x), round(to.y), 0};
            const wf_move slide = moved(&f, spot, to, true);
            check_slide(&f, &slide);
            spot = located(&f, slide.stop.at);
        }
        for (int i = 0; i < 300; i++) { /* so far off that its length is never used up */
            const wf_move slide = moved(&f, random_start(&f), near(&f, spot.at, 1e4), true);
            assert_false(could_go_on(&f, &slide));
        }
        end(&f);
    }
}

/* Two unit squares side by side, with a wall of no thickness between them. */
static field two_rooms(void)
{
    static wf_point vertices[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                                  {1, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}};
    wf_mesh mesh = {0};
    for (uint32_t i = 0; i < 8; i++)
        assert_true(wf_array_push(&mesh.faces.vertices, vertices[i]) && wf_array_push(&mesh.faces.corners, i) &&
                    wf_array_push(&mesh.across, WF_NONE));
    for (uint32_t i = 0; i < 3; i++)
        assert_true(wf_array_push(&mesh.faces.first, 4 * i) && (i == 2 || wf_array_push(&mesh.faces.terrains, 0)));
    return field_of(mesh, 0);
}

static void a_wall_of_no_thickness_holds_from_both_sides(void **state)
{
    (void)state;
    field f = two_rooms();
    for (int sign = -1; sign <= 1; sign += 2) {
        wf_spot spot = located(&f, (wf_point){1 - 0.5 * sign, 0.25, 0});
        spot = moved(&f, spot, (wf_point){1, 0.25, 0}, true).stop; /* onto the wall itself */
        const double start = spot.at.y;
        for (int i = 1; i <= 5000; i++) {
            const wf_point to = {spot.at.x + 2e-3 * sign, spot.at.y + 2e-4, 0};
            spot = located(&f, moved(&f, spot, to, true).stop.at);
            assert_true(i > 3000 || fabs(spot.at.y - start - i * 2e-4) < 1e-5); /* and it never sticks */
        }
        assert_true((1 - spot.at.x) * sign > 0 && apart(spot.at, (wf_point){1, 1, 0}) < 0.003);
    }
    end(&f);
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
    static const double distances[] = {0, 1e-4, 0.7, 2, 4, 9, 1e300};
    for (uint64_t seed = 0; seed < 112; seed++) {
        field f = random_field(seed);
        const wf_spot centre = random_start(&f);
        const double distance = distances[seed % WF_COUNT_OF(distances)];
        bool reached[MOST_FACES] = {false};
        flood(&f, &centre, distance, reached);
        for (uint64_t i = 0; i < 50; i++) {
            const wf_spot spot = drawn(&f, &centre, distance, i);
            assert_true(reached[spot.piece]);
            assert_int_equal(apart(spot.at, centre.at) == 0, distance == 0);
        }
        end(&f);
    }
}

enum { BINS = 2 * COLUMNS, DRAWS = 5000 };

static size_t bin_of(wf_point at)
{
    return (size_t)fmin(fmax(at.x * 2, 0), BINS - 1);
}

/* The plain way to draw: any point of the circle, counted once for each reachable face over it. */
static void draw_plainly(field *f, const wf_spot *centre, double distance, double *hits)
{
    bool reached[MOST_FACES] = {false};
    flood(f, centre, distance, reached);
    for (int count = 0; count < DRAWS;) {
        const wf_point at = near(f, centre->at, distance);
        for (uint32_t face = 0; apart(at, centre->at) <= distance && face < wf_face_count(&f->mesh.faces); face++) {
            bool inside = reached[face];
            for (uint32_t i = 0; inside && i < side_count(f, face); i++)
                inside = depth_inside(side_of(f, face, i), at) > 0;
            hits[bin_of(at)] += inside;
            count += inside;
        }
    }
}

static void random_spots_spread_evenly(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        field f = random_field(seed);
        const wf_spot centre = random_start(&f);
        double ours[BINS] = {0}, plain[BINS] = {0};
        draw_plainly(&f, &centre, 2.5, plain);
        for (uint64_t i = 0; i < DRAWS; i++)
            ours[bin_of(drawn(&f, &centre, 2.5, i).at)]++;
        for (int i = 0; i < BINS; i++)
            assert_true(fabs(ours[i] - plain[i]) <= 4.5 * sqrt(ours[i] + plain[i]));
        end(&f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_stops_at_the_first_wall),
        cmocka_unit_test(slides_get_as_near_as_they_can_and_never_leak),
        cmocka_unit_test(a_wall_of_no_thickness_holds_from_both_sides),
        cmocka_unit_test(random_spots_can_be_walked_to_inside_the_circle),
        cmocka_unit_test(random_spots_spread_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
