/* How the process stands. Any thread may read or change it. */
#ifndef WF_WATCH_VITALS_H
#define WF_WATCH_VITALS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum wf_phase { WF_PHASE_LOADING, WF_PHASE_CATCHING_UP, WF_PHASE_READY, WF_PHASE_DRAINING } wf_phase;

typedef struct wf_vital_signs {
    _Atomic wf_phase phase;
    atomic_bool fleet_connected, fleet_out_of_step;
    _Atomic uint64_t fleet_position, fleet_behind, fleet_forks;
    _Atomic uint64_t reloads, failed_reloads;
} wf_vital_signs;

extern wf_vital_signs wf_vitals;

/* Never goes back to an earlier phase. Returns the one before. */
wf_phase wf_vitals_enter(wf_phase phase);

/* Why requests should go elsewhere; NULL if the server is ready. */
const char *wf_vitals_why_unready(void);

#endif
