#include "navmesh/exact/walls.h"

#include <string.h>

bool wf_rounds_reserve(wf_ids *rounds, size_t count)
{
    if (count <= rounds->count)
        return true;
    if (!wf_array_reserve(rounds, count))
        return false;
    memset(rounds->items + rounds->count, 0, (count - rounds->count) * sizeof *rounds->items);
    rounds->count = count;
    return true;
}

uint32_t wf_rounds_next(wf_ids *rounds, uint32_t last)
{
    if (last < UINT32_MAX)
        return last + 1;
    memset(rounds->items, 0, rounds->count * sizeof *rounds->items);
    return 1;
}

bool wf_spread_reserve(wf_spread *spread, const wf_navmesh *mesh)
{
    spread->mesh = mesh;
    return wf_array_reserve(&spread->faces, mesh->face_count) && wf_rounds_reserve(&spread->rounds, mesh->face_count);
}

void wf_spread_free(wf_spread *spread)
{
    wf_array_free(&spread->faces);
    wf_array_free(&spread->rounds);
}

static void reach(wf_spread *spread, uint32_t face)
{
    if (spread->rounds.items[face] == spread->round)
        return;
    spread->rounds.items[face] = spread->round;
    spread->faces.items[spread->faces.count++] = face;
}

void wf_spread_from_point(wf_spread *spread, uint32_t face, wf_xy at, double distance)
{
    spread->round = wf_rounds_next(&spread->rounds, spread->round);
    spread->faces.count = spread->done = spread->corner = spread->end = 0;
    spread->a = spread->b = at;
    spread->from_side = false;
    spread->distance = distance;
    reach(spread, face);
}

void wf_spread_from_side(wf_spread *spread, uint32_t corner, double distance)
{
    const wf_corner *corners = spread->mesh->corners, *twin = &corners[corners[corner].twin];
    wf_spread_from_point(spread, twin->face, corners[corner].at, distance);
    spread->b = twin->at;
    spread->from_side = true;
    spread->rounds.items[corners[corner].face] = spread->round;
}

/* Whether a short straight line from the source might leave a face by its side from a to b. Spreading only ever away
 * from the source keeps out the ramp that turns back overhead. */
static bool leads_to(const wf_spread *spread, wf_xy a, wf_xy b)
{
    const double slack = spread->mesh->slack, distance = spread->distance;
    if (!spread->from_side)
        return !wf_is_left_by(b, a, spread->a, 4 * slack) && wf_is_near_segment(a, b, spread->a, distance);
    if (wf_is_left_by(b, a, spread->a, slack) && wf_is_left_by(b, a, spread->b, slack))
        return false;
    if (!wf_is_left_by(spread->b, spread->a, a, 0) && !wf_is_left_by(spread->b, spread->a, b, 0))
        return false;
    return wf_is_near_segment(spread->a, spread->b, a, distance) ||
           wf_is_near_segment(spread->a, spread->b, b, distance) || wf_is_near_segment(a, b, spread->a, distance) ||
           wf_is_near_segment(a, b, spread->b, distance);
}

uint32_t wf_spread_next_wall(wf_spread *spread)
{
    const wf_navmesh *mesh = spread->mesh;
    while (spread->corner < spread->end || spread->done < spread->faces.count) {
        if (spread->corner == spread->end) {
            const wf_face *face = &mesh->faces[spread->faces.items[spread->done++]];
            spread->corner = face->first;
            spread->end = face->first + face->count;
        }
        const uint32_t corner = spread->corner++, twin = mesh->corners[corner].twin;
        if (twin != WF_NONE && spread->rounds.items[mesh->corners[twin].face] == spread->round)
            continue;
        if (!leads_to(spread, mesh->corners[corner].at, wf_side_end(mesh, corner)))
            continue;
        if (twin == WF_NONE)
            return corner;
        reach(spread, mesh->corners[twin].face);
    }
    return WF_NONE;
}

uint32_t wf_wall_at(const wf_navmesh *mesh, uint32_t corner)
{
    uint32_t at = corner;
    do {
        if (mesh->corners[at].twin == WF_NONE)
            return at;
        at = wf_corner_clockwise(mesh, at);
    } while (at != corner);
    return WF_NONE;
}
