#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "data/store/draft.h"
#include "tests/data/checks.h"

#define LINK_TITLES "name,from_zone,from_x,from_y,to_zone,to_x,to_y,cost,price\n"
#define DOOR "door,room,5,0,hall,0,0,10,3\n"
#define BACK "back,hall,4,2,room,0,2,1,0\n"

static wf_test_path source, world_file;
static wf_error error;
static transcript told;

static wf_status build(void)
{
    return wf_build(source.text, world_file.text, NULL, &error);
}

static void build_sample(const char *folder)
{
    source = wf_test_join(folder, "source");
    world_file = wf_test_join(folder, "world.db");
    wf_test_write(source.text, "room.map", ROOM_MAP);
    wf_test_write(source.text, "hall.map", HALL_MAP);
    wf_test_write(source.text, "links.csv", LINK_TITLES DOOR BACK);
    wf_test_write(source.text, "places.csv", "name,zone,x,y\nbed,room,0,0\ninn,hall,4,0\n");
    assert_int_equal(build(), WF_OK);
}

/* As a person with sqlite3 would. Returns the last statement's first answer. */
static int64_t run_sql(const char *sql)
{
    sqlite3 *database = NULL;
    int64_t answer = 0;
    assert_int_equal(sqlite3_open(world_file.text, &database), SQLITE_OK);
    for (sqlite3_stmt *statement = NULL; *sql; sqlite3_finalize(statement)) {
        assert_int_equal(sqlite3_prepare_v2(database, sql, -1, &statement, &sql), SQLITE_OK);
        assert_in_range(sqlite3_step(statement), SQLITE_ROW, SQLITE_DONE);
        answer = sqlite3_column_int64(statement, 0);
    }
    sqlite3_close(database);
    return answer;
}

static wf_status open_world(wf_world **world)
{
    told = (transcript){0};
    wf_open_options options = {sizeof options, record, NULL, &told, 2, false};
    return wf_world_open(world_file.text, &options, world, &error);
}

/* Opens the world and checks the way from bed to inn. Returns the world's hash. */
static uint64_t assert_trip_costs(double cost)
{
    wf_world *world = NULL;
    wf_planner *planner = NULL;
    const wf_trip *trip = NULL;
    assert_int_equal(open_world(&world), WF_OK);
    assert_int_equal(wf_planner_create(world, &planner, NULL), WF_OK);
    assert_int_equal(wf_route(planner, &(wf_position){.name = "bed"}, &(wf_position){.name = "inn"}, NULL, &trip, NULL),
                     WF_OK);
    assert_true(trip && trip->cost > cost - 1e-3 && trip->cost < cost + 1e-3 && trip->price == 3);
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(world, &info);
    uint64_t hash = strtoull(info.hash, NULL, 16);
    wf_planner_destroy(planner);
    wf_world_close(world);
    return hash;
}

static void assert_refused(const char *reason)
{
    wf_world *world = NULL;
    assert_int_equal(open_world(&world), WF_BAD_WORLD);
    assert_null(world);
    assert_contains(error.message, reason);
}

static void assert_unchanged(const char *folder, wf_bytes before)
{
    wf_bytes after = wf_test_read(folder, "world.db");
    assert_int_equal(after.count, before.count);
    assert_memory_equal(after.items, before.items, before.count);
    wf_array_free(&after);
    wf_array_free(&before);
}

static void builds_plain_tables_that_open_untouched(void **folder)
{
    build_sample(*folder);
    assert_int_equal(run_sql("PRAGMA application_id"), 0x57617966);
    assert_int_equal(run_sql("PRAGMA user_version"), 1);
    assert_int_equal(run_sql("SELECT count(*) FROM pragma_table_list WHERE strict"), 14);
    assert_int_equal(run_sql("SELECT cost FROM links WHERE name = 'door' AND to_zone = 'hall'"), 10);
    wf_bytes before = wf_test_read(*folder, "world.db");
    assert_trip_costs(19);
    assert_string_equal(told.text, "");
    assert_unchanged(*folder, before);
    assert_int_equal(wf_test_count_files(*folder), 2);
}

