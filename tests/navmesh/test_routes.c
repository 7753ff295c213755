/* The default route over navmeshes, against a plain search over many points of every side. Here z is up. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "grid/grid.h"
#include "hierarchy/world/make.h"
#include "navmesh/surface.h"
#include "tests/support/meshes.h"

enum { COLUMNS = 16, ROWS = 10, MOST_FACES = 4 * COLUMNS * ROWS, STEPS = 6, MOST_POINTS = 512, PINS = 6, SEEDS = 24 };

#define NEAR 1e-7

typedef struct field {
    wf_mesh mesh;
    double weights[WF_TERRAIN_IDS];
    const wf_ground *ground;
    wf_world *world;
    wf_planner *planner;
    uint64_t chance;
} field;

static wf_spot located(const field *f, wf_point at)
{
    wf_spot spot;
    assert_true(f->ground->kind->locate(f->ground, at, 3, &spot));
    return spot;
}

/* Half are at a vertex or on a side, where rounding does its worst. */
static wf_spot random_spot(field *f)
{
    uint32_t face;
    const wf_point inside = wf_test_mesh_point(&f->mesh, &f->chance, &face);
    const wf_faces *faces = &f->mesh.faces;
    const uint32_t *corners = faces->corners.items + faces->first.items[face];
    const wf_point a = faces->vertices.items[corners[0]], b = faces->vertices.items[corners[1]];
    const double kind = wf_test_mesh_random(&f->chance), t = kind < 0.25 ? 0 : wf_test_mesh_random(&f->chance);
    return located(f, kind < 0.5 ? (wf_point){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z)}
                                 : inside);
}

static wf_blueprint draw_field(field *f, wf_mesh mesh, uint64_t seed)
{
    *f = (field){.mesh = mesh, .chance = seed};
    assert_true(wf_face_count(&mesh.faces) <= MOST_FACES);
    for (int id = 0; id < WF_TERRAIN_IDS; id++)
        f->weights[id] = id == 1 ? 2.5 : id == 2 ? 0.8 : 1;
    wf_ground *ground;
    assert_int_equal(wf_navmesh_create(&(wf_navmesh_def){.mesh = &f->mesh, .up = 2, .weights = f->weights}, &ground),
                     WF_OK);
    f->ground = ground;
    wf_blueprint blueprint = {.hash = ""};
    assert_true(wf_array_push(&blueprint.grounds, ground));
    assert_true(wf_array_push(&blueprint.zones, (wf_zone_def){.name = "field", .speed = 1, .snap = 2}));
    return blueprint;
}

static void add_link(wf_blueprint *blueprint, const char *name, wf_site from, wf_site to, double cost)
{
    const wf_link_def link = {.name = name, .kind = "door", .data = "", .from = from, .to = to, .cost = cost};
    assert_true(wf_array_push(&blueprint->links, link));
}

static void open_field(field *f, wf_blueprint *blueprint)
{
    assert_int_equal(wf_world_make(blueprint, &(wf_make_options){.threads = 1}, &f->world, NULL), WF_OK);
    assert_int_equal(wf_planner_create(f->world, &f->planner, NULL), WF_OK);
}

static void close_field(field *f)
{
    wf_planner_destroy(f->planner);
    wf_world_close(f->world);
    wf_mesh_free(&f->mesh);
}

static wf_status route(const field *f, wf_point from, wf_point to, wf_path_shape shape, const wf_trip **trip)
{
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.path = shape;
    return wf_route(f->planner, &(wf_position){"field", 3, from}, &(wf_position){"field", 3, to}, &options, trip, NULL);
}

/* ---- The reference ---- */

/* The least efforts from one spot to STEPS points of each side, the first of which is its vertex. */
typedef struct flood {
    const field *field;
    const wf_navmesh *mesh;
    wf_spot start;
    double *efforts;
    wf_point *points;
    uint32_t *ids; /* one for all the entries that are the same place */
} flood;

static double chord(const flood *plain, uint32_t face, wf_point a, wf_point b)
{
    return wf_point_distance(a, b) * plain->field->weights[plain->mesh->faces[face].terrain];
}

static double reach(const flood *plain, uint32_t face, wf_point at)
{
    const wf_face *own = &plain->mesh->faces[face];
    double least = face == plain->start.piece ? chord(plain, face, plain->start.at, at) : INFINITY;
    for (uint32_t i = own->first * STEPS; i < (own->first + own->count) * STEPS; i++)
        if (plain->efforts[plain->ids[i]] < least)
            least = fmin(least, plain->efforts[plain->ids[i]] + chord(plain, face, plain->points[i], at));
    return least;
}

