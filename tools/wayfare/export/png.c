/* Cells as a picture: white floor on black, or thin walls in the colours that a build takes. */
#include <errno.h>
#include <png.h>
#include <string.h>

#include "service/ops/signs.h"
#include "tools/wayfare/export/writers.h"

enum { WIDEST = 32768 };

static size_t width_in_cells(const json_t *reply)
{
    const json_int_t width = json_integer_value(json_object_get(reply, "width"));
    return width > 0 && width <= WIDEST ? (size_t)width : 0;
}

/* Gives each cell its WF_RASTER_* bits. False unless the row is sound. */
static bool expand_row(const json_t *reply, size_t number, uint8_t cells[WIDEST])
{
    static const char signs[] = WF_FLOOR_SIGNS;
    const char *text = json_string_value(json_array_get(json_object_get(reply, "rows"), number));
    const size_t width = width_in_cells(reply);
    size_t done = 0;
    while (text && *text) {
        size_t count = 0;
        for (; *text >= '0' && *text <= '9' && count <= width; text++)
            count = 10 * count + (size_t)(*text - '0');
        count += count == 0;
        const char *sign = *text ? strchr(signs, *text) : NULL;
        if (count > width - done || (!sign && *text != WF_BLOCKED_SIGN))
            return false;
        memset(cells + done, sign ? WF_RASTER_FLOOR | (int)(sign - signs) << 1 : 0, count);
        done += count;
        text++;
    }
    return done == width && width > 0;
}

wf_status wf_tally_cells(const json_t *reply, wf_cell_tally *tally, wf_error *error)
{
    uint8_t cells[WIDEST];
    const size_t width = width_in_cells(reply), height = json_array_size(json_object_get(reply, "rows"));
    *tally = (wf_cell_tally){0, 0};
    for (size_t row = 0; row < height; row++) {
        if (!expand_row(reply, row, cells))
            return wf_fail(error, WF_INTERNAL, "row %zu of the reply makes no sense", row);
        for (size_t x = 0; x < width; x++) {
            tally->floor += cells[x] != 0;
            tally->walls += (uint64_t)((cells[x] & WF_RASTER_WALL_X) != 0) + ((cells[x] & WF_RASTER_WALL_Y) != 0);
        }
    }
    return WF_OK;
}

static void write_pixels(png_structp png, png_infop info, const json_t *reply, bool walls, const char *settings)
{
    static const png_color colours[] = {{0, 0, 0}, {255, 0, 0}, {0, 255, 0}, {255, 255, 0}};
    const size_t width = width_in_cells(reply), height = json_array_size(json_object_get(reply, "rows"));
    png_set_IHDR(png, info, (png_uint_32)width, (png_uint_32)height, 8,
                 walls ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, 0, PNG_FILTER_NONE);
    if (walls)
        png_set_PLTE(png, info, colours, WF_COUNT_OF(colours));
    const png_text note = {.compression = PNG_ITXT_COMPRESSION_NONE, .key = "zones.csv", .text = (char *)settings};
    png_set_text(png, info, &note, 1);
    png_write_info(png, info);
    uint8_t cells[WIDEST];
    for (size_t row = 0; row < height && expand_row(reply, row, cells); row++) {
        for (size_t x = 0; x < width; x++)
            cells[x] = walls ? cells[x] >> 1 : cells[x] ? UINT8_MAX : 0;
        png_write_row(png, cells);
    }
    png_write_end(png, NULL);
}

static void give_up_writing(png_structp png, png_const_charp message)
{
    wf_error_set(png_get_error_ptr(png), "%s", ferror(png_get_io_ptr(png)) ? strerror(errno) : message);
    png_longjmp(png, 1);
}

static bool try_writing(png_structp png, png_infop info, const json_t *reply, bool walls, const char *settings)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_pixels(png, info, reply, walls, settings);
    return true;
}

wf_status wf_write_png(const wf_output *file, const json_t *reply, wf_png_subject subject, const char *settings,
                       wf_error *error)
{
    wf_error cause = {"out of memory"};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file->out);
    png_set_error_fn(png, &cause, give_up_writing, NULL);
    const bool written = info && try_writing(png, info, reply, subject == WF_PNG_WALLS, settings);
    png_destroy_write_struct(&png, &info);
    return written ? WF_OK : wf_fail(error, WF_IO_ERROR, "cannot write %s: %s", file->target, cause.message);
}
