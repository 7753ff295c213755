#include "service/net/http/response.h"

#include <string.h>

typedef struct text_pair {
    const char *name, *value;
} text_pair;

static const text_pair COMMON_HEADERS[] = {
    {"Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
                                "form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"X-Frame-Options", "DENY"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

static const text_pair TYPE_OF_ENDING[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static bool add_headers(struct MHD_Response *response, const text_pair *headers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (headers[i].value && MHD_add_response_header(response, headers[i].name, headers[i].value) != MHD_YES)
            return false;
    return true;
}

/* Headers with no value are left out. */
static enum MHD_Result send_bytes(struct MHD_Connection *connection, unsigned status, const uint8_t *bytes, size_t size,
                                  const text_pair *headers, size_t count)
{
    struct MHD_Response *response = MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    const bool headed =
        add_headers(response, headers, count) && add_headers(response, COMMON_HEADERS, WF_COUNT_OF(COMMON_HEADERS));
    const enum MHD_Result result = headed ? MHD_queue_response(connection, status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

enum MHD_Result wf_http_send_file(struct MHD_Connection *connection, const wf_http_file *file)
{
    const char *ending = strrchr(file->name, '.');
    text_pair type = {"Content-Type", "application/octet-stream"};
    for (size_t i = 0; ending && i < WF_COUNT_OF(TYPE_OF_ENDING); i++)
        if (strcmp(ending, TYPE_OF_ENDING[i].name) == 0)
            type.value = TYPE_OF_ENDING[i].value;
    return send_bytes(connection, MHD_HTTP_OK, file->bytes, file->size, &type, 1);
}

enum MHD_Result wf_http_send_reply(struct MHD_Connection *connection, const wf_http_job *job, const char *allowed)
{
    const text_pair headers[] = {
        {"Content-Type", job->type ? job->type : "application/json"},
        {"Connection", job->status == MHD_HTTP_SERVICE_UNAVAILABLE ? "close" : NULL},
        {"Content-Encoding", job->gzipped ? "gzip" : NULL},
        {"Allow", allowed},
    };
    return send_bytes(connection, job->status, job->reply.items, job->reply.count, headers, WF_COUNT_OF(headers));
}
