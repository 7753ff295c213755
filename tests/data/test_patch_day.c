#include "tests/data/test_journal_sample.h"

#define DOOR_COST "SELECT cost FROM links"

/* Returns its revision. */
static uint64_t assert_door_is(const char *file, bool open)
{
    wf_world *world = NULL;
    wf_planner *planner = NULL;
    const wf_trip *trip = NULL;
    wf_world_info info = WF_WORLD_INFO_INIT;
    assert_ok(wf_world_open(file, NULL, &world, &error));
    assert_ok(wf_planner_create(world, &planner, &error));
    const wf_position from = {"room", 2, {0, 0, 0}}, to = {"hall", 2, {4, 0, 0}};
    assert_int_equal(wf_route(planner, &from, &to, NULL, &trip, NULL), open ? WF_OK : WF_NO_ROUTE);
    wf_world_get_info(world, &info);
    wf_planner_destroy(planner);
    wf_world_close(world);
    return info.revision;
}

static wf_status reload_from(const char *file)
{
    wf_database database;
    wf_ledger *next = next_ledger(SIZE_MAX);
    assert_ok(wf_database_open(&database, file, &error));
    wf_status status = wf_journal_reload(journal, &database, "", &(wf_commit){.before = ledger, .after = next}, &error);
    wf_database_close(&database);
    return settle(status, next);
}

static void serve_with_the_door_shut(void)
{
    open_journal();
    assert_ok(close_door("a", 0));
}

static void a_rebuild_keeps_edits_and_names_those_that_lapse(void **folder)
{
    build_sample(*folder);
    crash_after(serve_with_the_door_shut);
    assert_ok(build_to(world_file.text, "door", 20));
    assert_null(strstr(told.text, "edit"));
    assert_int_equal(wf_test_count_files(*folder), 2);
    assert_int_equal(assert_door_is(world_file.text, false), 2);
    assert_ok(build_to(world_file.text, "gate", 20));
    assert_contains(told.text, "the edit \"door\" no longer applies");
    assert_int_equal(assert_door_is(world_file.text, true), 3);
    open_journal();
    assert_int_equal(ledger->entries.count, 0);
    assert_int_equal(recall("a"), 1);
    close_journal();
}

static void build_between_edits(void)
{
    serve_with_the_door_shut();
    assert_ok(build_to(world_file.text, "door", 20));
    assert_ok(close_door("b", 0));
}

static void a_build_over_a_served_world_loses_no_edit(void **folder)
{
    build_sample(*folder);
    crash_after(build_between_edits);
    assert_int_equal(ask(DOOR_COST), 20);
    assert_int_equal(assert_door_is(world_file.text, false), 3); /* the world changed after the last edit */
    open_journal();
    assert_int_equal(recall("b"), 2);
    assert_ok(build_to(world_file.text, "gate", 30));
    assert_contains(told.text, "the edit \"door\" no longer applies");
    assert_ok(reload_from(world_file.text));
    close_journal();
    assert_int_equal(ask(DOOR_COST), 30);
    assert_int_equal(wf_test_count_files(*folder), 2);
}

static void a_reload_from_elsewhere_lasts_or_changes_nothing(void **folder)
{
    build_sample(*folder);
    wf_test_path other = wf_test_join(*folder, "other.db");
    assert_ok(build_to(other.text, "door", 20));
    serve_with_the_door_shut();
    limit_file_size(150000);
    wf_status status = reload_from(other.text);
    limit_file_size(0);
    assert_int_equal(status, WF_IO_ERROR);
    assert_int_equal(ask(DOOR_COST), 10);
    assert_ok(reload_from(other.text));
    close_journal();
    assert_int_equal(ask(DOOR_COST), 20);
    assert_int_equal(ask("SELECT count(*) FROM index_cache"), ask_file(other.text, "SELECT count(*) FROM index_cache"));
    assert_int_equal(assert_door_is(world_file.text, false), 2);
    assert_int_equal(assert_door_is(other.text, true), 0);
}

