/* Time for deadlines. */
#ifndef WF_OPS_CLOCK_H
#define WF_OPS_CLOCK_H

#include <time.h>

/* On a clock that never goes back. */
static inline double wf_clock_seconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
