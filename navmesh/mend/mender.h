/* What the steps of mending share. Faces become convex cells, each a ring of edges; edges that join are twins. */
#ifndef WF_NAVMESH_MEND_MENDER_H
#define WF_NAVMESH_MEND_MENDER_H

#include "core/error.h"
#include "navmesh/mend/mend.h"

#include <math.h>

typedef struct wf_mend_edge {
    uint32_t point; /* where it begins */
    uint32_t next, previous;
    uint32_t twin; /* WF_NONE at a wall */
    uint32_t cell; /* WF_NONE once the edge is gone */
} wf_mend_edge;

typedef struct wf_mend_cell {
    uint32_t edge, corners;          /* any edge of its ring, and their number, which is 0 once the cell is gone */
    uint32_t face;                   /* the given face that it is, or is part of */
    uint32_t outline, outline_count; /* its corners in `outlines`, before stitching moved any */
    uint32_t merged;                 /* the next cell of those that this one has absorbed, or WF_NONE */
    bool thin;                       /* no wider than the weld distance */
    bool narrow;                     /* thin, or likely a fold: it may be dropped if it lies over a neighbour */
} wf_mend_cell;

/* Two edges that join from `low` to `high` along a, which is `offset` minus those along b. */
typedef struct wf_mend_joint {
    uint32_t a, b;
    double low, high, offset;
    double rise; /* the greatest difference in height */
} wf_mend_joint;

typedef struct wf_mender {
    const wf_faces *faces;
    const wf_relief *relief; /* NULL if no face has any */
    wf_mend_options options;
    wf_mend_report *report;
    wf_error *error;

    wf_points points; /* the given vertices, then those made here */
    uint32_t *welded; /* for each given vertex, the one that stands for it */
    WF_ARRAY(wf_mend_edge) edges;
    WF_ARRAY(wf_mend_cell) cells;
    wf_ids outlines;
    uint32_t *edge_of_side; /* by place in the given corners; WF_NONE if that side was dropped */
    WF_ARRAY(wf_mend_joint) joints;
    uint64_t effort_left; /* for the steps that a heap of overlapping faces would make quadratic */
} wf_mender;

/* The steps, in order. */
wf_status wf_mend_check(wf_mender *mender);
wf_status wf_mend_weld(wf_mender *mender);
wf_status wf_mend_make_cells(wf_mender *mender);
wf_status wf_mend_pair(wf_mender *mender);
wf_status wf_mend_find_joints(wf_mender *mender);
wf_status wf_mend_settle_joints(wf_mender *mender);
wf_status wf_mend_stitch(wf_mender *mender);
wf_status wf_mend_merge(wf_mender *mender);
wf_status wf_mend_write_faces(wf_mender *mender, wf_mesh *mesh);
wf_status wf_mend_write_relief(const wf_mender *mender, wf_mesh *mesh);

/* Adds a cell of a face with these corners. Its edges are the last `count`, in order. */
wf_status wf_mend_add_cell(wf_mender *mender, uint32_t face, const uint32_t *points, uint32_t count);

/* Its neighbours get walls. */
void wf_mend_drop_cell(wf_mender *mender, uint32_t cell);

/* Takes an edge out of its ring, so that the one before it runs on to where it ended. */
void wf_mend_unlink(wf_mender *mender, uint32_t edge);

/* Disjoint sets of edges, one for each fan that they begin in. The caller frees it; NULL when memory runs out. */
uint32_t *wf_mend_fans(const wf_mender *mender);

wf_status wf_mend_spend(wf_mender *mender, uint64_t effort);

#define wf_mend_refuse(mender, face, ...)                                                                              \
    ((mender)->report->bad_face = (face), wf_fail((mender)->error, WF_BAD_SOURCE, __VA_ARGS__))

static inline wf_point wf_mend_start(const wf_mender *mender, uint32_t edge)
{
    return mender->points.items[mender->edges.items[edge].point];
}

static inline wf_point wf_mend_end(const wf_mender *mender, uint32_t edge)
{
    return wf_mend_start(mender, mender->edges.items[edge].next);
}

static inline void wf_mend_join(wf_mender *mender, uint32_t a, uint32_t b)
{
    mender->edges.items[a].twin = b;
    mender->edges.items[b].twin = a;
}

/* How many triangles of relief a face was given. */
static inline uint32_t wf_mend_given_triangles(const wf_mender *mender, uint32_t face)
{
    return mender->relief ? mender->relief->first.items[face + 1] - mender->relief->first.items[face] : 0;
}

/* Twice the triangle's area on the ground; positive if the way from a by b to c turns left. */
static inline double wf_mend_turn(wf_point a, wf_point b, wf_point c)
{
    return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

/* Positive if the way from a by b to c turns by less than a right angle. */
static inline double wf_mend_onward(wf_point a, wf_point b, wf_point c)
{
    return (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y);
}

static inline bool wf_mend_convex(wf_point a, wf_point b, wf_point c)
{
    double turn = wf_mend_turn(a, b, c);
    return turn > 0 || (turn == 0 && wf_mend_onward(a, b, c) > 0);
}

/* On the ground. */
static inline double wf_mend_distance(wf_point a, wf_point b)
{
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

static inline double wf_mend_length(const wf_mender *mender, uint32_t edge)
{
    return wf_mend_distance(wf_mend_start(mender, edge), wf_mend_end(mender, edge));
}

/* Whether a triangle runs anticlockwise by more than rounding could make it. */
static inline bool wf_mend_has_area(wf_point a, wf_point b, wf_point c)
{
    double longest = fmax(wf_mend_distance(a, b), fmax(wf_mend_distance(b, c), wf_mend_distance(c, a)));
    return wf_mend_turn(a, b, c) > 1e-12 * longest * longest;
}

static inline wf_point wf_mend_between(wf_point a, wf_point b, double share)
{
    return (wf_point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
}

/* Square to the triangle, and twice as long as its area. */
static inline wf_point wf_mend_normal(wf_point a, wf_point b, wf_point c)
{
    wf_point u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
    return (wf_point){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

#endif
