/* What the tests of data/ share. */
#ifndef WF_TESTS_DATA_CHECKS_H
#define WF_TESTS_DATA_CHECKS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "data/import/import.h"
#include "tests/support/files.h"

/* Floor, but for a pillar at (3, 1) and a thick wall from x = 6. */
#define ROOM_MAP "type octile\nheight 3\nwidth 12\nmap\n......@@@@@@\n...@..@@@@@@\n......@@@@@@\n"
#define HALL_MAP "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n"

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        if (!strstr((text), (part)))                                                                                   \
            fail_msg("\"%s\" is not in:\n%s", (part), (text));                                                         \
    } while (0)

/* A line for each diagnostic: "E links.csv:2:3 cost: message". */
typedef struct transcript {
    char text[8192];
    size_t lines;
} transcript;

static inline void record(void *context, const wf_diagnostic *found)
{
    transcript *told = context;
    size_t used = strlen(told->text);
    (void)snprintf(told->text + used, sizeof told->text - used, "%c %s:%u:%u %s: %s\n", "NWE"[found->severity],
                   found -> file, found -> line, found -> column, found -> header, found -> message);
    told->lines++;
}

typedef struct imported {
    wf_status status;
    wf_source source;
    transcript told;
    wf_error error;
} imported;

/* Replaces what `result`, which starts zeroed, held before. */
static inline void import(imported *result, const char *folder, bool lenient)
{
    wf_source_free(&result->source);
    memset(result, 0, sizeof *result);
    wf_build_options options = {sizeof options, record, NULL, &result->told, 2, lenient, NULL};
    result->status = wf_import(folder, &options, &result->source, &result->error);
}

#endif
