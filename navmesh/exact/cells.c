#include "navmesh/exact/cells.h"

#include <string.h>

#define LEAST_HAIR 1e-6
#define FEWEST_SIEVED 4

wf_status wf_cells_reset(wf_cells *cells, const wf_barring *barring, double radius)
{
    const wf_navmesh *mesh = barring->mesh;
    if (!wf_array_reserve(&cells->spans, mesh->face_count) || !wf_rounds_reserve(&cells->carved, mesh->face_count))
        return WF_NO_MEMORY;
    cells->mesh = mesh;
    cells->barring = *barring;
    cells->slack = mesh->slack / 8; /* so that a line found here is never off the floor for a wf_ray */
    cells->hair = fmax(LEAST_HAIR, 64 * mesh->slack);
    cells->radius = fmax(radius - cells->hair, 0);
    cells->rest = WF_REST_CARVED;
    cells->failed = false;
    cells->cells.count = cells->edges.count = cells->rims.count = 0;
    cells->carved_round = wf_rounds_next(&cells->carved, cells->carved_round);
    wf_carving_reset(&cells->carving, mesh, cells->slack);
    if (radius == 0 && barring->count == 0)
        return WF_OK;
    if (barring->count >= FEWEST_SIEVED) {
        if (!wf_sieve_fill(&cells->sieve, mesh, (wf_barriers){barring->barriers, barring->count}))
            return WF_NO_MEMORY;
        cells->barring.sieve = &cells->sieve;
    }
    const bool ready = wf_spread_reserve(&cells->spread, mesh) && wf_rounds_reserve(&cells->chosen, mesh->face_count) &&
                       wf_rounds_reserve(&cells->walls_taken, mesh->corner_count);
    return ready ? WF_OK : WF_NO_MEMORY;
}

void wf_cells_free(wf_cells *cells)
{
    wf_array_free(&cells->cells);
    wf_array_free(&cells->edges);
    wf_array_free(&cells->rims);
    wf_array_free(&cells->spans);
    wf_array_free(&cells->carved);
    wf_array_free(&cells->chosen);
    wf_array_free(&cells->walls_taken);
    wf_array_free(&cells->contacts);
    wf_array_free(&cells->sieve.bits);
    wf_carving_free(&cells->carving);
    wf_spread_free(&cells->spread);
}

void wf_cells_choose_none(wf_cells *cells, wf_rest rest)
{
    cells->chosen_round = wf_rounds_next(&cells->chosen, cells->chosen_round);
    cells->rest = rest;
}

bool wf_cells_choose(wf_cells *cells, uint32_t face)
{
    const bool news = cells->chosen.items[face] != cells->chosen_round;
    cells->chosen.items[face] = cells->chosen_round;
    return news;
}

static wf_rest fate_of(const wf_cells *cells, uint32_t face)
{
    return cells->rest == WF_REST_CARVED || cells->chosen.items[face] == cells->chosen_round ? WF_REST_CARVED
                                                                                             : cells->rest;
}

/* Returns whether anything is left of the face. */
static bool carve_wall(wf_cells *cells, uint32_t wall)
{
    if (wall == WF_NONE || cells->walls_taken.items[wall] == cells->walls_round)
        return true;
    cells->walls_taken.items[wall] = cells->walls_round;
    wf_shape shape;
    wf_shape_round_wall(cells->mesh->corners[wall].at, wf_side_end(cells->mesh, wall), cells->radius, &shape);
    return wf_carve(&cells->carving, &shape);
}

/* The nearest walls go first: they take the most, in the fewest cuts. */
static bool carve_walls(wf_cells *cells, uint32_t face)
{
    const wf_navmesh *mesh = cells->mesh;
    const uint32_t first = mesh->faces[face].first, end = first + mesh->faces[face].count;
    cells->walls_round = wf_rounds_next(&cells->walls_taken, cells->walls_round);
    for (uint32_t corner = first; corner < end; corner++)
        if (mesh->corners[corner].twin == WF_NONE && !carve_wall(cells, corner))
            return false;
    for (uint32_t corner = first; corner < end; corner++)
        if (!carve_wall(cells, wf_wall_at(mesh, corner)))
            return false;
    for (uint32_t corner = first; corner < end; corner++) {
        if (mesh->corners[corner].twin == WF_NONE)
            continue;
        wf_spread_from_side(&cells->spread, corner, cells->radius);
        for (uint32_t wall; (wall = wf_spread_next_wall(&cells->spread)) != WF_NONE;)
            if (!carve_wall(cells, wall))
                return false;
    }
    return true;
}

static bool carve_shape(void *carving, const wf_shape *shape)
{
    return wf_carve(carving, shape);
}

static bool add_cell(wf_cells *cells, uint32_t face, wf_piece piece)
{
    const size_t first = cells->rims.count;
    if (first + piece.count >= WF_NONE || !wf_array_reserve(&cells->rims, first + piece.count))
        return false;
    memcpy(cells->rims.items + first, cells->carving.rims.items + piece.first, piece.count * sizeof(wf_rim));
    cells->rims.count += piece.count;
    return wf_array_push(&cells->cells, (wf_cell){.face = face, .rims = {(uint32_t)first, piece.count}});
}

