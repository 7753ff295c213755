/* Plays a scene. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "service/ops/call.h"
#include "service/ops/limits.h"
#include "service/ops/scene/chores.h"
#include "service/ops/scene/scene.h"

static const double LARGEST_RADIUS_IN_CELLS = 16;

typedef struct playback {
    wf_call *call;
    const wf_scene *scene;
    wf_crowd *crowd;
    double zone_speed;
    wf_block_id *blocks; /* by their orders' places */
    wf_point *at;        /* by unit */
    wf_checkpoint *hashes;
    size_t hash_count, frame_count;
    size_t orders_applied, checkpoints_passed;
    bool differs, long_ticks;
} playback;

static wf_status check_scene_size(const wf_call *call, const wf_scene *scene)
{
    const uint64_t units = scene->unit_count > scene->options.max_units ? scene->unit_count : scene->options.max_units;
    if (!call->message->spectator && units * scene->ticks > WF_MAX_UNIT_TICKS)
        return wf_fail(call->error, WF_TOO_LARGE,
                       "%" PRIu64 " units for %" PRIu64 " ticks are too many: the two multiplied may be %d at most, "
                       "except for `wayfare simulate` on a file",
                       units, scene->ticks, WF_MAX_UNIT_TICKS);
    if (scene->frames_every && (scene->ticks / scene->frames_every + 1) * scene->unit_count > WF_MAX_FRAME_POINTS)
        return wf_fail(call->error, WF_TOO_LARGE,
                       "the frames would hold more than %d positions; ask for fewer, or trace the scene on a file",
                       WF_MAX_FRAME_POINTS);
    return WF_OK;
}

static wf_status make_scene_crowd(playback *play)
{
    wf_call *call = play->call;
    const wf_scene *scene = play->scene;
    wf_zone_info zone = WF_ZONE_INFO_INIT;
    WF_TRY(wf_zone_get_info(call->world, scene->zone, &zone, call->error));
    play->zone_speed = zone.speed;
    wf_crowd_options options = scene->options;
    options.threads = call->message->spectator ? call->message->spectator->threads : 1;
    if (!options.max_units)
        options.max_units = scene->unit_count ? (uint32_t)scene->unit_count : 1;
    /* A unit that is too large is then refused when it is added, by its number. */
    for (size_t i = 0; scene->options.max_radius == 0 && i < scene->unit_count; i++)
        options.max_radius = fmax(options.max_radius, fmin(fmax(scene->units[i].def.radius, zone.cell_size / 2),
                                                           LARGEST_RADIUS_IN_CELLS * zone.cell_size));
    WF_TRY(wf_scene_create_crowd(call, &zone, &options, &play->crowd));
    play->long_ticks = wf_scene_ticks_are_long(call, &options);
    wf_crowd_info info = WF_CROWD_INFO_INIT;
    wf_crowd_get_info(play->crowd, &info);
    if (scene->checkpoints && scene->rules != info.rules)
        return wf_fail(call->error, WF_CONFLICT,
                       "the checkpoints were made under rules %" PRIu64 ", but this version has rules %" PRIu32
                       ", so their hashes cannot be compared",
                       scene->rules, info.rules);
    return WF_OK;
}

static wf_status enter_unit(const playback *play, const wf_scene_unit *unit)
{
    wf_error *error = play->call->error;
    wf_unit_def def = unit->def;
    wf_unit_id id;
    if (def.speed < 0)
        def.speed = play->zone_speed;
    WF_TRY(wf_crowd_add(play->crowd, &def, &id, error));
    return unit->has_goal ? wf_crowd_move(play->crowd, id, unit->goal[0], unit->goal[1], error) : WF_OK;
}

static wf_status apply_order(const playback *play, size_t place)
{
    const wf_scene_order *order = &play->scene->orders[place];
    const wf_scene_unit *unit = &play->scene->units[order->unit];
    wf_error *error = play->call->error;
    switch (order->verb) {
    case WF_ORDER_MOVE:
        return wf_crowd_move(play->crowd, unit->id, order->goal[0], order->goal[1], error);
    case WF_ORDER_STOP:
        return wf_crowd_stop(play->crowd, unit->id, error);
    case WF_ORDER_SPAWN:
        return enter_unit(play, unit);
    case WF_ORDER_REMOVE:
        return wf_crowd_remove(play->crowd, unit->id, error);
    case WF_ORDER_BLOCK:
        return wf_crowd_block(play->crowd, order->outline, &play->blocks[place], error);
    default:
        return wf_crowd_unblock(play->crowd, play->blocks[order->partner], error);
    }
}

