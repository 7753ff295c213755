/* Commands that ask one question. The command's name is the operation, and each argument with a `key` fills
 * that key of the request, so such a command is only its description and a way to show the answer. */
#ifndef WF_TOOLS_QUESTION_H
#define WF_TOOLS_QUESTION_H

#include "tools/wayfare/endpoint.h"
#include "tools/wayfare/options.h"

typedef struct wf_question {
    const wf_arguments *arguments;
    wf_endpoint *endpoint;
    json_t *request, *reply;
} wf_question;

typedef wf_status wf_stage_fn(const wf_question *question, wf_error *error);

typedef struct wf_stages {
    wf_stage_fn *prepare;                                     /* checks or completes the request; may be NULL */
    wf_stage_fn *save;                                        /* writes files after a success; may be NULL */
    wf_stage_fn *show;                                        /* prints a success, unless --json does */
    wf_status (*ask)(wf_question *question, wf_error *error); /* opens the endpoint and gets the reply; may be NULL */
} wf_stages;

/* Returns the exit status. */
int wf_question_run(const wf_arguments *arguments, const wf_stages *stages);

/* Its last two steps, for a command that asks in its own way: acting on the reply, and then freeing the question and
 * saying what went wrong, if anything. */
wf_status wf_question_conclude(const wf_question *question, const wf_stages *stages, wf_error *error);
int wf_question_end(wf_question *question, wf_status status, const wf_error *error);

/* The error code of a failed reply, and NULL for a success. */
const char *wf_reply_failure(const json_t *reply);
const char *wf_reply_message(const json_t *reply);

/* "" unless there is text under that key. */
const char *wf_text_at(const json_t *object, const char *key);

/* 0 unless there is a number at that place in the list. */
double wf_number_in(const json_t *list, size_t index);

/* A line for each. */
void wf_print_reasons(FILE *out, const json_t *reasons);

/* Nothing, unless the reply has `why_not`. */
void wf_print_why_not(FILE *out, const wf_question *question);

#endif
