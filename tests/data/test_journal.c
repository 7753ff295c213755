#include "tests/data/test_journal_sample.h"

static void keeps_every_value_of_a_change(void **folder)
{
    static const double corners[] = {0.1, 1e-300, 2, 1.0 / 3, -1, 3};
    static const char *const zones[] = {"room", "h\xC3\xA5ll \"2\""};
    wf_outline outline = {sizeof outline, "room", {-1, 0.1}, {2, 3}, 0.25, -4, 5, corners, 3};
    wf_change change = {sizeof change,
                        WF_ADD_LINK,
                        "it's",
                        1.5,
                        &outline,
                        "mud",
                        {zones, 2},
                        {"room", 2, {1, 2, 0}},
                        {"hall", 3, {3, 4, 5}},
                        "ferry",
                        "",
                        "level >= 2",
                        "hub",
                        "cave",
                        0.7,
                        0,
                        INT64_MAX,
                        true,
                        true,
                        {0, 1, 2.5, 3}};
    build_sample(*folder);
    open_journal();
    assert_ok(commit_change(&change, NULL, 0, 100, true));
    close_journal();
    assert_int_equal(wf_test_count_files(*folder), 2);
    assert_int_equal(ask("SELECT change ->> 'price' FROM edits WHERE change ->> 'type' = 'add_link'"), INT64_MAX);
    open_journal();
    assert_true(ledger->revision == 1 && ledger->narrowed == 1 && ledger->widened == 0 && ledger->entries.count == 1);
    const wf_change *read = &ledger->entries.items[0]->change;
    assert_memory_equal(read->outline->corners, corners, sizeof corners);
    assert_true(read->outline->min[1] == 0.1 && read->outline->max[0] == 2 && read->outline->radius == 0.25);
    assert_true(read->outline->low == -4 && read->outline->high == 5 && read->outline->corner_count == 3);
    assert_true(read->from.axes == 2 && read->from.at.y == 2 && read->to.axes == 3 && read->to.at.z == 5);
    assert_true(read->lifetime == 1.5 && read->cost == 0.7 && read->trigger == 0 && read->both_ways);
    char texts[200];
    (void)snprintf(texts, sizeof texts, "%s|%s|%s|%s|%s|%s|%s|%s|%s|%s", read->name, read->outline->zone, read->terrain,
                   read->from.name, read->to.name, read->kind, read->data, read->condition, read->hub, read->not_in);
    assert_string_equal(texts, "it's|room|mud|room|hall|ferry||level >= 2|hub|cave");
    assert_string_equal(read->zones.items[1], zones[1]);
    close_journal();
}

static bool note_record(void *context, const wf_edit_record *found)
{
    char *text = context;
    size_t used = strlen(text);
    (void)snprintf(text + used, 100 - used, "%" PRIu64 ":%s:%s:%g ", found->revision, found->id, found->change->name,
                   found->expires);
    return true;
}

static void remembers_ids_and_lists_the_log(void **folder)
{
    build_sample(*folder);
    open_journal();
    wf_change other = closing("gate");
    other.lifetime = 5;
    assert_ok(close_door("a", 100));
    assert_ok(close_door("", 100));
    assert_ok(close_door("", 100));
    assert_ok(commit_change(&other, "b", 1, 100, true));
    close_journal();
    open_journal();
    assert_int_equal(ledger->entries.count, 2);
    assert_int_equal(recall("a"), 1);
    assert_int_equal(recall("c"), 0);
    uint64_t revision = 0;
    assert_int_equal(wf_journal_recall(journal, "a", &other, 1, &revision, &error), WF_CONFLICT);
    assert_contains(error.message, "\"a\" was used for other changes, at revision 1");
    char listed[100] = "";
    assert_ok(wf_journal_visit(journal, 2, note_record, listed, &error));
    assert_ok(wf_journal_visit(journal, UINT64_MAX, note_record, listed, &error));
    assert_string_equal(listed, "3::door:0 4:b:gate:105 ");
    close_journal();
}

