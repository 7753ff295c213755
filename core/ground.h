/* The zone interface: all that the planner knows of any kind of ground. A kind puts a wf_ground first in
 * its own struct and fills in one wf_ground_kind. Grounds and sketches never change once they are in use.
 *
 * A walk's `effort` is its length times the weight of the terrain under it; the zone's speed turns effort
 * into seconds. */
#ifndef WF_CORE_GROUND_H
#define WF_CORE_GROUND_H

#include "core/barrier.h"
#include "core/graph.h"
#include "core/lookout.h"
#include "wayfare.h"

typedef struct wf_ground {
    const struct wf_ground_kind *kind;
    uint64_t fingerprint; /* of everything that decides where one can walk, and at what effort */
    wf_point min, max;
    uint32_t axes, up; /* as in wf_zone_info */
    uint32_t area_count;
    uint64_t size;          /* about how many nodes its sketch has */
    double effort_per_cost; /* the worth of one unit of its sketches' costs */
    double free_radius;     /* a walker up to this size fits wherever the floor is */
    double grain;           /* the distance between neighbouring spots; 0 where the floor is continuous */
    double overrun;         /* the share by which a walk's line may be longer than its length says */
} wf_ground;

/* The user's axes as the two ground axes, in their order, and then height. */
static inline wf_point wf_to_ground_axes(wf_point point, uint32_t up)
{
    return up == 2 ? point : up == 1 ? (wf_point){point.x, point.z, point.y} : (wf_point){point.y, point.z, point.x};
}

static inline wf_point wf_to_user_axes(wf_point point, uint32_t up)
{
    return up == 0 ? (wf_point){point.z, point.x, point.y} : wf_to_ground_axes(point, up);
}

/* A point on the floor. Like every point in this interface but a barrier's, it is in the user's axes. */
typedef struct wf_spot {
    wf_point at;
    uint32_t piece; /* the kind's own: a cell or a polygon */
    uint32_t area;  /* no walk leads from one area to another */
} wf_spot;

typedef WF_ARRAY(wf_spot) wf_spots;
typedef WF_ARRAY(wf_point) wf_points;

#define WF_MIN_WEIGHT 1e-3
#define WF_MAX_WEIGHT 1e3
#define WF_MAX_STOREY_SIDE 32768
#define WF_MAX_STOREY_CELLS (1 << 26)

/* One terrain's weight in place of the ground's own. */
typedef struct wf_reweight {
    uint32_t terrain; /* its id */
    double weight;    /* INFINITY where it cannot be walked on */
} wf_reweight;

/* Who walks. A zeroed one can go wherever there is floor. */
typedef struct wf_walker {
    double radius; /* kept clear of walls */
    bool exact;    /* nothing but the very cheapest walk will do */
    const wf_barrier *barriers;
    size_t barrier_count;
    const wf_reweight *reweights; /* no terrain twice */
    size_t reweight_count;
    wf_lookout *lookout; /* its failure can come back from any call that takes a walker; may be NULL */
} wf_walker;

/* A walk to be made. It is appended to `points`, both ends included; WF_PATH_ENDS may give more than those. */
typedef struct wf_walk {
    wf_spot from, to;
    wf_path_shape shape;
    wf_points *points;
    double length, effort; /* results */
    wf_walker walker;      /* heeded by `search` alone */
    const char *refusal;   /* set with WF_BAD_REQUEST: what this ground cannot do, to follow "zone NAME " */
} wf_walk;

/* One thread's working memory for one kind, which makes it at first need. */
typedef struct wf_ground_scratch {
    void *memory;
    void (*release)(void *memory);
} wf_ground_scratch;

/* A search by a named algorithm, which can be broken off and taken up again. A zeroed one is ready to begin. */
typedef struct wf_hunt {
    wf_algorithm algorithm;
    wf_walk walk;              /* its walker's lists must last until the search ends */
    wf_points *searched;       /* each expanded node is appended; may be NULL */
    uint64_t expanded;         /* results, so far */
    size_t memory;             /* in bytes */
    bool finished;             /* `walk` has been made */
    bool optimal;              /* and none is cheaper */
    wf_ground_scratch scratch; /* its own, kept from one search to the next */
} wf_hunt;

/* A move along the floor towards a point, whose height counts for nothing. */
typedef struct wf_move {
    wf_spot from;
    wf_point towards;
    wf_barriers barriers; /* met as walls are; `from` is outside them */
    wf_spot stop;         /* results */
    bool blocked;         /* a wall was met */
    wf_point normal;      /* of the last wall met: level, of length 1, pointing back at the floor */
} wf_move;

/* A ground reduced to the few nodes that its shortest walks need, and any pinned spots. */
typedef struct wf_sketch {
    const wf_ground *ground;
    uint32_t node_count;
    uint32_t most_seeds; /* that `attach` can give */
} wf_sketch;

