/* What the files of this folder share. A unit that needs a way queues for a lane. Each lane serves one unit at a time,
 * for as many ticks as it takes, and the lanes share each tick's steps. */
#ifndef WF_CROWD_WAYS_WAYFINDING_H
#define WF_CROWD_WAYS_WAYFINDING_H

#include "crowd/ways.h"
#include "crowd/ways/wave.h"

enum { WF_WAY_CORNERS = 24, WF_FLOWS = 8 };

typedef enum wf_lane_name {
    WF_LANE_SHORT, /* a straight sweep, and then a short search; every unit starts here */
    WF_LANE_FLOW,
    WF_LANE_FULL,
    WF_LANES
} wf_lane_name;

/* What comes after a way's corners. */
typedef enum wf_way_ending {
    WF_ENDING_UNPLANNED,
    WF_ENDING_GUESSED, /* the aim, though no one has looked yet */
    WF_ENDING_AIM,
    WF_ENDING_OPEN /* more, which is yet to be planned */
} wf_way_ending;

typedef struct wf_way {
    uint32_t ending, next, count; /* of its corners */
    uint32_t awaits;              /* 1 more than a lane, or 0 */
    wf_vector towards;            /* the next corner, or the end */
    wf_fixed beyond;              /* how far it is from there */
    uint32_t ticks_close;         /* to that corner */
    uint32_t astray;              /* it has lost sight of `towards`, and is making for the leg that leads there */
    uint32_t cut_off;             /* it cannot reach its goal, and its aim is only somewhere to wait */
    uint32_t halted;              /* and it has got as near to that as the others let it */
    uint32_t failures, retry_tick;
    uint32_t stuck; /* its next plan is to be its own, round standing units */
    uint32_t times_stuck, patient_until, review_tick;
    wf_fixed left_at_review;
    uint32_t shuns_flows;  /* they would lead it back to standing units that have not given way */
    uint32_t queues;       /* a bit for each that holds its slot, whether or not it still awaits that lane */
    wf_vector leg_start;   /* from which `towards` is known to be in sight */
    wf_fixed past_corners; /* how far it is from the last, if the ending is open */
    wf_seeker seeker;
} wf_way;

typedef enum wf_lane_stage {
    WF_STAGE_IDLE,
    WF_STAGE_START,
    WF_STAGE_SPREAD,
    WF_STAGE_REVERSE,
    WF_STAGE_PULL
} wf_lane_stage;

typedef struct wf_lane {
    uint32_t first, waiting; /* in its queue, which is a ring */
    uint32_t stage, steps;
    wf_seeker seeker;
    uint32_t flow;
    uint32_t stale, found; /* terrain has changed under the search; the trail leads to the aim */
    wf_square end, before, cursor;
    wf_fixed gap; /* from `end` to the aim */
    uint32_t count;
    wf_square corners[WF_WAY_CORNERS];
} wf_lane;

/* A wave from a goal, which spreads only as far as the units that read it need. */
typedef struct wf_flow {
    uint32_t live, stale, size, used_tick;
    wf_square root;
    uint32_t has_refuge;
    wf_vector refuge; /* as near as a unit that is cut off from it could get */
} wf_flow;

typedef struct wf_wayfinding {
    wf_way *of;         /* by slot */
    wf_square *corners; /* WF_WAY_CORNERS for each slot */
    wf_lane *lanes;
    uint32_t *queues; /* `max_units` for each lane */
    wf_flow *flows;
    wf_wave short_wave, full_wave, flow_waves[WF_FLOWS];
    wf_ways_tally tally;
} wf_wayfinding;

static inline wf_square *wf_way_corners(const wf_crowd *crowd, uint32_t slot)
{
    return crowd->ways->corners + (size_t)slot * WF_WAY_CORNERS;
}

/* ---- lanes.c ---- */

void wf_lane_join(wf_crowd *crowd, uint32_t slot, wf_lane_name name);
/* It awaits no lane any more, and any work for it is dropped. */
void wf_lane_leave(wf_crowd *crowd, uint32_t slot);
void wf_lanes_work(wf_crowd *crowd);

/* ---- search.c ---- */

/* One step for the unit that it is serving. */
void wf_lane_advance(wf_crowd *crowd, wf_lane *lane, wf_lane_name name);

/* ---- pull.c ---- */

/* Adds the farthest corner in sight along the trail. False, and adds none, if the way's end is in sight. */
bool wf_pull_corner(const wf_crowd *crowd, const wf_wave *wave, wf_lane *lane);

/* ---- flow.c ---- */

/* A flow that leads to within sight of the aim, or WF_FLOWS. */
uint32_t wf_flow_find(const wf_crowd *crowd, const wf_seeker *seeker);
/* Starts one if enough units would share it and one is free. */
bool wf_flow_open(wf_crowd *crowd, const wf_seeker *seeker);
/* Before a unit reads it. */
void wf_flow_refresh(wf_crowd *crowd, uint32_t number, wf_vector reader);

/* ---- follow.c ---- */

/* Its corners or its ending have been replaced. */
void wf_way_begin(wf_crowd *crowd, uint32_t slot);
/* Cuts it short at the first leg that terrain blocks, minding only those near the box if there is one. */
void wf_way_cut_if_blocked(wf_crowd *crowd, uint32_t slot, const wf_cell_box *box);
/* For every unit with a goal: passes corners, asks for plans, and sets the bearing. */
void wf_ways_follow(wf_crowd *crowd);
/* How far it has to go. */
wf_fixed wf_way_left(const wf_crowd *crowd, uint32_t slot);

#endif
