/* Where a wall or a storey keeps a sample's places apart, each one that can have been reached is remembered with a bank
 * of its own, until later samples rule it out. */
#include "hierarchy/plan/track/bank.h"

static const double PINPOINT = 1e-3; /* of the distance tolerance */

static wf_point raised(wf_point point, double rise, uint32_t up)
{
    point = wf_to_ground_axes(point, up);
    point.z += rise;
    return wf_to_user_axes(point, up);
}

/* The trail moves to the alibi's floor too, or every step there would pay for the height between the two. */
void wf_assume_alibi(wf_judge *judge, const wf_alibi *alibi)
{
    wf_tracker *last = &judge->last;
    const uint32_t up = judge->world->zones[last->zone].ground->up;
    const double rise = wf_to_ground_axes(alibi->spot.at, up).z - wf_to_ground_axes(last->at, up).z;
    wf_point *const points[] = {&last->at, &last->trail[0], &last->trail[1], &last->rest};
    for (size_t i = 0; i < WF_COUNT_OF(points); i++)
        *points[i] = raised(*points[i], rise, up);
    last->lift -= rise;
    last->spot = alibi->spot;
    last->bank = alibi->bank;
    last->grounded = true;
}

/* To one place of the sample and no other. */
static wf_course course_to_place(wf_judge *judge, const wf_spot *place, double most)
{
    wf_sighting *to = &judge->to;
    const wf_sighting kept = *to;
    wf_course course = WF_NO_COURSE;
    wf_status status = WF_OK;
    if (judge->last.grounded && judge->last.zone == to->zone)
        status = wf_walk_between(judge, to->zone, &judge->last.spot, place, most, &course);
    to->stands = (wf_stands){{*place}, {0}, 1};
    to->roads.count = 0;
    to->at = place->at;
    to->shortfall = to->height = PINPOINT * kept.distance;
    to->distance = judge->rules.untimed ? kept.distance : to->shortfall;
    if (status == WF_OK)
        status = wf_find_course(judge, wf_licence_of(judge), most, &course);
    if (status == WF_TOO_LARGE && !judge->rules.untimed) /* a search that gives up has ruled nothing out */
        status = wf_guess_better_course(judge, wf_licence_of(judge), &course);
    judge->starved |= status == WF_NO_MEMORY;
    *to = kept;
    return course;
}

/* The trail pays only for the samples' own movement. The rest of a walk must be paid for too, or a chain of alibis
 * could creep round any wall for nothing. */
static double bank_after(wf_judge *judge, const wf_course *course, double interval)
{
    wf_tracker next;
    if (course->seconds == INFINITY || wf_pay_for_course(judge, course, interval, &next) > 0)
        return -INFINITY;
    if (course->linked || judge->rules.untimed)
        return next.bank;
    const double left = judge->last.bank + interval - course->seconds + wf_gap(judge->last.at, next.at) * course->pace;
    return left < -judge->to.distance * course->pace ? -INFINITY : fmin(next.bank, left);
}

/* The most that can be left on reaching the place from anywhere that the last sample may have been, or -INFINITY. */
static double bank_at_place(wf_judge *judge, const wf_spot *place, double interval)
{
    const wf_tracker kept = judge->last;
    double bank = -INFINITY;
    for (uint32_t i = 0; i <= judge->alibis.count && bank < judge->rules.seconds; i++) {
        if (i > 0)
            wf_assume_alibi(judge, &judge->alibis.items[i - 1]);
        const wf_course course = course_to_place(judge, place, wf_longest_course(judge, interval));
        bank = fmax(bank, bank_after(judge, &course, interval));
    }
    judge->last = kept;
    return bank;
}

static bool is_place_apart(wf_judge *judge, const wf_spot *taken, const wf_alibis *found, const wf_spot *place)
{
    for (uint32_t i = 0; i <= found->count; i++) {
        const wf_spot *known = i ? &found->items[i - 1].spot : taken;
        if (known->area == place->area && wf_is_in_plain_sight(judge, judge->to.zone, known, place))
            return false;
    }
    return true;
}

/* Whoever came by road may be on either side of a wall, as the road may, but no road leads past a door. */
static bool is_as_likely(wf_judge *judge, const wf_tracker *next, const wf_spot *place)
{
    return next->adrift || (next->by_road && wf_road_is_open(judge, next->zone, next->spot.at, place->at));
}

void wf_renew_alibis(wf_judge *judge, double interval, const wf_tracker *next)
{
    wf_sighting *to = &judge->to;
    if (!to->has_places || !next->grounded || !judge->world->zones[to->zone].ground->kind->tread) {
        judge->alibis.count = 0;
        return;
    }
    if (judge->has_doors && (judge->alibis.count > 0 || judge->via || next->adrift || next->by_road))
        wf_find_places(judge, NULL, to); /* some may be in a shut region */
    wf_alibis found = {.count = 0};
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    for (uint32_t i = 0; i < to->stands.count && found.count < WF_MOST_ALIBIS; i++) {
        const wf_spot place = to->stands.spots[i];
        if ((place.piece == next->spot.piece && wf_same_point(place.at, next->spot.at)) ||
            !is_place_apart(judge, &next->spot, &found, &place))
            continue;
        const double bank = is_as_likely(judge, next, &place) ? next->bank : bank_at_place(judge, &place, interval);
        if (bank > -INFINITY)
            found.items[found.count++] = (wf_alibi){place, bank};
    }
    judge->alibis = found;
}

wf_point wf_last_sighted(const wf_judge *judge)
{
    const wf_tracker *last = &judge->last;
    return raised(last->at, last->lift, judge->world->zones[last->zone].ground->up);
}

wf_point wf_likeliest_place(const wf_judge *judge)
{
    const wf_point sighted = wf_last_sighted(judge);
    wf_point best = judge->last.spot.at;
    for (uint32_t i = 0; i < judge->alibis.count; i++)
        if (wf_gap(judge->alibis.items[i].spot.at, sighted) < wf_gap(best, sighted))
            best = judge->alibis.items[i].spot.at;
    return best;
}
