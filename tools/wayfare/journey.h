/* A reply that has legs, read once for the itinerary and the picture. */
#ifndef WF_TOOLS_JOURNEY_H
#define WF_TOOLS_JOURNEY_H

#include "tools/wayfare/question.h"
#include "tools/wayfare/words.h"

typedef struct wf_spot {
    const char *zone;
    double at[3];
    size_t axes;
} wf_spot;

typedef struct wf_ground_point {
    double x, y;
} wf_ground_point;

typedef struct wf_step {
    size_t link; /* counts the journey's links from 1; 0 for a walk */
    wf_spot from, to;
    double cost;
    double length;                      /* walks only */
    const json_t *points;               /* walks only */
    WF_ARRAY(wf_ground_point) searched; /* walks only */
    bool on_road;                       /* walks only */
    const char *name, *kind, *data;     /* links only */
    const char *entrance;               /* links only: "" unless it is a hub ride */
    int64_t price;                      /* links only */
} wf_step;

typedef struct wf_journey {
    WF_ARRAY(wf_step) steps;
    size_t links;
    double cost, penalties;
    double walked, on_roads; /* lengths */
    int64_t price;
    const json_t *optimal, *expanded; /* NULL where the reply does not say */
} wf_journey;

/* A position that the user asked for. */
typedef struct wf_landmark {
    wf_words label;
    wf_spot spot;  /* with no axes if it is not known */
    json_t *reply; /* which holds the spot, for a place */
} wf_landmark;

/* What a picture of a checked track has besides. Its offence, if it has one, is the plan's goal. */
typedef struct wf_check {
    bool is_track;
    wf_words title, summary;
    wf_spot put_back; /* with no axes if there is nowhere */
} wf_check;

/* All that one reply offers. */
typedef struct wf_plan {
    wf_words from;
    wf_landmark goal; /* its spot is known only if the journeys fall short */
    WF_ARRAY(wf_landmark) stops;
    WF_ARRAY(wf_journey) journeys;      /* the best, then its alternatives */
    const json_t *obstacles, *terrains; /* the request's; may be NULL */
    bool styled;                        /* the request chose an algorithm, or smooth paths */
    bool falls_short;
    wf_check check;
} wf_plan;

/* Borrows from the question and from `reply`, and asks the endpoint where places are. Free the plan either way. */
wf_status wf_plan_read(wf_plan *plan, const wf_question *question, const json_t *reply, wf_error *error);
wf_status wf_plan_add(wf_plan *plan, const json_t *route, wf_error *error); /* one more journey */
void wf_plan_free(wf_plan *plan);

/* How many steps, `done` or more, the journey has taken when it makes this stop. */
size_t wf_journey_find_stop(const wf_journey *journey, const wf_spot *stop, size_t done);

/* Such as "Alternative 2, 14.0 s more". */
wf_words wf_plan_say_alternative(const wf_plan *plan, size_t index);

/* Such as "2 min 14 s, 3 links, 412 on foot, price 200". */
wf_words wf_journey_summary(const wf_journey *journey, const char *separator);

/* Such as "412 nodes expanded, not proven optimal". Empty unless the user chose how to search, since by default a
 * navmesh anywhere in the world can cast doubt on every route. */
wf_words wf_plan_say_search(const wf_plan *plan, size_t index, const char *separator);

/* Reads [x, y] or [x, y, z]. Anything else has no axes. */
wf_spot wf_spot_read(const char *zone, const json_t *point);

/* Reads a map of `zone` and `at`. */
wf_spot wf_position_read(const json_t *position);

/* A request's position, as the command line takes it. Safe for a terminal. */
wf_words wf_say_position(const json_t *position);

/* The stages of a command whose reply has legs (itinerary.c and drawing.c). */
wf_stage_fn wf_show_itinerary, wf_save_picture;

/* Refuses an --svg that names the command's own input. */
wf_status wf_check_picture_file(const wf_arguments *arguments, wf_error *error);

/* Asks the question again with all that a picture needs, which changes its request. The caller owns the reply. */
wf_status wf_ask_for_picture(const wf_question *question, json_t **reply, wf_error *error);

#endif
