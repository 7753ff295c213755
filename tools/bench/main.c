#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "tools/bench/bench.h"

/* `scale`, `zones` and `large` come while this process is still small, and `server` after the sections whose questions
 * add to its peak memory. */
static const wf_bench_section *const sections[] = {
    &wf_bench_scale,     &wf_bench_zones,      &wf_bench_large,  &wf_bench_build,      &wf_bench_routes,
    &wf_bench_chains,    &wf_bench_latency,    &wf_bench_server, &wf_bench_load,       &wf_bench_edits,
    &wf_bench_instances, &wf_bench_travellers, &wf_bench_many,   &wf_bench_algorithms, &wf_bench_weighted,
    &wf_bench_smooth,    &wf_bench_detour,     &wf_bench_verify, &wf_bench_follower,   &wf_bench_crowds};

static const wf_bench_options defaults = {.program = "build/wayfare",
                                          .work = "build/bench",
                                          .seed = 1,
                                          .zones = 400,
                                          .routes = 10000,
                                          .checks = 20,
                                          .polygons = 10000,
                                          .large = 500000,
                                          .most_zones = 10000,
                                          .side = 4096,
                                          .instances = 5000,
                                          .units = 50000,
                                          .spell_ms = 250};

void wf_bench_report(const char *what, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("  %-44s", what);
    vprintf(format, arguments);
    putchar('\n');
    (void)fflush(stdout);
    va_end(arguments);
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void wf_bench_sort(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare_numbers);
}

static void print_help(void)
{
    printf("Usage: wayfare-bench [OPTIONS] [SECTION]...\n\n"
           "  --source FOLDER  the world source to measure (default: a generated one)\n"
           "  --zones N        zones in the generated world (default: %u)\n"
           "  --seed N         for the generated world and the questions (default: %u)\n"
           "  --routes N       questions in each of the server's measurements (default: %u)\n"
           "  --checks N       of which the plain search answers (default: %u)\n"
           "  --polygons N     in each navmesh of the section detour (default: %u)\n"
           "  --large N        polygons in the larger navmesh of the section scale (default: %u)\n"
           "  --most-zones N   in the larger world of the section zones (default: %u)\n"
           "  --side N         of the grid of the section large (default: %u)\n"
           "  --instances N    in the section instances (default: %u)\n"
           "  --units N        in the largest crowd of the section crowds (default: %u)\n"
           "  --spell-ms N     the length of a spell of load in the section load (default: %u)\n"
           "  --program FILE   the wayfare command (default: %s)\n"
           "  --work FOLDER    where files are made (default: %s)\n\nSections (default: all but the slow):\n",
           defaults.zones, defaults.seed, defaults.routes, defaults.checks, defaults.polygons, defaults.large,
           defaults.most_zones, defaults.side, defaults.instances, defaults.units, defaults.spell_ms, defaults.program,
           defaults.work);
    for (size_t i = 0; i < WF_COUNT_OF(sections); i++)
        printf("  %-16s %s%s\n", sections[i]->name, sections[i]->title, sections[i]->slow ? " (slow)" : "");
}

static wf_status read_count(const char *option, uint32_t least, uint32_t most, uint32_t *count, wf_error *error)
{
    char *end = NULL;
    errno = 0;
    long long value = strtoll(optarg, &end, 10);
    if (errno || end == optarg || *end || value < least || value > most)
        return wf_fail(error, WF_BAD_REQUEST, "--%s takes a whole number from %u to %u, not %s", option, least, most,
                       wf_quote(optarg).text);
    *count = (uint32_t)value;
    return WF_OK;
}

static wf_status take_option(int letter, wf_bench_options *options, wf_error *error)
{
    switch (letter) {
    case 'p':
        options->program = optarg;
        return WF_OK;
    case 'w':
        options->work = optarg;
        return WF_OK;
    case 's':
        options->source = optarg;
        return WF_OK;
    case 'e':
        return read_count("seed", 0, UINT32_MAX, &options->seed, error);
    case 'z':
        return read_count("zones", 1, 100000, &options->zones, error);
    case 'r':
        return read_count("routes", 1, 1000000, &options->routes, error);
    case 'c':
        return read_count("checks", 1, 1000000, &options->checks, error);
    case 'g':
        return read_count("polygons", 100, 20000, &options->polygons, error);
    case 'l':
        return read_count("large", 1000, 4000000, &options->large, error);
    case 'm':
        return read_count("most-zones", 10, 50000, &options->most_zones, error);
    case 'i':
        return read_count("side", 64, 16384, &options->side, error);
    case 'n':
        return read_count("instances", 1, 100000, &options->instances, error);
    case 'u':
        return read_count("units", 100, 500000, &options->units, error);
    case 't':
        return read_count("spell-ms", 1, 60000, &options->spell_ms, error);
    default:
        return wf_fail(error, WF_BAD_REQUEST, "see --help for the options");
    }
}

static wf_status choose_sections(int count, char **names, bool *chosen, wf_error *error)
{
    for (size_t i = 0; i < WF_COUNT_OF(sections); i++)
        chosen[i] = count == 0 && !sections[i]->slow;
    for (int n = 0; n < count; n++) {
        size_t i = 0;
        while (i < WF_COUNT_OF(sections) && strcmp(sections[i]->name, names[n]) != 0)
            i++;
        if (i == WF_COUNT_OF(sections))
            return wf_fail(error, WF_BAD_REQUEST, "there is no section %s; see --help", wf_quote(names[n]).text);
        chosen[i] = true;
    }
    return WF_OK;
}

static wf_status run(wf_bench *bench, int count, char **words)
{
    static const struct option known[] = {
        {"program", required_argument, NULL, 'p'}, {"work", required_argument, NULL, 'w'},
        {"source", required_argument, NULL, 's'},  {"seed", required_argument, NULL, 'e'},
        {"zones", required_argument, NULL, 'z'},   {"routes", required_argument, NULL, 'r'},
        {"checks", required_argument, NULL, 'c'},  {"polygons", required_argument, NULL, 'g'},
        {"large", required_argument, NULL, 'l'},   {"most-zones", required_argument, NULL, 'm'},
        {"side", required_argument, NULL, 'i'},    {"instances", required_argument, NULL, 'n'},
        {"units", required_argument, NULL, 'u'},   {"spell-ms", required_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},          {NULL, 0, NULL, 0}};
    for (int letter; (letter = getopt_long(count, words, "h", known, NULL)) != -1;) {
        if (letter == 'h') {
            print_help();
            return WF_OK;
        }
        WF_TRY(take_option(letter, &bench->options, &bench->error));
    }
    bool chosen[WF_COUNT_OF(sections)];
    WF_TRY(choose_sections(count - optind, words + optind, chosen, &bench->error));
    for (size_t i = 0; i < WF_COUNT_OF(sections); i++) {
        if (!chosen[i])
            continue;
        printf("%s: %s\n", sections[i]->name, sections[i]->title);
        (void)fflush(stdout);
        WF_TRY(sections[i]->run(bench));
    }
    return WF_OK;
}

int main(int count, char **words)
{
    wf_bench bench = {.options = defaults};
    wf_status status = run(&bench, count, words);
    if (status != WF_OK)
        (void)fprintf(stderr, "wayfare-bench: %s\n", bench.error.message);
    wf_bench_free(&bench);
    if (status == WF_OK)
        return 0;
    return status == WF_INTERNAL ? 1 : 2;
}
