#include "service/ops/scene/scene.h"

#include <inttypes.h>

#include "core/text.h"
#include "service/ops/limits.h"
#include "service/ops/shapes.h"

enum { LAST_TEAM = 63, HASH_DIGITS = 16 };

static const char *const order_verbs[] = {[WF_ORDER_MOVE] = "move",
                                          [WF_ORDER_STOP] = "stop",
                                          [WF_ORDER_SPAWN] = "spawn",
                                          [WF_ORDER_REMOVE] = "remove",
                                          [WF_ORDER_BLOCK] = "block",
                                          [WF_ORDER_UNBLOCK] = "unblock",
                                          NULL};

static wf_status read_whole_between(const wf_field *field, uint32_t least, uint32_t most, uint32_t *number)
{
    uint64_t whole;
    WF_TRY(wf_read_whole(field, &whole));
    if (whole < least || whole > most)
        return wf_field_fail(field, "must be from %" PRIu32 " to %" PRIu32 ", not %" PRIu64, least, most, whole);
    *number = (uint32_t)whole;
    return WF_OK;
}

/* ---- Units ---- */

/* A third coordinate is the height, as replies give it on a grid that has heights. */
static wf_status read_ground_spot(const wf_field *field, void *into)
{
    double numbers[3];
    WF_TRY(wf_read_numbers(field, 2, 3, "[x, y]", numbers));
    memcpy(into, numbers, 2 * sizeof *numbers);
    return WF_OK;
}

static wf_status read_first_goal(const wf_field *field, void *into)
{
    wf_scene_unit *unit = into;
    unit->has_goal = true;
    return read_ground_spot(field, unit->goal);
}

static wf_status read_team(const wf_field *field, void *into)
{
    return read_whole_between(field, 0, LAST_TEAM, into);
}

static wf_status read_ignored_teams(const wf_field *field, void *into)
{
    void *teams;
    size_t count;
    WF_TRY(wf_read_items(field, read_team, sizeof(uint32_t), &teams, &count));
    for (size_t i = 0; i < count; i++)
        *(uint64_t *)into |= (uint64_t)1 << ((const uint32_t *)teams)[i];
    return WF_OK;
}

static wf_status read_ignored_units(const wf_field *field, void *into)
{
    wf_scene_unit *unit = into;
    const msgpack_object_array *list;
    WF_TRY(wf_read_list(field, (void *)&list));
    if (list->size > WF_COUNT_OF(unit->ignored))
        return wf_field_fail(field, "may hold %zu units at most; to ignore more, put them in a team",
                             WF_COUNT_OF(unit->ignored));
    for (; unit->ignored_count < list->size; unit->ignored_count++) {
        const wf_field item = wf_field_item(field, unit->ignored_count);
        WF_TRY(read_whole_between(&item, 0, WF_MAX_SCENE_UNITS - 1, &unit->ignored[unit->ignored_count]));
    }
    return WF_OK;
}

static wf_status read_scene_unit(const wf_field *map, const wf_keys *common, wf_scene *scene)
{
    if (scene->unit_count == WF_MAX_SCENE_UNITS)
        return wf_fail(map->error, WF_TOO_LARGE, "a scene may have %d units at most, those that it spawns included",
                       WF_MAX_SCENE_UNITS);
    wf_scene_unit *unit = &scene->units[scene->unit_count++];
    *unit = (wf_scene_unit){.def = WF_UNIT_DEF_INIT};
    unit->def.speed = WF_UNSET;
    const wf_key keys[] = {
        WF_REQUIRED("at", read_ground_spot, unit->def.at),
        WF_OPTIONAL("goal", read_first_goal, unit),
        WF_OPTIONAL("radius", wf_read_amount, &unit->def.radius),
        WF_OPTIONAL("speed", wf_read_amount, &unit->def.speed),
        WF_OPTIONAL("team", read_team, &unit->def.team),
        WF_OPTIONAL("ignores", read_ignored_teams, &unit->def.ignores.teams),
        WF_OPTIONAL("ignores_units", read_ignored_units, unit),
    };
    return wf_read_map(map, &(wf_keys){keys, WF_COUNT_OF(keys), false, common});
}

/* ---- Orders ---- */

