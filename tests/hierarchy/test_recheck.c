/* Rechecks, against Dijkstra's search over a world whose cells have been taken out. */
#include "tests/hierarchy/test_standing_trial.h"

enum { MOST_LEGS = 64 };

static wf_recheck_verdict recheck(trial *t, const wf_trip *trip)
{
    wf_leg_outline legs[MOST_LEGS];
    assert_true(trip->leg_count <= MOST_LEGS);
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        legs[i] = (wf_leg_outline){sizeof *legs,   leg->type == WF_LEG_LINK ? leg->name : NULL,
                                   leg->entrance,  leg->from.name,
                                   leg->points,    leg->point_count,
                                   leg->from.axes, leg->on_road,
                                   leg->length};
    }
    wf_planner *other;
    wf_recheck_verdict verdict = WF_RECHECK_VERDICT_INIT;
    assert_int_equal(wf_planner_create(t->snapshot, &other, NULL), WF_OK);
    assert_int_equal(wf_recheck(other, legs, trip->leg_count, 2, NULL, &verdict, NULL), WF_CONFLICT);
    assert_int_equal(wf_recheck(other, legs, trip->leg_count, 0, t->options.traveller, &verdict, NULL), WF_OK);
    wf_planner_destroy(other);
    return verdict;
}

/* An old route that stands can be replayed, and is still the best. No block is found in the way of a new one. */
static void check_recheck(trial *t)
{
    const wf_trip *trip = route(t, t->world, &t->options);
    if (!trip)
        return;
    const wf_recheck_verdict verdict = recheck(t, trip);
    *(verdict.stands ? &t->seen->stood : &t->seen->fell) += 1;
    assert_int_equal(verdict.best, verdict.stands);
    if (verdict.stands) {
        wf_plain_check_route(&t->after, trip, t->ends[0], t->ends[1], WF_PATH_TURNS);
        assert_same_cost(trip->cost, t->best);
    }
    trip = route(t, t->snapshot, &t->options);
    const char *cause = trip ? recheck(t, trip).cause : "";
    assert_true(!*cause || strcmp(cause, "no_points") == 0);
}

static void check_ends(trial *t)
{
    wf_route_options options = t->options;
    options.path = WF_PATH_ENDS;
    const wf_trip *trip = route(t, t->world, &options);
    if (!trip)
        return;
    const bool stands = recheck(t, trip).stands;
    *(stands ? &t->seen->stood : &t->seen->fell) += 1;
    if (stands)
        assert_same_cost(trip->cost, t->best);
}

static void a_route_that_stands_can_be_replayed(void **state)
{
    (void)state;
    const tally seen = try_worlds(400000, 80, check_recheck);
    assert_true(seen.stood > 50 && seen.fell > 30);
}

static void a_route_of_ends_alone_never_stands_wrongly(void **state)
{
    (void)state;
    const tally seen = try_worlds(700000, 150, check_ends);
    assert_true(seen.stood > 30 && seen.fell > 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_route_that_stands_can_be_replayed),
        cmocka_unit_test(a_route_of_ends_alone_never_stands_wrongly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
