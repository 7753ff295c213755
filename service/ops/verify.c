/* Whether a track, or a proposed path, can have been travelled. */
#include <math.h>

#include "service/ops/call.h"
#include "service/ops/traveller.h"

typedef struct track {
    wf_sample *samples;
    size_t count;
    bool untimed;
} track;

static wf_status read_pace(const wf_field *field, void *into)
{
    double *speed = into;
    WF_TRY(wf_read_number(field, speed));
    return *speed > 0 ? WF_OK : wf_field_fail(field, "must be more than 0, not %g", *speed);
}

typedef struct last_zone {
    const char *name;
    size_t length;
} last_zone;

/* Nearly every sample is in the zone of the one before. It then shares that name, which is neither checked nor copied.
 */
static wf_status read_sample_zone(const wf_field *field, void *into)
{
    last_zone *zone = into;
    const msgpack_object *value = field->value;
    if (zone->name && value->type == MSGPACK_OBJECT_STR && wf_text_is(&value->via.str, zone->name, zone->length))
        return WF_OK;
    WF_TRY(wf_read_name(field, (void *)&zone->name));
    zone->length = strlen(zone->name);
    return WF_OK;
}

static wf_status read_track(const wf_field *field, void *into)
{
    track *own = into;
    const msgpack_object_array *list;
    WF_TRY(wf_read_list(field, (void *)&list));
    own->count = list->size;
    own->samples = wf_scratch_take(field->scratch, (own->count + 1) * sizeof *own->samples);
    if (!own->samples)
        return wf_fail_memory(field->error);
    wf_sample sample;
    last_zone zone = {NULL, 0};
    const wf_key keys[] = {
        WF_OPTIONAL("t", wf_read_number, &sample.time),
        WF_REQUIRED("zone", read_sample_zone, &zone),
        WF_REQUIRED("at", wf_read_coordinates, &sample.position),
        WF_OPTIONAL("speed", read_pace, &sample.speed),
        WF_OPTIONAL("via", wf_read_name, &sample.via),
        WF_OPTIONAL("forced", wf_read_switch, &sample.forced),
        WF_OPTIONAL("revision", wf_read_whole, &sample.revision),
    };
    for (uint32_t i = 0; i < list->size; i++) {
        const wf_field item = wf_field_item(field, i);
        sample = (wf_sample)WF_SAMPLE_INIT;
        sample.time = NAN;
        WF_TRY(wf_read_map(&item, WF_KEYS(keys)));
        const bool untimed = isnan(sample.time);
        if (i > 0 && untimed != own->untimed)
            return wf_field_fail(
                &item,
                "has %s \"t\", but the first sample has %s; a track has times throughout, and a proposed path has none",
                untimed ? "no" : "a", untimed ? "one" : "none");
        own->untimed = untimed;
        sample.time = untimed ? 0 : sample.time;
        sample.position.name = zone.name;
        own->samples[i] = sample;
    }
    return WF_OK;
}

static wf_status read_tolerance(const wf_field *field, void *into)
{
    wf_verify_options *options = into;
    const wf_key keys[] = {
        WF_OPTIONAL("seconds", wf_read_amount, &options->seconds),
        WF_OPTIONAL("distance", wf_read_amount, &options->distance),
        WF_OPTIONAL("height", wf_read_amount, &options->height),
    };
    return wf_read_map(field, WF_KEYS(keys));
}

static void pack_offence(wf_open_map *reply, const wf_verdict *verdict)
{
    wf_pack_integer(wf_pack_key(reply, "index"), (int64_t)verdict->index);
    wf_pack_text(wf_pack_key(reply, "reason"), verdict->reason);
    wf_pack_text(wf_pack_key(reply, "message"), verdict->message);
    wf_packer *packer = wf_pack_key(reply, "last_valid");
    if (!verdict->last_valid.name) {
        wf_pack_nil(packer);
        return;
    }
    wf_open_map position = wf_pack_open_map(packer);
    wf_pack_text(wf_pack_key(&position, "zone"), verdict->last_valid.name);
    wf_pack_point(wf_pack_key(&position, "at"), &verdict->last_valid.at, verdict->last_valid.axes);
}

wf_status wf_op_verify(wf_call *call)
{
    enum { ANY, DECLARED };
    static const char *const policies[] = {[ANY] = "any", [DECLARED] = "declared", NULL};
    wf_choice links = {policies, ANY};
    track given = {NULL, 0, false};
    wf_verify_options options = WF_VERIFY_OPTIONS_INIT;
    const wf_key keys[] = {
        WF_REQUIRED("track", read_track, &given),
        WF_OPTIONAL("carry", wf_read_verbatim, &options.carry),
        WF_OPTIONAL("traveller", wf_read_traveller, &options.traveller),
        WF_OPTIONAL("tolerance", read_tolerance, &options),
        WF_OPTIONAL("links", wf_read_choice, &links),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    options.declared_links = links.chosen == DECLARED;
    options.untimed = given.untimed;
    const wf_verdict *verdict;
    WF_TRY(wf_verify(call->planner, given.samples, given.count, &options, &verdict, call->error));
    wf_open_map reply = wf_pack_open_map(call->reply);
    wf_pack_bool(wf_pack_key(&reply, "ok"), true);
    wf_pack_bool(wf_pack_key(&reply, "valid"), verdict->valid);
    wf_pack_text(wf_pack_key(&reply, "carry"), verdict->carry);
    wf_pack_float(wf_pack_key(&reply, "least_time"), verdict->least_time);
    wf_pack_integer(wf_pack_key(&reply, "revision"), (int64_t)verdict->revision);
    if (!verdict->valid)
        pack_offence(&reply, verdict);
    return WF_OK;
}
