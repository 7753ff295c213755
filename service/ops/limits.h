/* What one message may hold. docs/protocol.md states these. */
#ifndef WF_OPS_LIMITS_H
#define WF_OPS_LIMITS_H

enum {
    WF_MEBIBYTE = 1024 * 1024,
    WF_MAX_REQUEST_BYTES = 16 * WF_MEBIBYTE,
    WF_MAX_RECEIVED_BYTES = 2 * WF_MAX_REQUEST_BYTES, /* a socket reads this much, so that it can refuse in words */
    WF_MAX_REPLY_BYTES = 128 * WF_MEBIBYTE,
    WF_MAX_NESTING = 30,     /* msgpack-c gives up at 32 */
    WF_MAX_VALUES = 2000000, /* in a request; each takes 24 bytes once decoded */
    WF_MAX_SAMPLES = 1024,   /* along each side of a reply of cells */
    WF_MAX_BATCH = 10000,
    WF_CHANGES_IN_A_PAGE = 10000,
    WF_MAX_FINDINGS = 100000,
    WF_ROWS_IN_A_PAGE = 10000,
    WF_MAX_ROWS_IN_A_PAGE = 100000,
    WF_PAGE_BYTES = 4 * WF_MEBIBYTE, /* a page of rows ends once it is this long */
    WF_REVISION_WAIT_MS = 1000,
    WF_MAX_MATRIX_COSTS = 4000000,
    WF_MAX_SCENE_UNITS = 100000,
    WF_MAX_SCENE_TICKS = 1000000,
    WF_MAX_SCENE_SEARCH_STEPS = 1000000,
    WF_MAX_UNIT_TICKS = 50000000, /* a scene's units times its ticks */
    WF_MAX_FRAME_POINTS = 2000000
};

#endif
