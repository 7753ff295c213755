/* What a service of Type=notify tells systemd. Without NOTIFY_SOCKET, none of this does anything. */
#ifndef WF_SERVE_SYSTEMD_H
#define WF_SERVE_SYSTEMD_H

void wf_systemd_notify(const char *state);

/* If WATCHDOG_USEC asks for it, a thread says that the server lives each time that `check` has returned. */
void wf_systemd_start_watchdog(void (*check)(void *context), void *context);

/* After this, `check` is not called again. */
void wf_systemd_stop_watchdog(void);

#endif
