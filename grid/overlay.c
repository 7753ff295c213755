#include "grid/overlay.h"

#include <string.h>

#include "core/hash.h"
#include "grid/footprint.h"

/* Takes one shape out of one tile. */
typedef struct cutter {
    wf_overlay *overlay;
    const wf_tiling *under;
    const wf_footprint *print;
    size_t number;
    wf_cell corner;
    wf_tile spare; /* takes the writes when memory runs out */
    bool failed;
} cutter;

/* A ground's address alone will not do: another may come to lie there. */
static uint64_t key_of(wf_underlay under)
{
    const wf_grid *grid = under.grid;
    const uint64_t key = wf_hash_add(
        wf_hash_add(wf_hash_add(grid->ground.fingerprint, under.key), (uintptr_t)grid->store), (uint64_t)grid->height);
    return wf_hash_number(wf_hash_number(key, grid->ground.min.x), grid->ground.min.y) | 1;
}

static const wf_tile *current(const cutter *cut)
{
    return cut->overlay->table.items[cut->number];
}

static void replace(cutter *cut, const wf_tile *tile)
{
    wf_overlay *overlay = cut->overlay;
    if (current(cut) == cut->under->tiles[cut->number])
        overlay->changed.items[overlay->changed.count++] = (uint32_t)cut->number;
    overlay->table.items[cut->number] = tile;
}

static wf_tile *writable(cutter *cut)
{
    wf_overlay *overlay = cut->overlay;
    if (current(cut) != cut->under->tiles[cut->number])
        return (wf_tile *)current(cut);
    if (overlay->copies_used == overlay->copies.count) {
        wf_tile *fresh = malloc(sizeof *fresh);
        if (!fresh || !wf_array_push(&overlay->copies, fresh)) {
            free(fresh);
            cut->failed = true;
            return &cut->spare;
        }
    }
    wf_tile *copy = overlay->copies.items[overlay->copies_used++];
    *copy = *current(cut);
    replace(cut, copy);
    return copy;
}

/* The bits from `first` to `last`, of those that a word has. */
static uint64_t bits_between(int first, int last)
{
    if (first > last || first >= WF_TILE || last < 0)
        return 0;
    return ~UINT64_C(0) << wf_greater(first, 0) & ~UINT64_C(0) >> (63 - wf_lesser(last, 63));
}

static void close_line(cutter *cut, int axis, int lane, wf_span span)
{
    const int base = axis ? cut->corner.y : cut->corner.x;
    const uint64_t steps = bits_between(span.first - 1 - base, span.last - base);
    const uint64_t cells = axis ? 0 : bits_between(span.first - base, span.last - base);
    if (!(current(cut)->lines[axis][lane].open & steps) && !(current(cut)->floor[lane] & cells))
        return;
    wf_tile *tile = writable(cut);
    tile->lines[axis][lane].open &= ~steps;
    tile->floor[lane] &= ~cells;
}

/* A new corner lies diagonally off the end of a row's span, where the next row's span falls short of that end. */
static void mark_corner(cutter *cut, wf_cell end, int dx, int dy)
{
    const int x = end.x + dx - cut->corner.x, y = end.y + dy - cut->corner.y;
    if (x < 0 || y < 0 || x >= WF_TILE || y >= WF_TILE || !(current(cut)->floor[y] >> x & 1) ||
        wf_footprint_holds(cut->print, wf_cell_moved(end, 1, dy)))
        return;
    wf_tile *tile = writable(cut);
    tile->lines[0][y].mark |= wf_bit((size_t)x);
    tile->lines[1][x].mark |= wf_bit((size_t)y);
}

static bool is_covered(const cutter *cut)
{
    for (int i = 0; i < 4; i++)
        if (cut->print->patchy ||
            !wf_footprint_holds(cut->print, (wf_cell){cut->corner.x + i % 2 * 63, cut->corner.y + i / 2 * 63}))
            return false;
    return true;
}

static void cut_tile(cutter *cut)
{
    const wf_footprint *print = cut->print;
    const wf_cell corner = cut->corner;
    for (int y = wf_greater(print->low.y, corner.y - 1); y <= wf_lesser(print->high.y, corner.y + WF_TILE); y++) {
        const wf_span span = wf_footprint_span(print, 0, y);
        if (span.first > span.last)
            continue;
        if (y >= corner.y && y < corner.y + WF_TILE)
            close_line(cut, 0, y - corner.y, span);
        for (int dy = -1; dy <= 1; dy += 2) {
            mark_corner(cut, (wf_cell){span.first, y}, -1, dy);
            mark_corner(cut, (wf_cell){span.last, y}, 1, dy);
        }
    }
    for (int x = wf_greater(print->low.x, corner.x); x <= wf_lesser(print->high.x, corner.x + 63); x++) {
        const wf_span span = wf_footprint_span(print, 1, x);
        if (span.first <= span.last)
            close_line(cut, 1, x - corner.x, span);
    }
}

