#include "tools/wayfare/endpoint.h"

#include <math.h>
#include <string.h>

#include "service/net/client.h"
#include "service/ops/json.h"
#include "service/ops/ops.h"
#include "tools/wayfare/map_file.h"

static const double DEFAULT_TIMEOUT_SECONDS = 30;

struct wf_endpoint {
    wf_world *world; /* with `answerer`, for a file */
    wf_answerer *answerer;
    wf_client *client; /* with `reply`, for a server */
    wf_bytes reply;
    uint32_t timeout_ms;
};

static bool is_url(const char *text)
{
    size_t scheme = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789+");
    return scheme > 0 && strncmp(text + scheme, "://", 3) == 0;
}

static wf_status open_endpoint(const wf_arguments *arguments, bool maps_too, wf_endpoint **endpoint, wf_error *error)
{
    wf_endpoint *made = *endpoint = wf_allocate(wf_endpoint, 1);
    if (!made)
        return wf_fail_memory(error);
    made->timeout_ms = (uint32_t)ceil(1000 * wf_argument_number(arguments, "timeout", DEFAULT_TIMEOUT_SECONDS));
    const char *where = wf_argument_text(arguments, arguments->command->operands[0].name);
    if (is_url(where))
        return wf_client_dial(where, &made->client, error);
    WF_TRY(maps_too && wf_is_map_file(where) ? wf_map_file_open(where, &made->world, error)
                                             : wf_cli_open_world(where, 0, &made->world, error));
    return wf_answerer_create(made->world, &made->answerer, error);
}

wf_status wf_endpoint_open(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error)
{
    return open_endpoint(arguments, false, endpoint, error);
}

wf_status wf_endpoint_open_any(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error)
{
    return open_endpoint(arguments, true, endpoint, error);
}

void wf_endpoint_close(wf_endpoint *endpoint)
{
    if (!endpoint)
        return;
    if (endpoint->answerer)
        wf_answerer_destroy(endpoint->answerer);
    wf_world_close(endpoint->world);
    wf_client_close(endpoint->client);
    wf_array_free(&endpoint->reply);
    free(endpoint);
}

wf_status wf_endpoint_exchange(wf_endpoint *endpoint, const wf_bytes *request, const wf_bytes **reply, wf_error *error)
{
    if (endpoint->answerer) {
        *reply = wf_answer(endpoint->answerer, request->items, request->count);
        return WF_OK;
    }
    *reply = &endpoint->reply;
    return wf_client_call(endpoint->client, request->items, request->count, endpoint->timeout_ms, &endpoint->reply,
                          error);
}

wf_status wf_endpoint_ask(wf_endpoint *endpoint, const json_t *request, json_t **reply, wf_error *error)
{
    wf_bytes packed = {0};
    const wf_bytes *answer = NULL;
    wf_status status = wf_json_to_msgpack(request, &packed, error);
    if (status == WF_OK)
        status = wf_endpoint_exchange(endpoint, &packed, &answer, error);
    wf_array_free(&packed);
    WF_TRY(status);
    return wf_msgpack_to_json(answer->items, answer->count, reply, error);
}
