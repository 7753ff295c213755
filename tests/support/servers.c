#include "tests/support/servers.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

int wf_test_build_demo(void **state)
{
    return wf_test_make_folder(state) ||
           wf_build("data/demo", wf_test_join(*state, "demo.world").text, NULL, NULL) != WF_OK;
}

wf_test_server wf_test_server_plan(const char *folder, const char *name)
{
    wf_test_server server = {.world = wf_test_join(folder, name)};
    (void)snprintf(server.url.text, sizeof server.url.text, "ipc://%s/%s.ask", folder, name);
    (void)snprintf(server.admin_url.text, sizeof server.admin_url.text, "ipc://%s/%s.edit", folder, name);
    assert_int_equal(wf_backup(wf_test_join(folder, "demo.world").text, server.world.text, NULL), WF_OK);
    return server;
}

void wf_test_server_start(wf_test_server *server)
{
    const char *named = getenv("WAYFARE"), *program = named ? named : "build/wayfare";
    assert_int_equal(access(program, X_OK), 0);
    server->pid = fork();
    assert_true(server->pid >= 0);
    if (server->pid > 0)
        return;
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    execl(program, program, "serve", server->world.text, "--threads", "1", "--listen", server->url.text, "--admin",
          server->admin_url.text, (char *)NULL);
    _exit(EXIT_FAILURE);
}

void wf_test_server_freeze(const wf_test_server *server)
{
    assert_int_equal(kill(server->pid, SIGSTOP), 0);
    assert_int_equal(waitpid(server->pid, NULL, WUNTRACED), server->pid);
}

void wf_test_server_kill(wf_test_server *server)
{
    assert_true(server->pid > 0);
    assert_int_equal(kill(server->pid, SIGKILL), 0);
    assert_int_equal(waitpid(server->pid, NULL, 0), server->pid);
    server->pid = 0;
}

wf_client *wf_test_client(const char *url, const char *other_url, double patience)
{
    wf_client_options options = WF_CLIENT_OPTIONS_INIT;
    options.timeout = WF_TEST_PATIENCE;
    options.patience = patience;
    wf_client *client;
    assert_int_equal(wf_client_open((const char *[]){url, other_url}, other_url ? 2 : 1, &options, &client, NULL),
                     WF_OK);
    return client;
}

uint64_t wf_test_revision_of(wf_request *request)
{
    uint64_t revision = 0;
    wf_error error;
    if (wf_request_get_revision(request, &revision, &error) != WF_OK)
        fail_msg("%s", error.message);
    wf_request_close(request);
    return revision;
}

void wf_test_expect_failure(wf_request *request, wf_status status, const char *words)
{
    wf_error error = {""};
    const wf_status got = wf_request_get_status(request, &error);
    if (got != status || !strstr(error.message, words))
        fail_msg("%s (%s), not %s (%s)", wf_status_name(got), error.message, wf_status_name(status), words);
    wf_request_close(request);
}
