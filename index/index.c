/* Makes an index: order, contract, customise, and keep the arcs that are needed. */
#include "index/index.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "index/contraction.h"
#include "index/inherit.h"
#include "index/order.h"

/* An inherited order is given up if it needs this many times the elder's arcs: while it is built, and in the end. */
enum { MOST_WORKING_GROWTH = 32, MOST_GROWTH = 2 };

wf_index *wf_index_allocate(uint32_t node_count, uint32_t arc_count, bool directed)
{
    wf_index *index = malloc(sizeof *index);
    if (!index)
        return NULL;
    *index = (wf_index){node_count,
                        arc_count,
                        directed,
                        wf_allocate(uint32_t, node_count),
                        wf_allocate_table(node_count, sizeof(uint32_t)),
                        wf_allocate_table(((size_t)node_count << directed) + 1, sizeof(uint32_t)),
                        wf_allocate_table(arc_count, sizeof(wf_packed)),
                        wf_allocate_table(arc_count, sizeof(wf_halves))};
    if (index->rank && index->parent && index->first && index->arcs && index->halves)
        return index;
    wf_index_destroy(index);
    return NULL;
}

void wf_index_destroy(wf_index *index)
{
    if (!index)
        return;
    free(index->rank);
    free(index->parent);
    free(index->first);
    free(index->arcs);
    free(index->halves);
    free(index);
}

static wf_index *keep_needed_arcs(const wf_contraction *all, bool directed)
{
    uint32_t count = 0;
    for (int side = 0; side <= directed; side++)
        for (size_t arc = 0; arc < all->heads.count; arc++)
            count += all->needed[side][arc];
    wf_index *index = wf_index_allocate(all->node_count, count, directed);
    count = 0;
    for (uint32_t node = 0; index && node < all->node_count; node++) {
        index->parent[node] = wf_contraction_parent(all, node);
        for (int side = 0; side <= directed; side++) {
            for (uint32_t arc = all->first[node]; arc < all->first[node + 1]; arc++) {
                if (!all->needed[side][arc])
                    continue;
                const wf_cost cost = all->costs[side][arc];
                index->arcs[count] = wf_pack(cost < WF_FAR ? cost : WF_FAR, all->heads.items[arc]);
                index->halves[count++] = (wf_halves){WF_PLAIN_ARC | node, all->heads.items[arc]};
            }
            index->first[wf_index_list(index, node, (wf_side)side) + 1] = count;
        }
    }
    return index;
}

/* Marks as shortcuts the arcs on this side that are as dear as a way down to `middle` and up again. The highest node on
 * an arc's cheapest ways always has both halves, so whatever is never marked is an arc of the graph. */
static void find_halves_through(wf_index *index, uint32_t middle, wf_side side)
{
    const uint32_t *nears = index->first + wf_index_list(index, middle, !side);
    const uint32_t *fars = index->first + wf_index_list(index, middle, side);
    for (uint32_t near = nears[0]; near < nears[1]; near++) {
        const uint32_t *own = index->first + wf_index_list(index, wf_packed_node(index->arcs[near]), side);
        const wf_packed there = wf_pack(wf_packed_cost(index->arcs[near]), 0);
        for (uint32_t far = fars[0], arc = own[0]; far < fars[1] && arc < own[1];) {
            const uint32_t far_head = wf_packed_node(index->arcs[far]), head = wf_packed_node(index->arcs[arc]);
            if (index->arcs[arc] == index->arcs[far] + there)
                index->halves[arc] = (wf_halves){near, far};
            far += far_head <= head;
            arc += head <= far_head;
        }
    }
}

static wf_status index_in_order(const wf_graph *graph, const uint32_t *rank, size_t most_arcs, uint32_t threads,
                                wf_index **index)
{
    wf_contraction all = {0};
    wf_status status = wf_contract(graph, rank, most_arcs, &all);
    if (status == WF_OK)
        status = wf_customise(&all, threads);
    wf_index *made = status == WF_OK ? keep_needed_arcs(&all, !graph->symmetric) : NULL;
    wf_contraction_free(&all);
    if (!made)
        return status == WF_OK ? WF_NO_MEMORY : status;
    memcpy(made->rank, rank, graph->node_count * sizeof *rank);
    for (uint32_t node = 0; node < made->node_count; node++)
        for (uint32_t side = 0; side <= made->directed; side++)
            find_halves_through(made, node, (wf_side)side);
    *index = made;
    return WF_OK;
}

static wf_status index_as_heir(const wf_graph *graph, const wf_heritage *heritage, uint32_t *rank, size_t most_arcs,
                               uint32_t threads, wf_index **index)
{
    const size_t usual = (size_t)heritage->elder->arc_count + graph->node_count, most = MOST_WORKING_GROWTH * usual;
    wf_index *made;
    WF_TRY(wf_inherit_order(graph, heritage, rank));
    WF_TRY(index_in_order(graph, rank, most < most_arcs ? most : most_arcs, threads, &made));
    if (made->arc_count > MOST_GROWTH * usual) {
        wf_index_destroy(made);
        return WF_TOO_LARGE;
    }
    *index = made;
    return WF_OK;
}

static wf_status index_afresh(const wf_graph *graph, uint32_t *rank, size_t most_arcs, uint32_t threads,
                              wf_index **index)
{
    /* A cut's nodes all end up joined to each other, so a wide one shows early that the rest is hopeless. */
    const uint32_t widest_cut = (uint32_t)sqrt((double)most_arcs / 8) + 1;
    WF_TRY(wf_order_nodes(graph, widest_cut, threads, rank));
    return index_in_order(graph, rank, most_arcs, threads, index);
}

wf_status wf_index_make_after(const wf_graph *graph, const wf_heritage *heritage, size_t most_arcs, uint32_t threads,
                              wf_index **index)
{
    if (graph->node_count > WF_INDEX_MAX_NODES || graph->arcs.count > most_arcs || most_arcs >= WF_PLAIN_ARC / 2)
        return WF_TOO_LARGE;
    uint32_t *rank = wf_allocate(uint32_t, graph->node_count);
    if (!rank)
        return WF_NO_MEMORY;
    wf_status status = heritage->elder ? index_as_heir(graph, heritage, rank, most_arcs, threads, index) : WF_TOO_LARGE;
    if (status == WF_TOO_LARGE)
        status = index_afresh(graph, rank, most_arcs, threads, index);
    free(rank);
    return status;
}

wf_status wf_index_make(const wf_graph *graph, size_t most_arcs, uint32_t threads, wf_index **index)
{
    return wf_index_make_after(graph, &(wf_heritage){0}, most_arcs, threads, index);
}