static flood flood_from(const field *f, wf_spot start)
{
    const wf_navmesh *mesh = (const wf_navmesh *)f->ground;
    const uint32_t count = mesh->corner_count * STEPS;
    flood plain = {f,
                   mesh,
                   start,
                   test_calloc(count + mesh->vertex_count, sizeof(double)),
                   test_calloc(count, sizeof(wf_point)),
                   test_calloc(count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < count; i++) {
        const wf_corner *side = &mesh->corners[i / STEPS];
        const uint32_t step = i % STEPS;
        const wf_xy at = wf_xy_between(side->at, mesh->corners[side->next].at, (double)step / STEPS);
        plain.points[i] = wf_face_spot(mesh, side->face, at).at;
        plain.ids[i] = step == 0 ? count + side->vertex : side->twin < i / STEPS ? (side->twin + 1) * STEPS - step : i;
        plain.efforts[plain.ids[i]] = INFINITY;
    }
    for (bool changed = true, backwards = false; changed; backwards = !backwards) {
        changed = false;
        for (uint32_t k = 0; k < count; k++) {
            const uint32_t i = backwards ? count - 1 - k : k;
            const double effort = reach(&plain, mesh->corners[i / STEPS].face, plain.points[i]);
            changed |= effort < plain.efforts[plain.ids[i]] - NEAR;
            plain.efforts[plain.ids[i]] = fmin(effort, plain.efforts[plain.ids[i]]);
        }
    }
    return plain;
}

static void free_flood(flood *plain)
{
    test_free(plain->efforts);
    test_free(plain->points);
    test_free(plain->ids);
}

/* ---- Judging a walk ---- */

static bool lies_on(const wf_navmesh *mesh, uint32_t face, wf_point point)
{
    const wf_xy at = {point.x, point.y};
    for (uint32_t i = mesh->faces[face].first; i < mesh->faces[face].first + mesh->faces[face].count; i++) {
        const wf_xy a = mesh->corners[i].at, b = mesh->corners[mesh->corners[i].next].at;
        if (wf_xy_cross(wf_xy_minus(b, a), wf_xy_minus(at, a)) < -NEAR)
            return false;
    }
    return fabs(wf_face_height(mesh, face, at) - point.z) < 1e-4;
}

/* Keeps the faces that hold the point, and adds those that it leads to across shared sides. */
static void spread_at(const wf_navmesh *mesh, wf_point point, bool *possible)
{
    for (uint32_t face = 0; face < mesh->face_count; face++)
        possible[face] = possible[face] && lies_on(mesh, face, point);
    for (bool grew = true; grew;) {
        grew = false;
        for (const wf_corner *side = mesh->corners; side < mesh->corners + mesh->corner_count; side++) {
            const uint32_t beyond = side->twin == WF_NONE ? side->face : mesh->corners[side->twin].face;
            if (possible[side->face] && !possible[beyond] && lies_on(mesh, beyond, point))
                grew = possible[beyond] = true;
        }
    }
}

static void assert_face_by_face(const field *f, const wf_leg *leg)
{
    const wf_navmesh *mesh = (const wf_navmesh *)f->ground;
    bool possible[MOST_FACES] = {false};
    double effort = 0;
    possible[located(f, leg->from.at).piece] = true;
    for (size_t i = 1; i < leg->point_count; i++) {
        double weight = INFINITY;
        spread_at(mesh, leg->points[i - 1], possible);
        for (uint32_t face = 0; face < mesh->face_count; face++)
            if (possible[face] && lies_on(mesh, face, leg->points[i]))
                weight = fmin(weight, f->weights[mesh->faces[face].terrain]);
        assert_true(isfinite(weight));
        assert_false(wf_same_point(leg->points[i - 1], leg->points[i]));
        effort += weight * wf_point_distance(leg->points[i - 1], leg->points[i]);
    }
    spread_at(mesh, leg->to.at, possible);
    assert_true(possible[located(f, leg->to.at).piece]);
    assert_true(wf_same_point(leg->points[0], leg->from.at) &&
                wf_same_point(leg->points[leg->point_count - 1], leg->to.at));
    assert_true(fabs(leg->cost - effort) <= (mesh->level ? 1e-6 : 5e-3) * effort + NEAR);
}

static double distance_from_line(wf_point at, const wf_point *points, size_t count)
{
    double least = INFINITY;
    for (const wf_point *a = points, *b = a + 1; b < points + count; a++, b++) {
        const wf_point d = {b->x - a->x, b->y - a->y, b->z - a->z};
        const double along = (at.x - a->x) * d.x + (at.y - a->y) * d.y + (at.z - a->z) * d.z;
        const double t = fmax(0, fmin(1, along / (d.x * d.x + d.y * d.y + d.z * d.z)));
        least = fmin(least, wf_point_distance(at, (wf_point){a->x + t * d.x, a->y + t * d.y, a->z + t * d.z}));
    }
    return least;
}

/* Returns the cost, or infinity if there is no route. */
static double judge_route(const field *f, wf_point from, wf_point to)
{
    const wf_trip *trip;
    const wf_status status = route(f, from, to, WF_PATH_CELLS, &trip);
    if (status == WF_NO_ROUTE)
        return INFINITY;
    assert_int_equal(status, WF_OK);
    if (trip->leg_count == 0)
        return 0;
    assert_int_equal(trip->leg_count, 1);
    const wf_leg leg = *wf_trip_leg(trip, 0);
    wf_point cells[MOST_POINTS];
    assert_in_range(leg.point_count, 2, MOST_POINTS);
    memcpy(cells, leg.points, leg.point_count * sizeof *cells);
    assert_face_by_face(f, &leg);

    assert_int_equal(route(f, from, to, WF_PATH_TURNS, &trip), WF_OK);
    const wf_leg *turns = wf_trip_leg(trip, 0);
    assert_true(fabs(turns->cost - leg.cost) < NEAR && fabs(turns->length - leg.length) < NEAR);
    for (size_t i = 0; i < leg.point_count; i++)
        assert_true(distance_from_line(cells[i], turns->points, turns->point_count) <= WF_HEIGHT_TOLERANCE + NEAR);
    assert_int_equal(route(f, from, to, WF_PATH_ENDS, &trip), WF_OK);
    assert_true(fabs(trip->cost - leg.cost) < NEAR);
    return leg.cost;
}

/* Links too dear to take put pins in the way. */
static void open_random_field(field *f, wf_test_mesh_def def, uint64_t seed)
{
    static const char *const names[PINS] = {"a", "b", "c", "d", "e", "f"};
    def.seed = seed;
    def.columns = COLUMNS;
    def.rows = ROWS;
    def.holes = 0.08 * (double)(seed % 5);
    def.square = seed & 1;
    def.merged = seed & 2;
    wf_blueprint blueprint = draw_field(f, wf_test_mesh(&def), seed);
    for (int i = 0; i < PINS && seed & 4; i++) {
        const wf_site site = {0, random_spot(f).at};
        add_link(&blueprint, names[i], site, site, 1000);
    }
    open_field(f, &blueprint);
}

/* The limits are on the cost over the reference's, which is itself a little over the least. */
static void compare_with_reference(wf_test_mesh_def def, double mean_limit, double worst_limit)
{
    double sum = 0, count = 0, worst = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        field f;
        open_random_field(&f, def, seed);
        flood plain = flood_from(&f, random_spot(&f));
        for (int i = 0; i < 25; i++) {
            const wf_spot goal = random_spot(&f);
            const double least = reach(&plain, goal.piece, goal.at);
            const double cost =
                i % 2 ? judge_route(&f, plain.start.at, goal.at) : judge_route(&f, goal.at, plain.start.at);
            assert_int_equal(isinf(cost), isinf(least));
            if (isinf(least) || least < NEAR)
                continue;
            assert_true(cost >= f.ground->kind->least_effort(f.ground, &plain.start, &goal) - NEAR);
            sum += cost / least;
            count++;
            worst = fmax(worst, cost / least);
        }
        free_flood(&plain);
        close_field(&f);
    }
    print_message("mean %.4f, worst %.4f of the reference's cost\n", sum / count, worst);
    assert_true(count > 300 && sum / count <= mean_limit && worst <= worst_limit);
}

