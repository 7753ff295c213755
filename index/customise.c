/* Costs for a contraction, in two passes. Going up, each arc that may be needed gets the cheapest way through lower
 * nodes. Coming down, every arc gets the cheapest way of all, and is needed only if no other higher node offers one as
 * cheap. Dropping ties is safe because no cost is 0. */
#include <string.h>

#include "core/error.h"
#include "core/jobs.h"
#include "index/contraction.h"

enum { GROUPS_A_THREAD = 16 };
enum { TABLE_DEPTH = 2048 }; /* 16 MB a side. The arcs of deeper nodes are searched for */

/* One thread's memory. A node's heads all lie on its way to the top, so their depths tell them apart. */
typedef struct desk {
    wf_cost *row;       /* one node's costs */
    uint32_t *depths;   /* of its heads */
    wf_cost *tables[2]; /* for each side, a triangle: the costs of arcs, by the depths of their two ends */
    uint32_t *owners;   /* the node whose arcs fill each row */
} desk;

typedef struct customising {
    wf_contraction *all;
    int sides;
    uint32_t *first_lower, *lower; /* each node's lower neighbours */
    uint32_t *cursor;              /* each node's arc to the next of its heads to be visited */
    /* Groups are whole subtrees, which do not depend on each other; the last one is all that lies above them. */
    uint32_t group_count, *first_member, *members;
    uint32_t *depths; /* of each node, below its top */
    desk desks[WF_MAX_THREADS];
} customising;

static inline wf_cost least(wf_cost a, wf_cost b)
{
    return a < b ? a : b;
}

/* A lower node's arc that a way by this node matches will not be needed, so no higher node has to try it. `row` has
 * this node's costs. */
static void drop_matched(const customising *work, uint32_t node, int side, const wf_cost *row)
{
    const wf_contraction *all = work->all;
    const uint32_t *heads = all->heads.items;
    wf_cost *costs = all->costs[side];
    for (uint32_t i = work->first_lower[node]; i < work->first_lower[node + 1]; i++) {
        const uint32_t middle = work->lower[i], to_node = work->cursor[middle], last = all->first[middle + 1];
        const wf_cost there = costs[to_node];
        work->cursor[middle] += side == work->sides - 1;
        for (uint32_t arc = to_node + 1; there < WF_NO_COST && arc < last; arc++)
            costs[arc] = there + row[heads[arc]] <= costs[arc] ? WF_NO_COST : costs[arc];
    }
}

static void go_up(const customising *work, uint32_t node, wf_cost *row)
{
    const wf_contraction *all = work->all;
    const uint32_t *heads = all->heads.items;
    for (int side = 0; side < work->sides; side++) {
        wf_cost *costs = all->costs[side];
        for (uint32_t arc = all->first[node]; arc < all->first[node + 1]; arc++)
            row[heads[arc]] = costs[arc];
        for (uint32_t i = work->first_lower[node]; i < work->first_lower[node + 1]; i++) {
            const uint32_t middle = work->lower[i], to_node = work->cursor[middle], last = all->first[middle + 1];
            const wf_cost there = all->costs[!side][to_node];
            for (uint32_t arc = to_node + 1; there < WF_NO_COST && arc < last; arc++)
                row[heads[arc]] = least(row[heads[arc]], there + costs[arc]);
        }
        for (uint32_t arc = all->first[node]; arc < all->first[node + 1]; arc++)
            costs[arc] = row[heads[arc]];
        drop_matched(work, node, side, row);
    }
}

static inline size_t row_start(uint32_t depth)
{
    return (size_t)depth * (depth + 1) / 2;
}

/* Notes the depths of the node's heads, and makes each the owner of its row of the table. */
static void lay_out_heads(const customising *work, uint32_t node, desk *own)
{
    const wf_contraction *all = work->all;
    const uint32_t *heads = all->heads.items;
    for (uint32_t arc = all->first[node]; arc < all->first[node + 1]; arc++) {
        const uint32_t head = heads[arc], depth = own->depths[arc - all->first[node]] = work->depths[head];
        if (depth >= TABLE_DEPTH || own->owners[depth] == head)
            continue;
        own->owners[depth] = head;
        for (int side = 0; side < work->sides; side++)
            for (uint32_t onward = all->first[head]; onward < all->first[head + 1]; onward++)
                own->tables[side][row_start(depth) + work->depths[heads[onward]]] = all->costs[side][onward];
    }
}

/* Any two heads of one node are joined. */
static wf_cost look_up_arc(const wf_contraction *all, int side, uint32_t low, uint32_t high)
{
    uint32_t arc = all->first[low];
    for (uint32_t count = all->first[low + 1] - arc; count > 1; count -= count / 2)
        arc += all->heads.items[arc + count / 2] <= high ? count / 2 : 0;
    return all->costs[side][arc];
}

