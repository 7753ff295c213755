/* Cheats are played on seeded stages, and each must be convicted. */
#ifndef WF_TESTS_TRIALS_H
#define WF_TESTS_TRIALS_H

#include "tests/support/reach.h"

/* The track must fail at a sample from `first` to its last, and with `reason` unless that is NULL. */
typedef struct wf_charge {
    size_t first;
    const char *reason;
} wf_charge;

/* False if the dice gave no clear case. */
typedef bool wf_cheat_fn(wf_stage *stage, wf_player *player, wf_charge *expected);

typedef struct wf_trial {
    const char *name;
    wf_cheat_fn *cheat;
    int side, cheats[WF_STAGE_KINDS];
} wf_trial;

/* Of samples, in hertz. */
double wf_any_rate(wf_stage *stage);

/* An honest walk that ends here. */
bool wf_player_arrive(wf_stage *stage, wf_player *player, wf_position at);

/* Runs each as a test, on stages seeded from WF_FIRST_SEED or 0. Returns how many failed. */
int wf_hold_trials(wf_trial *trials, size_t count);

#endif
