/* Making a crowd, and its tick. */
#include "core/error.h"
#include "core/hash.h"
#include "crowd/roster.h"
#include "crowd/space.h"
#include "crowd/steering.h"
#include "crowd/turns.h"
#include "crowd/ways.h"

static uint64_t hash_bitmap(uint64_t hash, const wf_crowd_def *def, const uint8_t *bitmap)
{
    const size_t stride = ((size_t)def->width + 7) / 8;
    for (size_t i = 0; bitmap && i < stride * def->height; i++)
        hash = bitmap[i] ? wf_hash_add(hash, (uint64_t)i << 8 | bitmap[i]) : hash;
    return wf_hash_add(hash, 0);
}

static uint64_t hash_floor(const wf_crowd_def *def)
{
    const uint64_t hash = wf_hash_add(wf_hash_add(WF_CROWD_RULES, def->width), def->height);
    return hash_bitmap(hash_bitmap(hash_bitmap(hash, def, def->floor), def, def->walls_x), def, def->walls_y);
}

static wf_status make_parts(wf_crowd *crowd)
{
    crowd->units = wf_crowd_keep(crowd, crowd->def.max_units, sizeof *crowd->units);
    crowd->bearings = wf_crowd_scratch(crowd, crowd->def.max_units, sizeof *crowd->bearings);
    if (!crowd->units || !crowd->bearings)
        return WF_NO_MEMORY;
    WF_TRY(wf_roster_make(crowd));
    crowd->roster->floor_hash = hash_floor(&crowd->def);
    wf_set_halves(crowd->roster->books->hash, crowd->roster->floor_hash);
    WF_TRY(wf_space_make(crowd));
    WF_TRY(wf_field_make(crowd));
    WF_TRY(wf_ways_make(crowd));
    if (crowd->def.reserves)
        WF_TRY(wf_turns_make(crowd));
    return wf_steering_make(crowd);
}

wf_status wf_crowd_make(const wf_crowd_def *def, wf_crowd **made)
{
    wf_crowd *crowd = calloc(1, sizeof *crowd);
    *made = NULL;
    if (!crowd)
        return WF_NO_MEMORY;
    crowd->def = *def;
    const wf_status status = make_parts(crowd);
    crowd->def.floor = crowd->def.walls_x = crowd->def.walls_y = NULL;
    if (status == WF_OK)
        *made = crowd;
    else
        wf_crowd_free(crowd);
    return status;
}

void wf_crowd_free(wf_crowd *crowd)
{
    if (crowd)
        wf_crowd_free_memory(crowd);
    free(crowd);
}

/* Each step can be undone, so a change to any one word changes the result. */
static uint64_t digest_unit(const wf_unit *unit)
{
    enum { PAIRS = (sizeof *unit + 7) / 8 };
    uint32_t words[2 * PAIRS];
    words[2 * PAIRS - 1] = 0;
    memcpy(words, unit, sizeof *unit);
    uint64_t digest = 0;
    for (size_t i = 0; i < PAIRS; i++)
        digest = ((digest << 29 | digest >> 35) ^ wf_joined_halves(words + 2 * i)) * 0x9E3779B97F4A7C15U;
    return digest;
}

static void hash_tick(wf_crowd *crowd)
{
    wf_crowd_books *books = crowd->roster->books;
    uint64_t hash = wf_hash_add(wf_joined_halves(books->hash), wf_joined_halves(books->blocks_hash));
    for (uint32_t slot = 0; slot < crowd->clock.slot_count; slot++)
        if (crowd->units[slot].gait != WF_GAIT_NONE)
            hash = wf_hash_add(hash, digest_unit(&crowd->units[slot]));
    wf_set_halves(books->hash, hash);
}

void wf_crowd_tick(wf_crowd *crowd)
{
    wf_ways_step(crowd);
    if (crowd->def.reserves)
        wf_turns_step(crowd);
    wf_steering_step(crowd);
    crowd->clock.tick++;
    hash_tick(crowd);
}

uint64_t wf_crowd_hash(const wf_crowd *crowd)
{
    return wf_joined_halves(crowd->roster->books->hash);
}
