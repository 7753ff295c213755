/* Stands between an nng REP socket and the workers. nng's few callback threads only move requests in and replies out,
 * so a slow question stalls nobody else; workers never wait for a client, so a slow client stalls no worker. */
#ifndef WF_NET_INBOX_H
#define WF_NET_INBOX_H

#include <nng/nng.h>

#include "core/array.h"
#include "service/ops/ops.h"

typedef struct wf_inbox wf_inbox;

/* A request that awaits its reply. */
typedef struct wf_letter {
    const uint8_t *bytes;
    size_t size;
    double arrival; /* by wf_clock_seconds */
    wf_delay delay; /* for whoever holds it */
} wf_letter;

wf_status wf_inbox_open(nng_socket socket, wf_inbox **inbox, wf_error *error);

/* Waits for the next request whose client is still there. NULL once the inbox has been stopped. */
wf_letter *wf_inbox_take(wf_inbox *inbox);

/* Copies the reply and ends the letter's life. */
void wf_inbox_reply(wf_inbox *inbox, wf_letter *letter, const wf_bytes *reply);

/* Makes it the next to be taken. */
void wf_inbox_put_back(wf_inbox *inbox, wf_letter *letter);

void wf_inbox_stop(wf_inbox *inbox);

/* After its workers have ended, and before its socket is closed. NULL is ignored. */
void wf_inbox_close(wf_inbox *inbox);

#endif
