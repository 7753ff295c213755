#include "index/climb.h"

#include <string.h>

#include "core/bits.h"

#define UNSEEN UINT64_MAX
#define LISTED (UINT64_MAX - 1) /* above the seeds, but not reached yet */

/* Arcs are sent for a few lists ahead, each at so many places that there is no length to branch on. */
enum { LISTS_AHEAD = 10, PARTS_SENT_FOR = 4 };

bool wf_climb_create(wf_climb *climb, uint32_t capacity)
{
    *climb = (wf_climb){.best = wf_allocate_table(capacity, sizeof(wf_packed)),
                        .reached = wf_allocate(uint32_t, capacity),
                        .capacity = capacity,
                        .room = wf_allocate(uint32_t, capacity)};
    if (!climb->best || !climb->reached || !climb->room)
        return false;
    memset(climb->best, 0xFF, capacity * sizeof *climb->best);
    return true;
}

void wf_climb_free(wf_climb *climb)
{
    free(climb->best);
    free(climb->reached);
    free(climb->room);
}

/* Lists everything above the seeds at the end of `room`, each node before its parent, so that no heap is needed.
 * Returns where the list begins. */
static uint32_t list_ancestors(wf_climb *climb, const wf_index *index, const wf_seeds *seeds)
{
    wf_packed *best = climb->best;
    uint32_t begin = climb->capacity;
    for (size_t i = 0; i < seeds->count; i++) {
        wf_prefetch(&index->parent[seeds->items[i].node]);
        wf_prefetch(&best[seeds->items[i].node]);
    }
    for (size_t i = 0; i < seeds->count; i++) {
        const wf_seed seed = seeds->items[i];
        if (seed.cost >= WF_FAR) {
            climb->fell_short = true;
            continue;
        }
        uint32_t count = 0;
        for (uint32_t node = seed.node; node != WF_NONE && best[node] == UNSEEN; node = index->parent[node]) {
            best[node] = LISTED;
            climb->reached[count++] = node;
            wf_prefetch(&index->first[wf_index_list(index, node, climb->side)]);
        }
        begin -= count;
        memcpy(climb->room + begin, climb->reached, count * sizeof *climb->room);
        if (wf_pack(seed.cost, seed.node) < best[seed.node])
            best[seed.node] = wf_pack(seed.cost, seed.node);
    }
    return begin;
}

WF_HOT_INLINE wf_packed least_offer(const wf_packed *best, wf_packed here, wf_packed arc)
{
    const wf_packed offer = here + (arc - wf_packed_node(arc)), known = best[wf_packed_node(arc)];
    return offer < known ? offer : known;
}

/* A list's heads are distinct, so several can be read before any is written. */
WF_HOT_INLINE void relax(wf_packed *best, wf_packed here, const wf_packed *arc, const wf_packed *end)
{
    for (; end - arc >= 4; arc += 4) {
        const wf_packed a = arc[0], b = arc[1], c = arc[2], d = arc[3];
        const wf_packed w = least_offer(best, here, a), x = least_offer(best, here, b);
        const wf_packed y = least_offer(best, here, c), z = least_offer(best, here, d);
        best[wf_packed_node(a)] = w;
        best[wf_packed_node(b)] = x;
        best[wf_packed_node(c)] = y;
        best[wf_packed_node(d)] = z;
    }
    for (; arc < end; arc++)
        best[wf_packed_node(*arc)] = least_offer(best, here, *arc);
}

WF_HOT_INLINE void send_for_arcs(const wf_index *index, uint32_t node, wf_side side)
{
    const uint32_t *list = index->first + wf_index_list(index, node, side);
    const size_t first = list[0], count = list[1] - first;
    for (size_t share = 0; share <= PARTS_SENT_FOR; share++)
        wf_prefetch(&index->arcs[first + count * share / PARTS_SENT_FOR]);
}

void wf_climb_clear(wf_climb *climb, wf_side side)
{
    for (uint32_t i = 0; i < climb->reached_count; i++)
        climb->best[climb->reached[i]] = UNSEEN;
    climb->reached_count = 0;
    climb->side = side;
    climb->fell_short = climb->knows_arcs = false;
}

void wf_climb_run(wf_climb *climb, const wf_index *index, wf_side side, const wf_seeds *seeds, const uint64_t *stops)
{
    wf_packed *best = climb->best;
    wf_climb_clear(climb, side);
    const uint32_t begin = list_ancestors(climb, index, seeds), end = climb->capacity;
    const wf_packed *arcs = index->arcs;
    for (uint32_t i = begin; i < end && i < begin + LISTS_AHEAD; i++)
        send_for_arcs(index, climb->room[i], side);
    uint32_t count = 0;
    for (uint32_t i = begin; i < end; i++) {
        if (i + LISTS_AHEAD < end)
            send_for_arcs(index, climb->room[i + LISTS_AHEAD], side);
        const uint32_t node = climb->room[i];
        if (wf_packed_cost(best[node]) >= WF_FAR) {
            climb->fell_short |= best[node] != LISTED;
            best[node] = UNSEEN;
            continue;
        }
        climb->reached[count++] = node;
        if (stops && wf_bitset_has(stops, node))
            continue;
        const wf_packed here = wf_pack(wf_packed_cost(best[node]), node);
        const uint32_t *list = index->first + wf_index_list(index, node, side);
        relax(best, here, arcs + list[0], arcs + list[1]);
    }
    climb->reached_count = count;
}

