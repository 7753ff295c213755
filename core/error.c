#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/text.h"

void wf_error_set(wf_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    wf_text_mend(error->message);
}

const char *wf_status_name(wf_status status)
{
    static const char *const names[] = {
        [WF_OK] = "ok",
        [WF_BAD_REQUEST] = "bad_request",
        [WF_UNKNOWN_NAME] = "unknown_name",
        [WF_OFF_MAP] = "off_map",
        [WF_NO_ROUTE] = "no_route",
        [WF_TOO_LARGE] = "too_large",
        [WF_BAD_SOURCE] = "bad_source",
        [WF_BAD_WORLD] = "bad_world",
        [WF_IO_ERROR] = "io_error",
        [WF_NO_MEMORY] = "no_memory",
        [WF_INTERNAL] = "internal",
        [WF_CONFLICT] = "conflict",
        [WF_DEADLINE] = "deadline",
        [WF_FORBIDDEN] = "forbidden",
        [WF_BUSY] = "busy",
        [WF_TIMEOUT] = "timeout",
        [WF_NO_CONNECTION] = "no_connection",
        [WF_BAD_REPLY] = "bad_reply",
        [WF_IN_DOUBT] = "in_doubt",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "internal";
}
