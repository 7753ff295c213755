#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "service/net/address.h"
#include "tools/load/drive.h"
#include "tools/wayfare/credentials.h"
#include "tools/wayfare/load/requests.h"

enum { MOST_SERVERS = 64 };

/* The generator has kept up if it sent 99 messages in 100 within this time of their being due. */
static const double TOLERABLE_LATENESS = 0.01;

static const struct {
    const char *name;
    double share;
} ranks[] = {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p99.9", 0.999}, {"max", 1}};

typedef struct trial {
    wf_url_list urls;
    wf_wire_target targets[MOST_SERVERS];
    wf_cipher_keys keys;
    wf_script singles, batches;
    wf_load_plan plan;
    wf_load_tally tally;
    char fault[160]; /* empty if it passed */
} trial;

static wf_status make_requests(trial *self, const wf_arguments *arguments, wf_error *error)
{
    const char *file = wf_argument_text(arguments, "requests");
    if (file)
        return wf_script_read(file, &self->singles, error);
    wf_endpoint *endpoint;
    wf_status status = wf_endpoint_open(arguments, &endpoint, error);
    if (status == WF_OK)
        status = wf_script_invent(endpoint, (uint64_t)wf_argument_number(arguments, "seed", 1), &self->singles, error);
    wf_endpoint_close(endpoint);
    return status;
}

static wf_status find_targets(trial *self, const wf_arguments *arguments, wf_error *error)
{
    const char *const *urls = self->urls.urls.items;
    wf_client_options given = WF_CLIENT_OPTIONS_INIT;
    WF_TRY(wf_cli_find_credentials(arguments, urls, self->urls.urls.count, &given, error));
    if (given.tls_ca_file)
        WF_TRY(wf_cipher_keys_read(&(wf_tls_files){given.tls_ca_file, given.tls_cert_file, given.tls_key_file},
                                   &self->keys, error));
    for (size_t i = 0; i < self->urls.urls.count; i++) {
        WF_TRY(wf_wire_find(urls[i], self->plan.timeout, &self->targets[i], error));
        self->targets[i].keys = wf_address_is_tls(urls[i]) ? &self->keys : NULL;
    }
    return WF_OK;
}

static wf_status prepare(trial *self, const wf_arguments *arguments, wf_error *error)
{
    WF_TRY(wf_url_list_split(wf_argument_text(arguments, "URL"), &self->urls, error));
    if (self->urls.urls.count > MOST_SERVERS)
        return wf_fail(error, WF_BAD_REQUEST, "at most %d servers can be loaded at once", MOST_SERVERS);
    const uint32_t batch = (uint32_t)wf_argument_number(arguments, "batch", 1);
    self->plan = (wf_load_plan){.targets = self->targets,
                                .target_count = self->urls.urls.count,
                                .script = batch > 1 ? &self->batches : &self->singles,
                                .rate = wf_argument_number(arguments, "rate", 1000),
                                .warm_up = wf_argument_number(arguments, "warm-up", 1),
                                .seconds = wf_argument_number(arguments, "seconds", 10),
                                .timeout = wf_argument_number(arguments, "timeout", 30),
                                .connections = (uint32_t)wf_argument_number(arguments, "connections", 4),
                                .outstanding = (uint32_t)wf_argument_number(arguments, "outstanding", 100000)};
    if (self->plan.rate * self->plan.seconds < batch)
        return wf_fail(error, WF_BAD_REQUEST, "not one message would be due; raise --rate or --seconds");
    WF_TRY(find_targets(self, arguments, error));
    WF_TRY(make_requests(self, arguments, error));
    return batch > 1 ? wf_script_in_batches(&self->singles, batch, &self->batches, error) : WF_OK;
}

/* That there is no route is an answer like any other. */
static uint64_t count_failures(const wf_load_tally *tally)
{
    uint64_t failures = tally->offered - tally->accepted;
    for (size_t i = 0; i < tally->code_count; i++)
        if (strcmp(tally->codes[i].name, "no_route") != 0)
            failures += tally->codes[i].count;
    return failures;
}

static void judge_trial(trial *self, const wf_arguments *arguments)
{
    const uint64_t failures = count_failures(&self->tally);
    const double most_percent = wf_argument_number(arguments, "max-failed", 0);
    const double p99 = wf_spread_rank(&self->tally.latency, 0.99) * 1e3;
    const double most_p99 = wf_argument_number(arguments, "max-p99-ms", INFINITY);
    if ((double)failures * 100 > most_percent * (double)self->tally.offered)
        (void)snprintf(self->fault, sizeof self->fault, "%" PRIu64 " of %" PRIu64 " requests failed, more than %g%%",
                       failures, self->tally.offered, most_percent);
    else if (p99 > most_p99)
        (void)snprintf(self->fault, sizeof self->fault, "p99 is %.3f ms, more than %g", p99, most_p99);
    else if (self->tally.accepted == 0)
        (void)snprintf(self->fault, sizeof self->fault, "no request was accepted");
}

static double lateness_of(const trial *self)
{
    return wf_spread_rank(&self->tally.lateness, 0.99);
}

static void print_count(const char *name, uint64_t count, const wf_load_tally *tally)
{
    printf("%-16s%10" PRIu64 "  %6.2f%%\n", name, count, 100 * (double)count / (double)tally->offered);
}

static void print_for_people(const trial *self)
{
    const wf_load_tally *tally = &self->tally;
    printf("offered   %.0f a second for %g s\nachieved  %.0f a second\n", self->plan.rate, self->plan.seconds,
           tally->achieved);
    if (tally->accepted > 0) {
        printf("latency   ");
        for (size_t i = 0; i < WF_COUNT_OF(ranks); i++)
            printf("%s %.3f%s", ranks[i].name, wf_spread_rank(&tally->latency, ranks[i].share) * 1e3,
                   i + 1 < WF_COUNT_OF(ranks) ? ", " : " ms\n");
    }
    putchar('\n');
    print_count("accepted", tally->accepted, tally);
    for (size_t i = 0; i < tally->code_count; i++) {
        printf("  %-14s%10" PRIu64 "\n", tally->codes[i].name, tally->codes[i].count);
    }
    print_count("busy", tally->busy, tally);
    print_count("timeouts", tally->timeouts, tally);
    print_count("lost", tally->lost, tally);
    print_count("unsent", tally->unsent, tally);
    printf("\nThe generator took %.0f%% of a core, and ", tally->cpu_share * 100);
    if (lateness_of(self) > TOLERABLE_LATENESS)
        printf("DID NOT KEEP UP: it sent one message in 100 at least %.1f ms late,\nwhich is part of the latency. "
               "Give it a core of its own, or share the rate among several.\n",
               lateness_of(self) * 1e3);
    else
        puts("kept up.");
    if (tally->unsent > 0)
        puts("Some requests were not sent: no connection could take them, or --outstanding were unanswered.");
    if (*self->fault)
        printf("Failed: %s.\n", self->fault);
}

static json_t *milliseconds(double seconds)
{
    return json_real(ceil(seconds * 1e6) / 1e3);
}

static wf_status print_for_scripts(const trial *self, wf_error *error)
{
    const wf_load_tally *tally = &self->tally;
    json_t *latency = tally->accepted > 0 ? json_object() : json_null(), *errors = json_object();
    for (size_t i = 0; tally->accepted > 0 && i < WF_COUNT_OF(ranks); i++)
        (void)json_object_set_new(latency, ranks[i].name,
                                  milliseconds(wf_spread_rank(&tally->latency, ranks[i].share)));
    for (size_t i = 0; i < tally->code_count; i++)
        (void)json_object_set_new(errors, tally->codes[i].name, json_integer((json_int_t)tally->codes[i].count));
    json_t *generator = json_pack("{sb so sf}", "kept_up", lateness_of(self) <= TOLERABLE_LATENESS, "late_ms",
                                  milliseconds(lateness_of(self)), "cpu", round(tally->cpu_share * 1e3) / 1e3);
    json_t *report = json_pack("{sb sb sf sf sf so sI sI so sI sI sI sI so}", "ok", true, "passed", !*self->fault,
                               "seconds", self->plan.seconds, "offered_rate", self->plan.rate, "achieved_rate",
                               round(tally->achieved * 10) / 10, "latency_ms", latency, "offered",
                               (json_int_t)tally->offered, "accepted", (json_int_t)tally->accepted, "errors", errors,
                               "busy", (json_int_t)tally->busy, "timeouts", (json_int_t)tally->timeouts, "lost",
                               (json_int_t)tally->lost, "unsent", (json_int_t)tally->unsent, "generator", generator);
    const wf_status status = report ? wf_cli_print_json(report, error) : wf_fail_memory(error);
    json_decref(report);
    return status;
}

static wf_status hold_trial(trial *self, const wf_arguments *arguments, wf_error *error)
{
    WF_TRY(prepare(self, arguments, error));
    WF_TRY(wf_load_drive(&self->plan, &self->tally, error));
    judge_trial(self, arguments);
    if (wf_argument_text(arguments, "json"))
        return print_for_scripts(self, error);
    print_for_people(self);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    trial self = {0};
    wf_error error;
    const wf_status status = hold_trial(&self, arguments, &error);
    wf_script_free(&self.singles);
    wf_script_free(&self.batches);
    wf_cipher_keys_free(&self.keys);
    wf_url_list_free(&self.urls);
    if (status != WF_OK)
        return wf_cli_fail(arguments, status, "%s", error.message);
    return *self.fault ? WF_EXIT_NO : WF_EXIT_OK;
}

#define AMOUNT(option, word, kind, low, high, text)                                                                    \
    {                                                                                                                  \
        .name = (option), .value = (word), .type = (kind), .least = (low), .most = (high), .help = (text)              \
    }

const wf_command wf_command_load = {
    .name = "load",
    .summary = "measure a server at a fixed rate of requests",
    .about = "Sends requests at a fixed rate, however slowly they are answered, and reports throughput and latency. "
             "Latency counts from when a request was due, so a stall is not hidden. The exit status is 1 if too many "
             "requests fail, or if they take too long.",
    .operands = {{.name = "URL", .help = "a server's address, or several joined by commas"}},
    .options =
        {
            AMOUNT("rate", "N", WF_VALUE_NUMBER, 0.01, 1e7, "requests a second, over all servers (default: 1000)"),
            AMOUNT("seconds", "SECONDS", WF_VALUE_NUMBER, 0.01, 1e6, "how long to measure (default: 10)"),
            AMOUNT("warm-up", "SECONDS", WF_VALUE_NUMBER, 0, 3600, "how long to send before that (default: 1)"),
            AMOUNT("connections", "N", WF_VALUE_WHOLE, 1, 1000, "connections to each server (default: 4)"),
            AMOUNT("batch", "N", WF_VALUE_WHOLE, 1, 10000, "requests in each message (default: 1)"),
            {.name = "requests",
             .value = "FILE",
             .help = "send these lines of JSON, round and round; - is standard input (default: random routes)"},
            AMOUNT("seed", "N", WF_VALUE_WHOLE, 0, 1e15, "which random routes (default: 1)"),
            AMOUNT("outstanding", "N", WF_VALUE_WHOLE, 1, 1e6, "the most unanswered messages (default: 100000)"),
            WF_OPTIONS_SERVER,
            AMOUNT("max-failed", "PERCENT", WF_VALUE_NUMBER, 0, 100, "how many requests may fail (default: 0)"),
            AMOUNT("max-p99-ms", "MS", WF_VALUE_NUMBER, 0, 1e9, "the highest 99th percentile that passes"),
            {.name = "json", .help = "print the report, or the error, as one line of JSON"},
        },
    .examples =
        {
            "wayfare load tcp://127.0.0.1:7400 --rate 5000",
            "wayfare load tcp://127.0.0.1:7400 --rate 20000 --batch 50 --max-failed 1 --json",
        },
    .run = run,
};
