#include "tests/support/drills.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "crowd/space.h"
#include "crowd/steering.h"
#include "crowd/ways.h"

static void *needed(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

static wf_vector drill_point(double x, double y)
{
    return (wf_vector){(wf_fixed)lround(x * WF_ONE), (wf_fixed)lround(y * WF_ONE)};
}

static double jostled(wf_drill *drill, double value)
{
    return value + wf_roll(&drill->dice, -100, 100) / 1000.0;
}

wf_drill *wf_drill_open(int side, uint64_t seed)
{
    wf_drill *drill = needed(calloc(1, sizeof *drill));
    drill->dice.seed = seed;
    drill->side = side;
    drill->shut = needed(calloc((size_t)side * (size_t)side, sizeof *drill->shut));
    return drill;
}

static void mark_shut(wf_drill *drill, int x, int y, int width, int height, bool shut)
{
    for (int row = y; row < y + height; row++)
        for (int column = x; column < x + width; column++)
            drill->shut[row * drill->side + column] = shut;
}

void wf_drill_rock(wf_drill *drill, int x, int y, int width, int height)
{
    mark_shut(drill, x, y, width, height, true);
}

void wf_drill_start(wf_drill *drill, uint32_t max_units, uint32_t threads)
{
    size_t side = (size_t)drill->side, stride = (side + 7) / 8;
    uint8_t *floor = drill->floor = needed(calloc(stride, side));
    for (size_t cell = 0; cell < side * side; cell++)
        floor[cell / side * stride + cell % side / 8] |= (uint8_t)(!drill->shut[cell] << cell % side % 8);
    wf_crowd *crowd = &drill->crowd;
    crowd->def = (wf_crowd_def){.width = (uint32_t)side,
                                .height = (uint32_t)side,
                                .floor = floor,
                                .max_units = max_units,
                                .max_obstacles = 1,
                                .max_radius = 2 * WF_ONE,
                                .tick_hz = WF_DRILL_HZ,
                                .search_steps = 4096,
                                .threads = threads};
    crowd->units = needed(wf_crowd_scratch(crowd, max_units, sizeof *crowd->units));
    crowd->bearings = needed(wf_crowd_scratch(crowd, max_units, sizeof *crowd->bearings));
    drill->before = needed(wf_crowd_scratch(crowd, max_units, sizeof *drill->before));
    if (wf_space_make(crowd) || wf_field_make(crowd) || wf_ways_make(crowd) || wf_steering_make(crowd))
        abort();
}

void wf_drill_close(wf_drill *drill)
{
    wf_crowd_free_memory(&drill->crowd);
    free(drill->floor);
    free(drill->shut);
    free(drill);
}

typedef struct newcomer {
    const wf_crowd *crowd;
    wf_unit unit;
    bool fits;
} newcomer;

static bool leaves_place(void *context, uint32_t slot)
{
    newcomer *one = context;
    const wf_unit *other = &one->crowd->units[slot];
    one->fits = wf_length(wf_minus(other->at, one->unit.at)) >= other->radius + one->unit.radius;
    return one->fits;
}

wf_unit *wf_drill_add(wf_drill *drill, double x, double y, double radius, double speed)
{
    wf_crowd *crowd = &drill->crowd;
    uint32_t slot = crowd->clock.slot_count;
    wf_vector at = drill_point(x, y), size = drill_point(radius, speed / WF_DRILL_HZ), corner = {size.x, size.x};
    newcomer one = {
        crowd, {.at = at, .goal = at, .radius = size.x, .pace = size.y, .gait = WF_GAIT_STOPPED, .id = slot + 1}, true};
    wf_space_visit(crowd, wf_minus(at, corner), wf_plus(at, corner), leaves_place, &one);
    if (!one.fits || !wf_disc_fits(crowd, at, size.x))
        return NULL;
    crowd->units[crowd->clock.slot_count++] = one.unit;
    wf_space_note_unit(crowd, slot);
    wf_field_note_unit(crowd, slot);
    wf_steering_forget(crowd, slot);
    return &crowd->units[slot];
}

void wf_drill_send(wf_drill *drill, wf_unit *unit, double x, double y)
{
    needed(unit);
    unit->goal = drill_point(x, y);
    unit->has_goal = true;
    unit->gait = WF_GAIT_WALKING;
    wf_field_note_unit(&drill->crowd, unit->id - 1);
    wf_ways_forget(&drill->crowd, unit->id - 1);
    wf_steering_forget(&drill->crowd, unit->id - 1);
}

static bool disc_is_in_box(double x, double y, double radius, int left, int top, int width, int height)
{
    double dx = x - fmin(fmax(x, left), left + width), dy = y - fmin(fmax(y, top), top + height);
    return dx * dx + dy * dy < radius * radius - 1e-11;
}

bool wf_drill_wall(wf_drill *drill, int x, int y, int width, int height, bool raised)
{
    wf_crowd *crowd = &drill->crowd;
    for (const wf_unit *unit = crowd->units; raised && unit < crowd->units + crowd->clock.slot_count; unit++)
        if (disc_is_in_box(unit->at.x / 65536.0, unit->at.y / 65536.0, unit->radius / 65536.0, x, y, width, height))
            return false;
    wf_crowd_obstacle wall = {drill_point(x, y), drill_point(x + width, y + height), 0};
    wf_ways_note_terrain(crowd, raised ? wf_field_raise(crowd, 0, &wall) : wf_field_drop(crowd, 0), raised);
    mark_shut(drill, x, y, width, height, raised);
    return true;
}

void wf_drill_step(wf_drill *drill)
{
    wf_crowd *crowd = &drill->crowd;
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++)
        drill->before[slot] = crowd->units[slot].at;
    wf_ways_step(crowd);
    wf_steering_step(crowd);
    crowd->clock.tick++;
}

