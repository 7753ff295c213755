/* Reads Detour's tiled navmesh sets ("MSET"), with 32-bit or 64-bit references. */
#ifndef WF_IMPORT_DETOUR_H
#define WF_IMPORT_DETOUR_H

#include "navmesh/mend/mend.h"

/* An off-mesh connection. Its ends are on the floor, where Detour attaches them, in ground axes like the mesh.
 * Floors that Detour links though they share no stretch of edge get one too, with a user id of 0. */
typedef struct wf_off_mesh {
    wf_point from, to;
    bool both_ways;
    uint8_t area;
    uint32_t user_id;
} wf_off_mesh;

/* Detour's y is up, so its (x, y, z) is (x, z, y) here. */
typedef struct wf_detour_set {
    wf_mesh mesh;
    wf_mend_report report;
    WF_ARRAY(wf_off_mesh) connections;
    uint32_t tiles;
    uint32_t unwalkable; /* polygons and connections left out because their flags are 0 */
    uint32_t unattached; /* connections left out because Detour finds no floor at an end */
    double baked_radius; /* the agent's radius that the tiles record */
} wf_detour_set;

/* Whether the bytes begin as such a file does. */
bool wf_detour_recognise(const uint8_t *bytes, size_t size);

/* `set` is overwritten, and is left empty on failure: WF_BAD_SOURCE, WF_TOO_LARGE or WF_NO_MEMORY. */
wf_status wf_detour_read(const uint8_t *bytes, size_t size, wf_detour_set *set, wf_error *error);

static inline void wf_detour_set_free(wf_detour_set *set)
{
    wf_mesh_free(&set->mesh);
    wf_array_free(&set->connections);
}

#endif
