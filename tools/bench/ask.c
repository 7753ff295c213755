#include "tools/bench/ask.h"

#include <math.h>

#include "core/jobs.h"
#include "core/text.h"
#include "service/ops/pack.h"
#include "service/ops/unpack.h"

typedef struct exchange {
    wf_bench *bench;
    wf_question question;
    bool routed;
    wf_packer request;
    wf_bytes reply;
    msgpack_zone *zone;
    wf_answers *answers;
} exchange;

static void pack_entry(wf_packer *packer, const char *key, const char *text)
{
    wf_pack_text(packer, key);
    wf_pack_text(packer, text);
}

static void pack_site(exchange *talk, const char *key, wf_site site)
{
    const char *mesh = talk->bench->mesh_zone;
    wf_pack_text(&talk->request, key);
    wf_pack_map(&talk->request, 2);
    pack_entry(&talk->request, "zone", mesh ? mesh : talk->bench->imported.blueprint.zones.items[site.zone].name);
    wf_pack_text(&talk->request, "at");
    wf_pack_point(&talk->request, &site.at, mesh ? 3 : 2);
}

static void pack_request(exchange *talk, const wf_pair *pairs, size_t count)
{
    wf_packer *packer = &talk->request;
    wf_pack_rewind(packer, 0);
    if (!talk->question.singly) {
        wf_pack_map(packer, 2);
        pack_entry(packer, "op", "batch");
        wf_pack_text(packer, "requests");
        wf_pack_list(packer, count);
    }
    for (size_t i = 0; i < count; i++) {
        wf_pack_map(packer, talk->question.key ? 4 : 3);
        pack_entry(packer, "op", talk->question.op);
        pack_site(talk, "from", pairs[i].from);
        pack_site(talk, "to", pairs[i].to);
        if (talk->question.key)
            pack_entry(packer, talk->question.key, talk->question.value);
    }
}

wf_status wf_bench_script_routes(wf_bench *bench, const wf_pairs *pairs, wf_script *script)
{
    exchange talk = {.bench = bench, .question = {.op = "route", .singly = true}, .request.limit = INT32_MAX};
    wf_status status = WF_OK;
    for (size_t i = 0; status == WF_OK && i < pairs->count; i++) {
        pack_request(&talk, &pairs->items[i], 1);
        status = talk.request.status == WF_OK ? wf_script_add(script, &talk.request.bytes, &bench->error)
                                              : wf_fail_memory(&bench->error);
    }
    wf_array_free(&talk.request.bytes);
    return status;
}

static bool is_text(msgpack_object value, const char *text)
{
    return value.type == MSGPACK_OBJECT_STR && value.via.str.size == strlen(text) &&
           memcmp(value.via.str.ptr, text, value.via.str.size) == 0;
}

msgpack_object wf_bench_member(msgpack_object map, const char *key)
{
    for (uint32_t i = 0; map.type == MSGPACK_OBJECT_MAP && i < map.via.map.size; i++)
        if (is_text(map.via.map.ptr[i].key, key))
            return map.via.map.ptr[i].val;
    return (msgpack_object){.type = MSGPACK_OBJECT_NIL};
}

static wf_status fail_on(exchange *talk, msgpack_object reply)
{
    msgpack_object message = wf_bench_member(wf_bench_member(reply, "error"), "message");
    if (message.type != MSGPACK_OBJECT_STR)
        return wf_fail(&talk->bench->error, WF_INTERNAL, "the server's reply to %s makes no sense", talk->question.op);
    return wf_fail(&talk->bench->error, WF_INTERNAL, "the server refused a %s: %s", talk->question.op,
                   wf_quote_bytes(message.via.str.ptr, message.via.str.size).text);
}

static wf_status read_cost(exchange *talk, msgpack_object reply)
{
    msgpack_object cost = wf_bench_member(reply, "cost");
    bool found = cost.type == MSGPACK_OBJECT_FLOAT64;
    msgpack_object code = wf_bench_member(wf_bench_member(reply, "error"), "code");
    bool refused = is_text(code, "no_route") || (talk->question.amid_blocks && is_text(code, "off_map"));
    if (!found && (talk->routed || !refused))
        return fail_on(talk, reply);
    if (!wf_array_push(&talk->answers->costs, found ? cost.via.f64 : (double)INFINITY))
        return wf_fail_memory(&talk->bench->error);
    return WF_OK;
}

