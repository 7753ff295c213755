/* One connection on a plain socket that never blocks. It moves many messages in a system call, where nng would take
 * as much of the processor as the server under test. */
#ifndef WF_LOAD_WIRE_H
#define WF_LOAD_WIRE_H

#include <sys/socket.h>

#include "core/array.h"
#include "core/error.h"
#include "service/net/cipher.h"

typedef struct wf_wire_target {
    const char *url;
    struct sockaddr_storage address;
    socklen_t address_size;
    const wf_cipher_keys *keys; /* set it after finding a tls+tcp address */
} wf_wire_target;

/* Of a host's addresses, takes the first that accepts a connection. The URL must outlive the target. */
wf_status wf_wire_find(const char *url, double timeout, wf_wire_target *target, wf_error *error);

typedef struct wf_wire {
    const wf_wire_target *target;
    int socket;   /* -1 while it is down */
    bool greeted; /* by the server, so that it can take messages */
    wf_cipher cipher;
    wf_bytes in, out;
} wf_wire;

/* After any failure, hang up. It may then be dialled again. */
wf_status wf_wire_dial(wf_wire *wire, wf_error *error);
void wf_wire_hang_up(wf_wire *wire);

/* False if memory runs out. */
bool wf_wire_queue(wf_wire *wire, uint32_t id, const uint8_t *message, size_t size);

/* Whether it has something to write as soon as the socket has room. */
bool wf_wire_has_output(const wf_wire *wire);

/* Writes as much as the socket takes. */
wf_status wf_wire_write(wf_wire *wire, wf_error *error);

typedef void wf_wire_reply_fn(void *context, uint32_t id, const uint8_t *reply, size_t size);

/* Reads once, and hands over each whole reply. */
wf_status wf_wire_read(wf_wire *wire, wf_wire_reply_fn *take, void *context, wf_error *error);

#endif
