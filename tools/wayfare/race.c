#include "tools/wayfare/race.h"

#include <math.h>
#include <string.h>

#include "core/chance.h"
#include "core/text.h"
#include "service/ops/json.h"

const char *const wf_runner_names[WF_RUNNERS] = {"auto",  "dfs",   "bfs", "dijkstra", "greedy",
                                                 "astar", "bstar", "jps", "quick"};

enum {
    MOST_TIMINGS = 5,
    TRIES_FOR_A_POINT = 100000, /* enough for a zone that is 0.01% floor */
    TRIES_FOR_A_PAIR = 200
};
static const double ENOUGH_SECONDS = 0.02;

/* The best of a few, since the first pays for memory and cold caches. Reading the reply is not counted. */
static wf_status ask_timed(wf_question *question, double *seconds, wf_error *error)
{
    wf_bytes request = {0};
    const wf_bytes *reply = NULL;
    wf_status status = wf_json_to_msgpack(question->request, &request, error);
    double spent = 0;
    *seconds = INFINITY;
    for (int i = 0; status == WF_OK && i < MOST_TIMINGS && spent < ENOUGH_SECONDS; i++) {
        const double began = wf_cli_seconds();
        status = wf_endpoint_exchange(question->endpoint, &request, &reply, error);
        const double took = wf_cli_seconds() - began;
        spent += took;
        *seconds = fmin(*seconds, took);
    }
    wf_array_free(&request);
    WF_TRY(status);
    json_decref(question->reply);
    question->reply = NULL;
    return wf_msgpack_to_json(reply->items, reply->count, &question->reply, error);
}

wf_status wf_race_run(wf_race *race, wf_question *question, wf_error *error)
{
    wf_runner lap[WF_RUNNERS];
    double best = INFINITY;
    for (size_t i = 0; i < WF_RUNNERS; i++) {
        if (json_object_set_new(question->request, "algorithm", json_string(wf_runner_names[i])) != 0)
            return wf_fail_memory(error);
        WF_TRY(ask_timed(question, &lap[i].seconds, error));
        if (wf_reply_failure(question->reply))
            return WF_OK;
        lap[i].cost = json_number_value(json_object_get(question->reply, "cost"));
        lap[i].expanded = json_number_value(json_object_get(question->reply, "expanded"));
        lap[i].optimal = json_is_true(json_object_get(question->reply, "optimal"));
        best = fmin(best, lap[i].cost);
    }
    for (size_t i = 0; i < WF_RUNNERS; i++) {
        wf_runner *sum = &race->runners[i];
        sum->cost += lap[i].cost;
        sum->excess += lap[i].cost > best * (1 + 1e-9) && best > 0 ? lap[i].cost / best - 1 : 0;
        sum->expanded += lap[i].expanded;
        sum->seconds += lap[i].seconds;
        sum->optimal += lap[i].optimal;
    }
    race->pairs++;
    return WF_OK;
}

/* ---- Random pairs ---- */

typedef struct lottery {
    wf_question *question;
    const char *zone;
    double low[2], cells[2], cell_size;
    uint64_t state;
} lottery;

/* Takes the request, and leaves the reply with the question. */
static wf_status ask_aside(wf_question *question, json_t *request, wf_error *error)
{
    json_decref(question->reply);
    question->reply = NULL;
    const wf_status status =
        request ? wf_endpoint_ask(question->endpoint, request, &question->reply, error) : wf_fail_memory(error);
    json_decref(request);
    return status;
}

static wf_status learn_zone(lottery *draw, wf_error *error)
{
    wf_question *question = draw->question;
    if (!wf_utf8_valid(draw->zone, strlen(draw->zone)))
        return wf_fail(error, WF_BAD_REQUEST, "%s is not valid UTF-8", wf_quote(draw->zone).text);
    WF_TRY(ask_aside(question, json_pack("{ss ss s[iiii]}", "op", "floor", "zone", draw->zone, "rect", 0, 0, 0, 0),
                     error));
    if (wf_reply_failure(question->reply))
        return wf_fail(error, WF_UNKNOWN_NAME, "%s", wf_reply_message(question->reply));
    draw->cell_size = json_number_value(json_object_get(question->reply, "cell_size"));
    if (!(draw->cell_size > 0))
        return wf_fail(error, WF_BAD_REQUEST, "zone %s is not a grid, and the algorithms differ only on grids",
                       wf_quote(draw->zone).text);
    for (size_t axis = 0; axis < 2; axis++) {
        draw->low[axis] = wf_number_in(json_object_get(question->reply, "min"), axis);
        const double high = wf_number_in(json_object_get(question->reply, "max"), axis);
        draw->cells[axis] = round((high - draw->low[axis]) / draw->cell_size);
    }
    return WF_OK;
}

/* Puts a floor cell's centre under a key of the request. */
static wf_status draw_point(lottery *draw, const char *key, wf_error *error)
{
    wf_question *question = draw->question;
    for (int i = 0; i < TRIES_FOR_A_POINT; i++) {
        double at[2];
        for (size_t axis = 0; axis < 2; axis++)
            at[axis] =
                draw->low[axis] + (floor(wf_chance_fraction(&draw->state) * draw->cells[axis]) + 0.5) * draw->cell_size;
        json_t *position = json_pack("{ss s[ff]}", "zone", draw->zone, "at", at[0], at[1]);
        if (json_object_set_new(question->request, key, position) != 0)
            return wf_fail_memory(error);
        WF_TRY(ask_aside(question, json_pack("{ss sO si}", "op", "locate", "position", position, "snap", 0), error));
        if (!wf_reply_failure(question->reply))
            return WF_OK;
    }
    return wf_fail(error, WF_BAD_REQUEST, "zone %s has too little floor for random pairs; give FROM and TO",
                   wf_quote(draw->zone).text);
}

static bool is_bad_luck(const json_t *reply)
{
    const char *failure = wf_reply_failure(reply);
    return failure && (strcmp(failure, "no_route") == 0 || strcmp(failure, "off_map") == 0);
}

static wf_status run_random_pair(wf_race *race, lottery *draw, wf_error *error)
{
    for (int i = 0; i < TRIES_FOR_A_PAIR; i++) {
        WF_TRY(draw_point(draw, "from", error));
        WF_TRY(draw_point(draw, "to", error));
        if (json_equal(json_object_get(draw->question->request, "from"),
                       json_object_get(draw->question->request, "to")))
            continue;
        WF_TRY(wf_race_run(race, draw->question, error));
        if (!is_bad_luck(draw->question->reply))
            return WF_OK;
    }
    return wf_fail(error, WF_BAD_REQUEST, "none of %d random pairs in zone %s has a route; give FROM and TO",
                   TRIES_FOR_A_PAIR, wf_quote(draw->zone).text);
}

wf_status wf_race_run_random(wf_race *race, wf_question *question, const char *zone, size_t pairs, uint64_t seed,
                             wf_error *error)
{
    lottery draw = {.question = question, .zone = zone, .state = seed};
    WF_TRY(learn_zone(&draw, error));
    json_t *dearest = NULL;
    double most = 0;
    wf_status status = WF_OK;
    while (status == WF_OK && race->pairs < pairs && !wf_reply_failure(question->reply)) {
        const double before = race->runners[0].cost;
        status = run_random_pair(race, &draw, error);
        if (race->runners[0].cost - before > most) {
            most = race->runners[0].cost - before;
            json_decref(dearest);
            dearest = json_copy(question->request);
        }
    }
    if (dearest) {
        json_decref(question->request);
        question->request = dearest;
    }
    return status;
}