static void a_file_put_in_its_place_is_given_the_edits(void **folder)
{
    enum { MOVED, COPIED, LINKED };
    build_sample(*folder);
    wf_test_path other = wf_test_join(*folder, "other.db");
    for (int way = MOVED; way <= LINKED; way++) {
        char id[] = {(char)('a' + way), 0};
        if (way == LINKED) {
            assert_int_equal(rename(world_file.text, wf_test_join(*folder, "first.db").text), 0);
            assert_int_equal(symlink("first.db", world_file.text), 0);
        }
        (void)unlink(other.text);
        assert_ok(build_to(other.text, "door", 20 + way));
        open_journal();
        assert_ok(close_door(id, 0));
        wf_bytes bytes = wf_test_read(*folder, "other.db");
        if (way == MOVED)
            assert_int_equal(rename(other.text, world_file.text), 0);
        else if (way == COPIED)
            wf_test_write_bytes(*folder, "world.db", bytes.items, bytes.count);
        else
            assert_true(unlink(world_file.text) == 0 && symlink("other.db", world_file.text) == 0);
        wf_array_free(&bytes);
        assert_int_equal(close_door(NULL, 0), WF_IO_ERROR);
        assert_contains(error.message, "reload it first");
        assert_int_equal(assert_door_is(world_file.text, true), 0); /* the old file's log is not applied to it */
        assert_ok(reload_from(world_file.text));
        assert_int_equal(recall(id), way == COPIED ? 0 : 3 * way + 1);
        assert_ok(close_door(NULL, 0));
        close_journal();
        assert_int_equal(ask(DOOR_COST), 20 + way);
        assert_int_equal(assert_door_is(world_file.text, false), 3 * way + 3);
        assert_int_equal(wf_test_count_files(*folder), 2 + way);
    }
}

static void a_dead_servers_log_is_not_applied_to_another_file(void **folder)
{
    build_sample(*folder);
    wf_test_path other = wf_test_join(*folder, "other.db");
    assert_ok(build_to(other.text, "gate", 20));
    crash_after(serve_with_the_door_shut);
    assert_int_equal(rename(other.text, world_file.text), 0);
    open_journal();
    assert_int_equal(ledger->revision, 0);
    assert_ok(close_door(NULL, 0));
    close_journal();
    assert_int_equal(ask("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
}

static void a_backup_of_a_served_world_is_one_whole_file(void **folder)
{
    build_sample(*folder);
    wf_test_path copy = wf_test_join(*folder, "copy.db");
    assert_int_equal(chmod(world_file.text, 0600), 0);
    serve_with_the_door_shut();
    assert_ok(wf_backup(world_file.text, copy.text, &error));
    assert_ok(close_door("b", 0));
    limit_file_size(40000);
    wf_status status = wf_backup(world_file.text, copy.text, &error);
    limit_file_size(0);
    assert_int_equal(status, WF_IO_ERROR);
    assert_int_equal(assert_door_is(copy.text, false), 1);
    assert_ok(wf_backup(world_file.text, copy.text, &error));
    assert_int_equal(assert_door_is(copy.text, false), 2);
    assert_int_equal(ask_file(copy.text, "SELECT journal_mode = 'delete' FROM pragma_journal_mode"), 1);
    assert_int_equal(wf_backup(copy.text, world_file.text, &error), WF_CONFLICT);
    assert_ok(close_door("c", 0));
    close_journal();
    assert_int_equal(wf_test_count_files(*folder), 3);
    struct stat about;
    assert_true(stat(copy.text, &about) == 0 && (about.st_mode & 0777) == 0600);
}

static void a_backup_overwrites_only_another_world(void **folder)
{
    build_sample(*folder);
    wf_test_path novel = wf_test_join(*folder, "novel"), alias = wf_test_join(*folder, "alias.db");
    wf_test_write(*folder, "novel", "my novel");
    assert_int_equal(wf_backup(world_file.text, novel.text, &error), WF_BAD_WORLD);
    assert_contains(error.message, "it was not replaced");
    assert_int_equal(wf_backup(novel.text, world_file.text, &error), WF_BAD_WORLD);
    assert_int_equal(link(world_file.text, alias.text), 0);
    assert_int_equal(wf_backup(world_file.text, alias.text, &error), WF_BAD_REQUEST);
    assert_contains(error.message, "is the world itself");
    assert_int_equal(wf_backup(world_file.text, NULL, &error), WF_BAD_REQUEST);
    assert_int_equal(wf_test_count_files(*folder), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_folder(a_rebuild_keeps_edits_and_names_those_that_lapse),
        wf_test_in_folder(a_build_over_a_served_world_loses_no_edit),
        wf_test_in_folder(a_reload_from_elsewhere_lasts_or_changes_nothing),
        wf_test_in_folder(a_file_put_in_its_place_is_given_the_edits),
        wf_test_in_folder(a_dead_servers_log_is_not_applied_to_another_file),
        wf_test_in_folder(a_backup_of_a_served_world_is_one_whole_file),
        wf_test_in_folder(a_backup_overwrites_only_another_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
