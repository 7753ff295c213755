#include "data/store/cache.h"

#include <xxhash.h>

#include "core/error.h"

wf_cache wf_cache_of(wf_database *database)
{
    bool sound = database && wf_database_check_table(database, "index_cache", NULL) == WF_OK;
    return (wf_cache){sound ? database : NULL, PTHREAD_MUTEX_INITIALIZER};
}

wf_status wf_cache_create(wf_database *database, wf_error *error)
{
    return wf_database_run(database,
                           "CREATE TABLE IF NOT EXISTS index_cache (\n"
                           "    key INTEGER NOT NULL,\n"
                           "    part INTEGER NOT NULL,\n"
                           "    checksum INTEGER NOT NULL,\n"
                           "    bytes BLOB NOT NULL,\n"
                           "    PRIMARY KEY (key, part)\n"
                           ") STRICT",
                           error);
}

/* Seeded, so that an entry filed under another key is refused too. */
static int64_t checksum_of(uint64_t key, const uint8_t *bytes, size_t size)
{
    return (int64_t)XXH3_64bits_withSeed(bytes, size, key);
}

/* Straight into the caller's memory, with no copy of the whole part in SQLite's. */
static bool read_part(const wf_database *database, int64_t row, size_t most_bytes, wf_bytes *bytes)
{
    sqlite3_blob *blob = NULL;
    if (sqlite3_blob_open(database->sql, "main", "index_cache", "bytes", row, 0, &blob) != SQLITE_OK)
        return false;
    int size = sqlite3_blob_bytes(blob);
    size_t wanted = bytes->count + (size_t)size;
    bool read = wanted <= most_bytes && wf_array_reserve(bytes, wanted + (wanted == 0)) &&
                sqlite3_blob_read(blob, bytes->items + bytes->count, size, 0) == SQLITE_OK;
    sqlite3_blob_close(blob);
    if (read)
        bytes->count = wanted;
    return read;
}

static bool read_parts(wf_database *database, uint64_t key, wf_bytes *bytes, int64_t *checksum)
{
    static const char sql[] = "SELECT rowid, checksum FROM index_cache WHERE key = ? ORDER BY part";
    sqlite3_stmt *select = NULL;
    if (wf_database_prepare(database, sql, &select, NULL) != WF_OK)
        return false;
    sqlite3_bind_int64(select, 1, (int64_t)key);
    size_t most_bytes = bytes->count + database->size;
    bool read = false;
    while (sqlite3_step(select) == SQLITE_ROW) {
        *checksum = sqlite3_column_int64(select, 1);
        read = read_part(database, sqlite3_column_int64(select, 0), most_bytes, bytes);
        if (!read)
            break;
    }
    sqlite3_finalize(select);
    return read;
}

bool wf_cache_fetch(wf_cache *cache, uint64_t key, wf_bytes *bytes)
{
    size_t start = bytes->count;
    int64_t checksum = 0;
    pthread_mutex_lock(&cache->lock);
    bool read = cache->database && read_parts(cache->database, key, bytes, &checksum);
    pthread_mutex_unlock(&cache->lock);
    if (read && checksum == checksum_of(key, bytes->items + start, bytes->count - start))
        return true;
    bytes->count = start;
    return false;
}

static wf_status remove_entry(wf_database *database, int64_t key, wf_error *error)
{
    char sql[80];
    sqlite3_snprintf(sizeof sql, sql, "DELETE FROM index_cache WHERE key = %lld", (long long)key);
    return wf_database_run(database, sql, error);
}

static wf_status write_parts(wf_database *database, int64_t key, int64_t checksum, const uint8_t *bytes, size_t size,
                             wf_error *error)
{
    static const char sql[] = "INSERT INTO index_cache (key, part, checksum, bytes) VALUES (?, ?, ?, ?)";
    sqlite3_stmt *insert = NULL;
    WF_TRY(remove_entry(database, key, error));
    WF_TRY(wf_database_prepare(database, sql, &insert, error));
    sqlite3_bind_int64(insert, 1, key);
    sqlite3_bind_int64(insert, 3, checksum);
    bool written = true;
    for (size_t at = 0; written && (at == 0 || at < size); at += WF_CACHE_PART_SIZE) {
        size_t length = size - at < WF_CACHE_PART_SIZE ? size - at : WF_CACHE_PART_SIZE;
        sqlite3_bind_int64(insert, 2, (int64_t)(at / WF_CACHE_PART_SIZE));
        written = sqlite3_bind_blob64(insert, 4, size ? (const void *)(bytes + at) : "", length, SQLITE_STATIC) ==
                      SQLITE_OK &&
                  sqlite3_step(insert) == SQLITE_DONE && sqlite3_reset(insert) == SQLITE_OK;
    }
    wf_status status = written ? WF_OK : wf_database_fail(database, error);
    sqlite3_finalize(insert);
    return status;
}

wf_status wf_cache_put(wf_cache *cache, uint64_t key, const uint8_t *bytes, size_t size, wf_error *error)
{
    if (!cache->database)
        return wf_fail(error, WF_BAD_WORLD, "the table index_cache is damaged");
    int64_t checksum = checksum_of(key, bytes, size);
    pthread_mutex_lock(&cache->lock);
    wf_status status = write_parts(cache->database, (int64_t)key, checksum, bytes, size, error);
    pthread_mutex_unlock(&cache->lock);
    return status;
}

wf_status wf_cache_prune(wf_database *database, const uint64_t *keys, size_t count, wf_error *error)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendall(text, "DELETE FROM index_cache WHERE key NOT IN (");
    for (size_t i = 0; i < count; i++)
        sqlite3_str_appendf(text, "%s%lld", i ? "," : "", (long long)keys[i]);
    sqlite3_str_appendall(text, ")");
    return wf_database_run_built(database, text, error);
}
