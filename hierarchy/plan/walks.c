/* One walk in one zone, with the traveller's radius and whatever bars their way. */
#include "core/error.h"
#include "hierarchy/plan/stages.h"

wf_status wf_find_hopeful_walker(wf_planner *planner, const wf_zone *zone, wf_walk *walk)
{
    planner->barriers.count = 0;
    const wf_blocks blocks = wf_blocks_in(&planner->profile, (uint32_t)(zone - planner->world->zones));
    if (!wf_array_reserve(&planner->barriers, blocks.count + zone->patch_count + zone->triggers.count))
        return WF_NO_MEMORY;
    for (size_t i = 0; i < blocks.count; i++)
        planner->barriers.count += wf_block_bars(&planner->profile, &blocks.items[i], walk->from.at,
                                                 &planner->barriers.items[planner->barriers.count]);
    for (uint32_t i = 0; i < zone->patch_count; i++)
        if (wf_patch_bars(&planner->profile, zone, &zone->patches[i], walk->from.at))
            planner->barriers.items[planner->barriers.count++] = zone->patches[i].shape;
    /* A walk that begins on a trigger has to leave it, and one that ends on it means to be there. */
    for (size_t i = 0; i < zone->triggers.count; i++) {
        const wf_barrier *trigger = &zone->triggers.items[i];
        if (!wf_zone_holds(zone, trigger, walk->from.at) && !wf_zone_holds(zone, trigger, walk->to.at))
            planner->barriers.items[planner->barriers.count++] = *trigger;
    }
    walk->walker = (wf_walker){.radius = planner->profile.radius,
                               .exact = planner->question.exact,
                               .reweights = planner->profile.reweights,
                               .reweight_count = planner->profile.reweight_count,
                               .barriers = planner->barriers.items,
                               .barrier_count = planner->barriers.count,
                               .lookout = &planner->lookout};
    return WF_OK;
}

wf_status wf_add_standing(wf_planner *planner, const wf_zone *zone, wf_walk *walk)
{
    if (!wf_list_standing(&planner->profile, (uint32_t)(zone - planner->world->zones), &planner->barriers))
        return WF_NO_MEMORY;
    walk->walker.barriers = planner->barriers.items;
    walk->walker.barrier_count = planner->barriers.count;
    return WF_OK;
}

wf_status wf_find_walker(wf_planner *planner, const wf_zone *zone, wf_walk *walk)
{
    WF_TRY(wf_find_hopeful_walker(planner, zone, walk));
    return wf_add_standing(planner, zone, walk);
}

wf_status wf_refine_walk(wf_planner *planner, const wf_zone *zone, wf_walk *walk, bool *passable)
{
    const wf_ground *ground = zone->ground;
    const wf_walker *walker = &walk->walker;
    const size_t first = walk->points->count;
    const uint32_t number = (uint32_t)(zone - planner->world->zones);
    const bool blocked = wf_standing_in(planner->profile.standing, number);
    if (walk->shape == WF_PATH_ENDS && (walker->barrier_count > 0 || blocked))
        walk->shape = WF_PATH_TURNS;
    WF_TRY(ground->kind->refine(zone->chart->sketch, &planner->scratch[ground->kind->id], planner->nodes.items,
                                planner->nodes.count, walk));
    *passable = wf_chart_fits(&planner->profile, zone) &&
                (walker->barrier_count == 0 ||
                 !ground->kind->is_barred(ground, walk->points->items + first, walk->points->count - first,
                                          walker->barriers, walker->barrier_count));
    for (size_t i = first + 1; blocked && *passable && i < walk->points->count; i++)
        *passable = !wf_block_on_line(&planner->profile, number, &walk->points->items[i - 1], true);
    return WF_OK;
}

wf_status wf_walk_by_index(wf_planner *planner, const wf_zone *zone, wf_walk *walk, bool *passable)
{
    const wf_chart *chart = zone->chart;
    const wf_ground_kind *kind = zone->ground->kind;
    wf_climb *climbs = planner->walk_climbs;
    const bool climbed = wf_climb_by_ancestry(planner, chart, &walk->from, &walk->to, climbs, climbs + 1);
    for (int side = 0; side < 2 && !climbed; side++) {
        kind->attach(chart->sketch, side ? &walk->to : &walk->from, (wf_side)side, &planner->seeds);
        wf_climb_run(&climbs[side], chart->index, (wf_side)side, &planner->seeds, NULL);
    }
    const wf_seed meeting = wf_climbs_meet(&climbs[WF_FORWARD], &climbs[WF_BACKWARD]);
    const wf_cost direct = kind->direct(chart->sketch, &walk->from, &walk->to);
    planner->nodes.count = planner->crossings.count = 0;
    if (meeting.cost < direct) {
        uint32_t first, last;
        WF_TRY(wf_climb_trace(&climbs[WF_FORWARD], chart->index, meeting.node, &planner->crossings, &first));
        WF_TRY(wf_climb_trace(&climbs[WF_BACKWARD], chart->index, meeting.node, &planner->crossings, &last));
        if (!wf_array_push(&planner->nodes, first))
            return WF_NO_MEMORY;
        WF_TRY(wf_index_unpack(chart->index, &planner->crossings, &planner->spare, &planner->nodes));
    } else if (direct >= WF_NO_COST) {
        return WF_NO_ROUTE;
    }
    return wf_refine_walk(planner, zone, walk, passable);
}

wf_status wf_walk_by_search(wf_planner *planner, const wf_zone *zone, wf_walk *walk)
{
    const wf_ground_kind *kind = zone->ground->kind;
    WF_TRY(wf_note_work(&planner->lookout, WF_WORK_OF_A_CLIMB));
    const wf_status status = kind->search(zone->ground, &planner->scratch[kind->id], walk);
    if (status == WF_BAD_REQUEST) {
        planner->refusing_zone = zone;
        planner->refusal = walk->refusal;
    }
    return status;
}
