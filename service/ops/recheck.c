/* Whether a route still stands. */
#include "service/ops/call.h"
#include "service/ops/traveller.h"

static wf_status read_walk_points(const wf_field *field, void *into)
{
    wf_leg_outline *leg = into;
    const msgpack_object_array *list;
    WF_TRY(wf_read_list(field, (void *)&list));
    wf_point *points = wf_scratch_take(field->scratch, (list->size + 1) * sizeof *points);
    if (!points)
        return wf_fail_memory(field->error);
    for (uint32_t i = 0; i < list->size; i++) {
        const wf_field item = wf_field_item(field, i);
        wf_position position;
        WF_TRY(wf_read_coordinates(&item, &position));
        if (i > 0 && position.axes != leg->axes)
            return wf_field_fail(&item, "must have %u coordinates, as the first point has", (unsigned)leg->axes);
        leg->axes = position.axes;
        points[i] = position.at;
    }
    leg->points = points;
    leg->point_count = list->size;
    return WF_OK;
}

/* Legs come back as a reply gave them, so the keys that are not needed are passed over. */
static wf_status read_leg_outline(const wf_field *field, void *into)
{
    static const char *const types[] = {[WF_LEG_WALK] = "walk", [WF_LEG_LINK] = "link", NULL};
    wf_leg_outline *leg = into;
    *leg = (wf_leg_outline)WF_LEG_OUTLINE_INIT;
    wf_choice type = {types, 0};
    const wf_key first[] = {WF_REQUIRED("type", wf_read_choice, &type)};
    const wf_key walk[] = {
        WF_REQUIRED("zone", wf_read_name, &leg->zone),
        WF_REQUIRED("points", read_walk_points, leg),
        WF_OPTIONAL("road", wf_read_switch, &leg->on_road),
        WF_OPTIONAL("length", wf_read_amount, &leg->length),
    };
    const wf_key link[] = {
        WF_REQUIRED("name", wf_read_name, &leg->link),
        WF_OPTIONAL("entrance", wf_read_name, &leg->entrance),
    };
    WF_TRY(wf_read_map(field, &(wf_keys){first, WF_COUNT_OF(first), true, NULL}));
    return wf_read_map(field, type.chosen == WF_LEG_WALK ? &(wf_keys){walk, WF_COUNT_OF(walk), true, NULL}
                                                         : &(wf_keys){link, WF_COUNT_OF(link), true, NULL});
}

typedef struct leg_list {
    void *items;
    size_t count;
} leg_list;

static wf_status read_leg_outlines(const wf_field *field, void *into)
{
    leg_list *legs = into;
    return wf_read_items(field, read_leg_outline, sizeof(wf_leg_outline), &legs->items, &legs->count);
}

wf_status wf_op_recheck(wf_call *call)
{
    leg_list legs = {NULL, 0};
    uint64_t revision = 0;
    const wf_traveller *traveller = NULL;
    const wf_key keys[] = {
        WF_REQUIRED("legs", read_leg_outlines, &legs),
        WF_REQUIRED("revision", wf_read_whole, &revision),
        WF_OPTIONAL("traveller", wf_read_traveller, &traveller),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    wf_recheck_verdict verdict = WF_RECHECK_VERDICT_INIT;
    WF_TRY(wf_recheck(call->planner, legs.items, legs.count, revision, traveller, &verdict, call->error));
    wf_open_map reply = wf_pack_open_map(call->reply);
    wf_pack_bool(wf_pack_key(&reply, "ok"), true);
    wf_pack_bool(wf_pack_key(&reply, "stands"), verdict.stands);
    wf_pack_bool(wf_pack_key(&reply, "best"), verdict.best);
    wf_pack_integer(wf_pack_key(&reply, "revision"), (int64_t)verdict.revision);
    if (!verdict.stands) {
        wf_pack_integer(wf_pack_key(&reply, "leg"), (int64_t)verdict.leg);
        wf_pack_text(wf_pack_key(&reply, "cause"), verdict.cause);
        wf_pack_text(wf_pack_key(&reply, "name"), verdict.name);
    }
    return WF_OK;
}
