/* Which sides join, by the rules that Detour applies when it loads tiles. */
#include "data/import/detour_tiles.h"

#include <math.h>

#define SLACK 0.01F /* how far apart borders may be, and how much of each end of a side counts for nothing */

enum { COMPARISONS_AT_LEAST = 100000000, COMPARISONS_PER_SIDE = 2000, SEAMS_PER_SIDE = 16 };

/* A side on a tile's border, seen from across the border. Floats, so that close calls go as Detour's do. */
typedef struct border_side {
    uint32_t side, direction;
    float position, low, high, low_height, high_height;
} border_side;

typedef struct borders {
    WF_ARRAY(border_side) sides;
    size_t *first; /* by tile */
    uint64_t comparisons_left;
    size_t most_seams;
} borders;

static bool same_place(wf_point a, wf_point b)
{
    return fabs(a.x - b.x) <= SLACK && fabs(a.y - b.y) <= SLACK;
}

static wf_status add_inner_seam(const wf_detour_tile *tile, uint32_t index, uint32_t side, wf_seams *seams,
                                wf_error *error)
{
    const wf_detour_polygon *polygon = &tile->polygons[index];
    uint32_t beyond = polygon->neighbours[side] - 1U;
    const wf_detour_polygon *other = &tile->polygons[beyond];
    for (uint32_t back = 0; other->ground && back < other->corner_count; back++) {
        if (other->neighbours[back] != index + 1 ||
            !same_place(wf_detour_corner(tile, polygon, side), wf_detour_corner(tile, other, back + 1)) ||
            !same_place(wf_detour_corner(tile, polygon, side + 1), wf_detour_corner(tile, other, back)))
            continue;
        if (other->walkable && index < beyond &&
            !wf_array_push(seams, (wf_seam){polygon->first_side + side, other->first_side + back}))
            return wf_fail_memory(error);
        return WF_OK;
    }
    return wf_detour_refuse(tile, error, "it is inconsistent: polygon %u has the neighbour %u, but they share no edge",
                            index, beyond);
}

static bool add_border_side(const wf_detour_tile *tile, const wf_detour_polygon *polygon, uint32_t side, borders *all)
{
    uint32_t direction = polygon->neighbours[side] & 0xFFU;
    if (direction > 6 || direction % 2 == 1)
        return true;
    wf_point a = wf_detour_corner(tile, polygon, side), b = wf_detour_corner(tile, polygon, side + 1);
    if (direction % 4 == 2) {
        a = (wf_point){a.y, a.x, a.z};
        b = (wf_point){b.y, b.x, b.z};
    }
    wf_point low = a.y < b.y ? a : b, high = a.y < b.y ? b : a;
    return wf_array_push(&all->sides, (border_side){polygon->first_side + side, direction, (float)a.x, (float)low.y,
                                                    (float)high.y, (float)low.z, (float)high.z});
}

static wf_status read_sides(const wf_detour_tile *tile, borders *all, wf_seams *seams, wf_error *error)
{
    for (uint32_t index = 0; index < tile->polygon_count; index++) {
        const wf_detour_polygon *polygon = &tile->polygons[index];
        for (uint32_t side = 0; wf_detour_is_floor(polygon) && side < polygon->corner_count; side++) {
            if (polygon->neighbours[side] & WF_DETOUR_BORDER) {
                if (!add_border_side(tile, polygon, side, all))
                    return wf_fail_memory(error);
            } else if (polygon->neighbours[side] != 0) {
                WF_TRY(add_inner_seam(tile, index, side, seams, error));
            }
        }
    }
    return WF_OK;
}

static float height_at(const border_side *side, float along)
{
    float slope = (side->high_height - side->low_height) / (side->high - side->low);
    return slope * along + (side->low_height - slope * side->low);
}

/* Sides join if their heights cross, or are within twice the climb at either end of their overlap. */
static bool sides_join(const border_side *a, const border_side *b, float climb)
{
    if (b->direction != a->direction + 4 || fabsf(a->position - b->position) > SLACK)
        return false;
    float low = fmaxf(a->low, b->low) + SLACK, high = fminf(a->high, b->high) - SLACK;
    if (low > high)
        return false;
    float at_low = height_at(b, low) - height_at(a, low), at_high = height_at(b, high) - height_at(a, high);
    return at_low * at_high < 0 || fminf(fabsf(at_low), fabsf(at_high)) <= 2 * climb;
}

static wf_status join_side(const wf_detour_tiles *tiles, const wf_detour_tile *tile, const border_side *side,
                           uint32_t direction, borders *all, wf_seams *seams, wf_error *error)
{
    size_t count;
    const wf_detour_tile *layers = wf_detour_layers(tiles, tile, direction, &count);
    for (const wf_detour_tile *other = layers; other < layers + count; other++) {
        const size_t *first = &all->first[other - tiles->list.items];
        if (other == tile)
            continue;
        if (first[1] - first[0] >= all->comparisons_left || seams->count > all->most_seams)
            return wf_detour_blame(tile, error, "too many polygons lie along its border"), WF_TOO_LARGE;
        all->comparisons_left -= first[1] - first[0] + 1;
        for (size_t i = first[0]; i < first[1]; i++)
            if (sides_join(side, &all->sides.items[i], fmaxf(tile->climb, other->climb)) &&
                !wf_array_push(seams, (wf_seam){side->side, all->sides.items[i].side}))
                return wf_fail_memory(error);
    }
    return WF_OK;
}

static wf_status find_seams(const wf_detour_tiles *tiles, borders *all, wf_seams *seams, wf_error *error)
{
    for (size_t tile = 0; tile < tiles->list.count; tile++) {
        WF_TRY(read_sides(&tiles->list.items[tile], all, seams, error));
        all->first[tile + 1] = all->sides.count;
    }
    all->comparisons_left = COMPARISONS_AT_LEAST + (uint64_t)COMPARISONS_PER_SIDE * all->sides.count;
    all->most_seams = seams->count + SEAMS_PER_SIDE * all->sides.count;
    for (size_t i = 0, tile = 0; i < all->sides.count; i++) {
        const border_side *side = &all->sides.items[i];
        while (all->first[tile + 1] <= i)
            tile++;
        if (side->direction >= 4) /* found from the other side */
            continue;
        WF_TRY(join_side(tiles, &tiles->list.items[tile], side, side->direction, all, seams, error));
        WF_TRY(join_side(tiles, &tiles->list.items[tile], side, WF_DETOUR_INSIDE, all, seams, error));
    }
    return WF_OK;
}

wf_status wf_detour_find_seams(const wf_detour_tiles *tiles, wf_seams *seams, wf_error *error)
{
    borders all = {.first = wf_allocate(size_t, tiles->list.count + 1)};
    wf_status status = all.first ? find_seams(tiles, &all, seams, error) : wf_fail_memory(error);
    wf_array_free(&all.sides);
    free(all.first);
    return status;
}
