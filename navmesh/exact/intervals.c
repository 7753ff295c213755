/* A* over cones: all the straight lines from one root through one interval of an edge. A cone is carried across a cell
 * to its far edges; where it grazes the corner of a wall, that corner becomes the root for what lies in the shadow.
 *
 * It ends because a cone only ever moves away from its root, and a vertex is made a root, or a cell swept from its own
 * outline, only by a line that is shorter than all before it. */
#include "navmesh/exact/intervals.h"

#define ARRIVED WF_NONE /* in the queue */
#define MOST_TURNS 64   /* round one vertex; past this it is taken for a corner, which costs only time */

typedef struct wf_root {
    wf_bend bend;
    double length; /* from the start */
    uint32_t previous;
    uint32_t vertex; /* WF_NONE unless it is a corner */
} root;

typedef struct ray {
    wf_xy at;      /* where it meets the edge */
    wf_xy heading; /* kept from edge to edge, so that rounding does not bend it */
} ray;

typedef struct wf_cone {
    ray right, left;
    uint32_t root;
    uint32_t edge; /* of the cell that it is about to enter */
    bool flat;     /* the root is in line with the edge, and there are no headings */
} cone;

typedef struct search {
    wf_intervals *memory;
    wf_cells *cells;
    wf_xy goal;
    uint32_t goal_cell;
    uint32_t last_root; /* of the shortest whole line so far */
    double shortest;
    cone held; /* the first that an expansion made: if it stays alone, it need not be queued */
    uint32_t made;
} search;

void wf_intervals_free(wf_intervals *memory)
{
    wf_array_free(&memory->roots);
    wf_array_free(&memory->cones);
    wf_array_free(&memory->sweeps);
    wf_array_free(&memory->spare_cones);
    wf_array_free(&memory->vertex_rounds);
    wf_array_free(&memory->vertex_lengths);
    wf_array_free(&memory->queue);
}

/* Gives the root before it if memory runs out, which also ends the search. */
static uint32_t add_root(search *s, uint32_t previous, wf_xy at, uint32_t cell, uint32_t vertex)
{
    wf_intervals *memory = s->memory;
    const root *before = &memory->roots.items[previous];
    const root added = {
        {at, s->cells->cells.items[cell].face}, before->length + wf_xy_distance(before->bend.at, at), previous, vertex};
    if (memory->roots.count < WF_NONE && wf_array_push(&memory->roots, added))
        return (uint32_t)memory->roots.count - 1;
    s->cells->failed = true;
    return previous;
}

/* The shortest line from the root through the interval to the goal, were there no walls. */
static double least_length(const search *s, const cone *c)
{
    const root *from = &s->memory->roots.items[c->root];
    const wf_xy at = from->bend.at, along = wf_xy_minus(c->left.at, c->right.at);
    wf_xy goal = s->goal;
    if (c->flat)
        return from->length + wf_xy_distance(at, goal);
    const double behind = wf_xy_cross(along, wf_xy_minus(goal, c->right.at));
    if (behind > 0) {
        /* A short interval gives its line too roughly to mirror the goal in it. */
        const wf_xy edge = wf_xy_minus(s->cells->edges.items[c->edge].at, wf_edge_end(s->cells, c->edge));
        const double twice = 2 * wf_xy_cross(edge, wf_xy_minus(goal, c->right.at)) / wf_xy_dot(edge, edge);
        goal = (wf_xy){goal.x + twice * edge.y, goal.y - twice * edge.x};
    }
    const wf_xy towards = wf_xy_minus(goal, at);
    const ray *bound = wf_xy_cross(c->right.heading, towards) < 0  ? &c->right
                       : wf_xy_cross(c->left.heading, towards) > 0 ? &c->left
                                                                   : NULL;
    if (!bound)
        return from->length + wf_xy_distance(at, goal);
    return from->length + wf_xy_distance(at, bound->at) + wf_xy_distance(bound->at, goal);
}

