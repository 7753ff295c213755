/* A finished navmesh as a map's bytes. docs/world-file.md gives their layout. */
#ifndef WF_TABLES_MESH_H
#define WF_TABLES_MESH_H

#include "navmesh/mesh.h"
#include "tables/map.h"

enum { WF_MAX_MESH_BYTES = 900 << 20 }; /* SQLite takes no value of more than 10^9 bytes */

/* Fills an empty map: WF_OK, WF_TOO_LARGE or WF_NO_MEMORY. */
wf_status wf_mesh_encode(const wf_mesh *mesh, uint32_t up, wf_map *map, wf_error *error);

/* Fills an empty mesh, whose indexes are then all in range. Free it even after a failure. */
wf_status wf_mesh_decode(const wf_bytes *bytes, wf_mesh *mesh, uint32_t *up, wf_error *error);

#endif
