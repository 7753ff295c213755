#include "service/net/http/probes.h"

#include <microhttpd.h>
#include <string.h>

#include "service/watch/vitals.h"

wf_http_probe wf_http_probe_at(const char *path)
{
    return strcmp(path, "/healthz") == 0   ? WF_PROBE_HEALTH
           : strcmp(path, "/readyz") == 0  ? WF_PROBE_READINESS
           : strcmp(path, "/metrics") == 0 ? WF_PROBE_METRICS
                                           : WF_PROBE_NONE;
}

void wf_http_probe_answer(wf_http_probe probe, const wf_http_options *options, wf_http_job *job)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    job->status = MHD_HTTP_INTERNAL_SERVER_ERROR;
    if (!out)
        return;
    const char *trouble = probe == WF_PROBE_READINESS ? wf_vitals_why_unready() : NULL;
    if (probe == WF_PROBE_METRICS)
        options->write_metrics(options->context, out);
    else
        (void)fprintf(out, "%s\n", trouble ? trouble : "ok");
    const bool whole = !ferror(out);
    if (fclose(out) != 0 || !whole) {
        free(text);
        return;
    }
    job->reply = (wf_bytes){(uint8_t *)text, size, size};
    job->status = trouble ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_OK;
    job->type = probe == WF_PROBE_METRICS ? "text/plain; version=0.0.4; charset=utf-8" : "text/plain; charset=utf-8";
}
