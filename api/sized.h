/* Passing structs that begin with their size between programs and libraries of different ages.
 * A new field must lie wholly past the struct's old size, never in its padding. */
#ifndef WF_API_SIZED_H
#define WF_API_SIZED_H

#include "wayfare.h"

/* Copies the caller's options, which may be NULL, over the defaults in `ours`. Options from a later version
 * are refused unless all that this one does not know is zero. */
wf_status wf_sized_read(void *ours, const void *theirs, wf_error *error);

/* Copies as much of `ours` as the caller's struct has room for, and leaves its size alone. */
void wf_sized_write(void *theirs, const void *ours);

#endif
