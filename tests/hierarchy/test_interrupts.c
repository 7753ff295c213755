/* Each kind of question is interrupted at one poll after another. It must fail with WF_DEADLINE, and leave its planner
 * giving the same answers as one that was never disturbed. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "hierarchy/plan/planner.h"
#include "tests/support/rounds.h"
#include "tests/support/stages.h"

enum { POSITIONS = 5, SEEDS = 18 };

typedef struct question {
    wf_position at[POSITIONS];
    wf_outline obstacle;
    wf_route_options options;
    const char *link;
} question;

/* `gist` sums up the answer. */
typedef wf_status asking(wf_planner *planner, question *q, double *gist);

static wf_status sum_trip(wf_status status, const wf_trip *const *trip, double *gist)
{
    for (size_t i = 0; status == WF_OK && i <= (*trip)->alternative_count; i++) {
        const wf_trip *one = i ? wf_trip_alternative(*trip, i - 1) : *trip;
        *gist += one->cost + (double)one->leg_count + one->reached;
    }
    return status;
}

static wf_status route(wf_planner *planner, question *q, double *gist)
{
    const wf_trip *trip;
    return sum_trip(wf_route(planner, q->at, q->at + 1, &q->options, &trip, NULL), &trip, gist);
}

static wf_status chain(wf_planner *planner, question *q, double *gist)
{
    const wf_chain_options options = {sizeof options, WF_BY_HOPS, q->options.traveller};
    const wf_trip *trip;
    return sum_trip(wf_chain(planner, q->at, q->at + 1, &options, &trip, NULL), &trip, gist);
}

static wf_status nearest(wf_planner *planner, question *q, double *gist)
{
    const wf_trip *trip;
    return sum_trip(wf_nearest(planner, q->at, NULL, q->at + 1, POSITIONS - 1, &q->options, &trip, NULL), &trip, gist);
}

static wf_status matrix(wf_planner *planner, question *q, double *gist)
{
    double costs[2 * POSITIONS];
    const wf_status status = wf_matrix(planner, q->at, 2, q->at, POSITIONS, &q->options, costs, NULL);
    for (size_t i = 0; status == WF_OK && i < WF_COUNT_OF(costs); i++)
        *gist += isinf(costs[i]) ? -1 : costs[i];
    return status;
}

static bool sum_reached(void *gist, wf_reached_type type, const char *name, double cost)
{
    *(double *)gist += (double)type + cost + (double)strlen(name);
    return true;
}

static wf_status reach(wf_planner *planner, question *q, double *gist)
{
    return wf_reach(planner, q->at, &q->options, sum_reached, gist, NULL);
}

static wf_status explain(wf_planner *planner, question *q, double *gist)
{
    const wf_explanation *why;
    const wf_status status = q->link ? wf_why_not(planner, q->at, q->at + 1, q->link, &q->options, &why, NULL)
                                     : wf_explain(planner, q->at, q->at + 1, &q->options, &why, NULL);
    for (size_t i = 0; status == WF_OK && i < why->reason_count; i++)
        *gist += (double)strlen(wf_explanation_reason(why, i)->message);
    return status;
}

static wf_status random_point(wf_planner *planner, question *q, double *gist)
{
    wf_floor_point point = WF_FLOOR_POINT_INIT;
    const wf_status status = wf_random_point(planner, q->at, 7, 1, NULL, &point, NULL);
    *gist = status == WF_OK ? point.distance : 0;
    return status;
}

static wf_status verify(wf_planner *planner, question *q, double *gist)
{
    wf_verify_options options = WF_VERIFY_OPTIONS_INIT;
    options.traveller = q->options.traveller;
    wf_sample samples[POSITIONS];
    for (int i = 0; i < POSITIONS; i++) {
        samples[i] = (wf_sample)WF_SAMPLE_INIT;
        samples[i].position = q->at[i];
        samples[i].time = 40 * i;
    }
    const wf_verdict *verdict;
    const wf_status status = wf_verify(planner, samples, POSITIONS, &options, &verdict, NULL);
    *gist = status == WF_OK ? verdict->least_time + (double)(verdict->index + strlen(verdict->reason)) : 0;
    return status;
}

typedef struct kind {
    const char *name;
    asking *ask;
    wf_algorithm algorithm;
    wf_path_shape path;
    bool partial, why_not;
    double within;
    uint32_t alternatives, stops;
} kind;

typedef struct fuse {
    uint64_t polls, length;
} fuse;

/* True only once, so that the planner has to remember. */
static bool burn(void *context)
{
    fuse *own = context;
    return ++own->polls == own->length;
}

