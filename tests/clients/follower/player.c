/* Plays a script of orders to a follower and prints its track. Give it a world file or an admin URL, and the script. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wayfare_client.h"

typedef struct script_player {
    wf_client *client; /* or else these two */
    wf_live *live;
    wf_planner *planner;
    wf_follower *unit;
    wf_route_options options;
    wf_traveller traveller;
    char base[64];
    wf_follower_info info;
    wf_point corners[2];
    size_t corner_count;
} script_player;

static wf_error trouble;

static void must_succeed(wf_status status)
{
    if (status == WF_OK)
        return;
    (void)fprintf(stderr, "%s\n", trouble.message);
    _Exit(1);
}

/* Answers take no game time, so that the track does not depend on the machine. */
static bool consult_server(script_player *player)
{
    bool asked = false;
    for (const wf_follower_question *question; (question = wf_follower_ask(player->unit)); asked = true) {
        wf_request *request = wf_client_put_question(player->client, question, NULL);
        must_succeed(wf_follower_tell(player->unit, wf_request_follower_answer(request), &trouble));
        wf_request_close(request);
    }
    return asked;
}

static void advance_unit(script_player *player, double seconds)
{
    if (player->client)
        consult_server(player);
    (void)wf_follower_advance(player->unit, player->planner, seconds, NULL);
    if (player->client)
        consult_server(player);
}

static void make_change(script_player *player, wf_change_type type, const char *name, const wf_outline *outline)
{
    wf_change change = WF_CHANGE_INIT;
    change.type = type;
    change.name = name;
    change.outline = outline;
    const wf_edit_options quick = {sizeof quick, NULL, false};
    uint64_t revision = 0;
    wf_status status;
    if (player->client) {
        wf_request *request = wf_client_edit(player->client, &change, 1, &quick, NULL);
        status = wf_request_get_revision(request, &revision, &trouble);
        wf_request_close(request);
        wf_follower_notice(player->unit, revision);
    } else {
        status = wf_live_edit(player->live, &change, 1, &quick, &revision, &trouble);
        wf_world *world = wf_live_snapshot(player->live);
        must_succeed(wf_planner_set_world(player->planner, world, &trouble));
        wf_world_close(world);
    }
    must_succeed(status == WF_UNKNOWN_NAME ? WF_OK : status); /* no block was laid */
}

static void obey_edit(script_player *player, const char *verb, const char *name, double radius)
{
    const wf_point at = player->corners[1];
    const wf_outline circle = {
        sizeof circle, player->info.position.name, {at.x, at.y}, {at.x, at.y}, radius, -DBL_MAX, DBL_MAX, NULL, 0};
    if (strcmp(verb, "block") == 0 && player->corner_count > 1)
        make_change(player, WF_BLOCK, name, &circle);
    else if (strcmp(verb, "unblock") == 0)
        make_change(player, WF_UNBLOCK, name, NULL);
    else if (strcmp(verb, "close") == 0 || strcmp(verb, "open") == 0)
        make_change(player, *verb == 'c' ? WF_CLOSE_LINK : WF_OPEN_LINK, name, NULL);
}

static void obey_order(script_player *player, const char *verb, const char *name, double a, double b)
{
    const wf_position place = {name, 0, {0, 0, 0}}, here = player->info.position;
    if (strcmp(verb, "start") == 0) {
        wf_follower_options options = WF_FOLLOWER_OPTIONS_INIT;
        options.takes_links = a != 0;
        wf_follower_destroy(player->unit);
        must_succeed(wf_follower_create(&place, &options, &player->unit, &trouble));
    } else if (strcmp(verb, "as") == 0) {
        (void)snprintf(player->base, sizeof player->base, "%s", name);
        player->options.path = (wf_path_shape)a;
        player->options.partial = b != 0;
    } else if (strcmp(verb, "go") == 0) {
        must_succeed(wf_follower_go(player->unit, &place, &player->options, &trouble));
    } else if (strcmp(verb, "stop") == 0) {
        wf_follower_stop(player->unit);
    } else if (strcmp(verb, "advance") == 0) {
        advance_unit(player, a);
    } else if (strcmp(verb, "link") == 0 && player->info.link) {
        must_succeed(wf_follower_end_link(player->unit, a != 0, &trouble));
    } else if (strcmp(verb, "push") == 0 && here.axes) {
        const wf_position pushed = {here.name, here.axes, {here.at.x + a, here.at.y + b, here.at.z}};
        must_succeed(wf_follower_place(player->unit, &pushed, &trouble));
    } else {
        obey_edit(player, verb, name, a);
    }
}

static void print_unit(script_player *player)
{
    const wf_follower_info *info = &player->info;
    wf_follower_get_info(player->unit, &player->info);
    player->corner_count = wf_follower_get_corners(player->unit, player->corners, 2);
    const wf_point at = info->position.at, heading = info->heading;
    printf("%s %s %d %.17g %.17g %.17g %.17g %.17g %.17g %.17g %.17g %.17g %" PRId64 " %zu\n", info->position.name,
           info->link ? info->link->name : "-", (int)info->state, at.x, at.y, at.z, heading.x, heading.y, heading.z,
           info->speed, info->distance_left, info->time_left, info->spent, player->corner_count);
}

static void open_source(script_player *player, const char *source)
{
    if (strstr(source, "://")) {
        const wf_client_options patient = {.size = sizeof patient, .timeout = 60, .patience = 20};
        must_succeed(wf_client_open(&source, 1, &patient, &player->client, &trouble));
        return;
    }
    must_succeed(wf_live_open(source, NULL, &player->live, &trouble));
    wf_world *world = wf_live_snapshot(player->live);
    must_succeed(wf_planner_create(world, &player->planner, &trouble));
    wf_world_close(world);
}

int main(int argc, char **argv)
{
    static script_player player = {
        .options = WF_ROUTE_OPTIONS_INIT, .traveller = WF_TRAVELLER_INIT, .info = WF_FOLLOWER_INFO_INIT};
    FILE *script = argc == 3 ? fopen(argv[2], "r") : NULL;
    if (!script)
        return 2;
    player.options.traveller = &player.traveller;
    player.traveller.base = player.base;
    open_source(&player, argv[1]);
    for (char verb[64], name[64], a[64], b[64]; fscanf(script, "%63s %63s %63s %63s", verb, name, a, b) == 4;) {
        obey_order(&player, verb, name, strtod(a, NULL), strtod(b, NULL));
        print_unit(&player);
    }
    wf_follower_destroy(player.unit);
    wf_planner_destroy(player.planner);
    wf_live_close(player.live);
    wf_client_close(player.client);
    return fclose(script) != 0;
}
