/* Copies each instance's zones, with all that lies in them and every way out. */
#include <string.h>

#include "core/error.h"
#include "core/text.h"
#include "hierarchy/live/remake_draft.h"

/* Rows of the built world, by zone or by junction, each list in the order of its table. Both count from 1. */
typedef struct row_lists {
    uint32_t *first, *next;
} row_lists;

/* A link is in ENDS twice, as twice its number plus the side, and in HUB_ROWS by its junction. */
enum { ENDS, HUB_ROWS, PLACES, REGIONS, WAYPOINTS, ROADS, LISTS };

typedef struct copier {
    wf_draft *draft;
    const wf_blueprint *source;
    row_lists lists[LISTS];
    uint32_t *zone_copies;     /* the latest of each, which is the instance's if it is not before `first_zone` */
    uint32_t *waypoint_copies; /* the latest of each */
    uint32_t *hub_marks;       /* by junction: `first_zone`, once the instance has it */
    uint32_t first_zone;
    const char *prefix;
    size_t prefix_length;
} copier;

#define EACH_ROW(row, lists, key)                                                                                      \
    for (uint32_t row = (lists).first[key] - 1; (row) != WF_NONE; (row) = (lists).next[row] - 1)

static uint32_t key_of_row(const wf_world *built, int list, size_t row)
{
    const wf_blueprint *source = &built->blueprint;
    switch (list) {
    case ENDS:
        return built->links[row / 2].ends[row % 2].zone;
    case HUB_ROWS:
        return built->links[row].junction;
    case PLACES:
        return source->places.items[row].site.zone;
    case REGIONS:
        return source->regions.items[row].zone;
    case WAYPOINTS:
        return built->waypoints[row].zone;
    default:
        return built->waypoints[source->roads.items[row].from].zone;
    }
}

static bool list_rows(copier *work)
{
    const wf_world *built = work->draft->built;
    const wf_blueprint *source = work->source;
    const size_t counts[LISTS] = {2 * source->links.count, source->links.count,     source->places.count,
                                  source->regions.count,   source->waypoints.count, source->roads.count};
    for (int list = 0; list < LISTS; list++) {
        row_lists *own = &work->lists[list];
        own->first = wf_allocate(uint32_t, list == HUB_ROWS ? built->junctions.count : source->zones.count);
        own->next = wf_allocate(uint32_t, counts[list]);
        if (!own->first || !own->next)
            return false;
        for (size_t row = counts[list]; row-- > 0;) {
            const uint32_t key = key_of_row(built, list, row);
            if (key != WF_NONE) {
                own->next[row] = own->first[key];
                own->first[key] = (uint32_t)row + 1;
            }
        }
    }
    work->zone_copies = wf_allocate(uint32_t, source->zones.count);
    work->waypoint_copies = wf_allocate(uint32_t, source->waypoints.count);
    work->hub_marks = wf_allocate(uint32_t, built->junctions.count);
    return work->zone_copies && work->waypoint_copies && work->hub_marks;
}

static bool add_prefix(const copier *work, const char **name)
{
    const size_t length = strlen(*name);
    char *text = wf_arena_take(&work->draft->blueprint->text, work->prefix_length + length + 2);
    if (!text)
        return false;
    memcpy(text, work->prefix, work->prefix_length);
    text[work->prefix_length] = '/';
    memcpy(text + work->prefix_length + 1, *name, length + 1);
    *name = text;
    return true;
}

static bool is_inside(const copier *work, wf_site site)
{
    return site.zone != WF_NONE && work->zone_copies[site.zone] >= work->first_zone;
}

/* Keeps every direction of a link that begins in the instance or at its hub. A trigger lies round a start. */
static bool copy_link(const copier *work, uint32_t number)
{
    wf_link_def def = work->source->links.items[number];
    const bool begins[2] = {def.from.zone == WF_NONE || is_inside(work, def.from),
                            def.both_ways && (def.to.zone == WF_NONE || is_inside(work, def.to))};
    if (!begins[0] && !begins[1])
        return true;
    if (!begins[0]) {
        const wf_site start = def.to;
        def.to = def.from;
        def.from = start;
    }
    def.both_ways = begins[0] && begins[1];
    def.has_trigger &= def.both_ways || def.from.zone != WF_NONE;
    def.from.zone = is_inside(work, def.from) ? work->zone_copies[def.from.zone] : def.from.zone;
    def.to.zone = is_inside(work, def.to) ? work->zone_copies[def.to.zone] : def.to.zone;
    if (!add_prefix(work, &def.name) || (def.hub && *def.hub && !add_prefix(work, &def.hub)))
        return false;
    return wf_names_find(&work->draft->removed, def.name) != WF_NONE || wf_draft_row(work->draft, links, def, number);
}

/* A hub that can be entered from an instance is copied whole but for its outer entrances, so that a ride from inside
 * can end in the instance or outside it, and no ride from outside leads in. */
static bool copy_links_from(const copier *work, uint32_t zone)
{
    EACH_ROW(end, work->lists[ENDS], zone)
    {
        const wf_link_def *def = &work->source->links.items[end / 2];
        const uint32_t hub = work->draft->built->links[end / 2].junction;
        if (end % 2 && (!def->both_ways || is_inside(work, def->from)))
            continue;
        if (hub == WF_NONE && !copy_link(work, end / 2))
            return false;
        if (hub == WF_NONE || work->hub_marks[hub] == work->first_zone)
            continue;
        work->hub_marks[hub] = work->first_zone;
        EACH_ROW(row, work->lists[HUB_ROWS], hub)
        {
            if (!copy_link(work, row))
                return false;
        }
    }
    return true;
}

