#include "tools/wayfare/serve/allowance.h"

#include "core/error.h"
#include "service/ops/limits.h"

wf_status wf_read_allowance(const wf_arguments *arguments, wf_allowance *allowance, wf_error *error)
{
    const double bytes = wf_argument_number(arguments, "max-search-mib", 0) * WF_MEBIBYTE;
    *allowance = (wf_allowance){.deadline_ms = wf_argument_number(arguments, "deadline-ms", 0),
                                .most_deadline_ms = wf_argument_number(arguments, "max-deadline-ms", 0),
                                .search_memory = bytes < (double)SIZE_MAX ? (size_t)bytes : SIZE_MAX};
    if (allowance->most_deadline_ms > 0 && allowance->deadline_ms > allowance->most_deadline_ms)
        return wf_fail(error, WF_BAD_REQUEST, "--deadline-ms is %g, which is more than --max-deadline-ms, %g",
                       allowance->deadline_ms, allowance->most_deadline_ms);
    return WF_OK;
}
