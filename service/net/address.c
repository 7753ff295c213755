#include "service/net/address.h"

#include <arpa/inet.h>
#include <netdb.h>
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
    static const char *const tcp_schemes[] = {"tcp://", "tcp4://", "tcp6://", "tls+tcp://"};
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
    return wf_fail(error, WF_BAD_REQUEST,
                   "%s is not an address: write tcp://HOST:PORT or ipc://PATH, or tls+tcp://HOST:PORT for TLS",
                   wf_quote(url).text);
}

bool wf_address_is_tls(const char *url)
{
    return after(url, "tls+tcp://") != NULL;
}

wf_address wf_address_host(const char *url)
{
    const char *begin = strstr(url, "://") + 3, *end = strrchr(begin, ':');
    const int bracket = *begin == '[' && end[-1] == ']';
    wf_address host;
    (void)snprintf(host.url, sizeof host.url, "%.*s", (int)(end - begin) - 2 * bracket, begin + bracket);
    return host;
}

static bool is_loopback_number(const char *host)
{
    struct in6_addr number;
    if (inet_pton(AF_INET6, host, &number) == 1)
        return IN6_IS_ADDR_LOOPBACK(&number);
    return inet_pton(AF_INET, host, &number) == 1 && number.s6_addr[0] == 127;
}

/* A hosts file can send even this name elsewhere. */
static bool localhost_is_loopback(void)
{
    struct addrinfo *found;
    if (getaddrinfo("localhost", NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0)
        return false;
    bool all = true;
    char number[INET6_ADDRSTRLEN];
    for (const struct addrinfo *each = found; each && all; each = each->ai_next)
        all = getnameinfo(each->ai_addr, each->ai_addrlen, number, sizeof number, NULL, 0, NI_NUMERICHOST) == 0 &&
              is_loopback_number(number);
    freeaddrinfo(found);
    return all;
}

/* No other name counts, since it might mean something else by the time that it is listened on. */
bool wf_address_is_local(const char *url)
{
    if (wf_address_ipc_path(url))
        return true;
    const wf_address host = wf_address_host(url);
    return strcmp(host.url, "localhost") == 0 ? localhost_is_loopback() : is_loopback_number(host.url);
}
