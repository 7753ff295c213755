/* After any seeded run of edits, a living world answers as one built from a source in that state does.
 * `test_afresh FIRST COUNT` tries other seeds. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "api/stored/live.h"
#include "tests/support/files.h"
#include "tests/support/living_edits.h"

enum { EDITS = 10, QUESTIONS = 16, MOST_CHANGES = 4, CORNERS = 3, MOST_LEGS = 64 };

/* 599 has two searches for a matrix meet at a link's end on which the traveller cannot stand. */
static long first_seed = 596, seed_count = 6;

typedef struct run {
    wf_dice dice;
    wf_living model;
    wf_test_path source, file, fresh_file;
    wf_live *live;
    wf_planner *planner, *fresh; /* the first goes from snapshot to snapshot, as a server's does */
    uint64_t revision;
    char moment[64];
    int found, refused, buried, in_copies, still_best, fallen;
} run;

typedef struct question {
    wf_living_name names[2 * CORNERS];
    wf_position ends[2 * CORNERS];
    wf_traveller who;
    wf_route_options options;
    int sort;
    bool any_cost; /* the answer is only near the best, so need only be there */
} question;

static wf_error error;

static void must(wf_status status)
{
    if (status != WF_OK)
        fail_msg("%s", error.message);
}

static void draw_question(run *r, question *q)
{
    static const wf_named_value lava[] = {{"terrain3", INFINITY}, {"terrain2", 0.25}};
    *q = (question){.who = WF_TRAVELLER_INIT, .options = WF_ROUTE_OPTIONS_INIT, .sort = wf_roll(&r->dice, 0, 7)};
    for (int i = 0; i < 2 * CORNERS; i++) {
        wf_living_site site = wf_living_any_site(&r->model, &r->dice);
        const bool on_mesh = wf_living_is_mesh(&r->model, site.zone);
        q->names[i] = wf_living_zone_name(site.zone);
        q->ends[i] = (wf_position){q->names[i].text, on_mesh ? 3 : 2, wf_living_point(&r->model, site)};
        q->ends[i].at.x += 0.137; /* so that no two cells are equally near */
        *(on_mesh ? &q->ends[i].at.z : &q->ends[i].at.y) += 0.291;
    }
    /* On a navmesh only `exact` for a point is free of how the floor is cut into polygons. */
    const int who = wf_roll(&r->dice, 0, r->model.has_mesh ? 3 : 6);
    q->who.base = who == 0 ? NULL : who == 4 ? "wide" : "keyed";
    q->who.budget = who == 3 ? 2 : WF_UNSET;
    q->who.radius = who == 5 ? 0.6 : WF_UNSET;
    q->who.terrains = who == 6 ? (wf_value_list){lava, 2} : q->who.terrains;
    q->options.traveller = &q->who;
    q->options.algorithm = r->model.has_mesh ? WF_ALGORITHM_EXACT : WF_ALGORITHM_AUTO;
    q->options.snap = wf_chance(&r->dice, 40) ? 2 : 0.5;
    q->sort = r->model.has_mesh && q->sort < 2 ? 7 : q->sort;
    q->options.via = q->sort == 3 ? &q->ends[2] : NULL;
    q->options.via_count = q->sort == 3;
    q->options.within = q->sort == 4 && !r->model.has_mesh ? 2.5 : 0;
    q->options.partial = q->sort == 5 && !r->model.has_mesh;
    q->any_cost = q->sort == 4 && r->model.has_mesh;
    if (q->any_cost) {
        q->options.algorithm = WF_ALGORITHM_AUTO;
        q->who.radius = wf_chance(&r->dice, 50) ? 0.15 : WF_UNSET;
    }
}

static wf_status answer(wf_planner *planner, const question *q, double *costs)
{
    const wf_trip *trip = NULL;
    const wf_chain_options chain = {sizeof chain, WF_BY_HOPS, &q->who};
    if (q->sort == 0)
        return wf_matrix(planner, q->ends, CORNERS, q->ends + CORNERS, CORNERS, &q->options, costs, &error);
    const wf_status status = q->sort == 1 ? wf_chain(planner, &q->ends[0], &q->ends[1], &chain, &trip, &error)
                             : q->sort == 2
                                 ? wf_nearest(planner, q->ends, NULL, q->ends + 1, 2, &q->options, &trip, &error)
                                 : wf_route(planner, &q->ends[0], &q->ends[1], &q->options, &trip, &error);
    costs[0] = status == WF_OK && !q->any_cost ? trip->cost : 0;
    return status;
}

