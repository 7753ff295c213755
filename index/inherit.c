/* An order is good while every arc joins a node to one of its ancestors in the tree of parents. So old nodes keep their
 * places in the elder's tree, and a new one goes just under the lowest node that is above or below all its neighbours:
 * it widens one cut by one. */
#include "index/inherit.h"

#include <string.h>

#include "index/order.h"

enum { NODES_FOR_EACH_NEW = 4 };

/* The elder's tree, under one more node that is the parent of every top. */
typedef struct family {
    const wf_index *elder;
    uint32_t *begin, *size; /* of each subtree, in a walk round the tree */
    uint32_t *places;       /* of each of the graph's nodes: a node of the tree, or WF_NONE */
    bool *is_new;
} family;

static uint32_t parent_of(const family *tree, uint32_t node)
{
    return tree->elder->parent[node] == WF_NONE ? tree->elder->node_count : tree->elder->parent[node];
}

static bool is_under(const family *tree, uint32_t low, uint32_t high)
{
    return tree->begin[low] - tree->begin[high] < tree->size[high];
}

static void number_subtrees(const family *tree)
{
    const uint32_t top = tree->elder->node_count;
    for (uint32_t node = 0; node < top; node++) {
        tree->begin[node] = tree->size[parent_of(tree, node)];
        tree->size[parent_of(tree, node)] += ++tree->size[node];
    }
    tree->size[top]++;
    for (uint32_t node = top; node-- > 0;)
        tree->begin[node] += tree->begin[parent_of(tree, node)] + 1;
}

/* Where an arc would join two branches, one of its ends is placed anew. Returns how many nodes have no place. */
static uint32_t find_new_nodes(const family *tree, const wf_graph *graph)
{
    for (const wf_arc *arc = graph->arcs.items; arc && arc < graph->arcs.items + graph->arcs.count; arc++) {
        const uint32_t a = tree->places[arc->tail], b = tree->places[arc->head];
        if (a != WF_NONE && b != WF_NONE && !is_under(tree, a, b) && !is_under(tree, b, a))
            tree->places[tree->size[a] > tree->size[b] ? arc->tail : arc->head] = WF_NONE;
    }
    uint32_t count = 0;
    for (uint32_t node = 0; node < graph->node_count; node++)
        count += tree->is_new[node] = tree->places[node] == WF_NONE;
    return count;
}

/* WF_NONE if no neighbour has a place yet. */
static uint32_t place_among(const family *tree, const wf_adjacency *graph, uint32_t node)
{
    uint32_t place = WF_NONE;
    bool forks = false;
    for (uint32_t arc = graph->first[node]; arc < graph->first[node + 1]; arc++) {
        const uint32_t other = tree->places[graph->heads[arc]];
        if (other == WF_NONE || (place != WF_NONE && is_under(tree, place, other)))
            continue;
        if (place == WF_NONE || (!forks && is_under(tree, other, place)))
            place = other;
        for (; !is_under(tree, other, place); forks = true)
            place = parent_of(tree, place);
    }
    return place;
}

/* Works inward from the old nodes. `queue` has room for every node. */
static void place_new_nodes(const family *tree, const wf_adjacency *graph, uint32_t *queue)
{
    uint32_t count = 0;
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (tree->is_new[node] && (tree->places[node] = place_among(tree, graph, node)) != WF_NONE)
            queue[count++] = node;
    for (uint32_t done = 0; done < count; done++)
        for (uint32_t arc = graph->first[queue[done]]; arc < graph->first[queue[done] + 1]; arc++) {
            const uint32_t other = graph->heads[arc];
            if (tree->places[other] == WF_NONE) {
                tree->places[other] = place_among(tree, graph, other);
                queue[count++] = other;
            }
        }
}

/* By place, and at one place the new nodes first. Those that touch nothing old go on top, where they join nothing. */
static void hand_out_ranks(const family *tree, uint32_t node_count, uint32_t *rank)
{
    const uint32_t top = tree->elder->node_count;
    uint32_t *ends = memset(tree->size, 0, ((size_t)top + 1) * sizeof *ends);
    for (uint32_t node = 0; node < node_count; node++) {
        tree->places[node] = tree->places[node] == WF_NONE ? top : tree->places[node];
        ends[tree->places[node]]++;
    }
    for (uint32_t place = 0; place < top; place++)
        ends[place + 1] += ends[place];
    for (int new_ones = 0; new_ones < 2; new_ones++)
        for (uint32_t node = 0; node < node_count; node++)
            if (tree->is_new[node] == new_ones)
                rank[node] = --ends[tree->places[node]];
}

static wf_status rank_family(const family *tree, const wf_graph *graph, uint32_t *rank)
{
    number_subtrees(tree);
    if (find_new_nodes(tree, graph) > graph->node_count / NODES_FOR_EACH_NEW)
        return WF_TOO_LARGE;
    wf_adjacency neighbours;
    const wf_status status = wf_list_neighbours(graph, &neighbours);
    if (status == WF_OK) {
        place_new_nodes(tree, &neighbours, rank);
        hand_out_ranks(tree, graph->node_count, rank);
    }
    free(neighbours.first);
    free(neighbours.heads);
    return status;
}

wf_status wf_inherit_order(const wf_graph *graph, const wf_heritage *heritage, uint32_t *rank)
{
    const size_t room = (size_t)heritage->elder->node_count + 1;
    const family tree = {heritage->elder, wf_allocate(uint32_t, room), wf_allocate(uint32_t, room),
                         wf_allocate(uint32_t, graph->node_count), wf_allocate(bool, graph->node_count)};
    wf_status status = WF_NO_MEMORY;
    if (tree.begin && tree.size && tree.places && tree.is_new) {
        memcpy(tree.places, heritage->ranks, graph->node_count * sizeof *tree.places);
        status = rank_family(&tree, graph, rank);
    }
    free(tree.begin);
    free(tree.size);
    free(tree.places);
    free(tree.is_new);
    return status;
}
