#include "data/import/hubs.h"

#include "core/text.h"

typedef struct wf_hub_tally {
    const char *name;
    wf_where first;
    bool entrance, exit;
} tally;

bool wf_hubs_add(wf_hubs *hubs, const wf_link_def *link, wf_where where)
{
    const bool from = link->from.zone != WF_NONE, to = link->to.zone != WF_NONE;
    if (!*link->hub || (!from && !to))
        return true;
    uint32_t index = wf_names_find(&hubs->names, link->hub);
    if (index == WF_NONE) {
        index = (uint32_t)hubs->tallies.count;
        if (!wf_array_push(&hubs->tallies, (tally){.name = link->hub, .first = where}) ||
            !wf_names_add(&hubs->names, link->hub, index))
            return false;
    }
    hubs->tallies.items[index].entrance |= from || link->both_ways;
    hubs->tallies.items[index].exit |= to || link->both_ways;
    return true;
}

void wf_hubs_report(const wf_hubs *hubs, wf_findings *findings)
{
    for (size_t i = 0; i < hubs->tallies.count; i++) {
        const tally *hub = &hubs->tallies.items[i];
        if (!hub->entrance || !hub->exit)
            wf_report(findings, WF_REMARK, hub->first, "the hub %s has no %s, so nobody can ride it",
                      wf_quote(hub->name).text, hub->exit ? "entrance (a row with from_*)" : "exit (a row with to_*)");
    }
}

void wf_hubs_free(wf_hubs *hubs)
{
    wf_names_free(&hubs->names);
    wf_array_free(&hubs->tallies);
}