static wf_status read_block_order(const wf_field *map, const wf_keys *common, const char *zone, wf_scene_order *order)
{
    wf_shape shape = WF_SHAPE_INIT;
    const wf_key keys[] = {WF_REQUIRED("name", wf_read_name, &order->name), WF_SHAPE_KEYS(shape)};
    WF_TRY(wf_read_map(map, &(wf_keys){keys, WF_COUNT_OF(keys), false, common}));
    WF_TRY(wf_shape_check(map, &shape));
    if (shape.corners || shape.heights)
        return wf_field_fail(map, "has \"%s\", but a crowd's blocks are only circles and boxes on the ground",
                             shape.corners ? "polygon" : "heights");
    if (shape.zone && strcmp(shape.zone, zone) != 0)
        return wf_field_fail(map, "is in zone %s, but the scene is in %s", wf_quote(shape.zone).text,
                             wf_quote(zone).text);
    wf_outline *outline = wf_scratch_take(map->scratch, sizeof *outline);
    if (!outline)
        return wf_fail_memory(map->error);
    wf_shape_outline(&shape, shape.centre.at, outline);
    order->outline = outline;
    return WF_OK;
}

static wf_status read_scene_order(const wf_field *map, wf_scene *scene, wf_scene_order *order)
{
    *order = (wf_scene_order){.index = map->index, .partner = WF_NONE};
    wf_choice verb = {order_verbs, 0};
    const wf_key keys[] = {WF_REQUIRED("tick", wf_read_whole, &order->tick), WF_REQUIRED("do", wf_read_choice, &verb)};
    const wf_keys common = {keys, WF_COUNT_OF(keys), true, NULL};
    WF_TRY(wf_read_map(map, &common));
    order->verb = (wf_order_verb)verb.chosen;
    const wf_key named[] = {WF_REQUIRED("name", wf_read_name, &order->name)};
    const wf_key numbered[] = {WF_REQUIRED("unit", wf_read_whole, &order->unit),
                               WF_REQUIRED("goal", read_ground_spot, order->goal)};
    switch (order->verb) {
    case WF_ORDER_SPAWN:
        order->unit = scene->unit_count;
        return read_scene_unit(map, &common, scene);
    case WF_ORDER_BLOCK:
        return read_block_order(map, &common, scene->zone, order);
    case WF_ORDER_UNBLOCK:
        return wf_read_map(map, &(wf_keys){named, 1, false, &common});
    default:
        return wf_read_map(map, &(wf_keys){numbered, order->verb == WF_ORDER_MOVE ? 2 : 1, false, &common});
    }
}

/* ---- Checkpoints ---- */

static wf_status read_hash(const wf_field *field, void *into)
{
    const char *text;
    WF_TRY(wf_read_name(field, (void *)&text));
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > HASH_DIGITS || text[digits])
        return wf_field_fail(field, "must be up to %d hexadecimal digits, not %s", HASH_DIGITS, wf_quote(text).text);
    *(uint64_t *)into = strtoull(text, NULL, 16);
    return WF_OK;
}

static wf_status read_checkpoint(const wf_field *field, void *into)
{
    wf_checkpoint *checkpoint = into;
    const wf_key keys[] = {WF_REQUIRED("tick", wf_read_whole, &checkpoint->tick),
                           WF_REQUIRED("hash", read_hash, &checkpoint->hash)};
    return wf_read_map(field, WF_KEYS(keys));
}

static wf_status read_checkpoint_hashes(const wf_field *field, void *into)
{
    wf_scene *scene = into;
    void *items;
    WF_TRY(wf_read_items(field, read_checkpoint, sizeof *scene->checkpoints, &items, &scene->checkpoint_count));
    scene->checkpoints = items;
    for (uint32_t i = 0; i < scene->checkpoint_count; i++) {
        const wf_field item = wf_field_item(field, i);
        const uint64_t tick = scene->checkpoints[i].tick;
        if (tick > scene->ticks)
            return wf_field_fail(&item, "is for tick %" PRIu64 ", but the scene ends at %" PRIu64, tick, scene->ticks);
        if (i > 0 && tick <= scene->checkpoints[i - 1].tick)
            return wf_field_fail(&item, "must be for a later tick than the one before it");
    }
    return scene->checkpoint_count ? WF_OK : wf_field_fail(field, "is empty, so nothing would be compared");
}

static wf_status read_checkpoints(const wf_field *field, wf_scene *scene)
{
    const wf_key keys[] = {WF_REQUIRED("rules", wf_read_whole, &scene->rules),
                           WF_REQUIRED("hashes", read_checkpoint_hashes, scene)};
    return wf_read_map(field, WF_KEYS(keys));
}

