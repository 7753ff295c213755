/* The least time from one sample to the next by walks, roads and links: Dijkstra's search over the ports within reach.
 * A walk waits at the crow's flight, and is measured only if it comes to the top of the heap. */
#include "hierarchy/plan/track/bank.h"
#include "hierarchy/plan/track/leads.h"

/* A way that has kept its credit is not beaten by a quicker one that has lost it. */
static uint32_t slot_of_lead(const wf_lead *own)
{
    return 2 * own->node + (own->credit > 0);
}

static bool is_settled(const wf_judge *judge, const wf_lead *own)
{
    return own->node != WF_SAMPLE_NODE && wf_frontier_reached(&judge->settled, slot_of_lead(own));
}

/* Waiting pays only for a link that begins where it was done. */
static bool keeps_credit(const wf_judge *judge, const wf_lead *own)
{
    const uint32_t zone = own->node == WF_SAMPLE_NODE ? WF_NONE : judge->world->network.node_zones[own->node];
    if (zone == WF_NONE)
        return true;
    const wf_point port = judge->world->zones[zone].chart->ports[own->node - judge->world->zones[zone].first_node].at;
    return !own->course.linked && wf_gap(port, judge->last.spot.at) <= 2 * judge->from.distance;
}

static bool ends_as_asked(const wf_quest *q, const wf_lead *own)
{
    if (q->ending == WF_ENDS_FROM_SHUT_REGION)
        return own->course.has_landing && wf_is_in_shut_region(q->judge, q->judge->to.zone, own->course.landing);
    return q->ending == WF_ENDS_ANYHOW || !(own->must_walk || own->has_walked);
}

void wf_offer_lead(const wf_quest *q, const wf_lead *given, double estimate)
{
    wf_judge *judge = q->judge;
    wf_lead own = *given;
    own.credit = keeps_credit(judge, given) ? own.credit : 0;
    const double seconds = own.course.seconds + estimate;
    if (!(seconds <= q->most) || is_settled(judge, &own) || (own.node == WF_SAMPLE_NODE && !ends_as_asked(q, &own)))
        return;
    /* Of equals, the one with most credit left goes first. */
    const wf_open entry = {{wf_cost_of_seconds(seconds), wf_cost_of_seconds(own.course.credited)},
                           (uint32_t)judge->leads.count};
    judge->tread.work += 2;
    judge->starved |= !wf_array_push(&judge->leads, own) || !wf_heap_push(&judge->heap, entry);
}

static wf_lead after_link(const wf_lead *from, double cost)
{
    wf_lead next = *from;
    const double paid = fmin(cost, from->credit);
    next.course.seconds += cost - paid;
    next.course.credited += paid;
    next.course.linked = true;
    next.course.has_landing = false;
    next.credit -= paid;
    next.has_walked = false;
    return next;
}

static bool is_hop(const wf_way *way)
{
    return wf_what_type(way->what) >= WF_WAY_ROAD;
}

static void offer_hops(const wf_quest *q, const wf_lead *from)
{
    wf_judge *judge = q->judge;
    const wf_world *world = judge->world;
    const uint32_t *first = &world->network.first[WF_FORWARD][from->node];
    for (uint32_t i = first[0]; i < first[1]; i++) {
        const wf_way *way = &world->network.ways[WF_FORWARD][i];
        const uint32_t number = wf_what_number(way->what);
        wf_lead next = *from;
        if (wf_what_type(way->what) == WF_WAY_ROAD && !judge->rules.untimed)
            wf_offer_whole_road(q, from, way);
        if (wf_what_type(way->what) == WF_WAY_LINK && wf_may_take_link(judge, q->licence, way->what)) {
            next = after_link(from, world->blueprint.links.items[number].cost);
        } else if (wf_what_type(way->what) != WF_WAY_CAST || q->licence == WF_NO_LINKS) {
            continue;
        }
        next.node = way->other;
        wf_offer_lead(q, &next, 0);
    }
}

static void offer_casts(const wf_quest *q, const wf_lead *from)
{
    const wf_world *world = q->judge->world;
    wf_location here = {from->zone, from->course.end};
    here.spot.at = wf_point_held(world->zones[from->zone].ground, here.spot.at); /* `not_in` bars whole cells */
    wf_lead next = *from;
    for (uint32_t i = 0; i < world->junctions.count && q->licence != WF_NO_LINKS; i++) {
        const wf_junction *junction = &world->junctions.items[i];
        next.node = world->network.first_junction + i;
        if (!junction->is_hub && (q->licence == WF_ALL_LINKS || wf_can_cast(world, junction, &here)))
            wf_offer_lead(q, &next, 0);
    }
}

static bool leads_on(const wf_network *network, uint32_t node)
{
    for (uint32_t i = network->first[WF_FORWARD][node]; i < network->first[WF_FORWARD][node + 1]; i++)
        if (is_hop(&network->ways[WF_FORWARD][i]))
            return true;
    return false;
}

