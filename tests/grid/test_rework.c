/* Reworked grids, and grids among barriers, against grids built afresh in that state. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/plain_terrain.h"
#include "tests/support/polygons.h"

enum { MOST_SHAPES = 20 }; /* more than are ever set aside as near */

typedef struct scene {
    wf_dice dice;
    wf_plain_terrain land; /* its cells are changed by hand, but not its ground */
    int cells;
    wf_barrier shapes[MOST_SHAPES];
    wf_test_corners corners[MOST_SHAPES];
    wf_barriers barriers;
} scene;

static wf_point any_point(scene *s)
{
    const wf_ground *ground = s->land.ground;
    const double x = wf_test_between(&s->dice, ground->min.x - ground->grain, ground->max.x + ground->grain);
    return (wf_point){x, wf_test_between(&s->dice, ground->min.y - ground->grain, ground->max.y + ground->grain), 0};
}

static void set_scene(scene *s, uint64_t seed)
{
    s->dice = (wf_dice){seed, 0};
    s->land = wf_plain_terrain_random(&s->dice, seed % 10 ? 24 : 140);
    s->cells = s->land.flat.width * s->land.flat.height;
    s->barriers = (wf_barriers){s->shapes, seed % 7 ? 1 + seed % 4 : MOST_SHAPES};
    for (size_t i = 0; i < s->barriers.count; i++) {
        const double size = (1 + s->land.flat.width / (2.0 + (double)s->barriers.count)) * s->land.cell_size;
        s->shapes[i] = wf_test_barrier(&s->dice, any_point(s), size, &s->corners[i]);
        if (wf_chance(&s->dice, 20))
            s->shapes[i].max.z = 0.7;
    }
}

static bool holds_cell(const scene *s, size_t shape, int cell)
{
    const wf_point centre = wf_plain_terrain_centre(&s->land, cell);
    return centre.z <= s->shapes[shape].max.z && wf_test_gap(&s->shapes[shape], centre) <= 0;
}

/* A ground keeps no thin wall beside a blocked cell. */
static void forget_idle_walls(scene *s)
{
    uint8_t *cells = s->land.flat.cells;
    const int width = s->land.flat.width;
    for (int cell = 0; cell < s->cells; cell++) {
        if (!(cells[cell] & WF_PLAIN_FLOOR) || cell % width == width - 1 || !(cells[cell + 1] & WF_PLAIN_FLOOR))
            cells[cell] &= (uint8_t)~WF_PLAIN_WALL_X;
        if (!(cells[cell] & WF_PLAIN_FLOOR) || cell + width >= s->cells || !(cells[cell + width] & WF_PLAIN_FLOOR))
            cells[cell] &= (uint8_t)~WF_PLAIN_WALL_Y;
    }
}

static void clear_by_hand(scene *s, size_t shape, int cell)
{
    uint8_t *own = &s->land.flat.cells[cell];
    *own |= WF_PLAIN_FLOOR;
    if (cell + 1 < s->cells && holds_cell(s, shape, cell + 1))
        *own &= (uint8_t)~WF_PLAIN_WALL_X;
    if (cell + s->land.flat.width < s->cells && holds_cell(s, shape, cell + s->land.flat.width))
        *own &= (uint8_t)~WF_PLAIN_WALL_Y;
}

static void a_reworked_grid_is_one_built_afresh(void **state)
{
    (void)state;
    int changed = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        scene s;
        set_scene(&s, seed);
        forget_idle_walls(&s);
        wf_reweight terrains[WF_PLAIN_TERRAINS + 1] = {{WF_NONE, 1}};
        const uint32_t own_count = s.land.terrain ? WF_PLAIN_TERRAINS : 1;
        if (s.land.terrain)
            memcpy(terrains, s.land.terrains, sizeof s.land.terrains);
        terrains[own_count] = (wf_reweight){7, 2.5};
        uint32_t count = own_count;
        wf_rework changes[MOST_SHAPES];
        for (size_t i = 0; i < s.barriers.count; i++) {
            const uint32_t place = (uint32_t)wf_roll(&s.dice, 0, (int)own_count);
            changes[i] = (wf_rework){s.shapes[i], wf_chance(&s.dice, 55), terrains[place]};
            if (!changes[i].clears && !s.land.terrain)
                s.land.terrain = wf_allocate(uint8_t, s.cells);
            count = !changes[i].clears && place == own_count ? own_count + 1 : count;
            for (int cell = 0; cell < s.cells; cell++)
                if (holds_cell(&s, i, cell) && changes[i].clears)
                    clear_by_hand(&s, i, cell);
                else if (holds_cell(&s, i, cell))
                    s.land.terrain[cell] = (uint8_t)place;
        }
        wf_ground *made,
            *fresh = wf_plain_grid_ground_with(&s.land.flat, (wf_grid_def){.cell_size = s.land.cell_size,
                                                                           .terrain = s.land.terrain,
                                                                           .terrains = terrains,
                                                                           .terrain_count = count,
                                                                           .heights = s.land.heights,
                                                                           .height_scale = s.land.height_scale,
                                                                           .step_up = s.land.step_up,
                                                                           .step_down = s.land.step_down});
        const char *refusal;
        assert_int_equal(fresh->kind->rework(s.land.ground, changes, s.barriers.count, &made, &refusal), WF_OK);
        changed += made->fingerprint != s.land.ground->fingerprint;
        wf_plain_terrain_free(&s.land);
        assert_int_equal(made->fingerprint, fresh->fingerprint);
        assert_int_equal(made->area_count, fresh->area_count);
        assert_true(wf_same_point(made->min, fresh->min) && wf_same_point(made->max, fresh->max));
        assert_true(made->kind->weight_of(made, 7) == fresh->kind->weight_of(fresh, 7));
        wf_ground_destroy(made);
        wf_ground_destroy(fresh);
    }
    assert_true(changed > 200);
}

