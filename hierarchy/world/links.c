/* Links, with the hubs, casts and triggers among them. */
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/world/stages.h"

#define LEAST_TRIGGER_HEIGHT 0.5 /* so that a small trigger still meets a floor that slopes */

typedef struct linker {
    wf_world *world;
    wf_moorings *moorings;
    wf_names hubs, casts;  /* junctions, by name and by `not_in` */
    uint32_t *forerunners; /* for each junction, the built world's that is barred in the same places, or WF_NONE */
    uint32_t original;     /* of the link in hand, or WF_NONE */
    wf_error *error;
} linker;

static const wf_world *built_world(const linker *work)
{
    return work->world->lending->lenders[0];
}

static wf_status read_not_in(const linker *work, const wf_link_def *def, wf_junction *junction)
{
    wf_world *world = work->world;
    for (const char *at = def->not_in; at && *at; at += *at == ';') {
        const size_t length = strcspn(at, ";");
        const char *name = wf_arena_text(&world->blueprint.text, at, length);
        if (!name)
            return wf_fail_memory(work->error);
        at += length;
        const uint32_t region = wf_names_find(&world->region_names, name),
                       zone = wf_names_find(&world->zone_names, name);
        if (region == WF_NONE && zone == WF_NONE)
            return wf_fail(work->error, WF_BAD_WORLD, "link %s is not to be cast in %s, which is no region or zone",
                           wf_quote(def->name).text, wf_quote(name).text);
        if (region != WF_NONE ? !wf_array_push(&junction->barred_regions, region)
                              : !wf_array_push(&junction->barred_zones, zone))
            return wf_fail_memory(work->error);
    }
    return WF_OK;
}

static wf_status find_junction(linker *work, const wf_link_def *def, uint32_t *number)
{
    wf_world *world = work->world;
    const bool is_hub = def->hub && *def->hub;
    const int ends = (def->from.zone != WF_NONE) + (def->to.zone != WF_NONE);
    *number = WF_NONE;
    if (is_hub ? ends != 1 : def->to.zone == WF_NONE || (ends == 1 && def->both_ways))
        return wf_fail(work->error, WF_BAD_WORLD, "link %s has the wrong ends for what it is",
                       wf_quote(def->name).text);
    if (ends == 2)
        return WF_OK;
    wf_names *names = is_hub ? &work->hubs : &work->casts;
    const char *name = is_hub ? def->hub : def->not_in ? def->not_in : "";
    *number = wf_names_find(names, name);
    if (*number != WF_NONE)
        return WF_OK;
    *number = (uint32_t)world->junctions.count;
    work->forerunners[*number] =
        work->original == WF_NONE ? WF_NONE : built_world(work)->links[work->original].junction;
    if (!wf_array_push(&world->junctions, (wf_junction){.is_hub = is_hub}) || !wf_names_add(names, name, *number))
        return wf_fail_memory(work->error);
    return is_hub ? WF_OK : read_not_in(work, def, &world->junctions.items[*number]);
}

/* Where the built world found an end of the link in hand. A copy may have its original's ends the other way round. */
static const wf_location *recall_end(const linker *work, wf_site site, wf_location *known)
{
    for (int side = 0; side < 2 && work->original != WF_NONE; side++) {
        const wf_world *built = built_world(work);
        const wf_link_def *def = &built->blueprint.links.items[work->original];
        const wf_site *own = side ? &def->to : &def->from;
        if (own->zone == work->world->zones[site.zone].original && wf_same_point(own->at, site.at)) {
            *known = wf_port_location(built, built->links[work->original].ends[side]);
            return known;
        }
    }
    return NULL;
}

/* A rectangle is stretched to hold a start that has moved to the floor. */
static wf_barrier trigger_shape(const wf_link_def *def, const wf_ground *ground, wf_point start)
{
    const wf_point at = wf_to_ground_axes(start, ground->up);
    wf_barrier shape = {at, at, def->trigger + WF_BARRIER_SLACK * ground->grain, NULL, 0};
    double height = def->trigger;
    if (def->has_trigger_box) {
        const double *box = def->trigger_box;
        shape.min = (wf_point){fmin(box[0], at.x), fmin(box[1], at.y), at.z};
        shape.max = (wf_point){fmax(box[2], at.x), fmax(box[3], at.y), at.z};
        height += ground->grain > 0 ? INFINITY : fmax(box[2] - box[0], box[3] - box[1]) / 2;
    }
    shape.min.z -= fmax(height, LEAST_TRIGGER_HEIGHT);
    shape.max.z += fmax(height, LEAST_TRIGGER_HEIGHT);
    return shape;
}

static wf_status enter_end(const linker *work, const wf_link_def *def, int side, wf_port *port)
{
    const wf_site site = side ? def->to : def->from;
    wf_mooring mooring = {.port = port};
    *port = (wf_port){WF_NONE, 0};
    if (site.zone == WF_NONE)
        return WF_OK;
    wf_location known;
    WF_TRY(wf_locate_site(work->world, "an end of link", def->name, site, recall_end(work, site, &known),
                          &mooring.location, work->error));
    if (!wf_array_push(work->moorings, mooring))
        return wf_fail_memory(work->error);
    if (!def->has_trigger || (side && !def->both_ways))
        return WF_OK;
    wf_zone *zone = &work->world->zones[site.zone];
    const wf_barrier trigger = trigger_shape(def, zone->ground, mooring.location.spot.at);
    return wf_array_push(&zone->triggers, trigger) ? WF_OK : wf_fail_memory(work->error);
}

