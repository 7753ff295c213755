/* A request is answered at its deadline even while a step that cannot be interrupted goes on, on another thread. */
#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "service/ops/clock.h"
#include "service/ops/deputy.h"
#include "tests/support/sample_world.h"

typedef struct gated_chore {
    wf_chore chore;
    sem_t gate;
    const wf_world *world;
    uint32_t zones_seen;
    int discards;
} gated_chore;

static void pass_gate(wf_chore *chore)
{
    gated_chore *self = (gated_chore *)chore;
    wf_world_info info = WF_WORLD_INFO_INIT;
    (void)sem_wait(&self->gate);
    wf_world_get_info(self->world, &info);
    self->zones_seen = info.zones;
}

static void count_discard(wf_chore *chore)
{
    ((gated_chore *)chore)->discards++;
}

static wf_status delegate(wf_deputy *deputy, const wf_world *world, gated_chore *chore, bool open, double deadline_ms)
{
    wf_error error;
    wf_message message = {.deputy = deputy};
    wf_call call = {.message = &message,
                    .world = world,
                    .error = &error,
                    .arrival = wf_clock_seconds(),
                    .deadline_ms = deadline_ms};
    *chore = (gated_chore){.chore = {.work = pass_gate, .discard = count_discard}, .world = world};
    assert_int_equal(sem_init(&chore->gate, 0, open), 0);
    return wf_call_delegate(&call, &chore->chore, true);
}

static void test_one_late_chore_is_left_behind_with_its_world(void **state)
{
    (void)state;
    static wf_sample_world sample;
    wf_world *world;
    wf_sample_world_draw(&sample, 1);
    assert_int_equal(wf_sample_world_make(&sample, &world, NULL), WF_OK);
    wf_deputy deputy;
    gated_chore prompt, late, queued, unhurried;
    assert_true(wf_deputy_begin(&deputy));

    assert_int_equal(delegate(&deputy, world, &prompt, true, 1e9), WF_OK);
    assert_int_not_equal(prompt.zones_seen, 0);
    assert_int_equal(delegate(&deputy, world, &late, false, 5), WF_DEADLINE);
    assert_int_equal(late.discards, 0);
    assert_int_equal(delegate(&deputy, world, &queued, true, 5), WF_DEADLINE);
    assert_int_equal(delegate(&deputy, world, &unhurried, true, INFINITY), WF_OK);

    wf_world_close(world);
    assert_int_equal(sem_post(&late.gate), 0);
    wf_deputy_end(&deputy);
    assert_int_equal(late.zones_seen, prompt.zones_seen);
    assert_int_equal(unhurried.zones_seen, prompt.zones_seen);
    assert_int_equal(queued.zones_seen, 0);
    assert_int_equal(prompt.discards + unhurried.discards, 0);
    assert_true(late.discards == 1 && queued.discards == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_one_late_chore_is_left_behind_with_its_world)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
