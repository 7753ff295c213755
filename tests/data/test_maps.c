#include <png.h>
#include <sys/stat.h>
#include <unistd.h>

#include "data/import/formats.h"
#include "grid/grid.h"
#include "tests/data/checks.h"

static imported got;

typedef struct picture {
    int colour, depth;
    bool interlaced;
    bool clear_walls; /* walls are white but transparent */
    uint32_t width, height;
} picture;

static bool pattern(uint32_t x, uint32_t y)
{
    return (x * 7 + y * 3 + x * y) % 5 < 3;
}

static void append(png_structp png, png_bytep bytes, size_t size)
{
    assert_true(wf_bytes_append(png_get_io_ptr(png), bytes, size));
}

static void paint_row(const picture *form, size_t channels, uint32_t y, uint8_t *row)
{
    size_t sample_size = form->depth == 16 ? 2 : 1;
    for (uint32_t x = 0; x < form->width; x++)
        for (size_t channel = 0; channel < channels; channel++, row += sample_size) {
            bool is_alpha = form->colour & PNG_COLOR_MASK_ALPHA && channel + 1 == channels;
            int value = pattern(x, y) || is_alpha != form->clear_walls ? 0xFF : 0;
            memset(row, form->colour == PNG_COLOR_TYPE_PALETTE ? !pattern(x, y) : value, sample_size);
        }
}

static wf_bytes encode(const picture *form)
{
    wf_bytes file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append, NULL);
    png_set_IHDR(png, info, form->width, form->height, form->depth, form->colour, form->interlaced, 0, 0);
    png_color palette[] = {{250, 240, 200}, form->clear_walls ? (png_color){255, 255, 255} : (png_color){0, 0, 255}};
    if (form->colour == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 2);
    if (form->colour == PNG_COLOR_TYPE_PALETTE && form->clear_walls)
        png_set_tRNS(png, info, (png_byte[]){255, 0}, 2, NULL);
    png_write_info(png, info);
    png_set_packing(png);
    if (form->width > 64) {
        png_write_chunk(png, (png_const_bytep) "IDAT", NULL, 0); /* a header alone */
    } else {
        for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
            for (uint32_t y = 0; y < form->height; y++) {
                uint8_t row[64 * 8];
                paint_row(form, png_get_channels(png, info), y, row);
                png_write_row(png, row);
            }
        png_write_end(png, NULL);
    }
    png_destroy_write_struct(&png, &info);
    return file;
}

static void check_pattern(const picture *form)
{
    wf_bytes file = encode(form);
    wf_map map = {0};
    wf_map_problem problem = {0};
    assert_int_equal(wf_read_png(&file, &map, &problem), WF_OK);
    for (uint32_t y = 0; y < form->height; y++)
        for (uint32_t x = 0; x < form->width; x++)
            assert_int_equal(wf_map_grid_row(&map, y)[x / 8] >> x % 8 & 1, pattern(x, y));
    wf_array_free(&map.bytes);
    wf_array_free(&file);
}

static void reads_every_form_of_png(void **state)
{
    (void)state;
    static const int forms[][3] = {{0, 1, 0},  {0, 2, 0}, {0, 4, 0},  {0, 8, 0}, {0, 16, 0}, {2, 8, 0},
                                   {2, 16, 0}, {3, 1, 0}, {3, 2, 0},  {3, 4, 1}, {3, 8, 0},  {3, 8, 1},
                                   {4, 8, 0},  {4, 8, 1}, {4, 16, 1}, {6, 8, 0}, {6, 8, 1},  {6, 16, 1}};
    static const uint32_t sizes[][2] = {{1, 1}, {2, 9}, {9, 2}, {19, 13}};
    for (size_t i = 0; i < WF_COUNT_OF(forms); i++)
        for (size_t j = 0; j < 2 * WF_COUNT_OF(sizes); j++)
            check_pattern(&(picture){forms[i][0], forms[i][1], j % 2, forms[i][2], sizes[j / 2][0], sizes[j / 2][1]});
}

static void assert_png_refused(const wf_bytes *file, const char *reason)
{
    wf_map map = {0};
    wf_map_problem problem = {0};
    assert_int_not_equal(wf_read_png(file, &map, &problem), WF_OK);
    assert_contains(problem.what.message, reason);
    wf_array_free(&map.bytes);
}

static void refuses_cut_damaged_and_oversize_pngs(void **state)
{
    (void)state;
    wf_bytes file = encode(&(picture){PNG_COLOR_TYPE_PALETTE, 8, false, true, 19, 13});
    for (size_t at = 1; at < file.count; at++) {
        assert_png_refused(&(wf_bytes){file.items, at, at}, "PNG");
        file.items[at] ^= 0x10;
        assert_png_refused(&file, "PNG");
        file.items[at] ^= 0x10;
    }
    wf_array_free(&file);
    static const uint32_t sizes[][2] = {{WF_GRID_MAX_SIDE + 1, 1}, {20000, 20000}};
    for (size_t i = 0; i < WF_COUNT_OF(sizes); i++) {
        file = encode(&(picture){PNG_COLOR_TYPE_GRAY, 8, false, false, sizes[i][0], sizes[i][1]});
        assert_png_refused(&file, "the limits are");
        wf_array_free(&file);
    }
}

