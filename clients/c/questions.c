/* Each operation's request. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "clients/c/arguments.h"
#include "clients/c/client.h"
#include "core/error.h"
#include "service/ops/limits.h"
#include "service/ops/wording.h"

typedef struct question_draft {
    wf_request *request;
    wf_request_options how;
    wf_writer writer;
} question_draft;

/* False if the request has failed already. */
static bool begin_draft(question_draft *draft, wf_client *client, const char *op, const wf_request_options *how)
{
    wf_request *request = draft->request = wf_request_begin(client, how, &draft->how);
    if (!request || request->stage != WF_REQUEST_HELD)
        return false;
    wf_writer *writer = &draft->writer;
    *writer = (wf_writer){.packer = {.limit = WF_MAX_REQUEST_BYTES}, .error = &request->reply.error};
    /* A route can have more keys than a short map holds, so they are counted in the last byte of a longer head. */
    uint8_t *head = wf_pack_begin(&writer->packer, WF_HEAD_ROOM);
    if (head)
        wf_pack_end(&writer->packer, wf_put_tagged(head, 0xDE, 0, 2));
    writer->keys = (wf_open_map){&writer->packer, 2};
    wf_write_text(&writer->keys, "op", op);
    if (draft->how.deadline != WF_UNSET && draft->how.deadline != INFINITY)
        wf_pack_float(wf_pack_key(&writer->keys, "deadline_ms"), 1000 * draft->how.deadline);
    if (draft->how.min_revision)
        wf_write_whole(&writer->keys, "min_revision", draft->how.min_revision);
    return true;
}

static wf_request *submit_draft(question_draft *draft)
{
    const wf_writer *writer = &draft->writer;
    wf_status status = writer->status;
    if (status == WF_OK && writer->packer.status == WF_TOO_LARGE)
        status = wf_fail(writer->error, WF_TOO_LARGE, "the request takes more than %d bytes", WF_MAX_REQUEST_BYTES);
    if (status == WF_OK && writer->packer.status != WF_OK)
        status = wf_fail_memory(writer->error);
    draft->request->message = writer->packer.bytes;
    return wf_request_submit(draft->request, status, draft->how.batched);
}

wf_request *wf_client_info(wf_client *client, const wf_request_options *how)
{
    question_draft draft;
    return begin_draft(&draft, client, "info", how) ? submit_draft(&draft) : draft.request;
}

wf_request *wf_client_route(wf_client *client, const wf_position *from, const wf_position *to,
                            const wf_route_options *options, const wf_request_options *how)
{
    question_draft draft;
    wf_writer *writer = &draft.writer;
    if (!begin_draft(&draft, client, "route", how))
        return draft.request;
    wf_write_position(writer, &writer->keys, "from", from);
    wf_write_position(writer, &writer->keys, "to", to);
    wf_write_route_options(writer, options, true);
    wf_write_switch(&writer->keys, "explain", draft.how.explain);
    return submit_draft(&draft);
}

wf_request *wf_request_raycast(wf_client *client, const wf_position *from, const wf_position *to,
                               const wf_request_options *how)
{
    question_draft draft;
    if (!begin_draft(&draft, client, "raycast", how))
        return draft.request;
    wf_write_position(&draft.writer, &draft.writer.keys, "from", from);
    wf_write_position(&draft.writer, &draft.writer.keys, "to", to);
    return submit_draft(&draft);
}

wf_request *wf_client_chain(wf_client *client, const wf_position *from, const wf_position *to,
                            const wf_chain_options *options, const wf_request_options *how)
{
    question_draft draft;
    wf_writer *writer = &draft.writer;
    wf_chain_options ours = WF_CHAIN_OPTIONS_INIT;
    if (!begin_draft(&draft, client, "chain", how))
        return draft.request;
    (void)wf_writer_adopt(writer, &ours, options, 0);
    wf_write_position(writer, &writer->keys, "from", from);
    wf_write_position(writer, &writer->keys, "to", to);
    if ((unsigned)ours.by > WF_BY_PRICE)
        wf_writer_complain(writer, "by", "is none of those in wayfare.h");
    else
        wf_write_text(&writer->keys, "by", wf_measure_words[ours.by]);
    wf_write_traveller(writer, ours.traveller);
    return submit_draft(&draft);
}

