/* Honest players under lag: 10,000 at the default tolerance, and 2,000 who need a wider one. None may be convicted. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/players.h"
#include "tests/support/rounds.h"

enum { TRACKS_A_STAGE = 40, MOST_DEEDS = 30, MOST_SHOWN = 5 };

/* Each axis may be out by this many cells, which is at worst a fifth of the `distance` that goes with it. */
static const double JITTER = 0.21, SHAKE = 0.5, DISTANCE_FOR_SHAKE = 3.6;

typedef enum blur { EXACT, TO_HUNDREDTHS, TO_TENTHS, TO_CELLS, JITTERED, SHAKEN, BLURS } blur;

typedef struct tally {
    size_t tracks, samples, links, roads, knocks, mounts, alarms;
} tally;

static void travel(wf_player *player)
{
    wf_stage *stage = player->stage;
    /* A navmesh route's corners alone do not say which storey lies between them. */
    const wf_path_shape shapes[] = {WF_PATH_CELLS, WF_PATH_TURNS, WF_PATH_SMOOTH},
                        shape = shapes[stage->def.kind == WF_STAGE_STOREYS ? 0 : wf_roll(&stage->dice, 0, 2)];
    const wf_trip *trip = wf_player_plan(player, wf_stage_anywhere(stage), shape);
    if (trip)
        wf_player_follow(player, trip, shape,
                         wf_chance(&stage->dice, 70) ? SIZE_MAX : (size_t)wf_roll(&stage->dice, 1, 6));
}

static void be_knocked_back(wf_player *player, tally *sum)
{
    const wf_position before = player->at, to = wf_stage_anywhere(player->stage);
    if (player->via)
        wf_player_report(player);
    player->at = to;
    if (wf_stage_bars(player->stage, to) || !wf_player_plan(player, to, WF_PATH_ENDS)) {
        player->at = before;
        return;
    }
    wf_player_wait(player, wf_stage_between(player->stage, 0, 0.3), true);
    wf_player_report(player)->forced = true;
    sum->knocks++;
}

static void blink(wf_player *player)
{
    const wf_cast_list casts = player->stage->traveller.casts;
    const wf_plain_traveller *who = &player->stage->plain.who;
    if (casts.count == 0 || who->radius > 0 || wf_stage_bars(player->stage, casts.items[0].to) ||
        (who->avoided_kinds | who->unlisted_kinds) >> who->casts[0].kind & 1)
        return;
    if (player->via)
        wf_player_report(player);
    wf_player_wait(player, casts.items[0].cost, wf_chance(&player->stage->dice, 50));
    player->at = casts.items[0].to;
    player->via = casts.items[0].name;
    wf_player_report(player);
    player->links++;
}

static void play(wf_player *player, tally *sum)
{
    wf_stage *stage = player->stage;
    const bool roams = stage->def.kind != WF_STAGE_ROADS && stage->plain.who.radius == 0;
    for (int deeds = 0; deeds < MOST_DEEDS && player->count < player->most; deeds++) {
        const int deed = wf_roll(&stage->dice, 0, 99);
        if (deed < 25 && roams) {
            wf_player_wander(player, wf_stage_between(stage, 0.2, 8));
        } else if (deed < 78) {
            travel(player);
        } else if (deed < 86) {
            wf_player_wait(player, wf_stage_between(stage, 0.1, 3), wf_chance(&stage->dice, 50));
        } else if (deed < 90) {
            be_knocked_back(player, sum);
        } else if (deed < 94) {
            blink(player);
        } else if (stage->traveller.speeds.count == 0) {
            wf_player_report(player)->speed = player->mount = wf_roll(&stage->dice, 2, 12) / 4.0;
            sum->mounts++;
        }
    }
}

/* Jumps are a unit high and last 0.8 seconds. */
static void add_jumps(wf_player *player)
{
    wf_stage *stage = player->stage;
    double began = -1;
    for (wf_sample *sample = player->samples; sample < player->samples + player->count; sample++) {
        if (sample->time > began + 0.8 && wf_chance(&stage->dice, 15))
            began = sample->time - wf_stage_between(stage, 0, 0.4);
        const double share = (sample->time - began) / 0.8;
        *(stage->y_up ? &sample->position.at.y : &sample->position.at.z) += fmax(0, 4 * share * (1 - share));
    }
}

