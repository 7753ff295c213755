/* The corner graph's nodes. */
#include "grid/kind.h"
#include "grid/trail.h"

void wf_grid_destroy_sketch(wf_sketch *sketch)
{
    wf_corners *corners = (wf_corners *)sketch;
    free(corners->tiling.tiles);
    free(corners->copies);
    free(corners->mark_nodes);
    free(corners->node_pieces);
    wf_strides_free(&corners->strides);
    free(corners);
}

static wf_status mark_pins(wf_corners *corners, const wf_grid *grid, const wf_spot *pins, uint32_t pin_count)
{
    wf_tiling *tiling = &corners->tiling;
    *tiling = grid->tiling;
    tiling->tiles = wf_allocate(const wf_tile *, tiling->count);
    if (!tiling->tiles)
        return WF_NO_MEMORY;
    size_t copy_count = 0;
    for (uint32_t i = 0; i < pin_count; i++) {
        const wf_tile **slot = &tiling->tiles[wf_tile_number(tiling, wf_piece_cell(pins[i].piece))];
        copy_count += !*slot;
        *slot = grid->store;
    }
    wf_tile *next = corners->copies = copy_count ? calloc(copy_count, sizeof *corners->copies) : NULL;
    if (copy_count && !next)
        return WF_NO_MEMORY;
    for (size_t number = 0; number < tiling->count; number++) {
        const bool pinned = next && tiling->tiles[number];
        if (pinned)
            *next = *grid->tiling.tiles[number];
        tiling->tiles[number] = pinned ? next++ : grid->tiling.tiles[number];
    }
    for (uint32_t i = 0; i < pin_count && corners->copies; i++) {
        wf_cell cell = wf_piece_cell(pins[i].piece);
        wf_tile *tile = corners->copies + (wf_tile_at(tiling, cell) - corners->copies);
        tile->lines[0][cell.y & 63].mark |= wf_bit((size_t)cell.x);
        tile->lines[1][cell.x & 63].mark |= wf_bit((size_t)cell.y);
    }
    corners->mark_count = grid->corner_count;
    for (wf_tile *tile = corners->copies; tile != next; tile++)
        for (int y = 0; y < WF_TILE; y++) {
            tile->first_mark[y] = corners->mark_count;
            corners->mark_count += (uint32_t)wf_count_bits(tile->lines[0][y].mark);
        }
    return WF_OK;
}

static wf_status list_nodes(wf_corners *corners, const wf_grid *grid, uint32_t pin_count)
{
    const wf_tiling *tiling = &corners->tiling;
    corners->mark_nodes = wf_allocate_table(corners->mark_count, sizeof(uint32_t));
    corners->node_pieces = wf_allocate(uint32_t, grid->corner_count + pin_count);
    if (!corners->mark_nodes || !corners->node_pieces)
        return WF_NO_MEMORY;
    uint32_t count = 0;
    for (size_t number = 0; number < tiling->count; number++) {
        const wf_tile *tile = tiling->tiles[number];
        const wf_cell corner = wf_tile_corner(tiling, number);
        for (int y = 0; y < WF_TILE && tile != grid->store; y++) {
            uint32_t mark = tile->first_mark[y];
            for (uint64_t marks = tile->lines[0][y].mark; marks; marks &= marks - 1) {
                corners->mark_nodes[mark++] = count;
                corners->node_pieces[count++] = wf_cell_piece((wf_cell){corner.x + wf_lowest_bit(marks), corner.y + y});
            }
        }
    }
    corners->sketch.node_count = count;
    return WF_OK;
}

wf_status wf_grid_sketch(const wf_ground *ground, const wf_spot *pins, uint32_t pin_count, uint32_t *pin_nodes,
                         wf_sketch **sketch)
{
    const wf_grid *grid = (const wf_grid *)ground;
    if (grid->too_costly)
        return WF_TOO_LARGE;
    wf_corners *corners = calloc(1, sizeof *corners);
    if (!corners)
        return WF_NO_MEMORY;
    corners->sketch.ground = ground;
    /* Each step along each of the four diagonals finds at most two nodes. */
    corners->sketch.most_seeds = 8 * (uint32_t)(grid->width < grid->height ? grid->width : grid->height) + 8;
    wf_status status = mark_pins(corners, grid, pins, pin_count);
    if (status == WF_OK)
        status = list_nodes(corners, grid, pin_count);
    if (status == WF_OK && wf_grid_is_plain(grid))
        status = wf_strides_make(&corners->tiling, pins, pin_count, &corners->strides);
    if (status != WF_OK) {
        wf_grid_destroy_sketch(&corners->sketch);
        return status;
    }
    for (uint32_t i = 0; i < pin_count; i++)
        pin_nodes[i] = corners->mark_nodes[wf_mark_number(&corners->tiling, wf_piece_cell(pins[i].piece))];
    *sketch = &corners->sketch;
    return WF_OK;
}

wf_status wf_grid_renumber(wf_sketch *sketch, const uint32_t *rank)
{
    wf_corners *corners = (wf_corners *)sketch;
    uint32_t *pieces = wf_allocate_table(sketch->node_count, sizeof(uint32_t));
    if (!pieces)
        return WF_NO_MEMORY;
    for (uint32_t node = 0; node < sketch->node_count; node++)
        pieces[rank[node]] = corners->node_pieces[node];
    for (uint32_t mark = 0; mark < corners->mark_count; mark++)
        corners->mark_nodes[mark] = rank[corners->mark_nodes[mark]];
    free(corners->node_pieces);
    corners->node_pieces = pieces;
    return WF_OK;
}

void wf_grid_match(const wf_sketch *sketch, const wf_sketch *elder, uint32_t *elder_nodes)
{
    const wf_corners *corners = (const wf_corners *)sketch, *old = (const wf_corners *)elder;
    for (uint32_t node = 0; node < sketch->node_count; node++) {
        const wf_cell cell = wf_piece_cell(corners->node_pieces[node]);
        elder_nodes[node] =
            wf_is_mark(&old->tiling, cell) ? old->mark_nodes[wf_mark_number(&old->tiling, cell)] : WF_NONE;
    }
}

wf_status wf_grid_refine(const wf_sketch *sketch, wf_ground_scratch *scratch, const uint32_t *nodes, size_t count,
                         wf_walk *walk)
{
    (void)scratch;
    /* Neighbours in the graph are in plain sight of each other, so no search has anything to add. */
    const wf_corners *corners = (const wf_corners *)sketch;
    const wf_footing footing = wf_own_footing((const wf_grid *)sketch->ground);
    if (count > 0 || !corners->strides.store)
        return wf_grid_trail(&footing, corners->node_pieces, nodes, count, count > 0, walk);
    wf_cell bend;
    if (!wf_strides_join(&corners->tiling, &corners->strides, wf_piece_cell(walk->from.piece),
                         wf_piece_cell(walk->to.piece), &bend))
        return WF_BAD_WORLD;
    return wf_grid_trail(&footing, &(uint32_t){wf_cell_piece(bend)}, &(uint32_t){0}, 1, false, walk);
}
