/* Ends whose coordinates have changed places. Most links have a partner that leads back, and that tells where the end
 * should be. */
#include <math.h>

#include "hierarchy/check/audit.h"

enum { NEAR_CELLS = 6, FAR_CELLS = 20, MOST_COMPARED = 50000000 };

/* A link that leads one way, by its zones. */
typedef struct zone_hop {
    uint32_t zones[2], link;
} zone_hop;

typedef struct swap_search {
    wf_audit *audit;
    WF_ARRAY(zone_hop) hops;
    size_t compared;
} swap_search;

static int by_hop_zones(const void *left, const void *right)
{
    const zone_hop *a = left, *b = right;
    int order = 0;
    wf_order_by(&order, a->zones[0], b->zones[0]);
    wf_order_by(&order, a->zones[1], b->zones[1]);
    wf_order_by(&order, a->link, b->link);
    return order;
}

static size_t first_hop_from(const swap_search *search, zone_hop wanted)
{
    size_t low = 0;
    for (size_t high = search->hops.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (by_hop_zones(&search->hops.items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static wf_site with_axes_swapped(const wf_world *world, wf_site site)
{
    const uint32_t up = world->zones[site.zone].ground->up;
    const wf_point at = wf_to_ground_axes(site.at, up);
    return (wf_site){site.zone, wf_to_user_axes((wf_point){at.y, at.x, at.z}, up)};
}

/* In cells, or in units where there are none. */
static double cells_between(const wf_world *world, wf_site one, wf_site other)
{
    const wf_ground *ground = world->zones[one.zone].ground;
    const wf_point a = wf_to_ground_axes(one.at, ground->up), b = wf_to_ground_axes(other.at, ground->up);
    const double across = fabs(a.x - b.x), along = fabs(a.y - b.y);
    return (across > along ? across : along) / (ground->grain > 0 ? ground->grain : 1);
}

/* A link that would lead back if this end were swapped; WF_NONE if there is none, or if one leads back as it is. */
static uint32_t find_swapped_partner(swap_search *search, uint32_t link, int end)
{
    const wf_world *world = search->audit->world;
    const wf_link_def *links = world->blueprint.links.items;
    const wf_site own = wf_link_site(&links[link], end), other = wf_link_site(&links[link], !end);
    const wf_site swapped = with_axes_swapped(world, own);
    const zone_hop back = {{links[link].to.zone, links[link].from.zone}, 0};
    uint32_t partner = WF_NONE;
    for (size_t i = first_hop_from(search, back); i < search->hops.count; i++, search->compared++) {
        const zone_hop *hop = &search->hops.items[i];
        if (hop->zones[0] != back.zones[0] || hop->zones[1] != back.zones[1])
            break;
        if (hop->link == link || cells_between(world, other, wf_link_site(&links[hop->link], end)) > NEAR_CELLS)
            continue;
        const wf_site facing = wf_link_site(&links[hop->link], !end);
        if (cells_between(world, own, facing) < FAR_CELLS)
            return WF_NONE;
        if (cells_between(world, swapped, facing) <= NEAR_CELLS)
            partner = hop->link;
    }
    return partner;
}

/* Of two links that disagree, either may be wrong. One that starts or ends where others do is taken to be right. */
static size_t count_neighbouring_ends(swap_search *search, wf_site site)
{
    const wf_world *world = search->audit->world;
    size_t count = 0;
    for (size_t i = 0; i < world->blueprint.links.count; i++, search->compared++)
        for (int end = 0; end < 2; end++) {
            const wf_site other = wf_link_site(&world->blueprint.links.items[i], end);
            count += other.zone == site.zone && cells_between(world, site, other) <= NEAR_CELLS;
        }
    return count;
}

static bool has_floor_within(const wf_world *world, wf_site site, double snap)
{
    const wf_ground *ground = world->zones[site.zone].ground;
    wf_spot spot;
    return ground->kind->locate(ground, site.at, snap, &spot);
}

/* The higher, the likelier the end is right as it stands. */
static size_t credit_of_end(swap_search *search, wf_site site)
{
    const wf_world *world = search->audit->world;
    if (!has_floor_within(world, with_axes_swapped(world, site), world->zones[site.zone].def->snap))
        return SIZE_MAX;
    return has_floor_within(world, site, 0) ? count_neighbouring_ends(search, site) : 0;
}

static void check_end_for_swap(swap_search *search, uint32_t link, int end)
{
    const wf_world *world = search->audit->world;
    const uint32_t partner = find_swapped_partner(search, link, end);
    if (partner == WF_NONE)
        return;
    const wf_culprit culprit = wf_blame_link(world, link, end), back = wf_blame_link(world, partner, !end);
    const size_t own = credit_of_end(search, culprit.site), other = credit_of_end(search, back.site);
    if (own == SIZE_MAX || own > other ||
        (own == other && link > partner && find_swapped_partner(search, partner, !end) == link))
        return;
    wf_flag(search->audit, WF_FLAW_swapped_axes, culprit,
            "%s %s at %s, but the way back, %s, %s at %s; one of the two seems to have its coordinates swapped",
            wf_quote(culprit.name).text, end ? "ends" : "starts", wf_spell_site(world, culprit.site).text,
            wf_spell_row(back.name, back.cited).text, end ? "starts" : "ends", wf_spell_site(world, back.site).text);
}

void wf_check_swaps(wf_audit *audit)
{
    const wf_world *world = audit->world;
    swap_search search = {.audit = audit};
    for (uint32_t i = 0; i < world->blueprint.links.count; i++) {
        const wf_link_def *def = &world->blueprint.links.items[i];
        if (world->links[i].junction == WF_NONE && !def->both_ways && wf_is_authored_link(world, i))
            wf_audit_had(audit, wf_array_push(&search.hops, (zone_hop){{def->from.zone, def->to.zone}, i}));
    }
    if (search.hops.count > 0)
        qsort(search.hops.items, search.hops.count, sizeof(zone_hop), by_hop_zones);
    for (size_t i = 0; i < search.hops.count && search.compared < MOST_COMPARED; i++)
        for (int end = 0; end < 2; end++)
            check_end_for_swap(&search, search.hops.items[i].link, end);
    wf_array_free(&search.hops);
}
