/* A logged track as spots, and as a picture. */
#ifndef WF_TOOLS_TRACKS_DRAW_H
#define WF_TOOLS_TRACKS_DRAW_H

#include "tools/wayfare/journey.h"
#include "tools/wayfare/tracks/log.h"

wf_spot wf_logged_spot(const wf_logged *sample);

/* As a request writes it; NULL when memory runs out. */
json_t *wf_spot_point(const wf_spot *spot);

/* The track, or as much of it as leads up to its offence. The verdict has `index` counted over the whole track. */
wf_status wf_track_draw(const wf_question *question, const wf_track *track, const json_t *verdict, wf_error *error);

#endif
