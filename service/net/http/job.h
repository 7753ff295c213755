/* One JSON request, and the reply that is made of it. */
#ifndef WF_HTTP_JOB_H
#define WF_HTTP_JOB_H

#include "service/ops/ops.h"

typedef struct wf_http_job {
    wf_bytes request;
    double arrival; /* by wf_clock_seconds */
    bool takes_gzip;
    int socket;       /* its connection's, which stays open until the job is done */
    double next_look; /* at that */
    bool client_gone;

    unsigned status;  /* HTTP's; 0 until there is a reply */
    wf_bytes reply;   /* empty if memory ran out */
    const char *type; /* NULL for JSON */
    bool gzipped;

    struct wf_http_job *next; /* in a queue */
} wf_http_job;

/* Blocks for as long as the operation takes, or waits for its revision. If `only_quick`, it leaves a job that looks
 * long untouched, and gives false. */
bool wf_http_job_answer(wf_http_job *job, wf_host *host, wf_answerer *answerer, bool only_quick);

/* Whether the client of a long job has closed its connection. Cheap enough to ask often. */
bool wf_http_job_is_forsaken(wf_http_job *job);

/* Gives it a failed reply, of the form that operations give. */
void wf_http_job_refuse(wf_http_job *job, unsigned status, const char *code, const char *message);

#endif
