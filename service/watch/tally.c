#include "service/watch/tally.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "service/ops/call.h"
#include "service/ops/clock.h"
#include "service/ops/limits.h"
#include "service/watch/exposition.h"
#include "service/watch/slow.h"

#define LABEL_OF(name, role) #name,
static const char *const OPERATION_LABELS[] = {"unknown", WF_OPERATIONS(LABEL_OF)};

/* The last also stands for any that is not here. */
static const char *const CODE_LABELS[] = {"ok",        "no_route",  "bad_request", "unknown_name", "off_map",
                                          "too_large", "deadline",  "busy",        "conflict",     "forbidden",
                                          "in_doubt",  "bad_world", "io_error",    "internal"};

static const double BUCKET_SECONDS[] = {0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                        0.025,   0.05,   0.1,     0.25,   1,     2.5,    10};

enum {
    CODES = WF_COUNT_OF(CODE_LABELS),
    SERIES = WF_COUNT_OF(OPERATION_LABELS) * CODES,
    BOUNDS = WF_COUNT_OF(BUCKET_SECONDS)
};

/* The figures of one series. The first are a histogram's buckets. */
enum { MICROSECONDS = BOUNDS + 1, BATCHED, FIGURES };

/* After the series comes a row for the time spent in the queue. */
enum { QUEUE_ROW = SERIES, ROWS };

struct wf_tally {
    wf_tally *next;
    double opened;
    uint32_t batch_size;            /* of the open message */
    uint16_t batched[WF_MAX_BATCH]; /* the series of each of its requests */
    _Atomic uint64_t rows[ROWS][FIGURES];
};

static _Atomic(wf_tally *) all_tallies;
static bool tallying;
static double slow_from;

void wf_tallies_begin(double slow_seconds)
{
    tallying = true;
    slow_from = slow_seconds;
}

wf_status wf_tally_create(wf_tally **tally, wf_error *error)
{
    wf_tally *made = *tally = tallying ? calloc(1, sizeof *made) : NULL;
    if (!made)
        return tallying ? wf_fail_memory(error) : WF_OK;
    made->next = all_tallies;
    while (!atomic_compare_exchange_weak(&all_tallies, &made->next, made))
        continue;
    return WF_OK;
}

static size_t series_of(wf_tally_mark mark)
{
    size_t code = 0;
    while (mark.code && code < CODES - 1 && strcmp(mark.code, CODE_LABELS[code]) != 0)
        code++;
    return mark.operation * CODES + code;
}

/* With one writer, this needs no locked instruction. */
static void raise_figure(_Atomic uint64_t *figure, uint64_t by)
{
    atomic_store_explicit(figure, atomic_load_explicit(figure, memory_order_relaxed) + by, memory_order_relaxed);
}

static void observe_seconds(_Atomic uint64_t *row, double seconds)
{
    size_t bucket = 0;
    while (bucket < BOUNDS && seconds > BUCKET_SECONDS[bucket])
        bucket++;
    raise_figure(&row[bucket], 1);
    raise_figure(&row[MICROSECONDS], seconds > 0 ? (uint64_t)(seconds * 1e6 + 0.5) : 0);
}

void wf_tally_open(wf_tally *tally)
{
    tally->batch_size = 0;
    tally->opened = wf_clock_seconds();
}

void wf_tally_expect_batch(wf_tally *tally, uint32_t size)
{
    tally->batch_size = size;
}

void wf_tally_mark_batched(wf_tally *tally, uint32_t place, wf_tally_mark mark)
{
    tally->batched[place] = (uint16_t)series_of(mark);
}

void wf_tally_close(wf_tally *tally, wf_tally_mark mark, double arrival, const msgpack_object *request)
{
    const double queued = tally->opened - arrival, worked = wf_clock_seconds() - tally->opened;
    const size_t series = series_of(mark);
    observe_seconds(tally->rows[series], queued + worked);
    observe_seconds(tally->rows[QUEUE_ROW], queued);
    for (size_t i = 0; !mark.code && i < tally->batch_size; i++)
        raise_figure(&tally->rows[tally->batched[i]][BATCHED], 1);
    if (queued + worked > slow_from)
        wf_log_slow_request(OPERATION_LABELS[mark.operation], CODE_LABELS[series % CODES], queued, worked, request);
}

typedef struct summed_row {
    uint64_t figures[FIGURES], count;
    char labels[64];
} summed_row;

static void sum_row(size_t row, summed_row *sum)
{
    for (const wf_tally *each = all_tallies; each; each = each->next)
        for (size_t i = 0; i < FIGURES; i++)
            sum->figures[i] += atomic_load_explicit(&each->rows[row][i], memory_order_relaxed);
    for (size_t i = 0; i <= BOUNDS; i++)
        sum->count += sum->figures[i];
    if (row < SERIES)
        (void)snprintf(sum->labels, sizeof sum->labels, "op=\"%s\",code=\"%s\"", OPERATION_LABELS[row / CODES],
                       CODE_LABELS[row % CODES]);
}

static void write_histogram(FILE *out, const char *name, const summed_row *sum)
{
    const char *comma = *sum->labels ? "," : "";
    uint64_t below = 0;
    for (size_t i = 0; i < BOUNDS; i++) {
        below += sum->figures[i];
        (void)fprintf(out, "%s_bucket{%s%sle=\"%g\"} %" PRIu64 "\n", name, sum->labels, comma, BUCKET_SECONDS[i],
                      below);
    }
    (void)fprintf(out, "%s_bucket{%s%sle=\"+Inf\"} %" PRIu64 "\n", name, sum->labels, comma, sum->count);
    char part[64];
    (void)snprintf(part, sizeof part, "%s_sum", name);
    wf_metric_sample(out, part, sum->labels, (double)sum->figures[MICROSECONDS] / 1e6);
    (void)snprintf(part, sizeof part, "%s_count", name);
    wf_metric_sample(out, part, sum->labels, (double)sum->count);
}

/* The first counter has all its series from the start, since a rate misses the first step of one that appears later. */
static void write_sums(FILE *out, const summed_row *sums)
{
    const char *name = wf_metric_begin(out, "wayfare_requests_total", "Messages answered; a batch is one.");
    for (size_t i = 0; i < SERIES; i++)
        wf_metric_sample(out, name, sums[i].labels, (double)sums[i].count);
    name = wf_metric_begin(out, "wayfare_batched_requests_total", "Requests answered within batches.");
    for (size_t i = 0; i < SERIES; i++)
        if (sums[i].figures[BATCHED])
            wf_metric_sample(out, name, sums[i].labels, (double)sums[i].figures[BATCHED]);
    name = wf_metric_begin_histogram(out, "wayfare_request_duration_seconds", "From a message's arrival to its reply.");
    for (size_t i = 0; i < SERIES; i++)
        if (sums[i].count)
            write_histogram(out, name, &sums[i]);
    name = wf_metric_begin_histogram(out, "wayfare_queue_wait_seconds", "From a message's arrival until work began.");
    write_histogram(out, name, &sums[QUEUE_ROW]);
}

void wf_tallies_write(FILE *out)
{
    summed_row sums[ROWS] = {0};
    for (size_t row = 0; row < ROWS; row++)
        sum_row(row, &sums[row]);
    write_sums(out, sums);
}