static void draw_question(wf_stage *stage, const kind *sort, question *q)
{
    for (int i = 0; i < POSITIONS; i++)
        q->at[i] = wf_stage_anywhere(stage);
    const wf_point centre = wf_stage_upright(stage, q->at[4].at);
    q->obstacle = (wf_outline)WF_OUTLINE_INIT;
    q->obstacle.zone = q->at[4].name;
    q->obstacle.min[0] = q->obstacle.max[0] = centre.x;
    q->obstacle.min[1] = q->obstacle.max[1] = centre.y;
    q->obstacle.radius = wf_stage_between(stage, 1, 3);
    q->link = sort->why_not ? "link0" : NULL;
    q->options = (wf_route_options)WF_ROUTE_OPTIONS_INIT;
    q->options.traveller = &stage->traveller;
    q->options.obstacles = &q->obstacle;
    q->options.obstacle_count = stage->def.kind != WF_STAGE_ROADS && wf_stage_between(stage, 0, 1) < 0.6;
    q->options.algorithm = sort->algorithm;
    q->options.path = sort->path;
    q->options.partial = sort->partial;
    q->options.within = sort->within;
    q->options.alternatives = sort->alternatives;
    q->options.via = sort->stops ? q->at + 2 : NULL;
    q->options.via_count = sort->stops;
}

/* Returns how many times it was interrupted. */
static unsigned interrupt_all_along(wf_stage *stage, wf_planner *planner, const kind *sort)
{
    question q;
    draw_question(stage, sort, &q);
    double wanted = 0;
    const wf_status due = sort->ask(stage->planner, &q, &wanted);
    for (uint64_t length = 1, count = 0;; length += 1 + length / 2, count++) {
        fuse own = {0, length};
        double gist = 0;
        wf_planner_set_interrupt(planner, burn, &own);
        wf_status status = sort->ask(planner, &q, &gist);
        wf_planner_set_interrupt(planner, NULL, NULL);
        const bool burnt = own.polls >= length;
        if (burnt) {
            assert_int_equal(status, WF_DEADLINE);
            assert_int_equal(own.polls, length);
            assert_true(gist == 0);
            status = sort->ask(planner, &q, &gist);
        }
        assert_int_equal(status, due);
        assert_true(gist == wanted);
        if (!burnt)
            return (unsigned)count;
    }
}

static void an_interrupted_question_fails_and_leaves_no_trace(void **state)
{
    unsigned interruptions = 0;
    for (uint64_t seed = 0; seed < wf_rounds(SEEDS); seed++) {
        static wf_stage stage;
        wf_stage_open(&stage, (wf_stage_def){seed % 2 ? WF_STAGE_GRIDS : seed / 2 % WF_STAGE_KINDS, seed, 16, false});
        wf_planner *planner;
        assert_int_equal(wf_planner_create(stage.world, &planner, NULL), WF_OK);
        planner->lookout.work_left = planner->lookout.work_a_look = 1;
        if (seed % 3 == 0) /* straight to floods and streams */
            planner->patience = stage.planner->patience = 0;
        for (int i = 0; i < 2; i++)
            interruptions += interrupt_all_along(&stage, planner, *state);
        wf_planner_destroy(planner);
        wf_stage_close(&stage);
    }
    wf_assert_enough(interruptions >= 20);
}

int main(void)
{
    static kind kinds[] = {
        {"route", route, .path = WF_PATH_TURNS},
        {"exact", route, .algorithm = WF_ALGORITHM_EXACT},
        {"dijkstra", route, .algorithm = WF_ALGORITHM_DIJKSTRA},
        {"quick", route, .algorithm = WF_ALGORITHM_QUICK},
        {"smooth", route, .path = WF_PATH_SMOOTH},
        {"partial", route, .partial = true},
        {"within", route, .within = 2.5},
        {"alternatives", route, .alternatives = 2},
        {"via", route, .stops = 2},
        {"chain", .ask = chain},
        {"nearest", .ask = nearest},
        {"matrix", .ask = matrix},
        {"reach", .ask = reach},
        {"explain", .ask = explain},
        {"why_not", explain, .why_not = true},
        {"random_point", .ask = random_point},
        {"verify", .ask = verify},
    };
    struct CMUnitTest tests[WF_COUNT_OF(kinds)];
    for (size_t i = 0; i < WF_COUNT_OF(kinds); i++)
        tests[i] = (struct CMUnitTest){kinds[i].name, an_interrupted_question_fails_and_leaves_no_trace, NULL, NULL,
                                       &kinds[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
