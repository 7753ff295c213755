/* A 64-bit hash that is the same on every machine. For tables and cache keys, not for secrets. */
#ifndef WF_CORE_HASH_H
#define WF_CORE_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t wf_hash_add(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) + 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9U;
    hash = (hash ^ hash >> 27) * 0x94D049BB133111EBU;
    return hash ^ hash >> 31;
}

static inline uint64_t wf_hash_number(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return wf_hash_add(hash, bits);
}

static inline uint64_t wf_hash_text(uint64_t hash, const char *text)
{
    uint64_t word = 0;
    for (unsigned count = 1; *text; text++, count++) {
        word = word << 8 | (unsigned char)*text;
        if (count % 8 == 0) {
            hash = wf_hash_add(hash, word);
            word = 0;
        }
    }
    return wf_hash_add(hash, word);
}

#endif
