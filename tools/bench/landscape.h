/* Random maps of the kinds that games have: fields, caves, towns, dungeons and mazes. */
#ifndef WF_BENCH_LANDSCAPE_H
#define WF_BENCH_LANDSCAPE_H

#include "core/ground.h"
#include "tools/bench/random.h"

enum { WF_PIXEL_WALL = 0, WF_PIXEL_FLOOR = 255 };

typedef struct wf_landscape {
    int width, height;
    uint8_t *pixels;
    uint8_t *terrain; /* of each pixel; NULL without swamps */
    wf_ids mainland;  /* the pixels of its largest connected floor; never empty */
} wf_landscape;

typedef enum wf_landscape_style {
    WF_LANDSCAPE_FIELD,
    WF_LANDSCAPE_CAVE,
    WF_LANDSCAPE_TOWN,
    WF_LANDSCAPE_DUNGEON,
    WF_LANDSCAPE_MAZE
} wf_landscape_style;

/* These give false when memory runs out. Free the map either way. The second picks a style and a size. */
bool wf_landscape_draw_as(wf_dice *dice, wf_landscape_style style, int width, int height, wf_landscape *map);
bool wf_landscape_draw(wf_dice *dice, wf_landscape *map);
void wf_landscape_free(wf_landscape *map);

/* Makes some of it swamp, of weight 3, and some firm ground, of weight 0.7. False when memory runs out. */
bool wf_landscape_add_swamps(wf_dice *dice, wf_landscape *map);

/* As a grid whose first cell is at 0,0. NULL when memory runs out. */
wf_ground *wf_landscape_ground(const wf_landscape *map);

#endif
