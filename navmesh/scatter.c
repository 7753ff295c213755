/* Random spots on a navmesh. The faces that can be walked to inside the circle are cut to its box, and points are
 * drawn from them by area until one is in the circle. Near barriers, the cells that they leave stand for faces. */
#include "core/bits.h"
#include "core/chance.h"
#include "navmesh/exact/cells.h"
#include "navmesh/kind.h"
#include "navmesh/sides.h"

enum { MOST_DRAWS = 256 };

typedef struct patch {
    uint32_t piece;     /* a face, or a cell */
    double area_so_far; /* including its own */
} patch;

typedef struct scatter {
    const wf_navmesh *mesh;
    wf_cells *cells; /* NULL where no barrier is near */
    wf_xy centre;
    double radius;
    uint64_t chance;
    WF_ARRAY(patch) patches;
    wf_lookout *lookout;
} scatter;

/* Convex, and measured from the circle's centre. */
typedef struct outline {
    uint32_t count;
    wf_xy corners[WF_MESH_MAX_CORNERS + 4];
} outline;

/* Keeps what lies no farther than `limit` along `way`. */
static void trim(outline *shape, wf_xy way, double limit)
{
    outline kept;
    kept.count = 0;
    for (uint32_t i = 0; i < shape->count && kept.count < WF_COUNT_OF(kept.corners); i++) {
        const wf_xy a = shape->corners[i], b = shape->corners[(i + 1) % shape->count];
        const double past_a = wf_xy_dot(a, way) - limit, past_b = wf_xy_dot(b, way) - limit;
        if (past_a <= 0)
            kept.corners[kept.count++] = a;
        if ((past_a <= 0) != (past_b <= 0) && kept.count < WF_COUNT_OF(kept.corners))
            kept.corners[kept.count++] = wf_xy_between(a, b, past_a / (past_a - past_b));
    }
    shape->count = kept.count;
    memcpy(shape->corners, kept.corners, kept.count * sizeof *kept.corners);
}

static void cut_to_box(const scatter *s, uint32_t piece, outline *shape)
{
    static const wf_xy ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const wf_piece own = s->cells ? s->cells->cells.items[piece].rims
                                  : (wf_piece){s->mesh->faces[piece].first, s->mesh->faces[piece].count};
    bool inside = true;
    shape->count = own.count < WF_MESH_MAX_CORNERS ? own.count : WF_MESH_MAX_CORNERS;
    for (uint32_t i = 0; i < shape->count; i++) {
        shape->corners[i] = wf_xy_minus(
            s->cells ? s->cells->rims.items[own.first + i].at : s->mesh->corners[own.first + i].at, s->centre);
        inside &= fabs(shape->corners[i].x) <= s->radius && fabs(shape->corners[i].y) <= s->radius;
    }
    for (size_t i = 0; !inside && i < WF_COUNT_OF(ways); i++)
        trim(shape, ways[i], s->radius);
}

/* Of the fan's triangle that ends at corner `last`. */
static double slice_area(const outline *shape, uint32_t last)
{
    const wf_xy *at = shape->corners;
    return fabs(wf_xy_cross(wf_xy_minus(at[last - 1], at[0]), wf_xy_minus(at[last], at[0]))) / 2;
}

static double area_of(const outline *shape)
{
    double area = 0;
    for (uint32_t last = 2; last < shape->count; last++)
        area += slice_area(shape, last);
    return area;
}

static bool is_in_circle(const scatter *s, wf_xy at)
{
    const wf_xy offset = wf_xy_minus(at, s->centre);
    return wf_xy_dot(offset, offset) <= s->radius * s->radius;
}

static bool add_patch(scatter *s, uint64_t *seen, uint32_t piece)
{
    outline shape;
    cut_to_box(s, piece, &shape);
    if (seen)
        seen[piece / 64] |= wf_bit(piece);
    if (s->cells)
        s->cells->cells.items[piece].confined = true;
    const patch added = {piece,
                         area_of(&shape) + (s->patches.count ? s->patches.items[s->patches.count - 1].area_so_far : 0)};
    return wf_note_work(s->lookout, WF_WORK_OF_A_NODE) == WF_OK && wf_array_push(&s->patches, added);
}

