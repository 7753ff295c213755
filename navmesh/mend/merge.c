/* Merges neighbours of one terrain while they stay convex, across the longest edges first. */
#include "navmesh/mend/mender.h"

/* A search looks at every side of a polygon, and finding a height at every triangle of its relief. */
enum { MOST_CORNERS = 12, MOST_TRIANGLES = 48 };

typedef struct candidate {
    float length;
    uint32_t edge;
} candidate;

static int longest_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->length != b->length ? (a->length < b->length) - (a->length > b->length)
                                  : (a->edge > b->edge) - (a->edge < b->edge);
}

/* The triangles of relief that the cell brings to a polygon. Level ground mostly needs none. */
static uint32_t load_of(const wf_mender *mender, const wf_mend_cell *cell)
{
    uint32_t given = wf_mend_given_triangles(mender, cell->face);
    const uint32_t *outline = mender->outlines.items + cell->outline;
    bool level = given <= cell->outline_count - 2;
    for (uint32_t i = 1; i < cell->outline_count && level; i++)
        level = mender->points.items[outline[i]].z == mender->points.items[outline[0]].z;
    return level ? 0 : given > 0 ? given : cell->outline_count - 2;
}

/* Whether the corner stays convex once `in` is followed by `out`. */
static bool stays_convex(const wf_mender *mender, uint32_t in, uint32_t out)
{
    wf_point a = wf_mend_start(mender, in), b = wf_mend_start(mender, out), c = wf_mend_end(mender, out);
    /* Rounding can make a full turn look like a sharp corner, but a sharp corner has only sharp parts. */
    wf_point shared = wf_mend_end(mender, mender->edges.items[in].next);
    return wf_mend_convex(a, b, c) && (wf_mend_onward(a, b, c) >= 0 || wf_mend_onward(a, b, shared) < 0);
}

static void link_edges(wf_mend_edge *edges, uint32_t in, uint32_t out)
{
    edges[in].next = out;
    edges[out].previous = in;
}

/* A corner in a straight wall does nothing but slow the search. */
static void drop_idle_corner(wf_mender *mender, uint32_t out)
{
    const wf_mend_edge *edges = mender->edges.items;
    uint32_t in = edges[out].previous;
    wf_point a = wf_mend_start(mender, in), c = wf_mend_end(mender, out);
    if (edges[in].twin == WF_NONE && edges[out].twin == WF_NONE &&
        wf_mend_turn(a, wf_mend_start(mender, out), c) == 0 &&
        wf_mend_convex(wf_mend_start(mender, edges[in].previous), a, c) &&
        wf_mend_convex(a, c, wf_mend_end(mender, edges[out].next)))
        wf_mend_unlink(mender, out);
}

/* Removes the shared edges from `first` to `last`, and their twins. */
static void absorb(wf_mender *mender, uint32_t first, uint32_t last, uint32_t corners)
{
    wf_mend_edge *edges = mender->edges.items;
    wf_mend_cell *cells = mender->cells.items;
    uint32_t keeper = edges[first].cell, other = edges[edges[first].twin].cell;
    uint32_t into_other = edges[edges[first].twin].next, back = edges[last].next;
    link_edges(edges, edges[first].previous, into_other);
    link_edges(edges, edges[edges[last].twin].previous, back);
    for (uint32_t edge = first, done = WF_NONE; done != last; done = edge, edge = edges[edge].next) {
        wf_mend_edge *twin = &edges[edges[edge].twin];
        twin->cell = twin->twin = edges[edge].cell = edges[edge].twin = WF_NONE;
    }
    for (uint32_t edge = into_other; edge != back; edge = edges[edge].next)
        edges[edge].cell = keeper;
    uint32_t tail = other;
    while (cells[tail].merged != WF_NONE)
        tail = cells[tail].merged;
    cells[tail].merged = cells[keeper].merged;
    cells[keeper].merged = other;
    cells[keeper].edge = back;
    cells[keeper].corners = corners;
    cells[other].corners = 0;
    drop_idle_corner(mender, into_other);
    drop_idle_corner(mender, back);
}

static bool try_merge(wf_mender *mender, uint32_t edge, uint32_t *loads)
{
    const wf_mend_edge *edges = mender->edges.items;
    const wf_mend_cell *cells = mender->cells.items;
    if (edges[edge].twin == WF_NONE)
        return false;
    uint32_t keeper = edges[edge].cell, other = edges[edges[edge].twin].cell;
    const uint8_t *terrains = mender->faces->terrains.items;
    if (keeper == other || terrains[cells[keeper].face] != terrains[cells[other].face] ||
        loads[keeper] + loads[other] > MOST_TRIANGLES)
        return false;
    uint32_t first = edge, last = edge, shared = 1;
    for (; shared < MOST_CORNERS && edges[edges[first].previous].twin == edges[edges[first].twin].next; shared++)
        first = edges[first].previous;
    for (; shared < MOST_CORNERS && edges[edges[last].next].twin == edges[edges[last].twin].previous; shared++)
        last = edges[last].next;
    if (shared >= MOST_CORNERS || shared + 2 > cells[keeper].corners || shared + 2 > cells[other].corners)
        return false;
    uint32_t corners = cells[keeper].corners + cells[other].corners - 2 * shared;
    if (corners > MOST_CORNERS || !stays_convex(mender, edges[first].previous, edges[edges[first].twin].next) ||
        !stays_convex(mender, edges[edges[last].twin].previous, edges[last].next))
        return false;
    absorb(mender, first, last, corners);
    loads[keeper] += loads[other];
    return true;
}

static void merge_all(wf_mender *mender, candidate *candidates, uint32_t *loads)
{
    for (size_t cell = 0; cell < mender->cells.count; cell++)
        loads[cell] = load_of(mender, &mender->cells.items[cell]);
    size_t count = 0;
    for (uint32_t edge = 0; edge < mender->edges.count; edge++)
        if (mender->edges.items[edge].twin < edge)
            candidates[count++] = (candidate){(float)wf_mend_length(mender, edge), edge};
    qsort(candidates, count, sizeof *candidates, longest_first);
    /* One merge can make another possible, but few are left after the third round. */
    bool merged = true;
    for (int round = 0; round < 3 && merged; round++) {
        merged = false;
        for (size_t i = 0; i < count; i++)
            merged |= try_merge(mender, candidates[i].edge, loads);
    }
}

wf_status wf_mend_merge(wf_mender *mender)
{
    candidate *candidates = wf_allocate(candidate, mender->edges.count / 2);
    uint32_t *loads = wf_allocate(uint32_t, mender->cells.count);
    bool ready = candidates && loads;
    if (ready)
        merge_all(mender, candidates, loads);
    free(candidates);
    free(loads);
    return ready ? WF_OK : wf_fail_memory(mender->error);
}
