#include "tools/load/wire.h"

#include <endian.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/text.h"
#include "service/net/address.h"

enum { GREETING_BYTES = 8, LENGTH_BYTES = 8, ID_BYTES = 4, READ_BYTES = 256 << 10, LONGEST_REPLY = 129 << 20 };

static const uint8_t OUR_GREETING[GREETING_BYTES] = {0, 'S', 'P', 0, 0, 0x30, 0, 0};
static const uint8_t THEIR_GREETING[GREETING_BYTES] = {0, 'S', 'P', 0, 0, 0x31, 0, 0};

static wf_status fail_on_wire(const wf_wire_target *target, const char *cause, wf_error *error)
{
    return wf_fail(error, WF_NO_CONNECTION, "no connection to %s: %s", wf_quote(target->url).text, cause);
}

static wf_status try_target(const wf_wire_target *target, double timeout, wf_error *error)
{
    wf_wire wire = {.target = target};
    wf_status status = wf_wire_dial(&wire, error);
    struct pollfd watch = {wire.socket, POLLOUT, 0};
    if (status == WF_OK && poll(&watch, 1, (int)(timeout * 1e3) + 1) < 1)
        status = fail_on_wire(target, "it does not answer", error);
    if (status == WF_OK)
        status = wf_wire_write(&wire, error);
    wf_wire_hang_up(&wire);
    return status;
}

static wf_status find_host(wf_wire_target *target, double timeout, wf_error *error)
{
    const char *begin = strstr(target->url, "://") + 3, *colon = strrchr(begin, ':');
    const int brackets = *begin == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    (void)snprintf(host, sizeof host, "%.*s", (int)(colon - begin) - 2 * brackets, begin + brackets);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found;
    const char family = begin[-4]; /* as in tcp4:// */
    if (family != 'p')
        hints.ai_family = family == '4' ? AF_INET : AF_INET6;
    const int code = getaddrinfo(host, colon + 1, &hints, &found);
    if (code != 0)
        return fail_on_wire(target, gai_strerror(code), error);
    wf_status status = WF_NO_CONNECTION;
    for (const struct addrinfo *each = found; each && status != WF_OK; each = each->ai_next) {
        memcpy(&target->address, each->ai_addr, each->ai_addrlen);
        target->address_size = each->ai_addrlen;
        status = each->ai_next ? try_target(target, timeout, error) : WF_OK;
    }
    freeaddrinfo(found);
    return status;
}

wf_status wf_wire_find(const char *url, double timeout, wf_wire_target *target, wf_error *error)
{
    WF_TRY(wf_address_check(url, error));
    *target = (wf_wire_target){.url = url};
    const char *path = wf_address_ipc_path(url);
    if (!path)
        return find_host(target, timeout, error);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    memcpy(&target->address, &address, sizeof address);
    target->address_size = sizeof address;
    return WF_OK;
}

static bool is_ipc(const wf_wire *wire)
{
    return wire->target->address.ss_family == AF_UNIX;
}

