/* The faces that a walk passes, and the cheapest line through them. For this folder alone. */
#ifndef WF_NAVMESH_CORRIDOR_H
#define WF_NAVMESH_CORRIDOR_H

#include "core/bits.h"
#include "navmesh/surface.h"

typedef struct wf_portal {
    wf_xy at;      /* where the walk crosses it; heeded only where the weight changes */
    uint32_t side; /* as the face being left has it, so it runs from the walker's right to the left */
} wf_portal;

typedef struct wf_corridor {
    const wf_navmesh *mesh;
    wf_bend start, goal;
    uint32_t face; /* the last one so far */
    WF_ARRAY(wf_portal) portals;
    bool out_of_memory; /* stays set, so it is enough to look once all is added */
} wf_corridor;

/* Empties it, but keeps its memory. */
void wf_corridor_begin(wf_corridor *corridor, const wf_navmesh *mesh, wf_bend start, wf_bend goal);

/* Crosses a side of the last face, whose twin and the face beyond are known. Going straight back undoes a crossing,
 * unless it was made to use cheaper ground for a while. */
static inline void wf_corridor_enter(wf_corridor *corridor, wf_portal portal, uint32_t twin, uint32_t face)
{
    const size_t count = corridor->portals.count;
    corridor->face = face;
    wf_prefetch(&corridor->mesh->corners[portal.side]);
    if (count > 0 && corridor->portals.items[count - 1].side == twin &&
        !wf_side_parts_weights(corridor->mesh, portal.side))
        corridor->portals.count--;
    else if (!wf_array_push(&corridor->portals, portal))
        corridor->out_of_memory = true;
}

/* Both take a corner of the last face. One crosses its side; the other goes round its vertex to a face, if that
 * is there. */
void wf_corridor_cross(wf_corridor *corridor, uint32_t side, wf_xy at);
void wf_corridor_turn(wf_corridor *corridor, uint32_t corner, uint32_t face);

/* Goes straight from a point of the last face to a bend, and into the bend's face. False if there is no such way. */
bool wf_corridor_follow(wf_corridor *corridor, wf_xy from, wf_bend to);

/* What holds a line back from being straight. */
typedef enum wf_hold { WF_HELD_LEFT, WF_HELD_RIGHT, WF_HELD_BY_WEIGHT } wf_hold;

typedef struct wf_knot {
    uint32_t portal;
    wf_hold hold;
} wf_knot;

/* A line's bends, without its ends, and a knot for each. */
typedef struct wf_line {
    wf_bends bends;
    WF_ARRAY(wf_knot) knots;
} wf_line;

void wf_line_free(wf_line *line);

/* Pulls a line taut through the corridor, as seen from above. `spare` is room to work in. */
wf_status wf_corridor_pull(wf_corridor *corridor, wf_line *line, wf_line *spare);

/* Whether the line is caught on a vertex with nothing but ground of one weight all round it. */
bool wf_knot_is_snag(const wf_corridor *corridor, wf_knot knot);

/* Makes a corridor that passes the line's snags on their other side. */
void wf_corridor_unsnag(const wf_corridor *corridor, const wf_line *line, wf_corridor *freed);

#endif
