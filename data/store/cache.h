/* The table of indexes. Its calls may come from many threads at once; nothing else may use the database then. */
#ifndef WF_STORE_CACHE_H
#define WF_STORE_CACHE_H

#include <pthread.h>

#include "core/array.h"
#include "data/store/database.h"

enum { WF_CACHE_PART_SIZE = 16 << 20 }; /* SQLite refuses a blob of a gigabyte, and copies each one whole */

typedef struct wf_cache {
    wf_database *database; /* NULL for a cache that holds nothing */
    pthread_mutex_t lock;
} wf_cache;

/* A database that is NULL, or has no sound table of indexes, gives an empty cache. */
wf_cache wf_cache_of(wf_database *database);

/* Creates the table unless it is there. */
wf_status wf_cache_create(wf_database *database, wf_error *error);

/* Appends the entry. False, with `bytes` as it was, if it is missing or damaged. */
bool wf_cache_fetch(wf_cache *cache, uint64_t key, wf_bytes *bytes);

/* Adds or replaces an entry, inside the caller's transaction. `error` is written under the lock. */
wf_status wf_cache_put(wf_cache *cache, uint64_t key, const uint8_t *bytes, size_t size, wf_error *error);

/* Removes every entry but these. */
wf_status wf_cache_prune(wf_database *database, const uint64_t *keys, size_t count, wf_error *error);

#endif
