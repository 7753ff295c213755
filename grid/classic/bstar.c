#include "grid/classic/bstar.h"

enum { FREE = 0, ONE_HAND = 2, OTHER_HAND = 6, NO_HEADING = -1 };

static int turned(int heading, int turn)
{
    return (heading + turn + WF_HEADING_COUNT) % WF_HEADING_COUNT;
}

/* A branch ends where another has passed in the same manner, since it would only follow in its steps. */
static void send(wf_bstar *bstar, wf_tree_search *search, wf_branch branch)
{
    if (branch.node == WF_NONE)
        return;
    const unsigned pass = branch.hand == FREE ? 1U << 8 : 1U << (branch.facing + (branch.hand == ONE_HAND));
    wf_reached *reached = &search->nodes.items[branch.node];
    if (reached->passes & pass)
        return;
    reached->passes |= (uint16_t)pass;
    const wf_open entry = {.key = wf_key_of(wf_distance_left(search, wf_piece_cell(reached->piece)), 0),
                           .node = (uint32_t)bstar->branches.count};
    search->out_of_memory |= !wf_array_push(&bstar->branches, branch) || !wf_heap_push(&bstar->waiting, entry);
}

/* The node one step on from the current one. A new one hangs from its cheapest neighbour, which cuts the corners and
 * dead ends that following an edge goes into. */
static uint32_t advance(wf_tree_search *search, int heading)
{
    const wf_cell cell = wf_cell_towards(wf_node_cell(search, search->current), heading);
    const size_t known = search->nodes.count;
    const uint32_t node = wf_tree_node(search, cell);
    if (node != known)
        return node;
    wf_reached *reached = &search->nodes.items[node];
    const unsigned entrances = wf_exits(search->footing, cell, WF_BACKWARD);
    reached->parent = search->current;
    for (int way = 0; way < WF_HEADING_COUNT; way++) {
        if (!(entrances >> way & 1))
            continue;
        const uint32_t *neighbour = wf_ledger_entry(&search->ledger, wf_cell_towards(cell, way));
        if (!neighbour) {
            search->out_of_memory = true;
            break;
        }
        if (*neighbour == WF_NONE)
            continue;
        const double cost = search->nodes.items[*neighbour].cost + wf_step_cost(search, cell, way);
        if (cost < reached->cost) {
            reached->cost = cost;
            reached->parent = *neighbour;
        }
    }
    return node;
}

/* The straight heading that most nearly points at a goal this far off. */
static int main_heading(int dx, int dy)
{
    return abs(dx) >= abs(dy) ? wf_heading_of(wf_sign(dx), 0) : wf_heading_of(0, wf_sign(dy));
}

static int free_heading(unsigned exits, int dx, int dy)
{
    const int direct = wf_heading_of(wf_sign(dx), wf_sign(dy)), straight = main_heading(dx, dy);
    const int choices[] = {direct, straight, turned(direct, direct - straight)};
    for (size_t i = 0; i < WF_COUNT_OF(choices); i++)
        if (exits >> choices[i] & 1)
            return choices[i];
    return NO_HEADING;
}

/* One step with a hand on the edge: round it if it falls away, else on, else away from it, else back. */
static void follow_edge(wf_bstar *bstar, wf_tree_search *search, wf_branch branch, unsigned exits)
{
    for (int turns = 1; turns >= -2; turns--) {
        const int heading = (branch.facing + (turns + 4) * branch.hand) % WF_HEADING_COUNT;
        if (exits >> heading & 1) {
            send(bstar, search, (wf_branch){advance(search, heading), branch.hand, heading, branch.record});
            return;
        }
    }
}

static void move(wf_bstar *bstar, wf_tree_search *search, wf_branch branch, wf_cell at)
{
    const unsigned exits = wf_exits(search->footing, at, WF_FORWARD);
    const int dx = search->leaper.goal.x - at.x, dy = search->leaper.goal.y - at.y;
    const int heading = free_heading(exits, dx, dy);
    const double left = wf_distance_left(search, at);
    if (branch.hand != FREE) {
        const bool at_corner = exits >> turned(branch.facing, branch.hand) & 1, nearer = left < branch.record;
        branch.record = nearer ? left : branch.record;
        follow_edge(bstar, search, branch, exits);
        if (nearer && heading == NO_HEADING)
            send(bstar, search, (wf_branch){.node = branch.node});
        if (!nearer && !at_corner)
            return;
    } else if (heading == NO_HEADING) {
        const int blocked = main_heading(dx, dy);
        follow_edge(bstar, search, (wf_branch){branch.node, ONE_HAND, turned(blocked, -ONE_HAND), left}, exits);
        follow_edge(bstar, search, (wf_branch){branch.node, OTHER_HAND, turned(blocked, -OTHER_HAND), left}, exits);
    }
    if (heading != NO_HEADING)
        send(bstar, search, (wf_branch){.node = advance(search, heading)});
}

wf_progress wf_bstar_begin(wf_bstar *bstar, wf_tree_search *search, const wf_footing *footing, wf_cell start,
                           wf_cell goal)
{
    bstar->branches.count = bstar->waiting.count = 0;
    bstar->sweeping = false;
    if (wf_tree_begin(search, footing, (wf_method){.order = WF_NEAREST_FIRST}, start, goal) == WF_SEARCH_GOES_ON)
        send(bstar, search, (wf_branch){.node = 0});
    return search->out_of_memory ? WF_SEARCH_NO_MEMORY : WF_SEARCH_GOES_ON;
}

wf_progress wf_bstar_step(wf_bstar *bstar, wf_tree_search *search)
{
    /* One-way drops leave edges that cannot be followed, so only a sweep proves that there is no way. */
    if (!bstar->sweeping && bstar->waiting.count == 0) {
        bstar->sweeping = true;
        for (uint32_t node = 1; node < search->nodes.count; node++)
            wf_tree_open(search, node);
    }
    if (bstar->sweeping)
        return search->out_of_memory ? WF_SEARCH_NO_MEMORY : wf_tree_step(search);
    const wf_branch branch = bstar->branches.items[wf_heap_pop(&bstar->waiting).node];
    const wf_cell at = wf_node_cell(search, branch.node);
    search->current = branch.node;
    if (wf_same_cell(at, search->leaper.goal))
        return WF_SEARCH_ARRIVED;
    move(bstar, search, branch, at);
    return search->out_of_memory ? WF_SEARCH_NO_MEMORY : WF_SEARCH_GOES_ON;
}

void wf_bstar_free(wf_bstar *bstar)
{
    wf_array_free(&bstar->branches);
    wf_array_free(&bstar->waiting);
}
