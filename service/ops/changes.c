#include "service/ops/changes.h"

#include <math.h>

#include "service/ops/clock.h"
#include "service/ops/shapes.h"

const char *wf_change_verb(wf_change_type type)
{
    return wf_change_words[type];
}

static wf_status read_lifetime(const wf_field *field, void *into)
{
    WF_TRY(wf_read_amount(field, into));
    return *(double *)into > 0 ? WF_OK : wf_field_fail(field, "must be above 0; leave it out for a change that stays");
}

static wf_status read_link_price(const wf_field *field, void *into)
{
    uint64_t price;
    WF_TRY(wf_read_whole(field, &price));
    if (price > INT64_MAX)
        return wf_field_fail(field, "must be below 2^63");
    *(int64_t *)into = (int64_t)price;
    return WF_OK;
}

static wf_status read_templates(const wf_field *field, void *into)
{
    wf_name_list *zones = into;
    void *items;
    WF_TRY(wf_read_items(field, wf_read_name, sizeof *zones->items, &items, &zones->count));
    zones->items = items;
    return WF_OK;
}

static wf_status read_area_change(const wf_call *call, const wf_field *map, const wf_keys *common, wf_change *change)
{
    wf_shape shape = WF_SHAPE_INIT;
    const wf_key keys[] = {WF_SHAPE_KEYS(shape), WF_REQUIRED("terrain", wf_read_name, &change->terrain)};
    WF_TRY(wf_read_map(map, &(wf_keys){keys, WF_COUNT_OF(keys) - (change->type != WF_SET_TERRAIN), false, common}));
    if (!shape.zone)
        return wf_field_fail(map, "needs the key \"zone\"");
    WF_TRY(wf_shape_check(map, &shape));
    wf_outline *outline = wf_scratch_take(call->scratch, sizeof *outline);
    if (!outline)
        return wf_fail_memory(call->error);
    change->outline = outline;
    const wf_status status = wf_shape_place(call, &shape, outline);
    if (status != WF_OK) {
        const wf_error cause = *call->error;
        wf_field_complain(map, "cannot be placed: %s", cause.message);
    }
    return status;
}

static wf_status read_trigger_box(const wf_field *field, void *into)
{
    wf_change *change = into;
    change->has_trigger_box = true;
    return wf_read_numbers(field, 4, 4, "a list of both minima, then both maxima", change->trigger_box);
}

static wf_status read_new_link(const wf_field *map, const wf_keys *common, wf_change *change)
{
    const wf_key keys[] = {
        WF_OPTIONAL("from", wf_read_position, &change->from),
        WF_OPTIONAL("to", wf_read_position, &change->to),
        WF_OPTIONAL("kind", wf_read_name, &change->kind),
        WF_OPTIONAL("hub", wf_read_name, &change->hub),
        WF_OPTIONAL("both_ways", wf_read_switch, &change->both_ways),
        WF_OPTIONAL("cost", wf_read_amount, &change->cost),
        WF_OPTIONAL("price", read_link_price, &change->price),
        WF_OPTIONAL("requires", wf_read_name, &change->condition),
        WF_OPTIONAL("not_in", wf_read_name, &change->not_in),
        WF_OPTIONAL("trigger", wf_read_amount, &change->trigger),
        WF_OPTIONAL("trigger_box", read_trigger_box, change),
        WF_OPTIONAL("data", wf_read_verbatim, &change->data),
    };
    return wf_read_map(map, &(wf_keys){keys, WF_COUNT_OF(keys), false, common});
}

static wf_status read_change(const wf_call *call, const wf_field *map, wf_change *change)
{
    *change = (wf_change)WF_CHANGE_INIT;
    wf_choice verb = {wf_change_words, 0};
    const wf_key keys[] = {
        WF_REQUIRED("do", wf_read_choice, &verb),
        WF_REQUIRED("name", wf_read_name, &change->name),
        WF_OPTIONAL("lifetime", read_lifetime, &change->lifetime),
    };
    const wf_keys common = {keys, WF_COUNT_OF(keys), true, NULL};
    WF_TRY(wf_read_map(map, &common));
    change->type = (wf_change_type)verb.chosen;
    if (wf_change_takes_shape(change->type))
        return read_area_change(call, map, &common, change);
    if (change->type == WF_ADD_LINK)
        return read_new_link(map, &common, change);
    const wf_key templates[] = {WF_REQUIRED("of", read_templates, &change->zones)};
    return wf_read_map(map, &(wf_keys){templates, change->type == WF_ADD_INSTANCE, false, &common});
}

wf_status wf_read_changes(const wf_call *call, const wf_field *list, wf_change **changes, size_t *count)
{
    const msgpack_object_array *items;
    WF_TRY(wf_read_list(list, (void *)&items));
    *count = items->size;
    *changes = wf_scratch_take(call->scratch, (*count + 1) * sizeof **changes);
    if (!*changes)
        return wf_fail_memory(call->error);
    for (uint32_t i = 0; i < items->size; i++) {
        const wf_field item = wf_field_item(list, i);
        WF_TRY(read_change(call, &item, &(*changes)[i]));
    }
    return WF_OK;
}

void wf_pack_change(wf_packer *reply, const wf_edit_record *record)
{
    wf_change change = *record->change;
    change.lifetime = fmax(0, ceil((record->expires - wf_clock_date()) * 1000) / 1000);
    wf_pack_given_change(reply, &change);
}
