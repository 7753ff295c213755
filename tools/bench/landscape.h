/* Random maps of the kinds that games have: fields, caves, towns, dungeons and mazes. */
#ifndef WF_BENCH_LANDSCAPE_H
#define WF_BENCH_LANDSCAPE_H

#include "core/array.h"
#include "tools/bench/random.h"

enum { WF_PIXEL_WALL = 0, WF_PIXEL_FLOOR = 255 };

typedef struct wf_landscape {
    int width, height;
    uint8_t *pixels;
    wf_ids mainland; /* the pixels of its largest connected floor; never empty */
} wf_landscape;

/* False when memory runs out. Free it either way. */
bool wf_landscape_draw(wf_dice *dice, wf_landscape *map);
void wf_landscape_free(wf_landscape *map);

#endif
