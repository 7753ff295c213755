/* Where a sample has places that a wall or a storey keeps apart, and either may have been reached. */
#include "hierarchy/plan/track/bank.h"

static const double LEAST_LIFT = 0.125; /* of the height tolerance: less is only rounding */

void wf_prefer_nearer_link(wf_judge *judge, double interval, wf_course *best)
{
    wf_sighting *to = &judge->to;
    double nearest = INFINITY;
    for (uint32_t i = 0; i < to->stands.count; i++)
        nearest = fmin(nearest, wf_offset_from(judge, to, to->stands.spots[i].at));
    const double near = nearest + WF_GRAZE * to->distance;
    if (best->seconds == INFINITY || !(wf_offset_from(judge, to, best->end.at) > near))
        return;
    const wf_stands all = to->stands;
    const size_t roads = to->roads.count;
    to->roads.count = best->grounded ? roads : 0; /* a door keeps that road from every place */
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
    to->roads.count = roads;
    to->shortfall = to->distance;
}

void wf_prefer_nearer_walk(wf_judge *judge, double interval, wf_course *best)
{
    const wf_sighting *to = &judge->to;
    if (best->seconds == INFINITY || !best->grounded || best->linked || best->by_road || judge->rules.untimed ||
        to->stands.count == 0 || to->stands.offsets[0] > WF_GRAZE * to->distance ||
        wf_offset_from(judge, to, best->end.at) <= to->distance / 2)
        return;
    const double most = interval + to->distance * best->pace;
    wf_course other;
    wf_tracker next;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    if (wf_walk_between(judge, to->zone, &judge->last.spot, &to->stands.spots[0], most, &other) != WF_OK ||
        other.seconds > most || wf_pay_for_course(judge, &other, interval, &next) > 0)
        return;
    *best = other;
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
