/* Questions with many goals: the nearest, the matrix, and all that is within reach. */
#include "hierarchy/plan/many/many.h"

#include <math.h>
#include <string.h>

#include "api/asking.h"
#include "api/obstacles.h"
#include "api/route_request.h"
#include "api/sized.h"
#include "api/snap.h"
#include "core/error.h"
#include "core/text.h"

enum { MOST_POSITIONS = 100000, MOST_CELLS = 4000000 };

/* Checks the options, and leaves `max_cost` infinite if it was not given. */
static wf_status begin(wf_planner *planner, const void *answer, const wf_route_options *options,
                       wf_route_options *chosen, wf_error *error)
{
    *chosen = (wf_route_options)WF_ROUTE_OPTIONS_INIT;
    WF_TRY(wf_sized_read(chosen, options, error));
    const char *unheeded = wf_route_only_option(chosen);
    if (unheeded)
        return wf_fail(error, WF_BAD_REQUEST, "\"%s\" is for a route to one goal", unheeded);
    WF_TRY(wf_check_route_options(chosen, error));
    if (chosen->max_cost == WF_UNSET)
        chosen->max_cost = INFINITY;
    WF_TRY(wf_check_snap(chosen->snap, error));
    return wf_begin_asking(planner, answer, wf_question_of(chosen), chosen->traveller, error);
}

/* Words any failure but WF_NO_ROUTE. */
static wf_status report(const wf_planner *planner, wf_status status, wf_error *error)
{
    return status == WF_OK ? WF_OK : wf_report_failure(planner, status, NULL, NULL, error);
}

typedef struct position_list {
    const char *name; /* as the caller knows it */
    const wf_position *items;
    size_t count;
} position_list;

static wf_status find_points(wf_planner *planner, position_list list, double snap, wf_halts *halts, wf_error *error)
{
    if (list.count > MOST_POSITIONS)
        return wf_fail(error, WF_TOO_LARGE, "\"%s\" may hold at most %d positions, not %zu", list.name, MOST_POSITIONS,
                       list.count);
    if (list.count > 0 && !list.items)
        return wf_fail(error, WF_BAD_REQUEST, "the positions of \"%s\" are missing", list.name);
    if (!wf_array_reserve(halts, list.count))
        return wf_fail_memory(error);
    for (size_t i = 0; i < list.count; i++) {
        WF_TRY(wf_note_work(&planner->lookout, WF_WORK_OF_A_CLIMB));
        wf_error cause;
        const wf_status status = wf_find_point(planner, &list.items[i], snap, &halts->items[halts->count++], &cause);
        if (status != WF_OK)
            return wf_fail(error, status, "%s[%zu]: %s", list.name, i, cause.message);
    }
    return WF_OK;
}

/* ---- The nearest ---- */

static bool has_tag(const char *tags, const char *tag, size_t length)
{
    for (const char *at = tags; at && (at = strstr(at, tag)) != NULL; at++)
        if ((at == tags || at[-1] == ';') && (at[length] == ';' || at[length] == '\0'))
            return true;
    return false;
}

static wf_status fail_unknown_tag(const wf_world *world, const char *tag, wf_error *error)
{
    wf_arena copies = {0}; /* the suggester borrows what it is offered */
    wf_suggester suggester;
    wf_suggest_begin(&suggester, tag);
    for (size_t i = 0; i < world->blueprint.places.count; i++) {
        for (const char *at = world->blueprint.places.items[i].tags; at && *at; at += *at == ';') {
            const size_t length = strcspn(at, ";");
            const char *copy = wf_arena_text(&copies, at, length);
            if (copy)
                wf_suggest_offer(&suggester, copy);
            at += length;
        }
    }
    wf_error_set(error, "no place has the tag %s%s", wf_quote(tag).text, wf_suggest_hint(&suggester).text);
    wf_arena_free(&copies);
    return WF_UNKNOWN_NAME;
}

/* One that is buried under a block is left there, out of reach. */
static wf_halt halt_at_place(const wf_world *world, uint32_t place)
{
    wf_halt halt = {.anywhere = false};
    (void)wf_locate_place(world, place, &halt.location, NULL);
    return halt;
}

