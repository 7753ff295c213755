/* The operation that lists a world's flaws. */
#include "service/ops/deputy.h"
#include "service/ops/limits.h"

typedef struct flaw_list {
    wf_chore chore; /* first, so that it leads back here */
    const wf_world *world;
    wf_packer findings;
    size_t count;
    bool truncated;
    wf_status status;
    wf_error error;
} flaw_list;

static bool pack_flaw(void *context, const wf_flaw *flaw)
{
    static const char *const severities[] = {"note", "warning", "error"};
    flaw_list *list = context;
    list->truncated = list->count == WF_MAX_FINDINGS;
    if (list->truncated)
        return false;
    wf_open_map finding = wf_pack_open_map(&list->findings);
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
    return list->findings.status == WF_OK && !list->chore.forsaken;
}

static void find_flaws(wf_chore *chore)
{
    flaw_list *list = (flaw_list *)chore;
    list->status = wf_world_check(list->world, pack_flaw, list, &list->error);
}

static void discard_flaws(wf_chore *chore)
{
    flaw_list *list = (flaw_list *)chore;
    wf_array_free(&list->findings.bytes);
    free(list);
}

static void pack_flaws(const wf_call *call, const flaw_list *list)
{
    const wf_bytes *findings = &list->findings.bytes;
    wf_open_map reply = wf_pack_open_map(call->reply);
    wf_pack_bool(wf_pack_key(&reply, "ok"), true);
    wf_pack_list(wf_pack_key(&reply, "findings"), list->count);
    uint8_t *room = findings->count ? wf_pack_begin(call->reply, findings->count) : NULL;
    if (room)
        wf_pack_end(call->reply, mempcpy(room, findings->items, findings->count));
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(call->world, &info);
    wf_pack_integer(wf_pack_key(&reply, "revision"), (int64_t)info.revision);
    if (list->truncated)
        wf_pack_bool(wf_pack_key(&reply, "truncated"), true);
    if (list->findings.status != WF_OK)
        call->reply->status = list->findings.status;
}

wf_status wf_op_check(wf_call *call)
{
    WF_TRY(wf_call_read(call, NULL, 0));
    flaw_list *list = malloc(sizeof *list);
    if (!list)
        return wf_fail_memory(call->error);
    *list = (flaw_list){.chore = {.work = find_flaws, .discard = discard_flaws},
                        .world = call->world,
                        .findings.limit = call->reply->limit};
    WF_TRY(wf_call_delegate(call, &list->chore, true));
    const wf_status status = list->status;
    if (status == WF_OK)
        pack_flaws(call, list);
    else
        *call->error = list->error;
    discard_flaws(&list->chore);
    return status;
}
