/* Makes twins of edges that share both vertices, and deals with cells that claim the same side of an edge. */
#include "navmesh/mend/mender.h"

#include "core/hash.h"

#include <string.h>

typedef struct edge_table {
    uint32_t *slots;
    size_t mask;
} edge_table;

static uint32_t end_point(const wf_mender *mender, uint32_t edge)
{
    return mender->edges.items[mender->edges.items[edge].next].point;
}

/* The slot that holds the edge between these points, or the empty one where it belongs. */
static uint32_t *slot_of(const wf_mender *mender, const edge_table *table, uint32_t from, uint32_t to)
{
    size_t at = wf_hash_add(0, (uint64_t)from << 32 | to) & table->mask;
    while (table->slots[at] != WF_NONE &&
           (mender->edges.items[table->slots[at]].point != from || end_point(mender, table->slots[at]) != to))
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

static uint32_t *own_slot(const wf_mender *mender, const edge_table *table, uint32_t edge)
{
    return slot_of(mender, table, mender->edges.items[edge].point, end_point(mender, edge));
}

static bool same_ring(const wf_mender *mender, uint32_t a, uint32_t b)
{
    const wf_mend_edge *edges = mender->edges.items;
    uint32_t first = a;
    do {
        if (edges[a].point != edges[b].point)
            return false;
        a = edges[a].next;
        b = edges[b].next;
    } while (a != first);
    return edges[a].point == edges[b].point;
}

static wf_status resolve_clash(wf_mender *mender, uint32_t edge, uint32_t other)
{
    uint32_t cell = mender->edges.items[edge].cell;
    if (same_ring(mender, edge, other))
        mender->report->doubles++;
    else if (mender->cells.items[cell].narrow)
        mender->report->slivers++;
    else if (mender->options.baked)
        return WF_OK;
    else
        return wf_mend_refuse(mender, mender->cells.items[cell].face,
                              "this face is non-manifold: it and face %u, counted from 1, lie on the same side of an "
                              "edge that they share; if the file is level geometry, set `bake` to yes",
                              mender->cells.items[mender->edges.items[other].cell].face + 1);
    wf_mend_drop_cell(mender, cell);
    return WF_OK;
}

static void enter_edge(wf_mender *mender, const edge_table *table, uint32_t edge)
{
    uint32_t *slot = own_slot(mender, table, edge);
    if (*slot != WF_NONE)
        return;
    *slot = edge;
    uint32_t twin = *slot_of(mender, table, end_point(mender, edge), mender->edges.items[edge].point);
    if (twin != WF_NONE)
        wf_mend_join(mender, edge, twin);
}

static wf_status enter_cell(wf_mender *mender, const edge_table *table, const wf_mend_cell *cell)
{
    for (uint32_t i = 0; i < cell->corners; i++) {
        uint32_t other = *own_slot(mender, table, cell->edge + i);
        if (other != WF_NONE)
            WF_TRY(resolve_clash(mender, cell->edge + i, other));
    }
    for (uint32_t i = 0; i < cell->corners; i++)
        enter_edge(mender, table, cell->edge + i);
    return WF_OK;
}

/* Narrow cells come last, so that in a clash they are the ones to go. */
static wf_status pair_all(wf_mender *mender, const edge_table *table)
{
    for (int narrow = 0; narrow < 2; narrow++)
        for (size_t cell = 0; cell < mender->cells.count; cell++)
            if (mender->cells.items[cell].narrow == narrow)
                WF_TRY(enter_cell(mender, table, &mender->cells.items[cell]));
    return WF_OK;
}

/* Only the cuts inside concave faces, and the seams that were given. */
static wf_status pair_given(wf_mender *mender, const edge_table *table)
{
    const wf_mend_edge *edges = mender->edges.items;
    bool *given = wf_allocate(bool, mender->edges.count);
    if (!given)
        return wf_fail_memory(mender->error);
    for (size_t side = 0; side < mender->faces->corners.count; side++)
        if (mender->edge_of_side[side] != WF_NONE)
            given[mender->edge_of_side[side]] = true;
    for (uint32_t edge = 0; edge < mender->edges.count; edge++)
        if (!given[edge])
            enter_edge(mender, table, edge);
    free(given);
    for (size_t i = 0; i < mender->options.seams->count; i++) {
        wf_seam seam = mender->options.seams->items[i];
        uint32_t a = mender->edge_of_side[seam.a], b = mender->edge_of_side[seam.b];
        if (a != WF_NONE && b != WF_NONE && edges[a].twin == WF_NONE && edges[b].twin == WF_NONE &&
            edges[a].point == end_point(mender, b) && edges[b].point == end_point(mender, a))
            wf_mend_join(mender, a, b);
    }
    return WF_OK;
}

wf_status wf_mend_pair(wf_mender *mender)
{
    edge_table table = {.mask = 1};
    while (table.mask < 2 * mender->edges.count)
        table.mask = 2 * table.mask + 1;
    table.slots = wf_allocate(uint32_t, table.mask + 1);
    if (!table.slots)
        return wf_fail_memory(mender->error);
    memset(table.slots, 0xFF, (table.mask + 1) * sizeof *table.slots);
    wf_status status = mender->options.seams ? pair_given(mender, &table) : pair_all(mender, &table);
    free(table.slots);
    return status;
}
