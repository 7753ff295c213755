#include "core/jobs.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef struct queue {
    const wf_jobs *jobs;
    pthread_mutex_t lock;
    size_t started, ended;
    wf_status status;
} queue;

typedef struct worker {
    queue *queue;
    uint32_t number;
    pthread_t thread;
} worker;

static long core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
#ifdef _WIN32
    return pthread_num_processors_np();
#else
    return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

uint32_t wf_thread_count(uint32_t wanted)
{
    int64_t count = wanted ? (int64_t)wanted : core_count();
    return count < 1 ? 1 : count > WF_MAX_THREADS ? WF_MAX_THREADS : (uint32_t)count;
}

static void tell_progress(const queue *shared)
{
    const wf_jobs *jobs = shared->jobs;
    if (jobs->progress.tell)
        jobs->progress.tell(jobs->progress.context, jobs->stage, shared->ended, jobs->count);
}

static void *work(void *argument)
{
    const worker *self = argument;
    queue *shared = self->queue;
    pthread_mutex_lock(&shared->lock);
    while (shared->status == WF_OK && shared->started < shared->jobs->count) {
        size_t job = shared->started++;
        pthread_mutex_unlock(&shared->lock);
        wf_status status = shared->jobs->run(shared->jobs->context, job, self->number);
        pthread_mutex_lock(&shared->lock);
        if (shared->status == WF_OK)
            shared->status = status;
        shared->ended++;
        tell_progress(shared);
    }
    pthread_mutex_unlock(&shared->lock);
    return NULL;
}

wf_status wf_jobs_run(const wf_jobs *jobs)
{
    if (jobs->count == 0)
        return WF_OK;
    queue shared = {jobs, PTHREAD_MUTEX_INITIALIZER, 0, 0, WF_OK};
    worker workers[WF_MAX_THREADS];
    tell_progress(&shared);
    workers[0] = (worker){.queue = &shared};
    uint32_t running = 1;
    /* A thread that cannot start leaves its share to the others. */
    for (; running < jobs->threads && running < jobs->count && running < WF_MAX_THREADS; running++) {
        workers[running] = (worker){.queue = &shared, .number = running};
        if (pthread_create(&workers[running].thread, NULL, work, &workers[running]) != 0)
            break;
    }
    work(&workers[0]);
    for (uint32_t i = 1; i < running; i++)
        pthread_join(workers[i].thread, NULL);
    pthread_mutex_destroy(&shared.lock);
    return shared.status;
}
