#include "tools/wayfare/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "core/text.h"
#include "service/ops/json.h"
#include "service/watch/log.h"

static const double REDRAW_SECONDS = 0.1;

double wf_cli_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool wf_cli_flush(void)
{
    static bool failed;
    if (!failed && (fflush(stdout) != 0 || ferror(stdout))) {
        failed = true;
        fprintf(stderr, "wayfare: error: cannot write to standard output: %s\n", strerror(errno));
    }
    return !failed;
}

wf_status wf_cli_print_json(const json_t *value, wf_error *error)
{
    wf_bytes text = {0};
    wf_status status = wf_json_to_text(value, &text, error);
    if (status == WF_OK)
        puts((const char *)text.items);
    wf_array_free(&text);
    return status;
}

wf_status wf_cli_print_failed_reply(wf_status status, const char *message, wf_error *error)
{
    json_t *reply = json_pack("{sb s{ss ss}}", "ok", 0, "error", "code", wf_status_name(status), "message", message);
    if (!reply)
        return wf_fail_memory(error);
    wf_status printed = wf_cli_print_json(reply, error);
    json_decref(reply);
    return printed;
}

int wf_cli_fail(const wf_arguments *arguments, wf_status status, const char *format, ...)
{
    char message[2048];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    wf_text_mend(message);
    if (wf_log_is_started())
        wf_log(WF_LOG_ERROR, "failed", NULL, "%s", message);
    else if (!arguments || !wf_argument_text(arguments, "json") ||
             wf_cli_print_failed_reply(status, message, NULL) != WF_OK)
        fprintf(stderr, "wayfare: error: %s\n", message);
    return WF_EXIT_BAD;
}

void wf_cli_warn(const char *format, ...)
{
    char message[2048];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    wf_text_mend(message);
    if (wf_log_is_started())
        wf_log(WF_LOG_WARNING, "warning", NULL, "%s", message);
    else
        fprintf(stderr, "wayfare: warning: %s\n", message);
}

void wf_reporter_begin(wf_reporter *reporter)
{
    *reporter = (wf_reporter){0};
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return;
    struct winsize window;
    reporter->columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
}

void wf_reporter_end(wf_reporter *reporter)
{
    if (reporter->line_open)
        fputs("\r\033[K", stderr);
    reporter->line_open = false;
}

void wf_reporter_diagnostic(void *context, const wf_diagnostic *diagnostic)
{
    wf_reporter *reporter = context;
    reporter->errors += diagnostic->severity == WF_ERROR;
    reporter->warnings += diagnostic->severity == WF_WARNING;
    const char *severity = diagnostic->severity == WF_ERROR     ? "error"
                           : diagnostic->severity == WF_WARNING ? "warning"
                                                                : "note";
    char place[32] = "", header[160] = "", line[8192];
    if (diagnostic->line && diagnostic->column)
        (void)snprintf(place, sizeof place, ":%" PRIu32 ":%" PRIu32, diagnostic->line, diagnostic->column);
    else if (diagnostic->line)
        (void)snprintf(place, sizeof place, ":%" PRIu32, diagnostic->line);
    if (*diagnostic->header)
        (void)snprintf(header, sizeof header, "%.128s: ", diagnostic->header);
    (void)snprintf(line, sizeof line, "%s%s: %s: %s%s", *diagnostic->file ? diagnostic->file : "wayfare", place,
                   severity, header, diagnostic->message);
    wf_text_mend(line);
    wf_reporter_end(reporter);
    if (!wf_log_is_started() || *diagnostic->file) /* a server meets files only in `view`, which logs as text */
        fprintf(stderr, "%s\n", line);
    else
        wf_log(diagnostic->severity == WF_ERROR     ? WF_LOG_ERROR
               : diagnostic->severity == WF_WARNING ? WF_LOG_WARNING
                                                    : WF_LOG_INFO,
               "world", NULL, "%s%s%s", diagnostic->severity == WF_NOTE ? "note: " : "", header, diagnostic->message);
}

void wf_reporter_progress(void *context, const char *stage, uint64_t done, uint64_t total)
{
    static const char bar[] = "####################";
    wf_reporter *reporter = context;
    if (!reporter->columns)
        return;
    double now = wf_cli_seconds();
    bool same_stage = strncmp(stage, reporter->stage, sizeof reporter->stage - 1) == 0;
    if (same_stage && now - reporter->drawn_at < REDRAW_SECONDS)
        return;
    (void)snprintf(reporter->stage, sizeof reporter->stage, "%s", stage);
    reporter->drawn_at = now;
    reporter->line_open = true;

    char line[160];
    const int width = sizeof bar - 1;
    double share = done < total ? (double)done / (double)total : 1;
    if (total)
        (void)snprintf(line, sizeof line, "%3d%% [%-*.*s] %s", (int)(share * 100), width, (int)(share * width), bar,
                       stage);
    else
        (void)snprintf(line, sizeof line, "%s...", stage);
    wf_text_mend(line);
    fprintf(stderr, "\r%.*s\033[K", reporter->columns - 1, line); /* a line that wrapped could not be redrawn */
}

wf_build_options wf_reporter_begin_build(wf_reporter *reporter)
{
    wf_reporter_begin(reporter);
    wf_build_options options = WF_BUILD_OPTIONS_INIT;
    options.on_diagnostic = wf_reporter_diagnostic;
    options.on_progress = wf_reporter_progress;
    options.context = reporter;
    return options;
}

static wf_open_options begin_opening(wf_reporter *reporter, uint32_t threads, bool brief)
{
    wf_reporter_begin(reporter);
    wf_open_options options = WF_OPEN_OPTIONS_INIT;
    options.on_diagnostic = wf_reporter_diagnostic;
    options.on_progress = wf_reporter_progress;
    options.context = reporter;
    options.threads = threads;
    options.brief = brief;
    return options;
}

wf_status wf_cli_open_world(const char *file, uint32_t threads, bool brief, wf_world **world, wf_error *error)
{
    wf_reporter reporter;
    const wf_open_options options = begin_opening(&reporter, threads, brief);
    wf_status status = wf_world_open(file, &options, world, error);
    wf_reporter_end(&reporter);
    return status;
}

wf_status wf_cli_open_host(const char *file, wf_host_kind kind, uint32_t threads, bool brief, wf_reporter *reporter,
                           wf_host **host, wf_error *error)
{
    const wf_open_options options = begin_opening(reporter, threads, brief);
    const wf_status status = wf_host_open(file, kind, &options, host, error);
    reporter->columns = 0; /* nobody waits for the work that follows */
    wf_reporter_end(reporter);
    return status;
}
