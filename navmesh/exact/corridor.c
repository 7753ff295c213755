#include "navmesh/exact/corridor.h"

#define ARRIVED WF_NONE /* in the queue */

/* A point on an edge, from which that edge's cell is crossed. Sample 0 is the start. */
typedef struct wf_edge_sample {
    wf_xy at;
    double effort;
    uint32_t edge, previous;
    bool closed; /* settled, or on an edge too narrow to cross */
} sample;

typedef struct search {
    wf_sampling *memory;
    wf_cells *cells;
    const wf_corridor_def *def;
    uint32_t start_cell, goal_cell, last;
    double least;
} search;

void wf_sampling_free(wf_sampling *memory)
{
    wf_array_free(&memory->samples);
    wf_array_free(&memory->banks);
    wf_array_free(&memory->surveyed);
    wf_array_free(&memory->queue);
}

/* Of the mesh's side that an edge is part of. */
static wf_banks banks_of(const search *s, uint32_t edge)
{
    const wf_navmesh *mesh = s->cells->mesh;
    wf_sampling *memory = s->memory;
    if (s->def->radius == 0 || edge == WF_NONE || s->cells->edges.items[edge].line >= mesh->corner_count)
        return (wf_banks){0};
    const uint32_t corner = s->cells->edges.items[edge].line, face = mesh->corners[corner].face;
    if (memory->surveyed.items[face] != memory->round) {
        memory->surveyed.items[face] = memory->round;
        wf_find_necks(&s->cells->spread, face, 2 * s->def->radius, memory->banks.items + mesh->faces[face].first);
    }
    return memory->banks.items[corner];
}

/* How much of an edge, from its start, is within the radius of a wall there. */
static double margin_of(const search *s, uint32_t edge)
{
    const bool at_wall = s->cells->edges.items[edge].vertex < s->cells->mesh->vertex_count && banks_of(s, edge).at_wall;
    return at_wall ? s->def->radius : 0;
}

static bool place_samples(const search *s, uint32_t edge)
{
    wf_sampling *memory = s->memory;
    const size_t first = memory->samples.count, points = s->def->points;
    if (first + points >= ARRIVED || !wf_array_reserve(&memory->samples, first + points))
        return false;
    wf_edge *own = &s->cells->edges.items[edge];
    const wf_xy end = wf_edge_end(s->cells, edge);
    const double length = wf_xy_distance(own->at, end), margin = margin_of(s, edge);
    const double room = length - margin - margin_of(s, own->next);
    for (size_t i = 0; i < points; i++) {
        const double share = room > 0 ? (margin + room * (double)i / (double)(points - 1)) / length : 0;
        memory->samples.items[first + i] =
            (sample){wf_xy_between(own->at, end, share), INFINITY, edge, WF_NONE, room < 0};
    }
    memory->samples.count += points;
    own->samples = (uint32_t)first;
    return true;
}

static void offer_edge(const search *s, uint32_t from, double weight, uint32_t edge)
{
    if (s->cells->edges.items[edge].samples == WF_NONE && !place_samples(s, edge)) {
        s->cells->failed = true;
        return;
    }
    sample *samples = s->memory->samples.items;
    const uint32_t first = s->cells->edges.items[edge].samples;
    for (uint32_t to = first; to < first + s->def->points; to++) {
        if (samples[to].closed)
            continue;
        const double effort = samples[from].effort + weight * wf_xy_distance(samples[from].at, samples[to].at);
        if (effort >= samples[to].effort)
            continue;
        samples[to].effort = effort;
        samples[to].previous = from;
        const double rest = s->def->least_weight * wf_xy_distance(samples[to].at, s->def->ends[1].at);
        s->cells->failed |= !wf_queue_push(&s->memory->queue, effort + rest, to);
    }
}

