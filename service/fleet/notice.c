#include "service/fleet/notice.h"

#include "service/ops/changes.h"
#include "service/ops/limits.h"
#include "service/ops/unpack.h"
#include "service/ops/wording.h"

/* Raise the number whenever the same entries would give another world, so that older replicas stop and do not differ.
 */
#define MAKER "wayfare "
#define FORMAT_LINE MAKER "1\n"

enum { FIRST_BLOCK_BYTES = 4096 };

static const char *const notice_words[] = {"begin", "tick", "edit", "reload", NULL};

static void pack_text_if_given(wf_open_map *map, const char *key, const char *text)
{
    if (text)
        wf_pack_text(wf_pack_key(map, key), text);
}

static void pack_notice(wf_packer *packer, const wf_notice *notice)
{
    const wf_log_entry *entry = &notice->entry;
    uint8_t *line = wf_pack_begin(packer, sizeof FORMAT_LINE);
    if (line)
        wf_pack_end(packer, mempcpy(line, FORMAT_LINE, strlen(FORMAT_LINE)));
    wf_open_map map = wf_pack_open_map(packer);
    wf_pack_text(wf_pack_key(&map, "kind"), notice_words[notice->kind]);
    wf_pack_integer(wf_pack_key(&map, "ticket"), (int64_t)notice->ticket);
    wf_pack_integer(wf_pack_key(&map, "seen"), (int64_t)notice->seen.position);
    wf_pack_float(wf_pack_key(&map, "seen_time"), notice->seen.time);
    pack_text_if_given(&map, "origin", notice->origin);
    pack_text_if_given(&map, "id", entry->id);
    pack_text_if_given(&map, "file", entry->world_file);
    pack_text_if_given(&map, "hash", entry->world_hash);
    if (entry->changes)
        wf_pack_list(wf_pack_key(&map, "changes"), entry->change_count);
    for (size_t i = 0; entry->changes && i < entry->change_count; i++)
        wf_pack_given_change(packer, &entry->changes[i]);
}

wf_status wf_notice_write(const wf_notice *notice, wf_bytes *bytes, wf_error *error)
{
    wf_packer packer = {.limit = WF_MAX_RECEIVED_BYTES};
    pack_notice(&packer, notice);
    *bytes = packer.bytes;
    if (packer.status == WF_TOO_LARGE)
        return wf_fail(error, WF_TOO_LARGE, "the edit is too large for the stream");
    if (packer.status != WF_OK)
        return wf_fail_memory(error);
    wf_notice again;
    const wf_status status = wf_notice_read(bytes->items, bytes->count, &again, error);
    wf_notice_free(&again);
    return status;
}

/* The sender has put each shape on its storey, so no world is needed. */
static wf_status read_noticed_changes(const wf_field *field, void *into)
{
    wf_log_entry *entry = into;
    wf_change *changes;
    const wf_call call = {.scratch = field->scratch, .error = field->error};
    WF_TRY(wf_read_changes(&call, field, &changes, &entry->change_count));
    entry->changes = changes;
    return WF_OK;
}

static wf_status read_notice_map(const wf_field *map, wf_notice *notice)
{
    wf_log_entry *entry = &notice->entry;
    wf_choice kind = {notice_words, 0};
    const wf_key common[] = {WF_REQUIRED("kind", wf_read_choice, &kind),
                             WF_OPTIONAL("ticket", wf_read_whole, &notice->ticket),
                             WF_OPTIONAL("seen", wf_read_whole, &notice->seen.position),
                             WF_OPTIONAL("seen_time", wf_read_amount, &notice->seen.time)};
    const wf_key begin[] = {WF_REQUIRED("origin", wf_read_verbatim, &notice->origin)};
    const wf_key edit[] = {WF_REQUIRED("changes", read_noticed_changes, entry),
                           WF_OPTIONAL("id", wf_read_verbatim, &entry->id)};
    const wf_key reload[] = {WF_REQUIRED("file", wf_read_verbatim, &entry->world_file),
                             WF_REQUIRED("hash", wf_read_verbatim, &entry->world_hash)};
    const wf_keys first = {common, WF_COUNT_OF(common), true, NULL};
    const wf_keys rest[] = {[WF_NOTICE_BEGIN] = {begin, WF_COUNT_OF(begin), false, &first},
                            [WF_NOTICE_TICK] = {begin, 0, false, &first},
                            [WF_NOTICE_EDIT] = {edit, WF_COUNT_OF(edit), false, &first},
                            [WF_NOTICE_RELOAD] = {reload, WF_COUNT_OF(reload), false, &first}};
    WF_TRY(wf_read_map(map, &first));
    notice->kind = (wf_notice_kind)kind.chosen;
    return wf_read_map(map, &rest[kind.chosen]);
}

static bool opens_with(const uint8_t *bytes, size_t size, const char *text)
{
    return size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}

wf_status wf_notice_read(const uint8_t *bytes, size_t size, wf_notice *notice, wf_error *error)
{
    *notice = WF_NOTICE_OF(WF_NOTICE_FOREIGN);
    if (!opens_with(bytes, size, MAKER))
        return WF_OK;
    if (!opens_with(bytes, size, FORMAT_LINE))
        return wf_fail(error, WF_BAD_REQUEST, "it is in a later format");
    notice->zone = msgpack_zone_new(FIRST_BLOCK_BYTES);
    notice->scratch = (wf_scratch){.block = malloc(FIRST_BLOCK_BYTES), .size = FIRST_BLOCK_BYTES};
    if (!notice->zone || !notice->scratch.block)
        return wf_fail_memory(error);
    msgpack_object map;
    const size_t skipped = strlen(FORMAT_LINE);
    WF_TRY(wf_unpack(bytes + skipped, size - skipped, WF_MAX_VALUES, notice->zone, &map, error));
    return read_notice_map(&(wf_field){.value = &map, .scratch = &notice->scratch, .error = error}, notice);
}

void wf_notice_free(wf_notice *notice)
{
    msgpack_zone_free(notice->zone);
    free(notice->scratch.block);
    wf_arena_free(&notice->scratch.overflow);
}
