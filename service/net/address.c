#include "service/net/address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

#include "core/array.h"
#include "core/error.h"
#include "core/text.h"

static const char *after(const char *url, const char *scheme)
{
    return strncmp(url, scheme, strlen(scheme)) == 0 ? url + strlen(scheme) : NULL;
}

const char *wf_address_ipc_path(const char *url)
{
    return after(url, "ipc://");
}

/* nng would take a missing or overflowing port for some other one. */
static bool ends_in_port(const char *address)
{
    const char *colon = strrchr(address, ':');
    return colon && colon[1] && colon[1 + strspn(colon + 1, "0123456789")] == '\0' &&
           strtoul(colon + 1, NULL, 10) <= UINT16_MAX;
}

wf_status wf_address_check(const char *url, wf_error *error)
{
    static const char *const tcp_schemes[] = {"tcp://", "tcp4://", "tcp6://"};
    const size_t longest_path = sizeof((struct sockaddr_un *)NULL)->sun_path - 1;
    const char *path = wf_address_ipc_path(url);
    if (path && strlen(path) > longest_path)
        return wf_fail(error, WF_BAD_REQUEST, "%s is too long: a socket's path holds at most %zu bytes",
                       wf_quote(url).text, longest_path);
    if (path && *path)
        return WF_OK;
    for (size_t i = 0; i < WF_COUNT_OF(tcp_schemes); i++) {
        const char *address = after(url, tcp_schemes[i]);
        if (address && !ends_in_port(address))
            return wf_fail(error, WF_BAD_REQUEST, "%s must end in a port up to 65535, as in tcp://127.0.0.1:7400",
                           wf_quote(url).text);
        if (address)
            return WF_OK;
    }
    if (after(url, "tls+tcp://"))
        return wf_fail(error, WF_BAD_REQUEST, "%s: TLS is not supported by this version", wf_quote(url).text);
    return wf_fail(error, WF_BAD_REQUEST, "%s is not an address: write tcp://HOST:PORT or ipc://PATH",
                   wf_quote(url).text);
}

bool wf_address_is_local(const char *url)
{
    if (wf_address_ipc_path(url))
        return true;
    const char *begin = strstr(url, "://") + 3;
    char host[64];
    (void)snprintf(host, sizeof host, "%.*s", (int)(strrchr(begin, ':') - begin), begin);
    uint8_t number[4];
    return strcmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
           (inet_pton(AF_INET, host, number) == 1 && number[0] == 127);
}
