#include "navmesh/sketch.h"

#include "core/bits.h"
#include "core/error.h"
#include "navmesh/kind.h"

/* A side has a node once it is SPACING of the mesh's mean shared side long, and at most MOST_ON_A_SIDE. */
#define SPACING 1.05
#define MOST_ON_A_SIDE 8
#define WITHOUT_CORNERS 1.6    /* a side counts as this much longer unless both ends are corners, where walks do turn */
#define WHERE_WEIGHTS_PART 2.5 /* nodes a spacing */

/* Indexing takes time as the cube of the nodes across a mesh, so with more faces than this they are spread wider. */
#define LARGE_MESH 50000
#define MOST_THINNING 4

/* A spot looks through sides whose middle is within this many of their lengths, into at most MOST_VIEWS faces. */
#define VIEW_RANGE 0.75
#define MOST_VIEWS 4

/* Whether the cheapest walks may turn at the vertex where this wall begins: it juts out, or parts two weights. */
static bool may_turn_at(const wf_navmesh *mesh, uint32_t first)
{
    const wf_corner *corners = mesh->corners;
    const wf_xy hub = corners[first].at, wall = wf_xy_minus(corners[corners[first].next].at, hub);
    for (uint32_t at = first; at != WF_NONE; at = wf_corner_anticlockwise(mesh, at))
        if (wf_xy_cross(wall, wf_xy_minus(corners[wf_corner_before(mesh, at)].at, hub)) < 0 ||
            (at != first && wf_xy_cross(wall, wf_xy_minus(corners[corners[at].next].at, hub)) <= 0) ||
            wf_face_weight(mesh, corners[at].face) != wf_face_weight(mesh, corners[first].face))
            return true;
    return false;
}

typedef enum vertex_role { UNSEEN, PASSED_BY, IN_THE_OPEN, AT_A_WALL } vertex_role;

static bool add_seats(wf_mesh_sketch *sketch, const wf_navmesh *mesh, uint32_t corner, wf_station_type type)
{
    uint32_t at = corner;
    do {
        const uint32_t onward = type == WF_ON_SIDE ? at : wf_corner_before(mesh, at);
        if (!wf_array_push(&sketch->seats, (wf_seat){mesh->corners[at].face, at, onward}))
            return false;
        at = mesh->corners[onward].twin;
    } while (type != WF_IN_FACE && at != WF_NONE && at != corner);
    return true;
}

static bool add_station(wf_mesh_sketch *sketch, wf_xy at, uint32_t corner, wf_station_type type)
{
    const wf_navmesh *mesh = (const wf_navmesh *)sketch->sketch.ground;
    const size_t first = sketch->seats.count;
    if (!add_seats(sketch, mesh, corner, type))
        return false;
    const wf_point point = {at.x, at.y, wf_face_height(mesh, mesh->corners[corner].face, at)};
    const wf_station station = {point, (uint32_t)first, (sketch->seats.count - first) & WF_MOST_SEATS, type & 3U};
    return wf_array_push(&sketch->stations, station);
}

/* The corner at the same vertex whose side is a wall; WF_NONE in the open. */
static uint32_t corner_at_wall(const wf_navmesh *mesh, uint32_t corner)
{
    uint32_t first = corner;
    for (uint32_t at; (at = wf_corner_clockwise(mesh, first)) != WF_NONE; first = at)
        if (at == corner)
            return WF_NONE;
    return first;
}

static wf_status add_vertex_stations(wf_mesh_sketch *sketch, const wf_navmesh *mesh, uint8_t *roles)
{
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        const wf_corner *corner = &mesh->corners[i];
        if (roles[corner->vertex] != UNSEEN)
            continue;
        const uint32_t first = corner_at_wall(mesh, i);
        const bool open = first == WF_NONE;
        roles[corner->vertex] = open ? IN_THE_OPEN : may_turn_at(mesh, first) ? AT_A_WALL : PASSED_BY;
        if (roles[corner->vertex] != PASSED_BY &&
            !add_station(sketch, corner->at, open ? i : first, open ? WF_AT_OPEN_VERTEX : WF_AT_WALL_VERTEX))
            return WF_NO_MEMORY;
    }
    return WF_OK;
}

static double side_length(const wf_navmesh *mesh, const wf_corner *side)
{
    return wf_xy_distance(side->at, mesh->corners[side->next].at);
}

