#include "hierarchy/world/standing.h"

#include <math.h>
#include <string.h>

enum { MOST_CELLS_ACROSS = 256 }; /* past this, a round or slanting block is not traced cell by cell */

static wf_extent extent_of(const wf_barrier *shape)
{
    return (wf_extent){{shape->min.x - shape->reach, shape->min.y - shape->reach},
                       {shape->max.x + shape->reach, shape->max.y + shape->reach}};
}

static double middle_of(const wf_standing_block *block, int axis)
{
    return axis ? block->shape.min.y + block->shape.max.y : block->shape.min.x + block->shape.max.x;
}

/* Leaves the median along the axis in the middle, with none greater before it and none less after. */
static void split(wf_standing_block *blocks, int64_t count, int axis)
{
    const int64_t middle = count / 2;
    for (int64_t low = 0, high = count - 1; low < high;) {
        const double pivot = middle_of(&blocks[middle], axis);
        int64_t i = low, j = high;
        while (i <= j) {
            while (middle_of(&blocks[i], axis) < pivot)
                i++;
            while (middle_of(&blocks[j], axis) > pivot)
                j--;
            if (i <= j) {
                const wf_standing_block swapped = blocks[i];
                blocks[i++] = blocks[j];
                blocks[j--] = swapped;
            }
        }
        low = j < middle ? i : low;
        high = i > middle ? j : high;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the stretch
static void arrange(wf_standing_block *blocks, wf_extent *extents, uint32_t count)
{
    if (count == 0)
        return;
    wf_extent all = extent_of(&blocks[0].shape);
    for (uint32_t i = 1; i < count; i++) {
        const wf_extent own = extent_of(&blocks[i].shape);
        for (int axis = 0; axis < 2; axis++) {
            all.min[axis] = own.min[axis] < all.min[axis] ? own.min[axis] : all.min[axis];
            all.max[axis] = own.max[axis] > all.max[axis] ? own.max[axis] : all.max[axis];
        }
    }
    const uint32_t half = count / 2;
    split(blocks, count, all.max[1] - all.min[1] > all.max[0] - all.min[0]);
    extents[half] = all;
    arrange(blocks, extents, half);
    arrange(blocks + half + 1, extents + half + 1, count - half - 1);
}

wf_block_tree *wf_block_tree_make(const wf_standing_block *blocks, uint32_t count)
{
    wf_block_tree *tree = malloc(sizeof *tree + count * (sizeof *tree->blocks + sizeof *tree->extents));
    if (!tree)
        return NULL;
    *tree = (wf_block_tree){.blocks = (void *)(tree + 1), .count = count, .holders = 1};
    tree->extents = (void *)(tree->blocks + count);
    memcpy(tree->blocks, blocks, count * sizeof *blocks);
    arrange(tree->blocks, tree->extents, count);
    return tree;
}

wf_block_tree *wf_block_tree_hold(wf_block_tree *tree)
{
    atomic_fetch_add_explicit(&tree->holders, 1, memory_order_relaxed);
    return tree;
}

void wf_block_tree_release(wf_block_tree *tree)
{
    if (tree && atomic_fetch_sub_explicit(&tree->holders, 1, memory_order_acq_rel) == 1)
        free(tree);
}

/* They are apart if either axis, or the line's own normal, separates them. */
static bool is_near(const wf_extent *extent, wf_point from, wf_point to, double margin)
{
    const double dx = (to.x - from.x) / 2, dy = (to.y - from.y) / 2;
    const double wide = (extent->max[0] - extent->min[0]) / 2 + margin;
    const double tall = (extent->max[1] - extent->min[1]) / 2 + margin;
    const double x = (extent->min[0] + extent->max[0]) / 2 - (from.x + dx);
    const double y = (extent->min[1] + extent->max[1]) / 2 - (from.y + dy);
    return fabs(x) <= wide + fabs(dx) && fabs(y) <= tall + fabs(dy) &&
           fabs(x * dy - y * dx) <= wide * fabs(dy) + tall * fabs(dx);
}

bool wf_block_tree_find(const wf_block_tree *tree, wf_point from, wf_point to, double margin, wf_take_block_fn *take,
                        void *context)
{
    struct {
        uint32_t first, count;
    } waiting[34];
    waiting[0].first = 0;
    waiting[0].count = tree->count;
    margin += 1e-3; /* more than anything here rounds by */
    for (int depth = 0; depth >= 0;) {
        const uint32_t first = waiting[depth].first, count = waiting[depth].count, middle = first + count / 2;
        if (count == 0 || !is_near(&tree->extents[middle], from, to, margin)) {
            depth--;
            continue;
        }
        const wf_extent own = extent_of(&tree->blocks[middle].shape);
        if (is_near(&own, from, to, margin) && take(context, middle))
            return true;
        waiting[depth].count = count / 2;
        waiting[++depth].first = middle + 1;
        waiting[depth].count = count - count / 2 - 1;
    }
    return false;
}

const wf_blocked_zone *wf_standing_in(const wf_standing *standing, uint32_t zone)
{
    for (size_t low = 0, high = standing ? standing->zones.count : 0; low < high;) {
        const size_t middle = (low + high) / 2;
        if (standing->zones.items[middle].zone == zone)
            return &standing->zones.items[middle];
        if (standing->zones.items[middle].zone < zone)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* Columns and rows of a grid, bounds included. */
typedef struct cell_box {
    double left, top, right, bottom;
} cell_box;

static bool holds_cell(const wf_ground *grid, const wf_barrier *shape, double column, double row)
{
    return wf_barrier_holds(shape, (wf_point){grid->min.x + (column + 0.5) * grid->grain,
                                              grid->min.y + (row + 0.5) * grid->grain, shape->min.z});
}

/* A traveller may touch a wall. */
static bool offer_cells(const wf_ground *grid, const wf_barrier *shape, cell_box cells, double radius,
                        wf_take_shape_fn *take, void *context)
{
    const wf_barrier around = {
        .min = {grid->min.x + cells.left * grid->grain, grid->min.y + cells.top * grid->grain, shape->min.z},
        .max = {grid->min.x + (cells.right + 1) * grid->grain, grid->min.y + (cells.bottom + 1) * grid->grain,
                shape->max.z},
        .reach = radius - WF_BARRIER_SLACK * grid->grain};
    return cells.left <= cells.right && cells.top <= cells.bottom && take(context, &around);
}

/* A convex shape holds one run of each row, and like runs make one box. */
static bool offer_runs(const wf_ground *grid, const wf_barrier *shape, cell_box all, double radius,
                       wf_take_shape_fn *take, void *context)
{
    cell_box box = {1, 1, 0, 0};
    for (int i = 0; i <= (int)(all.bottom - all.top); i++) {
        cell_box run = {all.left, all.top + i, all.right, all.top + i};
        while (run.left <= run.right && !holds_cell(grid, shape, run.left, run.top))
            run.left++;
        while (run.left < run.right && !holds_cell(grid, shape, run.right, run.top))
            run.right--;
        if (i > 0 && run.left == box.left && run.right == box.right) {
            box.bottom++;
            continue;
        }
        if (offer_cells(grid, shape, box, radius, take, context))
            return true;
        box = run;
    }
    return offer_cells(grid, shape, box, radius, take, context);
}

bool wf_find_block_shape(const wf_ground *ground, const wf_barrier *block, double radius, wf_take_shape_fn *take,
                         void *context)
{
    const double grain = ground->grain;
    wf_barrier shape = *block;
    shape.reach += grain > 0 ? WF_BARRIER_SLACK * grain : radius;
    if (grain == 0 || radius <= ground->free_radius)
        return take(context, &shape);
    const wf_extent extent = extent_of(&shape);
    const cell_box all = {
        ceil((extent.min[0] - ground->min.x) / grain - 0.5), ceil((extent.min[1] - ground->min.y) / grain - 0.5),
        floor((extent.max[0] - ground->min.x) / grain - 0.5), floor((extent.max[1] - ground->min.y) / grain - 0.5)};
    if (!block->corners && block->reach == 0)
        return offer_cells(ground, &shape, all, radius, take, context);
    if (all.right - all.left < MOST_CELLS_ACROSS && all.bottom - all.top < MOST_CELLS_ACROSS)
        return offer_runs(ground, &shape, all, radius, take, context);
    shape.reach += radius + 0.71 * grain; /* as far as the corner of any cell that it holds */
    return take(context, &shape);
}
