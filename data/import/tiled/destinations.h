/* Where a warp leads. */
#ifndef WF_IMPORT_TILED_DESTINATIONS_H
#define WF_IMPORT_TILED_DESTINATIONS_H

#include "data/import/tiled/marks.h"

/* A zeroed one is ready, given its importer. */
typedef struct wf_gazetteer {
    wf_importer *importer;
    wf_names stems; /* listed zones by their files' names less folder and extension; WF_LEFT_OUT if several share one */
    wf_names points; /* marks, by their map's number in the atlas and their name */
    wf_arena text;
} wf_gazetteer;

void wf_gazetteer_fill(wf_gazetteer *gazetteer);

/* NULL, with the verdict and problem to report, unless the warp arrives on or near the floor of a zone. */
const wf_listed_zone *wf_find_destination(const wf_gazetteer *gazetteer, const wf_listed_zone *from,
                                          const wf_tiled_mark *warp, wf_point *at, wf_gravity *verdict,
                                          wf_error *problem);

void wf_gazetteer_free(wf_gazetteer *gazetteer);

#endif
