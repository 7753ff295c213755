/* Keeps a carved sibling in step with the blocks that stand. The repairer makes it, and the keeper adopts it. */
#include <math.h>

#include "api/stored/live.h"
#include "hierarchy/live/snapshot.h"

#define LONGEST_DELAY 2.0 /* seconds between looks, while edits keep coming */
#define SAVED_REST 20.0   /* the most seconds of idleness that count towards later rests */

void wf_live_note_standing(wf_live *live, const wf_world *earlier, const wf_world *next)
{
    wf_carvings *carvings = &live->carvings;
    if (!next->standing && !(earlier && earlier->standing))
        return;
    if (earlier && earlier->ledger == next->ledger && earlier->root == next->root)
        return;
    carvings->last_edited = wf_steady_seconds();
    if (carvings->edited)
        return;
    carvings->edited = true;
    carvings->first_edited = carvings->last_edited;
    pthread_cond_broadcast(&live->stirred);
}

double wf_live_next_carving(const wf_live *live)
{
    const wf_carvings *carvings = &live->carvings;
    /* A repair would replace the root that it was carved from. */
    if (carvings->done || live->repairs.wanted || live->repairs.done.remade)
        return INFINITY;
    const double calm = fmin(carvings->last_edited + WF_LEAST_RIPE_AGE, carvings->first_edited + LONGEST_DELAY);
    const double start = carvings->edited ? calm : carvings->ripens ? carvings->next_ripe : INFINITY;
    return carvings->hurried && start < INFINITY ? 0 : fmax(start, carvings->rested);
}

/* The latest sibling is kept to lend its charts, for as long as there is anything that might be carved. */
static wf_world *carve_if_new(wf_live *live, const wf_world *snapshot, const wf_harvest *harvest)
{
    wf_carvings *carvings = &live->carvings;
    const wf_carving carving = {snapshot->root, harvest->cuts, carvings->latest, &live->repairs.cancelled,
                                live->making};
    wf_world *carved = NULL;
    const wf_status status = harvest->is_new ? wf_world_carve(&carving, &carved) : WF_OK;
    if (status != WF_OK && status != WF_CONFLICT)
        wf_live_warn(live, "blocks could not be indexed, so routes round them are slower", NULL,
                     wf_status_name(status));
    if (carved || (harvest->cuts.count == 0 && isinf(harvest->next))) {
        wf_world_close(carvings->latest);
        carvings->latest = carved ? wf_world_hold(carved) : NULL;
    }
    return carved;
}

void wf_live_carve(wf_live *live)
{
    wf_carvings *carvings = &live->carvings;
    wf_world *snapshot = wf_world_hold(live->stage.snapshot), *carved = NULL;
    const double began = wf_steady_seconds(), edited = carvings->last_edited;
    const double now = carvings->hurried ? INFINITY : began;
    carvings->edited = false;
    carvings->running = true;
    atomic_store(&live->repairs.cancelled, false);
    pthread_mutex_unlock(&live->guard);
    wf_harvest harvest;
    if (wf_ripen(&carvings->ripening, snapshot, edited, now, &live->making, &harvest) == WF_OK)
        carved = carve_if_new(live, snapshot, &harvest);
    wf_array_free(&harvest.cuts);
    wf_world_close(snapshot);
    pthread_mutex_lock(&live->guard);
    /* In the long run it takes at most half of one core. */
    carvings->rested = fmax(carvings->rested, began - SAVED_REST) + 2 * (wf_steady_seconds() - began);
    carvings->ripens = harvest.next < INFINITY;
    carvings->next_ripe = harvest.next;
    carvings->done = carved;
    carvings->running = false;
    pthread_cond_broadcast(&live->stirred);
}

/* One that no longer fits was overtaken by an edit, which has asked for another look. */
static void show_carved(wf_live *live, const wf_world *carved)
{
    const wf_stage *now = &live->stage;
    const wf_remaking same = {.built = now->built, .earlier = now->remade, .ledger = now->ledger};
    const wf_entry *culprit;
    wf_stage next;
    if (wf_stage_make(&same, true, now->snapshot, &next, &culprit, NULL) == WF_OK &&
        wf_snapshot_take_carved(next.snapshot, carved))
        wf_live_publish(live, &next, false);
    wf_stage_release(&next);
}

void wf_live_adopt_carved(wf_live *live)
{
    wf_world *carved = live->carvings.done;
    pthread_mutex_unlock(&live->guard);
    wf_live_take_turn(live);
    show_carved(live, carved);
    wf_live_end_turn(live);
    wf_world_close(carved);
    pthread_mutex_lock(&live->guard);
    live->carvings.done = NULL;
    pthread_cond_broadcast(&live->stirred);
}

void wf_carvings_free(wf_carvings *carvings)
{
    wf_world_close(carvings->done);
    wf_world_close(carvings->latest);
    wf_array_free(&carvings->ripening.seen);
}
