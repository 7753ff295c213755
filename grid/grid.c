#include "grid/grid.h"

#include <math.h>

#include "core/hash.h"
#include "grid/clearance.h"
#include "grid/kind.h"

enum { MOST_STRAIGHT_COST = 1 << 16, MOST_DECIMAL_UNIT = 1000000 };

static void destroy(wf_ground *ground)
{
    wf_grid *grid = (wf_grid *)ground;
    wf_clearance_free(grid);
    free(grid->tiling.tiles);
    free(grid->store);
    free(grid->run_areas);
    free(grid);
}

static double least_effort(const wf_ground *ground, const wf_spot *from, const wf_spot *to)
{
    wf_steps steps = wf_steps_between(wf_piece_cell(from->piece), wf_piece_cell(to->piece));
    return steps.straight + steps.diagonal * ((const wf_grid *)ground)->diagonal;
}

static uint32_t terrain(const wf_ground *ground, const wf_spot *spot)
{
    (void)ground, (void)spot;
    return WF_NONE; /* a grid is all plain ground */
}

static const wf_ground_kind grid_kind = {
    .id = WF_KIND_GRID,
    .name = "grid",
    .destroy = destroy,
    .locate = wf_grid_locate,
    .visit_floor = wf_grid_visit_floor,
    .least_effort = least_effort,
    .search = wf_grid_search,
    .flood = &wf_grid_flood,
    .hunt = &wf_grid_hunt,
    .smooth = wf_grid_smooth,
    .is_barred = wf_grid_is_barred,
    .rim = wf_grid_rim,
    .approach = wf_grid_approach,
    .terrain = terrain,
    .raycast = wf_grid_raycast,
    .slide = wf_grid_slide,
    .random_spot = wf_grid_random_spot,
    .sketch = wf_grid_sketch,
    .destroy_sketch = wf_grid_destroy_sketch,
    .connect = wf_grid_connect,
    .renumber = wf_grid_renumber,
    .attach = wf_grid_attach,
    .direct = wf_grid_direct,
    .refine = wf_grid_refine,
};

/* The smallest whole costs whose ratio is the diagonal, to one part in ten million: 2378 and 3363 by default. */
static void choose_costs(wf_grid *grid)
{
    uint32_t straight = 1;
    while (straight < MOST_STRAIGHT_COST &&
           fabs(round(straight * grid->diagonal) - straight * grid->diagonal) > 1e-7 * straight)
        straight++;
    grid->straight_cost = straight;
    grid->diagonal_cost = (wf_cost)round(straight * grid->diagonal);
    grid->ground.effort_per_cost = 1.0 / straight;
}

/* An origin with more decimals than the finest unit has is kept as it is. */
static void set_origin(wf_grid *grid, double x, double y)
{
    int unit = 1;
    while (unit <= MOST_DECIMAL_UNIT && (round(x * unit) / unit != x || round(y * unit) / unit != y))
        unit *= 10;
    const bool decimal = unit <= MOST_DECIMAL_UNIT;
    grid->decimal_unit = decimal ? unit : 1;
    grid->decimal_x = decimal ? round(x * unit) : x;
    grid->decimal_y = decimal ? round(y * unit) : y;
}

wf_status wf_grid_create(const wf_grid_def *def, wf_ground **ground)
{
    const double diagonal = def->four_way ? 2 : def->diagonal == 0 ? sqrt(2) : def->diagonal;
    if (def->width == 0 || def->height == 0 || !(diagonal >= 1 && diagonal <= 2))
        return WF_BAD_REQUEST;
    if (def->width > WF_GRID_MAX_SIDE || def->height > WF_GRID_MAX_SIDE ||
        (uint64_t)def->width * def->height > WF_GRID_MAX_CELLS)
        return WF_TOO_LARGE;
    wf_grid *grid = calloc(1, sizeof *grid);
    if (!grid)
        return WF_NO_MEMORY;
    grid->width = (int)def->width;
    grid->height = (int)def->height;
    grid->diagonal = diagonal;
    grid->four_way = def->four_way;
    grid->ground = (wf_ground){
        .kind = &grid_kind,
        .fingerprint = wf_hash_number(wf_hash_add(wf_hash_text(def->four_way, "grid"), def->width), grid->diagonal),
        .min = {def->origin_x - 0.5, def->origin_y - 0.5, 0},
        .max = {def->origin_x + def->width - 0.5, def->origin_y + def->height - 0.5, 0},
        .axes = 2,
        .up = 2,
        .free_radius = 0.5,
        .grain = 1,
    };
    set_origin(grid, def->origin_x, def->origin_y);
    choose_costs(grid);
    wf_status status = wf_grid_lay_tiles(grid, def);
    if (status == WF_OK)
        status = wf_grid_find_areas(grid);
    if (status == WF_OK && !(grid->clearance = calloc(grid->tiling.count, sizeof *grid->clearance)))
        status = WF_NO_MEMORY;
    if (status != WF_OK) {
        destroy(&grid->ground);
        return status;
    }
    grid->ground.size = grid->corner_count;
    *ground = &grid->ground;
    return WF_OK;
}
