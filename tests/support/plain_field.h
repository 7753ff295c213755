/* Seeded ground for a crowd, and its geometry by brute force. */
#ifndef WF_TESTS_PLAIN_FIELD_H
#define WF_TESTS_PLAIN_FIELD_H

#include "crowd/field.h"
#include "tests/support/dice.h"

enum { WF_PLAIN_FIELD_UNITS = 12, WF_PLAIN_FIELD_OBSTACLES = 6 };

typedef struct wf_plain_field {
    wf_crowd crowd; /* with units and a field, and no other part */
    int32_t width, height;
    uint8_t *floor, *walls_x, *walls_y;
    wf_crowd_obstacle obstacles[WF_PLAIN_FIELD_OBSTACLES];
    bool raised[WF_PLAIN_FIELD_OBSTACLES];
} wf_plain_field;

/* All floor. Flip some bits, and then call wf_field_make. */
void wf_plain_field_start(wf_plain_field *plain, int32_t width, int32_t height, wf_fixed max_radius);
void wf_plain_field_flip(const wf_plain_field *plain, uint8_t *bitmap, int32_t x, int32_t y);
void wf_plain_field_free(wf_plain_field *plain);

/* True off the map. */
bool wf_plain_field_blocks(const wf_plain_field *plain, int32_t x, int32_t y);
bool wf_plain_field_fits(const wf_plain_field *plain, wf_vector from, wf_vector to, wf_fixed radius);

/* Lengths are often on a half cell or just beside one, where things touch. Places may be off the map. */
wf_fixed wf_any_length(wf_dice *dice, int low_cells, int high_cells);
wf_fixed wf_any_radius(wf_dice *dice);
wf_vector wf_any_place(const wf_plain_field *plain, wf_dice *dice);
wf_cell_box wf_change_an_obstacle(wf_plain_field *plain, wf_dice *dice);
void wf_change_a_unit(wf_plain_field *plain, wf_dice *dice);
void wf_make_any_field(wf_plain_field *plain, wf_dice *dice, int most_height, wf_fixed max_radius);

#endif
