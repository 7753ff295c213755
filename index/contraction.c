#include "index/contraction.h"

#include <string.h>

#include "core/error.h"

enum { TRIANGLES_AN_ARC = 200 }; /* bounds the time to customise as `most_arcs` bounds the memory */

typedef struct joiner {
    uint32_t *first_own, *own_heads; /* the graph's arcs, by their lower end */
    uint32_t *first_child, *next_sibling;
    uint32_t *list, *spare;
} joiner;

static int compare_ids(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Adds ascending `more`, which may repeat itself, to the joiner's list. Returns the new length. */
static uint32_t merge(joiner *join, uint32_t count, const uint32_t *more, uint32_t more_count)
{
    uint32_t *out = join->spare, merged = 0, i = 0, j = 0;
    while (i < count || j < more_count) {
        const uint32_t next = j == more_count || (i < count && join->list[i] <= more[j]) ? join->list[i++] : more[j++];
        if (merged == 0 || out[merged - 1] != next)
            out[merged++] = next;
    }
    join->spare = join->list;
    join->list = out;
    return merged;
}

static void sort_own_arcs(const wf_graph *graph, const uint32_t *rank, joiner *join)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < graph->arcs.count; i++) {
            const uint32_t a = rank[graph->arcs.items[i].tail], b = rank[graph->arcs.items[i].head];
            if (a != b && pass == 0)
                join->first_own[a < b ? a : b]++;
            else if (a != b)
                join->own_heads[--join->first_own[a < b ? a : b]] = a < b ? b : a;
        }
        for (uint32_t node = 0; pass == 0 && node < graph->node_count; node++)
            join->first_own[node + 1] += join->first_own[node];
    }
    for (uint32_t node = 0; node < graph->node_count; node++)
        qsort(join->own_heads + join->first_own[node], join->first_own[node + 1] - join->first_own[node],
              sizeof(uint32_t), compare_ids);
}

/* Taking a node out joins its higher neighbours to each other. It is enough to hand them to the lowest. */
static wf_status join_neighbours(joiner *join, size_t most_arcs, wf_contraction *all)
{
    uint64_t triangles = 0;
    memset(join->first_child, 0xFF, all->node_count * sizeof *join->first_child);
    for (uint32_t node = 0; node < all->node_count; node++) {
        uint32_t count =
            merge(join, 0, join->own_heads + join->first_own[node], join->first_own[node + 1] - join->first_own[node]);
        for (uint32_t child = join->first_child[node]; child != WF_NONE; child = join->next_sibling[child])
            count = merge(join, count, all->heads.items + all->first[child] + 1,
                          all->first[child + 1] - all->first[child] - 1);
        triangles += (uint64_t)count * count / 2;
        if (all->heads.count + count > most_arcs || triangles / TRIANGLES_AN_ARC > most_arcs)
            return WF_TOO_LARGE;
        if (!wf_array_reserve(&all->heads, all->heads.count + count + 1))
            return WF_NO_MEMORY;
        memcpy(all->heads.items + all->heads.count, join->list, count * sizeof *join->list);
        all->heads.count += count;
        all->first[node + 1] = (uint32_t)all->heads.count;
        if (count > 0) {
            join->next_sibling[node] = join->first_child[join->list[0]];
            join->first_child[join->list[0]] = node;
        }
    }
    return WF_OK;
}

static wf_status enter_costs(const wf_graph *graph, const uint32_t *rank, wf_contraction *all)
{
    for (int side = 0; side < 2; side++) {
        const bool shared = side == 1 && graph->symmetric;
        all->costs[side] = shared ? all->costs[0] : wf_allocate(wf_cost, all->heads.count);
        all->needed[side] = shared ? all->needed[0] : wf_allocate(uint8_t, all->heads.count);
        if (!all->costs[side] || !all->needed[side])
            return WF_NO_MEMORY;
        for (size_t arc = 0; !shared && arc < all->heads.count; arc++)
            all->costs[side][arc] = WF_NO_COST;
    }
    for (size_t i = 0; i < graph->arcs.count; i++) {
        const wf_arc arc = graph->arcs.items[i];
        const uint32_t a = rank[arc.tail], b = rank[arc.head], low = a < b ? a : b, high = a < b ? b : a;
        if (a == b)
            continue;
        const uint32_t *found = bsearch(&high, all->heads.items + all->first[low],
                                        all->first[low + 1] - all->first[low], sizeof high, compare_ids);
        wf_cost *cost = &all->costs[a > b][found - all->heads.items];
        *cost = arc.cost < *cost ? arc.cost : *cost;
    }
    return WF_OK;
}

wf_status wf_contract(const wf_graph *graph, const uint32_t *rank, size_t most_arcs, wf_contraction *all)
{
    const size_t room = (size_t)graph->node_count + 1;
    *all = (wf_contraction){.node_count = graph->node_count, .first = wf_allocate(uint32_t, room)};
    uint32_t *ids = wf_allocate(uint32_t, 5 * room + graph->arcs.count);
    wf_status status = WF_NO_MEMORY;
    if (ids && all->first) {
        joiner join = {ids, ids + 5 * room, ids + room, ids + 2 * room, ids + 3 * room, ids + 4 * room};
        sort_own_arcs(graph, rank, &join);
        status = join_neighbours(&join, most_arcs, all);
    }
    free(ids);
    WF_TRY(status);
    return enter_costs(graph, rank, all);
}

void wf_contraction_free(wf_contraction *all)
{
    free(all->first);
    wf_array_free(&all->heads);
    if (all->costs[1] != all->costs[0])
        free(all->costs[1]);
    if (all->needed[1] != all->needed[0])
        free(all->needed[1]);
    free(all->costs[0]);
    free(all->needed[0]);
}
