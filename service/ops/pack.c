#include "service/ops/pack.h"

#include <math.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

uint8_t *wf_put_integer(uint8_t *at, int64_t value)
{
    uint64_t bits = (uint64_t)value;
    if (value >= -32 && value <= INT8_MAX)
        return wf_put_byte(at, (uint8_t)bits);
    if (value > 0) {
        if (value <= UINT16_MAX)
            return value <= UINT8_MAX ? wf_put_tagged(at, 0xCC, bits, 1) : wf_put_tagged(at, 0xCD, bits, 2);
        return value <= UINT32_MAX ? wf_put_tagged(at, 0xCE, bits, 4) : wf_put_tagged(at, 0xCF, bits, 8);
    }
    if (value >= INT16_MIN)
        return value >= INT8_MIN ? wf_put_tagged(at, 0xD0, bits, 1) : wf_put_tagged(at, 0xD1, bits, 2);
    return value >= INT32_MIN ? wf_put_tagged(at, 0xD2, bits, 4) : wf_put_tagged(at, 0xD3, bits, 8);
}

static uint8_t *put_coordinate(uint8_t *at, double value)
{
    if (fabs(value) <= 0x1p53 && (double)(int64_t)value == value)
        return wf_put_integer(at, (int64_t)value);
    return wf_put_float(at, value);
}

/* These are seldom whole, so asking would cost more than it saves. */
static inline uint8_t *put_3d_point(uint8_t *at, const wf_point *point)
{
    const wf_point copy = *point; /* or each byte written would make the compiler load it again */
    return wf_put_float(wf_put_float(wf_put_float(wf_put_list(at, 3), copy.x), copy.y), copy.z);
}

#ifdef __SSE2__

static inline __m128i choose(__m128i mask, __m128i chosen, __m128i otherwise)
{
    return _mm_or_si128(_mm_and_si128(mask, chosen), _mm_andnot_si128(mask, otherwise));
}

/* Most of a reply is flat points of whole numbers below 65,536, whose sizes no branch predictor can guess. This writes
 * two such points without a branch, or returns NULL. It may scribble a few bytes past its end. */
static inline uint8_t *put_two_cells(uint8_t *at, const wf_point *first, const wf_point *second, uint8_t **first_end)
{
    __m128d a = _mm_set_pd(first->y, first->x), b = _mm_set_pd(second->y, second->x);
    __m128i low_half = _mm_set1_epi32(0xFFFF);
    __m128i whole_a = _mm_and_si128(_mm_cvttpd_epi32(a), low_half),
            whole_b = _mm_and_si128(_mm_cvttpd_epi32(b), low_half);
    if (_mm_movemask_pd(
            _mm_and_pd(_mm_cmpeq_pd(_mm_cvtepi32_pd(whole_a), a), _mm_cmpeq_pd(_mm_cvtepi32_pd(whole_b), b))) != 3)
        return NULL;
    __m128i whole = _mm_unpacklo_epi64(whole_a, whole_b), raised = _mm_slli_epi32(whole, 8);
    __m128i tagged = _mm_cmpgt_epi32(whole, _mm_set1_epi32(INT8_MAX));
    __m128i wide = _mm_cmpgt_epi32(whole, _mm_set1_epi32(UINT8_MAX));
    __m128i swapped = _mm_slli_epi32(_mm_or_si128(_mm_slli_epi16(whole, 8), _mm_srli_epi16(whole, 8)), 8);
    __m128i tags = _mm_sub_epi32(_mm_set1_epi32(0xCC), wide); /* a mask is -1 */
    __m128i encoded = choose(tagged, _mm_or_si128(tags, choose(wide, swapped, raised)), whole);
    uint32_t words[4], sizes[4];
    _mm_storeu_si128((__m128i *)words, encoded);
    _mm_storeu_si128((__m128i *)sizes, _mm_sub_epi32(_mm_sub_epi32(_mm_set1_epi32(1), tagged), wide));
    *at++ = 0x92;
    at = (uint8_t *)memcpy(at, &words[0], 4) + sizes[0];
    at = (uint8_t *)memcpy(at, &words[1], 4) + sizes[1];
    *first_end = at;
    *at++ = 0x92;
    at = (uint8_t *)memcpy(at, &words[2], 4) + sizes[2];
    return (uint8_t *)memcpy(at, &words[3], 4) + sizes[3];
}

#else

