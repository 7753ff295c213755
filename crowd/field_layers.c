#include "crowd/field_layers.h"

#include <string.h>

enum { MOST_OFFSETS = 2 * WF_FIELD_RIM_ROWS, MOST_WORDS = WF_CROWD_MAX_SIDE / 64 + 2 };

static wf_cell_box widen_on_field(const wf_battlefield *field, wf_cell_box box, int32_t by)
{
    return (wf_cell_box){(int32_t)wf_field_clamp(box.min_x - by, 0, field->width - 1),
                         (int32_t)wf_field_clamp(box.min_y - by, 0, field->height - 1),
                         (int32_t)wf_field_clamp(box.max_x + by, 0, field->width - 1),
                         (int32_t)wf_field_clamp(box.max_y + by, 0, field->height - 1)};
}

/* ---- Where each size fits ---- */

/* Along one axis, the cells that a disc reaches from its standing point, nearest first. */
typedef struct disc_axis {
    int32_t count, offsets[MOST_OFFSETS], squared_gaps[MOST_OFFSETS]; /* gaps are in half cells */
} disc_axis;

/* With `thin`, what counts is not a cell but the wall on its far side. */
static void measure_disc_axis(disc_axis *axis, uint32_t size, bool thin)
{
    const int32_t diameter = (int32_t)size + 1, centre = diameter % 2;
    int32_t below = -1, above = 0;
    for (axis->count = 0;; axis->count++) {
        const int32_t gap_below = centre - (2 * below + 2);
        const int32_t gap_above = (int32_t)wf_field_gap(centre, 2 * above + (thin ? 2 : 0), 2 * above + 2);
        const int32_t gap = gap_below < gap_above ? gap_below : gap_above;
        if (gap >= diameter)
            return;
        axis->offsets[axis->count] = gap_below < gap_above ? below-- : above++;
        axis->squared_gaps[axis->count] = gap * gap;
    }
}

/* Adds to a row the standing points from which a disc meets a bit of `source`, which points at the same row.
 * Taken from the outside in, each column of a disc holds the rows of the one before, so each row is read once. */
static void spread_over_disc(uint64_t *row, const uint64_t *source, size_t words, size_t stride, uint32_t size,
                             const disc_axis *columns, const disc_axis *rows)
{
    const int32_t limit = (int32_t)((size + 1) * (size + 1));
    uint64_t gathered[MOST_WORDS];
    memset(gathered, 0, (words + 2) * sizeof *gathered);
    for (int32_t column = columns->count - 1, taken = 0; column >= 0; column--) {
        for (; taken < rows->count && rows->squared_gaps[taken] + columns->squared_gaps[column] < limit; taken++) {
            const uint64_t *other = source + rows->offsets[taken] * (ptrdiff_t)stride - 1;
            for (size_t i = 0; i < words + 2; i++)
                gathered[i] |= other[i];
        }
        const uint32_t start = (uint32_t)(64 + columns->offsets[column]), shift = start % 64;
        const uint64_t *from = gathered + start / 64;
        for (size_t i = 0; i < words; i++)
            row[i] |= from[i] >> shift | from[i + 1] << 1 << (63 - shift);
    }
}

static void derive_size(const wf_battlefield *field, uint64_t *layers, uint32_t size, const uint64_t *cells,
                        bool with_walls, wf_cell_box changed)
{
    disc_axis thick, thin;
    measure_disc_axis(&thick, size, false);
    measure_disc_axis(&thin, size, true);
    const wf_cell_box box = widen_on_field(field, changed, (int32_t)(size + 1) / 2);
    const size_t words = (size_t)(box.max_x / 64 - box.min_x / 64) + 1;
    for (int32_t y = box.min_y; y <= box.max_y; y++) {
        const size_t first = wf_field_bit(field, box.min_x, y) / 64;
        uint64_t *row = layers + size * field->layer_words + first;
        memset(row, 0, words * sizeof *row);
        spread_over_disc(row, cells + first, words, field->stride, size, &thick, &thick);
        if (with_walls) {
            spread_over_disc(row, field->walls_x + first, words, field->stride, size, &thin, &thick);
            spread_over_disc(row, field->walls_y + first, words, field->stride, size, &thick, &thin);
        }
    }
}

/* The bit at that place and its neighbour on either side. */
static uint32_t three_bits_round(const uint64_t *layer, size_t bit)
{
    const uint64_t *word = layer + (bit - 1) / 64;
    const size_t shift = (bit - 1) % 64;
    return (uint32_t)((word[0] >> shift | word[1] << 1 << (63 - shift)) & 7);
}

