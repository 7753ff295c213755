/* Real servers for the C client's tests: the program that $WAYFARE names, on sockets in a scratch folder. */
#ifndef WF_TESTS_SERVERS_H
#define WF_TESTS_SERVERS_H

#include <sys/types.h>

#include "tests/support/files.h"
#include "wayfare_client.h"

#define WF_TEST_PATIENCE 120.0 /* seconds: only a hang takes so long */

typedef struct wf_test_server {
    pid_t pid;
    wf_test_path world, url, admin_url;
} wf_test_server;

/* A cmocka group's set-up, which wf_test_remove_folder undoes. The state is a folder that holds demo.world. */
int wf_test_build_demo(void **state);

/* For a copy of the demo world. It is not started yet. */
wf_test_server wf_test_server_plan(const char *folder, const char *name);

/* Returns at once: clients wait for it. It dies with the test. */
void wf_test_server_start(wf_test_server *server);
void wf_test_server_freeze(const wf_test_server *server);
void wf_test_server_kill(wf_test_server *server);

/* The second URL may be NULL. */
wf_client *wf_test_client(const char *url, const char *other_url, double patience);

/* These check the outcome and close the request. */
uint64_t wf_test_revision_of(wf_request *request);
void wf_test_expect_failure(wf_request *request, wf_status status, const char *words);

#endif