static void queue_cone(search *s, const cone *c)
{
    wf_intervals *memory = s->memory;
    const double key = least_length(s, c);
    if (key >= s->shortest)
        return;
    uint32_t number = (uint32_t)memory->cones.count;
    if (memory->spare_cones.count > 0)
        memory->cones.items[number = memory->spare_cones.items[--memory->spare_cones.count]] = *c;
    else if (number == ARRIVED || !wf_array_push(&memory->cones, *c))
        s->cells->failed = true;
    s->cells->failed |= !wf_queue_push(&memory->queue, key, number);
}

/* A root in line with an edge moves onto it, and then sees the whole cell. False if an earlier one did as well. */
static bool flatten(search *s, cone *c)
{
    wf_intervals *memory = s->memory;
    wf_edge *edge = &s->cells->edges.items[c->edge];
    if (edge->sweeps == WF_NONE) {
        if (!wf_array_reserve(&memory->sweeps, memory->sweeps.count + 2)) {
            s->cells->failed = true;
            return false;
        }
        edge->sweeps = (uint32_t)(memory->sweeps.count / 2);
        memory->sweeps.items[memory->sweeps.count++] = INFINITY;
        memory->sweeps.items[memory->sweeps.count++] = INFINITY;
    }
    const root from = memory->roots.items[c->root];
    const wf_xy at = wf_nearest_between(c->right.at, c->left.at, from.bend.at);
    const wf_xy ends[2] = {edge->at, wf_edge_end(s->cells, c->edge)};
    const double step = wf_xy_distance(from.bend.at, at);
    bool shorter = false;
    for (size_t i = 0; i < 2; i++) {
        double *best = &memory->sweeps.items[2 * (size_t)edge->sweeps + i];
        const double length = from.length + step + wf_xy_distance(at, ends[i]);
        if (length < *best - s->cells->slack) {
            *best = length;
            shorter = true;
        }
    }
    if (shorter && step > s->cells->slack)
        c->root = add_root(s, c->root, at, edge->cell, WF_NONE);
    c->flat = true;
    return shorter;
}

static bool has_heading(const ray *r)
{
    return r->heading.x != 0 || r->heading.y != 0;
}

/* Sends a cone out through an edge. A ray given with no heading is aimed at its point. */
static void pass(search *s, uint32_t from, uint32_t edge, ray right, ray left)
{
    wf_cells *cells = s->cells;
    cone c = {right, left, from, wf_cells_twin(cells, edge), false};
    if (c.edge == WF_NONE)
        return;
    const uint32_t cell = cells->edges.items[c.edge].cell;
    if (cells->cells.items[cell].exits < 2 && cell != s->goal_cell)
        return;
    const wf_xy at = s->memory->roots.items[from].bend.at;
    if (wf_is_left_by(cells->edges.items[edge].at, wf_edge_end(cells, edge), at, cells->slack)) {
        c.right.heading = has_heading(&right) ? right.heading : wf_heading(at, right.at);
        c.left.heading = has_heading(&left) ? left.heading : wf_heading(at, left.at);
    } else if (!flatten(s, &c)) {
        return;
    }
    if (s->made++ == 0)
        s->held = c;
    else
        queue_cone(s, &c);
}

static void arrive(search *s, uint32_t from)
{
    const root *last = &s->memory->roots.items[from];
    const double length = last->length + wf_xy_distance(last->bend.at, s->goal);
    if (length >= s->shortest)
        return;
    s->shortest = length;
    s->last_root = from;
    s->cells->failed |= !wf_queue_push(&s->memory->queue, length, ARRIVED);
}

/* From a root that is in the cell or on its outline. */
static void sweep(search *s, uint32_t from, uint32_t cell, uint32_t entrance)
{
    const wf_cell own = s->cells->cells.items[cell];
    if (cell == s->goal_cell) {
        arrive(s, from);
        return;
    }
    for (uint32_t edge = own.first; edge < own.first + own.count; edge++)
        if (edge != entrance && s->cells->edges.items[edge].beyond != WF_NONE)
            pass(s, from, edge, (ray){.at = s->cells->edges.items[edge].at}, (ray){.at = wf_edge_end(s->cells, edge)});
}

static bool starts_at_wall(wf_cells *cells, uint32_t edge)
{
    uint32_t at = edge;
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        const uint32_t twin = wf_cells_twin(cells, at);
        if (twin == WF_NONE)
            return true;
        at = cells->edges.items[twin].next;
        if (at == edge)
            return false;
    }
    return true;
}

