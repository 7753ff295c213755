#include "tools/fuzz/pictures.h"

#include <png.h>
#include <zlib.h>

#include "data/import/formats.h"
#include "tools/fuzz/worlds.h"

enum { AT_WIDTH, AT_HEIGHT, AT_TYPE, AT_DEPTH, AT_INTERLACE, AT_COLOURS, AT_TRANSPARENT, RECIPE_HEAD };
enum { LONGEST_SIDE = 70 /* a little over a tile */, SIGNATURE_SIZE = 8, CHUNK_FRAME_SIZE = 12 };

static void collect_png(png_structp png, png_bytep bytes, size_t size)
{
    wf_fuzz_add(png_get_io_ptr(png), bytes, size);
}

static void fill_round(void *out, size_t size, const uint8_t *pattern, size_t period, size_t *at)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)out)[i] = pattern[(*at)++ % period];
}

static void write_recipe(png_structp png, png_infop info, const uint8_t *recipe, size_t size)
{
    const uint32_t height = recipe[AT_HEIGHT] % LONGEST_SIDE;
    const uint8_t *pattern = recipe + RECIPE_HEAD;
    png_color palette[256];
    uint8_t row[8 * LONGEST_SIDE];
    size_t at = 0;
    fill_round(palette, sizeof palette, pattern, size - RECIPE_HEAD, &at);
    png_set_IHDR(png, info, recipe[AT_WIDTH] % LONGEST_SIDE, height, 1 << recipe[AT_DEPTH] % 5, recipe[AT_TYPE] % 7,
                 recipe[AT_INTERLACE] % 2, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_check_for_invalid_index(png, 0);
    if (recipe[AT_COLOURS])
        png_set_PLTE(png, info, palette, recipe[AT_COLOURS]);
    if (recipe[AT_TRANSPARENT])
        png_set_tRNS(png, info, (png_bytep)palette, recipe[AT_TRANSPARENT], &(png_color_16){.gray = pattern[0]});
    png_write_info(png, info);
    at = 0;
    for (uint32_t left = height * (uint32_t)png_set_interlace_handling(png); left > 0; left--) {
        fill_round(row, png_get_rowbytes(png, info), pattern, size - RECIPE_HEAD, &at);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
}

static bool try_recipe(png_structp png, png_infop info, const uint8_t *recipe, size_t size)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_recipe(png, info, recipe, size);
    return true;
}

wf_bytes wf_fuzz_draw_png(const uint8_t *recipe, size_t size)
{
    wf_bytes file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    WF_FUZZ_EXPECT(info);
    png_set_write_fn(png, &file, collect_png, NULL);
    if (size <= RECIPE_HEAD || !try_recipe(png, info, recipe, size))
        wf_array_free(&file);
    png_destroy_write_struct(&png, &info);
    return file;
}

/* As the floor, and then as each layer over it. */
static bool read_as_layers(wf_bytes file)
{
    static wf_map_reader *const layers[] = {wf_read_walls, wf_read_terrain, wf_read_heights};
    wf_map map = {0};
    wf_map_problem problem = {0};
    const bool read = wf_read_png(&file, &map, &problem) == WF_OK;
    WF_FUZZ_EXPECT(read || problem.what.message[0]);
    for (size_t i = 0; read && i < WF_COUNT_OF(layers) && layers[i](&file, &map, &problem) == WF_OK;)
        i++;
    wf_array_free(&map.bytes);
    wf_array_free(&file);
    return read;
}

static void sow_recipes(wf_fuzz_inputs *seeds)
{
    static const uint8_t heads[][RECIPE_HEAD] = {{9, 5, 0, 0, 0, 0, 0}, {9, 5, 0, 3, 1, 0, 1},  {65, 3, 0, 4, 0, 0, 0},
                                                 {9, 5, 2, 3, 0, 0, 1}, {9, 9, 2, 4, 1, 0, 0},  {9, 5, 3, 2, 0, 16, 4},
                                                 {9, 5, 4, 3, 0, 0, 0}, {20, 20, 6, 3, 1, 0, 0}};
    for (size_t i = 0; i < WF_COUNT_OF(heads); i++) {
        wf_bytes seed = {0};
        wf_fuzz_add(&seed, heads[i], RECIPE_HEAD);
        wf_fuzz_add_little(&seed, 0xFFFF0000FFFFFFFF, 8);
        wf_fuzz_add_little(&seed, 0xFF0102FFFF, 5);
        wf_fuzz_sow(seeds, seed);
    }
}

static bool try_pixels(const uint8_t *input, size_t size)
{
    wf_bytes file = wf_fuzz_draw_png(input, size);
    return file.count && read_as_layers(file);
}

const wf_fuzz_target wf_fuzz_png_pixels = {"png-pixels", sow_recipes, try_pixels, 600, true};

static void sow_png_files(wf_fuzz_inputs *seeds)
{
    wf_fuzz_inputs recipes = {0};
    sow_recipes(&recipes);
    for (size_t i = 0; i < recipes.count; i++)
        wf_fuzz_sow(seeds, wf_fuzz_draw_png(recipes.items[i].items, recipes.items[i].count));
    wf_fuzz_inputs_free(&recipes);
    wf_fuzz_sow(seeds, wf_fuzz_read_project("data/demo/moor.png"));
}

/* Each chunk's checksum is put right first. */
static bool try_png_file(const uint8_t *input, size_t size)
{
    wf_bytes file = {0};
    wf_fuzz_add(&file, input, size);
    for (size_t at = SIGNATURE_SIZE, length; at + CHUNK_FRAME_SIZE <= size; at += CHUNK_FRAME_SIZE + length) {
        length = png_get_uint_32(input + at);
        if (length <= size - at - CHUNK_FRAME_SIZE)
            png_save_uint_32(file.items + at + 8 + length, (uint32_t)crc32_z(0, input + at + 4, 4 + length));
    }
    return read_as_layers(file);
}

const wf_fuzz_target wf_fuzz_png_files = {"png-files", sow_png_files, try_png_file, 1000, true};
