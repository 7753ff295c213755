/* Who is near whom. It is derived from the units, and what it gives does not depend on how they came to be there. */
#ifndef WF_CROWD_SPACE_H
#define WF_CROWD_SPACE_H

#include "crowd/crowd.h"

wf_status wf_space_make(wf_crowd *crowd);
/* From where the units now are. */
void wf_space_rebuild(wf_crowd *crowd);
/* Between rebuilds: a slot was filled, emptied or put somewhere else. */
void wf_space_note_unit(wf_crowd *crowd, uint32_t slot);

/* Returns false to stop. */
typedef bool wf_slot_fn(void *context, uint32_t slot);

/* Visits, in no promised order, every unit whose disc meets the box, and perhaps others near it. */
void wf_space_visit(const wf_crowd *crowd, wf_vector min, wf_vector max, wf_slot_fn *visit, void *context);

#endif
