/* The server's log on stderr: one line an event. A thread of its own writes it, so that nobody waits for whoever reads.
 * Until it is started, events are ignored. */
#ifndef WF_WATCH_LOG_H
#define WF_WATCH_LOG_H

#include <jansson.h>

#include "core/error.h"

/* WF_LOG_ALWAYS shows as "info", whatever the least level. */
typedef enum wf_log_level { WF_LOG_DEBUG, WF_LOG_INFO, WF_LOG_WARNING, WF_LOG_ERROR, WF_LOG_ALWAYS } wf_log_level;

/* The first four, up to a NULL. */
extern const char *const wf_log_level_names[];

/* Once, and before any other thread could log. */
wf_status wf_log_start(bool as_json, wf_log_level least, wf_error *error);
bool wf_log_is_started(void);

/* `event` is a literal. It takes over `fields`, an object or NULL, of which text shows only "request". */
void wf_log(wf_log_level level, const char *event, json_t *fields, const char *format, ...) WF_PRINTF(4, 5);

/* The same in two steps, for lines that are costly to make. */
bool wf_log_admit(wf_log_level level, const char *event);
void wf_log_admitted(wf_log_level level, const char *event, json_t *fields, const char *message);

/* Waits until all has been written, but no longer than this. */
void wf_log_flush(double seconds);

/* How many lines came too fast, or found no room. */
uint64_t wf_log_lost(void);

#endif
