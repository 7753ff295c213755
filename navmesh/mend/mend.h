/* Makes a sound mesh of faces as exporters and bakers write them. All of it is in ground axes, with z as height. */
#ifndef WF_NAVMESH_MEND_MEND_H
#define WF_NAVMESH_MEND_MEND_H

#include "navmesh/mesh.h"

#define WF_MEND_WELD 0.0015 /* a millimetre, and room for the rounding of printed numbers */
#define WF_MEND_STEP 0.5
#define WF_MEND_MAX_COORDINATE 1e9

/* Two sides, each named by the place in `corners` where it begins, that join wherever they lie along each other. */
typedef struct wf_seam {
    uint32_t a, b;
} wf_seam;

typedef WF_ARRAY(wf_seam) wf_seams;

typedef struct wf_mend_options {
    double weld; /* vertices this near are one, and a vertex this near a side is on it */
    double step; /* open sides that lie along each other, as at tile borders, join if their heights are this near */
    bool baked;  /* the faces are known to be a navmesh, so are never taken for level geometry */
    const wf_seams *seams; /* if not NULL, faces join along these and nowhere else, and nothing is welded */
    uint32_t *islands;     /* if not NULL, gets each given face's island, or WF_NONE for one that was dropped */
} wf_mend_options;
#define WF_MEND_OPTIONS_INIT                                                                                           \
    {                                                                                                                  \
        .weld = WF_MEND_WELD, .step = WF_MEND_STEP                                                                     \
    }

typedef struct wf_mend_report {
    uint32_t faces_given, polygons; /* before and after */
    uint32_t repeated;              /* vertices welded to one at the very same place */
    uint32_t nearby;                /* vertices welded to one within `weld` */
    uint32_t stitched;              /* pairs of sides joined though they did not share both vertices */
    uint32_t turned;                /* faces that were wound against most of the others */
    uint32_t concave;               /* faces cut into convex parts */
    uint32_t slivers;               /* faces of no area, dropped */
    uint32_t doubles;               /* faces given twice, dropped */
    uint32_t pinches;               /* further vertices made where floors only touch */
    uint32_t islands;               /* parts with no walk between them */
    uint32_t bad_face;              /* after a failure, the face at fault, counted from 0; WF_NONE if no one face is */
} wf_mend_report;

/* `relief` may be NULL. `mesh` is overwritten, and is left empty on failure: WF_BAD_SOURCE, WF_TOO_LARGE or
 * WF_NO_MEMORY. A message about one face speaks of "this face", for the caller to say where it is. */
wf_status wf_mesh_mend(const wf_faces *faces, const wf_relief *relief, const wf_mend_options *options, wf_mesh *mesh,
                       wf_mend_report *report, wf_error *error);

typedef struct wf_mend_summary {
    char text[512];
} wf_mend_summary;

/* Such as "2030 faces became 811 polygons in 3 islands; welded 2210 repeated vertices, stitched 96 seams". */
wf_mend_summary wf_mend_summarise(const wf_mend_report *report);

#endif
