/* The crowd's arithmetic: whole numbers only, so that every machine gets the same bits. */
#ifndef WF_CROWD_FIXED_H
#define WF_CROWD_FIXED_H

#include <stdbool.h>
#include <stdint.h>

/* Cells, in 65,536ths. Cell (x, y) of the map spans x to x + 1 and y to y + 1, so no position is negative. */
typedef int32_t wf_fixed;
enum { WF_FIXED_BITS = 16, WF_ONE = 1 << WF_FIXED_BITS };

/* Within these no sum of two lengths overflows, nor any product of two in 64 bits. */
enum { WF_CROWD_MAX_SIDE = 16384, WF_CROWD_MAX_RADIUS = 16 * WF_ONE, WF_CROWD_MAX_STEP = 4 * WF_ONE };

typedef struct wf_vector {
    wf_fixed x, y;
} wf_vector;

static inline wf_vector wf_plus(wf_vector a, wf_vector b)
{
    return (wf_vector){a.x + b.x, a.y + b.y};
}

static inline wf_vector wf_minus(wf_vector a, wf_vector b)
{
    return (wf_vector){a.x - b.x, a.y - b.y};
}

/* These two have twice the fractional bits. */
static inline int64_t wf_dot(wf_vector a, wf_vector b)
{
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

static inline int64_t wf_cross(wf_vector a, wf_vector b)
{
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

/* Rounded towards 0, so that it favours no direction. */
static inline wf_vector wf_scaled(wf_vector a, int64_t times, int64_t over)
{
    return (wf_vector){(wf_fixed)(a.x * times / over), (wf_fixed)(a.y * times / over)};
}

/* Rounded down. */
uint32_t wf_square_root(uint64_t square);

static inline wf_fixed wf_length(wf_vector a)
{
    return (wf_fixed)wf_square_root((uint64_t)wf_dot(a, a));
}

/* Of length WF_ONE, that many WF_TURN-ths of a turn from +x towards +y. */
enum { WF_TURN = 1024 };
wf_vector wf_direction(uint32_t angle);

#endif
