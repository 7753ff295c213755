/* Roads as a track meets them: anywhere along their length. */
#include "hierarchy/plan/track/judge.h"

enum { MOST_ROADSIDES = 64 };

double wf_track_road_seconds(const wf_judge *judge, uint32_t zone, wf_what road)
{
    return wf_road_seconds(judge->world, wf_what_number(road)) / wf_profile_speed(&judge->profile, zone);
}

bool wf_road_is_open(wf_judge *judge, uint32_t number, wf_point from, wf_point to)
{
    const wf_zone *zone = &judge->world->zones[number];
    const wf_point a = wf_to_ground_axes(from, zone->ground->up), b = wf_to_ground_axes(to, zone->ground->up);
    judge->tread.work += zone->patch_count / 32;
    for (const wf_patch *patch = zone->patches; patch < zone->patches + zone->patch_count; patch++)
        if (wf_barrier_is_near(&patch->shape, a, b, 0) && wf_patch_bars_track(judge, number, patch, from) &&
            wf_barrier_meets(&patch->shape, a, b))
            return false;
    return !wf_line_is_shut(judge, number, from, to);
}

/* By the ground axes, so that a jump gains nothing; by height on a road that goes straight up. */
static double share_abreast(const wf_point ends[2], wf_point at, uint32_t up)
{
    const wf_point a = wf_to_ground_axes(ends[0], up), b = wf_to_ground_axes(ends[1], up),
                   p = wf_to_ground_axes(at, up);
    const double x = b.x - a.x, y = b.y - a.y, z = fabs(b.z - a.z) > fabs(x) + fabs(y) ? b.z - a.z : 0;
    const double along = (p.x - a.x) * x + (p.y - a.y) * y + (p.z - a.z) * z, whole = x * x + y * y + z * z;
    return along <= 0 ? 0 : along >= whole ? 1 : along / whole;
}

void wf_find_roadsides(wf_judge *judge, wf_sighting *seen)
{
    const wf_zone *zone = &judge->world->zones[seen->zone];
    const wf_network *network = &judge->world->network;
    seen->roads.count = 0;
    wf_survey_zone(judge, seen->zone);
    for (uint32_t port = 0; judge->has_roads && port < zone->chart->port_count; port++) {
        const uint32_t node = zone->first_node + port, *first = &network->first[WF_FORWARD][node];
        judge->tread.work += port % 4 == 0;
        for (const wf_way *way = network->ways[WF_FORWARD] + first[0]; way < network->ways[WF_FORWARD] + first[1];
             way++) {
            if (wf_what_type(way->what) != WF_WAY_ROAD)
                continue;
            const wf_point ends[2] = {zone->chart->ports[port].at,
                                      zone->chart->ports[way->other - zone->first_node].at};
            const double share = share_abreast(ends, seen->at, zone->ground->up);
            const wf_point at = wf_part_way(ends[0], ends[1], share);
            if (wf_offset_from(judge, seen, at) > seen->distance || seen->roads.count == MOST_ROADSIDES ||
                !wf_can_stand_at(&judge->profile, zone, &zone->chart->ports[port]) ||
                !wf_can_stand_at(&judge->profile, zone, &zone->chart->ports[way->other - zone->first_node]))
                continue;
            const wf_roadside side = {{node, way->other},
                                      {ends[0], ends[1]},
                                      at,
                                      way->what,
                                      share,
                                      wf_gap(ends[0], ends[1]),
                                      wf_track_road_seconds(judge, seen->zone, way->what)};
            judge->starved |= !wf_array_push(&seen->roads, side);
        }
    }
}

bool wf_may_be_on_road(wf_judge *judge, const wf_roadside *side, double seconds)
{
    const wf_tracker *last = &judge->last;
    if (!last->afoot && judge->from.roads.count > 0)
        return true;
    const double way = wf_track_span(judge->world->zones[last->zone].ground, last->at, side->ends[0]);
    return !last->grounded || side->share * side->length <= judge->to.distance ||
           fmax(way - judge->to.distance, 0) * wf_pace_near(judge, last->zone, &last->spot, way) +
                   (side->share - judge->to.distance / side->length) * side->seconds <=
               seconds;
}

void wf_note_possible_road(wf_judge *judge, double interval, wf_tracker *next)
{
    wf_course course;
    if (next->afoot && judge->to.roads.count > 0 && wf_licence_of(judge) != WF_NO_LINKS)
        next->afoot = !(wf_find_course_ending(judge, WF_ENDS_ON_ROAD, interval, &course) && course.linked);
}
