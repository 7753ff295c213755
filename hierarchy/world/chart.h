/* A ground made fast for one set of link ends, its ports. Zones alike in both share a chart. */
#ifndef WF_WORLD_CHART_H
#define WF_WORLD_CHART_H

#include <stdatomic.h>

#include "hierarchy/world/make.h"
#include "index/ancestry.h"
#include "index/gates.h"

typedef struct wf_chart {
    const wf_ground *ground;
    wf_spot *ports; /* distinct, in the order of wf_compare_spots. Port i is gate i */
    uint32_t port_count;
    uint64_t key;                 /* of the ground and the ports */
    uint64_t model_key;           /* in a sibling: the key of the root's chart that it is drawn after; else 0 */
    const struct wf_chart *elder; /* until it is indexed: one whose order it may inherit, or NULL */
    atomic_size_t holders;
    bool finished; /* indexing has been tried. Only such a chart is lent to another world */
    /* All NULL where the ground is too tangled to index, or the chart is unfinished. */
    wf_sketch *sketch;
    wf_index *index;
    wf_gates *gates;
    wf_ancestry *ancestry; /* may be NULL even so */
} wf_chart;

/* By area first, so that an area's ports lie together. */
int wf_compare_spots(const void *a, const void *b);

uint64_t wf_chart_key(const wf_ground *ground, const wf_spot *ports, uint32_t port_count);

/* Fills in the sketch, the index and the gates. */
wf_status wf_chart_index(wf_chart *chart, const wf_make_options *options);

/* Gives an ancestry to each unfinished chart with no ports, while memory allows. Between ports the gates do that work.
 */
wf_status wf_add_ancestries(wf_chart *const *charts, size_t count);

/* Unfinished, and with one holder. Takes the ports over, even when memory runs out and it gives NULL. */
wf_chart *wf_chart_create(const wf_ground *ground, wf_spot *ports, uint32_t port_count, uint64_t key);
wf_chart *wf_chart_hold(wf_chart *chart);
/* Its ground must still be there. */
void wf_chart_release(wf_chart *chart);

/* WF_NONE if the spot is not one of its ports. */
uint32_t wf_chart_find_port(const wf_chart *chart, const wf_spot *spot);

static inline uint32_t wf_chart_gate_count(const wf_chart *chart)
{
    return chart->gates ? (uint32_t)chart->gates->nodes.count : chart->port_count;
}

/* The first port in this area or a later one. */
uint32_t wf_chart_first_port(const wf_chart *chart, uint32_t area);

#endif