static bool crosses_rock(const wf_drill *drill, wf_vector from, wf_vector move, double radius)
{
    for (int part = 1; part <= 4; part++) {
        double x = (from.x + move.x * part / 4.0) / WF_ONE, y = (from.y + move.y * part / 4.0) / WF_ONE;
        if (x < radius || y < radius || x + radius > drill->side || y + radius > drill->side)
            return true;
        for (int row = (int)(y - radius); row < y + radius; row++)
            for (int column = (int)(x - radius); column < x + radius; column++)
                if (drill->shut[row * drill->side + column] && disc_is_in_box(x, y, radius, column, row, 1, 1))
                    return true;
    }
    return false;
}

static bool come_too_close(wf_vector start, wf_vector end, double radii)
{
    wf_vector move = wf_minus(end, start);
    if (wf_dot(start, move) >= 0 || wf_dot(end, move) <= 0)
        return (double)wf_dot(end, end) < radii * radii;
    return fabs((double)wf_cross(start, move)) < (radii - 1e-6) * sqrt((double)wf_dot(move, move));
}

const char *wf_drill_fault(const wf_drill *drill)
{
    const wf_unit *units = drill->crowd.units;
    for (uint32_t a = 0; a < drill->crowd.clock.slot_count; a++) {
        wf_vector move = wf_minus(units[a].at, drill->before[a]);
        if (wf_dot(move, move) > (int64_t)units[a].pace * units[a].pace)
            return "a unit went too fast";
        if (crosses_rock(drill, drill->before[a], move, units[a].radius / 65536.0))
            return "a unit overlapped terrain";
        for (uint32_t b = 0; b < a; b++) {
            wf_vector end = wf_minus(units[b].at, units[a].at);
            wf_fixed radii = units[a].radius + units[b].radius, reach = radii + units[a].pace + units[b].pace;
            if (abs(end.x) < reach && abs(end.y) < reach && !wf_ignores(&units[a], &units[b]) &&
                come_too_close(wf_minus(drill->before[b], drill->before[a]), end, radii))
                return "two units overlapped";
        }
    }
    return NULL;
}

uint32_t wf_drill_astir(const wf_drill *drill)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < drill->crowd.clock.slot_count; slot++)
        count += drill->crowd.units[slot].gait != WF_GAIT_ARRIVED && drill->crowd.units[slot].gait != WF_GAIT_STOPPED;
    return count;
}

double wf_drill_miss(const wf_unit *unit)
{
    return wf_length(wf_minus(unit->at, unit->goal)) / 65536.0;
}

wf_drill *wf_drill_circle(uint64_t seed, int rings, int each, uint32_t threads)
{
    int middle = each / 3 + 2 * rings + 20;
    wf_drill *drill = wf_drill_open(2 * middle, seed);
    wf_drill_start(drill, (uint32_t)(rings * each), threads);
    for (int ring = 0; ring < rings; ring++)
        for (int i = 0; i < each; i++) {
            double reach = each / M_PI + 2 * ring, angle = 2 * M_PI * i / each;
            double x = reach * cos(angle), y = reach * sin(angle), start = jostled(drill, middle + x);
            wf_drill_send(drill, wf_drill_add(drill, start, jostled(drill, middle + y), 0.5, 4), middle - x,
                          middle - y);
        }
    return drill;
}

