#include "index/gates.h"

#include <string.h>

#include "core/bits.h"
#include "core/error.h"
#include "core/hash.h"
#include "index/passages.h"

/* A gate's cheapest climb to the node in hand. */
typedef struct candidate {
    uint32_t gate;
    wf_cost cost;
    wf_ascent ascent;
} candidate;
typedef WF_ARRAY(candidate) candidates;

/* An arc whose lower end lists gates, waiting in a chain at its head. */
typedef struct feed {
    uint32_t next, tail, arc;
} feed;

typedef struct summit {
    wf_ascent from, to;
} summit;

typedef struct maker {
    wf_gates *gates;
    uint32_t longest_list;
    uint32_t *gate_of_node, *first_feed, *slot_of_gate;
    WF_ARRAY(feed) feeds;
    candidates lists[2];
    WF_ARRAY(summit) summits; /* of each passage */
    uint32_t *table;          /* of passages, by their gates */
    size_t table_size;
} maker;

static const wf_ascent NO_ASCENT = {WF_NONE, WF_NONE};

static wf_status gather(maker *make, uint32_t node, wf_side side)
{
    const wf_gates *gates = make->gates;
    const wf_index *index = gates->index;
    candidates *list = &make->lists[side];
    list->count = 0;
    for (uint32_t at = make->first_feed[wf_index_list(index, node, side)]; at != WF_NONE;
         at = make->feeds.items[at].next) {
        const feed from = make->feeds.items[at];
        const uint32_t *entries = gates->first + wf_index_list(index, from.tail, side);
        for (uint32_t entry = entries[0]; entry < entries[1]; entry++) {
            const candidate offer = {wf_packed_node(gates->entries.items[entry]),
                                     wf_packed_cost(gates->entries.items[entry]) +
                                         wf_packed_cost(index->arcs[from.arc]),
                                     {entry, from.arc}};
            uint32_t *slot = &make->slot_of_gate[offer.gate];
            if (*slot < list->count && list->items[*slot].gate == offer.gate) {
                if (offer.cost < list->items[*slot].cost)
                    list->items[*slot] = offer;
            } else if (offer.cost < WF_FAR) {
                *slot = (uint32_t)list->count;
                if (!wf_array_push(list, offer))
                    return WF_NO_MEMORY;
            }
        }
    }
    return WF_OK;
}

static uint32_t *table_slot(const maker *make, uint32_t from, uint32_t to)
{
    size_t at = (size_t)wf_hash_add(0, (uint64_t)from << 32 | to) & (make->table_size - 1);
    for (; make->table[at] != WF_NONE; at = (at + 1) & (make->table_size - 1)) {
        const wf_passage *passage = &make->gates->passages.items[make->table[at]];
        if (passage->from == from && passage->to == to)
            break;
    }
    return &make->table[at];
}

static wf_status grow_table(maker *make)
{
    free(make->table);
    make->table_size = make->table_size ? 2 * make->table_size : 64;
    make->table = wf_allocate(uint32_t, make->table_size);
    if (!make->table)
        return WF_NO_MEMORY;
    memset(make->table, 0xFF, make->table_size * sizeof *make->table);
    const wf_gates *gates = make->gates;
    for (uint32_t i = 0; i < gates->passages.count; i++)
        *table_slot(make, gates->passages.items[i].from, gates->passages.items[i].to) = i;
    return WF_OK;
}

static wf_status offer_passage(maker *make, const candidate *from, const candidate *to)
{
    wf_gates *gates = make->gates;
    if (2 * gates->passages.count >= make->table_size)
        WF_TRY(grow_table(make));
    uint32_t *slot = table_slot(make, from->gate, to->gate);
    if (*slot == WF_NONE) {
        *slot = (uint32_t)gates->passages.count;
        if (!wf_array_push(&gates->passages, (wf_passage){from->gate, to->gate, WF_NO_COST, 0, 0}) ||
            !wf_array_push(&make->summits, (summit){NO_ASCENT, NO_ASCENT}))
            return WF_NO_MEMORY;
    }
    if (from->cost + to->cost < gates->passages.items[*slot].cost) {
        gates->passages.items[*slot].cost = from->cost + to->cost;
        make->summits.items[*slot] = (summit){from->ascent, to->ascent};
    }
    return WF_OK;
}

/* Passages between the gates that meet at a node which is none itself. */
static wf_status join_listed(maker *make)
{
    const uint32_t directed = make->gates->index->directed;
    const candidates *up = &make->lists[0], *down = &make->lists[directed];
    for (const candidate *from = up->items; from && from < up->items + up->count; from++)
        for (const candidate *to = down->items; to && to < down->items + down->count; to++) {
            /* Two that came by one arc have met lower down. */
            const bool wanted =
                directed ? from->gate != to->gate : from->gate < to->gate && from->ascent.arc != to->ascent.arc;
            if (wanted)
                WF_TRY(offer_passage(make, from, to));
        }
    return WF_OK;
}

