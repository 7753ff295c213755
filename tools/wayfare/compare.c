#include <math.h>
#include <string.h>

#include "tools/wayfare/map_file.h"
#include "tools/wayfare/picture/picture.h"
#include "tools/wayfare/race.h"
#include "tools/wayfare/request.h"

#define WHERE "WORLD|URL|MAP"

enum { DEFAULT_PAIRS = 20, DEFAULT_SEED = 1 };

typedef struct comparison {
    wf_question question;
    const char *zone; /* of bare points and random pairs; may be NULL */
    bool random;
    wf_race race;
} comparison;

static wf_runner mean_of(const wf_race *race, size_t index)
{
    const wf_runner *sum = &race->runners[index];
    const double pairs = (double)race->pairs;
    return (wf_runner){sum->cost / pairs, sum->excess / pairs, sum->expanded / pairs, sum->seconds / pairs,
                       sum->optimal};
}

/* ---- Output ---- */

static wf_words say_time(double seconds)
{
    wf_words words;
    const double micro = seconds * 1e6;
    if (micro < 999.5)
        (void)snprintf(words.text, sizeof words.text, "%.*f us", micro < 99.95, micro);
    else
        (void)snprintf(words.text, sizeof words.text, "%.*f ms", micro < 99950, micro / 1000);
    return words;
}

static void print_table(const comparison *work)
{
    const wf_race *race = &work->race;
    if (work->random)
        printf("Means of %s in %s\n", wf_say_count(race->pairs, "random pair").text, wf_say_name(work->zone).text);
    else
        printf("From %s to %s\n", wf_say_position(json_object_get(work->question.request, "from")).text,
               wf_say_position(json_object_get(work->question.request, "to")).text);
    printf("\n%-9s %12s %10s %10s %10s  %s\n", "algorithm", "cost", "excess", "expanded", "time", "optimal");
    for (size_t i = 0; i < WF_RUNNERS; i++) {
        const wf_runner mean = mean_of(race, i);
        printf("%-9s %12.2f %9.1f%% %10s %10s  ", wf_runner_names[i], mean.cost, 100 * mean.excess,
               i ? wf_say_number(mean.expanded, 0).text : "-", say_time(mean.seconds).text);
        if (mean.optimal == race->pairs || mean.optimal == 0)
            puts(mean.optimal ? "proven" : "-");
        else
            printf("proven for %zu\n", mean.optimal);
    }
}

static wf_status print_json(const wf_race *race, wf_error *error)
{
    json_t *rows = json_array();
    bool made = true;
    for (size_t i = 0; i < WF_RUNNERS; i++) {
        const wf_runner mean = mean_of(race, i);
        made &= json_array_append_new(rows, json_pack("{ss sf sf so sf sb}", "algorithm", wf_runner_names[i], "cost",
                                                      mean.cost, "excess", mean.excess, "expanded",
                                                      i ? json_real(mean.expanded) : json_null(), "seconds",
                                                      mean.seconds, "optimal", mean.optimal == race->pairs)) == 0;
    }
    json_t *answer = json_pack("{sb sI so}", "ok", true, "pairs", (json_int_t)race->pairs, "algorithms", rows);
    const wf_status status = made && answer ? wf_cli_print_json(answer, error) : wf_fail_memory(error);
    json_decref(answer);
    return status;
}

static wf_entrant describe(const wf_race *race, size_t index)
{
    const wf_runner mean = mean_of(race, index);
    wf_entrant entrant = {.name = wf_runner_names[index]};
    char excess[48];
    (void)snprintf(excess, sizeof excess, "+%.32s%%", wf_say_number(100 * mean.excess, 1).text);
    (void)snprintf(entrant.outcome.text, sizeof entrant.outcome.text, "cost %.32s \u00B7 %s",
                   wf_say_number(mean.cost, 1).text, mean.optimal ? "optimal" : excess);
    (void)snprintf(entrant.work.text, sizeof entrant.work.text, "%.32s%s \u00B7 %.32s",
                   index ? wf_say_number(mean.expanded, 0).text : "", index ? " expanded" : "by the index",
                   say_time(mean.seconds).text);
    return entrant;
}

/* Asks once more, since the searches' cells would have spoilt the timing. */
static wf_status ask_for_search(const wf_question *question, size_t index, json_t **reply, wf_error *error)
{
    if (json_object_set_new(question->request, "algorithm", json_string(wf_runner_names[index])) != 0)
        return wf_fail_memory(error);
    return wf_ask_for_picture(question, reply, error);
}

static wf_status save_picture(comparison *work, const char *file, wf_error *error)
{
    wf_question *question = &work->question;
    wf_race alone = {.pairs = 0};
    if (work->random)
        WF_TRY(wf_race_run(&alone, question, error));
    json_t *replies[WF_RUNNERS] = {NULL};
    wf_entrant entrants[WF_RUNNERS];
    wf_plan plan = {.falls_short = false};
    wf_status status = WF_OK;
    for (size_t i = 0; status == WF_OK && i < WF_RUNNERS; i++) {
        entrants[i] = describe(alone.pairs ? &alone : &work->race, i);
        status = ask_for_search(question, i, &replies[i], error);
        if (status == WF_OK)
            status = i ? wf_plan_add(&plan, replies[i], error) : wf_plan_read(&plan, question, replies[i], error);
        const json_t *legs = json_object_get(replies[i], "legs");
        for (size_t k = 0; k < json_array_size(legs); k++) /* the plan's own copy takes a tenth of the memory */
            json_object_del(json_array_get(legs, k), "searched");
    }
    if (status == WF_OK)
        status = wf_picture_save_contest(file, &plan, entrants, question->endpoint, error);
    wf_plan_free(&plan);
    for (size_t i = 0; i < WF_RUNNERS; i++)
        json_decref(replies[i]);
    return status;
}

