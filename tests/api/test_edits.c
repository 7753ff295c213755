/* The rules of each change. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/keep.h"

static void expect_refusal(wf_keep *keep, wf_change change, wf_status status, const char *words)
{
    const uint64_t revision = wf_keep_revision(keep);
    assert_int_equal(wf_keep_try(keep, wf_keep_cell(keep, WF_BLOCK, "first", "yard", 4, 2), change), status);
    if (!strstr(keep->error.message, words) || strncmp(keep->error.message, "changes[1]", 10) != 0)
        fail_msg("%s", keep->error.message);
    assert_int_equal(wf_keep_revision(keep), revision);
    assert_null(strstr(wf_keep_list(keep), "first"));
}

static void shapes_come_and_go_independently(void **state)
{
    wf_keep *keep = *state;
    wf_world *before = wf_live_snapshot(keep->live);
    wf_keep_edit(keep, wf_keep_cell(keep, WF_BLOCK, "a", "yard", 4, 2),
                 wf_keep_cell(keep, WF_BLOCK, "b", "yard", 4, 2));
    wf_keep_edit(keep, wf_keep_change(WF_UNBLOCK, "a"));
    assert_int_equal(wf_keep_cost(keep, "west", "east"), -WF_NO_ROUTE);
    wf_keep_edit(keep, wf_keep_cell(keep, WF_CLEAR, "b", "yard", 4, 0));
    assert_int_equal(wf_keep_cost(keep, "west", "east"), 8);
    wf_keep_edit(keep, wf_keep_cell(keep, WF_SET_TERRAIN, "bog", "yard", 4, 0));
    assert_int_equal(wf_keep_cost(keep, "west", "east"), 10);
    wf_keep_restart(keep, 0);
    assert_string_equal(wf_keep_list(keep), "block b, clear b, terrain bog, ");
    assert_int_equal(wf_keep_cost(keep, "west", "east"), 10);
    wf_keep_edit(keep, wf_keep_change(WF_RESTORE, "b"), wf_keep_change(WF_UNBLOCK, "b"));
    assert_int_equal(wf_keep_cost(keep, "west", "east"), 12);
    assert_int_equal(wf_keep_cost_in(before, "west", "east"), 12);
    wf_world_close(before);
}

static void a_polygon_may_turn_either_way(void **state)
{
    static const double clockwise[] = {3.6, 1.6, 4, 2.6, 4.4, 1.6, 3.6, 1.6}, dented[] = {0, 0, 4, 0, 1, 1, 0, 4};
    wf_keep *keep = *state;
    const wf_outline outlines[] = {{sizeof(wf_outline), "yard", .low = -1, .high = 1, clockwise, 4},
                                   {sizeof(wf_outline), "yard", .low = -1, .high = 1, dented, 4}};
    wf_change change = wf_keep_change(WF_BLOCK, "wedge");
    change.outline = &outlines[1];
    expect_refusal(keep, change, WF_BAD_REQUEST, "convex");
    change.outline = &outlines[0];
    wf_keep_edit(keep, change);
    assert_int_equal(wf_keep_cost(keep, "west", "east"), -WF_NO_ROUTE);
}

static void links_are_closed_removed_replaced_and_put_back(void **state)
{
    wf_keep *keep = *state;
    const wf_change close = wf_keep_change(WF_CLOSE_LINK, "door"), remove = wf_keep_change(WF_REMOVE_LINK, "door");
    wf_keep_edit(keep, wf_keep_change(WF_OPEN_LINK, "door"), close, close);
    assert_string_equal(wf_keep_list(keep), "close door, ");
    wf_keep_edit(keep, remove);
    assert_int_equal(wf_keep_cost(keep, "porch", "tomb"), -WF_NO_ROUTE);
    expect_refusal(keep, close, WF_UNKNOWN_NAME, "has been removed");
    wf_keep_edit(keep, wf_keep_link("door", "porch", "tomb"));
    wf_keep_restart(keep, 0);
    assert_int_equal(wf_keep_cost(keep, "porch", "tomb"), 1);
    wf_keep_edit(keep, remove, wf_keep_change(WF_ADD_LINK, "door"));
    assert_string_equal(wf_keep_list(keep), "");
    assert_int_equal(wf_keep_cost(keep, "porch", "tomb"), 9);
}

static void an_instance_takes_its_edits_with_it(void **state)
{
    wf_keep *keep = *state;
    wf_change cast = wf_keep_link("recall", NULL, "west");
    cast.not_in = " yard; a/crypt1 ";
    cast.cost = 100;
    wf_keep_edit(keep, wf_keep_instance("a"), wf_keep_instance("ab"), wf_keep_link("in", "west", "a/porch"), cast,
                 wf_keep_change(WF_CLOSE_LINK, "in"), wf_keep_change(WF_CLOSE_LINK, "a/door"),
                 wf_keep_change(WF_REMOVE_LINK, "a/exit"), wf_keep_change(WF_CLOSE_LINK, "ab/exit"),
                 wf_keep_link("a/mine", "east", "west"), wf_keep_change(WF_CLOSE_LINK, "a/mine"),
                 wf_keep_timed(wf_keep_cell(keep, WF_BLOCK, "rock", "a/crypt2", 2, 0), 5));
    assert_int_equal(wf_keep_cost(keep, "a/porch", "a/tomb"), -WF_NO_ROUTE);
    assert_int_equal(wf_keep_cost(keep, "ab/porch", "ab/tomb"), 9);
    expect_refusal(keep, wf_keep_change(WF_CLOSE_LINK, "a/stairs"), WF_UNKNOWN_NAME, "no link");
    expect_refusal(keep, wf_keep_change(WF_CLOSE_LINK, "ab/dor"), WF_UNKNOWN_NAME, "mean \"ab/door\"");
    wf_keep_edit(keep, wf_keep_change(WF_REMOVE_INSTANCE, "a"), wf_keep_instance("a"));
    assert_string_equal(wf_keep_list(keep), "copy ab, close ab/exit, link a/mine, close a/mine, copy a, ");
    assert_int_equal(wf_keep_cost(keep, "a/porch", "west"), 29);
}

static void one_bad_change_is_named_and_applies_none(void **state)
{
    wf_keep *keep = *state;
    wf_change link = wf_keep_link("rift", "west", "east");
    expect_refusal(keep, wf_keep_cell(keep, WF_BLOCK, "first", "yard", 1, 1), WF_CONFLICT, "(\"first\"): the name");
    expect_refusal(keep, wf_keep_cell(keep, WF_BLOCK, "b", "yarn", 1, 1), WF_UNKNOWN_NAME, "mean \"yard\"");
    expect_refusal(keep, wf_keep_cell(keep, WF_BLOCK, "b", "yard", NAN, 1), WF_BAD_REQUEST, "coordinate");
    expect_refusal(keep, wf_keep_change(WF_BLOCK, "b"), WF_BAD_REQUEST, "shape");
    expect_refusal(keep, wf_keep_change(WF_UNBLOCK, "frist"), WF_UNKNOWN_NAME, "mean \"first\"");
    expect_refusal(keep, wf_keep_change(WF_UNBLOCK, NULL), WF_BAD_REQUEST, "name is missing");
    expect_refusal(keep, wf_keep_change(WF_UNBLOCK, "\xff"), WF_BAD_REQUEST, "UTF-8");
    expect_refusal(keep, wf_keep_change(WF_ADD_LINK, "rift"), WF_BAD_REQUEST, "no ends");
    expect_refusal(keep, wf_keep_link("door", "west", "east"), WF_CONFLICT, "in use");
    expect_refusal(keep, wf_keep_link("rift", "west", NULL), WF_BAD_REQUEST, "nowhere");
    expect_refusal(keep, wf_keep_link("rift", "west", "yard"), WF_UNKNOWN_NAME, "not a place");
    expect_refusal(keep, wf_keep_instance("a/b"), WF_BAD_REQUEST, "cannot hold");
    expect_refusal(keep, wf_keep_timed(link, -1), WF_BAD_REQUEST, "lifetime");
    link.condition = "magic >=";
    expect_refusal(keep, link, WF_BAD_REQUEST, "requires");
    assert_int_equal(wf_keep_edit_all(keep, &link, 0), WF_BAD_REQUEST);
    assert_int_equal(wf_keep_edit_all(keep, &link, 100001), WF_TOO_LARGE);
}

static void a_link_needs_floor_for_as_long_as_it_lasts(void **state)
{
    wf_keep *keep = *state;
    wf_change link = wf_keep_link("rift", "yard", "tomb");
    link.from = (wf_position){"yard", 2, {4, 0, 0}};
    expect_refusal(keep, link, WF_OFF_MAP, "floor");
    wf_keep_edit(keep, wf_keep_cell(keep, WF_CLEAR, "low", "yard", 4, 1));
    expect_refusal(keep, link, WF_OFF_MAP, "floor");
    wf_keep_edit(keep, wf_keep_timed(wf_keep_cell(keep, WF_CLEAR, "high", "yard", 4, 0), 5), link);
    expect_refusal(keep, wf_keep_change(WF_RESTORE, "high"), WF_CONFLICT, "clashes with \"rift\"");
    wf_keep_pass(keep, 5);
    assert_string_equal(wf_keep_list(keep), "clear low, ");
    assert_int_equal(keep->warnings, 1);
}

static void an_id_is_applied_once(void **state)
{
    wf_keep *keep = *state;
    const wf_change rift = wf_keep_link("rift", "west", "east"), other = wf_keep_instance("a");
    const wf_edit_options options = {sizeof options, "id-1", true};
    uint64_t first, second;
    assert_int_equal(wf_live_edit(keep->live, &rift, 1, &options, &first, NULL), WF_OK);
    wf_keep_edit(keep, wf_keep_change(WF_REMOVE_LINK, "rift"));
    wf_keep_restart(keep, 0);
    assert_int_equal(wf_live_edit(keep->live, &rift, 1, &options, &second, NULL), WF_OK);
    assert_int_equal(first, second);
    assert_int_equal(wf_live_edit(keep->live, &other, 1, &options, &second, NULL), WF_CONFLICT);
    assert_string_equal(wf_keep_list(keep), "");
    assert_true(wf_live_await(keep->live, first + 1, 0));
    assert_false(wf_live_await(keep->live, first + 2, 0.001));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_keep(shapes_come_and_go_independently),
        wf_test_in_keep(a_polygon_may_turn_either_way),
        wf_test_in_keep(links_are_closed_removed_replaced_and_put_back),
        wf_test_in_keep(an_instance_takes_its_edits_with_it),
        wf_test_in_keep(one_bad_change_is_named_and_applies_none),
        wf_test_in_keep(a_link_needs_floor_for_as_long_as_it_lasts),
        wf_test_in_keep(an_id_is_applied_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
