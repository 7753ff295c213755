/* The log's line about a slow request. */
#ifndef WF_WATCH_SLOW_H
#define WF_WATCH_SLOW_H

#include <msgpack.h>

/* Times are in seconds. */
void wf_log_slow_request(const char *operation, const char *code, double queued, double worked,
                         const msgpack_object *request);

#endif
