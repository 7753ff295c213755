/* /healthz, /readyz and /metrics, which need no worker. */
#ifndef WF_HTTP_PROBES_H
#define WF_HTTP_PROBES_H

#include "service/net/http/http.h"
#include "service/net/http/job.h"

typedef enum wf_http_probe { WF_PROBE_NONE, WF_PROBE_HEALTH, WF_PROBE_READINESS, WF_PROBE_METRICS } wf_http_probe;

wf_http_probe wf_http_probe_at(const char *path);

/* Gives the job its reply. */
void wf_http_probe_answer(wf_http_probe probe, const wf_http_options *options, wf_http_job *job);

#endif