static void reads_moving_ai_maps(void **folder)
{
    wf_test_write(*folder, "a.map",
                  "\xEF\xBB\xBFtype octile\r\nwidth 9\r\nHeight  2\r\nmap\r\n.G@STOW@. \r\n@@@@@@@@x\r\n\r\n");
    import(&got, *folder, false);
    assert_int_equal(got.status, WF_OK);
    assert_contains(got.told.text, "W a.map:6:9 : unknown characters such as \"x\" count as blocked");
    const uint8_t expected[] = {9, 0, 0, 0, 2, 0, 0, 0, 0x0B, 1, 0, 0};
    assert_int_equal(got.source.maps.items[0].bytes.count, sizeof expected);
    assert_memory_equal(got.source.maps.items[0].bytes.items, expected, sizeof expected);
}

static void points_at_the_fault_in_a_moving_ai_map(void **folder)
{
    static const char *const cases[][2] = {
        {"", "a.map:0:0 : a Moving AI map"},
        {"type octile\nheight 2\nmap\n", "a.map:3:0 : a Moving AI map"},
        {"height -2\n", "a.map:1:0 : the height must be a whole number"},
        {"height 99999999999\nwidth 99999999999\nmap\n", "the limits are"},
        {"height 2\nwidth 3\nmap\n...\n..\n", "a.map:5:3 : the row has 2 cells"},
        {"height 2\nwidth 3\nmap\n....\n...\n", "a.map:4:4 : the row has 4 cells"},
        {"height 2\nwidth 3\nmap\n. .\n...\n", "a.map:4:2 : \" \" is not a cell"},
        {"height 2\nwidth 3\nmap\n...\n", "ends after 1 of its 2 rows"},
        {"height 1\nwidth 3\nmap\n...\n...\n", "a.map:5:0 : the map has more rows"},
    };
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++) {
        wf_test_write(*folder, "a.map", cases[i][0]);
        import(&got, *folder, false);
        assert_int_equal(got.status, WF_BAD_SOURCE);
        assert_contains(got.told.text, cases[i][1]);
        assert_int_equal(got.told.lines, 1);
    }
}

static void each_map_is_a_zone_and_twins_are_kept_once(void **folder)
{
    wf_bytes file = encode(&(picture){PNG_COLOR_TYPE_RGB, 8, false, false, 5, 1});
    wf_test_write_bytes(*folder, "b.v2.PNG", file.items, file.count);
    wf_array_free(&file);
    wf_test_write(*folder, "a.map", "height 1\nwidth 5\nmap\n..@.@\n");
    wf_test_write(*folder, "c.map", HALL_MAP);
    wf_test_write(*folder, "._c.map", "a resource fork");
    wf_test_write(*folder, "notes.json", "{}");
    import(&got, *folder, false);
    assert_string_equal(got.told.text, "");
    const wf_zone_def *zones = got.source.blueprint.zones.items;
    assert_int_equal(got.source.blueprint.zones.count, 3);
    assert_string_equal(zones[1].name, "b.v2");
    assert_int_equal(got.source.maps.count, 2);
    assert_int_equal(zones[0].ground, zones[1].ground);
    wf_test_write(*folder, "c.png", "");
    wf_test_write(*folder, "d.tmx", "");
    import(&got, *folder, false);
    assert_contains(got.told.text, "E c.png:0:0 : the zone \"c\" is already made from \"c.map\"");
    assert_contains(got.told.text, "E d.tmx:0:0 : the file is empty");
}

static void reads_only_regular_files_inside_the_folder(void **folder)
{
    wf_test_path source = wf_test_join(*folder, "source");
    wf_test_write(*folder, "source2/out.map", HALL_MAP);
    wf_test_write(
        *folder, "source/zones.csv",
        "name,file\na,../source2/out.map\nb,link.map\nc,/out.map\nd,pipe.map\ne,dir.map\nf,dir.map\\in.map\n");
    wf_test_write(source.text, "dir.map/in.map", HALL_MAP);
    assert_int_equal(symlink("../source2/out.map", wf_test_join(source.text, "link.map").text), 0);
    assert_int_equal(mkfifo(wf_test_join(source.text, "pipe.map").text, 0600), 0);
    assert_int_equal(mkfifo(wf_test_join(source.text, "links.csv").text, 0600), 0);
    import(&got, source.text, false);
    assert_string_equal(got.told.text,
                        "E zones.csv:2:2 file: cannot read \"../source2/out.map\": it lies outside the source folder\n"
                        "E zones.csv:3:2 file: cannot read \"link.map\": it lies outside the source folder\n"
                        "E zones.csv:4:2 file: cannot read \"/out.map\": a path must be relative to the source folder\n"
                        "E zones.csv:5:2 file: cannot read \"pipe.map\": it is not a regular file\n"
                        "E zones.csv:6:2 file: cannot read \"dir.map\": it is a folder\n"
                        "E links.csv:0:0 : cannot read \"links.csv\": it is not a regular file\n");
    assert_int_equal(got.source.blueprint.zones.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_form_of_png),
        cmocka_unit_test(refuses_cut_damaged_and_oversize_pngs),
        wf_test_in_folder(reads_moving_ai_maps),
        wf_test_in_folder(points_at_the_fault_in_a_moving_ai_map),
        wf_test_in_folder(each_map_is_a_zone_and_twins_are_kept_once),
        wf_test_in_folder(reads_only_regular_files_inside_the_folder),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    wf_source_free(&got.source);
    return failed;
}
