/* Nested dissection: a cut takes the highest ranks, and the parts that it leaves are ranked in the same way. */
#include "index/order.h"

#include <string.h>

#include "core/bits.h"
#include "core/jobs.h"

enum { SMALL_PART = 64, SMALL_WORDS = 6, BUSY_DEGREE = 12 };

/* The nodes that will share these ranks. */
typedef struct part {
    uint32_t begin, end;
} part;
typedef WF_ARRAY(part) parts;

/* Parts touch only cuts, whose ranks are final, so that each can be worked on by a thread of its own. */
typedef struct dissection {
    wf_adjacency whole;
    const float *layout;
    uint32_t *rank, *order;
    uint32_t widest_cut, first_busy;
    parts round, found[WF_MAX_THREADS];
} dissection;

/* One part as a graph of its own, in which node i is the one ranked begin + i. */
typedef struct piece {
    part ranks;
    wf_adjacency graph;
    float *layout;
    bool *in_cut;
    uint32_t *sequence;
} piece;

wf_status wf_list_neighbours(const wf_graph *graph, wf_adjacency *out)
{
    *out = (wf_adjacency){graph->node_count, wf_allocate(uint32_t, graph->node_count + 1),
                          wf_allocate(uint32_t, 2 * graph->arcs.count)};
    if (!out->first || !out->heads)
        return WF_NO_MEMORY;
    for (size_t i = 0; i < graph->arcs.count; i++) {
        out->first[graph->arcs.items[i].tail]++;
        out->first[graph->arcs.items[i].head]++;
    }
    for (uint32_t node = 0; node < graph->node_count; node++)
        out->first[node + 1] += out->first[node];
    for (size_t i = graph->arcs.count; i-- > 0;) {
        const wf_arc arc = graph->arcs.items[i];
        out->heads[--out->first[arc.tail]] = arc.head;
        out->heads[--out->first[arc.head]] = arc.tail;
    }
    return WF_OK;
}

/* Gives the part's ranks to its nodes in this sequence, which is overwritten. */
static void rearrange(dissection *work, part ranks, uint32_t *sequence)
{
    for (uint32_t i = 0; i < ranks.end - ranks.begin; i++)
        sequence[i] = work->order[ranks.begin + sequence[i]];
    for (uint32_t i = 0; i < ranks.end - ranks.begin; i++) {
        work->order[ranks.begin + i] = sequence[i];
        work->rank[sequence[i]] = ranks.begin + i;
    }
}

/* Always takes the node with the fewest neighbours left. Those outside the part count too, hashed into the spare bits:
 * a collision costs a little quality, never a right answer. */
static void rank_small_part(dissection *work, part ranks)
{
    const uint32_t count = ranks.end - ranks.begin;
    uint64_t near[SMALL_PART][SMALL_WORDS] = {{0}}, left = 0;
    uint32_t sequence[SMALL_PART];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t node = work->order[ranks.begin + i];
        for (uint32_t arc = work->whole.first[node]; arc < work->whole.first[node + 1]; arc++) {
            const uint32_t other = work->rank[work->whole.heads[arc]] - ranks.begin;
            wf_bitset_add(near[i], other < count ? other : SMALL_PART + other % (64 * SMALL_WORDS - SMALL_PART));
        }
        wf_bitset_add(near[i], i);
        left |= wf_bit(i);
    }
    for (uint32_t taken = 0; taken < count; taken++) {
        int best = 0, fewest = INT32_MAX;
        for (uint64_t rest = left; rest; rest &= rest - 1) {
            int i = wf_lowest_bit(rest), degree = wf_count_bits(near[i][0] & left);
            for (int word = 1; word < SMALL_WORDS; word++)
                degree += wf_count_bits(near[i][word]);
            best = degree < fewest ? i : best;
            fewest = degree < fewest ? degree : fewest;
        }
        sequence[taken] = (uint32_t)best;
        left &= ~wf_bit((size_t)best);
        for (uint64_t rest = near[best][0] & left; rest; rest &= rest - 1)
            for (int word = 0; word < SMALL_WORDS; word++)
                near[wf_lowest_bit(rest)][word] |= near[best][word];
    }
    rearrange(work, ranks, sequence);
}

static void free_piece(piece *own)
{
    free(own->graph.first);
    free(own->graph.heads);
    free(own->layout);
    free(own->in_cut);
    free(own->sequence);
}