wf_drill *wf_drill_blocks(uint64_t seed, int ranks, int files, uint32_t threads)
{
    int middle = (2 * ranks > files ? 2 * ranks : files) + 30;
    wf_drill *drill = wf_drill_open(2 * middle, seed);
    wf_drill_start(drill, (uint32_t)(2 * ranks * files), threads);
    for (int side = -1; side <= 1; side += 2)
        for (int i = 0; i < ranks * files; i++) {
            int x = middle + side * (10 + i / files * 2), y = middle + i % files * 2 - files + 1;
            double start = jostled(drill, x);
            wf_drill_send(drill, wf_drill_add(drill, start, jostled(drill, y), 0.5, 4), x - side * (18 + 2 * ranks), y);
        }
    return drill;
}

wf_drill *wf_drill_crossroads(uint64_t seed, int ranks, int files)
{
    int middle = 2 * (ranks + files) + 10;
    wf_drill *drill = wf_drill_open(2 * middle, seed);
    wf_drill_start(drill, (uint32_t)(2 * ranks * files), 1);
    for (int i = 0; i < ranks * files; i++) {
        int start = middle - files - 4 - i / files * 2, end = start + 2 * (ranks + files) + 8;
        int lane = middle + i % files * 2 - files + 1;
        wf_drill_send(drill, wf_drill_add(drill, jostled(drill, start), lane, 0.5, 4), end, lane);
        wf_drill_send(drill, wf_drill_add(drill, lane, jostled(drill, start), 0.5, 4), lane, end);
    }
    return drill;
}

static wf_drill *with_two_groups(wf_drill *drill, int each, double radius)
{
    wf_drill_start(drill, (uint32_t)(2 * each), 1);
    for (int i = 0; i < 2 * each; i++) {
        int side = i % 2 * 2 - 1, x = side * (12 + i / 16 * 2), y = 25 + i / 2 % 8 * 2;
        double start = jostled(drill, 32 + x);
        wf_drill_send(drill, wf_drill_add(drill, start, jostled(drill, y), radius, 4), 32 - x, y);
    }
    return drill;
}

wf_drill *wf_drill_doorway(uint64_t seed, int each, int width, int length, double radius)
{
    wf_drill *drill = wf_drill_open(64, seed);
    wf_drill_rock(drill, 32 - length / 2, 0, length, 32);
    wf_drill_rock(drill, 32 - length / 2, 32 + width, length, 32 - width);
    return with_two_groups(drill, each, radius);
}

wf_drill *wf_drill_tunnel(uint64_t seed, int each, double radius)
{
    wf_drill *drill = wf_drill_open(64, seed);
    wf_drill_rock(drill, 28, 0, 9, 64);
    mark_shut(drill, 28, 30, 5, 1, false);
    mark_shut(drill, 32, 30, 1, 5, false);
    mark_shut(drill, 32, 34, 5, 1, false);
    return with_two_groups(drill, each, radius);
}

/* The lanes between the boulders are wide enough for the widest unit, and the goals are too far apart to clash. */
wf_drill *wf_drill_boulders(uint64_t seed, int units)
{
    wf_drill *drill = wf_drill_open(64, seed);
    wf_dice *dice = &drill->dice;
    for (int i = 0; i < 49; i++) {
        int width = wf_roll(dice, 1, 4);
        wf_drill_rock(drill, 6 + i % 7 * 8, 6 + i / 7 * 8, width, wf_roll(dice, 1, 4));
    }
    wf_drill_start(drill, (uint32_t)units, 1);
    for (int i = 0; i < units;) {
        double radius = wf_chance(dice, 15) ? wf_roll(dice, 80, 150) / 100.0 : wf_roll(dice, 20, 70) / 100.0;
        double speed = wf_roll(dice, 2, 10), x = wf_roll(dice, 0, 6400) / 100.0, y = wf_roll(dice, 0, 6400) / 100.0;
        wf_unit *unit = wf_drill_add(drill, x, y, radius, speed);
        int place = i * 37 % 120, row = place / 15;
        if (unit)
            wf_drill_send(drill, unit, 4 + place % 15 * 4, 4 + row * 8);
        i += unit != NULL;
    }
    return drill;
}

wf_drill *wf_drill_rally(uint64_t seed, int units)
{
    wf_drill *drill = wf_drill_open(64, seed);
    wf_drill_start(drill, (uint32_t)units, 1);
    for (int i = 0; i < units;) {
        double x = wf_roll(&drill->dice, 0, 2000) / 100.0, y = wf_roll(&drill->dice, 1200, 5200) / 100.0;
        wf_unit *unit = wf_drill_add(drill, x, y, 0.5, 4);
        if (unit)
            wf_drill_send(drill, unit, 44, 32);
        i += unit != NULL;
    }
    return drill;
}
