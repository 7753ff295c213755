/* Making a world again: what is known of each row of its blueprint, and what older worlds can lend it. */
#ifndef WF_WORLD_LENDING_H
#define WF_WORLD_LENDING_H

#include "hierarchy/world/world.h"

typedef struct wf_origin {
    uint32_t original; /* the built world's row that this one is, or copies; WF_NONE for a new link */
    uint32_t maker;    /* the caller's number for whatever made it; WF_NONE for a row of the built world */
} wf_origin;
typedef WF_ARRAY(wf_origin) wf_origins;

enum { WF_LENDERS = 2 };

/* The blueprint begins with the built world's grounds, zones and regions, in their order. */
typedef struct wf_lending {
    const wf_world *lenders[WF_LENDERS];                 /* the built world, and a remade one or NULL */
    wf_origins zones, links, places, regions, waypoints; /* row by row */
    bool indexes;                                        /* make those that cannot be borrowed */
    const atomic_bool *cancelled;                        /* may be NULL */
    uint32_t culprit;                                    /* after a failure: the maker of the row to blame */
    struct wf_shelf *shelf;                              /* every chart that may be borrowed */
} wf_lending;

/* Fills in a world that has its blueprint, its `zone_names` and nothing else. It borrows the built world's texts and
 * grounds. Whether or not it fails, wf_world_empty undoes it. */
wf_status wf_world_fill_again(wf_world *world, wf_lending *lending, const wf_make_options *options, wf_error *error);
/* Frees all but the blueprint and the world itself. */
void wf_world_empty(wf_world *world);

/* The rest is for this folder alone. */

wf_status wf_stock_shelf(wf_lending *lending);
void wf_free_shelf(wf_lending *lending);

/* A finished chart of this ground that has these ports, and perhaps more; or NULL. */
wf_chart *wf_shelved_chart(const wf_lending *lending, const wf_ground *ground, const wf_spots *ports, uint64_t key);
/* A sibling's finished chart of this tailored ground, drawn after `model`; or NULL. */
wf_chart *wf_shelved_draft(const wf_lending *lending, const wf_ground *tailored, const wf_chart *model);

/* Notes which row is being entered, and gives its original. */
static inline uint32_t wf_take_up_row(wf_lending *lending, const wf_origins *origins, size_t row)
{
    lending->culprit = origins->items[row].maker;
    return origins->items[row].original;
}

static inline bool wf_is_in_haste(const wf_world *world)
{
    return world->lending && !world->lending->indexes;
}

static inline bool wf_is_cancelled(const wf_world *world)
{
    return world->lending && world->lending->cancelled && atomic_load(world->lending->cancelled);
}

#endif
