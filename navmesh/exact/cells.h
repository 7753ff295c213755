/* The floor on which one walker's centre may be, as convex cells: each face, less the barriers and all that is within
 * the radius of a wall. A face is carved when a search first comes to it, so a request pays only for what it sees.
 *
 * The arrays move as they grow: hold numbers across calls, not pointers. Once memory has run out, `failed` is set and
 * the floor seems to end. */
#ifndef WF_NAVMESH_EXACT_CELLS_H
#define WF_NAVMESH_EXACT_CELLS_H

#include "navmesh/exact/carve.h"
#include "navmesh/exact/shapes.h"
#include "navmesh/exact/walls.h"

/* A stretch of a cell's outline with one cell beyond it, or none. It runs anticlockwise, to the start of `next`. */
typedef struct wf_edge {
    wf_xy at;
    uint32_t vertex, line; /* as in wf_rim */
    uint32_t cell, next;
    uint32_t beyond;          /* WF_NONE at a wall */
    uint32_t twin;            /* WF_NONE until wf_cells_twin has found it */
    uint32_t sweeps, samples; /* the two searches' own; WF_NONE at first */
} wf_edge;

typedef struct wf_cell {
    uint32_t face;
    wf_piece rims;
    uint32_t first, count; /* its edges; none until it is joined */
    uint32_t exits;        /* how many of them are not walls */
    bool confined;
} wf_cell;

typedef struct wf_span {
    uint32_t first, end;
} wf_span;

/* Part of a side that one cell shares with another. */
typedef struct wf_contact {
    double begin, end; /* distances along the side */
    uint32_t first, last, cell;
} wf_contact;

/* What becomes of the faces that were not chosen. */
typedef enum wf_rest { WF_REST_CARVED, WF_REST_WITHOUT_RADIUS, WF_REST_LEFT_OUT } wf_rest;

/* A zeroed one is ready for wf_cells_reset. */
typedef struct wf_cells {
    const wf_navmesh *mesh;
    wf_barring barring;
    double radius;
    double slack; /* points this near are the same */
    double hair;  /* by this much barriers are grown and the radius is shrunk, so that mere touching decides nothing */
    wf_rest rest;
    bool failed;
    wf_lookout *lookout; /* may be NULL; a reset keeps it */
    WF_ARRAY(wf_cell) cells;
    WF_ARRAY(wf_edge) edges;
    wf_rims rims;
    WF_ARRAY(wf_span) spans;            /* each carved face's cells */
    wf_ids carved, chosen, walls_taken; /* round numbers: for each face, each face and each corner */
    uint32_t carved_round, chosen_round, walls_round;
    WF_ARRAY(wf_contact) contacts;
    wf_carving carving;
    wf_spread spread;
    wf_sieve sieve;
} wf_cells;

/* Asked before each step of a search over the cells, which holds `memory` bytes of its own. */
static inline bool wf_cells_go_on(wf_cells *cells, size_t memory)
{
    memory += cells->cells.count * sizeof *cells->cells.items + cells->edges.count * sizeof *cells->edges.items;
    cells->failed |= wf_note_growth(cells->lookout, WF_WORK_OF_A_NODE, memory) != WF_OK;
    return !cells->failed;
}

/* Forgets all cells, and the choice of faces. */
wf_status wf_cells_reset(wf_cells *cells, const wf_barring *barring, double radius);
void wf_cells_free(wf_cells *cells);

/* Straight after a reset: chooses no face, and then one more. The second returns whether that is news. */
void wf_cells_choose_none(wf_cells *cells, wf_rest rest);
bool wf_cells_choose(wf_cells *cells, uint32_t face);

/* Walls in the listed cells, together with those within so many steps, which are added to the list. */
wf_status wf_cells_confine(wf_cells *cells, wf_ids *list, uint32_t steps);

wf_span wf_cells_of_face(wf_cells *cells, uint32_t face);
wf_xy wf_cell_nearest(const wf_cells *cells, uint32_t cell, wf_xy at);

/* The cell of a face that is nearest to a point, with its edges; WF_NONE if nothing is left of the face. */
uint32_t wf_cells_find(wf_cells *cells, wf_bend place);

uint32_t wf_cells_find_twin(wf_cells *cells, uint32_t edge);

/* The same edge as the cell beyond has it, which then has all its edges. WF_NONE at a wall. */
static inline uint32_t wf_cells_twin(wf_cells *cells, uint32_t edge)
{
    const wf_edge *own = &cells->edges.items[edge];
    return own->twin != WF_NONE || own->beyond == WF_NONE ? own->twin : wf_cells_find_twin(cells, edge);
}

static inline wf_xy wf_edge_end(const wf_cells *cells, uint32_t edge)
{
    return cells->edges.items[cells->edges.items[edge].next].at;
}

static inline double wf_cell_weight(const wf_cells *cells, uint32_t cell)
{
    return wf_face_weight(cells->mesh, cells->cells.items[cell].face);
}

#endif
