#include "hierarchy/live/recheck.h"

#include <string.h>

#include "hierarchy/live/snapshot.h"
#include "hierarchy/world/blocks.h"
#include "hierarchy/world/outline.h"

typedef struct review {
    const wf_world *world;
    const wf_profile *profile;
    uint64_t revision;
    wf_entry *const *news; /* the entries made since, if zones, links or floor have changed */
    size_t news_count;
} review;

static const wf_breach NO_BREACH = {NULL, NULL};

static const wf_change *news_of(const review *look, size_t index, wf_change_type type)
{
    const wf_entry *entry = look->news[index];
    return entry->due == 0 && entry->change.type == type ? &entry->change : NULL;
}

/* Whether the zone or link that has this name now may not be the one that had it then. */
static bool is_replaced(const review *look, const char *name, bool is_link)
{
    for (size_t i = 0; i < look->news_count; i++) {
        const wf_change *link = news_of(look, i, WF_ADD_LINK), *instance = news_of(look, i, WF_ADD_INSTANCE);
        const size_t length = instance ? strlen(instance->name) : 0;
        if ((link && is_link && strcmp(link->name, name) == 0) ||
            (instance && strncmp(instance->name, name, length) == 0 && name[length] == '/'))
            return true;
    }
    return wf_snapshot_unrecorded(look->world, name) > look->revision;
}

/* A new change of this type whose shape comes within `margin` of the points' line. */
static const char *rework_near(const review *look, wf_change_type type, const wf_zone *zone, const wf_point ends[2],
                               double margin)
{
    const uint32_t up = zone->ground->up;
    for (size_t i = 0; i < look->news_count; i++) {
        const wf_change *change = news_of(look, i, type);
        if (!change || strcmp(change->outline->zone, zone->def->name) != 0)
            continue;
        /* A walk's points do not follow the floor's height. */
        wf_barrier shape = wf_outline_shape(change->outline);
        shape.reach += margin;
        shape.min.z = -2 * WF_MAX_COORDINATE;
        shape.max.z = 2 * WF_MAX_COORDINATE;
        if (wf_barrier_meets(&shape, wf_to_ground_axes(ends[0], up), wf_to_ground_axes(ends[1], up)))
            return change->name;
    }
    return NULL;
}

static wf_breach check_link_end(const review *look, const char *name, wf_location end)
{
    const wf_zone *zone = &look->world->zones[end.zone];
    const char *block = wf_block_at(look->profile, &end);
    if (block)
        return (wf_breach){"block", block};
    /* An end lies on the nearest floor, so moves with it. */
    const wf_point at[2] = {end.spot.at, end.spot.at};
    const bool may_have_moved = wf_snapshot_unrecorded(look->world, zone->def->name) > look->revision ||
                                rework_near(look, WF_CLEAR, zone, at, zone->ground->grain);
    return may_have_moved ? (wf_breach){"changed", name} : NO_BREACH;
}

static wf_breach check_link(const review *look, const char *name)
{
    wf_breach breach = NO_BREACH;
    bool is_own = false;
    for (size_t i = 0; !breach.cause && i < look->profile->cast_count; i++)
        if (strcmp(look->profile->casts[i].name, name) == 0) {
            const wf_location to = look->profile->casts[i].to;
            is_own = true;
            breach = is_replaced(look, look->world->zones[to.zone].def->name, false) ? (wf_breach){"changed", name}
                                                                                     : check_link_end(look, name, to);
        }
    const uint32_t link = wf_names_find(&look->world->link_names, name);
    if (breach.cause || link == WF_NONE)
        return breach.cause || is_own ? breach : (wf_breach){"removed", name};
    if (wf_link_is_closed(look->world->standing, link))
        return (wf_breach){"closed", name};
    if (is_replaced(look, name, true))
        return (wf_breach){"changed", name};
    for (int end = 0; end < 2 && !breach.cause; end++)
        if (look->world->links[link].ends[end].zone != WF_NONE)
            breach = check_link_end(look, name, wf_port_location(look->world, look->world->links[link].ends[end]));
    return breach;
}

/* As when planning, a trigger that holds either end of the walk is no barrier to it. */
static bool meets_trigger(const wf_zone *zone, const wf_leg_outline *leg, const wf_point ends[2])
{
    for (size_t i = 0; i < zone->triggers.count; i++) {
        const wf_barrier *trigger = &zone->triggers.items[i];
        if (!wf_zone_holds(zone, trigger, leg->points[0]) &&
            !wf_zone_holds(zone, trigger, leg->points[leg->point_count - 1]) &&
            wf_stride_is_barred(zone->ground, ends, trigger))
            return true;
    }
    return false;
}

/* A walk given by its ends alone may go anywhere between them. */
static bool is_only_ends(const wf_zone *zone, const wf_leg_outline *leg)
{
    const wf_ground *ground = zone->ground;
    if (leg->point_count != 2 || leg->on_road)
        return false;
    wf_move move = {.towards = leg->points[1]};
    if (!ground->kind->locate(ground, leg->points[0], zone->def->snap, &move.from))
        return true;
    ground->kind->raycast(ground, &move);
    return move.blocked;
}

static wf_breach check_walk(const review *look, const wf_leg_outline *leg)
{
    const uint32_t number = wf_names_find(&look->world->zone_names, leg->zone);
    if (number == WF_NONE)
        return (wf_breach){"removed", leg->zone};
    const wf_zone *zone = &look->world->zones[number];
    if (is_replaced(look, leg->zone, false))
        return (wf_breach){"changed", leg->zone};
    const bool remade = look->world->ledger->remade > look->revision;
    for (size_t i = leg->point_count > 1; i < leg->point_count; i++) {
        const wf_point ends[2] = {leg->points[i ? i - 1 : 0], leg->points[i]};
        const char *name = wf_block_on_line(look->profile, number, ends, !leg->on_road);
        if (name)
            return (wf_breach){"block", name};
        name = leg->on_road ? NULL : rework_near(look, WF_SET_TERRAIN, zone, ends, zone->ground->grain);
        if (name)
            return (wf_breach){"terrain", name};
        if (remade && !leg->on_road && meets_trigger(zone, leg, ends))
            return (wf_breach){"trigger", leg->zone};
    }
    const bool in_doubt = (remade || wf_standing_in(look->world->standing, number)) && is_only_ends(zone, leg);
    return in_doubt ? (wf_breach){"no_points", leg->zone} : NO_BREACH;
}

wf_breach wf_recheck_leg(const wf_world *snapshot, const wf_profile *profile, uint64_t revision,
                         const wf_leg_outline *leg)
{
    const wf_entries *entries = &snapshot->ledger->entries;
    size_t first = entries->count;
    while (snapshot->ledger->remade > revision && first > 0 && entries->items[first - 1]->revision > revision)
        first--;
    const review look = {snapshot, profile, revision, first < entries->count ? entries->items + first : NULL,
                         entries->count - first};
    if (!leg->link)
        return check_walk(&look, leg);
    const wf_breach breach = leg->entrance && *leg->entrance ? check_link(&look, leg->entrance) : NO_BREACH;
    return breach.cause ? breach : check_link(&look, leg->link);
}
