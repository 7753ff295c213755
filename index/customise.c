/* Costs for a contraction, in two passes. Going up, each arc gets the cheapest way through lower nodes. Coming down,
 * it gets the cheapest way of all, and is needed only if no other higher node offers one as cheap. Dropping ties is
 * safe because no cost is 0. */
#include "core/error.h"
#include "core/jobs.h"
#include "index/contraction.h"

enum { GROUPS_A_THREAD = 16 };

/* One node's costs, spread out by head. `own` is WF_NO_COST wherever the node has no arc. */
typedef struct spread {
    wf_cost own, other;
} spread;

typedef struct customising {
    wf_contraction *all;
    int sides;
    uint32_t *first_lower, *lower; /* each node's lower neighbours */
    uint32_t *cursor;              /* each node's arc to the next of its heads to be visited */
    /* Groups are whole subtrees, which do not depend on each other; the last one is all that lies above them. */
    uint32_t group_count, *first_member, *members;
    spread *rows[WF_MAX_THREADS];
} customising;

static inline wf_cost least(wf_cost a, wf_cost b)
{
    return a < b ? a : b;
}

static void go_up(customising *work, uint32_t node, spread *row)
{
    const wf_contraction *all = work->all;
    const uint32_t *heads = all->heads.items;
    for (int side = 0; side < work->sides; side++) {
        wf_cost *costs = all->costs[side];
        for (uint32_t arc = all->first[node]; arc < all->first[node + 1]; arc++)
            row[heads[arc]].other = costs[arc];
        for (uint32_t i = work->first_lower[node]; i < work->first_lower[node + 1]; i++) {
            const uint32_t middle = work->lower[i], to_node = work->cursor[middle], last = all->first[middle + 1];
            const wf_cost there = all->costs[!side][to_node];
            work->cursor[middle] += side == work->sides - 1;
            for (uint32_t arc = to_node + 1; there < WF_NO_COST && arc < last; arc++)
                row[heads[arc]].other = least(row[heads[arc]].other, there + costs[arc]);
        }
        for (uint32_t arc = all->first[node]; arc < all->first[node + 1]; arc++)
            costs[arc] = row[heads[arc]].other;
    }
}

static void come_down(const customising *work, uint32_t node, spread *row)
{
    const wf_contraction *all = work->all;
    const uint32_t *heads = all->heads.items, begin = all->first[node], end = all->first[node + 1];
    for (int side = 0; side < work->sides; side++) {
        wf_cost *costs = all->costs[side];
        const wf_cost *back = all->costs[!side];
        for (uint32_t arc = begin; arc < end; arc++)
            row[heads[arc]] = (spread){costs[arc], WF_NO_COST};
        for (uint32_t arc = begin; arc < end; arc++) {
            const uint32_t head = heads[arc], last = all->first[head + 1];
            const wf_cost own = costs[arc];
            wf_cost other = row[head].other;
            for (uint32_t onward = all->first[head]; onward < last; onward++) {
                spread *beyond = &row[heads[onward]];
                other = least(other, beyond->own + back[onward]);
                beyond->other = least(beyond->other, own + costs[onward]);
            }
            all->needed[side][arc] = own < other;
            costs[arc] = least(own, other);
            row[head].own = WF_NO_COST;
        }
    }
}

static wf_status group_up(void *context, size_t group, uint32_t worker)
{
    customising *work = context;
    for (uint32_t i = work->first_member[group]; i < work->first_member[group + 1]; i++)
        go_up(work, work->members[i], work->rows[worker]);
    return WF_OK;
}

static wf_status group_down(void *context, size_t group, uint32_t worker)
{
    const customising *work = context;
    for (uint32_t i = work->first_member[group + 1]; i-- > work->first_member[group];)
        come_down(work, work->members[i], work->rows[worker]);
    return WF_OK;
}

static void list_lower_neighbours(customising *work)
{
    const wf_contraction *all = work->all;
    for (size_t arc = 0; arc < all->heads.count; arc++)
        work->first_lower[all->heads.items[arc]]++;
    for (uint32_t node = 0; node < all->node_count; node++)
        work->first_lower[node + 1] += work->first_lower[node];
    for (uint32_t node = all->node_count; node-- > 0;) {
        work->cursor[node] = all->first[node];
        for (uint32_t arc = all->first[node]; arc < all->first[node + 1]; arc++)
            work->lower[--work->first_lower[all->heads.items[arc]]] = node;
    }
}

/* `groups` is zeroed room for a number a node. */
static void form_groups(customising *work, uint32_t threads, uint32_t *groups)
{
    const wf_contraction *all = work->all;
    const uint32_t count = all->node_count, largest = count / threads / GROUPS_A_THREAD + 1;
    uint32_t *sizes = groups;
    for (uint32_t node = 0; node < count; node++) {
        sizes[node]++;
        if (wf_contraction_parent(all, node) != WF_NONE)
            sizes[wf_contraction_parent(all, node)] += sizes[node];
    }
    for (uint32_t node = count; node-- > 0;) {
        const uint32_t parent = wf_contraction_parent(all, node), above = parent == WF_NONE ? WF_NONE : groups[parent];
        groups[node] = above != WF_NONE || sizes[node] > largest ? above : work->group_count++;
    }
    for (uint32_t node = 0; node < count; node++) {
        groups[node] = groups[node] == WF_NONE ? work->group_count : groups[node];
        work->first_member[groups[node]]++;
    }
    for (uint32_t group = 0; group <= work->group_count; group++)
        work->first_member[group + 1] += work->first_member[group];
    for (uint32_t node = count; node-- > 0;)
        work->members[--work->first_member[groups[node]]] = node;
}

static wf_status run_passes(customising *work, uint32_t threads)
{
    for (uint32_t worker = 0; worker < threads; worker++) {
        spread *row = work->rows[worker] = wf_allocate(spread, work->all->node_count);
        if (!row)
            return WF_NO_MEMORY;
        for (uint32_t node = 0; node < work->all->node_count; node++)
            row[node].own = WF_NO_COST;
    }
    wf_jobs jobs = {.run = group_up, .context = work, .count = work->group_count, .threads = threads};
    WF_TRY(wf_jobs_run(&jobs));
    group_up(work, work->group_count, 0);
    group_down(work, work->group_count, 0);
    jobs.run = group_down;
    return wf_jobs_run(&jobs);
}

wf_status wf_customise(wf_contraction *all, uint32_t threads)
{
    const size_t room = (size_t)all->node_count + 2;
    uint32_t *ids = wf_allocate(uint32_t, 5 * room + all->heads.count);
    if (!ids)
        return WF_NO_MEMORY;
    customising work = {.all = all,
                        .sides = all->costs[0] == all->costs[1] ? 1 : 2,
                        .first_lower = ids,
                        .cursor = ids + room,
                        .first_member = ids + 2 * room,
                        .members = ids + 3 * room,
                        .lower = ids + 5 * room};
    list_lower_neighbours(&work);
    form_groups(&work, threads, ids + 4 * room);
    const wf_status status = run_passes(&work, threads);
    for (uint32_t worker = 0; worker < threads; worker++)
        free(work.rows[worker]);
    free(ids);
    return status;
}
