/* A navmesh with one walker's weights. Faces that they cannot walk on keep their numbers, but are cut off from their
 * neighbours, which gain walls: so every search and the sketch work on it as on any sound mesh. */
#include "core/error.h"
#include "core/hash.h"
#include "navmesh/kind.h"

/* Makes `view` share all of the mesh's arrays. Returns whether the walker finds it any different. */
static bool reweigh(const wf_navmesh *mesh, const wf_walker *walker, wf_navmesh *view)
{
    *view = *mesh;
    view->borrows_shape = true;
    bool differs = false;
    for (const wf_reweight *given = walker->reweights; given < walker->reweights + walker->reweight_count; given++) {
        const uint32_t id = given->terrain;
        if (id >= WF_TERRAIN_IDS || mesh->spans[id] == 0 || mesh->impassable[id] || given->weight == mesh->weights[id])
            continue;
        differs = true;
        if (isinf(given->weight))
            view->impassable[id] = true;
        else
            view->weights[id] = given->weight;
    }
    if (!differs)
        return false;
    wf_navmesh_weigh(view);
    for (int id = 0; id < WF_TERRAIN_IDS; id++)
        if (view->spans[id] > 0)
            view->ground.fingerprint =
                wf_hash_number(view->ground.fingerprint, view->impassable[id] ? 0 : view->weights[id]);
    return true;
}

static void *copy_of(const void *items, size_t bytes)
{
    void *copy = malloc(bytes);
    return copy ? memcpy(copy, items, bytes) : NULL;
}

/* Cuts may leave a vertex with several fans of faces, each of which needs a vertex of its own. */
static wf_status part_fans(wf_navmesh *mesh, const wf_navmesh *whole)
{
    wf_points vertices = {0};
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++)
        mesh->corners[corner].vertex = WF_NONE;
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        if (mesh->corners[corner].vertex != WF_NONE)
            continue;
        for (uint32_t at = corner; mesh->corners[at].vertex == WF_NONE; at = wf_corner_around(mesh, at))
            mesh->corners[at].vertex = (uint32_t)vertices.count;
        if (!wf_array_push(&vertices, whole->vertices[whole->corners[corner].vertex]))
            return WF_NO_MEMORY;
        mesh->vertices = vertices.items;
    }
    mesh->vertex_count = (uint32_t)vertices.count;
    return WF_OK;
}

/* Gives a view faces, corners and vertices of its own. */
static wf_status cut(wf_navmesh *mesh, const wf_navmesh *whole)
{
    mesh->faces = copy_of(whole->faces, whole->face_count * sizeof *whole->faces);
    mesh->corners = copy_of(whole->corners, whole->corner_count * sizeof *whole->corners);
    mesh->vertices = NULL;
    if (!mesh->faces || !mesh->corners)
        return WF_NO_MEMORY;
    for (wf_corner *side = mesh->corners; side < mesh->corners + mesh->corner_count; side++)
        if (side->twin != WF_NONE &&
            (wf_face_is_impassable(mesh, side->face) || wf_face_is_impassable(mesh, mesh->corners[side->twin].face)))
            side->twin = WF_NONE;
    WF_TRY(part_fans(mesh, whole));
    for (uint32_t face = 0; face < mesh->face_count; face++)
        mesh->faces[face].plain = wf_face_is_plain(mesh, face);
    return wf_navmesh_find_areas(mesh);
}

/* NULL when memory runs out. */
static wf_navmesh *cut_copy(const wf_navmesh *view, const wf_navmesh *whole)
{
    wf_navmesh *mesh = copy_of(view, sizeof *view);
    if (!mesh || cut(mesh, whole) == WF_OK)
        return mesh;
    wf_ground_destroy(&mesh->ground);
    return NULL;
}

wf_status wf_navmesh_tailor(const wf_ground *ground, const wf_walker *walker, wf_ground **tailored)
{
    const wf_navmesh *whole = (const wf_navmesh *)ground;
    wf_navmesh view;
    *tailored = NULL;
    if (!reweigh(whole, walker, &view))
        return WF_OK;
    *tailored = (wf_ground *)cut_copy(&view, whole);
    return *tailored ? WF_OK : WF_NO_MEMORY;
}

/* Cutting takes a pass over the whole mesh, so the last one is kept for the walks that follow. */
typedef struct fitting {
    wf_navmesh view;
    wf_navmesh *kept;
} fitting;

static void release(void *memory)
{
    fitting *own = memory;
    wf_ground_destroy((wf_ground *)own->kept);
    free(own);
}

wf_status wf_navmesh_fit(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                         const wf_navmesh **fitted)
{
    const wf_navmesh *mesh = *fitted = (const wf_navmesh *)ground;
    if (walker->reweight_count == 0)
        return WF_OK;
    wf_ground_scratch *part = wf_navmesh_scratch(scratch, WF_SCRATCH_FIT);
    if (part && !part->memory)
        *part = (wf_ground_scratch){calloc(1, sizeof(fitting)), release};
    if (!part || !part->memory)
        return WF_NO_MEMORY;
    fitting *own = part->memory;
    if (!reweigh(mesh, walker, &own->view))
        return WF_OK;
    *fitted = &own->view;
    if (memcmp(own->view.impassable, mesh->impassable, sizeof mesh->impassable) == 0)
        return WF_OK;
    if (!own->kept || own->kept->ground.fingerprint != own->view.ground.fingerprint) {
        wf_ground_destroy((wf_ground *)own->kept);
        if (!(own->kept = cut_copy(&own->view, mesh)))
            return WF_NO_MEMORY;
    }
    /* It may have been cut from a twin of this ground that is gone. */
    own->kept->relief = mesh->relief;
    own->kept->slopes = mesh->slopes;
    own->kept->tree = mesh->tree;
    *fitted = own->kept;
    return WF_OK;
}

typedef struct reseating {
    const wf_navmesh *mesh;
    wf_spot *spot;
    uint32_t face;
} reseating;

static double try_face(void *context, uint32_t face)
{
    reseating *work = context;
    const wf_navmesh *mesh = work->mesh;
    const wf_xy at = wf_plan_view(mesh, work->spot->at);
    if (face < work->face && !wf_face_is_impassable(mesh, face) && wf_face_holds(mesh, face, at) &&
        wf_point_distance(wf_face_spot(mesh, face, at).at, work->spot->at) <= WF_HEIGHT_TOLERANCE)
        work->face = face;
    return WF_HEIGHT_TOLERANCE * WF_HEIGHT_TOLERANCE;
}

bool wf_navmesh_reseat(const wf_navmesh *mesh, wf_spot *spot)
{
    if (wf_face_is_impassable(mesh, spot->piece)) {
        reseating work = {mesh, spot, WF_NONE};
        wf_box_tree_near(&mesh->tree, wf_to_ground_axes(spot->at, mesh->ground.up),
                         WF_HEIGHT_TOLERANCE * WF_HEIGHT_TOLERANCE, try_face, &work);
        if (work.face == WF_NONE)
            return false;
        spot->piece = work.face;
    }
    spot->area = mesh->faces[spot->piece].area;
    return true;
}
