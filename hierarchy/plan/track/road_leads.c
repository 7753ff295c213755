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

/* How far a spot lies beyond the road's end, less what an error may hide. */
static double overshoot_of(const wf_judge *judge, const wf_ground *ground, const wf_roadside *side, const wf_spot *spot)
{
    const double near = wf_gap(spot->at, side->at), far = wf_gap(spot->at, side->ends[side->share == 0]);
    const double beyond = (far * far - near * near - side->length * side->length) / (2 * side->length);
    /* Samples that are rounded to cells can fall on one line by chance. */
    const bool rounded = ground->grain > 0 && wf_same_point(wf_point_held(ground, spot->at), spot->at);
    const bool exact = judge->last.exact > WF_LEAST_EXACTNESS && !rounded;
    return beyond - (exact ? 1 - WF_MOST_CALM : 1) * judge->to.distance / 2;
}

/* Floor between a road and a sample must be walked, but for what an error may hide. A short step is priced by its
 * pace instead. */
static wf_lead after_verge(wf_judge *judge, const wf_lead *from, const wf_sighting *seen, const wf_roadside *side,
                           const wf_spot *spot)
{
    const wf_ground *ground = judge->world->zones[from->zone].ground;
    wf_lead next = *from;
    if (!ground->kind->tread || judge->rules.untimed || side->length == 0 ||
        (judge->last.zone == judge->to.zone && wf_gap(judge->last.at, judge->to.at) <= judge->to.distance))
        return next;
    const double width = side->share > 0 && side->share < 1 ? wf_offset_from(judge, seen, side->at) - seen->distance / 2
                                                            : overshoot_of(judge, ground, side, spot);
    if (width <= 0)
        return next;
    const double seconds = width * wf_pace_near(judge, from->zone, spot, width);
    next.course.seconds += seconds;
    next.course.walked += seconds;
    return next;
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
    uint32_t place = 0;
    while (place < stands->count && !wf_road_is_open(q->judge, from->zone, side->at, stands->spots[place].at))
        place++;
    next.course.grounded = place < stands->count;
    next.course.end = place < stands->count ? stands->spots[place] : (wf_spot){.at = side->at};
    if (next.course.grounded)
        next = after_verge(q->judge, &next, &q->judge->to, side, &next.course.end);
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
        const wf_lead joined =
            judge->last.grounded ? after_verge(judge, start, &judge->from, side, &start->course.end) : *start;
        for (int end = 0; end < 2; end++) {
            const double share = end ? 1 - side->share : side->share;
            const wf_lead next = after_road(&joined, side->nodes[end], share * side->seconds, pace_of(side));
            if ((share * side->length <= judge->from.distance || (end && !judge->rules.untimed)) &&
                wf_road_is_open(judge, start->zone, side->at, side->ends[end]))
                wf_offer_lead(q, &next, 0);
        }
        for (size_t k = 0; k < judge->to.roads.count; k++) {
            const wf_roadside *there = &judge->to.roads.items[k];
            if (there->road == side->road && (there->share >= side->share || is_wobble(judge, side, there)))
                end_on_road(q, &joined, there, side->at, fabs(there->share - side->share));
        }
    }
}
