#include "api/sized.h"

#include <string.h>

#include "core/error.h"

enum { LARGEST_PLAUSIBLE = 4096 };

static size_t size_of(const void *sized)
{
    size_t size;
    memcpy(&size, sized, sizeof size);
    return size;
}

void wf_sized_write(void *theirs, const void *ours)
{
    size_t shared = size_of(theirs) < size_of(ours) ? size_of(theirs) : size_of(ours);
    if (shared > sizeof(size_t))
        memcpy((char *)theirs + sizeof(size_t), (const char *)ours + sizeof(size_t), shared - sizeof(size_t));
}

wf_status wf_sized_read(void *ours, const void *theirs, wf_error *error)
{
    if (!theirs)
        return WF_OK;
    if (size_of(theirs) < sizeof(size_t) || size_of(theirs) > LARGEST_PLAUSIBLE)
        return wf_fail(error, WF_BAD_REQUEST, "the options' size is not set: start from their WF_*_INIT");
    for (size_t at = size_of(ours); at < size_of(theirs); at++)
        if (((const char *)theirs)[at] != 0)
            return wf_fail(error, WF_BAD_REQUEST, "the options set a field that Wayfare %s does not have", WF_VERSION);
    wf_sized_write(ours, theirs);
    return WF_OK;
}
