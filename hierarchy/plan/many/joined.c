/* Halts joined to the network and kept, and the walks between them that need no network. */
#include "core/error.h"
#include "hierarchy/plan/many/survey.h"

wf_cost wf_crow_cost(const wf_survey *survey, uint32_t zone, const wf_spot *from, const wf_spot *to)
{
    return wf_crow_flight(survey->planner, &survey->planner->world->zones[zone], from, to);
}

static void add_mark(wf_survey *survey, uint32_t node, wf_cost cost, wf_cost toll)
{
    survey->marks.items[survey->marks.count++] = (wf_mark){node, {cost, toll}};
}

static wf_status mark_ports_by_crow(wf_survey *survey, const wf_location *location)
{
    const wf_zone *zone = &survey->planner->world->zones[location->zone];
    const uint32_t first = wf_chart_first_port(zone->chart, location->spot.area),
                   end = wf_chart_first_port(zone->chart, location->spot.area + 1);
    if (!wf_array_reserve(&survey->marks, survey->marks.count + end - first))
        return WF_NO_MEMORY;
    for (uint32_t port = first; port < end; port++)
        add_mark(survey, zone->first_node + port,
                 wf_crow_cost(survey, location->zone, &location->spot, &zone->chart->ports[port]), WF_IN_DOUBT);
    return WF_OK;
}

wf_status wf_join(wf_survey *survey, const wf_location *location, wf_side side, wf_joined *joined)
{
    wf_planner *planner = survey->planner;
    WF_TRY(wf_note_work(&planner->lookout, WF_WORK_OF_A_CLIMB));
    wf_end *end = &planner->ends[side];
    const bool by_crow = wf_goes_by_crow(survey, &planner->world->zones[location->zone]);
    end->halt = (wf_halt){*location, false};
    if (!wf_can_halt(planner, &end->halt)) {
        *joined = (wf_joined){.location = *location, .stranded = true};
        return WF_OK;
    }
    wf_join_end(planner, side);
    const uint32_t climbed = by_crow ? 0 : end->climb.reached_count;
    if (!wf_array_reserve(&survey->marks, survey->marks.count + climbed + end->seeds.count))
        return WF_NO_MEMORY;
    *joined = (wf_joined){.location = *location, .climb.first = survey->marks.count};
    for (uint32_t i = 0; i < climbed; i++)
        add_mark(survey, end->climb.reached[i], wf_packed_cost(end->climb.best[end->climb.reached[i]]), 0);
    joined->climb.end = joined->gates.first = survey->marks.count;
    for (size_t i = 0; i < end->seeds.count; i++) {
        const wf_seed seed = end->seeds.items[i];
        const bool is_cast = seed.node >= planner->world->network.first_junction;
        if (is_cast || !by_crow)
            add_mark(survey, seed.node, seed.cost, is_cast ? 0 : wf_seed_toll(survey, location, seed));
    }
    if (by_crow)
        WF_TRY(mark_ports_by_crow(survey, location));
    joined->gates.end = survey->marks.count;
    return WF_OK;
}

wf_status wf_add_origin(wf_survey *survey, const wf_halt *start, size_t number, bool *added)
{
    const wf_profile *profile = &survey->planner->profile;
    const wf_own_cast *cast = number ? &profile->casts[number - 1] : NULL;
    *added = !cast || (cast->hindrance == WF_UNHINDERED && cast->price <= profile->budget &&
                       wf_location_hindrance(profile, &cast->to, NULL) == WF_UNHINDERED);
    *added = *added && wf_can_halt(survey->planner, start) &&
             (!cast || wf_can_halt(survey->planner, &(wf_halt){cast->to, false}));
    if (!*added)
        return WF_OK;
    wf_joined origin;
    WF_TRY(wf_join(survey, cast ? &cast->to : &start->location, WF_FORWARD, &origin));
    if (cast)
        origin.head_start = (wf_figure){wf_cost_of_seconds(cast->cost + cast->penalty),
                                        profile->budget == WF_NO_BUDGET ? 0 : (wf_cost)cast->price};
    return wf_array_push(&survey->origins, origin) ? WF_OK : WF_NO_MEMORY;
}

static wf_cost charted_walk(const wf_survey *survey, const wf_joined *origin, const wf_joined *goal, wf_side latest)
{
    const wf_planner *planner = survey->planner;
    const wf_zone *zone = &planner->world->zones[goal->location.zone];
    const wf_packed *climbed = planner->ends[latest].climb.best;
    const wf_span kept = latest == WF_FORWARD ? goal->climb : origin->climb;
    wf_cost best = zone->ground->kind->direct(zone->chart->sketch, &origin->location.spot, &goal->location.spot);
    for (size_t i = kept.first; i < kept.end; i++) {
        const wf_mark *mark = &survey->marks.items[i];
        const wf_cost cost = wf_packed_cost(climbed[mark->node]);
        if (cost + mark->figure.cost < best && cost < WF_FAR)
            best = cost + mark->figure.cost;
    }
    return best < WF_NO_COST ? wf_paced_cost(&planner->profile, goal->location.zone, wf_zone_cost(zone, best)) : best;
}

wf_figure wf_walk_figure(wf_survey *survey, const wf_joined *origin, const wf_joined *goal, wf_side latest)
{
    const wf_location *from = &origin->location, *to = &goal->location;
    if (from->zone != to->zone || from->spot.area != to->spot.area || goal->stranded)
        return WF_NO_FIGURE;
    const wf_cost cost = wf_goes_by_crow(survey, &survey->planner->world->zones[to->zone])
                             ? wf_crow_cost(survey, to->zone, &from->spot, &to->spot)
                             : charted_walk(survey, origin, goal, latest);
    const wf_cost toll = wf_walk_toll(survey, to->zone, &from->spot, &to->spot, cost);
    return wf_add_figures(origin->head_start, (wf_figure){cost, toll});
}
