/* One storey of a navmesh as a grid. A cell is floor if the walker can stand on its centre, and there is a wall between
 * two where the straight step is not open. */
#include "core/error.h"
#include "navmesh/exact/walls.h"
#include "navmesh/kind.h"

typedef struct sample {
    wf_point at;
    uint32_t face; /* WF_NONE where the walker cannot stand */
    bool stacked;
} sample;

typedef struct rastering {
    const wf_navmesh *mesh;
    const wf_storey *storey;
    wf_barriers barriers;
    WF_ARRAY(wf_barrier) near; /* those that come near the rows in hand */
    double radius;
    wf_spread spread;
    wf_raster_row row;
    sample top; /* of the cell in hand */
} rastering;

static wf_xy from_above(const sample *cell)
{
    return (wf_xy){cell->at.x, cell->at.y};
}

static bool offer_floor(void *context, uint32_t face)
{
    static const double SAME_FLOOR = 0.5; /* neighbours may be stitched across a step this high */
    rastering *work = context;
    sample *top = &work->top;
    if (wf_face_is_impassable(work->mesh, face) || !wf_face_holds(work->mesh, face, from_above(top)))
        return true;
    const double height = wf_face_height(work->mesh, face, from_above(top));
    if (height < work->storey->low - work->mesh->slack || height > work->storey->high + work->mesh->slack)
        return true;
    top->stacked |= top->face != WF_NONE && fabs(height - top->at.z) > SAME_FLOOR;
    if (top->face == WF_NONE || height > top->at.z) {
        top->face = face;
        top->at.z = height;
    }
    return true;
}

static bool has_room(rastering *work, const sample *cell)
{
    if (wf_barriers_hold((wf_barriers){work->near.items, work->near.count}, cell->at))
        return false;
    if (work->radius == 0)
        return true;
    wf_spread_from_point(&work->spread, cell->face, from_above(cell), work->radius);
    return wf_spread_next_wall(&work->spread) == WF_NONE;
}

static void sample_row(rastering *work, uint32_t number, sample *cells)
{
    const wf_raster_row *row = &work->row;
    const double y = row->origin[1] + number * row->cell_size;
    for (uint32_t column = 0; column < row->width; column++) {
        const double x = row->origin[0] + column * row->cell_size;
        work->top = (sample){{x, y, 0}, WF_NONE, false};
        if (number < row->height)
            wf_box_tree_within(&work->mesh->tree, (double[]){x, y, x, y}, offer_floor, work);
        cells[column] = work->top;
        if (cells[column].face != WF_NONE && !has_room(work, &cells[column]))
            cells[column].face = WF_NONE;
    }
    cells[row->width].face = WF_NONE;
}

/* Both ends have room, so only the end of a wall can come too near. */
static bool is_pinched(rastering *work, const sample *from, const sample *to)
{
    const wf_xy a = from_above(from), b = from_above(to);
    wf_spread_from_point(&work->spread, from->face, a, work->radius + work->row.cell_size);
    for (uint32_t wall; (wall = wf_spread_next_wall(&work->spread)) != WF_NONE;)
        if (wf_is_near_segment(a, b, work->mesh->corners[wall].at, work->radius) ||
            wf_is_near_segment(a, b, wf_side_end(work->mesh, wall), work->radius))
            return true;
    return false;
}

static bool has_wall_between(rastering *work, const sample *from, const sample *to)
{
    if (to->face == WF_NONE)
        return false;
    for (size_t i = 0; i < work->near.count; i++)
        if (wf_barrier_meets(&work->near.items[i], from->at, to->at))
            return true;
    if (work->radius > 0 && is_pinched(work, from, to))
        return true;
    if (from->face == to->face)
        return false;
    wf_ray ray = wf_ray_begin(from->face, from_above(from), from_above(to));
    while (ray.state == WF_RAY_GOING)
        wf_ray_step(work->mesh, &ray);
    return !wf_ray_reached(work->mesh, &ray, to->face);
}

