/* Seeded clips and leaps, every one of which must be caught. */
#include <math.h>

#include "tests/support/trials.h"

/* The offence is the next sample. */
static bool leap(wf_player *player, wf_position to, double seconds, wf_charge *expected)
{
    if (!wf_is_out_of_reach(player, player->at, to, player->now + seconds))
        return false;
    expected->first = player->count;
    wf_player_wait(player, seconds, true);
    player->at = to;
    wf_player_report(player);
    return true;
}

/* ---- Going through things ---- */

typedef enum obstacle { NOTHING, WALL, THIN_WALL, DOOR } obstacle;

static obstacle first_obstacle(const wf_stage *stage, wf_position from, int dx, int dy, int cells)
{
    const wf_plain_grid *grid = wf_stage_zone(stage, from)->grid;
    for (int i = 1; i <= cells; i++) {
        const wf_position next = wf_stage_shifted(stage, from, i * dx, i * dy, 0);
        const int cell = wf_stage_cell(stage, next);
        if (!(grid->cells[cell] & WF_PLAIN_FLOOR))
            return WALL;
        if (wf_plain_step(grid, cell - dy * grid->width - dx, dx, dy) == 0)
            return THIN_WALL; /* or a ledge */
        if (wf_stage_bars(stage, next))
            return DOOR;
    }
    return NOTHING;
}

/* At an honest speed, reporting on the way or not. */
static bool clip(wf_stage *stage, wf_player *player, wf_charge *expected, obstacle wanted)
{
    for (int tries = 0; tries < 20; tries++) {
        const wf_position from = wf_stage_anywhere(stage);
        const int side = wf_roll(&stage->dice, 0, 3), dx = (side == 0) - (side == 1), dy = (side == 2) - (side == 3);
        const int cells = wf_roll(&stage->dice, 1, wanted == THIN_WALL ? 2 : 4);
        const wf_position to = wf_stage_shifted(stage, from, cells * dx, cells * dy, 0);
        const int cell = wf_stage_cell(stage, to);
        if (cell < 0 || !(wf_stage_zone(stage, to)->grid->cells[cell] & WF_PLAIN_FLOOR) ||
            first_obstacle(stage, from, dx, dy, cells) != wanted || !wf_player_arrive(stage, player, from))
            continue;
        expected->first = player->count;
        player->due = wf_chance(&stage->dice, 50) ? player->due : (double)INFINITY;
        wf_player_walk(player, to.at, false);
        wf_player_report(player);
        return player->count < player->most && wf_is_out_of_reach(player, from, to, player->now);
    }
    return false;
}

static bool clip_wall(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    return clip(stage, player, expected, WALL);
}

static bool clip_thin_wall(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    return clip(stage, player, expected, THIN_WALL);
}

static bool clip_door(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    if (stage->def.kind != WF_STAGE_STOREYS)
        return clip(stage, player, expected, DOOR);
    const wf_position from = wf_stage_anywhere(stage), to = wf_stage_shifted(stage, from, 6, 0, 0);
    wf_floor_point floor = WF_FLOOR_POINT_INIT; /* over a hole, the sample may stand for a ramp beside it */
    return wf_stage_bars(stage, wf_stage_shifted(stage, from, 3, 0, 0)) && isfinite(wf_quickest_way(player, to, to)) &&
           wf_locate(stage->planner, &to, NULL, &floor, NULL) == WF_OK && floor.distance <= 1 &&
           wf_player_arrive(stage, player, from) && leap(player, to, 6 / stage->plain.zones[0].speed, expected);
}

/* ---- Leaps ---- */

static bool change_storey(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    const wf_position from = wf_stage_anywhere(stage);
    const wf_position aim = wf_stage_shifted(stage, from, 0, 0, wf_chance(&stage->dice, 50) ? 4 : -4);
    wf_floor_point other = WF_FLOOR_POINT_INIT;
    if (wf_locate(stage->planner, &aim, NULL, &other, NULL) != WF_OK || other.distance > 1)
        return false;
    other.position.name = from.name;
    return wf_player_arrive(stage, player, from) && leap(player, other.position, player->period, expected);
}

static bool teleport(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    return wf_player_arrive(stage, player, wf_stage_anywhere(stage)) &&
           leap(player, wf_stage_anywhere(stage), player->period, expected);
}

/* Walks up to a link or a cast whose condition holds, or to one whose condition fails. */
static const wf_plain_link *reach_link(wf_stage *stage, wf_player *player, bool allowed)
{
    const wf_plain_world *plain = &stage->plain;
    const wf_plain_link *link = &plain->links[plain->link_count ? wf_roll(&stage->dice, 0, plain->link_count - 1) : 0];
    if (!plain->link_count || link->hub >= 0 ||
        wf_plain_condition_holds(link->condition, plain->who.attrs) != allowed ||
        wf_stage_bars(stage, wf_plain_position(plain, link->to)))
        return NULL;
    const wf_position from = link->from.zone < 0 ? wf_stage_anywhere(stage) : wf_plain_position(plain, link->from);
    return wf_player_arrive(stage, player, from) ? link : NULL;
}

static bool take_forbidden_link(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    const wf_plain_link *link = reach_link(stage, player, false);
    if (link && wf_chance(&stage->dice, 50)) {
        player->via = link->name;
        expected->reason = "link_not_allowed";
    }
    return link && leap(player, wf_plain_position(&stage->plain, link->to), link->cost, expected);
}

static bool take_undeclared_link(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    const wf_plain_link *link = reach_link(stage, player, true);
    player->declares = true;
    return link && leap(player, wf_plain_position(&stage->plain, link->to), link->cost, expected);
}

static bool skip_links_wait(wf_stage *stage, wf_player *player, wf_charge *expected)
{
    const wf_plain_link *link = reach_link(stage, player, true);
    return link && leap(player, wf_plain_position(&stage->plain, link->to), link->cost / 10, expected);
}

int main(void)
{
    static wf_trial trials[] = {{"walls", clip_wall, 32, {60, 24, 0, 0}},
                                {"thin walls and ledges", clip_thin_wall, 32, {60, 24, 0, 0}},
                                {"shut doors", clip_door, 24, {60, 0, 12, 0}},
                                {"the wrong storey", change_storey, 32, {0, 0, 80, 0}},
                                {"teleports", teleport, 32, {100, 24, 40, 24}},
                                {"links whose conditions fail", take_forbidden_link, 20, {100, 0, 0, 0}},
                                {"links that were not declared", take_undeclared_link, 20, {48, 0, 0, 0}},
                                {"links that were not waited out", skip_links_wait, 20, {48, 0, 0, 0}}};
    return wf_hold_trials(trials, WF_COUNT_OF(trials));
}
