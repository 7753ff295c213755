#include "service/ops/pack.h"

#include <math.h>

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

static uint8_t *put_any_coordinate(uint8_t *at, double value)
{
    if (fabs(value) <= 0x1p53 && (double)(int64_t)value == value)
        return wf_put_integer(at, (int64_t)value);
    return wf_put_float(at, value);
}

/* Most of a reply is whole numbers below 65,536, whose sizes no branch predictor can guess. */
static inline uint8_t *put_coordinate(uint8_t *at, double value)
{
    static const struct {
        uint32_t tag, shift;
    } forms[] = {{0, 24}, {0xCC000000, 16}, {0xCD000000, 8}};
    /* Adding 2^52 leaves a small whole number in the low bits, and changes any other when it is taken off again. */
    double shifted = value + 0x1p52;
    uint64_t whole;
    memcpy(&whole, &shifted, sizeof whole);
    whole -= 0x4330000000000000U;
    if (whole > UINT16_MAX || (double)(int32_t)whole != value)
        return put_any_coordinate(at, value);
    size_t extra = (size_t)(whole > INT8_MAX) + (size_t)(whole > UINT8_MAX);
    uint32_t first_byte_highest = forms[extra].tag | (uint32_t)whole << forms[extra].shift;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    first_byte_highest = __builtin_bswap32(first_byte_highest);
#endif
    memcpy(at, &first_byte_highest, sizeof first_byte_highest);
    return at + 1 + extra;
}

static inline uint8_t *put_point(uint8_t *at, const wf_point *point, uint32_t axes)
{
    at = put_coordinate(wf_put_byte(at, 0x90 | axes), point->x);
    at = put_coordinate(at, point->y);
    return axes == 3 ? put_coordinate(at, point->z) : at;
}

uint8_t *wf_put_point(uint8_t *at, const wf_point *point, uint32_t axes)
{
    return put_point(at, point, axes);
}

uint8_t *wf_put_points(uint8_t *at, const wf_point *points, size_t count, uint32_t axes)
{
    at = wf_put_list(at, count);
    for (size_t i = 0; i < count; i++)
        at = put_point(at, &points[i], axes);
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
