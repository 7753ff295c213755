/* The whole numbers that a grid's sketches count in: fine enough to be true to the weights, and coarse enough that no
 * shortest walk costs WF_FAR. */
#include <math.h>

#include "core/error.h"
#include "grid/footing.h"
#include "grid/relief.h"

enum { MOST_STRAIGHT_COST = 1 << 16 };

/* As shares of a step's cost. */
static const double EXACT = 1e-7, TOLERABLE = 1e-5;

/* The smallest whole cost of a straight step that gives the diagonal one too: 2378, for 3363, by default. */
static double plain_straight_cost(const wf_grid *grid)
{
    uint32_t straight = 1;
    while (straight < MOST_STRAIGHT_COST &&
           fabs(round(straight * grid->diagonal) - straight * grid->diagonal) > EXACT * straight)
        straight++;
    return straight;
}

/* Gives each terrain its costs, and returns the worst error of rounding. */
static double set_costs(wf_grid *grid, double straight, double scale)
{
    const double diagonal = round(straight * grid->diagonal);
    double worst = 0;
    for (uint32_t i = 0; i < grid->terrain_count; i++) {
        const double share = scale * grid->weights[i] / grid->least_weight;
        const double half_straight = fmin(fmax(round(straight * share), 1), WF_FAR);
        const double half_diagonal = fmin(fmax(round(diagonal * share), half_straight), 2 * half_straight);
        grid->half_costs[i][0] = (wf_cost)half_straight;
        grid->half_costs[i][1] = (wf_cost)half_diagonal;
        if (grid->occurs[i])
            worst = fmax(worst, fmax(fabs(half_straight / (straight * share) - 1),
                                     fabs(half_diagonal / (diagonal * share) - 1)));
    }
    grid->ground.effort_per_cost = grid->cell_size * grid->least_weight / (2 * straight * scale);
    return worst;
}

typedef struct reached {
    uint32_t piece;
    float effort;
} reached;

typedef struct sounding {
    wf_footing footing;
    uint64_t *seen;
    WF_ARRAY(reached) rings[2];
} sounding;

static bool first_sight(sounding *sound, wf_cell cell)
{
    const size_t index = wf_cell_index(sound->footing.grid, cell);
    const bool seen = wf_bitset_has(sound->seen, index);
    wf_bitset_add(sound->seen, index);
    return !seen;
}

/* Spreads by steps that can be taken back, and finds an effort within which all of that lies. */
static wf_status sound_from(sounding *sound, wf_cell start, double *deepest)
{
    const wf_footing *footing = &sound->footing;
    *deepest = wf_cell_weight(footing, start);
    if (!wf_array_push(&sound->rings[0], (reached){wf_cell_piece(start), (float)*deepest}))
        return WF_NO_MEMORY;
    for (int ring = 0; sound->rings[ring].count > 0; ring = !ring)
        while (sound->rings[ring].count > 0) {
            const reached from = sound->rings[ring].items[--sound->rings[ring].count];
            const wf_cell cell = wf_piece_cell(from.piece);
            *deepest = fmax(*deepest, from.effort);
            for (int way = 0; way < 4; way++) {
                const int axis = way / 2, sign = way % 2 ? 1 : -1;
                const wf_cell next = wf_cell_moved(cell, axis, sign);
                if (!wf_can_step(footing, cell, axis, sign) || !wf_can_step(footing, next, axis, -sign) ||
                    !first_sight(sound, next))
                    continue;
                const float effort = nextafterf(from.effort + (float)wf_cell_weight(footing, next), INFINITY);
                if (!wf_array_push(&sound->rings[!ring], (reached){wf_cell_piece(next), effort}))
                    return WF_NO_MEMORY;
            }
        }
    return WF_OK;
}

/* An effort, in cells, that no shortest walk passes. None need cross a part twice, and only drops join the parts. */
static wf_status bound_effort(const wf_grid *grid, double *bound)
{
    sounding sound = {.footing = wf_own_footing(grid),
                      .seen = wf_allocate(uint64_t, (size_t)grid->width * (size_t)grid->height / 64)};
    wf_status status = sound.seen ? WF_OK : WF_NO_MEMORY;
    *bound = 0;
    for (wf_cell cell = {0, WF_TILE}; cell.y < grid->height + WF_TILE; cell.y++)
        for (cell.x = WF_TILE; status == WF_OK && cell.x < grid->width + WF_TILE; cell.x++) {
            double deepest = 0;
            if (wf_is_floor(&grid->tiling, cell) && first_sight(&sound, cell))
                status = sound_from(&sound, cell, &deepest);
            *bound = grid->one_way ? *bound + 2 * deepest : fmax(*bound, 2 * deepest);
        }
    free(sound.seen);
    wf_array_free(&sound.rings[0]);
    wf_array_free(&sound.rings[1]);
    return status;
}

wf_status wf_grid_choose_costs(wf_grid *grid)
{
    const double straight = plain_straight_cost(grid);
    if (grid->least_weight == grid->most_weight) {
        grid->straight_cost = (wf_cost)straight;
        grid->diagonal_cost = (wf_cost)round(straight * grid->diagonal);
        grid->ground.effort_per_cost = grid->cell_size * grid->least_weight / straight;
        grid->too_costly = grid->floor_count * grid->diagonal_cost >= WF_FAR;
        return WF_OK;
    }
    /* Scales are the least weight times a power of ten, so that decimal weights come out exact. */
    double scale = grid->least_weight;
    while (scale < 1)
        scale *= 10;
    while (set_costs(grid, straight, scale) > EXACT && straight * scale < 1 / EXACT)
        scale *= 10;
    const double room = 0.99 * (double)WF_FAR * grid->least_weight / (2 * straight);
    double bound = (double)grid->floor_count * grid->most_weight;
    if (bound * scale > room)
        WF_TRY(bound_effort(grid, &bound));
    if (bound * scale > room)
        grid->too_costly = !(bound < INFINITY) || set_costs(grid, straight, room / bound) > TOLERABLE;
    else
        grid->too_costly = set_costs(grid, straight, scale) > TOLERABLE;
    return WF_OK;
}
