#include "hierarchy/check/digraph.h"

static bool list_neighbours(wf_digraph *graph, const wf_edges *edges, wf_side side)
{
    uint32_t *first = graph->first[side] = wf_allocate(uint32_t, graph->node_count);
    uint32_t *others = graph->others[side] = wf_allocate(uint32_t, edges->count);
    if (!first || !others)
        return false;
    for (size_t i = 0; i < edges->count; i++)
        first[edges->items[i].ends[side]]++;
    for (uint32_t node = 0; node < graph->node_count; node++)
        first[node + 1] += first[node];
    for (size_t i = 0; i < edges->count; i++)
        others[--first[edges->items[i].ends[side]]] = edges->items[i].ends[!side];
    return true;
}

void wf_digraph_mark(const wf_digraph *graph, uint32_t start, wf_side side, uint32_t *marks, uint32_t mark)
{
    if (marks[start])
        return;
    marks[start] = mark;
    graph->stack[0] = start;
    for (uint32_t depth = 1; depth > 0;) {
        const uint32_t node = graph->stack[--depth];
        for (uint32_t i = graph->first[side][node]; i < graph->first[side][node + 1]; i++) {
            const uint32_t other = graph->others[side][i];
            if (!marks[other]) {
                marks[other] = mark;
                graph->stack[depth++] = other;
            }
        }
    }
}

/* Lists the nodes as a depth-first search finishes with them. `tried` counts each node's edges, from 1. */
static void order_by_finish(const wf_digraph *graph, uint32_t *tried, uint32_t *order)
{
    const uint32_t *first = graph->first[WF_FORWARD];
    for (uint32_t root = 0; root < graph->node_count; root++) {
        if (tried[root])
            continue;
        tried[root] = 1;
        graph->stack[0] = root;
        for (uint32_t depth = 1; depth > 0;) {
            const uint32_t node = graph->stack[depth - 1], edge = first[node] + tried[node]++ - 1;
            if (edge == first[node + 1]) {
                *order++ = graph->stack[--depth];
            } else if (!tried[graph->others[WF_FORWARD][edge]]) {
                graph->stack[depth] = graph->others[WF_FORWARD][edge];
                tried[graph->stack[depth++]] = 1;
            }
        }
    }
}

/* Kosaraju's algorithm. */
static bool number_components(wf_digraph *graph)
{
    uint32_t *tried = wf_allocate(uint32_t, graph->node_count), *order = wf_allocate(uint32_t, graph->node_count);
    const bool had_memory = tried && order;
    if (had_memory) {
        order_by_finish(graph, tried, order);
        for (uint32_t i = graph->node_count; i-- > 0;)
            if (!graph->components[order[i]])
                wf_digraph_mark(graph, order[i], WF_BACKWARD, graph->components, ++graph->component_count);
        for (uint32_t node = 0; node < graph->node_count; node++)
            graph->components[node]--;
    }
    free(tried);
    free(order);
    return had_memory;
}

bool wf_digraph_make(wf_digraph *graph, uint32_t node_count, const wf_edges *edges)
{
    *graph = (wf_digraph){.node_count = node_count};
    graph->components = wf_allocate(uint32_t, node_count);
    graph->stack = wf_allocate(uint32_t, node_count);
    return graph->components && graph->stack && edges->count < WF_NONE && list_neighbours(graph, edges, WF_FORWARD) &&
           list_neighbours(graph, edges, WF_BACKWARD) && number_components(graph);
}

void wf_digraph_free(wf_digraph *graph)
{
    for (int side = 0; side < 2; side++) {
        free(graph->first[side]);
        free(graph->others[side]);
    }
    free(graph->components);
    free(graph->stack);
}
