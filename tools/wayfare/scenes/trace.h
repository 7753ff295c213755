/* A scene's positions as CSV. */
#ifndef WF_TOOLS_SCENES_TRACE_H
#define WF_TOOLS_SCENES_TRACE_H

#include <stdio.h>

#include "service/ops/spectator.h"

/* Tick 0 comes with the header. */
void wf_trace_write_frame(FILE *out, const wf_scene_frame *frame);

#endif
