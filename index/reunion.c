/* Meetings by an ancestry. */
#include "core/bits.h"
#include "index/ancestry.h"
#include "index/rows.h"

/* A zeroed one is unvisited. */
typedef struct wf_limb_visit {
    uint32_t reach[2]; /* how many of its nodes, from the top, lie above some seed of each side */
    uint32_t first;    /* in `best`, where each side has room for those that both reach */
} limb_visit;

/* The part of a seed's row that lies on a shared limb. */
typedef struct wf_row_part {
    const uint32_t *row;
    uint32_t count, first, seed;
} row_part;

enum { COSTS_A_LINE = 16 };

void wf_reunion_free(wf_reunion *reunion)
{
    wf_array_free(&reunion->visits);
    wf_array_free(&reunion->visited);
    wf_array_free(&reunion->best);
    wf_array_free(&reunion->parts);
}

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t shared_count(const limb_visit *visit)
{
    return lesser(visit->reach[0], visit->reach[1]);
}

/* Each side's share of `best` for a limb. */
static uint32_t room_for(uint32_t count)
{
    return (count + WF_ROW_LANES - 1) / WF_ROW_LANES * WF_ROW_LANES;
}

static bool make_room(const wf_ancestry *ancestry, wf_reunion *reunion)
{
    while (reunion->visited.count > 0)
        reunion->visits.items[reunion->visited.items[--reunion->visited.count]] = (limb_visit){0};
    if (!wf_array_reserve(&reunion->visits, ancestry->limb_count) ||
        !wf_array_reserve(&reunion->visited, ancestry->limb_count))
        return false;
    while (reunion->visits.count < ancestry->limb_count)
        reunion->visits.items[reunion->visits.count++] = (limb_visit){0};
    reunion->best.count = reunion->parts.count = 0;
    return true;
}

static void visit_limbs(const wf_ancestry *ancestry, wf_reunion *reunion, const wf_seeds *seeds, wf_side side)
{
    for (size_t i = 0; i < seeds->count; i++) {
        const wf_lineage own = ancestry->lineages[seeds->items[i].node];
        for (uint32_t limb = own.limb, end = own.depth + 1; limb != WF_NONE; limb = ancestry->limbs[limb].above) {
            limb_visit *visit = &reunion->visits.items[limb];
            const uint32_t top = ancestry->limbs[limb].top_depth, before = visit->reach[side];
            if (!(before | visit->reach[!side]))
                reunion->visited.items[reunion->visited.count++] = limb;
            visit->reach[side] = before > end - top ? before : end - top;
            if (before)
                break;
            end = top;
        }
    }
}

static bool share_limbs(wf_reunion *reunion)
{
    for (size_t i = 0; i < reunion->visited.count; i++) {
        limb_visit *visit = &reunion->visits.items[reunion->visited.items[i]];
        visit->first = (uint32_t)reunion->best.count;
        reunion->best.count += 2 * (size_t)room_for(shared_count(visit));
    }
    if (!wf_array_reserve(&reunion->best, reunion->best.count))
        return false;
    for (size_t i = 0; i < reunion->best.count; i++)
        reunion->best.items[i] = WF_NO_ANCESTOR;
    return true;
}

/* The rows are far apart in memory, so all are sent for before any is read. */
static bool list_parts(const wf_ancestry *ancestry, wf_reunion *reunion, const wf_seeds *seeds, wf_side side)
{
    for (uint32_t i = 0; i < seeds->count; i++) {
        const wf_lineage own = ancestry->lineages[seeds->items[i].node];
        for (uint32_t limb = own.limb, end = own.depth + 1; limb != WF_NONE; limb = ancestry->limbs[limb].above) {
            const limb_visit *visit = &reunion->visits.items[limb];
            const uint32_t top = ancestry->limbs[limb].top_depth, shared = shared_count(visit);
            const row_part part = {ancestry->costs[side] + own.row + top, lesser(end - top, shared),
                                   visit->first + side * room_for(shared), i};
            for (uint32_t at = 0; at < part.count; at += COSTS_A_LINE)
                wf_prefetch(part.row + at);
            if (shared && !wf_array_push(&reunion->parts, part))
                return false;
            end = top;
        }
    }
    return true;
}

typedef struct meeting {
    uint32_t cost, limb, place; /* counted from the limb's top */
} meeting;

static meeting find_meeting(const wf_reunion *reunion)
{
    meeting best = {WF_NO_ANCESTOR, WF_NONE, 0};
    for (size_t i = 0; i < reunion->visited.count; i++) {
        const limb_visit *visit = &reunion->visits.items[reunion->visited.items[i]];
        const uint32_t count = shared_count(visit), *up = reunion->best.items + visit->first;
        uint64_t least = UINT64_MAX;
        for (uint32_t place = 0; place < count; place++) {
            const uint32_t down = up[room_for(count) + place];
            const uint64_t offer = (uint64_t)(up[place] + down) << 32 | place;
            least = offer < least ? offer : least;
        }
        if (least >> 32 < best.cost)
            best = (meeting){(uint32_t)(least >> 32), reunion->visited.items[i], (uint32_t)least};
    }
    return best;
}

