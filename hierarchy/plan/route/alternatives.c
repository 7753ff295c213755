/* Further routes, of two sorts, merged by cost: the cheapest that does without at least one link of every route before
 * it, and the best that takes a further ride, unless that is a pointless detour.
 *
 * The search for the first sort is best-first over sets of banned links. Where a set's best route still takes all the
 * links of a route already given, it branches on which of those to ban too. A link that an elder branch bans is never
 * banned below a younger one, so no set comes up twice. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/route/routing.h"

enum { MOST_SEARCHES = 2000, MOST_RIDE_SEARCHES = 500 };

/* The links of route n are routing->links from first[n] up to first[n + 1]. The route on trial follows the last. */
typedef struct listing {
    wf_routing *routing;
    wf_profile profile; /* the traveller's own */
    size_t first[WF_MAX_ALTERNATIVES + 2], count;
    size_t branch_searches, ride_searches; /* so far */
} listing;

static bool holds(const wf_ids *ids, size_t first, uint32_t id)
{
    while (first < ids->count && ids->items[first] != id)
        first++;
    return first < ids->count;
}

bool wf_best_takes(const wf_routing *routing, uint32_t link)
{
    return holds(&(wf_ids){.items = routing->links.items, .count = routing->best_link_count}, 0, link);
}

uint32_t wf_link_number(const wf_profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->cast_count; i++)
        if (profile->casts[i].name == name)
            return (uint32_t)(profile->world->blueprint.links.count + i);
    return wf_names_find(&profile->world->link_names, name);
}

static wf_status note_links(const listing *list, const wf_trip_store *trip)
{
    wf_ids *links = &list->routing->links;
    links->count = list->first[list->count];
    for (size_t i = 0; i < 2 * trip->legs.count; i++) {
        const wf_leg *leg = &trip->legs.items[i / 2];
        const char *name = i % 2 ? leg->name : leg->entrance;
        if (!*name)
            continue;
        const uint32_t link = wf_link_number(&list->profile, name);
        if (!holds(links, list->first[list->count], link) && !wf_array_push(links, link))
            return WF_NO_MEMORY;
    }
    return WF_OK;
}

/* A route already given, all of whose links the one on trial takes, and if `exactly` no others; `count` if none. */
static size_t find_copied(const listing *list, bool exactly)
{
    const wf_ids *links = &list->routing->links;
    const size_t own = list->first[list->count];
    for (size_t route = 0; route < list->count; route++) {
        size_t i = list->first[route];
        while (i < list->first[route + 1] && holds(links, own, links->items[i]))
            i++;
        if (i == list->first[route + 1] && (!exactly || i - list->first[route] == links->count - own))
            return route;
    }
    return list->count;
}

static bool is_kept(const wf_branch *branches, uint32_t branch, uint32_t link)
{
    for (; branch != WF_NONE; branch = branches[branch].parent)
        for (uint32_t elder = branches[branch].eldest; elder < branch; elder++)
            if (branches[elder].link == link)
                return true;
    return false;
}

static wf_status branch_out(const listing *list, uint32_t parent, size_t route, double cost)
{
    wf_routing *routing = list->routing;
    const uint32_t eldest = (uint32_t)routing->branches.count;
    for (size_t i = list->first[route]; i < list->first[route + 1]; i++)
        if (!is_kept(routing->branches.items, parent, routing->links.items[i]) &&
            !wf_array_push(&routing->branches, (wf_branch){parent, eldest, routing->links.items[i], cost, false}))
            return WF_NO_MEMORY;
    return WF_OK;
}

static wf_status ban_links(const listing *list, uint32_t branch)
{
    wf_routing *routing = list->routing;
    wf_profile *profile = &routing->planner->profile;
    const size_t world_links = profile->world->blueprint.links.count;
    *profile = list->profile;
    if (!wf_array_reserve(&routing->casts, profile->cast_count))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < profile->cast_count; i++)
        routing->casts.items[i] = profile->casts[i];
    routing->banned.count = 0;
    for (; branch != WF_NONE; branch = routing->branches.items[branch].parent) {
        const uint32_t link = routing->branches.items[branch].link;
        if (link >= world_links)
            routing->casts.items[link - world_links].hindrance = WF_HINDERED_BY_LINK;
        else if (!wf_array_push(&routing->banned, link))
            return WF_NO_MEMORY;
    }
    profile->casts = routing->casts.items;
    profile->banned_links = routing->banned.items;
    profile->banned_count = routing->banned.count;
    profile->index = profile->banned_count ? NULL : profile->index;
    return WF_OK;
}