static void blur_track(wf_player *player, blur how)
{
    wf_stage *stage = player->stage;
    const double grain = stage->cell * (how == TO_HUNDREDTHS ? 0.01 : how == TO_TENTHS ? 0.1 : 1);
    const double error = how == JITTERED ? JITTER : how == SHAKEN ? SHAKE : 0;
    player->distance = how == SHAKEN ? DISTANCE_FOR_SHAKE * stage->cell : WF_UNSET;
    for (wf_sample *sample = player->samples; how != EXACT && sample < player->samples + player->count; sample++) {
        const wf_plain_grid *grid = wf_stage_zone(stage, sample->position)->grid;
        const double origin[] = {grid ? grid->origin_x : 0, grid ? grid->origin_y : 0, 0};
        double *axes[] = {&sample->position.at.x, &sample->position.at.y, &sample->position.at.z};
        for (uint32_t i = 0; i < sample->position.axes; i++)
            *axes[i] = error > 0 ? *axes[i] + stage->cell * wf_stage_between(stage, -error, error)
                                 : origin[i] + floor((*axes[i] - origin[i]) / grain + 0.5) * grain;
    }
}

static void try_track(wf_stage *stage, bool split, tally *sum)
{
    static const double rates[] = {1, 2, 4, 5, 10, 10, 20, 30};
    static wf_player player;
    const double hertz = rates[wf_roll(&stage->dice, 0, WF_COUNT_OF(rates) - 1)];
    if (!wf_player_begin(&player, stage, wf_stage_anywhere(stage), hertz,
                         (size_t)(10 + hertz * wf_stage_between(stage, 1, 7))))
        return;
    player.declares = wf_chance(&stage->dice, 25);
    player.haste = wf_chance(&stage->dice, 80) ? 1 : wf_stage_between(stage, 0.5, 1);
    play(&player, sum);
    if (player.count < 10)
        return;
    if (stage->def.kind == WF_STAGE_STOREYS && wf_chance(&stage->dice, 50))
        add_jumps(&player);
    blur how = (blur)wf_roll(&stage->dice, 0, BLURS - 1);
    how = how == TO_CELLS && !stage->plain.zones[0].grid ? TO_TENTHS : how;
    blur_track(&player, how);
    const wf_lag lag = (wf_lag)wf_roll(&stage->dice, 0, WF_LAG_KINDS - 1);
    wf_track_delay(&player, lag);
    const wf_ruling ruling = wf_track_judge(&player, split);
    if (!ruling.valid && sum->alarms++ < MOST_SHOWN) {
        printf("blur %d, lag %d, links %zu, roads %zu, ", (int)how, (int)lag, player.links, player.roads);
        wf_track_print(&player, &ruling, ruling.index);
    }
    sum->tracks++;
    sum->samples += player.count;
    sum->links += player.links;
    sum->roads += player.roads;
}

/* A stage's tracks depend on its seed alone, so WF_FIRST_SEED brings back any alarm. */
static tally acquit(wf_stage_kind kind, size_t all)
{
    const size_t tracks = wf_rounds(all);
    static wf_stage stage;
    tally sum = {0};
    const char *first = getenv("WF_FIRST_SEED");
    for (uint64_t seed = first ? strtoull(first, NULL, 10) : 0; sum.tracks < tracks; seed++) {
        wf_stage_open(&stage, (wf_stage_def){kind, seed, 28, false});
        for (int i = 0; i < TRACKS_A_STAGE && sum.tracks < tracks; i++)
            try_track(&stage, i % 4 == 0, &sum);
        wf_stage_close(&stage);
    }
    if (sum.alarms > 0)
        fail_msg("%zu false alarms in %zu tracks of %zu samples", sum.alarms, sum.tracks, sum.samples);
    wf_assert_enough(sum.samples > 30 * tracks && sum.knocks > tracks / 50 && sum.mounts > tracks / 50);
    return sum;
}

static void on_grids_with_links_doors_and_roads(void **state)
{
    (void)state;
    const tally sum = acquit(WF_STAGE_GRIDS, 6600);
    wf_assert_enough(sum.links > 1000 && sum.roads > 100);
}

static void on_grids_of_other_cell_sizes(void **state)
{
    (void)state;
    acquit(WF_STAGE_SCALED, 1200);
}

static void on_navmeshes_of_storeys(void **state)
{
    (void)state;
    wf_assert_enough(acquit(WF_STAGE_STOREYS, 3600).links > 50);
}

static void on_graphs(void **state)
{
    (void)state;
    wf_assert_enough(acquit(WF_STAGE_ROADS, 600).roads > 600);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(on_grids_with_links_doors_and_roads),
                                       cmocka_unit_test(on_grids_of_other_cell_sizes),
                                       cmocka_unit_test(on_navmeshes_of_storeys), cmocka_unit_test(on_graphs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
