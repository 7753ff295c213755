#include "hierarchy/live/recheck.h"

#include <math.h>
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
static const double ANYWHERE = 8 * WF_MAX_COORDINATE; /* farther than any two points lie apart */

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
    const wf_point at[2] = {end.spot.at, end.spot.at};
    const char *terrain = rework_near(look, WF_SET_TERRAIN, zone, at, look->profile->radius + zone->ground->grain);
    if (terrain && look->profile->reweight_count > 0) /* only a traveller's own weights can bar it */
        return (wf_breach){"terrain", terrain};
    /* An end lies on the nearest floor, so moves with it. */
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
static bool trigger_bars(const wf_zone *zone, const wf_barrier *trigger, const wf_leg_outline *leg)
{
    return !wf_zone_holds(zone, trigger, leg->points[0]) &&
           !wf_zone_holds(zone, trigger, leg->points[leg->point_count - 1]);
}

static bool meets_trigger(const wf_zone *zone, const wf_leg_outline *leg, const wf_point ends[2])
{
    for (size_t i = 0; i < zone->triggers.count; i++)
        if (trigger_bars(zone, &zone->triggers.items[i], leg) &&
            wf_stride_is_barred(zone->ground, ends, &zone->triggers.items[i]))
            return true;
    return false;
}

/* Two points may be only a walk's ends. It then keeps to an ellipse round them, and this is half its width. */
static double leeway_of(const wf_ground *ground, const wf_leg_outline *leg)
{
    if (leg->point_count != 2)
        return 0;
    const bool by_cells = ground->grain > 0 && !leg->on_road;
    const wf_point a = leg->points[0], b = leg->points[1];
    const double straight = hypot(hypot(a.x - b.x, a.y - b.y), by_cells ? 0 : a.z - b.z);
    const double longest = leg->length * (by_cells ? 1 + ground->overrun : 1);
    if (!(longest > 0 && longest < ANYWHERE))
        return ANYWHERE;
    /* A grid rounds its diagonal, but its smallest detour is far more. */
    return longest <= straight * (1 + (by_cells ? 2e-7 : 1e-12)) ? 0
                                                                 : sqrt(longest * longest - straight * straight) / 2;
}

static bool could_meet(const wf_ground *ground, const wf_leg_outline *leg, wf_barrier shape, double leeway,
                       double margin)
{
    const double rise = ground->grain > 0 ? ANYWHERE : leeway; /* a grid's lengths leave out height */
    shape.reach += leeway + margin;
    shape.min.z -= rise;
    shape.max.z += rise;
    return wf_barrier_meets(&shape, wf_to_ground_axes(leg->points[0], ground->up),
                            wf_to_ground_axes(leg->points[1], ground->up));
}

/* Whether anything new lies where a walk of two points might go. */
static bool may_stray_into_news(const review *look, const wf_zone *zone, const wf_leg_outline *leg, double leeway)
{
    const wf_ledger *ledger = look->world->ledger;
    const double margin = look->profile->radius + 2 * zone->ground->grain;
    for (size_t i = ledger->entries.count; i-- > 0 && ledger->entries.items[i]->revision > look->revision;) {
        const wf_change *change = &ledger->entries.items[i]->change;
        if (ledger->entries.items[i]->due == 0 &&
            (change->type == WF_BLOCK || (change->type == WF_SET_TERRAIN && !leg->on_road)) &&
            strcmp(change->outline->zone, zone->def->name) == 0 &&
            could_meet(zone->ground, leg, wf_outline_shape(change->outline), leeway, margin))
            return true;
    }
    for (size_t i = 0; ledger->remade > look->revision && !leg->on_road && i < zone->triggers.count; i++)
        if (trigger_bars(zone, &zone->triggers.items[i], leg) &&
            could_meet(zone->ground, leg, zone->triggers.items[i], leeway, margin))
            return true;
    return false;
}

static wf_breach check_points(const review *look, uint32_t number, const wf_leg_outline *leg)
{
    const wf_zone *zone = &look->world->zones[number];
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
    return NO_BREACH;
}

static wf_breach check_walk(const review *look, const wf_leg_outline *leg)
{
    const uint32_t number = wf_names_find(&look->world->zone_names, leg->zone);
    if (number == WF_NONE)
        return (wf_breach){"removed", leg->zone};
    if (is_replaced(look, leg->zone, false))
        return (wf_breach){"changed", leg->zone};
    const wf_zone *zone = &look->world->zones[number];
    const double leeway = leeway_of(zone->ground, leg);
    if (leeway > 0 && !may_stray_into_news(look, zone, leg, leeway))
        return NO_BREACH;
    const wf_breach breach = check_points(look, number, leg);
    return breach.cause || leeway == 0 ? breach : (wf_breach){"no_points", leg->zone};
}

wf_breach wf_recheck_leg(const wf_world *snapshot, const wf_profile *profile, uint64_t revision,
                         const wf_leg_outline *leg)
{
    const wf_entries *entries = &snapshot->ledger->entries;
    size_t first = entries->count;
    while (snapshot->ledger->remade > revision && first > 0 && entries->items[first - 1]->revision > revision)
        first--;
    review look = {snapshot, profile, revision, NULL, 0};
    if (first < entries->count) {
        look.news = entries->items + first;
        look.news_count = entries->count - first;
    }
    if (!leg->link)
        return check_walk(&look, leg);
    const wf_breach breach = leg->entrance && *leg->entrance ? check_link(&look, leg->entrance) : NO_BREACH;
    return breach.cause ? breach : check_link(&look, leg->link);
}