/* Passages between a gate and those that climb to it. From here up it stands for them all. */
static wf_status join_gate(maker *make, uint32_t gate)
{
    const candidate self = {gate, 0, NO_ASCENT};
    const uint32_t directed = make->gates->index->directed;
    for (uint32_t side = 0; side <= directed; side++) {
        candidates *list = &make->lists[side];
        for (size_t i = 0; i < list->count; i++) {
            const candidate *other = &list->items[i];
            const bool inward = directed ? side == WF_FORWARD : other->gate < gate;
            WF_TRY(offer_passage(make, inward ? other : &self, inward ? &self : other));
        }
        list->count = 0;
        if (!wf_array_push(list, self))
            return WF_NO_MEMORY;
    }
    return WF_OK;
}

static wf_status store_list(maker *make, uint32_t node, wf_side side)
{
    wf_gates *gates = make->gates;
    const wf_index *index = gates->index;
    const candidates *list = &make->lists[side];
    const size_t number = wf_index_list(index, node, side);
    for (size_t i = 0; i < list->count; i++)
        if (!wf_array_push(&gates->entries, wf_pack(list->items[i].cost, list->items[i].gate)) ||
            !wf_array_push(&gates->ascents, list->items[i].ascent))
            return WF_NO_MEMORY;
    gates->first[number + 1] = (uint32_t)gates->entries.count;
    for (uint32_t arc = index->first[number]; list->count > 0 && arc < index->first[number + 1]; arc++) {
        uint32_t *chain = &make->first_feed[wf_index_list(index, wf_packed_node(index->arcs[arc]), side)];
        if (!wf_array_push(&make->feeds, (feed){*chain, node, arc}))
            return WF_NO_MEMORY;
        *chain = (uint32_t)make->feeds.count - 1;
    }
    return WF_OK;
}

static wf_status visit_node(maker *make, uint32_t node)
{
    wf_gates *gates = make->gates;
    const uint32_t directed = gates->index->directed;
    for (uint32_t side = 0; side <= directed; side++) {
        WF_TRY(gather(make, node, (wf_side)side));
        if (make->lists[side].count > make->longest_list && !wf_bitset_has(gates->is_gate, node)) {
            make->gate_of_node[node] = (uint32_t)gates->nodes.count;
            wf_bitset_add(gates->is_gate, node);
            if (!wf_array_push(&gates->nodes, node))
                return WF_NO_MEMORY;
        }
    }
    WF_TRY(wf_bitset_has(gates->is_gate, node) ? join_gate(make, make->gate_of_node[node]) : join_listed(make));
    for (uint32_t side = 0; side <= directed; side++)
        WF_TRY(store_list(make, node, (wf_side)side));
    return WF_OK;
}

static wf_status follow(const wf_gates *gates, wf_ascent ascent, bool downwards, wf_ids *crossings)
{
    const size_t first = crossings->count;
    for (; ascent.arc != WF_NONE; ascent = gates->ascents.items[ascent.below])
        if (!wf_array_push(crossings, downwards ? ascent.arc | WF_DOWNWARDS : ascent.arc))
            return WF_NO_MEMORY;
    if (!downwards)
        wf_ids_reverse(crossings, first);
    return WF_OK;
}

static wf_status unpack_passage(wf_gates *gates, wf_passage *passage, summit top, wf_ids *crossings, wf_ids *spare)
{
    if (gates->passage_nodes.count > INT32_MAX)
        return WF_TOO_LARGE;
    passage->first_node = (uint32_t)gates->passage_nodes.count;
    if (!wf_array_push(&gates->passage_nodes, gates->nodes.items[passage->from]))
        return WF_NO_MEMORY;
    WF_TRY(follow(gates, top.from, false, crossings));
    WF_TRY(follow(gates, top.to, true, crossings));
    WF_TRY(wf_index_unpack(gates->index, crossings, spare, &gates->passage_nodes));
    passage->node_count = (uint32_t)gates->passage_nodes.count - passage->first_node;
    return WF_OK;
}

static wf_status keep_needed_passages(maker *make)
{
    wf_gates *gates = make->gates;
    wf_ids crossings = {0}, spare = {0};
    bool *needless = wf_allocate(bool, gates->passages.count);
    wf_status status = needless ? wf_find_needless_passages(gates, needless) : WF_NO_MEMORY;
    gates->passages.count = 0;
    for (size_t i = 0; status == WF_OK && i < make->summits.count; i++) {
        if (needless[i])
            continue;
        wf_passage *kept = &gates->passages.items[gates->passages.count++];
        *kept = gates->passages.items[i];
        status = unpack_passage(gates, kept, make->summits.items[i], &crossings, &spare);
    }
    free(needless);
    wf_array_free(&crossings);
    wf_array_free(&spare);
    return status;
}

