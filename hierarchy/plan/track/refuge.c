/* A route that begins in a region that is shut to the traveller may leave it and cut across it again, so a track may
 * too. Whoever has been farther afield than such a route would take them finds it shut. */
#include "hierarchy/plan/track/judge.h"

static const double LONGEST_OUTING = 3; /* in times the least that it could take: a route may have wishes to heed */

bool wf_patch_bars_track(const wf_judge *judge, uint32_t number, const wf_patch *patch, wf_point from)
{
    const wf_zone *zone = &judge->world->zones[number];
    const wf_tracker *last = &judge->last;
    return wf_patch_bars(&judge->profile, zone, patch, from) &&
           !(last->has_refuge && last->zone == number &&
             !wf_patch_bars(&judge->profile, zone, patch, wf_point_held(zone->ground, last->refuge)));
}

/* Whether `at` is in a shut region that is barred from `other`, which may be NULL for anywhere outside. */
static bool opens_more(const wf_judge *judge, uint32_t number, wf_point at, const wf_point *other)
{
    const wf_zone *zone = &judge->world->zones[number];
    const wf_point held = wf_point_held(zone->ground, at);
    for (const wf_patch *patch = zone->patches; patch < zone->patches + zone->patch_count; patch++)
        if (wf_zone_holds(zone, &patch->shape, held) && wf_region_is_shut(&judge->profile, patch->region) &&
            (!other || wf_patch_bars(&judge->profile, zone, patch, wf_point_held(zone->ground, *other))))
            return true;
    return false;
}

void wf_note_refuge(const wf_judge *judge, wf_point at, wf_tracker *next)
{
    if (!judge->has_doors || !opens_more(judge, next->zone, at, NULL))
        return;
    /* Where regions overlap, the point that is in more of them is kept. */
    if (next->has_refuge && opens_more(judge, next->zone, next->refuge, &at) &&
        !opens_more(judge, next->zone, at, &next->refuge))
        return;
    next->has_refuge = true;
    next->refuge = at;
    next->left_refuge = next->least_time;
}

bool wf_is_in_shut_region(const wf_judge *judge, uint32_t number, wf_point at)
{
    return opens_more(judge, number, at, NULL);
}

/* Whether a link or a cast may end in a shut region within `reach` of the sample. */
static bool has_shut_landing(const wf_judge *judge, double reach)
{
    const wf_sighting *to = &judge->to;
    const wf_zone *zone = &judge->world->zones[to->zone];
    for (const wf_spot *port = zone->chart->ports; port && port < zone->chart->ports + zone->chart->port_count; port++)
        if (wf_track_span(zone->ground, port->at, to->at) <= reach && opens_more(judge, to->zone, port->at, NULL))
            return true;
    for (size_t i = 0; i < judge->profile.cast_count; i++) {
        const wf_location *end = &judge->profile.casts[i].to;
        if (end->zone == to->zone && opens_more(judge, to->zone, end->spot.at, NULL))
            return true;
    }
    return false;
}

/* A sample that needs the course is given every doubt. One that does not is given only such errors in its two
 * ends as may be made beside a door. */
static bool is_credible(wf_judge *judge, const wf_course *course, double interval)
{
    const wf_tracker *last = &judge->last;
    const wf_sighting *to = &judge->to;
    const double unspent = WF_GRAZE * to->distance - wf_offset_from(judge, to, course->end.at);
    const double before = judge->from.distance * last->pace;
    double error = WF_GRAZE * before;
    if (course->grounded && unspent > 0)
        error += unspent * wf_pace_near(judge, to->zone, &course->end, 0);
    return course->seconds <= fmin(fmax(last->bank, 0) + before, judge->rules.seconds) + interval + error;
}

void wf_note_possible_refuge(wf_judge *judge, double interval, wf_tracker *next)
{
    wf_survey_zone(judge, next->zone);
    if (!judge->has_doors || !next->grounded || judge->rules.untimed || wf_licence_of(judge) == WF_NO_LINKS)
        return;
    const double most = wf_longest_course(judge, interval);
    wf_course course;
    /* A mere possibility may renew the refuge, but not displace it. */
    if (has_shut_landing(judge, most / wf_pace_near(judge, next->zone, &next->spot, INFINITY) + judge->to.distance) &&
        wf_find_course_ending(judge, WF_ENDS_FROM_SHUT_REGION, interval, &course) &&
        is_credible(judge, &course, interval) &&
        !(next->has_refuge && opens_more(judge, next->zone, next->refuge, &course.landing)))
        wf_note_refuge(judge, course.landing, next);
}

/* Whether the step touches anything that only the refuge keeps open. */
static bool leans_on_refuge(const wf_judge *judge, wf_point to)
{
    const wf_tracker *last = &judge->last;
    const wf_zone *zone = &judge->world->zones[last->zone];
    const wf_point from = wf_point_held(zone->ground, last->spot.at);
    const wf_point a = wf_to_ground_axes(from, zone->ground->up);
    const wf_point b = wf_to_ground_axes(wf_point_held(zone->ground, to), zone->ground->up);
    for (const wf_patch *patch = zone->patches; patch < zone->patches + zone->patch_count; patch++)
        if (wf_barrier_is_near(&patch->shape, a, b, 0) && wf_patch_bars(&judge->profile, zone, patch, from) &&
            !wf_patch_bars_track(judge, last->zone, patch, from))
            return true;
    return false;
}

bool wf_returns_too_late(wf_judge *judge, const wf_tracker *next)
{
    const wf_tracker *last = &judge->last;
    if (!last->has_refuge || last->zone != next->zone || !next->grounded || !leans_on_refuge(judge, next->spot.at))
        return false;
    const double outing = last->least_time - last->left_refuge;
    const double span = wf_track_span(judge->world->zones[last->zone].ground, last->refuge, next->spot.at);
    if (outing <= LONGEST_OUTING * span * wf_pace_near(judge, last->zone, &next->spot, INFINITY))
        return false;
    wf_begin_sighting(judge, last->zone, last->refuge, &judge->from);
    wf_find_places(judge, NULL, &judge->from);
    double longest = 0;
    for (uint32_t i = 0; i < judge->from.stands.count; i++) {
        wf_course walk;
        if (wf_walk_between(judge, last->zone, &judge->from.stands.spots[i], &next->spot, INFINITY, &walk) != WF_OK)
            return false;
        if (walk.seconds < INFINITY)
            longest = fmax(longest, LONGEST_OUTING * (walk.seconds + judge->to.distance * next->pace));
    }
    return longest > 0 && outing > longest;
}
