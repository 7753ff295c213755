/* A track's account of time. For this folder alone. */
#ifndef WF_TRACK_BANK_H
#define WF_TRACK_BANK_H

#include "hierarchy/plan/track/judge.h"

/* The tracker after the judge's sample is reached by this course. Returns by how many seconds it came too soon: 0 or
 * less if it was in time. */
double wf_pay_for_course(wf_judge *judge, const wf_course *course, double interval, wf_tracker *next);

/* The same for a sample that needs no course, which is given only for its end. */
void wf_set_down(const wf_judge *judge, const wf_course *course, double interval, wf_tracker *next);

#endif
