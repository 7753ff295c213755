/* Spreads independent jobs over threads. The only code below data/ that touches the operating system. */
#ifndef WF_CORE_JOBS_H
#define WF_CORE_JOBS_H

#include "wayfare.h"

enum { WF_MAX_THREADS = 256 };

/* `wanted`, or the cores that this process may use where it is 0; from 1 to WF_MAX_THREADS. */
uint32_t wf_thread_count(uint32_t wanted);

/* `worker` is below the thread count, and no two jobs that run at once share one. */
typedef wf_status wf_job_fn(void *context, size_t job, uint32_t worker);

/* Where progress is told. A zeroed one tells nobody. */
typedef struct wf_progress {
    wf_progress_fn *tell;
    void *context;
} wf_progress;

typedef struct wf_jobs {
    wf_job_fn *run;
    void *context;
    size_t count;
    uint32_t threads;     /* 0 and 1 both mean the calling thread alone */
    wf_progress progress; /* told, under the name `stage`, as jobs end */
    const char *stage;
} wf_jobs;

/* Starts the jobs in order and waits for them. After a failure no more start, and its status is returned. */
wf_status wf_jobs_run(const wf_jobs *jobs);

#endif
