#include "index/ancestry.h"

#include <string.h>

#include "index/rows.h"

/* Fills in each node's depth, and returns how many costs all the rows hold. */
static uint64_t measure(const wf_index *index, uint32_t *depths)
{
    uint64_t total = 0;
    for (uint32_t node = index->node_count; node-- > 0;) {
        depths[node] = index->parent[node] == WF_NONE ? 0 : depths[index->parent[node]] + 1;
        total += depths[node] + 1;
    }
    return total;
}

size_t wf_ancestry_size(const wf_index *index)
{
    uint32_t *depths = wf_allocate(uint32_t, index->node_count);
    const uint64_t costs = depths ? measure(index, depths) : UINT32_MAX;
    free(depths);
    const uint64_t size = (costs * (sizeof(uint32_t) + 1) << index->directed) +
                          (uint64_t)index->node_count * (sizeof(wf_lineage) + sizeof(wf_limb));
    return costs < UINT32_MAX - WF_ROW_LANES && size < SIZE_MAX ? (size_t)size : SIZE_MAX;
}

/* `sizes` and `heirs` are zeroed room. */
static void cut_limbs(wf_ancestry *ancestry, const uint32_t *depths, uint32_t *sizes, uint32_t *heirs)
{
    const wf_index *index = ancestry->index;
    memset(heirs, 0xFF, index->node_count * sizeof *heirs);
    for (uint32_t node = 0; node < index->node_count; node++) {
        const uint32_t parent = index->parent[node];
        sizes[node]++;
        if (parent == WF_NONE)
            continue;
        sizes[parent] += sizes[node];
        if (heirs[parent] == WF_NONE || sizes[node] > sizes[heirs[parent]])
            heirs[parent] = node;
    }
    uint32_t placed = 0, row = 0;
    for (uint32_t top = index->node_count; top-- > 0;) {
        const uint32_t parent = index->parent[top];
        if (parent != WF_NONE && heirs[parent] == top)
            continue;
        ancestry->limbs[ancestry->limb_count] =
            (wf_limb){depths[top], parent == WF_NONE ? WF_NONE : ancestry->lineages[parent].limb, placed};
        for (uint32_t node = top; node != WF_NONE; node = heirs[node]) {
            ancestry->limb_nodes[placed++] = node;
            ancestry->lineages[node] = (wf_lineage){row, ancestry->limb_count, depths[node]};
            row += depths[node] + 1;
        }
        ancestry->limb_count++;
    }
}

/* A node's row is the least of its arcs' heads' rows, which are made first. */
static wf_status fill_rows(wf_ancestry *ancestry, wf_side side)
{
    const wf_index *index = ancestry->index;
    const size_t longest = (size_t)index->node_count + WF_ROW_LANES;
    uint32_t *costs = ancestry->costs[side], *room = wf_allocate(uint32_t, 2 * longest);
    wf_status status = room ? WF_OK : WF_NO_MEMORY;
    for (uint32_t node = index->node_count; status == WF_OK && node-- > 0;) {
        const wf_lineage own = ancestry->lineages[node];
        const uint32_t *list = index->first + wf_index_list(index, node, side);
        for (uint32_t depth = 0; depth < own.depth; depth++)
            room[depth] = WF_NO_ANCESTOR;
        for (uint32_t arc = list[0]; status == WF_OK && arc < list[1]; arc++) {
            const wf_lineage head = ancestry->lineages[wf_packed_node(index->arcs[arc])];
            const wf_cost cost = wf_packed_cost(index->arcs[arc]);
            if (cost >= WF_NO_ANCESTOR / 4 || head.depth >= own.depth)
                status = WF_TOO_LARGE;
            else
                wf_lower_and_note(room, costs + head.row, head.depth + 1, (uint32_t)cost, room + longest,
                                  arc - list[0]);
        }
        room[own.depth] = 0;
        uint32_t bits = 0;
        for (uint32_t depth = 0; depth <= own.depth; depth++) {
            bits |= costs[own.row + depth] = room[depth];
            ancestry->first_arcs[side][own.row + depth] = (uint8_t)room[longest + depth];
        }
        status = bits & ~WF_NO_ANCESTOR & ~(WF_NO_ANCESTOR / 4 - 1) ? WF_TOO_LARGE : status;
    }
    free(room);
    return status;
}

static wf_status make_parts(wf_ancestry *ancestry, uint32_t *room)
{
    const wf_index *index = ancestry->index;
    const size_t count = index->node_count;
    const uint64_t total = measure(index, room);
    if (total >= UINT32_MAX - WF_ROW_LANES)
        return WF_TOO_LARGE;
    ancestry->lineages = wf_allocate(wf_lineage, count);
    ancestry->limbs = wf_allocate(wf_limb, count);
    ancestry->limb_nodes = wf_allocate(uint32_t, count);
    bool fits = ancestry->lineages && ancestry->limbs && ancestry->limb_nodes;
    for (uint32_t side = 0; side <= index->directed; side++) {
        ancestry->costs[1] = ancestry->costs[side] = wf_allocate_table(total + WF_ROW_LANES, sizeof(uint32_t));
        ancestry->first_arcs[1] = ancestry->first_arcs[side] = wf_allocate_table(total, 1);
        fits &= ancestry->costs[side] && ancestry->first_arcs[side];
    }
    if (!fits)
        return WF_NO_MEMORY;
    cut_limbs(ancestry, room, room + count, room + 2 * count);
    const wf_status status = fill_rows(ancestry, WF_FORWARD);
    return status == WF_OK && index->directed ? fill_rows(ancestry, WF_BACKWARD) : status;
}

wf_status wf_ancestry_make(const wf_index *index, wf_ancestry **ancestry)
{
    wf_ancestry *made = calloc(1, sizeof *made);
    uint32_t *room = wf_allocate(uint32_t, 3 * (size_t)index->node_count);
    if (made)
        made->index = index;
    const wf_status status = made && room ? make_parts(made, room) : WF_NO_MEMORY;
    free(room);
    if (status == WF_OK)
        *ancestry = made;
    else
        wf_ancestry_destroy(made);
    return status;
}

void wf_ancestry_destroy(wf_ancestry *ancestry)
{
    if (!ancestry)
        return;
    for (uint32_t side = 0; side <= ancestry->index->directed; side++) {
        free(ancestry->costs[side]);
        free(ancestry->first_arcs[side]);
    }
    free(ancestry->limb_nodes);
    free(ancestry->limbs);
    free(ancestry->lineages);
    free(ancestry);
}
