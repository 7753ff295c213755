#include "grid/strides.h"

#include <string.h>

/* A tile's stops by axis, sign and line, before they are laid along the diagonals. They fit where those will go. */
typedef uint64_t straight_stops[2][2][WF_TILE];

static uint64_t *straight_word(const wf_tiling *tiling, wf_strides *strides, wf_cell cell, int axis, int sign)
{
    straight_stops *own = (straight_stops *)&strides->store[strides->places[wf_tile_number(tiling, cell)]];
    return &(*own)[axis][sign > 0][(axis ? cell.x : cell.y) & 63];
}

/* Notes every cell from which a run with this sign reaches `target`. It ends early where that has been done. */
static void note_run(const wf_tiling *tiling, wf_strides *strides, wf_cell target, int axis, int sign)
{
    for (wf_scan scan = {0, true}; scan.marked;) {
        scan = wf_scan_line(tiling, target, axis, -sign);
        const wf_cell end = wf_cell_moved(target, axis, -sign * scan.steps);
        const int from = axis ? target.y : target.x, low = sign > 0 ? from - scan.steps : from + 1;
        for (int at = low, last = low + scan.steps - 1; at <= last; at = (at | 63) + 1) {
            uint64_t *word = straight_word(tiling, strides, wf_cell_moved(target, axis, at - from), axis, sign);
            const uint64_t bits = ~UINT64_C(0) << (at & 63) & ~UINT64_C(0) >> (63 - wf_lesser(last - (at & ~63), 63));
            if (*word & bits)
                return;
            *word |= bits;
        }
        target = end;
    }
}

static void note_corner(const wf_tiling *tiling, wf_strides *strides, wf_cell corner)
{
    for (int i = 0; i < 4; i++) {
        const int dx = i % 2 ? 1 : -1, dy = i / 2 ? 1 : -1;
        if (wf_opens_x(tiling, corner, dx) && wf_opens_y(tiling, corner, dy) &&
            !wf_opens_diagonal(tiling, corner, dx, dy)) {
            note_run(tiling, strides, corner, 0, -dx);
            note_run(tiling, strides, corner, 1, -dy);
        }
    }
}

static uint64_t rotated(uint64_t word, int by)
{
    return word << (by & 63) | word >> (-by & 63);
}

static void lay_along_diagonals(const wf_tiling *tiling, size_t number, wf_stride_tile *out)
{
    const wf_tile *tile = tiling->tiles[number];
    straight_stops stops;
    memcpy(stops, out, sizeof stops);
    for (int axis = 0; axis < 2; axis++) {
        const wf_tile *before = tiling->tiles[number - (axis ? tiling->across : 1)];
        for (int lane = 0; lane < WF_TILE; lane++) {
            const wf_line line = tile->lines[axis][lane];
            stops[axis][0][lane] |= line.mark | ~(line.open << 1 | before->lines[axis][lane].open >> 63);
            stops[axis][1][lane] |= line.mark | ~line.open;
        }
    }
    wf_transpose(stops[1][0]);
    wf_transpose(stops[1][1]);
    for (int i = 0; i < 8; i++) {
        const int axis = i % 2, dx = i / 2 % 2 ? 1 : -1, dy = i / 4 ? 1 : -1;
        uint64_t words[WF_TILE];
        for (int y = 0; y < WF_TILE; y++)
            words[y] = rotated(stops[axis][(axis ? dy : dx) > 0][y], -dx * dy * y);
        wf_transpose(words);
        for (int diagonal = 0; diagonal < WF_TILE; diagonal++)
            out->stops[dx != dy][diagonal][dy > 0][axis] = words[diagonal];
    }
}

static bool has_floor(const wf_tile *tile)
{
    uint64_t floor = 0;
    for (int y = 0; y < WF_TILE; y++)
        floor |= tile->floor[y];
    return floor != 0;
}

