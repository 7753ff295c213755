/* Ranks a graph's nodes after the index of one much like it, which is far quicker than finding cuts. For this folder
 * alone. */
#ifndef WF_INDEX_INHERIT_H
#define WF_INDEX_INHERIT_H

#include "index/index.h"

/* WF_TOO_LARGE if the two graphs differ too much. */
wf_status wf_inherit_order(const wf_graph *graph, const wf_heritage *heritage, uint32_t *rank);

#endif
