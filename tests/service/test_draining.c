/* A server that is told to stop first answers what it had accepted. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cmocka.h>

#include "service/net/server.h"
#include "service/ops/clock.h"
#include "tests/support/files.h"
#include "tests/support/sample_world.h"

static const char INFO[] = "\x81\xA2op\xA4info";
static const char WAITING[] = "\x82\xA2op\xA4info\xACmin_revision\x09"; /* in hand for a second, at no cost */
static const double PATIENCE = 120;

typedef struct rig {
    wf_host *host;
    wf_server *server;
    int link;
    uint8_t reply[256];
    size_t reply_size;
} rig;

static void read_exactly(const rig *self, void *bytes, size_t size)
{
    assert_int_equal(recv(self->link, bytes, size, MSG_WAITALL), size);
}

static rig start_rig(const char *folder)
{
    static wf_sample_world sample;
    rig self = {0};
    wf_world *world;
    wf_sample_world_draw(&sample, 1);
    assert_int_equal(wf_sample_world_make(&sample, &world, NULL), WF_OK);
    assert_int_equal(wf_host_adopt(world, &self.host, NULL), WF_OK);
    wf_server_bounds bounds = WF_SERVER_BOUNDS_INIT;
    bounds.wait_seconds = bounds.stall_seconds = PATIENCE;
    bounds.queued = 100000;
    assert_int_equal(wf_server_start(self.host, WF_ROLE_PUBLIC, 2, &bounds, &self.server, NULL), WF_OK);

    struct sockaddr_un address = {.sun_family = AF_UNIX};
    wf_address url, bound;
    assert_true(snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", folder) < 100);
    (void)snprintf(url.url, sizeof url.url, "ipc://%s", address.sun_path);
    assert_int_equal(wf_server_listen(self.server, url.url, &(wf_listening){0}, &bound, NULL), WF_OK);
    self.link = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(connect(self.link, (const struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(send(self.link, "\0SP\0\0\x30\0\0", 8, 0), 8);
    read_exactly(&self, self.reply, 8);
    return self;
}

static void send_times(const rig *self, const char *request, size_t times)
{
    const uint8_t head[13] = {1, [8] = (uint8_t)(4 + strlen(request)), [9] = 0x80};
    wf_bytes all = {0};
    for (size_t i = 0; i < times; i++)
        assert_true(wf_bytes_append(&all, head, sizeof head) && wf_bytes_append(&all, request, strlen(request)));
    assert_int_equal(send(self->link, all.items, all.count, 0), all.count);
    wf_array_free(&all);
}

static bool next_reply_says(rig *self, const char *words)
{
    uint8_t head[13];
    read_exactly(self, head, sizeof head);
    self->reply_size = head[8] - 4U;
    read_exactly(self, self->reply, self->reply_size);
    return memmem(self->reply, self->reply_size, words, strlen(words)) != NULL;
}

static void the_accepted_are_answered_and_the_rest_refused(void **state)
{
    rig self = start_rig(*state);
    send_times(&self, WAITING, 50);
    send_times(&self, INFO, 1);
    size_t answered = 0;
    while (!next_reply_says(&self, "protocol"))
        answered++;
    wf_server_refuse_more(self.server);
    send_times(&self, INFO, 1);
    while (!next_reply_says(&self, "the server is stopping"))
        answered++;
    assert_true(wf_server_drain(self.server, wf_clock_seconds() + PATIENCE));
    const wf_server_load load = wf_server_get_load(self.server);
    assert_int_equal(load.queued + load.in_hand + load.held_bytes, 0);
    assert_int_equal(load.refused, 1);
    assert_int_equal(load.connections, 1);
    wf_server_stop(self.server);
    for (; answered < 50; answered++)
        assert_true(next_reply_says(&self, "conflict"));
    assert_int_equal(recv(self.link, self.reply, 1, 0), 0);
    assert_int_equal(close(self.link), 0);
    wf_host_close(self.host);
}

static void unread_replies_hold_it_until_the_time_is_up(void **state)
{
    enum { MANY = 10000 }; /* more than a socket holds */
    rig self = start_rig(*state);
    send_times(&self, INFO, MANY);
    while (wf_server_get_load(self.server).held_bytes < 400000)
        assert_int_equal(usleep(1000), 0);
    assert_false(wf_server_drain(self.server, wf_clock_seconds() + 0.2));
    for (size_t i = 0; i < MANY; i++)
        assert_true(next_reply_says(&self, "ok"));
    assert_true(wf_server_drain(self.server, wf_clock_seconds() + PATIENCE));
    wf_server_stop(self.server);
    assert_int_equal(close(self.link), 0);
    wf_host_close(self.host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        wf_test_in_folder(the_accepted_are_answered_and_the_rest_refused),
        wf_test_in_folder(unread_replies_hold_it_until_the_time_is_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
