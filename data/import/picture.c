#include "data/import/picture.h"

#include <png.h>
#include <string.h>

#include "core/error.h"

enum { SIGNATURE_SIZE = 8 };

typedef struct decoder {
    const wf_bytes *file;
    size_t at;
    png_structp png;
    png_infop info;
    uint8_t *pixels; /* one row */
    wf_error *error;
    const wf_picture_reader *reader;
} decoder;

/* Where the pixels of one pass lie: all of them, unless the image is interlaced. */
typedef struct lattice {
    uint32_t first_x, first_y, step_x, step_y;
} lattice;

static void on_error(png_structp png, png_const_charp message)
{
    const decoder *self = png_get_error_ptr(png);
    wf_error_set(self->error, "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    decoder *self = png_get_io_ptr(png);
    if (size > self->file->count - self->at)
        png_error(png, "the file is cut short");
    memcpy(bytes, self->file->items + self->at, size);
    self->at += size;
}

static wf_status read_pass(const decoder *self, lattice pass, uint32_t width, uint32_t height)
{
    wf_pixel_run run = {self->pixels, pass.first_y, pass.first_x,
                        pass.step_x,  width,        png_get_bit_depth(self->png, self->info) == 16};
    for (; run.y < height && pass.first_x < width; run.y += pass.step_y) {
        png_read_row(self->png, self->pixels, NULL);
        WF_TRY(self->reader->take(self->reader->context, run, self->error));
    }
    return WF_OK;
}

static wf_status decode(decoder *self)
{
    static const lattice adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                    {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    png_structp png = self->png;
    png_set_read_fn(png, self, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);         /* ours are lower, and better explained */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* text and profiles are never inflated */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);    /* lost transparency would open walls */
    png_read_info(png, self->info);
    uint32_t width = png_get_image_width(png, self->info), height = png_get_image_height(png, self->info);
    WF_TRY(self->reader->begin(self->reader->context, width, height, self->error));
    png_set_expand(png);
    if (!self->reader->keeps_depth)
        png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    png_read_update_info(png, self->info);
    self->pixels = wf_allocate(uint8_t, png_get_rowbytes(png, self->info));
    if (!self->pixels)
        return wf_fail_memory(self->error);
    if (png_get_interlace_type(png, self->info) == PNG_INTERLACE_NONE)
        WF_TRY(read_pass(self, (lattice){0, 0, 1, 1}, width, height));
    else
        for (size_t i = 0; i < WF_COUNT_OF(adam7); i++)
            WF_TRY(read_pass(self, adam7[i], width, height));
    png_read_end(png, NULL);
    return WF_OK;
}

/* On its own, so that no local variable changes between setjmp and longjmp. */
static wf_status decode_guarded(decoder *self)
{
    if (!self->info)
        return wf_fail_memory(self->error);
    if (setjmp(png_jmpbuf(self->png)))
        return WF_BAD_SOURCE;
    return decode(self);
}

wf_status wf_picture_read(const wf_bytes *file, const wf_picture_reader *reader, wf_error *error)
{
    if (file->count < SIGNATURE_SIZE || png_sig_cmp(file->items, 0, SIGNATURE_SIZE) != 0)
        return wf_fail(error, WF_BAD_SOURCE, "the file is %s",
                       file->count == 0 ? "empty" : "not a PNG, whatever its name says");
    decoder self = {.file = file, .error = error, .reader = reader};
    self.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning);
    self.info = self.png ? png_create_info_struct(self.png) : NULL;
    wf_status status = decode_guarded(&self);
    png_destroy_read_struct(&self.png, &self.info, NULL);
    free(self.pixels);
    return status;
}
