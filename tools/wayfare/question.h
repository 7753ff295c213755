/* Commands that ask one question. The command's name is the operation, and each argument with a `key` fills
 * that key of the request, so such a command is only its description and a way to show the answer. */
#ifndef WF_TOOLS_QUESTION_H
#define WF_TOOLS_QUESTION_H

#include "tools/wayfare/endpoint.h"

#define WF_OPTION_JSON                                                                                                 \
    {                                                                                                                  \
        .name = "json", .help = "print the reply, or the error, as one line of JSON"                                   \
    }

#define WF_OPTION_RADIUS                                                                                               \
    {                                                                                                                  \
        .name = "radius", .within = "traveller", .key = "radius", .value = "DISTANCE", .type = WF_VALUE_NUMBER,        \
        .most = 1e3, .help = "keep this far from walls, and out of narrower gaps"                                      \
    }

#define WF_OPTION_SNAP                                                                                                 \
    {                                                                                                                  \
        .name = "snap", .key = "snap", .value = "DISTANCE", .type = WF_VALUE_NUMBER, .most = 1e3,                      \
        .help = "how far off the floor a position may be (default: the zone's own setting)"                            \
    }

#define WF_OPERAND_FROM                                                                                                \
    {                                                                                                                  \
        .name = "FROM", .key = "from", .type = WF_VALUE_POSITION, .help = "the start: a place, or zone:x,y[,z]"        \
    }

typedef struct wf_question {
    const wf_arguments *arguments;
    wf_endpoint *endpoint;
    json_t *request, *reply;
} wf_question;

/* Given a question whose reply is a success. */
typedef wf_status wf_reply_fn(const wf_question *question, wf_error *error);

/* Asks, lets `save` (which may be NULL) write files, then prints the reply with `show` or as JSON.
 * Returns the exit status. */
int wf_question_run(const wf_arguments *arguments, wf_reply_fn *save, wf_reply_fn *show);

/* Shows a reply that has legs, for a command with the operands FROM and TO. */
wf_reply_fn wf_show_itinerary;

/* The error code of a failed reply, and NULL for a success. */
const char *wf_reply_failure(const json_t *reply);
const char *wf_reply_message(const json_t *reply);

#endif
