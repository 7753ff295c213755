/* Time for deadlines and lifetimes. */
#ifndef WF_OPS_CLOCK_H
#define WF_OPS_CLOCK_H

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <time.h>

/* On a clock that never goes back. */
static inline double wf_clock_seconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* In seconds since 1970. */
static inline double wf_clock_date(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline struct timespec wf_clock_timespec(double seconds)
{
    return (struct timespec){(time_t)seconds, (long)((seconds - floor(seconds)) * 1e9)};
}

/* One whose timed waits go by wf_clock_seconds. */
static inline bool wf_clock_make_condition(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return false;
    const bool made =
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 && pthread_cond_init(condition, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    return made;
}

#endif
