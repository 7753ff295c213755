/* The navmesh's share of the zone interface, each as core/ground.h describes it. For this folder alone. */
#ifndef WF_NAVMESH_KIND_H
#define WF_NAVMESH_KIND_H

#include "core/tread.h"
#include "navmesh/surface.h"

bool wf_navmesh_locate(const wf_ground *ground, wf_point at, double snap, wf_spot *spot);
void wf_navmesh_visit_floor(const wf_ground *ground, const double *rect, wf_floor_fn *visit, void *context);

wf_status wf_navmesh_search(const wf_ground *ground, wf_ground_scratch *scratch, wf_walk *walk);
wf_status wf_navmesh_tailor(const wf_ground *ground, const wf_walker *walker, wf_ground **tailored);
wf_status wf_navmesh_rework(const wf_ground *ground, const wf_rework *changes, size_t count, wf_ground **reworked,
                            const char **refusal);

bool wf_navmesh_is_barred(const wf_ground *ground, const wf_point *points, size_t count, const wf_barrier *barriers,
                          size_t barrier_count);
wf_status wf_navmesh_rim(const wf_ground *ground, const wf_barrier *shapes, size_t count, bool inside, wf_spots *spots);
wf_status wf_navmesh_approach(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                              const wf_spots *entries, wf_point target, wf_spots *spots);

extern const wf_tread_kind wf_navmesh_tread;
void wf_navmesh_raycast(const wf_ground *ground, wf_move *move);
void wf_navmesh_slide(const wf_ground *ground, wf_move *move);
wf_status wf_navmesh_random_spot(const wf_ground *ground, const wf_spot *centre, double distance, uint64_t seed,
                                 wf_spot *spot);

bool wf_navmesh_locate_among(const wf_ground *ground, wf_barriers barriers, wf_point at, double snap, wf_spot *spot);
wf_status wf_navmesh_visit_floor_among(const wf_ground *ground, wf_barriers barriers, const double *rect,
                                       wf_floor_fn *visit, void *context);
wf_status wf_navmesh_random_spot_among(const wf_ground *ground, wf_barriers barriers, const wf_spot *centre,
                                       double distance, uint64_t seed, wf_lookout *lookout, wf_spot *spot);

wf_status wf_navmesh_raster(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                            const wf_storey *storey, wf_raster_fn *visit, void *context);
wf_status wf_navmesh_facets(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                            wf_facet_fn *visit, void *context);

wf_status wf_navmesh_sketch(const wf_ground *ground, const wf_spot *pins, uint32_t pin_count, uint32_t *pin_nodes,
                            wf_sketch **sketch);
void wf_navmesh_destroy_sketch(wf_sketch *sketch);
wf_status wf_navmesh_connect(const wf_sketch *sketch, size_t most_arcs, uint32_t threads, wf_graph *graph);
wf_status wf_navmesh_renumber(wf_sketch *sketch, const uint32_t *rank);
void wf_navmesh_attach(const wf_sketch *sketch, const wf_spot *spot, wf_side side, wf_seeds *seeds);
wf_cost wf_navmesh_direct(const wf_sketch *sketch, const wf_spot *from, const wf_spot *to);
wf_status wf_navmesh_refine(const wf_sketch *sketch, wf_ground_scratch *scratch, const uint32_t *nodes, size_t count,
                            wf_walk *walk);

#endif
