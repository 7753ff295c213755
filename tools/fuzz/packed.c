/* Sources whose text lies behind compression: workbooks, and the layers of Tiled maps. */
#include <zip.h>
#include <zlib.h>
#include <zstd.h>

#include "tools/fuzz/worlds.h"

/* ---- A workbook. Files whose names begin with a slash are its parts, and the rest lie beside it. ---- */

static void add_part(void *context, const char *name, const uint8_t *bytes, size_t size)
{
    zip_t *archive = context;
    if (name[0] != '/') {
        wf_fuzz_add_source_file(NULL, name, bytes, size);
        return;
    }
    zip_source_t *source = zip_source_buffer(archive, bytes, size, 0);
    const zip_int64_t index = source ? zip_file_add(archive, name + 1, source, ZIP_FL_OVERWRITE) : -1;
    if (index < 0)
        zip_source_free(source);
    else
        (void)zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
}

static bool try_workbook(const uint8_t *input, size_t size)
{
    wf_fuzz_clear_folder(WF_FUZZ_SOURCE);
    zip_t *archive = zip_open(WF_FUZZ_SOURCE "/world.xlsx", ZIP_CREATE, NULL);
    WF_FUZZ_EXPECT(archive);
    wf_fuzz_split(input, size, add_part, archive);
    if (zip_close(archive) != 0)
        zip_discard(archive);
    return wf_fuzz_try_source(input, size);
}

const wf_fuzz_target wf_fuzz_xlsx = {"xlsx", NULL, try_workbook, 100, false};

/* ---- Tiled. `zlib 1 0 2` stands for those tiles, compressed in that way and put in base 64. ---- */

static wf_bytes deflated(const wf_bytes *plain, int window)
{
    z_stream stream = {.next_in = plain->items, .avail_in = (uInt)plain->count};
    wf_bytes packed = {0};
    WF_FUZZ_EXPECT(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window, 1, Z_DEFAULT_STRATEGY) == Z_OK);
    const size_t room = deflateBound(&stream, plain->count) + 32;
    WF_FUZZ_EXPECT(wf_array_reserve(&packed, room));
    stream.next_out = packed.items;
    stream.avail_out = (uInt)room;
    WF_FUZZ_EXPECT(deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK);
    packed.count = stream.total_out;
    return packed;
}

static void add_layer(wf_bytes *text, const char *recipe)
{
    enum { WINDOW = 9, GZIP = 16 };
    wf_bytes tiles = {0}, packed = {0};
    for (const char *at = recipe; (at = strchr(at, ' ')); at++)
        wf_fuzz_add_little(&tiles, strtoull(at, NULL, 10), 4);
    if (strncmp(recipe, "zlib", 4) == 0 || strncmp(recipe, "gzip", 4) == 0) {
        packed = deflated(&tiles, recipe[0] == 'g' ? WINDOW + GZIP : WINDOW);
    } else if (strncmp(recipe, "zstd", 4) == 0) {
        WF_FUZZ_EXPECT(wf_array_reserve(&packed, ZSTD_compressBound(tiles.count)));
        packed.count = ZSTD_compress(packed.items, packed.capacity, tiles.items, tiles.count, 1);
        WF_FUZZ_EXPECT(!ZSTD_isError(packed.count));
    }
    wf_fuzz_add_base64(text, packed.count ? &packed : &tiles);
    wf_array_free(&tiles);
    wf_array_free(&packed);
}

static wf_bytes with_layers_packed(const uint8_t *input, size_t size)
{
    wf_bytes text = {0};
    for (size_t at = 0; at < size; at++) {
        const uint8_t *close = input[at] == '`' ? memchr(input + at + 1, '`', size - at - 1) : NULL;
        if (close) {
            char *recipe = wf_fuzz_text(input + at + 1, (size_t)(close - input) - at - 1);
            add_layer(&text, recipe);
            free(recipe);
            at = (size_t)(close - input);
        } else {
            wf_fuzz_add(&text, input + at, 1);
        }
    }
    return text;
}

/* The first is also sown as it comes out, so that the packed form gets damaged too. */
static void sow_tiled(wf_fuzz_inputs *seeds, const char *name)
{
    wf_fuzz_sow_file(seeds, name);
    wf_fuzz_sow(seeds, with_layers_packed(seeds->items[0].items, seeds->items[0].count));
}

static void sow_tiled_xml(wf_fuzz_inputs *seeds)
{
    sow_tiled(seeds, "tiled-xml");
}

static void sow_tiled_json(wf_fuzz_inputs *seeds)
{
    sow_tiled(seeds, "tiled-json");
}

static bool try_tiled(const uint8_t *input, size_t size)
{
    wf_bytes text = with_layers_packed(input, size);
    const bool accepted = text.count && wf_fuzz_try_bundle(text.items, text.count);
    wf_array_free(&text);
    return accepted;
}

const wf_fuzz_target wf_fuzz_tiled_xml = {"tiled-xml", sow_tiled_xml, try_tiled, 200, false};
const wf_fuzz_target wf_fuzz_tiled_json = {"tiled-json", sow_tiled_json, try_tiled, 200, false};
