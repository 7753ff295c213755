/* A search in steps. It copies all that it needs of the question, so that the planner can go on to others. */
#include <string.h>

#include "api/route_request.h"
#include "api/sized.h"
#include "core/error.h"
#include "core/text.h"
#include "hierarchy/plan/stages.h"

struct wf_search {
    const wf_zone *zone; /* NULL until a search has begun, and after it has failed */
    wf_world *world;     /* held, for its ground and its blocks */
    WF_ARRAY(double) corners;
    double seconds_an_effort;
    bool smooth, hopeless;
    wf_hunt hunt;
    WF_ARRAY(wf_barrier) barriers;
    WF_ARRAY(wf_reweight) reweights;
    wf_ground_scratch smoothing;
    wf_trip_store store;
};

wf_status wf_search_create(wf_search **search, wf_error *error)
{
    if (!search)
        return wf_fail(error, WF_BAD_REQUEST, "a search needs somewhere to be put");
    *search = calloc(1, sizeof **search);
    return *search ? WF_OK : wf_fail_memory(error);
}

void wf_search_destroy(wf_search *search)
{
    if (!search)
        return;
    wf_ground_scratch_free(&search->hunt.scratch);
    wf_ground_scratch_free(&search->smoothing);
    wf_array_free(&search->barriers);
    wf_array_free(&search->reweights);
    wf_array_free(&search->corners);
    wf_store_free(&search->store);
    wf_world_close(search->world);
    free(search);
}

static wf_status find_zone(const wf_world *world, const wf_route_request *request, const wf_zone **zone,
                           wf_error *error)
{
    *zone = &world->zones[request->halts[0].location.zone];
    const wf_zone *other = &world->zones[request->halts[1].location.zone];
    if (other != *zone)
        return wf_fail(error, WF_BAD_REQUEST, "a search in steps stays in one zone, but the ends are in %s and %s",
                       wf_quote((*zone)->def->name).text, wf_quote(other->def->name).text);
    if (!other->ground->kind->hunt)
        return wf_fail(error, WF_BAD_REQUEST, "a search in steps needs a grid, but zone %s is a %s",
                       wf_quote(other->def->name).text, other->ground->kind->name);
    return WF_OK;
}

static bool keep_corners(wf_search *search, size_t barrier_count)
{
    size_t numbers = 0;
    for (size_t i = 0; i < barrier_count; i++)
        numbers += 2 * (size_t)search->barriers.items[i].corner_count;
    if (!wf_array_reserve(&search->corners, numbers))
        return false;
    for (size_t i = 0, used = 0; i < barrier_count; i++) {
        wf_barrier *shape = &search->barriers.items[i];
        if (shape->corners)
            shape->corners =
                memcpy(search->corners.items + used, shape->corners, sizeof(double[2]) * shape->corner_count);
        used += 2 * (size_t)shape->corner_count;
    }
    return true;
}

static bool keep_lists(wf_search *search, wf_walker *walker)
{
    if (!wf_array_reserve(&search->barriers, walker->barrier_count) ||
        !wf_array_reserve(&search->reweights, walker->reweight_count))
        return false;
    if (walker->barrier_count > 0)
        walker->barriers = memcpy(search->barriers.items, walker->barriers, walker->barrier_count * sizeof(wf_barrier));
    if (walker->reweight_count > 0)
        walker->reweights =
            memcpy(search->reweights.items, walker->reweights, walker->reweight_count * sizeof(wf_reweight));
    return keep_corners(search, walker->barrier_count);
}

/* Takes in what the ground made of the search. */
static wf_status settle(wf_search *search, wf_status status, wf_error *error)
{
    const wf_zone *zone = search->zone;
    search->hopeless = status == WF_NO_ROUTE;
    if (status == WF_OK || status == WF_NO_ROUTE)
        return WF_OK;
    search->zone = NULL;
    if (status == WF_BAD_REQUEST)
        return wf_fail(error, status, "zone %s %s", wf_quote(zone->def->name).text, search->hunt.walk.refusal);
    return wf_fail_memory(error);
}

