#include <math.h>

#include "data/import/bake/shapes.h"
#include "tools/bench/ask.h"
#include "tools/bench/detour.h"
#include "tools/bench/venue.h"

enum { MOST_PAIRS = 2000, LENGTHS_A_CHECK = 10 };

/* ---- Detour's copy of the mesh ---- */

typedef WF_ARRAY(wf_detour_polygon) polygon_list;

/* Twice the area of `count` corners of a ring, from `first` on. */
static double area_of(const wf_point *at, const uint32_t *ring, uint32_t size, uint32_t first, uint32_t count)
{
    double area = 0;
    for (uint32_t i = 2; i < count; i++)
        area += wf_ground_turn(at[ring[first]], at[ring[(first + i - 1) % size]], at[ring[(first + i) % size]]);
    return area;
}

/* Takes the most corners that Detour allows off a ring, such that neither part is a mere line. */
static wf_detour_polygon cut_piece(const wf_point *at, uint32_t *ring, uint32_t *size)
{
    double whole = area_of(at, ring, *size, 0, *size);
    uint32_t first = 0, count = *size < WF_DETOUR_CORNERS ? *size : WF_DETOUR_CORNERS;
    while (count < *size && (count > 3 || first + 1 < *size)) {
        double share = area_of(at, ring, *size, first, count) / whole;
        if (share > 1e-6 && share < 1 - 1e-6)
            break;
        first = (first + 1) % *size;
        count -= first == 0;
    }
    wf_detour_polygon piece = {.count = count};
    uint32_t rest[WF_MESH_MAX_CORNERS], left = *size - count + 2;
    for (uint32_t i = 0; i < count; i++)
        piece.corners[i] = ring[(first + i) % *size];
    for (uint32_t i = 0; i < left; i++)
        rest[i] = ring[(first + count - 1 + i) % *size];
    memcpy(ring, rest, left * sizeof *ring);
    *size = left;
    return piece;
}

static wf_status make_detour(wf_venue *venue, wf_detour **detour)
{
    const wf_faces *faces = &venue->mesh.faces;
    polygon_list pieces = {0};
    bool sound = true;
    for (uint32_t face = 0; sound && face < wf_face_count(faces); face++) {
        uint32_t ring[WF_MESH_MAX_CORNERS], size = faces->first.items[face + 1] - faces->first.items[face];
        memcpy(ring, &faces->corners.items[faces->first.items[face]], size * sizeof *ring);
        while (sound && size >= 3)
            sound = wf_array_push(&pieces, cut_piece(faces->vertices.items, ring, &size));
    }
    *detour = sound ? wf_detour_create(faces->vertices.items, faces->vertices.count, pieces.items, pieces.count) : NULL;
    wf_bench_report("  polygons", "%u (%zu when cut to Detour's six corners)", wf_face_count(faces), pieces.count);
    wf_array_free(&pieces);
    return *detour ? WF_OK : wf_fail(&venue->bench.error, WF_TOO_LARGE, "Detour cannot hold it; lower --polygons");
}

/* ---- The contest ---- */

typedef enum runner { DETOUR, DEFAULT, EXACT, RUNNERS } runner;

typedef struct contest {
    wf_venue *venue;
    wf_detour *detour;
    wf_world *world;
    wf_planner *planner;
    double cpu[RUNNERS];                 /* seconds a route */
    double lengths[RUNNERS][MOST_PAIRS]; /* as seen from above, since Detour's paths do not follow the ground */
} contest;

static wf_status find_length(contest *race, runner who, wf_pair pair, double *length)
{
    wf_bench *bench = &race->venue->bench;
    if (who == DETOUR) {
        *length = wf_detour_route(race->detour, pair.from.at, pair.to.at);
        return *length >= 0 ? WF_OK : wf_fail(&bench->error, WF_INTERNAL, "Detour finds no whole path on one island");
    }
    wf_position from = {bench->mesh_zone, 3, pair.from.at}, to = {bench->mesh_zone, 3, pair.to.at};
    wf_route_options options = WF_ROUTE_OPTIONS_INIT;
    options.algorithm = who == EXACT ? WF_ALGORITHM_EXACT : WF_ALGORITHM_AUTO;
    const wf_trip *trip = NULL;
    WF_TRY(wf_route(race->planner, &from, &to, &options, &trip, &bench->error));
    const wf_leg *walk = wf_trip_leg(trip, 0);
    *length = 0;
    for (size_t i = 1; walk && i < walk->point_count; i++) {
        double x = walk->points[i].x - walk->points[i - 1].x, y = walk->points[i].y - walk->points[i - 1].y;
        *length += sqrt(x * x + y * y);
    }
    return WF_OK;
}