/* For the row in hand and the next. */
static void gather_near_barriers(rastering *work)
{
    const wf_raster_row *row = &work->row;
    const wf_point left = {row->origin[0], row->origin[1] + row->number * row->cell_size, 0};
    const wf_point right = {left.x + row->width * row->cell_size, left.y, 0};
    work->near.count = 0;
    for (size_t i = 0; i < work->barriers.count; i++)
        if (wf_barrier_is_near(&work->barriers.items[i], left, right, 2 * row->cell_size))
            work->near.items[work->near.count++] = work->barriers.items[i];
}

static void visit_rows(rastering *work, sample *own, sample *next, uint8_t *cells, wf_raster_fn *visit, void *context)
{
    wf_raster_row *row = &work->row;
    row->cells = cells;
    gather_near_barriers(work);
    sample_row(work, 0, own);
    for (bool going = true; going && row->number < row->height; row->number++) {
        gather_near_barriers(work);
        sample_row(work, row->number + 1, next);
        for (uint32_t x = 0; x < row->width; x++) {
            cells[x] = 0;
            if (own[x].face == WF_NONE)
                continue;
            row->stacked += own[x].stacked;
            cells[x] =
                (uint8_t)(WF_RASTER_FLOOR | (has_wall_between(work, &own[x], &own[x + 1]) ? WF_RASTER_WALL_X : 0) |
                          (has_wall_between(work, &own[x], &next[x]) ? WF_RASTER_WALL_Y : 0));
        }
        going = visit(context, row);
        sample *const done = own;
        own = next;
        next = done;
    }
}

/* Cells' edges lie on multiples of their size, and cover the whole mesh, so the pictures of all storeys line up. */
static wf_status lay_out_cells(const wf_ground *ground, double size, wf_raster_row *row)
{
    const wf_point min = wf_to_ground_axes(ground->min, ground->up), max = wf_to_ground_axes(ground->max, ground->up);
    const double left = floor(min.x / size), top = floor(min.y / size);
    const double width = fmax(1, ceil(max.x / size) - left), height = fmax(1, ceil(max.y / size) - top);
    if (width > WF_MAX_STOREY_SIDE || height > WF_MAX_STOREY_SIDE || width * height > WF_MAX_STOREY_CELLS)
        return WF_TOO_LARGE;
    *row = (wf_raster_row){.width = (uint32_t)width,
                           .height = (uint32_t)height,
                           .origin = {(left + 0.5) * size, (top + 0.5) * size},
                           .cell_size = size,
                           .diagonal = sqrt(2)};
    return WF_OK;
}

wf_status wf_navmesh_raster(const wf_ground *ground, wf_ground_scratch *scratch, const wf_walker *walker,
                            const wf_storey *storey, wf_raster_fn *visit, void *context)
{
    rastering work = {.storey = storey, .barriers = {walker->barriers, walker->barrier_count}};
    WF_TRY(lay_out_cells(ground, storey->cell_size, &work.row));
    WF_TRY(wf_navmesh_fit(ground, scratch, walker, &work.mesh));
    work.radius = fmax(walker->radius - ground->free_radius - 64 * work.mesh->slack, 0); /* it may touch a wall */
    const size_t length = (size_t)work.row.width + 1;
    sample *samples = wf_allocate(sample, 2 * length);
    uint8_t *cells = wf_allocate(uint8_t, length);
    const bool ready = samples && cells && wf_array_reserve(&work.near, walker->barrier_count) &&
                       wf_spread_reserve(&work.spread, work.mesh);
    if (ready)
        visit_rows(&work, samples, samples + length, cells, visit, context);
    free(samples);
    free(cells);
    wf_array_free(&work.near);
    wf_spread_free(&work.spread);
    return ready ? WF_OK : WF_NO_MEMORY;
}
