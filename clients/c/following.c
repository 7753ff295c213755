/* A trip follower's questions, put to a server. */
#include "clients/c/client.h"
#include "clients/c/decoder.h"
#include "core/error.h"

wf_request *wf_client_put_question(wf_client *client, const wf_follower_question *question,
                                   const wf_request_options *how)
{
    if (!question) /* this fails, as any bad argument does */
        return wf_client_route(client, NULL, NULL, NULL, how);
    wf_request *request;
    if (question->type == WF_ASK_ROUTE)
        request = wf_client_route(client, &question->from, &question->to, question->options, how);
    else if (question->type == WF_ASK_RECHECK)
        request = wf_client_recheck(client, question->legs, question->leg_count, question->revision,
                                    question->options->traveller, how);
    else
        request = wf_request_raycast(client, &question->from, &question->to, how);
    if (request) {
        request->asked = question->type;
        request->answer.id = question->id;
    }
    return request;
}

static wf_status read_reached(wf_request *request, bool *reached)
{
    WF_TRY(wf_request_get_status(request, NULL));
    wf_decoder decoder = wf_decoder_begin(&request->reply, NULL);
    *reached = wf_decode_switch(&decoder, &request->reply.root, "reached");
    return decoder.status;
}

const wf_follower_answer *wf_request_follower_answer(wf_request *request)
{
    if (!request)
        return NULL;
    wf_follower_answer *answer = &request->answer;
    request->verdict = (wf_recheck_verdict)WF_RECHECK_VERDICT_INIT;
    answer->size = sizeof *answer;
    answer->verdict = &request->verdict;
    answer->status = request->asked == WF_ASK_ROUTE     ? wf_request_get_trip(request, &answer->trip, NULL)
                     : request->asked == WF_ASK_RECHECK ? wf_request_get_recheck(request, &request->verdict, NULL)
                                                        : read_reached(request, &answer->reached);
    return answer;
}
