/* Finds the open edges that lie along each other: T-junctions, and the two sides of a tile border. */
#include "navmesh/mend/mender.h"

enum { LEAF_EDGES = 8, MOST_ROUNDS = 3 };

#define OPPOSED (-0.9) /* the cosine between edges that may join */

typedef struct box {
    wf_point min, max;
} box;

typedef struct open_edge {
    uint64_t key;
    uint32_t edge;
} open_edge;

/* Edges along a Z curve, under a complete binary tree of boxes. Node n has the children 2n and 2n + 1. */
typedef struct tree {
    WF_ARRAY(open_edge) open;
    box *boxes;
    size_t leaves;
} tree;

/* Whether a and b face each other over some length. `stray` is how far apart they are there, on the ground. */
static bool measure(const wf_mender *mender, uint32_t a, uint32_t b, wf_mend_joint *joint, double *stray)
{
    wf_point a0 = wf_mend_start(mender, a), a1 = wf_mend_end(mender, a);
    wf_point b0 = wf_mend_start(mender, b), b1 = wf_mend_end(mender, b);
    double facing = (a1.x - a0.x) * (b1.x - b0.x) + (a1.y - a0.y) * (b1.y - b0.y);
    if (facing >= 0 || mender->edges.items[a].cell == mender->edges.items[b].cell)
        return false;
    double length = wf_mend_distance(a0, a1);
    double offset = ((b0.x - a0.x) * (a1.x - a0.x) + (b0.y - a0.y) * (a1.y - a0.y)) / length, span = -facing / length;
    *joint = (wf_mend_joint){a, b, fmax(0, offset - span), fmin(length, offset), offset, 0};
    if (joint->high - joint->low <= mender->options.weld || facing > OPPOSED * length * wf_mend_distance(b0, b1))
        return false;
    *stray = 0;
    for (int end = 0; end < 2; end++) {
        double along = end ? joint->high : joint->low;
        wf_point on_a = wf_mend_between(a0, a1, along / length),
                 on_b = wf_mend_between(b0, b1, (offset - along) / span);
        *stray = fmax(*stray, wf_mend_distance(on_a, on_b));
        joint->rise = fmax(joint->rise, fabs(on_a.z - on_b.z));
    }
    return true;
}

static wf_status try_pair(wf_mender *mender, uint32_t a, uint32_t b, bool given)
{
    wf_mend_joint joint;
    double stray;
    if (!measure(mender, a, b, &joint, &stray) ||
        (!given && (stray > mender->options.weld || joint.rise > mender->options.step + mender->options.weld)))
        return WF_OK;
    WF_TRY(wf_mend_spend(mender, 200)); /* bounds the memory too */
    return wf_array_push(&mender->joints, joint) ? WF_OK : wf_fail_memory(mender->error);
}

static box unite(box a, box b)
{
    return (box){{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y), fmin(a.min.z, b.min.z)},
                 {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y), fmax(a.max.z, b.max.z)}};
}

