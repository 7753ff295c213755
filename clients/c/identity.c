#include "clients/c/identity.h"

#include "core/error.h"
#include "service/net/secrets.h"
#include "service/ops/pack.h"

enum { SHORT_MAP = 0x80, SHORT_MAP_COUNT = 0x0F, MAP_16 = 0xDE, MAP_32 = 0xDF };

wf_status wf_identity_read(const wf_client_options *options, wf_identity *identity, wf_error *error)
{
    *identity = (wf_identity){0};
    const wf_tls_files files = {options->tls_ca_file, options->tls_cert_file, options->tls_key_file};
    WF_TRY(wf_tls_read(&files, &identity->tls, error));
    if (!options->token_file)
        return WF_OK;
    wf_token_list list;
    WF_TRY(wf_secret_read_tokens(options->token_file, &list, error));
    wf_packer packer = {.limit = SIZE_MAX};
    wf_pack_text(&packer, "token");
    wf_pack_text(&packer, list.texts[0]);
    identity->token = packer.bytes;
    return packer.status == WF_OK ? WF_OK : wf_fail_memory(error);
}

void wf_identity_free(wf_identity *identity)
{
    wf_tls_free(&identity->tls);
    wf_array_free(&identity->token);
}

size_t wf_identity_widen_map(const wf_identity *identity, const wf_bytes *request, uint8_t head[WF_MAP_HEAD_SIZE])
{
    if (identity->token.count == 0 || request->count == 0)
        return 0;
    const uint8_t tag = request->items[0];
    const bool is_short = (tag & ~SHORT_MAP_COUNT) == SHORT_MAP;
    const size_t size = is_short ? 1 : tag == MAP_16 ? 3 : WF_MAP_HEAD_SIZE;
    if ((!is_short && tag != MAP_16 && tag != MAP_32) || size > request->count)
        return 0;
    uint64_t count = is_short ? tag & SHORT_MAP_COUNT : 0;
    for (size_t i = 1; i < size; i++)
        count = count << 8 | request->items[i];
    (void)wf_put_tagged(head, MAP_32, count + 1, WF_MAP_HEAD_SIZE - 1);
    return size;
}
