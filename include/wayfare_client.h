/* Asks Wayfare servers, with the types and the rules of wayfare.h. Link with libwayfare-client.
 *
 * Each question starts a request and returns at once. Reading its answer waits for it, so a blocking call is one
 * followed by the other; a game loop calls wf_client_next instead. Arguments are copied before a call returns.
 * Threads: a client and its requests belong to one thread at a time, and nothing is ever called back. Replies are
 * gathered meanwhile, but timeouts and fail-over happen only inside these calls.
 * Forks: a process that has opened a client cannot use one in a forked child. Fork first. */
#ifndef WAYFARE_CLIENT_H
#define WAYFARE_CLIENT_H
/* clang-format off */

#include "wayfare.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wf_client wf_client;
typedef struct wf_request wf_request;

typedef struct wf_client_options {
    size_t size;
    double timeout;  /* seconds for a request, all its tries included; may be INFINITY */
    double patience; /* seconds that a server may be silent before the next is asked too; at most a third of `timeout` */
    bool fail_fast;  /* when no server can be reached, fail without waiting for one to come up */
    /* Files, which wf_client_open reads. Any may be NULL. */
    const char *tls_ca_file;   /* PEM: the CAs that may vouch for a server; tls+tcp needs it */
    const char *tls_cert_file; /* PEM: a certificate for servers that ask for one... */
    const char *tls_key_file;  /* ...and its key */
    const char *token_file;    /* its first token goes with every message, for an admin address */
} wf_client_options;
#define WF_CLIENT_OPTIONS_INIT {sizeof(wf_client_options), 5, 1, false, NULL, NULL, NULL, NULL}

/* Each of up to 64 URLs is tcp://HOST:PORT, tls+tcp://HOST:PORT or ipc://PATH. It waits for a first connection, but no
 * longer than `patience`, and succeeds even if no server is up. */
WF_API wf_status wf_client_open(const char *const *urls, size_t url_count, const wf_client_options *options,
                                wf_client **client, wf_error *error);

/* Unfinished requests fail with WF_NO_CONNECTION. Every request stays yours to read and close. NULL is ignored. */
WF_API void wf_client_close(wf_client *client);

/* ---- Starting requests ----
 * A bad argument makes a request that has failed. NULL comes back only if memory runs out, and may be read and closed
 * like any other: it says WF_NO_MEMORY. */

typedef struct wf_request_options {
    size_t size;
    double timeout;        /* WF_UNSET for the client's */
    double deadline;       /* seconds after which the server gives up, with WF_DEADLINE; WF_UNSET for never */
    uint64_t min_revision; /* that the world must have reached */
    void *context;         /* yours; see wf_request_context */
    bool explain;          /* wf_client_route: give the reasons why there is no route, or why it falls short */
    bool batched;          /* hold it until the next wait, then send all that are held in one message */
} wf_request_options;
#define WF_REQUEST_OPTIONS_INIT {sizeof(wf_request_options), WF_UNSET, WF_UNSET, 0, NULL, false, false}

/* Read these three with wf_request_get_trip. */
WF_API wf_request *wf_client_route(wf_client *client, const wf_position *from, const wf_position *to,
                                   const wf_route_options *options, const wf_request_options *how);
WF_API wf_request *wf_client_chain(wf_client *client, const wf_position *from, const wf_position *to,
                                   const wf_chain_options *options, const wf_request_options *how);
WF_API wf_request *wf_client_nearest(wf_client *client, const wf_position *from, const char *tag,
                                     const wf_position *targets, size_t target_count, const wf_route_options *options,
                                     const wf_request_options *how);

WF_API wf_request *wf_client_matrix(wf_client *client, const wf_position *from, size_t from_count, const wf_position *to,
                                    size_t to_count, const wf_route_options *options, const wf_request_options *how);
WF_API wf_request *wf_client_raycast(wf_client *client, const wf_position *from, const wf_position *to,
                                     const wf_surface_options *options, const wf_request_options *how);
