#include "data/store/packing.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>
#include <zstd.h>

#include "core/error.h"
#include "core/hash.h"

enum { PACKING_LEVEL = 6 };

wf_digest wf_digest_of(const void *bytes, size_t size, uint64_t seed)
{
    XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, seed);
    wf_digest digest;
    (void)snprintf(digest.text, sizeof digest.text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digest;
}

wf_digest wf_row_digest(const wf_schema *schema, const void *row, size_t offset, size_t size, wf_digest digest)
{
    for (const wf_field *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        if (field->offset < offset || field->offset >= offset + size || wf_field_is_default(field, row))
            continue;
        uint64_t seed = wf_hash_text(0, field->name);
        seed = wf_field_is_text(field) ? wf_hash_text(seed, WF_FIELD_OF(row, field, const char *))
                                       : wf_hash_number(seed, wf_field_number(field, row));
        digest = wf_digest_of(digest.text, sizeof digest.text, seed);
    }
    return digest;
}

bool wf_map_pack(const wf_map *map, wf_bytes *packed)
{
    size_t room = ZSTD_compressBound(map->bytes.count);
    if (!wf_array_reserve(packed, room))
        return false;
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    if (!packer)
        return false;
    ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, PACKING_LEVEL);
    ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(packer, packed->items, room, map->bytes.items, map->bytes.count);
    ZSTD_freeCCtx(packer);
    packed->count = ZSTD_isError(size) ? 0 : size;
    return packed->count > 0;
}

wf_status wf_map_unpack(wf_map *map, const wf_bytes *packed, wf_error *error)
{
    unsigned long long size = ZSTD_getFrameContentSize(packed->items, packed->count);
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN)
        return wf_fail(error, WF_BAD_WORLD, "its data is not a zstd frame that states its size");
    if (size > wf_map_most_bytes(map->kind))
        return wf_fail(error, WF_BAD_WORLD, "its data claims %llu bytes, which is past the limit", size);
    if (!wf_array_reserve(&map->bytes, size + 1))
        return wf_fail_memory(error);
    size_t got = ZSTD_decompress(map->bytes.items, (size_t)size, packed->items, packed->count);
    if (ZSTD_isError(got))
        return wf_fail(error, WF_BAD_WORLD, "its data is damaged (%s)", ZSTD_getErrorName(got));
    map->bytes.count = got;
    return WF_OK;
}
