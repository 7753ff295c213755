/* The stages of wf_solve: join the ends to the network, find a way across it, and make the trip. For this folder alone.
 */
#ifndef WF_PLAN_STAGES_H
#define WF_PLAN_STAGES_H

#include "hierarchy/plan/planner.h"

/* Whether the zone's chart gives costs that no walk of this question can beat. */
static inline bool wf_has_bounds(const wf_planner *planner, const wf_zone *zone)
{
    return zone->chart->index && !(planner->question.exact && zone->ground->kind->approximate);
}

/* Whether its walks are taken on trust too. If not, they are measured one by one. */
static inline bool wf_is_charted(const wf_planner *planner, const wf_zone *zone)
{
    return wf_has_bounds(planner, zone) && wf_chart_fits(&planner->profile, zone) &&
           !wf_bitset_has(planner->is_barred, (size_t)(zone - planner->world->zones));
}

/* Fills in the rest of an end from its halt. Where its zone has no bounds, it reaches no gate. */
void wf_join_end(wf_planner *planner, wf_side side);
/* Both ends, and the planner's `walk_cost` and `walk_top`. */
void wf_join_ends(wf_planner *planner);
/* Climbs from both ends of a walk by the chart's ancestry. False if it has none, or cannot answer. */
bool wf_climb_by_ancestry(wf_planner *planner, const wf_chart *chart, const wf_spot *from, const wf_spot *to,
                          wf_climb *forward, wf_climb *backward);
/* Where a trip from this halt can make one of the junction's casts, or with NULL an own cast, without moving. */
bool wf_casting_spot(const wf_world *world, const wf_halt *halt, const wf_junction *junction, wf_location *location);

/* These set the planner's steps, or fail with WF_NO_ROUTE. The first two find the cheapest way at the network's own
 * costs, whatever its price. The index leaves `answered` false where costs are too great for it, or its way has
 * been blocked or closed. */
wf_status wf_cross_by_index(wf_planner *planner, bool *answered);
wf_status wf_cross_from_both_ends(wf_planner *planner);
wf_status wf_cross_by_labels(wf_planner *planner, wf_limits limits);
/* Makes a walk of the way that the search by labels found, if that search knows its course. */
wf_status wf_recall_walk(wf_planner *planner, const wf_zone *zone, wf_walk *walk, bool *recalled);
/* Once the legs have been made, or none will be. */
void wf_forget_labels(wf_planner *planner);
void wf_labels_destroy(struct wf_labels *labels);
/* Of the ways between two neighbours in the network; WF_NONE if the traveller can take none. */
wf_what wf_cheapest_way(const wf_profile *profile, uint32_t from, uint32_t to);
/* The same, but WF_NONE if blocks and closed links leave none at the cost that the index has for it. */
wf_what wf_indexed_way(const wf_profile *profile, uint32_t from, uint32_t to);

/* Adds the legs of the planner's steps. If a walk that was taken on trust meets a barrier, its zone is no longer
 * charted, `barred` is set, and the legs are of no use. */
wf_status wf_add_legs(wf_planner *planner, wf_trip_store *trip, bool *barred);
/* The leg of one of the traveller's own casts. */
wf_status wf_add_own_cast(const wf_planner *planner, const wf_own_cast *cast, const wf_location *from,
                          wf_trip_store *trip);

/* Sets the walk's `walker`: the traveller's radius and weights, and what bars the way between its ends. */
wf_status wf_find_walker(wf_planner *planner, const wf_zone *zone, wf_walk *walk);
/* The same in two parts: without the standing blocks, which may be thousands and which only a search needs listed; and
 * then with them. */
wf_status wf_find_hopeful_walker(wf_planner *planner, const wf_zone *zone, wf_walk *walk);
wf_status wf_add_standing(wf_planner *planner, const wf_zone *zone, wf_walk *walk);
/* These need the walker. The first makes the walk through the planner's `nodes`, the second finds those nodes first.
 * Both say whether the walker can take it, and give at least its turns. */
wf_status wf_refine_walk(wf_planner *planner, const wf_zone *zone, wf_walk *walk, bool *passable);
wf_status wf_walk_by_index(wf_planner *planner, const wf_zone *zone, wf_walk *walk, bool *passable);
wf_status wf_walk_by_search(wf_planner *planner, const wf_zone *zone, wf_walk *walk);

static inline double wf_walk_seconds(const wf_planner *planner, const wf_zone *zone, double effort)
{
    return effort / (zone->def->speed * wf_profile_speed(&planner->profile, (uint32_t)(zone - planner->world->zones)));
}

/* No walk between the two costs the traveller less. */
static inline wf_cost wf_crow_flight(const wf_planner *planner, const wf_zone *zone, const wf_spot *from,
                                     const wf_spot *to)
{
    const wf_ground *charted = zone->chart->ground;
    const double effort = charted->kind->least_effort(charted, from, to) * wf_chart_discount(&planner->profile, zone);
    return wf_cost_of_seconds(wf_walk_seconds(planner, zone, effort));
}

static inline int64_t wf_way_price(const wf_world *world, wf_what what)
{
    return wf_what_type(what) == WF_WAY_LINK ? world->blueprint.links.items[wf_what_number(what)].price : 0;
}

#endif
