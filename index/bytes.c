/* An index as bytes: little-endian 32-bit words. Three counts, the ranks, the parents and the lists' ends, then
 * four words an arc. */
#include "core/bits.h"
#include "index/index.h"

enum { WORD = 4, HEADER_WORDS = 3, ARC_WORDS = 4 };

static size_t size_in_bytes(size_t node_count, size_t arc_count, uint32_t directed)
{
    return WORD * (HEADER_WORDS + 2 * node_count + (node_count << directed) + ARC_WORDS * arc_count);
}

static inline void put(uint8_t **at, uint32_t word)
{
    uint8_t *bytes = *at;
    for (int i = 0; i < WORD; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
    *at += WORD;
}

static inline uint32_t get(const uint8_t **at)
{
    const uint8_t *bytes = *at;
    *at += WORD;
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

bool wf_index_write(const wf_index *index, wf_bytes *bytes)
{
    const size_t size = size_in_bytes(index->node_count, index->arc_count, index->directed);
    if (!wf_array_reserve(bytes, bytes->count + size))
        return false;
    uint8_t *at = bytes->items + bytes->count;
    bytes->count += size;
    put(&at, index->node_count);
    put(&at, index->arc_count);
    put(&at, index->directed);
    for (uint32_t node = 0; node < index->node_count; node++) {
        put(&at, index->rank[node]);
        put(&at, index->parent[node]);
    }
    for (size_t list = 0; list < (size_t)index->node_count << index->directed; list++)
        put(&at, index->first[list + 1]);
    for (uint32_t arc = 0; arc < index->arc_count; arc++) {
        put(&at, (uint32_t)index->arcs[arc]);
        put(&at, (uint32_t)(index->arcs[arc] >> 32));
        put(&at, index->halves[arc].near);
        put(&at, index->halves[arc].far);
    }
    return true;
}

/* `taken` is a zeroed set of the nodes. */
static bool read_nodes(const uint8_t **at, wf_index *index, uint64_t *taken)
{
    const uint32_t count = index->node_count;
    for (uint32_t node = 0; node < count; node++) {
        const uint32_t rank = index->rank[node] = get(at), parent = index->parent[node] = get(at);
        if (rank >= count || wf_bitset_has(taken, rank) || (parent != WF_NONE && (parent <= node || parent >= count)))
            return false;
        wf_bitset_add(taken, rank);
    }
    const size_t lists = (size_t)count << index->directed;
    for (size_t list = 0; list < lists; list++) {
        index->first[list + 1] = get(at);
        if (index->first[list + 1] < index->first[list])
            return false;
    }
    return index->first[lists] == index->arc_count;
}

static bool read_arcs(const uint8_t *at, wf_index *index)
{
    const uint32_t count = index->node_count;
    bool sound = true;
    for (size_t list = 0; list < (size_t)count << index->directed; list++)
        for (uint32_t arc = index->first[list], last = index->first[list + 1]; arc < last; arc++) {
            const uint64_t low = get(&at), high = get(&at);
            const wf_packed packed = index->arcs[arc] = high << 32 | low;
            const uint32_t near = get(&at), far = get(&at), head = wf_packed_node(packed);
            index->halves[arc] = (wf_halves){near, far};
            const uint32_t limit = near & WF_PLAIN_ARC ? count : arc;
            sound &= (head > list >> index->directed) & (head < count) & (wf_packed_cost(packed) - 1 < WF_FAR) &
                     ((near & ~WF_PLAIN_ARC) < limit) & (far < limit);
        }
    return sound;
}

wf_status wf_index_read(const uint8_t *bytes, size_t size, uint32_t node_count, wf_index **index)
{
    if (size < (size_t)WORD * HEADER_WORDS || get(&bytes) != node_count || node_count > WF_INDEX_MAX_NODES)
        return WF_BAD_WORLD;
    const uint32_t arc_count = get(&bytes), directed = get(&bytes);
    if (directed > 1 || arc_count >= WF_PLAIN_ARC || size != size_in_bytes(node_count, arc_count, directed))
        return WF_BAD_WORLD;
    wf_index *read = wf_index_allocate(node_count, arc_count, directed);
    uint64_t *taken = wf_allocate(uint64_t, node_count / 64 + 1);
    wf_status status = WF_NO_MEMORY;
    if (read && taken)
        status = read_nodes(&bytes, read, taken) && read_arcs(bytes, read) ? WF_OK : WF_BAD_WORLD;
    free(taken);
    if (status == WF_OK)
        *index = read;
    else
        wf_index_destroy(read);
    return status;
}
