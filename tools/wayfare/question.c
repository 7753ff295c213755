#include "tools/wayfare/question.h"

#include <math.h>
#include <string.h>

#include "core/text.h"
#include "tools/wayfare/journey.h"

const char *wf_reply_failure(const json_t *reply)
{
    if (json_is_true(json_object_get(reply, "ok")))
        return NULL;
    const char *code = json_string_value(json_object_get(json_object_get(reply, "error"), "code"));
    return code ? code : "internal";
}

const char *wf_reply_message(const json_t *reply)
{
    const char *message = json_string_value(json_object_get(json_object_get(reply, "error"), "message"));
    return message ? message : "the reply is neither an answer nor an error";
}

/* How many decimal numbers, split by commas, the text is; 0 if it is anything else, or more than three. */
static size_t read_coordinates(const char *text, double *at)
{
    if (text[strspn(text, "0123456789+-.eE, ")])
        return 0;
    for (size_t axis = 0; axis < 3; axis++) {
        char *end;
        at[axis] = strtod(text, &end);
        if (end == text || !isfinite(at[axis]) || (*end && *end != ','))
            return 0;
        if (!*end)
            return axis + 1;
        text = end + 1;
    }
    return 0;
}

/* Names may hold colons themselves, so only the last one counts, and only before a whole point. */
static json_t *pack_position(const char *text)
{
    const char *colon = strrchr(text, ':');
    double at[3];
    size_t axes = colon ? read_coordinates(colon + 1, at) : 0;
    if (axes < 2)
        return json_string(text);
    json_t *point = axes == 2 ? json_pack("[ff]", at[0], at[1]) : json_pack("[fff]", at[0], at[1], at[2]);
    return json_pack("{ss% so}", "zone", text, (size_t)(colon - text), "at", point);
}

static json_t *pack_value(const wf_argument *argument)
{
    const wf_parameter *parameter = argument->parameter;
    if (parameter->type == WF_VALUE_POSITION)
        return pack_position(argument->text);
    if (parameter->type == WF_VALUE_NUMBER)
        return json_real(argument->number);
    if (parameter->type == WF_VALUE_WHOLE)
        return json_integer((json_int_t)argument->number);
    return *argument->text ? json_string(argument->text) : json_true();
}

/* An option that repeats fills a list. */
static wf_status add_to_request(json_t *request, const wf_argument *argument, wf_error *error)
{
    const wf_parameter *parameter = argument->parameter;
    if (!wf_utf8_valid(argument->text, strlen(argument->text)))
        return wf_fail(error, WF_BAD_REQUEST, "%s is not valid UTF-8", wf_quote(argument->text).text);
    if (parameter->within) {
        if (!json_object_get(request, parameter->within) &&
            json_object_set_new(request, parameter->within, json_object()))
            return wf_fail_memory(error);
        request = json_object_get(request, parameter->within);
    }
    json_t *value = pack_value(argument), *list = json_object_get(request, parameter->key);
    int failed = parameter->repeats && list ? json_array_append_new(list, value)
                                            : json_object_set_new(request, parameter->key,
                                                                  parameter->repeats ? json_pack("[o]", value) : value);
    return failed ? wf_fail_memory(error) : WF_OK;
}

static wf_status ask(wf_question *question, wf_error *error)
{
    const wf_arguments *arguments = question->arguments;
    question->request = json_pack("{ss}", "op", arguments->command->name);
    if (!question->request)
        return wf_fail_memory(error);
    for (size_t i = 0; i < arguments->given.count; i++)
        if (arguments->given.items[i].parameter->key)
            WF_TRY(add_to_request(question->request, &arguments->given.items[i], error));
    WF_TRY(wf_endpoint_open(arguments, &question->endpoint, error));
    return wf_endpoint_ask(question->endpoint, question->request, &question->reply, error);
}

/* A position with a slip in it travels as a name, and the reply cannot know what was meant. */
static void explain_slips(const wf_question *question)
{
    const wf_arguments *arguments = question->arguments;
    for (size_t i = 0; i < arguments->given.count; i++) {
        const wf_argument *argument = &arguments->given.items[i];
        if (argument->parameter->type == WF_VALUE_POSITION && strpbrk(argument->text, ":,") &&
            json_is_string(json_object_get(question->request, argument->parameter->key)))
            fprintf(stderr, "wayfare: note: %s was read as a name; a point is written zone:x,y or zone:x,y,z\n",
                    wf_quote(argument->text).text);
    }
}

static void print_failure(const wf_question *question, const char *code)
{
    const char *message = wf_reply_message(question->reply);
    if (strcmp(code, "no_route") == 0)
        fprintf(stderr, "wayfare: %s\n", wf_say_name(message).text);
    else
        wf_cli_fail(NULL, WF_BAD_REQUEST, "%s", message);
    if (strcmp(code, "unknown_name") == 0)
        explain_slips(question);
}

static wf_status conclude(const wf_question *question, wf_reply_fn *save, wf_reply_fn *show, wf_error *error)
{
    const char *failure = wf_reply_failure(question->reply);
    if (!failure && save)
        WF_TRY(save(question, error));
    if (wf_argument_text(question->arguments, "json"))
        return wf_cli_print_json(question->reply, error);
    if (!failure)
        return show(question, error);
    print_failure(question, failure);
    return WF_OK;
}

static int exit_status_of(const wf_question *question)
{
    const char *failure = wf_reply_failure(question->reply), *verdict = question->arguments->command->verdict;
    if (verdict && json_is_false(json_object_get(question->reply, verdict)))
        return WF_EXIT_NO;
    return !failure ? WF_EXIT_OK : strcmp(failure, "no_route") == 0 ? WF_EXIT_NO : WF_EXIT_BAD;
}

int wf_question_run(const wf_arguments *arguments, wf_reply_fn *save, wf_reply_fn *show)
{
    wf_question question = {.arguments = arguments};
    wf_error error;
    wf_status status = ask(&question, &error);
    if (status == WF_OK)
        status = conclude(&question, save, show, &error);
    int exit_status = status == WF_OK ? exit_status_of(&question) : wf_cli_fail(arguments, status, "%s", error.message);
    json_decref(question.request);
    json_decref(question.reply);
    wf_endpoint_close(question.endpoint);
    return exit_status;
}

wf_status wf_show_itinerary(const wf_question *question, wf_error *error)
{
    const wf_arguments *arguments = question->arguments;
    wf_journey journey = {.from = wf_argument_text(arguments, "FROM"), .to = wf_argument_text(arguments, "TO")};
    wf_status status = wf_journey_read(&journey, question->reply, error);
    const char *path = wf_argument_text(arguments, "path");
    if (status == WF_OK)
        wf_print_itinerary(&journey, path && strcmp(path, "ends") != 0);
    wf_array_free(&journey.steps);
    return status;
}
