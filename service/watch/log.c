#include "service/watch/log.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/text.h"
#include "service/ops/clock.h"
#include "service/ops/json.h"

enum { BACKLOG_BYTES = 256 * 1024, MAX_EVENTS = 32, BURST_LINES = 100, LINES_A_SECOND = 10 };

const char *const wf_log_level_names[] = {"debug", "info", "warning", "error", NULL};

/* Each event has its own, so that a flood of one hides no other. */
typedef struct line_ration {
    const char *event;
    double lines, filled_at;
} line_ration;

static struct {
    bool started, as_json;
    wf_log_level least;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    char backlog[BACKLOG_BYTES];
    size_t used; /* the writer reads these bytes unlocked, and others only add to them */
    line_ration rations[MAX_EVENTS];
    uint64_t lost, lost_and_told;
} book = {0};

static void write_to_stderr(const char *bytes, size_t size)
{
    while (size) {
        const ssize_t written = write(STDERR_FILENO, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            (void)poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

/* Under the lock, which it gives up meanwhile. */
static void write_backlog(void)
{
    const size_t size = book.used;
    pthread_mutex_unlock(&book.lock);
    write_to_stderr(book.backlog, size);
    pthread_mutex_lock(&book.lock);
    book.used -= size;
    memmove(book.backlog, book.backlog + size, book.used);
    pthread_cond_broadcast(&book.changed);
}

/* Likewise. */
static void tell_of_lost_lines(void)
{
    const json_int_t count = (json_int_t)(book.lost - book.lost_and_told);
    book.lost_and_told = book.lost;
    pthread_mutex_unlock(&book.lock);
    wf_log(WF_LOG_WARNING, "lines_dropped", json_pack("{sI}", "count", count),
           "%lld lines were left out of this log: they came too fast, or it was not being read", (long long)count);
    pthread_mutex_lock(&book.lock);
}

static void *keep_writing(void *unused)
{
    pthread_mutex_lock(&book.lock);
    for (double next_telling = 0;;) {
        const struct timespec until = wf_clock_timespec(next_telling);
        if (book.used) {
            write_backlog();
        } else if (book.lost == book.lost_and_told) {
            pthread_cond_wait(&book.changed, &book.lock);
        } else if (pthread_cond_timedwait(&book.changed, &book.lock, &until) != 0) {
            tell_of_lost_lines();
            next_telling = wf_clock_seconds() + 1;
        }
    }
    return unused;
}

wf_status wf_log_start(bool as_json, wf_log_level least, wf_error *error)
{
    pthread_t writer;
    book.as_json = as_json;
    book.least = least;
    if (pthread_mutex_init(&book.lock, NULL) != 0 || !wf_clock_make_condition(&book.changed) ||
        pthread_create(&writer, NULL, keep_writing, NULL) != 0)
        return wf_fail(error, WF_NO_MEMORY, "the system would not start a thread for the log");
    pthread_detach(writer);
    book.started = true;
    return WF_OK;
}

bool wf_log_is_started(void)
{
    return book.started;
}

static line_ration *ration_of(const char *event)
{
    line_ration *each = book.rations;
    while (each < book.rations + MAX_EVENTS - 1 && each->event && strcmp(each->event, event) != 0)
        each++;
    if (!each->event)
        *each = (line_ration){event, BURST_LINES, 0};
    return each;
}

bool wf_log_admit(wf_log_level level, const char *event)
{
    if (!book.started || level < book.least)
        return false;
    pthread_mutex_lock(&book.lock);
    const double now = wf_clock_seconds();
    line_ration *ration = ration_of(event);
    ration->lines = fmin(BURST_LINES, ration->lines + (now - ration->filled_at) * LINES_A_SECOND);
    ration->filled_at = now;
    const bool admitted = ration->lines >= 1;
    if (admitted)
        ration->lines--;
    else if (book.lost++ == book.lost_and_told)
        pthread_cond_broadcast(&book.changed);
    pthread_mutex_unlock(&book.lock);
    return admitted;
}

static bool compose_json(wf_log_level level, const char *event, json_t *fields, const char *message, wf_bytes *line)
{
    const struct timespec now = wf_clock_timespec(wf_clock_date());
    struct tm parts;
    char date[40];
    const size_t length = strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    (void)snprintf(date + length, sizeof date - length, ".%03dZ", (int)(now.tv_nsec / 1000000));
    json_t *entry =
        json_pack("{ssssssss}", "time", date, "level", wf_log_level_names[level == WF_LOG_ALWAYS ? WF_LOG_INFO : level],
                  "event", event, "message", message);
    const bool made =
        entry && (!fields || json_object_update(entry, fields) == 0) && wf_json_to_text(entry, line, NULL) == WF_OK;
    json_decref(entry);
    return made;
}

static bool append_words(wf_bytes *line, const char *words)
{
    return wf_bytes_append(line, words, strlen(words));
}

static bool compose_text(wf_log_level level, const json_t *fields, const char *message, wf_bytes *line)
{
    const char *grade = level == WF_LOG_ERROR ? "error: " : level == WF_LOG_WARNING ? "warning: " : "";
    const json_t *request = json_object_get(fields, "request");
    wf_bytes shown = {0};
    bool made = append_words(line, "wayfare: ") && append_words(line, grade) && append_words(line, message);
    if (made && request && wf_json_to_text(request, &shown, NULL) == WF_OK)
        made = append_words(line, ": ") && wf_bytes_append(line, shown.items, shown.count);
    wf_array_free(&shown);
    return made;
}

void wf_log_admitted(wf_log_level level, const char *event, json_t *fields, const char *message)
{
    wf_bytes line = {0};
    const bool made = (book.as_json ? compose_json(level, event, fields, message, &line)
                                    : compose_text(level, fields, message, &line)) &&
                      append_words(&line, "\n");
    json_decref(fields);
    pthread_mutex_lock(&book.lock);
    if (made && line.count <= BACKLOG_BYTES - book.used) {
        memcpy(book.backlog + book.used, line.items, line.count);
        book.used += line.count;
    } else {
        book.lost++;
    }
    pthread_cond_broadcast(&book.changed);
    pthread_mutex_unlock(&book.lock);
    wf_array_free(&line);
}

void wf_log(wf_log_level level, const char *event, json_t *fields, const char *format, ...)
{
    if (!wf_log_admit(level, event)) {
        json_decref(fields);
        return;
    }
    char message[8192];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    wf_text_mend(message);
    wf_log_admitted(level, event, fields, message);
}

void wf_log_flush(double seconds)
{
    if (!book.started)
        return;
    const struct timespec until = wf_clock_timespec(wf_clock_seconds() + seconds);
    pthread_mutex_lock(&book.lock);
    for (int late = 0; book.used && !late;)
        late = pthread_cond_timedwait(&book.changed, &book.lock, &until);
    pthread_mutex_unlock(&book.lock);
}

uint64_t wf_log_lost(void)
{
    pthread_mutex_lock(&book.lock);
    const uint64_t lost = book.lost;
    pthread_mutex_unlock(&book.lock);
    return lost;
}
