/* Obstacles that come and go, and the units that they land on.
 *
 * Those units are moved before the obstacle is raised, so that one with nowhere to go leaves the field untouched. */
#include "core/hash.h"
#include "crowd/roster.h"
#include "crowd/space.h"
#include "crowd/ways.h"

/* Places to move to are this far apart, which takes in every cell's centre, sides and corners. */
enum { SPACING = WF_ONE / 2 };

static int64_t gap_to_span(int64_t at, int64_t low, int64_t high)
{
    return at < low ? low - at : at > high ? at - high : 0;
}

static bool shuts_cell(const wf_crowd_obstacle *obstacle, int64_t x, int64_t y)
{
    const int64_t dx = gap_to_span(x * WF_ONE + WF_ONE / 2, obstacle->min.x, obstacle->max.x),
                  dy = gap_to_span(y * WF_ONE + WF_ONE / 2, obstacle->min.y, obstacle->max.y);
    return dx * dx + dy * dy <= (int64_t)obstacle->reach * obstacle->reach;
}

/* The disc is wholly on the map. */
static bool lands_on(const wf_crowd_obstacle *obstacle, wf_vector at, int64_t radius)
{
    const int64_t range = obstacle->reach + radius + WF_ONE;
    if (gap_to_span(at.x, obstacle->min.x, obstacle->max.x) > range ||
        gap_to_span(at.y, obstacle->min.y, obstacle->max.y) > range)
        return false;
    for (int64_t y = (at.y - radius) / WF_ONE; y * WF_ONE < at.y + radius; y++)
        for (int64_t x = (at.x - radius) / WF_ONE; x * WF_ONE < at.x + radius; x++) {
            const int64_t dx = gap_to_span(at.x, x * WF_ONE, (x + 1) * WF_ONE),
                          dy = gap_to_span(at.y, y * WF_ONE, (y + 1) * WF_ONE);
            if (dx * dx + dy * dy < radius * radius && shuts_cell(obstacle, x, y))
                return true;
        }
    return false;
}

typedef struct refuge {
    wf_vector at;
    int64_t square; /* of its distance; INT64_MAX while there is none */
} refuge;

typedef struct refuge_search {
    const wf_crowd *crowd;
    const wf_crowd_obstacle *obstacle;
    const wf_unit *unit;
    refuge in_sight, anywhere;
} refuge_search;

static void try_refuge(refuge_search *search, wf_vector at)
{
    const wf_crowd *crowd = search->crowd;
    const wf_fixed radius = search->unit->radius;
    const wf_vector way = wf_minus(at, search->unit->at);
    const refuge here = {at, wf_dot(way, way)};
    if (here.square >= search->in_sight.square || at.x < radius || at.y < radius ||
        at.x + radius > (wf_fixed)crowd->def.width * WF_ONE || at.y + radius > (wf_fixed)crowd->def.height * WF_ONE ||
        lands_on(search->obstacle, at, radius) || !wf_disc_fits(crowd, at, radius))
        return;
    wf_unit moved = *search->unit;
    moved.at = at;
    if (wf_roster_overlapped(crowd, &moved) != WF_NONE)
        return;
    if (here.square < search->anywhere.square)
        search->anywhere = here;
    if (wf_sweep_fits(crowd, search->unit->at, at, radius < WF_ONE / 8 ? radius : WF_ONE / 8))
        search->in_sight = here;
}

