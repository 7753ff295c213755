/* The client against an inbox, with this test as the worker. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <nng/nng.h>
#include <nng/protocol/reqrep0/rep.h>

#include "service/net/client.h"
#include "service/net/inbox.h"
#include "service/net/listener.h"
#include "service/net/server.h"

typedef struct echo_server {
    nng_socket socket;
    wf_inbox *inbox;
    wf_address address;
    pthread_t worker;
} echo_server;

/* Echoes, but never answers a request that begins with 's', and closes the socket on one that begins with 'q'. */
static void *echo(void *argument)
{
    echo_server *server = argument;
    for (wf_letter *letter; (letter = wf_inbox_take(server->inbox)) && letter->bytes[0] != 'q';)
        if (letter->bytes[0] != 's')
            wf_inbox_reply(server->inbox, letter, &(wf_bytes){(uint8_t *)letter->bytes, letter->size, letter->size});
    wf_inbox_close(server->inbox);
    (void)nng_close(server->socket);
    return NULL;
}

static wf_status call(wf_client *client, const char *text, uint32_t timeout_ms, wf_error *error)
{
    wf_bytes reply = {0};
    wf_status status = wf_client_call(client, (const uint8_t *)text, strlen(text) + 1, timeout_ms, &reply, error);
    if (status == WF_OK)
        assert_string_equal((const char *)reply.items, text);
    wf_array_free(&reply);
    return status;
}

static void a_client_tells_silence_from_a_lost_or_absent_server(void **state)
{
    (void)state;
    echo_server server;
    wf_client *client;
    wf_error error;
    assert_int_equal(nng_rep0_open(&server.socket), 0);
    assert_int_equal(wf_inbox_open(server.socket, &server.inbox, NULL), WF_OK);
    assert_int_equal(wf_listener_open(server.socket, "tcp://127.0.0.1:0", &server.address, NULL), WF_OK);
    assert_int_equal(pthread_create(&server.worker, NULL, echo, &server), 0);
    assert_int_equal(wf_client_dial(server.address.url, &client, NULL), WF_OK);

    assert_int_equal(call(client, "hello", 0, NULL), WF_OK);
    assert_int_equal(call(client, "silence", 20, &error), WF_IO_ERROR);
    assert_non_null(strstr(error.message, "no reply"));
    assert_int_equal(call(client, "hello again", 60000, NULL), WF_OK);
    assert_int_equal(call(client, "quit", 60000, &error), WF_IO_ERROR);
    assert_non_null(strstr(error.message, "lost the connection"));
    pthread_join(server.worker, NULL);
    assert_int_equal(call(client, "anyone?", 60000, &error), WF_IO_ERROR);
    assert_non_null(strstr(error.message, "nothing is listening"));
    wf_client_close(client);
}

static void addresses_need_a_known_scheme_and_a_real_port(void **state)
{
    (void)state;
    static const char *const good[] = {"tcp://127.0.0.1:0", "tcp://[::1]:65535", "ipc://a", "ipc:///run/a.sock"};
    static const char *const bad[] = {"",           "localhost:1",   "tcp://localhost", "tcp://[::1]",
                                      "tcp://a:",   "tcp://a:65536", "tcp://a:-1",      "ipc://",
                                      "inproc://a", "ws://a:1",      "tls+tcp://a:1"};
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
        cmocka_unit_test(a_client_tells_silence_from_a_lost_or_absent_server),
        cmocka_unit_test(addresses_need_a_known_scheme_and_a_real_port),
        cmocka_unit_test(only_loopback_and_ipc_are_local),
        cmocka_unit_test(versions_of_nng_compare_as_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
