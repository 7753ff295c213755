/* Baking: level geometry becomes a navmesh for an agent of one size. Points are in ground axes and height, as in
 * navmesh/mesh.h. The result is the same whatever the number of threads. */
#ifndef WF_DATA_IMPORT_BAKE_BAKE_H
#define WF_DATA_IMPORT_BAKE_BAKE_H

#include "core/jobs.h"
#include "navmesh/mend/mend.h"

/* In the geometry's own units. */
typedef struct wf_bake_settings {
    double radius; /* kept clear of walls and ledges, so it is also the mesh's baked radius */
    double height; /* headroom */
    double step;   /* the highest that can be stepped up or down */
    double slope;  /* the steepest that can be walked, in degrees */
    double drop;   /* the deepest that can be jumped down; 0 for no jumps */
    double cell;   /* the side of the squares in which the ground is sampled; 0 to derive it from the agent */
} wf_bake_settings;

/* A person, in metres. */
#define WF_BAKE_DEFAULTS ((wf_bake_settings){.radius = 0.5, .height = 2, .step = 0.5, .slope = 45})

typedef struct wf_bake_def {
    const wf_faces *geometry; /* in the file's own order of corners; each face's terrain passes to the floor on it */
    wf_bake_settings settings;
    uint32_t up;      /* which of the file's axes became height, as in wf_zone_info */
    bool mirrored;    /* x was negated after reading. With `up`, this tells which side of a face is its top. */
    uint32_t threads; /* 0 and 1 both mean the calling thread alone */
    wf_progress progress;
} wf_bake_def;

/* A one-way jump down from a ledge. Both ends are on the mesh. */
typedef struct wf_jump {
    wf_point from, to;
} wf_jump;

typedef WF_ARRAY(wf_jump) wf_jumps;

typedef struct wf_baked {
    wf_mesh mesh;
    wf_mend_report mended;
    wf_jumps jumps;
    uint32_t tiles;
    wf_error warning; /* a doubt about the geometry that the user should see, or "" */
} wf_baked;

/* WF_BAD_SOURCE for senseless settings or nothing to walk on, WF_TOO_LARGE past a limit, or WF_NO_MEMORY. Messages
 * name settings by their columns in zones.csv, and name no file. After a failure `baked` is empty. */
wf_status wf_bake(const wf_bake_def *def, wf_baked *baked, wf_error *error);

static inline void wf_baked_free(wf_baked *baked)
{
    wf_mesh_free(&baked->mesh);
    wf_array_free(&baked->jumps);
}

#endif
