#include "service/net/http/exchange.h"

#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "service/net/http/guard.h"
#include "service/net/http/limits.h"
#include "service/net/http/probes.h"
#include "service/net/http/response.h"
#include "service/ops/clock.h"
#include "service/watch/vitals.h"

enum { STATUS_TOO_LARGE = 413 }; /* whose name differs between versions of the library */

typedef struct http_exchange {
    wf_http_job job; /* first, so that a job leads back to its exchange */
    wf_http_site *site;
    struct MHD_Connection *connection;
    const wf_http_file *file; /* that was asked for, if not an operation */
    const char *allowed;      /* the methods, if another was used */
    size_t received;
    bool in_hand;       /* it counts among the site's */
    atomic_size_t held; /* its share of the site's. Counting it also hands a finished job back between threads. */
} http_exchange;

static void count_held(http_exchange *self)
{
    const size_t now = self->job.request.count + self->job.reply.count;
    self->site->held_bytes += now - atomic_exchange(&self->held, now);
}

static void pause_connection(wf_http_job *job)
{
    wf_http_time_from(((http_exchange *)job)->connection, INFINITY);
    MHD_suspend_connection(((http_exchange *)job)->connection);
}

static void resume_connection(wf_http_job *job)
{
    http_exchange *self = (http_exchange *)job;
    struct MHD_Connection *connection = self->connection;
    wf_array_free(&job->request);
    count_held(self);
    MHD_resume_connection(connection);
}

const wf_http_hooks wf_http_exchange_hooks = {pause_connection, resume_connection};

static const char *header_of(const http_exchange *self, const char *name)
{
    return MHD_lookup_connection_value(self->connection, MHD_HEADER_KIND, name);
}

