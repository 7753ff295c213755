/* PNG files made of any bytes, so that changes reach the pixels behind the compression. */
#ifndef WF_FUZZ_PICTURES_H
#define WF_FUZZ_PICTURES_H

#include "tools/fuzz/fuzz.h"

/* A byte each gives the width, height, colour type, log of the depth, interlacing, size of the palette and number of
 * transparent colours. The rest is repeated to fill the rows. Empty if no PNG is like that. */
wf_bytes wf_fuzz_draw_png(const uint8_t *recipe, size_t size);

#endif
