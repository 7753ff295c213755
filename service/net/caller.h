/* One client's connection. nng's threads only move bytes, so a slow question stalls nobody else; workers never wait for
 * a client, so a slow client stalls no worker.
 *
 * It speaks REP over one of nng's byte streams. nng's own REP socket allocates whatever length a message claims, hides
 * a message that has stalled, calls a reply sent while it still holds it, and spends three system calls on every
 * refusal. Here one read brings all the requests that have come, and one write takes all the replies that are ready. */
#ifndef WF_NET_CALLER_H
#define WF_NET_CALLER_H

#include <nng/nng.h>

#include "service/net/inbox.h"

typedef struct wf_caller wf_caller;

typedef enum wf_transport { WF_OVER_TCP, WF_OVER_IPC, WF_OVER_TLS } wf_transport;

/* Takes over the stream, also when it gives NULL for lack of memory. `on_end` is called from any thread when the caller
 * may have become ready to free. */
wf_caller *wf_caller_open(nng_stream *stream, wf_transport transport, wf_inbox *inbox, void (*on_end)(void *),
                          void *context);

void wf_caller_hang_up(wf_caller *caller);

/* Hangs up, and says so, if the client has stalled, or if memory is `crowded` and it is slow to let go of its part. */
bool wf_caller_drop_if_stalled(wf_caller *caller, double now, bool crowded);

/* Frees it, and says so, if it has ended and nobody holds a letter of its. Not for nng's threads. */
bool wf_caller_free_if_ended(wf_caller *caller);

/* Becomes true when the letter's client has gone. */
const atomic_bool *wf_letter_abandoned(const wf_letter *letter);

/* These end the letters' lives. */
void wf_letter_reply(wf_letter *letter, const wf_bytes *reply);
void wf_letters_refuse(wf_letter *chain);
void wf_letter_discard(wf_letter *letter);

#endif
