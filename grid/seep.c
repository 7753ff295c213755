/* Seeping over a grid, a tile's row at a time. A diagonal step needs the straight ones round it, so those are all that
 * it takes. Barriers are cut out of only the tiles that it reaches. */
#include "core/error.h"
#include "grid/footprint.h"
#include "grid/kind.h"

enum { WORK_A_TILE = 8, ROWS_A_WORK = 8 };

typedef struct damp_tile {
    uint64_t floor[WF_TILE], wet[WF_TILE];
    uint64_t down[WF_TILE]; /* the steps from each row to the next */
    uint64_t fresh_rows;    /* have yet to wet their neighbours */
    const wf_tile *tile;
    wf_cell corner;
    bool is_waiting;
} damp_tile;

typedef struct cut_out {
    wf_barrier shape;
    wf_footprint print;
} cut_out;

typedef struct grid_seep {
    wf_seep seep;
    const wf_grid *grid;
    cut_out *cut_outs;
    size_t cut_out_count;
    uint32_t *slots; /* by tile: its place in `tiles` plus 1, or 0 */
    WF_ARRAY(damp_tile *) tiles, waiting;
} grid_seep;

static void close_seep(wf_seep *seep)
{
    grid_seep *own = (grid_seep *)seep;
    for (size_t i = 0; i < own->tiles.count; i++)
        free(own->tiles.items[i]);
    wf_array_free(&own->tiles);
    wf_array_free(&own->waiting);
    free(own->cut_outs);
    free(own->slots);
    free(own);
}

static wf_status open_seep(const wf_ground *ground, const wf_barrier *barriers, size_t count, wf_seep **seep)
{
    grid_seep *own = calloc(1, sizeof *own);
    if (!own)
        return WF_NO_MEMORY;
    own->seep.kind = &wf_grid_seep;
    own->grid = (const wf_grid *)ground;
    own->slots = wf_allocate(uint32_t, own->grid->tiling.count);
    own->cut_outs = wf_allocate(cut_out, count);
    if (!own->slots || !own->cut_outs) {
        close_seep(&own->seep);
        return WF_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        cut_out *next = &own->cut_outs[own->cut_out_count];
        next->shape = barriers[i];
        own->cut_out_count += wf_footprint_make(own->grid, &next->shape, &next->print);
    }
    *seep = &own->seep;
    return WF_OK;
}

static void take_out(damp_tile *damp, const wf_footprint *print)
{
    const wf_cell corner = damp->corner;
    if (print->high.x < corner.x || print->low.x >= corner.x + WF_TILE)
        return;
    for (int y = wf_greater(print->low.y, corner.y); y <= wf_lesser(print->high.y, corner.y + 63); y++) {
        const wf_span span = wf_footprint_span(print, 0, y);
        for (int x = wf_greater(span.first, corner.x); x <= wf_lesser(span.last, corner.x + 63); x++)
            if (!print->patchy || wf_footprint_holds(print, (wf_cell){x, y}))
                damp->floor[y & 63] &= ~wf_bit((size_t)x);
    }
}

/* NULL when memory runs out. */
static damp_tile *damp_tile_at(grid_seep *own, wf_cell cell)
{
    const wf_tiling *tiling = &own->grid->tiling;
    uint32_t *slot = &own->slots[wf_tile_number(tiling, cell)];
    if (*slot)
        return own->tiles.items[*slot - 1];
    damp_tile *damp = calloc(1, sizeof *damp);
    if (!damp || !wf_array_push(&own->tiles, damp)) {
        free(damp);
        return NULL;
    }
    *slot = (uint32_t)own->tiles.count;
    damp->tile = wf_tile_at(tiling, cell);
    damp->corner = (wf_cell){cell.x & ~63, cell.y & ~63};
    for (int i = 0; i < WF_TILE; i++) {
        damp->floor[i] = damp->tile->floor[i];
        damp->down[i] = damp->tile->lines[1][i].open;
    }
    wf_transpose(damp->down);
    for (size_t i = 0; i < own->cut_out_count; i++)
        take_out(damp, &own->cut_outs[i].print);
    return damp;
}

