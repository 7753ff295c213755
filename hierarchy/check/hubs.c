/* Hubs that nobody can ride. */
#include "hierarchy/check/audit.h"

enum { MOST_HUBS_FOR_HINTS = 1000 };

typedef struct hub_tally {
    uint32_t first_link, rows;
    bool has_end[2]; /* an entrance, and an exit */
} hub_tally;

static wf_hint suggest_other_hub(const wf_world *world, const hub_tally *tallies, uint32_t junction)
{
    const wf_link_def *links = world->blueprint.links.items;
    wf_suggester suggester;
    wf_suggest_begin(&suggester, links[tallies[junction].first_link].hub);
    for (uint32_t i = 0; i < world->junctions.count && world->junctions.count <= MOST_HUBS_FOR_HINTS; i++)
        if (i != junction && tallies[i].rows > 0)
            wf_suggest_offer(&suggester, links[tallies[i].first_link].hub);
    return wf_suggest_hint(&suggester);
}

static bool check_hub(wf_audit *audit, const hub_tally *tallies, uint32_t junction)
{
    const hub_tally *tally = &tallies[junction];
    if (tally->rows == 0 || (tally->rows > 1 && tally->has_end[0] && tally->has_end[1]))
        return true;
    const wf_hint hint = suggest_other_hub(audit->world, tallies, junction);
    const char *lack = !tally->has_end[0]   ? "no entrance"
                       : !tally->has_end[1] ? "no exit"
                                            : "no exit but its one entrance";
    const char *advice =
        tally->has_end[0] ? "; add a row with this hub and to_*" : "; add a row with this hub and from_*";
    wf_flag(audit, tally->has_end[0] ? WF_FLAW_hub_without_exit : WF_FLAW_hub_without_entrance,
            wf_blame_link(audit->world, tally->first_link, 0), "the hub %s has %s, so nobody can ride it%s",
            wf_quote(audit->world->blueprint.links.items[tally->first_link].hub).text, lack,
            *hint.text ? hint.text : advice);
    return false;
}

void wf_check_hubs(wf_audit *audit, bool *broken)
{
    const wf_world *world = audit->world;
    hub_tally *tallies = wf_allocate(hub_tally, world->junctions.count);
    if (!wf_audit_had(audit, tallies != NULL))
        return;
    for (uint32_t i = 0; i < world->blueprint.links.count; i++) {
        const wf_link_def *def = &world->blueprint.links.items[i];
        if (!def->hub || !*def->hub)
            continue;
        hub_tally *tally = &tallies[world->links[i].junction];
        if (tally->rows++ == 0)
            tally->first_link = i;
        for (int end = 0; end < 2; end++)
            tally->has_end[end] |= def->both_ways || wf_link_site(def, end).zone != WF_NONE;
    }
    for (uint32_t i = 0; i < world->junctions.count; i++)
        broken[i] = !check_hub(audit, tallies, i);
    free(tallies);
}
