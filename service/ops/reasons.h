/* Explanations in a reply. */
#ifndef WF_OPS_REASONS_H
#define WF_OPS_REASONS_H

#include "service/ops/pack.h"

/* A key, and the list of reasons as its value. */
void wf_pack_reasons(wf_packer *reply, const char *key, const wf_explanation *explanation);

/* Goes on with the message to say the reasons, or as many as fit and how many do not. */
void wf_append_reasons(wf_error *error, const wf_explanation *explanation);

#endif
