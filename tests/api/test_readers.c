/* Readers on several threads, under a stream of edits of every kind, lifetimes, repairs and reloads. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "tests/support/keep.h"

enum { READERS = 3, STEPS = 6, ROUNDS = 25, RELOADS = 4 };

typedef struct reader {
    wf_keep *keep;
    const atomic_bool *stop;
    int answers, wrong;
} reader;

/* What an edit does shows in the route from west to east, and the name of its last block says what that must cost. */
static bool read_expected(void *context, const wf_edit_record *record)
{
    if (record->change->type == WF_BLOCK && record->change->name[0] == '=')
        *(long *)context = strtol(record->change->name + 1, NULL, 10);
    return true;
}

static void *read_on(void *context)
{
    reader *self = context;
    wf_planner *planner = NULL;
    uint64_t latest = 0;
    do {
        wf_world *world = wf_live_snapshot(self->keep->live);
        const wf_trip *trip;
        long expected = 12;
        wf_world_visit_edits(world, read_expected, &expected);
        wf_status status =
            planner ? wf_planner_set_world(planner, world, NULL) : wf_planner_create(world, &planner, NULL);
        wf_world_close(world);
        if (status == WF_OK)
            status =
                wf_route(planner, &(wf_position){.name = "west"}, &(wf_position){.name = "east"}, NULL, &trip, NULL);
        self->wrong += status != WF_OK || (long)(trip->cost + 0.5) != expected || trip->revision < latest;
        latest = status == WF_OK ? trip->revision : latest;
        self->answers++;
        usleep(200);
    } while (!atomic_load(self->stop));
    wf_planner_destroy(planner);
    return NULL;
}

static void *reload_on(void *context)
{
    reader *self = context;
    for (; self->answers < RELOADS; self->answers++) {
        self->wrong += wf_live_reload(self->keep->live, NULL, NULL, NULL, NULL, NULL) != WF_OK;
        usleep(10000);
    }
    return NULL;
}

static wf_change mark(wf_keep *keep, const char *cost)
{
    return wf_keep_cell(keep, WF_BLOCK, cost, "crypt1", 20, 20);
}

static wf_status take_step(wf_keep *keep, int step)
{
    switch (step) {
    case 0:
        return wf_keep_try(keep, wf_keep_cell(keep, WF_BLOCK, "rock", "yard", 4, 2),
                           wf_keep_cell(keep, WF_CLEAR, "gap", "yard", 4, 0), mark(keep, "=8"));
    case 1:
        return wf_keep_try(keep, wf_keep_cell(keep, WF_SET_TERRAIN, "bog", "yard", 4, 0), mark(keep, "=10"));
    case 2:
        return wf_keep_try(keep, wf_keep_instance("a"), wf_keep_link("in", "west", "a/porch"),
                           wf_keep_link("out", "a/porch", "east"), mark(keep, "=2"));
    case 3:
        return wf_keep_try(keep, wf_keep_change(WF_CLOSE_LINK, "in"), wf_keep_change(WF_UNBLOCK, "=2"),
                           wf_keep_timed(wf_keep_change(WF_CLOSE_LINK, "door"), 1));
    case 4:
        return wf_keep_try(keep, wf_keep_change(WF_OPEN_LINK, "in"), wf_keep_change(WF_REMOVE_LINK, "out"));
    default:
        atomic_fetch_add(&keep->seconds, 1);
        return wf_keep_try(keep, wf_keep_change(WF_RESTORE, "gap"), wf_keep_change(WF_RESTORE, "bog"),
                           wf_keep_change(WF_REMOVE_INSTANCE, "a"), wf_keep_change(WF_UNBLOCK, "rock"),
                           wf_keep_change(WF_UNBLOCK, "=8"), wf_keep_change(WF_UNBLOCK, "=10"));
    }
}

static void no_reader_sees_half_an_edit(void **state)
{
    wf_keep *keep = *state;
    atomic_bool stop = false;
    reader readers[READERS + 1];
    pthread_t threads[READERS + 1];
    wf_keep_carve_everywhere(keep);
    for (int i = 0; i <= READERS; i++) {
        readers[i] = (reader){keep, &stop, 0, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, i < READERS ? read_on : reload_on, &readers[i]), 0);
    }
    wf_status status = WF_OK;
    for (int i = 0; status == WF_OK && i < STEPS * ROUNDS; i++) {
        status = take_step(keep, i % STEPS);
        if (i % 7 == 0)
            wf_live_settle(keep->live);
        /* So that a repair is under way when the next edit comes. */
        pthread_mutex_lock(&keep->live->guard);
        keep->live->repairs.first_wanted = 0;
        pthread_cond_broadcast(&keep->live->stirred);
        pthread_mutex_unlock(&keep->live->guard);
        usleep(300);
    }
    atomic_store(&stop, true);
    for (int i = 0; i <= READERS; i++)
        pthread_join(threads[i], NULL);
    assert_string_equal(status == WF_OK ? "" : keep->error.message, "");
    for (int i = 0; i <= READERS; i++)
        assert_int_equal(readers[i].wrong, 0);
    assert_string_equal(wf_keep_list(keep), "");
    assert_int_equal(keep->warnings, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_keep(no_reader_sees_half_an_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
