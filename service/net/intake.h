/* Makes letters of the bytes that a REQ socket sends; docs/protocol.md has the framing. A message is given memory as it
 * arrives, whatever length it claims. */
#ifndef WF_NET_INTAKE_H
#define WF_NET_INTAKE_H

#include "service/net/inbox.h"

enum { WF_GREETING_BYTES = 8, WF_IPC_MARK = 1, WF_LENGTH_BYTES = 8, WF_INTAKE_BYTES = 16 * 1024 };

/* Set the first two, and the rest to zero. */
typedef struct wf_intake {
    wf_inbox *inbox; /* which is charged for each letter's `room` */
    bool ipc;
    bool greeted;
    uint8_t head[1 + WF_LENGTH_BYTES];
    size_t head_size;
    wf_letter *letter; /* unfinished */
    size_t length, received;
    uint8_t buffer[WF_INTAKE_BYTES];
} wf_intake;

/* Where the next bytes go. */
uint8_t *wf_intake_room(wf_intake *intake, size_t *size);

/* Takes this many from there, and gives a chain of the letters that they finish, oldest first. One for which there was
 * no memory has a `refusal`. False if the connection must end; there may be letters even so. */
bool wf_intake_advance(wf_intake *intake, size_t count, wf_letter **chain);

/* Whether it has been greeted, and is not within a message. */
bool wf_intake_is_at_rest(const wf_intake *intake);

void wf_intake_end(wf_intake *intake);

#endif