static bool hash_piece(void *context, const wf_point *corners, size_t count)
{
    uint64_t *hash = context;
    for (size_t i = 0; i < count; i++)
        *hash = wf_hash_number(wf_hash_number(wf_hash_number(*hash, corners[i].x), corners[i].y), corners[i].z);
    return true;
}

/* Returns how many of the two moves a barrier changed. */
static int compare_moves(scene *s, const wf_ground *fresh, const wf_spot *own, const wf_spot *from, wf_point towards)
{
    int changed = 0;
    for (int sliding = 0; sliding < 2; sliding++) {
        wf_move among = {.from = *own, .towards = towards, .barriers = s->barriers};
        wf_move wanted = {.from = *from, .towards = towards}, free = {.from = *own, .towards = towards};
        void (*go)(const wf_ground *, wf_move *) = sliding ? fresh->kind->slide : fresh->kind->raycast;
        go(s->land.ground, &among);
        go(s->land.ground, &free);
        go(fresh, &wanted);
        assert_int_equal(among.blocked, wanted.blocked);
        assert_true(wf_same_point(among.stop.at, wanted.stop.at) && wf_same_point(among.normal, wanted.normal));
        changed += !wf_same_point(among.stop.at, free.stop.at);
    }
    return changed;
}

static void compare_walks(scene *s, const wf_ground *fresh, const wf_spot *own, const wf_spot *from, wf_point to)
{
    const wf_ground *ground = s->land.ground;
    wf_points points = {0};
    wf_ground_scratch scratch = {0};
    wf_walk among = {
        .from = *own, .points = &points, .walker = {.barriers = s->shapes, .barrier_count = s->barriers.count}};
    wf_walk wanted = {.from = *from, .points = &points};
    if (!fresh->kind->locate(fresh, to, 1000, &wanted.to))
        return;
    assert_true(wf_ground_locate(ground, s->barriers, to, 1000, &among.to));
    const wf_status status = ground->kind->search(ground, &scratch, &among);
    assert_false(ground->kind->is_barred(ground, points.items, points.count, s->shapes, s->barriers.count));
    assert_int_equal(fresh->kind->search(fresh, &scratch, &wanted), status);
    assert_true(status != WF_OK || fabs(among.effort - wanted.effort) <= 1e-6 * wanted.effort);
    wf_ground_scratch_free(&scratch);
    wf_array_free(&points);
}

static int compare_surfaces(scene *s, const wf_ground *fresh)
{
    const wf_ground *ground = s->land.ground;
    const wf_point at = any_point(s), to = any_point(s);
    const double distance = wf_test_between(&s->dice, 0, 12) * ground->grain;
    const double rect[] = {at.x - distance, at.y - distance, at.x + distance, at.y + distance};
    uint64_t seen = 0, wanted = 0;
    assert_int_equal(wf_ground_visit_floor(ground, s->barriers, rect, hash_piece, &seen), WF_OK);
    fresh->kind->visit_floor(fresh, rect, hash_piece, &wanted);
    assert_int_equal(seen, wanted);
    wf_spot own, from, drawn, drawn_afresh;
    const bool found = wf_ground_locate(ground, s->barriers, at, distance, &own);
    assert_int_equal(found, fresh->kind->locate(fresh, at, distance, &from));
    if (!found)
        return 0;
    assert_int_equal(own.piece, from.piece);
    assert_int_equal(wf_ground_random_spot(ground, s->barriers, &own, distance, s->dice.rolls, NULL, &drawn), WF_OK);
    assert_int_equal(fresh->kind->random_spot(fresh, &from, distance, s->dice.rolls, &drawn_afresh), WF_OK);
    assert_true(wf_same_point(drawn.at, drawn_afresh.at));
    compare_walks(s, fresh, &own, &from, to);
    const wf_point diagonally = {from.at.x + 8 * ground->grain, from.at.y - 8 * ground->grain, 0};
    return compare_moves(s, fresh, &own, &from, to) + compare_moves(s, fresh, &own, &from, diagonally);
}

static void barriers_are_met_as_blocked_cells_are(void **state)
{
    (void)state;
    int telling = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        scene s;
        set_scene(&s, seed);
        for (size_t i = 0; i < s.barriers.count; i++)
            for (int cell = 0; cell < s.cells; cell++)
                if (holds_cell(&s, i, cell))
                    s.land.flat.cells[cell] = 0;
        wf_ground *fresh = wf_plain_terrain_ground(&s.land);
        for (int i = 0; i < 12; i++)
            telling += compare_surfaces(&s, fresh);
        wf_ground_destroy(fresh);
        wf_plain_terrain_free(&s.land);
    }
    assert_true(telling > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reworked_grid_is_one_built_afresh),
        cmocka_unit_test(barriers_are_met_as_blocked_cells_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
