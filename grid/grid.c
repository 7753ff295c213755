#include "grid/grid.h"

#include <math.h>

#include "core/error.h"
#include "core/hash.h"
#include "grid/clearance.h"
#include "grid/kind.h"
#include "grid/relief.h"

enum { MOST_DECIMAL_UNIT = 1000000 };

static void destroy(wf_ground *ground)
{
    wf_grid *grid = (wf_grid *)ground;
    wf_clearance_free(grid);
    free(grid->tiling.tiles);
    free(grid->store);
    free(grid->run_areas);
    if (!grid->borrows_cells) {
        free(grid->terrain);
        free(grid->heights);
    }
    free(grid);
}

static double least_effort(const wf_ground *ground, const wf_spot *from, const wf_spot *to)
{
    wf_steps steps = wf_steps_between(wf_piece_cell(from->piece), wf_piece_cell(to->piece));
    const wf_grid *grid = (const wf_grid *)ground;
    return (steps.straight + steps.diagonal * grid->diagonal) * grid->cell_size * grid->least_weight;
}

static uint32_t terrain(const wf_ground *ground, const wf_spot *spot)
{
    const wf_grid *grid = (const wf_grid *)ground;
    return grid->terrain_ids[wf_terrain_at(grid, wf_piece_cell(spot->piece))];
}

static double weight_of(const wf_ground *ground, uint32_t id)
{
    const wf_grid *grid = (const wf_grid *)ground;
    for (uint32_t i = 0; i < grid->terrain_count; i++)
        if (grid->occurs[i] && grid->terrain_ids[i] == id)
            return grid->weights[i];
    return 0;
}

static bool admits(const wf_ground *ground, const wf_walker *walker, const wf_spot *spot)
{
    const wf_grid *grid = (const wf_grid *)ground;
    const wf_cell cell = wf_piece_cell(spot->piece);
    if (!wf_is_floor(&grid->tiling, cell))
        return false;
    for (size_t i = 0; i < walker->reweight_count; i++)
        if (walker->reweights[i].terrain == terrain(ground, spot) && walker->reweights[i].weight == INFINITY)
            return false;
    return walker->radius <= ground->free_radius || wf_fits_cell(grid, cell, wf_room_needed(grid, walker->radius));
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
    .stream = &wf_grid_stream,
    .seep = &wf_grid_seep,
    .hunt = &wf_grid_hunt,
    .tread = &wf_grid_tread,
    .smooth = wf_grid_smooth,
    .tailor = wf_grid_tailor,
    .rework = wf_grid_rework,
    .size_of = wf_grid_size_of,
    .is_barred = wf_grid_is_barred,
    .rim = wf_grid_rim,
    .approach = wf_grid_approach,
    .weight_of = weight_of,
    .admits = admits,
    .terrain = terrain,
    .raycast = wf_grid_raycast,
    .slide = wf_grid_slide,
    .random_spot = wf_grid_random_spot,
    .locate_among = wf_grid_locate_among,
    .raster = wf_grid_raster,
    .visit_floor_among = wf_grid_visit_floor_among,
    .random_spot_among = wf_grid_random_spot_among,
    .sketch = wf_grid_sketch,
    .destroy_sketch = wf_grid_destroy_sketch,
    .connect = wf_grid_connect,
    .renumber = wf_grid_renumber,
    .match = wf_grid_match,
    .attach = wf_grid_attach,
    .direct = wf_grid_direct,
    .refine = wf_grid_refine,
};

/* Numbers with more decimals than the finest unit has are kept as they are. */
static wf_decimals decimals_of(double first, double step)
{
    for (int unit = 1; unit <= MOST_DECIMAL_UNIT; unit *= 10)
        if (round(first * unit) / unit == first && round(step * unit) / unit == step)
            return (wf_decimals){round(first * unit), round(step * unit), unit};
    return (wf_decimals){first, step, 1};
}

/* The slack lets a step of 0.3 climb three units of 0.1. */
static int height_units(double step, double height_scale)
{
    return (int)fmin(floor(step / height_scale + 1e-6), UINT16_MAX);
}

static void measure(wf_grid *grid, const wf_grid_def *def)
{
    const double size = grid->cell_size = def->cell_size == 0 ? 1 : def->cell_size;
    const uint64_t hash = wf_hash_add(wf_hash_text(def->four_way, "grid"), def->width);
    grid->ground = (wf_ground){
        .kind = &grid_kind,
        .fingerprint = wf_hash_number(wf_hash_number(hash, grid->diagonal), size),
        .min = {def->origin_x - size / 2, def->origin_y - size / 2, 0},
        .max = {def->origin_x + def->width * size - size / 2, def->origin_y + def->height * size - size / 2, 0},
        .axes = def->heights ? 3 : 2,
        .up = 2,
        .free_radius = size / 2,
        .grain = size,
        .overrun = fmax(sqrt(2) / grid->diagonal - 1, 0),
    };
    grid->xs = decimals_of(def->origin_x, size);
    grid->ys = decimals_of(def->origin_y, size);
    grid->ups = decimals_of(0, def->heights ? def->height_scale : 1);
    grid->simple = size == 1 && grid->xs.unit == 1 && grid->ys.unit == 1 && !def->heights;
    if (def->heights) {
        grid->most_rise = height_units(def->step_up, def->height_scale);
        grid->most_fall = height_units(def->step_down, def->height_scale);
    }
}

static void find_weight_range(wf_grid *grid)
{
    grid->least_weight = grid->floor_count ? INFINITY : 1;
    for (uint32_t i = 0; i < grid->terrain_count; i++)
        if (grid->occurs[i]) {
            grid->least_weight = fmin(grid->least_weight, grid->weights[i]);
            grid->most_weight = fmax(grid->most_weight, grid->weights[i]);
        }
    grid->most_weight = fmax(grid->most_weight, grid->least_weight);
}

static wf_status fill(wf_grid *grid, const wf_grid_def *def)
{
    measure(grid, def);
    WF_TRY(wf_grid_lay_relief(grid, def));
    find_weight_range(grid);
    grid->ground.size = grid->corner_count;
    grid->clearance = calloc(grid->tiling.count, sizeof *grid->clearance);
    if (!grid->clearance)
        return WF_NO_MEMORY;
    WF_TRY(wf_grid_find_areas(grid));
    return wf_grid_choose_costs(grid);
}

wf_status wf_grid_create(const wf_grid_def *def, wf_ground **ground)
{
    const double diagonal = def->four_way ? 2 : def->diagonal == 0 ? sqrt(2) : def->diagonal;
    if (def->width == 0 || def->height == 0 || !(diagonal >= 1 && diagonal <= 2) ||
        !(def->cell_size >= 0 && def->cell_size < INFINITY))
        return WF_BAD_REQUEST;
    if (def->heights &&
        !(def->height_scale > 0 && def->height_scale < INFINITY && def->step_up >= 0 && def->step_down >= 0))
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
    const wf_status status = fill(grid, def);
    if (status != WF_OK) {
        destroy(&grid->ground);
        return status;
    }
    *ground = &grid->ground;
    return WF_OK;
}