/* Makes a root where the edge starts; WF_NONE if no shortest line can turn there, or one as short already has. */
static uint32_t turn_at(search *s, uint32_t from, uint32_t edge)
{
    wf_intervals *memory = s->memory;
    const wf_edge start = s->cells->edges.items[edge];
    const size_t count = s->cells->carving.vertex_count;
    if (!wf_rounds_reserve(&memory->vertex_rounds, count) || !wf_array_reserve(&memory->vertex_lengths, count)) {
        s->cells->failed = true;
        return WF_NONE;
    }
    double *best = &memory->vertex_lengths.items[start.vertex];
    if (memory->vertex_rounds.items[start.vertex] != memory->round) {
        memory->vertex_rounds.items[start.vertex] = memory->round;
        *best = starts_at_wall(s->cells, edge) ? INFINITY : -INFINITY;
    }
    const root *before = &memory->roots.items[from];
    const double length = before->length + wf_xy_distance(before->bend.at, start.at);
    if (length >= *best - s->cells->slack)
        return WF_NONE;
    *best = length;
    return add_root(s, from, start.at, start.cell, start.vertex);
}

/* What a cone does not see on one hand. */
typedef struct shadow {
    bool cast;     /* the cone reaches this end of the entrance, and might turn there */
    uint32_t edge; /* that starts at that end */
    uint32_t root; /* WF_NONE until it is needed */
} shadow;

static void pass_in_shadow(search *s, const cone *c, shadow *shade, uint32_t edge, ray right, ray left)
{
    if (shade->root == WF_NONE)
        shade->root = turn_at(s, c->root, shade->edge);
    shade->cast = shade->root != WF_NONE;
    if (shade->cast)
        pass(s, shade->root, edge, right, left);
}

/* An edge that lies along a ray is crossed by turning at its nearer end, where `near` starts. That may be the corner
 * of a wall even if no vertex before it on the ray is. */
static void pass_alongside(search *s, const cone *c, uint32_t edge, uint32_t near)
{
    const uint32_t corner = turn_at(s, c->root, near);
    if (corner != WF_NONE)
        pass(s, corner, edge, (ray){.at = s->cells->edges.items[edge].at}, (ray){.at = wf_edge_end(s->cells, edge)});
}

/* How far a point is to the left of a ray; 0 if it is too near to tell. */
static double leftness(const search *s, const ray *r, wf_xy from, wf_xy at)
{
    const double left = wf_xy_cross(r->heading, wf_xy_minus(at, from));
    return fabs(left) <= s->cells->slack ? 0 : left;
}

/* Where a cone's ray leaves the edge from `outer` to `inner`, given how far within the cone each of those is. A vertex
 * on the ray keeps its heading: aimed afresh at a near one, it would open a gap beside the next cone. */
static ray clip(const ray *r, wf_xy outer, wf_xy inner, double outer_depth, double inner_depth)
{
    if (inner_depth <= 0)
        return inner_depth == 0 ? (ray){inner, r->heading} : (ray){.at = inner};
    if (outer_depth >= 0)
        return outer_depth == 0 ? (ray){outer, r->heading} : (ray){.at = outer};
    return (ray){wf_xy_between(outer, inner, outer_depth / (outer_depth - inner_depth)), r->heading};
}

/* Shares one far edge out among the cone and its two shadows. */
static void light_edge(search *s, const cone *c, shadow shadows[2], uint32_t edge)
{
    const wf_xy from = s->memory->roots.items[c->root].bend.at;
    const wf_xy a = s->cells->edges.items[edge].at, b = wf_edge_end(s->cells, edge);
    const double right_a = leftness(s, &c->right, from, a), right_b = leftness(s, &c->right, from, b);
    const double left_a = leftness(s, &c->left, from, a), left_b = leftness(s, &c->left, from, b);
    const ray right = clip(&c->right, a, b, right_a, right_b), left = clip(&c->left, b, a, -left_b, -left_a);
    if (right_b > 0 && left_a < 0)
        pass(s, c->root, edge, right, left);
    if (right_a == 0 && right_b == 0)
        pass_alongside(s, c, edge, edge);
    else if (shadows[0].cast && (right_a < 0 || right_b < 0))
        pass_in_shadow(s, c, &shadows[0], edge, (ray){.at = a}, right);
    if (left_a == 0 && left_b == 0)
        pass_alongside(s, c, edge, s->cells->edges.items[edge].next);
    else if (shadows[1].cast && (left_a > 0 || left_b > 0))
        pass_in_shadow(s, c, &shadows[1], edge, left, (ray){.at = b});
}

