/* Followers in seeded random worlds, held against the floor, the route's own time and the movement checks. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/segment.h"
#include "tests/support/rounds.h"
#include "tests/support/stages.h"

enum { TRIPS_A_STAGE = 6, STEPS = 150 };

typedef struct outing {
    wf_stage *stage;
    wf_position from, to;
    wf_route_options options;
    double time;
    int64_t price;
} outing;

static wf_follower_info seen(const wf_follower *follower)
{
    wf_follower_info info = WF_FOLLOWER_INFO_INIT;
    wf_follower_get_info(follower, &info);
    return info;
}

static wf_follower *send_out(const outing *trip)
{
    wf_follower_options options = WF_FOLLOWER_OPTIONS_INIT;
    options.takes_links = true;
    options.tolerance = trip->stage->cell;
    wf_follower *follower;
    assert_int_equal(wf_follower_create(&trip->from, &options, &follower, NULL), WF_OK);
    assert_int_equal(wf_follower_go(follower, &trip->to, &trip->options, NULL), WF_OK);
    assert_int_equal(wf_follower_advance(follower, trip->stage->planner, 0, NULL), WF_OK);
    return follower;
}

/* The plain route is the reference, so timing may change nothing of its cost. */
static bool choose_outing(wf_stage *stage, outing *trip)
{
    const wf_path_shape shapes[] = {WF_PATH_TURNS, WF_PATH_CELLS, WF_PATH_SMOOTH};
    *trip = (outing){.stage = stage, .from = wf_stage_anywhere(stage), .options = WF_ROUTE_OPTIONS_INIT};
    trip->to = wf_stage_anywhere(stage);
    trip->options.traveller = &stage->traveller;
    trip->options.path = shapes[wf_roll(&stage->dice, 0, 2)];
    const wf_trip *plain;
    if (wf_route(stage->planner, &trip->from, &trip->to, &trip->options, &plain, NULL) || plain->time == 0)
        return false;
    trip->from.at = wf_trip_leg(plain, 0)->from.at;
    trip->time = plain->time;
    trip->price = plain->price;
    return !wf_stage_bars(stage, trip->from);
}

/* Names must outlive the follower's own copy. */
static wf_position lasting(const wf_stage *stage, wf_position position)
{
    wf_zone_info zone = WF_ZONE_INFO_INIT;
    assert_int_equal(wf_zone_get_info(stage->world, position.name, &zone, NULL), WF_OK);
    position.name = zone.name;
    return position;
}

static bool crosses_air(const outing *trip)
{
    const wf_trip *plain;
    assert_int_equal(wf_route(trip->stage->planner, &trip->from, &trip->to, &trip->options, &plain, NULL), WF_OK);
    for (size_t i = 0; i < plain->leg_count; i++)
        if (wf_trip_leg(plain, i)->on_road)
            return true;
    return false;
}

static void expect_on_floor(wf_stage *stage, const wf_position *position, double height)
{
    wf_floor_point floor = WF_FLOOR_POINT_INIT;
    assert_int_equal(wf_locate(stage->planner, position, NULL, &floor, NULL), WF_OK);
    const wf_point off =
        wf_stage_upright(stage, (wf_point){floor.position.at.x - position->at.x, floor.position.at.y - position->at.y,
                                           floor.position.at.z - position->at.z});
    assert_true(hypot(off.x, off.y) < 1e-3);
    if (stage->def.kind == WF_STAGE_STOREYS) /* a grid's steps are climbed as ramps */
        assert_true(fabs(off.z) < height);
}

static void expect_honest(const outing *trip, const wf_sample *samples, size_t count)
{
    wf_verify_options options = WF_VERIFY_OPTIONS_INIT;
    options.traveller = &trip->stage->traveller;
    options.seconds = 0.25; /* there is no lag, and more would hide a wrong pace */
    const wf_verdict *verdict;
    assert_int_equal(wf_verify(trip->stage->planner, samples, count, &options, &verdict, NULL), WF_OK);
    if (!verdict->valid)
        fail_msg("kind %d, seed %d: %s", trip->stage->def.kind, (int)trip->stage->def.seed, verdict->message);
}