static void the_hash_follows_content_alone(void **folder)
{
    build_sample(*folder);
    uint64_t hash = assert_trip_costs(19);
    assert_int_equal(hash, 0xD460423C56EF2BC1U); /* a new column or table must leave this as it is */
    wf_test_write(source.text, "links.csv", LINK_TITLES BACK "\r\n" DOOR);
    assert_int_equal(build(), WF_OK);
    assert_int_equal(assert_trip_costs(19), hash);
    run_sql("UPDATE links SET cost = 20 WHERE name = 'door'");
    assert_int_not_equal(assert_trip_costs(29), hash);
    wf_test_write(source.text, "hall.map", "height 3\nwidth 5\nmap\n.....\n.@.@.\n.....\n");
    assert_int_equal(build(), WF_OK);
    assert_int_not_equal(assert_trip_costs(19), hash);
}

static void refuses_bad_edits_by_their_place(void **folder)
{
    static const char *const cases[][2] = {
        {"UPDATE links SET cost = -1 WHERE name = 'door'", "table links, row \"door\", column cost: -1 is out of"},
        {"UPDATE links SET to_x = 9e999", "column to_x"},
        {"UPDATE links SET to_z = 1", "column to_z"},
        {"UPDATE links SET both_ways = 2", "column both_ways"},
        {"UPDATE links SET to_zone = 'hal'", "there is no zone \"hal\"; did you mean \"hall\"?"},
        {"UPDATE links SET kind = CAST(x'ff' AS TEXT)", "not UTF-8"},
        {"UPDATE links SET data = CAST(x'610062' AS TEXT)", "control character"},
        {"UPDATE places SET x = 50 WHERE name = 'inn'", "inn"},
        {"UPDATE zones SET speed = 0", "column speed"},
        {"UPDATE zones SET map = 77", "there is no map 77"},
        {"UPDATE maps SET kind = 'cloud'", "unknown kind"},
        {"UPDATE maps SET data = x'00'", "map 1: its data is not a zstd frame"},
        {"UPDATE maps SET data = substr(data, 1, length(data) - 1)", "its data is damaged"},
        {"ALTER TABLE links DROP COLUMN price", "no such column: price"},
        {"ALTER TABLE links ADD COLUMN slow ANY AS (zeroblob(1e8))", "generated column"},
        {"DROP TABLE places; CREATE VIEW places AS WITH RECURSIVE r(name) AS (SELECT 1 UNION ALL SELECT name FROM r) "
         "SELECT * FROM r",
         "has no table places"},
        {"PRAGMA user_version = 0", "no format version"},
    };
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++) {
        build_sample(*folder);
        run_sql(cases[i][0]);
        assert_refused(cases[i][1]);
    }
}

static void neither_opens_nor_replaces_other_files(void **folder)
{
    static const char *const cases[][2] = {{"PRAGMA user_version = 2", "from a newer Wayfare"},
                                           {"PRAGMA application_id = 0", "another program's database"},
                                           {NULL, "not an SQLite file"}};
    build_sample(*folder);
    for (size_t i = 0; i < WF_COUNT_OF(cases); i++) {
        if (cases[i][0])
            run_sql(cases[i][0]);
        else
            wf_test_write(*folder, "world.db", "my novel");
        wf_bytes before = wf_test_read(*folder, "world.db");
        assert_refused(cases[i][1]);
        assert_int_equal(build(), WF_BAD_WORLD);
        assert_contains(error.message, "it was not replaced");
        assert_unchanged(*folder, before);
    }
    wf_test_write(*folder, "world.db", "");
    assert_refused("it is empty");
    assert_int_equal(build(), WF_OK);
    assert_int_equal(unlink(world_file.text), 0);
    assert_int_equal(mkfifo(world_file.text, 0600), 0);
    assert_refused("not a regular file");
    assert_int_equal(build(), WF_BAD_WORLD);
    assert_int_equal(wf_test_count_files(*folder), 2);
}

