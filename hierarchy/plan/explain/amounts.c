/* How far a remedy's limits fall short. Each is settled in turn and then held, so that all the figures work together.
 */
#include <inttypes.h>
#include <math.h>

#include "hierarchy/plan/explain/inquiry.h"

enum { RADIUS_TRIALS = 10 };

static bool lifts(const wf_remedy *remedy, wf_hurdle_type type)
{
    return wf_is_among(remedy->supposition.gone, wf_hurdle_is(type, 0));
}

/* Halves the gap on every other turn. In between it asks for a coin less, since the last trip is often the one. */
static wf_status settle_budget(wf_inquiry *inquiry, int64_t enough)
{
    int64_t too_little = inquiry->traveller.budget;
    for (bool halve = false; too_little + 1 < enough; halve = !halve) {
        wf_outcome outcome;
        inquiry->limits.budget = halve ? too_little + (enough - too_little) / 2 : enough - 1;
        WF_TRY(wf_try_trip(inquiry, &outcome));
        if (outcome.found)
            enough = outcome.price;
        else
            too_little = inquiry->limits.budget;
    }
    inquiry->limits.budget = enough;
    return WF_OK;
}

/* In steps that are short to write. */
static wf_status settle_radius(wf_inquiry *inquiry)
{
    const double radius = inquiry->traveller.radius, steps_a_unit = pow(10, 2 - floor(log10(radius)));
    double fits = 0, too_large = ceil(radius * steps_a_unit);
    for (int trial = 0; trial < RADIUS_TRIALS && fits + 1 < too_large; trial++) {
        const double middle = floor((fits + too_large) / 2);
        wf_outcome outcome;
        inquiry->planner->profile.radius = middle / steps_a_unit;
        WF_TRY(wf_try_trip(inquiry, &outcome));
        *(outcome.found ? &fits : &too_large) = middle;
    }
    inquiry->planner->profile.radius = fits / steps_a_unit;
    return WF_OK;
}

static void say_trip(wf_inquiry *inquiry, const char *which)
{
    wf_say(inquiry, "the %s way", which);
    if (inquiry->link != WF_NONE)
        wf_say(inquiry, " through %s", wf_link_name(inquiry, inquiry->link));
}

static wf_status give_terrains(wf_inquiry *inquiry, const wf_remedy *remedy)
{
    const wf_blueprint *blueprint = &inquiry->world->blueprint;
    for (size_t i = 0; i < blueprint->terrains.count; i++) {
        const wf_terrain_def *def = &blueprint->terrains.items[i];
        if (!wf_is_among(remedy->supposition.gone, wf_hurdle_is(WF_HURDLE_TERRAIN, (size_t)def->id)))
            continue;
        wf_say(inquiry, "terrain %s is in the way, and the traveller cannot walk on it", def->name);
        WF_TRY(wf_give_reason(inquiry, (wf_reason){.cause = "terrain", .kind = def->name}));
    }
    return WF_OK;
}

static wf_status give_limits(wf_inquiry *inquiry, const wf_remedy *remedy, wf_outcome trip)
{
    const int64_t budget = inquiry->traveller.budget;
    const double max_cost = inquiry->request->max_cost, radius = inquiry->planner->profile.radius;
    if (lifts(remedy, WF_HURDLE_RADIUS)) {
        wf_say(inquiry, "a radius of %.9g is too large for the way, but %.9g would fit", inquiry->traveller.radius,
               radius);
        WF_TRY(wf_give_reason(inquiry, (wf_reason){.cause = "radius", .amount = inquiry->traveller.radius - radius}));
    }
    if (trip.price > budget) {
        wf_say(inquiry, "needs %" PRId64 " more gold: ", trip.price - budget);
        say_trip(inquiry, "cheapest");
        wf_say(inquiry, " has a price of %" PRId64 ", and the budget is %" PRId64, trip.price, budget);
        WF_TRY(wf_give_reason(inquiry, (wf_reason){.cause = "budget", .amount = (double)(trip.price - budget)}));
    }
    if (lifts(remedy, WF_HURDLE_MAX_COST) && trip.cost > max_cost) {
        say_trip(inquiry, "best");
        wf_say(inquiry, " costs %.6g, which is %.6g more than the max_cost of %.9g", trip.cost, trip.cost - max_cost,
               max_cost);
        WF_TRY(wf_give_reason(inquiry, (wf_reason){.cause = "max_cost", .amount = trip.cost - max_cost}));
    }
    return WF_OK;
}

wf_status wf_give_remedy(wf_inquiry *inquiry, const wf_remedy *remedy)
{
    wf_outcome trip;
    WF_TRY(wf_try_supposing(inquiry, &remedy->supposition, &trip));
    if (lifts(remedy, WF_HURDLE_BUDGET))
        WF_TRY(settle_budget(inquiry, trip.price));
    if (lifts(remedy, WF_HURDLE_RADIUS))
        WF_TRY(settle_radius(inquiry));
    WF_TRY(wf_try_trip(inquiry, &trip));
    if (!trip.found)
        return WF_INTERNAL;
    WF_TRY(wf_give_encounters(inquiry, remedy));
    WF_TRY(give_terrains(inquiry, remedy));
    WF_TRY(give_limits(inquiry, remedy, trip));
    return remedy->conflicting ? wf_give_conflict(inquiry, remedy) : WF_OK;
}
