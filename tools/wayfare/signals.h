/* What a server is told by signals. */
#ifndef WF_TOOLS_SIGNALS_H
#define WF_TOOLS_SIGNALS_H

#include "wayfare.h"

/* Call it before any thread starts. Until wf_signals_expect_tidying, SIGTERM and SIGINT end the process at once. */
wf_status wf_signals_take_over(wf_error *error);
void wf_signals_expect_tidying(void);

typedef enum wf_summons { WF_SUMMONS_END, WF_SUMMONS_RELOAD, WF_SUMMONS_TIME } wf_summons;

/* Waits for a signal, but not past `date`, in seconds since 1970. After WF_SUMMONS_END the process has a few seconds
 * left. */
wf_summons wf_signals_await(double date);

#endif
