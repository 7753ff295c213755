/* Drawing what lies over the ground: the cells that a request searched, its obstacles, and standing blocks. */
#ifndef WF_TOOLS_PICTURE_OVERLAY_H
#define WF_TOOLS_PICTURE_OVERLAY_H

#include "tools/wayfare/picture/panel.h"

enum { WF_SEARCH_STAGES = 5 };
extern const char *const wf_search_inks[WF_SEARCH_STAGES];

/* Its size grows with the panel's, however many cells there were. */
wf_status wf_overlay_draw_search(FILE *out, const wf_panel *panel, const wf_journey *journey, wf_error *error);

void wf_overlay_draw_obstacles(FILE *out, const wf_panel *panel);

#endif
