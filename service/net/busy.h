/* The reply to a request that was not taken on. */
#ifndef WF_NET_BUSY_H
#define WF_NET_BUSY_H

#include "service/net/letter.h"

enum { WF_BUSY_ROOM = 160 };

/* Returns its size. */
size_t wf_put_busy(uint8_t reply[WF_BUSY_ROOM], wf_refusal why);

#endif