static wf_status find_tagged(const wf_world *world, const char *tag, wf_halts *halts, wf_ids *places, wf_error *error)
{
    const size_t length = strlen(tag);
    for (uint32_t i = 0; length > 0 && !strchr(tag, ';') && i < world->blueprint.places.count; i++)
        if (has_tag(world->blueprint.places.items[i].tags, tag, length) &&
            !(wf_array_push(halts, halt_at_place(world, i)) && wf_array_push(places, i)))
            return wf_fail_memory(error);
    return halts->count > 0 ? WF_OK : fail_unknown_tag(world, tag, error);
}

static wf_status go_to_nearest(wf_planner *planner, const wf_halt *start, const wf_halts *goals, const char *tag,
                               const wf_route_options *chosen, wf_error *error)
{
    const wf_style style = wf_style_of(chosen);
    const double max_cost = chosen->max_cost;
    wf_status status = wf_solve_nearest(planner, start, goals, wf_planning_cap(style, max_cost));
    if (status == WF_OK && goals->items) {
        wf_trip *trip = &planner->store.trip;
        trip->optimal = trip->cost == 0 || wf_plans_optimally(planner, &start->location);
        wf_spare_halts(planner, (wf_halt[]){*start, goals->items[trip->target]}, 2);
        status = wf_restyle(planner, style, max_cost, &planner->store);
    }
    if (status != WF_NO_ROUTE)
        return report(planner, status, error);
    return wf_fail(error, status, "no way%s leads from the start in zone %s to any %s%s",
                   isinf(max_cost) ? "" : " within max_cost",
                   wf_quote(planner->world->zones[start->location.zone].def->name).text,
                   tag ? "place with the tag " : "of the targets", tag ? wf_quote(tag).text : "");
}

/* `places` is empty unless the goals came from a tag. */
static const wf_trip *name_target(wf_planner *planner, const wf_position *targets, const wf_ids *places)
{
    const wf_world *world = planner->world;
    wf_trip *trip = &planner->store.trip;
    const uint32_t place = places->count > 0 ? places->items[trip->target]
                           : targets && targets[trip->target].axes == 0
                               ? wf_names_find(&world->place_names, targets[trip->target].name)
                               : WF_NONE;
    if (place != WF_NONE)
        trip->target_name = world->blueprint.places.items[place].name;
    return wf_store_seal(&planner->store, planner->held->revision);
}

static wf_status ask_nearest(wf_planner *planner, const wf_position *from, const char *tag, const wf_position *targets,
                             size_t target_count, const wf_route_options *options, const wf_trip **trip,
                             wf_error *error)
{
    wf_route_options chosen;
    WF_TRY(begin(planner, trip, options, &chosen, error));
    if ((tag != NULL) == (target_count > 0))
        return wf_fail(error, WF_BAD_REQUEST, "give either a tag or at least one target%s", tag ? ", not both" : "");
    wf_halt start;
    WF_TRY(wf_find_point(planner, from, chosen.snap, &start, error));
    WF_TRY(wf_place_obstacles(planner, &chosen, &start, 1, error));
    wf_halts goals = {0};
    wf_ids places = {0};
    wf_status status =
        tag ? find_tagged(planner->held, tag, &goals, &places, error)
            : find_points(planner, (position_list){"targets", targets, target_count}, chosen.snap, &goals, error);
    if (status == WF_OK)
        status = go_to_nearest(planner, &start, &goals, tag, &chosen, error);
    if (status == WF_OK)
        *trip = name_target(planner, targets, &places);
    wf_array_free(&goals);
    wf_array_free(&places);
    return status;
}

wf_status wf_nearest(wf_planner *planner, const wf_position *from, const char *tag, const wf_position *targets,
                     size_t target_count, const wf_route_options *options, const wf_trip **trip, wf_error *error)
{
    return wf_end_asking(planner, ask_nearest(planner, from, tag, targets, target_count, options, trip, error), error);
}

/* ---- The matrix ---- */

