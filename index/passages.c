#include "index/passages.h"

/* Gate g's ways are ways[first[g]] up to ways[first[g + 1]]: a cost and a gate, and beside it the passage. */
typedef struct ways_out {
    uint32_t *first, *passages;
    wf_packed *ways;
} ways_out;

static void list_ways(const wf_gates *gates, const ways_out *out)
{
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < gates->passages.count; i++)
            for (uint32_t back = 0; back <= !gates->index->directed; back++) {
                const wf_passage *passage = &gates->passages.items[i];
                uint32_t *first = &out->first[back ? passage->to : passage->from];
                *first = pass ? *first - 1 : *first + 1;
                if (pass) {
                    out->ways[*first] = wf_pack(passage->cost, back ? passage->from : passage->to);
                    out->passages[*first] = i;
                }
            }
        for (size_t gate = 0; pass == 0 && gate < gates->nodes.count; gate++)
            out->first[gate + 1] += out->first[gate];
    }
}

static void check_gate(const ways_out *out, uint32_t gate, wf_cost *by_two, bool *needless)
{
    const wf_packed *ways = out->ways;
    const uint32_t begin = out->first[gate], end = out->first[gate + 1];
    for (uint32_t i = begin; i < end; i++)
        by_two[wf_packed_node(ways[i])] = WF_NO_COST;
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t middle = wf_packed_node(ways[i]), last = out->first[middle + 1];
        /* Whatever a needless first step could show, the steps that replace it mostly show too. */
        for (uint32_t onward = out->first[middle]; onward < last && !needless[out->passages[i]]; onward++) {
            wf_cost *least = &by_two[wf_packed_node(ways[onward])];
            const wf_cost cost = wf_packed_cost(ways[i]) + wf_packed_cost(ways[onward]);
            *least = cost < *least ? cost : *least;
        }
    }
    for (uint32_t i = begin; i < end; i++)
        needless[out->passages[i]] |= by_two[wf_packed_node(ways[i])] <= wf_packed_cost(ways[i]);
}

wf_status wf_find_needless_passages(const wf_gates *gates, bool *needless)
{
    const size_t count = 2 * gates->passages.count;
    const ways_out out = {wf_allocate(uint32_t, gates->nodes.count + 1), wf_allocate(uint32_t, count),
                          wf_allocate(wf_packed, count)};
    wf_cost *by_two = wf_allocate(wf_cost, gates->nodes.count);
    const bool fits = out.first && out.passages && out.ways && by_two;
    if (fits)
        list_ways(gates, &out);
    for (uint32_t gate = 0; fits && gate < gates->nodes.count; gate++)
        check_gate(&out, gate, by_two, needless);
    free(out.first);
    free(out.passages);
    free(out.ways);
    free(by_two);
    return fits ? WF_OK : WF_NO_MEMORY;
}