wf_span wf_cells_of_face(wf_cells *cells, uint32_t face)
{
    if (cells->carved.items[face] == cells->carved_round)
        return cells->spans.items[face];
    wf_carving *carving = &cells->carving;
    wf_carving_begin(carving, cells->mesh, face);
    if (cells->radius == 0 || fate_of(cells, face) == WF_REST_WITHOUT_RADIUS || carve_walls(cells, face))
        wf_visit_barred(&cells->barring, face, cells->hair, carve_shape, carving);
    cells->failed |=
        carving->failed || wf_note_work(cells->lookout, WF_WORK_OF_A_NODE * carving->pieces.count) != WF_OK;
    const uint32_t first = (uint32_t)cells->cells.count;
    for (size_t i = 0; i < carving->pieces.count && !cells->failed; i++)
        cells->failed = !add_cell(cells, face, carving->pieces.items[i]);
    cells->carved.items[face] = cells->carved_round;
    return cells->spans.items[face] = (wf_span){first, (uint32_t)cells->cells.count};
}

static uint32_t rim_after(wf_piece rims, uint32_t rim)
{
    return rim + 1 < rims.first + rims.count ? rim + 1 : rims.first;
}

wf_xy wf_cell_nearest(const wf_cells *cells, uint32_t cell, wf_xy at)
{
    const wf_piece rims = cells->cells.items[cell].rims;
    wf_xy best = at;
    double least = INFINITY;
    bool outside = false;
    for (uint32_t rim = rims.first; rim < rims.first + rims.count; rim++) {
        const wf_xy a = cells->rims.items[rim].at, b = cells->rims.items[rim_after(rims, rim)].at;
        const wf_xy nearest = wf_nearest_between(a, b, at);
        outside |= wf_is_left_by(b, a, at, 0);
        if (wf_xy_distance(nearest, at) < least) {
            least = wf_xy_distance(nearest, at);
            best = nearest;
        }
    }
    return outside ? best : at;
}

static void add_edge(wf_cells *cells, uint32_t cell, uint32_t rim, uint32_t line, uint32_t beyond)
{
    const wf_rim *start = &cells->rims.items[rim];
    const uint32_t next = (uint32_t)cells->edges.count + 1;
    const wf_edge edge = {start->at, start->vertex, line, cell, next, beyond, WF_NONE, WF_NONE, WF_NONE};
    cells->failed |= next == WF_NONE || !wf_array_push(&cells->edges, edge);
    cells->cells.items[cell].exits += beyond != WF_NONE;
}

static void add_contact(wf_cells *cells, wf_contact contact)
{
    if (!wf_array_push(&cells->contacts, contact)) {
        cells->failed = true;
        return;
    }
    wf_contact *contacts = cells->contacts.items;
    for (size_t i = cells->contacts.count - 1; i > 0 && contacts[i - 1].begin > contact.begin; i--) {
        contacts[i] = contacts[i - 1];
        contacts[i - 1] = contact;
    }
}

/* Lists, in order along a side, the stretches that those cells have on the other bank of its line. */
static void find_contacts(wf_cells *cells, wf_xy a, wf_xy b, wf_span others, uint32_t bank)
{
    const wf_xy heading = wf_heading(a, b);
    const double length = wf_xy_distance(a, b);
    for (uint32_t other = others.first; other < others.end; other++) {
        const wf_piece rims = cells->cells.items[other].rims;
        for (uint32_t last = rims.first; last < rims.first + rims.count; last++) {
            if (cells->rims.items[last].line != bank)
                continue;
            const uint32_t first = rim_after(rims, last);
            const double begin = wf_xy_dot(heading, wf_xy_minus(cells->rims.items[first].at, a));
            const double end = wf_xy_dot(heading, wf_xy_minus(cells->rims.items[last].at, a));
            if (fmin(end, length) - fmax(begin, 0) > cells->slack)
                add_contact(cells, (wf_contact){begin, end, first, last, other});
        }
    }
}

/* Divides a side into edges, wherever what lies beyond it changes. */
static void add_shared_side(wf_cells *cells, uint32_t cell, uint32_t rim, wf_span others, uint32_t bank)
{
    const wf_rim start = cells->rims.items[rim];
    const wf_xy end = cells->rims.items[rim_after(cells->cells.items[cell].rims, rim)].at;
    const double length = wf_xy_distance(start.at, end);
    cells->contacts.count = 0;
    if (length > 0)
        find_contacts(cells, start.at, end, others, bank);
    double done = 0;
    for (size_t i = 0; i < cells->contacts.count; i++) {
        const wf_contact contact = cells->contacts.items[i];
        if (contact.end <= done)
            continue;
        if (contact.begin > done + cells->slack) {
            add_edge(cells, cell, rim, start.line, WF_NONE);
            rim = contact.first;
        }
        add_edge(cells, cell, rim, start.line, contact.cell);
        rim = contact.last;
        done = contact.end;
    }
    if (done == 0 || done < length - cells->slack)
        add_edge(cells, cell, rim, start.line, WF_NONE);
}