static void forgets_only_what_is_both_old_and_far_behind(void **folder)
{
    build_sample(*folder);
    open_journal();
    assert_ok(close_door("first", 0));
    for (int i = 0; i < 70; i++)
        assert_ok(close_door(NULL, 1e6));
    assert_int_equal(recall("first"), 1);
    ledger->revision += WF_LOG_KEPT_REVISIONS;
    for (int i = 0; i < 70; i++)
        assert_ok(close_door(NULL, 1e6 + WF_LOG_KEPT_SECONDS));
    assert_int_equal(recall("first"), 0);
    assert_int_equal(ask("SELECT count(*) FROM edit_log"), 140);
    char listed[100] = "";
    assert_int_equal(wf_journal_visit(journal, 0, note_record, listed, &error), WF_CONFLICT);
    assert_contains(error.message, "since revision 1;");
    assert_ok(wf_journal_visit(journal, 1, note_record, listed, &error));
    for (int i = 0; i < 70; i++)
        assert_ok(close_door(NULL, 2e6));
    assert_int_equal(ask("SELECT count(*) FROM edit_log"), 140);
    assert_int_equal(ask("SELECT count(*) FROM edits"), 1);
    close_journal();
}

static void edit_for_ever(int acknowledged)
{
    open_journal();
    for (wf_change change = closing("door");;)
        if (commit_change(&change, NULL, 2, 0, ledger->revision % 2) != WF_OK ||
            write(acknowledged, &ledger->revision, sizeof ledger->revision) < 0)
            _exit(1);
}

static void a_kill_loses_nothing_and_frees_the_lock(void **folder)
{
    build_sample(*folder);
    for (unsigned round = 0; round < 12; round++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        pid_t child = fork();
        if (child == 0)
            edit_for_ever(ends[1]);
        close(ends[1]);
        uint64_t last = 0;
        for (int i = 0; i < 3; i++)
            assert_int_equal(read(ends[0], &last, sizeof last), sizeof last);
        if (round == 0)
            assert_int_equal(wf_journal_open(world_file.text, &journal, &error), WF_CONFLICT);
        usleep(round * 370);
        assert_int_equal(kill(child, SIGKILL), 0);
        assert_int_equal(waitpid(child, NULL, 0), child);
        while (read(ends[0], &last, sizeof last) > 0)
            continue;
        close(ends[0]);
        open_journal();
        assert_in_range(ledger->revision, last, last + 1);
        assert_int_equal(ledger->entries.count, 3);
        assert_int_equal(ledger->entries.items[2]->revision, ledger->revision);
        assert_int_equal(ask("SELECT count(*) FROM edit_log"), ledger->revision);
        close_journal();
    }
    assert_int_equal(wf_test_count_files(*folder), 2);
}

static void edit_after_a_rival_and_a_reader(void)
{
    wf_journal *rival = NULL;
    wf_world *world = NULL;
    open_journal();
    if (wf_journal_open(world_file.text, &rival, &error) != WF_CONFLICT || !strstr(error.message, "admin socket") ||
        wf_world_open(world_file.text, NULL, &world, NULL) != WF_OK)
        _exit(1);
    /* Had SQLite's locks been dropped, another process would take itself for the last, and remove the log. */
    if (fork() == 0) {
        execl("/usr/bin/python3", "/usr/bin/python3", "-Ic",
              "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('SELECT * FROM edits'); c.close()",
              world_file.text, (char *)NULL);
        _exit(1);
    }
    int how = 1;
    if (wait(&how) < 0 || how != 0 || close_door("a", 0) != WF_OK)
        _exit(1);
}

static void other_users_of_the_file_cost_no_edit(void **folder)
{
    build_sample(*folder);
    crash_after(edit_after_a_rival_and_a_reader);
    open_journal();
    assert_int_equal(recall("a"), 1);
    close_journal();
}

static int sync_count;
static const sqlite3_io_methods *usual_methods;
static int (*usual_open)(sqlite3_vfs *, const char *, sqlite3_file *, int, int *);

static int count_sync(sqlite3_file *file, int flags)
{
    sync_count++;
    return usual_methods->xSync(file, flags);
}

static int open_counting(sqlite3_vfs *system, const char *name, sqlite3_file *file, int flags, int *given)
{
    static sqlite3_io_methods counting;
    int result = usual_open(system, name, file, flags, given);
    if (result == SQLITE_OK && flags & SQLITE_OPEN_WAL) {
        usual_methods = file->pMethods;
        counting = *usual_methods;
        counting.xSync = count_sync;
        file->pMethods = &counting;
    }
    return result;
}