static box empty_box(void)
{
    return (box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static box box_of(const wf_mender *mender, uint32_t edge)
{
    wf_point a = wf_mend_start(mender, edge), b = wf_mend_end(mender, edge);
    return unite((box){a, a}, (box){b, b});
}

static uint64_t spread_bits(double share)
{
    uint64_t bits = (uint64_t)(share * UINT32_MAX);
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFFU;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FFU;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0FU;
    bits = (bits | bits << 2) & 0x3333333333333333U;
    return (bits | bits << 1) & 0x5555555555555555U;
}

static int by_key(const void *left, const void *right)
{
    const open_edge *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->edge > b->edge) - (a->edge < b->edge);
}

static void sort_edges(const wf_mender *mender, tree *edges)
{
    box all = empty_box();
    for (size_t i = 0; i < edges->open.count; i++)
        all = unite(all, box_of(mender, edges->open.items[i].edge));
    double size = fmax(all.max.x - all.min.x, all.max.y - all.min.y) + 1;
    for (size_t i = 0; i < edges->open.count; i++) {
        open_edge *open = &edges->open.items[i];
        wf_point middle = wf_mend_between(wf_mend_start(mender, open->edge), wf_mend_end(mender, open->edge), 0.5);
        open->key = spread_bits((middle.x - all.min.x) / size) | spread_bits((middle.y - all.min.y) / size) << 1;
    }
    qsort(edges->open.items, edges->open.count, sizeof *edges->open.items, by_key);
}

static bool build_boxes(const wf_mender *mender, tree *edges)
{
    for (edges->leaves = 1; edges->leaves * LEAF_EDGES < edges->open.count;)
        edges->leaves *= 2;
    edges->boxes = wf_allocate(box, 2 * edges->leaves);
    if (!edges->boxes)
        return false;
    for (size_t leaf = 0; leaf < edges->leaves; leaf++) {
        box all = empty_box();
        for (size_t i = leaf * LEAF_EDGES; i < (leaf + 1) * LEAF_EDGES && i < edges->open.count; i++)
            all = unite(all, box_of(mender, edges->open.items[i].edge));
        edges->boxes[edges->leaves + leaf] = all;
    }
    for (size_t node = edges->leaves - 1; node > 0; node--)
        edges->boxes[node] = unite(edges->boxes[2 * node], edges->boxes[2 * node + 1]);
    return true;
}

/* Whether the box meets the strip round the edge from a to b, whose own box is `reach`. */
static bool meets(const box *node, const box *reach, wf_point a, wf_point b, double margin)
{
    if (node->min.x > reach->max.x || node->max.x < reach->min.x || node->min.y > reach->max.y ||
        node->max.y < reach->min.y || node->min.z > reach->max.z || node->max.z < reach->min.z)
        return false;
    double half_x = (node->max.x - node->min.x) / 2 + margin, half_y = (node->max.y - node->min.y) / 2 + margin;
    return fabs(wf_mend_turn(a, b, wf_mend_between(node->min, node->max, 0.5))) <=
           fabs(b.x - a.x) * half_y + fabs(b.y - a.y) * half_x;
}

/* Tries one edge against those after it in the tree. */
static wf_status search(wf_mender *mender, const tree *edges, size_t index)
{
    uint32_t edge = edges->open.items[index].edge;
    wf_point a = wf_mend_start(mender, edge), b = wf_mend_end(mender, edge);
    double margin = mender->options.weld + 1e-6, rise = mender->options.step + margin;
    box reach = box_of(mender, edge);
    reach.min = (wf_point){reach.min.x - margin, reach.min.y - margin, reach.min.z - rise};
    reach.max = (wf_point){reach.max.x + margin, reach.max.y + margin, reach.max.z + rise};
    uint64_t effort = 0;
    for (size_t node = edges->leaves + index / LEAF_EDGES;; effort++) {
        if (meets(&edges->boxes[node], &reach, a, b, margin)) {
            if (node < edges->leaves) {
                node *= 2;
                continue;
            }
            size_t first = (node - edges->leaves) * LEAF_EDGES;
            for (size_t i = first > index ? first : index + 1; i < first + LEAF_EDGES && i < edges->open.count; i++)
                WF_TRY(try_pair(mender, edge, edges->open.items[i].edge, false));
            effort += LEAF_EDGES;
        }
        while (node % 2 == 1)
            node /= 2;
        if (node++ == 0)
            return wf_mend_spend(mender, effort);
    }
}

static bool is_open(const wf_mender *mender, uint32_t edge)
{
    return edge != WF_NONE && mender->edges.items[edge].cell != WF_NONE && mender->edges.items[edge].twin == WF_NONE;
}

/* An edge whose given neighbour was dropped is searched with, to find what lay beyond that sliver. */
static wf_status gather_given(wf_mender *mender, tree *edges)
{
    for (size_t i = 0; i < mender->options.seams->count; i++) {
        wf_seam seam = mender->options.seams->items[i];
        uint32_t a = mender->edge_of_side[seam.a], b = mender->edge_of_side[seam.b], kept = a == WF_NONE ? b : a;
        if (is_open(mender, a) && is_open(mender, b))
            WF_TRY(try_pair(mender, a, b, true));
        else if ((a == WF_NONE || b == WF_NONE) && is_open(mender, kept) &&
                 !wf_array_push(&edges->open, (open_edge){0, kept}))
            return wf_fail_memory(mender->error);
    }
    return WF_OK;
}

static wf_status gather_open(const wf_mender *mender, tree *edges)
{
    for (uint32_t edge = 0; edge < mender->edges.count; edge++)
        if (is_open(mender, edge) && !wf_array_push(&edges->open, (open_edge){0, edge}))
            return wf_fail_memory(mender->error);
    return WF_OK;
}

static wf_status find_joints(wf_mender *mender, tree *edges)
{
    WF_TRY(mender->options.seams ? gather_given(mender, edges) : gather_open(mender, edges));
    if (edges->open.count == 0)
        return WF_OK;
    sort_edges(mender, edges);
    if (!build_boxes(mender, edges))
        return wf_fail_memory(mender->error);
    for (size_t i = 0; i < edges->open.count; i++)
        WF_TRY(search(mender, edges, i));
    return WF_OK;
}

/* Stitching could turn a thin cell inside out. Its neighbours are near enough to be stitched to each other. */
static bool drop_thin_cells(wf_mender *mender)
{
    uint32_t before = mender->report->slivers;
    for (size_t i = 0; i < 2 * mender->joints.count; i++) {
        const wf_mend_joint *joint = &mender->joints.items[i / 2];
        uint32_t cell = mender->edges.items[i % 2 ? joint->b : joint->a].cell;
        if (cell != WF_NONE && mender->cells.items[cell].thin) {
            wf_mend_drop_cell(mender, cell);
            mender->report->slivers++;
        }
    }
    return mender->report->slivers > before;
}

wf_status wf_mend_find_joints(wf_mender *mender)
{
    for (int round = 1;; round++) {
        tree edges = {0};
        mender->joints.count = 0;
        wf_status status = find_joints(mender, &edges);
        wf_array_free(&edges.open);
        free(edges.boxes);
        if (status != WF_OK || mender->options.seams || round == MOST_ROUNDS || !drop_thin_cells(mender))
            return status;
    }
}