static wf_status make_all(maker *make, const uint32_t *nodes, uint32_t count)
{
    wf_gates *gates = make->gates;
    const wf_index *index = gates->index;
    memset(make->first_feed, 0xFF, ((size_t)index->node_count << index->directed) * sizeof *make->first_feed);
    if (!wf_array_reserve(&make->feeds, count + 1))
        return WF_NO_MEMORY;
    for (uint32_t gate = 0; gate < count; gate++) {
        make->gate_of_node[nodes[gate]] = gate;
        wf_bitset_add(gates->is_gate, nodes[gate]);
        if (!wf_array_push(&gates->nodes, nodes[gate]))
            return WF_NO_MEMORY;
    }
    for (uint32_t node = 0; count > 0 && node < index->node_count; node++)
        WF_TRY(visit_node(make, node));
    WF_TRY(keep_needed_passages(make));
    wf_array_make_table(&gates->entries);
    wf_array_make_table(&gates->passages);
    wf_array_make_table(&gates->ascents);
    wf_array_make_table(&gates->passage_nodes);
    return WF_OK;
}

wf_status wf_gates_make(const wf_index *index, const uint32_t *nodes, uint32_t count, uint32_t longest_list,
                        wf_gates **gates)
{
    const size_t lists = (size_t)index->node_count << index->directed;
    maker make = {.gates = calloc(1, sizeof(wf_gates)),
                  .longest_list = longest_list,
                  .gate_of_node = wf_allocate(uint32_t, index->node_count),
                  .first_feed = wf_allocate(uint32_t, lists),
                  .slot_of_gate = wf_allocate(uint32_t, index->node_count)};
    wf_status status = WF_NO_MEMORY;
    if (make.gates && make.gate_of_node && make.first_feed && make.slot_of_gate) {
        *make.gates = (wf_gates){.index = index,
                                 .is_gate = wf_allocate(uint64_t, index->node_count / 64 + 1),
                                 .first = wf_allocate_table(lists + 1, sizeof(uint32_t))};
        if (make.gates->is_gate && make.gates->first)
            status = make_all(&make, nodes, count);
    }
    free(make.gate_of_node);
    free(make.first_feed);
    free(make.slot_of_gate);
    free(make.table);
    wf_array_free(&make.feeds);
    wf_array_free(&make.lists[0]);
    wf_array_free(&make.lists[1]);
    wf_array_free(&make.summits);
    if (status == WF_OK)
        *gates = make.gates;
    else
        wf_gates_destroy(make.gates);
    return status;
}

void wf_gates_destroy(wf_gates *gates)
{
    if (!gates)
        return;
    wf_array_free(&gates->nodes);
    free(gates->is_gate);
    free(gates->first);
    wf_array_free(&gates->entries);
    wf_array_free(&gates->ascents);
    wf_array_free(&gates->passages);
    wf_array_free(&gates->passage_nodes);
    free(gates);
}

void wf_gates_reach(const wf_gates *gates, const wf_climb *climb, wf_packed *best, wf_ids *found)
{
    if (gates->nodes.count == 0)
        return;
    const wf_packed *entries = gates->entries.items;
    for (uint32_t i = 0; i < climb->reached_count; i++)
        wf_prefetch(entries + gates->first[wf_index_list(gates->index, climb->reached[i], !climb->side)]);
    uint32_t *out = found->items + found->count;
    for (uint32_t i = 0; i < climb->reached_count; i++) {
        const uint32_t node = climb->reached[i], *list = gates->first + wf_index_list(gates->index, node, !climb->side);
        const wf_packed here = wf_pack(wf_packed_cost(climb->best[node]), node);
        for (const wf_packed *entry = entries + list[0], *last = entries + list[1]; entry < last; entry++) {
            const uint32_t gate = wf_packed_node(*entry);
            const wf_packed offer = here + (*entry - gate), before = best[gate];
            if (before == UINT64_MAX)
                *out++ = gate;
            best[gate] = offer < before ? offer : before;
        }
    }
    found->count = (size_t)(out - found->items);
}

wf_status wf_gates_trace(const wf_gates *gates, uint32_t top, uint32_t gate, wf_side side, wf_ids *crossings)
{
    const uint32_t *list = gates->first + wf_index_list(gates->index, top, !side);
    for (uint32_t entry = list[0]; entry < list[1]; entry++)
        if (wf_packed_node(gates->entries.items[entry]) == gate)
            return follow(gates, gates->ascents.items[entry], side == WF_FORWARD, crossings);
    return WF_INTERNAL;
}
