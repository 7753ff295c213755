#include "core/array.h"

#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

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

/* Zeroed. NULL also where the table would waste most of a huge page, or the system has none. */
static void *take_huge_pages(size_t count, size_t item_size)
{
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20, waste = page / 2; /* at most, in the last page */
    if (count < SIZE_MAX / 2 / item_size && count * item_size >= page - waste) {
        const size_t size = (count + 1) * item_size;
        void *table = aligned_alloc(page, (size + page - 1) / page * page);
        if (table)
            (void)madvise(table, (size + waste) / page * page, MADV_HUGEPAGE);
        return table ? memset(table, 0, size) : NULL;
    }
#else
    (void)count;
    (void)item_size;
#endif
    return NULL;
}

void *wf_allocate_table(size_t count, size_t item_size)
{
    void *table = take_huge_pages(count, item_size);
    return table ? table : calloc(count + 1, item_size);
}

void *wf_array_settle(void *items, size_t count, size_t *capacity, size_t item_size)
{
    void *table = take_huge_pages(count, item_size);
    if (!table)
        return items;
    memcpy(table, items, count * item_size);
    free(items);
    *capacity = count;
    return table;
}
