/* Under a sanitizer a round takes several times as long, so `make sanitize` sets WAYFARE_ROUNDS=few. */
#ifndef WF_TESTS_ROUNDS_H
#define WF_TESTS_ROUNDS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline bool wf_rounds_are_few(void)
{
    const char *choice = getenv("WAYFARE_ROUNDS");
    return choice && strcmp(choice, "few") == 0;
}

/* How many rounds of a long seeded loop to play. */
static inline uint64_t wf_rounds(uint64_t all)
{
    return wf_rounds_are_few() ? (all + 2) / 3 : all;
}

/* That the rounds met enough cases of some kind, which only all of them must. */
#define wf_assert_enough(condition) assert_true((condition) || wf_rounds_are_few())

#endif
