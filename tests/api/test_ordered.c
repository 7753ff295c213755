/* Copies that are fed one log stay alike, whatever befalls them, and do as a lone world would.
 * `test_ordered FIRST COUNT` tries other seeds. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/keep.h"
#include "tests/support/living_edits.h"
#include "tests/support/rounds.h"

enum { COPIES = 3, ENTRIES = 40, MOST_CHANGES = 3, PATCHES = 2 };

/* 103 restarts a copy while a built link is removed for a time. */
static uint64_t first_seed = 100, seed_count = 4;

#define assert_succeeds(call) assert_string_equal((call) == WF_OK ? "" : trouble.message, "")
static wf_error trouble;

/* The Makefile has this program's allocations come here. That with this number, counting from 1, fails. */
static _Thread_local int doomed_allocation;

static bool is_doomed(void)
{
    return doomed_allocation > 0 && --doomed_allocation == 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,clang-diagnostic-reserved-identifier)
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size), *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size)
{
    return is_doomed() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_doomed() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    return is_doomed() ? NULL : __real_realloc(old, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,clang-diagnostic-reserved-identifier)

typedef struct convoy {
    wf_dice dice;
    wf_living model;
    wf_test_path files[COPIES], patches[PATCHES], aside;
    wf_live *copies[COPIES], *lone;
    char hashes[PATCHES][32];
    atomic_int seconds;
    wf_living_change rooms[MOST_CHANGES];
    wf_change changes[MOST_CHANGES];
    size_t change_count;
    char id[16];
    int made, refused, repeated, ended, reloaded, starved;
} convoy;

static double read_convoy_clock(void *context)
{
    return ((convoy *)context)->seconds;
}

static uint64_t fingerprint_of(wf_live *live)
{
    uint64_t fingerprint;
    assert_succeeds(wf_live_fingerprint(live, &fingerprint, &trouble));
    return fingerprint;
}

static void build_random_world(convoy *all, wf_living *model, const char *folder, const char *file, char hash[32])
{
    wf_world *world;
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_living_random(model, &all->dice);
    wf_living_write(model, folder);
    (void)remove(file);
    assert_succeeds(wf_build(folder, file, NULL, &trouble));
    assert_succeeds(wf_world_open(file, NULL, &world, &trouble));
    wf_world_get_info(world, &info);
    (void)snprintf(hash, 32, "%s", info.hash);
    wf_world_close(world);
}

static void form_convoy(convoy *all, const char *folder)
{
    const wf_test_path source = wf_test_join(folder, "random"), lone = wf_test_join(folder, "lone.db");
    for (int i = PATCHES - 1; i >= 0; i--) {
        all->patches[i] = wf_test_join(folder, wf_living_named(0, "patch", i).text);
        build_random_world(all, &all->model, source.text, all->patches[i].text, all->hashes[i]);
        if (i > 0)
            wf_living_free(&all->model);
    }
    all->aside = wf_test_join(folder, "aside.db");
    for (int i = 0; i < COPIES; i++) {
        all->files[i] = wf_test_join(folder, wf_living_named(0, "copy", i).text);
        assert_succeeds(wf_backup(all->patches[0].text, all->files[i].text, &trouble));
        assert_succeeds(wf_live_open_ordered(all->files[i].text, NULL, &all->copies[i], &trouble));
    }
    assert_succeeds(wf_backup(all->patches[0].text, lone.text, &trouble));
    assert_succeeds(wf_live_open_by(lone.text, NULL, (wf_wall_clock){read_convoy_clock, all}, &all->lone, &trouble));
}

/* The model knows nothing of lifetimes or patches, so some of its changes are refused. */
static void draw_log_edit(convoy *all, wf_log_entry *entry)
{
    if (all->change_count == 0 || wf_chance(&all->dice, 85)) {
        all->change_count = (size_t)wf_roll(&all->dice, 1, MOST_CHANGES);
        for (size_t i = 0; i < all->change_count; i++) {
            all->changes[i] = wf_living_any_change(&all->model, &all->dice, &all->rooms[i]);
            all->changes[i].lifetime = wf_chance(&all->dice, 30) ? wf_roll(&all->dice, 1, 20) : 0;
        }
        (void)snprintf(all->id, sizeof all->id, "id%d", wf_roll(&all->dice, 0, 3 * ENTRIES));
    }
    entry->changes = all->changes;
    entry->change_count = all->change_count;
    entry->id = all->id;
}

static wf_log_entry draw_log_entry(convoy *all, uint64_t position)
{
    wf_log_entry entry = WF_LOG_ENTRY_INIT;
    all->seconds += wf_roll(&all->dice, -1, 4); /* a log's clock may be set back */
    entry.position = position;
    entry.time = all->seconds;
    entry.durable = false;
    const int sort = wf_roll(&all->dice, 0, 19), patch = position > ENTRIES / 2 && wf_chance(&all->dice, 50);
    if (sort == 0) {
        entry.world_file = all->patches[patch].text;
        entry.world_hash = all->hashes[patch];
    } else if (sort > 3) {
        draw_log_edit(all, &entry);
    }
    return entry;
}

static uint64_t end_lone_lifetimes(wf_live *lone)
{
    wf_live_take_turn(lone);
    wf_live_end_lifetimes(lone);
    const uint64_t revision = lone->stage.ledger->revision;
    wf_live_end_turn(lone);
    return revision;
}

static wf_log_outcome do_alone(convoy *all, const wf_log_entry *entry)
{
    wf_log_outcome outcome = WF_LOG_OUTCOME_INIT;
    const wf_edit_options options = {sizeof options, entry->id, false};
    const uint64_t before = outcome.revision = end_lone_lifetimes(all->lone);
    if (entry->world_file)
        outcome.status = wf_live_reload(all->lone, entry->world_file, NULL, NULL, &outcome.revision, &outcome.error);
    if (entry->changes)
        outcome.status =
            wf_live_edit(all->lone, entry->changes, entry->change_count, &options, &outcome.revision, &outcome.error);
    all->reloaded += entry->world_file != NULL;
    all->refused += outcome.status != WF_OK;
    all->made += entry->changes && outcome.revision > before;
    all->repeated += entry->changes && outcome.status == WF_OK && outcome.revision <= before;
    return outcome;
}

/* The first copy is left in peace. */
static void harass_copy(convoy *all, int number, const wf_log_entry *entry)
{
    const char *file = all->files[number].text;
    const int fate = number ? wf_roll(&all->dice, 0, 19) : -1;
    if (fate == 0 || fate == 1) {
        wf_live_close(all->copies[number]);
        if (fate == 1)
            assert_succeeds(wf_backup(all->files[0].text, file, &trouble));
        assert_succeeds(wf_live_open_ordered(file, NULL, &all->copies[number], &trouble));
    } else if (fate == 2) {
        assert_int_equal(rename(file, all->aside.text), 0);
        assert_int_equal(wf_live_apply(all->copies[number], entry, NULL, NULL), WF_IO_ERROR);
        assert_int_equal(rename(all->aside.text, file), 0);
    } else if (fate == 3) {
        wf_live_settle(all->copies[number]);
    }
}

/* Memory runs out a little later at each try. */
static void apply_while_starved(convoy *all, wf_live *copy, const wf_log_entry *entry, wf_log_outcome *outcome)
{
    for (int number = 1;; number += wf_roll(&all->dice, 1, 2 + number / 4), all->starved++) {
        doomed_allocation = number;
        const wf_status status = wf_live_apply(copy, entry, outcome, &trouble);
        const bool struck = doomed_allocation == 0;
        doomed_allocation = 0;
        if (status == WF_OK)
            return;
        assert_true(struck);
    }
}

static void feed_convoy(convoy *all, uint64_t position)
{
    const wf_log_entry entry = draw_log_entry(all, position);
    const wf_log_outcome expected = do_alone(all, &entry);
    wf_log_info info = WF_LOG_INFO_INIT;
    wf_live_get_log_info(all->copies[0], &info);
    all->ended += info.next_due > 0 && info.next_due <= entry.time;
    for (int i = 0; i < COPIES; i++)
        harass_copy(all, i, &entry);
    for (int i = 0; i < COPIES; i++) {
        wf_log_outcome outcome = WF_LOG_OUTCOME_INIT;
        if (i == COPIES - 1)
            apply_while_starved(all, all->copies[i], &entry, &outcome);
        else
            assert_succeeds(wf_live_apply(all->copies[i], &entry, &outcome, &trouble));
        assert_int_equal(outcome.status, expected.status);
        assert_int_equal(outcome.revision, expected.revision);
        if (outcome.status != WF_OK)
            assert_string_equal(outcome.error.message, expected.error.message);
        if (fingerprint_of(all->copies[i]) != fingerprint_of(all->lone)) {
            fail_msg("seed %d: copy %d differs after entry %d", (int)all->dice.seed, i, (int)position);
        }
    }
}

static void copies_end_as_a_lone_world_does(void **state)
{
    const wf_keep *keep = *state;
    static convoy all;
    for (uint64_t seed = first_seed; seed < first_seed + wf_rounds(seed_count); seed++) {
        all.dice = (wf_dice){.seed = seed};
        all.seconds = 1000;
        all.change_count = 0;
        form_convoy(&all, keep->folder);
        for (uint64_t position = 1; position <= ENTRIES; position++)
            feed_convoy(&all, position);
        for (int i = 0; i < COPIES; i++)
            wf_live_close(all.copies[i]);
        wf_live_close(all.lone);
        wf_living_free(&all.model);
    }
    wf_assert_enough(all.made >= 30 && all.refused >= 10 && all.repeated >= 3 && all.ended >= 10 && all.reloaded >= 3);
    wf_assert_enough(all.starved >= 1000);
}

static wf_log_entry begin_following(wf_keep *keep)
{
    wf_live_close(keep->live);
    assert_succeeds(wf_live_open_ordered(keep->file.text, NULL, &keep->live, &trouble));
    const wf_change door = wf_keep_timed(wf_keep_change(WF_CLOSE_LINK, "door"), 5);
    wf_log_entry entry = WF_LOG_ENTRY_INIT, first = entry;
    first.position = 1;
    first.time = 100;
    first.changes = &door;
    first.change_count = 1;
    assert_succeeds(wf_live_apply(keep->live, &first, NULL, &trouble));
    entry.position = 2;
    entry.time = 104;
    return entry;
}

static void only_the_log_tells_the_time(void **state)
{
    wf_keep *keep = *state;
    wf_log_entry entry = begin_following(keep);
    wf_live_close(keep->live);
    assert_succeeds(wf_live_open_ordered(keep->file.text, NULL, &keep->live, &trouble));
    assert_succeeds(wf_live_apply(keep->live, &entry, NULL, &trouble));
    wf_live_settle(keep->live);
    wf_log_info info = WF_LOG_INFO_INIT;
    wf_live_get_log_info(keep->live, &info);
    assert_true(info.position == 2 && info.time == 104 && info.next_due == 105);
    assert_int_equal(wf_keep_revision(keep), 1);
    entry.position = 3;
    entry.time = 105;
    assert_succeeds(wf_live_apply(keep->live, &entry, NULL, &trouble));
    wf_live_get_log_info(keep->live, &info);
    assert_true(info.next_due == 0);
    assert_int_equal(wf_keep_revision(keep), 2);
}

static void no_entry_is_skipped_or_repeated(void **state)
{
    wf_keep *keep = *state;
    wf_log_entry entry = begin_following(keep);
    for (entry.position = 1; entry.position <= 3; entry.position += 2)
        assert_int_equal(wf_live_apply(keep->live, &entry, NULL, NULL), WF_CONFLICT);
    entry.position = 2;
    entry.world_file = keep->file.text;
    assert_int_equal(wf_live_apply(keep->live, &entry, NULL, NULL), WF_BAD_REQUEST);
    entry.world_hash = "0123";
    assert_int_equal(wf_live_apply(keep->live, &entry, NULL, &trouble), WF_BAD_WORLD);
    assert_non_null(strstr(trouble.message, "not 0123"));
    wf_log_info info = WF_LOG_INFO_INIT;
    wf_live_get_log_info(keep->live, &info);
    assert_int_equal(info.position, 1);
}

static void nothing_else_changes_it_until_it_is_detached(void **state)
{
    wf_keep *keep = *state;
    const wf_log_entry entry = begin_following(keep);
    assert_int_equal(wf_keep_try(keep, wf_keep_change(WF_OPEN_LINK, "door")), WF_BAD_REQUEST);
    assert_int_equal(wf_live_reload(keep->live, NULL, NULL, NULL, NULL, NULL), WF_BAD_REQUEST);
    assert_int_equal(wf_build(keep->source.text, keep->file.text, NULL, NULL), WF_CONFLICT);
    assert_int_equal(wf_detach(keep->file.text, NULL), WF_CONFLICT);
    wf_live_close(keep->live);
    assert_int_equal(wf_live_open(keep->file.text, NULL, &keep->live, NULL), WF_BAD_REQUEST);
    assert_int_equal(wf_build(keep->source.text, keep->file.text, NULL, NULL), WF_CONFLICT);
    assert_succeeds(wf_detach(keep->file.text, &trouble));
    wf_keep_restart(keep, 0);
    assert_true(wf_keep_revision(keep) >= 1);
    wf_keep_edit(keep, wf_keep_change(WF_CLOSE_LINK, "stairs"));
    assert_int_equal(wf_live_apply(keep->live, &entry, NULL, NULL), WF_BAD_REQUEST);
}

int main(int count, char **words)
{
    if (count == 3) {
        first_seed = strtoull(words[1], NULL, 10);
        seed_count = strtoull(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        wf_test_in_keep(copies_end_as_a_lone_world_does),
        wf_test_in_keep(only_the_log_tells_the_time),
        wf_test_in_keep(no_entry_is_skipped_or_repeated),
        wf_test_in_keep(nothing_else_changes_it_until_it_is_detached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
