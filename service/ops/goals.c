/* The operations with many goals. */
#include <math.h>

#include "service/ops/call.h"
#include "service/ops/legs.h"
#include "service/ops/limits.h"
#include "service/ops/options.h"
#include "service/ops/shapes.h"

wf_status wf_op_nearest(wf_call *call)
{
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    wf_position from;
    wf_position_list targets = {NULL, 0};
    wf_shape_list obstacles = {NULL, 0};
    const char *tag = NULL;
    const wf_key keys[] = {
        WF_REQUIRED("from", wf_read_position, &from),         WF_OPTIONAL("tag", wf_read_name, &tag),
        WF_OPTIONAL("targets", wf_read_positions, &targets),  WF_OPTIONAL("path", wf_read_path, &options.path),
        WF_OPTIONAL("obstacles", wf_read_shapes, &obstacles), WF_SEARCH_KEYS(options),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    if (!tag == !targets.items)
        return wf_field_fail(&call->request, "needs the key \"tag\" or the key \"targets\"%s", tag ? ", not both" : "");
    WF_TRY(wf_shapes_to_obstacles(call, &obstacles, &from, &options));
    const wf_trip *trip;
    WF_TRY(wf_nearest(call->planner, &from, tag, targets.items, targets.count, &options, &trip, call->error));
    wf_pack_trip(call->reply, trip, &options, tag ? 1 : 2);
    wf_pack_text(call->reply, "target");
    if (!targets.items) {
        wf_pack_text(call->reply, trip->target_name);
        return WF_OK;
    }
    wf_pack_position(call->reply, &targets.items[trip->target]);
    wf_pack_text(call->reply, "target_index");
    wf_pack_integer(call->reply, (int64_t)trip->target);
    return WF_OK;
}

static void pack_row(wf_packer *reply, const double *costs, size_t count)
{
    uint8_t *at = wf_pack_begin(reply, WF_HEAD_ROOM + count * WF_NUMBER_ROOM);
    if (!at)
        return;
    at = wf_put_list(at, count);
    for (size_t i = 0; i < count; i++)
        at = isinf(costs[i]) ? wf_put_nil(at) : wf_put_float(at, costs[i]);
    wf_pack_end(reply, at);
}

static wf_status pack_matrix(wf_call *call, const double *costs, size_t rows, size_t columns)
{
    wf_call_succeed(call, 1);
    wf_pack_text(call->reply, "costs");
    wf_pack_list(call->reply, rows);
    for (size_t row = 0; row < rows; row++) {
        WF_TRY(wf_call_check_deadline(call));
        pack_row(call->reply, costs + row * columns, columns);
    }
    return WF_OK;
}

wf_status wf_op_matrix(wf_call *call)
{
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    wf_position_list from = {NULL, 0}, to = {NULL, 0};
    wf_shape_list obstacles = {NULL, 0};
    const wf_key keys[] = {
        WF_REQUIRED("from", wf_read_positions, &from),
        WF_REQUIRED("to", wf_read_positions, &to),
        WF_OPTIONAL("obstacles", wf_read_shapes, &obstacles),
        WF_SEARCH_KEYS(options),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    if ((uint64_t)from.count * to.count > WF_MAX_MATRIX_COSTS)
        return wf_fail(call->error, WF_TOO_LARGE, "the matrix is %zu by %zu; the limit is %d costs", from.count,
                       to.count, WF_MAX_MATRIX_COSTS);
    if (from.count > 0)
        WF_TRY(wf_shapes_to_obstacles(call, &obstacles, from.items, &options));
    /* Not from the scratch, which would clear it all before the deadline is first looked at. */
    double *costs = malloc((from.count * to.count + 1) * sizeof *costs);
    if (!costs)
        return wf_fail_memory(call->error);
    wf_status status =
        wf_matrix(call->planner, from.items, from.count, to.items, to.count, &options, costs, call->error);
    if (status == WF_OK)
        status = pack_matrix(call, costs, from.count, to.count);
    free(costs);
    return status;
}

/* The reply's list of zones, and then of places. */
typedef struct listing {
    wf_packer *reply;
    wf_reached_type type;
    size_t mark, count;
} listing;

static void open_listing(listing *list, wf_reached_type type)
{
    wf_pack_text(list->reply, type == WF_REACHED_ZONE ? "zones" : "places");
    *list = (listing){list->reply, type, wf_pack_open_list(list->reply), 0};
}

static void turn_to(listing *list, wf_reached_type type)
{
    if (list->type == type)
        return;
    wf_pack_close_list(list->reply, list->mark, list->count);
    open_listing(list, type);
}

static bool pack_reached(void *context, wf_reached_type type, const char *name, double cost)
{
    listing *list = context;
    turn_to(list, type);
    wf_pack_map(list->reply, 2);
    wf_pack_text(list->reply, "name");
    wf_pack_text(list->reply, name);
    wf_pack_text(list->reply, "cost");
    wf_pack_float(list->reply, cost);
    list->count++;
    return list->reply->status == WF_OK;
}

wf_status wf_op_reach(wf_call *call)
{
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    wf_position from;
    wf_shape_list obstacles = {NULL, 0};
    const wf_key keys[] = {WF_REQUIRED("from", wf_read_position, &from),
                           WF_OPTIONAL("obstacles", wf_read_shapes, &obstacles), WF_SEARCH_KEYS(options)};
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    WF_TRY(wf_shapes_to_obstacles(call, &obstacles, &from, &options));
    wf_call_succeed(call, 2);
    listing list = {.reply = call->reply};
    open_listing(&list, WF_REACHED_ZONE);
    WF_TRY(wf_reach(call->planner, &from, &options, pack_reached, &list, call->error));
    turn_to(&list, WF_REACHED_PLACE);
    wf_pack_close_list(list.reply, list.mark, list.count);
    return WF_OK;
}
