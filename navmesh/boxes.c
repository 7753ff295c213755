#include "navmesh/boxes.h"

#include <math.h>

#include "core/hash.h"

enum { MOST_WAITING = WF_BOX_FAN * WF_BOX_LEVELS, MOST_AT_A_POINT = 28 };

wf_box wf_box_empty(void)
{
    return (wf_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

void wf_box_include(wf_box *box, wf_point point)
{
    const double values[3] = {point.x, point.y, point.z};
    for (int axis = 0; axis < 3; axis++) {
        const float near = (float)values[axis];
        if (values[axis] < box->min[axis])
            box->min[axis] = near > values[axis] ? nextafterf(near, -INFINITY) : near;
        if (values[axis] > box->max[axis])
            box->max[axis] = near < values[axis] ? nextafterf(near, INFINITY) : near;
    }
}

typedef struct entry {
    float centre[3];
    uint32_t item;
} entry;

static int longest_axis(const entry *entries, uint32_t count)
{
    float min[3] = {INFINITY, INFINITY, INFINITY}, max[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = entries[i].centre[axis] < min[axis] ? entries[i].centre[axis] : min[axis];
            max[axis] = entries[i].centre[axis] > max[axis] ? entries[i].centre[axis] : max[axis];
        }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        longest = max[axis] - min[axis] > max[longest] - min[longest] ? axis : longest;
    return longest;
}

/* Brings to the front the `wanted` entries that come first along the axis. Pivots are scattered, so that no regular
 * order of the entries is a slow one. */
static void select_first(entry *entries, uint32_t count, uint32_t wanted, int axis)
{
    for (int64_t low = 0, high = (int64_t)count - 1; low < high;) {
        const uint64_t offset = wf_hash_add((uint64_t)low, (uint64_t)high) % (uint64_t)(high - low + 1);
        const float pivot = entries[low + (int64_t)offset].centre[axis];
        int64_t left = low, right = high;
        while (left <= right) {
            while (entries[left].centre[axis] < pivot)
                left++;
            while (entries[right].centre[axis] > pivot)
                right--;
            if (left > right)
                break;
            const entry moved = entries[left];
            entries[left++] = entries[right];
            entries[right--] = moved;
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
}

/* Splits at powers of two along the longest axis, so that the items under any one box lie close together. */
static void arrange(entry *entries, uint32_t count)
{
    uint32_t span = 1;
    while (span < count)
        span *= 2;
    for (; span > WF_BOX_FAN; span /= 2) {
        for (uint32_t begin = 0; begin + span / 2 < count; begin += span) {
            const uint32_t size = count - begin < span ? count - begin : span;
            select_first(entries + begin, size, span / 2, longest_axis(entries + begin, size));
        }
    }
}

static void fill_upper_levels(wf_box_tree *tree)
{
    for (uint32_t level = 1; level < tree->level_count; level++) {
        for (uint32_t i = 0; i < tree->first[level] - tree->first[level - 1]; i++) {
            const wf_box *own = &tree->boxes[tree->first[level - 1] + i];
            wf_box *above = &tree->boxes[tree->first[level] + i / WF_BOX_FAN];
            if (i % WF_BOX_FAN == 0)
                *above = *own;
            wf_box_include(above, (wf_point){own->min[0], own->min[1], own->min[2]});
            wf_box_include(above, (wf_point){own->max[0], own->max[1], own->max[2]});
        }
    }
}

wf_status wf_box_tree_make(wf_box_tree *tree, const wf_box *boxes, uint32_t count)
{
    *tree = (wf_box_tree){.level_count = 1, .first = {0, count}};
    for (uint32_t size = count; size > 1; tree->level_count++) {
        size = (size + WF_BOX_FAN - 1) / WF_BOX_FAN;
        tree->first[tree->level_count + 1] = tree->first[tree->level_count] + size;
    }
    tree->boxes = wf_allocate(wf_box, tree->first[tree->level_count]);
    tree->items = wf_allocate(uint32_t, count);
    entry *entries = wf_allocate(entry, count);
    if (!tree->boxes || !tree->items || !entries) {
        free(entries);
        return WF_NO_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        entries[i].item = i;
        for (int axis = 0; axis < 3; axis++)
            entries[i].centre[axis] = (boxes[i].min[axis] + boxes[i].max[axis]) / 2;
    }
    arrange(entries, count);
    for (uint32_t i = 0; i < count; i++) {
        tree->items[i] = entries[i].item;
        tree->boxes[i] = boxes[entries[i].item];
    }
    free(entries);
    fill_upper_levels(tree);
    return WF_OK;
}

void wf_box_tree_free(wf_box_tree *tree)
{
    free(tree->boxes);
    free(tree->items);
}

typedef struct branch {
    uint32_t level, number;
    double squared_distance;
} branch;

static uint32_t end_of_children(const wf_box_tree *tree, branch above)
{
    const uint32_t size = tree->first[above.level] - tree->first[above.level - 1],
                   end = (above.number + 1) * WF_BOX_FAN;
    return end < size ? end : size;
}

static inline double squared_gap(double value, double min, double max)
{
    const double above_min = value > min ? value : min, nearest = above_min < max ? above_min : max;
    return (value - nearest) * (value - nearest);
}

/* Within a ball if `squared_height` is 0, and otherwise a cylinder. */
static inline void visit_nearest_first(const wf_box_tree *tree, wf_point at, double squared_reach,
                                       double squared_height, wf_near_item_fn *visit, void *context)
{
    branch waiting[MOST_WAITING];
    waiting[0] = (branch){tree->level_count - 1, 0, 0};
    for (size_t count = 1; count > 0;) {
        const branch here = waiting[--count];
        if (here.squared_distance > squared_reach + squared_height)
            continue;
        if (here.level == 0) {
            squared_reach = visit(context, tree->items[here.number]);
            continue;
        }
        const size_t eldest = count;
        for (uint32_t i = here.number * WF_BOX_FAN, end = end_of_children(tree, here); i < end; i++) {
            const wf_box *box = &tree->boxes[tree->first[here.level - 1] + i];
            const double along =
                squared_gap(at.x, box->min[0], box->max[0]) + squared_gap(at.y, box->min[1], box->max[1]);
            if (along > squared_reach)
                continue;
            const double above = squared_gap(at.z, box->min[2], box->max[2]), squared = along + above;
            if (squared_height > 0 ? above > squared_height : squared > squared_reach)
                continue;
            size_t slot = count++;
            for (; slot > eldest && waiting[slot - 1].squared_distance < squared; slot--)
                waiting[slot] = waiting[slot - 1];
            waiting[slot] = (branch){here.level - 1, i, squared};
        }
    }
}

void wf_box_tree_near(const wf_box_tree *tree, wf_point at, double squared_reach, wf_near_item_fn *visit, void *context)
{
    visit_nearest_first(tree, at, squared_reach, 0, visit, context);
}

void wf_box_tree_about(const wf_box_tree *tree, wf_point at, double squared_reach, double height,
                       wf_near_item_fn *visit, void *context)
{
    visit_nearest_first(tree, at, squared_reach, height * height, visit, context);
}

void wf_box_tree_at(const wf_box_tree *tree, wf_point at, wf_near_item_fn *visit, void *context)
{
    const float x = (float)at.x, y = (float)at.y, z = (float)at.z;
    uint32_t lists[2][MOST_AT_A_POINT + WF_BOX_FAN] = {{0}}, *above = lists[0], *below = lists[1], count = 1;
    for (uint32_t level = tree->level_count - 1; level > 0; level--) {
        const wf_box *boxes = tree->boxes + tree->first[level - 1];
        uint32_t found = 0;
        for (uint32_t k = 0; k < count; k++) {
            const uint32_t end = end_of_children(tree, (branch){level, above[k], 0});
            for (uint32_t i = above[k] * WF_BOX_FAN; i < end; i++) {
                const float *min = boxes[i].min, *max = boxes[i].max;
                below[found] = i;
                found += (min[0] <= x) & (x <= max[0]) & (min[1] <= y) & (y <= max[1]) & (min[2] <= z) & (z <= max[2]);
            }
            if (found > MOST_AT_A_POINT)
                return;
        }
        uint32_t *spare = above;
        above = below;
        below = spare;
        count = found;
    }
    for (uint32_t k = 0; k < count; k++)
        visit(context, tree->items[above[k]]);
}

void wf_box_tree_within(const wf_box_tree *tree, const double *rect, wf_item_fn *visit, void *context)
{
    branch waiting[MOST_WAITING];
    waiting[0] = (branch){tree->level_count - 1, 0, 0};
    for (size_t count = 1; count > 0;) {
        const branch here = waiting[--count];
        const wf_box *box = &tree->boxes[tree->first[here.level] + here.number];
        if (box->max[0] < rect[0] || box->max[1] < rect[1] || box->min[0] > rect[2] || box->min[1] > rect[3])
            continue;
        if (here.level > 0)
            for (uint32_t i = end_of_children(tree, here); i-- > here.number * WF_BOX_FAN;)
                waiting[count++] = (branch){here.level - 1, i, 0};
        else if (!visit(context, tree->items[here.number]))
            return;
    }
}
