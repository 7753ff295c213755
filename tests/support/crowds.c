#include "tests/support/crowds.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

__extension__ typedef __int128 wide;

wf_vector wf_test_vector(double x, double y)
{
    return (wf_vector){(wf_fixed)lround(x * WF_ONE), (wf_fixed)lround(y * WF_ONE)};
}

wf_test_crowd wf_test_crowd_make(const char *picture, wf_crowd_def def)
{
    if (picture) {
        def.width = (uint32_t)strcspn(picture, "\n");
        def.height = (uint32_t)strlen(picture) / (def.width + 1);
    }
    def.max_units = def.max_units ? def.max_units : 256;
    def.max_obstacles = def.max_obstacles ? def.max_obstacles : WF_TEST_MOST_BLOCKS;
    def.max_radius = def.max_radius ? def.max_radius : 2 * WF_ONE;
    def.tick_hz = def.tick_hz ? def.tick_hz : 15;
    def.search_steps = def.search_steps ? def.search_steps : 8192;
    def.threads = def.threads ? def.threads : 1;
    const size_t stride = (def.width + 7) / 8;
    wf_test_crowd test = {.floor = wf_allocate(uint8_t, stride * def.height),
                          .before = wf_allocate(wf_unit, def.max_units)};
    assert_true(test.floor && test.before);
    for (size_t y = 0; y < def.height; y++)
        for (size_t x = 0; x < def.width; x++)
            if (!picture || picture[y * (def.width + 1) + x] != '#')
                test.floor[y * stride + x / 8] |= (uint8_t)(1 << x % 8);
    def.floor = test.floor;
    assert_int_equal(wf_crowd_make(&def, &test.crowd), WF_OK);
    return test;
}

void wf_test_crowd_free(wf_test_crowd *test)
{
    wf_crowd_free(test->crowd);
    free(test->floor);
    free(test->before);
}

uint32_t wf_test_crowd_add(wf_test_crowd *test, double x, double y, double radius, double speed)
{
    const wf_vector sizes = wf_test_vector(radius, speed / test->crowd->def.tick_hz);
    const wf_unit model = {.at = wf_test_vector(x, y), .radius = sizes.x, .pace = sizes.y};
    uint32_t slot;
    assert_int_equal(wf_roster_add(test->crowd, &model, &slot), WF_OK);
    return slot;
}

uint32_t wf_test_crowd_raise(wf_test_crowd *test, wf_crowd_obstacle shape)
{
    uint32_t id;
    assert_true(test->block_count < WF_TEST_MOST_BLOCKS);
    if (wf_crowd_raise(test->crowd, &shape, &id) != WF_OK)
        return 0;
    test->blocks[test->block_count++] = (struct wf_test_block){id, shape};
    return id;
}

void wf_test_crowd_drop(wf_test_crowd *test, uint32_t id)
{
    assert_true(wf_crowd_drop(test->crowd, id));
    for (uint32_t i = 0; i < test->block_count; i++)
        if (test->blocks[i].id == id)
            test->blocks[i].id = 0;
}

static wf_fixed kept_between(wf_fixed value, wf_fixed low, wf_fixed high)
{
    return value < low ? low : value > high ? high : value;
}

static int64_t square_to_box(wf_vector at, wf_vector min, wf_vector max)
{
    const wf_vector gap = {at.x - kept_between(at.x, min.x, max.x), at.y - kept_between(at.y, min.y, max.y)};
    return wf_dot(gap, gap);
}

static bool is_shut_cell(const wf_test_crowd *test, int32_t x, int32_t y)
{
    const wf_crowd_def *def = &test->crowd->def;
    if (x < 0 || y < 0 || x >= (int32_t)def->width || y >= (int32_t)def->height ||
        !(test->floor[(size_t)y * ((def->width + 7) / 8) + (size_t)x / 8] >> x % 8 & 1))
        return true;
    const wf_vector centre = {x * WF_ONE + WF_ONE / 2, y * WF_ONE + WF_ONE / 2};
    for (const struct wf_test_block *block = test->blocks; block < test->blocks + test->block_count; block++)
        if (block->id && square_to_box(centre, block->shape.min, block->shape.max) <=
                             (int64_t)block->shape.reach * block->shape.reach)
            return true;
    return false;
}

