#include "service/ops/heft.h"

#include <string.h>

enum { MOST_QUICK_BATCH = 16, SHORT_TEXT_TAG = 0xA0 };

static bool names_long_operation(const uint8_t *value, size_t left)
{
    static const char *const names[] = {"matrix", "reach", "simulate", "floor", "cells", "list", "check", "export"};
    for (size_t i = 0; i < WF_COUNT_OF(names); i++) {
        const size_t length = strlen(names[i]);
        if (length < left && *value == SHORT_TEXT_TAG + length && memcmp(value + 1, names[i], length) == 0)
            return true;
    }
    return false;
}

bool wf_looks_lengthy(const uint8_t *message, size_t size)
{
    static const uint8_t key[] = {SHORT_TEXT_TAG + 2, 'o', 'p'};
    if (size > WF_MOST_QUICK_BYTES)
        return true;
    const uint8_t *end = message + size;
    size_t operations = 0; /* a batch counts as one itself */
    for (const uint8_t *at = message; (at = memmem(at, (size_t)(end - at), key, sizeof key));) {
        at += sizeof key;
        if (++operations > MOST_QUICK_BATCH + 1 || names_long_operation(at, (size_t)(end - at)))
            return true;
    }
    return false;
}
