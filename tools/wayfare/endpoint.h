/* Where questions go: a world file or a server. Both end in the same table of operations. */
#ifndef WF_TOOLS_ENDPOINT_H
#define WF_TOOLS_ENDPOINT_H

#include <jansson.h>

#include "service/ops/spectator.h"
#include "tools/wayfare/cli.h"
#include "tools/wayfare/credentials.h"

/* Every command that opens an endpoint lists these two, the operand first. */
#define WF_OPERAND_WORLD                                                                                               \
    {                                                                                                                  \
        .name = "WORLD|URL", .help = "a world file, or a server's tcp://, tls+tcp:// or ipc:// address"                \
    }
#define WF_OPERAND_ADMIN                                                                                               \
    {                                                                                                                  \
        .name = "WORLD|ADMIN_URL", .help = "a world file, or a server's --admin address"                               \
    }
#define WF_OPTION_TIMEOUT                                                                                              \
    {                                                                                                                  \
        .name = "timeout", .value = "SECONDS", .type = WF_VALUE_NUMBER, .least = 0.001, .most = 86400,                 \
        .help = "how long to wait for a server's reply (default: 30)"                                                  \
    }
#define WF_OPTIONS_SERVER WF_OPTION_TIMEOUT, WF_OPTIONS_TLS

typedef struct wf_endpoint wf_endpoint;

bool wf_is_url(const char *text);

typedef struct wf_url_list {
    char *text;
    WF_ARRAY(const char *) urls;
} wf_url_list;

/* Parts URLs that are joined by commas. Free the list after a failure too. */
wf_status wf_url_list_split(const char *joined, wf_url_list *list, wf_error *error);
void wf_url_list_free(wf_url_list *list);

/* Close it after a failure too. */
wf_status wf_endpoint_open(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error);
/* The same, but a lone map will do too. */
wf_status wf_endpoint_open_any(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error);
/* The same, but a source folder will do too. */
wf_status wf_endpoint_open_source(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error);
/* The same, but a file takes edits. It is refused if it is being served. */
wf_status wf_endpoint_open_to_edit(const wf_arguments *arguments, wf_endpoint **endpoint, wf_error *error);
/* For a world in hand, which it closes, also on failure. */
wf_status wf_endpoint_adopt(wf_world *world, wf_endpoint **endpoint, wf_error *error);
void wf_endpoint_close(wf_endpoint *endpoint);

/* As wf_answerer_watch. False for a server, which cannot be watched. */
bool wf_endpoint_watch(wf_endpoint *endpoint, const wf_spectator *spectator);

/* Fails only when no reply comes: a refusal is a reply too. The endpoint owns it until the next. */
wf_status wf_endpoint_exchange(wf_endpoint *endpoint, const wf_bytes *request, const wf_bytes **reply, wf_error *error);

/* The same in JSON. The caller owns the reply. */
wf_status wf_endpoint_ask(wf_endpoint *endpoint, const json_t *request, json_t **reply, wf_error *error);

#endif
