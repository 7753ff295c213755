/* What a traveller may use, and at what cost. */
#include "hierarchy/world/blocks.h"

static wf_hindrance avoidance_of(const wf_profile *profile, const wf_location *location, uint32_t *which)
{
    const wf_zone *zone = &profile->world->zones[location->zone];
    uint32_t unwanted;
    which = which ? which : &unwanted;
    *which = location->zone;
    if (wf_bitset_has(profile->avoided_zones, location->zone))
        return WF_HINDERED_BY_ZONE;
    for (uint32_t i = 0; profile->avoids_regions && i < zone->patch_count; i++) {
        *which = zone->patches[i].region;
        if (wf_bitset_has(profile->avoided_regions, *which) &&
            wf_zone_holds(zone, &zone->patches[i].shape, location->spot.at))
            return WF_HINDERED_BY_REGION;
    }
    return WF_UNHINDERED;
}

wf_hindrance wf_location_hindrance(const wf_profile *profile, const wf_location *location, uint32_t *which)
{
    const wf_hindrance avoidance = avoidance_of(profile, location, which);
    return avoidance == WF_UNHINDERED && wf_location_is_blocked(profile, location) ? WF_HINDERED_BY_BLOCK : avoidance;
}

wf_hindrance wf_link_hindrance(const wf_profile *profile, uint32_t link)
{
    const wf_link *own = &profile->world->links[link];
    if (wf_link_is_closed(profile->standing, link))
        return WF_HINDERED_BY_CLOSURE;
    if (wf_bitset_has(profile->avoided_kinds, own->kind))
        return WF_HINDERED_BY_KIND;
    if (wf_bitset_has(profile->unlisted_kinds, own->kind))
        return WF_HINDERED_BY_ONLY_KINDS;
    if (!wf_profile_meets(profile, own->condition))
        return WF_HINDERED_BY_CONDITION;
    if (wf_bitset_has(profile->avoided_links, link))
        return WF_HINDERED_BY_LINK;
    for (size_t i = 0; i < profile->banned_count; i++)
        if (profile->banned_links[i] == link)
            return WF_HINDERED_BY_LINK;
    for (int end = 0; end < 2 && (profile->avoids_zones || profile->avoids_regions); end++) {
        if (own->ends[end].zone == WF_NONE)
            continue;
        const wf_location location = wf_port_location(profile->world, own->ends[end]);
        const wf_hindrance hindrance = avoidance_of(profile, &location, NULL);
        if (hindrance != WF_UNHINDERED)
            return hindrance;
    }
    return WF_UNHINDERED;
}

bool wf_region_is_shut(const wf_profile *profile, uint32_t region)
{
    return wf_bitset_has(profile->avoided_regions, region) ||
           !wf_profile_meets(profile, profile->world->regions.items[region].condition);
}

bool wf_patch_bars(const wf_profile *profile, const wf_zone *zone, const wf_patch *patch, wf_point from)
{
    if (wf_bitset_has(profile->avoided_regions, patch->region))
        return true;
    if (!wf_region_is_shut(profile, patch->region))
        return false;
    /* A region's patches lie together. */
    const wf_patch *other = patch, *end = zone->patches + zone->patch_count;
    while (other > zone->patches && other[-1].region == patch->region)
        other--;
    for (; other < end && other->region == patch->region; other++)
        if (other->stretch == patch->stretch && wf_zone_holds(zone, &other->shape, from))
            return false;
    return true;
}

uint32_t wf_road_obstacle(const wf_profile *profile, wf_what road)
{
    const wf_world *world = profile->world;
    const wf_road_def *def = &world->blueprint.roads.items[wf_what_number(road)];
    const bool reversed = wf_what_is_reversed(road);
    const wf_zone *zone = &world->zones[world->waypoints[def->from].zone];
    for (uint32_t i = 0; i < zone->patch_count; i++) {
        const wf_point from = wf_port_spot(world, world->waypoints[reversed ? def->to : def->from])->at;
        const wf_point to = wf_port_spot(world, world->waypoints[reversed ? def->from : def->to])->at;
        wf_barrier shape = zone->patches[i].shape;
        /* On a grid a region holds whole cells, and a road is no more allowed between their centres than over them. */
        const double margin = 0.499 * zone->ground->grain;
        shape.min = (wf_point){shape.min.x - margin, shape.min.y - margin, shape.min.z};
        shape.max = (wf_point){shape.max.x + margin, shape.max.y + margin, shape.max.z};
        if (wf_patch_bars(profile, zone, &zone->patches[i], from) &&
            wf_barrier_meets(&shape, wf_to_ground_axes(from, zone->ground->up),
                             wf_to_ground_axes(to, zone->ground->up)))
            return zone->patches[i].region;
    }
    return WF_NONE;
}

wf_cost wf_special_way_cost(const wf_profile *profile, const wf_way *way)
{
    const wf_world *world = profile->world;
    const wf_way_type type = wf_what_type(way->what);
    if (wf_may_be_blocked(profile) && wf_way_is_blocked(profile, way->what))
        return WF_NO_COST;
    if (type == WF_WAY_LINK) {
        if (wf_link_hindrance(profile, wf_what_number(way->what)) != WF_UNHINDERED)
            return WF_NO_COST;
        const wf_link *link = &world->links[wf_what_number(way->what)];
        const double penalty = wf_link_ends_leg(link, way->what) ? profile->penalties[link->kind] : 0;
        return way->cost + wf_cost_of_seconds(penalty + wf_profile_surcharge(profile, wf_what_number(way->what)));
    }
    if (type == WF_WAY_ROAD && wf_road_obstacle(profile, way->what) != WF_NONE)
        return WF_NO_COST;
    if (type != WF_WAY_ROAD && type != WF_WAY_PASSAGE)
        return way->cost;
    const uint32_t zone = world->network.node_zones[way->other];
    /* No terrain bears on a road, so it gets no discount. */
    const wf_cost cost =
        type == WF_WAY_PASSAGE || profile->even_pace || way->cost >= WF_NO_COST
            ? wf_paced_cost(profile, zone, way->cost)
            : wf_cost_of_seconds((double)(int64_t)way->cost / WF_COSTS_A_SECOND / wf_profile_speed(profile, zone));
    return cost + (cost == 0);
}
