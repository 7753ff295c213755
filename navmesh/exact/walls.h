/* Finds the walls near a place by spreading outwards over the floor, so that other storeys are never met. */
#ifndef WF_NAVMESH_EXACT_WALLS_H
#define WF_NAVMESH_EXACT_WALLS_H

#include "navmesh/exact/plane.h"

/* A zeroed one is ready for wf_spread_reserve. */
typedef struct wf_spread {
    wf_ids faces;  /* those reached so far, in order */
    wf_ids rounds; /* for each face, the last round that reached it */
    uint32_t round;
    const wf_navmesh *mesh;
    wf_xy a, b; /* the source */
    bool from_side;
    double distance;
    size_t done;          /* how many of `faces` have been begun */
    uint32_t corner, end; /* what is left of the last of them */
} wf_spread;

/* Nothing is allocated after this. */
bool wf_spread_reserve(wf_spread *spread, const wf_navmesh *mesh);
void wf_spread_free(wf_spread *spread);

void wf_spread_from_point(wf_spread *spread, uint32_t face, wf_xy at, double distance);
/* Outwards from the side that begins at this corner, which is not a wall. */
void wf_spread_from_side(wf_spread *spread, uint32_t corner, double distance);

/* The corner at which the next wall begins that faces the source from within the distance; WF_NONE after the last. */
uint32_t wf_spread_next_wall(wf_spread *spread);

/* The wall that begins at this corner's vertex; WF_NONE if floor surrounds it. */
uint32_t wf_wall_at(const wf_navmesh *mesh, uint32_t corner);

static inline wf_xy wf_side_end(const wf_navmesh *mesh, uint32_t corner)
{
    return mesh->corners[mesh->corners[corner].next].at;
}

/* Lengthens an array of round numbers with zeros. */
bool wf_rounds_reserve(wf_ids *rounds, size_t count);
/* A number that is nowhere in the array. */
uint32_t wf_rounds_next(wf_ids *rounds, uint32_t last);

#endif
