#include "hierarchy/plan/restyle.h"

#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/stages.h"

enum { STEPS_AT_ONCE = 256 };

typedef struct restyling {
    wf_planner *planner;
    wf_style style;
    wf_hunt hunt;
    wf_trip_store made;
    double leeway; /* the seconds by which the trip may yet grow dearer */
} restyling;

static void release(void *memory)
{
    restyling *work = memory;
    wf_ground_scratch_free(&work->hunt.scratch);
    wf_store_free(&work->made);
    free(work);
}

static restyling *begin(wf_planner *planner, wf_style style, double leeway)
{
    wf_ground_scratch *own = &planner->extras[WF_EXTRA_RESTYLE];
    if (!own->memory)
        *own = (wf_ground_scratch){calloc(1, sizeof(restyling)), release};
    restyling *work = own->memory;
    if (!work)
        return NULL;
    work->planner = planner;
    work->style = style;
    work->leeway = leeway;
    wf_store_clear(&work->made);
    return work;
}

/* Whether there is nothing to do from here but walk. */
static bool is_shut_in(const wf_planner *planner, const wf_location *start)
{
    const wf_world *world = planner->world;
    const wf_chart *chart = world->zones[start->zone].chart;
    for (size_t i = 0; i < world->junctions.count; i++)
        if (!world->junctions.items[i].is_hub)
            return false;
    return planner->profile.cast_count == 0 &&
           wf_chart_first_port(chart, start->spot.area) == wf_chart_first_port(chart, start->spot.area + 1);
}

bool wf_plans_optimally(const wf_planner *planner, const wf_location *start)
{
    return !planner->world->approximate || planner->question.exact ||
           (!planner->world->zones[start->zone].ground->kind->approximate && is_shut_in(planner, start));
}

wf_status wf_resume_hunt(const wf_ground *ground, wf_hunt *hunt, uint64_t steps)
{
    wf_status status;
    do {
        const uint64_t some = steps > STEPS_AT_ONCE ? STEPS_AT_ONCE : steps;
        status = ground->kind->hunt->resume(ground, hunt, some);
        steps -= some;
        if (hunt->searched && hunt->searched->count > WF_MAX_SEARCHED)
            hunt->searched->count = WF_MAX_SEARCHED;
        if (status == WF_OK)
            status = wf_note_growth(hunt->walk.walker.lookout, some * WF_WORK_OF_A_NODE, hunt->memory);
    } while (status == WF_OK && !hunt->finished && steps > 0);
    return status;
}

static wf_status hunt_for(restyling *work, const wf_zone *zone, wf_walk *walk)
{
    wf_hunt *hunt = &work->hunt;
    hunt->algorithm = work->style.algorithm;
    hunt->walk = *walk;
    hunt->searched = work->style.show_search ? &work->made.searched : NULL;
    hunt->expanded = 0;
    wf_status status = zone->ground->kind->hunt->begin(zone->ground, hunt);
    if (status == WF_OK && !hunt->finished)
        status = wf_resume_hunt(zone->ground, hunt, UINT64_MAX);
    if (status == WF_BAD_REQUEST) {
        work->planner->refusing_zone = zone;
        work->planner->refusal = hunt->walk.refusal;
    }
    work->made.trip.expanded += hunt->expanded;
    *walk = hunt->walk;
    return status;
}

static wf_status smooth(restyling *work, const wf_zone *zone, size_t first, wf_walk *walk)
{
    const wf_ground_kind *kind = zone->ground->kind;
    if (!work->style.smooth || !kind->smooth)
        return WF_OK;
    work->made.trip.optimal = false; /* there may be a shorter line round the other side of something */
    return kind->smooth(zone->ground, &work->planner->scratch[kind->id], first, walk);
}

static wf_status add_walk(restyling *work, const wf_zone *zone, size_t first, size_t first_searched,
                          const wf_walk *walk)
{
    return wf_store_add_walk(&work->made, wf_zone_position(zone, walk->from.at), walk, first,
                             wf_walk_seconds(work->planner, zone, walk->effort),
                             work->made.searched.count - first_searched);
}

static wf_status copy_points(wf_points *to, const wf_leg *leg)
{
    if (!wf_array_reserve(to, to->count + leg->point_count))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < leg->point_count; i++)
        to->items[to->count++] = leg->points[i];
    return WF_OK;
}