static bool copy_contents(const copier *work, uint32_t zone)
{
    wf_draft *draft = work->draft;
    const uint32_t copy = work->zone_copies[zone];
    bool fits = true;
    EACH_ROW(row, work->lists[PLACES], zone)
    {
        wf_place_def def = work->source->places.items[row];
        def.site.zone = copy;
        fits = fits && add_prefix(work, &def.name) && wf_draft_row(draft, places, def, row);
    }
    EACH_ROW(row, work->lists[REGIONS], zone)
    {
        wf_region_def def = work->source->regions.items[row];
        def.zone = copy;
        fits = fits && add_prefix(work, &def.name) && wf_draft_row(draft, regions, def, row);
    }
    EACH_ROW(row, work->lists[WAYPOINTS], zone)
    {
        wf_waypoint_def def = work->source->waypoints.items[row];
        def.site.zone = copy;
        work->waypoint_copies[row] = (uint32_t)draft->blueprint->waypoints.count;
        fits = fits && add_prefix(work, &def.name) && wf_draft_row(draft, waypoints, def, row);
    }
    EACH_ROW(row, work->lists[ROADS], zone)
    {
        wf_road_def def = work->source->roads.items[row];
        def.from = work->waypoint_copies[def.from];
        def.to = work->waypoint_copies[def.to];
        fits = fits && wf_array_push(&draft->blueprint->roads, def);
    }
    return fits && copy_links_from(work, zone);
}

static wf_status copy_zone(const copier *work, const char *name)
{
    wf_draft *draft = work->draft;
    wf_names *names = &draft->remade->world.zone_names;
    uint32_t zone;
    WF_TRY(wf_find_name(names, "zone", name, &zone, draft->error));
    if (zone >= work->source->zones.count)
        return wf_fail(draft->error, WF_BAD_REQUEST, "zone %s is itself a copy: name its template, %s",
                       wf_quote(name).text,
                       wf_quote(work->source->zones.items[draft->lending.zones.items[zone].original].name).text);
    if (work->zone_copies[zone] >= work->first_zone)
        return wf_fail(draft->error, WF_BAD_REQUEST, "zone %s is named twice", wf_quote(name).text);
    wf_zone_def def = work->source->zones.items[zone];
    work->zone_copies[zone] = (uint32_t)draft->blueprint->zones.count;
    if (!add_prefix(work, &def.name))
        return wf_fail_memory(draft->error);
    if (wf_names_find(names, def.name) != WF_NONE)
        return wf_fail(draft->error, WF_CONFLICT, "there is already a zone %s", wf_quote(def.name).text);
    return wf_names_add(names, def.name, work->zone_copies[zone]) && wf_draft_row(draft, zones, def, zone)
               ? WF_OK
               : wf_fail_memory(draft->error);
}

static wf_status check_room(const wf_blueprint *blueprint, wf_error *error)
{
    const struct {
        const char *what;
        size_t count, most;
    } tables[] = {{"zones", blueprint->zones.count, WF_MAX_ZONES},
                  {"links", blueprint->links.count, WF_MAX_LINKS},
                  {"places", blueprint->places.count, WF_MAX_PLACES},
                  {"rows of regions", blueprint->regions.count, (size_t)10 * WF_MAX_REGION_ROWS},
                  {"waypoints", blueprint->waypoints.count, WF_MAX_WAYPOINTS},
                  {"roads", blueprint->roads.count, WF_MAX_ROADS}};
    for (size_t i = 0; i < WF_COUNT_OF(tables); i++)
        if (tables[i].count > tables[i].most)
            return wf_fail(error, WF_TOO_LARGE, "a world and its instances may have at most %zu %s", tables[i].most,
                           tables[i].what);
    return WF_OK;
}

static wf_status copy_instance(copier *work, const wf_change *change)
{
    wf_draft *draft = work->draft;
    if (!work->hub_marks && !list_rows(work))
        return wf_fail_memory(draft->error);
    work->prefix = change->name;
    work->prefix_length = strlen(change->name);
    work->first_zone = (uint32_t)draft->blueprint->zones.count;
    for (size_t i = 0; i < change->zones.count; i++)
        WF_TRY(copy_zone(work, change->zones.items[i]));
    for (size_t i = work->first_zone; i < draft->blueprint->zones.count; i++)
        if (!copy_contents(work, draft->lending.zones.items[i].original))
            return wf_fail_memory(draft->error);
    return check_room(draft->blueprint, draft->error);
}

wf_status wf_draft_instances(wf_draft *draft)
{
    copier work = {.draft = draft, .source = &draft->built->blueprint};
    wf_status status = WF_OK;
    for (size_t i = 0; status == WF_OK && i < draft->entries->count; i++) {
        const wf_change *change = wf_take_up_change(draft, i, WF_ADD_INSTANCE);
        status = change ? copy_instance(&work, change) : WF_OK;
    }
    for (int list = 0; list < LISTS; list++) {
        free(work.lists[list].first);
        free(work.lists[list].next);
    }
    free(work.zone_copies);
    free(work.waypoint_copies);
    free(work.hub_marks);
    return status;
}
