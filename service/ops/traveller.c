#include "service/ops/traveller.h"

wf_status wf_read_traveller(const wf_field *field, void *into)
{
    if (field->value->type == MSGPACK_OBJECT_STR)
        return wf_field_fail(field, "names a stored traveller, which is not supported by this version");
    wf_traveller *traveller = wf_arena_take(field->arena, sizeof *traveller);
    if (!traveller)
        return wf_fail_memory(field->error);
    *traveller = (wf_traveller)WF_TRAVELLER_INIT;
    const wf_key keys[] = {
        WF_OPTIONAL("radius", wf_read_amount, &traveller->radius),
        WF_UNSUPPORTED("base"),
        WF_UNSUPPORTED("attrs"),
        WF_UNSUPPORTED("budget"),
        WF_UNSUPPORTED("speed"),
        WF_UNSUPPORTED("avoid"),
        WF_UNSUPPORTED("penalties"),
        WF_UNSUPPORTED("only_kinds"),
        WF_UNSUPPORTED("speeds"),
        WF_UNSUPPORTED("terrains"),
        WF_UNSUPPORTED("casts"),
    };
    *(const wf_traveller **)into = traveller;
    return wf_read_map(field, WF_KEYS(keys));
}