/* Wets the whole runs that these cells are in. */
static void wet_runs(damp_tile *damp, int y, uint64_t cells)
{
    cells &= damp->floor[y] & ~damp->wet[y];
    if (!cells)
        return;
    uint64_t joined = damp->tile->lines[0][y].open & damp->floor[y] & damp->floor[y] >> 1;
    for (int steps = 1; steps < WF_TILE; steps *= 2) {
        cells |= (cells & joined) << steps | (cells >> steps & joined);
        joined &= joined >> steps;
    }
    damp->wet[y] |= cells;
    damp->fresh_rows |= wf_bit((size_t)y);
}

/* `cell` is any of that row of a tile. With `from_below`, the cells are entered from the next row. */
static wf_status enter_tile(grid_seep *own, wf_cell cell, uint64_t cells, bool from_below)
{
    const int y = cell.y & 63;
    if (!(cells & wf_tile_at(&own->grid->tiling, cell)->floor[y]))
        return WF_OK;
    damp_tile *damp = damp_tile_at(own, cell);
    if (!damp)
        return WF_NO_MEMORY;
    wet_runs(damp, y, from_below ? cells & damp->down[y] : cells);
    if (!damp->fresh_rows || damp->is_waiting)
        return WF_OK;
    damp->is_waiting = own->seep.spreading = true;
    return wf_array_push(&own->waiting, damp) ? WF_OK : WF_NO_MEMORY;
}

static wf_status pour_seep(wf_seep *seep, const wf_spot *spot)
{
    const wf_cell cell = wf_piece_cell(spot->piece);
    return enter_tile((grid_seep *)seep, cell, wf_bit((size_t)cell.x), false);
}

static wf_status leave_row(grid_seep *own, damp_tile *damp, int y)
{
    const wf_cell first = {damp->corner.x, damp->corner.y + y};
    const uint64_t wet = damp->wet[y];
    if (y > 0)
        wet_runs(damp, y - 1, wet & damp->down[y - 1]);
    else
        WF_TRY(enter_tile(own, wf_cell_moved(first, 1, -1), wet, true));
    if (y < 63)
        wet_runs(damp, y + 1, wet & damp->down[y]);
    else
        WF_TRY(enter_tile(own, wf_cell_moved(first, 1, 1), wet & damp->down[y], false));
    if (wet & 1 && wf_opens_x(&own->grid->tiling, first, -1))
        WF_TRY(enter_tile(own, wf_cell_moved(first, 0, -1), wf_bit(63), false));
    return enter_tile(own, wf_cell_moved(first, 0, WF_TILE), (wet & damp->tile->lines[0][y].open) >> 63, false);
}

static wf_status spread_seep(wf_seep *seep, uint64_t *work)
{
    grid_seep *own = (grid_seep *)seep;
    damp_tile *damp = own->waiting.items[--own->waiting.count];
    const size_t tiles_before = own->tiles.count;
    uint64_t rows = 0;
    for (; damp->fresh_rows; rows++) {
        const int y = wf_lowest_bit(damp->fresh_rows);
        damp->fresh_rows &= damp->fresh_rows - 1;
        WF_TRY(leave_row(own, damp, y));
    }
    damp->is_waiting = false;
    seep->spreading = own->waiting.count > 0;
    *work += 1 + rows / ROWS_A_WORK + (own->tiles.count - tiles_before) * WORK_A_TILE;
    return WF_OK;
}

static bool is_wet(const wf_seep *seep, const wf_spot *spot)
{
    const grid_seep *own = (const grid_seep *)seep;
    const wf_cell cell = wf_piece_cell(spot->piece);
    const uint32_t slot = own->slots[wf_tile_number(&own->grid->tiling, cell)];
    return slot && own->tiles.items[slot - 1]->wet[cell.y & 63] & wf_bit((size_t)cell.x);
}

const wf_seep_kind wf_grid_seep = {open_seep, close_seep, pour_seep, spread_seep, is_wet};
