#include "hierarchy/live/remake.h"

#include <string.h>

#include "core/error.h"
#include "hierarchy/live/remake_draft.h"

static void destroy_remade(wf_world *world)
{
    wf_remade *remade = (wf_remade *)world;
    wf_world_empty(world);
    world->blueprint.grounds.count = 0;
    wf_blueprint_free(&world->blueprint);
    for (size_t i = 0; i < remade->reworked.count; i++)
        wf_shared_ground_release(remade->reworked.items[i]);
    wf_array_free(&remade->reworked);
    wf_names_free(&remade->recipes);
    wf_world_close(remade->built);
    free(remade);
}

static bool copy_rows(void *to, const void *from, size_t size)
{
    return size == 0 || memcpy(to, from, size);
}

/* With room for as many rows as `like` has, and a few more, since the next world is much like the last. */
#define copy_table(to, from, like, table)                                                                              \
    (wf_array_reserve(&(to)->table, (from)->table.count + (like)->table.count + 64) &&                                 \
     copy_rows((to)->table.items, (from)->table.items,                                                                 \
               ((to)->table.count = (from)->table.count) * sizeof *(to)->table.items))

static bool list_own_rows(wf_origins *origins, size_t count, size_t room)
{
    bool fits = wf_array_reserve(origins, room);
    for (uint32_t i = 0; fits && i < count; i++)
        fits = wf_array_push(origins, (wf_origin){i, WF_NONE});
    return fits;
}

static bool copy_built(wf_draft *draft)
{
    wf_blueprint *to = draft->blueprint;
    wf_lending *lending = &draft->lending;
    const wf_blueprint *from = &draft->built->blueprint, none = {0};
    const wf_blueprint *like = lending->lenders[1] ? &lending->lenders[1]->blueprint : &none;
    wf_names *zone_names = &draft->remade->world.zone_names;
    to->hash = from->hash;
    to->warnings = from->warnings;
    to->warning_count = from->warning_count;
    to->written = from->written;
    bool fits = copy_table(to, from, like, grounds) && copy_table(to, from, like, zones) &&
                copy_table(to, from, like, places) && copy_table(to, from, like, regions) &&
                copy_table(to, from, like, waypoints) && copy_table(to, from, like, roads) &&
                copy_table(to, from, &none, travellers) && copy_table(to, from, &none, terrains) &&
                wf_array_reserve(&to->links, from->links.count + like->links.count + 64) &&
                list_own_rows(&lending->zones, to->zones.count, to->zones.capacity) &&
                list_own_rows(&lending->places, to->places.count, to->places.capacity) &&
                list_own_rows(&lending->regions, to->regions.count, to->regions.capacity) &&
                list_own_rows(&lending->waypoints, to->waypoints.count, to->waypoints.capacity) &&
                wf_names_reserve(zone_names, like->zones.count);
    for (uint32_t i = 0; fits && i < from->zones.count; i++)
        fits = wf_names_add(zone_names, from->zones.items[i].name, i);
    for (uint32_t i = 0; fits && i < from->links.count; i++)
        if (wf_names_find(&draft->removed, from->links.items[i].name) == WF_NONE)
            fits = wf_draft_row(draft, links, from->links.items[i], i);
    return fits;
}

static wf_status draft_blueprint(wf_draft *draft)
{
    for (size_t i = 0; i < draft->entries->count; i++) {
        const wf_change *change = wf_take_up_change(draft, i, WF_REMOVE_LINK);
        if (change && wf_names_find(&draft->removed, change->name) == WF_NONE &&
            !wf_names_add(&draft->removed, change->name, 0))
            return wf_fail_memory(draft->error);
    }
    draft->lending.culprit = WF_NONE;
    if (!copy_built(draft))
        return wf_fail_memory(draft->error);
    WF_TRY(wf_draft_instances(draft));
    WF_TRY(wf_draft_grounds(draft));
    WF_TRY(wf_draft_new_links(draft));
    draft->lending.culprit = WF_NONE;
    return WF_OK;
}

static void free_draft(wf_draft *draft)
{
    wf_lending *lending = &draft->lending;
    wf_origins *const lists[] = {&lending->zones, &lending->links, &lending->places, &lending->regions,
                                 &lending->waypoints};
    for (size_t i = 0; i < WF_COUNT_OF(lists); i++)
        wf_array_free(lists[i]);
    wf_names_free(&draft->removed);
}

wf_status wf_world_remake(const wf_remaking *remaking, wf_world **world, const wf_entry **culprit, wf_error *error)
{
    if (culprit)
        *culprit = NULL;
    wf_remade *remade = calloc(1, sizeof *remade);
    if (!remade || !wf_world_count_holders(&remade->world, destroy_remade)) {
        free(remade);
        return wf_fail_memory(error);
    }
    remade->built = wf_world_hold(remaking->built);
    remade->world.remade = remade;
    const wf_remade *earlier = remaking->earlier ? remaking->earlier->remade : NULL;
    wf_draft draft = {
        .remade = remade,
        .blueprint = &remade->world.blueprint,
        .built = remade->built,
        .entries = &remaking->ledger->entries,
        .lending = {.lenders = {remade->built, earlier && earlier->built == remade->built ? &earlier->world : NULL},
                    .indexes = remaking->indexes,
                    .cancelled = remaking->cancelled},
        .error = error};
    wf_status status = draft_blueprint(&draft);
    if (status == WF_OK)
        status = wf_world_fill_again(&remade->world, &draft.lending, &remaking->options, error);
    free_draft(&draft);
    if (status == WF_OK) {
        *world = &remade->world;
        return WF_OK;
    }
    wf_world_close(&remade->world);
    if (culprit && status != WF_NO_MEMORY && draft.lending.culprit != WF_NONE)
        *culprit = draft.entries->items[draft.lending.culprit];
    /* The built world was sound, so the fault is an edit's. */
    return status == WF_BAD_WORLD ? WF_BAD_REQUEST : status;
}

bool wf_world_wants_repair(const wf_world *world)
{
    return world->root->unfinished;
}