static void a_durable_commit_takes_one_sync(void **folder)
{
    build_sample(*folder);
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    usual_open = system->xOpen;
    system->xOpen = open_counting;
    open_journal();
    wf_change change = closing("door");
    assert_ok(close_door(NULL, 0));
    sync_count = 0;
    assert_ok(close_door(NULL, 0));
    assert_int_equal(sync_count, 0);
    assert_ok(commit_change(&change, "a", 0, 0, true));
    assert_int_equal(sync_count, 1);
    close_journal();
    system->xOpen = usual_open;
}

static void a_full_disk_stores_nothing_until_there_is_room(void **folder)
{
    build_sample(*folder);
    open_journal();
    assert_ok(close_door("a", 0));
    limit_file_size(20000);
    wf_status status = close_door("b", 0), again = close_door("b", 0);
    limit_file_size(0);
    assert_true(status == WF_IO_ERROR && again == WF_IO_ERROR);
    assert_int_equal(ask("SELECT revision FROM edit_state"), 1);
    assert_int_equal(ask("SELECT sum(revision) FROM edits"), 1);
    assert_int_equal(recall("b"), 0);
    assert_ok(close_door("b", 0));
    close_journal();
    assert_int_equal(ask("SELECT sum(revision) FROM edit_log"), 3);
}

static void a_read_only_world_opens_but_takes_no_edits(void **folder)
{
    build_sample(*folder);
    open_journal();
    assert_ok(close_door("a", 0));
    close_journal();
    for (int round = 0; round < (geteuid() == 0 ? 1 : 2); round++) {
        assert_int_equal(chmod(world_file.text, round ? 0644 : 0444), 0);
        assert_int_equal(chmod(*folder, round ? 0555 : 0700), 0);
        open_journal();
        assert_int_equal(close_door("b", 0), WF_IO_ERROR);
        assert_contains(error.message, "takes no edits");
        assert_int_equal(recall("a"), 1);
        assert_int_equal(wf_test_count_files(*folder), 2);
        close_journal();
        assert_int_equal(chmod(*folder, 0700), 0);
    }
}

static void refuses_bad_rows_by_their_place_until_built_again(void **folder)
{
    static const char *const cases[][2] = {
        {"UPDATE edits SET change = '[', serial = 1", "table edits, row 1: a change must be a JSON object"},
        {"UPDATE edits SET change = json_set(change, '$.type', 'smash')", "a known \"type\""},
        {"UPDATE edits SET change = json_set(change, '$.type', 'block')", "incomplete"},
        {"UPDATE edits SET change = json_set(change, '$.name', 1)", "\"name\" has the wrong form"},
        {"UPDATE edits SET change = json_set(change, '$.corners', json('[1, 2, 3]'))", "\"corners\""},
        {"UPDATE edits SET change = json_set(change, '$.nmae', 1)", "unknown key"},
        {"UPDATE edits SET serial = 1000", "below next_serial"},
        {"UPDATE edits SET revision = -1", "its revision"},
        {"UPDATE edits SET due = 9e999", "its due time"},
        {"UPDATE edit_state SET remade = 1000", "table edit_state, column remade"},
        {"DELETE FROM edit_state", "has no row"},
        {"DROP TABLE edits", "has no table edits"}};
    build_sample(*folder);
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++) {
        wf_world *world = NULL;
        open_journal();
        assert_ok(close_door(NULL, 0));
        close_journal();
        ask(cases[i][0]);
        assert_int_equal(wf_world_open(world_file.text, NULL, &world, &error), WF_BAD_WORLD);
        assert_contains(error.message, cases[i][1]);
        assert_ok(build_to(world_file.text, "door", 10));
        assert_contains(told.text, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_folder(keeps_every_value_of_a_change),
        wf_test_in_folder(remembers_ids_and_lists_the_log),
        wf_test_in_folder(forgets_only_what_is_both_old_and_far_behind),
        wf_test_in_folder(a_kill_loses_nothing_and_frees_the_lock),
        wf_test_in_folder(other_users_of_the_file_cost_no_edit),
        wf_test_in_folder(a_durable_commit_takes_one_sync),
        wf_test_in_folder(a_full_disk_stores_nothing_until_there_is_room),
        wf_test_in_folder(a_read_only_world_opens_but_takes_no_edits),
        wf_test_in_folder(refuses_bad_rows_by_their_place_until_built_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
