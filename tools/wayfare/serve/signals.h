/* What a server is told by signals. */
#ifndef WF_TOOLS_SIGNALS_H
#define WF_TOOLS_SIGNALS_H

#include "wayfare.h"

/* `begin` is called on another thread at the first SIGTERM or SIGINT. The process then has about `seconds` left. */
typedef struct wf_ending {
    void (*begin)(void *context);
    void *context;
    double seconds;
} wf_ending;

/* Call it before any thread starts. Until wf_signals_expect_tidying, SIGTERM and SIGINT end the process at once. */
wf_status wf_signals_take_over(wf_ending how, wf_error *error);
void wf_signals_expect_tidying(void);

typedef enum wf_summons { WF_SUMMONS_END, WF_SUMMONS_RELOAD, WF_SUMMONS_TIME } wf_summons;

/* Waits for a signal, but not past `date`, in seconds since 1970. */
wf_summons wf_signals_await(double date);

/* Only tidying is left, so the process need not be given all its time. */
void wf_signals_hurry(void);

#endif
