#include "tools/bench/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "core/text.h"

double wf_clock_seconds(clockid_t clock)
{
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static wf_status launch(const char *const *words, int log, pid_t *pid, wf_error *error)
{
    pid_t child = access(words[0], X_OK) == 0 ? fork() : -1;
    if (child < 0)
        return wf_fail(error, WF_IO_ERROR, "cannot run %s: %s", wf_quote(words[0]).text, strerror(errno));
    if (child == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGTERM); /* a killed benchmark leaves no server behind */
        int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
            execv(words[0], (char *const *)words);
        _exit(127);
    }
    *pid = child;
    return WF_OK;
}

wf_status wf_process_run(const char *const *words, wf_usage *usage, wf_error *error)
{
    double began = wf_clock_seconds(CLOCK_MONOTONIC);
    pid_t pid = 0;
    WF_TRY(launch(words, STDERR_FILENO, &pid, error));
    int status = 0;
    struct rusage used;
    if (wait4(pid, &status, 0, &used) != pid || status != 0)
        return wf_fail(error, WF_IO_ERROR, "`wayfare %s` failed", words[1]);
    usage->wall = wf_clock_seconds(CLOCK_MONOTONIC) - began;
    usage->peak_bytes = (double)used.ru_maxrss * 1024;
    usage->cpu = seconds_of(used.ru_utime) + seconds_of(used.ru_stime);
    return WF_OK;
}

/* The server logs the port that it got. Whatever it says before that is passed on. */
static wf_status connect_when_ready(wf_served *server, wf_error *error)
{
    wf_client_options options = WF_CLIENT_OPTIONS_INIT;
    options.timeout = 600;
    options.fail_fast = true;
    char line[1024];
    while (fgets(line, sizeof line, server->log)) {
        const bool ready = strstr(line, "listening on");
        char *url = ready || strstr(line, "taking edits on") ? strstr(line, "tcp://") : NULL;
        if (!url) {
            (void)fputs(line, stderr);
            continue;
        }
        url[strcspn(url, " ,\n")] = '\0';
        (void)snprintf(ready ? server->url : server->admin_url, sizeof server->url, "%s", url);
        WF_TRY(wf_client_open((const char *[]){url}, 1, &options, ready ? &server->client : &server->admin, error));
        if (ready)
            return WF_OK;
    }
    return wf_fail(error, WF_IO_ERROR, "the server did not start");
}

wf_status wf_served_start(const char *program, const char *world_file, bool takes_edits, wf_served *server,
                          wf_error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return wf_fail(error, WF_IO_ERROR, "cannot make a pipe: %s", strerror(errno));
    const char *words[10] = {program, "serve", world_file, "--listen", "tcp://127.0.0.1:0"}, **word = words + 5;
    if (takes_edits) {
        *word++ = "--admin";
        *word++ = "tcp://127.0.0.1:0";
    }
    if (server->threads) {
        word[0] = "--threads";
        word[1] = server->threads;
    }
    (void)fcntl(ends[0], F_SETPIPE_SZ, 1 << 20); /* nobody reads the log once it has started */
    double began = wf_clock_seconds(CLOCK_MONOTONIC);
    server->log = fdopen(ends[0], "r");
    if (!server->log) {
        (void)close(ends[0]);
        (void)close(ends[1]);
        return wf_fail_memory(error);
    }
    wf_status status = launch(words, ends[1], &server->pid, error);
    (void)close(ends[1]);
    WF_TRY(status);
    WF_TRY(connect_when_ready(server, error));
    server->start_seconds = wf_clock_seconds(CLOCK_MONOTONIC) - began;
    if (clock_getcpuclockid(server->pid, &server->cpu_clock) != 0)
        return wf_fail(error, WF_IO_ERROR, "cannot read the server's CPU clock");
    return WF_OK;
}

wf_status wf_process_bytes(pid_t pid, const char *label, double *bytes, wf_error *error)
{
    char path[64], line[256];
    (void)snprintf(path, sizeof path, "/proc/%ld/status", (long)pid);
    FILE *file = fopen(path, "r");
    if (!file)
        return wf_fail(error, WF_IO_ERROR, "cannot read %s: %s", path, strerror(errno));
    *bytes = 0;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            *bytes = strtod(line + strlen(label), NULL) * 1024;
    (void)fclose(file);
    return *bytes > 0 ? WF_OK : wf_fail(error, WF_IO_ERROR, "%s has no line %s", path, label);
}

wf_status wf_served_peak_bytes(const wf_served *server, double *bytes, wf_error *error)
{
    return wf_process_bytes(server->pid, "VmHWM:", bytes, error);
}

void wf_served_stop(wf_served *server)
{
    wf_client_close(server->client);
    wf_client_close(server->admin);
    if (server->pid > 0 && kill(server->pid, SIGTERM) == 0)
        (void)waitpid(server->pid, NULL, 0);
    if (server->log)
        (void)fclose(server->log);
    *server = (wf_served){0};
}