/* ---- The whole ---- */

static wf_status read_positive_count(const wf_field *field, void *into)
{
    return read_whole_between(field, 1, UINT32_MAX, into);
}

static wf_status read_unit_room(const wf_field *field, void *into)
{
    return read_whole_between(field, 1, WF_MAX_SCENE_UNITS, into);
}

static wf_status read_search_steps(const wf_field *field, void *into)
{
    return read_whole_between(field, 1, WF_MAX_SCENE_SEARCH_STEPS, into);
}

/* Keeps a value to be read once the keys that it depends on have been. */
static wf_status read_later(const wf_field *field, void *into)
{
    *(wf_field *)into = *field;
    return WF_OK;
}

static wf_status read_units_and_orders(const wf_field *units, const wf_field *orders, wf_scene *scene)
{
    const msgpack_object_array none = {0, NULL}, *starters = &none, *given = &none;
    WF_TRY(wf_read_list(units, (void *)&starters));
    if (orders->value)
        WF_TRY(wf_read_list(orders, (void *)&given));
    const size_t most = (size_t)starters->size + given->size;
    scene->starters = starters->size;
    scene->order_count = given->size;
    scene->units = wf_scratch_take(units->scratch, ((most < WF_MAX_SCENE_UNITS ? most : WF_MAX_SCENE_UNITS) + 1) *
                                                       sizeof *scene->units);
    scene->orders = wf_scratch_take(units->scratch, (scene->order_count + 1) * sizeof *scene->orders);
    if (!scene->units || !scene->orders)
        return wf_fail_memory(units->error);
    for (uint32_t i = 0; i < starters->size; i++) {
        const wf_field item = wf_field_item(units, i);
        WF_TRY(read_scene_unit(&item, NULL, scene));
    }
    for (uint32_t i = 0; i < given->size; i++) {
        const wf_field item = wf_field_item(orders, i);
        WF_TRY(read_scene_order(&item, scene, &scene->orders[i]));
    }
    return WF_OK;
}

wf_status wf_scene_read(const wf_field *request, const wf_keys *common, wf_scene *scene)
{
    static const char *const modes[] = {[WF_CROWD_STEER] = "steer", [WF_CROWD_RESERVE] = "reserve", NULL};
    *scene = (wf_scene){.options = WF_CROWD_OPTIONS_INIT};
    wf_crowd_options *options = &scene->options;
    options->max_units = 0;
    wf_choice mode = {modes, WF_CROWD_STEER};
    wf_field units = *request, orders = {.value = NULL}, checkpoints = {.value = NULL};
    const wf_key keys[] = {
        WF_REQUIRED("zone", wf_read_name, &scene->zone),
        WF_REQUIRED("ticks", wf_read_whole, &scene->ticks),
        WF_REQUIRED("units", read_later, &units),
        WF_OPTIONAL("orders", read_later, &orders),
        WF_OPTIONAL("tick_hz", read_positive_count, &options->tick_hz),
        WF_OPTIONAL("mode", wf_read_choice, &mode),
        WF_OPTIONAL("search_steps", read_search_steps, &options->search_steps),
        WF_OPTIONAL("max_units", read_unit_room, &options->max_units),
        WF_OPTIONAL("max_radius", wf_read_amount, &options->max_radius),
        WF_OPTIONAL("checkpoints", read_later, &checkpoints),
        WF_OPTIONAL("hashes_every", wf_read_whole, &scene->hashes_every),
        WF_OPTIONAL("frames_every", wf_read_whole, &scene->frames_every),
    };
    WF_TRY(wf_read_map(request, &(wf_keys){keys, WF_COUNT_OF(keys), false, common}));
    options->mode = (wf_crowd_mode)mode.chosen;
    if (scene->ticks > WF_MAX_SCENE_TICKS)
        return wf_fail(request->error, WF_TOO_LARGE, "the scene has %" PRIu64 " ticks; the limit is %d", scene->ticks,
                       WF_MAX_SCENE_TICKS);
    if (checkpoints.value)
        WF_TRY(read_checkpoints(&checkpoints, scene));
    WF_TRY(read_units_and_orders(&units, &orders, scene));
    return wf_scene_schedule(scene, request->error);
}
