/* Sends a script's messages to servers on a timetable, whatever becomes of them. One thread does it all. */
#ifndef WF_LOAD_DRIVE_H
#define WF_LOAD_DRIVE_H

#include "tools/load/script.h"
#include "tools/load/tally.h"
#include "tools/load/wire.h"

typedef struct wf_load_plan {
    const wf_wire_target *targets;
    size_t target_count;
    const wf_script *script;
    double rate; /* requests a second; or 0 to keep `outstanding` messages under way, which finds the capacity */
    double warm_up, seconds, timeout;
    uint32_t connections; /* to each target */
    uint32_t outstanding; /* the most messages without a reply; one that is due beyond that is not sent */
} wf_load_plan;

/* Fails only if a connection cannot be made at the start. One that breaks later is dialled again. */
wf_status wf_load_drive(const wf_load_plan *plan, wf_load_tally *tally, wf_error *error);

#endif