/* Of equals, one that is solved, and then the newest, so that a crowd of ties is not searched breadth first. */
static uint32_t cheapest_branch(const wf_routing *routing)
{
    const wf_branch *all = routing->branches.items;
    uint32_t best = WF_NONE;
    for (uint32_t i = 0; i < routing->branches.count; i++)
        if (all[i].cost < INFINITY && (best == WF_NONE || all[i].cost < all[best].cost ||
                                       (all[i].cost == all[best].cost && all[i].solved >= all[best].solved)))
            best = i;
    return best;
}

/* Gives the trip as the next route unless it copies an earlier one, and branches from it either way. */
static wf_status take(listing *list, uint32_t branch, const wf_trip_store *trip)
{
    WF_TRY(note_links(list, trip));
    const size_t route = find_copied(list, false);
    if (route == list->count)
        list->first[++list->count] = list->routing->links.count;
    return branch_out(list, branch, route, trip->trip.cost);
}

/* A branch keeps only its cost, and is solved again if that comes to be the least. */
static wf_status try_branch(listing *list, uint32_t branch, double rival, wf_limits limits)
{
    wf_routing *routing = list->routing;
    wf_trip_store *trip = &routing->alternatives[list->count - 1];
    WF_TRY(ban_links(list, branch));
    const wf_status status = wf_solve_stages(routing, limits, trip);
    routing->planner->profile = list->profile;
    if (status != WF_OK && status != WF_NO_ROUTE)
        return status;
    routing->branches.items[branch].cost = status == WF_OK ? trip->trip.cost : INFINITY;
    routing->branches.items[branch].solved = true;
    if (cheapest_branch(routing) != branch || trip->trip.cost > rival)
        return WF_OK;
    routing->branches.items[branch].cost = INFINITY;
    return take(list, branch, trip);
}

/* NULL if none is left. Once the rides have had all their searches, only those already solved count. */
static wf_ride *cheapest_ride(const listing *list)
{
    wf_ride *best = NULL;
    for (size_t i = 0; i < list->routing->rides.count; i++) {
        wf_ride *ride = &list->routing->rides.items[i];
        if (ride->cost < (best ? best->cost : INFINITY) && (ride->solved || list->ride_searches < MOST_RIDE_SEARCHES))
            best = ride;
    }
    return best;
}

/* The first time, finds what the ride's trip costs. The second, gives it, unless its links have been given. */
static wf_status try_ride(listing *list, wf_ride *ride, wf_limits limits)
{
    wf_routing *routing = list->routing;
    wf_trip_store *trip = &routing->alternatives[list->count - 1];
    const wf_status status = (ride->solved ? wf_solve_with_ride : wf_try_ride)(routing, ride, limits, trip);
    ride->cost = INFINITY;
    if (status != WF_OK)
        return status == WF_NO_ROUTE ? WF_OK : status;
    WF_TRY(note_links(list, trip));
    if (find_copied(list, true) < list->count)
        return WF_OK;
    if (ride->solved)
        list->first[++list->count] = routing->links.count;
    else
        ride->cost = trip->trip.cost;
    ride->solved = true;
    return WF_OK;
}

static wf_status search(listing *list, wf_limits limits)
{
    wf_routing *routing = list->routing;
    WF_TRY(wf_list_rides(routing, limits));
    while (list->count <= routing->request->alternatives && list->branch_searches < MOST_SEARCHES) {
        const uint32_t branch = cheapest_branch(routing);
        wf_ride *ride = cheapest_ride(list);
        const double rival = ride ? ride->cost : INFINITY;
        const size_t before = routing->searches;
        if (branch != WF_NONE && routing->branches.items[branch].cost <= rival) {
            WF_TRY(try_branch(list, branch, rival, limits));
            list->branch_searches += routing->searches - before;
        } else if (ride) {
            WF_TRY(try_ride(list, ride, limits));
            list->ride_searches += routing->searches - before;
        } else {
            break;
        }
    }
    return WF_OK;
}

wf_status wf_find_alternatives(wf_routing *routing, wf_limits limits, wf_trip_store *best)
{
    listing list = {.routing = routing, .profile = routing->planner->profile};
    routing->branches.count = 0;
    WF_TRY(take(&list, WF_NONE, best));
    routing->best_link_count = list.first[1];
    const wf_status status = search(&list, limits);
    routing->planner->profile = list.profile;
    best->alternatives = routing->alternatives;
    best->trip.alternative_count = list.count - 1;
    for (size_t i = 0; i + 1 < list.count; i++) {
        routing->alternatives[i].trip.reached = best->trip.reached;
        wf_store_seal(&routing->alternatives[i], routing->planner->held->revision);
    }
    return status;
}
