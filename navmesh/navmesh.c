#include "navmesh/navmesh.h"

#include "core/error.h"
#include "core/hash.h"
#include "core/sets.h"
#include "navmesh/kind.h"
#include "navmesh/sound.h"

/* The slack has a share of the mesh's width, for rounding that sums magnify, and of its largest coordinate. */
#define SLACK_A_WIDTH 1e-11
#define SLACK_A_COORDINATE 2e-14

static void destroy(wf_ground *ground)
{
    wf_navmesh *mesh = (wf_navmesh *)ground;
    free(mesh->faces);
    free(mesh->corners);
    free(mesh->vertices);
    if (!mesh->borrows_shape) {
        free(mesh->slopes);
        wf_relief_free(&mesh->relief);
        wf_box_tree_free(&mesh->tree);
    }
    free(mesh);
}

static double least_effort(const wf_ground *ground, const wf_spot *from, const wf_spot *to)
{
    return wf_point_distance(from->at, to->at) * ((const wf_navmesh *)ground)->least_weight;
}

static uint32_t terrain(const wf_ground *ground, const wf_spot *spot)
{
    return ((const wf_navmesh *)ground)->faces[spot->piece].terrain;
}

static double weight_of(const wf_ground *ground, uint32_t id)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    return id < WF_TERRAIN_IDS && mesh->spans[id] > 0 && !mesh->impassable[id] ? mesh->weights[id] : 0;
}

static void release_scratch(void *memory)
{
    for (int user = 0; user < WF_SCRATCH_USERS; user++)
        wf_ground_scratch_free((wf_ground_scratch *)memory + user);
    free(memory);
}

wf_ground_scratch *wf_navmesh_scratch(wf_ground_scratch *whole, wf_scratch_user user)
{
    if (!whole->memory)
        *whole = (wf_ground_scratch){wf_allocate(wf_ground_scratch, WF_SCRATCH_USERS), release_scratch};
    return whole->memory ? (wf_ground_scratch *)whole->memory + user : NULL;
}

static const wf_ground_kind navmesh_kind = {
    .id = WF_KIND_NAVMESH,
    .name = "navmesh",
    .approximate = true,
    .destroy = destroy,
    .locate = wf_navmesh_locate,
    .visit_floor = wf_navmesh_visit_floor,
    .least_effort = least_effort,
    .search = wf_navmesh_search,
    .tread = &wf_navmesh_tread,
    .tailor = wf_navmesh_tailor,
    .rework = wf_navmesh_rework,
    .weight_of = weight_of,
    .is_barred = wf_navmesh_is_barred,
    .rim = wf_navmesh_rim,
    .approach = wf_navmesh_approach,
    .terrain = terrain,
    .locate_among = wf_navmesh_locate_among,
    .raster = wf_navmesh_raster,
    .facets = wf_navmesh_facets,
    .visit_floor_among = wf_navmesh_visit_floor_among,
    .random_spot_among = wf_navmesh_random_spot_among,
    .sketch = wf_navmesh_sketch,
    .destroy_sketch = wf_navmesh_destroy_sketch,
    .connect = wf_navmesh_connect,
    .renumber = wf_navmesh_renumber,
    .attach = wf_navmesh_attach,
    .direct = wf_navmesh_direct,
    .refine = wf_navmesh_refine,
    .raycast = wf_navmesh_raycast,
    .slide = wf_navmesh_slide,
    .random_spot = wf_navmesh_random_spot,
};

static wf_status copy_faces(wf_navmesh *mesh, const wf_faces *given)
{
    mesh->face_count = wf_face_count(given);
    mesh->corner_count = (uint32_t)given->corners.count;
    mesh->vertex_count = (uint32_t)given->vertices.count;
    mesh->faces = wf_allocate(wf_face, mesh->face_count);
    mesh->corners = wf_allocate(wf_corner, mesh->corner_count);
    mesh->vertices = wf_allocate(wf_point, mesh->vertex_count);
    if (!mesh->faces || !mesh->corners || !mesh->vertices)
        return WF_NO_MEMORY;
    memcpy(mesh->vertices, given->vertices.items, mesh->vertex_count * sizeof *mesh->vertices);
    double largest = 0, width = 0;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        const uint32_t first = given->first.items[face], end = given->first.items[face + 1];
        mesh->faces[face] = (wf_face){first, end - first, 0, given->terrains.items[face], false};
        for (uint32_t i = first; i < end; i++) {
            const uint32_t vertex = given->corners.items[i];
            const wf_point at = mesh->vertices[vertex];
            mesh->corners[i] = (wf_corner){{at.x, at.y}, vertex, face, i + 1 < end ? i + 1 : first, WF_NONE};
            width = fmax(width, wf_xy_distance(mesh->corners[i].at, mesh->corners[0].at));
            largest = fmax(fmax(largest, fabs(at.x)), fmax(fabs(at.y), fabs(at.z)));
        }
    }
    mesh->slack = SLACK_A_WIDTH * width + SLACK_A_COORDINATE * largest;
    return WF_OK;
}

static wf_status take_weights(wf_navmesh *mesh, const double *weights)
{
    for (int id = 0; id < WF_TERRAIN_IDS; id++) {
        mesh->weights[id] = weights ? weights[id] : 1;
        if (!(mesh->weights[id] >= WF_MIN_WEIGHT && mesh->weights[id] <= WF_MAX_WEIGHT))
            return WF_BAD_REQUEST;
    }
    return WF_OK;
}

