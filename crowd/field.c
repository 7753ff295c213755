/* The field's facts: terrain, obstacles, and the cells that standing units cover. */
#include "crowd/field.h"

#include <string.h>

#include "crowd/field_layers.h"

static const wf_cell_box no_cells = {0, 0, -1, -1};

static wf_cell_box whole_field(const wf_battlefield *field)
{
    return (wf_cell_box){0, 0, field->width - 1, field->height - 1};
}

static bool holds_cells(wf_cell_box box)
{
    return box.min_x <= box.max_x && box.min_y <= box.max_y;
}

static wf_cell_box join_cell_boxes(wf_cell_box a, wf_cell_box b)
{
    if (!holds_cells(a) || !holds_cells(b))
        return holds_cells(a) ? a : b;
    return (wf_cell_box){a.min_x < b.min_x ? a.min_x : b.min_x, a.min_y < b.min_y ? a.min_y : b.min_y,
                         a.max_x > b.max_x ? a.max_x : b.max_x, a.max_y > b.max_y ? a.max_y : b.max_y};
}

/* The map's cells that come within `reach` of a box along both axes, and at its edge perhaps others. */
static wf_cell_box cells_round_box(const wf_battlefield *field, wf_vector min, wf_vector max, int64_t reach)
{
    return (wf_cell_box){(int32_t)wf_field_clamp((min.x - reach) / WF_ONE, 0, field->width),
                         (int32_t)wf_field_clamp((min.y - reach) / WF_ONE, 0, field->height),
                         (int32_t)wf_field_clamp((max.x + reach) / WF_ONE, -1, field->width - 1),
                         (int32_t)wf_field_clamp((max.y + reach) / WF_ONE, -1, field->height - 1)};
}

/* Counts one more or one fewer on a cell. Its bit is set while any are left, or if it is set in `always`, which may be
 * NULL. Adds the cell to `changed` if the bit flips. */
static void count_on_cell(const wf_battlefield *field, uint32_t *counts, uint64_t *bits, const uint64_t *always,
                          int32_t x, int32_t y, bool more, wf_cell_box *changed)
{
    uint32_t *count = &counts[(size_t)y * (size_t)field->width + (size_t)x];
    const size_t bit = wf_field_bit(field, x, y);
    *count = more ? *count + 1 : *count - 1;
    if (*count != (more ? 1U : 0U) || (always && wf_bitset_has(always, bit)))
        return;
    bits[bit / 64] ^= wf_bit(bit);
    *changed = join_cell_boxes(*changed, (wf_cell_box){x, y, x, y});
}

/* ---- Obstacles ---- */

static void count_obstacle(wf_battlefield *field, const wf_crowd_obstacle *shape, bool more, wf_cell_box *changed)
{
    const int64_t reach = shape->reach;
    const wf_cell_box box = cells_round_box(field, shape->min, shape->max, reach);
    for (int32_t y = box.min_y; y <= box.max_y; y++)
        for (int32_t x = box.min_x; x <= box.max_x; x++) {
            const int64_t dx = wf_field_gap(x * WF_ONE + WF_ONE / 2, shape->min.x, shape->max.x);
            const int64_t dy = wf_field_gap(y * WF_ONE + WF_ONE / 2, shape->min.y, shape->max.y);
            if (dx <= reach && dy <= reach && dx * dx + dy * dy <= reach * reach)
                count_on_cell(field, field->obstacle_counts, field->blocked, field->rock, x, y, more, changed);
        }
}

static wf_cell_box replace_obstacle(wf_battlefield *field, uint32_t number, wf_field_obstacle next)
{
    wf_field_obstacle *obstacle = &field->obstacles[number];
    wf_cell_box changed = no_cells;
    if (next.raised)
        count_obstacle(field, &next.shape, true, &changed);
    if (obstacle->raised)
        count_obstacle(field, &obstacle->shape, false, &changed);
    *obstacle = next;
    if (holds_cells(changed))
        wf_field_derive_from_terrain(field, changed);
    return changed;
}

wf_cell_box wf_field_raise(wf_crowd *crowd, uint32_t number, const wf_crowd_obstacle *obstacle)
{
    return replace_obstacle(crowd->field, number, (wf_field_obstacle){*obstacle, 1});
}

wf_cell_box wf_field_drop(wf_crowd *crowd, uint32_t number)
{
    return replace_obstacle(crowd->field, number, (wf_field_obstacle){.raised = 0});
}

bool wf_field_is_raised(const wf_crowd *crowd, uint32_t number)
{
    return number < crowd->def.max_obstacles && crowd->field->obstacles[number].raised;
}

/* ---- Standing units ---- */

static wf_field_stand stand_of_unit(const wf_unit *unit)
{
    const bool stands = unit->gait == WF_GAIT_STOPPED || unit->gait == WF_GAIT_ARRIVED;
    return stands ? (wf_field_stand){unit->at, unit->radius} : (wf_field_stand){.radius = 0};
}

/* Returns the cells that were covered or bared. */
static wf_cell_box count_stand(wf_battlefield *field, wf_field_stand stand, bool more)
{
    const int64_t radius = stand.radius;
    const wf_cell_box box = radius > 0 ? cells_round_box(field, stand.at, stand.at, radius) : no_cells;
    wf_cell_box changed = no_cells;
    for (int32_t y = box.min_y; y <= box.max_y; y++)
        for (int32_t x = box.min_x; x <= box.max_x; x++) {
            const int64_t dx = wf_field_gap(stand.at.x, (int64_t)x * WF_ONE, (int64_t)(x + 1) * WF_ONE);
            const int64_t dy = wf_field_gap(stand.at.y, (int64_t)y * WF_ONE, (int64_t)(y + 1) * WF_ONE);
            if (dx < radius && dy < radius && dx * dx + dy * dy < radius * radius)
                count_on_cell(field, field->stand_counts, field->covered, NULL, x, y, more, &changed);
        }
    return changed;
}

