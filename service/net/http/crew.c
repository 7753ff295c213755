#include "service/net/http/crew.h"

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>

#include "core/error.h"
#include "service/net/letter.h"
#include "service/ops/clock.h"

static const double CATCH_UP_SECONDS = 0.5; /* an idle worker would keep a world alive long after it was replaced */

typedef struct crew_member {
    pthread_t thread;
    wf_http_crew *crew;
    wf_answerer *answerer;
    wf_http_job *job; /* in hand */
    wf_lane lane;
} crew_member;

typedef struct job_queue {
    pthread_cond_t changed;
    wf_http_job *first, **end;
} job_queue;

struct wf_http_crew {
    wf_host *host;
    wf_http_hooks hooks;
    pthread_mutex_t lock;            /* guards the queues and `stopped` */
    job_queue queues[WF_LANE_COUNT]; /* no longer than there are connections */
    atomic_bool stopped;             /* also read without the lock, by work in hand */
    uint32_t running;
    crew_member members[];
};

static void refuse_for_stopping(wf_http_job *job)
{
    wf_http_job_refuse(job, MHD_HTTP_SERVICE_UNAVAILABLE, "busy", "the server is stopping");
}

/* Every job begins in the quick lane, whose workers pass on what they find to be long. */
static bool enqueue_job(wf_http_crew *crew, wf_lane lane, wf_http_job *job)
{
    pthread_mutex_lock(&crew->lock);
    const bool taken = !crew->stopped;
    if (taken) {
        job_queue *queue = &crew->queues[lane];
        if (lane == WF_LANE_QUICK)
            crew->hooks.taken(job);
        job->next = NULL;
        *queue->end = job;
        queue->end = &job->next;
        pthread_cond_signal(&queue->changed);
    }
    pthread_mutex_unlock(&crew->lock);
    if (!taken)
        refuse_for_stopping(job);
    return taken;
}

bool wf_http_crew_offer(wf_http_crew *crew, wf_http_job *job)
{
    return enqueue_job(crew, WF_LANE_QUICK, job);
}

size_t wf_http_crew_queued(wf_http_crew *crew)
{
    size_t count = 0;
    pthread_mutex_lock(&crew->lock);
    for (int lane = 0; lane < WF_LANE_COUNT; lane++)
        for (const wf_http_job *job = crew->queues[lane].first; job; job = job->next)
            count++;
    pthread_mutex_unlock(&crew->lock);
    return count;
}

/* NULL if none comes for a while. */
static wf_http_job *await_job(wf_http_crew *crew, job_queue *queue, bool *stopped)
{
    const struct timespec until = wf_clock_timespec(wf_clock_seconds() + CATCH_UP_SECONDS);
    pthread_mutex_lock(&crew->lock);
    for (int late = 0; !queue->first && !crew->stopped && !late;)
        late = pthread_cond_timedwait(&queue->changed, &crew->lock, &until);
    wf_http_job *job = queue->first;
    if (job)
        queue->first = job->next;
    if (!queue->first)
        queue->end = &queue->first;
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
        wf_http_job *job = await_job(crew, &crew->queues[self->lane], &stopped);
        if (!job && stopped)
            return NULL;
        if (!job) {
            wf_answerer_catch_up(self->answerer);
            continue;
        }
        self->job = job;
        if (stopped)
            refuse_for_stopping(job);
        else if (!wf_http_job_answer(job, crew->host, self->answerer, self->lane == WF_LANE_QUICK) &&
                 enqueue_job(crew, WF_LANE_LONG, job))
            continue;
        crew->hooks.done(job);
    }
}

static wf_status add_member(wf_http_crew *crew, wf_lane lane, wf_error *error)
{
    crew_member *added = &crew->members[crew->running];
    added->crew = crew;
    added->lane = lane;
    WF_TRY(wf_answerer_create(crew->host, WF_ROLE_PUBLIC, &added->answerer, error));
    wf_answerer_heed(added->answerer, is_job_abandoned, added);
    if (pthread_create(&added->thread, NULL, do_jobs, added) != 0) {
        wf_answerer_destroy(added->answerer);
        return wf_fail(error, WF_NO_MEMORY, "the system would start only %u threads for HTTP", (unsigned)crew->running);
    }
    crew->running++;
    return WF_OK;
}

static bool begin_queues(job_queue *quick, job_queue *slow)
{
    quick->end = &quick->first;
    slow->end = &slow->first;
    if (!wf_clock_make_condition(&quick->changed))
        return false;
    const bool made = wf_clock_make_condition(&slow->changed);
    if (!made)
        pthread_cond_destroy(&quick->changed);
    return made;
}

wf_status wf_http_crew_start(wf_host *host, uint32_t threads, wf_http_hooks hooks, wf_http_crew **crew, wf_error *error)
{
    *crew = NULL;
    wf_http_crew *made = calloc(1, sizeof *made + (size_t)threads * WF_LANE_COUNT * sizeof *made->members);
    if (made)
        *made = (wf_http_crew){.host = host, .hooks = hooks, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!made || !begin_queues(&made->queues[WF_LANE_QUICK], &made->queues[WF_LANE_LONG])) {
        free(made);
        return wf_fail_memory(error);
    }
    *crew = made;
    for (wf_lane lane = 0; lane < WF_LANE_COUNT; lane++)
        for (uint32_t i = 0; i < threads; i++)
            WF_TRY(add_member(made, lane, error));
    return WF_OK;
}

void wf_http_crew_stop(wf_http_crew *crew)
{
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    crew->stopped = true;
    for (int lane = 0; lane < WF_LANE_COUNT; lane++)
        pthread_cond_broadcast(&crew->queues[lane].changed);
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
    for (int lane = 0; lane < WF_LANE_COUNT; lane++)
        pthread_cond_destroy(&crew->queues[lane].changed);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}
