/* Runs the wayfare command, and reads from the operating system what it used. */
#ifndef WF_BENCH_PROCESS_H
#define WF_BENCH_PROCESS_H

#include <stdio.h>
#include <sys/types.h>
#include <time.h>

#include "clients/c/exchange.h"

double wf_clock_seconds(clockid_t clock);

typedef struct wf_usage {
    double cpu, wall; /* seconds */
    double peak_bytes;
} wf_usage;

/* `words` ends in NULL. Its standard output is dropped. Fails unless it exits with 0. */
wf_status wf_process_run(const char *const *words, wf_usage *usage, wf_error *error);

/* By its label in the process's status, such as "VmRSS:". */
wf_status wf_process_bytes(pid_t pid, const char *label, double *bytes, wf_error *error);

/* A `wayfare serve` on the loopback address, and a client of it. A zeroed one is stopped. */
typedef struct wf_served {
    const char *threads; /* may be set before it starts */
    char url[40], admin_url[40];
    pid_t pid;
    FILE *log;
    wf_client *client, *admin; /* the second only if it takes edits */
    clockid_t cpu_clock;
    double start_seconds; /* from launch until a client was connected */
} wf_served;

/* Stop it even after a failure. */
wf_status wf_served_start(const char *program, const char *world_file, bool takes_edits, wf_served *server,
                          wf_error *error);
wf_status wf_served_peak_bytes(const wf_served *server, double *bytes, wf_error *error);
void wf_served_stop(wf_served *server);

#endif
