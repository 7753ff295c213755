/* Digests of maps and rows, and maps compressed for the world file. */
#ifndef WF_STORE_PACKING_H
#define WF_STORE_PACKING_H

#include "tables/schema.h"

wf_digest wf_digest_of(const void *bytes, size_t size, uint64_t seed);

static inline wf_digest wf_map_digest(const wf_map *map)
{
    return wf_digest_of(map->bytes.items, map->bytes.count, map->kind);
}

/* Carries a digest on over the text, numbers and flags that lie in `size` bytes of the row from `offset`. */
wf_digest wf_row_digest(const wf_schema *schema, const void *row, size_t offset, size_t size, wf_digest digest);

/* Replaces `packed` with the map's bytes as one zstd frame. False when memory runs out. */
bool wf_map_pack(const wf_map *map, wf_bytes *packed);

/* Fills the bytes of a map whose kind is set. */
wf_status wf_map_unpack(wf_map *map, const wf_bytes *packed, wf_error *error);

#endif
