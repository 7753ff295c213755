#include "data/import/bake/jumps.h"

#include "core/error.h"
#include "data/import/bake/patch.h"

enum { TRIES_A_SPACING = 3, LEAPS = 3, FACES_A_JOB = 256 };

typedef struct finder {
    const wf_level *level;
    const wf_mesh *mesh;
    wf_box bounds;
    wf_bins faces;
    wf_ids nearby;
    wf_jumps candidates;
    double spacing;
} finder;

/* A place on a wall of the mesh, and the level direction out through it. */
typedef struct ledge {
    wf_point at, out;
} ledge;

static wf_point corner_at(const wf_mesh *mesh, uint32_t place)
{
    return mesh->faces.vertices.items[mesh->faces.corners.items[place]];
}

static wf_box box_of_face(const void *context, uint32_t face)
{
    const wf_mesh *mesh = context;
    wf_box box = WF_EMPTY_BOX;
    for (uint32_t i = mesh->faces.first.items[face]; i < mesh->faces.first.items[face + 1]; i++)
        wf_box_include(&box, corner_at(mesh, i));
    return box;
}

/* Lowers `at` to the first floor that a fall from it would meet. False if there is none. */
static bool fall(const finder *search, wf_point *at)
{
    double highest = -INFINITY, top = at->z + search->level->scale.settings.step;
    wf_bin bin = wf_bins_at(&search->faces, *at);
    for (uint32_t i = 0; i < bin.count; i++) {
        double height = 0;
        if (wf_surface_height(&search->mesh->faces, &search->mesh->relief, bin.items[i], *at, &height) && height <= top)
            highest = fmax(highest, height);
    }
    at->z = highest;
    return isfinite(highest);
}

/* `box` is in the ledge's axes: out, along it, and height. */
static bool is_empty(const finder *search, ledge edge, wf_box box)
{
    for (size_t i = 0; i < search->nearby.count; i++) {
        wf_triangle triangle = wf_level_triangle(search->level, search->nearby.items[i]);
        for (int k = 0; k < 3; k++) {
            wf_point *corner = &triangle.corners[k];
            double x = corner->x - edge.at.x, y = corner->y - edge.at.y;
            *corner = (wf_point){x * edge.out.x + y * edge.out.y, y * edge.out.x - x * edge.out.y, corner->z};
        }
        wf_box touched;
        if (wf_triangle_clip(&triangle, box, &touched))
            return false;
    }
    return true;
}

/* The agent walks straight out, over nothing higher than a step, and then falls straight down. */
static bool has_room(const finder *search, ledge edge, double leap, double landing)
{
    const wf_bake_settings *agent = &search->level->scale.settings;
    /* The mesh keeps its radius only to within a cell, and a rough floor is no obstacle. */
    double half = fmax(agent->radius - agent->cell, agent->cell / 4);
    double feet = fmax(agent->step, agent->cell), head = edge.at.z + agent->height - agent->cell;
    wf_box walk = {{0, -half, edge.at.z + feet}, {leap + half, half, head}};
    wf_box drop = {{leap - half, -half, landing + feet}, {leap + half, half, head}};
    return is_empty(search, edge, walk) && is_empty(search, edge, drop);
}

static wf_status try_ledge(finder *search, ledge edge)
{
    const wf_bake_settings *agent = &search->level->scale.settings;
    /* Both floors stop a radius and a cell or two short of the brink. */
    double shortest = 2 * agent->radius + 4 * agent->cell;
    for (int i = 0; i < LEAPS; i++) {
        double leap = shortest * (1 + 0.25 * i);
        wf_point to = {edge.at.x + leap * edge.out.x, edge.at.y + leap * edge.out.y, edge.at.z};
        if (!fall(search, &to) || edge.at.z - to.z <= agent->step || edge.at.z - to.z > agent->drop + 1e-6)
            continue;
        if (!wf_bins_gather(&search->level->bins, wf_box_around(edge.at, 2 * leap), &search->nearby))
            return WF_NO_MEMORY;
        if (has_room(search, edge, leap, to.z))
            return wf_array_push(&search->candidates, (wf_jump){edge.at, to}) ? WF_OK : WF_NO_MEMORY;
    }
    return WF_OK;
}