/* Of the arc between two of a node's heads, which are counted from its first. */
static inline wf_cost cost_between(const wf_contraction *all, const desk *own, const uint32_t *heads, int side,
                                   uint32_t low, uint32_t high)
{
    return own->depths[low] < TABLE_DEPTH ? own->tables[side][row_start(own->depths[low]) + own->depths[high]]
                                          : look_up_arc(all, side, heads[low], heads[high]);
}

static inline void offer(wf_cost way, wf_cost *cost, wf_cost *unmatched)
{
    *unmatched = way <= *cost ? WF_NO_COST : *unmatched;
    *cost = least(*cost, way);
}

/* The cheapest arc that nothing has matched is needed, and only needed ones can lead a cheaper way to another head.
 * They are few, so this is far less work than trying every triangle. */
static void come_down(const customising *work, uint32_t node, int side, const desk *own)
{
    const wf_contraction *all = work->all;
    const uint32_t begin = all->first[node], count = all->first[node + 1] - begin, *heads = all->heads.items + begin;
    wf_cost *costs = all->costs[side] + begin, *unmatched = own->row;
    memcpy(unmatched, costs, count * sizeof *costs);
    for (;;) {
        uint32_t by = WF_NONE;
        wf_cost there = WF_NO_COST;
        for (uint32_t i = 0; i < count; i++) {
            by = unmatched[i] < there ? i : by;
            there = least(there, unmatched[i]);
        }
        if (by == WF_NONE)
            return;
        all->needed[side][begin + by] = true;
        unmatched[by] = WF_NO_COST;
        for (uint32_t i = 0; i < by; i++)
            offer(there + cost_between(all, own, heads, !side, i, by), &costs[i], &unmatched[i]);
        for (uint32_t i = by + 1; i < count; i++)
            offer(there + cost_between(all, own, heads, side, by, i), &costs[i], &unmatched[i]);
    }
}

static wf_status group_up(void *context, size_t group, uint32_t worker)
{
    customising *work = context;
    for (uint32_t i = work->first_member[group]; i < work->first_member[group + 1]; i++)
        go_up(work, work->members[i], work->desks[worker].row);
    return WF_OK;
}

static wf_status group_down(void *context, size_t group, uint32_t worker)
{
    customising *work = context;
    for (uint32_t i = work->first_member[group + 1]; i-- > work->first_member[group];) {
        lay_out_heads(work, work->members[i], &work->desks[worker]);
        for (int side = 0; side < work->sides; side++)
            come_down(work, work->members[i], side, &work->desks[worker]);
    }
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

/* Returns how many rows a table needs. */
static uint32_t find_depths(customising *work)
{
    uint32_t rows = 0;
    for (uint32_t node = work->all->node_count; node-- > 0;) {
        const uint32_t parent = wf_contraction_parent(work->all, node);
        work->depths[node] = parent == WF_NONE ? 0 : work->depths[parent] + 1;
        rows += work->depths[node] == rows && rows < TABLE_DEPTH;
    }
    return rows;
}

static bool set_up_desk(const customising *work, uint32_t rows, desk *own)
{
    own->row = wf_allocate(wf_cost, work->all->node_count);
    own->depths = wf_allocate(uint32_t, work->all->node_count);
    own->owners = wf_allocate(uint32_t, rows);
    own->tables[0] = wf_allocate(wf_cost, (size_t)work->sides * row_start(rows));
    if (!own->row || !own->depths || !own->owners || !own->tables[0])
        return false;
    own->tables[1] = own->tables[0] + (work->sides == 2 ? row_start(rows) : 0);
    memset(own->owners, 0xFF, rows * sizeof *own->owners);
    return true;
}

static void clear_desk(desk *own)
{
    free(own->row);
    free(own->depths);
    free(own->owners);
    free(own->tables[0]);
}

static wf_status run_passes(customising *work, uint32_t threads)
{
    const uint32_t rows = find_depths(work);
    for (uint32_t worker = 0; worker < threads; worker++)
        if (!set_up_desk(work, rows, &work->desks[worker]))
            return WF_NO_MEMORY;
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
                        .depths = ids + 4 * room,
                        .lower = ids + 5 * room};
    list_lower_neighbours(&work);
    form_groups(&work, threads, work.depths);
    const wf_status status = run_passes(&work, threads);
    for (uint32_t worker = 0; worker < threads; worker++)
        clear_desk(&work.desks[worker]);
    free(ids);
    return status;
}
