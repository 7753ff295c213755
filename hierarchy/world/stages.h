/* The stages of making a world, in their order. For this folder alone. */
#ifndef WF_WORLD_STAGES_H
#define WF_WORLD_STAGES_H

#include "hierarchy/world/lending.h"

/* A port to be: once its zone's ports are known, `port` is told which. */
typedef struct wf_mooring {
    wf_location location;
    wf_port *port;
} wf_mooring;
typedef WF_ARRAY(wf_mooring) wf_moorings;

/* With the defaults filled in. */
wf_make_options wf_settle_options(const wf_make_options *options);

wf_status wf_enter_name(const wf_world *world, wf_names *names, const char *what, const char *name, size_t id,
                        wf_error *error);
/* `known` is where the built world found the same site, or NULL. */
wf_status wf_locate_site(const wf_world *world, const char *what, const char *name, wf_site site,
                         const wf_location *known, wf_location *location, wf_error *error);
wf_status wf_enter_condition(wf_world *world, const char *what, const char *name, const char *text, uint32_t *id,
                             wf_error *error);

wf_status wf_enter_regions(wf_world *world, wf_error *error);
wf_status wf_enter_links(wf_world *world, wf_moorings *moorings, wf_error *error);
wf_status wf_chart_zones(wf_world *world, wf_moorings *moorings, const wf_make_options *options);
/* Finishes those that are unfinished, unless the world is in haste. */
wf_status wf_index_charts(wf_world *world, const wf_make_options *options);
wf_status wf_network_make(wf_world *world);
wf_status wf_prepare_travellers(wf_world *world, const wf_make_options *options, wf_error *error);

/* Indexes the network of a root or a sibling for the root's profile of this number. */
wf_status wf_index_network(wf_world *world, size_t number, const wf_make_options *options);
/* Gives a stored traveller's class a sibling, if it needs one. `number` counts from nobody in particular. */
wf_status wf_enter_class(wf_world *root, const struct wf_profile *profile, size_t number,
                         const wf_make_options *options);

/* Raises them to what a root or a sibling needs. */
void wf_add_demands(const wf_world *world, wf_demands *demands);

/* Begins a sibling, which still has its root's charts. On failure it can still be destroyed. */
bool wf_copy_root(const wf_world *root, wf_world *sibling);
/* An unfinished chart of `tailored` with the model's ports. Those where `judge` does not admit the walker get no node.
 * NULL when memory runs out. */
wf_chart *wf_draft_chart(const wf_chart *model, const wf_ground *tailored, const wf_ground *judge,
                         const wf_walker *walker);
/* Once a sibling's zones have their charts. */
void wf_renumber_ports(wf_world *sibling);

/* The charts, the network and its indexes. */
void wf_free_indexes(wf_world *world);
void wf_sibling_destroy(wf_world *sibling);

#endif
