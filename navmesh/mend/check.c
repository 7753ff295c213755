/* Refuses faces that cannot be read safely, and level geometry. */
#include "navmesh/mend/mender.h"

#define WALL_UPRIGHTNESS 0.17 /* the cosine of 80 degrees; bakers stop at about 60 */
#define WALLS_BY_AREA 0.02
#define WALLS_BY_COUNT 0.05

static wf_status check_point(wf_mender *mender, uint32_t face, const wf_points *points, uint32_t index,
                             const char *noun)
{
    if (index >= points->count)
        return wf_mend_refuse(mender, face, "this face has a %s index out of range: there are only %zu vertices", noun,
                              points->count);
    wf_point point = points->items[index];
    if (!isfinite(point.x) || !isfinite(point.y) || !isfinite(point.z))
        return wf_mend_refuse(mender, face, "this face has a %s with a coordinate that is NaN or infinite", noun);
    if (fmax(fabs(point.x), fmax(fabs(point.y), fabs(point.z))) > WF_MEND_MAX_COORDINATE)
        return wf_mend_refuse(mender, face, "this face has a %s with a coordinate beyond the limit of %.0f", noun,
                              WF_MEND_MAX_COORDINATE);
    return WF_OK;
}

static wf_status check_face(wf_mender *mender, uint32_t face)
{
    const wf_faces *faces = mender->faces;
    uint32_t first = faces->first.items[face], end = faces->first.items[face + 1];
    if (end < first || end > faces->corners.count)
        return wf_mend_refuse(mender, face, "this face's corners are out of range");
    if (end - first < 3)
        return wf_mend_refuse(mender, face, "this face is degenerate: it has %u of the 3 corners that a face needs",
                              end - first);
    if (end - first > WF_MESH_MAX_CORNERS)
        return wf_mend_refuse(mender, face, "this face has %u corners; the limit is %u", end - first,
                              WF_MESH_MAX_CORNERS);
    for (uint32_t corner = first; corner < end; corner++)
        WF_TRY(check_point(mender, face, &faces->vertices, faces->corners.items[corner], "vertex"));
    return WF_OK;
}

static wf_status check_relief(wf_mender *mender, uint32_t face)
{
    const wf_relief *relief = mender->relief;
    size_t first = relief->first.items[face], end = relief->first.items[face + 1];
    if (end < first || end > relief->triangles.count / 3)
        return wf_mend_refuse(mender, face, "this face's detail triangles are out of range");
    for (size_t corner = 3 * first; corner < 3 * end; corner++)
        WF_TRY(check_point(mender, face, &relief->vertices, relief->triangles.items[corner], "detail vertex"));
    return WF_OK;
}

/* Whether the face is steep, and taller than a step: exports do have a few upright slivers. */
static bool is_wall(const wf_mender *mender, uint32_t face, double *area)
{
    const wf_faces *faces = mender->faces;
    const uint32_t *corners = faces->corners.items + faces->first.items[face];
    uint32_t count = faces->first.items[face + 1] - faces->first.items[face];
    wf_point origin = faces->vertices.items[corners[0]], sum = {0, 0, 0};
    double span = 0;
    for (uint32_t i = 0; i < count; i++) {
        wf_point a = faces->vertices.items[corners[i]], b = faces->vertices.items[corners[(i + 1) % count]];
        wf_point normal = wf_mend_normal(origin, a, b);
        sum = (wf_point){sum.x + normal.x, sum.y + normal.y, sum.z + normal.z};
        span = fmax(span, wf_mend_distance(a, b));
    }
    *area = sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z) / 2;
    double height = (count == 3 ? 2 : 1) * *area / fmax(span, 1e-9);
    return fabs(sum.z) / 2 < WALL_UPRIGHTNESS * *area && height > mender->options.step + mender->options.weld;
}

static wf_status check_for_walls(wf_mender *mender)
{
    uint32_t count = wf_face_count(mender->faces), walls = 0, first_wall = WF_NONE;
    double whole_area = 0, wall_area = 0;
    for (uint32_t face = 0; face < count; face++) {
        double area;
        if (is_wall(mender, face, &area)) {
            first_wall = walls++ == 0 ? face : first_wall;
            wall_area += area;
        }
        whole_area += area;
    }
    if (walls == count)
        return wf_mend_refuse(mender, WF_NONE,
                              "every face stands upright, so there is no floor; set `up` to the axis "
                              "that points up in this file");
    if (wall_area > WALLS_BY_AREA * whole_area || walls > WALLS_BY_COUNT * count)
        return wf_mend_refuse(mender, first_wall,
                              "this face is a wall, as %u of the %u are, so the file looks like level geometry and not "
                              "a navmesh; set `bake` to yes to make a navmesh of it, or check `up`",
                              walls, count);
    return WF_OK;
}

wf_status wf_mend_check(wf_mender *mender)
{
    const wf_faces *faces = mender->faces;
    const wf_mend_options *options = &mender->options;
    size_t count = faces->terrains.count;
    if (!(options->weld >= 0 && isfinite(options->weld) && options->step >= 0 && isfinite(options->step)))
        return wf_mend_refuse(mender, WF_NONE, "the weld distance and the step height must be numbers, 0 or more");
    if (count == 0)
        return wf_mend_refuse(mender, WF_NONE, "the mesh has no faces");
    if (count > WF_MESH_MAX_FACES || faces->vertices.count > 16 * (size_t)WF_MESH_MAX_FACES)
        return wf_fail(mender->error, WF_TOO_LARGE, "the mesh has %zu faces and %zu vertices; the limits are %u and %u",
                       count, faces->vertices.count, WF_MESH_MAX_FACES, 16 * WF_MESH_MAX_FACES);
    if (faces->first.count != count + 1 || (mender->relief && mender->relief->first.count != count + 1))
        return wf_mend_refuse(mender, WF_NONE, "the mesh's lists disagree on how many faces it has");
    for (uint32_t face = 0; face < count; face++) {
        WF_TRY(check_face(mender, face));
        if (mender->relief)
            WF_TRY(check_relief(mender, face));
    }
    for (size_t i = 0; options->seams && i < options->seams->count; i++)
        if (options->seams->items[i].a >= faces->corners.count || options->seams->items[i].b >= faces->corners.count)
            return wf_mend_refuse(mender, WF_NONE, "a seam names a side that is out of range");
    return options->baked ? WF_OK : check_for_walls(mender);
}