/* The nearest free place; one behind an older wall only if there is no other. */
static bool find_refuge(const wf_crowd *crowd, const wf_crowd_obstacle *obstacle, wf_unit *unit)
{
    refuge_search search = {crowd, obstacle, unit, {.square = INT64_MAX}, {.square = INT64_MAX}};
    const wf_vector middle = {(unit->at.x + SPACING / 2) / SPACING * SPACING,
                              (unit->at.y + SPACING / 2) / SPACING * SPACING};
    try_refuge(&search, middle);
    for (wf_fixed ring = SPACING; ring <= WF_MAX_DISPLACEMENT * WF_ONE; ring += SPACING) {
        const int64_t least = ring - SPACING / 2;
        if (least * least >= search.in_sight.square)
            break;
        for (wf_fixed along = -ring; along < ring; along += SPACING) {
            try_refuge(&search, wf_plus(middle, (wf_vector){along, -ring}));
            try_refuge(&search, wf_plus(middle, (wf_vector){ring, along}));
            try_refuge(&search, wf_plus(middle, (wf_vector){-along, ring}));
            try_refuge(&search, wf_plus(middle, (wf_vector){-ring, -along}));
        }
    }
    if (search.anywhere.square == INT64_MAX)
        return false;
    unit->at = search.in_sight.square < INT64_MAX ? search.in_sight.at : search.anywhere.at;
    return true;
}

/* Returns the slot of a unit that has nowhere to go, having put the rest back, or else WF_NONE. */
static uint32_t clear_the_ground(wf_crowd *crowd, const wf_crowd_obstacle *obstacle, uint32_t *count)
{
    wf_displacement *displaced = crowd->roster->displaced;
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++) {
        wf_unit *unit = &crowd->units[slot];
        if (unit->gait == WF_GAIT_NONE || !lands_on(obstacle, unit->at, unit->radius))
            continue;
        displaced[(*count)++] = (wf_displacement){slot, unit->at};
        if (!find_refuge(crowd, obstacle, unit)) {
            for (uint32_t i = 0; i < *count; i++) {
                crowd->units[displaced[i].slot].at = displaced[i].from;
                wf_space_note_unit(crowd, displaced[i].slot);
            }
            return slot;
        }
        wf_space_note_unit(crowd, slot);
    }
    return WF_NONE;
}

static uint32_t number_of_block(const wf_crowd *crowd, uint32_t id)
{
    for (uint32_t number = 0; number < crowd->def.max_obstacles; number++)
        if (crowd->roster->block_ids[number] == id)
            return number;
    return WF_NONE;
}

static void hash_block_words(wf_crowd *crowd, uint32_t first, uint32_t second)
{
    uint32_t *halves = crowd->roster->books->blocks_hash;
    wf_set_halves(halves, wf_hash_add(wf_joined_halves(halves), (uint64_t)first << 32 | second));
}

wf_status wf_crowd_raise(wf_crowd *crowd, const wf_crowd_obstacle *obstacle, uint32_t *id)
{
    wf_roster *roster = crowd->roster;
    const uint32_t number = number_of_block(crowd, 0);
    if (number == WF_NONE || roster->books->last_block_id == UINT32_MAX)
        return WF_TOO_LARGE;
    uint32_t count = 0;
    const uint32_t trapped = clear_the_ground(crowd, obstacle, &count);
    if (trapped != WF_NONE) {
        *id = crowd->units[trapped].id;
        return WF_CONFLICT;
    }
    *id = roster->block_ids[number] = ++roster->books->last_block_id;
    const wf_cell_box changed = wf_field_raise(crowd, number, obstacle);
    for (uint32_t i = 0; i < count; i++) {
        crowd->units[roster->displaced[i].slot].velocity = (wf_vector){0, 0};
        wf_roster_announce(crowd, roster->displaced[i].slot);
    }
    wf_ways_note_terrain(crowd, changed, true);
    hash_block_words(crowd, (uint32_t)obstacle->min.x, (uint32_t)obstacle->min.y);
    hash_block_words(crowd, (uint32_t)obstacle->max.x, (uint32_t)obstacle->max.y);
    hash_block_words(crowd, (uint32_t)obstacle->reach, *id);
    return WF_OK;
}

bool wf_crowd_drop(wf_crowd *crowd, uint32_t id)
{
    const uint32_t number = id ? number_of_block(crowd, id) : WF_NONE;
    if (number == WF_NONE)
        return false;
    crowd->roster->block_ids[number] = 0;
    wf_ways_note_terrain(crowd, wf_field_drop(crowd, number), false);
    hash_block_words(crowd, 0, id);
    return true;
}
