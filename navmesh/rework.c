/* A navmesh with the terrain changed within some shapes. Faces are cut along them, so that nothing else changes. */
#include <string.h>

#include "navmesh/exact/shapes.h"
#include "navmesh/kind.h"
#include "navmesh/parts.h"

typedef struct painter {
    wf_parts *cut;
    const wf_rework *change;
    uint32_t face;
} painter;

static bool paint_shape(void *context, const wf_shape *shape)
{
    const painter *brush = context;
    wf_parts *cut = brush->cut;
    const uint8_t terrain = (uint8_t)brush->change->terrain.terrain;
    for (uint32_t part = brush->face, next; part != WF_NONE && !cut->failed; part = next) {
        next = cut->parts.items[part].sibling;
        if (cut->parts.items[part].terrain != terrain && wf_parts_trim(cut, part, shape))
            cut->parts.items[part].terrain = terrain;
    }
    return !cut->failed;
}

static bool paint_face(void *context, uint32_t face)
{
    painter *brush = context;
    const wf_barrier *shape = &brush->change->shape;
    const wf_xy within = {shape->min.x, shape->min.y};
    const wf_barring barring = {brush->cut->mesh, shape, 1, {within, within}, NULL};
    brush->face = face;
    return wf_visit_barred(&barring, face, 0, paint_shape, brush);
}

static const char *refusal_of(const wf_rework *change)
{
    if (change->clears)
        return "is a navmesh, which has no blocked cells to clear; add a link across the gap instead";
    if (change->terrain.terrain >= WF_TERRAIN_IDS)
        return "is a navmesh, whose terrains must have ids from 0 to 255";
    if (!(change->terrain.weight >= WF_MIN_WEIGHT && change->terrain.weight <= WF_MAX_WEIGHT))
        return "is a navmesh, which cannot take a terrain of that weight; use a block to close an area";
    return NULL;
}

wf_status wf_navmesh_rework(const wf_ground *ground, const wf_rework *changes, size_t count, wf_ground **reworked,
                            const char **refusal)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    double weights[WF_TERRAIN_IDS];
    memcpy(weights, mesh->weights, sizeof weights);
    for (size_t i = 0; i < count; i++) {
        if ((*refusal = refusal_of(&changes[i])))
            return WF_BAD_REQUEST;
        weights[changes[i].terrain.terrain] = changes[i].terrain.weight;
    }
    wf_parts cut = wf_parts_of(mesh);
    for (size_t i = 0; i < count && !cut.failed; i++) {
        const wf_barrier *shape = &changes[i].shape;
        const double rect[] = {shape->min.x - shape->reach, shape->min.y - shape->reach, shape->max.x + shape->reach,
                               shape->max.y + shape->reach};
        wf_box_tree_within(&mesh->tree, rect, paint_face, &(painter){&cut, &changes[i], 0});
    }
    wf_mesh made = {0};
    wf_status status = wf_parts_write(&cut, &made);
    wf_parts_free(&cut);
    if (status == WF_OK)
        status = wf_navmesh_create(&(wf_navmesh_def){&made, ground->up, ground->free_radius, weights}, reworked);
    wf_mesh_free(&made);
    if (status != WF_BAD_WORLD)
        return status;
    *refusal = "has a polygon that cannot be cut along that shape";
    return WF_BAD_REQUEST;
}
