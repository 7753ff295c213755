#include "core/lookout.h"

wf_status wf_lookout_look(wf_lookout *lookout)
{
    if (lookout->failure == WF_OK && lookout->interrupt && lookout->interrupt(lookout->context))
        lookout->failure = WF_DEADLINE;
    lookout->work_left = lookout->failure == WF_OK ? lookout->work_a_look : 0;
    return lookout->failure;
}