static wf_status ask_matrix(wf_planner *planner, const wf_position *from, size_t from_count, const wf_position *to,
                            size_t to_count, const wf_route_options *options, double *costs, wf_error *error)
{
    wf_route_options chosen;
    const bool empty = from_count == 0 || to_count == 0;
    WF_TRY(begin(planner, empty ? (const void *)planner : costs, options, &chosen, error));
    if (!empty && from_count > MOST_CELLS / to_count)
        return wf_fail(error, WF_TOO_LARGE, "a matrix may have at most %d costs, not %zu by %zu", MOST_CELLS,
                       from_count, to_count);
    planner->question.shape = WF_PATH_ENDS;
    wf_halts starts = {0}, goals = {0};
    wf_status status = find_points(planner, (position_list){"from", from, from_count}, chosen.snap, &starts, error);
    if (status == WF_OK)
        status = find_points(planner, (position_list){"to", to, to_count}, chosen.snap, &goals, error);
    if (status == WF_OK)
        status = wf_place_obstacles(planner, &chosen, starts.items, starts.count, error);
    if (status == WF_OK)
        status = report(planner, wf_solve_matrix(planner, &starts, &goals, chosen.max_cost, costs), error);
    wf_array_free(&starts);
    wf_array_free(&goals);
    return status;
}

wf_status wf_matrix(wf_planner *planner, const wf_position *from, size_t from_count, const wf_position *to,
                    size_t to_count, const wf_route_options *options, double *costs, wf_error *error)
{
    return wf_end_asking(planner, ask_matrix(planner, from, from_count, to, to_count, options, costs, error), error);
}

/* ---- Reach ---- */

typedef struct reached {
    wf_reached_type type;
    uint32_t number;
    double cost;
} reached;
typedef WF_ARRAY(reached) reached_list;

static int compare_reached(const void *first, const void *second)
{
    const reached *a = first, *b = second;
    if (a->type != b->type)
        return a->type < b->type ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static wf_status list_reached(wf_planner *planner, const wf_halt *start, double max_cost, reached_list *list)
{
    const wf_world *world = planner->world;
    const size_t zones = world->blueprint.zones.count, count = zones + world->blueprint.places.count;
    const wf_halts goals = {wf_allocate(wf_halt, count), count, count};
    double *costs = wf_allocate(double, count);
    wf_status status = goals.items && costs ? WF_OK : WF_NO_MEMORY;
    for (uint32_t i = 0; status == WF_OK && i < count; i++)
        goals.items[i] = i < zones ? (wf_halt){{.zone = i}, true} : halt_at_place(planner->held, i - (uint32_t)zones);
    if (status == WF_OK)
        status = wf_solve_reach(planner, start, &goals, max_cost, costs);
    if (status == WF_OK)
        status = planner->lookout.failure; /* before the caller is shown anything */
    for (uint32_t i = 0; status == WF_OK && i < count; i++) {
        const reached one = {i < zones ? WF_REACHED_ZONE : WF_REACHED_PLACE, i < zones ? i : i - (uint32_t)zones,
                             costs[i]};
        if (!isinf(one.cost) && !wf_array_push(list, one))
            status = WF_NO_MEMORY;
    }
    free(goals.items);
    free(costs);
    return status;
}

static wf_status ask_reach(wf_planner *planner, const wf_position *from, const wf_route_options *options,
                           wf_reached_fn *visit, void *context, wf_error *error)
{
    wf_route_options chosen;
    WF_TRY(begin(planner, visit ? planner : NULL, options, &chosen, error));
    wf_halt start;
    WF_TRY(wf_find_point(planner, from, chosen.snap, &start, error));
    WF_TRY(wf_place_obstacles(planner, &chosen, &start, 1, error));
    planner->question.shape = WF_PATH_ENDS;
    const wf_blueprint *blueprint = &planner->world->blueprint;
    reached_list list = {0};
    const wf_status status = report(planner, list_reached(planner, &start, chosen.max_cost, &list), error);
    if (status == WF_OK && list.count > 0)
        qsort(list.items, list.count, sizeof *list.items, compare_reached);
    for (size_t i = 0; status == WF_OK && visit && i < list.count; i++) {
        const reached *one = &list.items[i];
        const char *name = one->type == WF_REACHED_ZONE ? blueprint->zones.items[one->number].name
                                                        : blueprint->places.items[one->number].name;
        if (!visit(context, one->type, name, one->cost))
            break;
    }
    wf_array_free(&list);
    return status;
}

wf_status wf_reach(wf_planner *planner, const wf_position *from, const wf_route_options *options, wf_reached_fn *visit,
                   void *context, wf_error *error)
{
    return wf_end_asking(planner, ask_reach(planner, from, options, visit, context, error), error);
}
