#include "grid/classic/search.h"

#include <math.h>

uint32_t wf_tree_node(wf_tree_search *search, wf_cell cell)
{
    uint32_t *entry = wf_ledger_entry(&search->ledger, cell);
    if (entry && *entry != WF_NONE)
        return *entry;
    const wf_reached fresh = {.cost = INFINITY, .piece = wf_cell_piece(cell), .parent = WF_NONE};
    if (!entry || !wf_array_push(&search->nodes, fresh)) {
        search->out_of_memory = true;
        return WF_NONE;
    }
    *entry = (uint32_t)search->nodes.count - 1;
    const double distance = wf_distance_left(search, cell);
    if (distance < search->nearest_distance) {
        search->nearest = *entry;
        search->nearest_distance = distance;
    }
    return *entry;
}

void wf_tree_open(wf_tree_search *search, uint32_t node)
{
    const wf_method method = search->method;
    wf_open entry = {.node = node};
    if (method.order == WF_NEWEST_FIRST || method.order == WF_OLDEST_FIRST) {
        search->out_of_memory |= !wf_array_push(&search->open, entry);
        return;
    }
    const double cost = search->nodes.items[node].cost, left = wf_distance_left(search, wf_node_cell(search, node));
    entry.key = method.order == WF_NEAREST_FIRST ? wf_key_of(left, cost) : wf_key_of(cost + method.lean * left, left);
    search->out_of_memory |= !wf_heap_push(&search->open, entry);
}

/* WF_NONE if none is open. */
static uint32_t take_next(wf_tree_search *search)
{
    wf_heap *open = &search->open;
    while (search->queue_front < open->count) {
        const uint32_t node = search->method.order == WF_NEWEST_FIRST   ? open->items[--open->count].node
                              : search->method.order == WF_OLDEST_FIRST ? open->items[search->queue_front++].node
                                                                        : wf_heap_pop(open).node;
        if (!search->nodes.items[node].closed)
            return node;
    }
    return WF_NONE;
}

/* Depth first keeps the last way found to an open node, breadth first the first, and the others the cheapest. */
void wf_tree_offer(wf_tree_search *search, wf_cell cell, double cost, uint32_t run)
{
    const uint32_t node = wf_tree_node(search, cell);
    if (node == WF_NONE)
        return;
    wf_reached *reached = &search->nodes.items[node];
    const wf_order order = search->method.order;
    const bool better = order == WF_NEWEST_FIRST || (order != WF_OLDEST_FIRST && cost < reached->cost);
    if (reached->closed || (reached->parent != WF_NONE && !better))
        return;
    reached->cost = cost;
    reached->parent = search->current;
    reached->run = (uint8_t)run;
    wf_tree_open(search, node);
}

static void land(wf_leaper *leaper, wf_cell cell, wf_cost cost, uint32_t run)
{
    wf_tree_offer((wf_tree_search *)leaper, cell, (double)cost, run);
}

wf_progress wf_tree_begin(wf_tree_search *search, const wf_footing *footing, wf_method method, wf_cell start,
                          wf_cell goal)
{
    method.leaps = method.leaps && (footing->plain || wf_seams_are_marked(footing));
    const bool two_steps = footing->grid->four_way && !method.leaps;
    const wf_cost diagonal = two_steps ? 2 * WF_LEAP_STRAIGHT : wf_leap_diagonal(footing->grid);
    search->leaper = (wf_leaper){&footing->view.tiling, diagonal, goal, land};
    search->footing = footing;
    search->method = method;
    search->nodes.count = search->open.count = search->queue_front = 0;
    search->current = search->nearest = 0;
    search->nearest_distance = INFINITY;
    search->out_of_memory = false;
    wf_ledger_clear(&search->ledger);
    if (wf_tree_node(search, start) != WF_NONE) {
        search->nodes.items[0].cost = 0;
        wf_tree_open(search, 0);
    }
    return search->out_of_memory ? WF_SEARCH_NO_MEMORY : WF_SEARCH_GOES_ON;
}

static void step_to_neighbours(wf_tree_search *search, wf_cell at, double cost)
{
    /* Straight steps come first, so that breadth first does not zigzag. */
    static const int headings[WF_HEADING_COUNT] = {0, 2, 4, 6, 1, 3, 5, 7};
    const unsigned exits = wf_exits(search->footing, at, WF_FORWARD);
    for (int i = 0; i < WF_HEADING_COUNT; i++)
        if (exits >> headings[i] & 1)
            wf_tree_offer(search, wf_cell_towards(at, headings[i]), cost + wf_step_cost(search, at, headings[i]), 0);
}

wf_progress wf_tree_step(wf_tree_search *search)
{
    const uint32_t node = take_next(search);
    if (node == WF_NONE)
        return WF_SEARCH_EXHAUSTED;
    search->current = node;
    search->nodes.items[node].closed = true;
    const wf_reached reached = search->nodes.items[node];
    const wf_cell at = wf_piece_cell(reached.piece);
    if (wf_same_cell(at, search->leaper.goal))
        return WF_SEARCH_ARRIVED;
    if (!search->method.leaps)
        step_to_neighbours(search, at, reached.cost);
    else if (!search->footing->plain)
        wf_leap_to_seams(search, at, reached.cost);
    else if (node == 0)
        wf_leap_from_start(&search->leaper, at);
    else
        wf_leap_on(&search->leaper, at, (wf_cost)reached.cost, reached.run);
    return search->out_of_memory ? WF_SEARCH_NO_MEMORY : WF_SEARCH_GOES_ON;
}

/* Appends the cells from `at` back to just short of its parent. A leap went diagonally first, so the way back goes
 * straight first. Both ways round a diagonal are open, so a four-way grid can take either. */
static bool trace_back(wf_cell at, wf_cell parent, bool four_way, wf_ids *pieces)
{
    while (!wf_same_cell(at, parent)) {
        const int dx = parent.x - at.x, dy = parent.y - at.y;
        if (!wf_array_push(pieces, wf_cell_piece(at)))
            return false;
        const bool along_x = abs(dx) >= abs(dy), along_y = four_way ? !along_x : abs(dy) >= abs(dx);
        at = (wf_cell){at.x + along_x * wf_sign(dx), at.y + along_y * wf_sign(dy)};
    }
    return true;
}

bool wf_tree_trace(const wf_tree_search *search, uint32_t node, wf_ids *pieces)
{
    const size_t first = pieces->count;
    for (; node != 0; node = search->nodes.items[node].parent)
        if (!trace_back(wf_node_cell(search, node), wf_node_cell(search, search->nodes.items[node].parent),
                        search->footing->grid->four_way, pieces))
            return false;
    for (size_t low = first, high = pieces->count; low + 1 < high; low++, high--) {
        const uint32_t piece = pieces->items[low];
        pieces->items[low] = pieces->items[high - 1];
        pieces->items[high - 1] = piece;
    }
    return true;
}

void wf_tree_free(wf_tree_search *search)
{
    wf_array_free(&search->nodes);
    wf_array_free(&search->open);
    wf_ledger_free(&search->ledger);
}
