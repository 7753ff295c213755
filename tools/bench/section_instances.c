/* Thousands of copies of a dungeon, in this process, so that the end of each repair can be waited for. */
#include <unistd.h>

#include "api/stored/live.h"
#include "tools/bench/bench.h"
#include "tools/bench/output.h"

enum { TOWN, SMALL, LARGE, MAPS, SMALL_SIDE = 128, AN_EDIT = 1000, TRIES = 5, MOST_ROUTES = 500 };

static const char *const map_names[MAPS] = {"town", "small", "large"};

typedef struct trial {
    wf_bench own;
    wf_dice dice;
    wf_landscape maps[MAPS];
    wf_live *live;
    wf_error *error;
} trial;

/* An instance, a block in it and a way into it. */
typedef struct opening {
    char name[16], zone[32];
    wf_outline rock;
} opening;

static wf_position cell_of(const trial *t, int map, const char *zone, size_t number)
{
    const wf_landscape *drawn = &t->maps[map];
    const int pixel = (int)drawn->mainland.items[number % drawn->mainland.count], row = pixel / drawn->width;
    return (wf_position){zone, 2, {pixel % drawn->width, row, 0}};
}

static wf_status write_source(trial *t, const char *folder)
{
    const int sides[MAPS] = {SMALL_SIDE, SMALL_SIDE, (int)t->own.options.side / 4 + SMALL_SIDE};
    for (int map = 0; map < MAPS; map++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%s.png", map_names[map]);
        if (!wf_landscape_draw_as(&t->dice, map == TOWN ? WF_LANDSCAPE_TOWN : WF_LANDSCAPE_DUNGEON, sides[map],
                                  sides[map], &t->maps[map]))
            return wf_fail_memory(t->error);
        WF_TRY(wf_output_map(folder, name, &t->maps[map], t->error));
    }
    FILE *file = NULL;
    WF_TRY(wf_output_open(folder, "links.csv", &file, t->error));
    (void)fputs("name,from_zone,from_x,from_y,to_zone,to_x,to_y,both_ways\n", file);
    for (int map = SMALL; map < MAPS; map++) {
        const wf_point in = cell_of(t, map, NULL, 0).at, out = cell_of(t, TOWN, NULL, 0).at;
        (void)fprintf(file, "%s-door,%s,%g,%g,town,%g,%g,yes\n", map_names[map], map_names[map], in.x, in.y, out.x,
                      out.y);
    }
    return wf_output_close(file, "links.csv", WF_OK, t->error);
}

static void describe_opening(trial *t, int map, uint32_t number, opening *room, wf_change *changes)
{
    (void)snprintf(room->name, sizeof room->name, "run%u", number);
    (void)snprintf(room->zone, sizeof room->zone, "%s/%s", room->name, map_names[map]);
    const wf_point at = cell_of(t, map, NULL, wf_dice_below(&t->dice, UINT32_MAX)).at;
    room->rock = (wf_outline){sizeof room->rock, room->zone, {at.x, at.y}, {at.x, at.y}, 1, -DBL_MAX, DBL_MAX, NULL, 0};
    for (int i = 0; i < 3; i++) {
        changes[i] = (wf_change)WF_CHANGE_INIT;
        changes[i].name = room->name;
    }
    changes[0].type = WF_ADD_INSTANCE;
    changes[0].zones = (wf_name_list){&map_names[map], 1};
    changes[1].outline = &room->rock;
    changes[2].type = WF_ADD_LINK;
    changes[2].from = cell_of(t, TOWN, map_names[TOWN], 0);
    changes[2].to = cell_of(t, map, room->zone, 500); /* where the template has no link */
}

static wf_status edit(trial *t, const wf_change *changes, size_t count, double *cpu)
{
    const wf_edit_options options = {sizeof options, NULL, false};
    const double began = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    WF_TRY(wf_live_edit(t->live, changes, count, &options, NULL, t->error));
    *cpu = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began;
    return WF_OK;
}

static wf_status time_one(trial *t, int map)
{
    double making[TRIES], removing[TRIES];
    const double began = wf_clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
    for (int i = 0; i < TRIES; i++) {
        opening room;
        wf_change changes[3];
        describe_opening(t, map, UINT32_MAX, &room, changes);
        WF_TRY(edit(t, changes, 3, &making[i]));
        wf_live_settle(t->live);
        changes[0].type = WF_REMOVE_INSTANCE;
        changes[0].zones = (wf_name_list){0};
        WF_TRY(edit(t, changes, 1, &removing[i]));
        wf_live_settle(t->live);
    }
    char what[64];
    (void)snprintf(what, sizeof what, "  CPU for one of %d by %d cells", t->maps[map].width, t->maps[map].height);
    wf_bench_sort(making, TRIES);
    wf_bench_sort(removing, TRIES);
    wf_bench_report(what, "%.2f ms to make, %.2f to remove, %.2f for both with repairs", making[TRIES / 2] * 1e3,
                    removing[TRIES / 2] * 1e3, (wf_clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - began) / TRIES * 1e3);
    return WF_OK;
}