wf_request *wf_client_nearest(wf_client *client, const wf_position *from, const char *tag, const wf_position *targets,
                              size_t target_count, const wf_route_options *options, const wf_request_options *how)
{
    question_draft draft;
    wf_writer *writer = &draft.writer;
    if (!begin_draft(&draft, client, "nearest", how))
        return draft.request;
    wf_write_position(writer, &writer->keys, "from", from);
    wf_write_text(&writer->keys, "tag", tag);
    if (!tag)
        wf_write_positions(writer, "targets", targets, target_count);
    wf_write_route_options(writer, options, true);
    draft.request->reply.listed = target_count;
    return submit_draft(&draft);
}

wf_request *wf_client_matrix(wf_client *client, const wf_position *from, size_t from_count, const wf_position *to,
                             size_t to_count, const wf_route_options *options, const wf_request_options *how)
{
    question_draft draft;
    if (!begin_draft(&draft, client, "matrix", how))
        return draft.request;
    wf_write_positions(&draft.writer, "from", from, from_count);
    wf_write_positions(&draft.writer, "to", to, to_count);
    wf_write_route_options(&draft.writer, options, false);
    return submit_draft(&draft);
}

wf_request *wf_client_raycast(wf_client *client, const wf_position *from, const wf_position *to,
                              const wf_surface_options *options, const wf_request_options *how)
{
    question_draft draft;
    wf_writer *writer = &draft.writer;
    wf_surface_options ours = WF_SURFACE_OPTIONS_INIT;
    if (!begin_draft(&draft, client, "raycast", how))
        return draft.request;
    (void)wf_writer_adopt(writer, &ours, options, 0);
    wf_write_position(writer, &writer->keys, "from", from);
    wf_write_position(writer, &writer->keys, "to", to);
    wf_write_number(&writer->keys, "snap", ours.snap == INFINITY ? DBL_MAX : ours.snap, WF_ZONE_SNAP);
    return submit_draft(&draft);
}

static void write_track(wf_writer *writer, const wf_sample *samples, size_t count, bool untimed)
{
    count = wf_write_list(writer, &writer->keys, "track", samples, count);
    for (size_t i = 0; i < count; i++) {
        wf_sample sample = WF_SAMPLE_INIT;
        (void)wf_writer_adopt(writer, &sample, samples, i);
        wf_open_map map = wf_pack_open_map(&writer->packer);
        if (!untimed)
            wf_pack_float(wf_pack_key(&map, "t"), sample.time);
        wf_write_spot(writer, &map, "a sample", &sample.position);
        wf_write_number(&map, "speed", sample.speed, WF_UNSET);
        wf_write_text(&map, "via", sample.via);
        wf_write_switch(&map, "forced", sample.forced);
        if (sample.revision != WF_ANY_REVISION)
            wf_write_whole(&map, "revision", sample.revision);
    }
}

wf_request *wf_client_verify(wf_client *client, const wf_sample *samples, size_t count,
                             const wf_verify_options *options, const wf_request_options *how)
{
    question_draft draft;
    wf_writer *writer = &draft.writer;
    wf_verify_options ours = WF_VERIFY_OPTIONS_INIT;
    if (!begin_draft(&draft, client, "verify", how))
        return draft.request;
    (void)wf_writer_adopt(writer, &ours, options, 0);
    write_track(writer, samples, count, ours.untimed);
    wf_write_traveller(writer, ours.traveller);
    wf_write_text(&writer->keys, "carry", ours.carry);
    wf_write_text(&writer->keys, "links", ours.declared_links ? "declared" : NULL);
    wf_open_map tolerance = wf_pack_open_map(wf_pack_key(&writer->keys, "tolerance"));
    wf_write_number(&tolerance, "seconds", ours.seconds, WF_UNSET);
    wf_write_number(&tolerance, "distance", ours.distance, WF_UNSET);
    wf_write_number(&tolerance, "height", ours.height, WF_UNSET);
    draft.request->reply.listed = count;
    return submit_draft(&draft);
}

