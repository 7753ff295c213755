/* Walks in a zone whose chart would be the whole truth but for barriers. These only make ways dearer, so the cost to
 * the goal without them, which the indexes give for any node, leads a stream straight there but for the way round. */
#include <math.h>

#include "core/error.h"
#include "hierarchy/plan/labels.h"
#include "hierarchy/plan/probe.h"

/* A stream waits this much longer than its level, so that a label which has come out of it goes on first. */
enum { COURTESY = 2 * WF_STREAM_SLACK };
enum { KEPT_STREAMS = 8 };

/* A stream and its memory, which outlast a search. It does not move, as the stream points back at it. */
typedef struct wf_label_stream {
    wf_stream *stream;
    const wf_zone *zone;
    wf_cost count;
    int64_t spent;
    uint32_t turn; /* its one label in the heap that counts */
    wf_course course;
    wf_bounds *bounds;
    wf_potential potential; /* a zone's first stream keeps it for all */
} wf_label_stream;

bool wf_can_stream(const wf_planner *planner, const wf_zone *zone)
{
    return zone->ground->kind->stream && zone->chart->port_count > 0 && wf_has_bounds(planner, zone) &&
           wf_chart_fits(&planner->profile, zone);
}

static wf_cost cost_from_gate(void *context, uint32_t gate)
{
    const wf_label_stream *own = context;
    const wf_cost bound = wf_bound_at(own->bounds, own->zone->first_node + gate);
    /* The bound may have been rounded to just below a whole number of the chart's units. */
    const double units = (double)(int64_t)(bound + WF_STREAM_SLACK) / own->course.scale;
    return bound >= WF_NO_COST ? WF_NO_COST : (wf_cost)(int64_t)fmin(units, (double)WF_FAR);
}

static wf_cost cost_from_node(void *context, uint32_t node)
{
    wf_label_stream *own = context;
    const wf_cost units = wf_potential_at(&own->potential, node);
    return units >= WF_NO_COST ? WF_NO_COST
                               : (wf_cost)(int64_t)fmin((double)(int64_t)units * own->course.scale, (double)WF_NO_COST);
}

static wf_status set_course(wf_label_search *s, const wf_zone *zone, const wf_spot *ordinary, wf_course *course)
{
    const wf_chart *chart = zone->chart;
    wf_walk walk = {.from = *ordinary, .to = *ordinary};
    WF_TRY(wf_find_walker(s->planner, zone, &walk));
    *course =
        (wf_course){.sketch = chart->sketch,
                    .key = chart->key,
                    .barriers = {walk.walker.barriers, walk.walker.barrier_count},
                    .scale = wf_walk_seconds(s->planner, zone, chart->ground->effort_per_cost) * WF_COSTS_A_SECOND,
                    .watched = chart->gates->is_gate,
                    .goal = wf_is_goal_in(s, zone) ? wf_node_spot(s->planner, zone, s->goal) : NULL,
                    .ahead = cost_from_node};
    return WF_OK;
}

/* Puts an idle stream after those in use: if possible, one that has these barriers laid out already. */
static wf_label_stream *take_stream(wf_labels *labels, const wf_stream_kind *kind, const wf_course *course)
{
    size_t at = labels->streams_used, fallback = labels->streams.count;
    for (; at < labels->streams.count; at++) {
        const wf_stream *idle = labels->streams.items[at]->stream;
        if (idle->kind == kind && kind->knows(idle, course))
            break;
        if (idle->kind == kind && labels->streams.count >= KEPT_STREAMS)
            fallback = at;
    }
    at = at < labels->streams.count ? at : fallback;
    if (at == labels->streams.count) {
        wf_label_stream *made = calloc(1, sizeof *made);
        if (!made || !wf_array_reserve(&labels->streams, at + 1) || !(made->stream = kind->create())) {
            free(made);
            return NULL;
        }
        labels->streams.items[labels->streams.count++] = made;
    }
    wf_label_stream *own = labels->streams.items[at];
    for (; at > labels->streams_used; at--)
        labels->streams.items[at] = labels->streams.items[at - 1];
    return labels->streams.items[labels->streams_used++] = own;
}

static wf_status open_stream(wf_label_search *s, const wf_label *here, const wf_zone *zone, const wf_spot *ordinary,
                             const wf_label_stream *twin)
{
    wf_course course;
    WF_TRY(set_course(s, zone, ordinary, &course));
    wf_label_stream *own = take_stream(s->labels, zone->ground->kind->stream, &course);
    if (!own)
        return WF_NO_MEMORY;
    course.context = twin ? twin->course.context : own;
    *own =
        (wf_label_stream){own->stream, zone, here->count, here->spent, WF_NONE, course, s->cost_bounds, own->potential};
    const wf_potential_goal goal = {zone->chart->index, course.goal ? &s->planner->ends[WF_BACKWARD].climb : NULL,
                                    zone->chart->gates, cost_from_gate, own};
    if (!twin && !wf_potential_begin(&own->potential, goal))
        return WF_NO_MEMORY;
    WF_TRY(own->stream->kind->begin(own->stream, &course, twin ? twin->stream : NULL));
    s->flood_memory += own->stream->memory;
    return WF_OK;
}

