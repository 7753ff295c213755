/* The operation that lists a world's flaws. */
#include "service/ops/call.h"
#include "service/ops/limits.h"

typedef struct flaw_list {
    wf_call *call;
    wf_packer *reply;
    size_t count;
    bool truncated;
} flaw_list;

static bool pack_flaw(void *context, const wf_flaw *flaw)
{
    static const char *const severities[] = {"note", "warning", "error"};
    flaw_list *list = context;
    list->truncated = list->count == WF_MAX_FINDINGS;
    if (list->truncated)
        return false;
    wf_open_map finding = wf_pack_open_map(list->reply);
    wf_pack_text(wf_pack_key(&finding, "severity"), severities[flaw->severity]);
    wf_pack_text(wf_pack_key(&finding, "code"), flaw->code);
    wf_pack_text(wf_pack_key(&finding, "message"), flaw->message);
    wf_pack_text(wf_pack_key(&finding, "table"), flaw->table);
    wf_pack_text(wf_pack_key(&finding, "name"), flaw->name);
    if (*flaw->file) {
        wf_open_map source = wf_pack_open_map(wf_pack_key(&finding, "source"));
        wf_pack_text(wf_pack_key(&source, "file"), flaw->file);
        wf_pack_integer(wf_pack_key(&source, "line"), flaw->line);
    }
    if (flaw->position.name) {
        wf_open_map position = wf_pack_open_map(wf_pack_key(&finding, "position"));
        wf_pack_text(wf_pack_key(&position, "zone"), flaw->position.name);
        wf_pack_point(wf_pack_key(&position, "at"), &flaw->position.at, flaw->position.axes);
    }
    list->count++;
    return list->reply->status == WF_OK && wf_call_goes_on(list->call);
}

wf_status wf_op_check(wf_call *call)
{
    WF_TRY(wf_call_read(call, NULL, 0));
    flaw_list list = {.call = call, .reply = call->reply};
    wf_open_map reply = wf_pack_open_map(call->reply);
    wf_pack_bool(wf_pack_key(&reply, "ok"), true);
    const size_t mark = wf_pack_open_list(wf_pack_key(&reply, "findings"));
    WF_TRY(wf_world_check(call->world, pack_flaw, &list, call->error));
    wf_pack_close_list(call->reply, mark, list.count);
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(call->world, &info);
    wf_pack_integer(wf_pack_key(&reply, "revision"), (int64_t)info.revision);
    if (list.truncated)
        wf_pack_bool(wf_pack_key(&reply, "truncated"), true);
    return WF_OK;
}