wf_status wf_strides_make(const wf_tiling *tiling, const wf_spot *pins, uint32_t pin_count, wf_strides *strides)
{
    uint32_t count = 0;
    strides->places = wf_allocate(uint32_t, tiling->count);
    for (size_t number = 0; strides->places && number < tiling->count; number++)
        strides->places[number] = has_floor(tiling->tiles[number]) ? ++count : 0;
    strides->store = wf_allocate_table(count, sizeof(wf_stride_tile));
    if (!strides->places || !strides->store)
        return WF_NO_MEMORY;
    for (size_t i = 0; i < 4 * (size_t)pin_count; i++)
        note_run(tiling, strides, wf_piece_cell(pins[i / 4].piece), (int)(i % 2), i / 2 % 2 ? 1 : -1);
    for (size_t number = 0; number < tiling->count; number++) {
        const wf_cell corner = wf_tile_corner(tiling, number);
        for (int y = 0; y < WF_TILE && strides->places[number] != 0; y++)
            for (uint64_t marks = tiling->tiles[number]->lines[0][y].mark; marks; marks &= marks - 1)
                note_corner(tiling, strides, (wf_cell){corner.x + wf_lowest_bit(marks), corner.y + y});
    }
    for (size_t number = 0; number < tiling->count; number++)
        if (strides->places[number] != 0)
            lay_along_diagonals(tiling, number, &strides->store[strides->places[number]]);
    return WF_OK;
}

void wf_strides_free(wf_strides *strides)
{
    free(strides->places);
    free(strides->store);
}

typedef struct stop {
    int steps;
    bool on_axis[2];
} stop;

WF_HOT_INLINE const uint64_t *stops_at(const wf_tiling *tiling, const wf_strides *strides, wf_cell at, int dx, int dy)
{
    const wf_stride_tile *tile = &strides->store[strides->places[wf_tile_number(tiling, at)]];
    return tile->stops[dx != dy][(at.x - dx * dy * at.y) & 63][dy > 0];
}

/* The first stop on a diagonal from a floor cell on, that cell included. */
WF_HOT_INLINE stop stride(const wf_tiling *tiling, const wf_strides *strides, wf_cell at, int dx, int dy)
{
    for (int steps = 0;;) {
        const int x = at.x & 63, y = at.y & 63, room = wf_lesser(dx > 0 ? 63 - x : x, dy > 0 ? 63 - y : y);
        const uint64_t *words = stops_at(tiling, strides, at, dx, dy);
        const uint64_t ahead = dy > 0 ? (words[0] | words[1]) >> y : (words[0] | words[1]) << (63 - y);
        const int gone = !ahead ? WF_TILE : dy > 0 ? wf_lowest_bit(ahead) : 63 - wf_highest_bit(ahead);
        if (gone <= room)
            return (stop){steps + gone, {words[0] >> (y + dy * gone) & 1, words[1] >> (y + dy * gone) & 1}};
        steps += room + 1;
        at = (wf_cell){at.x + dx * (room + 1), at.y + dy * (room + 1)};
    }
}

/* Looking goes in three passes, since each waits on memory that the one before can send for: which runs to take, where
 * they end, and what those marks are numbered. Meanwhile a seed holds a cell, and its cost a run's direction too. */
typedef struct strider {
    const wf_tiling *tiling;
    const wf_strides *strides;
    wf_cost diagonal_cost;
    wf_seed *out;
} strider;

enum { NO_RUN = 4, RUN_BITS = 3 };

/* False if the run cannot begin. */
WF_HOT_INLINE bool list_run(strider *look, wf_cell from, wf_cost so_far, int axis, int sign)
{
    const int along[] = {from.x, from.y}, lane = along[!axis] & 63, back = sign < 0;
    const wf_cell gap = {from.x - (back & !axis), from.y - (back & axis)};
    const bool open = wf_tile_at(look->tiling, gap)->lines[axis][lane].open >> ((along[axis] - back) & 63) & 1;
    const wf_cell beyond = {from.x + sign * WF_TILE * !axis, from.y + sign * WF_TILE * axis};
    wf_prefetch(&wf_tile_at(look->tiling, beyond)->lines[axis][lane]);
    *look->out = (wf_seed){wf_cell_piece(from), so_far << RUN_BITS | (wf_cost)(2 * axis + !back)};
    look->out += open;
    return open;
}

WF_HOT_INLINE void list_diagonal(strider *look, wf_cell at, int dx, int dy)
{
    wf_cost cost = 0;
    for (bool open = true; open;) {
        const stop next = stride(look->tiling, look->strides, (wf_cell){at.x + dx, at.y + dy}, dx, dy);
        at = (wf_cell){at.x + dx * (next.steps + 1), at.y + dy * (next.steps + 1)};
        cost += look->diagonal_cost * (wf_cost)(next.steps + 1);
        if (next.on_axis[0] != next.on_axis[1]) {
            open = list_run(look, at, cost, next.on_axis[1], dx + (dy - dx) * next.on_axis[1]);
        } else if (wf_is_mark(look->tiling, at)) {
            *look->out++ = (wf_seed){wf_cell_piece(at), cost << RUN_BITS | NO_RUN};
            return;
        } else {
            open = list_run(look, at, cost, 0, dx);
            open &= list_run(look, at, cost, 1, dy);
        }
    }
}

