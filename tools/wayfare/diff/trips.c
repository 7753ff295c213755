/* Compares the cost of each trip between the places that both worlds have. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "tools/wayfare/diff/diff.h"
#include "tools/wayfare/question.h"

static const double LEAST_CHANGE = 1e-3; /* seconds; well above what rounding does to equal routes */

enum { MOST_CUT_OFF = 10, LEAST_CUT_TRIPS = 3 };

typedef struct worse_trip {
    uint32_t ends[2]; /* from and to, among the survey's places */
    double costs[WF_SIDES];
    bool summed_up;
} worse_trip;
typedef WF_ARRAY(worse_trip) worse_trips;

typedef struct trip_tally {
    const wf_trip_survey *survey;
    wf_row_pairs places;
    size_t first, starts;    /* of those */
    double *costs[WF_SIDES]; /* a row for each start */
    worse_trips lost, dearer;
    size_t cheaper, gained;
} trip_tally;

static const char *place_name(const trip_tally *tally, size_t place, int side)
{
    return wf_text_at(tally->places.items[place].rows[side], "name");
}

static bool has_tag(const json_t *place, const char *tag)
{
    for (const char *at = wf_text_at(place, "tags"); *at; at += *at == ';') {
        const size_t length = strcspn(at, ";");
        if (length == strlen(tag) && memcmp(at, tag, length) == 0)
            return true;
        at += length;
    }
    return false;
}

static wf_status choose_places(trip_tally *tally, const wf_row_pairs *places, wf_error *error)
{
    const wf_trip_survey *survey = tally->survey;
    for (size_t i = 0; i < places->count; i++) {
        const wf_row_pair pair = places->items[i];
        if (pair.rows[WF_OLD] && pair.rows[WF_NEW] &&
            (!survey->tag || has_tag(pair.rows[WF_OLD], survey->tag) || has_tag(pair.rows[WF_NEW], survey->tag)) &&
            !wf_array_push(&tally->places, pair))
            return wf_fail_memory(error);
    }
    const size_t count = tally->places.count;
    if (survey->tag && count == 0)
        return wf_fail(error, WF_UNKNOWN_NAME, "no place that both worlds have is tagged %s",
                       wf_quote(survey->tag).text);
    if (survey->after > 0 && survey->after >= count)
        return wf_fail(error, WF_BAD_REQUEST, "--after %zu leaves no place to start from: there are %zu", survey->after,
                       count);
    const size_t most = count > 0 && count < WF_MOST_COMPARED_TRIPS ? WF_MOST_COMPARED_TRIPS / count : 1;
    tally->first = survey->after;
    tally->starts = count - tally->first < most ? count - tally->first : most;
    tally->starts = survey->starts < tally->starts ? survey->starts : tally->starts;
    return WF_OK;
}

/* A place under a block would fail the whole matrix, so it is not asked about: no trip begins or ends there. */
static bool list_open_places(const trip_tally *tally, const wf_diff_side *sides, int side, wf_ids *open)
{
    json_t *request = tally->survey->request;
    if (json_object_set_new(request, "from", json_array()) != 0 ||
        json_object_set_new(request, "to", json_array()) != 0)
        return false;
    for (uint32_t i = 0; i < tally->places.count; i++) {
        json_t *name = json_object_get(tally->places.items[i].rows[side], "name");
        const wf_position place = {json_string_value(name), 0, {0, 0, 0}};
        if (wf_locate(sides[side].planner, &place, NULL, &(wf_floor_point)WF_FLOOR_POINT_INIT, NULL) == WF_OFF_MAP)
            continue;
        const bool is_start = i >= tally->first && i < tally->first + tally->starts;
        if (!wf_array_push(open, i) || json_array_append(json_object_get(request, "to"), name) != 0 ||
            (is_start && json_array_append(json_object_get(request, "from"), name) != 0))
            return false;
    }
    return true;
}

static void read_costs(const trip_tally *tally, const wf_ids *open, const json_t *matrix, double *costs)
{
    for (size_t i = 0; i < tally->starts * tally->places.count; i++)
        costs[i] = INFINITY;
    for (size_t i = 0, row = 0; i < open->count && row < json_array_size(matrix); i++) {
        if (open->items[i] < tally->first)
            continue;
        const json_t *found = json_array_get(matrix, row++);
        for (size_t k = 0; k < open->count; k++)
            if (json_is_number(json_array_get(found, k)))
                costs[(open->items[i] - tally->first) * tally->places.count + open->items[k]] = wf_number_in(found, k);
    }
}

static wf_status find_costs(trip_tally *tally, const wf_diff_side *sides, int side, wf_error *error)
{
    wf_ids open = {0};
    json_t *reply = NULL;
    tally->costs[side] = wf_allocate(double, tally->starts * tally->places.count);
    wf_status status = tally->costs[side] && list_open_places(tally, sides, side, &open)
                           ? wf_endpoint_ask(sides[side].endpoint, tally->survey->request, &reply, error)
                           : wf_fail_memory(error);
    if (status == WF_OK && wf_reply_failure(reply))
        status = wf_fail(error, WF_BAD_REQUEST, "%s: %s", sides[side].path, wf_reply_message(reply));
    if (status == WF_OK)
        read_costs(tally, &open, json_object_get(reply, "costs"), tally->costs[side]);
    json_decref(reply);
    wf_array_free(&open);
    return status;
}

