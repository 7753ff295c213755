#include "service/ops/deputy.h"

#include "service/ops/clock.h"

static const double GLANCE_SECONDS = 0.002;

bool wf_deputy_begin(wf_deputy *deputy)
{
    *deputy = (wf_deputy){.lock = PTHREAD_MUTEX_INITIALIZER};
    return wf_clock_make_condition(&deputy->finished);
}

static void dismiss_deputy(wf_deputy *deputy)
{
    if (deputy->hired)
        pthread_join(deputy->thread, NULL);
    deputy->hired = false;
}

void wf_deputy_end(wf_deputy *deputy)
{
    dismiss_deputy(deputy);
    wf_planner_destroy(deputy->anchor);
    pthread_cond_destroy(&deputy->finished);
    pthread_mutex_destroy(&deputy->lock);
}

static void *do_chore(void *argument)
{
    wf_deputy *deputy = argument;
    wf_chore *chore = deputy->chore;
    chore->work(chore);
    (void)wf_planner_set_world(deputy->anchor, NULL, NULL);
    pthread_mutex_lock(&deputy->lock);
    const bool forsaken = chore->forsaken;
    deputy->chore = NULL;
    pthread_cond_signal(&deputy->finished);
    pthread_mutex_unlock(&deputy->lock);
    if (forsaken)
        chore->discard(chore);
    return NULL;
}

/* On failure, the chore in hand is forsaken. */
static wf_status await_deputy(wf_call *call, wf_deputy *deputy)
{
    wf_status status = WF_OK;
    pthread_mutex_lock(&deputy->lock);
    while (deputy->chore && (status = wf_call_check_deadline(call)) == WF_OK) {
        const struct timespec until = wf_clock_timespec(wf_clock_seconds() + GLANCE_SECONDS);
        (void)pthread_cond_timedwait(&deputy->finished, &deputy->lock, &until);
    }
    if (deputy->chore)
        deputy->chore->forsaken = true;
    pthread_mutex_unlock(&deputy->lock);
    if (status == WF_OK)
        dismiss_deputy(deputy);
    return status;
}

wf_status wf_call_delegate(wf_call *call, wf_chore *chore, bool lengthy)
{
    wf_deputy *deputy = call->message->deputy;
    if (lengthy && wf_call_has_deadline(call)) {
        wf_status status = await_deputy(call, deputy);
        if (status == WF_OK)
            status = deputy->anchor ? wf_planner_set_world(deputy->anchor, call->world, call->error)
                                    : wf_planner_create(call->world, &deputy->anchor, call->error);
        if (status != WF_OK) {
            chore->discard(chore);
            return status;
        }
        deputy->chore = chore;
        deputy->hired = pthread_create(&deputy->thread, NULL, do_chore, deputy) == 0;
        if (deputy->hired)
            return await_deputy(call, deputy);
        deputy->chore = NULL; /* a late answer is better than none */
        (void)wf_planner_set_world(deputy->anchor, NULL, NULL);
    }
    chore->work(chore);
    return WF_OK;
}