void wf_field_note_unit(wf_crowd *crowd, uint32_t slot)
{
    wf_battlefield *field = crowd->field;
    const wf_field_stand was = field->stands[slot], now = stand_of_unit(&crowd->units[slot]);
    if (was.radius == now.radius && was.at.x == now.at.x && was.at.y == now.at.y)
        return;
    field->stands[slot] = now;
    /* The new place first, so that a small shift flips no cell twice. */
    const wf_cell_box covered = count_stand(field, now, true);
    const wf_cell_box bared = count_stand(field, was, false);
    if (holds_cells(covered))
        wf_field_derive_from_stands(field, covered);
    if (holds_cells(bared))
        wf_field_derive_from_stands(field, bared);
}

/* ---- Making ---- */

/* Flips the layer's bit for each cell that is set in the bitmap. Returns whether there was any. */
static bool flip_by_bitmap(const wf_battlefield *field, uint64_t *layer, const uint8_t *bitmap)
{
    uint64_t any = 0;
    for (int32_t y = 0; bitmap && y < field->height; y++)
        for (int32_t x = 0; x < field->width; x += 8) {
            const int32_t left = field->width - x;
            const uint64_t bits = *bitmap++ & (left < 8 ? (1U << left) - 1 : 0xFFU);
            layer[wf_field_bit(field, x, y) / 64] ^= bits << x % 64;
            any |= bits;
        }
    return any != 0;
}

static bool set_field_aside(wf_crowd *crowd, wf_battlefield *field)
{
    const size_t width = crowd->def.width, height = crowd->def.height, layer = field->layer_words * sizeof(uint64_t);
    field->rock = wf_crowd_scratch(crowd, 1, layer);
    field->walls_x = wf_crowd_scratch(crowd, 1, layer);
    field->walls_y = wf_crowd_scratch(crowd, 1, layer);
    field->obstacles = wf_crowd_keep(crowd, crowd->def.max_obstacles, sizeof *field->obstacles);
    field->stands = wf_crowd_scratch(crowd, crowd->def.max_units, sizeof *field->stands);
    field->obstacle_counts = wf_crowd_scratch(crowd, width * height, sizeof *field->obstacle_counts);
    field->stand_counts = wf_crowd_scratch(crowd, width * height, sizeof *field->stand_counts);
    field->blocked = wf_crowd_scratch(crowd, 1, layer);
    field->covered = wf_crowd_scratch(crowd, 1, layer);
    field->barred = wf_crowd_scratch(crowd, field->size_count, layer);
    field->crowded = wf_crowd_scratch(crowd, field->size_count, layer);
    field->distances = wf_crowd_scratch(crowd, width + 2, height + 2);
    return field->rock && field->walls_x && field->walls_y && field->obstacles && field->stands &&
           field->obstacle_counts && field->stand_counts && field->blocked && field->covered && field->barred &&
           field->crowded && field->distances;
}

wf_status wf_field_make(wf_crowd *crowd)
{
    const wf_crowd_def *def = &crowd->def;
    const uint32_t size_count = wf_size_of_radius(def->max_radius) + 1;
    if (def->width > WF_CROWD_MAX_SIDE || def->height > WF_CROWD_MAX_SIDE || def->max_radius > WF_CROWD_MAX_RADIUS ||
        (uint64_t)def->width * def->height * size_count > WF_FIELD_MAX_CELL_SIZES)
        return WF_TOO_LARGE;
    wf_battlefield *field = crowd->field = wf_crowd_scratch(crowd, 1, sizeof *field);
    if (!field)
        return WF_NO_MEMORY;
    field->width = (int32_t)def->width;
    field->height = (int32_t)def->height;
    field->size_count = size_count;
    field->stride = (def->width + 63) / 64 + 2;
    field->layer_words = field->stride * (def->height + 2 * WF_FIELD_RIM_ROWS);
    if (!set_field_aside(crowd, field))
        return WF_NO_MEMORY;

    const size_t layer = field->layer_words * sizeof(uint64_t);
    memset(field->rock, 0xFF, layer);
    memset(field->barred, 0xFF, layer * size_count);
    flip_by_bitmap(field, field->rock, def->floor);
    field->has_walls = flip_by_bitmap(field, field->walls_x, def->walls_x);
    field->has_walls |= flip_by_bitmap(field, field->walls_y, def->walls_y);
    memcpy(field->blocked, field->rock, layer);
    wf_field_derive_from_terrain(field, whole_field(field));
    return WF_OK;
}

void wf_field_rebuild(wf_crowd *crowd)
{
    wf_battlefield *field = crowd->field;
    const size_t cells = (size_t)field->width * (size_t)field->height, layer = field->layer_words * sizeof(uint64_t);
    memset(field->obstacle_counts, 0, cells * sizeof *field->obstacle_counts);
    memcpy(field->blocked, field->rock, layer);
    wf_cell_box changed = no_cells;
    for (uint32_t number = 0; number < crowd->def.max_obstacles; number++)
        if (field->obstacles[number].raised)
            count_obstacle(field, &field->obstacles[number].shape, true, &changed);
    wf_field_derive_from_terrain(field, whole_field(field));

    memset(field->stand_counts, 0, cells * sizeof *field->stand_counts);
    memset(field->covered, 0, layer);
    memset(field->stands, 0, crowd->def.max_units * sizeof *field->stands);
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++) {
        field->stands[slot] = stand_of_unit(&crowd->units[slot]);
        count_stand(field, field->stands[slot], true);
    }
    wf_field_derive_from_stands(field, whole_field(field));
}