static void expand(search *s, uint32_t from)
{
    wf_cells *cells = s->cells;
    const sample here = s->memory->samples.items[from];
    const uint32_t cell = from == 0 ? s->start_cell : cells->edges.items[here.edge].cell;
    const double weight = wf_cell_weight(cells, cell);
    if (cell == s->goal_cell && here.effort + weight * wf_xy_distance(here.at, s->def->ends[1].at) < s->least) {
        s->least = here.effort + weight * wf_xy_distance(here.at, s->def->ends[1].at);
        s->last = from;
        cells->failed |= !wf_queue_push(&s->memory->queue, s->least, ARRIVED);
    }
    const wf_banks entered = banks_of(s, here.edge);
    const wf_cell own = cells->cells.items[cell];
    for (uint32_t edge = own.first; edge < own.first + own.count; edge++) {
        const uint32_t beyond = cells->edges.items[edge].beyond;
        /* Going back out pays only after a stretch along the edge of lighter ground. */
        if (beyond == WF_NONE || (edge == here.edge && weight >= wf_cell_weight(cells, beyond)) ||
            wf_neck_between(entered, banks_of(s, edge)))
            continue;
        const uint32_t twin = wf_cells_twin(cells, edge);
        if (twin != WF_NONE &&
            (cells->cells.items[beyond].exits > 1 || beyond == s->goal_cell || wf_cell_weight(cells, beyond) < weight))
            offer_edge(s, from, weight, twin);
    }
}

static wf_gate gate_at(wf_bend end, uint32_t cell)
{
    return (wf_gate){end.at, end.at, end.at, end.face, cell};
}

static wf_status list_gates(const search *s, wf_gates *gates)
{
    const sample *samples = s->memory->samples.items;
    size_t count = 2;
    for (uint32_t i = s->last; i != 0; i = samples[i].previous)
        count++;
    if (!wf_array_reserve(gates, count))
        return WF_NO_MEMORY;
    gates->count = count;
    gates->items[--count] = gate_at(s->def->ends[1], s->goal_cell);
    for (uint32_t i = s->last; i != 0; i = samples[i].previous) {
        const wf_edge *edge = &s->cells->edges.items[samples[i].edge];
        gates->items[--count] = (wf_gate){wf_edge_end(s->cells, samples[i].edge), edge->at, samples[i].at,
                                          s->cells->cells.items[edge->cell].face, edge->cell};
    }
    gates->items[0] = gate_at(s->def->ends[0], s->start_cell);
    return WF_OK;
}

bool wf_corridor_entered(wf_cells *cells, uint32_t face)
{
    const wf_span span = wf_cells_of_face(cells, face);
    for (uint32_t cell = span.first; cell < span.end; cell++) {
        const wf_cell *own = &cells->cells.items[cell];
        for (uint32_t edge = own->first; edge < own->first + own->count; edge++)
            if (cells->edges.items[edge].samples != WF_NONE)
                return true;
    }
    return false;
}

wf_status wf_find_corridor(wf_sampling *memory, wf_cells *cells, const wf_corridor_def *def, wf_gates *gates)
{
    search s = {memory, cells, def, .least = INFINITY};
    s.start_cell = wf_cells_find(cells, def->ends[0]);
    s.goal_cell = wf_cells_find(cells, def->ends[1]);
    memory->samples.count = memory->queue.count = 0;
    if (!wf_array_push(&memory->samples, (sample){def->ends[0].at, 0, WF_NONE, WF_NONE, true}))
        return WF_NO_MEMORY;
    if (def->radius > 0 && !(wf_array_reserve(&memory->banks, cells->mesh->corner_count) &&
                             wf_rounds_reserve(&memory->surveyed, cells->mesh->face_count) &&
                             wf_spread_reserve(&cells->spread, cells->mesh)))
        return WF_NO_MEMORY;
    memory->round = wf_rounds_next(&memory->surveyed, memory->round);
    if (s.start_cell != WF_NONE && s.goal_cell != WF_NONE)
        expand(&s, 0);
    while (memory->queue.count > 0 && wf_cells_go_on(cells, memory->samples.count * sizeof(sample))) {
        const uint32_t next = wf_queue_pop(&memory->queue).item;
        if (next == ARRIVED)
            return list_gates(&s, gates);
        if (memory->samples.items[next].closed)
            continue;
        memory->samples.items[next].closed = true;
        expand(&s, next);
    }
    return cells->failed ? WF_NO_MEMORY : WF_NO_ROUTE;
}
