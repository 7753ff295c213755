/* A trip as a reply. */
#ifndef WF_OPS_LEGS_H
#define WF_OPS_LEGS_H

#include "service/ops/pack.h"

/* Begins a successful reply with the trip's keys; `more_keys` of the operation's own follow.
 * `options` may be NULL. */
void wf_pack_trip(wf_packer *reply, const wf_trip *trip, const wf_route_options *options, size_t more_keys);

/* A list of the trip's further routes. */
void wf_pack_alternatives(wf_packer *reply, const wf_trip *trip, bool timed);

#endif
