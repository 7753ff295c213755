/* Growable arrays. A zeroed one is empty and ready. */
#ifndef WF_CORE_ARRAY_H
#define WF_CORE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define WF_NONE UINT32_MAX /* no id */

#define WF_COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))

#define WF_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

typedef WF_ARRAY(uint8_t) wf_bytes;
typedef WF_ARRAY(uint32_t) wf_ids;

/* Returns the items, moved if need be. On failure they and `capacity` are as they were. */
void *wf_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* These evaluate their arguments more than once, and give false when memory runs out. */
#define wf_array_reserve(array, wanted)                                                                                \
    ((size_t)(wanted) <= (array)->capacity ||                                                                          \
     ((array)->items = wf_array_grow((array)->items, &(array)->capacity, (wanted), sizeof *(array)->items),            \
      (array)->items && (size_t)(wanted) <= (array)->capacity))
#define wf_array_push(array, ...)                                                                                      \
    (wf_array_reserve((array), (array)->count + 1) &&                                                                  \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

#define wf_array_free(array) (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

bool wf_bytes_append(wf_bytes *bytes, const void *more, size_t size);

/* Zeroed, and NULL only on failure, even for a count of 0. */
#define wf_allocate(type, count) ((type *)calloc((size_t)(count) + 1, sizeof(type)))

/* The same, for a large table that is read at random: it asks for huge pages, where the system has them. */
void *wf_allocate_table(size_t count, size_t item_size);

/* Moves a finished array's items into such a table, if they are many and there is memory. */
void *wf_array_settle(void *items, size_t count, size_t *capacity, size_t item_size);
#define wf_array_make_table(array)                                                                                     \
    ((array)->items = wf_array_settle((array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items))

#endif
