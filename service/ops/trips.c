/* The operations about a trip between two ends. */
#include "service/ops/call.h"
#include "service/ops/legs.h"
#include "service/ops/options.h"

typedef struct route_request {
    wf_position from, to;
    wf_route_options options;
    uint64_t alternatives; /* NOT_ASKED, or how many */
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
    const wf_key keys[] = {
        WF_REQUIRED("from", wf_read_position, &request->from),
        WF_REQUIRED("to", wf_read_position, &request->to),
        WF_OPTIONAL("path", wf_read_path, &options->path),
        WF_SEARCH_KEYS(*options),
        WF_OPTIONAL("within", wf_read_amount, &options->within),
        WF_OPTIONAL("partial", wf_read_switch, &options->partial),
        WF_OPTIONAL("via", wf_read_positions, &via),
        WF_OPTIONAL("alternatives", read_alternatives, &request->alternatives),
        WF_UNSUPPORTED("explain"),
        WF_UNSUPPORTED("why_not"),
        WF_UNSUPPORTED("obstacles"),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    options->via = via.items;
    options->via_count = via.count;
    options->alternatives = request->alternatives == NOT_ASKED ? 0 : (uint32_t)request->alternatives;
    return WF_OK;
}

static wf_status answer_trip(wf_call *call, const route_request *request, const wf_trip *trip)
{
    const bool partial = request->options.partial, listing = request->alternatives != NOT_ASKED;
    wf_pack_trip(call->reply, trip, (size_t)partial + listing);
    if (partial) {
        wf_pack_text(call->reply, "reached");
        wf_pack_bool(call->reply, trip->reached);
    }
    if (listing) {
        wf_pack_text(call->reply, "alternatives");
        wf_pack_alternatives(call->reply, trip);
    }
    return WF_OK;
}

wf_status wf_op_route(wf_call *call)
{
    route_request request;
    WF_TRY(read_route(call, &request));
    const wf_trip *trip;
    WF_TRY(wf_route(call->planner, &request.from, &request.to, &request.options, &trip, call->error));
    return answer_trip(call, &request, trip);
}

wf_status wf_op_chain(wf_call *call)
{
    static const char *const measures[] = {[WF_BY_HOPS] = "hops", [WF_BY_COST] = "cost", [WF_BY_PRICE] = "price", NULL};
    wf_choice by = {measures, WF_BY_PRICE + 1, WF_BY_HOPS};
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
    wf_pack_trip(call->reply, trip, 1);
    wf_pack_text(call->reply, "hops");
    wf_pack_integer(call->reply, (int64_t)trip->leg_count);
    return WF_OK;
}
