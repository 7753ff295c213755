#include "service/watch/vitals.h"

#include <stddef.h>

wf_vital_signs wf_vitals;

wf_phase wf_vitals_enter(wf_phase phase)
{
    wf_phase before = wf_vitals.phase;
    while (before < phase && !atomic_compare_exchange_weak(&wf_vitals.phase, &before, phase))
        continue;
    return before;
}

const char *wf_vitals_why_unready(void)
{
    const wf_phase phase = wf_vitals.phase;
    if (phase == WF_PHASE_LOADING)
        return "loading the world";
    if (phase == WF_PHASE_DRAINING)
        return "draining";
    return phase == WF_PHASE_CATCHING_UP || wf_vitals.fleet_out_of_step ? "catching up with the fleet" : NULL;
}
