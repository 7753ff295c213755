/* Inertial flow: the nodes are lined up along some direction, and a greatest flow from one end of the line to the
 * other, one unit through each node, shows the least cut between the ends. */
#include "index/cut.h"

#include <math.h>
#include <string.h>

#define FROM_SOURCE (WF_NONE - 1)

/* Flow enters a node by its way in and leaves by its way out. */
typedef struct state {
    uint32_t feeder;              /* the node that sends it flow, FROM_SOURCE or WF_NONE */
    uint32_t in_sweep, out_sweep; /* when each was last reached */
} state;

/* A search has come by one node's way in to a way out: its own, or its feeder's. */
typedef struct step {
    uint32_t in, out, arc;
} step;

/* Here a node is called by its place in the line. */
typedef struct flow {
    const wf_adjacency *given;
    wf_adjacency graph; /* each node's neighbours come in descending order */
    state *states;
    step *path;
    uint32_t *line, *spare;
    uint64_t *sorting;
    uint32_t sweep, reached, total;
} flow;

/* False if that leads nowhere. */
static inline bool enter(flow *f, uint32_t node, step *taken)
{
    state *entered = &f->states[node];
    entered->in_sweep = f->sweep;
    const uint32_t out = entered->feeder == WF_NONE ? node : entered->feeder;
    if (out == FROM_SOURCE)
        return false;
    f->states[out].out_sweep = f->sweep;
    f->reached++;
    *taken = (step){node, out, f->graph.first[out]};
    return true;
}

static void augment(flow *f, const step *last)
{
    for (; last > f->path; last--)
        f->states[last->in].feeder = last[-1].out == last->in ? WF_NONE : last[-1].out;
    f->states[last->in].feeder = FROM_SOURCE;
    f->total++;
}

/* The next way in that this sweep has not tried, or WF_NONE. Sources have searches of their own. */
static inline uint32_t next_way_in(const flow *f, step *at, uint32_t end_size)
{
    const uint32_t *heads = f->graph.heads, last = f->graph.first[at->out + 1];
    for (uint32_t arc = at->arc; arc < last && heads[arc] >= end_size; arc++)
        if (f->states[heads[arc]].in_sweep != f->sweep) {
            at->arc = arc + 1;
            return heads[arc];
        }
    at->arc = last;
    return f->states[at->out].in_sweep != f->sweep ? at->out : WF_NONE;
}

/* Depth first, and always towards the far end, so that a search which succeeds leaves most nodes to the others. */
static void send_unit(flow *f, uint32_t source, uint32_t end_size)
{
    const uint32_t first_sink = f->graph.node_count - end_size;
    for (size_t depth = enter(f, source, f->path); depth > 0;) {
        step *at = &f->path[depth - 1];
        if (at->out >= first_sink) {
            augment(f, at);
            return;
        }
        const uint32_t next = next_way_in(f, at, end_size);
        if (next == WF_NONE)
            depth--;
        else
            depth += enter(f, next, at + 1);
    }
}

/* Searches from every source, but tries no way in twice. Returns whether it added any flow. */
static bool sweep(flow *f, uint32_t end_size)
{
    const uint32_t before = f->total;
    f->sweep++;
    f->reached = 0;
    for (uint32_t source = end_size; source-- > 0;)
        if (f->states[source].in_sweep != f->sweep)
            send_unit(f, source, end_size);
    return f->total > before;
}

