/* Failing with a message. */
#ifndef WF_CORE_ERROR_H
#define WF_CORE_ERROR_H

#include "wayfare.h"

#if defined(__MINGW32__) && !defined(__clang__)
#define WF_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif defined(__GNUC__)
#define WF_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define WF_PRINTF(format_at, first_at)
#endif

/* Writes the message, as valid UTF-8 whatever the arguments held. `error` may be NULL. */
void wf_error_set(wf_error *error, const char *format, ...) WF_PRINTF(2, 3);

/* A macro, so that compilers and linters see which status comes back. */
#define wf_fail(error, status, ...) (wf_error_set((error), __VA_ARGS__), (wf_status)(status))
#define wf_fail_memory(error) wf_fail((error), WF_NO_MEMORY, "out of memory")

/* Returns from the calling function unless the call succeeds. */
#define WF_TRY(call)                                                                                                   \
    do {                                                                                                               \
        wf_status tried_ = (call);                                                                                     \
        if (tried_ != WF_OK)                                                                                           \
            return tried_;                                                                                             \
    } while (0)

#endif
