/* What the questions with many goals share. For this folder alone.
 *
 * They find the cheapest way to every goal at the network's own costs, and make no trips. Such a figure is the answer
 * if its way is within the budget and walks only where the chart is the whole truth. Otherwise wf_solve is asked. */
#ifndef WF_MANY_SURVEY_H
#define WF_MANY_SURVEY_H

#include "hierarchy/plan/many/many.h"
#include "hierarchy/plan/stages.h"

/* A way's toll is its price, or WF_IN_DOUBT, which no budget covers, once it has a walk that cannot be trusted. */
#define WF_IN_DOUBT (UINT64_C(1) << 61)

typedef struct wf_figure {
    wf_cost cost, toll;
} wf_figure;
#define WF_NO_FIGURE ((wf_figure){WF_NO_COST, 0})

static inline wf_cost wf_add_tolls(wf_cost a, wf_cost b)
{
    return a + b < WF_IN_DOUBT ? a + b : WF_IN_DOUBT;
}

static inline wf_figure wf_add_figures(wf_figure a, wf_figure b)
{
    return (wf_figure){a.cost + b.cost, wf_add_tolls(a.toll, b.toll)};
}

static inline void wf_lower_figure(wf_figure *best, wf_figure other)
{
    if (other.cost < best->cost || (other.cost == best->cost && other.toll < best->toll))
        *best = other;
}

/* A node, and the figure between it and some halt. */
typedef struct wf_mark {
    uint32_t node;
    wf_figure figure;
} wf_mark;

typedef struct wf_span {
    size_t first, end; /* in the survey's marks */
} wf_span;

/* A halt joined to the network, kept so that it is joined only once. */
typedef struct wf_joined {
    wf_location location;
    wf_figure head_start; /* of the traveller's own cast that leads here */
    wf_span climb, gates; /* in its zone's index; of the network */
    wf_span summits;      /* in the network's index */
    bool fell_short;
    bool stranded;        /* the traveller cannot stand there, so it is joined to nothing */
    wf_span surroundings; /* every node from which a goal costs less than `radius` */
    wf_cost radius;
} wf_joined;

typedef struct wf_goal {
    const wf_halt *halt;
    uint32_t number;  /* among the caller's goals */
    uint32_t sparing; /* 0 if nothing avoided holds it. Goals of one zone that agree in this spare the same things */
    uint32_t next;    /* in its zone */
    bool figured;
} wf_goal;

/* Goals that spare the same things, so that one search serves them all. */
typedef struct wf_party {
    wf_goal *goals;
    uint32_t count;
} wf_party;

typedef struct wf_zone_notes {
    uint64_t toll_round, goal_round; /* each field is stale unless its round is the survey's */
    wf_cost toll;
    bool walk_by_walk; /* some of its walks may be free of the toll */
    uint32_t first_goal;
} wf_zone_notes;

typedef struct wf_survey {
    wf_planner *planner;
    wf_cost budget; /* as a toll */
    wf_cost most_cost;
    double max_cost;
    bool true_bounds; /* no figure may overrate a way, so an approximate chart is not used */
    uint64_t toll_round, goal_round;
    wf_zone_notes *zones;
    WF_ARRAY(wf_goal) goals;
    WF_ARRAY(wf_mark) marks;
    WF_ARRAY(wf_joined) origins, joined_goals;
    WF_ARRAY(wf_figure) row;
    wf_frontier queue; /* of a party's goals */
    struct wf_spread *spread;
    uint32_t labels_a_node;  /* that the spread may settle, on average */
    const wf_party *watched; /* whose goals the spread queues as it nears them, or NULL */
    struct wf_summits *summits;
    wf_trip_store trip;
} wf_survey;

/* ---- survey.c ---- */

/* NULL when memory runs out. */
wf_survey *wf_begin_survey(wf_planner *planner, double max_cost, bool needs_bounds);
/* Gives back the memory of a large question. */
void wf_end_survey(wf_survey *survey);