wf_status wf_wire_dial(wf_wire *wire, wf_error *error)
{
    const wf_wire_target *target = wire->target;
    wire->socket = socket(target->address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (wire->socket < 0)
        return fail_on_wire(target, strerror(errno), error);
    if (!is_ipc(wire))
        (void)setsockopt(wire->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (connect(wire->socket, (const struct sockaddr *)&target->address, target->address_size) != 0 &&
        errno != EINPROGRESS)
        return fail_on_wire(target, strerror(errno), error);
    if (target->keys && !wf_cipher_begin(&wire->cipher, target->keys, wf_address_host(target->url).url, wire->socket))
        return wf_fail_memory(error);
    return wf_bytes_append(&wire->out, OUR_GREETING, GREETING_BYTES) ? WF_OK : wf_fail_memory(error);
}

void wf_wire_hang_up(wf_wire *wire)
{
    wf_cipher_end(&wire->cipher);
    if (wire->socket >= 0)
        (void)close(wire->socket);
    wf_array_free(&wire->in);
    wf_array_free(&wire->out);
    wire->socket = -1;
    wire->greeted = false;
}

bool wf_wire_queue(wf_wire *wire, uint32_t id, const uint8_t *message, size_t size)
{
    const uint64_t length = htobe64(ID_BYTES + size);
    const uint32_t tag = htobe32(id | 1U << 31);
    wf_bytes *out = &wire->out;
    return wf_array_reserve(out, out->count + 1 + LENGTH_BYTES + ID_BYTES + size) &&
           (!is_ipc(wire) || wf_array_push(out, 1)) && wf_bytes_append(out, &length, LENGTH_BYTES) &&
           wf_bytes_append(out, &tag, ID_BYTES) && wf_bytes_append(out, message, size);
}

static void drop_first(wf_bytes *bytes, size_t count)
{
    bytes->count -= count;
    if (count > 0)
        memmove(bytes->items, bytes->items + count, bytes->count);
}

static wf_status judge_errno(const wf_wire *wire, wf_error *error)
{
    if (errno == EAGAIN || errno == EINTR)
        return WF_OK;
    return fail_on_wire(wire->target, *wire->cipher.problem ? wire->cipher.problem : strerror(errno), error);
}

bool wf_wire_has_output(const wf_wire *wire)
{
    return wire->out.count > 0 && !wire->cipher.awaits_server;
}

wf_status wf_wire_write(wf_wire *wire, wf_error *error)
{
    const ssize_t written = wire->cipher.session ? wf_cipher_send(&wire->cipher, wire->out.items, wire->out.count)
                                                 : send(wire->socket, wire->out.items, wire->out.count, MSG_NOSIGNAL);
    if (written < 0)
        return judge_errno(wire, error);
    drop_first(&wire->out, (size_t)written);
    return WF_OK;
}

static wf_status hand_over(wf_wire *wire, wf_wire_reply_fn *take, void *context, wf_error *error)
{
    const size_t head = is_ipc(wire) + (size_t)LENGTH_BYTES;
    size_t used = 0;
    while (wire->in.count - used >= head + ID_BYTES) {
        const uint8_t *body = wire->in.items + used + head;
        uint64_t length;
        uint32_t tag;
        memcpy(&length, body - LENGTH_BYTES, LENGTH_BYTES);
        memcpy(&tag, body, ID_BYTES);
        length = be64toh(length);
        if (length < ID_BYTES || length > LONGEST_REPLY)
            return fail_on_wire(wire->target, "it sent a message of an impossible length", error);
        if (wire->in.count - used - head < length)
            break;
        take(context, be32toh(tag) & INT32_MAX, body + ID_BYTES, length - ID_BYTES);
        used += head + length;
    }
    drop_first(&wire->in, used);
    return WF_OK;
}

wf_status wf_wire_read(wf_wire *wire, wf_wire_reply_fn *take, void *context, wf_error *error)
{
    wf_bytes *in = &wire->in;
    if (!wf_array_reserve(in, in->count + READ_BYTES))
        return wf_fail_memory(error);
    const ssize_t got = wire->cipher.session ? wf_cipher_receive(&wire->cipher, in->items + in->count, READ_BYTES)
                                             : recv(wire->socket, in->items + in->count, READ_BYTES, 0);
    if (got <= 0)
        return got < 0 ? judge_errno(wire, error) : fail_on_wire(wire->target, "the server hung up", error);
    in->count += (size_t)got;
    if (!wire->greeted) {
        if (in->count < GREETING_BYTES)
            return WF_OK;
        if (memcmp(in->items, THEIR_GREETING, GREETING_BYTES) != 0)
            return fail_on_wire(wire->target, "what listens there is not a Wayfare socket", error);
        drop_first(in, GREETING_BYTES);
        wire->greeted = true;
    }
    return hand_over(wire, take, context, error);
}
