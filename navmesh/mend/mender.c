#include "navmesh/mend/mender.h"

#include "core/sets.h"

enum { MOST_EDGES = 1 << 30 };

wf_status wf_mend_add_cell(wf_mender *mender, uint32_t face, const uint32_t *points, uint32_t count)
{
    uint32_t first = (uint32_t)mender->edges.count, cell = (uint32_t)mender->cells.count;
    if (first > MOST_EDGES || cell >= 4 * WF_MESH_MAX_FACES)
        return wf_fail(mender->error, WF_TOO_LARGE, "the mesh falls into too many convex parts");
    if (!wf_array_reserve(&mender->edges, first + count) ||
        !wf_array_push(&mender->cells,
                       (wf_mend_cell){.edge = first, .corners = count, .face = face, .merged = WF_NONE}))
        return wf_fail_memory(mender->error);
    for (uint32_t i = 0; i < count; i++)
        mender->edges.items[mender->edges.count++] =
            (wf_mend_edge){points[i], first + (i + 1) % count, first + (i + count - 1) % count, WF_NONE, cell};
    return WF_OK;
}

void wf_mend_drop_cell(wf_mender *mender, uint32_t cell)
{
    wf_mend_cell *dropped = &mender->cells.items[cell];
    wf_mend_edge *edges = mender->edges.items;
    for (uint32_t at = dropped->edge; dropped->corners > 0; at = edges[at].next, dropped->corners--) {
        if (edges[at].twin != WF_NONE)
            edges[edges[at].twin].twin = WF_NONE;
        edges[at].twin = edges[at].cell = WF_NONE;
    }
}

void wf_mend_unlink(wf_mender *mender, uint32_t edge)
{
    wf_mend_edge *edges = mender->edges.items, *gone = &edges[edge];
    wf_mend_cell *cell = &mender->cells.items[gone->cell];
    edges[gone->previous].next = gone->next;
    edges[gone->next].previous = gone->previous;
    cell->edge = gone->next;
    cell->corners--;
    if (gone->twin != WF_NONE)
        edges[gone->twin].twin = WF_NONE;
    gone->twin = gone->cell = WF_NONE;
}

uint32_t *wf_mend_fans(const wf_mender *mender)
{
    const wf_mend_edge *edges = mender->edges.items;
    uint32_t *fans = wf_allocate(uint32_t, mender->edges.count);
    if (!fans)
        return NULL;
    for (uint32_t edge = 0; edge < mender->edges.count; edge++)
        fans[edge] = edge;
    for (uint32_t edge = 0; edge < mender->edges.count; edge++)
        if (edges[edge].twin != WF_NONE)
            wf_sets_join(fans, edge, edges[edges[edge].twin].next);
    return fans;
}

wf_status wf_mend_spend(wf_mender *mender, uint64_t effort)
{
    if (effort > mender->effort_left)
        return wf_fail(mender->error, WF_TOO_LARGE,
                       "too many faces lie over or against one another to be mended; is this a navmesh?");
    mender->effort_left -= effort;
    return WF_OK;
}
