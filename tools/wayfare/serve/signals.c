#include "tools/wayfare/serve/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "service/ops/clock.h"
#include "service/watch/log.h"
#include "tools/wayfare/cli.h"

enum { LONGEST_SLEEP_SECONDS = 60 /* the date may be set meanwhile */ };

static const double TIDYING_SECONDS = 1, GLANCE_AT_END_SECONDS = 0.05;

static atomic_bool tidying_expected, ending;
static wf_ending ending_plan;
static _Atomic double last_moment = INFINITY;

static sigset_t set_of(int one, int other)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, one);
    sigaddset(&set, other);
    return set;
}

/* A reload, a long request or a hang inside nng must not keep the process alive, and nor does a second signal wait.
 * The world file is never left half written. */
static void *watch_for_endings(void *unused)
{
    (void)unused;
    const sigset_t endings = set_of(SIGTERM, SIGINT);
    int signal_number;
    (void)sigwait(&endings, &signal_number);
    if (tidying_expected) {
        last_moment = wf_clock_seconds() + ending_plan.seconds + TIDYING_SECONDS;
        ending_plan.begin(ending_plan.context);
        ending = true;
        (void)kill(getpid(), SIGHUP); /* wakes wf_signals_await */
        const struct timespec glance = wf_clock_timespec(GLANCE_AT_END_SECONDS);
        while (wf_clock_seconds() < last_moment && sigtimedwait(&endings, NULL, &glance) < 0)
            continue;
        wf_log_flush(GLANCE_AT_END_SECONDS);
    }
    _exit(WF_EXIT_OK);
}

wf_status wf_signals_take_over(wf_ending how, wf_error *error)
{
    ending_plan = how;
    sigset_t taken = set_of(SIGTERM, SIGINT);
    sigaddset(&taken, SIGHUP);
    (void)signal(SIGPIPE, SIG_IGN);
    pthread_sigmask(SIG_BLOCK, &taken, NULL);
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch_for_endings, NULL) != 0)
        return wf_fail(error, WF_NO_MEMORY, "the system would not start a thread");
    pthread_detach(watcher);
    return WF_OK;
}

void wf_signals_expect_tidying(void)
{
    tidying_expected = true;
}

void wf_signals_hurry(void)
{
    last_moment = fmin(last_moment, wf_clock_seconds() + 3 * TIDYING_SECONDS);
}

wf_summons wf_signals_await(double date)
{
    const sigset_t hangup = set_of(SIGHUP, SIGHUP);
    for (double left; !ending && (left = date - wf_clock_date()) > 0;) {
        const struct timespec pause = wf_clock_timespec(fmin(left, LONGEST_SLEEP_SECONDS));
        if (sigtimedwait(&hangup, NULL, &pause) == SIGHUP && !ending)
            return WF_SUMMONS_RELOAD;
    }
    return ending ? WF_SUMMONS_END : WF_SUMMONS_TIME;
}
