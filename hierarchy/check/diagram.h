/* A world reduced to what leads where. Its nodes are the junctions, then zone by zone the areas, and on ground with
 * one-way steps the nodes of its index too, since an area there is no promise of a way back. */
#ifndef WF_CHECK_DIAGRAM_H
#define WF_CHECK_DIAGRAM_H

#include "hierarchy/check/audit.h"
#include "hierarchy/check/digraph.h"

/* A port or a place, and its node. */
typedef struct wf_landmark {
    wf_location location;
    uint32_t node;
} wf_landmark;

typedef struct wf_area_size {
    double floor; /* in cells, or in square units where there are none */
    wf_point sample;
} wf_area_size;

typedef struct wf_diagram {
    const wf_world *world;
    uint32_t node_count;
    uint32_t *first_nodes; /* by zone, and one more */
    uint32_t *place_nodes;
    wf_edges edges; /* a link's label is twice its number plus the end that it arrives at; any other is WF_NONE */
    WF_ARRAY(wf_landmark) landmarks;
    wf_area_size **sizes; /* by ground, then by area */
} wf_diagram;

/* Leaves out the hubs that are `broken`. False when memory runs out; free it either way. */
bool wf_diagram_make(wf_diagram *diagram, const wf_world *world, const bool *broken);
void wf_diagram_free(wf_diagram *diagram);

uint32_t wf_diagram_port_node(const wf_diagram *diagram, wf_port port);

/* The index of a zone that has one-way steps; otherwise NULL. */
static inline const wf_index *wf_one_way_index(const wf_zone *zone)
{
    return zone->chart->gates && zone->chart->index->directed ? zone->chart->index : NULL;
}

static inline uint32_t wf_diagram_index_node(const wf_diagram *diagram, uint32_t zone, uint32_t rank)
{
    return diagram->first_nodes[zone] + diagram->world->zones[zone].ground->area_count + rank;
}

/* ---- The floor (acreage.c) ---- */

/* A size for each area; NULL when memory runs out. */
wf_area_size *wf_measure_areas(const wf_ground *ground);

/* Offers the cells of a zone with one-way steps, each with a node that leads to it, until `visit` returns false. */
typedef bool wf_cell_node_fn(void *context, wf_site site, uint32_t node);
bool wf_diagram_visit_cells(const wf_diagram *diagram, uint32_t zone, wf_cell_node_fn *visit, void *context);

void wf_check_unused_floor(wf_audit *audit, const wf_diagram *diagram);

#endif
