#include "service/ops/reasons.h"

#include <stdio.h>

static void pack_reason(wf_packer *reply, const wf_reason *reason)
{
    const char *const texts[][2] = {
        {"cause", reason->cause},         {"message", reason->message}, {"link", reason->link},
        {"region", reason->region},       {"zone", reason->zone},       {"kind", reason->kind},
        {"condition", reason->condition}, {"block", reason->block},
    };
    size_t count = reason->amount != 0;
    for (size_t i = 0; i < WF_COUNT_OF(texts); i++)
        count += *texts[i][1] != '\0';
    wf_pack_map(reply, count);
    for (size_t i = 0; i < WF_COUNT_OF(texts); i++) {
        if (*texts[i][1]) {
            wf_pack_text(reply, texts[i][0]);
            wf_pack_text(reply, texts[i][1]);
        }
    }
    if (reason->amount != 0) {
        wf_pack_text(reply, "amount");
        wf_pack_float(reply, reason->amount);
    }
}

void wf_pack_reasons(wf_packer *reply, const char *key, const wf_explanation *explanation)
{
    wf_pack_text(reply, key);
    wf_pack_list(reply, explanation->reason_count);
    for (size_t i = 0; i < explanation->reason_count; i++)
        pack_reason(reply, wf_explanation_reason(explanation, i));
}

void wf_append_reasons(wf_error *error, const wf_explanation *explanation)
{
    enum { TAIL_ROOM = 48 };
    const size_t size = sizeof error->message, count = explanation->reason_count;
    size_t used = strlen(error->message);
    for (size_t i = 0; i < count; i++) {
        const char *separator = i ? "; " : ": ", *message = wf_explanation_reason(explanation, i)->message;
        if (used + strlen(message) + TAIL_ROOM > size) {
            (void)snprintf(error->message + used, size - used, "%s%zu more in \"reasons\"", separator, count - i);
            return;
        }
        used += (size_t)snprintf(error->message + used, size - used, "%s%s", separator, message);
    }
}