static void level_routes_are_sound_and_short(void **state)
{
    (void)state;
    compare_with_reference((wf_test_mesh_def){0}, 1, 1.02);
}

static void routes_follow_hills_and_keep_to_their_storey(void **state)
{
    (void)state;
    compare_with_reference((wf_test_mesh_def){.hills = 0.8, .storey = true}, 1.003, 1.08);
}

static void routes_heed_weights(void **state)
{
    (void)state;
    compare_with_reference((wf_test_mesh_def){.terrains = 3}, 1.003, 1.08);
    compare_with_reference((wf_test_mesh_def){.terrains = 4, .hills = 0.5, .storey = true}, 1.003, 1.08);
}

/* Level stretches are laid without a ray, except for WF_PATH_CELLS, so the two must agree where the level ends. */
static void routes_cross_level_floor_between_hills(void **state)
{
    (void)state;
    size_t plain = 0, faces = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        wf_mesh mesh = wf_test_mesh(
            &(wf_test_mesh_def){seed, COLUMNS, ROWS, 0.15, .hills = 0.8, .terrains = 1 + (uint32_t)(seed % 2)});
        for (size_t i = 0; i < mesh.faces.vertices.count; i++)
            mesh.faces.vertices.items[i].z = fmax(mesh.faces.vertices.items[i].z, 0.5);
        field f;
        wf_blueprint blueprint = draw_field(&f, mesh, seed);
        open_field(&f, &blueprint);
        for (uint32_t face = 0; face < wf_face_count(&mesh.faces); face++, faces++)
            plain += ((const wf_navmesh *)f.ground)->faces[face].plain;
        for (int i = 0; i < 25; i++) {
            const wf_point from = random_spot(&f).at;
            judge_route(&f, from, random_spot(&f).at);
        }
        close_field(&f);
    }
    assert_in_range(plain, faces / 5, 4 * faces / 5);
}

