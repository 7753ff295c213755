/* Moving to a rebuilt world, and repairing indexes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "hierarchy/world/world.h"
#include "tests/support/keep.h"

/* crypt2 goes, with its links, and the wall grows a door at y = 1 and covers (2,1). */
static void patch(wf_keep *keep, const char *file)
{
    const char *source = keep->source.text;
    wf_test_write(source, "yard.map", "type octile\nheight 3\nwidth 9\nmap\n....@....\n..@......\n.........\n");
    wf_test_write(source, "zones.csv", "name,file,diagonal,snap\nyard,yard.map,none,0.4\ncrypt1,crypt.map,none,0.4\n");
    wf_test_write(source, "places.csv", "name,zone,x,y\nwest,yard,0,0\neast,yard,8,0\nporch,crypt1,0,0\n");
    wf_test_write(source, "links.csv",
                  "name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost\nstairs,yard,8,0,crypt1,0,0,1\n");
    assert_int_equal(wf_build(source, file, NULL, NULL), WF_OK);
}

static void edit_before_patch(wf_keep *keep)
{
    wf_change buried = wf_keep_link("buried", "yard", "west");
    buried.from = (wf_position){"yard", 2, {2, 1, 0}};
    wf_keep_edit(keep, wf_keep_cell(keep, WF_BLOCK, "rock", "yard", 4, 2),
                 wf_keep_cell(keep, WF_CLEAR, "gap", "yard", 0, 0),
                 wf_keep_timed(wf_keep_change(WF_CLOSE_LINK, "door"), 5), wf_keep_instance("a"), buried,
                 wf_keep_timed(wf_keep_change(WF_CLOSE_LINK, "stairs"), 9));
}

static void expect_carried_over(wf_keep *keep, const char *file)
{
    edit_before_patch(keep);
    patch(keep, file ? file : keep->file.text);
    const uint64_t before = wf_keep_revision(keep);
    uint64_t revision;
    assert_int_equal(wf_keep_cost(keep, "west", "east"), -WF_NO_ROUTE);
    assert_int_equal(wf_live_reload(keep->live, file, wf_keep_note, keep, &revision, NULL), WF_OK);
    assert_int_equal(revision, before + 1);
    assert_non_null(strstr(keep->listing, "close door: there is no link \"door\""));
    assert_non_null(strstr(keep->listing, "copy a: there is no zone \"crypt2\""));
    assert_non_null(strstr(keep->listing, "link buried: "));
    for (int start = 0; start < 2; start++) {
        assert_string_equal(wf_keep_list(keep), "block rock, clear gap, close stairs@9, ");
        assert_int_equal(wf_keep_cost(keep, "west", "east"), 10);
        assert_int_equal(wf_keep_revision(keep), revision);
        wf_keep_restart(keep, 0);
    }
    assert_int_equal(keep->warnings, 0);
}

static void edits_are_carried_to_another_file(void **state)
{
    wf_keep *keep = *state;
    expect_carried_over(keep, wf_test_join(keep->folder, "patch.db").text);
}

static void edits_are_carried_over_a_build_in_place(void **state)
{
    expect_carried_over(*state, NULL);
}

static void a_restart_drops_what_a_reload_would_have(void **state)
{
    wf_keep *keep = *state;
    edit_before_patch(keep);
    patch(keep, keep->file.text);
    wf_keep_restart(keep, 0);
    wf_keep_restart(keep, 0);
    assert_string_equal(wf_keep_list(keep), "block rock, clear gap, close stairs@9, ");
    assert_int_equal(keep->warnings, 3);
}

static void a_bad_file_changes_nothing(void **state)
{
    wf_keep *keep = *state;
    wf_keep_edit(keep, wf_keep_link("rift", "west", "east"));
    const uint64_t revision = wf_keep_revision(keep);
    wf_test_write(keep->folder, "junk.db", "not a world, and long enough not to pass for an empty one");
    assert_int_equal(wf_live_reload(keep->live, wf_test_join(keep->folder, "junk.db").text, NULL, NULL, NULL, NULL),
                     WF_BAD_WORLD);
    assert_int_equal(wf_keep_revision(keep), revision);
    assert_int_equal(wf_keep_cost(keep, "west", "east"), 1);
    wf_keep_edit(keep, wf_keep_change(WF_CLOSE_LINK, "rift"));
}

static void a_repair_is_adopted_at_the_same_revision(void **state)
{
    wf_keep *keep = *state;
    const uint64_t revision = wf_keep_revision(keep);
    wf_keep_edit(keep, wf_keep_cell(keep, WF_CLEAR, "gap", "yard", 4, 0), wf_keep_change(WF_CLOSE_LINK, "door"));
    wf_repair_info repair = WF_REPAIR_INFO_INIT;
    wf_live_get_repair_info(keep->live, &repair);
    assert_true(repair.pending || repair.running || repair.count == 1);
    wf_live_settle(keep->live);
    wf_live_get_repair_info(keep->live, &repair);
    assert_true(!repair.pending && !repair.running && repair.count == 1 && repair.seconds > 0);
    wf_world *world = wf_live_snapshot(keep->live);
    assert_false(wf_world_wants_repair(world));
    assert_int_equal(world->revision, revision + 1);
    assert_int_equal(wf_keep_cost_in(world, "west", "east"), 8);
    assert_int_equal(wf_keep_cost_in(world, "west", "tomb"), -WF_NO_ROUTE);
    wf_world_close(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_keep(edits_are_carried_to_another_file),
        wf_test_in_keep(edits_are_carried_over_a_build_in_place),
        wf_test_in_keep(a_restart_drops_what_a_reload_would_have),
        wf_test_in_keep(a_bad_file_changes_nothing),
        wf_test_in_keep(a_repair_is_adopted_at_the_same_revision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
