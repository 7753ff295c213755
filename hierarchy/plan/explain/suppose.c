/* Shows the planner a traveller, and if need be a world, with some hurdles gone. */
#include <math.h>
#include <string.h>

#include "hierarchy/plan/explain/inquiry.h"
#include "hierarchy/world/stages.h"

static bool is_gone(const wf_inquiry *inquiry, const wf_supposition *supposition, wf_hurdle_type type, size_t number)
{
    const wf_hurdle hurdle = wf_hurdle_is(type, number);
    return supposition->sweeping ? type <= inquiry->scope && !wf_is_among(supposition->kept, hurdle)
                                 : wf_is_among(supposition->gone, hurdle);
}

static bool own_zones(wf_inquiry *inquiry)
{
    const wf_world *world = inquiry->world;
    wf_zone *zones = inquiry->supposed.zones = wf_take(inquiry, wf_zone, world->blueprint.zones.count);
    inquiry->supposed.junctions.items = wf_take(inquiry, wf_junction, world->junctions.count);
    for (size_t i = 0; zones && i < world->blueprint.zones.count; i++) {
        zones[i] = world->zones[i];
        if (zones[i].triggers.count == 0)
            continue;
        zones[i].triggers.items = wf_take(inquiry, wf_barrier, zones[i].triggers.count);
        if (!zones[i].triggers.items)
            return false;
    }
    if (!zones || !inquiry->supposed.junctions.items)
        return false;
    for (size_t i = 0; i < world->junctions.count; i++)
        inquiry->supposed.junctions.items[i] = world->junctions.items[i];
    return true;
}

/* The same nodes, with a way back along every road, and every link but a cast. */
static wf_status own_network(wf_inquiry *inquiry)
{
    const wf_world *world = inquiry->world;
    wf_world *supposed = &inquiry->supposed;
    wf_link_def *links = wf_take(inquiry, wf_link_def, world->blueprint.links.count);
    wf_road_def *roads = wf_take(inquiry, wf_road_def, world->blueprint.roads.count);
    if (!links || !roads)
        return WF_NO_MEMORY;
    for (size_t i = 0; i < world->blueprint.links.count; i++) {
        const uint32_t junction = world->links[i].junction;
        links[i] = world->blueprint.links.items[i];
        links[i].both_ways = junction == WF_NONE || world->junctions.items[junction].is_hub;
    }
    for (size_t i = 0; i < world->blueprint.roads.count; i++) {
        roads[i] = world->blueprint.roads.items[i];
        roads[i].both_ways = true;
    }
    for (size_t i = 0; i < world->junctions.count; i++)
        supposed->junctions.items[i] = world->junctions.items[i];
    supposed->blueprint.links.items = links;
    supposed->blueprint.roads.items = roads;
    supposed->network = (wf_network){0};
    inquiry->owns_network = true;
    return wf_network_make(supposed);
}

wf_status wf_widen_scope(wf_inquiry *inquiry, wf_hurdle_type scope)
{
    inquiry->scope = scope;
    if (scope >= WF_HURDLE_TRIGGER && inquiry->supposed.zones == inquiry->world->zones && !own_zones(inquiry))
        return WF_NO_MEMORY;
    return scope >= WF_HURDLE_ONE_WAY_LINK && !inquiry->owns_network ? own_network(inquiry) : WF_OK;
}

static void suppose_triggers(wf_inquiry *inquiry, const wf_supposition *supposition)
{
    const wf_world *world = inquiry->world;
    wf_zone *zones = inquiry->supposed.zones;
    /* A copy never grows, so its capacity is free to count the zone's triggers seen so far. */
    for (size_t i = 0; i < world->blueprint.zones.count; i++)
        zones[i].triggers.count = zones[i].triggers.capacity = 0;
    for (size_t link = 0; link < world->blueprint.links.count; link++)
        for (int end = 0; end < wf_trigger_count(&world->blueprint.links.items[link]); end++) {
            const uint32_t zone = world->links[link].ends[end].zone;
            if (zone == WF_NONE)
                continue;
            const wf_barrier trigger = world->zones[zone].triggers.items[zones[zone].triggers.capacity++];
            if (!is_gone(inquiry, supposition, WF_HURDLE_TRIGGER, link))
                zones[zone].triggers.items[zones[zone].triggers.count++] = trigger;
        }
}

