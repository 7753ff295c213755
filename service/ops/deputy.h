/* Some steps of the library cannot be interrupted. A request with a deadline has them taken on another thread, so that
 * it can be answered in time. An answerer has one deputy, which bounds the work that goes on for nobody. */
#ifndef WF_OPS_DEPUTY_H
#define WF_OPS_DEPUTY_H

#include <pthread.h>
#include <stdatomic.h>

#include "service/ops/call.h"

/* It may outlive its request, so it must own all that it touches but the request's world, which lasts through `work`.
 */
typedef struct wf_chore {
    void (*work)(struct wf_chore *chore);
    void (*discard)(struct wf_chore *chore);
    atomic_bool forsaken;
} wf_chore;

typedef struct wf_deputy {
    pthread_t thread;
    bool hired;           /* the thread has yet to be joined */
    wf_planner *anchor;   /* only to hold the chore's world; it is kept, being slow to make */
    pthread_mutex_t lock; /* guards `chore` */
    pthread_cond_t finished;
    wf_chore *chore; /* in hand */
} wf_deputy;

bool wf_deputy_begin(wf_deputy *deputy);

/* Waits for any chore in hand. */
void wf_deputy_end(wf_deputy *deputy);

/* Has the work done; here and now unless it is `lengthy` and the request has a deadline. After a failure the chore is
 * no longer the caller's: it is discarded, perhaps later and on another thread. */
wf_status wf_call_delegate(wf_call *call, wf_chore *chore, bool lengthy);

#endif