/* For a shape whose heights may leave out any cell. */
static void cut_cell_by_cell(cutter *cut)
{
    const wf_footprint *print = cut->print;
    const wf_cell corner = cut->corner;
    const int last_x = wf_lesser(print->high.x, corner.x + WF_TILE),
              last_y = wf_lesser(print->high.y, corner.y + WF_TILE);
    for (int y = wf_greater(print->low.y, corner.y - 1); y <= last_y; y++)
        for (int x = wf_greater(print->low.x, corner.x - 1); x <= last_x; x++) {
            if (!wf_footprint_holds(print, (wf_cell){x, y}))
                continue;
            if (y >= corner.y && y < corner.y + WF_TILE)
                close_line(cut, 0, y - corner.y, (wf_span){x, x});
            if (x >= corner.x && x < corner.x + WF_TILE)
                close_line(cut, 1, x - corner.x, (wf_span){y, y});
            for (int i = 0; i < 4; i++)
                mark_corner(cut, (wf_cell){x, y}, i % 2 ? 1 : -1, i / 2 ? 1 : -1);
        }
}

static void cut_shape(cutter *cut)
{
    const wf_footprint *print = cut->print;
    const wf_grid *grid = print->grid;
    for (int y = (print->low.y - 1) & ~63; y <= print->high.y + 1; y += WF_TILE)
        for (int x = (print->low.x - 1) & ~63; x <= print->high.x + 1; x += WF_TILE) {
            cut->corner = (wf_cell){x, y};
            cut->number = wf_tile_number(&grid->tiling, cut->corner);
            if (current(cut) == grid->store)
                continue;
            if (is_covered(cut))
                replace(cut, grid->store);
            else if (print->patchy)
                cut_cell_by_cell(cut);
            else
                cut_tile(cut);
        }
}

/* Makes the table the ground's again. */
static bool reset(wf_overlay *overlay, wf_underlay under)
{
    const wf_tiling *tiling = under.tiling;
    overlay->barriers.count = overlay->corners.count = overlay->copies_used = 0;
    if (overlay->ground_key == key_of(under)) {
        for (size_t i = 0; i < overlay->changed.count; i++)
            overlay->table.items[overlay->changed.items[i]] = tiling->tiles[overlay->changed.items[i]];
    } else {
        if (!wf_array_reserve(&overlay->table, tiling->count) || !wf_array_reserve(&overlay->changed, tiling->count))
            return false;
        memcpy(overlay->table.items, tiling->tiles, tiling->count * sizeof *tiling->tiles);
        overlay->ground_key = key_of(under);
    }
    overlay->changed.count = 0;
    return true;
}

static void number_copies(wf_overlay *overlay, const wf_grid *grid)
{
    wf_view *view = &overlay->view;
    *view =
        (wf_view){{overlay->table.items, grid->tiling.across, grid->tiling.count}, grid->corner_count, grid->run_count};
    for (size_t i = 0; i < overlay->copies_used; i++) {
        wf_tile *tile = overlay->copies.items[i];
        for (int y = 0; y < WF_TILE; y++) {
            tile->first_mark[y] = view->mark_count;
            tile->first_run[y] = view->run_count;
            view->mark_count += (uint32_t)wf_count_bits(tile->lines[0][y].mark);
            view->run_count += (uint32_t)wf_count_bits(wf_run_starts(tile, y));
        }
    }
}

bool wf_overlay_shows(const wf_overlay *overlay, wf_underlay under, wf_barriers barriers)
{
    if (overlay->barriers.count != barriers.count || overlay->ground_key != key_of(under))
        return false;
    for (size_t i = 0, at = 0; i < barriers.count; i++) {
        const wf_barrier *laid = &overlay->barriers.items[i], *asked = &barriers.items[i];
        if (!wf_same_point(laid->min, asked->min) || !wf_same_point(laid->max, asked->max) ||
            laid->reach != asked->reach || laid->corner_count != asked->corner_count)
            return false;
        for (uint32_t k = 0; k < 2 * asked->corner_count; k++)
            if (overlay->corners.items[at++] != asked->corners[k])
                return false;
    }
    return true;
}

wf_status wf_overlay_lay(wf_overlay *overlay, wf_underlay under, wf_barriers barriers)
{
    if (!reset(overlay, under) || !wf_array_reserve(&overlay->barriers, barriers.count))
        return WF_NO_MEMORY;
    wf_footprint print;
    cutter cut = {.overlay = overlay, .under = under.tiling, .print = &print};
    for (size_t i = 0; i < barriers.count && !cut.failed; i++) {
        const wf_barrier *barrier = &barriers.items[i];
        overlay->barriers.items[i] = *barrier;
        for (uint32_t k = 0; k < 2 * barrier->corner_count; k++)
            cut.failed |= !wf_array_push(&overlay->corners, barrier->corners[k]);
        if (wf_footprint_make(under.grid, barrier, &print))
            cut_shape(&cut);
    }
    if (cut.failed)
        return WF_NO_MEMORY;
    number_copies(overlay, under.grid);
    overlay->barriers.count = barriers.count;
    return WF_OK;
}

void wf_overlay_free(wf_overlay *overlay)
{
    for (size_t i = 0; i < overlay->copies.count; i++)
        free(overlay->copies.items[i]);
    wf_array_free(&overlay->copies);
    wf_array_free(&overlay->changed);
    wf_array_free(&overlay->table);
    wf_array_free(&overlay->barriers);
    wf_array_free(&overlay->corners);
}
