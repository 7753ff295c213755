/* A caller's outline as a shape on the ground. */
#ifndef WF_WORLD_OUTLINE_H
#define WF_WORLD_OUTLINE_H

#include "core/barrier.h"

/* The outline has been checked and put in order. The shape borrows its corners. */
static inline wf_barrier wf_outline_shape(const wf_outline *outline)
{
    return (wf_barrier){{outline->min[0], outline->min[1], outline->low},
                        {outline->max[0], outline->max[1], outline->high},
                        outline->radius,
                        outline->corner_count > 0 ? outline->corners : NULL,
                        (uint32_t)outline->corner_count};
}

#endif
