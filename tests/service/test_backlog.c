/* Who is served and who is refused, played out on a clock of the test's own with one worker. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "service/net/backlog.h"
#include "tests/support/dice.h"

enum { CLIENTS = 64 };

static const double WORK = 60e-6;

typedef struct tally {
    size_t asked, served, refused;
    size_t late, slowly_refused; /* after 20 requests' work, and after 40 */
} tally;

typedef struct shop {
    wf_server_bounds bounds;
    wf_backlog backlog;
    wf_sender senders[CLIENTS][WF_LANE_COUNT];
    tally tallies[CLIENTS];
    double now, work, last_arrival;
    wf_dice dice;
} shop;

static int open_shop(void **state)
{
    shop *made = calloc(1, sizeof *made);
    assert_non_null(made);
    *made = (shop){.bounds = WF_SERVER_BOUNDS_INIT, .backlog.bounds = &made->bounds, .now = 100, .work = WORK};
    *state = made;
    return 0;
}

static void count_refused(shop *self, wf_letter *chain)
{
    for (wf_letter *letter; (letter = chain); free(letter)) {
        chain = letter->newer;
        self->tallies[letter->size].refused++;
        self->tallies[letter->size].slowly_refused += self->now - letter->arrival > 40 * self->work;
    }
}

static void ask(shop *self, size_t client, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        wf_letter *letter = malloc(sizeof *letter), *refused = NULL;
        assert_non_null(letter);
        *letter = (wf_letter){.senders = self->senders[client], .size = client, .arrival = self->now};
        self->tallies[client].asked++;
        wf_backlog_add(&self->backlog, letter, self->now, &refused);
        assert_true(self->backlog.count <= self->bounds.queued);
        count_refused(self, refused);
    }
}

/* One request's time passes. Gives the client who was served, or -1. */
static int serve_one(shop *self)
{
    wf_letter *refused = NULL, *letter = wf_backlog_take(&self->backlog, self->now, &refused);
    count_refused(self, refused);
    const int client = letter ? (int)letter->size : -1;
    if (letter) {
        self->tallies[client].served++;
        self->tallies[client].late += self->now - letter->arrival > 20 * self->work;
        self->last_arrival = letter->arrival;
        wf_backlog_note_work(&self->backlog, self->work);
    }
    free(letter);
    self->now += self->work;
    return client;
}

static void serve_all(shop *self)
{
    while (self->backlog.count > 0)
        serve_one(self);
}

static tally total(const shop *self)
{
    tally sum = {0};
    for (const tally *each = self->tallies; each < self->tallies + CLIENTS; each++)
        sum = (tally){sum.asked + each->asked, sum.served + each->served, sum.refused + each->refused,
                      sum.late + each->late, sum.slowly_refused + each->slowly_refused};
    return sum;
}

static int close_shop(void **state)
{
    shop *self = *state;
    serve_all(self);
    assert_int_equal(total(self).asked, total(self).served + total(self).refused);
    assert_int_equal(self->backlog.senders, 0);
    free(self);
    return 0;
}

/* Requests come at random, at this percentage of what can be served. */
static void offer(shop *self, int percent, int clients, size_t turns)
{
    for (size_t turn = 0; turn < turns; turn++) {
        for (int chance = 0; chance < 4; chance++)
            ask(self, (size_t)wf_roll(&self->dice, 0, clients - 1), wf_chance(&self->dice, percent / 4));
        serve_one(self);
    }
}

static void a_burst_is_served_in_full_however_long_it_takes(void **state)
{
    shop *self = *state;
    self->work = 0.02;
    ask(self, 0, 500);
    serve_all(self);
    assert_int_equal(total(self).served, 500);
}

static void many_kept_in_flight_are_never_refused(void **state)
{
    shop *self = *state;
    for (size_t client = 0; client < 8; client++)
        ask(self, client, 300);
    for (int turn = 0; turn < 50000; turn++)
        ask(self, (size_t)serve_one(self), 1);
    assert_int_equal(total(self).refused, 0);
}

