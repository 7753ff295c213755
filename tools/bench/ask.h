/* Asks the server one question about each of many pairs, and times it. */
#ifndef WF_BENCH_ASK_H
#define WF_BENCH_ASK_H

#include "service/ops/unpack.h"
#include "tools/bench/bench.h"
#include "tools/load/script.h"

enum { WF_BENCH_BATCH = 200 };

typedef struct wf_question {
    const char *op;
    const char *key, *value; /* one more key of the request, or NULL */
    bool singly;             /* a message for each pair, not batches */
    bool amid_blocks;        /* off_map counts as no_route */
} wf_question;

typedef struct wf_answers {
    double cpu;               /* the server's seconds a question, messages included */
    double bytes;             /* of reply, a question */
    WF_ARRAY(double) costs;   /* by pair; INFINITY for no_route */
    WF_ARRAY(double) seconds; /* by message: its round trip */
} wf_answers;

/* Any refusal but no_route is a failure, and with `routed` that is too. Free the answers either way. */
wf_status wf_bench_ask(wf_bench *bench, wf_question question, const wf_pairs *pairs, bool routed, wf_answers *answers);

void wf_answers_free(wf_answers *answers);

/* Adds a message for the route of each pair. */
wf_status wf_bench_script_routes(wf_bench *bench, const wf_pairs *pairs, wf_script *script);

/* Of a reply. Nil if it is absent. */
msgpack_object wf_bench_member(msgpack_object map, const char *key);

/* Asks about pairs that all have a route, and reports the server's CPU time and the size of a reply. */
wf_status wf_bench_time(wf_bench *bench, const char *what, wf_question question, const wf_pairs *pairs);

/* Reports the build, memory and routes of a world of one zone, whose server is running. */
wf_status wf_bench_report_one_zone(wf_bench *bench);

#endif