/* Makes a wall of no thickness of every shared side on the line x = `x` between two values of y. */
static void slit(wf_mesh *mesh, double x, double low, double high)
{
    wf_faces *faces = &mesh->faces;
    uint32_t twins[ROWS + 1] = {0};
    for (uint32_t face = 0; face < wf_face_count(faces); face++) {
        const uint32_t first = faces->first.items[face], end = faces->first.items[face + 1];
        bool beyond = false;
        for (uint32_t i = first; i < end; i++) {
            const wf_point a = faces->vertices.items[faces->corners.items[i]];
            const wf_point b = faces->vertices.items[faces->corners.items[i + 1 < end ? i + 1 : first]];
            beyond |= a.x > x;
            if (a.x == x && b.x == x && fmin(a.y, b.y) >= low && fmax(a.y, b.y) <= high)
                mesh->across.items[i] = WF_NONE;
        }
        for (uint32_t i = first; i < end && beyond; i++) {
            const wf_point a = faces->vertices.items[faces->corners.items[i]];
            if (a.x != x || a.y <= low || a.y >= high)
                continue;
            if (twins[(int)a.y] == 0) {
                twins[(int)a.y] = (uint32_t)faces->vertices.count;
                assert_true(wf_array_push(&faces->vertices, a));
            }
            faces->corners.items[i] = twins[(int)a.y];
        }
    }
}

static void walks_keep_to_their_side_of_a_thin_wall(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        wf_mesh mesh =
            wf_test_mesh(&(wf_test_mesh_def){seed, COLUMNS, ROWS, .hills = seed & 1 ? 0.3 : 0, .square = true});
        slit(&mesh, 4, 2, 8);
        slit(&mesh, 8, 1, 3);
        slit(&mesh, 8, 4, 6);
        slit(&mesh, 8, 7, 9);
        field f;
        wf_blueprint blueprint = draw_field(&f, mesh, seed);
        open_field(&f, &blueprint);
        assert_true(judge_route(&f, (wf_point){3.9, 5, 0}, (wf_point){4.1, 5, 0}) > 6);
        for (int i = 0; i < 100; i++) {
            const wf_point from = random_spot(&f).at, on_line = {8, ROWS * wf_test_mesh_random(&f.chance), 0};
            assert_true(isfinite(judge_route(&f, from, random_spot(&f).at)));
            assert_true(isfinite(judge_route(&f, (wf_point){8, ROWS * wf_test_mesh_random(&f.chance), 0}, on_line)));
        }
        close_field(&f);
    }
}

static void a_mesh_far_from_the_origin_gives_the_same_costs(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        field fields[2];
        for (int far = 0; far < 2; far++) {
            wf_mesh mesh = wf_test_mesh(&(wf_test_mesh_def){seed, COLUMNS, ROWS, 0.15, .square = seed & 1});
            for (size_t i = 0; i < mesh.faces.vertices.count; i++)
                mesh.faces.vertices.items[i].x += far * 1e8;
            wf_blueprint blueprint = draw_field(&fields[far], mesh, seed);
            open_field(&fields[far], &blueprint);
        }
        for (int i = 0; i < 100; i++) {
            uint32_t face;
            wf_point from = wf_test_mesh_point(&fields[0].mesh, &fields[0].chance, &face);
            wf_point to = wf_test_mesh_point(&fields[0].mesh, &fields[0].chance, &face);
            const double cost = judge_route(&fields[0], from, to);
            const wf_trip *trip;
            from.x += 1e8;
            to.x += 1e8;
            assert_int_equal(route(&fields[1], from, to, WF_PATH_CELLS, &trip), isinf(cost) ? WF_NO_ROUTE : WF_OK);
            assert_true(isinf(cost) || fabs(trip->cost - cost) < 0.03 * cost);
        }
        close_field(&fields[0]);
        close_field(&fields[1]);
    }
}