/* A proposed path leaves out no walk, so there a link must begin and end at its points. */
static void offer_walks(const wf_quest *q, const wf_lead *from)
{
    wf_judge *judge = q->judge;
    const wf_zone *zone = &judge->world->zones[from->zone];
    const wf_spot *start = &from->course.end;
    const bool has_moved = from->course.linked || from->course.by_road, untimed = judge->rules.untimed;
    const double pace = wf_pace_near(judge, from->zone, start, INFINITY);
    wf_lead next = *from;
    if (from->course.linked && !from->course.by_road) {
        next.course.landing = start->at;
        next.course.has_landing = from->zone == judge->to.zone;
    }
    next.must_walk = true;
    next.node = WF_SAMPLE_NODE;
    if (has_moved && from->zone == judge->to.zone &&
        (!untimed || wf_offset_from(judge, &judge->to, start->at) <= judge->to.distance))
        wf_offer_lead(q, &next,
                      fmax(wf_track_span(zone->ground, start->at, judge->to.at) - judge->to.distance -
                               (zone->ground->grain > 0 ? 0 : judge->to.height),
                           0) *
                          pace);
    const uint32_t end = untimed && has_moved ? 0 : wf_chart_first_port(zone->chart, start->area + 1);
    for (uint32_t port = wf_chart_first_port(zone->chart, start->area); port < end; port++) {
        const double span = wf_track_span(zone->ground, start->at, zone->chart->ports[port].at);
        judge->tread.work += port % 8 == 0;
        next.node = zone->first_node + port;
        if (next.course.seconds + span * pace <= q->most && !(untimed && span > judge->from.distance) &&
            leads_on(&judge->world->network, next.node))
            wf_offer_lead(q, &next, span * pace);
    }
}

static void offer_own_casts(const wf_quest *q, const wf_lead *start)
{
    wf_judge *judge = q->judge;
    for (size_t i = 0; i < judge->profile.cast_count; i++) {
        const wf_own_cast *cast = &judge->profile.casts[i];
        if (!wf_may_make_cast(judge, q->licence, cast))
            continue;
        wf_lead next = after_link(start, cast->cost);
        next.credit = 0;
        next.zone = cast->to.zone;
        next.course.end = cast->to.spot;
        offer_walks(q, &next);
        if (!judge->rules.untimed) /* it may have led out of another cast's `not_in` */
            offer_casts(q, &next);
        const wf_zone *zone = &judge->world->zones[next.zone];
        const uint32_t port = wf_chart_find_port(zone->chart, &cast->to.spot);
        next.node = zone->first_node + port;
        if (port != WF_NONE)
            wf_offer_lead(q, &next, 0);
    }
}

static wf_status measure_lead(const wf_quest *q, wf_lead *own)
{
    wf_judge *judge = q->judge;
    const wf_zone *zone = &judge->world->zones[own->zone];
    const double most = q->most - own->course.seconds;
    wf_course walk;
    WF_TRY(own->node == WF_SAMPLE_NODE
               ? wf_walk_to_sample(judge, &own->course.end, &judge->to, most, &walk)
               : wf_walk_between(judge, own->zone, &own->course.end, &zone->chart->ports[own->node - zone->first_node],
                                 most, &walk));
    own->course.seconds += walk.seconds;
    own->course.walked += walk.seconds;
    own->course.pace = fmin(own->course.pace, walk.pace);
    own->course.end = walk.end;
    own->course.grounded = own->has_walked = true;
    own->must_walk = false;
    wf_offer_lead(q, own, 0);
    return WF_OK;
}

static void expand_lead(const wf_quest *q, wf_lead *own)
{
    wf_judge *judge = q->judge;
    wf_frontier_open(&judge->settled, slot_of_lead(own), (wf_key){0, 0}, WF_NONE, WF_NONE);
    own->zone = judge->world->network.node_zones[own->node];
    if (own->zone == WF_NONE) {
        offer_hops(q, own);
        return;
    }
    const wf_zone *zone = &judge->world->zones[own->zone];
    own->course.end = zone->chart->ports[own->node - zone->first_node];
    if (!(judge->rules.untimed && own->course.linked)) {
        offer_hops(q, own);
        offer_casts(q, own);
    }
    wf_offer_last_roads(q, own);
    if (!own->has_walked)
        offer_walks(q, own);
}

static wf_status pursue_quest(const wf_quest q, wf_course *best)
{
    wf_judge *judge = q.judge;
    const wf_tracker *last = &judge->last;
    const wf_lead start = {.course = {.pace = INFINITY, .end = last->spot},
                           .zone = last->zone,
                           .credit = last->waited[0] + last->waited[1]};
    judge->leads.count = judge->heap.count = 0;
    wf_frontier_clear(&judge->settled);
    if (last->grounded)
        offer_walks(&q, &start);
    wf_offer_first_roads(&q, &start);
    offer_casts(&q, &start);
    offer_own_casts(&q, &start);
    while (judge->heap.count > 0 && !judge->starved) {
        wf_lead own = judge->leads.items[wf_heap_pop(&judge->heap).node];
        if (judge->tread.work > judge->tread.most_work)
            return WF_TOO_LARGE;
        WF_TRY(wf_note_work(&judge->planner->lookout, WF_WORK_OF_A_NODE));
        if (is_settled(judge, &own))
            continue;
        if (own.must_walk) {
            WF_TRY(measure_lead(&q, &own));
        } else if (own.node != WF_SAMPLE_NODE) {
            expand_lead(&q, &own);
        } else {
            *best = own.course;
            break;
        }
    }
    return WF_OK;
}

wf_status wf_find_course(wf_judge *judge, wf_licence licence, double most, wf_course *best)
{
    return pursue_quest((wf_quest){judge, licence, fmin(fmin(most, best->seconds), DBL_MAX), WF_ENDS_ANYHOW}, best);
}

bool wf_find_course_ending(wf_judge *judge, wf_ending ending, double interval, wf_course *course)
{
    wf_tracker next;
    *course = WF_NO_COURSE;
    judge->tread.most_work = judge->tread.work + WF_WORK_A_STEP;
    return pursue_quest((wf_quest){judge, wf_licence_of(judge), wf_longest_course(judge, interval), ending}, course) ==
               WF_OK &&
           course->seconds < INFINITY && wf_pay_for_course(judge, course, interval, &next) <= 0;
}
