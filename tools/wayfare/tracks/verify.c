#include <math.h>
#include <string.h>

#include "core/text.h"
#include "tools/wayfare/request.h"
#include "tools/wayfare/tracks/draw.h"

enum { SAMPLES_A_MESSAGE = 4000 }; /* which fit however long their names are */

static bool set_key(json_t *map, const char *key, json_t *value)
{
    return json_object_set_new(map, key, value) == 0;
}

static bool set_given_number(json_t *map, const char *key, double number)
{
    return isnan(number) || set_key(map, key, json_real(number));
}

static bool append_sample(json_t *list, const wf_logged *sample)
{
    const wf_spot spot = wf_logged_spot(sample);
    json_t *map = json_pack("{ss so}", "zone", spot.zone, "at", wf_spot_point(&spot));
    return json_array_append_new(list, map) == 0 && set_given_number(map, "t", sample->time) &&
           set_given_number(map, "speed", sample->speed) && set_given_number(map, "revision", sample->revision) &&
           (!*sample->via || set_key(map, "via", json_string(sample->via))) &&
           (!sample->forced || set_key(map, "forced", json_true()));
}

/* Sends these samples, to follow on from the verdict so far, whose place the reply takes. */
static wf_status judge_samples(const wf_question *question, const wf_logged *samples, size_t count, json_t **verdict,
                               wf_error *error)
{
    json_t *list = json_array(), *carry = json_object_get(*verdict, "carry");
    bool made = set_key(question->request, "track", list) &&
                set_key(question->request, "carry", carry ? json_incref(carry) : json_null());
    for (size_t i = 0; made && i < count; i++)
        made = append_sample(list, &samples[i]);
    json_decref(*verdict);
    *verdict = NULL;
    return made ? wf_endpoint_ask(question->endpoint, question->request, verdict, error) : wf_fail_memory(error);
}

/* A refusal that begins with a sample's place in its message is given the sample's line instead. */
static bool point_to_line(json_t *refusal, const char *file, const wf_logged *samples, size_t count)
{
    static const char opening[] = "track[";
    const char *message = wf_reply_message(refusal);
    if (strncmp(message, opening, strlen(opening)) != 0)
        return true;
    char *rest;
    const size_t index = strtoul(message + strlen(opening), &rest, 10);
    if (index >= count || *rest != ']')
        return true;
    wf_error placed;
    wf_error_set(&placed, "%s:%u: %s", file, (unsigned)samples[index].line, rest + strspn(rest, "]: "));
    return set_key(json_object_get(refusal, "error"), "message", json_string(placed.message));
}

/* Gives the reply that one message of the whole track would get, and in it the offence's `line`. */
static wf_status judge_track(const wf_question *question, const char *file, const wf_track *track, json_t **verdict,
                             wf_error *error)
{
    for (size_t first = 0; first < track->samples.count; first += SAMPLES_A_MESSAGE) {
        const wf_logged *samples = track->samples.items + first;
        const size_t left = track->samples.count - first, count = left < SAMPLES_A_MESSAGE ? left : SAMPLES_A_MESSAGE;
        WF_TRY(judge_samples(question, samples, count, verdict, error));
        if (wf_reply_failure(*verdict))
            return point_to_line(*verdict, file, samples, count) ? WF_OK : wf_fail_memory(error);
        if (json_is_true(json_object_get(*verdict, "valid")))
            continue;
        const size_t index = (size_t)json_integer_value(json_object_get(*verdict, "index"));
        if (index >= count)
            return wf_fail(error, WF_INTERNAL, "the reply blames a sample that was not sent");
        if (!set_key(*verdict, "index", json_integer((json_int_t)first + (json_int_t)index)) ||
            !set_key(*verdict, "line", json_integer(samples[index].line)))
            return wf_fail_memory(error);
        break;
    }
    return set_key(*verdict, "samples", json_integer((json_int_t)track->samples.count)) ? WF_OK : wf_fail_memory(error);
}

/* Of many players, the first who fails is drawn, or else the first. */
static wf_status judge_players(wf_question *question, const wf_track_log *log, wf_error *error)
{
    const char *only = wf_argument_text(question->arguments, "player");
    json_t *players = json_array();
    if (!(question->reply = json_pack("{sb sb so}", "ok", true, "valid", true, "players", players)))
        return wf_fail_memory(error);
    const wf_track *drawn = NULL;
    const json_t *drawn_verdict = NULL;
    for (const wf_track *track = log->tracks.items; track < log->tracks.items + log->tracks.count; track++) {
        if (only && strcmp(only, track->player) != 0)
            continue;
        json_t *verdict = NULL;
        const wf_status status = judge_track(question, log->file, track, &verdict, error);
        if (status != WF_OK || wf_reply_failure(verdict)) {
            json_decref(question->reply);
            question->reply = verdict;
            return status;
        }
        json_object_del(verdict, "ok");
        if (json_array_append_new(players, verdict) != 0 || !set_key(verdict, "player", json_string(track->player)))
            return wf_fail_memory(error);
        const bool first_to_fail = json_object_get(verdict, "index") && !json_object_get(drawn_verdict, "index");
        if (first_to_fail && !set_key(question->reply, "valid", json_false()))
            return wf_fail_memory(error);
        if (first_to_fail || !drawn) {
            drawn = track;
            drawn_verdict = verdict;
        }
    }
    if (!drawn)
        return wf_fail(error, WF_UNKNOWN_NAME, "%s has no player %s", log->file, wf_quote(only ? only : "").text);
    return wf_track_draw(question, drawn, drawn_verdict, error);
}