static void suppose_casting(wf_inquiry *inquiry, const wf_supposition *supposition)
{
    for (size_t i = 0; i < inquiry->world->junctions.count; i++) {
        wf_junction *junction = &inquiry->supposed.junctions.items[i];
        *junction = inquiry->world->junctions.items[i];
        if (is_gone(inquiry, supposition, WF_HURDLE_NOT_IN, i))
            junction->barred_regions.count = junction->barred_zones.count = 0;
    }
}

static void suppose_way_back(const wf_inquiry *inquiry, const wf_supposition *supposition, wf_way *way)
{
    const wf_blueprint *blueprint = &inquiry->world->blueprint;
    const uint32_t number = wf_what_number(way->what);
    const bool is_link = wf_what_type(way->what) == WF_WAY_LINK;
    if (is_link ? blueprint->links.items[number].both_ways : blueprint->roads.items[number].both_ways)
        return;
    const double seconds = is_link ? blueprint->links.items[number].cost : wf_road_seconds(inquiry->world, number);
    way->cost = is_gone(inquiry, supposition, is_link ? WF_HURDLE_ONE_WAY_LINK : WF_HURDLE_ONE_WAY_ROAD, number)
                    ? wf_cost_of_seconds(seconds + (supposition->steered ? WF_SURCHARGE : 0)) + 1
                    : WF_NO_COST;
}

static void suppose_ways_back(wf_inquiry *inquiry, const wf_supposition *supposition)
{
    const wf_network *network = &inquiry->supposed.network;
    for (int side = 0; side < 2; side++)
        for (uint32_t i = 0; i < network->first[side][network->node_count]; i++) {
            wf_way *way = &network->ways[side][i];
            if (wf_what_type(way->what) >= WF_WAY_ROAD && wf_what_is_reversed(way->what))
                suppose_way_back(inquiry, supposition, way);
        }
}

static uint64_t *thin_out(const wf_inquiry *inquiry, const wf_supposition *supposition, wf_hurdle_type type,
                          size_t members, const uint64_t *set, uint64_t *room)
{
    for (size_t word = 0; word <= members / 64; word++) {
        room[word] = set[word];
        for (uint64_t left = set[word]; left; left &= left - 1)
            if (is_gone(inquiry, supposition, type, 64 * word + (size_t)wf_lowest_bit(left)))
                room[word] &= ~wf_bit((size_t)wf_lowest_bit(left));
    }
    return room;
}

static void suppose_wishes(wf_inquiry *inquiry, const wf_supposition *supposition, wf_profile *profile)
{
    const wf_world *world = inquiry->world;
    const wf_profile *room = &inquiry->room;
    profile->avoided_kinds = thin_out(inquiry, supposition, WF_HURDLE_KIND, world->kind_names.count,
                                      profile->avoided_kinds, room->avoided_kinds);
    profile->unlisted_kinds = thin_out(inquiry, supposition, WF_HURDLE_ONLY_KINDS, world->kind_names.count,
                                       profile->unlisted_kinds, room->unlisted_kinds);
    profile->avoided_links = thin_out(inquiry, supposition, WF_HURDLE_LINK, world->blueprint.links.count,
                                      profile->avoided_links, room->avoided_links);
    profile->avoided_zones = thin_out(inquiry, supposition, WF_HURDLE_ZONE, world->blueprint.zones.count,
                                      profile->avoided_zones, room->avoided_zones);
    profile->avoided_regions = thin_out(inquiry, supposition, WF_HURDLE_REGION, world->regions.count,
                                        profile->avoided_regions, room->avoided_regions);
}