static uint64_t announced_size(const http_exchange *self)
{
    const char *length = header_of(self, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

static void refuse_method(http_exchange *self, const char *allowed, const char *message)
{
    self->allowed = allowed;
    wf_http_job_refuse(&self->job, MHD_HTTP_METHOD_NOT_ALLOWED, "bad_request", message);
}

static void refuse_size(http_exchange *self)
{
    wf_error why;
    wf_error_set(&why, "a request over HTTP may take at most %d bytes", WF_HTTP_MAX_BODY_BYTES);
    wf_http_job_refuse(&self->job, STATUS_TOO_LARGE, "too_large", why.message);
}

static void refuse_as_busy(http_exchange *self, const char *why)
{
    self->site->refused++;
    wf_http_job_refuse(&self->job, MHD_HTTP_SERVICE_UNAVAILABLE, "busy", why);
}

static void route_to_operation(http_exchange *self, const char *method)
{
    self->job.takes_gzip = wf_http_takes_gzip(header_of(self, "Accept-Encoding"));
    if (strcmp(method, "POST") != 0)
        refuse_method(self, "POST", "/api takes a POST whose body is one JSON request, such as {\"op\": \"info\"}");
    else if (!wf_http_is_json(header_of(self, "Content-Type")) || header_of(self, "Content-Encoding"))
        wf_http_job_refuse(&self->job, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "bad_request",
                           "send the request uncompressed, with the header Content-Type: application/json");
    else if (announced_size(self) > WF_HTTP_MAX_BODY_BYTES)
        refuse_size(self);
}

static void route_to_file(http_exchange *self, const char *path, bool reads)
{
    const char *name = strcmp(path, "/") == 0 ? "index.html" : path + (path[0] == '/');
    const wf_http_file *file = self->site->options.files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name) {
        wf_error why;
        wf_error_set(&why, "there is nothing at %s; the viewer is at / and operations at /api", wf_quote(path).text);
        wf_http_job_refuse(&self->job, MHD_HTTP_NOT_FOUND, "bad_request", why.message);
    } else if (!reads) {
        refuse_method(self, "GET, HEAD", "this is a file of the viewer; operations are at /api");
    } else {
        self->file = file;
    }
}

static void route_by_head(http_exchange *self, const char *path, const char *method)
{
    const wf_http_probe probe = wf_http_probe_at(path);
    wf_http_caller caller = {header_of(self, "Host"),
                             header_of(self, "Origin"),
                             header_of(self, "Sec-Fetch-Site"),
                             header_of(self, "Sec-Fetch-Dest"),
                             strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0,
                             false};
    /* Probes use names that nobody has told the server. Only the metrics hold anything to keep from a page. */
    caller.by_any_name = probe == WF_PROBE_METRICS
                             ? !wf_http_may_be_browser(&caller, header_of(self, "User-Agent"),
                                                       header_of(self, "Accept-Language"), header_of(self, "Referer"))
                             : probe != WF_PROBE_NONE;
    wf_error why;
    if (wf_http_admit(&caller, self->site->port.host, self->site->options.names, &why) != WF_OK)
        wf_http_job_refuse(&self->job, MHD_HTTP_FORBIDDEN, "forbidden", why.message);
    else if (strcmp(path, "/api") == 0)
        route_to_operation(self, method);
    else if (probe && !caller.reads)
        refuse_method(self, "GET, HEAD", "probes and metrics are only read");
    else if (probe)
        wf_http_probe_answer(probe, &self->site->options, &self->job);
    else
        route_to_file(self, path, caller.reads);
}

/* A refused body is read and dropped, up to a point, since a client that is cut off in mid-send never learns why. */
static bool take_body(http_exchange *self, const char *bytes, size_t size)
{
    wf_http_job *job = &self->job;
    self->received += size;
    if (job->status || self->file)
        return self->received <= WF_MAX_RECEIVED_BYTES;
    if (self->received > WF_HTTP_MAX_BODY_BYTES)
        refuse_size(self);
    else if (self->site->held_bytes > WF_HTTP_MAX_HELD_BYTES)
        refuse_as_busy(self, "the server holds too many requests and unread replies; try again");
    else if (!wf_bytes_append(&job->request, bytes, size))
        return false;
    if (job->status)
        wf_array_free(&job->request);
    count_held(self);
    return true;
}

/* It is counted before the phase is read, so that a drain either waits for it or has it refused. */
static void take_in_hand(http_exchange *self)
{
    self->in_hand = true;
    if (++self->site->in_hand > WF_HTTP_MAX_IN_HAND)
        refuse_as_busy(self, "too many requests wait for a worker; try again");
    else if (wf_vitals.phase == WF_PHASE_DRAINING)
        refuse_as_busy(self, "the server is stopping");
    else if (!self->site->crewed)
        refuse_as_busy(self, "the server is not ready yet; try again");
}

static enum MHD_Result respond(http_exchange *self)
{
    (void)atomic_load(&self->held);
    wf_http_time_from(self->connection, wf_clock_seconds());
    if (self->file)
        return wf_http_send_file(self->connection, self->file);
    if (!self->job.status)
        take_in_hand(self);
    if (!self->job.status) {
        self->job.arrival = wf_clock_seconds();
        self->job.socket = MHD_get_connection_info(self->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        if (wf_http_crew_offer(self->site->crew, &self->job))
            return MHD_YES; /* the library calls again once the connection is resumed */
    }
    return wf_http_send_reply(self->connection, &self->job, self->allowed);
}

enum MHD_Result wf_http_exchange_step(void *context, struct MHD_Connection *connection, const char *path,
                                      const char *method, const char *version, const char *upload, size_t *upload_size,
                                      void **state)
{
    (void)version;
    http_exchange *self = *state;
    if (self && *upload_size) {
        const bool taken = take_body(self, upload, *upload_size);
        *upload_size = 0;
        return taken ? MHD_YES : MHD_NO;
    }
    if (self)
        return respond(self);
    *state = self = calloc(1, sizeof *self);
    if (!self)
        return MHD_NO;
    self->site = context;
    self->connection = connection;
    route_by_head(self, path, method);
    /* A response at this point spares the body, but ends the connection. */
    const bool at_once =
        self->job.status && (header_of(self, "Expect") || announced_size(self) > WF_MAX_RECEIVED_BYTES);
    return at_once ? respond(self) : MHD_YES;
}

void wf_http_exchange_end(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode why)
{
    (void)why;
    wf_http_time_from(connection, wf_clock_seconds());
    wf_http_site *site = context;
    http_exchange *self = *state;
    if (!self)
        return;
    site->held_bytes -= self->held;
    site->in_hand -= self->in_hand;
    wf_array_free(&self->job.request);
    wf_array_free(&self->job.reply);
    free(self);
    *state = NULL;
}