static void refuses_a_truncated_world_and_builds_over_it(void **folder)
{
    build_sample(*folder);
    wf_bytes whole = wf_test_read(*folder, "world.db");
    const size_t sizes[] = {20, 100, 16384, whole.count / 2, whole.count - 1};
    for (size_t i = 0; i < WF_COUNT_OF(sizes); i++) {
        wf_test_write_bytes(*folder, "world.db", whole.items, sizes[i]);
        assert_refused("is truncated");
    }
    wf_array_free(&whole);
    assert_int_equal(build(), WF_OK);
    assert_trip_costs(19);
}

static void survives_damage_anywhere(void **folder)
{
    build_sample(*folder);
    wf_bytes file = wf_test_read(*folder, "world.db");
    size_t refused = 0;
    for (size_t at = 0, seen = 0; at < file.count; at++) {
        if (file.items[at] == 0 || seen++ % 17 != 0)
            continue;
        file.items[at] ^= 0x55;
        wf_test_write_bytes(*folder, "world.db", file.items, file.count);
        file.items[at] ^= 0x55;
        wf_world *world = NULL;
        wf_status status = open_world(&world);
        assert_true(status == WF_OK || status == WF_BAD_WORLD);
        refused += status != WF_OK;
        wf_world_close(world);
    }
    assert_true(refused > 10);
    wf_array_free(&file);
}

static void rebuilds_and_saves_a_damaged_index(void **folder)
{
    static const char *const harms[] = {
        "UPDATE index_cache SET bytes = zeroblob(length(bytes))", "UPDATE index_cache SET key = ~key",
        "DROP TABLE index_cache",
        "DELETE FROM index_cache; CREATE TRIGGER trap AFTER INSERT ON index_cache BEGIN DELETE FROM links; END"};
    build_sample(*folder);
    int64_t entries = run_sql("SELECT count(*) FROM index_cache");
    for (size_t i = 0; i < WF_COUNT_OF(harms); i++) {
        run_sql(harms[i]);
        assert_trip_costs(19);
        assert_contains(told.text, "rebuilt and saved");
        assert_trip_costs(19);
        assert_string_equal(told.text, "");
        assert_int_equal(run_sql("SELECT count(*) FROM index_cache"), entries);
    }
}

static void opens_a_read_only_world_without_writing(void **folder)
{
    build_sample(*folder);
    run_sql("DELETE FROM index_cache; PRAGMA journal_mode = WAL");
    wf_bytes before = wf_test_read(*folder, "world.db");
    assert_int_equal(chmod(world_file.text, 0444), 0);
    assert_int_equal(chmod(*folder, 0555), 0);
    assert_trip_costs(19);
    assert_int_equal(chmod(*folder, 0700), 0);
    assert_contains(told.text, "could not save the result (the file is read-only)");
    assert_unchanged(*folder, before);
}

static void kill_while_indexing(void *context, const char *stage, uint64_t done, uint64_t total)
{
    (void)context;
    if (done == total && !strstr(stage, "maps"))
        (void)raise(SIGKILL);
}

static void a_failed_or_killed_build_leaves_the_old_world(void **folder)
{
    build_sample(*folder);
    wf_bytes before = wf_test_read(*folder, "world.db");
    wf_test_write(source.text, "links.csv", LINK_TITLES "door,room,5,0,nowhere,0,0,1,3\n");
    assert_int_equal(build(), WF_BAD_SOURCE);
    assert_contains(error.message, "1 error and 0 warnings; links.csv:2:5: there is no zone");
    assert_int_equal(wf_test_count_files(*folder), 2);
    wf_test_write(source.text, "links.csv", LINK_TITLES "door,room,5,0,hall,0,0,1,3\n");
    for (int round = 0; round < 2; round++) {
        pid_t child = fork();
        if (child == 0)
            _exit((int)wf_build(source.text, world_file.text,
                                &(wf_build_options){sizeof(wf_build_options), .on_progress = kill_while_indexing},
                                NULL));
        int how = 0;
        assert_int_equal(waitpid(child, &how, 0), child);
        assert_true(WIFSIGNALED(how));
        assert_int_equal(wf_test_count_files(*folder), 3);
    }
    assert_unchanged(*folder, before);
    assert_int_equal(build(), WF_OK);
    assert_int_equal(wf_test_count_files(*folder), 2);
    assert_trip_costs(10);
}

