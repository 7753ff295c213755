/* Counts a world's holders. */
#include <stdatomic.h>

#include "hierarchy/world/world.h"

typedef struct wf_holding {
    atomic_size_t holders;
    wf_world *root;
    void (*destroy)(wf_world *root);
} wf_holding;

bool wf_world_count_holders(wf_world *root, void (*destroy)(wf_world *root))
{
    root->holding = malloc(sizeof *root->holding);
    if (root->holding)
        *root->holding = (wf_holding){1, root, destroy};
    return root->holding != NULL;
}

wf_world *wf_world_hold(const wf_world *world)
{
    atomic_fetch_add_explicit(&world->holding->holders, 1, memory_order_relaxed);
    return world->holding->root;
}

bool wf_world_is_held_once(const wf_world *world)
{
    return atomic_load_explicit(&world->holding->holders, memory_order_relaxed) == 1;
}

void wf_world_close(wf_world *world)
{
    wf_holding *holding = world ? world->holding : NULL;
    if (!holding || atomic_fetch_sub_explicit(&holding->holders, 1, memory_order_acq_rel) > 1)
        return;
    holding->destroy(holding->root);
    free(holding);
}
