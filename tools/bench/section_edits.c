/* Routes through a server that is taking edits. It serves a copy, so the other sections' world stays as built. */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "service/ops/json.h"
#include "tools/bench/ask.h"
#include "tools/bench/output.h"

enum { EDITS_A_SECOND = 200, ROCKFALLS = 40, MOST_ROUTES = 5000 };

typedef struct editor {
    const wf_bench *bench;
    wf_dice dice;
    uint32_t rocks;    /* that have fallen; the last ROCKFALLS of them stand */
    uint32_t breaches; /* of edits in a hundred, how many also make a breach or mend the last */
    bool breached;
    wf_bytes request, reply;
    atomic_bool stopping;
    uint32_t streamed;
    wf_status status;
    wf_error error;
} editor;

/* Beside a sampled goal, where routes will meet it. */
static json_t *any_shape(editor *self, const char *verb, json_t *name)
{
    const wf_pairs *pairs = &self->bench->anywhere.routed;
    const wf_site site = pairs->items[wf_dice_below(&self->dice, (uint32_t)pairs->count)].to;
    const double x = site.at.x + 1, y = site.at.y + 1;
    return json_pack("{ss so ss s[ffff]}", "do", verb, "name", name, "zone",
                     self->bench->imported.blueprint.zones.items[site.zone].name, "rect", x, y, x + 3, y + 1);
}

static json_t *next_changes(editor *self)
{
    json_t *changes = json_pack("[o]", any_shape(self, "block", json_sprintf("rock%u", self->rocks)));
    if (self->rocks++ >= ROCKFALLS)
        (void)json_array_append_new(changes, json_pack("{ss so}", "do", "unblock", "name",
                                                       json_sprintf("rock%u", self->rocks - ROCKFALLS - 1)));
    if (!wf_dice_chance(&self->dice, self->breaches))
        return changes;
    (void)json_array_append_new(changes, self->breached ? json_pack("{ss ss}", "do", "restore", "name", "breach")
                                                        : any_shape(self, "clear", json_string("breach")));
    self->breached = !self->breached;
    return changes;
}

static wf_status send_edit(editor *self, bool durable)
{
    json_t *id = json_sprintf("edit%u", self->rocks), *reply = NULL;
    json_t *request =
        json_pack("{ss so sb so}", "op", "edit", "id", id, "durable", durable, "changes", next_changes(self));
    wf_status status =
        request ? wf_json_to_msgpack(request, &self->request, &self->error) : wf_fail_memory(&self->error);
    json_decref(request);
    WF_TRY(status);
    WF_TRY(wf_client_exchange(self->bench->server.admin, &self->request, &self->reply, &self->error));
    WF_TRY(wf_msgpack_to_json(self->reply.items, self->reply.count, &reply, &self->error));
    const char *message = json_string_value(json_object_get(json_object_get(reply, "error"), "message"));
    if (message)
        status = wf_fail(&self->error, WF_INTERNAL, "the server refused an edit: %s", message);
    json_decref(reply);
    return status;
}

static void *stream(void *context)
{
    editor *self = context;
    const double began = wf_clock_seconds(CLOCK_MONOTONIC);
    for (self->streamed = 0; self->status == WF_OK && !atomic_load(&self->stopping); self->streamed++) {
        self->status = send_edit(self, true);
        const double due = began + (self->streamed + 1.0) / EDITS_A_SECOND;
        (void)usleep((useconds_t)(fmax(due - wf_clock_seconds(CLOCK_MONOTONIC), 0) * 1e6));
    }
    return NULL;
}

static void report_ranks(const char *what, double *seconds, size_t count)
{
    wf_bench_sort(seconds, count);
    wf_bench_report(what, "median %.0f us, 90%% %.0f, 99%% %.0f, slowest %.0f", seconds[(count - 1) / 2] * 1e6,
                    seconds[(count - 1) * 90 / 100] * 1e6, seconds[(count - 1) * 99 / 100] * 1e6,
                    seconds[count - 1] * 1e6);
}

static wf_status time_edits(editor *self, const char *what, bool durable)
{
    double seconds[ROCKFALLS];
    for (int i = 0; i < ROCKFALLS; i++) {
        const double began = wf_clock_seconds(CLOCK_MONOTONIC);
        WF_TRY(send_edit(self, durable));
        seconds[i] = wf_clock_seconds(CLOCK_MONOTONIC) - began;
    }
    report_ranks(what, seconds, ROCKFALLS);
    return WF_OK;
}

static wf_status time_routes(wf_bench *bench, const char *what, bool singly)
{
    wf_answers answers;
    const wf_question question = {.op = "route", .singly = singly, .amid_blocks = true};
    const wf_status status = wf_bench_ask(bench, question, &bench->anywhere.routed, false, &answers);
    if (status == WF_OK && singly)
        report_ranks(what, answers.seconds.items, answers.seconds.count);
    else if (status == WF_OK)
        wf_bench_report(what, "%.1f us", answers.cpu * 1e6);
    wf_answers_free(&answers);
    return status;
}

static wf_status time_under_stream(wf_bench *bench, editor *self, const char *what)
{
    pthread_t thread;
    const double began = wf_clock_seconds(CLOCK_MONOTONIC);
    atomic_store(&self->stopping, false);
    if (pthread_create(&thread, NULL, stream, self) != 0)
        return wf_fail(&bench->error, WF_IO_ERROR, "cannot start a thread");
    const wf_status status = time_routes(bench, what, true);
    atomic_store(&self->stopping, true);
    (void)pthread_join(thread, NULL);
    WF_TRY(status);
    WF_TRY(self->status);
    wf_bench_report("  edits made meanwhile", "%u, or %.0f a second", self->streamed,
                    self->streamed / (wf_clock_seconds(CLOCK_MONOTONIC) - began));
    return WF_OK;
}

static wf_status measure(wf_bench *bench, editor *self)
{
    WF_TRY(time_routes(bench, "server CPU a route, with no edit", false));
    WF_TRY(time_routes(bench, "a route's round trip, with no edit", true));
    WF_TRY(time_edits(self, "an edit's round trip, durable", true));
    WF_TRY(time_edits(self, "an edit's round trip, not durable", false));
    WF_TRY(time_routes(bench, "server CPU a route, 40 rockfalls standing", false));
    WF_TRY(time_under_stream(bench, self, "round trip under 200 rockfalls a second"));
    self->breaches = 5;
    return time_under_stream(bench, self, "the same, and a breach with one in 20");
}

/* The borrower shares the bench's source and questions, and has a server of its own. */
static wf_status run(wf_bench *bench)
{
    WF_TRY(wf_bench_need_server(bench));
    wf_bench borrower = {.options = bench->options, .imported = bench->imported, .anywhere = bench->anywhere};
    if (borrower.anywhere.routed.count > MOST_ROUTES)
        borrower.anywhere.routed.count = MOST_ROUTES;
    WF_TRY(wf_output_path(borrower.world_file, bench->options.work, "edited.db", &bench->error));
    WF_TRY(wf_backup(bench->world_file, borrower.world_file, &bench->error));
    editor self = {.bench = &borrower, .dice.seed = bench->options.seed};
    wf_status status =
        wf_served_start(bench->options.program, borrower.world_file, true, &borrower.server, &borrower.error);
    if (status == WF_OK)
        status = measure(&borrower, &self);
    bench->error = *self.error.message ? self.error : borrower.error;
    wf_served_stop(&borrower.server);
    wf_array_free(&self.request);
    wf_array_free(&self.reply);
    return status;
}

const wf_bench_section wf_bench_edits = {"edits", "routes while the world changes", run, false};
