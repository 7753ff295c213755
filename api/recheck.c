/* Whether a route still stands. */
#include "hierarchy/live/recheck.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "api/asking.h"
#include "api/sized.h"
#include "core/error.h"
#include "hierarchy/live/ledger.h"

static wf_status read_leg_outline(const wf_leg_outline *legs, size_t index, wf_leg_outline *leg, wf_error *error)
{
    *leg = (wf_leg_outline)WF_LEG_OUTLINE_INIT;
    /* They lie as far apart as the caller's struct is long. */
    WF_TRY(wf_sized_read(leg, (const char *)legs + index * legs->size, error));
    if (leg->link)
        return WF_OK;
    if (!leg->zone || !leg->points || leg->point_count == 0)
        return wf_fail(error, WF_BAD_REQUEST, "legs[%zu] needs a link's name, or a zone and points", index);
    for (const wf_point *at = leg->points; at < leg->points + leg->point_count; at++)
        if (!(fabs(at->x) <= WF_MAX_COORDINATE && fabs(at->y) <= WF_MAX_COORDINATE && fabs(at->z) <= WF_MAX_COORDINATE))
            return wf_fail(error, WF_BAD_REQUEST, "legs[%zu]: each coordinate must be a number within %g of 0", index,
                           WF_MAX_COORDINATE);
    return WF_OK;
}

static wf_status check_axes(const wf_world *world, const wf_leg_outline *leg, size_t index, wf_error *error)
{
    const uint32_t zone = leg->link ? WF_NONE : wf_names_find(&world->zone_names, leg->zone);
    if (zone == WF_NONE || leg->axes == world->zones[zone].ground->axes)
        return WF_OK;
    return wf_fail(error, WF_BAD_REQUEST, "legs[%zu]: a point of its zone has %u coordinates, not %u", index,
                   world->zones[zone].ground->axes, leg->axes);
}

static wf_status find_breach(wf_planner *planner, const wf_leg_outline *legs, size_t count, uint64_t revision,
                             wf_recheck_verdict *verdict, wf_error *error)
{
    for (size_t i = 0; i < count && verdict->stands; i++) {
        wf_leg_outline leg;
        WF_TRY(read_leg_outline(legs, i, &leg, error));
        WF_TRY(wf_note_work(&planner->lookout, WF_WORK_OF_A_NODE * (leg.link ? 1 : leg.point_count)));
        /* A zone that has been replaced may have other axes now, which is no fault of the caller's. */
        const wf_breach breach = wf_recheck_leg(planner->held, &planner->profile, revision, &leg);
        if (!breach.cause) {
            WF_TRY(check_axes(planner->world, &leg, i, error));
            continue;
        }
        planner->verdict_name.count = 0;
        if (!wf_bytes_append(&planner->verdict_name, breach.name, strlen(breach.name) + 1))
            return wf_fail_memory(error);
        verdict->stands = verdict->best = false;
        verdict->leg = i;
        verdict->cause = breach.cause;
        verdict->name = (const char *)planner->verdict_name.items;
    }
    return WF_OK;
}

static wf_status ask_recheck(wf_planner *planner, const wf_leg_outline *legs, size_t leg_count, uint64_t revision,
                             const wf_traveller *traveller, wf_recheck_verdict *verdict, wf_error *error)
{
    if (!verdict || verdict->size <= sizeof verdict->size || (leg_count > 0 && !legs))
        return wf_fail(error, WF_BAD_REQUEST, "a recheck needs its legs, and a verdict made from its WF_*_INIT");
    WF_TRY(wf_begin_asking(planner, verdict, (wf_question){.by = WF_BY_COST}, traveller, error));
    const wf_ledger *ledger = planner->held->ledger;
    wf_recheck_verdict ours = {sizeof ours, true, true, planner->held->revision, 0, "", ""};
    if (revision > ours.revision)
        return wf_fail(error, WF_CONFLICT, "the route is of revision %" PRIu64 ", but the world is only at %" PRIu64,
                       revision, ours.revision);
    ours.best = !ledger || (ledger->widened <= revision && ledger->remade <= revision);
    if (ledger && (ledger->narrowed > revision || ledger->remade > revision))
        WF_TRY(find_breach(planner, legs, leg_count, revision, &ours, error));
    wf_sized_write(verdict, &ours);
    return WF_OK;
}

wf_status wf_recheck(wf_planner *planner, const wf_leg_outline *legs, size_t leg_count, uint64_t revision,
                     const wf_traveller *traveller, wf_recheck_verdict *verdict, wf_error *error)
{
    return wf_end_asking(planner, ask_recheck(planner, legs, leg_count, revision, traveller, verdict, error), error);
}
