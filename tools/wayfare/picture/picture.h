/* Routes as an SVG picture: for each, one panel for each zone, in the order they are first visited. */
#ifndef WF_TOOLS_PICTURE_PICTURE_H
#define WF_TOOLS_PICTURE_PICTURE_H

#include "tools/wayfare/endpoint.h"
#include "tools/wayfare/journey.h"

/* Asks the endpoint for the floors. The file is not touched until the whole picture is ready. */
wf_status wf_picture_save(const char *file, const wf_plan *plan, wf_endpoint *endpoint, wf_error *error);

typedef struct wf_entrant {
    const char *name;
    wf_words outcome, work; /* above its panel, and below */
} wf_entrant;

/* One panel for each of the plan's journeys, all of the same zone. There is an entrant for each. */
wf_status wf_picture_save_contest(const char *file, const wf_plan *plan, const wf_entrant *entrants,
                                  wf_endpoint *endpoint, wf_error *error);

#endif
