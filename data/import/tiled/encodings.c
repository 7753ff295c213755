#include "data/import/tiled/encodings.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "core/text.h"

#define BLANKS " \t\r\n"

typedef struct decoding {
    wf_tiled_reading *reading;
    const wf_tiled_node *holder;
    uint32_t *tiles;
    size_t count;
} decoding;

static bool fail_as_overfull(const decoding *self)
{
    return wf_tiled_fail(self->reading, self->holder, "the data holds more than the %zu tiles that its size calls for",
                         self->count);
}

static bool check_filled(const decoding *self, size_t bytes)
{
    return bytes == self->count * sizeof *self->tiles ||
           wf_tiled_fail(self->reading, self->holder, "the data holds %zu tiles, but its size calls for %zu",
                         bytes / sizeof *self->tiles, self->count);
}

bool wf_tiled_read_gid(const char **text, uint32_t *gid)
{
    const char *at = *text;
    uint64_t value = 0;
    while (*at >= '0' && *at <= '9' && value <= UINT32_MAX)
        value = 10 * value + (uint64_t)(*at++ - '0');
    if (at == *text || value > UINT32_MAX)
        return false;
    *text = at;
    *gid = (uint32_t)value;
    return true;
}

static bool decode_csv(const decoding *self)
{
    size_t count = 0;
    for (const char *at = self->holder->text; *(at += strspn(at, BLANKS)); count++) {
        const char *cell = at;
        if (count == self->count)
            return fail_as_overfull(self);
        if (!wf_tiled_read_gid(&at, &self->tiles[count]) || (*at && !strchr("," BLANKS, *at)))
            return wf_tiled_fail(self->reading, self->holder, "tile %zu of the data is %s, which is no tile's number",
                                 count + 1, wf_quote_bytes(cell, strcspn(cell, "," BLANKS)).text);
        at += strspn(at, BLANKS);
        at += *at == ',';
    }
    return check_filled(self, count * sizeof *self->tiles);
}

static bool decode_base64(const decoding *self, wf_bytes *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (!wf_array_reserve(bytes, strlen(self->holder->text) + 1))
        return wf_tiled_no_memory(self->reading);
    uint32_t bits = 0, held = 0;
    for (const char *at = self->holder->text; *at; at++) {
        const char *digit = strchr(digits, *at);
        if (!digit && !strchr("=" BLANKS, *at))
            return wf_tiled_fail(self->reading, self->holder, "the data is not base64: it holds %s",
                                 wf_quote_bytes(at, 1).text);
        if (!digit)
            continue;
        bits = (bits & 0xFF) << 6 | (uint32_t)(digit - digits);
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes->items[bytes->count++] = (uint8_t)(bits >> held);
        }
    }
    return true;
}

/* Like its fellows, it writes no more than the layer's size, whatever the data would grow to. */
static bool unpack_deflate(const decoding *self, const wf_bytes *packed)
{
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    z_stream stream = {.next_in = packed->items,
                       .avail_in = (uInt)packed->count,
                       .next_out = (Bytef *)self->tiles,
                       .avail_out = (uInt)(self->count * sizeof *self->tiles)};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK)
        return wf_tiled_no_memory(self->reading);
    const int result = inflate(&stream, Z_FINISH);
    const char *why = stream.msg ? stream.msg : "it ends early";
    inflateEnd(&stream);
    if (result == Z_STREAM_END)
        return check_filled(self, stream.total_out);
    if (result == Z_MEM_ERROR)
        return wf_tiled_no_memory(self->reading);
    if (result == Z_BUF_ERROR && stream.avail_out == 0 && stream.avail_in > 0)
        return fail_as_overfull(self);
    return wf_tiled_fail(self->reading, self->holder, "the compressed data is damaged: %s", why);
}

static bool unpack_zstd(const decoding *self, const wf_bytes *packed)
{
    const size_t size = ZSTD_decompress(self->tiles, self->count * sizeof *self->tiles, packed->items, packed->count);
    if (!ZSTD_isError(size))
        return check_filled(self, size);
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall)
        return fail_as_overfull(self);
    return wf_tiled_fail(self->reading, self->holder, "the compressed data is damaged: %s", ZSTD_getErrorName(size));
}

static bool unpack_tiles(const decoding *self, const char *compression, const wf_bytes *packed)
{
    if (wf_tiled_is_one_of(compression, "zlib gzip"))
        return unpack_deflate(self, packed);
    if (strcmp(compression, "zstd") == 0)
        return unpack_zstd(self, packed);
    if (*compression)
        return wf_tiled_fail(self->reading, self->holder, "the compression %s is unknown; use zlib, gzip or zstd",
                             wf_quote(compression).text);
    if (!check_filled(self, packed->count))
        return false;
    memcpy(self->tiles, packed->items, packed->count);
    return true;
}

static bool decode_binary(const decoding *self, const char *compression)
{
    wf_bytes packed = {0};
    const bool sound = decode_base64(self, &packed) && unpack_tiles(self, compression, &packed);
    wf_array_free(&packed);
    for (size_t i = 0; sound && i < self->count; i++) {
        const uint8_t *bytes = (const uint8_t *)&self->tiles[i];
        self->tiles[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    }
    return sound;
}

uint32_t *wf_tiled_decode(wf_tiled_reading *reading, const wf_tiled_node *data, const wf_tiled_node *holder,
                          size_t count)
{
    if (count > WF_TILED_MAX_CELLS)
        wf_tiled_fail(reading, holder, "the layer has %zu tiles; the limit is %d", count, WF_TILED_MAX_CELLS);
    if (!wf_tiled_spend(reading, holder, count))
        return NULL;
    const wf_tiled_node *told = data->attributes ? data : data->parent; /* JSON says it of the layer */
    const char *encoding = wf_tiled_text(told, "encoding");
    const decoding self = {reading, holder, wf_allocate(uint32_t, count), count};
    if (!self.tiles)
        wf_tiled_no_memory(reading);
    else if (strcmp(encoding, "base64") == 0)
        decode_binary(&self, wf_tiled_text(told, "compression"));
    else if (!*encoding || strcmp(encoding, "csv") == 0)
        decode_csv(&self);
    else
        wf_tiled_fail(reading, data, "the encoding %s is unknown; use CSV or base64", wf_quote(encoding).text);
    if (reading->status == WF_OK)
        return self.tiles;
    free(self.tiles);
    return NULL;
}
