/* Whether a change can be made to the world as it stands. */
#ifndef WF_LIVE_VET_H
#define WF_LIVE_VET_H

#include "hierarchy/live/amendment.h"

/* Gives the change as an entry keeps it: tidy, with places turned into points and heights within bounds. It alters no
 * entry. What only the remade world can tell, such as whether a clear has made floor for a link, is left to that. */
wf_status wf_change_vet(wf_amendment *amendment, const wf_change *given, wf_change *vetted, wf_error *error);

/* An outline's heights in an entry are no farther from 0, so that no arithmetic on them overflows. */
#define WF_OPEN_HEIGHT (2 * WF_MAX_COORDINATE)

#endif