static double mean_shared_side(const wf_navmesh *mesh)
{
    double sum = 0, count = 0;
    for (const wf_corner *side = mesh->corners; side < mesh->corners + mesh->corner_count; side++) {
        sum += side->twin != WF_NONE ? side_length(mesh, side) : 0;
        count += side->twin != WF_NONE;
    }
    return count > 0 ? sum / count : 1;
}

static wf_status add_side_stations(wf_mesh_sketch *sketch, const wf_navmesh *mesh, const uint8_t *roles)
{
    const double thinning = fmin(fmax(sqrt((double)mesh->face_count / LARGE_MESH), 1), MOST_THINNING);
    sketch->spacing = mean_shared_side(mesh) * SPACING * thinning;
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        const wf_corner *side = &mesh->corners[i], *end = &mesh->corners[side->next];
        if (side->twin == WF_NONE || side->twin < i)
            continue;
        const double spacings = side_length(mesh, side) / sketch->spacing;
        const bool walled = roles[side->vertex] == AT_A_WALL && roles[end->vertex] == AT_A_WALL;
        const bool bare = roles[side->vertex] == PASSED_BY && roles[end->vertex] == PASSED_BY;
        /* A gap costs a walk about its square over the width of the faces, so a root evens the error. */
        const double wanted = wf_side_parts_weights(mesh, i) ? WHERE_WEIGHTS_PART * spacings + 1 / thinning
                                                             : sqrt(walled ? spacings : WITHOUT_CORNERS * spacings);
        const uint32_t count = (uint32_t)fmin(fmax(wanted, bare), MOST_ON_A_SIDE);
        for (uint32_t k = 1; k <= count; k++)
            if (!add_station(sketch, wf_xy_between(side->at, end->at, k / (count + 1.0)), i, WF_ON_SIDE))
                return WF_NO_MEMORY;
    }
    return WF_OK;
}

/* Counts the node in its face's entry or, once there are members, puts it before those already there. */
static void enrol(wf_mesh_sketch *sketch, uint32_t face, uint32_t node)
{
    if (sketch->members)
        sketch->members[--sketch->first[face]] = node;
    else
        sketch->first[face]++;
}

static void enrol_all(wf_mesh_sketch *sketch)
{
    for (uint32_t node = 0; node < sketch->stations.count; node++) {
        const wf_station *station = &sketch->stations.items[node];
        for (uint32_t i = 0; i < station->seat_count; i++)
            enrol(sketch, sketch->seats.items[station->first_seat + i].face, node);
    }
}

static wf_status list_members(wf_mesh_sketch *sketch, const wf_navmesh *mesh)
{
    sketch->first = wf_allocate(uint32_t, mesh->face_count + 1);
    if (!sketch->first)
        return WF_NO_MEMORY;
    enrol_all(sketch);
    size_t total = 0, most = 0;
    for (uint32_t face = 0; face <= mesh->face_count; face++) {
        most = sketch->first[face] > most ? sketch->first[face] : most;
        total += sketch->first[face];
        sketch->first[face] = (uint32_t)total;
    }
    if (most >= WF_NONE / (MOST_VIEWS + 1))
        return WF_TOO_LARGE;
    sketch->sketch.most_seeds = (uint32_t)most * (MOST_VIEWS + 1);
    sketch->members = wf_allocate(uint32_t, total);
    if (!sketch->members)
        return WF_NO_MEMORY;
    enrol_all(sketch);
    return WF_OK;
}

static wf_status fill(wf_mesh_sketch *sketch, const wf_spot *pins, uint32_t pin_count, uint32_t *pin_nodes)
{
    const wf_navmesh *mesh = (const wf_navmesh *)sketch->sketch.ground;
    uint8_t *roles = wf_allocate(uint8_t, mesh->vertex_count);
    wf_status status = roles ? add_vertex_stations(sketch, mesh, roles) : WF_NO_MEMORY;
    if (status == WF_OK)
        status = add_side_stations(sketch, mesh, roles);
    free(roles);
    WF_TRY(status);
    for (uint32_t pin = 0; pin < pin_count; pin++) {
        pin_nodes[pin] = (uint32_t)sketch->stations.count;
        if (!add_station(sketch, wf_plan_view(mesh, pins[pin].at), mesh->faces[pins[pin].piece].first, WF_IN_FACE))
            return WF_NO_MEMORY;
    }
    if (sketch->seats.count > WF_MOST_SEATS)
        return WF_TOO_LARGE;
    sketch->sketch.node_count = (uint32_t)sketch->stations.count;
    return list_members(sketch, mesh);
}

