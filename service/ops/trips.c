/* The operations about a trip between two ends. */
#include "service/ops/call.h"
#include "service/ops/legs.h"
#include "service/ops/options.h"
#include "service/ops/reasons.h"
#include "service/ops/shapes.h"

typedef struct route_request {
    wf_position from, to;
    wf_route_options options;
    uint64_t alternatives; /* NOT_ASKED, or how many */
    const char *why_not;
    bool explain;
} route_request;

static const uint64_t NOT_ASKED = UINT64_MAX;

static wf_status read_alternatives(const wf_field *field, void *into)
{
    uint64_t *count = into;
    WF_TRY(wf_read_whole(field, count));
    *count = *count < UINT32_MAX ? *count : UINT32_MAX; /* the library refuses far fewer */
    return WF_OK;
}

static wf_status read_route(const wf_call *call, route_request *request)
{
    *request = (route_request){.options = WF_ROUTE_OPTIONS_INIT, .alternatives = NOT_ASKED};
    wf_route_options *options = &request->options;
    wf_position_list via = {NULL, 0};
    wf_shape_list obstacles = {NULL, 0};
    uint64_t spent = 0;
    const wf_key keys[] = {
        WF_REQUIRED("from", wf_read_position, &request->from),
        WF_REQUIRED("to", wf_read_position, &request->to),
        WF_OPTIONAL("path", wf_read_path, &options->path),
        WF_SEARCH_KEYS(*options),
        WF_OPTIONAL("within", wf_read_amount, &options->within),
        WF_OPTIONAL("partial", wf_read_switch, &options->partial),
        WF_OPTIONAL("via", wf_read_positions, &via),
        WF_OPTIONAL("alternatives", read_alternatives, &request->alternatives),
        WF_OPTIONAL("explain", wf_read_switch, &request->explain),
        WF_OPTIONAL("why_not", wf_read_name, &request->why_not),
        WF_OPTIONAL("obstacles", wf_read_shapes, &obstacles),
        WF_OPTIONAL("show_search", wf_read_switch, &options->show_search),
        WF_OPTIONAL("timed", wf_read_switch, &options->timed),
        WF_OPTIONAL("spent", wf_read_whole, &spent),
        WF_OPTIONAL("refused", wf_read_names, &options->refused),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    options->spent = spent < INT64_MAX ? (int64_t)spent : INT64_MAX;
    options->via = via.items;
    options->via_count = via.count;
    options->alternatives = request->alternatives == NOT_ASKED ? 0 : (uint32_t)request->alternatives;
    if (options->show_search && options->algorithm <= WF_ALGORITHM_EXACT)
        return wf_fail(call->error, WF_BAD_REQUEST, "\"show_search\" needs a named \"algorithm\", such as \"astar\"");
    return wf_shapes_to_obstacles(call, &obstacles, &request->from, options);
}

/* Explanations concern the one best route all the way to the goal. */
static wf_route_options options_to_explain(const route_request *request)
{
    wf_route_options options = request->options;
    options.partial = false;
    options.alternatives = 0;
    return options;
}

static wf_status explain(wf_call *call, const route_request *request, const wf_explanation **explanation)
{
    const wf_route_options options = options_to_explain(request);
    WF_TRY(wf_call_check_deadline(call));
    return wf_explain(call->planner, &request->from, &request->to, &options, explanation, call->error);
}

static wf_status add_why_not(wf_call *call, const route_request *request)
{
    const wf_route_options options = options_to_explain(request);
    const wf_explanation *explanation;
    WF_TRY(wf_call_check_deadline(call));
    WF_TRY(
        wf_why_not(call->planner, &request->from, &request->to, request->why_not, &options, &explanation, call->error));
    wf_pack_reasons(call->reply, "why_not", explanation);
    return WF_OK;
}

/* Each question to the planner ends the life of its last answer, so every one is packed before the next is asked. */
static wf_status answer_trip(wf_call *call, const route_request *request, const wf_trip *trip)
{
    const bool partial = request->options.partial, listing = request->alternatives != NOT_ASKED;
    const bool explaining = request->explain && partial && !trip->reached;
    wf_pack_trip(call->reply, trip, &request->options,
                 (size_t)partial + listing + explaining + (request->why_not != NULL));
    if (partial) {
        wf_pack_text(call->reply, "reached");
        wf_pack_bool(call->reply, trip->reached);
    }
    if (listing) {
        wf_pack_text(call->reply, "alternatives");
        wf_pack_alternatives(call->reply, trip, request->options.timed);
    }
    if (explaining) {
        const wf_explanation *explanation;
        WF_TRY(explain(call, request, &explanation));
        wf_pack_reasons(call->reply, "reasons", explanation);
    }
    return WF_OK;
}

static wf_status answer_no_route(wf_call *call, const route_request *request)
{
    wf_error refusal = *call->error;
    const wf_explanation *explanation = NULL;
    if (request->explain) {
        WF_TRY(explain(call, request, &explanation));
        wf_append_reasons(&refusal, explanation);
    }
    *call->error = refusal;
    wf_call_begin_refusal(call, WF_NO_ROUTE, request->explain, request->why_not != NULL);
    if (request->explain)
        wf_pack_reasons(call->reply, "reasons", explanation);
    return WF_OK;
}

wf_status wf_op_route(wf_call *call)
{
    route_request request;
    WF_TRY(read_route(call, &request));
    const wf_trip *trip;
    const wf_status status = wf_route(call->planner, &request.from, &request.to, &request.options, &trip, call->error);
    if (status != WF_OK && status != WF_NO_ROUTE)
        return status;
    WF_TRY(status == WF_OK ? answer_trip(call, &request, trip) : answer_no_route(call, &request));
    return request.why_not ? add_why_not(call, &request) : WF_OK;
}

wf_status wf_op_chain(wf_call *call)
{
    wf_choice by = {wf_measure_words, WF_BY_HOPS};
    wf_chain_options options = WF_CHAIN_OPTIONS_INIT;
    wf_position from, to;
    const wf_key keys[] = {
        WF_REQUIRED("from", wf_read_position, &from),
        WF_REQUIRED("to", wf_read_position, &to),
        WF_OPTIONAL("by", wf_read_choice, &by),
        WF_OPTIONAL("traveller", wf_read_traveller, &options.traveller),
        WF_UNSUPPORTED("explain"),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    options.by = (wf_chain_measure)by.chosen;
    const wf_trip *trip;
    WF_TRY(wf_chain(call->planner, &from, &to, &options, &trip, call->error));
    wf_pack_trip(call->reply, trip, NULL, 1);
    wf_pack_text(call->reply, "hops");
    wf_pack_integer(call->reply, (int64_t)trip->leg_count);
    return WF_OK;
}