static void running_out_of_room_leaves_the_old_world(void **folder)
{
    build_sample(*folder);
    wf_bytes before = wf_test_read(*folder, "world.db");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){40000, usual.rlim_max}), 0);
    wf_status status = build();
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(status, WF_IO_ERROR);
    assert_unchanged(*folder, before);
    assert_int_equal(wf_test_count_files(*folder), 2);
}

static void replacing_keeps_links_and_permissions_but_no_journal(void **folder)
{
    build_sample(*folder);
    wf_test_path link = wf_test_join(*folder, "live.db");
    assert_int_equal(symlink("world.db", link.text), 0);
    assert_int_equal(chmod(world_file.text, 0640), 0);
    wf_test_write(*folder, "world.db-wal", "left by a crash");
    assert_int_equal(wf_build(source.text, link.text, NULL, NULL), WF_OK);
    struct stat about;
    assert_true(lstat(link.text, &about) == 0 && S_ISLNK(about.st_mode));
    assert_true(stat(link.text, &about) == 0 && (about.st_mode & 0777) == 0640);
    assert_int_equal(wf_test_count_files(*folder), 3);
}

static void a_rebuild_carries_over_only_the_entries_it_asks_for(void **folder)
{
    world_file = wf_test_join(*folder, "world.db");
    const size_t size = WF_CACHE_PART_SIZE + 5;
    uint8_t *big = wf_allocate(uint8_t, size);
    for (size_t i = 0; big && i < size; i += 251)
        big[i] = (uint8_t)i;
    wf_draft draft, rival;
    assert_int_equal(wf_draft_begin(&draft, world_file.text, NULL), WF_OK);
    assert_int_equal(wf_draft_begin(&rival, world_file.text, &error), WF_IO_ERROR);
    assert_contains(error.message, "another build is writing");
    wf_draft_end(&rival);
    wf_index_cache cache = wf_draft_cache(&draft);
    assert_int_equal(cache.keep(cache.context, UINT64_MAX, big, size), WF_OK);
    assert_int_equal(cache.keep(cache.context, 7, big, 9), WF_OK);
    assert_int_equal(wf_draft_publish(&draft, NULL), WF_OK);
    wf_draft_end(&draft);

    wf_bytes bytes = {0};
    assert_int_equal(wf_draft_begin(&draft, world_file.text, NULL), WF_OK);
    cache = wf_draft_cache(&draft);
    assert_false(cache.fetch(cache.context, 8, &bytes));
    assert_true(cache.fetch(cache.context, UINT64_MAX, &bytes));
    assert_int_equal(bytes.count, size);
    assert_memory_equal(bytes.items, big, size);
    assert_int_equal(wf_draft_publish(&draft, NULL), WF_OK);
    wf_draft_end(&draft);
    assert_int_equal(run_sql("SELECT count(*) FROM index_cache WHERE key = -1"), 2);
    assert_int_equal(run_sql("SELECT count(*) FROM index_cache"), 2);
    wf_array_free(&bytes);
    free(big);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_folder(builds_plain_tables_that_open_untouched),
        wf_test_in_folder(the_hash_follows_content_alone),
        wf_test_in_folder(refuses_bad_edits_by_their_place),
        wf_test_in_folder(neither_opens_nor_replaces_other_files),
        wf_test_in_folder(refuses_a_truncated_world_and_builds_over_it),
        wf_test_in_folder(survives_damage_anywhere),
        wf_test_in_folder(rebuilds_and_saves_a_damaged_index),
        wf_test_in_folder(opens_a_read_only_world_without_writing),
        wf_test_in_folder(a_failed_or_killed_build_leaves_the_old_world),
        wf_test_in_folder(running_out_of_room_leaves_the_old_world),
        wf_test_in_folder(replacing_keeps_links_and_permissions_but_no_journal),
        wf_test_in_folder(a_rebuild_carries_over_only_the_entries_it_asks_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