static void suppose_conditions(wf_inquiry *inquiry, const wf_supposition *supposition, wf_profile *profile)
{
    const wf_conditions *conditions = &inquiry->world->conditions;
    profile->verdicts = inquiry->room.verdicts;
    for (uint32_t i = 0; i < conditions->entries.count; i++) {
        const bool met =
            (wf_profile_meets(&inquiry->traveller, i) || is_gone(inquiry, supposition, WF_HURDLE_CONDITION, i)) &&
            !wf_is_among(supposition->kept, wf_hurdle_is(WF_HURDLE_CONDITION, i)) &&
            (!supposition->values || wf_condition_holds(conditions, i, supposition->values));
        profile->verdicts[i] = met ? 2 : 1;
    }
}

static void suppose_own_casts(wf_inquiry *inquiry, const wf_supposition *supposition, wf_profile *profile)
{
    profile->casts = inquiry->room.cast_memory;
    for (size_t i = 0; i < profile->cast_count; i++) {
        const size_t link = inquiry->world->blueprint.links.count + i;
        const uint32_t kind = wf_own_cast_kind(inquiry, i);
        wf_own_cast *cast = &inquiry->room.cast_memory[i];
        *cast = inquiry->traveller.casts[i];
        cast->hindrances &=
            ~((uint32_t)is_gone(inquiry, supposition, WF_HURDLE_KIND, kind) << WF_HINDERED_BY_KIND |
              (uint32_t)is_gone(inquiry, supposition, WF_HURDLE_ONLY_KINDS, kind) << WF_HINDERED_BY_ONLY_KINDS |
              (uint32_t)is_gone(inquiry, supposition, WF_HURDLE_LINK, link) << WF_HINDERED_BY_LINK);
        cast->hindrance = cast->hindrances ? (wf_hindrance)wf_lowest_bit(cast->hindrances) : WF_UNHINDERED;
        cast->penalty += wf_profile_surcharge(profile, link);
    }
}

static wf_status suppose_obstacles(wf_inquiry *inquiry, const wf_supposition *supposition, wf_profile *profile)
{
    const wf_profile *who = &inquiry->traveller;
    if (!inquiry->blocks)
        inquiry->blocks = wf_take(inquiry, wf_block, who->block_count);
    profile->blocks = inquiry->blocks;
    profile->block_count = 0;
    for (size_t i = 0; inquiry->blocks && i < who->block_count; i++)
        if (!is_gone(inquiry, supposition, WF_HURDLE_OBSTACLE, who->blocks[i].number))
            inquiry->blocks[profile->block_count++] = who->blocks[i];
    return inquiry->blocks ? WF_OK : WF_NO_MEMORY;
}

static wf_status suppose_edits(wf_inquiry *inquiry, const wf_supposition *supposition, wf_profile *profile)
{
    const wf_standing *real = inquiry->traveller.standing;
    const size_t links = inquiry->world->blueprint.links.count;
    if (!real)
        return WF_OK;
    if (!inquiry->lifted) {
        inquiry->standing = *real;
        inquiry->standing.closed_links = real->closed_links ? wf_take(inquiry, uint64_t, links / 64) : NULL;
        inquiry->lifted = wf_take(inquiry, uint64_t, real->block_count / 64);
    }
    if (!inquiry->lifted || (real->closed_links && !inquiry->standing.closed_links))
        return WF_NO_MEMORY;
    if (real->closed_links)
        thin_out(inquiry, supposition, WF_HURDLE_EDIT, links, real->closed_links, inquiry->standing.closed_links);
    memset(inquiry->lifted, 0, (real->block_count / 64 + 1) * sizeof *inquiry->lifted);
    for (uint32_t i = 0; i < real->block_count; i++)
        if (is_gone(inquiry, supposition, WF_HURDLE_EDIT, links + i))
            wf_bitset_add(inquiry->lifted, i);
    profile->standing = &inquiry->standing;
    profile->lifted = inquiry->lifted;
    return WF_OK;
}

