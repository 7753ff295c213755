/* Lists what stands in the way of a trip, for the traveller and the world as they really are. */
#include <math.h>
#include <string.h>

#include "hierarchy/plan/explain/inquiry.h"

void wf_note(wf_inquiry *inquiry, wf_encounter encounter)
{
    inquiry->out_of_room |= !wf_array_push(&inquiry->encounters, encounter);
}

static wf_encounter on_link(wf_hurdle_type type, size_t number, uint32_t link)
{
    return (wf_encounter){wf_hurdle_is(type, number), link, WF_NONE, WF_NONE, false, false};
}

uint32_t wf_own_cast_kind(const wf_inquiry *inquiry, size_t cast)
{
    const wf_own_cast *casts = inquiry->traveller.casts;
    const uint32_t kind = wf_names_find(&inquiry->world->kind_names, casts[cast].kind);
    size_t first = 0;
    while (kind == WF_NONE && strcmp(casts[first].kind, casts[cast].kind) != 0)
        first++;
    return kind != WF_NONE ? kind : (uint32_t)(inquiry->world->kind_names.count + first);
}

static void note_end(wf_inquiry *inquiry, uint32_t link, wf_location end)
{
    const wf_profile *who = &inquiry->traveller;
    const wf_zone *zone = &inquiry->world->zones[end.zone];
    if (wf_bitset_has(who->avoided_zones, end.zone))
        wf_note(inquiry, on_link(WF_HURDLE_ZONE, end.zone, link));
    for (uint32_t i = 0; who->avoids_regions && i < zone->patch_count; i++)
        if (wf_bitset_has(who->avoided_regions, zone->patches[i].region) &&
            wf_zone_holds(zone, &zone->patches[i].shape, end.spot.at))
            wf_note(inquiry, on_link(WF_HURDLE_REGION, zone->patches[i].region, link));
}

static void note_own_cast(wf_inquiry *inquiry, uint32_t link, const wf_own_cast *cast)
{
    const uint32_t kind = wf_own_cast_kind(inquiry, (size_t)(cast - inquiry->traveller.casts));
    if (cast->hindrances >> WF_HINDERED_BY_KIND & 1)
        wf_note(inquiry, on_link(WF_HURDLE_KIND, kind, link));
    if (cast->hindrances >> WF_HINDERED_BY_ONLY_KINDS & 1)
        wf_note(inquiry, on_link(WF_HURDLE_ONLY_KINDS, kind, link));
    if (cast->hindrances >> WF_HINDERED_BY_LINK & 1)
        wf_note(inquiry, on_link(WF_HURDLE_LINK, link, link));
    note_end(inquiry, link, cast->to);
}

void wf_note_link(wf_inquiry *inquiry, uint32_t link)
{
    const wf_profile *who = &inquiry->traveller;
    const wf_own_cast *cast = wf_own_cast_of(inquiry, link);
    wf_note_link_edits(inquiry, link);
    if (cast) {
        note_own_cast(inquiry, link, cast);
        return;
    }
    const wf_link *own = &inquiry->world->links[link];
    if (own->condition != WF_NONE) {
        wf_encounter encounter = on_link(WF_HURDLE_CONDITION, own->condition, link);
        encounter.met = wf_profile_meets(who, own->condition);
        wf_note(inquiry, encounter);
    }
    if (wf_bitset_has(who->avoided_kinds, own->kind))
        wf_note(inquiry, on_link(WF_HURDLE_KIND, own->kind, link));
    if (wf_bitset_has(who->unlisted_kinds, own->kind))
        wf_note(inquiry, on_link(WF_HURDLE_ONLY_KINDS, own->kind, link));
    if (wf_bitset_has(who->avoided_links, link))
        wf_note(inquiry, on_link(WF_HURDLE_LINK, link, link));
    for (int end = 0; end < 2 && (who->avoids_zones || who->avoids_regions); end++)
        if (own->ends[end].zone != WF_NONE)
            note_end(inquiry, link, wf_port_location(inquiry->world, own->ends[end]));
}

