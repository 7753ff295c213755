#include "tools/bench/scenery.h"

#include "tools/bench/random.h"

/* The same for the same place and purpose, in whatever order they are drawn. */
static wf_dice dice_at(uint32_t seed, uint32_t purpose, uint32_t x, uint32_t y)
{
    return (wf_dice){wf_hash_add(wf_hash_add(wf_hash_add(seed, purpose), x), y), 0};
}

static double roll(wf_dice *dice, double least, double most)
{
    return least + (most - least) * wf_dice_below(dice, 101) / 100;
}

static bool add_quad(wf_faces *faces, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return wf_array_push(&faces->corners, a) && wf_array_push(&faces->corners, b) &&
           wf_array_push(&faces->corners, c) && wf_array_push(&faces->corners, d) &&
           wf_array_push(&faces->first, (uint32_t)faces->corners.count) && wf_array_push(&faces->terrains, 0);
}

/* ---- The city ---- */

enum { BLOCK_METRES = 10, LAKE_BLOCKS = 6, LAKE_PERCENT = 15, OPEN_PERCENT = 80 };
enum { SOUTH_WEST, SOUTH_EAST, NORTH_EAST, NORTH_WEST };
enum { FOR_BLOCK, FOR_LAKE, FOR_STREETS };

static bool add_block(uint32_t seed, uint32_t x, uint32_t y, wf_faces *faces)
{
    wf_dice dice = dice_at(seed, FOR_BLOCK, x, y);
    for (int corner = SOUTH_WEST; corner <= NORTH_WEST; corner++) {
        double east = roll(&dice, 1.5, 3.5), north = roll(&dice, 1.5, 3.5);
        wf_point at = {x * BLOCK_METRES + (corner == SOUTH_EAST || corner == NORTH_EAST ? east : -east),
                       y * BLOCK_METRES + (corner >= NORTH_EAST ? north : -north), 0};
        if (!wf_array_push(&faces->vertices, at))
            return false;
    }
    return true;
}

/* The crossing north-east of a block, and the streets that lead to it from the south and the west. */
static bool add_streets(uint32_t seed, uint32_t side, uint32_t x, uint32_t y, wf_faces *faces)
{
    wf_dice lake = dice_at(seed, FOR_LAKE, x / LAKE_BLOCKS, y / LAKE_BLOCKS), dice = dice_at(seed, FOR_STREETS, x, y);
    if (x + y > 0 && side > 2 * LAKE_BLOCKS && wf_dice_chance(&lake, LAKE_PERCENT))
        return true;
    uint32_t here = 4 * (y * side + x), east = here + 4, north = here + 4 * side, far = north + 4;
    return add_quad(faces, here + NORTH_EAST, east + NORTH_WEST, far + SOUTH_WEST, north + SOUTH_EAST) &&
           (!wf_dice_chance(&dice, OPEN_PERCENT) ||
            add_quad(faces, here + SOUTH_EAST, east + SOUTH_WEST, east + NORTH_WEST, here + NORTH_EAST)) &&
           (!wf_dice_chance(&dice, OPEN_PERCENT) ||
            add_quad(faces, here + NORTH_WEST, here + NORTH_EAST, north + SOUTH_EAST, north + SOUTH_WEST));
}

bool wf_scenery_city(uint32_t seed, uint32_t side, wf_faces *faces)
{
    bool sound = wf_array_push(&faces->first, 0);
    for (uint32_t y = 0; sound && y < side; y++)
        for (uint32_t x = 0; sound && x < side; x++)
            sound = add_block(seed, x, y, faces) &&
                    (x + 1 == side || y + 1 == side || add_streets(seed, side, x, y, faces));
    return sound;
}

/* ---- The tower ---- */

enum { ROOM_METRES = 12, STOREY_METRES = 4, RAMP_PERCENT = 12, DOOR_PERCENT = 75 };

typedef struct room {
    wf_faces *faces;
    wf_point corner;
} room;

