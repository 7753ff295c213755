#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "api/sized.h"
#include "core/bits.h"
#include "core/error.h"
#include "core/frontier.h"
#include "core/jobs.h"
#include "core/names.h"
#include "core/text.h"
#include "tests/support/dice.h"

static void plain_bit_scans_match_a_loop(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 5000; i++) {
        const uint64_t word = (wf_hash_add(0, i) | 1) << i % 64 >> i / 64 % (i % 64 + 1);
        int count = 0, lowest = -1, highest = -1;
        for (int bit = 0; bit < 64; bit++)
            if (word >> bit & 1) {
                lowest = count++ ? lowest : bit;
                highest = bit;
            }
        assert_true(wf_plain_count_bits(word) == count && wf_count_bits(word) == count);
        assert_true(wf_plain_lowest_bit(word) == lowest && wf_lowest_bit(word) == lowest);
        assert_true(wf_plain_highest_bit(word) == highest && wf_highest_bit(word) == highest);
    }
}

static void a_frontier_pops_by_key_and_then_by_node(void **state)
{
    (void)state;
    wf_dice dice = {0};
    wf_frontier frontier = {0};
    assert_true(wf_frontier_reserve(&frontier, 100));
    frontier.round = UINT32_MAX - 2; /* so that the count of searches wraps round */
    for (int round = 0; round < 6; round++) {
        wf_frontier_clear(&frontier);
        assert_false(wf_frontier_reached(&frontier, 7));
        for (uint32_t i = 0; i < 400; i++)
            wf_frontier_offer(&frontier, i % 100, (wf_key){(wf_cost)wf_roll(&dice, 0, 20), 0}, 0, 0);
        uint64_t before = 0, count = 0;
        for (uint32_t node; (node = wf_frontier_pop(&frontier)) != WF_NONE; count++) {
            assert_true(100 * frontier.visits[node].key.major + node + 1 > before);
            before = 100 * frontier.visits[node].key.major + node + 1;
        }
        assert_int_equal(count, 100);
    }
    wf_frontier_free(&frontier);
}

static void messages_are_valid_text_whatever_they_quote(void **state)
{
    (void)state;
    assert_string_equal(wf_quote("a\x1b[2J\xff 城").text, "\"a\\x1B[2J\\xFF 城\"");
    char many[3001] = "";
    for (size_t i = 0; i < 1000; i++)
        memcpy(many + 3 * i, "城", 4);
    wf_error error;
    wf_error_set(&error, "x%s", many);
    assert_true(wf_utf8_valid(error.message, strlen(error.message)));
    assert_non_null(strstr(wf_quote(many).text, "城...\""));
    assert_false(wf_utf8_valid("\xC0\x80", 2) || wf_utf8_valid("\xED\xA0\x80", 3) || wf_utf8_valid("\xE5\x9F", 2));
}

static void only_close_names_are_suggested(void **state)
{
    (void)state;
    wf_names names = {0};
    assert_true(wf_names_add(&names, "harbour", 0) && wf_names_add(&names, "crypt1", 1) &&
                wf_names_add(&names, "地下城", 2));
    assert_int_equal(wf_names_find(&names, "crypt1"), 1);
    assert_int_equal(wf_names_find(&names, "crypt"), WF_NONE);
    assert_string_equal(wf_names_hint(&names, "Habrour").text, "; did you mean \"harbour\"?");
    assert_string_equal(wf_names_hint(&names, "地下室").text, "; did you mean \"地下城\"?");
    assert_string_equal(wf_names_hint(&names, "meadow").text, "");
    wf_names_free(&names);
}

static wf_status count_or_fail(void *context, size_t job, uint32_t worker)
{
    ((int *)context)[job] += worker < 3;
    return job == 70 ? WF_IO_ERROR : WF_OK;
}

static void jobs_run_once_each_and_report_failure(void **state)
{
    (void)state;
    int runs[100] = {0};
    assert_int_equal(wf_jobs_run(&(wf_jobs){.run = count_or_fail, .context = runs, .count = 50, .threads = 3}), WF_OK);
    assert_int_equal(wf_jobs_run(&(wf_jobs){.run = count_or_fail, .context = runs, .count = 100}), WF_IO_ERROR);
    for (int job = 0; job < 100; job++)
        assert_int_equal(runs[job], (job < 50) + (job <= 70));
}

static void options_of_another_age_are_understood_or_refused(void **state)
{
    (void)state;
    struct options {
        size_t size;
        uint64_t first, second, third;
    } ours = {offsetof(struct options, third), 1, 2, 0};
    assert_int_equal(wf_sized_read(&ours, &(struct options){offsetof(struct options, second), 5, 6, 7}, NULL), WF_OK);
    assert_true(ours.first == 5 && ours.second == 2);
    assert_int_equal(wf_sized_read(&ours, &(struct options){sizeof ours, 8, 9, 0}, NULL), WF_OK);
    assert_true(ours.first == 8 && ours.second == 9);
    assert_int_equal(wf_sized_read(&ours, &(struct options){sizeof ours, 8, 9, 1}, NULL), WF_BAD_REQUEST);
    assert_int_equal(wf_sized_read(&ours, &(struct options){0}, NULL), WF_BAD_REQUEST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_bit_scans_match_a_loop),
        cmocka_unit_test(a_frontier_pops_by_key_and_then_by_node),
        cmocka_unit_test(messages_are_valid_text_whatever_they_quote),
        cmocka_unit_test(only_close_names_are_suggested),
        cmocka_unit_test(jobs_run_once_each_and_report_failure),
        cmocka_unit_test(options_of_another_age_are_understood_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