/* Returns how many have arrived. */
static size_t look_at_units(const playback *play)
{
    size_t arrived = 0;
    for (size_t i = 0; i < play->scene->unit_count; i++) {
        wf_unit_info info = WF_UNIT_INFO_INIT;
        const bool present = wf_crowd_get_unit(play->crowd, play->scene->units[i].id, &info, NULL) == WF_OK;
        play->at[i] = present ? (wf_point){info.at[0], info.at[1], 0} : (wf_point){NAN, NAN, 0};
        arrived += present && info.state == WF_UNIT_ARRIVED;
    }
    return arrived;
}

static void pack_scene_frame(wf_packer *reply, const wf_scene_frame *frame)
{
    wf_open_map map = wf_pack_open_map(reply);
    wf_pack_integer(wf_pack_key(&map, "tick"), (int64_t)frame->tick);
    wf_pack_list(wf_pack_key(&map, "at"), frame->count);
    for (const wf_point *at = frame->at; at < frame->at + frame->count; at++)
        if (isnan(at->x))
            wf_pack_nil(reply);
        else
            wf_pack_point(reply, at, 2);
}

static bool is_due(uint64_t every, uint64_t tick, bool last)
{
    return every && (last || tick % every == 0);
}

/* Takes note of the state after that many ticks. */
static wf_status observe_tick(playback *play, uint64_t tick)
{
    const wf_scene *scene = play->scene;
    wf_crowd_info info = WF_CROWD_INFO_INIT;
    wf_crowd_get_info(play->crowd, &info);
    if (play->checkpoints_passed < scene->checkpoint_count &&
        scene->checkpoints[play->checkpoints_passed].tick == tick) {
        play->differs = scene->checkpoints[play->checkpoints_passed].hash != info.hash;
        play->checkpoints_passed += !play->differs;
    }
    const bool last = play->differs || tick == scene->ticks;
    if (is_due(scene->hashes_every, tick, last))
        play->hashes[play->hash_count++] = (wf_checkpoint){tick, info.hash};
    const wf_spectator *spectator = play->call->message->spectator;
    const bool packed = is_due(scene->frames_every, tick, last);
    const bool seen = spectator && is_due(spectator->every, tick, last);
    const wf_scene_frame frame = {tick, play->at, scene->unit_count};
    if (packed || seen)
        (void)look_at_units(play);
    if (packed) {
        pack_scene_frame(play->call->reply, &frame);
        play->frame_count++;
    }
    return seen ? spectator->see(spectator->context, &frame, play->call->error) : WF_OK;
}

static bool is_eventful(const playback *play, uint64_t tick)
{
    const wf_scene *scene = play->scene;
    const wf_spectator *spectator = play->call->message->spectator;
    return tick == scene->ticks || is_due(scene->hashes_every, tick, false) ||
           is_due(scene->frames_every, tick, false) || (spectator && is_due(spectator->every, tick, false)) ||
           (play->orders_applied < scene->order_count && scene->orders[play->orders_applied].tick == tick) ||
           (play->checkpoints_passed < scene->checkpoint_count &&
            scene->checkpoints[play->checkpoints_passed].tick == tick);
}

/* Handing ticks over has a cost, so all go together until one needs attention. */
static wf_status advance_scene(playback *play, uint64_t *tick)
{
    const uint64_t from = (*tick)++;
    if (!play->long_ticks) {
        wf_crowd_step(play->crowd);
        return WF_OK;
    }
    while (!is_eventful(play, *tick))
        ++*tick;
    return wf_scene_step_crowd(play->call, *tick - from, &play->crowd);
}