/* A floor, rising by `rise` along x, or a wall if it has no width. */
static bool add_sheet(room in, double x0, double y0, double x1, double y1, double rise)
{
    const wf_point floor[] = {{x0, y0, 0}, {x1, y0, rise}, {x1, y1, rise}, {x0, y1, 0}};
    const wf_point wall[] = {{x0, y0, 0}, {x1, y1, 0}, {x1, y1, rise}, {x0, y0, rise}};
    const wf_point *corners = x0 == x1 || y0 == y1 ? wall : floor;
    uint32_t first = (uint32_t)in.faces->vertices.count;
    for (int i = 0; i < 4; i++) {
        wf_point at = {in.corner.x + corners[i].x, in.corner.y + corners[i].y, in.corner.z + corners[i].z};
        if (!wf_array_push(&in.faces->vertices, at))
            return false;
    }
    return add_quad(in.faces, first, first + 1, first + 2, first + 3);
}

/* They stop short of the floor above, which they would otherwise cut. */
static bool add_wall(room in, double x0, double y0, double x1, double y1)
{
    return add_sheet(in, x0, y0, x1, y1, STOREY_METRES - 0.5);
}

static bool add_walls(room in, wf_dice *dice)
{
    double south = roll(dice, 1, 8), west = roll(dice, 1, 8);
    double south_door = wf_dice_chance(dice, DOOR_PERCENT) ? 2.5 : 0;
    double west_door = wf_dice_chance(dice, DOOR_PERCENT) ? 2.5 : 0;
    return add_wall(in, 0, 0, south, 0) && add_wall(in, south + south_door, 0, ROOM_METRES, 0) &&
           add_wall(in, 0, 0, 0, west) && add_wall(in, 0, west + west_door, 0, ROOM_METRES);
}

static bool add_pillar(room in, wf_dice *dice)
{
    double x = roll(dice, 2.5, 8.5), y = roll(dice, 2.5, 8.5);
    return add_wall(in, x, y, x + 1, y) && add_wall(in, x + 1, y, x + 1, y + 1) &&
           add_wall(in, x + 1, y + 1, x, y + 1) && add_wall(in, x, y + 1, x, y);
}

static bool add_floor_round_well(room in)
{
    return add_sheet(in, 0, 0, ROOM_METRES, 4, 0) && add_sheet(in, 0, 8, ROOM_METRES, ROOM_METRES, 0) &&
           add_sheet(in, 0, 4, 2.5, 8, 0) && add_sheet(in, 9.5, 4, ROOM_METRES, 8, 0);
}

/* Ramps lie on a chessboard's one colour, so that none begins where another ends. */
static bool has_ramp(uint32_t seed, uint32_t x, uint32_t y, uint32_t storey)
{
    wf_dice dice = dice_at(seed, WF_TOWER_STOREYS + storey, x, y);
    return storey + 1 < WF_TOWER_STOREYS && (x + y + storey) % 2 == 0 && wf_dice_chance(&dice, RAMP_PERCENT);
}

static bool add_room(uint32_t seed, uint32_t x, uint32_t y, uint32_t storey, wf_faces *faces)
{
    room in = {faces, {x * ROOM_METRES, y * ROOM_METRES, storey * STOREY_METRES}};
    wf_dice dice = dice_at(seed, storey, x, y);
    if (!add_walls(in, &dice))
        return false;
    if (storey > 0 && has_ramp(seed, x, y, storey - 1))
        return add_floor_round_well(in);
    return add_sheet(in, 0, 0, ROOM_METRES, ROOM_METRES, 0) &&
           (has_ramp(seed, x, y, storey) ? add_sheet(in, 2.5, 4, 9.5, 8, STOREY_METRES) : add_pillar(in, &dice));
}

bool wf_scenery_tower(uint32_t seed, uint32_t side, wf_faces *faces)
{
    bool sound = wf_array_push(&faces->first, 0);
    for (uint32_t storey = 0; storey < WF_TOWER_STOREYS; storey++)
        for (uint32_t i = 0; sound && i < side * side; i++)
            sound = add_room(seed, i % side, i / side, storey, faces);
    return sound;
}
