/* An edit's changes as messages hold them. What is packed can be read again. */
#ifndef WF_OPS_CHANGES_H
#define WF_OPS_CHANGES_H

#include "service/ops/call.h"

/* The changes live in the call's scratch. */
wf_status wf_read_changes(const wf_call *call, const wf_field *list, wf_change **changes, size_t *count);

/* Its `lifetime` is what is left of it. */
void wf_pack_change(wf_packer *reply, const wf_edit_record *record);

/* The value of `do`. */
const char *wf_change_verb(wf_change_type type);

#endif
