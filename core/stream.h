/* A flood that knows its way: the part of the zone interface for walks among barriers on ground that has a sketch. It
 * is A* over the sketch as the barriers leave it, to which starts may be added while it runs. Costs are in its user's
 * unit.
 */
#ifndef WF_CORE_STREAM_H
#define WF_CORE_STREAM_H

#include "core/ground.h"

/* Estimates this close count as equal. They come rounded, and a stream that took that at its word would try every one
 * of many equal ways. */
enum { WF_STREAM_SLACK = 4 };

typedef struct wf_course {
    const wf_sketch *sketch;
    uint64_t key; /* of the sketch's ground and pins */
    wf_barriers barriers;
    double scale;            /* the worth of one unit of the sketch's costs */
    const uint64_t *watched; /* a set of nodes */
    const wf_spot *goal;     /* watched too; may be NULL */
    /* The least cost from a node to the end of the trip, or WF_NO_COST. It may overlook a `direct` walk to the goal. */
    wf_cost (*ahead)(void *context, uint32_t node);
    void *context;
} wf_course;

typedef struct wf_stream {
    const struct wf_stream_kind *kind;
    wf_cost level;  /* the least estimate of a whole trip still to be tried; WF_NO_COST once it has run dry */
    size_t memory;  /* in bytes */
    uint32_t steps; /* of its latest run */
} wf_stream;

/* A watched spot, the cost to it, and the tag of the start that gives that. */
typedef struct wf_arrival {
    wf_spot spot;
    wf_cost cost;
    uint32_t tag, trail;
} wf_arrival;

typedef struct wf_stream_kind {
    wf_stream *(*create)(void); /* NULL when memory runs out */
    void (*destroy)(wf_stream *stream);
    /* Whether its last course had this sketch and these barriers, which makes `begin` cheap. */
    bool (*knows)(const wf_stream *stream, const wf_course *course);
    /* Empties it for a new search. It borrows all but the barriers. `twin` is NULL, or a stream that has begun the same
     * course, and will last as long. */
    wf_status (*begin)(wf_stream *stream, const wf_course *course, const wf_stream *twin);
    /* Adds a start, even below the level. */
    wf_status (*pour)(wf_stream *stream, const wf_spot *spot, wf_cost cost, uint32_t tag);
    /* Goes on for a step at least, until it arrives somewhere or the level reaches `until`, but not for very long.
     * Without a spot, the tag is WF_NONE. */
    wf_status (*run)(wf_stream *stream, wf_cost until, wf_arrival *arrival);
    /* Makes the walk of an arrival, whose ends `walk` has. */
    wf_status (*trace)(wf_stream *stream, uint32_t trail, wf_walk *walk);
    /* Where a node of a sketch lies. */
    wf_spot (*node_spot)(const wf_sketch *sketch, uint32_t node);
} wf_stream_kind;

#endif
