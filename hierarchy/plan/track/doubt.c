/* Where a sample has places that a wall or a storey keeps apart, and either may have been reached. */
#include "hierarchy/plan/track/bank.h"

static const double LEAST_LIFT = 0.125; /* of the height tolerance: less is only rounding */
static const double PINPOINT = 1e-3;    /* of the distance tolerance */

bool wf_has_place_apart(wf_judge *judge, const wf_spot *spot)
{
    const wf_sighting *to = &judge->to;
    if (!judge->world->zones[to->zone].ground->kind->tread)
        return to->stands.count > 1;
    for (uint32_t i = 0; i < to->stands.count; i++)
        if (wf_straight_to_spot(judge, to->zone, spot, &to->stands.spots[i]).seconds == INFINITY)
            return true;
    return false;
}

void wf_prefer_nearer_link(wf_judge *judge, double interval, wf_course *best)
{
    wf_sighting *to = &judge->to;
    double nearest = INFINITY;
    for (uint32_t i = 0; i < to->stands.count; i++)
        nearest = fmin(nearest, wf_offset_from(judge, to, to->stands.spots[i].at));
    const double near = nearest + WF_GRAZE * to->distance;
    if (best->seconds == INFINITY || !best->grounded || !(wf_offset_from(judge, to, best->end.at) > near))
        return;
    const wf_stands all = to->stands;
    to->stands.count = 0;
    for (uint32_t i = 0; i < all.count; i++)
        if (wf_offset_from(judge, to, all.spots[i].at) <= near)
            wf_stands_offer(&to->stands, all.spots[i], all.offsets[i]);
    to->shortfall = near;
    wf_course other = WF_NO_COURSE;
    wf_tracker next;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    if (wf_find_course(judge, wf_licence_of(judge), wf_longest_course(judge, interval), &other) == WF_OK &&
        other.linked && wf_pay_for_course(judge, &other, interval, &next) <= 0) {
        other.seconds = fmin(other.seconds, best->seconds); /* it may have been the quicker way after all */
        other.walked = fmin(other.walked, other.seconds);
        *best = other;
    }
    to->stands = all;
    to->shortfall = to->distance;
}

bool wf_prefer_nearer_walk(wf_judge *judge, double interval, wf_course *best)
{
    const wf_sighting *to = &judge->to;
    if (best->seconds == INFINITY || !best->grounded || best->linked || best->by_road || judge->rules.untimed ||
        to->stands.count == 0 || to->stands.offsets[0] > WF_GRAZE * to->distance ||
        wf_offset_from(judge, to, best->end.at) <= to->distance / 2)
        return false;
    const double most = interval + to->distance * best->pace;
    wf_course other;
    wf_tracker next;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    if (wf_walk_between(judge, to->zone, &judge->last.spot, &to->stands.spots[0], most, &other) != WF_OK ||
        other.seconds > most || wf_pay_for_course(judge, &other, interval, &next) > 0)
        return false;
    *best = other;
    return true;
}

static bool has_storeys(const wf_judge *judge)
{
    return judge->world->zones[judge->to.zone].ground->grain == 0;
}

bool wf_may_have_changed_storey(const wf_judge *judge, const wf_tracker *next)
{
    return has_storeys(judge) && fabs(next->lift) > LEAST_LIFT * judge->to.height &&
           fabs(next->lift - judge->last.lift) > LEAST_LIFT * judge->to.height &&
           (judge->via || !judge->rules.declared_links) &&
           (judge->world->zones[judge->to.zone].chart->port_count > 0 || judge->profile.cast_count > 0);
}

/* To one place of the sample and no other: by a link, or round the end of a wall at no more cost than rounding. */
static bool may_have_reached(wf_judge *judge, const wf_spot *place, double interval, const wf_course *taken)
{
    const wf_sighting kept = judge->to;
    const wf_tracker *last = &judge->last;
    const double most = wf_longest_course(judge, interval), round = taken->seconds + kept.distance * taken->pace;
    wf_course other = WF_NO_COURSE;
    wf_tracker next;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    if (last->grounded && last->zone == kept.zone && wf_is_on_floor(&kept.stands) &&
        wf_walk_between(judge, kept.zone, &last->spot, place, round, &other) == WF_OK && other.seconds <= round)
        return true;
    wf_sighting *to = &judge->to;
    to->stands = (wf_stands){{*place}, {0}, 1};
    to->roads.count = 0;
    to->at = place->at;
    to->distance = to->shortfall = to->height = PINPOINT * kept.distance;
    other = WF_NO_COURSE;
    const bool found = wf_find_course(judge, wf_licence_of(judge), most, &other) == WF_OK && other.linked;
    *to = kept;
    return found && wf_pay_for_course(judge, &other, interval, &next) <= 0;
}

/* A link may be the quickest way to one side of a wall, while a walk to the other was in time as well. */
static bool may_have_walked_instead(wf_judge *judge, const wf_spot *place, double interval, const wf_course *taken)
{
    const wf_tracker *last = &judge->last;
    wf_course walk;
    wf_tracker next;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    return taken->linked && last->grounded && last->zone == judge->to.zone &&
           wf_walk_between(judge, last->zone, &last->spot, place, wf_longest_course(judge, interval), &walk) == WF_OK &&
           walk.seconds < INFINITY && wf_pay_for_course(judge, &walk, interval, &next) <= 0;
}

bool wf_may_be_elsewhere(wf_judge *judge, double interval, const wf_course *taken, const wf_tracker *next)
{
    const wf_sighting *to = &judge->to;
    if (!taken->grounded || !judge->world->zones[to->zone].ground->kind->tread || judge->rules.untimed)
        return false;
    /* Doubt opens every place of the sample, so only one that fits it closely may raise any. */
    const double graze = WF_GRAZE * to->distance, own = wf_offset_from(judge, to, taken->end.at);
    const double near = wf_may_have_changed_storey(judge, next) ? graze : fmin(graze, own / 2);
    for (uint32_t i = 0; i < to->stands.count; i++) {
        const wf_spot place = to->stands.spots[i];
        const double offset = wf_offset_from(judge, to, place.at);
        if (offset >= (taken->linked ? graze : near) ||
            wf_straight_to_spot(judge, to->zone, &taken->end, &place).seconds < INFINITY)
            continue;
        if (may_have_walked_instead(judge, &place, interval, taken) ||
            (offset < near && may_have_reached(judge, &place, interval, taken)))
            return true;
    }
    return false;
}
