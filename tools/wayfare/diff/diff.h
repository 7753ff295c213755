/* What the parts of `wayfare diff` share. They build its report as JSON, which is then printed or put into words. */
#ifndef WF_TOOLS_DIFF_H
#define WF_TOOLS_DIFF_H

#include "tools/wayfare/endpoint.h"

enum { WF_OLD, WF_NEW, WF_SIDES };

typedef struct wf_diff_side {
    const char *path;
    const wf_world *world; /* the endpoint's */
    wf_endpoint *endpoint;
    wf_planner *planner;
    bool painted; /* an edit has set terrain */
} wf_diff_side;

/* ---- Rows (pairing.c) ---- */

/* A row as it was and as it is; one of them is NULL if it was added or removed. */
typedef struct wf_row_pair {
    json_t *rows[WF_SIDES];
} wf_row_pair;
typedef WF_ARRAY(wf_row_pair) wf_row_pairs;

/* Every row of both lists is lent to one pair. False when memory runs out, as for all that follows. */
bool wf_pair_rows(const char *table, json_t *const rows[WF_SIDES], wf_row_pairs *pairs);

/* The names of the columns that differ; NULL when memory runs out. */
json_t *wf_changed_columns(const wf_row_pair *pair);

/* ---- Floors (floors.c) ---- */

/* Compares a zone that both worlds have. `*floor` is left NULL if no difference is found. */
wf_status wf_compare_floors(const wf_diff_side *sides, const char *const zones[WF_SIDES], json_t **floor,
                            wf_error *error);

/* ---- Trips (trips.c) ---- */

enum { WF_MOST_COMPARED_TRIPS = 1000000 };

typedef struct wf_trip_survey {
    json_t *request; /* for a matrix, with its traveller */
    const char *tag; /* or NULL */
    size_t after, starts, listed;
} wf_trip_survey;

wf_status wf_compare_trips(const wf_diff_side *sides, const wf_row_pairs *places, const wf_trip_survey *survey,
                           json_t **trips, wf_error *error);

/* ---- The report (telling.c) ---- */

/* Its keys that are tables, in order; ends in NULL. */
extern const char *const wf_diff_tables[];

void wf_print_diff(json_t *report);

#endif