wf_seed wf_climbs_meet(const wf_climb *forward, const wf_climb *backward)
{
    wf_seed meeting = {WF_NONE, WF_NO_COST};
    for (uint32_t i = 0; i < forward->reached_count; i++) {
        const uint32_t node = forward->reached[i];
        const wf_cost cost = wf_packed_cost(forward->best[node]) + wf_packed_cost(backward->best[node]);
        if (cost < meeting.cost && backward->best[node] != UNSEEN)
            meeting = (wf_seed){node, cost};
    }
    return meeting;
}

void wf_ids_reverse(wf_ids *ids, size_t first)
{
    for (size_t last = ids->count; first + 1 < last; first++, last--) {
        const uint32_t id = ids->items[first];
        ids->items[first] = ids->items[last - 1];
        ids->items[last - 1] = id;
    }
}

wf_status wf_climb_trace(const wf_climb *climb, const wf_index *index, uint32_t top, wf_ids *crossings, uint32_t *seed)
{
    const size_t first = crossings->count;
    uint32_t node = top;
    for (uint32_t below; (below = wf_packed_node(climb->best[node])) != node; node = below) {
        if (below > node)
            return WF_BAD_WORLD;
        const uint32_t *list = index->first + wf_index_list(index, below, climb->side);
        uint32_t arc = climb->knows_arcs ? climb->room[node] : list[0];
        while (arc < list[1] && wf_packed_node(index->arcs[arc]) != node)
            arc++;
        if (arc == list[1])
            return WF_BAD_WORLD;
        wf_prefetch(&index->halves[arc]);
        if (!wf_array_push(crossings, climb->side == WF_FORWARD ? arc : arc | WF_DOWNWARDS))
            return WF_NO_MEMORY;
    }
    if (climb->side == WF_FORWARD)
        wf_ids_reverse(crossings, first);
    *seed = node;
    return WF_OK;
}

/* While a way is unpacked, `crossings` grows into a tree, and `links` has the place of what is travelled after each:
 * its first half, or else the next crossing. One that is an arc of the graph is replaced by its node, and marked. */
#define ARRIVES 0x80000000U

/* Halves the crossings from `begin` on, and appends the halves. The whole way is done round by round, rather than arc
 * by arc, so that the processor can wait for many cache misses at a time. */
static void halve_round(const wf_halves *halves, size_t begin, wf_ids *crossings, uint32_t *links)
{
    uint32_t *items = crossings->items, count = (uint32_t)crossings->count;
    for (size_t i = begin; i < crossings->count; i++) {
        const wf_halves two = halves[items[i] & ~WF_DOWNWARDS];
        const uint32_t swap = (two.near ^ two.far) & -(items[i] >> 31), plain = two.near >> 31;
        const uint32_t first = two.near ^ swap, second = two.far ^ swap, after = links[i];
        items[i] = second & ~WF_PLAIN_ARC;
        links[i] = ((after | ARRIVES) & -plain) | (count & (plain - 1));
        items[count] = first | WF_DOWNWARDS;
        links[count] = count + 1;
        items[count + 1] = second;
        links[count + 1] = after;
        count += 2 - 2 * plain;
    }
    crossings->count = count;
}

wf_status wf_index_unpack(const wf_index *index, wf_ids *crossings, wf_ids *spare, wf_ids *nodes)
{
    if (!wf_array_reserve(spare, crossings->count))
        return WF_NO_MEMORY;
    for (uint32_t i = 0; i < crossings->count; i++)
        spare->items[i] = i + 1;
    for (size_t begin = 0, end; begin < (end = crossings->count); begin = end) {
        /* No cheapest way is this long, so the index is damaged. */
        if (end > 8 * (size_t)index->node_count)
            return WF_BAD_WORLD;
        const size_t room = end + 2 * (end - begin);
        if (!wf_array_reserve(crossings, room) || !wf_array_reserve(spare, room))
            return WF_NO_MEMORY;
        halve_round(index->halves, begin, crossings, spare->items);
    }
    if (!wf_array_reserve(nodes, nodes->count + crossings->count))
        return WF_NO_MEMORY;
    size_t count = nodes->count;
    for (uint32_t step = 0, at = 0; step < crossings->count; step++) {
        nodes->items[count] = crossings->items[at];
        count += spare->items[at] >> 31;
        at = spare->items[at] & ~ARRIVES;
    }
    nodes->count = count;
    crossings->count = 0;
    return WF_OK;
}
