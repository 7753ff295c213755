/* Addresses, and versions of nng. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/array.h"
#include "service/net/address.h"
#include "service/net/server.h"

static void addresses_need_a_known_scheme_and_a_real_port(void **state)
{
    (void)state;
    static const char *const good[] = {"tcp://127.0.0.1:0", "tcp://[::1]:65535", "ipc://a", "ipc:///run/a.sock"};
    static const char *const bad[] = {"",           "localhost:1",   "tcp://localhost", "tcp://[::1]",
                                      "tcp://a:",   "tcp://a:65536", "tcp://a:-1",      "ipc://",
                                      "inproc://a", "ws://a:1",      "tls+tcp://a"};
    for (size_t i = 0; i < WF_COUNT_OF(good); i++)
        assert_int_equal(wf_address_check(good[i], NULL), WF_OK);
    for (size_t i = 0; i < WF_COUNT_OF(bad); i++)
        assert_int_equal(wf_address_check(bad[i], NULL), WF_BAD_REQUEST);
}

static void only_loopback_and_ipc_are_local(void **state)
{
    (void)state;
    static const char *const local[] = {"tcp://127.0.0.1:0", "tcp4://127.9.9.9:1", "tcp://localhost:1", "tcp://[::1]:1",
                                        "ipc://a"};
    static const char *const open[] = {"tcp://:1",     "tcp://*:1",         "tcp://0.0.0.0:1",
                                       "tcp://[::]:1", "tcp://192.0.2.1:1", "tcp://127.0.0.1.example:1"};
    for (size_t i = 0; i < WF_COUNT_OF(local); i++)
        assert_true(wf_address_is_local(local[i]));
    for (size_t i = 0; i < WF_COUNT_OF(open); i++)
        assert_false(wf_address_is_local(open[i]));
}

static void versions_of_nng_compare_as_numbers(void **state)
{
    (void)state;
    assert_false(wf_nng_is_fit_to_serve("1.5.2"));
    assert_false(wf_nng_is_fit_to_serve("1.9.0"));
    assert_true(wf_nng_is_fit_to_serve("1.10.0"));
    assert_true(wf_nng_is_fit_to_serve("2.0.0-dev"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_need_a_known_scheme_and_a_real_port),
        cmocka_unit_test(only_loopback_and_ipc_are_local),
        cmocka_unit_test(versions_of_nng_compare_as_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
