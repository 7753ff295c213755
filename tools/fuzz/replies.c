/* What a server might send the C client. Each input is read as every kind of answer, and as a batch. */
#include "clients/c/reply.h"
#include "service/ops/json.h"
#include "tools/fuzz/worlds.h"

static void sow_replies(wf_fuzz_inputs *seeds)
{
    wf_fuzz_session session;
    wf_fuzz_build_sample();
    WF_FUZZ_EXPECT(wf_fuzz_open(WF_FUZZ_SAMPLE, WF_ROLE_READER, &session));
    wf_fuzz_sow_file(seeds, "requests");
    for (wf_bytes *seed = seeds->items; seed < seeds->items + seeds->count; seed++) {
        wf_bytes packed = {0};
        WF_FUZZ_TRY(wf_json_text_to_msgpack((const char *)seed->items, seed->count, &packed, &wf_fuzz_error));
        const wf_bytes *reply = wf_answer(session.answerer, packed.items, packed.count);
        seed->count = 0;
        wf_fuzz_add(seed, reply->items, reply->count);
        wf_array_free(&packed);
    }
    wf_fuzz_close(&session);
}

static void visit_decoded_trip(const wf_trip *trip)
{
    const wf_leg *leg;
    for (size_t i = 0; (leg = wf_trip_leg(trip, i)); i++) {
        WF_FUZZ_EXPECT(leg->from.name && leg->to.name && leg->from.axes >= 2 && leg->to.axes >= 2);
        WF_FUZZ_EXPECT(leg->type == WF_LEG_LINK || leg->points[leg->point_count - 1].x == leg->to.at.x);
    }
    for (size_t i = 0; i < trip->alternative_count; i++)
        visit_decoded_trip(wf_trip_alternative(trip, i));
}

static bool read_as_everything(wf_reply *reply)
{
    if (!wf_fuzz_accepted(wf_reply_status(reply, &wf_fuzz_error)))
        return false;
    const wf_trip *trip;
    const wf_verdict *verdict;
    double costs[16];
    if (wf_fuzz_accepted(wf_reply_read_trip(reply, &trip, &wf_fuzz_error)))
        visit_decoded_trip(trip);
    for (size_t count = 0; count <= WF_COUNT_OF(costs); count++)
        (void)wf_fuzz_accepted(wf_reply_read_costs(reply, costs + WF_COUNT_OF(costs) - count, count, &wf_fuzz_error));
    (void)wf_fuzz_accepted(wf_reply_read_verdict(reply, &verdict, &wf_fuzz_error));
    (void)wf_fuzz_accepted(wf_reply_read_recheck(reply, &(wf_recheck_verdict)WF_RECHECK_VERDICT_INIT, &wf_fuzz_error));
    (void)wf_fuzz_accepted(wf_reply_read_stop(reply, &(wf_stop)WF_STOP_INIT, &wf_fuzz_error));
    (void)wf_fuzz_accepted(wf_reply_read_info(reply, &(wf_world_info)WF_WORLD_INFO_INIT, &wf_fuzz_error));
    return true;
}

static bool try_reply(const uint8_t *input, size_t size)
{
    wf_reply reply = {0}, share = {0};
    wf_reply_fill(&reply, input, size);
    const bool accepted = read_as_everything(&reply);
    for (size_t count = 1; count <= 3; count++) {
        wf_reply_take_share(&share, &reply, count - 1, count);
        (void)read_as_everything(&share);
        wf_reply_free(&share);
    }
    wf_reply_free(&reply);
    return accepted;
}

const wf_fuzz_target wf_fuzz_replies = {"replies", sow_replies, try_reply, 5000, true};
