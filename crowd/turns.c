#include "crowd/turns.h"

wf_status wf_turns_make(wf_crowd *crowd)
{
    (void)crowd;
    return WF_OK;
}

void wf_turns_forget(wf_crowd *crowd, uint32_t slot)
{
    (void)crowd, (void)slot;
}

void wf_turns_step(wf_crowd *crowd)
{
    (void)crowd;
}