/* The arc from a node on its cheapest way up to `top`. */
static uint32_t arc_towards(const wf_ancestry *ancestry, wf_side side, uint32_t node, uint32_t top)
{
    const wf_index *index = ancestry->index;
    const uint32_t *list = index->first + wf_index_list(index, node, side), depth = ancestry->lineages[top].depth;
    const uint32_t *costs = ancestry->costs[side] + depth, row = ancestry->lineages[node].row;
    uint32_t arc = list[0] + ancestry->first_arcs[side][row + depth];
    for (; arc + UINT8_MAX + 1 < list[1]; arc += UINT8_MAX + 1) {
        const uint32_t head = wf_packed_node(index->arcs[arc]);
        if (head <= top && wf_packed_cost(index->arcs[arc]) + costs[ancestry->lineages[head].row] == costs[row])
            break;
    }
    return arc;
}

/* The sides take turns, so that one's wait for memory hides the other's. */
static wf_status retrace(const wf_ancestry *ancestry, wf_seed *at, uint32_t top, wf_climb *const *climbs)
{
    const wf_index *index = ancestry->index;
    while (at[WF_FORWARD].node != top || at[WF_BACKWARD].node != top)
        for (wf_side side = WF_FORWARD; side <= WF_BACKWARD; side++) {
            const uint32_t below = at[side].node;
            if (below == top)
                continue;
            const uint32_t arc = arc_towards(ancestry, side, below, top);
            if (arc >= index->first[wf_index_list(index, below, side) + 1])
                return WF_BAD_WORLD;
            wf_prefetch(&index->halves[arc]);
            at[side] = (wf_seed){wf_packed_node(index->arcs[arc]), at[side].cost + wf_packed_cost(index->arcs[arc])};
            if (at[side].node > top || ancestry->lineages[at[side].node].depth < ancestry->lineages[top].depth)
                return WF_BAD_WORLD;
            wf_climb_add(climbs[side], at[side], below, arc);
        }
    return WF_OK;
}

/* The seed that gave one side its cost at the meeting. */
static wf_seed seed_of(const wf_reunion *reunion, meeting met, const wf_seeds *seeds, wf_side side)
{
    const limb_visit *visit = &reunion->visits.items[met.limb];
    const uint32_t first = visit->first + side * room_for(shared_count(visit));
    const row_part *part = reunion->parts.items;
    while (part->first != first || met.place >= part->count ||
           part->row[met.place] + seeds->items[part->seed].cost != reunion->best.items[first + met.place])
        part++;
    return seeds->items[part->seed];
}

wf_status wf_ancestry_climb(const wf_ancestry *ancestry, wf_reunion *reunion, const wf_seeds *seeds,
                            wf_climb *const *climbs)
{
    wf_cost all_bits = 0;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < seeds[side].count; i++) {
            wf_prefetch(&ancestry->lineages[seeds[side].items[i].node]);
            all_bits |= seeds[side].items[i].cost;
        }
    if (all_bits >= WF_NO_ANCESTOR / 4)
        return WF_TOO_LARGE;
    if (!make_room(ancestry, reunion))
        return WF_NO_MEMORY;
    for (int side = 0; side < 2; side++) {
        wf_climb_clear(climbs[side], (wf_side)side);
        visit_limbs(ancestry, reunion, &seeds[side], (wf_side)side);
    }
    if (!share_limbs(reunion) || !list_parts(ancestry, reunion, &seeds[WF_FORWARD], WF_FORWARD))
        return WF_NO_MEMORY;
    const size_t forward_count = reunion->parts.count;
    if (!list_parts(ancestry, reunion, &seeds[WF_BACKWARD], WF_BACKWARD))
        return WF_NO_MEMORY;
    wf_lower_fn *lower = wf_quickest_lower();
    for (size_t i = 0; i < reunion->parts.count; i++) {
        const row_part *part = &reunion->parts.items[i];
        lower(reunion->best.items + part->first, part->row, part->count,
              (uint32_t)seeds[i >= forward_count].items[part->seed].cost);
    }
    const meeting met = find_meeting(reunion);
    if (met.limb == WF_NONE)
        return WF_OK;
    wf_seed ends[2];
    for (int side = 0; side < 2; side++) {
        ends[side] = seed_of(reunion, met, &seeds[side], (wf_side)side);
        wf_climb_add(climbs[side], ends[side], ends[side].node, WF_NONE);
    }
    return retrace(ancestry, ends, ancestry->limb_nodes[ancestry->limbs[met.limb].first_node + met.place], climbs);
}
