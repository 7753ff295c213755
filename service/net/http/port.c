#include "service/net/http/port.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/error.h"
#include "core/text.h"
#include "service/net/http/guard.h"

wf_status wf_http_port_parse(const char *address, wf_http_port *port, wf_error *error)
{
    const char *colon = strrchr(address, ':'), *number = colon ? colon + 1 : address;
    const size_t digits = strlen(number), host_length = colon ? (size_t)(colon - address) : 0;
    *port = (wf_http_port){.host = "127.0.0.1"};
    if (host_length)
        (void)snprintf(port->host, sizeof port->host, "%.*s", (int)host_length, address);
    if (!digits || digits >= sizeof port->number || strspn(number, "0123456789") != digits ||
        strtoul(number, NULL, 10) > UINT16_MAX || host_length >= sizeof port->host || !wf_http_is_host_name(port->host))
        return wf_fail(error, WF_BAD_REQUEST,
                       "%s is not an address for HTTP: write a port up to 65535, or HOST:PORT as in 127.0.0.1:7480",
                       wf_quote(address).text);
    memcpy(port->number, number, digits);
    return WF_OK;
}

/* -1, with errno, on failure. */
static int listen_at(const struct addrinfo *place)
{
    const int yes = 1, descriptor = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (descriptor < 0)
        return -1;
    if (setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(descriptor, place->ai_addr, place->ai_addrlen) == 0 && listen(descriptor, SOMAXCONN) == 0)
        return descriptor;
    const int fault = errno;
    (void)close(descriptor);
    errno = fault;
    return -1;
}

static void name_bound(const wf_http_port *port, int descriptor, wf_address *bound)
{
    struct sockaddr_storage place;
    socklen_t size = sizeof place;
    char number[sizeof port->number];
    memcpy(number, port->number, sizeof number);
    if (getsockname(descriptor, (struct sockaddr *)&place, &size) == 0)
        (void)getnameinfo((struct sockaddr *)&place, size, NULL, 0, number, sizeof number, NI_NUMERICSERV);
    (void)snprintf(bound->url, sizeof bound->url, "http://%s:%s/", port->host, number);
}

static wf_status refuse_port(const wf_http_port *port, const char *why, wf_error *error)
{
    return wf_fail(error, WF_IO_ERROR, "cannot listen for HTTP on %s:%s: %s", port->host, port->number, why);
}

wf_status wf_http_port_open(const wf_http_port *port, int *descriptor, wf_address *bound, wf_error *error)
{
    char bare[sizeof port->host];
    const int bracket = port->host[0] == '[';
    (void)snprintf(bare, sizeof bare, "%.*s", (int)strlen(port->host) - 2 * bracket, port->host + bracket);
    struct addrinfo *places;
    const int unknown = getaddrinfo(bare, port->number, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    if (unknown)
        return refuse_port(port, gai_strerror(unknown), error);
    int fault = EADDRNOTAVAIL;
    *descriptor = -1;
    /* A name whose first address is taken must not quietly share its port with another program. */
    for (const struct addrinfo *each = places; each && *descriptor < 0 && fault != EADDRINUSE; each = each->ai_next) {
        *descriptor = listen_at(each);
        fault = errno;
    }
    freeaddrinfo(places);
    if (*descriptor < 0)
        return refuse_port(port, strerror(fault), error);
    name_bound(port, *descriptor, bound);
    return WF_OK;
}
