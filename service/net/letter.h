/* A request, from its first byte until its reply. */
#ifndef WF_NET_LETTER_H
#define WF_NET_LETTER_H

#include "service/ops/ops.h"

typedef enum wf_lane { WF_LANE_QUICK, WF_LANE_LONG, WF_LANE_COUNT } wf_lane;

typedef enum wf_refusal { WF_REFUSAL_NONE, WF_REFUSAL_LOAD, WF_REFUSAL_MEMORY, WF_REFUSAL_STOPPING } wf_refusal;

typedef struct wf_letter {
    struct wf_letter *older, *newer; /* in a backlog. A chain of letters goes by `newer` alone */
    struct wf_caller *caller;
    struct wf_sender *senders; /* the caller's, one for each lane */
    wf_lane lane;
    wf_refusal refusal;
    double arrival, queued; /* by wf_clock_seconds */
    wf_delay delay;         /* for whoever holds it */
    size_t id_size, size;   /* in `data`: the ids that its reply repeats, and then the request */
    size_t room;            /* of `data` */
    uint8_t data[];
} wf_letter;

static inline void wf_letter_push(wf_letter **chain, wf_letter *letter)
{
    letter->newer = *chain;
    *chain = letter;
}

#endif
