/* Rows of costs, compared many at a time. For this folder alone. */
#ifndef WF_INDEX_ROWS_H
#define WF_INDEX_ROWS_H

#include <stddef.h>
#include <stdint.h>

enum { WF_ROW_LANES = 8 }; /* both rows need this much room past their ends */

/* Lowers each of the first `count` of `best` to `cost` plus the same of `row`. Every sum must be under 2^31. */
typedef void wf_lower_fn(uint32_t *best, const uint32_t *row, uint32_t count, uint32_t cost);

wf_lower_fn wf_plain_lower;

/* The same, and puts `note` in `notes` wherever it lowers one. */
void wf_lower_and_note(uint32_t *restrict best, const uint32_t *restrict row, uint32_t count, uint32_t cost,
                       uint32_t *restrict notes, uint32_t note);

/* For this processor. */
wf_lower_fn *wf_quickest_lower(void);

#endif
