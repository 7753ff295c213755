#include "service/net/busy.h"

#include "service/ops/pack.h"

size_t wf_put_busy(uint8_t reply[WF_BUSY_ROOM], wf_refusal why)
{
    const char *message = why == WF_REFUSAL_STOPPING ? "the server is stopping; ask another"
                          : why == WF_REFUSAL_MEMORY ? "the server holds too many bytes of messages; try again later"
                                                     : "the server is overloaded; try again later";
    uint8_t *at = wf_put_bool(wf_put_literal(wf_put_map(reply, 2), "ok"), false);
    at = wf_put_map(wf_put_literal(at, "error"), 2);
    at = wf_put_literal(wf_put_literal(at, "code"), "busy");
    return (size_t)(wf_put_text(wf_put_literal(at, "message"), message, strlen(message)) - reply);
}
