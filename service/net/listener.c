#include "service/net/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <nng/supplemental/tls/tls.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/error.h"
#include "core/text.h"
#include "service/net/keepalive.h"
#include "service/net/tls.h"

/* 0 if something listens there, or else why not. It shakes hands before it hangs up, because nng's own probe, a bare
 * connect and close, stops a listener of nng 1.5 for good. */
static int probe(const char *path)
{
    static const uint8_t hello[8] = {0, 'S', 'P', 0, 0, 0x30, 0, 0};
    const struct timeval patience = {1, 0};
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int link = socket(AF_UNIX, SOCK_STREAM, 0);
    if (link < 0)
        return errno;
    (void)setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    (void)setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    int fault = connect(link, (const struct sockaddr *)&address, sizeof address) == 0 ? 0 : errno;
    uint8_t greeting[sizeof hello];
    if (!fault && send(link, hello, sizeof hello, MSG_NOSIGNAL) > 0)
        (void)recv(link, greeting, sizeof greeting, MSG_WAITALL);
    (void)close(link);
    return fault;
}

/* nng deletes whatever is at the path and does not answer. Only a dead server's socket may go that way. */
static wf_status check_path_is_free(const char *url, const char *path, wf_error *error)
{
    struct stat found;
    if (lstat(path, &found) != 0)
        return WF_OK;
    if (!S_ISSOCK(found.st_mode))
        return wf_fail(error, WF_IO_ERROR, "cannot listen on %s: a file that is not a socket is already there",
                       wf_quote(url).text);
    int fault = probe(path);
    if (fault == ECONNREFUSED || fault == ENOENT)
        return WF_OK;
    return wf_fail(error, WF_IO_ERROR, "cannot listen on %s: %s", wf_quote(url).text,
                   fault == EACCES ? "the socket there belongs to another user" : "another server is using it");
}

int wf_listener_secure_next(nng_stream_listener *listener, const wf_tls *tls)
{
    nng_tls_config *config;
    int fault = wf_tls_configure(tls, NULL, &config);
    if (fault)
        return fault;
    fault = nng_stream_listener_set_ptr(listener, NNG_OPT_TLS_CONFIG, config);
    nng_tls_config_free(config);
    return fault;
}

/* The group is set first, so that no other is ever let in. */
static bool open_to_group(const char *path, gid_t group)
{
    return lchown(path, (uid_t)-1, group) == 0 &&
           fchmodat(AT_FDCWD, path, S_IRUSR | S_IWUSR | S_IRGRP | S_IWGRP, AT_SYMLINK_NOFOLLOW) == 0;
}

/* nng sets an ipc socket's permissions before it listens, and until then nobody can connect. */
static int start(nng_stream_listener *listener, bool ipc)
{
    int fault = ipc ? nng_stream_listener_set_int(listener, NNG_OPT_IPC_PERMISSIONS, S_IRUSR | S_IWUSR)
                    : nng_stream_listener_set_bool(listener, NNG_OPT_TCP_NODELAY, true);
    if (!fault && !ipc) /* or a client whose machine lost power would keep its connection for ever */
        fault = nng_stream_listener_set_bool(listener, NNG_OPT_TCP_KEEPALIVE, true);
    return fault ? fault : nng_stream_listener_listen(listener);
}

static const char *reason_for(int fault, bool ipc)
{
    if (fault == NNG_EADDRINUSE)
        return "another server is using it";
    if (ipc && (fault == NNG_ENOENT || fault == NNG_EADDRINVAL))
        return "its folder does not exist";
    return fault == NNG_EADDRINVAL ? "that is not an address of this machine" : nng_strerror(fault);
}

wf_status wf_listener_open(const char *url, const wf_listening *how, nng_stream_listener **opened, wf_address *bound,
                           wf_error *error)
{
    WF_TRY(wf_address_check(url, error));
    const char *path = wf_address_ipc_path(url);
    if (path)
        WF_TRY(check_path_is_free(url, path, error));
    nng_stream_listener *listener = NULL;
    int fault = nng_stream_listener_alloc(&listener, url);
    if (!fault && wf_address_is_tls(url))
        fault = wf_listener_secure_next(listener, how->tls);
    if (!fault)
        fault = start(listener, path != NULL);
    const char *problem = fault ? reason_for(fault, path != NULL) : NULL;
    if (!problem && path && how->has_group && !open_to_group(path, how->group))
        problem = errno == EPERM ? "this user is not in the group that it is to be open to" : strerror(errno);
    if (problem) {
        if (listener)
            nng_stream_listener_free(listener);
        return wf_fail(error, WF_IO_ERROR, "cannot listen on %s: %s", wf_quote(url).text, problem);
    }
    *opened = listener;
    int port = 0;
    if (!path && nng_stream_listener_get_int(listener, NNG_OPT_TCP_BOUND_PORT, &port) == 0) {
        wf_keepalive_hasten(port);
        (void)snprintf(bound->url, sizeof bound->url, "%.*s:%d", (int)(strrchr(url, ':') - url), url, port);
    } else {
        (void)snprintf(bound->url, sizeof bound->url, "%s", url);
    }
    return WF_OK;
}