static wf_status run_all(contest *race, runner who, size_t count)
{
    double began = wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    for (size_t i = 0; i < count; i++)
        WF_TRY(find_length(race, who, race->venue->bench.same_zone.routed.items[i], &race->lengths[who][i]));
    race->cpu[who] = (wf_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began) / (double)count;
    return WF_OK;
}

static wf_status report_excess(const contest *race, runner who, const char *what, size_t count)
{
    double excess[MOST_PAIRS], sum = 0;
    for (size_t i = 0; i < count; i++) {
        double shortest = race->lengths[EXACT][i], length = race->lengths[who][i];
        if (length < shortest * (1 - 1e-4) - 1e-3)
            return wf_fail(&race->venue->bench.error, WF_INTERNAL,
                           "lengths disagree on question %zu: exact gives %.4f, but %s %.4f", i + 1, shortest,
                           who == DETOUR ? "Detour" : "the default", length);
        sum += excess[i] = shortest > 0 ? fmax(0, 100 * (length / shortest - 1)) : 0;
    }
    wf_bench_sort(excess, count);
    wf_bench_report(what, "%.2f%% mean, %.2f%% at p99, %.2f%% at worst (%zu pairs)", sum / (double)count,
                    excess[(count - 1) * 99 / 100], excess[count - 1], count);
    return WF_OK;
}

static wf_status compare(contest *race, wf_answers *served)
{
    wf_bench *bench = &race->venue->bench;
    const wf_pairs *pairs = &bench->same_zone.routed;
    size_t checks = (size_t)fmin((double)pairs->count, LENGTHS_A_CHECK * bench->options.checks);
    WF_TRY(make_detour(race->venue, &race->detour));
    WF_TRY(wf_venue_serve(race->venue));
    WF_TRY(wf_bench_ask(bench, (wf_question){.op = "route"}, pairs, true, served));
    WF_TRY(wf_world_open(bench->world_file, NULL, &race->world, &bench->error));
    WF_TRY(wf_planner_create(race->world, &race->planner, &bench->error));
    WF_TRY(run_all(race, DETOUR, pairs->count));
    WF_TRY(run_all(race, DEFAULT, pairs->count));
    WF_TRY(run_all(race, EXACT, checks));
    wf_bench_report("  build", "%.2f s of CPU", bench->build_usage.cpu);
    wf_bench_report("  Detour, as a library", "%.1f us (%zu pairs)", race->cpu[DETOUR] * 1e6, pairs->count);
    wf_bench_report("  Wayfare, as a library", "%.1f us (ratio %.1f)", race->cpu[DEFAULT] * 1e6,
                    race->cpu[DETOUR] / race->cpu[DEFAULT]);
    wf_bench_report("  Wayfare's server, messages included", "%.1f us (ratio %.1f)", served->cpu * 1e6,
                    race->cpu[DETOUR] / served->cpu);
    wf_bench_report("  Wayfare, algorithm: exact", "%.1f us", race->cpu[EXACT] * 1e6);
    WF_TRY(report_excess(race, DETOUR, "  Detour's length over exact", checks));
    return report_excess(race, DEFAULT, "  Wayfare's length over exact", checks);
}

static wf_status hold_contest(wf_venue *venue, const char *title)
{
    contest race = {.venue = venue};
    wf_answers served = {0};
    printf("  %s\n", title);
    wf_status status = compare(&race, &served);
    wf_answers_free(&served);
    wf_planner_destroy(race.planner);
    wf_world_close(race.world);
    wf_detour_destroy(race.detour);
    return status;
}

static wf_status run(wf_bench *bench)
{
    wf_bench_options options = bench->options;
    options.routes = options.routes < MOST_PAIRS ? options.routes : MOST_PAIRS;
    wf_venue venue;
    wf_status status = wf_venue_city(&options, "city", options.polygons, &venue);
    WF_TRY(wf_venue_close(&venue, status == WF_OK ? hold_contest(&venue, "a flat city") : status, bench));
    status = wf_venue_tower(&options, "tower", options.polygons, &venue);
    return wf_venue_close(&venue, status == WF_OK ? hold_contest(&venue, "a baked tower of storeys") : status, bench);
}

const wf_bench_section wf_bench_detour = {"detour", "CPU and length of a navmesh route, beside Detour's", run, false};
