/* Conditions: random ones against their own trees, and the messages for bad ones. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "hierarchy/world/condition.h"
#include "tests/support/dice.h"

static const char *const NAMES[] = {"level", "等级", "quest.ferry_2", "nothing"};

/* With the attributes of NAMES at these values. */
static bool holds(const char *text, const double *given)
{
    wf_conditions conditions = {0};
    uint32_t id;
    wf_error error;
    if (wf_condition_compile(&conditions, text, &id, &error) != WF_OK)
        fail_msg("%s: %s", text, error.message);
    double values[WF_COUNT_OF(NAMES)] = {0};
    for (size_t i = 0; i < WF_COUNT_OF(NAMES); i++)
        if (wf_names_find(&conditions.attribute_names, NAMES[i]) != WF_NONE)
            values[wf_names_find(&conditions.attribute_names, NAMES[i])] = given[i];
    const bool result = wf_condition_holds(&conditions, id, values);
    wf_conditions_free(&conditions);
    return result;
}

typedef struct writer {
    wf_dice dice;
    double values[WF_COUNT_OF(NAMES)];
    wf_bytes text;
} writer;

static void put(writer *w, const char *text)
{
    assert_true(wf_bytes_append(&w->text, text, strlen(text)));
}

static double write_operand(writer *w)
{
    static const char *const numbers[] = {"-1", "0", "1.0", "2"};
    const int which = wf_roll(&w->dice, 0, 3);
    const bool named = wf_chance(&w->dice, 60);
    put(w, named ? NAMES[which] : numbers[which]);
    return named ? w->values[which] : which - 1;
}

static bool write_comparison(writer *w)
{
    static const char *const signs[] = {"<", " <= ", "==", " != ", ">=", " > "};
    const double left = write_operand(w);
    if (wf_chance(&w->dice, 30))
        return left != 0;
    const int sign = wf_roll(&w->dice, 0, 5);
    put(w, signs[sign]);
    const double right = write_operand(w);
    return (bool[]){left<right, left <= right, left == right, left != right, left >= right, left> right}[sign];
}

/* Writes terms joined by `or`, each of factors joined by `and`, and returns what they come to. */
static bool write_condition(writer *w, int depth) // NOLINT(misc-no-recursion)
{
    bool any = false;
    for (int terms = wf_roll(&w->dice, 1, 3); terms > 0; put(w, --terms ? " or " : "")) {
        bool all = true;
        for (int factors = wf_roll(&w->dice, 1, 3); factors > 0; put(w, --factors ? " and " : "")) {
            bool negated = false;
            for (; wf_chance(&w->dice, 25); negated = !negated)
                put(w, "not ");
            const bool nested = depth > 0 && wf_chance(&w->dice, 25);
            put(w, nested ? "(" : "");
            all &= (nested ? write_condition(w, depth - 1) : write_comparison(w)) != negated;
            put(w, nested ? ")" : "");
        }
        any |= all;
    }
    return any;
}

static void random_conditions_mean_what_they_say(void **state)
{
    (void)state;
    int met = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        writer w = {.dice = {seed, 0}};
        for (size_t i = 0; i < WF_COUNT_OF(NAMES); i++)
            w.values[i] = wf_roll(&w.dice, -1, 2);
        const bool expected = write_condition(&w, 3);
        assert_true(wf_bytes_append(&w.text, "", 1));
        assert_int_equal(holds((const char *)w.text.items, w.values), expected);
        met += expected;
        wf_array_free(&w.text);
    }
    assert_in_range(met, 600, 2400);
}

static void ranges_decimals_and_capitals_are_understood(void **state)
{
    (void)state;
    const double values[] = {15, 0.3, 1e6, 0};
    assert_true(holds("10 <= level < 20", values));
    assert_false(holds("10 <= level < 15", values) || holds("20 <= level < 30", values));
    assert_true(holds("等级 == 0.3 AND quest.ferry_2 == 1e6 And NOT nothing", values));
}

static void equal_conditions_are_compiled_once(void **state)
{
    (void)state;
    wf_conditions conditions = {0};
    uint32_t first, second, blank;
    assert_int_equal(wf_condition_compile(&conditions, "a > 1", &first, NULL), WF_OK);
    assert_int_equal(wf_condition_compile(&conditions, "a > 1", &second, NULL), WF_OK);
    assert_int_equal(wf_condition_compile(&conditions, "  ", &blank, NULL), WF_OK);
    assert_true(first == second && blank == WF_NONE && conditions.tests.count == 1);
    wf_conditions_free(&conditions);
}

static void expect_refusal(const char *text, const char *words)
{
    wf_conditions conditions = {0};
    uint32_t id;
    wf_error error;
    assert_int_equal(wf_condition_compile(&conditions, text, &id, &error), WF_BAD_REQUEST);
    if (!strstr(error.message, words))
        fail_msg("%s", error.message);
    wf_conditions_free(&conditions);
}

static void a_bad_condition_is_reported_with_its_position(void **state)
{
    (void)state;
    expect_refusal("level >= ", "a name or a number at character 10, but the condition ends there");
    expect_refusal("level = 3", "at character 7, but found \"=\"; write ==");
    expect_refusal("a && b", "at character 3, but found \"&\"; write and");
    expect_refusal("(a or b", "\")\" at character 8");
    expect_refusal("a or b)", "at character 7, but found \")\"");
    expect_refusal("fire rune >= 1", "at character 6, but found \"rune\"");
    expect_refusal("level >= 4o", "at character 10, but found \"4o\"");
    expect_refusal("等级≥30", "at character 3, but found \"≥\"; write >=");
    expect_refusal("等级＞30", "at character 3, but found \"＞\", which is full-width");
    expect_refusal("等级 且 钥匙", "found \"且\"; the operators are English");
    expect_refusal("a > 1e999", "at character 5");
    char text[WF_MAX_CONDITION_BYTES + 2] = "";
    expect_refusal(memset(text, '(', 500), "no deeper brackets at character 65");
    expect_refusal(memset(text, 'a', WF_MAX_CONDITION_BYTES + 1), "at most 16384 bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_conditions_mean_what_they_say),
        cmocka_unit_test(ranges_decimals_and_capitals_are_understood),
        cmocka_unit_test(equal_conditions_are_compiled_once),
        cmocka_unit_test(a_bad_condition_is_reported_with_its_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
