/* Where a sample can stand. */
#include "hierarchy/plan/track/judge.h"

static const double ON_FLOOR = 1e-9;

void wf_begin_sighting(const wf_judge *judge, uint32_t zone, wf_point at, wf_sighting *seen)
{
    const wf_ground *ground = judge->world->zones[zone].ground;
    const double unit = ground->grain > 0 ? ground->grain : 1;
    seen->zone = zone;
    seen->at = at;
    seen->distance = judge->rules.distance == WF_UNSET ? 1.5 * unit : judge->rules.distance + ON_FLOOR;
    seen->height = judge->rules.height == WF_UNSET ? 2 * unit : judge->rules.height + 1e-6;
    seen->shortfall = seen->distance;
    seen->has_places = false;
    seen->stands.count = 0;
    seen->roads.count = 0;
}

double wf_offset_from(const wf_judge *judge, const wf_sighting *seen, wf_point at)
{
    const uint32_t up = judge->world->zones[seen->zone].ground->up;
    const wf_point a = wf_to_ground_axes(seen->at, up), b = wf_to_ground_axes(at, up);
    return fabs(a.z - b.z) <= seen->height ? sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)) : INFINITY;
}

bool wf_is_on_floor(const wf_stands *stands)
{
    return stands->count > 0 && stands->offsets[0] <= ON_FLOOR;
}

/* A waypoint is a place of its own only where no road speaks for it. */
static void find_waypoint(wf_judge *judge, wf_sighting *seen)
{
    const wf_ground *ground = judge->world->zones[seen->zone].ground;
    wf_spot spot;
    if (seen->roads.count == 0 && ground->kind->locate(ground, seen->at, seen->distance + seen->height, &spot) &&
        wf_offset_from(judge, seen, spot.at) <= seen->distance && !wf_line_is_shut(judge, seen->zone, spot.at, spot.at))
        wf_stands_offer(&seen->stands, spot, 0);
}

void wf_find_places(wf_judge *judge, const wf_spot *from, wf_sighting *seen)
{
    const wf_tread_kind *kind = judge->world->zones[seen->zone].ground->kind->tread;
    wf_stands *stands = &seen->stands;
    seen->has_places = true;
    stands->count = 0;
    wf_find_roadsides(judge, seen);
    if (!kind) {
        find_waypoint(judge, seen);
        return;
    }
    kind->stands(wf_ready_tread(judge, seen->zone, from, seen->at, seen->distance), seen->at, seen->distance,
                 seen->height, stands);
    /* One that is on the floor is taken at its word, or it could be on either side of a thin wall. */
    if (wf_is_on_floor(stands)) {
        while (stands->offsets[stands->count - 1] > WF_GRAZE * seen->distance)
            stands->count--;
    } else if (from && judge->barriers.count > 0) { /* a link may have led into a gated area */
        wf_stands within = {.count = 0};
        kind->stands(wf_ready_tread(judge, seen->zone, NULL, seen->at, seen->distance), seen->at, seen->distance,
                     seen->height, &within);
        if (within.count > 0 && (stands->count == 0 || within.offsets[0] < stands->offsets[0]))
            wf_stands_offer(stands, within.spots[0], stands->count < WF_MOST_STANDS ? seen->distance : 0);
    }
}
