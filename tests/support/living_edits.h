/* Random changes of every kind to the model of a living world. */
#ifndef WF_TESTS_LIVING_EDITS_H
#define WF_TESTS_LIVING_EDITS_H

#include "tests/support/living.h"

/* What a change points to. */
typedef struct wf_living_change {
    wf_living_shape shape;
    wf_living_link link;
    wf_outline outline;
    wf_living_name name, words[WF_LIVING_TEMPLATES];
    const char *zones[WF_LIVING_TEMPLATES];
} wf_living_change;

/* Makes one in the model, and gives it as the library takes it. */
wf_change wf_living_any_change(wf_living *model, wf_dice *dice, wf_living_change *room);

#endif