wf_status wf_list_goals(wf_survey *survey, const wf_halt *halts, size_t count);
/* Moves on from a zeroed party to the first, and so on. False after the last. */
bool wf_next_party(const wf_survey *survey, wf_party *party);
bool wf_is_avoided(const wf_profile *profile, const wf_halt *halt);
void wf_spare_pair(const wf_survey *survey, const wf_halt *from, const wf_goal *goal);

/* The cost that wf_solve gives, or INFINITY, asking it only if the figure leaves room for doubt. */
wf_status wf_settle(wf_survey *survey, const wf_halt *from, const wf_goal *goal, wf_figure figure, double *cost);

/* ---- tolls.c ---- */

/* The most that any walk in this zone pays. */
wf_cost wf_zone_toll(wf_survey *survey, uint32_t zone);
/* Of a charted walk that costs the traveller this much: between two spots, or between a halt and a gate. */
wf_cost wf_walk_toll(wf_survey *survey, uint32_t zone, const wf_spot *from, const wf_spot *to, wf_cost cost);
wf_cost wf_seed_toll(wf_survey *survey, const wf_location *location, wf_seed seed);
/* Of a way that leaves or reaches this node. */
wf_cost wf_way_toll(wf_survey *survey, uint32_t node, const wf_way *way);

/* ---- joined.c ---- */

/* Whether the zone's walks are reckoned as the crow flies, for want of a chart that will serve. */
static inline bool wf_goes_by_crow(const wf_survey *survey, const wf_zone *zone)
{
    return !zone->chart->index || (survey->true_bounds && zone->ground->kind->approximate);
}

wf_cost wf_crow_cost(const wf_survey *survey, uint32_t zone, const wf_spot *from, const wf_spot *to);

/* The planner's end on that side is left holding the same halt. */
wf_status wf_join(wf_survey *survey, const wf_location *location, wf_side side, wf_joined *joined);
/* Joins the start, for `number` 0, or else where the own cast before that number leads, and adds it to `origins`.
 * `added` is false if the traveller cannot make that cast. */
wf_status wf_add_origin(wf_survey *survey, const wf_halt *start, size_t number, bool *added);
/* From origin to goal without the network. The one on the side `latest` must be the last joined there. */
wf_figure wf_walk_figure(wf_survey *survey, const wf_joined *origin, const wf_joined *goal, wf_side latest);

/* ---- spread.c: Dijkstra's search from the origins, taken only as far as is needed ---- */

struct wf_spread *wf_spread_create(uint32_t node_count);
void wf_spread_destroy(struct wf_spread *spread);
void wf_spread_shrink(struct wf_spread *spread);

/* A hopeful spread takes ways that are over the budget too. */
wf_status wf_begin_spread(wf_survey *survey, bool hopeful);
/* Finds the goal's surroundings, in place of any spread that was begun. */
wf_status wf_spread_back(wf_survey *survey, wf_joined *goal, size_t most_nodes);
/* No node that is not yet settled costs less. */
wf_cost wf_spread_least(const struct wf_spread *spread);
/* Takes one label, of which there must be one. */
wf_status wf_spread_further(wf_survey *survey);
/* Lowers the figure to the goal's by way of the network, unless that passes `most_cost`. */
wf_status wf_spread_to(wf_survey *survey, const wf_joined *goal, bool meets_halfway, wf_figure *figure);

/* ---- summits.c: climbs in the index of the traveller as asked ---- */

wf_status wf_begin_summits(wf_survey *survey);
void wf_summits_destroy(struct wf_summits *summits);
wf_status wf_climb_from_goal(wf_survey *survey, wf_joined *goal);
wf_status wf_climb_from_origins(wf_survey *survey);
/* The lower of `known` and the figure where those two climbs meet. */
wf_figure wf_meet_goal(const wf_survey *survey, const wf_joined *goal, wf_figure known);

#endif