static void follow_to_the_end(const outing *trip)
{
    static wf_sample samples[STEPS + 1];
    const bool grounded = !crosses_air(trip);
    wf_follower *follower = send_out(trip);
    const double step = trip->time / STEPS, slack = 1e-7 * (1 + trip->time);
    for (int i = 0; i < STEPS; i++) {
        const wf_follower_info info = seen(follower);
        assert_false(info.stopped);
        assert_true(fabs(info.time_left - (trip->time - i * step)) <= slack);
        if (grounded)
            expect_on_floor(trip->stage, &info.position, 0.02);
        if (i == 97) {
            wf_follower *leaper = send_out(trip);
            assert_int_equal(wf_follower_advance(leaper, NULL, i * step, NULL), WF_OK);
            assert_true(wf_points_apart(seen(leaper).position.at, info.position.at) < 1e-6);
            wf_follower_destroy(leaper);
        }
        samples[i] = (wf_sample)WF_SAMPLE_INIT;
        samples[i].time = i * step;
        samples[i].position = lasting(trip->stage, info.position);
        assert_int_equal(wf_follower_advance(follower, NULL, step, NULL), WF_OK);
    }
    assert_int_equal(wf_follower_advance(follower, NULL, slack, NULL), WF_OK);
    assert_int_equal(seen(follower).state, WF_FOLLOWER_ARRIVED);
    assert_int_equal(seen(follower).spent, trip->price);
    expect_honest(trip, samples, STEPS);
    wf_follower_destroy(follower);
}

/* Each push is a slide, so it keeps to the floor. */
static void follow_under_pushes(const outing *trip)
{
    wf_stage *stage = trip->stage;
    const bool grounded = stage->def.kind != WF_STAGE_ROADS && stage->plain.road_count == 0;
    wf_follower *follower = send_out(trip);
    for (int i = 0; i < 200 * STEPS && !seen(follower).stopped; i++) {
        const wf_follower_info info = seen(follower);
        if (grounded)
            expect_on_floor(stage, &info.position, 0.75); /* the way back is straight, whatever the slopes */
        if (grounded && i < 40 && i % 5 == 0 && info.state == WF_FOLLOWER_WALKING) {
            const double reach = stage->cell * (i % 3 ? 0.6 : 2);
            const wf_point by = wf_stage_upright(
                stage, (wf_point){wf_stage_between(stage, -reach, reach), wf_stage_between(stage, -reach, reach), 0});
            wf_position to = info.position;
            to.at = (wf_point){to.at.x + by.x, to.at.y + by.y, to.at.z + by.z};
            wf_stop stop = WF_STOP_INIT;
            assert_int_equal(wf_slide(stage->planner, &info.position, &to, NULL, &stop, NULL), WF_OK);
            assert_int_equal(wf_follower_place(follower, &stop.position, NULL), WF_OK);
        }
        const wf_status status = wf_follower_advance(follower, stage->planner, trip->time / 60, NULL);
        assert_true(status == WF_OK || status == WF_NO_ROUTE || status == WF_OFF_MAP);
    }
    assert_true(seen(follower).stopped);
    wf_follower_destroy(follower);
}

static void try_stages(void (*follow)(const outing *), uint64_t stages, int first_seed)
{
    size_t trips = 0;
    const int rounds = (int)wf_rounds(stages);
    for (int round = 0; round < rounds; round++) {
        wf_stage stage;
        wf_stage_open(&stage, (wf_stage_def){(wf_stage_kind)((first_seed + round - 1) % WF_STAGE_KINDS),
                                             (uint64_t)(first_seed + round), 20, false});
        for (int i = 0; i < TRIPS_A_STAGE; i++) {
            outing trip;
            if (!choose_outing(&stage, &trip))
                continue;
            follow(&trip);
            trips++;
        }
        wf_stage_close(&stage);
    }
    assert_true(trips > (size_t)rounds);
}

static void a_follower_keeps_to_the_floor_and_the_routes_time(void **state)
{
    (void)state;
    try_stages(follow_to_the_end, 60, 1);
    try_stages(follow_to_the_end, 12, 141); /* at 142, smoothing depends on the points that it starts from */
}

static void a_pushed_follower_keeps_to_the_floor(void **state)
{
    (void)state;
    try_stages(follow_under_pushes, 36, 1001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_follower_keeps_to_the_floor_and_the_routes_time),
        cmocka_unit_test(a_pushed_follower_keeps_to_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