static inline uint8_t *put_two_cells(uint8_t *at, const wf_point *first, const wf_point *second, uint8_t **first_end)
{
    (void)at, (void)first, (void)second, (void)first_end;
    return NULL;
}

#endif

uint8_t *wf_put_point(uint8_t *at, const wf_point *point, uint32_t axes)
{
    uint8_t *end;
    if (axes == 3)
        return put_3d_point(at, point);
    if (put_two_cells(at, point, point, &end))
        return end;
    return put_coordinate(put_coordinate(wf_put_list(at, 2), point->x), point->y);
}

uint8_t *wf_put_points(uint8_t *at, const wf_point *points, size_t count, uint32_t axes)
{
    size_t done = 0;
    at = wf_put_list(at, count);
    for (; axes == 3 && done < count; done++)
        at = put_3d_point(at, &points[done]);
    for (uint8_t *middle, *end; done + 2 <= count; done += 2, at = end) {
        end = put_two_cells(at, &points[done], &points[done + 1], &middle);
        if (!end)
            break;
    }
    for (; done < count; done++)
        at = wf_put_point(at, &points[done], axes);
    return at;
}

uint8_t *wf_pack_begin(wf_packer *packer, size_t most)
{
    if (packer->status == WF_OK && !wf_array_reserve(&packer->bytes, packer->bytes.count + most))
        packer->status = WF_NO_MEMORY;
    return packer->status == WF_OK ? packer->bytes.items + packer->bytes.count : NULL;
}

void wf_pack_end(wf_packer *packer, const uint8_t *end)
{
    packer->bytes.count = (size_t)(end - packer->bytes.items);
    if (packer->bytes.count > packer->limit)
        packer->status = WF_TOO_LARGE;
}

void wf_pack_rewind(wf_packer *packer, size_t count)
{
    packer->bytes.count = count;
    packer->status = WF_OK;
}

/* Calls a wf_put function with room made for it. */
#define PACK(packer, most, put, ...)                                                                                   \
    do {                                                                                                               \
        uint8_t *room = wf_pack_begin((packer), (most));                                                               \
        if (room)                                                                                                      \
            wf_pack_end((packer), put(room, __VA_ARGS__));                                                             \
    } while (0)

void wf_pack_map(wf_packer *packer, size_t count)
{
    PACK(packer, WF_HEAD_ROOM, wf_put_map, count);
}

void wf_pack_list(wf_packer *packer, size_t count)
{
    PACK(packer, WF_HEAD_ROOM, wf_put_list, count);
}

void wf_pack_text(wf_packer *packer, const char *text)
{
    wf_pack_sized_text(packer, text, strlen(text));
}

void wf_pack_sized_text(wf_packer *packer, const char *text, size_t length)
{
    PACK(packer, WF_HEAD_ROOM + length, wf_put_text, text, length);
}

void wf_pack_nil(wf_packer *packer)
{
    PACK(packer, 1, wf_put_byte, 0xC0);
}

void wf_pack_bool(wf_packer *packer, bool value)
{
    PACK(packer, 1, wf_put_bool, value);
}

void wf_pack_integer(wf_packer *packer, int64_t value)
{
    PACK(packer, WF_NUMBER_ROOM, wf_put_integer, value);
}

void wf_pack_float(wf_packer *packer, double value)
{
    PACK(packer, WF_NUMBER_ROOM, wf_put_float, value);
}

void wf_pack_point(wf_packer *packer, const wf_point *point, uint32_t axes)
{
    PACK(packer, wf_points_room(1), wf_put_point, point, axes);
}

void wf_pack_points(wf_packer *packer, const wf_point *points, size_t count, uint32_t axes)
{
    PACK(packer, wf_points_room(count), wf_put_points, points, count, axes);
}

size_t wf_pack_open_list(wf_packer *packer)
{
    size_t mark = packer->bytes.count;
    wf_pack_list(packer, UINT32_MAX);
    return mark;
}

void wf_pack_close_list(wf_packer *packer, size_t mark, size_t count)
{
    if (packer->status == WF_OK)
        (void)wf_put_tagged(packer->bytes.items + mark, 0xDD, count, 4);
}

wf_open_map wf_pack_open_map(wf_packer *packer)
{
    const wf_open_map map = {packer, packer->bytes.count};
    wf_pack_map(packer, 0);
    return map;
}

wf_packer *wf_pack_key(wf_open_map *map, const char *key)
{
    if (map->packer->status == WF_OK)
        map->packer->bytes.items[map->mark]++;
    wf_pack_text(map->packer, key);
    return map->packer;
}
