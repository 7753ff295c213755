/* Changes that take themselves back. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include <cmocka.h>

#include "tests/support/keep.h"

static void each_kind_of_change_is_taken_back(void **state)
{
    wf_keep *keep = *state;
    wf_keep_edit(keep, wf_keep_cell(keep, WF_BLOCK, "old", "yard", 1, 1),
                 wf_keep_cell(keep, WF_CLEAR, "old", "yard", 4, 1), wf_keep_link("old", "tomb", "porch"),
                 wf_keep_instance("old"), wf_keep_change(WF_CLOSE_LINK, "exit"));
    const wf_change changes[] = {wf_keep_cell(keep, WF_BLOCK, "new", "yard", 4, 2),
                                 wf_keep_change(WF_UNBLOCK, "old"),
                                 wf_keep_cell(keep, WF_CLEAR, "new", "yard", 4, 0),
                                 wf_keep_cell(keep, WF_SET_TERRAIN, "new", "yard", 0, 0),
                                 wf_keep_change(WF_RESTORE, "old"),
                                 wf_keep_change(WF_CLOSE_LINK, "door"),
                                 wf_keep_change(WF_OPEN_LINK, "exit"),
                                 wf_keep_link("new", "west", "tomb"),
                                 wf_keep_change(WF_REMOVE_LINK, "old"),
                                 wf_keep_change(WF_REMOVE_LINK, "exit"),
                                 wf_keep_instance("new"),
                                 wf_keep_change(WF_REMOVE_INSTANCE, "old")};
    static const char *const lasting[] = {"block old, ", "clear old, ", "link old, ", "copy old, ", "close exit, "};
    const size_t length = strlen(wf_keep_list(keep));
    for (size_t i = 0; i < WF_COUNT_OF(changes); i++) {
        wf_keep_edit(keep, wf_keep_timed(changes[i], 10));
        wf_keep_restart(keep, 9);
        assert_non_null(strchr(wf_keep_list(keep), '@'));
        if (i % 2)
            wf_keep_restart(keep, 1);
        else
            wf_keep_pass(keep, 1);
        assert_int_equal(strlen(wf_keep_list(keep)), length);
        for (size_t j = 0; j < WF_COUNT_OF(lasting); j++)
            assert_non_null(strstr(keep->listing, lasting[j]));
        assert_int_equal(wf_keep_cost(keep, "west", "tomb"), 20);
    }
    assert_int_equal(keep->warnings, 0);
}

static void a_later_change_cancels_or_restarts_a_lifetime(void **state)
{
    wf_keep *keep = *state;
    const wf_change open = wf_keep_change(WF_OPEN_LINK, "door"),
                    rock = wf_keep_cell(keep, WF_BLOCK, "rock", "yard", 1, 1);
    wf_keep_edit(keep, wf_keep_timed(open, 10), wf_keep_timed(rock, 10));
    assert_string_equal(wf_keep_list(keep), "block rock@10, ");
    wf_keep_edit(keep, wf_keep_change(WF_UNBLOCK, "rock"), rock, wf_keep_change(WF_CLOSE_LINK, "door"),
                 wf_keep_timed(open, 10));
    wf_keep_pass(keep, 6);
    wf_keep_edit(keep, wf_keep_timed(open, 10));
    wf_keep_pass(keep, 6);
    assert_string_equal(wf_keep_list(keep), "block rock, open door@16, ");
    const uint64_t revision = wf_keep_revision(keep);
    wf_keep_pass(keep, 4);
    assert_int_equal(wf_keep_cost(keep, "porch", "tomb"), -WF_NO_ROUTE);
    keep->listing[0] = '\0';
    assert_int_equal(wf_live_visit_log(keep->live, revision, wf_keep_note, keep, NULL), WF_OK);
    assert_string_equal(keep->listing, "close door, ");
}

static void an_instance_returns_with_its_lasting_edits(void **state)
{
    wf_keep *keep = *state;
    const wf_change away = wf_keep_timed(wf_keep_change(WF_REMOVE_INSTANCE, "a"), 10);
    wf_keep_edit(keep, wf_keep_instance("a"), wf_keep_link("in", "west", "a/porch"),
                 wf_keep_change(WF_CLOSE_LINK, "in"), wf_keep_change(WF_REMOVE_LINK, "a/exit"),
                 wf_keep_timed(wf_keep_cell(keep, WF_BLOCK, "brief", "a/crypt1", 2, 0), 50), away);
    wf_keep_restart(keep, 10);
    assert_string_equal(wf_keep_list(keep), "copy a, link in, close in, unlink a/exit, ");
    wf_keep_edit(keep, away, wf_keep_timed(wf_keep_instance("a"), 20),
                 wf_keep_timed(wf_keep_cell(keep, WF_BLOCK, "brief", "a/crypt1", 2, 0), 20));
    wf_keep_pass(keep, 10);
    assert_string_equal(wf_keep_list(keep), "copy a@30, block brief@30, ");
    wf_keep_pass(keep, 10);
    assert_string_equal(wf_keep_list(keep), "");
    assert_int_equal(keep->warnings, 0);
}

static void lifetimes_end_unasked_by_the_real_clock(void **state)
{
    wf_keep *keep = *state;
    const uint64_t revision = wf_keep_revision(keep);
    wf_live_close(keep->live);
    assert_int_equal(wf_live_open(keep->file.text, NULL, &keep->live, NULL), WF_OK);
    wf_keep_edit(keep, wf_keep_timed(wf_keep_change(WF_CLOSE_LINK, "door"), 0.02));
    assert_true(wf_live_await(keep->live, revision + 2, 60));
    assert_string_equal(wf_keep_list(keep), "");
}

static void a_full_disk_leaves_memory_as_the_file_is(void **state)
{
    wf_keep *keep = *state;
    struct rlimit limit;
    wf_keep_edit(keep, wf_keep_timed(wf_keep_change(WF_CLOSE_LINK, "door"), 5));
    assert_true(getrlimit(RLIMIT_FSIZE, &limit) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, limit.rlim_max}), 0);
    wf_keep_pass(keep, 5);
    const wf_status status = wf_keep_try(keep, wf_keep_instance("a"));
    wf_keep_list(keep);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(status, WF_IO_ERROR);
    assert_string_equal(keep->listing, "close door@5, ");
    assert_int_equal(keep->warnings, 1);
    wf_keep_edit(keep, wf_keep_instance("b"));
    assert_string_equal(wf_keep_list(keep), "copy b, ");
    wf_keep_restart(keep, 0);
    assert_string_equal(wf_keep_list(keep), "copy b, ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_keep(each_kind_of_change_is_taken_back),
        wf_test_in_keep(a_later_change_cancels_or_restarts_a_lifetime),
        wf_test_in_keep(an_instance_returns_with_its_lasting_edits),
        wf_test_in_keep(lifetimes_end_unasked_by_the_real_clock),
        wf_test_in_keep(a_full_disk_leaves_memory_as_the_file_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