static void a_brief_stall_refuses_nobody(void **state)
{
    shop *self = *state;
    offer(self, 72, 8, 5000);
    ask(self, 0, 5);
    self->now += 0.2;
    for (size_t client = 0; client < 8; client++)
        ask(self, client, 300);
    offer(self, 72, 8, 20000);
    assert_int_equal(total(self).refused, 0);
}

static void expect_timely_under_overload(shop *self, int clients, size_t turns)
{
    const tally before = total(self);
    offer(self, 200, clients, turns);
    serve_all(self);
    const tally after = total(self);
    assert_true(after.served - before.served > turns * 95 / 100);
    assert_true(after.late - before.late < turns / 100);
    assert_true(after.slowly_refused - before.slowly_refused < (after.refused - before.refused) / 3);
}

static void at_twice_capacity_the_served_are_served_in_time(void **state)
{
    shop *self = *state;
    for (int clients = 1; clients <= CLIENTS; clients *= 4) {
        if (clients > 4) /* until the queue first overflows, each waits for a turn of all the others */
            offer(self, 200, clients, 5000);
        expect_timely_under_overload(self, clients, 30000);
        self->now += 10;
    }
}

static void so_are_slow_requests(void **state)
{
    shop *self = *state;
    self->work = 0.02;
    offer(self, 40, 4, 200);
    expect_timely_under_overload(self, 4, 5000);
}

static void refusals_end_with_the_overload(void **state)
{
    shop *self = *state;
    offer(self, 200, 4, 10000);
    offer(self, 60, 4, 10000);
    const size_t refused = total(self).refused;
    ask(self, 0, 500);
    serve_all(self);
    assert_int_equal(total(self).refused, refused);
}

static void a_greedy_client_harms_only_itself(void **state)
{
    shop *self = *state;
    ask(self, 1, 100);
    for (int turn = 0; turn < 20000; turn++) {
        ask(self, 0, 5);
        ask(self, 1, serve_one(self) == 1);
    }
    assert_true(self->tallies[0].refused > 50000);
    assert_int_equal(self->tallies[1].refused, 0);
    assert_true(self->tallies[1].served >= 9999);
}

static void nothing_waits_for_ever_while_the_workers_are_stuck(void **state)
{
    shop *self = *state;
    ask(self, 0, 3);
    for (size_t second = 1; second <= 2; second++) {
        wf_letter *refused = NULL;
        wf_backlog_expire(&self->backlog, self->now += 1.1, &refused);
        count_refused(self, refused);
        assert_int_equal(total(self).refused, second == 1 ? 0 : 3);
    }
}

static void a_paused_client_is_passed_over(void **state)
{
    shop *self = *state;
    self->senders[0][0].paused = true;
    ask(self, 0, 1);
    ask(self, 1, 1);
    assert_int_equal(serve_one(self), 1);
    assert_int_equal(serve_one(self), -1);
    self->senders[0][0].paused = false;
    assert_int_equal(serve_one(self), 0);
}

static void edits_keep_their_order_and_may_wait(void **state)
{
    shop *self = *state;
    self->backlog.in_order = true;
    self->work = 1;
    for (int turn = 0; turn < 100; turn++) {
        const double last = self->last_arrival;
        ask(self, 0, 3);
        serve_one(self);
        assert_true(self->last_arrival >= last && self->last_arrival <= last + (turn ? 1 : INFINITY));
    }
    assert_int_equal(total(self).refused, 0);
}

#define IN_A_SHOP(test) cmocka_unit_test_setup_teardown(test, open_shop, close_shop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_A_SHOP(a_burst_is_served_in_full_however_long_it_takes),
        IN_A_SHOP(many_kept_in_flight_are_never_refused),
        IN_A_SHOP(a_brief_stall_refuses_nobody),
        IN_A_SHOP(at_twice_capacity_the_served_are_served_in_time),
        IN_A_SHOP(so_are_slow_requests),
        IN_A_SHOP(refusals_end_with_the_overload),
        IN_A_SHOP(a_greedy_client_harms_only_itself),
        IN_A_SHOP(nothing_waits_for_ever_while_the_workers_are_stuck),
        IN_A_SHOP(a_paused_client_is_passed_over),
        IN_A_SHOP(edits_keep_their_order_and_may_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
