#include "crowd/ways/wave.h"

#include <string.h>

enum { TILE = 32, TILE_CELLS = TILE * TILE };
/* Costs. Standing units give way, so they are dear and not impassable: four tolls, and four times as many for each
 * time that the unit has been stuck. */
enum { STRAIGHT = 12, SLANTED = 17, TOLL = 2 * STRAIGHT };
/* A cell's mark: the step that leads on, these flags, and its cost. */
enum { STEP = 7, END = 8, SEEN = 16, CLOSED = 32, HINDERED = 64, COST_SHIFT = 7, MAX_COST = (1 << 25) - 1 };

static const int32_t step_x[8] = {1, 1, 0, -1, -1, -1, 0, 1}, step_y[8] = {0, 1, 1, 1, 0, -1, -1, -1};

bool wf_wave_make(wf_crowd *crowd, wf_wave *wave, uint32_t most_tiles)
{
    wave->tiles_across = (crowd->def.width + TILE - 1) / TILE;
    const uint32_t tiles = wave->tiles_across * ((crowd->def.height + TILE - 1) / TILE);
    wave->tile_room = tiles < most_tiles ? tiles : most_tiles;
    wave->open_room = 2048 + wave->tile_room * (TILE_CELLS / 8);
    wave->state = wf_crowd_keep(crowd, 1, sizeof *wave->state);
    wave->places = wf_crowd_keep(crowd, tiles, sizeof *wave->places);
    wave->owners = wf_crowd_keep(crowd, wave->tile_room, sizeof *wave->owners);
    wave->marks = wf_crowd_keep(crowd, (size_t)wave->tile_room * TILE_CELLS, sizeof *wave->marks);
    wave->open = wf_crowd_keep(crowd, wave->open_room, sizeof *wave->open);
    return wave->state && wave->places && wave->owners && wave->marks && wave->open;
}

void wf_wave_start(const wf_wave *wave, wf_square target, bool greedy)
{
    *wave->state = (wf_wave_state){0, 0, target, greedy, false, {WF_CROWD_MAX_SIDE, WF_CROWD_MAX_SIDE, 0, 0}};
}

/* NULL if its tile has no place, and is not to have one or cannot. */
static inline uint32_t *mark_of(const wf_wave *wave, wf_square square, bool make)
{
    const uint32_t x = square & 0xFFFF, y = square >> 16, tile = y / TILE * wave->tiles_across + x / TILE;
    uint32_t place = wave->places[tile];
    if (place >= wave->state->tile_count || wave->owners[place] != tile) {
        if (!make || wave->state->tile_count == wave->tile_room)
            return NULL;
        place = wave->places[tile] = wave->state->tile_count++;
        wave->owners[place] = tile;
        memset(wave->marks + (size_t)place * TILE_CELLS, 0, TILE_CELLS * sizeof *wave->marks);
    }
    return &wave->marks[place * TILE_CELLS + y % TILE * TILE + x % TILE];
}

static uint32_t read_mark(const wf_wave *wave, wf_square square)
{
    const uint32_t *mark = mark_of(wave, square, false);
    return mark ? *mark : 0;
}

static wf_square stepped(wf_square square, uint32_t step)
{
    return wf_square_at(wf_square_x(square) + step_x[step], wf_square_y(square) + step_y[step]);
}

static bool comes_first(wf_wave_entry a, wf_wave_entry b)
{
    return ((uint64_t)a.key << 32 | a.square) < ((uint64_t)b.key << 32 | b.square);
}

static uint32_t estimate(const wf_wave_state *state, wf_square square)
{
    const int32_t dx = wf_square_x(square) - wf_square_x(state->target);
    const int32_t dy = wf_square_y(square) - wf_square_y(state->target);
    const uint32_t x = (uint32_t)(dx < 0 ? -dx : dx), y = (uint32_t)(dy < 0 ? -dy : dy);
    const uint32_t least = STRAIGHT * (x > y ? x : y) + (SLANTED - STRAIGHT) * (x > y ? y : x);
    return state->greedy ? least + least / 8 : least;
}

static void open_cell(const wf_wave *wave, uint32_t *mark, wf_square square, uint32_t cost, uint32_t flags)
{
    if (!mark || cost > MAX_COST || wave->state->open_count == wave->open_room) {
        wave->state->overflowed = true;
        return;
    }
    *mark = cost << COST_SHIFT | SEEN | flags;
    const wf_wave_entry entry = {cost + estimate(wave->state, square), square};
    uint32_t i = wave->state->open_count++;
    for (; i && comes_first(entry, wave->open[(i - 1) / 2]); i = (i - 1) / 2)
        wave->open[i] = wave->open[(i - 1) / 2];
    wave->open[i] = entry;
}

