/* The threads that run operations for HTTP, and the queues before them. As on the sockets, long work has a lane of its
 * own. */
#ifndef WF_HTTP_CREW_H
#define WF_HTTP_CREW_H

#include "service/net/http/job.h"

typedef struct wf_http_crew wf_http_crew;

/* Both are called once for each job that is taken: `taken` before wf_http_crew_offer returns, and `done` later, on any
 * thread, once the job has a reply. */
typedef struct wf_http_hooks {
    void (*taken)(wf_http_job *job);
    void (*done)(wf_http_job *job);
} wf_http_hooks;

/* Each lane gets `threads`. On failure `*crew` must still be stopped and freed. */
wf_status wf_http_crew_start(wf_host *host, uint32_t threads, wf_http_hooks hooks, wf_http_crew **crew,
                             wf_error *error);

/* Never waits. False if the job was not taken, but given a refusal. */
bool wf_http_crew_offer(wf_http_crew *crew, wf_http_job *job);

size_t wf_http_crew_queued(wf_http_crew *crew);

/* Returns once every job that was taken is done. Those not yet begun are refused. Both ignore NULL. */
void wf_http_crew_stop(wf_http_crew *crew);
void wf_http_crew_free(wf_http_crew *crew);

#endif