void wf_note_ride(wf_inquiry *inquiry, uint32_t link, bool reversed, const wf_location *from)
{
    const wf_world *world = inquiry->world;
    wf_note_link(inquiry, link);
    if (wf_own_cast_of(inquiry, link))
        return;
    if (reversed && !world->blueprint.links.items[link].both_ways)
        wf_note(inquiry, on_link(WF_HURDLE_ONE_WAY_LINK, link, link));
    const uint32_t number = world->links[link].junction;
    if (number == WF_NONE || world->junctions.items[number].is_hub ||
        wf_can_cast(world, &world->junctions.items[number], from))
        return;
    wf_encounter encounter = on_link(WF_HURDLE_NOT_IN, number, link);
    encounter.zone = from->zone;
    const wf_zone *zone = &world->zones[from->zone];
    for (uint32_t i = 0; i < zone->patch_count; i++)
        if (wf_bars_region(world, &world->junctions.items[number], zone->patches[i].region) &&
            wf_zone_holds(zone, &zone->patches[i].shape, from->spot.at))
            encounter.region = zone->patches[i].region;
    wf_note(inquiry, encounter);
}

static bool is_at(const wf_world *world, wf_port port, uint32_t zone, wf_point at)
{
    return port.zone == zone && wf_same_point(wf_port_spot(world, port)->at, at);
}

static void note_link_leg(wf_inquiry *inquiry, const wf_leg *leg, uint32_t zone)
{
    const wf_world *world = inquiry->world;
    const wf_location from = {zone, {.at = leg->from.at}};
    /* By address, since an own cast may share its name with a link. */
    uint32_t link = wf_names_find(&world->link_names, leg->name);
    if (link == WF_NONE || wf_link_name(inquiry, link) != leg->name) {
        for (link = (uint32_t)world->blueprint.links.count; wf_link_name(inquiry, link) != leg->name;)
            link++;
        wf_note_link(inquiry, link);
        return;
    }
    const wf_link *own = &world->links[link];
    if (*leg->entrance) {
        const uint32_t entrance = wf_names_find(&world->link_names, leg->entrance);
        wf_note_ride(inquiry, entrance, world->links[entrance].ends[0].zone == WF_NONE, &from);
    }
    wf_note_ride(inquiry, link,
                 own->junction != WF_NONE ? own->ends[1].zone == WF_NONE
                                          : !is_at(world, own->ends[0], zone, leg->from.at),
                 &from);
}

/* A walk's points do not follow the floor's height, so a shape that is only near it counts on every storey. */
static bool passes(const wf_zone *zone, const wf_leg *leg, wf_barrier shape, double margin)
{
    if (margin > 0)
        shape = (wf_barrier){{shape.min.x, shape.min.y, -INFINITY},
                             {shape.max.x, shape.max.y, INFINITY},
                             shape.reach + margin,
                             shape.corners,
                             shape.corner_count};
    for (size_t i = 1; i < leg->point_count; i++)
        if (wf_barrier_meets(&shape, wf_to_ground_axes(leg->points[i - 1], zone->ground->up),
                             wf_to_ground_axes(leg->points[i], zone->ground->up)))
            return true;
    return false;
}

/* A shape that is this near may bar a walk. To note too many does no harm: the needless ones are weeded out. */
static double margin_in(const wf_inquiry *inquiry, const wf_zone *zone)
{
    return zone->ground->grain + inquiry->traveller.radius + 1e-6;
}

