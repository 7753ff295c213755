#include "tools/wayfare/serve/systemd.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "service/ops/clock.h"
#include "service/watch/log.h"

static struct {
    pthread_mutex_t lock; /* guards `check` */
    void (*check)(void *context);
    void *context;
    struct timespec pause;
} watchdog = {.lock = PTHREAD_MUTEX_INITIALIZER};

void wf_systemd_notify(const char *state)
{
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const size_t length = path ? strlen(path) : 0;
    if (length == 0 || length >= sizeof address.sun_path)
        return;
    memcpy(address.sun_path, path, length);
    if (path[0] == '@') /* an abstract socket */
        address.sun_path[0] = '\0';
    const int link = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length);
    const struct timeval patience = {1, 0};
    if (link < 0 || setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        sendto(link, state, strlen(state), MSG_NOSIGNAL, (struct sockaddr *)&address, size) < 0)
        wf_log(WF_LOG_WARNING, "systemd", NULL, "cannot tell systemd %s: %s", state, strerror(errno));
    if (link >= 0)
        (void)close(link);
}

static void *feed_watchdog(void *unused)
{
    for (;;) {
        pthread_mutex_lock(&watchdog.lock);
        if (watchdog.check)
            watchdog.check(watchdog.context);
        pthread_mutex_unlock(&watchdog.lock);
        wf_systemd_notify("WATCHDOG=1");
        (void)nanosleep(&watchdog.pause, NULL);
    }
    return unused;
}

void wf_systemd_start_watchdog(void (*check)(void *context), void *context)
{
    const char *period = getenv("WATCHDOG_USEC"), *owner = getenv("WATCHDOG_PID");
    const double seconds = period ? (double)strtoull(period, NULL, 10) / 1e6 : 0;
    if (seconds <= 0 || (owner && strtol(owner, NULL, 10) != getpid()))
        return;
    watchdog.check = check;
    watchdog.context = context;
    watchdog.pause = wf_clock_timespec(seconds / 3);
    pthread_t thread;
    if (pthread_create(&thread, NULL, feed_watchdog, NULL) == 0)
        pthread_detach(thread);
    else
        wf_log(WF_LOG_ERROR, "systemd", NULL, "the system would not start a thread for the watchdog");
}

void wf_systemd_stop_watchdog(void)
{
    pthread_mutex_lock(&watchdog.lock);
    watchdog.check = NULL;
    pthread_mutex_unlock(&watchdog.lock);
}