/* With `closing`, removes them again. */
static wf_status open_many(trial *t, bool closing)
{
    const uint32_t wanted = t->own.options.instances;
    opening *rooms = wf_allocate(opening, AN_EDIT);
    wf_change *changes = wf_allocate(wf_change, 3 * AN_EDIT);
    wf_status status = rooms && changes ? WF_OK : wf_fail_memory(t->error);
    for (uint32_t made = 0; status == WF_OK && made < wanted;) {
        size_t count = 0;
        double cpu;
        for (; count < AN_EDIT && made < wanted; count++)
            describe_opening(t, SMALL, made++, &rooms[count], &changes[3 * count]);
        for (size_t i = 0; closing && i < count; i++)
            changes[i] = (wf_change){.size = sizeof *changes, .type = WF_REMOVE_INSTANCE, .name = rooms[i].name};
        status = edit(t, changes, closing ? count : 3 * count, &cpu);
    }
    free(rooms);
    free(changes);
    wf_live_settle(t->live);
    return status;
}

static wf_status time_routes(trial *t, wf_planner *planner)
{
    const uint32_t count = t->own.options.routes < MOST_ROUTES ? t->own.options.routes : MOST_ROUTES;
    const double began = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        char zones[2][32];
        wf_position ends[2];
        for (int end = 0; end < 2; end++) {
            (void)snprintf(zones[end], sizeof zones[end], "run%u/small",
                           wf_dice_below(&t->dice, t->own.options.instances));
            ends[end] = cell_of(t, SMALL, zones[end], wf_dice_below(&t->dice, UINT32_MAX));
        }
        const wf_trip *trip = NULL;
        const wf_status status = wf_route(planner, &ends[0], &ends[1], NULL, &trip, t->error);
        if (status != WF_OK && status != WF_NO_ROUTE && status != WF_OFF_MAP)
            return status;
        found += status == WF_OK;
    }
    wf_bench_report("  CPU a route from one to another", "%.1f us; %u of %u have one",
                    (wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began) / count * 1e6, found, count);
    return WF_OK;
}

static wf_status measure_many(trial *t)
{
    double before = 0, after = 0;
    wf_bench_shrink();
    WF_TRY(wf_process_bytes(getpid(), "VmRSS:", &before, t->error));
    WF_TRY(open_many(t, false));
    wf_world *world = wf_live_snapshot(t->live);
    wf_planner *planner = NULL;
    printf("  among %u instances of the small one\n", t->own.options.instances);
    wf_status status = wf_planner_create(world, &planner, t->error);
    if (status == WF_OK)
        status = time_routes(t, planner);
    wf_bench_shrink();
    if (status == WF_OK)
        status = wf_process_bytes(getpid(), "VmRSS:", &after, t->error);
    wf_planner_destroy(planner);
    wf_world_close(world);
    WF_TRY(status);
    wf_bench_report("  resident memory, with one planner's", "%.1f KB each",
                    (after - before) / t->own.options.instances / 1e3);
    return WF_OK;
}

static wf_status measure(trial *t, const char *folder)
{
    WF_TRY(write_source(t, folder));
    WF_TRY(wf_bench_need_file(&t->own));
    WF_TRY(wf_live_open(t->own.world_file, NULL, &t->live, t->error));
    printf("  with no other instance\n");
    WF_TRY(time_one(t, SMALL));
    WF_TRY(time_one(t, LARGE));
    WF_TRY(measure_many(t));
    WF_TRY(time_one(t, SMALL));
    WF_TRY(time_one(t, LARGE));
    const double began = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    WF_TRY(open_many(t, true));
    wf_bench_report("  CPU to remove all, 1,000 an edit", "%.0f ms",
                    (wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began) * 1e3);
    return WF_OK;
}

static wf_status run(wf_bench *bench)
{
    char folder[PATH_MAX];
    WF_TRY(wf_output_folder(bench->options.work, &bench->error));
    WF_TRY(wf_output_path(folder, bench->options.work, "instances", &bench->error));
    WF_TRY(wf_output_folder(folder, &bench->error));
    trial t = {.own.options = bench->options, .dice.seed = bench->options.seed, .error = &t.own.error};
    t.own.options.work = t.own.options.source = folder;
    const wf_status status = measure(&t, folder);
    bench->error = t.own.error;
    wf_live_close(t.live);
    for (int map = 0; map < MAPS; map++)
        wf_landscape_free(&t.maps[map]);
    wf_bench_free(&t.own);
    return status;
}

const wf_bench_section wf_bench_instances = {"instances", "copies of a dungeon, each with a block and an entrance", run,
                                             false};
