/* Judging a track that goes on from a carry, in a world that may have changed meanwhile. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include <cmocka.h>

#include "tests/support/court.h"

static void any_damage_to_a_carry_is_an_error(void **state)
{
    (void)state;
    char carry[1024];
    wf_expect_ruling("valid", wf_sighted(0, "field", 0, 0), wf_sighted(1, "field", 3, 2));
    const int length = snprintf(carry, sizeof carry, "%s", wf_court.verdict->carry);
    wf_court.options.carry = carry;
    for (int i = 0; i < length; i++) {
        const char kept = carry[i], wrong[] = {0, '!', kept == 'A' ? 'B' : 'A'};
        for (size_t k = 0; k < sizeof wrong; k++) {
            carry[i] = wrong[k];
            assert_int_equal(wf_verify(wf_court.planner, NULL, 0, &wf_court.options, &wf_court.verdict, NULL),
                             WF_BAD_REQUEST);
        }
        carry[i] = kept;
    }
    wf_expect_ruling("bad_time 0", wf_sighted(0.5, "field", 3, 2));
}

static void edit_and_turn(wf_keep *keep, wf_change change)
{
    wf_keep_edit(keep, change);
    wf_world *now = wf_live_snapshot(keep->live);
    assert_int_equal(wf_planner_set_world(wf_court.planner, now, NULL), WF_OK);
    wf_world_close(now);
}

static void what_shut_behind_a_player_is_not_held_against_them(void **state)
{
    wf_keep *keep = *state;
    char carry[1024];
    wf_clear_court(state);
    edit_and_turn(keep, wf_keep_instance("run"));
    wf_expect_ruling("valid", wf_sighted(0, "run/crypt1", 4, 0), wf_sighted(1, "run/crypt2", 0, 0));
    wf_expect_ruling("valid", wf_sighted(0, "yard", 3, 2));
    (void)snprintf(carry, sizeof carry, "%s", wf_court.verdict->carry);
    edit_and_turn(keep, wf_keep_change(WF_CLOSE_LINK, "door"));
    edit_and_turn(keep, wf_keep_cell(keep, WF_BLOCK, "rock", "yard", 4, 2));
    wf_expect_ruling("no_way 1", wf_sighted(0, "yard", 2, 2), wf_sighted(4, "yard", 6, 2));
    wf_expect_ruling("valid", wf_sighted(0, "yard", 2, 2), wf_sighted(4, "yard", 6, 2)->revision = 2);
    wf_expect_ruling("link_not_allowed 1", wf_sighted(0, "crypt1", 4, 0), wf_sighted(1, "crypt2", 0, 0)->revision = 2);
    wf_expect_ruling("valid", wf_sighted(0, "crypt1", 4, 0), wf_sighted(1, "crypt2", 0, 0)->revision = 1);
    wf_expect_ruling("valid", wf_sighted(0, "yard", 4, 2)->revision = 0, wf_sighted(2, "yard", 6, 2));
    wf_court.options.carry = carry;
    wf_expect_ruling("valid", wf_sighted(3, "yard", 6, 2));
    wf_court.options.carry = NULL;
    wf_court.options.seconds = 600;
    wf_keep_pass(keep, (int)(time(NULL) - 1700000000));
    edit_and_turn(keep, wf_keep_cell(keep, WF_BLOCK, "new", "crypt1", 2, 0));
    wf_expect_ruling("valid", wf_sighted(0, "crypt1", 0, 0), wf_sighted(4, "crypt1", 4, 0));
    wf_expect_ruling("no_way 1", wf_sighted(0, "crypt1", 0, 0),
                     wf_sighted(4, "crypt1", 4, 0)->revision = wf_keep_revision(keep));
    wf_expect_ruling("no_way 1", wf_sighted(0, "yard", 2, 2), wf_sighted(4, "yard", 6, 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(any_damage_to_a_carry_is_an_error, wf_clear_court),
        wf_test_in_keep(what_shut_behind_a_player_is_not_held_against_them),
    };
    return cmocka_run_group_tests(tests, wf_open_court, wf_close_court);
}