/* The steps that are lost, for each pattern of barred points in the rows before, at and after this one. */
static const uint8_t lost_before[8] = {0, 0x20, 0xE0, 0xE0, 0x80, 0xA0, 0xE0, 0xE0};
static const uint8_t lost_level[8] = {0, 0x38, 0xFF, 0xFF, 0x83, 0xBB, 0xFF, 0xFF};
static const uint8_t lost_after[8] = {0, 0x08, 0x0E, 0x0E, 0x02, 0x0A, 0x0E, 0x0E};

/* The steps that cross a thin wall or graze its end. */
static uint32_t walled_exits(const wf_battlefield *field, size_t bit)
{
    static const uint8_t beside[3][4] = {{0, 0x20, 0x80, 0xA0}, {0, 0x38, 0x83, 0xBB}, {0, 0x08, 0x02, 0x0A}};
    const size_t row = field->stride * 64;
    uint32_t shut =
        lost_before[three_bits_round(field->walls_y, bit - row)] | lost_after[three_bits_round(field->walls_y, bit)];
    for (size_t i = 0; i < 3; i++)
        shut |= beside[i][three_bits_round(field->walls_x, bit - row + i * row) & 3];
    return shut;
}

uint32_t wf_size_exits(const wf_crowd *crowd, uint32_t size, int32_t x, int32_t y)
{
    const wf_battlefield *field = crowd->field;
    if (!wf_field_has_cell(field, x, y))
        return 0;
    const uint64_t *barred = field->barred + size * field->layer_words;
    const size_t bit = wf_field_bit(field, x, y), row = field->stride * 64;
    uint32_t shut = lost_before[three_bits_round(barred, bit - row)] | lost_level[three_bits_round(barred, bit)] |
                    lost_after[three_bits_round(barred, bit + row)];
    /* Only the least size can fit on both sides of a thin wall. */
    if (size == 0 && field->has_walls)
        shut |= walled_exits(field, bit);
    return shut ^ 0xFF;
}

/* ---- How far terrain is ---- */

static bool touches_thin_wall(const wf_battlefield *field, size_t bit)
{
    const size_t row = field->stride * 64;
    const uint32_t beside = three_bits_round(field->walls_x, bit - row) | three_bits_round(field->walls_x, bit) |
                            three_bits_round(field->walls_x, bit + row);
    return (beside & 3) | three_bits_round(field->walls_y, bit - row) | three_bits_round(field->walls_y, bit);
}

static void seed_distances(const wf_battlefield *field, wf_cell_box box, int32_t y)
{
    uint8_t *row = wf_field_distance(field, 0, y);
    const size_t first = wf_field_bit(field, 0, y);
    for (size_t x = (size_t)box.min_x; x <= (size_t)box.max_x; x++)
        row[x] = wf_bitset_has(field->blocked, first + x) ? 0 : WF_FIELD_HORIZON;
    for (size_t x = (size_t)box.min_x; field->has_walls && x <= (size_t)box.max_x; x++)
        if (row[x] && touches_thin_wall(field, first + x))
            row[x] = 1;
}

/* Carries distances along a row in the direction `step`, and in from the row that was done before it. */
static void carry_distances(uint8_t *cell, const uint8_t *done, int32_t count, ptrdiff_t step)
{
    int32_t last = cell[-step];
    for (; count > 0; count--, cell += step, done += step) {
        int32_t least = done[-1] < done[0] ? done[-1] : done[0];
        least = done[1] < least ? done[1] : least;
        least = least + 1 < *cell ? least + 1 : *cell;
        last = last + 1 < least ? last + 1 : least;
        *cell = (uint8_t)last;
    }
}

/* The cells round the box are too far off to have changed, and bring in what lies beyond it. */
static void derive_distances(const wf_battlefield *field, wf_cell_box changed)
{
    const wf_cell_box box = widen_on_field(field, changed, WF_FIELD_HORIZON);
    const int32_t count = box.max_x - box.min_x + 1;
    for (int32_t y = box.min_y; y <= box.max_y; y++) {
        seed_distances(field, box, y);
        carry_distances(wf_field_distance(field, box.min_x, y), wf_field_distance(field, box.min_x, y - 1), count, 1);
    }
    for (int32_t y = box.max_y; y >= box.min_y; y--)
        carry_distances(wf_field_distance(field, box.max_x, y), wf_field_distance(field, box.max_x, y + 1), count, -1);
}

void wf_field_derive_from_terrain(wf_battlefield *field, wf_cell_box changed)
{
    for (uint32_t size = 0; size < field->size_count; size++)
        derive_size(field, field->barred, size, field->blocked, field->has_walls, changed);
    derive_distances(field, changed);
}

void wf_field_derive_from_stands(wf_battlefield *field, wf_cell_box changed)
{
    for (uint32_t size = 0; size < field->size_count; size++)
        derive_size(field, field->crowded, size, field->covered, false, changed);
}