static wf_status try_wall(finder *search, uint32_t face, wf_point a, wf_point b)
{
    double length = hypot(b.x - a.x, b.y - a.y), inset = search->level->scale.settings.cell / 100;
    wf_point out = {(b.y - a.y) / length, (a.x - b.x) / length, 0};
    uint32_t tries = (uint32_t)ceil(length * TRIES_A_SPACING / search->spacing);
    for (uint32_t i = 0; i < tries; i++) {
        double t = (i + 0.5) / tries;
        wf_point at = {a.x + t * (b.x - a.x) - inset * out.x, a.y + t * (b.y - a.y) - inset * out.y, 0};
        if (wf_surface_height(&search->mesh->faces, &search->mesh->relief, face, at, &at.z))
            WF_TRY(try_ledge(search, (ledge){at, out}));
    }
    return WF_OK;
}

static wf_status try_faces(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    finder *search = context;
    const wf_mesh *mesh = search->mesh;
    uint32_t face = (uint32_t)job * FACES_A_JOB;
    for (uint32_t last = face + FACES_A_JOB; face < last && face < wf_face_count(&mesh->faces); face++) {
        uint32_t first = mesh->faces.first.items[face], end = mesh->faces.first.items[face + 1];
        for (uint32_t i = first; i < end; i++)
            if (mesh->across.items[i] == WF_NONE)
                WF_TRY(try_wall(search, face, corner_at(mesh, i), corner_at(mesh, i + 1 < end ? i + 1 : first)));
    }
    return WF_OK;
}

/* ---- Thinning ---- */

static wf_box box_of_candidate(const void *context, uint32_t candidate)
{
    const finder *search = context;
    return wf_box_around(search->candidates.items[candidate].from, search->spacing);
}

static bool are_near(const finder *search, wf_point a, wf_point b)
{
    double apart = hypot(a.x - b.x, a.y - b.y);
    return apart < search->spacing && fabs(a.z - b.z) < search->level->scale.settings.step + apart / 2;
}

/* Jumps that part ways, as from the two sides of a wall's top, lead to different places. */
static bool are_alike(const finder *search, wf_jump a, wf_jump b)
{
    double agreement = (a.to.x - a.from.x) * (b.to.x - b.from.x) + (a.to.y - a.from.y) * (b.to.y - b.from.y);
    return agreement > 0 && are_near(search, a.from, b.from) && are_near(search, a.to, b.to);
}

static wf_status keep_distinct(const finder *search, const wf_bins *bins, bool *kept, wf_jumps *jumps)
{
    for (size_t i = 0; i < search->candidates.count; i++) {
        wf_jump jump = search->candidates.items[i];
        wf_bin bin = wf_bins_at(bins, jump.from);
        bool distinct = true;
        for (uint32_t k = 0; distinct && k < bin.count; k++)
            distinct = !kept[bin.items[k]] || !are_alike(search, jump, search->candidates.items[bin.items[k]]);
        kept[i] = distinct;
        if (distinct && !wf_array_push(jumps, jump))
            return WF_NO_MEMORY;
    }
    return WF_OK;
}

static wf_status thin(const finder *search, wf_jumps *jumps)
{
    wf_bins bins;
    bool *kept = wf_allocate(bool, search->candidates.count);
    wf_status status = wf_bins_fill(&bins, search->bounds, fmax(search->spacing, search->faces.side),
                                    (uint32_t)search->candidates.count, box_of_candidate, search);
    if (status == WF_OK)
        status = kept ? keep_distinct(search, &bins, kept, jumps) : WF_NO_MEMORY;
    free(kept);
    wf_bins_free(&bins);
    return status;
}

wf_status wf_jumps_find(const wf_level *level, const wf_mesh *mesh, wf_progress progress, wf_jumps *jumps)
{
    const wf_bake_settings *agent = &level->scale.settings;
    finder search = {level, mesh, WF_EMPTY_BOX, .spacing = fmax(1.5 * agent->height, 4 * agent->radius)};
    for (size_t i = 0; i < mesh->faces.vertices.count; i++)
        wf_box_include(&search.bounds, mesh->faces.vertices.items[i]);
    uint32_t faces = wf_face_count(&mesh->faces);
    wf_jobs jobs = {try_faces, &search, (faces + FACES_A_JOB - 1) / FACES_A_JOB, 1, progress, "finding jumps"};
    wf_status status = wf_bins_fill(&search.faces, search.bounds, level->bins.side, faces, box_of_face, mesh);
    if (status == WF_OK)
        status = wf_jobs_run(&jobs);
    if (status == WF_OK)
        status = thin(&search, jumps);
    wf_bins_free(&search.faces);
    wf_array_free(&search.nearby);
    wf_array_free(&search.candidates);
    return status == WF_OK ? WF_OK : WF_NO_MEMORY;
}