static wf_status remake_walk(restyling *work, const wf_zone *zone, const wf_leg *leg)
{
    const wf_ground *ground = zone->ground;
    wf_points *points = &work->made.points;
    const size_t first = points->count, first_searched = work->made.searched.count;
    wf_walk planned = {.shape = work->planner->question.shape,
                       .points = points,
                       .length = leg->length,
                       .effort = leg->cost / wf_walk_seconds(work->planner, zone, 1)};
    if (!ground->kind->locate(ground, leg->from.at, ground->grain, &planned.from) ||
        !ground->kind->locate(ground, leg->to.at, ground->grain, &planned.to))
        return WF_INTERNAL;
    WF_TRY(wf_find_walker(work->planner, zone, &planned));
    if (work->style.algorithm > WF_ALGORITHM_EXACT && ground->kind->hunt) {
        wf_walk hunted = planned;
        const wf_status status = hunt_for(work, zone, &hunted);
        WF_TRY(status == WF_NO_ROUTE ? WF_INTERNAL : status);
        WF_TRY(smooth(work, zone, first, &hunted));
        const double excess = wf_walk_seconds(work->planner, zone, hunted.effort) - leg->cost;
        if (excess <= fmax(work->leeway, 0)) {
            work->leeway -= excess;
            work->made.trip.optimal &= work->hunt.optimal;
            return add_walk(work, zone, first, first_searched, &hunted);
        }
        points->count = first;
    }
    WF_TRY(copy_points(points, leg));
    WF_TRY(smooth(work, zone, first, &planned));
    work->leeway += leg->cost - wf_walk_seconds(work->planner, zone, planned.effort);
    return add_walk(work, zone, first, first_searched, &planned);
}

static wf_status remake_leg(restyling *work, const wf_leg *leg)
{
    const wf_world *world = work->planner->world;
    if (leg->type == WF_LEG_WALK && !leg->on_road) {
        const wf_zone *zone = &world->zones[wf_names_find(&world->zone_names, leg->from.name)];
        if (zone->ground->kind->hunt || zone->ground->kind->smooth)
            return remake_walk(work, zone, leg);
    }
    WF_TRY(copy_points(&work->made.points, leg));
    return wf_store_add(&work->made, leg, 0);
}

static double with_rounding(double max_cost)
{
    return max_cost + 1e-9 * (1 + max_cost);
}

wf_status wf_restyle(wf_planner *planner, wf_style style, double max_cost, wf_trip_store *trip)
{
    if (style.algorithm <= WF_ALGORITHM_EXACT && !style.smooth)
        return WF_OK;
    const wf_trip planned = *wf_store_seal(trip, 0);
    restyling *work = begin(planner, style, with_rounding(max_cost) - planned.cost);
    if (!work)
        return WF_NO_MEMORY;
    wf_trip_store *made = &work->made;
    made->trip = planned;
    made->trip.cost = 0;
    made->trip.price = 0;
    made->alternatives = trip->alternatives;
    for (size_t i = 0; i < trip->legs.count; i++)
        WF_TRY(remake_leg(work, &trip->legs.items[i]));
    made->trip.time = made->trip.cost - (planned.cost - planned.time);
    wf_store_swap(trip, made);
    return trip->trip.cost <= with_rounding(max_cost) ? WF_OK : WF_NO_ROUTE;
}

wf_status wf_walk_unplanned(wf_planner *planner, wf_style style, const wf_location *from, const wf_location *to,
                            double max_cost, wf_trip_store *trip)
{
    const wf_zone *zone = &planner->world->zones[from->zone];
    trip->trip.expanded = 0;
    if (from->zone != to->zone || from->spot.area != to->spot.area || !zone->ground->kind->hunt ||
        wf_compare_spots(&from->spot, &to->spot) == 0)
        return WF_NO_ROUTE;
    restyling *work = begin(planner, style, 0);
    if (!work)
        return WF_NO_MEMORY;
    wf_walk walk = {.from = from->spot, .to = to->spot, .shape = planner->question.shape, .points = &work->made.points};
    WF_TRY(wf_find_walker(planner, zone, &walk));
    const wf_status status = hunt_for(work, zone, &walk);
    trip->trip.expanded = work->hunt.expanded;
    WF_TRY(status);
    work->made.trip.optimal = work->hunt.optimal && is_shut_in(planner, from);
    WF_TRY(smooth(work, zone, 0, &walk));
    WF_TRY(add_walk(work, zone, 0, 0, &walk));
    wf_store_swap(trip, &work->made);
    return trip->trip.cost <= with_rounding(max_cost) ? WF_OK : WF_NO_ROUTE;
}
