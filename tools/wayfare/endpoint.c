#include "tools/wayfare/endpoint.h"

#include <string.h>

#include "clients/c/exchange.h"
#include "service/ops/json.h"
#include "service/ops/ops.h"
#include "tools/wayfare/map_file.h"
#include "tools/wayfare/served.h"

static const double DEFAULT_TIMEOUT_SECONDS = 30;

struct wf_endpoint {
    wf_host *host; /* with `reporter` and `answerer`, for a file */
    wf_reporter reporter;
    wf_answerer *answerer;
    wf_client *client; /* with `reply`, for a server */
    wf_bytes reply;
};

bool wf_is_url(const char *text)
{
    size_t scheme = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789+");
    return scheme > 0 && strncmp(text + scheme, "://", 3) == 0;
}

typedef enum purpose { TO_ASK, TO_ASK_ANY, TO_ASK_SOURCE, TO_EDIT } purpose;

static wf_status open_file(wf_endpoint *endpoint, const char *file, purpose why, wf_error *error)
{
    if (why == TO_ASK_ANY && wf_is_map_file(file)) {
        wf_world *world;
        WF_TRY(wf_map_file_open(file, &world, error));
        return wf_host_adopt(world, &endpoint->host, error);
    }
    if (why == TO_ASK_SOURCE && wf_is_source_folder(file)) {
        wf_world *world;
        WF_TRY(wf_source_folder_open(file, &world, error));
        return wf_host_adopt(world, &endpoint->host, error);
    }
    if (why == TO_EDIT && wf_is_marked_served(file))
        return wf_fail(error, WF_CONFLICT,
                       "%s is being served by a server that takes no edits; stop it, or start it with --admin and give "
                       "that address in place of the file",
                       file);
    const wf_status status = wf_cli_open_host(file, why == TO_EDIT ? WF_HOST_EDITOR : WF_HOST_READER, 0, true,
                                              &endpoint->reporter, &endpoint->host, error);
    if (status == WF_CONFLICT)
        return wf_fail(error, status,
                       "%s is being served or edited; give its server's --admin address in place of the file", file);
    return status;
}

/* A socket's path may hold a comma, so only one that is followed by a URL parts two. */
wf_status wf_url_list_split(const char *joined, wf_url_list *list, wf_error *error)
{
    *list = (wf_url_list){.text = strdup(joined)};
    bool listed = list->text && wf_array_push(&list->urls, list->text);
    for (char *comma = list->text; listed && (comma = strchr(comma, ',')); comma++) {
        if (wf_is_url(comma + 1)) {
            *comma = '\0';
            listed = wf_array_push(&list->urls, comma + 1);
        }
    }
    return listed ? WF_OK : wf_fail_memory(error);
}

void wf_url_list_free(wf_url_list *list)
{
    free((void *)list->urls.items);
    free(list->text);
}

static wf_status open_servers(wf_endpoint *endpoint, const char *list, const wf_arguments *arguments, wf_error *error)
{
    wf_client_options options = WF_CLIENT_OPTIONS_INIT;
    options.timeout = wf_argument_number(arguments, "timeout", DEFAULT_TIMEOUT_SECONDS);
    options.fail_fast = true;
    wf_url_list servers;
    wf_status status = wf_url_list_split(list, &servers, error);
    if (status == WF_OK)
        status = wf_cli_find_credentials(arguments, servers.urls.items, servers.urls.count, &options, error);
    if (status == WF_OK)
        status = wf_client_open(servers.urls.items, servers.urls.count, &options, &endpoint->client, error);
    wf_url_list_free(&servers);
    return status;
}

static wf_status open_endpoint(const wf_arguments *arguments, purpose why, wf_endpoint **endpoint, wf_error *error)
{
    wf_endpoint *made = *endpoint = wf_allocate(wf_endpoint, 1);
    if (!made)
        return wf_fail_memory(error);
    const char *where = wf_argument_text(arguments, arguments->command->operands[0].name);
    if (wf_is_url(where))
        return open_servers(made, where, arguments, error);
    WF_TRY(open_file(made, where, why, error));
    return wf_answerer_create(made->host, why == TO_EDIT ? WF_ROLE_ADMIN : WF_ROLE_READER, &made->answerer, error);
}

wf_status wf_endpoint_open(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error)
{
    return open_endpoint(arguments, TO_ASK, endpoint, error);
}

wf_status wf_endpoint_open_any(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error)
{
    return open_endpoint(arguments, TO_ASK_ANY, endpoint, error);
}

wf_status wf_endpoint_open_source(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error)
{
    return open_endpoint(arguments, TO_ASK_SOURCE, endpoint, error);
}

wf_status wf_endpoint_open_to_edit(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error)
{
    return open_endpoint(arguments, TO_EDIT, endpoint, error);
}

wf_status wf_endpoint_adopt(wf_world *world, wf_endpoint **endpoint, wf_error *error)
{
    wf_endpoint *made = *endpoint = wf_allocate(wf_endpoint, 1);
    if (!made) {
        wf_world_close(world);
        return wf_fail_memory(error);
    }
    WF_TRY(wf_host_adopt(world, &made->host, error));
    return wf_answerer_create(made->host, WF_ROLE_READER, &made->answerer, error);
}

void wf_endpoint_close(wf_endpoint *endpoint)
{
    if (!endpoint)
        return;
    if (endpoint->answerer)
        wf_answerer_destroy(endpoint->answerer);
    wf_host_close(endpoint->host);
    wf_client_close(endpoint->client);
    wf_array_free(&endpoint->reply);
    free(endpoint);
}

bool wf_endpoint_watch(wf_endpoint *endpoint, const wf_spectator *spectator)
{
    if (endpoint->answerer)
        wf_answerer_watch(endpoint->answerer, spectator);
    return endpoint->answerer != NULL;
}

wf_status wf_endpoint_exchange(wf_endpoint *endpoint, const wf_bytes *request, const wf_bytes **reply, wf_error *error)
{
    if (endpoint->answerer) {
        *reply = wf_answer(endpoint->answerer, request->items, request->count);
        return WF_OK;
    }
    *reply = &endpoint->reply;
    return wf_client_exchange(endpoint->client, request, &endpoint->reply, error);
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
