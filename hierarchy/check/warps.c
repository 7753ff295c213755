/* Links that set a traveller down in a trigger, which sends them on at once, perhaps for ever.
 * A warp is a link in one direction: twice its number, plus 1 if it is taken backwards. */
#include "hierarchy/check/audit.h"
#include "hierarchy/check/digraph.h"

enum { MOST_TRIGGERS_AT_A_POINT = 16 };

typedef struct warp_search {
    const wf_world *world;
    wf_ids *owners;        /* by zone: the warp of each of its triggers */
    wf_block_tree **trees; /* by zone; a block's `revision` is its warp */
    wf_edges landings;     /* from a warp to one whose trigger it lands in */
    bool failed;
    const wf_block_tree *tree; /* with what follows, the landing in hand */
    uint32_t warp, found;
    wf_point at;
} warp_search;

static bool plant_trigger_tree(warp_search *search, uint32_t number)
{
    const wf_zone *zone = &search->world->zones[number];
    const wf_ids *owners = &search->owners[number];
    if (owners->count == 0)
        return true;
    wf_standing_block *blocks = wf_allocate(wf_standing_block, owners->count);
    for (size_t i = 0; blocks && i < owners->count; i++)
        blocks[i] = (wf_standing_block){zone->triggers.items[i], "", owners->items[i]};
    search->trees[number] = blocks ? wf_block_tree_make(blocks, (uint32_t)owners->count) : NULL;
    free(blocks);
    return search->trees[number] != NULL;
}

/* A zone's triggers stand in the order of their links. */
static bool gather_triggers(warp_search *search)
{
    const wf_blueprint *blueprint = &search->world->blueprint;
    for (uint32_t warp = 0; warp < 2 * blueprint->links.count; warp++) {
        const wf_link_def *def = &blueprint->links.items[warp / 2];
        const uint32_t zone = wf_link_site(def, warp % 2 == 1).zone;
        if (def->has_trigger && zone != WF_NONE && (warp % 2 == 0 || def->both_ways) &&
            !wf_array_push(&search->owners[zone], warp))
            return false;
    }
    for (uint32_t zone = 0; zone < blueprint->zones.count; zone++)
        if (!plant_trigger_tree(search, zone))
            return false;
    return true;
}

/* A both-ways link always lands in its own far trigger, so the game must already allow for that. */
static bool note_landing(void *context, uint32_t index)
{
    warp_search *search = context;
    const wf_standing_block *trigger = &search->tree->blocks[index];
    const uint32_t next = (uint32_t)trigger->revision;
    if (next == (search->warp ^ 1) || !wf_barrier_holds(&trigger->shape, search->at))
        return false;
    search->failed |= !wf_array_push(&search->landings, (wf_edge){{search->warp, next}, 0});
    return ++search->found == MOST_TRIGGERS_AT_A_POINT;
}

static void find_landings(warp_search *search)
{
    const wf_world *world = search->world;
    for (uint32_t warp = 0; warp < 2 * world->blueprint.links.count; warp++) {
        const wf_port end = world->links[warp / 2].ends[warp % 2 == 0];
        if (end.zone == WF_NONE || !search->trees[end.zone] || !wf_is_authored_link(world, warp / 2) ||
            (warp % 2 == 1 && !world->blueprint.links.items[warp / 2].both_ways))
            continue;
        search->tree = search->trees[end.zone];
        search->warp = warp;
        search->found = 0;
        search->at = wf_to_ground_axes(wf_port_spot(world, end)->at, world->zones[end.zone].ground->up);
        wf_block_tree_find(search->tree, search->at, search->at, 0, note_landing, search);
    }
}

static void tell_of_landing(wf_audit *audit, const wf_edge *landing, uint32_t loop_size)
{
    const wf_culprit own = wf_blame_link(audit->world, landing->ends[0] / 2, landing->ends[0] % 2 == 0);
    const wf_link_def *next = &audit->world->blueprint.links.items[landing->ends[1] / 2];
    const wf_clause at = wf_spell_site(audit->world, own.site), other = wf_spell_row(next->name, next->cited);
    if (landing->ends[0] == landing->ends[1])
        wf_flag(audit, WF_FLAW_warp_loop, own, "%s lands at %s, in its own trigger; move its end out of that",
                wf_quote(own.name).text, at.text);
    else if (loop_size > 0)
        wf_flag(audit, WF_FLAW_warp_loop, own,
                "%s lands at %s, in the trigger of %s, and so round a loop of %u links for ever; move an end",
                wf_quote(own.name).text, at.text, other.text, loop_size);
    else
        wf_flag(audit, WF_FLAW_lands_in_trigger, own,
                "%s lands at %s, in the trigger of %s, which sends the traveller on at once; move its end",
                wf_quote(own.name).text, at.text, other.text);
}

/* Once for each loop, and once for each warp outside one. */
static bool tell_of_landings(wf_audit *audit, const wf_digraph *graph, const wf_edges *landings)
{
    uint32_t *sizes = wf_allocate(uint32_t, graph->component_count);
    if (!sizes)
        return false;
    for (uint32_t warp = 0; warp < graph->node_count; warp++)
        sizes[graph->components[warp]]++;
    for (int loops = 1; loops >= 0; loops--)
        for (size_t i = 0; i < landings->count; i++) {
            const wf_edge *landing = &landings->items[i];
            const uint32_t component = graph->components[landing->ends[0]];
            if (sizes[component] == 0 || loops != (component == graph->components[landing->ends[1]]))
                continue;
            tell_of_landing(audit, landing, loops ? sizes[component] : 0);
            sizes[component] = 0;
        }
    free(sizes);
    return true;
}

void wf_check_warps(wf_audit *audit)
{
    const size_t zones = audit->world->blueprint.zones.count;
    warp_search search = {
        .world = audit->world, .owners = wf_allocate(wf_ids, zones), .trees = wf_allocate(wf_block_tree *, zones)};
    wf_digraph graph = {0};
    if (wf_audit_had(audit, search.owners && search.trees && gather_triggers(&search))) {
        find_landings(&search);
        wf_audit_had(audit,
                     !search.failed &&
                         wf_digraph_make(&graph, 2 * (uint32_t)audit->world->blueprint.links.count, &search.landings) &&
                         tell_of_landings(audit, &graph, &search.landings));
    }
    for (size_t i = 0; search.owners && search.trees && i < zones; i++) {
        wf_array_free(&search.owners[i]);
        if (search.trees[i])
            wf_block_tree_release(search.trees[i]);
    }
    wf_digraph_free(&graph);
    wf_array_free(&search.landings);
    free(search.owners);
    free(search.trees);
}
