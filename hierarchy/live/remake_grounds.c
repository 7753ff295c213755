/* Gives each zone that has clears or changes of terrain a ground of its own. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "hierarchy/live/remake_draft.h"
#include "hierarchy/world/outline.h"

typedef struct job {
    uint32_t zone, maker;
} job;
typedef WF_ARRAY(job) job_list;

static int compare_jobs(const void *first, const void *second)
{
    const job *a = first, *b = second;
    return a->zone != b->zone ? (a->zone < b->zone ? -1 : 1) : (a->maker > b->maker) - (a->maker < b->maker);
}

static wf_status list_jobs(wf_draft *draft, job_list *jobs)
{
    for (uint32_t i = 0; i < draft->entries->count; i++) {
        const wf_change *change = wf_take_up_change(draft, i, WF_CLEAR);
        change = change ? change : wf_take_up_change(draft, i, WF_SET_TERRAIN);
        job own = {.maker = i};
        if (!change)
            continue;
        WF_TRY(wf_world_find_zone(&draft->remade->world, change->outline->zone, &own.zone, draft->error));
        if (!wf_array_push(jobs, own))
            return wf_fail_memory(draft->error);
    }
    if (jobs->count > 0)
        qsort(jobs->items, jobs->count, sizeof *jobs->items, compare_jobs);
    return WF_OK;
}

static wf_status read_rework(wf_draft *draft, uint32_t maker, const wf_ground *ground, wf_rework *rework)
{
    const wf_change *change = &draft->entries->items[maker]->change;
    draft->lending.culprit = maker;
    *rework = (wf_rework){.shape = wf_outline_shape(change->outline), .clears = change->type == WF_CLEAR};
    rework->shape.reach += WF_BARRIER_SLACK * ground->grain;
    if (ground->axes == 2) {
        rework->shape.min.z = -INFINITY;
        rework->shape.max.z = INFINITY;
    }
    if (rework->clears)
        return WF_OK;
    uint32_t terrain;
    WF_TRY(wf_find_name(&draft->built->terrain_names, "terrain", change->terrain, &terrain, draft->error));
    const wf_terrain_def *def = &draft->blueprint->terrains.items[terrain];
    rework->terrain = (wf_reweight){(uint32_t)def->id, def->weight};
    return WF_OK;
}

static uint64_t digest_rework(uint64_t key, const wf_rework *rework)
{
    const wf_barrier *shape = &rework->shape;
    const double numbers[] = {shape->min.x, shape->min.y, shape->min.z,        shape->max.x,   shape->max.y,
                              shape->max.z, shape->reach, shape->corner_count, rework->clears, rework->terrain.terrain};
    for (size_t i = 0; i < WF_COUNT_OF(numbers); i++)
        key = wf_hash_number(key, numbers[i]);
    for (size_t i = 0; i < 2 * (size_t)shape->corner_count; i++)
        key = wf_hash_number(key, shape->corners[i]);
    return key;
}

static wf_status rework_ground(wf_draft *draft, const job *jobs, const wf_rework *changes, size_t count,
                               wf_shared_ground **shared)
{
    const wf_zone_def *zone = &draft->blueprint->zones.items[jobs->zone];
    const wf_ground *ground = draft->blueprint->grounds.items[zone->ground];
    const char *refusal = "has no floor that can be changed";
    wf_ground *made = NULL;
    wf_status status =
        ground->kind->rework ? ground->kind->rework(ground, changes, count, &made, &refusal) : WF_BAD_REQUEST;
    if (status == WF_OK) {
        *shared = wf_share_ground(made);
        return *shared ? WF_OK : wf_fail_memory(draft->error);
    }
    if (status == WF_NO_MEMORY)
        return wf_fail_memory(draft->error);
    /* The one to blame is the first that those before it cannot be followed by. */
    size_t good = 0, bad = ground->kind->rework ? count : 1;
    while (bad - good > 1) {
        const size_t middle = (good + bad) / 2;
        const char *cause = refusal;
        if (ground->kind->rework(ground, changes, middle, &made, &cause) == WF_OK) {
            wf_ground_destroy(made);
            good = middle;
        } else {
            refusal = cause;
            bad = middle;
        }
    }
    draft->lending.culprit = jobs[good].maker;
    return wf_fail(draft->error, status, "zone %s %s", wf_quote(zone->name).text, refusal);
}

/* Zones changed alike share a ground, with each other and with the earlier world. */
static wf_status rework_zone(wf_draft *draft, const job *jobs, wf_rework *changes, size_t count)
{
    wf_remade *remade = draft->remade;
    wf_blueprint *blueprint = draft->blueprint;
    wf_zone_def *zone = &blueprint->zones.items[jobs->zone];
    uint64_t key = wf_hash_add(0, zone->ground);
    for (size_t i = 0; i < count; i++) {
        WF_TRY(read_rework(draft, jobs[i].maker, blueprint->grounds.items[zone->ground], &changes[i]));
        key = digest_rework(key, &changes[i]);
    }
    char recipe[17];
    (void)snprintf(recipe, sizeof recipe, "%016" PRIx64, key);
    uint32_t number = wf_names_find(&remade->recipes, recipe);
    if (number == WF_NONE) {
        const wf_remade *earlier = draft->lending.lenders[1] ? draft->lending.lenders[1]->remade : NULL;
        const uint32_t lent = earlier ? wf_names_find(&earlier->recipes, recipe) : WF_NONE;
        const char *name = wf_arena_text(&blueprint->text, recipe, sizeof recipe - 1);
        number = (uint32_t)remade->reworked.count;
        if (!name || !wf_names_add(&remade->recipes, name, number) || !wf_array_push(&remade->reworked, NULL))
            return wf_fail_memory(draft->error);
        wf_shared_ground **shared = &remade->reworked.items[number];
        if (lent != WF_NONE)
            *shared = wf_shared_ground_hold(earlier->reworked.items[lent]);
        else
            WF_TRY(rework_ground(draft, jobs, changes, count, shared));
        if (!wf_array_push(&blueprint->grounds, (*shared)->ground))
            return wf_fail_memory(draft->error);
    }
    zone->ground = (uint32_t)draft->built->blueprint.grounds.count + number;
    return WF_OK;
}

wf_status wf_draft_grounds(wf_draft *draft)
{
    job_list jobs = {0};
    wf_status status = list_jobs(draft, &jobs);
    wf_rework *changes = wf_allocate(wf_rework, jobs.count);
    if (status == WF_OK && !changes)
        status = wf_fail_memory(draft->error);
    for (size_t first = 0, end = 0; status == WF_OK && first < jobs.count; first = end) {
        while (end < jobs.count && jobs.items[end].zone == jobs.items[first].zone)
            end++;
        status = rework_zone(draft, &jobs.items[first], changes, end - first);
    }
    free(changes);
    wf_array_free(&jobs);
    return status;
}
