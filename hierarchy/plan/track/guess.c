/* A course by the planner's own route, for samples too far apart for anything finer. */
#include <string.h>

#include "hierarchy/live/ledger.h"
#include "hierarchy/plan/track/judge.h"

/* No route is longer than free movement by more than a staircase of single steps is than its diagonal. */
static const double SURE_SHARE = 0.7;
enum { WORK_A_ROUTE = 20000 };

static bool find_halt(const wf_judge *judge, uint32_t number, const wf_spot *spot, wf_halt *halt)
{
    const wf_ground *ground = judge->world->zones[number].ground;
    *halt = (wf_halt){{number, *spot}, false};
    return ground->grain == 0 || ground->kind->locate(ground, spot->at, 0, &halt->location.spot);
}

/* On a road, the waypoint ahead of the first sample or behind the second. */
static wf_spot waypoint_of(const wf_judge *judge, const wf_sighting *seen, int end)
{
    const wf_zone *zone = &judge->world->zones[seen->zone];
    return zone->chart->ports[seen->roads.items[0].nodes[end] - zone->first_node];
}

/* A ride goes by the name of its exit, so any entrance will do. */
static bool is_withheld(const wf_judge *judge, wf_licence licence, uint32_t link)
{
    const wf_link_def *def = &judge->world->blueprint.links.items[link];
    return licence == WF_NO_LINKS || def->price > judge->profile.budget ||
           (licence == WF_LINK_GRANTED && judge->world->links[link].ends[1].zone != WF_NONE &&
            strcmp(def->name, judge->via) != 0);
}

static bool is_beside_last(const wf_judge *judge, wf_port port)
{
    return port.zone == judge->last.zone &&
           wf_gap(wf_port_location(judge->world, port).spot.at, judge->last.spot.at) <= 2 * judge->from.distance;
}

/* Waiting pays for one cast, or for one link or ride that begins where it was done, and never for a walk. */
static double most_credit(wf_judge *judge, wf_licence licence)
{
    const wf_world *world = judge->world;
    double single = 0, entrance = -INFINITY, alighting = 0;
    for (uint32_t i = 0; i < world->blueprint.links.count; i++) {
        const wf_link *link = &world->links[i];
        const double cost = world->blueprint.links.items[i].cost;
        if (is_withheld(judge, licence, i) || !wf_profile_meets(&judge->profile, link->condition))
            continue;
        const bool near = is_beside_last(judge, link->ends[0]) || is_beside_last(judge, link->ends[1]);
        if (link->junction != WF_NONE && world->junctions.items[link->junction].is_hub) {
            entrance = near ? fmax(entrance, cost) : entrance;
            alighting = fmax(alighting, cost);
        } else if (near || link->junction != WF_NONE) {
            single = fmax(single, cost);
        }
    }
    for (size_t i = 0; i < judge->profile.cast_count; i++)
        if (wf_may_make_cast(judge, licence, &judge->profile.casts[i]))
            single = fmax(single, judge->profile.casts[i].cost);
    return fmin(fmax(single, entrance + alighting), judge->last.waited[0] + judge->last.waited[1]);
}

static wf_status solve_for_track(wf_judge *judge, const wf_halt halts[2])
{
    wf_planner *planner = judge->planner;
    wf_profile *profile = &planner->profile;
    const wf_world *world = planner->world;
    profile->speed = judge->profile.speed;
    profile->even_pace &= profile->speed == 1;
    judge->tread.work += WORK_A_ROUTE;
    /* A route cannot tell new blocks from old ones, so then it heeds none. */
    if (profile->standing && judge->known < planner->held->ledger->narrowed) {
        profile->standing = NULL;
        if (world == planner->held->carved)
            wf_fit_profile(profile, planner->world = world->root, planner->fits);
    }
    const wf_status status = wf_solve(planner, halts, halts + 1, (wf_limits){WF_NO_BUDGET, INFINITY}, &planner->store);
    profile->standing = judge->profile.standing;
    return status;
}

static wf_status solve_within_licence(wf_judge *judge, wf_licence licence, const wf_halt halts[2])
{
    wf_profile *profile = &judge->planner->profile;
    const size_t links = judge->world->blueprint.links.count;
    uint64_t *withheld = calloc(links / 64 + 1, sizeof *withheld);
    if (!withheld)
        return WF_NO_MEMORY;
    for (uint32_t i = 0; i < links; i++)
        if (is_withheld(judge, licence, i))
            wf_bitset_add(withheld, i);
    judge->tread.work += links / 4;
    profile->avoided_links = withheld;
    wf_own_cast *casts = judge->planner->room.cast_memory;
    for (size_t i = 0; i < profile->cast_count; i++)
        casts[i].hindrance = wf_may_make_cast(judge, licence, &casts[i]) ? WF_UNHINDERED : WF_HINDERED_BY_LINK;
    const wf_status status = solve_for_track(judge, halts);
    profile->avoided_links = judge->profile.avoided_links;
    free(withheld);
    return status;
}

wf_status wf_guess_course(wf_judge *judge, wf_licence licence, wf_course *course)
{
    const wf_tracker *last = &judge->last;
    const wf_sighting *to = &judge->to;
    *course = WF_NO_COURSE;
    if ((!last->grounded && judge->from.roads.count == 0) || to->stands.count + to->roads.count == 0)
        return WF_OK;
    const wf_spot start = last->grounded ? last->spot : waypoint_of(judge, &judge->from, 1);
    const wf_spot end = to->stands.count ? to->stands.spots[0] : waypoint_of(judge, to, 0);
    wf_halt halts[2];
    if (!find_halt(judge, last->zone, &start, halts) || !find_halt(judge, to->zone, &end, halts + 1))
        return WF_OK;
    const wf_status status = solve_within_licence(judge, licence, halts);
    if (status != WF_OK)
        return status == WF_NO_ROUTE ? WF_OK : status;
    const double seconds = SURE_SHARE * judge->planner->store.trip.time;
    const double credited = fmin(seconds, most_credit(judge, licence));
    *course = (wf_course){.seconds = seconds - credited,
                          .credited = credited,
                          .walked = seconds - credited,
                          .end = to->stands.count ? end : (wf_spot){.at = to->roads.items[0].at},
                          .grounded = to->stands.count > 0,
                          .linked = true};
    return WF_OK;
}

wf_status wf_guess_better_course(wf_judge *judge, wf_licence licence, wf_course *best)
{
    wf_course guess;
    WF_TRY(wf_guess_course(judge, licence, &guess));
    *best = guess.seconds < best->seconds ? guess : *best;
    return WF_OK;
}