static bool sort_out_trips(trip_tally *tally)
{
    const size_t count = tally->places.count;
    for (size_t i = 0; i < tally->starts * count; i++) {
        const double was = tally->costs[WF_OLD][i], is = tally->costs[WF_NEW][i];
        const worse_trip trip = {{(uint32_t)(tally->first + i / count), (uint32_t)(i % count)}, {was, is}, false};
        if (trip.ends[0] == trip.ends[1])
            continue;
        worse_trips *list = isinf(is) ? &tally->lost : &tally->dearer;
        if (is < was - LEAST_CHANGE)
            ++*(isinf(was) ? &tally->gained : &tally->cheaper);
        else if (is > was + LEAST_CHANGE && !wf_array_push(list, trip))
            return false;
    }
    return true;
}

/* Of the trips that are lost, the shortest will be missed most, and are nearest the cause. */
static double harm_of(const worse_trip *trip)
{
    return (isinf(trip->costs[WF_NEW]) ? 0 : trip->costs[WF_NEW]) - trip->costs[WF_OLD];
}

static int worst_first(const void *left, const void *right)
{
    const worse_trip *a = left, *b = right;
    const double harms[] = {round(harm_of(a) / LEAST_CHANGE), round(harm_of(b) / LEAST_CHANGE)};
    if (harms[0] != harms[1])
        return harms[0] > harms[1] ? -1 : 1;
    if (a->costs[WF_OLD] != b->costs[WF_OLD])
        return a->costs[WF_OLD] < b->costs[WF_OLD] ? -1 : 1;
    const int end = a->ends[0] == b->ends[0];
    return (a->ends[end] > b->ends[end]) - (a->ends[end] < b->ends[end]);
}

static bool list_worst(const trip_tally *tally, const worse_trips *trips, json_t *list)
{
    if (trips->count > 0)
        qsort(trips->items, trips->count, sizeof *trips->items, worst_first);
    for (size_t i = 0; i < trips->count && i < tally->survey->listed; i++) {
        const worse_trip *trip = &trips->items[i];
        json_t *cost = isinf(trip->costs[WF_NEW]) ? json_null() : json_real(trip->costs[WF_NEW]);
        if (json_array_append_new(list, json_pack("{ss ss sf so}", "from", place_name(tally, trip->ends[0], WF_NEW),
                                                  "to", place_name(tally, trip->ends[1], WF_NEW), "old",
                                                  trip->costs[WF_OLD], "new", cost)) != 0)
            return false;
    }
    return true;
}

/* One place that is cut off loses a trip with every other. This finds the end that most lost trips still share, as
 * twice the place plus 1 for a goal, and takes those trips away. */
static size_t take_commonest_end(const trip_tally *tally, uint32_t *counts)
{
    size_t best = 0;
    memset(counts, 0, 2 * tally->places.count * sizeof *counts);
    for (size_t i = 0; i < 2 * tally->lost.count; i++) {
        const worse_trip *trip = &tally->lost.items[i / 2];
        counts[2 * (size_t)trip->ends[i % 2] + i % 2] += !trip->summed_up;
    }
    for (size_t i = 0; i < 2 * tally->places.count; i++)
        best = counts[i] > counts[best] ? i : best;
    for (size_t i = 0; i < tally->lost.count; i++)
        tally->lost.items[i].summed_up |= tally->lost.items[i].ends[best % 2] == best / 2;
    return best;
}

static bool list_cut_off(const trip_tally *tally, json_t *list)
{
    uint32_t *counts = wf_allocate(uint32_t, 2 * tally->places.count + 1);
    bool fits = counts != NULL;
    while (fits && json_array_size(list) < MOST_CUT_OFF) {
        const size_t end = take_commonest_end(tally, counts);
        if (counts[end] < LEAST_CUT_TRIPS)
            break;
        fits = json_array_append_new(list,
                                     json_pack("{ss sI}", end % 2 ? "to" : "from", place_name(tally, end / 2, WF_NEW),
                                               "trips", (json_int_t)counts[end])) == 0;
    }
    free(counts);
    return fits;
}

static bool report_trips(const trip_tally *tally, json_t **trips)
{
    const size_t count = tally->places.count, next = tally->first + tally->starts;
    const size_t compared = tally->starts * (count - 1);
    *trips = json_pack("{sI sI s{sI sI sI sI} s[] s[] s[]}", "places", (json_int_t)count, "compared",
                       (json_int_t)compared, "counts", "impossible", (json_int_t)tally->lost.count, "dearer",
                       (json_int_t)tally->dearer.count, "cheaper", (json_int_t)tally->cheaper, "possible",
                       (json_int_t)tally->gained, "cut_off", "impossible", "dearer");
    return *trips && list_cut_off(tally, json_object_get(*trips, "cut_off")) &&
           list_worst(tally, &tally->lost, json_object_get(*trips, "impossible")) &&
           list_worst(tally, &tally->dearer, json_object_get(*trips, "dearer")) &&
           (next == count || json_object_set_new(*trips, "next", json_integer((json_int_t)next)) == 0);
}

wf_status wf_compare_trips(const wf_diff_side *sides, const wf_row_pairs *places, const wf_trip_survey *survey,
                           json_t **trips, wf_error *error)
{
    trip_tally tally = {.survey = survey};
    wf_status status = choose_places(&tally, places, error);
    for (int side = 0; status == WF_OK && side < WF_SIDES; side++)
        status = find_costs(&tally, sides, side, error);
    if (status == WF_OK && !(sort_out_trips(&tally) && report_trips(&tally, trips)))
        status = wf_fail_memory(error);
    free(tally.costs[WF_OLD]);
    free(tally.costs[WF_NEW]);
    wf_array_free(&tally.places);
    wf_array_free(&tally.lost);
    wf_array_free(&tally.dearer);
    return status;
}