wf_status wf_navmesh_sketch(const wf_ground *ground, const wf_spot *pins, uint32_t pin_count, uint32_t *pin_nodes,
                            wf_sketch **sketch)
{
    wf_mesh_sketch *made = calloc(1, sizeof *made);
    if (!made)
        return WF_NO_MEMORY;
    made->sketch.ground = ground;
    const wf_status status = fill(made, pins, pin_count, pin_nodes);
    if (status == WF_OK)
        *sketch = &made->sketch;
    else
        wf_navmesh_destroy_sketch(&made->sketch);
    return status;
}

void wf_navmesh_destroy_sketch(wf_sketch *sketch)
{
    wf_mesh_sketch *own = (wf_mesh_sketch *)sketch;
    wf_array_free(&own->stations);
    wf_array_free(&own->seats);
    free(own->first);
    free(own->members);
    free(own);
}

/* Rounded up, so never 0. */
static wf_cost rounded_cost(double cost)
{
    return (wf_cost)(int64_t)cost + 1;
}

static double cost_a_distance(const wf_navmesh *mesh, uint32_t face)
{
    return wf_face_weight(mesh, face) / mesh->ground.effort_per_cost;
}

static wf_cost chord_cost(const wf_navmesh *mesh, uint32_t face, wf_point a, wf_point b)
{
    return rounded_cost(wf_point_distance(a, b) * cost_a_distance(mesh, face));
}

wf_status wf_navmesh_connect(const wf_sketch *sketch, size_t most_arcs, uint32_t threads, wf_graph *graph)
{
    (void)threads;
    const wf_mesh_sketch *own = (const wf_mesh_sketch *)sketch;
    const wf_navmesh *mesh = (const wf_navmesh *)sketch->ground;
    const wf_station *stations = own->stations.items;
    uint64_t total = 0;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        const uint64_t count = own->first[face + 1] - own->first[face];
        total += count * (count - 1) / 2;
    }
    if (total > most_arcs)
        return WF_TOO_LARGE;
    *graph = (wf_graph){.node_count = sketch->node_count,
                        .symmetric = true,
                        .layout = wf_allocate(float, 2 * (size_t)sketch->node_count)};
    if (!graph->layout || !wf_array_reserve(&graph->arcs, total))
        return WF_NO_MEMORY;
    for (size_t node = 0; node < sketch->node_count; node++) {
        graph->layout[2 * node] = (float)(stations[node].at.x - stations[0].at.x);
        graph->layout[2 * node + 1] = (float)(stations[node].at.y - stations[0].at.y);
    }
    for (uint32_t face = 0; face < mesh->face_count; face++)
        for (const uint32_t *a = own->members + own->first[face], *end = own->members + own->first[face + 1]; a < end;
             a++)
            for (const uint32_t *b = a + 1; b < end; b++)
                graph->arcs.items[graph->arcs.count++] =
                    (wf_arc){*a, *b, chord_cost(mesh, face, stations[*a].at, stations[*b].at)};
    return WF_OK;
}

wf_status wf_navmesh_renumber(wf_sketch *sketch, const uint32_t *rank)
{
    wf_mesh_sketch *own = (wf_mesh_sketch *)sketch;
    wf_station *stations = wf_allocate(wf_station, sketch->node_count);
    if (!stations)
        return WF_NO_MEMORY;
    for (uint32_t node = 0; node < sketch->node_count; node++)
        stations[rank[node]] = own->stations.items[node];
    free(own->stations.items);
    own->stations.items = stations;
    own->stations.capacity = own->stations.count;
    for (uint32_t i = 0; i < own->first[((const wf_navmesh *)sketch->ground)->face_count]; i++)
        own->members[i] = rank[own->members[i]];
    return WF_OK;
}

/* A face, and the part of it that a spot sees: what lies between two directions. */
typedef struct view {
    uint32_t entry; /* the face's side that the spot looks through */
    wf_xy right, left;
} view;

