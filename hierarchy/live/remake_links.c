/* Turns each added link into a row, held to the rules of links.csv. */
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/live/remake_draft.h"

static wf_status read_end(const wf_draft *draft, const wf_position *end, wf_site *site)
{
    *site = (wf_site){WF_NONE, {0, 0, 0}};
    if (!end->name)
        return WF_OK;
    WF_TRY(wf_world_find_zone(&draft->remade->world, end->name, &site->zone, draft->error));
    const wf_ground *ground = draft->blueprint->grounds.items[draft->blueprint->zones.items[site->zone].ground];
    return wf_read_point(ground, end, &site->at, draft->error);
}

static const char *broken_rule(const wf_blueprint *blueprint, const wf_link_def *def)
{
    const bool from = def->from.zone != WF_NONE, to = def->to.zone != WF_NONE, hub = *def->hub, cast = !hub && !from;
    if (hub && from == to)
        return "is a hub's, so has one end: from for an entrance, or to for an exit; both_ways makes it both";
    if (!hub && !to)
        return "leads nowhere: give it to, or a hub if it is an entrance";
    if (cast && def->both_ways)
        return "has no start, so is cast from anywhere, and cannot go both ways";
    if (!cast && *def->not_in)
        return "has not_in, which is for casts: those with no from and no hub";
    if (def->has_trigger && !from && !(hub && def->both_ways))
        return "has a trigger, but no start for it to lie round";
    if (def->has_trigger_box && def->both_ways)
        return "has a trigger_box, so cannot go both ways";
    if (def->has_trigger_box &&
        !wf_trigger_box_holds_start(def, blueprint->grounds.items[blueprint->zones.items[def->from.zone].ground]->up))
        return "starts outside its trigger_box";
    return NULL;
}

static wf_status check_amount(const wf_draft *draft, const char *link, const char *what, double value, double most)
{
    return value >= 0 && value <= most
               ? WF_OK
               : wf_fail(draft->error, WF_BAD_REQUEST, "the %s of link %s must be from 0 to %g, not %g", what,
                         wf_quote(link).text, most, value);
}

static const char *keep_text(const wf_draft *draft, const char *text, const char *otherwise)
{
    return text && *text ? wf_arena_text(&draft->blueprint->text, text, strlen(text)) : otherwise;
}

/* With each name trimmed, and none empty. */
static const char *keep_list(const wf_draft *draft, const char *list)
{
    if (!list || !*list)
        return "";
    char *kept = wf_arena_take(&draft->blueprint->text, strlen(list) + 1), *end = kept;
    while (kept && *(list += strspn(list, " \t;"))) {
        const size_t whole = strcspn(list, ";");
        size_t length = whole;
        while (list[length - 1] == ' ' || list[length - 1] == '\t')
            length--;
        if (end > kept)
            *end++ = ';';
        end = (char *)memcpy(end, list, length) + length;
        list += whole;
    }
    return kept;
}

static wf_status draft_link(wf_draft *draft, const wf_change *change)
{
    wf_link_def def = {.name = keep_text(draft, change->name, ""),
                       .kind = keep_text(draft, change->kind, "portal"),
                       .data = keep_text(draft, change->data, ""),
                       .both_ways = change->both_ways,
                       .cost = change->cost,
                       .price = change->price,
                       .hub = keep_text(draft, change->hub, ""),
                       .condition = keep_text(draft, change->condition, ""),
                       .not_in = keep_list(draft, change->not_in),
                       .trigger = change->has_trigger_box && change->trigger < 0 ? 0 : change->trigger,
                       .has_trigger = change->has_trigger_box || !(change->trigger < 0),
                       .has_trigger_box = change->has_trigger_box};
    memcpy(def.trigger_box, change->trigger_box, sizeof def.trigger_box);
    if (!def.name || !def.kind || !def.data || !def.hub || !def.condition || !def.not_in)
        return wf_fail_memory(draft->error);
    WF_TRY(read_end(draft, &change->from, &def.from));
    WF_TRY(read_end(draft, &change->to, &def.to));
    const char *broken = broken_rule(draft->blueprint, &def);
    if (broken)
        return wf_fail(draft->error, WF_BAD_REQUEST, "link %s %s", wf_quote(def.name).text, broken);
    WF_TRY(check_amount(draft, def.name, "cost", def.cost, WF_MAX_LINK_COST));
    WF_TRY(check_amount(draft, def.name, "price", (double)def.price, (double)WF_MAX_LINK_PRICE));
    WF_TRY(check_amount(draft, def.name, "trigger", def.has_trigger ? def.trigger : 0, WF_MAX_TRIGGER));
    if (draft->blueprint->links.count >= WF_MAX_LINKS)
        return wf_fail(draft->error, WF_TOO_LARGE, "a world may have at most %u links", WF_MAX_LINKS);
    return wf_draft_row(draft, links, def, WF_NONE) ? WF_OK : wf_fail_memory(draft->error);
}

wf_status wf_draft_new_links(wf_draft *draft)
{
    for (size_t i = 0; i < draft->entries->count; i++) {
        const wf_change *change = wf_take_up_change(draft, i, WF_ADD_LINK);
        if (change)
            WF_TRY(draft_link(draft, change));
    }
    return WF_OK;
}