/* Sorts by the upper halves, a byte at a time. `spare` is room for as many words. */
static void sort_words(uint64_t *words, uint64_t *spare, size_t count)
{
    for (int shift = 32; shift < 64; shift += 8) {
        uint32_t first[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            first[(uint8_t)(words[i] >> shift) + 1]++;
        for (int byte = 0; byte < UINT8_MAX; byte++)
            first[byte + 1] += first[byte];
        for (size_t i = 0; i < count; i++)
            spare[first[(uint8_t)(words[i] >> shift)]++] = words[i];
        uint64_t *sorted = spare;
        spare = words;
        words = sorted;
    }
}

static void line_up(flow *f, const float *layout, float along_x, float along_y)
{
    const wf_adjacency *given = f->given;
    const uint32_t count = given->node_count;
    for (size_t node = 0; node < count; node++) {
        const float position = along_x * layout[2 * node] + along_y * layout[2 * node + 1];
        uint32_t bits;
        memcpy(&bits, &position, sizeof bits);
        bits = bits >> 31 ? ~bits : bits | 0x80000000U; /* now ordered as the number is */
        f->sorting[node] = (uint64_t)bits << 32 | node;
    }
    sort_words(f->sorting, f->sorting + count, count);
    uint32_t *filled = f->spare;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t node = f->line[i] = (uint32_t)f->sorting[i];
        filled[node] = f->graph.first[i];
        f->graph.first[i + 1] = f->graph.first[i] + given->first[node + 1] - given->first[node];
        f->states[i].feeder = WF_NONE;
    }
    for (uint32_t i = count; i-- > 0;)
        for (uint32_t arc = given->first[f->line[i]], last = given->first[f->line[i] + 1]; arc < last; arc++)
            f->graph.heads[filled[given->heads[arc]]++] = i;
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
    const uint32_t count = f->graph.node_count;
    for (size_t i = 0; i < WF_COUNT_OF(shares); i++) {
        while (sweep(f, (uint32_t)(shares[i] * count) + 1))
            if (badness(f->total, count / 2) >= *best)
                return;
        const uint32_t near = f->reached, far = count - near - f->total;
        const double score = badness(f->total, near < far ? near : far);
        if (score >= *best)
            continue;
        *best = score;
        for (uint32_t node = 0; node < count; node++)
            in_cut[f->line[node]] = f->states[node].in_sweep == f->sweep && f->states[node].out_sweep != f->sweep;
    }
}

/* Counts every node's steps from `start`, and returns a farthest one. */
static uint32_t count_steps(const flow *f, uint32_t start, uint32_t *steps)
{
    const wf_adjacency *graph = f->given;
    uint32_t *queue = f->spare;
    memset(steps, 0xFF, graph->node_count * sizeof *steps);
    uint32_t queued = 1;
    queue[0] = start;
    steps[start] = 0;
    for (uint32_t done = 0; done < queued; done++)
        for (uint32_t node = queue[done], arc = graph->first[node]; arc < graph->first[node + 1]; arc++)
            if (steps[graph->heads[arc]] == WF_NONE) {
                steps[graph->heads[arc]] = steps[node] + 1;
                queue[queued++] = graph->heads[arc];
            }
    return queue[queued - 1];
}

/* A layout from the graph's own shape: each axis runs between two nodes that are far apart. */
static void invent_layout(const flow *f, uint32_t *from_other, float *layout)
{
    uint32_t *from_one = f->line, pole = count_steps(f, 0, from_one);
    for (size_t axis = 0; axis < 2; axis++) {
        count_steps(f, count_steps(f, pole, from_one), from_other);
        uint32_t aside = 0;
        for (uint32_t node = 0; node < f->graph.node_count; node++) {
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
    uint32_t *ids = wf_allocate(uint32_t, 4 * count + 1 + graph->first[count]);
    float *invented = wf_allocate(float, 2 * count);
    flow f = {.given = graph,
              .states = wf_allocate(state, count),
              .path = wf_allocate(step, count + 1),
              .sorting = wf_allocate(uint64_t, 2 * count)};
    const bool fits = ids && invented && f.states && f.path && f.sorting;
    if (fits) {
        f.line = ids + count;
        f.spare = ids + 2 * count;
        f.graph = (wf_adjacency){graph->node_count, ids + 3 * count, ids + 4 * count + 1};
        invent_layout(&f, ids, invented);
        double best = INFINITY;
        for (size_t i = 0; i < (layout ? 1 : WF_COUNT_OF(directions)); i++) {
            line_up(&f, invented, directions[i][0], directions[i][1]);
            cut_along_line(&f, &best, in_cut);
        }
        for (size_t i = 0; layout && i < WF_COUNT_OF(directions); i++) {
            line_up(&f, layout, directions[i][0], directions[i][1]);
            cut_along_line(&f, &best, in_cut);
        }
    }
    free(ids);
    free(invented);
    free(f.states);
    free(f.path);
    free(f.sorting);
    return fits ? WF_OK : WF_NO_MEMORY;
}
