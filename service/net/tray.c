#include "service/net/tray.h"

#include "service/ops/clock.h"
#include "service/ops/limits.h"

bool wf_tray_begin(wf_tray *tray)
{
    *tray = (wf_tray){.lock = PTHREAD_MUTEX_INITIALIZER};
    return wf_clock_make_condition(&tray->changed);
}

void wf_tray_end(wf_tray *tray)
{
    pthread_cond_destroy(&tray->changed);
    pthread_mutex_destroy(&tray->lock);
}

bool wf_tray_put(wf_tray *tray, wf_letter *letter)
{
    pthread_mutex_lock(&tray->lock);
    const bool room = tray->count < WF_TRAY_ROOM && tray->bytes + letter->size <= WF_MAX_RECEIVED_BYTES;
    if (room) {
        tray->letters[(tray->first + tray->count++) % WF_TRAY_ROOM] = letter;
        tray->bytes += letter->size;
        pthread_cond_signal(&tray->changed);
    }
    pthread_mutex_unlock(&tray->lock);
    return room;
}

bool wf_tray_wait(wf_tray *tray, double seconds, size_t *count)
{
    const struct timespec until = wf_clock_timespec(wf_clock_seconds() + seconds);
    pthread_mutex_lock(&tray->lock);
    for (int late = 0; !tray->count && !tray->stopped && !late;)
        late = pthread_cond_timedwait(&tray->changed, &tray->lock, &until);
    *count = tray->count;
    const bool stopped = tray->stopped;
    pthread_mutex_unlock(&tray->lock);
    return !stopped;
}

wf_letter *wf_tray_take(wf_tray *tray)
{
    pthread_mutex_lock(&tray->lock);
    wf_letter *letter = tray->letters[tray->first];
    tray->first = (tray->first + 1) % WF_TRAY_ROOM;
    tray->count--;
    tray->bytes -= letter->size;
    pthread_mutex_unlock(&tray->lock);
    return letter;
}

void wf_tray_stop(wf_tray *tray)
{
    pthread_mutex_lock(&tray->lock);
    tray->stopped = true;
    pthread_cond_signal(&tray->changed);
    pthread_mutex_unlock(&tray->lock);
}
