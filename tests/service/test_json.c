#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "service/ops/json.h"

static void assert_comes_back_as(const char *json, const char *expected)
{
    wf_bytes packed = {0}, text = {0};
    assert_int_equal(wf_json_text_to_msgpack(json, strlen(json), &packed, NULL), WF_OK);
    assert_int_equal(wf_msgpack_to_json_text(packed.items, packed.count, &text, NULL), WF_OK);
    assert_string_equal((const char *)text.items, expected);
    assert_int_equal(text.count, strlen(expected));
    wf_array_free(&packed);
    wf_array_free(&text);
}

static void every_type_survives_in_order(void **state)
{
    (void)state;
    const char *json = "{\"z\":[null,true,false,{},[]],\"a\":-9223372036854775808,\"港\":\"é\"}";
    assert_comes_back_as(json, json);
}

static void floats_take_the_fewest_digits(void **state)
{
    (void)state;
    assert_comes_back_as("[0.10000000000000001, 3.0, 0.30000000000000004, 1.4142135623730951, 1e300, 4.9e-324, -0.0]",
                         "[0.1,3.0,0.30000000000000004,1.4142135623730951,1e+300,5e-324,-0.0]");
}

static void nothing_printed_can_steer_a_terminal(void **state)
{
    (void)state;
    const char *json = "\"\\u0000\\u001b[2J\\u007f\\u009b\\n\\\"\\\\\"";
    assert_comes_back_as(json, json);
}

static void bad_json_is_refused_with_its_column(void **state)
{
    (void)state;
    static const char *const bad[] = {"", "{\"a\":}", "{\"a\":1,\"a\":2}", "{} {}", "1e999", "\"\xFF\""};
    for (size_t i = 0; i < WF_COUNT_OF(bad); i++) {
        wf_bytes packed = {0};
        wf_error error;
        assert_int_equal(wf_json_text_to_msgpack(bad[i], strlen(bad[i]), &packed, &error), WF_BAD_REQUEST);
        assert_non_null(strstr(error.message, "column"));
    }
}

static void msgpack_that_json_cannot_say_is_refused(void **state)
{
    (void)state;
    static const char *const bad[] = {"\x81\1\1", "\x91\xC4\1x", "\x81\xA1k\xA1\xFF", "\xCA\x7F\xC1\1\1", "\x92\1"};
    for (size_t i = 0; i < WF_COUNT_OF(bad); i++) {
        json_t *value;
        assert_int_equal(wf_msgpack_to_json((const uint8_t *)bad[i], strlen(bad[i]), &value, NULL), WF_BAD_REQUEST);
        assert_null(value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_survives_in_order),
        cmocka_unit_test(floats_take_the_fewest_digits),
        cmocka_unit_test(nothing_printed_can_steer_a_terminal),
        cmocka_unit_test(bad_json_is_refused_with_its_column),
        cmocka_unit_test(msgpack_that_json_cannot_say_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