static wf_status play_ticks(playback *play)
{
    const wf_scene *scene = play->scene;
    wf_error *error = play->call->error;
    for (size_t i = 0; i < scene->starters; i++) {
        WF_TRY(wf_call_check_deadline(play->call));
        WF_TRY(wf_scene_blame_unit(i, enter_unit(play, &scene->units[i]), error));
    }
    for (uint64_t tick = 0;;) {
        WF_TRY(observe_tick(play, tick));
        if (play->differs || tick == scene->ticks)
            return WF_OK;
        WF_TRY(wf_call_check_deadline(play->call));
        for (size_t *next = &play->orders_applied; *next < scene->order_count && scene->orders[*next].tick == tick;
             ++*next) {
            WF_TRY(wf_scene_blame_order(&scene->orders[*next], apply_order(play, *next), error));
            WF_TRY(wf_call_check_deadline(play->call));
        }
        WF_TRY(advance_scene(play, &tick));
    }
}

static void pack_hash(wf_packer *reply, uint64_t hash)
{
    char text[2 * sizeof hash + 1];
    (void)snprintf(text, sizeof text, "%016" PRIx64, hash);
    wf_pack_text(reply, text);
}

static void pack_scene_outcome(const playback *play, wf_open_map *reply)
{
    const wf_scene *scene = play->scene;
    wf_crowd_info info = WF_CROWD_INFO_INIT;
    wf_world_info world = WF_WORLD_INFO_INIT;
    wf_crowd_get_info(play->crowd, &info);
    wf_world_get_info(play->call->world, &world);
    wf_pack_integer(wf_pack_key(reply, "ticks"), info.tick);
    wf_pack_integer(wf_pack_key(reply, "arrived"), (int64_t)look_at_units(play));
    wf_pack_integer(wf_pack_key(reply, "rules"), info.rules);
    pack_hash(wf_pack_key(reply, "hash"), info.hash);
    wf_pack_integer(wf_pack_key(reply, "revision"), (int64_t)world.revision);
    if (scene->checkpoints)
        wf_pack_bool(wf_pack_key(reply, "agrees"), !play->differs);
    if (play->differs)
        wf_pack_integer(wf_pack_key(reply, "differs_at"), info.tick);
    if (play->differs && play->checkpoints_passed)
        wf_pack_integer(wf_pack_key(reply, "agreed_at"),
                        (int64_t)scene->checkpoints[play->checkpoints_passed - 1].tick);
    if (scene->hashes_every)
        wf_pack_list(wf_pack_key(reply, "hashes"), play->hash_count);
    for (size_t i = 0; i < play->hash_count; i++) {
        wf_open_map map = wf_pack_open_map(reply->packer);
        wf_pack_integer(wf_pack_key(&map, "tick"), (int64_t)play->hashes[i].tick);
        pack_hash(wf_pack_key(&map, "hash"), play->hashes[i].hash);
    }
}

static wf_status play_scene(playback *play)
{
    WF_TRY(make_scene_crowd(play));
    wf_open_map reply = wf_pack_open_map(play->call->reply);
    wf_pack_bool(wf_pack_key(&reply, "ok"), true);
    const bool has_frames = play->scene->frames_every > 0;
    const size_t mark = has_frames ? wf_pack_open_list(wf_pack_key(&reply, "frames")) : 0;
    WF_TRY(play_ticks(play));
    if (has_frames)
        wf_pack_close_list(reply.packer, mark, play->frame_count);
    pack_scene_outcome(play, &reply);
    return WF_OK;
}

wf_status wf_op_simulate(wf_call *call)
{
    wf_scene scene;
    WF_TRY(wf_scene_read(&call->request, call->common_keys, &scene));
    WF_TRY(check_scene_size(call, &scene));
    const size_t most_hashes = (scene.hashes_every ? scene.ticks / scene.hashes_every : 0) + 2;
    playback play = {.call = call,
                     .scene = &scene,
                     .blocks = wf_scratch_take(call->scratch, (scene.order_count + 1) * sizeof *play.blocks),
                     .at = wf_scratch_take(call->scratch, (scene.unit_count + 1) * sizeof *play.at),
                     .hashes = wf_scratch_take(call->scratch, most_hashes * sizeof *play.hashes)};
    const wf_status status = play.blocks && play.at && play.hashes ? play_scene(&play) : wf_fail_memory(call->error);
    if (play.crowd)
        wf_crowd_destroy(play.crowd);
    return status;
}