static bool flood(scatter *s, uint32_t start)
{
    const wf_navmesh *mesh = s->mesh;
    uint64_t *seen = calloc(mesh->face_count / 64 + 1, sizeof *seen);
    bool fine = seen && add_patch(s, seen, start);
    for (size_t i = 0; fine && i < s->patches.count; i++) {
        const wf_face *face = &mesh->faces[s->patches.items[i].piece];
        for (uint32_t side = face->first; fine && side < face->first + face->count; side++) {
            if (mesh->corners[side].twin == WF_NONE)
                continue;
            const uint32_t beyond = mesh->corners[mesh->corners[side].twin].face;
            if (!(seen[beyond / 64] & wf_bit(beyond)) && is_in_circle(s, wf_side_nearest(mesh, side, s->centre)))
                fine = add_patch(s, seen, beyond);
        }
    }
    free(seen);
    return fine;
}

static bool flood_cells(scatter *s, uint32_t face)
{
    wf_cells *cells = s->cells;
    const uint32_t start = wf_cells_find(cells, (wf_bend){s->centre, face});
    bool fine = start == WF_NONE || add_patch(s, NULL, start);
    for (size_t i = 0; fine && i < s->patches.count; i++) {
        const wf_cell cell = cells->cells.items[s->patches.items[i].piece];
        for (uint32_t edge = cell.first; fine && edge < cell.first + cell.count; edge++) {
            const wf_edge own = cells->edges.items[edge];
            if (own.beyond != WF_NONE && !cells->cells.items[own.beyond].confined &&
                is_in_circle(s, wf_nearest_between(own.at, wf_edge_end(cells, edge), s->centre)) &&
                wf_cells_twin(cells, edge) != WF_NONE)
                fine = add_patch(s, NULL, own.beyond);
        }
    }
    return fine && !cells->failed;
}

static uint32_t draw_piece(scatter *s)
{
    size_t low = 0, high = s->patches.count - 1;
    const double wanted = wf_chance_fraction(&s->chance) * s->patches.items[high].area_so_far;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (s->patches.items[middle].area_so_far > wanted)
            high = middle;
        else
            low = middle + 1;
    }
    return s->patches.items[low].piece;
}

static wf_xy draw_point(scatter *s, const outline *shape)
{
    double wanted = wf_chance_fraction(&s->chance) * area_of(shape);
    uint32_t last = 2;
    for (; last + 1 < shape->count && wanted >= slice_area(shape, last); last++)
        wanted -= slice_area(shape, last);
    const wf_xy base = wf_xy_between(shape->corners[last - 1], shape->corners[last], wf_chance_fraction(&s->chance));
    const wf_xy offset = wf_xy_between(shape->corners[0], base, sqrt(wf_chance_fraction(&s->chance)));
    return (wf_xy){s->centre.x + offset.x, s->centre.y + offset.y};
}

static bool draw(scatter *s, wf_spot *spot)
{
    const uint32_t piece = draw_piece(s);
    outline shape;
    cut_to_box(s, piece, &shape);
    if (shape.count < 3)
        return false;
    const wf_xy at = draw_point(s, &shape);
    *spot = wf_face_spot(s->mesh, s->cells ? s->cells->cells.items[piece].face : piece, at);
    return is_in_circle(s, at);
}

wf_status wf_navmesh_random_spot_among(const wf_ground *ground, wf_barriers barriers, const wf_spot *centre,
                                       double distance, uint64_t seed, wf_lookout *lookout, wf_spot *spot)
{
    const wf_navmesh *mesh = (const wf_navmesh *)ground;
    scatter s = {
        .mesh = mesh, .centre = wf_plan_view(mesh, centre->at), .radius = distance, .chance = seed, .lookout = lookout};
    const wf_point middle = {s.centre.x, s.centre.y, 0};
    wf_few_barriers room;
    const wf_barriers near = wf_barriers_near(barriers, middle, middle, distance, &room);
    const wf_barring barring = {
        .mesh = mesh, .barriers = near.items, .count = near.count, .ends = {s.centre, s.centre}};
    wf_cells cells = {0};
    s.cells = near.count ? &cells : NULL;
    const bool flooded = s.cells ? wf_cells_reset(&cells, &barring, 0) == WF_OK && flood_cells(&s, centre->piece)
                                 : flood(&s, centre->piece);
    bool drawn = false;
    for (int i = 0; flooded && s.patches.count && !drawn && i < MOST_DRAWS; i++)
        drawn = draw(&s, spot);
    if (!drawn) /* the circle holds next to no floor */
        *spot = *centre;
    if (s.cells)
        wf_cells_free(&cells);
    wf_array_free(&s.patches);
    return flooded ? WF_OK : WF_NO_MEMORY;
}

wf_status wf_navmesh_random_spot(const wf_ground *ground, const wf_spot *centre, double distance, uint64_t seed,
                                 wf_spot *spot)
{
    return wf_navmesh_random_spot_among(ground, (wf_barriers){0}, centre, distance, seed, NULL, spot);
}
