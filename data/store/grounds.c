#include "data/store/grounds.h"

#include <string.h>

#include "core/error.h"
#include "data/store/packing.h"
#include "tables/schema.h"

bool wf_ground_plans_add(wf_ground_plans *plans, wf_zone_row *row)
{
    const wf_schema *schema = &wf_schemas[WF_ZONES];
    wf_zone_def *zone = &row->def;
    wf_digest key = wf_digest_of(&zone->map, sizeof zone->map, 0);
    key = wf_row_digest(schema, row, offsetof(wf_zone_def, settings), sizeof zone->settings, key);
    key = wf_row_digest(schema, row, offsetof(wf_zone_row, grid), sizeof row->grid, key);
    zone->ground = wf_names_find(&plans->keys, key.text);
    if (zone->ground != WF_NONE)
        return true;
    zone->ground = (uint32_t)plans->list.count;
    const char *kept = wf_arena_text(&plans->text, key.text, strlen(key.text));
    return kept && wf_array_push(&plans->list, (wf_ground_plan){zone->map, zone->settings, row->grid}) &&
           wf_names_add(&plans->keys, kept, zone->ground);
}

typedef struct making {
    const wf_ground_plan *plans;
    const wf_map *maps;
    wf_ground **grounds;
    const wf_terrains *terrains;
} making;

static wf_status make_ground(const making *self, size_t index, wf_error *error)
{
    const wf_ground_plan *plan = &self->plans[index];
    return wf_map_make_ground(&self->maps[plan->map], plan, self->terrains, &self->grounds[index], error);
}

static wf_status ground_job(void *context, size_t job, uint32_t worker)
{
    (void)worker;
    return make_ground(context, job, NULL);
}

wf_status wf_ground_plans_make(const wf_ground_plans *plans, const wf_maps *maps, uint32_t threads,
                               wf_progress progress, wf_blueprint *blueprint, uint32_t *bad_map, wf_error *error)
{
    const size_t count = plans->list.count;
    making self = {.plans = plans->list.items,
                   .maps = maps->items,
                   .terrains = &blueprint->terrains,
                   .grounds = wf_allocate(wf_ground *, count)};
    *bad_map = WF_NONE;
    if (!self.grounds)
        return wf_fail_memory(error);
    blueprint->grounds.items = self.grounds;
    blueprint->grounds.count = blueprint->grounds.capacity = count;
    if (wf_jobs_run(&(wf_jobs){ground_job, &self, count, threads, progress, "preparing maps"}) == WF_OK)
        return WF_OK;
    /* Going over the rest alone names the same bad map whatever the threads did. */
    for (size_t i = 0; i < count; i++) {
        *bad_map = self.plans[i].map;
        if (!self.grounds[i])
            WF_TRY(make_ground(&self, i, error));
    }
    return WF_OK;
}

void wf_ground_plans_free(wf_ground_plans *plans)
{
    wf_array_free(&plans->list);
    wf_names_free(&plans->keys);
    wf_arena_free(&plans->text);
}
