/* Seeded changes to an input. */
#ifndef WF_FUZZ_MUTATE_H
#define WF_FUZZ_MUTATE_H

#include "tools/bench/random.h"
#include "tools/fuzz/fuzz.h"

/* Makes a few changes, some with parts of the donor. Text is mostly changed by whole words, so that it stays nearly
 * sound and gets past a parser's first checks. */
void wf_fuzz_mutate(wf_dice *dice, wf_bytes *input, const wf_bytes *donor, bool binary);

#endif
