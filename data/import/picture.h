/* The pixels of a PNG of any colour type, depth or interlacing, as they are stored: gamma and profiles are ignored. */
#ifndef WF_IMPORT_PICTURE_H
#define WF_IMPORT_PICTURE_H

#include "core/array.h"
#include "wayfare.h"

enum { WF_PIXEL_CHANNELS = 4 }; /* red, green, blue and alpha */

/* Some pixels of one row: all of them, unless the picture is interlaced. */
typedef struct wf_pixel_run {
    const uint8_t *pixels;
    uint32_t y, first_x, step_x, width;
    bool deep; /* each channel has two bytes, the high one first */
} wf_pixel_run;

typedef struct wf_picture_reader {
    wf_status (*begin)(void *context, uint32_t width, uint32_t height, wf_error *error);
    wf_status (*take)(void *context, wf_pixel_run run, wf_error *error);
    void *context;
    bool keeps_depth; /* a picture of 16 bits is not cut down to 8 */
} wf_picture_reader;

wf_status wf_picture_read(const wf_bytes *file, const wf_picture_reader *reader, wf_error *error);

#endif
