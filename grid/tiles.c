/* Cuts bitmaps into tiles, and finds the corners: the cells with two open straight steps whose diagonal is closed.
 * A shortest walk need bend round nothing else. */
#include "grid/tiles.h"

#include "core/hash.h"

enum { ROWS = WF_TILE + 2 };

/* A tile's cells and their neighbours. Row r is the tile's row r - 1; in words[r][s] bit x is the cell x + s - 1. */
typedef struct window {
    uint64_t words[ROWS][3];
} window;

/* 64 cells of a row, from a multiple of 64; whatever lies outside the map is 0. */
static uint64_t read_word(const wf_grid_def *def, const uint8_t *bitmap, int x, int y)
{
    if (!bitmap || x < 0 || y < 0 || x >= (int)def->width || y >= (int)def->height)
        return 0;
    const uint8_t *bytes = bitmap + (size_t)y * wf_bitmap_stride(def->width) + x / 8;
    int cells = (int)def->width - x;
    if (cells >= WF_TILE)
        return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 | (uint64_t)bytes[3] << 24 |
               (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 | (uint64_t)bytes[6] << 48 |
               (uint64_t)bytes[7] << 56;
    uint64_t word = 0;
    for (int i = 0; 8 * i < cells; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word & (wf_bit((size_t)cells) - 1);
}

static void read_window(const wf_grid_def *def, const uint8_t *bitmap, wf_cell first, window *out)
{
    for (int row = 0; row < ROWS; row++) {
        int y = first.y + row - 1;
        uint64_t word = read_word(def, bitmap, first.x, y);
        out->words[row][0] = word << 1 | read_word(def, bitmap, first.x - WF_TILE, y) >> 63;
        out->words[row][1] = word;
        out->words[row][2] = word >> 1 | read_word(def, bitmap, first.x + WF_TILE, y) << 63;
    }
}

void wf_transpose(uint64_t *words)
{
    uint64_t mask = 0xFFFFFFFFU;
    for (int half = 32; half > 0; half /= 2, mask ^= mask << half)
        for (int row = 0; row < WF_TILE; row = (row + half + 1) & ~half) {
            uint64_t swapped = (words[row] >> half ^ words[row + half]) & mask;
            words[row] ^= swapped << half;
            words[row + half] ^= swapped;
        }
}

static void fill_tile(const wf_grid_def *def, const uint8_t *seams, wf_cell first, wf_tile *tile)
{
    window floor, right, down;
    read_window(def, def->floor, first, &floor);
    read_window(def, def->walls_x, first, &right);
    read_window(def, def->walls_y, first, &down);
    /* From walls to open steps. The last word of `right` and the last row of `down` are not needed. */
    for (int row = 0; row < ROWS; row++)
        for (int s = 0; s < 3; s++) {
            uint64_t here = floor.words[row][s];
            right.words[row][s] = s < 2 ? here & floor.words[row][s + 1] & ~right.words[row][s] : 0;
            down.words[row][s] = row + 1 < ROWS ? here & floor.words[row + 1][s] & ~down.words[row][s] : 0;
        }
    uint64_t open_columns[WF_TILE], marked_columns[WF_TILE];
    for (int y = 0; y < WF_TILE; y++) {
        uint64_t corners = read_word(def, seams, first.x, first.y + y);
        for (int row = y; row <= y + 1; row++)
            for (int s = 0; s < 2; s++) {
                uint64_t square =
                    right.words[row][s] & right.words[row + 1][s] & down.words[row][s] & down.words[row][s + 1];
                corners |= right.words[y + 1][s] & down.words[row][1] & ~square;
            }
        tile->floor[y] = floor.words[y + 1][1];
        tile->lines[0][y] = (wf_line){right.words[y + 1][1], corners};
        open_columns[y] = down.words[y + 1][1];
        marked_columns[y] = corners;
    }
    wf_transpose(open_columns);
    wf_transpose(marked_columns);
    for (int x = 0; x < WF_TILE; x++)
        tile->lines[1][x] = (wf_line){open_columns[x], marked_columns[x]};
}

/* The tile's first cell, counted from the map's. */
static wf_cell first_in_map(const wf_tiling *tiling, size_t number)
{
    wf_cell corner = wf_tile_corner(tiling, number);
    return (wf_cell){corner.x - WF_TILE, corner.y - WF_TILE};
}

static bool has_floor(const wf_grid_def *def, wf_cell first)
{
    for (int y = 0; y < WF_TILE; y++)
        if (read_word(def, def->floor, first.x, first.y + y))
            return true;
    return false;
}

static void count_tile(wf_grid *grid, size_t number, wf_tile *tile)
{
    uint64_t hash = wf_hash_add(grid->ground.fingerprint, number);
    for (int i = 0; i < WF_TILE; i++) {
        tile->first_mark[i] = grid->corner_count;
        grid->corner_count += (uint32_t)wf_count_bits(tile->lines[0][i].mark);
        grid->floor_count += (uint64_t)wf_count_bits(tile->floor[i]);
        hash =
            wf_hash_add(wf_hash_add(wf_hash_add(hash, tile->floor[i]), tile->lines[0][i].open), tile->lines[1][i].open);
    }
    grid->ground.fingerprint = hash;
}

wf_status wf_grid_lay_tiles(wf_grid *grid, const wf_grid_def *def, const uint8_t *seams)
{
    wf_tiling *tiling = &grid->tiling;
    tiling->across = (def->width + WF_TILE - 1) / WF_TILE + 2;
    tiling->count = tiling->across * ((def->height + WF_TILE - 1) / WF_TILE + 2);
    size_t used = 0;
    for (size_t number = 0; number < tiling->count; number++)
        used += has_floor(def, first_in_map(tiling, number));
    tiling->tiles = wf_allocate(const wf_tile *, tiling->count);
    grid->store = wf_allocate_table(used, sizeof *grid->store);
    if (!tiling->tiles || !grid->store)
        return WF_NO_MEMORY;
    wf_tile *last = grid->store;
    for (size_t number = 0; number < tiling->count; number++) {
        tiling->tiles[number] = grid->store;
        if (!has_floor(def, first_in_map(tiling, number)))
            continue;
        tiling->tiles[number] = ++last;
        fill_tile(def, seams, first_in_map(tiling, number), last);
        count_tile(grid, number, last);
    }
    return WF_OK;
}
