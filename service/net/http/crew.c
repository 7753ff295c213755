#include "service/net/http/crew.h"

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>

#include "core/error.h"
#include "service/ops/clock.h"

static const double CATCH_UP_SECONDS = 0.5; /* an idle worker would keep a world alive long after it was replaced */

typedef struct crew_member {
    pthread_t thread;
    wf_http_crew *crew;
    wf_answerer *answerer;
    wf_http_job *job; /* in hand */
} crew_member;

struct wf_http_crew {
    wf_host *host;
    wf_http_hooks hooks;
    pthread_mutex_t lock; /* guards the queue and `stopped` */
    pthread_cond_t changed;
    wf_http_job *queue, **queue_end; /* no longer than there are connections */
    atomic_bool stopped;             /* also read without the lock, by work in hand */
    uint32_t running;
    crew_member members[];
};

static void refuse_for_stopping(wf_http_job *job)
{
    wf_http_job_refuse(job, MHD_HTTP_SERVICE_UNAVAILABLE, "busy", "the server is stopping");
}

bool wf_http_crew_offer(wf_http_crew *crew, wf_http_job *job)
{
    pthread_mutex_lock(&crew->lock);
    const bool taken = !crew->stopped;
    if (taken) {
        crew->hooks.taken(job);
        job->next = NULL;
        *crew->queue_end = job;
        crew->queue_end = &job->next;
        pthread_cond_signal(&crew->changed);
    }
    pthread_mutex_unlock(&crew->lock);
    if (!taken)
        refuse_for_stopping(job);
    return taken;
}

size_t wf_http_crew_queued(wf_http_crew *crew)
{
    size_t count = 0;
    pthread_mutex_lock(&crew->lock);
    for (const wf_http_job *job = crew->queue; job; job = job->next)
        count++;
    pthread_mutex_unlock(&crew->lock);
    return count;
}

/* NULL if none comes for a while. */
static wf_http_job *await_job(wf_http_crew *crew, bool *stopped)
{
    const struct timespec until = wf_clock_timespec(wf_clock_seconds() + CATCH_UP_SECONDS);
    pthread_mutex_lock(&crew->lock);
    for (int late = 0; !crew->queue && !crew->stopped && !late;)
        late = pthread_cond_timedwait(&crew->changed, &crew->lock, &until);
    wf_http_job *job = crew->queue;
    if (job)
        crew->queue = job->next;
    if (!crew->queue)
        crew->queue_end = &crew->queue;
    *stopped = crew->stopped;
    pthread_mutex_unlock(&crew->lock);
    return job;
}

static bool is_job_abandoned(void *context)
{
    const crew_member *self = context;
    return self->crew->stopped || wf_http_job_is_forsaken(self->job);
}

static void *do_jobs(void *argument)
{
    crew_member *self = argument;
    wf_http_crew *crew = self->crew;
    for (;;) {
        bool stopped;
        wf_http_job *job = await_job(crew, &stopped);
        if (!job && stopped)
            return NULL;
        if (!job) {
            wf_answerer_catch_up(self->answerer);
            continue;
        }
        self->job = job;
        if (stopped)
            refuse_for_stopping(job);
        else
            wf_http_job_answer(job, crew->host, self->answerer);
        crew->hooks.done(job);
    }
}

static wf_status add_member(wf_http_crew *crew, wf_error *error)
{
    crew_member *added = &crew->members[crew->running];
    added->crew = crew;
    WF_TRY(wf_answerer_create(crew->host, WF_ROLE_PUBLIC, &added->answerer, error));
    wf_answerer_heed(added->answerer, is_job_abandoned, added);
    if (pthread_create(&added->thread, NULL, do_jobs, added) != 0) {
        wf_answerer_destroy(added->answerer);
        return wf_fail(error, WF_NO_MEMORY, "the system would start only %u threads for HTTP", (unsigned)crew->running);
    }
    crew->running++;
    return WF_OK;
}

wf_status wf_http_crew_start(wf_host *host, uint32_t threads, wf_http_hooks hooks, wf_http_crew **crew, wf_error *error)
{
    *crew = NULL;
    wf_http_crew *made = calloc(1, sizeof *made + threads * sizeof *made->members);
    if (made)
        *made =
            (wf_http_crew){.host = host, .hooks = hooks, .lock = PTHREAD_MUTEX_INITIALIZER, .queue_end = &made->queue};
    if (!made || !wf_clock_make_condition(&made->changed)) {
        free(made);
        return wf_fail_memory(error);
    }
    *crew = made;
    while (made->running < threads)
        WF_TRY(add_member(made, error));
    return WF_OK;
}

void wf_http_crew_stop(wf_http_crew *crew)
{
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->stopped = true;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    for (uint32_t i = 0; i < crew->running; i++) {
        pthread_join(crew->members[i].thread, NULL);
        wf_answerer_destroy(crew->members[i].answerer);
    }
}

void wf_http_crew_free(wf_http_crew *crew)
{
    if (!crew)
        return;
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}