/* A lasting change to the floor within a shape. */
typedef struct wf_rework {
    wf_barrier shape;
    bool clears;         /* a grid's blocked cells and thin walls are opened; otherwise the terrain changes */
    wf_reweight terrain; /* the new terrain, and its weight */
} wf_rework;

typedef enum wf_ground_kind_id { WF_KIND_GRID, WF_KIND_NAVMESH, WF_KIND_GRAPH, WF_KIND_COUNT } wf_ground_kind_id;

typedef struct wf_ground_kind {
    wf_ground_kind_id id;
    const char *name;
    bool approximate; /* its sketches' costs, and the walks that `refine` makes, are only near the least */
    void (*destroy)(wf_ground *ground);

    /* The nearest floor within `snap`. `at` is finite, but may be anywhere. */
    bool (*locate)(const wf_ground *ground, wf_point at, double snap, wf_spot *spot);
    /* As wf_zone_visit_floor, with `rect` given. */
    void (*visit_floor)(const wf_ground *ground, const double *rect, wf_floor_fn *visit, void *context);
    /* No walk between the two takes less effort. */
    double (*least_effort)(const wf_ground *ground, const wf_spot *from, const wf_spot *to);
    /* The cheapest walk, found with no sketch or index: WF_OK, WF_NO_ROUTE, WF_BAD_REQUEST or WF_NO_MEMORY. */
    wf_status (*search)(const wf_ground *ground, wf_ground_scratch *scratch, wf_walk *walk);

    const struct wf_flood_kind *flood;   /* see core/flood.h; may be NULL */
    const struct wf_stream_kind *stream; /* see core/stream.h; may be NULL */
    const struct wf_seep_kind *seep;     /* see core/seep.h; may be NULL */
    const struct wf_hunt_kind *hunt;     /* see below; NULL on ground that has no named algorithms */
    const struct wf_tread_kind *tread;   /* see core/tread.h; NULL on ground that has no walks */

    /* Replaces a finished walk's turns, which are the last of its points from `first` on, with straight lines at any
     * angle that its walker can take, and its length and effort with theirs, which are no greater. May be NULL. */
    wf_status (*smooth)(const wf_ground *ground, wf_ground_scratch *scratch, size_t first, wf_walk *walk);

    /* The ground as someone of this walker's radius and weights finds it, with the same pieces, so that it can be
     * indexed for them. Barriers count for nothing. It may borrow from `ground`. May be NULL. */
    wf_status (*tailor)(const wf_ground *ground, const wf_walker *walker, wf_ground **tailored);
    /* A new ground with these changes made, in order, which borrows nothing. WF_BAD_REQUEST, with `refusal` as for a
     * walk, where this ground cannot take one. May be NULL. */
    wf_status (*rework)(const wf_ground *ground, const wf_rework *changes, size_t count, wf_ground **reworked,
                        const char **refusal);
    /* One radius that stands for all that can go just where this one can; 0 for those up to `free_radius`. NULL where
     * `tailor` pays no heed to a radius. */
    double (*size_of)(const wf_ground *ground, double radius);
    /* The ground's own weight for a terrain, or 0 if none of its floor has it. NULL on ground that has no terrains. */
    double (*weight_of)(const wf_ground *ground, uint32_t terrain);
    /* Whether the walker can stand on a spot, barriers aside. NULL where only an impassable terrain can prevent it. */
    bool (*admits)(const wf_ground *ground, const wf_walker *walker, const wf_spot *spot);

    /* Whether a walk that `refine` made, as WF_PATH_TURNS, does anything that `search` would not among these barriers.
     */
    bool (*is_barred)(const wf_ground *ground, const wf_point *points, size_t count, const wf_barrier *barriers,
                      size_t barrier_count);
    /* Appends the floor along the edge of the shapes' union: where a walk into it first finds itself inside, or where a
     * walk out of it first finds itself outside. Continuous ground gives a sample. */
    wf_status (*rim)(const wf_ground *ground, const wf_barrier *shapes, size_t count, bool inside, wf_spots *spots);
    /* Appends the spots nearest to `target` that the walker can reach from any of `entries`: all that tie, up to a few.
     */
    wf_status (*approach)(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                          const wf_spots *entries, wf_point target, wf_spots *spots);

    /* The id of the terrain under a spot; WF_NONE on ground that has none. */
    uint32_t (*terrain)(const wf_ground *ground, const wf_spot *spot);
    /* Goes straight, and stops at the first wall. */
    void (*raycast)(const wf_ground *ground, wf_move *move);
    /* Goes straight, and along each wall that it meets for as long as that brings it nearer. */
    void (*slide)(const wf_ground *ground, wf_move *move);
    /* A spot within `distance` of `centre` that can be walked to without leaving that circle; the same for the same
     * seed, and evenly spread over seeds. */
    wf_status (*random_spot)(const wf_ground *ground, const wf_spot *centre, double distance, uint64_t seed,
                             wf_spot *spot);

    /* As `locate`, `visit_floor` and `random_spot`, on the floor that some barriers leave. Call them through the
     * functions below. NULL where barriers change nothing. */
    bool (*locate_among)(const wf_ground *ground, wf_barriers barriers, wf_point at, double snap, wf_spot *spot);
    wf_status (*visit_floor_among)(const wf_ground *ground, wf_barriers barriers, const double *rect,
                                   wf_floor_fn *visit, void *context);
    wf_status (*random_spot_among)(const wf_ground *ground, wf_barriers barriers, const wf_spot *centre,
                                   double distance, uint64_t seed, wf_lookout *lookout, wf_spot *spot);

    /* As wf_export_cells and wf_export_facets; each may be NULL. WF_TOO_LARGE past the WF_MAX_STOREY_* limits. */
    wf_status (*raster)(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                        const wf_storey *storey, wf_raster_fn *visit, void *context);
    wf_status (*facets)(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                        wf_facet_fn *visit, void *context);

    /* Makes a sketch in which each of the distinct `pins` is a node, and says which. WF_TOO_LARGE if a shortest
     * walk might cost WF_FAR. */
    wf_status (*sketch)(const wf_ground *ground, const wf_spot *pins, uint32_t pin_count, uint32_t *pin_nodes,
                        wf_sketch **sketch);
    void (*destroy_sketch)(wf_sketch *sketch);
    /* Lists the arcs; WF_TOO_LARGE past `most_arcs`. Only before `renumber`. */
    wf_status (*connect)(const wf_sketch *sketch, size_t most_arcs, uint32_t threads, wf_graph *graph);
    /* From now on node n is called rank[n], so that nodes used together lie together in memory. */
    wf_status (*renumber)(wf_sketch *sketch, const uint32_t *rank);
    /* For each node, the one at the same place in a sketch of this ground before it was reworked, or WF_NONE. May be
     * NULL. A kind that has it keeps its pieces through `rework`, where an infinite weight takes floor away. */
    void (*match)(const wf_sketch *sketch, const wf_sketch *elder, uint32_t *elder_nodes);
    /* The nodes through which walks leave, or reach, a spot. `seeds` has room for `most_seeds`. */
    void (*attach)(const wf_sketch *sketch, const wf_spot *spot, wf_side side, wf_seeds *seeds);
    /* The cost of a walk that needs no node. It may be WF_NO_COST wherever nodes do as well. */
    wf_cost (*direct)(const wf_sketch *sketch, const wf_spot *from, const wf_spot *to);
    /* Makes the walk that passes these nodes; with none, the direct one. */
    wf_status (*refine)(const wf_sketch *sketch, wf_ground_scratch *scratch, const uint32_t *nodes, size_t count,
                        wf_walk *walk);
} wf_ground_kind;