static void list_runs(strider *look, wf_cell from)
{
    const uint64_t *back = stops_at(look->tiling, look->strides, from, -1, -1);
    const uint64_t *on = stops_at(look->tiling, look->strides, from, 1, 1);
    for (int i = 0; i < 4; i++) {
        const int dx = i % 2 ? 1 : -1, dy = i / 2 ? 1 : -1;
        for (int ahead = 0; ahead < 4; ahead++) {
            const wf_cell beside = {from.x + ahead % 2 * dx * WF_TILE, from.y + ahead / 2 * dy * WF_TILE};
            wf_prefetch(stops_at(look->tiling, look->strides, beside, dx, dy));
        }
    }
    const uint64_t here = wf_bit((size_t)from.y);
    const bool left = !(back[0] & here) || list_run(look, from, 0, 0, -1);
    const bool right = !(on[0] & here) || list_run(look, from, 0, 0, 1);
    const bool up = !(back[1] & here) || list_run(look, from, 0, 1, -1);
    const bool down = !(on[1] & here) || list_run(look, from, 0, 1, 1);
    /* At a cell that is no corner, two open straight steps mean an open diagonal. */
    if (right && down)
        list_diagonal(look, from, 1, 1);
    if (left && down)
        list_diagonal(look, from, -1, 1);
    if (right && up)
        list_diagonal(look, from, 1, -1);
    if (left && up)
        list_diagonal(look, from, -1, -1);
}

void wf_strides_attach(const wf_grid *grid, const wf_tiling *tiling, const wf_strides *strides, wf_cell from,
                       wf_seeds *seeds)
{
    strider look = {tiling, strides, grid->diagonal_cost, seeds->items};
    list_runs(&look, from);
    for (wf_seed *seed = seeds->items; seed < look.out; seed++) {
        const int run = (int)(seed->cost % (1 << RUN_BITS)), axis = run / 2, sign = run % 2 ? 1 : -1;
        const wf_cell start = wf_piece_cell(seed->node);
        const int steps = run == NO_RUN ? 0 : wf_scan_line(tiling, start, axis, sign).steps;
        const wf_cell mark = wf_cell_moved(start, axis, sign * steps);
        wf_prefetch(&wf_tile_at(tiling, mark)->lines[0][mark.y & 63]);
        wf_prefetch(&wf_tile_at(tiling, mark)->first_mark[mark.y & 63]);
        *seed = (wf_seed){wf_cell_piece(mark), (seed->cost >> RUN_BITS) + (wf_cost)steps * grid->straight_cost};
    }
    for (wf_seed *seed = seeds->items; seed < look.out; seed++)
        seed->node = wf_mark_number(tiling, wf_piece_cell(seed->node));
    seeds->count = (size_t)(look.out - seeds->items);
}

/* How far one gets along the diagonal that leads towards `to`, and no farther than helps. */
static wf_cell slant_towards(const wf_tiling *tiling, const wf_strides *strides, wf_cell from, wf_cell to)
{
    const int dx = wf_sign(to.x - from.x), dy = wf_sign(to.y - from.y);
    for (int left = wf_steps_between(from, to).diagonal; left > 0 && wf_opens_diagonal(tiling, from, dx, dy);) {
        const int gone =
            wf_lesser(left, 1 + stride(tiling, strides, (wf_cell){from.x + dx, from.y + dy}, dx, dy).steps);
        from = (wf_cell){from.x + dx * gone, from.y + dy * gone};
        left -= gone;
    }
    return from;
}

static bool runs_straight(const wf_tiling *tiling, wf_cell from, wf_cell to)
{
    const int axis = from.x == to.x;
    return (axis || from.y == to.y) && wf_line_is_open(tiling, from, axis, to.x - from.x + to.y - from.y);
}

bool wf_strides_join(const wf_tiling *tiling, const wf_strides *strides, wf_cell from, wf_cell to, wf_cell *bend)
{
    const wf_cell ahead = slant_towards(tiling, strides, from, to);
    *bend = to;
    if (runs_straight(tiling, ahead, to))
        return true;
    *bend = slant_towards(tiling, strides, to, from);
    const int steps = wf_steps_between(from, *bend).diagonal;
    const wf_cell turn = {from.x + steps * wf_sign(to.x - from.x), from.y + steps * wf_sign(to.y - from.y)};
    return steps <= abs(ahead.x - from.x) && runs_straight(tiling, turn, *bend);
}