static void a_route_runs_through_a_grid_and_a_navmesh(void **state)
{
    (void)state;
    field f;
    wf_blueprint blueprint =
        draw_field(&f, wf_test_mesh(&(wf_test_mesh_def){.columns = COLUMNS, .rows = ROWS, .square = true}), 0);
    wf_ground *hall;
    assert_int_equal(wf_grid_create(&(wf_grid_def){.width = 8, .height = 1, .floor = (uint8_t[]){0xFF}}, &hall), WF_OK);
    assert_true(wf_array_push(&blueprint.grounds, hall));
    assert_true(wf_array_push(&blueprint.zones, (wf_zone_def){.name = "hall", .ground = 1, .speed = 1, .snap = 2}));
    add_link(&blueprint, "out", (wf_site){1, {7, 0, 0}}, (wf_site){0, {0.5, 1.25, 0}}, 2);
    add_link(&blueprint, "in", (wf_site){0, {12.5, 6.25, 0}}, (wf_site){1, {0, 0, 0}}, 3);
    open_field(&f, &blueprint);
    const wf_trip *trip;
    const wf_position hall_spot = {"hall", 2, {3, 0, 0}}, field_spot = {"field", 3, {8.5, 7.25, 0}};
    assert_int_equal(wf_route(f.planner, &hall_spot, &field_spot, NULL, &trip, NULL), WF_OK);
    assert_int_equal(trip->leg_count, 3);
    assert_true(fabs(trip->cost - (4 + 2 + 10)) < NEAR);
    assert_int_equal(wf_trip_leg(trip, 2)->point_count, 2);
    assert_int_equal(wf_route(f.planner, &field_spot, &hall_spot, NULL, &trip, NULL), WF_OK);
    assert_true(fabs(trip->cost - (sqrt(17) + 3 + 3)) < NEAR);
    close_field(&f);
}

static void walks_between_link_ends_are_sound(void **state)
{
    (void)state;
    static const char *const names[PINS] = {"a", "b", "c", "d", "e", "f"};
    size_t between_links = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const wf_test_mesh_def def = {seed, COLUMNS,  ROWS,    0.2, 0.5, 1 + (uint32_t)(seed % 3),
                                      true, seed & 1, seed & 2};
        field f;
        wf_blueprint blueprint = draw_field(&f, wf_test_mesh(&def), seed);
        for (int i = 0; i < PINS; i++) {
            const wf_site from = {0, random_spot(&f).at};
            add_link(&blueprint, names[i], from, (wf_site){0, random_spot(&f).at}, 0.1);
        }
        open_field(&f, &blueprint);
        for (int i = 0; i < 20; i++) {
            const wf_trip *trip;
            const wf_point from = random_spot(&f).at;
            const wf_status status = route(&f, from, random_spot(&f).at, WF_PATH_CELLS, &trip);
            assert_true(status == WF_OK || status == WF_NO_ROUTE);
            for (size_t leg = 0; status == WF_OK && leg < trip->leg_count; leg++) {
                if (wf_trip_leg(trip, leg)->type == WF_LEG_LINK)
                    continue;
                assert_face_by_face(&f, wf_trip_leg(trip, leg));
                between_links += leg > 0 && leg + 1 < trip->leg_count;
            }
        }
        close_field(&f);
    }
    assert_true(between_links > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_routes_are_sound_and_short),
        cmocka_unit_test(routes_follow_hills_and_keep_to_their_storey),
        cmocka_unit_test(routes_heed_weights),
        cmocka_unit_test(routes_cross_level_floor_between_hills),
        cmocka_unit_test(walks_keep_to_their_side_of_a_thin_wall),
        cmocka_unit_test(a_mesh_far_from_the_origin_gives_the_same_costs),
        cmocka_unit_test(a_route_runs_through_a_grid_and_a_navmesh),
        cmocka_unit_test(walks_between_link_ends_are_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
