/* A wf_live's two threads. The repairer makes missing indexes and carves blocks, at low priority, and so never takes a
 * turn: edits would wait for it. The keeper adopts what it makes, ends lifetimes, and frees the worlds that readers
 * have done with. */
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "api/sized.h"
#include "api/stored/live.h"
#include "hierarchy/world/world.h"

/* In seconds. A repair begins once the structure has been left alone for a while, or has been waiting too long. */
#define QUIET_SPELL 0.05
#define LONGEST_DELAY 1.0
#define SWEEP_INTERVAL 0.05
#define CLOCK_INTERVAL 1.0 /* the clock may be set, and a disk that was full may have room */

/* Only a little: routes that lack an index can fill every core, and must not starve the cure. */
enum { REPAIR_NICENESS = 3 };

/* Under `guard`, which it gives up meanwhile. */
static void repair(wf_live *live)
{
    wf_repairs *repairs = &live->repairs;
    wf_stage from = wf_stage_hold(&live->stage), done;
    repairs->wanted = false;
    repairs->running = true;
    atomic_store(&repairs->cancelled, false);
    pthread_mutex_unlock(&live->guard);
    const double began = wf_steady_seconds();
    const wf_remaking remaking = {from.built, from.remade, from.ledger, true, &repairs->cancelled, live->making};
    const wf_entry *culprit;
    wf_error cause;
    if (wf_stage_make(&remaking, false, from.snapshot, &done, &culprit, &cause) != WF_OK &&
        !atomic_load(&repairs->cancelled))
        wf_live_warn(live, "indexes could not be repaired, so routes are slower", NULL, cause.message);
    wf_stage_release(&from);
    pthread_mutex_lock(&live->guard);
    /* It rests for as long as it worked, so it takes at most half of one core. */
    repairs->rested = 2 * wf_steady_seconds() - began;
    repairs->count++;
    repairs->spent += wf_steady_seconds() - began;
    repairs->done = done;
    repairs->running = false;
    pthread_cond_broadcast(&live->stirred);
}

static void *run_repairer(void *context)
{
    wf_live *live = context;
    const wf_repairs *repairs = &live->repairs;
    /* On Linux this concerns one thread. */
    const id_t self = (id_t)gettid();
    (void)setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + REPAIR_NICENESS);
    pthread_mutex_lock(&live->guard);
    while (!live->closing) {
        const double calm = fmin(repairs->last_wanted + QUIET_SPELL, repairs->first_wanted + LONGEST_DELAY);
        const double start = repairs->wanted && !repairs->done.remade ? fmax(calm, repairs->rested) : INFINITY;
        const double carving = wf_live_next_carving(live), now = wf_steady_seconds();
        if (start <= now)
            repair(live);
        else if (carving <= now)
            wf_live_carve(live);
        else
            wf_wait_until(&live->stirred, &live->guard, fmin(start, carving));
    }
    pthread_mutex_unlock(&live->guard);
    return NULL;
}

/* If the structure has moved on since, the world is remade once more, with every repaired chart that still fits. */
static void adopt_repair(wf_live *live, const wf_stage *done)
{
    const wf_stage *now = &live->stage;
    const bool fits = done->ledger->remade == now->ledger->remade;
    const wf_remaking remaking = {now->built, done->remade, now->ledger, false, NULL, live->making};
    const wf_entry *culprit;
    wf_stage next;
    wf_error cause;
    if (done->built != now->built || now->remade == now->built)
        return;
    if (wf_stage_make(&remaking, fits, now->snapshot, &next, &culprit, &cause) == WF_OK)
        wf_live_publish(live, &next, !fits);
    else
        wf_live_warn(live, "repaired indexes could not be taken up, so routes are slower", NULL, cause.message);
}

/* These three are called under `guard`, which they give up meanwhile. */
static void adopt_in_turn(wf_live *live)
{
    wf_stage done = live->repairs.done;
    pthread_mutex_unlock(&live->guard);
    wf_live_take_turn(live);
    adopt_repair(live, &done);
    wf_live_end_turn(live);
    wf_stage_release(&done);
    pthread_mutex_lock(&live->guard);
    live->repairs.done = done;
    pthread_cond_broadcast(&live->stirred);
}