static wf_status read_reply(exchange *talk, size_t count)
{
    msgpack_object reply;
    msgpack_zone_clear(talk->zone);
    WF_TRY(wf_unpack(talk->reply.items, talk->reply.count, talk->reply.count, talk->zone, &reply, &talk->bench->error));
    if (talk->question.singly)
        return read_cost(talk, reply);
    msgpack_object replies = wf_bench_member(reply, "replies");
    if (replies.type != MSGPACK_OBJECT_ARRAY || replies.via.array.size != count)
        return fail_on(talk, reply);
    for (size_t i = 0; i < count; i++)
        WF_TRY(read_cost(talk, replies.via.array.ptr[i]));
    return WF_OK;
}

static wf_status ask_once(exchange *talk, const wf_pair *pairs, size_t count)
{
    wf_bench *bench = talk->bench;
    pack_request(talk, pairs, count);
    if (talk->request.status != WF_OK)
        return wf_fail_memory(&bench->error);
    double began = wf_clock_seconds(CLOCK_MONOTONIC);
    WF_TRY(wf_client_exchange(bench->server.client, &talk->request.bytes, &talk->reply, &bench->error));
    double took = wf_clock_seconds(CLOCK_MONOTONIC) - began;
    if (!wf_array_push(&talk->answers->seconds, took))
        return wf_fail_memory(&bench->error);
    talk->answers->bytes += (double)talk->reply.count;
    return read_reply(talk, count);
}

wf_status wf_bench_ask(wf_bench *bench, wf_question question, const wf_pairs *pairs, bool routed, wf_answers *answers)
{
    *answers = (wf_answers){0};
    exchange talk = {bench,  question, routed, {.limit = INT32_MAX}, {0}, msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE),
                     answers};
    wf_status status = talk.zone ? WF_OK : wf_fail_memory(&bench->error);
    size_t batch = question.singly ? 1 : WF_BENCH_BATCH;
    double before = wf_clock_seconds(bench->server.cpu_clock);
    for (size_t done = 0; status == WF_OK && done < pairs->count; done += batch)
        status = ask_once(&talk, pairs->items + done, pairs->count - done < batch ? pairs->count - done : batch);
    if (pairs->count > 0) {
        answers->cpu = (wf_clock_seconds(bench->server.cpu_clock) - before) / (double)pairs->count;
        answers->bytes /= (double)pairs->count;
    }
    msgpack_zone_free(talk.zone);
    wf_array_free(&talk.request.bytes);
    wf_array_free(&talk.reply);
    return status;
}

void wf_answers_free(wf_answers *answers)
{
    wf_array_free(&answers->costs);
    wf_array_free(&answers->seconds);
}

wf_status wf_bench_time(wf_bench *bench, const char *what, wf_question question, const wf_pairs *pairs)
{
    wf_answers answers;
    wf_status status = wf_bench_ask(bench, question, pairs, true, &answers);
    if (status == WF_OK)
        wf_bench_report(what, "%.1f us, %.0f bytes", answers.cpu * 1e6, answers.bytes);
    wf_answers_free(&answers);
    return status;
}

wf_status wf_bench_report_one_zone(wf_bench *bench)
{
    double file = 0, peak = 0;
    WF_TRY(wf_bench_file_bytes(bench, &file));
    wf_bench_report("  build", "%.2f s of CPU, %.2f s on %u cores", bench->build_usage.cpu, bench->build_usage.wall,
                    wf_thread_count(0));
    wf_bench_report("  build's peak memory", "%.1f MB", bench->build_usage.peak_bytes / 1e6);
    wf_bench_report("  world file", "%.1f MB", file / 1e6);
    wf_bench_report("  server's start", "%.2f s", bench->server.start_seconds);
    WF_TRY(wf_bench_time(bench, "  server CPU a route", (wf_question){.op = "route"}, &bench->same_zone.routed));
    WF_TRY(wf_served_peak_bytes(&bench->server, &peak, &bench->error));
    wf_bench_report("  server's peak memory", "%.1f MB", peak / 1e6);
    return WF_OK;
}
