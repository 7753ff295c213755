/* Exact tests of discs against terrain, which is taken as boxes: runs of blocked cells, and walls of no thickness. */
#include "crowd/field_layers.h"

/* How much of a long sweep is searched at once, where terrain is near. */
enum { SWEEP_PIECE = 4 * WF_ONE };

typedef struct terrain_box {
    wf_vector min, max;
} terrain_box;

/* Returns false to stop. */
typedef bool terrain_fn(void *context, terrain_box box);

/* A layer's bits stand for boxes that start `inset` into their cells and end with them. */
WF_HOT_INLINE bool visit_layer_boxes(const wf_battlefield *field, const uint64_t *layer, wf_vector inset,
                                     wf_cell_box cells, terrain_fn *visit, void *context)
{
    for (int32_t left = cells.min_x; left <= cells.max_x; left += 63) {
        const int32_t count = cells.max_x - left < 63 ? cells.max_x - left + 1 : 63;
        const size_t start = wf_field_bit(field, left, cells.min_y), shift = start % 64;
        const uint64_t *word = layer + start / 64, mask = (UINT64_C(1) << count) - 1;
        for (int32_t y = cells.min_y; y <= cells.max_y; y++, word += field->stride)
            for (uint64_t bits = (word[0] >> shift | word[1] << 1 << (63 - shift)) & mask; bits;) {
                const int32_t first = wf_lowest_bit(bits);
                const int32_t end = first + (inset.x ? 1 : wf_lowest_bit(~(bits >> first)));
                const terrain_box box = {{(left + first) * WF_ONE + inset.x, y * WF_ONE + inset.y},
                                         {(left + end) * WF_ONE, (y + 1) * WF_ONE}};
                if (!visit(context, box))
                    return false;
                bits &= UINT64_MAX << end;
            }
    }
    return true;
}

/* The cell that holds a place, or the nearest of the rim. */
static int32_t cell_or_rim(int64_t place, int32_t side)
{
    return (int32_t)((uint64_t)wf_field_clamp(place + WF_ONE, 0, (int64_t)(side + 1) * WF_ONE) / WF_ONE) - 1;
}

/* Visits at least the terrain nearer than `reach` to the box with those two corners. False if it was stopped. */
WF_HOT_INLINE bool visit_terrain(const wf_battlefield *field, wf_vector a, wf_vector b, int64_t reach,
                                 terrain_fn *visit, void *context)
{
    const wf_cell_box cells = {cell_or_rim((a.x < b.x ? a.x : b.x) - reach, field->width),
                               cell_or_rim((a.y < b.y ? a.y : b.y) - reach, field->height),
                               cell_or_rim((a.x > b.x ? a.x : b.x) + reach - 1, field->width),
                               cell_or_rim((a.y > b.y ? a.y : b.y) + reach - 1, field->height)};
    if (!visit_layer_boxes(field, field->blocked, (wf_vector){0, 0}, cells, visit, context))
        return false;
    return !field->has_walls ||
           (visit_layer_boxes(field, field->walls_x, (wf_vector){WF_ONE, 0}, cells, visit, context) &&
            visit_layer_boxes(field, field->walls_y, (wf_vector){0, WF_ONE}, cells, visit, context));
}

static wf_vector nearest_on_terrain(terrain_box box, wf_vector at)
{
    return (wf_vector){(wf_fixed)wf_field_clamp(at.x, box.min.x, box.max.x),
                       (wf_fixed)wf_field_clamp(at.y, box.min.y, box.max.y)};
}

static int64_t squared_way_to_terrain(terrain_box box, wf_vector at)
{
    const wf_vector way = wf_minus(nearest_on_terrain(box, at), at);
    return wf_dot(way, way);
}

/* ---- Discs and sweeps ---- */

typedef struct disc_sweep {
    wf_vector from, to, along;
    int64_t squared_radius;
    int64_t far_aside; /* at least the radius times the length */
} disc_sweep;

typedef struct wide_product {
    uint64_t high, low;
} wide_product;

static wide_product multiply_wide(uint64_t a, uint64_t b)
{
    const uint64_t a_low = a & UINT32_MAX, a_high = a >> 32, b_low = b & UINT32_MAX, b_high = b >> 32;
    const uint64_t first = a_high * b_low + (a_low * b_low >> 32), second = a_low * b_high + (first & UINT32_MAX);
    return (wide_product){a_high * b_high + (first >> 32) + (second >> 32), a * b};
}

/* Whether the sweep runs over a point between its ends. */
static bool sweep_runs_over(const disc_sweep *sweep, wf_vector point)
{
    const wf_vector offset = wf_minus(point, sweep->from);
    const int64_t cross = wf_cross(sweep->along, offset), aside = cross < 0 ? -cross : cross;
    const int64_t ahead = wf_dot(sweep->along, offset), squared_length = wf_dot(sweep->along, sweep->along);
    if (aside >= sweep->far_aside || ahead <= 0 || ahead >= squared_length)
        return false;
    const wide_product gap = multiply_wide((uint64_t)aside, (uint64_t)aside);
    const wide_product need = multiply_wide((uint64_t)sweep->squared_radius, (uint64_t)squared_length);
    return gap.high != need.high ? gap.high < need.high : gap.low < need.low;
}

static bool spans_meet(wf_fixed a, wf_fixed b, wf_fixed low, wf_fixed high)
{
    return (a >= low || b >= low) && (a <= high || b <= high);
}