wf_status wf_navmesh_find_areas(wf_navmesh *mesh)
{
    uint32_t *leaders = wf_allocate(uint32_t, mesh->face_count);
    if (!leaders)
        return WF_NO_MEMORY;
    for (uint32_t face = 0; face < mesh->face_count; face++)
        leaders[face] = face;
    for (const wf_corner *side = mesh->corners; side < mesh->corners + mesh->corner_count; side++)
        if (side->twin != WF_NONE)
            wf_sets_join(leaders, side->face, mesh->corners[side->twin].face);
    mesh->ground.area_count = wf_sets_number(leaders, mesh->face_count);
    for (uint32_t face = 0; face < mesh->face_count; face++)
        mesh->faces[face].area = leaders[face];
    free(leaders);
    return WF_OK;
}

/* The face's box and the ground's both grow to hold the point, and the fingerprint takes it in. */
static void take_point(wf_ground *ground, wf_box *box, wf_point point)
{
    const wf_point at = wf_to_user_axes(point, ground->up), min = ground->min, max = ground->max;
    wf_box_include(box, point);
    ground->min = (wf_point){fmin(min.x, at.x), fmin(min.y, at.y), fmin(min.z, at.z)};
    ground->max = (wf_point){fmax(max.x, at.x), fmax(max.y, at.y), fmax(max.z, at.z)};
    ground->fingerprint = wf_hash_number(wf_hash_number(wf_hash_number(ground->fingerprint, at.x), at.y), at.z);
}

/* No cheapest walk takes more effort than crossing every face's box from corner to corner. */
void wf_navmesh_weigh(wf_navmesh *mesh)
{
    double least = INFINITY, most = 0, effort = 0;
    for (int id = 0; id < WF_TERRAIN_IDS; id++)
        if (mesh->spans[id] > 0 && !mesh->impassable[id]) {
            least = fmin(least, mesh->weights[id]);
            most = fmax(most, mesh->weights[id]);
        }
    mesh->least_weight = most > 0 ? least : 1;
    mesh->most_weight = most > 0 ? most : 1;
    for (int id = 0; id < WF_TERRAIN_IDS; id++) {
        if (mesh->impassable[id])
            mesh->weights[id] = mesh->least_weight; /* so that no sum meets infinity */
        effort += mesh->spans[id] * mesh->weights[id];
    }
    mesh->ground.effort_per_cost = 4 * effort / (double)WF_FAR;
}

static double diagonal_of(const wf_box *box)
{
    return wf_point_distance((wf_point){box->min[0], box->min[1], box->min[2]},
                             (wf_point){box->max[0], box->max[1], box->max[2]});
}

static wf_status survey(wf_navmesh *mesh)
{
    wf_ground *ground = &mesh->ground;
    const wf_relief *relief = &mesh->relief;
    wf_box *boxes = wf_allocate(wf_box, mesh->face_count);
    if (!boxes)
        return WF_NO_MEMORY;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        const wf_face *own = &mesh->faces[face];
        boxes[face] = wf_box_empty();
        ground->fingerprint = wf_hash_number(wf_hash_add(ground->fingerprint, own->count), mesh->weights[own->terrain]);
        ground->fingerprint = wf_hash_add(ground->fingerprint, own->terrain);
        for (uint32_t i = own->first; i < own->first + own->count; i++) {
            ground->fingerprint = wf_hash_add(ground->fingerprint, mesh->corners[i].twin);
            take_point(ground, &boxes[face], mesh->vertices[mesh->corners[i].vertex]);
        }
        for (size_t i = 3 * (size_t)relief->first.items[face]; i < 3 * (size_t)relief->first.items[face + 1]; i++)
            take_point(ground, &boxes[face], relief->vertices.items[relief->triangles.items[i]]);
        mesh->spans[own->terrain] += diagonal_of(&boxes[face]);
    }
    wf_navmesh_weigh(mesh);
    const wf_status status = wf_box_tree_make(&mesh->tree, boxes, mesh->face_count);
    free(boxes);
    return status;
}

static wf_status fill(wf_navmesh *mesh, const wf_navmesh_def *def)
{
    WF_TRY(copy_faces(mesh, &def->mesh->faces));
    WF_TRY(take_weights(mesh, def->weights));
    WF_TRY(wf_navmesh_join_faces(mesh, def->mesh->across.items));
    WF_TRY(wf_navmesh_shape(mesh, &def->mesh->relief));
    WF_TRY(wf_navmesh_find_areas(mesh));
    mesh->ground.size = mesh->corner_count;
    WF_TRY(survey(mesh));
    for (uint32_t face = 0; face < mesh->face_count; face++)
        mesh->faces[face].plain = wf_face_is_plain(mesh, face);
    return WF_OK;
}

wf_status wf_navmesh_create(const wf_navmesh_def *def, wf_ground **ground)
{
    if (def->up > 2 || !(def->baked_radius >= 0 && isfinite(def->baked_radius)))
        return WF_BAD_REQUEST;
    if (!wf_mesh_is_well_formed(def->mesh))
        return WF_BAD_WORLD;
    wf_navmesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh)
        return WF_NO_MEMORY;
    mesh->ground = (wf_ground){
        .kind = &navmesh_kind,
        .fingerprint = wf_hash_number(wf_hash_add(wf_hash_text(0, "navmesh"), def->up), def->baked_radius),
        .min = {INFINITY, INFINITY, INFINITY},
        .max = {-INFINITY, -INFINITY, -INFINITY},
        .axes = 3,
        .up = def->up,
        .free_radius = def->baked_radius,
    };
    const wf_status status = fill(mesh, def);
    if (status == WF_OK)
        *ground = &mesh->ground;
    else
        destroy(&mesh->ground);
    return status;
}
