/* Drawing all that lies under a panel's walks. */
#ifndef WF_TOOLS_PICTURE_GROUND_H
#define WF_TOOLS_PICTURE_GROUND_H

#include "tools/wayfare/picture/storeys.h"

wf_status wf_ground_draw(FILE *out, const wf_panel *panel, const wf_storeys *storeys, const wf_journey *journey,
                         wf_error *error);

#endif
