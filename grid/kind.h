/* The grid's share of the zone interface, each as core/ground.h describes it. For this folder alone. */
#ifndef WF_GRID_KIND_H
#define WF_GRID_KIND_H

#include "core/flood.h"
#include "core/seep.h"
#include "core/stream.h"
#include "core/tread.h"
#include "grid/strides.h"

bool wf_grid_locate(const wf_ground *ground, wf_point at, double snap, wf_spot *spot);
void wf_grid_visit_floor(const wf_ground *ground, const double *rect, wf_floor_fn *visit, void *context);
wf_status wf_grid_search(const wf_ground *ground, wf_ground_scratch *scratch, wf_walk *walk);
wf_status wf_grid_smooth(const wf_ground *ground, wf_ground_scratch *scratch, size_t first, wf_walk *walk);
extern const wf_flood_kind wf_grid_flood;
extern const wf_stream_kind wf_grid_stream;
extern const wf_seep_kind wf_grid_seep;
extern const wf_hunt_kind wf_grid_hunt;
extern const wf_tread_kind wf_grid_tread;

wf_status wf_grid_tailor(const wf_ground *ground, const wf_walker *walker, wf_ground **tailored);
wf_status wf_grid_rework(const wf_ground *ground, const wf_rework *changes, size_t count, wf_ground **reworked,
                         const char **refusal);
double wf_grid_size_of(const wf_ground *ground, double radius);

void wf_grid_raycast(const wf_ground *ground, wf_move *move);
void wf_grid_slide(const wf_ground *ground, wf_move *move);
wf_status wf_grid_random_spot(const wf_ground *ground, const wf_spot *centre, double distance, uint64_t seed,
                              wf_spot *spot);

bool wf_grid_locate_among(const wf_ground *ground, wf_barriers barriers, wf_point at, double snap, wf_spot *spot);
wf_status wf_grid_visit_floor_among(const wf_ground *ground, wf_barriers barriers, const double *rect,
                                    wf_floor_fn *visit, void *context);
wf_status wf_grid_random_spot_among(const wf_ground *ground, wf_barriers barriers, const wf_spot *centre,
                                    double distance, uint64_t seed, wf_lookout *lookout, wf_spot *spot);

wf_status wf_grid_raster(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                         const wf_storey *storey, wf_raster_fn *visit, void *context);

bool wf_grid_is_barred(const wf_ground *ground, const wf_point *points, size_t count, const wf_barrier *barriers,
                       size_t barrier_count);
wf_status wf_grid_rim(const wf_ground *ground, const wf_barrier *shapes, size_t count, bool inside, wf_spots *spots);
wf_status wf_grid_approach(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                           const wf_spots *entries, wf_point target, wf_spots *spots);

wf_status wf_grid_sketch(const wf_ground *ground, const wf_spot *pins, uint32_t pin_count, uint32_t *pin_nodes,
                         wf_sketch **sketch);
void wf_grid_destroy_sketch(wf_sketch *sketch);
void wf_grid_match(const wf_sketch *sketch, const wf_sketch *elder, uint32_t *elder_nodes);
wf_status wf_grid_renumber(wf_sketch *sketch, const uint32_t *rank);
wf_status wf_grid_refine(const wf_sketch *sketch, wf_ground_scratch *scratch, const uint32_t *nodes, size_t count,
                         wf_walk *walk);

wf_status wf_grid_connect(const wf_sketch *sketch, size_t most_arcs, uint32_t threads, wf_graph *graph);
void wf_grid_attach(const wf_sketch *sketch, const wf_spot *spot, wf_side side, wf_seeds *seeds);
wf_cost wf_grid_direct(const wf_sketch *sketch, const wf_spot *from, const wf_spot *to);

/* The marks in plain sight on a footing's view that can be walked to, by their pieces and in a sketch's costs. */
struct wf_footing;
void wf_grid_look(const struct wf_footing *footing, wf_cell from, wf_seeds *seen);
/* Of the way that goes diagonally first; WF_NO_COST unless it is open and leaves from no mark. */
wf_cost wf_grid_cost_between_marks(const wf_grid *grid, const wf_tiling *tiling, wf_cell at, wf_cell goal);

/* The corner graph: its nodes are the marks of a tiling of its own. */
typedef struct wf_corners {
    wf_sketch sketch;
    wf_tiling tiling;    /* the ground's tiles, but for copies of those with pins */
    wf_tile *copies;     /* their marks are numbered after the ground's */
    uint32_t mark_count; /* including the numbers that the copied tiles left behind */
    uint32_t *mark_nodes, *node_pieces;
    wf_strides strides; /* on plain ground; else its `store` is NULL */
} wf_corners;

#endif
