/* A bare nng server on loopback, in this process's threads: what messages alone cost, to measure Wayfare's against. */
#ifndef WF_BENCH_ECHO_H
#define WF_BENCH_ECHO_H

#include "core/error.h"

typedef struct wf_echo wf_echo;

/* Each message is answered with a success of this many bytes. Stop it after a failure too. */
wf_status wf_echo_start(size_t reply_bytes, wf_echo **echo, wf_error *error);
const char *wf_echo_url(const wf_echo *echo);
void wf_echo_stop(wf_echo *echo);

#endif
