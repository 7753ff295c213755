/* Further routes. Each is the cheapest that does without at least one link of every route before it, so none is an
 * earlier one with a detour added.
 *
 * The search is best-first over sets of banned links. Where a set's best route still takes all the links of a route
 * already given, it branches on which of those to ban too. A link that an elder branch bans is never banned below a
 * younger one, so no set comes up twice. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/route/routing.h"

enum { MOST_SEARCHES = 2000 };

/* The links of route n are routing->links from first[n] up to first[n + 1]. The route on trial follows the last. */
typedef struct listing {
    wf_routing *routing;
    wf_profile profile; /* the traveller's own */
    size_t first[WF_MAX_ALTERNATIVES + 2], count;
} listing;

static bool holds(const wf_ids *ids, size_t first, uint32_t id)
{
    while (first < ids->count && ids->items[first] != id)
        first++;
    return first < ids->count;
}

/* Own casts are numbered after the world's links. */
static uint32_t link_number(const wf_profile *profile, const char *name)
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
        const uint32_t link = link_number(&list->profile, name);
        if (!holds(links, list->first[list->count], link) && !wf_array_push(links, link))
            return WF_NO_MEMORY;
    }
    return WF_OK;
}

/* A route already given, all of whose links the one on trial takes; `count` if there is none. */
static size_t find_copied(const listing *list)
{
    const wf_ids *links = &list->routing->links;
    for (size_t route = 0; route < list->count; route++) {
        size_t i = list->first[route];
        while (i < list->first[route + 1] && holds(links, list->first[list->count], links->items[i]))
            i++;
        if (i == list->first[route + 1])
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
    const size_t route = find_copied(list);
    if (route == list->count)
        list->first[++list->count] = list->routing->links.count;
    return branch_out(list, branch, route, trip->trip.cost);
}

static wf_status search(listing *list, wf_limits limits)
{
    wf_routing *routing = list->routing;
    const size_t last_search = routing->searches + MOST_SEARCHES;
    for (uint32_t branch; list->count <= routing->request->alternatives && routing->searches < last_search &&
                          (branch = cheapest_branch(routing)) != WF_NONE;) {
        /* A branch keeps only its cost, and is solved again if that comes to be the least. */
        wf_trip_store *trip = &routing->alternatives[list->count - 1];
        WF_TRY(ban_links(list, branch));
        const wf_status status = wf_solve_stages(routing, limits, trip);
        if (status != WF_OK && status != WF_NO_ROUTE)
            return status;
        routing->branches.items[branch].cost = status == WF_OK ? trip->trip.cost : INFINITY;
        routing->branches.items[branch].solved = true;
        if (cheapest_branch(routing) != branch)
            continue;
        routing->branches.items[branch].cost = INFINITY;
        WF_TRY(take(list, branch, trip));
    }
    return WF_OK;
}

wf_status wf_find_alternatives(wf_routing *routing, wf_limits limits, wf_trip_store *best)
{
    listing list = {.routing = routing, .profile = routing->planner->profile};
    routing->branches.count = 0;
    WF_TRY(take(&list, WF_NONE, best));
    const wf_status status = search(&list, limits);
    routing->planner->profile = list.profile;
    best->alternatives = routing->alternatives;
    best->trip.alternative_count = list.count - 1;
    for (size_t i = 0; i + 1 < list.count; i++) {
        routing->alternatives[i].trip.reached = best->trip.reached;
        wf_store_seal(&routing->alternatives[i], routing->planner->world->revision);
    }
    return status;
}