/* Takes the snapshot over. */
static void compare(run *r, wf_world *snapshot, const char *when)
{
    must(wf_planner_set_world(r->planner, snapshot, &error));
    wf_world_close(snapshot);
    const double slack = r->model.has_mesh ? 4e-3 : 1e-3; /* an end that steps off a block there clears it by 0.001 */
    for (int asked = 0; asked < QUESTIONS; asked++) {
        question q;
        double got[CORNERS * CORNERS] = {0}, wanted[CORNERS * CORNERS] = {0};
        draw_question(r, &q);
        const wf_status expected = answer(r->fresh, &q, wanted), status = answer(r->planner, &q, got);
        for (int i = 0; i < CORNERS * CORNERS; i++)
            if (status != expected || (status == WF_OK && got[i] != wanted[i] && !(fabs(got[i] - wanted[i]) < slack)))
                fail_msg("%s, %s: question of sort %d from %s:%g,%g,%g to %s:%g,%g,%g for %s gives %s %g, not %s %g",
                         r->moment, when, q.sort, q.ends[0].name, q.ends[0].at.x, q.ends[0].at.y, q.ends[0].at.z,
                         q.ends[1].name, q.ends[1].at.x, q.ends[1].at.y, q.ends[1].at.z,
                         q.who.base ? q.who.base : "anyone", wf_status_name(status), got[i], wf_status_name(expected),
                         wanted[i]);
        r->found += status == WF_OK;
        r->refused += status == WF_NO_ROUTE;
        r->buried += status == WF_OFF_MAP;
        r->in_copies += status == WF_OK && strchr(q.ends[0].name, '/');
    }
}

static void build_from_model(run *r, const char *file)
{
    wf_build_options options = WF_BUILD_OPTIONS_INIT;
    options.threads = 1;
    wf_living_write(&r->model, r->source.text);
    (void)remove(file);
    must(wf_build(r->source.text, file, &options, &error));
}

static void make_edit(run *r)
{
    const wf_living before = r->model;
    const wf_edit_options options = {sizeof options, NULL, false};
    wf_living_change room[MOST_CHANGES];
    wf_change changes[MOST_CHANGES + 1];
    const size_t count = (size_t)wf_roll(&r->dice, 1, MOST_CHANGES);
    for (size_t i = 0; i < count; i++)
        changes[i] = wf_living_any_change(&r->model, &r->dice, &room[i]);
    if (wf_chance(&r->dice, 10)) {
        changes[count] = (wf_change){.size = sizeof *changes, .type = WF_UNBLOCK, .name = "nothing"};
        assert_int_equal(wf_live_edit(r->live, changes, count + 1, &options, NULL, NULL), WF_UNKNOWN_NAME);
        r->model = before;
        return;
    }
    uint64_t revision = 0;
    must(wf_live_edit(r->live, changes, count, &options, &revision, &error));
    assert_true(revision > r->revision);
    r->revision = revision;
}

/* Of a route that the planner made before the edit. One that is said to be best still is, and one that stands can be
 * had for no more than it cost. */
static void check_recheck(run *r, const question *q, const wf_trip *trip, const wf_world *now)
{
    wf_leg_outline legs[MOST_LEGS];
    assert_true(trip->leg_count <= MOST_LEGS);
    for (size_t i = 0; i < trip->leg_count; i++) {
        const wf_leg *leg = wf_trip_leg(trip, i);
        legs[i] =
            leg->type == WF_LEG_LINK
                ? (wf_leg_outline){.link = leg->name, .entrance = *leg->entrance ? leg->entrance : NULL}
                : (wf_leg_outline){.zone = leg->from.name, .points = leg->points, .point_count = leg->point_count};
        legs[i].size = sizeof *legs;
        legs[i].axes = leg->from.axes;
    }
    wf_planner *checker = NULL;
    wf_recheck_verdict verdict = WF_RECHECK_VERDICT_INIT;
    must(wf_planner_create(now, &checker, &error));
    must(wf_recheck(checker, legs, trip->leg_count, trip->revision, &q->who, &verdict, &error));
    wf_planner_destroy(checker);
    const wf_trip *best = NULL;
    const wf_status status = wf_route(r->fresh, &q->ends[0], &q->ends[1], &q->options, &best, &error);
    const double change = status == WF_OK ? best->cost - trip->cost : INFINITY;
    if (verdict.stands && (change > 1e-3 || (verdict.best && change < -1e-3)))
        fail_msg("%s: a route of %g from %s:%g,%g for %s stands (best: %d), but the best is dearer by %g", r->moment,
                 trip->cost, q->ends[0].name, q->ends[0].at.x, q->ends[0].at.y, q->who.base, verdict.best, change);
    r->still_best += verdict.best;
    r->fallen += !verdict.stands;
}

