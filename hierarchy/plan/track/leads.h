/* The unfinished courses of a search. For this folder alone. */
#ifndef WF_TRACK_LEADS_H
#define WF_TRACK_LEADS_H

#include "hierarchy/plan/track/judge.h"

#define WF_SAMPLE_NODE WF_NONE /* as a node */

typedef struct wf_lead {
    wf_course course; /* so far. Its end is where the next move begins */
    uint32_t zone;    /* of that end */
    uint32_t node;    /* where that move leads */
    double credit;    /* waiting that a link may still be paid with */
    bool must_walk;   /* the move is a walk, and has yet to be measured */
    bool has_walked;
} wf_lead;

typedef struct wf_quest {
    wf_judge *judge;
    wf_licence licence;
    double most;
    wf_ending ending;
} wf_quest;

/* ---- courses.c ---- */

/* `estimate` is the least that is still to come. */
void wf_offer_lead(const wf_quest *q, const wf_lead *given, double estimate);

/* ---- road_leads.c ---- */

/* From the last sample, along the roads beside it. */
void wf_offer_first_roads(const wf_quest *q, const wf_lead *start);
void wf_offer_whole_road(const wf_quest *q, const wf_lead *from, const wf_way *way);
/* From a waypoint to the sample. */
void wf_offer_last_roads(const wf_quest *q, const wf_lead *from);

#endif
