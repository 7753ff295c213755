/* The operations that change a world, or tell how it has been changed. */
#include "service/ops/changes.h"
#include "service/ops/limits.h"
#include "service/watch/log.h"

static wf_status keep_field(const wf_field *field, void *into)
{
    *(wf_field *)into = *field;
    return WF_OK;
}

static wf_status read_filled_text(const wf_field *field, void *into)
{
    WF_TRY(wf_read_verbatim(field, into));
    return **(const char **)into ? WF_OK : wf_field_fail(field, "is empty");
}

/* What may have been done must not be done again by answering the message anew. */
static wf_status note_doubt(const wf_call *call, wf_status status)
{
    call->message->acted |= status == WF_IN_DOUBT;
    return status;
}

wf_status wf_op_edit(wf_call *call)
{
    wf_field list;
    wf_edit_options options = WF_EDIT_OPTIONS_INIT;
    const wf_key keys[] = {
        WF_REQUIRED("changes", keep_field, &list),
        WF_OPTIONAL("id", read_filled_text, &options.id),
        WF_OPTIONAL("durable", wf_read_switch, &options.durable),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    wf_change *changes;
    size_t count;
    uint64_t revision;
    wf_fleet *fleet = wf_host_fleet(call->message->host);
    if (fleet) { /* a shape may be in a zone that another replica has just made */
        WF_TRY(wf_fleet_catch_up(fleet, call->error));
        WF_TRY(wf_call_look(call));
    }
    WF_TRY(wf_read_changes(call, &list, &changes, &count));
    WF_TRY(note_doubt(call, fleet ? wf_fleet_edit(fleet, changes, count, &options, &revision, call->error)
                                  : wf_live_edit(wf_host_live(call->message->host), changes, count, &options, &revision,
                                                 call->error)));
    call->message->acted = true;
    wf_log(WF_LOG_INFO, "edit",
           json_pack("{sIsIss*}", "revision", (json_int_t)revision, "changes", (json_int_t)count, "id", options.id),
           "an edit of %zu change%s has revision %llu", count, count == 1 ? "" : "s", (unsigned long long)revision);
    wf_call_succeed(call, 1);
    wf_pack_text(call->reply, "revision");
    wf_pack_integer(call->reply, (int64_t)revision);
    return WF_OK;
}

/* Changes, gathered under the edits that made them. */
typedef struct listing {
    wf_packer *reply;
    uint64_t after, limit;
    uint64_t revision; /* of the last edit begun */
    size_t edits, changes, changes_of_last, mark;
    bool more;
} listing;

static void end_listed_edit(const listing *page)
{
    if (page->edits)
        wf_pack_close_list(page->reply, page->mark, page->changes_of_last);
}

/* A page ends between edits, so that a revision says where the next begins. */
static bool list_change(void *context, const wf_edit_record *record)
{
    listing *page = context;
    if (record->revision <= page->after)
        return true;
    if (!page->edits || record->revision != page->revision) {
        page->more = page->edits && (page->changes >= page->limit || page->reply->bytes.count > WF_MAX_REQUEST_BYTES);
        if (page->more)
            return false;
        end_listed_edit(page);
        wf_open_map edit = wf_pack_open_map(page->reply);
        wf_pack_integer(wf_pack_key(&edit, "revision"), (int64_t)record->revision);
        if (*record->id)
            wf_pack_text(wf_pack_key(&edit, "id"), record->id);
        page->mark = wf_pack_open_list(wf_pack_key(&edit, "changes"));
        page->revision = record->revision;
        page->changes_of_last = 0;
        page->edits++;
    }
    wf_pack_change(page->reply, record);
    page->changes++;
    page->changes_of_last++;
    return true;
}

wf_status wf_op_edits(wf_call *call)
{
    const uint64_t absent = UINT64_MAX;
    uint64_t since = absent;
    listing page = {.reply = call->reply, .limit = WF_CHANGES_IN_A_PAGE};
    const wf_key keys[] = {
        WF_OPTIONAL("since", wf_read_whole, &since),
        WF_OPTIONAL("after", wf_read_whole, &page.after),
        WF_OPTIONAL("limit", wf_read_whole, &page.limit),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    wf_live *live = wf_host_live(call->message->host);
    if (since != absent && !live)
        return wf_call_forbid(call, "\"since\" needs a server's --admin address, or `wayfare edits --since`");
    wf_open_map reply = wf_pack_open_map(call->reply);
    wf_pack_bool(wf_pack_key(&reply, "ok"), true);
    const size_t mark = wf_pack_open_list(wf_pack_key(&reply, "edits"));
    if (since == absent)
        wf_world_visit_edits(call->world, list_change, &page);
    else
        WF_TRY(wf_live_visit_log(live, since > page.after ? since : page.after, list_change, &page, call->error));
    end_listed_edit(&page);
    wf_pack_close_list(call->reply, mark, page.edits);
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(call->world, &info);
    wf_pack_integer(wf_pack_key(&reply, "revision"),
                    (int64_t)(page.revision > info.revision ? page.revision : info.revision));
    if (page.more)
        wf_pack_integer(wf_pack_key(&reply, "next"), (int64_t)page.revision);
    return WF_OK;
}

static bool list_dropped(void *context, const wf_edit_record *record)
{
    listing *page = context;
    wf_open_map item = wf_pack_open_map(page->reply);
    wf_pack_change(wf_pack_key(&item, "change"), record);
    wf_pack_text(wf_pack_key(&item, "problem"), record->problem);
    page->changes++;
    return true;
}

wf_status wf_op_reload(wf_call *call)
{
    const char *file = NULL;
    const wf_key keys[] = {WF_OPTIONAL("world", read_filled_text, &file)};
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    if (wf_call_put_off(call, (wf_delay){.lengthy = true}))
        return WF_OK;
    listing dropped = {.reply = call->reply};
    uint64_t revision;
    wf_call_succeed(call, 2);
    wf_pack_text(call->reply, "dropped");
    const size_t mark = wf_pack_open_list(call->reply);
    const wf_status status = wf_host_reload(call->message->host, file, list_dropped, &dropped, &revision, call->error);
    if (status != WF_OK) {
        wf_log(WF_LOG_WARNING, "reload_failed", NULL, "a reload failed: %s", call->error->message);
        return note_doubt(call, status);
    }
    wf_log(WF_LOG_INFO, "reload", json_pack("{sI}", "revision", (json_int_t)revision),
           "reloaded at revision %llu, as a client asked", (unsigned long long)revision);
    call->message->acted = true;
    wf_pack_close_list(call->reply, mark, dropped.changes);
    wf_pack_text(call->reply, "revision");
    wf_pack_integer(call->reply, (int64_t)revision);
    return WF_OK;
}

wf_status wf_op_backup(wf_call *call)
{
    const char *file = NULL;
    const wf_key keys[] = {WF_REQUIRED("to", read_filled_text, &file)};
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    if (wf_call_put_off(call, (wf_delay){.lengthy = true}))
        return WF_OK;
    WF_TRY(wf_host_backup(call->message->host, file, call->error));
    call->message->acted = true;
    wf_call_succeed(call, 0);
    return WF_OK;
}