static wf_status judge_log(wf_question *question, const wf_track_log *log, wf_error *error)
{
    if (log->has_players || wf_argument_text(question->arguments, "player"))
        return judge_players(question, log, error);
    WF_TRY(judge_track(question, log->file, log->tracks.items, &question->reply, error));
    return wf_reply_failure(question->reply) ? WF_OK
                                             : wf_track_draw(question, log->tracks.items, question->reply, error);
}

static wf_status ask_about_log(wf_question *question, wf_error *error)
{
    WF_TRY(wf_check_picture_file(question->arguments, error));
    WF_TRY(wf_endpoint_open(question->arguments, &question->endpoint, error));
    wf_track_log log;
    wf_status status = wf_track_log_read(&log, question, error);
    if (status == WF_OK)
        status = judge_log(question, &log, error);
    wf_track_log_free(&log);
    return status;
}

static void print_verdict(const json_t *verdict)
{
    const json_t *last = json_object_get(verdict, "last_valid");
    if (json_is_true(json_object_get(verdict, "valid"))) {
        printf("valid: %s, which take at least %s\n",
               wf_say_count((size_t)json_integer_value(json_object_get(verdict, "samples")), "sample").text,
               wf_say_duration(json_number_value(json_object_get(verdict, "least_time"))).text);
        return;
    }
    printf("%s at line %" JSON_INTEGER_FORMAT ": ", wf_say_name(wf_text_at(verdict, "reason")).text,
           json_integer_value(json_object_get(verdict, "line")));
    wf_print_text(stdout, wf_text_at(verdict, "message"));
    putchar('\n');
    if (json_is_object(last))
        printf("  put back at %s\n", wf_say_position(last).text);
}

static wf_status show_verdicts(const wf_question *question, wf_error *error)
{
    (void)error;
    const json_t *players = json_object_get(question->reply, "players");
    size_t failed = 0;
    for (size_t i = 0; i < json_array_size(players); i++) {
        const json_t *verdict = json_array_get(players, i);
        printf("%s: ", wf_say_name(wf_text_at(verdict, "player")).text);
        print_verdict(verdict);
        failed += json_is_false(json_object_get(verdict, "valid"));
    }
    if (players)
        printf("\n%zu of %s failed\n", failed, wf_say_count(json_array_size(players), "player").text);
    else
        print_verdict(question->reply);
    return WF_OK;
}

static int run(const wf_arguments *arguments)
{
    return wf_question_run(arguments, &(wf_stages){.ask = ask_about_log, .show = show_verdicts});
}

#define OPTION_TOLERANCE(what, unit, text)                                                                             \
    {                                                                                                                  \
        .name = "tolerance-" what, .within = "tolerance", .key = (what), .value = (unit), .type = WF_VALUE_NUMBER,     \
        .most = 1e6, .help = (text)                                                                                    \
    }

const wf_command wf_command_verify = {
    .name = "verify",
    .summary = "check a log of movement for cheats",
    .about =
        "Says whether a traveller could have been at each sample of a log at its time, and if not, at which line it "
        "fails and why. The exit status is then 1. The columns are t (in seconds), zone, x and y, and optionally "
        "z, speed, via, forced, revision and player.",
    .operands = {WF_OPERAND_WORLD, {.name = "TRACK", .help = "a CSV file, or - for standard input"}},
    .options =
        {
            OPTION_TOLERANCE("seconds", "SECONDS", "slack for lag (default: 1)"),
            OPTION_TOLERANCE("distance", "DISTANCE", "slack for rounding, along the ground (default: 1.5 cells)"),
            OPTION_TOLERANCE("height", "DISTANCE",
                             "how far above or below the floor a sample may be (default: 2 cells)"),
            {.name = "links",
             .key = "links",
             .value = "any|declared",
             .type = WF_VALUE_CHOICE,
             .help = "whether any usable link excuses a jump (the default), or only the sample's via"},
            {.name = "untimed", .help = "the rows are a proposed path, and need no t"},
            {.name = "player", .value = "NAME", .help = "judge only this player's rows"},
            {.name = "svg",
             .value = "FILE",
             .help = "also draw the track, its offence and where the player is put back"},
            WF_OPTION_JSON,
            WF_OPTIONS_SERVER,
            WF_OPTIONS_TRAVELLER,
        },
    .examples = {"printf 't,zone,x,y\\n0,town,16,42\\n2,town,20,34\\n' | wayfare verify demo.world -"},
    .verdict = "valid",
    .run = run,
};
