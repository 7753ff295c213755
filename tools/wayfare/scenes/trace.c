/* A trace has millions of numbers, and printf would take longer over them than the crowd does. */
#include "tools/wayfare/scenes/trace.h"

#include <math.h>

enum { DECIMALS = 5, PARTS = 100000, NUMBER_ROOM = 32, ROW_ROOM = 4 * NUMBER_ROOM };

static char *put_digits(char *at, uint64_t number, int least)
{
    char backwards[NUMBER_ROOM];
    int count = 0;
    for (; number || count < least; number /= 10)
        backwards[count++] = (char)('0' + number % 10);
    while (count)
        *at++ = backwards[--count];
    return at;
}

static char *put_coordinate(char *at, double value)
{
    *at++ = ',';
    if (isnan(value))
        return at;
    if (fabs(value) >= 1e13)
        return at + snprintf(at, NUMBER_ROOM - 1, "%.17g", value);
    const uint64_t parts = (uint64_t)llround(fabs(value) * PARTS);
    if (value < 0 && parts)
        *at++ = '-';
    at = put_digits(at, parts / PARTS, 1);
    *at++ = '.';
    return put_digits(at, parts % PARTS, DECIMALS);
}

void wf_trace_write_frame(FILE *out, const wf_scene_frame *frame)
{
    if (frame->tick == 0)
        fputs("tick,unit,x,y\n", out);
    char rows[1 << 16], *at = rows;
    for (size_t unit = 0; unit < frame->count; unit++) {
        const wf_point *point = &frame->at[unit];
        at = put_digits(at, frame->tick, 1);
        *at++ = ',';
        at = put_digits(at, unit, 1);
        at = put_coordinate(at, point->x);
        at = put_coordinate(at, isnan(point->x) ? NAN : point->y);
        *at++ = '\n';
        if (at > rows + sizeof rows - ROW_ROOM || unit + 1 == frame->count) {
            (void)fwrite(rows, 1, (size_t)(at - rows), out); /* the stream keeps the failure */
            at = rows;
        }
    }
}
