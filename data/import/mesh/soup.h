/* Faces as a text file gives them: in the file's own axes, with every index in range, and otherwise unchecked. */
#ifndef WF_IMPORT_MESH_SOUP_H
#define WF_IMPORT_MESH_SOUP_H

#include "core/names.h"
#include "data/import/formats.h"
#include "navmesh/mesh.h"

enum { WF_MAX_SOUP_VERTICES = 3 * WF_MESH_MAX_FACES, WF_MAX_JSON_BYTES = 256 << 20 };

/* A zeroed one is ready. */
typedef struct wf_soup {
    wf_faces faces;
    wf_ids lines;    /* of each face, in an OBJ */
    char list[32];   /* the key that holds the faces, in JSON */
    uint32_t stride; /* how many items of that list a face takes */
} wf_soup;

/* `terrains` gives area ids by name. Free the soup even after a failure. */
wf_status wf_read_obj(const wf_bytes *file, const wf_names *terrains, wf_soup *soup, wf_map_problem *problem);
wf_status wf_read_json_mesh(const wf_bytes *file, wf_soup *soup, wf_map_problem *problem);

/* Whether the file begins as a JSON object does. */
bool wf_is_json(const wf_bytes *file);

/* Whether it has the keys of a mesh, even if it is not sound JSON. */
bool wf_is_json_mesh(const wf_bytes *file);

/* These give WF_TOO_LARGE past a limit. A face is the corners that were pushed since the last one. */
wf_status wf_soup_add_vertex(wf_soup *soup, wf_point vertex, wf_error *error);
wf_status wf_soup_end_face(wf_soup *soup, uint8_t area, wf_error *error);

/* Adds to the problem where in the file that face is. */
void wf_soup_blame(const wf_soup *soup, uint32_t face, wf_map_problem *problem);

void wf_soup_free(wf_soup *soup);

#endif
