/* Writes msgpack straight into a buffer. msgpack-c's packer calls back for every value, which would cost more
 * than planning the route does. */
#ifndef WF_OPS_PACK_H
#define WF_OPS_PACK_H

#include <string.h>

#include "core/array.h"
#include "wayfare.h"

/* The wf_put functions write where room has been made, and return the end of what they wrote. */

enum { WF_HEAD_ROOM = 5, WF_NUMBER_ROOM = 9 }; /* the most that a text's or collection's head, and a number, take */

static inline uint8_t *wf_put_tagged(uint8_t *at, uint8_t tag, uint64_t value, unsigned size)
{
    uint64_t first_byte_highest = value << (64 - 8 * size);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    first_byte_highest = __builtin_bswap64(first_byte_highest);
#endif
    *at = tag;
    memcpy(at + 1, &first_byte_highest, size);
    return at + 1 + size;
}

static inline uint8_t *wf_put_byte(uint8_t *at, size_t byte)
{
    *at = (uint8_t)byte;
    return at + 1;
}

static inline uint8_t *wf_put_map(uint8_t *at, size_t count)
{
    if (count < 16)
        return wf_put_byte(at, 0x80 | count);
    return count <= UINT16_MAX ? wf_put_tagged(at, 0xDE, count, 2) : wf_put_tagged(at, 0xDF, count, 4);
}

static inline uint8_t *wf_put_list(uint8_t *at, size_t count)
{
    if (count < 16)
        return wf_put_byte(at, 0x90 | count);
    return count <= UINT16_MAX ? wf_put_tagged(at, 0xDC, count, 2) : wf_put_tagged(at, 0xDD, count, 4);
}

/* Up to 32 bytes, as two pieces that may overlap: quicker than a call to memcpy. */
static inline uint8_t *wf_put_few(uint8_t *at, const char *text, size_t length)
{
    if (length >= 16) {
        memcpy(at, text, 16);
        memcpy(at + length - 16, text + length - 16, 16);
    } else if (length >= 8) {
        memcpy(at, text, 8);
        memcpy(at + length - 8, text + length - 8, 8);
    } else if (length >= 4) {
        memcpy(at, text, 4);
        memcpy(at + length - 4, text + length - 4, 4);
    } else {
        for (size_t i = 0; i < length; i++)
            at[i] = (uint8_t)text[i];
    }
    return at + length;
}

static inline uint8_t *wf_put_text(uint8_t *at, const char *text, size_t length)
{
    if (length < 32)
        return wf_put_few(wf_put_byte(at, 0xA0 | length), text, length);
    if (length <= UINT8_MAX)
        at = wf_put_tagged(at, 0xD9, length, 1);
    else
        at = length <= UINT16_MAX ? wf_put_tagged(at, 0xDA, length, 2) : wf_put_tagged(at, 0xDB, length, 4);
    memcpy(at, text, length);
    return at + length;
}

/* For a literal of under 32 bytes. */
#define wf_put_literal(at, literal)                                                                                    \
    ((uint8_t *)memcpy(wf_put_byte((at), 0xA0 | (sizeof(literal) - 1)), "" literal, sizeof(literal) - 1) +             \
     sizeof(literal) - 1)

static inline uint8_t *wf_put_nil(uint8_t *at)
{
    return wf_put_byte(at, 0xC0);
}

static inline uint8_t *wf_put_bool(uint8_t *at, bool value)
{
    return wf_put_byte(at, value ? 0xC3 : 0xC2);
}

static inline uint8_t *wf_put_float(uint8_t *at, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return wf_put_tagged(at, 0xCB, bits, 8);
}

/* In the fewest bytes. */
uint8_t *wf_put_integer(uint8_t *at, int64_t value);

/* A list of `axes` coordinates, as float64; but a flat point's whole numbers are integers. */
uint8_t *wf_put_point(uint8_t *at, const wf_point *point, uint32_t axes);
uint8_t *wf_put_points(uint8_t *at, const wf_point *points, size_t count, uint32_t axes);

static inline uint8_t *wf_put_position(uint8_t *at, const wf_position *position, size_t zone_length)
{
    at = wf_put_map(at, 2);
    at = wf_put_text(wf_put_literal(at, "zone"), position->name, zone_length);
    return wf_put_point(wf_put_literal(at, "at"), &position->at, position->axes);
}

/* Enough for wf_put_points. */
static inline size_t wf_points_room(size_t count)
{
    return WF_HEAD_ROOM + count * (1 + 3 * WF_NUMBER_ROOM);
}

/* The wf_pack functions make their own room. After a failure they do nothing, so check once, at the end. */

typedef struct wf_packer {
    wf_bytes bytes;
    size_t limit;
    wf_status status; /* WF_TOO_LARGE once past the limit, or WF_NO_MEMORY */
} wf_packer;

/* Room for `most` bytes, or NULL. Follow it with wf_pack_end. */
uint8_t *wf_pack_begin(wf_packer *packer, size_t most);
void wf_pack_end(wf_packer *packer, const uint8_t *end);

/* Forgets all but the first `count` bytes, and any failure. */
void wf_pack_rewind(wf_packer *packer, size_t count);

void wf_pack_map(wf_packer *packer, size_t count);
void wf_pack_list(wf_packer *packer, size_t count);
void wf_pack_text(wf_packer *packer, const char *text);
void wf_pack_sized_text(wf_packer *packer, const char *text, size_t length);
void wf_pack_nil(wf_packer *packer);
void wf_pack_bool(wf_packer *packer, bool value);
void wf_pack_integer(wf_packer *packer, int64_t value);
void wf_pack_float(wf_packer *packer, double value);
void wf_pack_point(wf_packer *packer, const wf_point *point, uint32_t axes);
void wf_pack_points(wf_packer *packer, const wf_point *points, size_t count, uint32_t axes);

/* A list whose length is known only at its end. Opening it gives the mark that closes it. */
size_t wf_pack_open_list(wf_packer *packer);
void wf_pack_close_list(wf_packer *packer, size_t mark, size_t count);

/* A map of at most 15 keys, which are counted as they come. */
typedef struct wf_open_map {
    wf_packer *packer;
    size_t mark;
} wf_open_map;

wf_open_map wf_pack_open_map(wf_packer *packer);

/* Returns the packer, for the value. */
wf_packer *wf_pack_key(wf_open_map *map, const char *key);

#endif
