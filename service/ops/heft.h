/* Guesses whether a message will take long, without decoding it. A wrong guess changes only who answers it. */
#ifndef WF_OPS_HEFT_H
#define WF_OPS_HEFT_H

#include "core/array.h"

enum { WF_MOST_QUICK_BYTES = 64 * 1024 };

bool wf_looks_lengthy(const uint8_t *message, size_t size);

#endif