static wf_status find_surcharges(wf_inquiry *inquiry)
{
    const size_t count = inquiry->world->blueprint.links.count + inquiry->traveller.cast_count;
    inquiry->surcharges = wf_take(inquiry, double, count);
    for (uint32_t link = 0; inquiry->surcharges && link < count; link++) {
        inquiry->encounters.count = 0;
        wf_note_link(inquiry, link);
        for (size_t i = 0; i < inquiry->encounters.count; i++)
            inquiry->surcharges[link] += inquiry->encounters.items[i].met ? 0 : WF_SURCHARGE;
    }
    return inquiry->surcharges ? WF_OK : WF_NO_MEMORY;
}

static void suppose_terrains(wf_inquiry *inquiry, const wf_supposition *supposition, wf_profile *profile)
{
    profile->reweights = inquiry->room.reweight_memory;
    profile->reweight_count = 0;
    for (size_t i = 0; i < inquiry->traveller.reweight_count; i++) {
        const wf_reweight own = inquiry->traveller.reweights[i];
        if (own.weight < INFINITY || !is_gone(inquiry, supposition, WF_HURDLE_TERRAIN, own.terrain))
            inquiry->room.reweight_memory[profile->reweight_count++] = own;
    }
}

void wf_refit(wf_inquiry *inquiry)
{
    wf_planner *planner = inquiry->planner;
    /* A trip through a link goes by the root's ports. */
    planner->world = inquiry->scope >= WF_HURDLE_TRIGGER ? &inquiry->supposed
                     : inquiry->link == WF_NONE          ? wf_best_world(&planner->profile)
                                                         : inquiry->world;
    wf_fit_profile(&planner->profile, planner->world, planner->fits);
}

wf_status wf_suppose(wf_inquiry *inquiry, const wf_supposition *supposition)
{
    wf_profile *profile = &inquiry->planner->profile;
    *profile = inquiry->traveller;
    if (inquiry->scope >= WF_HURDLE_TRIGGER) {
        suppose_triggers(inquiry, supposition);
        suppose_casting(inquiry, supposition);
    }
    if (inquiry->owns_network)
        suppose_ways_back(inquiry, supposition);
    if (supposition->steered && !inquiry->surcharges)
        WF_TRY(find_surcharges(inquiry));
    profile->surcharges = supposition->steered ? inquiry->surcharges : NULL;
    bool same_costs = !supposition->sweeping && supposition->kept.count == 0 && inquiry->scope < WF_HURDLE_TRIGGER;
    for (size_t i = 0; i < supposition->gone.count; i++)
        same_costs &= wf_type_of(supposition->gone.items[i]) >= WF_HURDLE_RADIUS;
    if (!same_costs) {
        profile->index = NULL;
        suppose_conditions(inquiry, supposition, profile);
        suppose_wishes(inquiry, supposition, profile);
        suppose_own_casts(inquiry, supposition, profile);
        WF_TRY(suppose_obstacles(inquiry, supposition, profile));
        WF_TRY(suppose_edits(inquiry, supposition, profile));
    }
    if (is_gone(inquiry, supposition, WF_HURDLE_RADIUS, 0))
        profile->radius = 0;
    suppose_terrains(inquiry, supposition, profile);
    wf_refit(inquiry);
    if (is_gone(inquiry, supposition, WF_HURDLE_BUDGET, 0))
        profile->budget = WF_NO_BUDGET;
    const bool unhurried = is_gone(inquiry, supposition, WF_HURDLE_MAX_COST, 0);
    inquiry->limits = (wf_limits){profile->budget, unhurried ? INFINITY : inquiry->request->max_cost};
    return WF_OK;
}
