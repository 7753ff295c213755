/* A navmesh as flat pieces, which mend back into the same floor. */
#include "core/error.h"
#include "navmesh/exact/carve.h"
#include "navmesh/exact/shapes.h"
#include "navmesh/kind.h"

/* Barriers are grown by this, or mending would weld up the gap that a very thin door leaves. */
static const double GAP_MARGIN = 0.002;

typedef struct faceting {
    const wf_navmesh *mesh;
    wf_carving carving;
    wf_points corners, spare; /* each has room for any piece, and a corner more for each cut */
    uint32_t face;
    wf_facet_fn *visit;
    void *context;
} faceting;

static bool carve_out(void *carving, const wf_shape *shape)
{
    return wf_carve(carving, shape);
}

static bool give_corners(faceting *work)
{
    wf_points *corners = &work->corners;
    for (size_t i = 0; i < corners->count; i++)
        corners->items[i] = wf_to_user_axes(corners->items[i], work->mesh->ground.up);
    return corners->count < 3 ||
           work->visit(work->context, corners->items, corners->count, work->mesh->faces[work->face].terrain);
}

static double left_of(wf_xy a, wf_xy b, wf_point at)
{
    return wf_xy_cross(wf_xy_minus(b, a), wf_xy_minus((wf_xy){at.x, at.y}, a));
}

static void keep_left_of(faceting *work, wf_xy a, wf_xy b)
{
    const wf_points whole = work->corners;
    wf_points kept = {work->spare.items, 0, work->spare.capacity};
    for (size_t i = 0; i < whole.count && kept.count + 2 <= kept.capacity; i++) {
        const wf_point from = whole.items[i], to = whole.items[(i + 1) % whole.count];
        const double before = left_of(a, b, from), after = left_of(a, b, to);
        if (before >= 0)
            kept.items[kept.count++] = from;
        if (before * after < 0) {
            const double share = before / (before - after);
            kept.items[kept.count++] = (wf_point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
                                                  from.z + share * (to.z - from.z)};
        }
    }
    work->corners = kept;
    work->spare = whole;
}

static void take_triangle(faceting *work, size_t triangle)
{
    const wf_relief *relief = &work->mesh->relief;
    wf_point at[3];
    for (size_t i = 0; i < 3; i++)
        at[i] = relief->vertices.items[relief->triangles.items[3 * triangle + i]];
    const double turn = left_of((wf_xy){at[0].x, at[0].y}, (wf_xy){at[1].x, at[1].y}, at[2]);
    work->corners.count = turn == 0 ? 0 : 3;
    for (size_t i = 0; i < 3; i++)
        work->corners.items[i] = at[turn > 0 ? i : 2 - i];
}

/* A face that is not one plane is given as its triangles, less what was cut away. */
static bool give_piece(faceting *work, wf_piece piece, bool whole)
{
    const wf_navmesh *mesh = work->mesh;
    const wf_rim *rims = work->carving.rims.items + piece.first;
    const uint32_t *triangles = mesh->relief.first.items + work->face;
    for (uint32_t triangle = triangles[0]; triangle < triangles[1]; triangle++) {
        take_triangle(work, triangle);
        for (uint32_t i = 0; i < piece.count && !whole; i++)
            keep_left_of(work, rims[i].at, rims[(i + 1) % piece.count].at);
        if (!give_corners(work))
            return false;
    }
    work->corners.count = triangles[0] == triangles[1] ? piece.count : 0;
    for (size_t i = 0; i < work->corners.count; i++)
        work->corners.items[i] =
            rims[i].vertex < mesh->vertex_count
                ? mesh->vertices[rims[i].vertex]
                : (wf_point){rims[i].at.x, rims[i].at.y, wf_face_height(mesh, work->face, rims[i].at)};
    return give_corners(work);
}

static bool give_face(faceting *work, const wf_barring *barring)
{
    wf_carving *carving = &work->carving;
    wf_carving_reset(carving, work->mesh, work->mesh->slack);
    wf_carving_begin(carving, work->mesh, work->face);
    wf_visit_barred(barring, work->face, GAP_MARGIN, carve_out, carving);
    const size_t room = carving->rims.count + 8;
    carving->failed |= !wf_array_reserve(&work->corners, room) || !wf_array_reserve(&work->spare, room);
    const bool whole = carving->pieces.count == 1 && carving->pieces.items[0].first == 0;
    bool going = !carving->failed;
    for (size_t i = 0; going && i < carving->pieces.count; i++)
        going = give_piece(work, carving->pieces.items[i], whole);
    return going;
}

wf_status wf_navmesh_facets(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                            wf_facet_fn *visit, void *context)
{
    faceting work = {.visit = visit, .context = context};
    WF_TRY(wf_navmesh_fit(ground, scratch, walker, &work.mesh));
    const wf_barring barring = {.mesh = work.mesh, .barriers = walker->barriers, .count = walker->barrier_count};
    for (bool going = true; going && work.face < work.mesh->face_count; work.face++)
        going = wf_face_is_impassable(work.mesh, work.face) || give_face(&work, &barring);
    const bool failed = work.carving.failed;
    wf_carving_free(&work.carving);
    wf_array_free(&work.corners);
    wf_array_free(&work.spare);
    return failed ? WF_NO_MEMORY : WF_OK;
}
