/* Inertial flow: the nodes are lined up along some direction, and a greatest flow from one end of the line to the
 * other, one unit through each node, shows the least cut between the ends. */
#include "index/cut.h"

#include <math.h>
#include <string.h>

#define FROM_SOURCE (WF_NONE - 1)

/* Sweeps times arcs. A graph this large and wide takes seconds a direction, for cuts that differ little. */
#define MOST_WORK 300000000U

/* Flow enters a node by its way in and leaves by its way out. */
typedef struct state {
    uint32_t feeder;  /* the node that sends it flow, FROM_SOURCE or WF_NONE */
    uint32_t in_from; /* this sweep: whose way out led to its way in */
    uint32_t out_via; /* this sweep: whose way in led to its way out */
    uint32_t root;    /* this sweep: the source that its way out was reached from */
    uint32_t out_sweep, spent_sweep;
} state;

typedef struct flow {
    const wf_adjacency *graph;
    state *states;
    uint32_t *in_sweep; /* apart from the rest, because the inner loop reads nothing else */
    uint32_t *queue, *line, *place;
    uint32_t *reach; /* the last place among each node's neighbours */
    uint64_t *sorting;
    uint32_t sweep, queued, total;
} flow;

static inline void enter(flow *f, uint32_t node, uint32_t from, uint32_t root)
{
    state *entered = &f->states[node];
    f->in_sweep[node] = f->sweep;
    entered->in_from = from;
    const uint32_t next = entered->feeder == WF_NONE ? node : entered->feeder;
    if (next == FROM_SOURCE || f->states[next].out_sweep == f->sweep)
        return;
    f->states[next].out_sweep = f->sweep;
    f->states[next].out_via = node;
    f->states[next].root = root;
    f->queue[f->queued++] = next;
}

static void augment(flow *f, uint32_t sink)
{
    for (uint32_t out = sink; out != FROM_SOURCE;) {
        const uint32_t in = f->states[out].out_via;
        out = f->states[in].in_from;
        f->states[in].feeder = out == in ? WF_NONE : out;
    }
    f->total++;
}

/* Grows a tree from every source at once, and sends a unit along each that finds a sink. Trees share no way in or out,
 * so one sweep can add many units. Returns whether it added any. */
static bool sweep(flow *f, uint32_t end_size)
{
    const wf_adjacency *graph = f->graph;
    const uint32_t before = f->total, now = ++f->sweep, first_sink = graph->node_count - end_size;
    f->queued = 0;
    for (uint32_t i = end_size; i-- > 0;)
        enter(f, f->line[i], FROM_SOURCE, f->line[i]);
    for (uint32_t done = 0; done < f->queued; done++) {
        const uint32_t node = f->queue[done], root = f->states[node].root;
        if (f->states[root].spent_sweep == now)
            continue;
        if (f->place[node] >= first_sink) {
            f->states[root].spent_sweep = now;
            augment(f, node);
            continue;
        }
        if (f->in_sweep[node] != now)
            enter(f, node, node, root);
        if (f->reach[node] < end_size)
            continue; /* its neighbours are all sources, so entered already */
        for (uint32_t arc = graph->first[node], last = graph->first[node + 1]; arc < last; arc++)
            if (f->in_sweep[graph->heads[arc]] != now)
                enter(f, graph->heads[arc], node, root);
    }
    return f->total > before;
}

