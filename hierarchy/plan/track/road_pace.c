/* When a step beside a road is priced at the road's pace, and not the floor's. */
#include "hierarchy/plan/track/judge.h"

static const double WIDEST_SLANT = 0.4; /* the sine of an angle that rounding cannot keep up for two steps */

/* The error in positions that the track gives reason to suspect, by a zigzag or a jump. */
static double shown_error(const wf_judge *judge, const wf_tracker *next)
{
    const double jump = next->exact > WF_LEAST_EXACTNESS ? 0 : wf_gap(judge->last.at, next->at);
    return fmax(1 - next->calm, 0) * judge->to.distance / 2 + jump;
}

/* Where there is floor to walk on instead, a road's pace is only for those within the worst error of it. Beyond
 * its ends nothing moves along it, so there the error must be one that the track shows. */
static bool is_on_road(const wf_judge *judge, const wf_sighting *seen, const wf_roadside *side, const wf_tracker *next)
{
    const double offset = wf_offset_from(judge, seen, side->at), worst = seen->distance / 2;
    if (offset > worst || (side->share > 0 && side->share < 1))
        return offset <= worst;
    return offset <= shown_error(judge, next);
}

/* Both the step and the trail must say so, since rounding can turn the one, and the other is slow to turn. */
static bool goes_against(const wf_roadside *side, const wf_tracker *last, const wf_tracker *next)
{
    const wf_point behind = wf_part_way(side->ends[0], side->ends[1], -1);
    return wf_gap(next->at, behind) < wf_gap(last->at, behind) &&
           wf_gap(next->trail[1], behind) < wf_gap(last->trail[1], behind);
}

/* Whether exact samples keep to a line that is not the road's. */
static bool cuts_across(const wf_judge *judge, const wf_roadside *side, const wf_tracker *next)
{
    const uint32_t up = judge->world->zones[next->zone].ground->up;
    const wf_point a = wf_to_ground_axes(side->ends[0], up), b = wf_to_ground_axes(side->ends[1], up);
    const wf_point from = wf_to_ground_axes(judge->last.at, up), to = wf_to_ground_axes(next->at, up);
    const double cross = (b.x - a.x) * (to.y - from.y) - (b.y - a.y) * (to.x - from.x);
    return next->exact == 1 && fabs(cross) > WIDEST_SLANT * side->length * wf_gap(from, to);
}

static bool lends_pace(const wf_judge *judge, const wf_sighting *seen, const wf_roadside *side, const wf_tracker *next)
{
    return is_on_road(judge, seen, side, next) && !goes_against(side, &judge->last, next) &&
           !cuts_across(judge, side, next);
}

static double pace_lent_by(const wf_judge *judge, const wf_sighting *seen, const wf_tracker *next)
{
    double pace = INFINITY;
    for (const wf_roadside *side = seen->roads.items; side && side < seen->roads.items + seen->roads.count; side++)
        if (lends_pace(judge, seen, side, next))
            pace = fmin(pace, side->seconds / fmax(side->length, 1e-9));
    return pace;
}

/* A short step over floor gains nothing from a road that it only passes, and loses nothing by a slow one. */
double wf_pace_over_floor(wf_judge *judge, const wf_course *course, const wf_tracker *next)
{
    const double doubt = fmin(shown_error(judge, next), WF_GRAZE * judge->to.distance);
    const double beside = wf_pace_near(judge, next->zone, &course->end, doubt);
    if (!judge->last.grounded || wf_gap(judge->last.at, course->end.at) > judge->to.distance)
        return fmin(beside, course->pace);
    const double lent = fmin(pace_lent_by(judge, &judge->from, next), pace_lent_by(judge, &judge->to, next));
    return fmin(beside, fmax(lent, course->pace));
}

/* Any road beside the sample may be the one that was taken, if it can have been joined. */
double wf_pace_of_roads(wf_judge *judge, const wf_course *course, double interval, wf_tracker *next)
{
    double pace = INFINITY;
    bool joined = false;
    for (size_t i = 0; i < judge->to.roads.count; i++) {
        const wf_roadside *side = &judge->to.roads.items[i];
        if (!course->by_road && !wf_may_be_on_road(judge, side, interval + fmax(judge->last.bank, 0)))
            continue;
        joined = true;
        if (!next->grounded || lends_pace(judge, &judge->to, side, next))
            pace = fmin(pace, side->seconds / fmax(side->length, 1e-9));
    }
    next->afoot = judge->to.has_places && next->grounded && !joined && !judge->rules.untimed;
    return pace;
}