static void expand(search *s, const cone *c)
{
    const wf_edge entrance = s->cells->edges.items[c->edge];
    const wf_xy from = s->memory->roots.items[c->root].bend.at;
    if (c->flat) {
        sweep(s, c->root, entrance.cell, c->edge);
    } else if (entrance.cell == s->goal_cell) {
        const ray *bound = leftness(s, &c->right, from, s->goal) < 0  ? &c->right
                           : leftness(s, &c->left, from, s->goal) > 0 ? &c->left
                                                                      : NULL;
        arrive(s, bound ? add_root(s, c->root, bound->at, entrance.cell, WF_NONE) : c->root);
    } else {
        shadow shadows[2] = {
            {leftness(s, &c->right, from, wf_edge_end(s->cells, c->edge)) >= 0, entrance.next, WF_NONE},
            {leftness(s, &c->left, from, entrance.at) <= 0, c->edge, WF_NONE},
        };
        for (uint32_t edge = entrance.next; edge != c->edge; edge = s->cells->edges.items[edge].next)
            if (s->cells->edges.items[edge].beyond != WF_NONE)
                light_edge(s, c, shadows, edge);
    }
}

/* Follows a cone for as long as it does not branch. */
static void follow_held(search *s)
{
    while (s->made == 1 && wf_cells_go_on(s->cells, s->memory->cones.count * sizeof(cone))) {
        const cone c = s->held;
        s->made = 0;
        expand(s, &c);
    }
    if (s->made > 0)
        queue_cone(s, &s->held);
    s->made = 0;
}

static bool is_outdone(const search *s, uint32_t number)
{
    const root *r = &s->memory->roots.items[number];
    return r->vertex != WF_NONE && r->length > s->memory->vertex_lengths.items[r->vertex] + s->cells->slack;
}

static wf_status list_bends(const search *s, wf_bends *bends)
{
    const root *roots = s->memory->roots.items;
    size_t count = bends->count;
    for (uint32_t r = s->last_root; r != 0; r = roots[r].previous)
        count++;
    if (!wf_array_reserve(bends, count))
        return WF_NO_MEMORY;
    bends->count = count;
    for (uint32_t r = s->last_root; r != 0; r = roots[r].previous)
        bends->items[--count] = roots[r].bend;
    return WF_OK;
}

wf_status wf_shortest_line(wf_intervals *memory, wf_cells *cells, const wf_bend ends[2], wf_bends *bends)
{
    const uint32_t start_cell = wf_cells_find(cells, ends[0]);
    search s = {memory, cells, ends[1].at, wf_cells_find(cells, ends[1]), .shortest = INFINITY};
    memory->roots.count = memory->cones.count = memory->sweeps.count = 0;
    memory->spare_cones.count = memory->queue.count = 0;
    memory->round = wf_rounds_next(&memory->vertex_rounds, memory->round);
    if (!wf_array_push(&memory->roots, (root){ends[0], 0, WF_NONE, WF_NONE}))
        return WF_NO_MEMORY;
    if (start_cell != WF_NONE && s.goal_cell != WF_NONE)
        sweep(&s, 0, start_cell, WF_NONE);
    for (follow_held(&s); memory->queue.count > 0 && !cells->failed; follow_held(&s)) {
        const uint32_t number = wf_queue_pop(&memory->queue).item;
        if (number == ARRIVED)
            return list_bends(&s, bends);
        s.held = memory->cones.items[number];
        s.made = !is_outdone(&s, s.held.root);
        cells->failed |= !wf_array_push(&memory->spare_cones, number);
    }
    return cells->failed ? WF_NO_MEMORY : WF_NO_ROUTE;
}
