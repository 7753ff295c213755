#include "tools/wayfare/pages.h"

#include "service/ops/limits.h"
#include "tools/wayfare/question.h"

enum { MOST_TRIES = 5 };

/* Leaves "next" in the reply if the world changed between two pages. */
static wf_status join_pages(wf_endpoint *endpoint, json_t *request, json_t **reply, wf_error *error)
{
    json_object_del(request, "after");
    WF_TRY(wf_endpoint_ask(endpoint, request, reply, error));
    for (json_t *next; (next = json_object_get(*reply, "next"));) {
        json_t *page, *rows = json_object_get(*reply, "rows");
        if (json_object_set(request, "after", next) != 0)
            return wf_fail_memory(error);
        WF_TRY(wf_endpoint_ask(endpoint, request, &page, error));
        if (!wf_reply_failure(page) &&
            !json_equal(json_object_get(page, "revision"), json_object_get(*reply, "revision"))) {
            json_decref(page);
            break;
        }
        const bool joined = wf_reply_failure(page) || (json_array_extend(rows, json_object_get(page, "rows")) == 0 &&
                                                       json_object_set(page, "rows", rows) == 0);
        json_decref(*reply);
        *reply = page;
        if (!joined)
            return wf_fail_memory(error);
    }
    return WF_OK;
}

wf_status wf_ask_for_all_rows(wf_endpoint *endpoint, json_t *request, json_t **reply, wf_error *error)
{
    *reply = NULL;
    if (json_object_set_new(request, "limit", json_integer(WF_MAX_ROWS_IN_A_PAGE)) != 0)
        return wf_fail_memory(error);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        json_decref(*reply);
        *reply = NULL;
        WF_TRY(join_pages(endpoint, request, reply, error));
        if (!json_object_get(*reply, "next"))
            return WF_OK;
    }
    return wf_fail(error, WF_CONFLICT, "the world is edited faster than the table can be read; list a backup of it");
}
