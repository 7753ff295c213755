/* Thins out the passages between gates. For this folder alone. */
#ifndef WF_INDEX_PASSAGES_H
#define WF_INDEX_PASSAGES_H

#include "index/gates.h"

/* Sets `needless` for each passage that two others, one after the other, can match. No cost is 0, so they can all go at
 * once. */
wf_status wf_find_needless_passages(const wf_gates *gates, bool *needless);

#endif