/* A line and a box that do not meet are nearest at an end of the one, or at the other's corner nearest the line. */
static bool sweep_misses_box(void *context, terrain_box box)
{
    const disc_sweep *sweep = context;
    const bool rises = sweep->along.y > 0, advances = sweep->along.x > 0;
    const wf_vector least = {rises ? box.max.x : box.min.x, advances ? box.min.y : box.max.y};
    const wf_vector most = {rises ? box.min.x : box.max.x, advances ? box.max.y : box.min.y};
    const int64_t least_aside = wf_cross(sweep->along, wf_minus(least, sweep->from));
    const int64_t most_aside = wf_cross(sweep->along, wf_minus(most, sweep->from));
    if (least_aside >= sweep->far_aside || most_aside <= -sweep->far_aside)
        return true;
    if (squared_way_to_terrain(box, sweep->to) < sweep->squared_radius ||
        squared_way_to_terrain(box, sweep->from) < sweep->squared_radius)
        return false;
    if (least_aside > 0 || most_aside < 0)
        return !sweep_runs_over(sweep, least_aside > 0 ? least : most);
    return !spans_meet(sweep->from.x, sweep->to.x, box.min.x, box.max.x) ||
           !spans_meet(sweep->from.y, sweep->to.y, box.min.y, box.max.y);
}

static bool disc_misses_box(void *context, terrain_box box)
{
    const disc_sweep *disc = context;
    return squared_way_to_terrain(box, disc->from) >= disc->squared_radius;
}

static bool disc_is_on_field(const wf_battlefield *field, wf_vector at, wf_fixed radius)
{
    return at.x >= radius && at.y >= radius && at.x <= field->width * WF_ONE - radius &&
           at.y <= field->height * WF_ONE - radius;
}

bool wf_disc_fits(const wf_crowd *crowd, wf_vector at, wf_fixed radius)
{
    radius = radius > 0 ? radius : 1;
    if (radius <= wf_open_reach(crowd, at))
        return true;
    disc_sweep disc = {.from = at, .squared_radius = (int64_t)radius * radius};
    return disc_is_on_field(crowd->field, at, radius) &&
           visit_terrain(crowd->field, at, at, radius, disc_misses_box, &disc);
}

bool wf_sweep_fits(const wf_crowd *crowd, wf_vector from, wf_vector to, wf_fixed radius)
{
    const wf_battlefield *field = crowd->field;
    radius = radius > 0 ? radius : 1;
    if (!disc_is_on_field(field, from, radius) || !disc_is_on_field(field, to, radius))
        return false;
    const wf_vector along = wf_minus(to, from);
    const int64_t wide = along.x < 0 ? -along.x : along.x, tall = along.y < 0 ? -along.y : along.y;
    const int64_t span = wide > tall ? wide : tall;
    if (span == 0)
        return wf_disc_fits(crowd, from, radius);

    /* Leaps through the open, and elsewhere tests what is near against the whole sweep. The points on the way are
     * rounded, so each reaches one further; the answer does not depend on them. */
    disc_sweep sweep = {from, to, along, (int64_t)radius * radius, radius * (span + (wide + tall - span + 1) / 2)};
    wf_vector here = from;
    for (int64_t done = 0; done < span;) {
        const int64_t leap = (int64_t)wf_open_reach(crowd, here) - radius - 1;
        const bool open = leap >= WF_ONE || leap >= span - done;
        done += open ? leap : SWEEP_PIECE;
        const wf_vector next = done < span ? wf_plus(from, wf_scaled(along, done, span)) : to;
        if (!open && !visit_terrain(field, here, next, (int64_t)radius + 1, sweep_misses_box, &sweep))
            return false;
        here = next;
    }
    return true;
}

/* ---- The nearest walls ---- */

typedef struct wall_search {
    wf_vector at, best;
    int64_t best_square;
    const wf_vector *found;
    uint32_t count;
} wall_search;

/* Keeps the nearest box that is not wholly behind a point already found. */
static bool weigh_wall_box(void *context, terrain_box box)
{
    wall_search *search = context;
    const int64_t square = squared_way_to_terrain(box, search->at);
    if (square >= search->best_square)
        return true;
    for (uint32_t i = 0; i < search->count; i++) {
        const wf_vector facing = wf_minus(search->at, search->found[i]);
        const wf_vector foremost = {facing.x > 0 ? box.max.x : box.min.x, facing.y > 0 ? box.max.y : box.min.y};
        if (wf_dot(facing, wf_minus(foremost, search->found[i])) <= 0)
            return true;
    }
    search->best = nearest_on_terrain(box, search->at);
    search->best_square = square;
    return true;
}

uint32_t wf_nearest_walls(const wf_crowd *crowd, wf_vector at, wf_fixed reach, wf_vector *points, uint32_t room)
{
    if (room == 0 || reach < 0 || wf_is_in_the_open(crowd, at, reach))
        return 0;
    if (!disc_is_on_field(crowd->field, at, 0)) {
        points[0] = at;
        return 1;
    }
    const int64_t too_far = (int64_t)reach * reach + 1;
    wall_search search = {.at = at, .found = points};
    while (search.count < room) {
        search.best_square = too_far;
        visit_terrain(crowd->field, at, at, (int64_t)reach + 1, weigh_wall_box, &search);
        if (search.best_square == too_far)
            break;
        points[search.count++] = search.best;
    }
    return search.count;
}
