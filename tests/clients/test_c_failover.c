/* The C client, and nng's threads under it, while real servers are late, frozen, killed and restarted. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "tests/support/servers.h"

static wf_request *edit_ferry(wf_client *client, wf_change_type type, const char *id)
{
    wf_change change = WF_CHANGE_INIT;
    wf_edit_options options = WF_EDIT_OPTIONS_INIT;
    change.type = type, change.name = "ferry", options.id = id;
    return wf_client_edit(client, &change, 1, &options, NULL);
}

static wf_request *ask_briefly(wf_client *client, bool batched)
{
    wf_request_options how = WF_REQUEST_OPTIONS_INIT;
    how.timeout = 0.02, how.batched = batched;
    return wf_client_info(client, &how);
}

static void await_revision(wf_client *client, uint64_t revision)
{
    for (int tries = 0; wf_test_revision_of(wf_client_info(client, NULL)) != revision; tries++) {
        assert_true(tries < 1000 * WF_TEST_PATIENCE);
        usleep(1000);
    }
}

/* The second server is at revision 1, which tells whose reply it is. */
static void load_is_shared_and_moves_off_a_frozen_or_dead_server(void **state)
{
    wf_test_server a = wf_test_server_plan(*state, "a"), b = wf_test_server_plan(*state, "b");
    wf_test_server_start(&a);
    wf_test_server_start(&b);
    wf_client *admin = wf_test_client(b.admin_url.text, NULL, 1);
    assert_int_equal(wf_test_revision_of(edit_ferry(admin, WF_CLOSE_LINK, NULL)), 1);
    wf_client_close(admin);
    wf_client *client = wf_test_client(a.url.text, b.url.text, 0.05);
    await_revision(client, 1);
    await_revision(client, 0);

    wf_request *requests[20];
    wf_test_server_freeze(&a);
    for (size_t i = 0; i < WF_COUNT_OF(requests); i++)
        requests[i] = wf_client_info(client, NULL);
    for (size_t i = 0; i < WF_COUNT_OF(requests); i++)
        assert_int_equal(wf_test_revision_of(requests[i]), 1);
    assert_int_equal(kill(a.pid, SIGCONT), 0);
    await_revision(client, 0);

    wf_test_server_freeze(&b);
    for (size_t i = 0; i < WF_COUNT_OF(requests); i++)
        requests[i] = wf_client_info(client, NULL);
    wf_test_server_kill(&b);
    for (size_t i = 0; i < WF_COUNT_OF(requests); i++)
        assert_int_equal(wf_test_revision_of(requests[i]), 0);
    wf_client_close(client);
    wf_test_server_kill(&a);
}

static void a_client_waits_for_a_late_server_and_outlives_a_restart(void **state)
{
    wf_test_server server = wf_test_server_plan(*state, "c");
    wf_client *client = wf_test_client(server.admin_url.text, NULL, 30);
    wf_test_expect_failure(ask_briefly(client, false), WF_NO_CONNECTION, "nothing is listening");
    wf_request *edit = edit_ferry(client, WF_CLOSE_LINK, NULL);
    assert_false(wf_request_wait(edit, 0));
    wf_test_server_start(&server);
    assert_int_equal(wf_test_revision_of(edit), 1);

    wf_test_server_freeze(&server);
    static const char reload[] = "\x81\xa2op\xa6reload";
    wf_request *once = wf_client_call(client, reload, sizeof reload - 1, NULL);
    edit = edit_ferry(client, WF_OPEN_LINK, NULL);
    wf_test_expect_failure(ask_briefly(client, false), WF_TIMEOUT, "no reply");
    wf_test_expect_failure(ask_briefly(client, true), WF_TIMEOUT, "no reply");
    wf_test_server_kill(&server);
    wf_test_expect_failure(once, WF_NO_CONNECTION, "not sent again");
    wf_test_server_start(&server);
    assert_int_equal(wf_test_revision_of(edit), 2);

    wf_test_server_kill(&server);
    wf_request *orphan = wf_client_info(client, NULL), *held = ask_briefly(client, true);
    wf_client_close(client);
    wf_test_expect_failure(orphan, WF_NO_CONNECTION, "closed");
    wf_test_expect_failure(held, WF_NO_CONNECTION, "closed");
}

/* The first try is made, but its reply is given up on, and must not pass for a later one. */
static void an_edit_that_is_sent_again_is_made_once(void **state)
{
    wf_test_server server = wf_test_server_plan(*state, "d");
    wf_test_server_start(&server);
    wf_client *client = wf_test_client(server.admin_url.text, NULL, 30);
    await_revision(client, 0);
    wf_test_server_freeze(&server);
    wf_request *first = edit_ferry(client, WF_CLOSE_LINK, NULL);
    char id[64];
    (void)snprintf(id, sizeof id, "%s", wf_request_edit_id(first));
    wf_request_close(first);
    wf_request *second = edit_ferry(client, WF_OPEN_LINK, NULL);
    assert_string_not_equal(wf_request_edit_id(second), id);
    assert_int_equal(kill(server.pid, SIGCONT), 0);
    assert_int_equal(wf_test_revision_of(second), 2);
    assert_int_equal(wf_test_revision_of(edit_ferry(client, WF_CLOSE_LINK, id)), 1);

    wf_outline rock = WF_OUTLINE_INIT;
    rock.zone = "town", rock.min[0] = 69, rock.min[1] = 62, rock.max[0] = 71, rock.max[1] = 63;
    wf_change block = WF_CHANGE_INIT;
    block.name = "rock", block.outline = &rock, block.lifetime = 600;
    assert_int_equal(wf_test_revision_of(wf_client_edit(client, &block, 1, NULL, NULL)), 3);
    wf_leg_outline legs[] = {WF_LEG_OUTLINE_INIT, WF_LEG_OUTLINE_INIT};
    legs[0].link = "ferry";
    legs[1].zone = "town", legs[1].points = (const wf_point[]){{70, 66, 0}, {70, 60, 0}}, legs[1].point_count = 2;
    wf_recheck_verdict verdict = WF_RECHECK_VERDICT_INIT;
    wf_request *recheck = wf_client_recheck(client, legs, 2, 2, NULL, NULL);
    assert_int_equal(wf_request_get_recheck(recheck, &verdict, NULL), WF_OK);
    assert_true(!verdict.stands && verdict.leg == 1 && verdict.revision == 3);
    assert_string_equal(verdict.name, "rock");
    wf_request_close(recheck);

    const pid_t child = fork();
    if (child == 0)
        _exit((int)wf_request_get_status(wf_client_info(client, NULL), NULL));
    int outcome;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(WEXITSTATUS(outcome), WF_CONFLICT);
    wf_client_close(client);
    wf_test_server_kill(&server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(load_is_shared_and_moves_off_a_frozen_or_dead_server),
        cmocka_unit_test(a_client_waits_for_a_late_server_and_outlives_a_restart),
        cmocka_unit_test(an_edit_that_is_sent_again_is_made_once),
    };
    return cmocka_run_group_tests(tests, wf_test_build_demo, wf_test_remove_folder);
}