typedef struct wf_hunt_kind {
    /* Begins anew, from the hunt's `algorithm`, `walk` and `searched`. */
    wf_status (*begin)(const wf_ground *ground, wf_hunt *hunt);
    /* Expands at most `steps` more nodes. WF_OK, finished or not; WF_NO_ROUTE, which is a proof; or WF_NO_MEMORY. */
    wf_status (*resume)(const wf_ground *ground, wf_hunt *hunt, uint64_t steps);
    /* While it is unfinished, or after WF_NO_ROUTE: makes `walk` to the node nearest the goal so far, and sets its
     * `to`. */
    wf_status (*best_so_far)(const wf_ground *ground, wf_hunt *hunt, wf_walk *walk);
} wf_hunt_kind;

static inline bool wf_ground_locate(const wf_ground *ground, wf_barriers barriers, wf_point at, double snap,
                                    wf_spot *spot)
{
    return barriers.count && ground->kind->locate_among ? ground->kind->locate_among(ground, barriers, at, snap, spot)
                                                        : ground->kind->locate(ground, at, snap, spot);
}

static inline wf_status wf_ground_visit_floor(const wf_ground *ground, wf_barriers barriers, const double *rect,
                                              wf_floor_fn *visit, void *context)
{
    if (barriers.count && ground->kind->visit_floor_among)
        return ground->kind->visit_floor_among(ground, barriers, rect, visit, context);
    ground->kind->visit_floor(ground, rect, visit, context);
    return WF_OK;
}

/* `centre` is outside the barriers. */
static inline wf_status wf_ground_random_spot(const wf_ground *ground, wf_barriers barriers, const wf_spot *centre,
                                              double distance, uint64_t seed, wf_lookout *lookout, wf_spot *spot)
{
    return ground->kind->random_spot_among
               ? ground->kind->random_spot_among(ground, barriers, centre, distance, seed, lookout, spot)
               : ground->kind->random_spot(ground, centre, distance, seed, spot);
}

static inline void wf_ground_destroy(wf_ground *ground)
{
    if (ground)
        ground->kind->destroy(ground);
}

static inline void wf_ground_scratch_free(wf_ground_scratch *scratch)
{
    if (scratch->memory)
        scratch->release(scratch->memory);
    scratch->memory = NULL;
}

static inline bool wf_same_point(wf_point a, wf_point b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

#endif