wf_status wf_search_begin(wf_search *search, wf_planner *planner, const wf_position *from, const wf_position *to,
                          const wf_route_options *options, wf_error *error)
{
    wf_route_options chosen = WF_ROUTE_OPTIONS_INIT;
    wf_route_request request;
    const wf_zone *zone;
    if (!search)
        return wf_fail(error, WF_BAD_REQUEST, "there is no search to begin");
    search->zone = NULL;
    WF_TRY(wf_sized_read(&chosen, options, error));
    const char *unheeded = chosen.max_cost != WF_UNSET ? "max_cost" : wf_route_only_option(&chosen);
    if (unheeded)
        return wf_fail(error, WF_BAD_REQUEST, "\"%s\" is not for a search in steps", unheeded);
    WF_TRY(wf_begin_route(planner, search, from, to, &chosen, &request, error));
    WF_TRY(find_zone(planner->world, &request, &zone, error));
    wf_hunt *hunt = &search->hunt;
    *hunt = (wf_hunt){.algorithm = chosen.algorithm > WF_ALGORITHM_EXACT ? chosen.algorithm : WF_ALGORITHM_ASTAR,
                      .walk = {.from = request.halts[0].location.spot,
                               .to = request.halts[1].location.spot,
                               .shape = planner->question.shape,
                               .points = &search->store.points},
                      .searched = chosen.show_search ? &search->store.searched : NULL,
                      .scratch = hunt->scratch};
    if (wf_find_walker(planner, zone, &hunt->walk) != WF_OK || !keep_lists(search, &hunt->walk.walker))
        return wf_fail_memory(error);
    hunt->walk.walker.lookout = NULL; /* the search may outlive the planner */
    wf_store_clear(&search->store);
    search->zone = zone;
    wf_world_close(search->world);
    search->world = wf_world_hold(planner->held);
    search->seconds_an_effort = wf_walk_seconds(planner, zone, 1);
    search->smooth = request.style.smooth && zone->ground->kind->smooth;
    return settle(search, zone->ground->kind->hunt->begin(zone->ground, hunt), error);
}

static wf_status check_begun(const wf_search *search, const void *answer, wf_error *error)
{
    return search && search->zone && answer
               ? WF_OK
               : wf_fail(error, WF_BAD_REQUEST, "this needs a search that has begun, and somewhere to put the answer");
}

wf_status wf_search_step(wf_search *search, uint64_t steps, bool *finished, wf_error *error)
{
    WF_TRY(check_begun(search, finished, error));
    if (!search->hunt.finished && !search->hopeless)
        WF_TRY(settle(search, wf_resume_hunt(search->zone->ground, &search->hunt, steps), error));
    *finished = search->hunt.finished || search->hopeless;
    if (search->hopeless)
        return wf_fail(error, WF_NO_ROUTE, "no walk leads from the start to the goal, both in zone %s",
                       wf_quote(search->zone->def->name).text);
    return WF_OK;
}

static wf_status make_trip(wf_search *search)
{
    const wf_ground *ground = search->zone->ground;
    wf_hunt *hunt = &search->hunt;
    wf_trip_store *store = &search->store;
    wf_walk walk = hunt->walk;
    store->legs.count = 0;
    store->trip = (wf_trip){.reached = hunt->finished,
                            .target_name = "",
                            .optimal = hunt->finished && hunt->optimal && !search->smooth,
                            .expanded = hunt->expanded};
    if (!hunt->finished)
        WF_TRY(ground->kind->hunt->best_so_far(ground, hunt, &walk));
    if (search->smooth && walk.length > 0)
        WF_TRY(ground->kind->smooth(ground, &search->smoothing, 0, &walk));
    WF_TRY(wf_store_add_walk(store, wf_zone_position(search->zone, walk.from.at), &walk, 0,
                             walk.effort * search->seconds_an_effort, store->searched.count));
    wf_store_seal(store, search->world->revision);
    /* The points stay where they are, but the ground's next walk is to begin the list. */
    store->points.count = 0;
    return WF_OK;
}

wf_status wf_search_get_trip(wf_search *search, const wf_trip **trip, wf_error *error)
{
    WF_TRY(check_begun(search, trip, error));
    const bool made = search->store.trip.reached && search->store.legs.count > 0;
    if (!made && make_trip(search) != WF_OK)
        return settle(search, WF_NO_MEMORY, error);
    *trip = &search->store.trip;
    return WF_OK;
}