WF_API wf_request *wf_client_verify(wf_client *client, const wf_sample *samples, size_t count,
                                    const wf_verify_options *options, const wf_request_options *how);
WF_API wf_request *wf_client_recheck(wf_client *client, const wf_leg_outline *legs, size_t leg_count, uint64_t revision,
                                     const wf_traveller *traveller, const wf_request_options *how);
WF_API wf_request *wf_client_info(wf_client *client, const wf_request_options *how);

/* Asks what wf_follower_ask gave. Read it with wf_request_follower_answer. */
WF_API wf_request *wf_client_put_question(wf_client *client, const wf_follower_question *question,
                                          const wf_request_options *how);

/* For a server's admin address. Unless `options` gives an id, a random one is made, and every try has the same. */
WF_API wf_request *wf_client_edit(wf_client *client, const wf_change *changes, size_t count,
                                  const wf_edit_options *options, const wf_request_options *how);

/* Any operation, as one msgpack map. It is sent as it is, so `deadline`, `min_revision` and `explain` belong in it. */
WF_API wf_request *wf_client_call(wf_client *client, const void *bytes, size_t size, const wf_request_options *how);

/* ---- Waiting. With 0 seconds these only poll; INFINITY will do too. ---- */

/* A request that has finished, well or badly, and has been neither waited for, read nor given here before. NULL if there
 * is none within the time, and at once if none is under way. */
WF_API wf_request *wf_client_next(wf_client *client, double seconds);

/* Whether it has finished. */
WF_API bool wf_request_wait(wf_request *request, double seconds);

WF_API void *wf_request_context(const wf_request *request);

/* Frees it and its answer. One that is under way is cancelled, though a server that has it may still act on it. */
WF_API void wf_request_close(wf_request *request);

/* ---- Answers. These wait for the request, which owns all that they give. ---- */

/* A server's refusal has the status that its code names, or WF_INTERNAL if this version does not know the code. */
WF_API wf_status wf_request_get_status(wf_request *request, wf_error *error);

/* A refusal's code as the server wrote it; otherwise "". */
WF_API const char *wf_request_code(wf_request *request);

/* Of a request with `explain`. Never NULL, but there may be no reasons. */
WF_API const wf_explanation *wf_request_reasons(wf_request *request);

/* Replies leave out an alternative's `optimal`, a tag's `target` and the heights of `searched` cells, so those are 0. */
WF_API wf_status wf_request_get_trip(wf_request *request, const wf_trip **trip, wf_error *error);

/* Fills in a matrix, row by row. `count` is `from_count` times `to_count`. INFINITY stands for no route. */
WF_API wf_status wf_request_get_costs(wf_request *request, double *costs, size_t count, wf_error *error);

WF_API wf_status wf_request_get_stop(wf_request *request, wf_stop *stop, wf_error *error);
WF_API wf_status wf_request_get_verdict(wf_request *request, const wf_verdict **verdict, wf_error *error);
WF_API wf_status wf_request_get_recheck(wf_request *request, wf_recheck_verdict *verdict, wf_error *error);
WF_API wf_status wf_request_get_info(wf_request *request, wf_world_info *info, wf_error *error);

/* For wf_follower_tell, whether the request went well or badly. NULL only for a NULL request. */
WF_API const wf_follower_answer *wf_request_follower_answer(wf_request *request);

/* Of an edit, or any other reply that has one. */
WF_API wf_status wf_request_get_revision(wf_request *request, uint64_t *revision, wf_error *error);

/* The reply's msgpack, unchecked. It fails only if none came: a refusal is a reply too. */
WF_API wf_status wf_request_get_bytes(wf_request *request, const void **bytes, size_t *size, wf_error *error);

/* The id of wf_client_edit's edit, for sending it again after a failure; otherwise "". It does not wait. */
WF_API const char *wf_request_edit_id(const wf_request *request);

#ifdef __cplusplus
}
#endif

#endif