/* NULL if none is found. Its ends cannot move, and it has legs to check. */
static const wf_trip *plan_any_route(run *r, question *q)
{
    for (int tries = 0; tries < QUESTIONS; tries++) {
        const wf_trip *trip = NULL;
        draw_question(r, q);
        q->options.snap = 0.1;
        if (q->sort > 5 && wf_route(r->planner, &q->ends[0], &q->ends[1], &q->options, &trip, &error) == WF_OK &&
            trip->leg_count > 0 && wf_trip_leg(trip, 0)->type == WF_LEG_WALK)
            return trip;
    }
    return NULL;
}

static void edit_and_compare(run *r)
{
    question q;
    const wf_trip *earlier = plan_any_route(r, &q);
    make_edit(r);
    wf_world *at_once = wf_live_snapshot(r->live), *other = NULL;
    build_from_model(r, r->fresh_file.text);
    must(wf_world_open(r->fresh_file.text, NULL, &other, &error));
    must(wf_planner_create(other, &r->fresh, &error));
    wf_world_close(other);
    if (earlier)
        check_recheck(r, &q, earlier, at_once);
    compare(r, at_once, "at once");
    if (wf_chance(&r->dice, 60)) {
        wf_live_settle(r->live);
        compare(r, wf_live_snapshot(r->live), "after repair");
    }
    if (wf_chance(&r->dice, 10)) {
        must(wf_live_reload(r->live, NULL, NULL, NULL, &r->revision, &error));
        compare(r, wf_live_snapshot(r->live), "reloaded");
    }
    if (wf_chance(&r->dice, 10)) {
        wf_live_close(r->live);
        must(wf_world_open(r->file.text, NULL, &other, &error));
        compare(r, other, "only read");
        must(wf_live_open(r->file.text, NULL, &r->live, &error));
        compare(r, wf_live_snapshot(r->live), "reopened");
    }
    wf_planner_destroy(r->fresh);
}

static void edited_worlds_answer_as_fresh_ones(void **state)
{
    static run r;
    r.source = wf_test_join(*state, "source");
    r.file = wf_test_join(*state, "living.db");
    r.fresh_file = wf_test_join(*state, "fresh.db");
    for (long seed = first_seed; seed < first_seed + seed_count; seed++) {
        r.dice = (wf_dice){(uint64_t)seed, 0};
        r.revision = 0;
        wf_living_random(&r.model, &r.dice);
        build_from_model(&r, r.file.text);
        must(wf_live_open(r.file.text, NULL, &r.live, &error));
        r.live->making.least_carved = seed % 2 ? 1 : 0;
        wf_world *built = wf_live_snapshot(r.live);
        must(wf_planner_create(built, &r.planner, &error));
        wf_world_close(built);
        for (int edit = 0; edit < EDITS; edit++) {
            (void)snprintf(r.moment, sizeof r.moment, "seed %ld, edit %d", seed, edit);
            edit_and_compare(&r);
        }
        wf_planner_destroy(r.planner);
        wf_live_close(r.live);
        wf_living_free(&r.model);
    }
    print_message("%d found, %d of them from copies; %d refused; %d off the map\n", r.found, r.in_copies, r.refused,
                  r.buried);
    assert_true(seed_count == 1 || (r.found > 300 && r.in_copies > 30 && r.refused > 30 && r.buried > 30 &&
                                    r.still_best > 0 && r.fallen > 0));
}

int main(int count, char **words)
{
    if (count == 3) {
        first_seed = strtol(words[1], NULL, 10);
        seed_count = strtol(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {wf_test_in_folder(edited_worlds_answer_as_fresh_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