static wf_status take_piece(const dissection *work, part ranks, piece *own)
{
    const wf_adjacency *whole = &work->whole;
    const uint32_t count = ranks.end - ranks.begin, *nodes = work->order + ranks.begin;
    size_t most_arcs = 0;
    for (uint32_t i = 0; i < count; i++)
        most_arcs += whole->first[nodes[i] + 1] - whole->first[nodes[i]];
    *own = (piece){ranks,
                   {count, wf_allocate(uint32_t, count + 1), wf_allocate(uint32_t, most_arcs)},
                   wf_allocate(float, 2 * (size_t)count),
                   wf_allocate(bool, count),
                   wf_allocate(uint32_t, count)};
    if (!own->graph.first || !own->graph.heads || !own->layout || !own->in_cut || !own->sequence)
        return WF_NO_MEMORY;
    uint32_t arcs = 0;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t arc = whole->first[nodes[i]]; arc < whole->first[nodes[i] + 1]; arc++) {
            own->graph.heads[arcs] = work->rank[whole->heads[arc]] - ranks.begin;
            arcs += own->graph.heads[arcs] < count;
        }
        own->graph.first[i + 1] = arcs;
        if (work->layout)
            memcpy(own->layout + 2 * i, work->layout + 2 * (size_t)nodes[i], 2 * sizeof(float));
    }
    return WF_OK;
}

/* Ranks the cut last and, before it, each connected part that it leaves. */
static wf_status split_at_cut(dissection *work, piece *own, parts *found)
{
    const wf_adjacency *graph = &own->graph;
    bool *placed = own->in_cut;
    uint32_t count = 0, top = graph->node_count;
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (placed[node])
            own->sequence[--top] = node;
    if (graph->node_count - top > work->widest_cut)
        return WF_TOO_LARGE;
    for (uint32_t start = 0; start < graph->node_count; start++) {
        if (placed[start])
            continue;
        const uint32_t begin = count;
        own->sequence[count++] = start;
        placed[start] = true;
        for (uint32_t done = begin; done < count; done++)
            for (uint32_t node = own->sequence[done], arc = graph->first[node]; arc < graph->first[node + 1]; arc++)
                if (!placed[graph->heads[arc]]) {
                    placed[graph->heads[arc]] = true;
                    own->sequence[count++] = graph->heads[arc];
                }
        if (count - begin > 1 && !wf_array_push(found, (part){own->ranks.begin + begin, own->ranks.begin + count}))
            return WF_NO_MEMORY;
    }
    rearrange(work, own->ranks, own->sequence);
    return WF_OK;
}

static wf_status split(dissection *work, part ranks, bool connected, parts *found)
{
    piece own;
    wf_status status = take_piece(work, ranks, &own);
    for (uint32_t node = work->first_busy; status == WF_OK && !connected && node < ranks.end; node++)
        own.in_cut[node] = work->whole.first[node + 1] - work->whole.first[node] >= BUSY_DEGREE;
    if (status == WF_OK && connected)
        status = wf_find_cut(&own.graph, work->layout ? own.layout : NULL, own.in_cut);
    if (status == WF_OK)
        status = split_at_cut(work, &own, found);
    free_piece(&own);
    return status;
}

static wf_status rank_part(void *context, size_t job, uint32_t worker)
{
    dissection *work = context;
    const part ranks = work->round.items[job];
    if (ranks.end - ranks.begin > SMALL_PART)
        return split(work, ranks, true, &work->found[worker]);
    rank_small_part(work, ranks);
    return WF_OK;
}

static wf_status dissect(dissection *work, uint32_t threads)
{
    for (uint32_t node = 0; node < work->whole.node_count; node++)
        work->rank[node] = work->order[node] = node;
    wf_status status = split(work, (part){0, work->whole.node_count}, false, &work->round);
    while (status == WF_OK && work->round.count > 0) {
        status =
            wf_jobs_run(&(wf_jobs){.run = rank_part, .context = work, .count = work->round.count, .threads = threads});
        work->round.count = 0;
        for (size_t worker = 0; worker < WF_MAX_THREADS; worker++)
            for (parts *found = &work->found[worker]; found->count > 0; found->count--)
                if (!wf_array_push(&work->round, found->items[found->count - 1]))
                    return WF_NO_MEMORY;
    }
    return status;
}

wf_status wf_order_nodes(const wf_graph *graph, uint32_t widest_cut, uint32_t threads, uint32_t *rank)
{
    dissection work = {
        .layout = graph->layout, .order = wf_allocate(uint32_t, graph->node_count), .widest_cut = widest_cut};
    work.rank = rank;
    work.first_busy = graph->node_count - graph->busy_count;
    wf_status status = work.order ? wf_list_neighbours(graph, &work.whole) : WF_NO_MEMORY;
    if (status == WF_OK)
        status = dissect(&work, threads);
    free(work.order);
    free(work.whole.first);
    free(work.whole.heads);
    wf_array_free(&work.round);
    for (size_t worker = 0; worker < WF_MAX_THREADS; worker++)
        wf_array_free(&work.found[worker]);
    return status;
}