static wf_status enter_link(linker *work, size_t number)
{
    wf_world *world = work->world;
    const wf_link_def *def = &world->blueprint.links.items[number];
    wf_link *link = &world->links[number];
    wf_lending *lending = world->lending;
    work->original = lending ? wf_take_up_row(lending, &lending->links, number) : WF_NONE;
    if (work->original != WF_NONE && lending->links.items[number].maker != WF_NONE)
        wf_note_copy(&world->link_copies, work->original, (uint32_t)number);
    WF_TRY(wf_enter_name(world, &world->link_names, "link", def->name, number, work->error));
    WF_TRY(wf_enter_condition(world, "link", def->name, def->condition, &link->condition, work->error));
    link->kind = wf_names_find(&world->kind_names, def->kind);
    if (link->kind == WF_NONE) {
        link->kind = (uint32_t)world->kind_names.count;
        WF_TRY(wf_enter_name(world, &world->kind_names, "kind", def->kind, link->kind, work->error));
    }
    WF_TRY(find_junction(work, def, &link->junction));
    WF_TRY(enter_end(work, def, 0, &link->ends[0]));
    return enter_end(work, def, 1, &link->ends[1]);
}

static bool lists(const wf_ids *ids, uint32_t id)
{
    for (size_t i = 0; i < ids->count; i++)
        if (ids->items[i] == id)
            return true;
    return false;
}

bool wf_bars_zone(const wf_world *world, const wf_junction *junction, uint32_t zone)
{
    const uint32_t original = world->zones[zone].original;
    return lists(&junction->barred_zones, zone) || (original != zone && lists(&junction->barred_zones, original));
}

bool wf_bars_region(const wf_world *world, const wf_junction *junction, uint32_t region)
{
    const uint32_t original = world->regions.items[region].original;
    return lists(&junction->barred_regions, region) ||
           (original != region && lists(&junction->barred_regions, original));
}

bool wf_can_cast(const wf_world *world, const wf_junction *junction, const wf_location *location)
{
    const wf_zone *zone = &world->zones[location->zone];
    for (uint32_t i = 0; i < zone->patch_count && junction->barred_regions.count > 0; i++)
        if (wf_bars_region(world, junction, zone->patches[i].region) &&
            wf_zone_holds(zone, &zone->patches[i].shape, location->spot.at))
            return false;
    return !junction->is_hub && !wf_bars_zone(world, junction, location->zone);
}

/* A rim lies zone by zone. */
static wf_status recall_rim(const linker *work, const wf_junction *forerunner, uint32_t zone)
{
    const uint32_t original = work->world->zones[zone].original;
    const wf_port *rim = forerunner->rim.items;
    size_t low = 0;
    for (size_t high = forerunner->rim.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (rim[middle].zone < original)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < forerunner->rim.count && rim[low].zone == original; low++)
        if (!wf_array_push(work->moorings, (wf_mooring){{zone, *wf_port_spot(built_world(work), rim[low])}, NULL}))
            return WF_NO_MEMORY;
    return WF_OK;
}

/* `shapes` has room for the zone's patches. */
static wf_status moor_rim_in(const linker *work, wf_junction *junction, uint32_t number, wf_barrier *shapes)
{
    const wf_zone *zone = &work->world->zones[number];
    size_t count = 0;
    for (uint32_t i = 0; i < zone->patch_count; i++)
        if (wf_bars_region(work->world, junction, zone->patches[i].region))
            shapes[count++] = zone->patches[i].shape;
    if (count == 0 || wf_bars_zone(work->world, junction, number))
        return WF_OK;
    const uint32_t forerunner = work->forerunners[junction - work->world->junctions.items];
    if (forerunner != WF_NONE && built_world(work)->zones[zone->original].ground == zone->ground)
        return recall_rim(work, &built_world(work)->junctions.items[forerunner], number);
    wf_spots rim = {0};
    wf_status status = zone->ground->kind->rim(zone->ground, shapes, count, false, &rim);
    for (size_t i = 0; status == WF_OK && i < rim.count; i++)
        if (!wf_array_push(work->moorings, (wf_mooring){{number, rim.items[i]}, NULL}))
            status = WF_NO_MEMORY;
    wf_array_free(&rim);
    return status;
}

/* The way out of a region to the nearest place to cast is then found by the index, like any other. */
static wf_status moor_rim(const linker *work, wf_junction *junction, wf_barrier *shapes)
{
    const size_t first = work->moorings->count;
    for (uint32_t zone = 0; zone < work->world->blueprint.zones.count && junction->barred_regions.count > 0; zone++)
        WF_TRY(moor_rim_in(work, junction, zone, shapes));
    if (!wf_array_reserve(&junction->rim, work->moorings->count - first))
        return WF_NO_MEMORY;
    for (size_t i = first; i < work->moorings->count; i++)
        work->moorings->items[i].port = &junction->rim.items[junction->rim.count++];
    return WF_OK;
}

wf_status wf_enter_links(wf_world *world, wf_moorings *moorings, wf_error *error)
{
    linker work = {.world = world, .moorings = moorings, .error = error};
    wf_barrier *shapes = wf_allocate(wf_barrier, world->blueprint.regions.count);
    world->links = wf_allocate(wf_link, world->blueprint.links.count);
    work.forerunners = wf_allocate(uint32_t, world->blueprint.links.count);
    wf_status status =
        world->links && work.forerunners && shapes && wf_names_reserve(&world->link_names, world->blueprint.links.count)
            ? WF_OK
            : wf_fail_memory(error);
    for (size_t i = 0; status == WF_OK && i < world->blueprint.links.count; i++)
        status = enter_link(&work, i);
    for (size_t i = 0; status == WF_OK && i < world->junctions.count; i++)
        if (moor_rim(&work, &world->junctions.items[i], shapes) != WF_OK)
            status = wf_fail_memory(error);
    free(shapes);
    free(work.forerunners);
    wf_names_free(&work.hubs);
    wf_names_free(&work.casts);
    return status;
}
