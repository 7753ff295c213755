#include "tools/wayfare/question.h"

#include <string.h>

#include "core/text.h"
#include "tools/wayfare/request.h"
#include "tools/wayfare/words.h"

const char *wf_text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double wf_number_in(const json_t *list, size_t index)
{
    return json_number_value(json_array_get(list, index));
}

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

static wf_status ask(wf_question *question, const wf_stages *stages, wf_error *error)
{
    WF_TRY(wf_request_make(question->arguments, &question->request, error));
    if (stages->prepare)
        WF_TRY(stages->prepare(question, error));
    if (stages->ask)
        return stages->ask(question, error);
    WF_TRY(wf_endpoint_open(question->arguments, &question->endpoint, error));
    return wf_endpoint_ask(question->endpoint, question->request, &question->reply, error);
}

/* A position with a slip in it travels as a name, and the reply cannot know what was meant. */
static void explain_slips(const wf_question *question)
{
    const wf_arguments *arguments = question->arguments;
    for (size_t i = 0; i < arguments->given.count; i++) {
        const wf_argument *argument = &arguments->given.items[i];
        if (argument->parameter->type == WF_VALUE_POSITION && wf_is_slipped_point(argument->text))
            fprintf(stderr, "wayfare: note: %s was read as a name; a point is written zone:x,y or zone:x,y,z\n",
                    wf_quote(argument->text).text);
    }
}

void wf_print_reasons(FILE *out, const json_t *reasons)
{
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        fputs("  - ", out);
        wf_print_text(out, wf_text_at(json_array_get(reasons, i), "message"));
        fputc('\n', out);
    }
}

void wf_print_why_not(FILE *out, const wf_question *question)
{
    const json_t *reasons = json_object_get(question->reply, "why_not");
    if (!reasons)
        return;
    fprintf(out, "\nWhy not %s?\n", wf_say_name(wf_text_at(question->request, "why_not")).text);
    wf_print_reasons(out, reasons);
}

/* The message goes on to say the reasons, which are easier to read as a list. */
static void print_no_route(const wf_question *question)
{
    const json_t *reasons = json_object_get(json_object_get(question->reply, "error"), "reasons");
    char message[sizeof(wf_error)], first[sizeof(wf_error)];
    (void)snprintf(message, sizeof message, "%s", wf_reply_message(question->reply));
    (void)snprintf(first, sizeof first, ": %s", wf_text_at(json_array_get(reasons, 0), "message"));
    char *said = json_array_size(reasons) ? strstr(message, first) : NULL;
    if (said)
        said[1] = '\0';
    wf_text_mend(message);
    fprintf(stderr, "wayfare: %s\n", message);
    wf_print_reasons(stderr, reasons);
    wf_print_why_not(stderr, question);
}

static void print_failure(const wf_question *question, const char *code)
{
    if (strcmp(code, "no_route") == 0)
        print_no_route(question);
    else
        wf_cli_fail(NULL, WF_BAD_REQUEST, "%s", wf_reply_message(question->reply));
    if (strcmp(code, "unknown_name") == 0)
        explain_slips(question);
}

wf_status wf_question_conclude(const wf_question *question, const wf_stages *stages, wf_error *error)
{
    const char *failure = wf_reply_failure(question->reply);
    if (!failure && stages->save)
        WF_TRY(stages->save(question, error));
    if (wf_argument_text(question->arguments, "json"))
        return wf_cli_print_json(question->reply, error);
    if (!failure)
        return stages->show(question, error);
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

int wf_question_end(wf_question *question, wf_status status, const wf_error *error)
{
    const int exit_status =
        status == WF_OK ? exit_status_of(question) : wf_cli_fail(question->arguments, status, "%s", error->message);
    json_decref(question->request);
    json_decref(question->reply);
    wf_endpoint_close(question->endpoint);
    return exit_status;
}

int wf_question_run(const wf_arguments *arguments, const wf_stages *stages)
{
    wf_question question = {.arguments = arguments};
    wf_error error;
    wf_status status = ask(&question, stages, &error);
    if (status == WF_OK)
        status = wf_question_conclude(&question, stages, &error);
    return wf_question_end(&question, status, &error);
}
