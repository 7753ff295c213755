/* Cuts edges where their joints begin and end, makes twins of the parts, and gives each fan one point. */
#include "navmesh/mend/mender.h"

#include "core/sets.h"

#include <string.h>

typedef struct part {
    uint32_t edge, joint;
    double low, high;
} part;

static int along_edges(const void *left, const void *right)
{
    const part *a = left, *b = right;
    if (a->edge != b->edge)
        return a->edge < b->edge ? -1 : 1;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low) : (a->joint > b->joint) - (a->joint < b->joint);
}

/* Ends `*edge` at a new point, and moves on to the rest of it. */
static wf_status cut(wf_mender *mender, uint32_t *edge, wf_point at)
{
    wf_mend_edge whole = mender->edges.items[*edge];
    uint32_t rest = (uint32_t)mender->edges.count, point = (uint32_t)mender->points.count;
    if (!wf_array_push(&mender->points, at) ||
        !wf_array_push(&mender->edges, (wf_mend_edge){point, whole.next, *edge, WF_NONE, whole.cell}))
        return wf_fail_memory(mender->error);
    mender->edges.items[*edge].next = mender->edges.items[whole.next].previous = rest;
    mender->cells.items[whole.cell].corners++;
    *edge = rest;
    return WF_OK;
}

/* `waiting` has, for each joint, the half that was cut first. */
static wf_status cut_edge(wf_mender *mender, const part *parts, size_t count, uint32_t *waiting)
{
    uint32_t edge = parts[0].edge;
    wf_point from = wf_mend_start(mender, edge), to = wf_mend_end(mender, edge);
    double length = wf_mend_distance(from, to), done = 0, least = mender->options.weld;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].low - done > least)
            WF_TRY(cut(mender, &edge, wf_mend_between(from, to, parts[i].low / length)));
        if (waiting[parts[i].joint] == WF_NONE)
            waiting[parts[i].joint] = edge;
        else
            wf_mend_join(mender, edge, waiting[parts[i].joint]);
        done = parts[i].high;
        if (i + 1 < count || length - done > least)
            WF_TRY(cut(mender, &edge, wf_mend_between(from, to, done / length)));
    }
    return WF_OK;
}

static wf_status cut_edges(wf_mender *mender, part *parts, uint32_t *waiting)
{
    size_t count = 0;
    for (uint32_t i = 0; i < mender->joints.count; i++) {
        wf_mend_joint joint = mender->joints.items[i];
        parts[count++] = (part){joint.a, i, joint.low, joint.high};
        parts[count++] = (part){joint.b, i, joint.offset - joint.high, joint.offset - joint.low};
        waiting[i] = WF_NONE;
    }
    qsort(parts, count, sizeof *parts, along_edges);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && parts[end].edge == parts[first].edge)
            end++;
        WF_TRY(cut_edge(mender, parts + first, end - first, waiting));
    }
    return WF_OK;
}

/* A fan's leader is its oldest edge, so a given vertex wins over a cut. */
static wf_status gather_fans(wf_mender *mender)
{
    wf_mend_edge *edges = mender->edges.items;
    uint32_t *fans = wf_mend_fans(mender);
    if (!fans)
        return wf_fail_memory(mender->error);
    for (uint32_t edge = 0; edge < mender->edges.count; edge++)
        edges[edge].point = edges[wf_sets_leader(fans, edge)].point;
    free(fans);
    for (uint32_t edge = 0; edge < mender->edges.count; edge++)
        if (edges[edge].cell != WF_NONE && wf_mend_length(mender, edge) == 0)
            wf_mend_unlink(mender, edge);
    return WF_OK;
}

static bool is_sound(const wf_mender *mender, const wf_mend_cell *cell)
{
    const wf_mend_edge *edges = mender->edges.items;
    bool has_area = cell->corners == 0;
    for (uint32_t i = 0, edge = cell->edge; i < cell->corners; i++, edge = edges[edge].next) {
        wf_point a = wf_mend_start(mender, edge), b = wf_mend_end(mender, edge);
        if (!wf_mend_convex(a, b, wf_mend_end(mender, edges[edge].next)))
            return false;
        has_area = has_area || wf_mend_has_area(wf_mend_start(mender, cell->edge), a, b);
    }
    return has_area && cell->corners <= WF_MESH_MAX_CORNERS;
}

static wf_point centre_of(const wf_mender *mender, const wf_mend_cell *cell)
{
    wf_point centre = {0, 0, 0};
    for (uint32_t i = 0; i < cell->outline_count; i++)
        centre =
            wf_mend_between(centre, mender->points.items[mender->outlines.items[cell->outline + i]], 1.0 / (i + 1));
    return centre;
}

/* Replaces a cell that stitching has dented with triangles round its centre, most of which will merge again. */
static wf_status split_at_centre(wf_mender *mender, uint32_t index)
{
    wf_mend_cell cell = mender->cells.items[index];
    uint32_t centre = (uint32_t)mender->points.count, first = (uint32_t)mender->edges.count;
    if (!wf_array_push(&mender->points, centre_of(mender, &cell)))
        return wf_fail_memory(mender->error);
    for (uint32_t i = 0, edge = cell.edge; i < cell.corners; i++) {
        wf_mend_edge old = mender->edges.items[edge];
        uint32_t points[] = {old.point, mender->edges.items[old.next].point, centre};
        WF_TRY(wf_mend_add_cell(mender, cell.face, points, 3));
        mender->cells.items[mender->cells.count - 1].outline = cell.outline;
        mender->cells.items[mender->cells.count - 1].outline_count = cell.outline_count;
        mender->edges.items[edge].twin = WF_NONE;
        if (old.twin != WF_NONE)
            wf_mend_join(mender, first + 3 * i, old.twin);
        edge = old.next;
    }
    wf_mend_drop_cell(mender, index);
    for (uint32_t i = 0; i < cell.corners; i++)
        wf_mend_join(mender, first + 3 * i + 1, first + 3 * ((i + 1) % cell.corners) + 2);
    for (uint32_t i = 0; i < cell.corners; i++) {
        uint32_t triangle = mender->edges.items[first + 3 * i].cell;
        if (!is_sound(mender, &mender->cells.items[triangle]))
            wf_mend_drop_cell(mender, triangle);
    }
    return WF_OK;
}

wf_status wf_mend_stitch(wf_mender *mender)
{
    mender->report->stitched = (uint32_t)mender->joints.count;
    if (mender->joints.count == 0)
        return WF_OK;
    part *parts = wf_allocate(part, 2 * mender->joints.count);
    uint32_t *waiting = wf_allocate(uint32_t, mender->joints.count);
    wf_status status = parts && waiting ? cut_edges(mender, parts, waiting) : wf_fail_memory(mender->error);
    free(parts);
    free(waiting);
    WF_TRY(status);
    WF_TRY(gather_fans(mender));
    for (uint32_t cell = 0, count = (uint32_t)mender->cells.count; cell < count; cell++)
        if (!is_sound(mender, &mender->cells.items[cell]))
            WF_TRY(split_at_centre(mender, cell));
    return WF_OK;
}
