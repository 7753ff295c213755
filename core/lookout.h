/* What ends a question early: its asker's wish, or a cap on memory. Long loops report here, and unwind on a failure.
 * The failure stays until the question ends, and then replaces whatever came back (api/asking.h). So a loop that can
 * only say "out of memory" may say that, but nothing made after a failure may be kept for a later question. */
#ifndef WF_CORE_LOOKOUT_H
#define WF_CORE_LOOKOUT_H

#include "wayfare.h"

/* Work is counted in about tenths of a microsecond. */
enum { WF_WORK_OF_A_CELL = 1, WF_WORK_OF_A_NODE = 4, WF_WORK_OF_A_CLIMB = 64, WF_WORK_A_LOOK = 2048 };

typedef struct wf_lookout {
    int64_t work_left;   /* until the next look */
    int64_t work_a_look; /* tests lower it */
    size_t most_memory;
    wf_status failure; /* WF_OK, WF_DEADLINE or WF_TOO_LARGE */
    wf_interrupt_fn *interrupt;
    void *context;
} wf_lookout;
#define WF_LOOKOUT_INIT                                                                                                \
    {                                                                                                                  \
        WF_WORK_A_LOOK, WF_WORK_A_LOOK, SIZE_MAX, WF_OK, NULL, NULL                                                    \
    }

wf_status wf_lookout_look(wf_lookout *lookout);

static inline void wf_lookout_reset(wf_lookout *lookout)
{
    lookout->work_left = lookout->work_a_look;
    lookout->failure = WF_OK;
}

/* Whether to go on after this much more work. `lookout` may be NULL, here and below. */
static inline wf_status wf_note_work(wf_lookout *lookout, uint64_t work)
{
    return !lookout || (lookout->work_left -= (int64_t)work) > 0 ? WF_OK : wf_lookout_look(lookout);
}

/* The same, for a search that now holds this many bytes. */
static inline wf_status wf_note_growth(wf_lookout *lookout, uint64_t work, size_t memory)
{
    if (lookout && memory > lookout->most_memory && lookout->failure == WF_OK) {
        lookout->failure = WF_TOO_LARGE;
        lookout->work_left = 0;
    }
    return wf_note_work(lookout, work);
}

#endif
