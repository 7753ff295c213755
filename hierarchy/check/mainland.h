/* A world in districts, within each of which anyone can get from anywhere to anywhere without a cast. The mainland is
 * the one that holds the most; the others are judged by whether they can be reached from it, and lead back. */
#ifndef WF_CHECK_MAINLAND_H
#define WF_CHECK_MAINLAND_H

#include "hierarchy/check/diagram.h"

typedef struct wf_district {
    uint32_t rows;          /* its places and authored links' ends */
    double floor;           /* settles a tie for the mainland */
    uint32_t zone;          /* the first that it lies in; WF_NONE for a junction alone */
    uint32_t zones, places; /* how many */
    uint32_t place;         /* the first, or WF_NONE */
    uint32_t link_end;      /* likewise: twice an authored link's number, plus the end that lies here */
    uint32_t way_in;        /* likewise, of a link that leads here from where the mainland does */
    uint32_t ways_in;
    bool left;    /* by some edge */
    bool reached; /* from the mainland, casts included */
    bool returns; /* to it, likewise */
} wf_district;

typedef struct wf_partition {
    const wf_diagram *diagram;
    wf_edges edges; /* those that are open */
    wf_digraph graph;
    wf_district *districts; /* by component */
    uint32_t mainland;
} wf_partition;

/* For someone who meets every condition; or, given that partition as `whole`, for someone with no attributes, whose
 * mainland lies within the whole one. False when memory runs out; free it either way. */
bool wf_partition_make(wf_partition *partition, const wf_diagram *diagram, const wf_partition *whole);
void wf_partition_free(wf_partition *partition);

static inline wf_district *wf_district_of(const wf_partition *partition, uint32_t node)
{
    return &partition->districts[partition->graph.components[node]];
}

#endif
