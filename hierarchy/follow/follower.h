/* One unit on its way. It knows no world: it puts questions, and is told the answers.
 * clients/csharp/Runtime/Follower*.cs does the same sums in the same order, and a test holds the two together. */
#ifndef WF_FOLLOW_FOLLOWER_H
#define WF_FOLLOW_FOLLOWER_H

#include "hierarchy/follow/itinerary.h"

#define WF_SAME_SPOT 1e-6  /* nearer than this is no move at all */
#define WF_NUDGE_SHARE 0.1 /* of the tolerance: pushes that add up to less are not checked against walls */

struct wf_follower {
    wf_follower_options options;
    wf_follower_state state;
    wf_status status;
    wf_position position; /* its name is `zone` */
    wf_bytes zone;        /* with room for any of the itinerary's, so that a link needs no memory */
    wf_point heading;
    double speed; /* kept when it stops */

    wf_position goal; /* its name is `goal_name` */
    wf_bytes goal_name;
    wf_route_options wishes; /* with `spent`; its traveller and `refused` are the next two */
    wf_traveller traveller;
    WF_ARRAY(char *) refused;

    wf_itinerary itinerary;
    bool joining; /* it is going straight to `join`, from where the itinerary goes on */
    bool on_road; /* and that is a waypoint, the only place on a road where a route can begin */
    wf_point join;
    double drift; /* pushes since it was last known to have a clear way */

    bool wants_route, wants_raycast;
    bool displaced;  /* since the last plan, by more than the tolerance */
    wf_point origin; /* where it stood when it last asked for a route */
    double rest;     /* seconds until a question that failed may be put again */
    uint32_t failures;
    uint64_t heard, planned, checked; /* revisions: the world's, the last plan's and the last recheck's */
    bool at_threshold;                /* of a link, which it takes once `checked` has come to `threshold` */
    uint64_t threshold;

    bool asking; /* `question` still awaits its answer */
    wf_follower_question question;
    uint64_t heard_when_asked;
    size_t asked_leg, asked_point;
    WF_ARRAY(wf_leg_outline) outlines;
    WF_ARRAY(wf_point) outline_points;
};

/* ---- moving.c ---- */

/* Returns the seconds that it could not use. */
double wf_follower_move(wf_follower *follower, double seconds);

void wf_follower_cross_link(wf_follower *follower);

/* Drops the itinerary and any question. On a road it keeps the waypoint ahead, or the one behind if it `turns_back`. */
void wf_follower_halt(wf_follower *follower, bool turns_back);
void wf_follower_plan_again(wf_follower *follower, bool turns_back);

/* ---- pushes.c ---- */

/* False if memory runs out, and nothing has changed. */
bool wf_follower_put(wf_follower *follower, const wf_position *position);

/* Starts on the itinerary, which was planned from `origin`. */
void wf_follower_set_out(wf_follower *follower);

/* ---- questions.c ---- */

const wf_follower_question *wf_follower_next_question(wf_follower *follower);
wf_status wf_follower_take_answer(wf_follower *follower, const wf_follower_answer *answer, wf_error *error);

#endif