typedef struct looking {
    const wf_mesh_sketch *sketch;
    const wf_navmesh *mesh;
    wf_point eye;
    wf_seeds *seeds;
    view views[MOST_VIEWS];
    size_t view_count;
} looking;

static wf_xy sight_line(const looking *work, double x, double y)
{
    return (wf_xy){x - work->eye.x, y - work->eye.y};
}

/* `outer` is NULL for the spot's own face. */
static void look_through_sides(looking *work, uint32_t face, const view *outer)
{
    const wf_corner *corners = work->mesh->corners;
    const wf_face *own = &work->mesh->faces[face];
    for (uint32_t side = own->first; side < own->first + own->count && work->view_count < MOST_VIEWS; side++) {
        if (corners[side].twin == WF_NONE || (outer && side == outer->entry) || wf_side_parts_weights(work->mesh, side))
            continue;
        const wf_xy right = corners[side].at, left = corners[corners[side].next].at;
        view inner = {corners[side].twin, sight_line(work, right.x, right.y), sight_line(work, left.x, left.y)};
        const wf_xy span = wf_xy_minus(left, right), middle = wf_xy_between(inner.right, inner.left, 0.5);
        if (wf_xy_dot(middle, middle) > VIEW_RANGE * VIEW_RANGE * wf_xy_dot(span, span))
            continue;
        if (outer) {
            if (wf_xy_cross(inner.right, inner.left) <= 0)
                continue;
            inner.right = wf_xy_cross(outer->right, inner.right) > 0 ? inner.right : outer->right;
            inner.left = wf_xy_cross(inner.left, outer->left) > 0 ? inner.left : outer->left;
            if (wf_xy_cross(inner.right, inner.left) <= 0)
                continue;
        }
        work->views[work->view_count++] = inner;
    }
}

static void seed_face(looking *work, uint32_t face, const view *through)
{
    const wf_mesh_sketch *sketch = work->sketch;
    const double rate = cost_a_distance(work->mesh, face);
    wf_seed *seeds = work->seeds->items;
    size_t count = work->seeds->count;
    for (uint32_t i = sketch->first[face], end = sketch->first[face + 1]; i < end; i++) {
        const uint32_t node = sketch->members[i];
        const wf_point at = sketch->stations.items[node].at;
        const wf_xy line = sight_line(work, at.x, at.y);
        seeds[count] = (wf_seed){node, rounded_cost(wf_point_distance(work->eye, at) * rate)};
        count += !through || (int)(wf_xy_cross(through->right, line) > 0) & (int)(wf_xy_cross(line, through->left) > 0);
    }
    work->seeds->count = count;
}

static void fetch_members(const wf_mesh_sketch *sketch, uint32_t face)
{
    wf_prefetch(&sketch->members[sketch->first[face]]);
}

/* Beside a long side, the face's own nodes all lie out of the way. So those in sight in the next few faces count too.
 */
void wf_navmesh_attach(const wf_sketch *sketch, const wf_spot *spot, wf_side side, wf_seeds *seeds)
{
    (void)side;
    const wf_navmesh *mesh = (const wf_navmesh *)sketch->ground;
    looking work = {(const wf_mesh_sketch *)sketch, mesh, wf_to_ground_axes(spot->at, mesh->ground.up), seeds,
                    .view_count = 0};
    seeds->count = 0;
    fetch_members(work.sketch, spot->piece);
    look_through_sides(&work, spot->piece, NULL);
    for (const view *next = work.views; next < work.views + work.view_count; next++) {
        fetch_members(work.sketch, mesh->corners[next->entry].face);
        look_through_sides(&work, mesh->corners[next->entry].face, next);
    }
    seed_face(&work, spot->piece, NULL);
    for (const view *next = work.views; next < work.views + work.view_count; next++)
        seed_face(&work, mesh->corners[next->entry].face, next);
}

wf_cost wf_navmesh_direct(const wf_sketch *sketch, const wf_spot *from, const wf_spot *to)
{
    const wf_navmesh *mesh = (const wf_navmesh *)sketch->ground;
    const wf_bend start = {wf_plan_view(mesh, from->at), from->piece}, goal = {wf_plan_view(mesh, to->at), to->piece};
    const double effort = wf_straight_effort(mesh, &start, &goal);
    return isinf(effort) ? WF_NO_COST : rounded_cost(effort / mesh->ground.effort_per_cost);
}
