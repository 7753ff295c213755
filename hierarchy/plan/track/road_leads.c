/* The moves of a course that are along roads. */
#include "hierarchy/plan/track/leads.h"

static wf_lead after_road(const wf_lead *from, uint32_t node, double seconds, double pace)
{
    wf_lead next = *from;
    next.node = node;
    next.course.seconds += seconds;
    next.course.walked += seconds;
    next.course.pace = fmin(next.course.pace, pace);
    next.course.by_road = true;
    next.has_walked = false;
    return next;
}

static double pace_of(const wf_roadside *side)
{
    return side->length > 0 ? side->seconds / side->length : 0;
}

void wf_offer_whole_road(const wf_quest *q, const wf_lead *from, const wf_way *way)
{
    wf_judge *judge = q->judge;
    const wf_zone *zone = &judge->world->zones[from->zone];
    const wf_spot *end = &zone->chart->ports[way->other - zone->first_node];
    if (!wf_can_stand_at(&judge->profile, zone, end) ||
        !wf_road_is_open(judge, from->zone, from->course.end.at, end->at))
        return;
    const double seconds = wf_track_road_seconds(judge, from->zone, way->what);
    const wf_lead next =
        after_road(from, way->other, seconds, seconds / fmax(wf_gap(from->course.end.at, end->at), 1e-9));
    wf_offer_lead(q, &next, 0);
}

static void end_on_road(const wf_quest *q, const wf_lead *from, const wf_roadside *side, wf_point start, double share)
{
    const wf_stands *stands = &q->judge->to.stands;
    wf_lead next = after_road(from, WF_SAMPLE_NODE, share * side->seconds, pace_of(side));
    next.course.grounded = stands->count > 0;
    next.course.end = stands->count > 0 ? stands->spots[0] : (wf_spot){.at = side->at};
    if (wf_road_is_open(q->judge, from->zone, start, side->at))
        wf_offer_lead(q, &next, 0);
}

/* Rounding may put a sample just short of a waypoint that it has reached, or just past one that it has not left. */
void wf_offer_last_roads(const wf_quest *q, const wf_lead *from)
{
    const wf_sighting *to = &q->judge->to;
    for (const wf_roadside *side = to->roads.items; side && side < to->roads.items + to->roads.count; side++)
        if (side->nodes[0] == from->node && !(q->judge->rules.untimed && side->share * side->length > to->distance))
            end_on_road(q, from, side, side->ends[0], side->share);
        else if (side->nodes[1] == from->node && (1 - side->share) * side->length <= to->distance)
            end_on_road(q, from, side, side->ends[1], 1 - side->share);
}

/* Whether a step back along a one-way road is only rounding, by where the track has come from. */
static bool is_wobble(const wf_judge *judge, const wf_roadside *here, const wf_roadside *there)
{
    const double distance = judge->to.distance, along = there->share * there->length;
    const double farthest = fmax(wf_gap(judge->last.trail[1], here->ends[0]),
                                 along > distance ? wf_gap(judge->last.rest, here->ends[0]) : 0);
    return (here->share - there->share) * here->length <= distance &&
           farthest <= wf_gap(there->at, here->ends[0]) + distance;
}

void wf_offer_first_roads(const wf_quest *q, const wf_lead *start)
{
    wf_judge *judge = q->judge;
    for (size_t i = 0; i < judge->from.roads.count && !judge->last.afoot; i++) {
        const wf_roadside *side = &judge->from.roads.items[i];
        /* A sample that was held at a door is not on the road behind it. */
        if (!wf_road_is_open(judge, start->zone, start->course.end.at, side->at))
            continue;
        for (int end = 0; end < 2; end++) {
            const double share = end ? 1 - side->share : side->share;
            const wf_lead next = after_road(start, side->nodes[end], share * side->seconds, pace_of(side));
            if ((share * side->length <= judge->from.distance || (end && !judge->rules.untimed)) &&
                wf_road_is_open(judge, start->zone, side->at, side->ends[end]))
                wf_offer_lead(q, &next, 0);
        }
        for (size_t k = 0; k < judge->to.roads.count; k++) {
            const wf_roadside *there = &judge->to.roads.items[k];
            if (there->road == side->road && (there->share >= side->share || is_wobble(judge, side, there)))
                end_on_road(q, start, there, side->at, fabs(there->share - side->share));
        }
    }
}
