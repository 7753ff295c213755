#include "tests/support/polygons.h"

#include <math.h>

double wf_test_between(wf_dice *dice, double low, double high)
{
    return low + (high - low) * wf_roll(dice, 0, 999982) / 999983;
}

wf_barrier wf_test_barrier(wf_dice *dice, wf_point middle, double size, wf_test_corners *room)
{
    const double wide = wf_test_between(dice, 0.3, 1) * size, narrow = wf_test_between(dice, 0.05, 1) * wide;
    const int style = wf_roll(dice, 0, 9);
    wf_barrier shape = {{middle.x, middle.y, -INFINITY}, {middle.x, middle.y, INFINITY}, narrow, NULL, 0};
    if (style < 2)
        return shape;
    shape.reach = wf_chance(dice, 35) ? wf_test_between(dice, 0, size / 3) : 0;
    if (style < 4) {
        shape.min.x -= wide;
        shape.max.y += narrow;
        return shape;
    }
    /* Corners on a turned ellipse. */
    const double turn = wf_test_between(dice, 0, M_PI);
    shape.corners = room->pairs;
    shape.corner_count = style == 9 ? WF_BARRIER_MAX_CORNERS : (uint32_t)wf_roll(dice, 3, 7);
    shape.min.x = shape.min.y = INFINITY;
    shape.max.x = shape.max.y = -INFINITY;
    for (size_t i = 0; i < shape.corner_count; i++) {
        const double angle = 2 * M_PI * ((double)i + wf_test_between(dice, 0, 0.8)) / shape.corner_count;
        const double u = wide * cos(angle), v = narrow * sin(angle);
        const double x = room->pairs[2 * i] = middle.x + u * cos(turn) - v * sin(turn);
        const double y = room->pairs[2 * i + 1] = middle.y + u * sin(turn) + v * cos(turn);
        shape.min = (wf_point){fmin(shape.min.x, x), fmin(shape.min.y, y), -INFINITY};
        shape.max = (wf_point){fmax(shape.max.x, x), fmax(shape.max.y, y), INFINITY};
    }
    return shape;
}

double wf_test_gap(const wf_barrier *barrier, wf_point at)
{
    const wf_point min = barrier->min, max = barrier->max;
    const double box[] = {min.x, min.y, max.x, min.y, max.x, max.y, min.x, max.y};
    const double *pairs = barrier->corners ? barrier->corners : box;
    const size_t count = barrier->corners ? barrier->corner_count : 4;
    double least = INFINITY;
    bool inside = false;
    for (size_t i = 0, j = count - 1; i < count; j = i++) {
        const double ax = pairs[2 * i] - at.x, ay = pairs[2 * i + 1] - at.y;
        const double dx = pairs[2 * j] - pairs[2 * i], dy = pairs[2 * j + 1] - pairs[2 * i + 1];
        const double share = dx == 0 && dy == 0 ? 0 : -(ax * dx + ay * dy) / (dx * dx + dy * dy);
        const double kept = share < 0 ? 0 : share > 1 ? 1 : share, x = ax + kept * dx, y = ay + kept * dy;
        least = x * x + y * y < least ? x * x + y * y : least;
        inside ^= (ay > 0) != (pairs[2 * j + 1] > at.y) && ax - ay * dx / dy > 0;
    }
    return (inside ? -sqrt(least) : sqrt(least)) - barrier->reach;
}
