/* Grid ground: square cells, eight directions or four, and no corner cut. */
#ifndef WF_GRID_GRID_H
#define WF_GRID_GRID_H

#include "core/ground.h"

#define WF_GRID_MAX_SIDE 32768U
#define WF_GRID_MAX_CELLS (1U << 28)
#define WF_GRID_MAX_TERRAINS 256U

/* A bitmap has `height` rows of wf_bitmap_stride(width) bytes. Cell x is bit x % 8 of byte x / 8. */
static inline size_t wf_bitmap_stride(uint32_t width)
{
    return ((size_t)width + 7) / 8;
}

typedef struct wf_grid_def {
    uint32_t width, height;
    const uint8_t *floor;             /* a bitmap; spare bits are ignored */
    const uint8_t *walls_x, *walls_y; /* bitmaps of thin walls on each cell's +x and +y side; may be NULL */
    double origin_x, origin_y;        /* the centre of the first cell */
    double cell_size;                 /* 0 for 1 */
    double diagonal;                  /* a diagonal step's length, from 1 to 2; 0 for the square root of 2 */
    bool four_way;                    /* there are no diagonal steps, and `diagonal` is not read */
    const uint8_t *terrain;           /* for each cell, row by row, its place in `terrains`; may be NULL */
    const wf_reweight *terrains;      /* ids, and finite weights above 0; at most WF_GRID_MAX_TERRAINS */
    uint32_t terrain_count;
    const uint16_t *heights; /* for each cell, row by row, in units of `height_scale`; may be NULL */
    double height_scale;
    double step_up, step_down; /* with `heights`: the most that one step may rise and fall; may be INFINITY */
} wf_grid_def;

/* Copies what it needs. Fails with WF_BAD_REQUEST for a side of 0 or a number out of range, WF_TOO_LARGE or
 * WF_NO_MEMORY. */
wf_status wf_grid_create(const wf_grid_def *def, wf_ground **ground);

#endif
