/* The operation that lists a table, a page at a time. */
#include <math.h>

#include "service/ops/call.h"
#include "service/ops/limits.h"

typedef struct row_page {
    wf_call *call;
    wf_packer *reply;
    const char *zone;
    bool of_zones, more;
    uint64_t after, limit, passed, count;
    size_t most_bytes;
} row_page;

static bool lies_in_zone(const row_page *page, const wf_row *row)
{
    const wf_row_value *value;
    for (size_t i = 0; (value = wf_row_get(row, i)); i++)
        if (value->text && strcmp(value->text, page->zone) == 0 &&
            (page->of_zones ? i == 0 : strstr(value->column, "zone") != NULL))
            return true;
    return false;
}

static void pack_row_value(wf_packer *reply, const wf_row_value *value)
{
    wf_pack_text(reply, value->column);
    if (value->text)
        wf_pack_text(reply, value->text);
    else if (value->is_switch)
        wf_pack_bool(reply, value->number != 0);
    else if (value->number == floor(value->number) && fabs(value->number) < 0x1p53)
        wf_pack_integer(reply, (int64_t)value->number);
    else
        wf_pack_float(reply, value->number);
}

static bool pack_listed_row(void *context, const wf_row *row)
{
    row_page *page = context;
    wf_packer *reply = page->reply;
    if ((page->zone && !lies_in_zone(page, row)) || page->passed++ < page->after)
        return true;
    page->more = page->count == page->limit || (page->count > 0 && reply->bytes.count > page->most_bytes);
    if (page->more)
        return false;
    wf_pack_map(reply, row->value_count + (*row->file != '\0'));
    for (size_t i = 0; i < row->value_count; i++)
        pack_row_value(reply, wf_row_get(row, i));
    if (*row->file) {
        wf_pack_text(reply, "source");
        wf_open_map source = wf_pack_open_map(reply);
        wf_pack_text(wf_pack_key(&source, "file"), row->file);
        wf_pack_integer(wf_pack_key(&source, "line"), row->line);
    }
    page->count++;
    return reply->status == WF_OK && wf_call_goes_on(page->call);
}

wf_status wf_op_list(wf_call *call)
{
    const char *table = NULL;
    row_page page = {.call = call, .reply = call->reply, .limit = WF_ROWS_IN_A_PAGE};
    const wf_key keys[] = {
        WF_REQUIRED("table", wf_read_name, &table),
        WF_OPTIONAL("zone", wf_read_name, &page.zone),
        WF_OPTIONAL("after", wf_read_whole, &page.after),
        WF_OPTIONAL("limit", wf_read_whole, &page.limit),
    };
    WF_TRY(wf_call_read(call, keys, WF_COUNT_OF(keys)));
    if (page.limit == 0 || page.limit > WF_MAX_ROWS_IN_A_PAGE)
        return wf_fail(call->error, WF_BAD_REQUEST, "limit must be from 1 to %d", WF_MAX_ROWS_IN_A_PAGE);
    if (page.zone && (strcmp(table, "terrains") == 0 || strcmp(table, "travellers") == 0))
        return wf_fail(call->error, WF_BAD_REQUEST, "%s belong to no zone", table);
    if (page.zone)
        WF_TRY(wf_zone_get_info(call->world, page.zone, &(wf_zone_info)WF_ZONE_INFO_INIT, call->error));
    page.of_zones = strcmp(table, "zones") == 0;
    page.most_bytes = call->reply->bytes.count + WF_PAGE_BYTES;

    wf_open_map reply = wf_pack_open_map(call->reply);
    wf_pack_bool(wf_pack_key(&reply, "ok"), true);
    const size_t mark = wf_pack_open_list(wf_pack_key(&reply, "rows"));
    WF_TRY(wf_world_visit_rows(call->world, table, pack_listed_row, &page, call->error));
    wf_pack_close_list(call->reply, mark, page.count);
    wf_world_info info = WF_WORLD_INFO_INIT;
    wf_world_get_info(call->world, &info);
    wf_pack_integer(wf_pack_key(&reply, "revision"), (int64_t)info.revision);
    if (page.more)
        wf_pack_integer(wf_pack_key(&reply, "next"), (int64_t)(page.after + page.count));
    return WF_OK;
}
