#include "service/net/http/timer.h"

#include <sys/socket.h>

#include "core/error.h"
#include "service/ops/clock.h"

/* While every connection is taken, newcomers wait behind the slow, and probes among them. */
static const double SECONDS_WHEN_FULL = 1;

static void cut_off_the_late(wf_http_timer *timer, double now)
{
    const bool full = timer->connections == WF_HTTP_MAX_CONNECTIONS;
    const double seconds = full ? fmin(timer->seconds, SECONDS_WHEN_FULL) : timer->seconds;
    for (wf_http_timing *each = timer->timings; each < timer->timings + WF_HTTP_MAX_CONNECTIONS; each++) {
        if (each->taken && now - each->since > seconds) {
            each->since = INFINITY;
            timer->cut_off++;
            (void)shutdown(each->socket, SHUT_RDWR);
        }
    }
}

static void *keep_time(void *argument)
{
    wf_http_timer *timer = argument;
    pthread_mutex_lock(&timer->lock);
    while (!timer->stopped) {
        const double now = wf_clock_seconds();
        const struct timespec until = wf_clock_timespec(now + fmin(SECONDS_WHEN_FULL, timer->seconds) / 4);
        cut_off_the_late(timer, now);
        (void)pthread_cond_timedwait(&timer->stirred, &timer->lock, &until);
    }
    pthread_mutex_unlock(&timer->lock);
    return NULL;
}

wf_status wf_http_timer_start(wf_http_timer *timer, double seconds, wf_error *error)
{
    timer->seconds = seconds;
    timer->running = pthread_mutex_init(&timer->lock, NULL) == 0 && wf_clock_make_condition(&timer->stirred) &&
                     pthread_create(&timer->thread, NULL, keep_time, timer) == 0;
    return timer->running ? WF_OK : wf_fail(error, WF_NO_MEMORY, "the system would not start a thread for HTTP");
}

void wf_http_timer_stop(wf_http_timer *timer)
{
    if (!timer->running)
        return;
    pthread_mutex_lock(&timer->lock);
    timer->stopped = true;
    pthread_cond_signal(&timer->stirred);
    pthread_mutex_unlock(&timer->lock);
    pthread_join(timer->thread, NULL);
    pthread_cond_destroy(&timer->stirred);
    pthread_mutex_destroy(&timer->lock);
}

static wf_http_timing *begin_timing(wf_http_timer *timer, struct MHD_Connection *connection)
{
    for (wf_http_timing *each = timer->timings; each < timer->timings + WF_HTTP_MAX_CONNECTIONS; each++) {
        if (!each->taken) {
            each->taken = true;
            each->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
            each->since = wf_clock_seconds();
            timer->connections++;
            return each;
        }
    }
    return NULL;
}

void wf_http_timer_note(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_ConnectionNotificationCode what)
{
    wf_http_timer *timer = context;
    pthread_mutex_lock(&timer->lock);
    if (what == MHD_CONNECTION_NOTIFY_STARTED) {
        *state = begin_timing(timer, connection);
    } else if (*state) {
        ((wf_http_timing *)*state)->taken = false;
        timer->connections--;
    }
    pthread_mutex_unlock(&timer->lock);
}

void wf_http_time_from(struct MHD_Connection *connection, double since)
{
    wf_http_timing *timing = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (timing)
        timing->since = since;
}
