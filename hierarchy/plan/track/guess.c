/* A course by the planner's own route, for samples too far apart for anything finer. */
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

static wf_status solve_for_track(wf_judge *judge, wf_licence licence, const wf_halt halts[2])
{
    wf_planner *planner = judge->planner;
    wf_profile *profile = &planner->profile;
    const wf_world *world = planner->world;
    profile->speed = judge->profile.speed;
    profile->even_pace &= profile->speed == 1;
    profile->avoided_kinds = (void *)(licence == WF_NO_LINKS ? judge->everything.items : judge->nothing.items);
    profile->cast_count = licence == WF_NO_LINKS ? 0 : judge->profile.cast_count;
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
    const wf_status status = solve_for_track(judge, licence, halts);
    if (status != WF_OK)
        return status == WF_NO_ROUTE ? WF_OK : status;
    const double seconds = SURE_SHARE * judge->planner->store.trip.time;
    const double credited = licence == WF_NO_LINKS ? 0 : fmin(seconds, last->waited[0] + last->waited[1]);
    *course = (wf_course){.seconds = seconds - credited,
                          .credited = credited,
                          .walked = seconds - credited,
                          .end = to->stands.count ? end : (wf_spot){.at = to->roads.items[0].at},
                          .grounded = to->stands.count > 0,
                          .linked = true};
    return WF_OK;
}