static int compare_words(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void line_up(flow *f, const float *layout, float along_x, float along_y)
{
    const size_t count = f->graph->node_count;
    for (size_t node = 0; node < count; node++) {
        const float position = along_x * layout[2 * node] + along_y * layout[2 * node + 1];
        uint32_t bits;
        memcpy(&bits, &position, sizeof bits);
        bits = bits >> 31 ? ~bits : bits | 0x80000000U; /* now ordered as the number is */
        f->sorting[node] = (uint64_t)bits << 32 | node;
        f->states[node].feeder = WF_NONE;
    }
    qsort(f->sorting, count, sizeof *f->sorting, compare_words);
    for (uint32_t i = 0; i < count; i++) {
        f->line[i] = (uint32_t)f->sorting[i];
        f->place[f->line[i]] = i;
    }
    for (size_t node = 0; node < count; node++) {
        uint32_t reach = 0;
        for (uint32_t arc = f->graph->first[node]; arc < f->graph->first[node + 1]; arc++)
            reach = f->place[f->graph->heads[arc]] > reach ? f->place[f->graph->heads[arc]] : reach;
        f->reach[node] = reach;
    }
    f->total = 0;
}

/* Lower is better: a small cut that takes off a large part. */
static double badness(uint32_t cut, uint32_t smaller_side)
{
    return cut / (smaller_side + 0.5);
}

/* Tries ever larger ends, which force ever better balance. The flow so far stays valid as they grow. */
static void cut_along_line(flow *f, double *best, bool *in_cut)
{
    static const double shares[] = {0.12, 0.25, 0.4};
    const uint32_t count = f->graph->node_count;
    for (size_t i = 0; i < WF_COUNT_OF(shares); i++) {
        while (sweep(f, (uint32_t)(shares[i] * count) + 1))
            if (badness(f->total, count / 2) >= *best)
                return;
        const uint32_t near = f->queued, far = count - near - f->total;
        const double score = badness(f->total, near < far ? near : far);
        if (score >= *best)
            continue;
        *best = score;
        for (uint32_t node = 0; node < count; node++)
            in_cut[node] = f->in_sweep[node] == f->sweep && f->states[node].out_sweep != f->sweep;
    }
}

/* Counts every node's steps from `start`, and returns a farthest one. */
static uint32_t count_steps(const flow *f, uint32_t start, uint32_t *steps)
{
    const wf_adjacency *graph = f->graph;
    memset(steps, 0xFF, graph->node_count * sizeof *steps);
    uint32_t queued = 1;
    f->queue[0] = start;
    steps[start] = 0;
    for (uint32_t done = 0; done < queued; done++)
        for (uint32_t node = f->queue[done], arc = graph->first[node]; arc < graph->first[node + 1]; arc++)
            if (steps[graph->heads[arc]] == WF_NONE) {
                steps[graph->heads[arc]] = steps[node] + 1;
                f->queue[queued++] = graph->heads[arc];
            }
    return f->queue[queued - 1];
}

/* A layout from the graph's own shape: each axis runs between two nodes that are far apart. */
static void invent_layout(const flow *f, float *layout)
{
    uint32_t *from_one = f->line, *from_other = f->place, pole = count_steps(f, 0, from_one);
    for (size_t axis = 0; axis < 2; axis++) {
        count_steps(f, count_steps(f, pole, from_one), from_other);
        uint32_t aside = 0;
        for (uint32_t node = 0; node < f->graph->node_count; node++) {
            layout[2 * (size_t)node + axis] = (float)from_one[node] - (float)from_other[node];
            const uint32_t nearer = from_one[node] < from_other[node] ? from_one[node] : from_other[node];
            if (nearer > aside) {
                aside = nearer;
                pole = node;
            }
        }
    }
}

wf_status wf_find_cut(const wf_adjacency *graph, const float *layout, bool *in_cut)
{
    static const float directions[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    const size_t count = graph->node_count;
    uint32_t *ids = wf_allocate(uint32_t, 5 * count);
    float *invented = wf_allocate(float, 2 * count);
    flow f = {.graph = graph, .states = wf_allocate(state, count), .sorting = wf_allocate(uint64_t, count)};
    const bool fits = ids && invented && f.states && f.sorting;
    if (fits) {
        f.in_sweep = ids;
        f.queue = ids + count;
        f.line = ids + 2 * count;
        f.place = ids + 3 * count;
        f.reach = ids + 4 * count;
        invent_layout(&f, invented);
        double best = INFINITY;
        for (size_t i = 0; i < (layout ? 1 : WF_COUNT_OF(directions)); i++) {
            line_up(&f, invented, directions[i][0], directions[i][1]);
            cut_along_line(&f, &best, in_cut);
        }
        for (size_t i = 0; layout && i < WF_COUNT_OF(directions) && (uint64_t)f.sweep * graph->first[count] < MOST_WORK;
             i++) {
            line_up(&f, layout, directions[i][0], directions[i][1]);
            cut_along_line(&f, &best, in_cut);
        }
    }
    free(ids);
    free(invented);
    free(f.states);
    free(f.sorting);
    return fits ? WF_OK : WF_NO_MEMORY;
}