/* Whether a point that goes straight from one place to the other is ever nearer to (0, 0) than `distance`. */
static bool passes_within(wf_vector from, wf_vector to, int64_t distance)
{
    const wf_vector move = wf_minus(to, from);
    if (wf_dot(from, from) < distance * distance || wf_dot(to, to) < distance * distance)
        return true;
    return wf_dot(from, move) < 0 && wf_dot(to, move) > 0 &&
           (wide)wf_cross(from, move) * wf_cross(from, move) < (wide)(distance * distance) * wf_dot(move, move);
}

/* A line is nearest to a square at one of its own ends or of the square's corners, unless it crosses a side. */
static bool sweeps_cell(wf_vector from, wf_vector to, int64_t radius, int32_t x, int32_t y)
{
    const wf_vector min = {x * WF_ONE, y * WF_ONE}, max = {min.x + WF_ONE, min.y + WF_ONE};
    const wf_vector corners[] = {min, {max.x, min.y}, max, {min.x, max.y}, min}, move = wf_minus(to, from);
    bool meets = square_to_box(from, min, max) < radius * radius || square_to_box(to, min, max) < radius * radius;
    for (int i = 0; i < 4; i++) {
        const wf_vector a = wf_minus(from, corners[i]), b = wf_minus(to, corners[i]),
                        side = wf_minus(corners[i + 1], corners[i]);
        meets |= passes_within(a, b, radius) || ((wide)wf_cross(side, a) * wf_cross(side, b) < 0 &&
                                                 (wide)wf_cross(move, a) * wf_cross(move, wf_minus(a, side)) < 0);
    }
    return meets;
}

static void check_terrain(const wf_test_crowd *test, wf_vector from, const wf_unit *unit)
{
    const int32_t range = (unit->radius + unit->pace) / WF_ONE + 1;
    for (int32_t y = from.y / WF_ONE - range; y <= from.y / WF_ONE + range; y++)
        for (int32_t x = from.x / WF_ONE - range; x <= from.x / WF_ONE + range; x++)
            if (is_shut_cell(test, x, y) && sweeps_cell(from, unit->at, unit->radius, x, y))
                fail_msg("tick %u: unit %u overlaps cell (%d, %d)", test->crowd->clock.tick, unit->id, x, y);
}

static void check_moves(const wf_test_crowd *test, const wf_unit *before)
{
    const wf_crowd *crowd = test->crowd;
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++) {
        const wf_unit *unit = &crowd->units[slot];
        if (unit->gait == WF_GAIT_NONE)
            continue;
        if (wf_length(wf_minus(unit->at, before[slot].at)) > unit->pace + 1)
            fail_msg("tick %u: unit %u goes too fast", crowd->clock.tick, unit->id);
        check_terrain(test, before[slot].at, unit);
        for (uint32_t earlier = 0; earlier < slot; earlier++) {
            const wf_unit *other = &crowd->units[earlier];
            if (other->gait != WF_GAIT_NONE &&
                passes_within(wf_minus(before[slot].at, before[earlier].at), wf_minus(unit->at, other->at),
                              unit->radius + other->radius) &&
                !wf_ignores(unit, other))
                fail_msg("tick %u: units %u and %u overlap", crowd->clock.tick, other->id, unit->id);
        }
    }
}

void wf_test_crowd_check(wf_test_crowd *test)
{
    check_moves(test, test->crowd->units);
}

void wf_test_crowd_step(wf_test_crowd *test)
{
    memcpy(test->before, test->crowd->units, test->crowd->clock.slot_count * sizeof *test->before);
    wf_crowd_tick(test->crowd);
    check_moves(test, test->before);
}
