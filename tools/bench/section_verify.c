#include <math.h>

#include "service/ops/pack.h"
#include "service/ops/unpack.h"
#include "tools/bench/ask.h"
#include "tools/bench/venue.h"

enum { PLAYERS = WF_BENCH_BATCH, LONG_CALL = 500, SHORT_CALL = 10, SAMPLES_A_ROUTE = 50, CARRY_ROOM = 2048 };

#define STRIDE 0.5 /* between samples, in cells or metres: a runner who reports ten times a second */

typedef struct player {
    wf_sample samples[LONG_CALL];
    size_t count;
    char carry[CARRY_ROOM];
} player;

typedef struct watch {
    wf_bench *bench;
    wf_world *world;
    wf_planner *planner;
    player players[PLAYERS];
    size_t player_count, sample_count;
    wf_packer request;
    wf_bytes reply;
    msgpack_zone *zone;
} watch;

/* ---- Honest tracks ---- */

/* The samples' times hold the effort so far, until that of the whole walk is known. */
static wf_status record_walk(watch *post, const wf_leg *walk, double stride, player *who)
{
    double effort = 0, ahead = 0;
    for (size_t i = 1; i < walk->point_count; i++) {
        const wf_point a = walk->points[i - 1], b = walk->points[i];
        const double length = hypot(hypot(b.x - a.x, b.y - a.y), b.z - a.z);
        while (ahead < length) {
            const double share = ahead / length;
            wf_position at = walk->from;
            at.at = (wf_point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
            wf_floor_point floor = WF_FLOOR_POINT_INIT;
            WF_TRY(wf_locate(post->planner, &at, NULL, &floor, &post->bench->error));
            if (who->count < LONG_CALL)
                who->samples[who->count++] =
                    (wf_sample){sizeof(wf_sample), effort, at, WF_UNSET, NULL, WF_ANY_REVISION, false};
            effort += stride * floor.terrain_weight;
            ahead += stride;
        }
        ahead -= length;
    }
    for (size_t i = 0; i < who->count; i++)
        who->samples[i].time *= walk->cost / effort;
    return WF_OK;
}

static wf_status record_tracks(watch *post)
{
    wf_bench *bench = post->bench;
    const wf_pairs *pairs = &bench->same_zone.routed;
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.path = bench->mesh_zone ? WF_PATH_CELLS : WF_PATH_SMOOTH;
    for (size_t i = 0; i < pairs->count && post->player_count < PLAYERS; i++) {
        const wf_pair pair = pairs->items[i];
        const char *name =
            bench->mesh_zone ? bench->mesh_zone : bench->imported.blueprint.zones.items[pair.from.zone].name;
        const wf_position from = {name, bench->mesh_zone ? 3 : 2, pair.from.at}, to = {name, from.axes, pair.to.at};
        const wf_trip *trip = NULL;
        WF_TRY(wf_route(post->planner, &from, &to, &options, &trip, &bench->error));
        const wf_leg *walk = wf_trip_leg(trip, 0);
        if (!walk || walk->type != WF_LEG_WALK || walk->on_road)
            continue;
        wf_zone_info zone = WF_ZONE_INFO_INIT;
        WF_TRY(wf_zone_get_info(post->world, name, &zone, &bench->error));
        player *who = &post->players[post->player_count++];
        WF_TRY(record_walk(post, walk, STRIDE * (zone.cell_size > 0 ? zone.cell_size : 1), who));
        post->sample_count += who->count;
    }
    return post->sample_count ? WF_OK : wf_fail(&bench->error, WF_NO_ROUTE, "no route begins with a walk to check");
}

/* ---- One round: each player's next samples ---- */

typedef wf_status round_fn(watch *post, size_t first, size_t most);

static size_t samples_due(const player *who, size_t first, size_t most)
{
    return who->count <= first ? 0 : who->count - first < most ? who->count - first : most;
}

static wf_status keep_carry(watch *post, player *who, const char *carry, size_t length)
{
    if (length >= CARRY_ROOM)
        return wf_fail(&post->bench->error, WF_INTERNAL, "a carry is %zu bytes long", length);
    memcpy(who->carry, carry, length);
    who->carry[length] = '\0';
    return WF_OK;
}

static wf_status call_library(watch *post, size_t first, size_t most)
{
    wf_verify_options options = WF_VERIFY_OPTIONS_INIT;
    for (player *who = post->players; who < post->players + post->player_count; who++) {
        const size_t count = samples_due(who, first, most);
        if (count == 0)
            continue;
        const wf_verdict *verdict = NULL;
        options.carry = first > 0 ? who->carry : NULL;
        WF_TRY(wf_verify(post->planner, who->samples + first, count, &options, &verdict, &post->bench->error));
        if (!verdict->valid)
            return wf_fail(&post->bench->error, WF_INTERNAL, "an honest track fails: %s", verdict->message);
        WF_TRY(keep_carry(post, who, verdict->carry, strlen(verdict->carry)));
    }
    return WF_OK;
}

static void pack_call(wf_packer *packer, const player *who, size_t first, size_t count)
{
    wf_open_map call = wf_pack_open_map(packer);
    wf_pack_text(wf_pack_key(&call, "op"), "verify");
    if (first > 0)
        wf_pack_text(wf_pack_key(&call, "carry"), who->carry);
    wf_pack_list(wf_pack_key(&call, "track"), count);
    for (const wf_sample *sample = who->samples + first; sample < who->samples + first + count; sample++) {
        wf_open_map map = wf_pack_open_map(packer);
        wf_pack_float(wf_pack_key(&map, "t"), sample->time);
        wf_pack_text(wf_pack_key(&map, "zone"), sample->position.name);
        wf_pack_point(wf_pack_key(&map, "at"), &sample->position.at, sample->position.axes);
    }
}

static wf_status read_verdicts(watch *post, size_t first, size_t calls)
{
    wf_error *error = &post->bench->error;
    msgpack_object reply;
    msgpack_zone_clear(post->zone);
    WF_TRY(wf_unpack(post->reply.items, post->reply.count, post->reply.count, post->zone, &reply, error));
    const msgpack_object replies = wf_bench_member(reply, "replies");
    if (replies.type != MSGPACK_OBJECT_ARRAY || replies.via.array.size != calls)
        return wf_fail(error, WF_INTERNAL, "the server refused a batch of tracks");
    const msgpack_object *next = replies.via.array.ptr;
    for (player *who = post->players; who < post->players + post->player_count; who++) {
        if (who->count <= first)
            continue;
        const msgpack_object valid = wf_bench_member(*next, "valid"), carry = wf_bench_member(*next++, "carry");
        if (valid.type != MSGPACK_OBJECT_BOOLEAN || !valid.via.boolean || carry.type != MSGPACK_OBJECT_STR)
            return wf_fail(error, WF_INTERNAL, "the server does not pass an honest track");
        WF_TRY(keep_carry(post, who, carry.via.str.ptr, carry.via.str.size));
    }
    return WF_OK;
}

static wf_status call_server(watch *post, size_t first, size_t most)
{
    wf_pack_rewind(&post->request, 0);
    wf_open_map batch = wf_pack_open_map(&post->request);
    wf_pack_text(wf_pack_key(&batch, "op"), "batch");
    const size_t mark = wf_pack_open_list(wf_pack_key(&batch, "requests"));
    size_t calls = 0;
    for (const player *who = post->players; who < post->players + post->player_count; who++)
        if (who->count > first) {
            pack_call(&post->request, who, first, samples_due(who, first, most));
            calls++;
        }
    wf_pack_close_list(&post->request, mark, calls);
    if (post->request.status != WF_OK)
        return wf_fail_memory(&post->bench->error);
    if (calls == 0)
        return WF_OK;
    WF_TRY(wf_client_exchange(post->bench->server.client, &post->request.bytes, &post->reply, &post->bench->error));
    return read_verdicts(post, first, calls);
}

/* ---- Timing ---- */

static wf_status time_calls(watch *post, const char *what, round_fn *call, size_t most)
{
    const clockid_t clock = call == call_server ? post->bench->server.cpu_clock : CLOCK_THREAD_CPUTIME_ID;
    const double began = wf_clock_seconds(clock);
    size_t judged = 0;
    for (; judged < (size_t)post->bench->options.routes * SAMPLES_A_ROUTE; judged += post->sample_count)
        for (size_t first = 0; first < LONG_CALL; first += most)
            WF_TRY(call(post, first, most));
    wf_bench_report(what, "%.2f million", (double)judged / (wf_clock_seconds(clock) - began) / 1e6);
    return WF_OK;
}

static wf_status time_all(watch *post, const char *title)
{
    wf_bench *bench = post->bench;
    WF_TRY(wf_world_open(bench->world_file, NULL, &post->world, &bench->error));
    WF_TRY(wf_planner_create(post->world, &post->planner, &bench->error));
    WF_TRY(record_tracks(post));
    printf("  %s: %zu tracks, %zu samples\n", title, post->player_count, post->sample_count);
    WF_TRY(time_calls(post, "  library, whole tracks", call_library, LONG_CALL));
    WF_TRY(time_calls(post, "  library, 10 samples a call with carry", call_library, SHORT_CALL));
    WF_TRY(time_calls(post, "  library, 1 sample a call with carry", call_library, 1));
    WF_TRY(time_calls(post, "  server, batches of whole tracks", call_server, LONG_CALL));
    return time_calls(post, "  server, batches of 10 samples with carry", call_server, SHORT_CALL);
}

static wf_status keep_watch(wf_bench *bench, const char *title)
{
    watch *post = wf_allocate(watch, 1);
    if (!post)
        return wf_fail_memory(&bench->error);
    post->bench = bench;
    post->request.limit = INT32_MAX;
    post->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    const wf_status status = post->zone ? time_all(post, title) : wf_fail_memory(&bench->error);
    msgpack_zone_free(post->zone);
    wf_array_free(&post->request.bytes);
    wf_array_free(&post->reply);
    wf_planner_destroy(post->planner);
    wf_world_close(post->world);
    free(post);
    return status;
}

static wf_status watch_venue(wf_venue *venue, const char *title)
{
    WF_TRY(wf_venue_serve(venue));
    return keep_watch(&venue->bench, title);
}

static wf_status run(wf_bench *bench)
{
    WF_TRY(wf_bench_need_server(bench));
    WF_TRY(keep_watch(bench, "grids"));
    wf_venue venue;
    wf_status status = wf_venue_city(&bench->options, "city", bench->options.polygons, &venue);
    WF_TRY(wf_venue_close(&venue, status == WF_OK ? watch_venue(&venue, "a flat city") : status, bench));
    status = wf_venue_tower(&bench->options, "tower", bench->options.polygons, &venue);
    return wf_venue_close(&venue, status == WF_OK ? watch_venue(&venue, "a baked tower of storeys") : status, bench);
}

const wf_bench_section wf_bench_verify = {"verify", "honest samples checked in a second of CPU", run, false};