/* Counts the memory that the stream has taken since it had `before`, and gives it its next turn. */
static wf_status queue_stream(wf_label_search *s, uint32_t number, size_t before)
{
    wf_label_stream *own = s->labels->streams.items[number];
    s->flood_memory += own->stream->memory - before;
    if (s->flood_memory > WF_MOST_FLOOD_MEMORY)
        return WF_TOO_LARGE;
    own->turn = own->stream->level < s->most_cost ? (uint32_t)s->labels->all.count : WF_NONE;
    if (own->turn == WF_NONE)
        return WF_OK;
    return wf_queue_label(s->labels, (wf_label){.node = number, .certainty = WF_STREAM},
                          (wf_key){own->count, own->stream->level + COURTESY});
}

wf_status wf_pour_into_stream(wf_label_search *s, uint32_t from, const wf_zone *zone, const wf_spot *spot)
{
    wf_labels *labels = s->labels;
    const wf_label here = labels->all.items[from];
    const wf_label_stream *twin = NULL;
    uint32_t number = 0;
    for (; number < labels->streams_used; number++) {
        const wf_label_stream *other = labels->streams.items[number];
        if (other->zone == zone && other->count == here.count && other->spent == here.spent)
            break;
        twin = other->zone == zone ? other : twin;
    }
    if (number == labels->streams_used)
        WF_TRY(open_stream(s, &here, zone, spot, twin));
    wf_stream *stream = labels->streams.items[number]->stream;
    const size_t before = stream->memory;
    WF_TRY(stream->kind->pour(stream, spot, here.cost, from));
    return queue_stream(s, number, before);
}

wf_status wf_take_stream_turn(wf_label_search *s, uint32_t turn)
{
    wf_labels *labels = s->labels;
    const uint32_t number = labels->all.items[turn].node;
    const wf_label_stream *own = labels->streams.items[number];
    if (own->turn != turn)
        return WF_OK;
    const bool rivalled = labels->heap.count > 0 && labels->heap.items[0].key.major == own->count;
    const wf_cost rival = rivalled ? labels->heap.items[0].key.minor : s->most_cost;
    const size_t before = own->stream->memory;
    wf_arrival arrival;
    WF_TRY(own->stream->kind->run(own->stream, rival > COURTESY ? rival - COURTESY : 0, &arrival));
    WF_TRY(wf_probe_turn(s->planner, (uint64_t)own->stream->steps * WF_WORK_OF_LABEL));
    if (arrival.tag != WF_NONE) {
        if (!wf_array_push(&labels->trails, (wf_trail_record){own->stream, arrival.trail}))
            return WF_NO_MEMORY;
        WF_TRY(
            wf_arrive_on_foot(s, own->zone, &arrival.spot, arrival.cost, arrival.tag, (uint32_t)labels->trails.count));
    }
    return queue_stream(s, number, before);
}

wf_status wf_recall_walk(wf_planner *planner, const wf_zone *zone, wf_walk *walk, bool *recalled)
{
    const wf_labels *labels = planner->labels;
    *recalled = false;
    for (uint32_t at = labels ? labels->winner : 0; at != 0; at = labels->all.items[at].previous) {
        const wf_label *label = &labels->all.items[at];
        if (wf_what_type(label->what) != WF_WAY_UNCHARTED || wf_what_number(label->what) == 0 ||
            wf_node_zone(planner, label->node) != zone ||
            wf_compare_spots(wf_node_spot(planner, zone, label->node), &walk->to) != 0 ||
            wf_compare_spots(wf_node_spot(planner, zone, labels->all.items[label->previous].node), &walk->from) != 0)
            continue;
        const wf_trail_record *record = &labels->trails.items[wf_what_number(label->what) - 1];
        *recalled = true;
        return record->stream->kind->trace(record->stream, record->trail, walk);
    }
    return WF_OK;
}

static void keep_streams(wf_labels *labels, size_t most)
{
    while (labels->streams.count > most) {
        wf_label_stream *own = labels->streams.items[--labels->streams.count];
        own->stream->kind->destroy(own->stream);
        wf_potential_free(&own->potential);
        free(own);
    }
}

void wf_forget_streams(wf_labels *labels)
{
    labels->streams_used = labels->trails.count = labels->winner = 0;
    keep_streams(labels, KEPT_STREAMS);
}

void wf_free_streams(wf_labels *labels)
{
    keep_streams(labels, 0);
    wf_array_free(&labels->streams);
    wf_array_free(&labels->trails);
}
