/* Requests that a worker has put aside for another thread, oldest first. */
#ifndef WF_NET_TRAY_H
#define WF_NET_TRAY_H

#include <pthread.h>

#include "service/net/letter.h"

enum { WF_TRAY_ROOM = 4096 };

typedef struct wf_tray {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    wf_letter *letters[WF_TRAY_ROOM];
    size_t first, count, bytes;
    bool stopped;
} wf_tray;

bool wf_tray_begin(wf_tray *tray);
void wf_tray_end(wf_tray *tray);

/* False if it is full. */
bool wf_tray_put(wf_tray *tray, wf_letter *letter);

/* Waits up to this long for it to hold anything, and counts what it does. False once it has been stopped. */
bool wf_tray_wait(wf_tray *tray, double seconds, size_t *count);

/* Only one thread takes from a tray, and no more than it has counted. */
wf_letter *wf_tray_take(wf_tray *tray);

void wf_tray_stop(wf_tray *tray);

#endif
