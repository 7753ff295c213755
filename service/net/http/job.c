#include "service/net/http/job.h"

#include <errno.h>
#include <microhttpd.h>
#include <sys/socket.h>
#include <zlib.h>

#include "core/error.h"
#include "service/net/http/limits.h"
#include "service/ops/clock.h"
#include "service/ops/heft.h"
#include "service/ops/json.h"

enum { GZIP_WINDOW = 16 + MAX_WBITS, GZIP_MEMORY_LEVEL = 8 };

/* A client that has only finished sending looks like one that has gone, so short jobs are always answered. */
static const double FIRST_LOOK_SECONDS = 1, LOOK_SECONDS = 0.01;

/* JSON text is followed by a NUL, so there is room. */
static void end_line(wf_bytes *text)
{
    text->items[text->count++] = '\n';
}

void wf_http_job_refuse(wf_http_job *job, unsigned status, const char *code, const char *message)
{
    json_t *reply = json_pack("{sbs{ssso}}", "ok", 0, "error", "code", code, "message", json_string_nocheck(message));
    job->status = status;
    if (reply && wf_json_to_text(reply, &job->reply, NULL) == WF_OK)
        end_line(&job->reply);
    else
        job->reply.count = 0;
    json_decref(reply);
}

bool wf_http_job_is_forsaken(wf_http_job *job)
{
    const double now = wf_clock_seconds();
    if (!job->client_gone && now >= job->arrival + FIRST_LOOK_SECONDS && now >= job->next_look) {
        char next;
        const ssize_t got = recv(job->socket, &next, 1, MSG_PEEK | MSG_DONTWAIT);
        job->client_gone = got == 0 || (got < 0 && errno == ECONNRESET);
        job->next_look = now + LOOK_SECONDS;
    }
    return job->client_gone;
}

/* Leaves the reply as it is if that fails, or gains nothing. */
static void compress_reply(wf_http_job *job)
{
    const size_t size = job->reply.count;
    z_stream stream = {.next_in = job->reply.items, .avail_in = (uInt)size, .avail_out = (uInt)size};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return;
    uint8_t *packed = stream.next_out = malloc(size);
    job->gzipped = packed && deflate(&stream, Z_FINISH) == Z_STREAM_END;
    if (job->gzipped) {
        free(job->reply.items);
        job->reply = (wf_bytes){packed, stream.total_out, size};
    } else {
        free(packed);
    }
    (void)deflateEnd(&stream);
}

static const wf_bytes *answer_when_due(wf_host *host, wf_answerer *answerer, const wf_bytes *request, double arrival)
{
    wf_delay delay = {0};
    const wf_bytes *reply;
    while (!(reply = wf_answer_since(answerer, request->items, request->count, arrival, &delay)) && !delay.lengthy)
        wf_host_await(host, delay.revision, fmax(0, fmin(delay.until - wf_clock_seconds(), 0.01)));
    return reply ? reply : wf_answer_since(answerer, request->items, request->count, arrival, NULL);
}

bool wf_http_job_answer(wf_http_job *job, wf_host *host, wf_answerer *answerer, bool only_quick)
{
    if (only_quick && job->request.count > WF_MOST_QUICK_BYTES)
        return false;
    wf_error error;
    wf_bytes packed = {0};
    const char *text = job->request.count ? (const char *)job->request.items : "";
    wf_status status = wf_json_text_to_msgpack(text, job->request.count, &packed, &error);
    const bool malformed = status == WF_BAD_REQUEST;
    if (status == WF_OK && only_quick && wf_looks_lengthy(packed.items, packed.count)) {
        wf_array_free(&packed);
        return false;
    }
    if (status == WF_OK) {
        const wf_bytes *reply = answer_when_due(host, answerer, &packed, job->arrival);
        status = wf_msgpack_to_json_text(reply->items, reply->count, &job->reply, &error);
        wf_answerer_rest(answerer);
    }
    wf_array_free(&packed);
    if (status != WF_OK) {
        wf_http_job_refuse(job, malformed ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_INTERNAL_SERVER_ERROR,
                           malformed ? "bad_request" : "internal", error.message);
        return true;
    }
    job->status = MHD_HTTP_OK;
    end_line(&job->reply);
    if (job->takes_gzip && job->reply.count >= WF_HTTP_LEAST_GZIP_BYTES)
        compress_reply(job);
    return true;
}
