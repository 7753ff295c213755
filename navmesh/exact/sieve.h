/* Tells which of many barriers may lie near a face, 64 at a time: the mesh is cut into strips along each axis, and each
 * strip has a bit for every barrier that reaches it. */
#ifndef WF_NAVMESH_EXACT_SIEVE_H
#define WF_NAVMESH_EXACT_SIEVE_H

#include "navmesh/surface.h"

/* A zeroed one is ready to be filled. */
typedef struct wf_sieve {
    WF_ARRAY(uint64_t) bits;
    double low[2], scale[2];
} wf_sieve;

typedef struct wf_strips {
    int first[2], last[2];
} wf_strips;

/* False if memory runs out. */
bool wf_sieve_fill(wf_sieve *sieve, const wf_navmesh *mesh, wf_barriers barriers);

/* Those that a box reaches once it is grown by `margin`. */
wf_strips wf_sieve_strips(const wf_sieve *sieve, wf_point min, wf_point max, double margin);

/* A bit for each barrier, from number 64 * `word` on, that may reach into them. */
uint64_t wf_sieve_word(const wf_sieve *sieve, const wf_strips *strips, size_t word);

#endif
