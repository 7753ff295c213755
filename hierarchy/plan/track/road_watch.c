/* Notices when an ordinary step comes upon a road, without looking at every road for each sample. */
#include "hierarchy/plan/track/judge.h"

static const double SURE_SHARE = 0.999; /* of a clearance, so that rounding never decides */

static wf_point seen_from_above(const wf_zone *zone, wf_point at)
{
    at = wf_to_ground_axes(at, zone->ground->up);
    return (wf_point){at.x, at.y, 0};
}

static double gap_to_road(const wf_point ends[2], wf_point at)
{
    const double x = ends[1].x - ends[0].x, y = ends[1].y - ends[0].y, whole = x * x + y * y;
    const double along = (at.x - ends[0].x) * x + (at.y - ends[0].y) * y;
    return wf_gap(at, wf_part_way(ends[0], ends[1], along <= 0 ? 0 : along >= whole ? 1 : along / whole));
}

static bool follows_road(const wf_judge *judge, const wf_point ends[2], wf_point from, wf_point to)
{
    return !judge->last.afoot && gap_to_road(ends, to) <= judge->to.distance &&
           gap_to_road(ends, from) <= judge->to.distance;
}

static wf_road_watch watch_roads(wf_judge *judge, const wf_zone *zone, wf_point from, wf_point to)
{
    const wf_network *network = &judge->world->network;
    const uint32_t *first = network->first[WF_FORWARD] + zone->first_node;
    double clearance = INFINITY;
    judge->tread.work += zone->chart->port_count / 4;
    for (uint32_t port = 0; port < zone->chart->port_count; port++)
        for (uint32_t i = first[port]; i < first[port + 1]; i++) {
            const wf_way *way = &network->ways[WF_FORWARD][i];
            if (wf_what_type(way->what) != WF_WAY_ROAD)
                continue;
            const wf_point ends[2] = {seen_from_above(zone, zone->chart->ports[port].at),
                                      seen_from_above(zone, zone->chart->ports[way->other - zone->first_node].at)};
            if (follows_road(judge, ends, from, to))
                return (wf_road_watch){.ends = {ends[0], ends[1]}, .has_road = true};
            clearance = fmin(clearance, gap_to_road(ends, to));
        }
    return (wf_road_watch){.centre = to, .clearance = clearance};
}

bool wf_comes_upon_road(wf_judge *judge)
{
    const wf_zone *zone = &judge->world->zones[judge->to.zone];
    const wf_point from = seen_from_above(zone, judge->last.at), to = seen_from_above(zone, judge->to.at);
    wf_road_watch *watch = &judge->road_watch;
    if (watch->has_road ? follows_road(judge, watch->ends, from, to)
                        : wf_gap(watch->centre, to) + judge->to.distance < SURE_SHARE * watch->clearance)
        return false;
    *watch = watch_roads(judge, zone, from, to);
    return !watch->has_road && watch->clearance <= judge->to.distance;
}
