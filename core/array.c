#include "core/array.h"

#include <string.h>

void *wf_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted > SIZE_MAX / 2 / item_size)
        return items;
    size_t larger = *capacity + *capacity / 2 + 8;
    if (larger < wanted)
        larger = wanted;
    void *moved = realloc(items, larger * item_size);
    if (!moved)
        return items;
    *capacity = larger;
    return moved;
}

bool wf_bytes_append(wf_bytes *bytes, const void *more, size_t size)
{
    if (size == 0)
        return true;
    if (!wf_array_reserve(bytes, bytes->count + size))
        return false;
    memcpy(bytes->items + bytes->count, more, size);
    bytes->count += size;
    return true;
}