static void write_leg_outline(wf_writer *writer, const wf_leg_outline *leg)
{
    wf_open_map map = wf_pack_open_map(&writer->packer);
    wf_write_text(&map, "type", leg->link ? "link" : "walk");
    if (leg->link) {
        wf_write_text(&map, "name", leg->link);
        wf_write_text(&map, "entrance", leg->entrance);
        return;
    }
    if (leg->axes != 2 && leg->axes != 3)
        wf_writer_complain(writer, "a walk", "must have 2 or 3 axes");
    wf_write_text(&map, "zone", leg->zone);
    wf_write_switch(&map, "road", leg->on_road);
    wf_write_number(&map, "length", leg->length < 0 ? WF_UNSET : leg->length, WF_UNSET);
    const size_t count = wf_write_list(writer, &map, "points", leg->points, leg->point_count);
    for (size_t i = 0; i < count; i++)
        wf_pack_point(&writer->packer, &leg->points[i], leg->axes);
}

wf_request *wf_client_recheck(wf_client *client, const wf_leg_outline *legs, size_t leg_count, uint64_t revision,
                              const wf_traveller *traveller, const wf_request_options *how)
{
    question_draft draft;
    wf_writer *writer = &draft.writer;
    if (!begin_draft(&draft, client, "recheck", how))
        return draft.request;
    const size_t count = wf_write_list(writer, &writer->keys, "legs", legs, leg_count);
    for (size_t i = 0; i < count; i++) {
        wf_leg_outline leg = WF_LEG_OUTLINE_INIT;
        if (wf_writer_adopt(writer, &leg, legs, i))
            write_leg_outline(writer, &leg);
    }
    wf_write_whole(&writer->keys, "revision", revision);
    wf_write_traveller(writer, traveller);
    draft.request->reply.listed = count;
    return submit_draft(&draft);
}

/* Each is drawn afresh from the system, so there is no state for two processes, or a fork, to share. */
static wf_status name_edit(wf_request *request, const char *given)
{
    uint64_t drawn[2] = {0, 0};
    char made[2 * sizeof drawn + 1];
    if (!given && getentropy(drawn, sizeof drawn) != 0)
        return wf_fail(&request->reply.error, WF_IO_ERROR, "the system gave no random bytes for the edit's id");
    (void)snprintf(made, sizeof made, "%016llx%016llx", (unsigned long long)drawn[0], (unsigned long long)drawn[1]);
    request->edit_id = strdup(given ? given : made);
    return request->edit_id ? WF_OK : wf_fail_memory(&request->reply.error);
}

wf_request *wf_client_edit(wf_client *client, const wf_change *changes, size_t count, const wf_edit_options *options,
                           const wf_request_options *how)
{
    question_draft draft;
    wf_writer *writer = &draft.writer;
    wf_edit_options ours = WF_EDIT_OPTIONS_INIT;
    if (!begin_draft(&draft, client, "edit", how))
        return draft.request;
    if (wf_writer_adopt(writer, &ours, options, 0))
        writer->status = name_edit(draft.request, ours.id);
    wf_write_text(&writer->keys, "id", draft.request->edit_id);
    wf_pack_bool(wf_pack_key(&writer->keys, "durable"), ours.durable);
    wf_write_changes(writer, changes, count);
    draft.request->resending = WF_RESEND_IF_LOST;
    return submit_draft(&draft);
}