static bool expire_in_turn(wf_live *live)
{
    pthread_mutex_unlock(&live->guard);
    wf_live_take_turn(live);
    wf_live_end_lifetimes(live);
    const bool failed = live->expiry_failed;
    wf_live_end_turn(live);
    pthread_mutex_lock(&live->guard);
    return !failed;
}

static bool free_one_retired(wf_live *live)
{
    for (size_t i = 0; i < live->retired.count; i++) {
        wf_world *world = live->retired.items[i];
        if (!wf_world_is_held_once(world))
            continue;
        live->retired.items[i] = live->retired.items[--live->retired.count];
        pthread_mutex_unlock(&live->guard);
        wf_world_close(world);
        pthread_mutex_lock(&live->guard);
        return true;
    }
    return false;
}

static void *run_keeper(void *context)
{
    wf_live *live = context;
    double retry = 0;
    pthread_mutex_lock(&live->guard);
    while (!live->closing) {
        const double now = wf_steady_seconds();
        const double to_expiry = fmax(live->next_due - live->clock.read(live->clock.context), retry - now);
        const bool adopts = live->repairs.done.remade || live->carvings.done;
        bool swept = false;
        if (to_expiry <= 0 && !expire_in_turn(live))
            retry = wf_steady_seconds() + CLOCK_INTERVAL;
        if (live->repairs.done.remade)
            adopt_in_turn(live);
        if (live->carvings.done)
            wf_live_adopt_carved(live);
        for (size_t left = live->retired.count; left > 0 && free_one_retired(live); left--)
            swept = true;
        if (to_expiry <= 0 || adopts || swept)
            continue;
        const double pause = live->retired.count > 0 ? SWEEP_INTERVAL : isinf(to_expiry) ? INFINITY : CLOCK_INTERVAL;
        wf_wait_until(&live->stirred, &live->guard, now + fmin(to_expiry, pause));
    }
    pthread_mutex_unlock(&live->guard);
    return NULL;
}

bool wf_live_start_threads(wf_live *live)
{
    void *(*const bodies[])(void *) = {run_keeper, run_repairer};
    sigset_t all, theirs;
    /* Signals are for the program's own threads. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &theirs);
    while (live->thread_count < WF_COUNT_OF(bodies) &&
           pthread_create(&live->threads[live->thread_count], NULL, bodies[live->thread_count], live) == 0)
        live->thread_count++;
    pthread_sigmask(SIG_SETMASK, &theirs, NULL);
    return live->thread_count == WF_COUNT_OF(bodies);
}

void wf_live_stop_threads(wf_live *live)
{
    pthread_mutex_lock(&live->guard);
    live->closing = true;
    atomic_store(&live->repairs.cancelled, true);
    pthread_cond_broadcast(&live->stirred);
    pthread_mutex_unlock(&live->guard);
    while (live->thread_count > 0)
        pthread_join(live->threads[--live->thread_count], NULL);
}

void wf_live_get_repair_info(wf_live *live, wf_repair_info *info)
{
    const wf_repairs *repairs = &live->repairs;
    pthread_mutex_lock(&live->guard);
    const wf_repair_info ours = {sizeof ours, repairs->count, repairs->spent, repairs->wanted,
                                 repairs->running || repairs->done.remade};
    pthread_mutex_unlock(&live->guard);
    wf_sized_write(info, &ours);
}

void wf_live_settle(wf_live *live)
{
    wf_repairs *repairs = &live->repairs;
    wf_carvings *carvings = &live->carvings;
    pthread_mutex_lock(&live->guard);
    (void)expire_in_turn(live);
    carvings->hurried++;
    pthread_cond_broadcast(&live->stirred);
    while (repairs->wanted || repairs->running || repairs->done.remade || carvings->edited || carvings->ripens ||
           carvings->running || carvings->done) {
        if (repairs->wanted && (repairs->first_wanted > 0 || repairs->rested > 0)) {
            repairs->first_wanted = repairs->rested = -LONGEST_DELAY;
            pthread_cond_broadcast(&live->stirred);
        }
        pthread_cond_wait(&live->stirred, &live->guard);
    }
    carvings->hurried--;
    pthread_mutex_unlock(&live->guard);
}
