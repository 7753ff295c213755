#include "hierarchy/plan/choices.h"

#include "core/error.h"

void wf_choices_free(wf_choices *choices)
{
    wf_array_free(&choices->spots);
    wf_array_free(&choices->seeds);
    wf_array_free(&choices->owners);
}

wf_status wf_choices_attach(wf_planner *planner, const wf_zone *zone, wf_choices *choices)
{
    choices->seeds.count = choices->owners.count = 0;
    for (uint32_t i = 0; i < choices->spots.count; i++) {
        WF_TRY(wf_note_work(&planner->lookout, WF_WORK_OF_A_CLIMB));
        zone->ground->kind->attach(zone->chart->sketch, &choices->spots.items[i], WF_BACKWARD, &planner->seeds);
        for (size_t k = 0; k < planner->seeds.count; k++)
            if (!wf_array_push(&choices->seeds, planner->seeds.items[k]) || !wf_array_push(&choices->owners, i))
                return WF_NO_MEMORY;
    }
    return WF_OK;
}

void wf_choose_direct(wf_planner *planner)
{
    wf_choices *choices = planner->choices;
    const wf_location *from = &planner->ends[WF_FORWARD].halt.location;
    wf_location *to = &planner->ends[WF_BACKWARD].halt.location;
    const wf_zone *zone = &planner->world->zones[to->zone];
    wf_cost least = WF_NO_COST + 1;
    for (size_t i = 0; from->zone == to->zone && i < choices->spots.count; i++) {
        const wf_spot *spot = &choices->spots.items[i];
        if (spot->area != from->spot.area)
            continue;
        const wf_cost cost = zone->ground->kind->direct(zone->chart->sketch, &from->spot, spot);
        if (cost < least) {
            least = cost;
            to->spot = *spot;
        }
    }
    choices->direct = to->spot;
}

void wf_choose_by_seed(wf_planner *planner, uint32_t node)
{
    const wf_choices *choices = planner->choices;
    wf_cost least = WF_NO_COST;
    for (size_t i = 0; i < choices->seeds.count; i++)
        if (choices->seeds.items[i].node == node && choices->seeds.items[i].cost < least) {
            least = choices->seeds.items[i].cost;
            planner->ends[WF_BACKWARD].halt.location.spot = choices->spots.items[choices->owners.items[i]];
        }
}
