/* What the parts of a wf_live share. Locks are taken in the order: reloading, a turn, guard, showing. */
#ifndef WF_API_STORED_LIVE_H
#define WF_API_STORED_LIVE_H

#include <pthread.h>

#include "data/store/journal.h"
#include "data/store/log_place.h"
#include "hierarchy/live/revive.h"
#include "hierarchy/live/ripening.h"

/* In seconds since 1970. It is read from any thread. */
typedef struct wf_wall_clock {
    double (*read)(void *context);
    void *context;
} wf_wall_clock;

/* Times are steady seconds. */
typedef struct wf_repairs {
    bool wanted, running;
    double first_wanted, last_wanted, rested;
    uint64_t count; /* of those that have ended */
    double spent;
    wf_stage done; /* for the keeper to adopt; zeroed if there is none */
    atomic_bool cancelled;
} wf_repairs;

typedef struct wf_carvings {
    bool edited; /* since the last look */
    bool ripens, running;
    unsigned hurried; /* how many are waiting in wf_live_settle */
    double first_edited, last_edited, next_ripe, rested;
    wf_world *done; /* for the keeper to adopt; or NULL */
    /* These are the repairer's own, and need no lock. */
    wf_ripening ripening;
    wf_world *latest;
} wf_carvings;

struct wf_live {
    char *path;
    wf_open_options options;
    wf_make_options making;
    wf_wall_clock clock;
    bool ordered; /* it follows a log, whose entries give the time */
    pthread_mutex_t reloading, telling;

    /* Writers take turns in the order in which they asked, so that a stream of edits starves nobody. These are for
     * whoever has the turn; the stage is replaced under `guard` too, and may be read under either. */
    wf_journal *journal;
    wf_stage stage;
    bool expiry_failed;

    pthread_mutex_t guard; /* never held for long */
    pthread_cond_t turn_ended, stirred;
    uint64_t turns_asked, turns_ended;
    double next_due; /* for the keeper: INFINITY if it is ordered */
    double log_due;  /* this and the place, like the stage, may also be read in a turn */
    wf_log_place place;
    wf_repairs repairs;
    wf_carvings carvings;
    WF_ARRAY(wf_world *) retired; /* held until no reader does, so that none has to free one */
    bool closing;

    pthread_mutex_t showing; /* all that a reader takes */
    pthread_cond_t shown;
    wf_world *snapshot; /* the stage's */

    pthread_t threads[2];
    size_t thread_count;
};

/* wf_live_open, with lifetimes measured by this clock. */
wf_status wf_live_open_by(const char *world_file, const wf_open_options *options, wf_wall_clock clock, wf_live **live,
                          wf_error *error);

/* Ends the lifetimes that are over, and waits until nothing is left to repair or carve. For tests and benchmarks. */
void wf_live_settle(wf_live *live);

void wf_live_take_turn(wf_live *live);
void wf_live_end_turn(wf_live *live);

/* In a turn. Takes the stage over. With `repairable`, indexes that it lacks are made in the background. */
void wf_live_publish(wf_live *live, wf_stage *next, bool repairable);

/* In a turn. After a failure the changes stay in force, in memory as in the file, until a later call succeeds. */
void wf_live_end_lifetimes(wf_live *live);

/* In a turn. They end the lifetimes that are over by the commit's time; and commit the stage, publish it and release
 * it. */
wf_status wf_live_expire(wf_live *live, wf_commit commit, wf_error *error);
wf_status wf_live_store_and_show(wf_live *live, wf_stage *next, wf_commit commit, wf_error *error);

/* Checks the commit's id, and gives it the caller's changes, tidied into the arena. */
wf_status wf_live_read_edit(const wf_change *theirs, size_t count, wf_arena *arena, wf_commit *commit, wf_error *error);

/* In a turn, with an `error` that is not NULL. To pass an entry is to store only its position. */
wf_status wf_live_apply_reload(wf_live *live, const wf_log_entry *entry, wf_log_outcome *outcome, wf_error *error);
wf_status wf_live_pass_entry(wf_live *live, const wf_log_entry *entry, wf_error *error);

/* Whether every copy would fail so. If so, that becomes the outcome. */
bool wf_live_refuse_entry(wf_status status, const wf_error *cause, wf_log_outcome *outcome);

/* Under `guard`: a snapshot is about to replace `earlier`, which may be NULL; and when to call wf_live_carve. */
void wf_live_note_standing(wf_live *live, const wf_world *earlier, const wf_world *next);
double wf_live_next_carving(const wf_live *live);
/* Under `guard`, which they give up meanwhile. */
void wf_live_carve(wf_live *live);
void wf_live_adopt_carved(wf_live *live);
void wf_carvings_free(wf_carvings *carvings);

/* Starts the keeper and the repairer. */
bool wf_live_start_threads(wf_live *live);
void wf_live_stop_threads(wf_live *live);

/* Loads the built world, telling `on_diagnostic` but never while another thread does. */
wf_status wf_live_load(wf_live *live, wf_database *database, wf_world **built, wf_error *error);
void wf_live_warn(wf_live *live, const char *what, const char *name, const char *cause);

/* Holds the built world and the rest of a revival as a stage. */
wf_stage wf_stage_of_revived(wf_world *built, const wf_revived *revived);

double wf_steady_seconds(void);

/* Until it is signalled, or until that steady time, which may be infinite. */
void wf_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double steady_seconds);

#endif
