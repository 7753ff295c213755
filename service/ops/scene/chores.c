#include "service/ops/scene/chores.h"

#include "service/ops/deputy.h"

/* Each of these takes a few milliseconds. */
enum { MANY_CELLS = 1 << 17, MANY_UNITS = 2000, MANY_SEARCH_STEPS = 1 << 16 };

typedef struct crowd_chore {
    wf_chore chore; /* first, so that it leads back here */
    wf_crowd *crowd;
    uint64_t ticks;
    const wf_world *world;
    const char *zone; /* the world's own copy of the name */
    wf_crowd_options options;
    wf_status status;
    wf_error error;
} crowd_chore;

static void discard_crowd_chore(wf_chore *chore)
{
    crowd_chore *self = (crowd_chore *)chore;
    wf_crowd_destroy(self->crowd);
    free(self);
}

static wf_status run_crowd_chore(wf_call *call, crowd_chore *self, bool lengthy, wf_crowd **crowd)
{
    *crowd = NULL;
    WF_TRY(wf_call_delegate(call, &self->chore, lengthy));
    const wf_status status = self->status;
    if (status != WF_OK)
        *call->error = self->error;
    *crowd = self->crowd;
    self->crowd = NULL;
    discard_crowd_chore(&self->chore);
    return status;
}

static void create_crowd(wf_chore *chore)
{
    crowd_chore *self = (crowd_chore *)chore;
    self->status = wf_crowd_create(self->world, self->zone, &self->options, &self->crowd, &self->error);
}

wf_status wf_scene_create_crowd(wf_call *call, const wf_zone_info *zone, const wf_crowd_options *options,
                                wf_crowd **crowd)
{
    crowd_chore *self = malloc(sizeof *self);
    if (!self)
        return wf_fail_memory(call->error);
    *self = (crowd_chore){.chore = {.work = create_crowd, .discard = discard_crowd_chore},
                          .world = call->world,
                          .zone = zone->name,
                          .options = *options};
    const double area = (zone->max.x - zone->min.x) * (zone->max.y - zone->min.y);
    return run_crowd_chore(call, self, area >= MANY_CELLS * zone->cell_size * zone->cell_size, crowd);
}

bool wf_scene_ticks_are_long(const wf_call *call, const wf_crowd_options *options)
{
    return wf_call_has_deadline(call) &&
           (options->max_units >= MANY_UNITS || options->search_steps >= MANY_SEARCH_STEPS);
}

static void step_crowd(wf_chore *chore)
{
    const crowd_chore *self = (crowd_chore *)chore;
    for (uint64_t tick = 0; tick < self->ticks && !chore->forsaken; tick++)
        wf_crowd_step(self->crowd);
}

wf_status wf_scene_step_crowd(wf_call *call, uint64_t ticks, wf_crowd **crowd)
{
    crowd_chore *self = malloc(sizeof *self);
    if (!self)
        return wf_fail_memory(call->error);
    *self =
        (crowd_chore){.chore = {.work = step_crowd, .discard = discard_crowd_chore}, .crowd = *crowd, .ticks = ticks};
    return run_crowd_chore(call, self, true, crowd);
}