static bool is_whole(const wf_cells *cells, wf_span span)
{
    if (span.end != span.first + 1)
        return false;
    const wf_piece rims = cells->cells.items[span.first].rims;
    for (uint32_t rim = rims.first; rim < rims.first + rims.count; rim++)
        if (cells->rims.items[rim].line >= cells->mesh->corner_count)
            return false;
    return true;
}

static void add_side(wf_cells *cells, uint32_t cell, uint32_t rim)
{
    const wf_navmesh *mesh = cells->mesh;
    const uint32_t line = cells->rims.items[rim].line;
    const wf_span own = cells->spans.items[cells->cells.items[cell].face];
    if (line >= mesh->corner_count) {
        add_shared_side(cells, cell, rim, own, line ^ 1);
        return;
    }
    const uint32_t twin = mesh->corners[line].twin;
    if (twin == WF_NONE || fate_of(cells, mesh->corners[twin].face) == WF_REST_LEFT_OUT) {
        add_edge(cells, cell, rim, line, WF_NONE);
        return;
    }
    const wf_span others = wf_cells_of_face(cells, mesh->corners[twin].face);
    if (is_whole(cells, others) && is_whole(cells, own))
        add_edge(cells, cell, rim, line, others.first);
    else
        add_shared_side(cells, cell, rim, others, twin);
}

static bool join(wf_cells *cells, uint32_t cell)
{
    if (cells->cells.items[cell].count > 0)
        return true;
    const wf_piece rims = cells->cells.items[cell].rims;
    const uint32_t first = (uint32_t)cells->edges.count;
    for (uint32_t rim = rims.first; rim < rims.first + rims.count; rim++)
        add_side(cells, cell, rim);
    if (cells->failed)
        return false;
    cells->edges.items[cells->edges.count - 1].next = first;
    cells->cells.items[cell].first = first;
    cells->cells.items[cell].count = (uint32_t)cells->edges.count - first;
    return true;
}

uint32_t wf_cells_find(wf_cells *cells, wf_bend place)
{
    const wf_span span = wf_cells_of_face(cells, place.face);
    uint32_t best = WF_NONE;
    double least = INFINITY;
    for (uint32_t cell = span.first; cell < span.end; cell++) {
        const double distance = wf_xy_distance(wf_cell_nearest(cells, cell, place.at), place.at);
        if (distance < least) {
            least = distance;
            best = cell;
        }
    }
    return best != WF_NONE && join(cells, best) ? best : WF_NONE;
}

static void take_in_neighbours(wf_cells *cells, wf_ids *list, uint32_t cell)
{
    const wf_cell own = cells->cells.items[cell];
    for (uint32_t edge = own.first; edge < own.first + own.count; edge++) {
        const uint32_t beyond = cells->edges.items[edge].beyond;
        if (beyond == WF_NONE || cells->cells.items[beyond].confined)
            continue;
        cells->cells.items[beyond].confined = true;
        cells->failed |= !join(cells, beyond) || !wf_array_push(list, beyond);
    }
}

wf_status wf_cells_confine(wf_cells *cells, wf_ids *list, uint32_t steps)
{
    for (size_t i = 0; i < list->count; i++)
        cells->cells.items[list->items[i]].confined = true;
    for (size_t done = 0; steps-- > 0;)
        for (const size_t end = list->count; done < end; done++)
            take_in_neighbours(cells, list, list->items[done]);
    for (size_t i = 0; i < list->count; i++) {
        wf_cell *own = &cells->cells.items[list->items[i]];
        for (wf_edge *edge = cells->edges.items + own->first, *end = edge + own->count; edge < end; edge++)
            if (edge->beyond != WF_NONE && !cells->cells.items[edge->beyond].confined) {
                edge->beyond = edge->twin = WF_NONE;
                own->exits--;
            }
    }
    return cells->failed ? WF_NO_MEMORY : WF_OK;
}

uint32_t wf_cells_find_twin(wf_cells *cells, uint32_t edge)
{
    const wf_edge own = cells->edges.items[edge];
    if (!join(cells, own.beyond))
        return WF_NONE;
    const wf_cell *beyond = &cells->cells.items[own.beyond];
    const uint32_t bank = own.line < cells->mesh->corner_count ? cells->mesh->corners[own.line].twin : own.line ^ 1;
    const wf_xy end = wf_edge_end(cells, edge);
    wf_edge *edges = cells->edges.items;
    uint32_t twin = WF_NONE;
    for (uint32_t other = beyond->first; other < beyond->first + beyond->count; other++)
        if (edges[other].beyond == own.cell && edges[other].line == bank &&
            (twin == WF_NONE || wf_xy_distance(edges[other].at, end) < wf_xy_distance(edges[twin].at, end)))
            twin = other;
    return edges[edge].twin = twin;
}
