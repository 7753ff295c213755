/* Bit scans: the processor's where the compiler offers them. WF_PORTABLE_BITS forces plain C. */
#ifndef WF_CORE_BITS_H
#define WF_CORE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline int wf_plain_count_bits(uint64_t word)
{
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    return (int)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

static inline int wf_plain_lowest_bit(uint64_t word)
{
    return wf_plain_count_bits(~word & (word - 1));
}

static inline int wf_plain_highest_bit(uint64_t word)
{
    for (int shift = 1; shift < 64; shift *= 2)
        word |= word >> shift;
    return wf_plain_count_bits(word) - 1;
}

/* The two scans need a word that is not 0. */
#if defined(__GNUC__) && !defined(WF_PORTABLE_BITS)
#define wf_count_bits(word) __builtin_popcountll(word)
#define wf_lowest_bit(word) __builtin_ctzll(word)
#define wf_highest_bit(word) (63 - __builtin_clzll(word))
#define wf_prefetch(address) __builtin_prefetch(address)
#define WF_HOT_INLINE static inline __attribute__((always_inline))
#else
#define wf_count_bits wf_plain_count_bits
#define wf_lowest_bit wf_plain_lowest_bit
#define wf_highest_bit wf_plain_highest_bit
#define wf_prefetch(address) ((void)(address))
#define WF_HOT_INLINE static inline
#endif

static inline uint64_t wf_bit(size_t at)
{
    return UINT64_C(1) << (at & 63);
}

static inline bool wf_bitset_has(const uint64_t *set, size_t at)
{
    return set[at >> 6] >> (at & 63) & 1;
}

static inline void wf_bitset_add(uint64_t *set, size_t at)
{
    set[at >> 6] |= wf_bit(at);
}

#endif
