/* Which links can explain a step. */
#include <string.h>

#include "hierarchy/live/ledger.h"
#include "hierarchy/plan/track/judge.h"

static bool was_closed(const wf_judge *judge, uint32_t link)
{
    if (!wf_link_is_closed(judge->profile.standing, link))
        return false;
    const wf_entries *entries = &judge->planner->held->ledger->entries;
    for (size_t i = entries->count; i-- > 0 && entries->items[i]->revision > judge->known;) {
        const wf_entry *entry = entries->items[i];
        if (entry->due == 0 && entry->change.type == WF_CLOSE_LINK &&
            strcmp(entry->change.name, judge->world->blueprint.links.items[link].name) == 0)
            return false;
    }
    return true;
}

static bool is_granted(const wf_judge *judge, wf_licence licence, const char *name)
{
    return licence >= WF_USABLE_LINKS || (licence == WF_LINK_GRANTED && strcmp(judge->via, name) == 0);
}

static bool can_alight(wf_judge *judge, wf_location end)
{
    return wf_can_stand_at(&judge->profile, &judge->world->zones[end.zone], &end.spot) &&
           !wf_line_is_shut(judge, end.zone, end.spot.at, end.spot.at);
}

/* A ride goes by the name of its exit, so any entrance will do. */
bool wf_may_take_link(wf_judge *judge, wf_licence licence, wf_what what)
{
    const wf_world *world = judge->world;
    const uint32_t number = wf_what_number(what);
    const wf_link *link = &world->links[number];
    const wf_link_def *def = &world->blueprint.links.items[number];
    if (licence == WF_ALL_LINKS || licence == WF_NO_LINKS)
        return licence == WF_ALL_LINKS;
    if ((wf_link_ends_leg(link, what) && !is_granted(judge, licence, def->name)) ||
        def->price > judge->profile.budget || !wf_profile_meets(&judge->profile, link->condition) ||
        was_closed(judge, number))
        return false;
    for (int end = 0; end < 2; end++)
        if (link->ends[end].zone != WF_NONE && !can_alight(judge, wf_port_location(world, link->ends[end])))
            return false;
    return true;
}

bool wf_may_make_cast(wf_judge *judge, wf_licence licence, const wf_own_cast *cast)
{
    return licence == WF_ALL_LINKS || (is_granted(judge, licence, cast->name) && cast->price <= judge->profile.budget &&
                                       can_alight(judge, cast->to));
}
