/* Goes through a scene's orders without playing it, so that a mistake in the last is found at once. */
#include "service/ops/scene/scene.h"

#include <inttypes.h>

#include "core/names.h"
#include "core/text.h"

wf_status wf_scene_blame_unit(size_t number, wf_status status, wf_error *error)
{
    if (status != WF_OK) {
        const wf_error cause = *error;
        wf_error_set(error, "\"units[%zu]\": %s", number, cause.message);
    }
    return status;
}

wf_status wf_scene_blame_order(const wf_scene_order *order, wf_status status, wf_error *error)
{
    if (status != WF_OK) {
        const wf_error cause = *error;
        wf_error_set(error, "\"orders[%" PRIu32 "]\", at tick %" PRIu64 ": %s", order->index, order->tick,
                     cause.message);
    }
    return status;
}

static int compare_scene_orders(const void *one, const void *other)
{
    const wf_scene_order *a = one, *b = other;
    return a->tick != b->tick ? (a->tick > b->tick) - (a->tick < b->tick)
                              : (a->index > b->index) - (a->index < b->index);
}

typedef struct rehearsal {
    wf_scene *scene;
    wf_unit_id last_id;
    uint32_t *removals; /* by unit: the index of the order that removed it, plus 1 */
    wf_names names;     /* each gives the place of its first block... */
    uint32_t *standing; /* ...and here that of the one that stands, or WF_NONE */
    uint32_t blocks;    /* that stand */
} rehearsal;

static wf_status check_unit_number(const wf_scene *scene, uint64_t number, wf_error *error)
{
    if (number < scene->unit_count)
        return WF_OK;
    return wf_fail(error, WF_UNKNOWN_NAME, "there is no unit %" PRIu64 "; the scene has %zu, numbered from 0", number,
                   scene->unit_count);
}

static wf_status rehearse_unit_order(rehearsal *run, const wf_scene_order *order, wf_error *error)
{
    WF_TRY(check_unit_number(run->scene, order->unit, error));
    wf_scene_unit *unit = &run->scene->units[order->unit];
    uint32_t *removal = &run->removals[order->unit];
    if (order->verb == WF_ORDER_SPAWN)
        unit->id = ++run->last_id;
    if (!unit->id)
        return wf_fail(error, WF_UNKNOWN_NAME, "unit %" PRIu64 " has not been spawned yet", order->unit);
    if (*removal)
        return wf_fail(error, WF_UNKNOWN_NAME, "unit %" PRIu64 " was removed by \"orders[%" PRIu32 "]\"", order->unit,
                       *removal - 1);
    if (order->verb == WF_ORDER_REMOVE)
        *removal = order->index + 1;
    return WF_OK;
}

static wf_status rehearse_block(rehearsal *run, uint32_t place, wf_error *error)
{
    wf_scene *scene = run->scene;
    const char *name = scene->orders[place].name;
    const uint32_t first = wf_names_find(&run->names, name);
    if (first == WF_NONE && !wf_names_add(&run->names, name, place))
        return wf_fail_memory(error);
    if (first != WF_NONE && run->standing[first] != WF_NONE)
        return wf_fail(error, WF_CONFLICT, "the block %s already stands, from \"orders[%" PRIu32 "]\"",
                       wf_quote(name).text, scene->orders[run->standing[first]].index);
    run->standing[first == WF_NONE ? place : first] = place;
    if (++run->blocks > scene->options.max_obstacles)
        scene->options.max_obstacles = run->blocks;
    return WF_OK;
}

static wf_status rehearse_unblock(rehearsal *run, uint32_t place, wf_error *error)
{
    wf_scene_order *orders = run->scene->orders, *order = &orders[place];
    const uint32_t first = wf_names_find(&run->names, order->name);
    if (first == WF_NONE || run->standing[first] == WF_NONE)
        return wf_fail(error, WF_UNKNOWN_NAME, "no block %s stands at that time%s", wf_quote(order->name).text,
                       first == WF_NONE ? wf_names_hint(&run->names, order->name).text : "");
    order->partner = run->standing[first];
    orders[order->partner].partner = place;
    run->standing[first] = WF_NONE;
    run->blocks--;
    return WF_OK;
}

/* A crowd takes only ids that it has given. Ignoring works both ways, so the later of the two is told. */
static wf_status number_ignored_units(const wf_scene *scene, wf_scene_unit *unit, wf_error *error)
{
    for (uint32_t i = 0; i < unit->ignored_count; i++) {
        WF_TRY(check_unit_number(scene, unit->ignored[i], error));
        wf_scene_unit *other = &scene->units[unit->ignored[i]], *later = other->id > unit->id ? other : unit;
        if (other == unit)
            continue;
        const wf_unit_id earlier = later == unit ? other->id : unit->id;
        wf_unit_id *entry = later->def.ignores.units, *end = entry + WF_COUNT_OF(later->def.ignores.units);
        while (entry < end && *entry && *entry != earlier)
            entry++;
        if (entry == end)
            return wf_fail(error, WF_TOO_LARGE,
                           "unit %td would pass through more than %zu units that came before it; put them in a team",
                           later - scene->units, WF_COUNT_OF(later->def.ignores.units));
        *entry = earlier;
    }
    return WF_OK;
}

static wf_status rehearse_scene(rehearsal *run, wf_error *error)
{
    wf_scene *scene = run->scene;
    for (size_t i = 0; i < scene->starters; i++)
        scene->units[i].id = ++run->last_id;
    for (uint32_t i = 0; i < scene->order_count; i++) {
        const wf_scene_order *order = &scene->orders[i];
        const wf_status status = order->verb == WF_ORDER_BLOCK     ? rehearse_block(run, i, error)
                                 : order->verb == WF_ORDER_UNBLOCK ? rehearse_unblock(run, i, error)
                                                                   : rehearse_unit_order(run, order, error);
        WF_TRY(wf_scene_blame_order(order, status, error));
    }
    for (size_t i = 0; i < scene->starters; i++)
        WF_TRY(wf_scene_blame_unit(i, number_ignored_units(scene, &scene->units[i], error), error));
    for (const wf_scene_order *order = scene->orders; order < scene->orders + scene->order_count; order++)
        if (order->verb == WF_ORDER_SPAWN)
            WF_TRY(wf_scene_blame_order(order, number_ignored_units(scene, &scene->units[order->unit], error), error));
    return WF_OK;
}

wf_status wf_scene_schedule(wf_scene *scene, wf_error *error)
{
    qsort(scene->orders, scene->order_count, sizeof *scene->orders, compare_scene_orders);
    rehearsal run = {.scene = scene,
                     .removals = wf_allocate(uint32_t, scene->unit_count),
                     .standing = wf_allocate(uint32_t, scene->order_count)};
    const wf_status status = run.removals && run.standing ? rehearse_scene(&run, error) : wf_fail_memory(error);
    free(run.removals);
    free(run.standing);
    wf_names_free(&run.names);
    return status;
}
