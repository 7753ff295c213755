/* Ends and places that are not on the floor, and work only because `snap` moves them there. */
#include <math.h>

#include "hierarchy/check/audit.h"

#define MESH_LEEWAY 0.05 /* coordinates are typed to a decimal or two */

/* Height counts for nothing: it is seldom typed exactly, and walls stand upright. */
static bool was_moved(const wf_ground *ground, wf_point written, wf_point found)
{
    const wf_point a = wf_to_ground_axes(written, ground->up), b = wf_to_ground_axes(found, ground->up);
    if (ground->grain > 0)
        return fmax(fabs(a.x - b.x), fabs(a.y - b.y)) > ground->grain * (0.5 + WF_BARRIER_SLACK);
    return hypot(a.x - b.x, a.y - b.y) > ground->free_radius + MESH_LEEWAY;
}

static void check_footing(wf_audit *audit, wf_culprit culprit, const char *verb, const wf_spot *found)
{
    const wf_world *world = audit->world;
    const wf_ground *ground = world->zones[culprit.site.zone].ground;
    if (!was_moved(ground, culprit.site.at, found->at))
        return;
    wf_flag(audit, WF_FLAW_in_wall, culprit, "%s %s %s at %s; routes use %s, so move it there or mend the map",
            wf_quote(culprit.name).text, verb, ground->kind->id == WF_KIND_GRID ? "in a wall" : "off the floor",
            wf_spell_site(world, culprit.site).text,
            wf_spell_site(world, (wf_site){culprit.site.zone, found->at}).text);
}

void wf_check_walls(wf_audit *audit)
{
    const wf_world *world = audit->world;
    for (uint32_t link = 0; link < world->blueprint.links.count; link++)
        for (int end = 0; end < 2; end++)
            if (world->links[link].ends[end].zone != WF_NONE && wf_is_authored_link(world, link))
                check_footing(audit, wf_blame_link(world, link, end), end ? "ends" : "starts",
                              wf_port_spot(world, world->links[link].ends[end]));
    for (uint32_t place = 0; place < world->blueprint.places.count; place++)
        if (!wf_is_instance_zone(world, world->places[place].zone))
            check_footing(audit, wf_blame_place(world, place), "lies", &world->places[place].spot);
    for (uint32_t i = 0; i < world->blueprint.waypoints.count; i++) {
        const wf_waypoint_def *def = &world->blueprint.waypoints.items[i];
        if (!wf_is_instance_zone(world, def->site.zone))
            check_footing(audit, (wf_culprit){"waypoints", def->name, def->cited, def->site}, "lies",
                          wf_port_spot(world, world->waypoints[i]));
    }
}