static wf_square take_first(const wf_wave *wave)
{
    wf_wave_entry *open = wave->open;
    const uint32_t count = --wave->state->open_count;
    const wf_wave_entry first = open[0], last = open[count];
    uint32_t i = 0;
    for (uint32_t child = 1; child < count; i = child, child = 2 * i + 1) {
        child += child + 1 < count && comes_first(open[child + 1], open[child]);
        if (!comes_first(open[child], last))
            break;
        open[i] = open[child];
    }
    open[i] = last;
    return first.square;
}

static uint32_t toll_for(const wf_seeker *seeker)
{
    return (uint32_t)TOLL << 2 * seeker->minds_standing;
}

void wf_wave_seed(const wf_wave *wave, wf_square square, wf_fixed distance, const wf_seeker *hindered)
{
    const uint32_t cost = (uint32_t)distance * STRAIGHT / WF_ONE + (hindered ? toll_for(hindered) : 0);
    open_cell(wave, mark_of(wave, square, true), square, cost, END | (hindered ? HINDERED : 0));
}

static void take_in(wf_cell_box *box, int32_t x, int32_t y)
{
    box->min_x = x < box->min_x ? x : box->min_x;
    box->min_y = y < box->min_y ? y : box->min_y;
    box->max_x = x > box->max_x ? x : box->max_x;
    box->max_y = y > box->max_y ? y : box->max_y;
}

bool wf_wave_spread(const wf_crowd *crowd, const wf_wave *wave, const wf_seeker *seeker, wf_square *closed)
{
    const wf_square square = take_first(wave);
    uint32_t *here = mark_of(wave, square, false);
    if (!here || *here & CLOSED)
        return false;
    *here |= CLOSED;
    *closed = square;
    take_in(&wave->state->reached, wf_square_x(square), wf_square_y(square));
    const uint32_t exits = wf_size_exits(crowd, seeker->size, wf_square_x(square), wf_square_y(square));
    for (uint32_t step = 0; step < 8; step++) {
        if (!(exits >> step & 1))
            continue;
        const wf_square next = stepped(square, step);
        uint32_t *mark = mark_of(wave, next, true);
        const uint32_t was = mark ? *mark : 0;
        if (was & CLOSED)
            continue;
        const bool hindered =
            was ? (was & HINDERED) != 0 : wf_seeker_is_hindered(crowd, seeker, wf_square_x(next), wf_square_y(next));
        const uint32_t cost =
            (*here >> COST_SHIFT) + (step % 2 ? SLANTED : STRAIGHT) + (hindered ? toll_for(seeker) : 0);
        if (!was || cost < was >> COST_SHIFT)
            open_cell(wave, mark, next, cost, (step ^ 4) | (hindered ? HINDERED : 0));
    }
    return true;
}

bool wf_wave_has_closed(const wf_wave *wave, wf_square square)
{
    return read_mark(wave, square) & CLOSED;
}

bool wf_wave_touches(const wf_crowd *crowd, const wf_wave *wave, wf_cell_box box)
{
    const wf_cell_box *reached = &wave->state->reached;
    const int32_t margin = crowd->def.max_radius / WF_ONE + 3;
    return box.min_x - margin <= reached->max_x && box.max_x + margin >= reached->min_x &&
           box.min_y - margin <= reached->max_y && box.max_y + margin >= reached->min_y;
}

bool wf_trail_advance(const wf_wave *wave, wf_square *square)
{
    const uint32_t mark = read_mark(wave, *square);
    if (!mark || mark & END)
        return false;
    *square = stepped(*square, mark & STEP);
    return true;
}

bool wf_trail_is_hindered(const wf_wave *wave, wf_square square)
{
    return read_mark(wave, square) & HINDERED;
}

wf_fixed wf_trail_between(const wf_wave *wave, wf_square a, wf_square b)
{
    const int64_t cost = (int64_t)(read_mark(wave, a) >> COST_SHIFT) - (read_mark(wave, b) >> COST_SHIFT);
    const int64_t distance = (cost < 0 ? -cost : cost) * WF_ONE / STRAIGHT;
    return distance < INT32_MAX ? (wf_fixed)distance : INT32_MAX;
}

bool wf_trail_reverse(const wf_wave *wave, wf_square *before, wf_square *square)
{
    wf_square next = *square;
    const bool goes_on = wf_trail_advance(wave, &next);
    uint32_t step = 0, *mark = mark_of(wave, *square, false);
    while (step < END && stepped(*square, step) != *before)
        step++;
    if (mark)
        *mark = (*mark & ~(uint32_t)(STEP | END)) | step;
    *before = *square;
    *square = next;
    return goes_on;
}
