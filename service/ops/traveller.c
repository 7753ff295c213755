#include "service/ops/traveller.h"

#include <math.h>

static wf_status read_attribute(const wf_field *field, void *into)
{
    double *value = into;
    switch (field->value->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        *value = field->value->via.boolean;
        return WF_OK;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return wf_read_number(field, value);
    default:
        return wf_field_mistyped(field, "a number, true or false");
    }
}

static wf_status read_factor(const wf_field *field, void *into)
{
    double *factor = into;
    WF_TRY(wf_read_number(field, factor));
    return *factor > 0 ? WF_OK : wf_field_fail(field, "must be more than 0, not %g", *factor);
}

static wf_status read_attributes(const wf_field *field, void *into)
{
    return wf_read_values(field, read_attribute, NULL, into);
}

static wf_status read_penalties(const wf_field *field, void *into)
{
    return wf_read_values(field, wf_read_amount, NULL, into);
}

static wf_status read_speeds(const wf_field *field, void *into)
{
    return wf_read_values(field, read_factor, NULL, into);
}

static wf_status read_terrains(const wf_field *field, void *into)
{
    static const double impassable = INFINITY;
    return wf_read_values(field, read_factor, &impassable, into);
}

wf_status wf_read_names(const wf_field *field, void *into)
{
    wf_name_list *names = into;
    void *items;
    WF_TRY(wf_read_items(field, wf_read_name, sizeof *names->items, &items, &names->count));
    names->items = (const char *const *)items;
    return WF_OK;
}

static wf_status read_avoid(const wf_field *field, void *into)
{
    wf_traveller *traveller = into;
    const wf_key keys[] = {
        WF_OPTIONAL("kinds", wf_read_names, &traveller->avoid_kinds),
        WF_OPTIONAL("links", wf_read_names, &traveller->avoid_links),
        WF_OPTIONAL("zones", wf_read_names, &traveller->avoid_zones),
        WF_OPTIONAL("regions", wf_read_names, &traveller->avoid_regions),
    };
    return wf_read_map(field, WF_KEYS(keys));
}

static wf_status read_cast(const wf_field *field, void *into)
{
    wf_cast *cast = into;
    *cast = (wf_cast)WF_CAST_INIT;
    uint64_t price = 0;
    const wf_key keys[] = {
        WF_REQUIRED("name", wf_read_name, &cast->name),   WF_REQUIRED("to", wf_read_position, &cast->to),
        WF_OPTIONAL("cost", wf_read_amount, &cast->cost), WF_OPTIONAL("price", wf_read_whole, &price),
        WF_OPTIONAL("kind", wf_read_name, &cast->kind),
    };
    WF_TRY(wf_read_map(field, WF_KEYS(keys)));
    cast->price = price < INT64_MAX ? (int64_t)price : INT64_MAX;
    return WF_OK;
}

static wf_status read_casts(const wf_field *field, void *into)
{
    wf_cast_list *casts = into;
    void *items;
    WF_TRY(wf_read_items(field, read_cast, sizeof *casts->items, &items, &casts->count));
    casts->items = items;
    return WF_OK;
}

wf_status wf_read_traveller(const wf_field *field, void *into)
{
    wf_traveller *traveller = wf_scratch_take(field->scratch, sizeof *traveller);
    if (!traveller)
        return wf_fail_memory(field->error);
    *traveller = (wf_traveller)WF_TRAVELLER_INIT;
    *(const wf_traveller **)into = traveller;
    if (field->value->type == MSGPACK_OBJECT_STR)
        return wf_read_name(field, &traveller->base);
    if (field->value->type != MSGPACK_OBJECT_MAP && !wf_field_is_empty(field))
        return wf_field_mistyped(field, "a name or a map");
    const wf_key keys[] = {
        WF_OPTIONAL("base", wf_read_name, &traveller->base),
        WF_OPTIONAL("attrs", read_attributes, &traveller->attrs),
        WF_OPTIONAL("budget", wf_read_amount, &traveller->budget),
        WF_OPTIONAL("speed", read_factor, &traveller->speed),
        WF_OPTIONAL("speeds", read_speeds, &traveller->speeds),
        WF_OPTIONAL("radius", wf_read_amount, &traveller->radius),
        WF_OPTIONAL("avoid", read_avoid, traveller),
        WF_OPTIONAL("penalties", read_penalties, &traveller->penalties),
        WF_OPTIONAL("only_kinds", wf_read_names, &traveller->only_kinds),
        WF_OPTIONAL("casts", read_casts, &traveller->casts),
        WF_OPTIONAL("terrains", read_terrains, &traveller->terrains),
    };
    return wf_read_map(field, WF_KEYS(keys));
}
