#include "index/rows.h"

void wf_plain_lower(uint32_t *best, const uint32_t *row, uint32_t count, uint32_t cost)
{
    for (uint32_t i = 0; i < count; i++)
        best[i] = row[i] + cost < best[i] ? row[i] + cost : best[i];
}

/* Signed, and a fixed number at a time, so that any compiler can do several at once. */
void wf_lower_and_note(uint32_t *restrict best, const uint32_t *restrict row, uint32_t count, uint32_t cost,
                       uint32_t *restrict notes, uint32_t note)
{
    for (size_t first = 0; first < count; first += WF_ROW_LANES)
        for (int32_t lane = 0, left = (int32_t)(count - first); lane < WF_ROW_LANES; lane++) {
            const size_t i = first + (size_t)lane;
            const uint32_t sum = row[i] + cost, lowers = -(uint32_t)((lane < left) & ((int32_t)sum < (int32_t)best[i]));
            best[i] ^= (best[i] ^ sum) & lowers;
            notes[i] ^= (notes[i] ^ note) & lowers;
        }
}

/* On Windows, gcc keeps 32-byte vectors on a stack that it aligns only to 16. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)

#include <immintrin.h>

__attribute__((target("avx2"))) static void wide_lower(uint32_t *best, const uint32_t *row, uint32_t count,
                                                       uint32_t cost)
{
    const __m256i added = _mm256_set1_epi32((int)cost), last = _mm256_set1_epi32((int)count - 1);
    __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    for (uint32_t i = 0; i < count; i += WF_ROW_LANES) {
        const __m256i sums = _mm256_add_epi32(_mm256_loadu_si256((const __m256i *)(row + i)), added);
        const __m256i offers = _mm256_or_si256(sums, _mm256_cmpgt_epi32(places, last));
        __m256i *kept = (__m256i *)(best + i);
        _mm256_storeu_si256(kept, _mm256_min_epu32(_mm256_loadu_si256(kept), offers));
        places = _mm256_add_epi32(places, _mm256_set1_epi32(WF_ROW_LANES));
    }
}

wf_lower_fn *wf_quickest_lower(void)
{
    return __builtin_cpu_supports("avx2") ? wide_lower : wf_plain_lower;
}

#else

wf_lower_fn *wf_quickest_lower(void)
{
    return wf_plain_lower;
}

#endif
