/* Makes one change to a ledger. The result depends on nothing but the built world, the ledger, the change and the
 * amendment's time. */
#ifndef WF_LIVE_APPLY_H
#define WF_LIVE_APPLY_H

#include "hierarchy/live/amendment.h"

/* One that is refused alters no entry. */
wf_status wf_change_apply(wf_amendment *amendment, const wf_change *given, wf_error *error);

/* The type that takes a change of this type back. That of WF_RESTORE may as well be WF_SET_TERRAIN. */
wf_change_type wf_change_inverse(wf_change_type type);

#endif