/* ---- The question ---- */

static wf_status make_request(comparison *work, wf_error *error)
{
    const wf_arguments *arguments = work->question.arguments;
    if (!work->random && !wf_argument_text(arguments, "TO"))
        return wf_fail(error, WF_BAD_REQUEST, "TO is missing; give both FROM and TO, or neither for random pairs");
    if (!work->random && (wf_argument_text(arguments, "pairs") || wf_argument_text(arguments, "seed")))
        return wf_fail(error, WF_BAD_REQUEST, "--pairs and --seed are for random pairs; leave out FROM and TO");
    if (work->random && !work->zone)
        return wf_fail(error, WF_BAD_REQUEST, "give FROM and TO, or --zone ZONE for random pairs");
    WF_TRY(wf_check_picture_file(arguments, error));
    WF_TRY(wf_request_make(arguments, &work->question.request, error));
    json_t *request = work->question.request;
    if (json_object_set_new(request, "op", json_string("route")) != 0)
        return wf_fail_memory(error);
    if (work->zone) {
        WF_TRY(wf_request_place_point(request, "from", work->zone, error));
        WF_TRY(wf_request_place_point(request, "to", work->zone, error));
    }
    return WF_OK;
}

static wf_status compare(comparison *work, wf_error *error)
{
    wf_question *question = &work->question;
    const wf_arguments *arguments = question->arguments;
    WF_TRY(make_request(work, error));
    WF_TRY(wf_endpoint_open_any(arguments, &question->endpoint, error));
    if (work->random)
        WF_TRY(wf_race_run_random(&work->race, question, work->zone,
                                  (size_t)wf_argument_number(arguments, "pairs", DEFAULT_PAIRS),
                                  (uint64_t)wf_argument_number(arguments, "seed", DEFAULT_SEED), error));
    else
        WF_TRY(wf_race_run(&work->race, question, error));
    if (wf_reply_failure(question->reply))
        return wf_question_conclude(question, &(wf_stages){.prepare = NULL, .save = NULL, .show = NULL}, error);
    if (wf_argument_text(arguments, "svg"))
        WF_TRY(save_picture(work, wf_argument_text(arguments, "svg"), error));
    if (wf_argument_text(arguments, "json"))
        return print_json(&work->race, error);
    print_table(work);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    const char *where = wf_argument_text(arguments, WHERE);
    comparison work = {.question.arguments = arguments,
                       .zone = wf_argument_text(arguments, "zone"),
                       .random = !wf_argument_text(arguments, "FROM")};
    wf_words own_zone;
    if (!work.zone && wf_is_map_file(where)) {
        own_zone = wf_map_file_zone(where);
        work.zone = own_zone.text;
    }
    wf_error error;
    return wf_question_end(&work.question, compare(&work, &error), &error);
}

const wf_command wf_command_compare = {
    .name = "compare",
    .summary = "run every search algorithm side by side",
    .about = "Finds one trip with every algorithm, and prints for each the cost, how far that is above the best, the "
             "nodes that it expanded and the time that it took. Without FROM and TO it gives the means over random "
             "pairs. A .map or .png file of your own will do in place of a world.",
    .operands =
        {
            {.name = WHERE, .help = "a world file, a server's address, or a lone .map or .png file"},
            {.name = "FROM",
             .key = "from",
             .type = WF_VALUE_POSITION,
             .optional = true,
             .help = "the start: a place or zone:x,y; on a lone map or with --zone, just x,y"},
            {.name = "TO",
             .key = "to",
             .type = WF_VALUE_POSITION,
             .optional = true,
             .help = "the goal, written the same way"},
        },
    .options =
        {
            {.name = "zone", .value = "ZONE", .help = "the grid in which to pick random pairs"},
            {.name = "pairs",
             .value = "N",
             .type = WF_VALUE_WHOLE,
             .least = 1,
             .most = 1e6,
             .help = "how many random pairs (default: 20)"},
            {.name = "seed",
             .value = "N",
             .type = WF_VALUE_WHOLE,
             .most = 1e15,
             .help = "the same seed picks the same pairs (default: 1)"},
            WF_OPTION_OBSTACLE,
            WF_OPTION_SNAP,
            WF_OPTION_PATH,
            {.name = "svg", .value = "FILE", .help = "also draw what each searched; of random pairs, for the longest"},
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
            WF_OPTIONS_TRAVELLER,
        },
    .examples =
        {
            "wayfare compare demo.world inn harbour",
            "wayfare compare demo.world inn temple --obstacle 40,42,3 --svg searches.svg",
            "wayfare compare demo.world --zone wilds --pairs 10 --json",
        },
    .run = run,
};