static void note_regions(wf_inquiry *inquiry, const wf_leg *leg, uint32_t number)
{
    const wf_profile *who = &inquiry->traveller;
    const wf_zone *zone = &inquiry->world->zones[number];
    for (const wf_patch *patch = zone->patches; patch && patch < zone->patches + zone->patch_count; patch++) {
        const uint32_t condition = inquiry->world->regions.items[patch->region].condition;
        const bool avoided = wf_bitset_has(who->avoided_regions, patch->region);
        if ((!avoided && condition == WF_NONE) || !passes(zone, leg, patch->shape, margin_in(inquiry, zone)))
            continue;
        const bool grazed = !passes(zone, leg, patch->shape, 0) || wf_zone_holds(zone, &patch->shape, leg->from.at);
        if (avoided)
            wf_note(inquiry, (wf_encounter){wf_hurdle_is(WF_HURDLE_REGION, patch->region), WF_NONE, patch->region,
                                            number, false, grazed});
        if (condition != WF_NONE)
            wf_note(inquiry, (wf_encounter){wf_hurdle_is(WF_HURDLE_CONDITION, condition), WF_NONE, patch->region,
                                            number, wf_profile_meets(who, condition), grazed});
    }
}

static void note_obstacles(wf_inquiry *inquiry, const wf_leg *leg, uint32_t number)
{
    const wf_zone *zone = &inquiry->world->zones[number];
    const wf_blocks blocks = wf_blocks_in(&inquiry->traveller, number);
    wf_note_blocks_near(inquiry, leg, number);
    for (size_t i = 0; i < blocks.count; i++)
        if (passes(zone, leg, blocks.items[i].shape, margin_in(inquiry, zone)))
            wf_note(inquiry, (wf_encounter){wf_hurdle_is(WF_HURDLE_OBSTACLE, blocks.items[i].number), WF_NONE, WF_NONE,
                                            number, false, false});
}

void wf_note_arrival(wf_inquiry *inquiry, uint32_t zone, wf_point at)
{
    note_obstacles(inquiry, &(wf_leg){.points = (wf_point[]){at, at}, .point_count = 2}, zone);
}

/* A zone lists its triggers in the order of their links. */
static void note_triggers(wf_inquiry *inquiry, const wf_leg *leg, uint32_t number)
{
    const wf_world *world = inquiry->world;
    const wf_zone *zone = &world->zones[number];
    for (uint32_t link = 0, seen = 0; seen < zone->triggers.count; link++)
        for (int end = 0; end < wf_trigger_count(&world->blueprint.links.items[link]); end++)
            if (world->links[link].ends[end].zone == number &&
                passes(zone, leg, zone->triggers.items[seen++], margin_in(inquiry, zone)))
                wf_note(inquiry,
                        (wf_encounter){wf_hurdle_is(WF_HURDLE_TRIGGER, link), link, WF_NONE, number, false, false});
}

static void note_roads(wf_inquiry *inquiry, const wf_leg *leg, uint32_t zone)
{
    const wf_world *world = inquiry->world;
    for (size_t road = 0; road < world->blueprint.roads.count; road++) {
        const wf_road_def *def = &world->blueprint.roads.items[road];
        for (size_t i = 1; i < leg->point_count && !def->both_ways; i++)
            if (is_at(world, world->waypoints[def->to], zone, leg->points[i - 1]) &&
                is_at(world, world->waypoints[def->from], zone, leg->points[i]))
                wf_note(inquiry, (wf_encounter){wf_hurdle_is(WF_HURDLE_ONE_WAY_ROAD, road), WF_NONE, WF_NONE, zone,
                                                false, false});
    }
}

void wf_note_trip(wf_inquiry *inquiry)
{
    const wf_trip *trip = wf_store_seal(&inquiry->trip, 0);
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        const uint32_t zone = wf_names_find(&inquiry->world->zone_names, leg->from.name);
        if (leg->type == WF_LEG_LINK) {
            note_link_leg(inquiry, leg, zone);
            wf_note_arrival(inquiry, wf_names_find(&inquiry->world->zone_names, leg->to.name), leg->to.at);
            continue;
        }
        note_regions(inquiry, leg, zone);
        note_obstacles(inquiry, leg, zone);
        if (leg->on_road && inquiry->scope >= WF_HURDLE_ONE_WAY_ROAD)
            note_roads(inquiry, leg, zone);
        if (!leg->on_road && inquiry->scope >= WF_HURDLE_TRIGGER)
            note_triggers(inquiry, leg, zone);
    }
}
