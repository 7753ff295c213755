/* Regions, and the patches that they are made of. */
#include <math.h>

#include "core/error.h"
#include "core/sets.h"
#include "core/text.h"
#include "hierarchy/world/stages.h"

static wf_status enter_row(wf_world *world, size_t row_number, wf_patch *patch, wf_error *error)
{
    const wf_region_def *row = &world->blueprint.regions.items[row_number];
    wf_lending *lending = world->lending;
    const size_t source = lending ? wf_take_up_row(lending, &lending->regions, row_number) : row_number;
    uint32_t number = wf_names_find(&world->region_names, row->name), condition;
    if (number == WF_NONE) {
        number = (uint32_t)world->regions.count;
        if (!wf_array_push(&world->regions, (wf_region){row->name, "", WF_NONE, number}))
            return wf_fail_memory(error);
        WF_TRY(wf_enter_name(world, &world->region_names, "region", row->name, number, error));
    }
    wf_region *region = &world->regions.items[number];
    if (source != row_number && number < lending->lenders[0]->regions.count)
        return wf_fail(error, WF_CONFLICT, "two regions are named %s", wf_quote(row->name).text);
    if (source != row_number && region->original == number) {
        region->original = wf_names_find(&world->region_names, world->blueprint.regions.items[source].name);
        wf_note_copy(&world->region_copies, region->original, number);
    }
    WF_TRY(wf_enter_condition(world, "region", row->name, row->condition, &condition, error));
    if (condition != WF_NONE && region->condition != WF_NONE && condition != region->condition)
        return wf_fail(error, WF_BAD_WORLD, "the rows of region %s require different things", wf_quote(row->name).text);
    if (condition != WF_NONE)
        *region = (wf_region){row->name, row->condition, condition, region->original};
    const wf_ground *ground = world->zones[row->zone].ground;
    *patch = (wf_patch){{wf_to_ground_axes(row->min, ground->up), wf_to_ground_axes(row->max, ground->up), 0, NULL, 0},
                        row->zone,
                        number,
                        0};
    const double slack = WF_BARRIER_SLACK * ground->grain;
    patch->shape.min.x -= slack;
    patch->shape.min.y -= slack;
    patch->shape.max.x += slack;
    patch->shape.max.y += slack;
    if (ground->axes == 2) {
        patch->shape.min.z = -INFINITY;
        patch->shape.max.z = INFINITY;
    }
    return WF_OK;
}

static int compare_patches(const void *a, const void *b)
{
    const wf_patch *p = a, *q = b;
    if (p->zone != q->zone)
        return p->zone < q->zone ? -1 : 1;
    if (p->region != q->region)
        return p->region < q->region ? -1 : 1;
    return (p->shape.min.x > q->shape.min.x) - (p->shape.min.x < q->shape.min.x);
}

static bool find_stretches(wf_world *world, uint32_t count)
{
    uint32_t *leaders = wf_allocate(uint32_t, count);
    if (!leaders)
        return false;
    for (uint32_t i = 0; i < count; i++)
        leaders[i] = i;
    for (uint32_t i = 0; i < count; i++) {
        const wf_patch *patch = &world->patches[i];
        const wf_barrier *a = &patch->shape;
        const double gap = world->zones[patch->zone].ground->grain;
        for (uint32_t j = i + 1; j < count && world->regions.items[patch->region].condition != WF_NONE; j++) {
            const wf_barrier *b = &world->patches[j].shape;
            if (world->patches[j].zone != patch->zone || world->patches[j].region != patch->region ||
                b->min.x > a->max.x + gap)
                break;
            if (b->min.y <= a->max.y + gap && a->min.y <= b->max.y + gap && b->min.z <= a->max.z &&
                a->min.z <= b->max.z)
                wf_sets_join(leaders, i, j);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        world->patches[i].stretch = wf_sets_leader(leaders, i);
    free(leaders);
    return true;
}

wf_status wf_enter_regions(wf_world *world, wf_error *error)
{
    const uint32_t count = (uint32_t)world->blueprint.regions.count;
    world->patches = wf_allocate(wf_patch, count);
    if (!world->patches)
        return wf_fail_memory(error);
    for (uint32_t i = 0; i < count; i++)
        WF_TRY(enter_row(world, i, &world->patches[i], error));
    /* An instance's rows come zone by zone, so they are sorted in short runs. */
    const uint32_t built = world->lending ? (uint32_t)world->lending->lenders[0]->blueprint.regions.count : count;
    for (uint32_t first = 0, end = built; first < count; first = end++) {
        while (end < count && end > built && world->patches[end].zone == world->patches[first].zone)
            end++;
        qsort(world->patches + first, end - first, sizeof *world->patches, compare_patches);
    }
    for (uint32_t i = count; i-- > 0;) {
        wf_zone *zone = &world->zones[world->patches[i].zone];
        zone->patches = &world->patches[i];
        zone->patch_count++;
    }
    return find_stretches(world, count) ? WF_OK : wf_fail_memory(error);
}
